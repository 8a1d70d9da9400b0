//! Straight-line programs, kept both as terms and as tables of values.

use fastrand::Rng;
use hls_core::check::{Term, Terms};
use hls_core::ir::{Op, mask};

pub const BINARY: [Op; 14] = {
    use Op::*;
    [
        Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, ShrU, ShrS, Eq, LtU, LtS,
    ]
};

pub struct Line {
    pub term: Term,
    pub width: u32,
    /// Its value for each row of inputs, by [`Op::eval`] alone.
    pub values: Vec<u128>,
    text: String,
}

pub struct Program {
    pub terms: Terms,
    pub lines: Vec<Line>,
    inputs: usize,
}

/// A value that is often at an edge.
pub fn awkward(rng: &mut Rng, width: u32) -> u128 {
    let near = rng.u128(0..4).wrapping_sub(2);
    let value = match rng.u8(0..6) {
        0 => rng.u128(0..9),
        1 => near,
        2 => (1u128 << rng.u32(0..width)).wrapping_add(near),
        3 => (1u128 << (width - 1)).wrapping_add(near),
        4 => mask(rng.u32(0..=width)) << rng.u32(0..width),
        _ => rng.u128(..),
    };
    value & mask(width)
}

impl Program {
    /// Inputs given as width, low and high, with a row for every choice of their values.
    pub fn exhaustive(inputs: &[(u32, u128, u128)]) -> Self {
        let rows: u128 = inputs.iter().map(|(_, low, high)| high - low + 1).product();
        let mut stride = 1;
        let columns = inputs.iter().map(|&(_, low, high)| {
            let column = (0..rows)
                .map(|row| low + row / stride % (high - low + 1))
                .collect();
            stride *= high - low + 1;
            column
        });
        Self::new(inputs, columns.collect())
    }

    pub fn new(inputs: &[(u32, u128, u128)], columns: Vec<Vec<u128>>) -> Self {
        let mut terms = Terms::new();
        let lines =
            inputs
                .iter()
                .zip(columns)
                .enumerate()
                .map(|(at, (&(width, low, high), values))| Line {
                    term: terms.bounded(&format!("v{at}"), width, low, high),
                    width,
                    values,
                    text: format!("{low:#x}..={high:#x}"),
                });
        Self {
            lines: lines.collect(),
            terms,
            inputs: inputs.len(),
        }
    }

    pub fn rows(&self) -> std::ops::Range<usize> {
        0..self.lines[0].values.len()
    }

    fn push(&mut self, term: Term, values: Vec<u128>, text: String) -> usize {
        self.lines.push(Line {
            term,
            width: self.terms.width(term),
            values,
            text,
        });
        self.lines.len() - 1
    }

    pub fn constant(&mut self, bits: u128, width: u32) -> usize {
        let term = self.terms.constant(bits, width);
        self.push(term, vec![bits; self.rows().len()], format!("{bits:#x}"))
    }

    pub fn op(&mut self, op: Op, width: u32, operands: &[usize]) -> usize {
        let lines: Vec<_> = operands.iter().map(|&at| &self.lines[at]).collect();
        let mut known = [(0, 0); 3];
        let values = self.rows().map(|row| {
            for (slot, line) in known.iter_mut().zip(&lines) {
                *slot = (line.values[row], line.width);
            }
            op.eval(width, &known[..lines.len()])
        });
        let values = values.collect();
        let term = self.terms.op(
            op,
            width,
            &lines.iter().map(|line| line.term).collect::<Vec<_>>(),
        );
        self.push(term, values, format!("{op:?} {operands:?}"))
    }

    pub fn binary(&mut self, op: Op, a: usize, b: usize) -> usize {
        let compares = matches!(op, Op::Eq | Op::LtU | Op::LtS);
        self.op(op, if compares { 1 } else { self.lines[a].width }, &[a, b])
    }

