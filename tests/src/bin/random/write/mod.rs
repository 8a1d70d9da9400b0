//! Writes a well-typed program by filling the holes of forms. Every loop in it ends.

mod fill;
mod holders;
mod holes;

use super::forms::{self, bulky};
use super::program::{Int, Parameter, Part, Program, TOP, draw_call};
use fastrand::Rng;

const COMMON: [&str; 9] = ["u8", "i8", "u16", "i16", "u32", "i32", "u8", "i32", "u32"];
const RARE: [&str; 8] = ["u64", "i64", "usize", "isize", "u64", "i64", "u128", "i128"];
const CALLS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Int(Int),
    /// A `usize` below this.
    Below(usize),
    Bool,
    Option(Int),
    Array(Int, usize),
    Grid(Int),
    Point,
    Command,
    /// A value of the program's shape.
    Holder,
}

#[derive(Clone)]
struct Variable {
    name: String,
    /// The name, or `(*name)`.
    place: String,
    kind: Kind,
    writable: bool,
}

struct Writer {
    rng: Rng,
    text: String,
    parts: Vec<Part>,
    types: [Int; 3],
    scope: Vec<Variable>,
    /// The labels of the loops around.
    loops: Vec<String>,
    input: Option<String>,
    output: Option<(String, Int)>,
    /// The parameters that a stencil reads and writes, if the program has one.
    images: Vec<String>,
    /// The variants of the holders, if the program has any.
    shape: &'static [&'static str],
    names: usize,
    statements_left: usize,
    nesting: usize,
    /// Something may be borrowed, so no expression may write.
    borrowing: bool,
    /// For `comb` and `ii`, every loop has a constant count.
    straight: bool,
    checks_overflow: bool,
    items: bool,
}

/// The program of this seed.
pub fn program(seed: u64, checks_overflow: bool) -> Program {
    let mut rng = Rng::with_seed(seed);
    let types = [0; 3].map(|_| {
        Int(if rng.u8(..5) == 0 {
            RARE[rng.usize(..8)]
        } else {
            COMMON[rng.usize(..9)]
        })
    });
    let mut writer = Writer {
        text: "use hls_runtime::stream::{Input, Output};\nuse hls_runtime::{hint, hls};\n".into(),
        parts: Vec::new(),
        types,
        scope: Vec::new(),
        loops: Vec::new(),
        input: None,
        output: None,
        images: Vec::new(),
        shape: &[],
        names: 0,
        statements_left: rng.usize(15..=45),
        nesting: 0,
        borrowing: false,
        straight: rng.u8(..10) == 0,
        checks_overflow,
        items: false,
        rng,
    };
    if !writer.straight && writer.one_in(4) {
        writer.shape = bulky::SHAPES[writer.rng.usize(..bulky::SHAPES.len())];
        // Each copy of a holder is a loop to prove.
        writer.statements_left /= 3;
    }
    writer.attribute();
    let parameters = writer.signature();
    writer.function_body();
    writer.items();
    let small = |index| index < 2 || checks_overflow && index < 6;
    let calls = (0..CALLS)
        .map(|index| draw_call(&parameters, &mut writer.rng, small(index)))
        .collect();
    Program {
        seed,
        text: writer.text,
        parts: writer.parts,
        parameters,
        calls,
    }
}

impl Writer {
    fn one_in(&mut self, n: u32) -> bool {
        self.rng.u32(..n) == 0
    }

    fn any_type(&mut self) -> Int {
        self.types[[0, 0, 0, 1, 1, 2][self.rng.usize(..6)]]
    }

    fn any_length(&mut self) -> usize {
        [2, 3, 4, 5, 8, 8, 11, 16, 20, 33][self.rng.usize(..if self.straight { 5 } else { 10 })]
    }

    fn put(&mut self, text: &str) {
        self.text += text;
    }

    fn attribute(&mut self) {
        let mut options = Vec::new();
        if self.straight {
            options.push(["comb", "ii = 1", "ii = 3"][self.rng.usize(..3)]);
        } else if self.one_in(4) {
            options.push(
                [
                    "clock_mhz = 50",
                    "clock_mhz = 130",
                    "multipliers = 1",
                    "dividers = 1",
                ][self.rng.usize(..4)],
            );
        }
        if self.checks_overflow {
            options.push("overflow = \"panic\"");
        }
        self.put(&format!("#[hls({})]\n", options.join(", ")));
    }

    fn signature(&mut self) -> Vec<Parameter> {
        let mut parameters = self.types.map(Parameter::Value).to_vec();
        if self.one_in(4) {
            parameters.push(Parameter::InOut(self.any_type()));
        }
        if !self.straight {
            for index in 0..self.rng.usize(1..=3) {
                let (words, writable) = (self.any_length(), index == 0 || self.one_in(3));
                parameters.push(Parameter::Ram {
                    of: self.types[index],
                    words,
                    writable,
                });
            }
            if self.one_in(10) {
                parameters.extend([false, true].map(|writable| Parameter::Ram {
                    of: self.types[0],
                    words: forms::PIXELS,
                    writable,
                }));
            }
            if self.one_in(6) {
                parameters.extend([
                    Parameter::Input(self.any_type()),
                    Parameter::Output(self.any_type()),
                ]);
            }
        }
        let listed: Vec<String> = parameters
            .iter()
            .enumerate()
            .map(|(index, &parameter)| self.parameter(index, parameter))
            .collect();
        self.put(&format!("pub fn {TOP}({}) -> u64 {{\n", listed.join(", ")));
        parameters
    }

