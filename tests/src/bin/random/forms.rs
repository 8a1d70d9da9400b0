//! The forms that random programs are made of, each with its weight.
//!
//! In a form, `@name` is a hole that `write` fills. `$T` is the type in hand, `$U` another, and `$P`
//! and `$Q` those of the fields of `Point` and `Command`. `$A` is an array of `$T` of length `$N`
//! (`$D` as a place, `$M` where it is written), `$G` a grid, `$V` a variable that can be written,
//! and any other letter a new name. `#x:kind` brings a name into scope until `#-` or the form's
//! end, and `^x:kind` until the block's end. A form that starts with `~` may need a loop whose
//! count depends on data.

pub mod bulky;
mod items;

pub use items::ITEMS;

pub type Forms = &'static [(u32, &'static str)];

/// Integers that overflow panics would mostly end.
pub const ARITHMETIC: Forms = &[
    (14, "(@T + @t)"),
    (3, "(@t + @T)"),
    (8, "(@T - @t)"),
    (5, "(@T * @t)"),
    (3, "(@T << @amount)"),
    (4, "(@T >> @amount)"),
    (1, "@T.pow(@digit)"),
    (2, "~@iter.sum::<$T>()"),
];

pub const INTEGER: Forms = &[
    (30, "$A[@index]"),
    (8, "$G[@row][@column]"),
    (14, "(@U as $T)"),
    (3, "(@bool as $T)"),
    (8, "(@T ^ @t)"),
    (5, "(@T & @t)"),
    (4, "(@t | @T)"),
    (2, "(!@T)"),
    (2, "(@T / @divisor)"),
    (2, "(@T % @divisor)"),
    (3, "(@T >> @digit)"),
    (6, "@T.wrapping_add(@t)"),
    (2, "@T.wrapping_mul(@t)"),
    (1, "@T.wrapping_neg()"),
    (4, "@T.@binary(@t)"),
    (3, "@T.@shifting(@u32)"),
    (2, "(@T.@counting() as $T)"),
    (1, "@T.@dividing(@divisor)"),
    (1, "@T.swap_bytes()"),
    (1, "@T.reverse_bits()"),
    (1, "@T.clamp(1, 100)"),
    (1, "(@T.abs_diff(@t) as $T)"),
    (1, "$T::from_be_bytes(@T.to_le_bytes())"),
    (1, "@T.overflowing_sub(@t).0"),
    (8, "(if @bool { @T } else { @t })"),
    (
        2,
        "(match @U { 0 => @T, 1 | 3 => @t, $x @ 4..=40 #x:U => @t, #- $y #y:U if @bool => @t, #- _ => @t })",
    ),
    (3, "@option.unwrap_or(@t)"),
    (1, "@option.or(@option).unwrap()"),
    (1, "@option.map_or(@T, |$x| #x:T @t)"),
    (
        1,
        "(match (@option, @bool) { (Some($x), true) #x:T => @T, #- (None, _) | (_, false) => @t })",
    ),
    (
        1,
        "(if let Some($x) = @option #x:T && @bool { @T } else { #- @t })",
    ),
    (2, "({ let $x = @U; #x:U @T })"),
    (1, "({ $V ^= @t; @T })"),
    (1, "('$l: { if @bool { break '$l @T; } @T })"),
    (1, "(@T, @U).0"),
    (1, "[@T, @t, @t][@usize % 3]"),
    (3, "(TABLE[@usize % 8] as $T)"),
    (2, "(@point.a as $T)"),
    (1, "(@point.b[@usize & 1] as $T)"),
    (1, "(@point.weight() as $T)"),
    (
        2,
        "(match @command { Command::Stop => @T, Command::Set($x) #x:P => @t, #- Command::Move { by: $y, far: true } #y:Q => @t, #- _ => @t })",
    ),
    (2, "pick(@bool, @T, @t)"),
    (1, "twice(|$x| #x:T @t #-, @T)"),
    (3, "(helper(@P, @Q) as $T)"),
    (1, "(*(if @bool { &$A[@index] } else { &$V }))"),
    (2, "~@iter.fold(@T, |$x, $y| #x:T #y:T @t)"),
    (1, "Tally::new(@T).with(@T).total()"),
    (2, "~@iter.fold(Tally::new(@T), Tally::with).total()"),
    (
        1,
        "~@source.rfold(Tally::new(@T), |$x, $y| #y:T $x.with(@T)).total()",
    ),
    (
        1,
        "~@iter.try_fold(Tally::new(@T), |$x, $y| #y:T if @bool { Ok($x.with($y)) } else { Err($x) }).unwrap_or_else(|$z| $z).total()",
    ),
    (
        1,
        "~@iter.map(Tally::new).reduce(|$x, $y| $x.with($y.total())).map_or(@T, Tally::total)",
    ),
    (
        1,
        "(match Slot::of(@option, @bool) { Slot::Full($x) if $x.seen[0] @relation @t => $x.total(), Slot::Full(Tally { seen: [.., $y], .. }) | Slot::Half($y) #y:T => @t, #- Slot::Empty => @t })",
    ),
    (1, "~(@iter.count() as $T)"),
    (1, "~(@slice.len() as $T)"),
    (
        1,
        "~(match @slice { [] => @T, &[$x] #x:T => @t, #- &[$y, .., $z] #y:T #z:T => @t })",
    ),
    (1, "core::num::NonZero::new(@T).map_or(@t, |$x| $x.get())"),
    (
        1,
        "(core::num::NonZero::new(@u32).map_or(9, |$x| $x.ilog2() + 77 % $x) as $T)",
    ),
    (1, "(\"naïve 0x7f\".as_bytes()[@usize % 11] as $T)"),
    (1, "(@literal as $T)"),
    (1, "((@literal << (@u32 % 32)) as $T)"),
    (1, "((!@literal / 3) as $T)"),
];

