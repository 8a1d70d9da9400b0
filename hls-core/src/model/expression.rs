//! Writes an [`Op`] in Rust. A value is a `bool`, a `u64` or a `u128`, with its spare bits zero.

use crate::ir::{Op, mask};

/// How deeply operations that are used once are nested into their users.
pub const MAX_NESTING: u32 = 6;

/// A Rust expression that can be an operand as it stands.
#[derive(Clone, Debug, Default)]
pub struct Code {
    pub text: String,
    pub width: u32,
    pub constant: Option<u128>,
}

fn type_of(width: u32) -> &'static str {
    match width {
        1 => "bool",
        ..=64 => "u64",
        _ => "u128",
    }
}

/// The bits of the integer type for a width.
fn room(width: u32) -> u32 {
    if width <= 64 { 64 } else { 128 }
}

impl Code {
    pub fn new(text: String, width: u32) -> Self {
        Self {
            text,
            width,
            constant: None,
        }
    }

    pub fn constant(bits: u128, width: u32) -> Self {
        let text = match width {
            1 => (bits == 1).to_string(),
            _ => format!("{bits}{}", type_of(width)),
        };
        Self {
            text,
            width,
            constant: Some(bits),
        }
    }

    /// A value from an integer of `from` bits, which holds no more than `width`.
    pub fn from_integer(text: String, from: u32, width: u32) -> Self {
        Self::new(
            match width {
                1 => format!("({text} != 0u{from})"),
                _ if room(width) == from => text,
                _ => format!("({text} as {})", type_of(width)),
            },
            width,
        )
    }

    /// As a `u64` or a `u128`.
    pub fn integer(&self, bits: u32) -> String {
        match self.constant {
            Some(value) => format!("{}u{bits}", value & mask(bits)),
            None if self.width > 1 && room(self.width) == bits => self.text.clone(),
            None => format!("({} as u{bits})", self.text),
        }
    }

    /// The position of a lane of the word at this address.
    pub fn index(&self, lanes: usize, lane: usize) -> String {
        match (self.constant, lanes) {
            (Some(address), _) => format!("{}usize", address as usize * lanes + lane),
            (None, 1) => format!("{} as usize", self.text),
            (None, _) => format!("{} as usize * {lanes}usize + {lane}usize", self.text),
        }
    }
}

/// Each `let` opens a scope, and rustc overflows its stack on thousands of those.
const NAMES_IN_A_LET: usize = 64;

/// Declares variables, each given with its width, that are assigned later.
pub fn declare(variables: &[(String, u32)]) -> String {
    let some = |variables: &[(String, u32)]| {
        let (names, types): (String, String) = variables
            .iter()
            .map(|(name, width)| (format!("{name},"), format!("{},", type_of(*width))))
            .unzip();
        format!("let ({names}): ({types});\n")
    };
    variables.chunks(NAMES_IN_A_LET).map(some).collect()
}

/// Declares variables, each given as a pattern and its value.
pub fn define(variables: &[(String, Code)]) -> String {
    let some = |variables: &[(String, Code)]| {
        let (names, values): (String, String) = variables
            .iter()
            .map(|(name, code)| (format!("{name},"), format!("{},", code.text)))
            .unzip();
        format!("let ({names}) = ({values});\n")
    };
    variables.chunks(NAMES_IN_A_LET).map(some).collect()
}

/// A `static` table.
pub fn rom_item(name: &str, words: &[u128], width: u32) -> String {
    let list: Vec<String> = words.iter().map(u128::to_string).collect();
    format!(
        "static {name}: [u{}; {}] = [{}];\n",
        room(width),
        words.len(),
        list.join(",")
    )
}

/// A word of a [`rom_item`], or 0 at any address beyond its words.
pub fn rom_word(name: &str, words: usize, address: &Code, width: u32) -> Code {
    let index = address.index(1, 0);
    let text = match mask(address.width) < words as u128 {
        true => format!("{name}[{index}]"),
        false => {
            format!("({{ let i = {index}; if i < {words}usize {{ {name}[i] }} else {{ 0 }} }})")
        }
    };
    Code::from_integer(text, room(width), width)
}

