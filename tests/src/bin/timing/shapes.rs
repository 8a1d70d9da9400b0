//! Functions whose size is a parameter, to see how build time grows.

/// A shape's name, and what writes its body for a size.
type Shape = (&'static str, fn(u32) -> String);

pub const SHAPES: [Shape; 6] = [
    ("straight", straight),
    ("branches", branches),
    ("match", arms),
    ("loops", loops),
    ("stores", stores),
    ("table", table),
];

/// The text of a crate with one function around `body`.
pub fn source(body: &str) -> String {
    let arrays = "p: &mut [u32; 64], q: &mut [u32; 64], m: &mut [u32; 256]";
    format!(
        "#![allow(unused)]\n#[hls_runtime::hls]\n\
         pub fn top({arrays}, mut x: u32, mut y: u32, mut z: u32) -> u32 {{\n\
         {body}x ^ y ^ z\n}}\n"
    )
}

/// Constants without a pattern.
fn noise(n: u32) -> u32 {
    let mixed = (n ^ 0x5bd1_e995).wrapping_mul(0x85eb_ca6b);
    (mixed ^ mixed >> 14)
        .wrapping_mul(0xc2b2_ae35)
        .rotate_left(15)
}

/// An expression that needs both operands.
fn mix(n: u32, a: &str, b: &str) -> String {
    let (constant, shift) = (noise(n), noise(n) % 15 + 1);
    match n % 7 {
        0 => format!("{a}.wrapping_add({b} ^ {constant})"),
        1 => format!("{a}.rotate_right({shift}) ^ {b}"),
        2 => format!("{a}.wrapping_mul({b} | 1)"),
        3 => format!("{a}.wrapping_sub({b} >> {shift})"),
        4 => format!("{a} ^ {b}.max({constant})"),
        5 => format!("{a}.wrapping_add({b} & {constant})"),
        _ => format!("{a} ^ ({b} << {shift})"),
    }
}

/// The three variables, in an order that changes from one line to the next.
fn variables(n: u32) -> [&'static str; 3] {
    [n, n + 1, n + 2].map(|n| ["x", "y", "z"][n as usize % 3])
}

fn lines(size: u32, line: impl Fn(u32) -> String) -> String {
    (0..size).map(|n| line(n) + "\n").collect()
}

fn straight(size: u32) -> String {
    lines(size, |n| {
        let [a, b, c] = variables(n);
        format!("let {a} = {};", mix(n, b, c))
    })
}

fn branches(size: u32) -> String {
    lines(size, |n| {
        let [a, b, c] = variables(n);
        let (yes, no, key) = (mix(n, b, c), mix(n + 2, c, a), noise(n));
        format!("if {a} ^ {key} < {b} {{ {b} = {yes}; }} else {{ {c} = {no}; }}")
    })
}

fn arms(size: u32) -> String {
    let arms = lines(size, |n| {
        let [a, b, _] = variables(n);
        let value = mix(n, &format!("{a}.wrapping_sub({})", noise(!n)), b);
        format!("{} => {value},", 4 * n + noise(n) % 4)
    });
    format!("y = match p[0] {{\n{arms}_ => y }};\n")
}

fn loops(size: u32) -> String {
    lines(size, |n| {
        let (from, to) = if n.is_multiple_of(2) {
            ("p", "q")
        } else {
            ("q", "p")
        };
        let next = mix(n, "x", &format!("{from}[(i + {}) % 64]", n % 64));
        format!(
            "for i in 0..{} {{ x = {next}; {to}[i] ^= x; }}",
            33 + noise(n) % 32
        )
    })
}

fn stores(size: u32) -> String {
    lines(size, |n| {
        let (next, factor, shift) = (mix(n, "x", "word"), noise(n), noise(n) % 25);
        format!(
            "let word = m[(x >> {shift}) as usize % 256]; x = {next}; \
             m[(y.wrapping_mul({factor}) >> 24) as usize] = x;"
        )
    })
}

fn table(size: u32) -> String {
    let (length, entries) = (10 * size, lines(10 * size, |n| format!("{},", noise(n))));
    format!(
        "const T: [u32; {length}] = [{entries}];\n\
         y = T[x as usize % {length}]; x = T[y as usize % {length}];\n"
    )
}