pub const BOOL: Forms = &[
    (30, "(@T @relation @t)"),
    (5, "(@T & 1 == 0)"),
    (4, "(@bool && @bool)"),
    (4, "(@bool || @bool)"),
    (1, "(@bool ^ @bool)"),
    (2, "(!@bool)"),
    (1, "matches!(@T, 0..=9 | 100)"),
    (1, "(@literal..@T).contains(&@T)"),
    (1, "@option.is_some()"),
    (1, "(@option @relation @option)"),
    (1, "((@T, @U) @relation (@T, @U))"),
    (1, "@T.cmp(&@T).is_le()"),
    (1, "(@command == @command)"),
    (1, "@T.overflowing_add(@t).1"),
    (1, "~@iter.any(|$x| #x:T @bool)"),
    (1, "~@iter.all(|$x| #x:T @bool)"),
    (1, "~@slice.contains(&@T)"),
];

pub const OPTION: Forms = &[
    (6, "@T.@checked(@t)"),
    (2, "Some(@T)"),
    (3, "@bool.then_some(@T)"),
    (1, "@bool.then(|| @T)"),
    (2, "$T::try_from(@U).ok()"),
    (3, "$A.get(@usize).copied()"),
    (1, "@option.map(|$x| #x:T @T)"),
    (1, "@option.filter(|&$x| #x:T @bool)"),
    (1, "@option.or(@option)"),
    (1, "(|| Some(@option?.wrapping_sub(@option?)))()"),
    (2, "~@iter.@picking()"),
    (1, "~@iter.find(|&$x| #x:T @bool)"),
    (1, "~@iter.nth(@small)"),
    (1, "~@iter.position(|$x| #x:T @bool).map(|$y| $y as $T)"),
    (
        1,
        "~$A.windows(2).position(|$x| $x == [@T, @t]).map(|$y| $y as $T)",
    ),
    (
        1,
        "~$A.windows(3).position(|$x| $x[0] @relation $x[2] && $x[1] @relation @t).map(|$y| $y as $T)",
    ),
    (
        1,
        "~\"a,b; é9\".bytes().position(|$x| $x >= @U as u8).map(|$y| $y as $T)",
    ),
    (1, "~@iter.max_by_key(|&$x| #x:T @U)"),
    (1, "~@iter.map(Tally::new).@picking().map(Tally::total)"),
    (
        1,
        "@option.map(Tally::new).filter(|$x| $x.seen[1] @relation @t).or(@bool.then(|| Tally::new(@T))).map(Tally::total)",
    ),
    (1, "~@iter.try_fold(@T, |$x, $y| $x.checked_add($y))"),
];