pub fn operation(op: Op, width: u32, operands: &[Code]) -> Code {
    let (a, b) = (&operands[0], &operands[operands.len().min(2) - 1]);
    let infix = |operator: &str| format!("({} {operator} {})", a.text, b.text);
    let text = match op {
        Op::And if width == 1 => infix("&&"),
        Op::Or if width == 1 => infix("||"),
        Op::And => infix("&"),
        Op::Or => infix("|"),
        Op::Xor => infix("^"),
        Op::Eq => infix("=="),
        Op::LtU => infix("<"),
        Op::LtS => {
            let sign = Code::constant(1 << (a.width - 1), a.width).text;
            format!("(({} ^ {sign}) < ({} ^ {sign}))", a.text, b.text)
        }
        Op::Not if width == 1 => format!("(!{})", a.text),
        Op::Not => format!("({} ^ {})", a.text, Code::constant(mask(width), width).text),
        Op::Mux => format!(
            "(if {} {{ {} }} else {{ {} }})",
            a.text, b.text, operands[2].text
        ),
        _ => {
            let bits = room(width.max(a.width));
            return Code::from_integer(arithmetic(op, width, bits, a, b), bits, width);
        }
    };
    Code::new(text, width)
}

/// The result as an integer of `bits` bits.
fn arithmetic(op: Op, width: u32, bits: u32, a: &Code, b: &Code) -> String {
    let (x, y) = (a.integer(bits), b.integer(bits));
    let ones = format!("{}u{bits}", mask(width));
    let masked = |text: String| {
        if width == bits {
            text
        } else {
            format!("({text} & {ones})")
        }
    };
    let extended = || {
        let spare = bits - a.width;
        format!("((({x} << {spare}u32) as i{bits}) >> {spare}u32)")
    };
    match op {
        Op::Add if width < bits => masked(format!("({x} + {y})")),
        Op::Sub if width < bits => masked(format!("(({x} | {}u{bits}) - {y})", 1u128 << width)),
        Op::Mul if 2 * width <= bits => masked(format!("({x} * {y})")),
        Op::Add => masked(format!("u{bits}::wrapping_add({x}, {y})")),
        Op::Sub => masked(format!("u{bits}::wrapping_sub({x}, {y})")),
        Op::Mul => masked(format!("u{bits}::wrapping_mul({x}, {y})")),
        Op::Div if b.constant > Some(0) => format!("({x} / {y})"),
        Op::Rem if b.constant > Some(0) => format!("({x} % {y})"),
        Op::Div => format!("(match {y} {{ 0 => {ones}, d => {x} / d }})"),
        Op::Rem => format!("(match ({x}, {y}) {{ (n, 0) => n, (n, d) => n % d }})"),
        Op::Shl => masked(shift(&x, "<<", b, width, &format!("0u{bits}"))),
        Op::ShrU => shift(&x, ">>", b, width, &format!("0u{bits}")),
        Op::ShrS => {
            let most = bits - 1;
            let amount = match b.constant {
                Some(amount) => format!("{}u32", amount.min(most.into())),
                None => format!(
                    "(match {} {{ by @ ..={most} => by as u32, _ => {most}u32 }})",
                    b.integer(room(b.width))
                ),
            };
            masked(format!("(({} >> {amount}) as u{bits})", extended()))
        }
        Op::Zext => x,
        Op::Sext => masked(format!("({} as u{bits})", extended())),
        Op::Slice(0) => masked(x),
        Op::Slice(low) if u32::from(low) + width == a.width => format!("({x} >> {low}u32)"),
        Op::Slice(low) => masked(format!("({x} >> {low}u32)")),
        Op::Concat => format!("(({x} << {}u32) | {y})", b.width),
        _ => unreachable!("it needs no integers"),
    }
}

fn shift(value: &str, operator: &str, amount: &Code, width: u32, zero: &str) -> String {
    let by = amount.integer(room(amount.width));
    match amount.constant {
        Some(known) if known >= width.into() => zero.into(),
        None if mask(amount.width) >= width.into() => {
            format!("(match {by} {{ by @ ..{width} => {value} {operator} by, _ => {zero} }})")
        }
        _ => format!("({value} {operator} {by})"),
    }
}