    fn parameter(&mut self, index: usize, parameter: Parameter) -> String {
        let name = format!("p{index}_");
        let behind = format!("(*{name})");
        let mut declare = |place: &str, kind, writable| {
            self.scope.push(Variable {
                name: name.clone(),
                place: place.into(),
                kind,
                writable,
            })
        };
        match parameter {
            Parameter::Value(of) => {
                declare(&name, Kind::Int(of), true);
                format!("mut {name}: {}", of.0)
            }
            Parameter::InOut(of) => {
                declare(&behind, Kind::Int(of), true);
                format!("{name}: &mut {}", of.0)
            }
            Parameter::Ram {
                of,
                words,
                writable,
            } => {
                if words == forms::PIXELS {
                    self.images.push(name.clone());
                } else {
                    declare(&behind, Kind::Array(of, words), writable);
                }
                format!(
                    "{name}: &{}[{}; {words}]",
                    if writable { "mut " } else { "" },
                    of.0
                )
            }
            Parameter::Input(of) => {
                self.input = Some(name.clone());
                format!("{name}: &mut Input<{}>", of.0)
            }
            Parameter::Output(of) => {
                self.output = Some((name.clone(), of));
                format!("{name}: &mut Output<{}>", of.0)
            }
        }
    }

    /// The statements, and a result that depends on what they leave behind.
    fn function_body(&mut self) {
        self.put("let mut hash = 0u64;\n");
        if !self.images.is_empty() {
            self.part("", |writer| {
                writer.choose(forms::STENCIL, writer.types[0], 1)
            });
            self.put("\n");
        }
        if !self.shape.is_empty() {
            self.choose(bulky::OPENING, self.types[0], 1);
            self.put("\n");
        }
        while self.statements_left > 0 {
            self.statement();
        }
        self.observe(0);
        self.put("hash\n}\n");
    }

    /// Mixes the variables from this one on into the result.
    fn observe(&mut self, first: usize) {
        for variable in self.scope.clone().drain(first..) {
            if let Some(line) = self.mixing(variable, first == 0) {
                self.part(" ", |writer| writer.put(&line));
            }
        }
    }

    /// Statements that mix a variable into the result: of an array, one item or the `whole`.
    fn mixing(&self, variable: Variable, whole: bool) -> Option<String> {
        let Variable {
            name, place, kind, ..
        } = variable;
        let mix = |value: &str| format!("hash = hash.rotate_left(7) ^ {value} as u64;\n");
        let each = |items: String| format!("for &x in {items} {{\n{}}}\n", mix("x"));
        Some(match kind {
            Kind::Int(of) if of.bits() > 64 => mix(&format!("({place} ^ {place} >> 64)")),
            Kind::Int(_) | Kind::Bool => mix(&place),
            Kind::Option(_) => mix(&format!("{name}.unwrap_or(9)")),
            Kind::Array(..) if name != place => return None,
            Kind::Array(..) if whole => each(format!("&{name}")),
            Kind::Array(..) => mix(&format!("{name}[hash as usize & 1]")),
            Kind::Point => mix(&format!("{name}.a")),
            Kind::Command => mix(&format!("({name} == Command::Set(1))")),
            Kind::Holder => self.holder_mixing(&place, whole),
            Kind::Grid(_) if whole => each(format!("{name}.as_flattened()")),
            Kind::Grid(_) => mix(&format!("{name}[1][hash as usize & 3]")),
            _ => return None,
        })
    }

    fn items(&mut self) {
        self.items = true;
        for (mention, form) in forms::ITEMS {
            if self.text.contains(mention) {
                self.scope.clear();
                let binding = self
                    .bind(form, self.types[0])
                    .expect("items name no variables");
                self.part(" ", |writer| writer.fill(form, binding, 2));
                self.put("\n");
            }
        }
    }

    /// Notes that `simplest` could stand for what `write` writes.
    fn part(&mut self, simplest: &str, write: impl FnOnce(&mut Self)) {
        let start = self.text.len();
        write(self);
        self.parts.push(Part {
            span: start..self.text.len(),
            simplest: simplest.into(),
        });
    }

    fn statement(&mut self) {
        self.statements_left = self.statements_left.saturating_sub(1);
        let room = self.nesting < 4 && self.statements_left > 1;
        let forms = match self.rng.u8(..20) {
            0..=2 if room && self.loops.len() < 3 - usize::from(self.straight) => forms::LOOP,
            3..=4 if room => forms::COMPOUND,
            5..=15 if self.nesting < 3 && !self.shape.is_empty() => bulky::STATEMENT,
            _ => forms::STATEMENT,
        };
        let t = if forms == bulky::STATEMENT {
            self.types[0]
        } else {
            self.any_type()
        };
        let depth = self.rng.usize(1..=2);
        self.part("", |writer| writer.choose(forms, t, depth));
        self.put("\n");
    }

    fn block(&mut self) {
        let outer = self.scope.len();
        let borrowing = std::mem::take(&mut self.borrowing);
        self.nesting += 1;
        for _ in 0..self.rng.usize(1..=4).min(self.statements_left.max(1)) {
            self.statement();
        }
        if !self.one_in(4) {
            self.observe(outer);
        }
        self.nesting -= 1;
        self.borrowing = borrowing;
        self.scope.truncate(outer);
    }
}