pub const POINT: Forms = &[
    (4, "(Point { a: @P, b: [@Q, @Q] })"),
    (1, "(Point { a: @P, ..@point })"),
    (1, "(@point + @point)"),
    (1, "(if @bool { @point } else { Point::default() })"),
];

pub const COMMAND: Forms = &[
    (1, "Command::Stop"),
    (2, "Command::Set(@P)"),
    (2, "(Command::Move { by: @Q, far: @bool })"),
    (6, "(if @bool { @command } else { @command })"),
];

pub const SLICE: Forms = &[
    (3, "(&$A[..])"),
    (3, "(&$A[..@index])"),
    (3, "(&$A[@index..])"),
    (1, "(&$A[..=@index])"),
    (1, "$A.split_at(@index).1"),
    (1, "(&$G[@row][..])"),
    (1, "(if @bool { @slice } else { @slice })"),
    (1, "(&[@T, @t, @t][..])"),
    (1, "core::slice::from_ref(&$A[@index])"),
    (
        2,
        "(match @U & 3 { 0 => $G.as_flattened(), 1 => &$G[@row][..], _ => core::slice::from_ref(&$G[@row][@column]) })",
    ),
];

/// Iterators that run from both ends and know their length, with no closure in them.
pub const SOURCE: Forms = &[
    (6, "$A.iter().copied()"),
    (4, "@slice.iter().copied()"),
    (1, "[@T, @t, @t].into_iter()"),
    (2, "@source.rev()"),
    (2, "@source.take(@small)"),
    (2, "@source.skip(@small)"),
    (1, "@source.step_by(@small + 1)"),
];

pub const ITERATOR: Forms = &[
    (12, "@source"),
    (2, "(0..@small).map(|$x| #x:usize @T)"),
    (1, "((@T & 3)..=(@T & 7))"),
    (4, "@iter.map(|$x| #x:T @T)"),
    (3, "@iter.filter(|&$x| #x:T @bool)"),
    (1, "@iter.filter_map(|$x| #x:T @option)"),
    (1, "@iter.take_while(|&$x| #x:T @bool)"),
    (1, "@iter.skip_while(|&$x| #x:T @bool)"),
    (1, "@iter.take(@small)"),
    (1, "@iter.skip(@small)"),
    (1, "@iter.step_by(2)"),
    (2, "@iter.enumerate().map(|($x, $y)| #x:usize #y:T @T)"),
    (3, "@source.zip(@iter).map(|($x, $y)| #x:T #y:T @T)"),
    (
        1,
        "@source.enumerate().rev().map(|($x, $y)| #x:usize #y:T @T)",
    ),
    (1, "@iter.chain(@iter)"),
    (
        1,
        "@iter.map(Tally::new).scan(Tally::new(@T), |$x, $y| Some(core::mem::replace($x, $y).total()))",
    ),
    (1, "@iter.flat_map(|$x| [$x, !$x])"),
    (1, "@iter.scan(@T, |$x, $y| { *$x ^= $y; Some(*$x) })"),
    (2, "@slice.windows(2).map(|$x| $x[0].wrapping_sub($x[1]))"),
    (1, "@slice.chunks(3).map(|$x| $x[$x.len() - 1])"),
    (1, "$A.chunks_exact(2).map(|$x| $x[0] ^ $x[1])"),
    (1, "$G.iter().flatten().copied()"),
    (1, "@source.cycle().take(@small)"),
];

