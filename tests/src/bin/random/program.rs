//! A random program: its text, its parameters and the calls to make.

use fastrand::Rng;
use hls_core::ir::mask;
use hls_core::model::sim::Call;
use std::ops::Range;

/// The name of every program's top function.
pub const TOP: &str = "kernel";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Int(pub &'static str);

impl Int {
    pub fn bits(self) -> u32 {
        self.0[1..].parse().unwrap_or(64)
    }

    pub fn is_signed(self) -> bool {
        self.0.starts_with('i')
    }

    fn draw(self, rng: &mut Rng, small: bool) -> u128 {
        let top = 1u128 << (self.bits() - 1);
        let bits = match if small { 0 } else { rng.u8(..8) } {
            0 | 1 => rng.u128(..6),
            2 => [0, u128::MAX, top, top - 1][rng.usize(..4)],
            3 => rng.u128(..6).wrapping_neg(),
            _ => rng.u128(..),
        };
        bits & mask(self.bits())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter {
    Value(Int),
    InOut(Int),
    Ram {
        of: Int,
        words: usize,
        writable: bool,
    },
    Input(Int),
    Output(Int),
}

/// A piece of a program's text, and the simplest text that could stand there.
#[derive(Clone, Debug)]
pub struct Part {
    pub span: Range<usize>,
    pub simplest: String,
}

#[derive(Clone, Debug)]
pub struct Program {
    pub seed: u64,
    pub text: String,
    pub parts: Vec<Part>,
    pub parameters: Vec<Parameter>,
    pub calls: Vec<Call>,
}

impl Program {
    /// The text, indented.
    pub fn source(&self) -> String {
        let (mut source, mut depth) = (String::new(), 0usize);
        for line in self
            .text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
        {
            depth = depth.saturating_sub(line.starts_with('}').into());
            source += &format!("{}{line}\n", "    ".repeat(depth));
            depth += usize::from(line.ends_with('{'));
        }
        source
    }

    pub fn statements(&self) -> usize {
        self.parts
            .iter()
            .filter(|part| part.simplest.is_empty())
            .count()
    }

    pub fn checks_overflow(&self) -> bool {
        self.text.contains("overflow = ")
    }
}

/// Arguments that mix small values, which collide as indices, with extremes and any values.
pub fn draw_call(parameters: &[Parameter], rng: &mut Rng, small: bool) -> Call {
    let mut call = Call::default();
    for &parameter in parameters {
        match parameter {
            Parameter::Value(of) | Parameter::InOut(of) => call.values.push(of.draw(rng, small)),
            Parameter::Ram { of, words, .. } => call
                .memories
                .push((0..words).map(|_| of.draw(rng, small)).collect()),
            Parameter::Input(of) => {
                let beats = rng.usize(1..8);
                let beat = |index| [of.draw(rng, small), u128::from(index == beats)];
                call.memories.push((1..=beats).flat_map(beat).collect());
            }
            Parameter::Output(_) => call.memories.push(Vec::new()),
        }
    }
    call
}
