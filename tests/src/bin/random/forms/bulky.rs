//! Values that hold arrays in RAMs, references to them, and views chosen at run time.
//!
//! `$T` is always the program's first type, and `$C` is [`CELLS`]. `$H` and `$K` are two holders and
//! `$B` is an array of that length, all as places that can be written.

use super::Forms;

/// Enough items for a RAM.
pub const CELLS: usize = 20;

/// Arrays of [`CELLS`] items. The first two hold no other.
pub const ARRAY: Forms = &[
    (2, "[@T; $C]"),
    (3, "core::array::from_fn::<$T, $C, _>(|$x| @T ^ $x as $T)"),
    (2, "({ let mut $x = @cells; $x[@usize % $C] = @t; $x })"),
    (1, "(if @bool { @cells } else { @cells })"),
];

/// The types of holders, of which a program has one, as their variants. Each variant serves as a
/// pattern and as an expression: `$a` and `$b` are its arrays, and `$t` is an integer.
pub const SHAPES: &[&[&str]] = &[
    &["$a"],
    &["[$a, $b]"],
    &["($a, $t)"],
    &["($t, Some($a), $b)", "($t, None::<[$T; $C]>, $b)"],
    &["Page { tag: $t, cells: $a }"],
    &["Some($a)", "None::<[$T; $C]>"],
    &["Some(Page { tag: $t, cells: $a })", "None::<Page>"],
    &["Store::One($a)", "Store::Two($a, $t, $b)", "Store::Bare"],
];

/// Values of the shape. The first two hold no other.
pub const HOLDER: Forms = &[
    (6, "(@made)"),
    (1, "({ let $x = @made; $x })"),
    (2, "(if @bool { @holder } else { @holder })"),
    (1, "pick(@bool, @holder, @holder)"),
];

/// What a program with holders starts with.
pub const OPENING: Forms = &[(
    1,
    concat!(
        "let mut $x = @cells;\nlet (mut $y, mut $z) = (@holder, @holder);\n",
        "let mut $g: [[$T; 4]; 3] = core::array::from_fn(|$r| [0, 1, 2, 3].map(|$c| @T ^ ($r * 4 + $c) as $T));",
        "^x:cells^y:holder^z:holder^g:grid",
    ),
)];

/// Statements, most of which give a whole value anew. The last fits anywhere.
pub const CHANGE: Forms = &[
    (5, "$H = @holder;"),
    (4, "core::mem::swap(&mut $H, &mut $K);"),
    (1, "($H, $K) = ($K, @holder);"),
    (
        2,
        "let $x = @holder;\n$K = core::mem::replace(&mut $H, $x);",
    ),
    (2, "$B = @cells;"),
    (2, "$B[@usize % $C] = @t;"),
    (1, "let _ = @holder;"),
];

/// Rows of four, at least three of them.
pub const ROWS: Forms = &[
    (8, "&mut $G"),
    (8, "$B.as_chunks_mut::<4>().0"),
    (1, "&mut [[@T, @t, @t, @t]; 3]"),
];

/// Slices of the rows `$g`, by the row `$r` and the column `$c` of the form around.
pub const VIEWS: &[&str] = &[
    "$g.as_flattened_mut()",
    "&mut $g.as_flattened_mut()[$c..]",
    "$g[$r..].as_flattened_mut()",
    "&mut $g[$r][..]",
    "&mut $g[1][$c..]",
    "core::slice::from_mut(&mut $g[$r][$c])",
];

/// Chooses the view `$x` at run time.
macro_rules! viewing {
    ($rest:literal) => {
        concat!(
            "{\nlet ($r, $c) = (@row, @column);\nlet $g = @rows;@hide\n",
            "let mut $x = match @U & 3 { 0 => @view, 1 => @view, _ => @view };\n",
            $rest,
            "\n}",
        )
    };
}

pub const STATEMENT: Forms = &[
    (4, "@change"),
    (2, "let mut $x = @holder;^x:holder"),
    (2, "if @bool {\n@change\n}"),
    (
        6,
        "for $i in 0..@trips {#i:usize\nif $i @later {\n@change\n}\n}",
    ),
    (
        3,
        "let mut $i = 0usize;\n'$l: while $i < @trips {#i:usize\nif $i @later {\n@change\n}\n$i += 1;\n@body}",
    ),
    (
        4,
        "match &mut $H {@hide\n@variant => {\n@change\n@block}\n_ => {}\n}",
    ),
    (
        2,
        "{\nlet $x = if @bool { &mut $H } else { &mut $K };@hide#x:held\n@change\n@block}",
    ),
    (
        3,
        "{\nlet (mut $x, mut $y) = (&mut $H, &mut $K);@hide#x:held#y:held\n'$l: for $i in 0..@trips {#i:usize\nif $i @later || @bool {\ncore::mem::swap(&mut $x, &mut $y);\n}\n@change\n@body}\n}",
    ),
    (
        2,
        "{\nlet mut $x = &mut $H;\nlet mut $y = Some(&mut $K);@hide#x:held\n'$l: for $i in 0..@trips {#i:usize\nif $i @later && let Some($z) = $y.take() {\n$x = $z;\n}\n@body}#-\n@change\n}",
    ),
    (
        1,
        "{\nlet mut $x = [&mut $H, &mut $K];@hide\n'$l: for $i in 0..@trips {#i:usize\n$x.swap(0, $i & 1);\nlet $y = &mut *$x[@usize & 1];#y:held\n@change\n@body}\n}",
    ),
    (
        4,
        viewing!("if let Some($y) = $x.get_mut(@small) {#y:item\n*$y ^= @T;\n@block}"),
    ),
    (
        2,
        viewing!(
            "for $i in 0..@trips {#i:usize\nif $i @later {\n$x = @view;\n}\n$x[$i % $x.len()] ^= @T;\n}"
        ),
    ),
    (
        1,
        viewing!("'$l: for $y in $x.iter_mut().skip(@small) {#y:item\n*$y ^= @T;\n@body}"),
    ),
];