pub const STATEMENT: Forms = &[
    (16, "let $x = @T;^x:T"),
    (14, "let mut $x: $T = @t;^x:mut"),
    (3, "let $x = @bool;^x:bool"),
    (2, "let $x = @option;^x:option"),
    (2, "let mut $x = @point;^x:point"),
    (2, "let $x = @command;^x:command"),
    (2, "let ($x, mut $y) = (@U, @T);^x:U^y:mut"),
    (1, "let Point { a: $x, b: [_, $y] } = @point;^x:P^y:Q"),
    (4, "let mut $x = [@T; $L];^x:array"),
    (
        2,
        "let mut $x: [$T; $L] = core::array::from_fn(|$y| #y:usize @t);^x:array",
    ),
    (
        1,
        "let mut $x = [@T; $L];^x:array\nhint::partition(&$x, 2);",
    ),
    (1, "let mut $x = $A.map(|$y| #y:T @T);^x:copy"),
    (1, "let mut $x = $D;^x:copy"),
    (3, "let mut $x = [[@T; 4]; 3];^x:grid"),
    (
        1,
        "let mut $x = [@point; 3];\n$x[@usize % 3].a = @P;\nlet $y = $x[@usize % 3];^y:point",
    ),
    (
        1,
        "let mut $x = [@command; 3];\n$x[@usize % 3] = @command;\nlet $y = $x[@usize % 3];^y:command",
    ),
    // Values that are moved, and given anew.
    (
        2,
        "let mut $x = Tally::new(@T);\nif @bool {\n$x = $x.with(@T);\n}\nlet $y = $x.clone().with(@T);\nlet $z = $x.total() ^ $y.total();^z:T",
    ),
    (
        2,
        "~let (mut $x, mut $y) = (Tally::new(@T), Tally::new(@T));\nfor $z in @iter {\n($x, $y) = ($y, $x.with($z));\n}\nlet $a = $x.with($y.total()).total();^a:T",
    ),
    (
        1,
        "let mut $x = Tally::new(@T);\nlet mut $y = |$z| $x = core::mem::take(&mut $x).with($z);\n$y(@T);\n$y(@T);\nlet $a = $x.total();^a:T",
    ),
    (
        1,
        "let mut $x = [Tally::new(@T), Tally::new(@T)];\nlet mut $y = Tally::new(@T);\ncore::mem::swap(&mut $x[@usize & 1], &mut $y);\nlet $z = $x.into_iter().fold($y, |$a, $b| $a.with($b.total())).total();^z:T",
    ),
    (
        1,
        "~let mut $x = Slot::Empty;\nfor $y in @iter {\n$x = match $x { Slot::Empty => Slot::Half($y), Slot::Half($z) => Slot::Full(Tally::new($z)), Slot::Full($z) => Slot::Full($z.with($y)) };\n}\nlet $a = if let Slot::Full($b) = $x { $b.total() } else { @T };^a:T",
    ),
    // A type that only a later use settles.
    (
        2,
        "let $x = @literal;\nlet $y = ($x << @digit) / 3;\nlet $z: $T = $y;^z:T",
    ),
    (
        1,
        "let $x = @literal;\nlet $y = (!$x >> 1) as $U;\nlet $z = @T ^ $x;^y:U^z:T",
    ),
    (
        1,
        "let mut $x = @literal;\nfor $y in 0..4 {\n$x = $x << 1 ^ $y;\n}\nlet $z = @T.min($x);^z:T",
    ),
    (
        1,
        "let $x = [@literal, !@literal];\nlet $y = $x[@usize & 1] as $U;\nlet $z = pick(@bool, $x[0], @T);^y:U^z:T",
    ),
    (1, "let $x = |$y| $y ^ @literal;\nlet $z: $T = $x(@T);^z:T"),
    (
        1,
        "let mut $x = None;\nif @bool {\n$x = Some(@literal);\n}\nlet $y = @T | $x.unwrap_or_default();^y:T",
    ),
    (
        1,
        "let $x = @U.try_into().unwrap_or(@literal);\nlet $y: $T = $x;^y:T",
    ),
    (1, "let $x = @literal;\nlet $y = ($x << 26 >> 3) as $T;^y:T"),
    (14, "$V = @t;"),
    (14, "$V @update @t;"),
    (18, "$M[@index] = @t;"),
    (14, "$M[@index] @update @t;"),
    (6, "$G[@row][@column] @update @t;"),
    (1, "($V, $M[@index]) = (@T, @T);"),
    (
        2,
        "{\nlet ($x, $y) = (@index, @index);\n$M.swap($x, $y);\n}",
    ),
    (1, "core::mem::swap(&mut $M[@index], &mut $V);"),
    (
        1,
        "{\nlet ($y, $z) = (@index, @T);\nlet $x = if @bool { &mut $V } else { &mut $M[$y] };\n*$x ^= $z;\n}",
    ),
    (
        1,
        "{\nlet ($y, $z) = (@T, @T);\nlet mut $x = |by| $V = $V.wrapping_mul(3) ^ by;\n$x($y);\n$x($z);\n}",
    ),
    (1, "{\nlet $x = @T;\n$M.fill($x);\n}"),
    (1, "$M.reverse();"),
    (1, "$M.rotate_right(1);"),
    (1, "~{\nlet $x = @index;\n$M[$x..].reverse();\n}"),
    (
        1,
        "{\nlet ($x, $y) = (@index, @index);\nif let Ok([$a, $b]) = $M.get_disjoint_mut([$x, $y]) {\n(*$a, *$b) = (*$a ^ *$b, *$a);\n}\n}",
    ),
    (
        1,
        "~let mut $x = [@T, @t, @t, @t, @t];\n$x.sort_unstable_by_key(|$y| $y & 1);\nlet $z = $x[@usize % 5];^z:T",
    ),
    (
        1,
        "~let $x = $A.windows(2).position(|$y| $y[0] @relation $y[1]).map(|$z| $z as $T);^x:option",
    ),
    // The state that a closure leaves shows how many items were made.
    (
        1,
        "~let mut $x = @T;\nlet $y = (0..@small).map(|_| { $x = $x.wrapping_mul(3) ^ 1; $x }).zip(@iter).map(|($a, $b)| $a ^ $b).@picking();^x:T^y:option",
    ),
    (
        1,
        "~let mut $x = @T;\nlet mut $y = core::iter::from_fn(|| { $x = $x.wrapping_add(1); ($x & 3 != 0).then_some($x) }).@thinning.@thinning;\nlet $z = $y.nth(@small).xor($y.next());^x:T^z:option",
    ),
    (3, "@leave"),
    (4, "@send"),
    (3, "~let $x = @receive;^x:T"),
    (1, "assert!(@bool || @bool || @T > 2);"),
];