    /// A recent line, made to have `width` bits.
    pub fn pick(&mut self, rng: &mut Rng, width: u32) -> usize {
        if width > 1 && rng.u8(0..5) == 0 {
            return self.constant(awkward(rng, width), width);
        }
        let count = self.lines.len();
        let mut draw = || {
            if rng.u8(0..4) == 0 {
                rng.usize(..self.inputs)
            } else {
                rng.usize(..count).max(rng.usize(..count))
            }
        };
        let choices = [draw(), draw(), draw()];
        let at = *choices
            .iter()
            .find(|&&at| self.lines[at].width == width)
            .unwrap_or(&choices[0]);
        match self.lines[at].width {
            own if own == width => at,
            own if own < width => self.op(
                if rng.u8(0..3) == 0 {
                    Op::Sext
                } else {
                    Op::Zext
                },
                width,
                &[at],
            ),
            own => {
                let start = if rng.bool() {
                    0
                } else {
                    rng.u32(0..=own - width)
                };
                self.op(Op::Slice(start as u8), width, &[at])
            }
        }
    }

    /// Adds a random operation at one of `widths`.
    pub fn grow(&mut self, rng: &mut Rng, widths: &[u32]) -> usize {
        let width = rng.choice(widths).copied().unwrap();
        let (a, b) = (self.pick(rng, width), self.pick(rng, width));
        match rng.u8(0..24) {
            0 => self.op(Op::Not, width, &[a]),
            1..=3 => {
                let condition = self.condition(rng, widths);
                self.op(Op::Mux, width, &[condition, a, b])
            }
            4 if width <= 64 => self.op(Op::Concat, 2 * width, &[a, b]),
            5 | 6 => {
                let amount = self.constant(rng.u128(0..=width.into()), 8);
                self.binary(
                    rng.choice([Op::Shl, Op::ShrU, Op::ShrS]).unwrap(),
                    a,
                    amount,
                )
            }
            7 => {
                let words: Vec<_> = (0..rng.usize(1..7)).map(|_| awkward(rng, width)).collect();
                let word = |&at: &u128| words.get(at.min(9) as usize).map_or(0, |&word| word);
                let values = self.lines[a].values.iter().map(word).collect();
                let rom = self.terms.rom(words.as_slice().into(), width);
                let term = self.terms.read(rom, self.lines[a].term);
                self.push(term, values, format!("{words:?}[{a}]"))
            }
            8..=12 => self.binary(if rng.bool() { Op::Add } else { Op::Sub }, a, b),
            _ => self.binary(rng.choice(BINARY).unwrap(), a, b),
        }
    }

    pub fn condition(&mut self, rng: &mut Rng, widths: &[u32]) -> usize {
        let width = rng.choice(widths).copied().unwrap();
        let (op, width) = match rng.u8(0..8) {
            0 => (Op::And, 1),
            1 => (Op::Or, 1),
            2 | 3 => (Op::Eq, width),
            4 => (Op::LtS, width),
            _ => (Op::LtU, width),
        };
        let (a, b) = (self.pick(rng, width), self.pick(rng, width));
        let bit = self.binary(op, a, b);
        if rng.u8(0..3) == 0 {
            self.op(Op::Not, 1, &[bit])
        } else {
            bit
        }
    }

    /// Panics unless every term has its line's values, within its range.
    pub fn compare(&self) {
        let all: Vec<_> = self.lines.iter().map(|line| line.term).collect();
        let ranges: Vec<_> = all.iter().map(|&term| self.terms.range(term)).collect();
        for row in self.rows() {
            let inputs: Vec<_> = self.lines[..self.inputs]
                .iter()
                .map(|line| (line.term, line.values[row]))
                .collect();
            for (at, value) in self.terms.evaluate(&all, &inputs).into_iter().enumerate() {
                let (expected, (low, high)) = (self.lines[at].values[row], ranges[at]);
                assert!(
                    value == expected && low <= value && value <= high,
                    "line {at} gives {value:#x} in {low:#x}..={high:#x}, not {expected:#x}, for {inputs:x?}\n{self}"
                );
            }
        }
    }
}

impl std::fmt::Display for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.lines.iter().enumerate().try_for_each(|(at, line)| {
            writeln!(
                f,
                "{at}: {} bits = {}    {}",
                line.width,
                line.text,
                self.terms.show(line.term)
            )
        })
    }
}