pub const COMPOUND: Forms = &[
    (10, "if @bool {\n@block}"),
    (7, "if @bool {\n@block} else {\n@block}"),
    (
        2,
        "match @T & 3 {\n0 => {\n@block}\n1 | 2 if @bool => {\n@block}\n_ => {}\n}",
    ),
    (2, "if let Some($x) = @option {#x:T\n@block}"),
    (
        1,
        "'$l: {\nlet Some($x) = @option else { break '$l };#x:T\n@block}",
    ),
];

pub const LOOP: Forms = &[
    (12, "'$l: for $x in 0..$N {#x:within\n@body}"),
    (
        4,
        "'$l: for $x in 1..$N {#x:within\n$M[$x] = $M[$x - 1] ^ @t;\n@body}",
    ),
    (3, "'$l: for $x in (0..$N).rev() {#x:within\n@body}"),
    (3, "'$l: for $x in 0..3usize {#x:usize\n@body}"),
    (2, "'$l: for $x in 1..=(3 as $T) {#x:T\n@body}"),
    (5, "~'$l: for $x in 0..@small {#x:usize\n@body}"),
    (2, "~'$l: for $x in @index..$N {#x:within\n@body}"),
    (
        1,
        "~'$l: for $x in (0..=@index).step_by(2) {#x:within\n@body}",
    ),
    (
        1,
        "~'$l: for $x in $T::MAX - (@T & 3)..=$T::MAX {#x:T\n@body}",
    ),
    (6, "~'$l: for $x in @iter {#x:T@freeze\n@body}"),
    (
        3,
        "'$l: for ($x, &$y) in $A.iter().enumerate() {#x:within#y:T@freeze\n@body}",
    ),
    (
        3,
        "'$l: for $x in $M.iter_mut() {#x:item@hide\n*$x = @t;\n@body}",
    ),
    (
        4,
        "~let mut $x = 0u8;\n'$l: while $x < 6 && @bool {\n$x += 1;\n@body}",
    ),
    (
        2,
        "~let mut $x = @T as u8;\n'$l: while $x != 0 {\n$x >>= 2;\n@body}",
    ),
    (
        2,
        "~let mut $x = @T as u8;\n'$l: while $x != 0 {\n$x &= $x - 1;\nlet $y = $x as $T;#y:T\n@body}",
    ),
    (
        2,
        "~let mut $x = 0usize;\n'$l: loop {\n$x += 1;#x:usize\nif $x > 5 || @bool { break; }\n@body}",
    ),
    (
        1,
        "~match @iter {\nmut $y => {@freeze\n'$l: while let Some($x) = $y.next() {#x:T\n@body}\n}}",
    ),
    (
        12,
        "~'$l: while let Some($x) = @input.next() {\nlet $y = $x as $T;#y:T\n@body}",
    ),
];

/// The words of an image: ten rows of nine.
pub const PIXELS: usize = 90;

/// Mixes a window of 3 by 3 for each pixel `[$y][$x]`. The tap reads its pixel `[$a][$b]`.
macro_rules! stencil {
    ($rows:literal, $columns:literal, $tap:literal) => {
        concat!(
            "let ($i, $o) = (@image.as_chunks::<9>().0, @canvas.as_chunks_mut::<9>().0);\n",
            "for $y in ",
            $rows,
            " {\nfor $x in ",
            $columns,
            " {\nlet mut $s = @T;\n",
            "for $a in 0..3usize {\nfor $b in 0..3usize {\n",
            "$s = $s.rotate_left(1).@binary(",
            $tap,
            ");\n}\n}\n",
            "$o[$y][$x] = $s ^ @t;\n}\n}",
        )
    };
}

/// Over the inside, then with clamped, zero-padded and wrapped edges.
pub const STENCIL: Forms = &[
    (
        1,
        stencil!("1..9usize", "1..8usize", "$i[$y + $a - 1][$x + $b - 1]"),
    ),
    (
        1,
        stencil!(
            "0..10usize",
            "0..9usize",
            "$i[($y + $a).saturating_sub(1).min(9)][($x + $b).saturating_sub(1).min(8)]"
        ),
    ),
    (
        1,
        stencil!(
            "0..10usize",
            "0..9usize",
            "$i[(($y + $a) as i32 - 1).clamp(0, 9) as usize][(($x + $b) as i32 - 1).clamp(0, 8) as usize]"
        ),
    ),
    (
        2,
        stencil!(
            "0..10usize",
            "0..9usize",
            "if (1..=10).contains(&($y + $a)) && (1..=9).contains(&($x + $b)) { $i[$y + $a - 1][$x + $b - 1] } else { 0 }"
        ),
    ),
    (
        2,
        stencil!(
            "0..10usize",
            "0..9usize",
            "$i[($y + $a + 9) % 10][($x + $b + 8) % 9]"
        ),
    ),
];

/// The holes that are filled by one of some words.
pub const WORDS: &[(&str, &[&str])] = &[
    ("relation", &["<", "<=", ">", ">=", "==", "!="]),
    ("later", &["== 1", "== 1", "== 2", "> 0", "> 1"]),
    ("digit", &["0", "1", "2", "3", "5"]),
    (
        "thinning",
        &["take(2)", "take(5)", "step_by(2)", "step_by(3)", "skip(1)"],
    ),
    ("picking", &["max", "min", "last", "next"]),
    (
        "binary",
        &[
            "min",
            "max",
            "wrapping_sub",
            "saturating_add",
            "saturating_sub",
            "saturating_mul",
            "midpoint",
        ],
    ),
    (
        "shifting",
        &[
            "rotate_left",
            "rotate_right",
            "wrapping_shl",
            "wrapping_shr",
            "unbounded_shr",
        ],
    ),
    (
        "counting",
        &[
            "count_ones",
            "leading_zeros",
            "trailing_zeros",
            "trailing_ones",
        ],
    ),
    (
        "dividing",
        &["wrapping_div", "wrapping_rem", "div_euclid", "rem_euclid"],
    ),
    (
        "checked",
        &[
            "checked_add",
            "checked_sub",
            "checked_mul",
            "checked_div",
            "checked_rem",
        ],
    ),
];
