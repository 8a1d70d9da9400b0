//! What the two kinds of table share: their rows, and the operations that they leave to the caller.

use super::expression::{Code, operation, rom_word};
use crate::ir::Op;
use rustc_hash::FxHashMap;
use std::fmt::Write;

pub fn row(text: &mut String, letter: char, numbers: &[usize]) {
    text.push(letter);
    for number in numbers {
        let _ = write!(text, " {number}");
    }
    text.push('\n');
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    /// With the widths of the result and the operands.
    Op(Op, u32, [u32; 2]),
    /// A word of the ROM `M{number}`. The last two are widths.
    Rom {
        number: usize,
        words: usize,
        address: u32,
        word: u32,
    },
}

#[derive(Default)]
pub struct Operations {
    pub all: Vec<Operation>,
    numbers: FxHashMap<Operation, usize>,
}

impl Operations {
    pub fn number(&mut self, operation: Operation) -> usize {
        *self.numbers.entry(operation).or_insert_with(|| {
            self.all.push(operation);
            self.all.len() - 1
        })
    }

    /// A [`hls_sim::table::Operate`], in Rust.
    pub fn emit(&self) -> String {
        let operand = |n: usize, width| Code::from_integer(["a", "b"][n].into(), 128, width);
        let mut arms = String::new();
        for (index, &kind) in self.all.iter().enumerate() {
            let code = match kind {
                Operation::Op(op, width, widths) => {
                    let operands = (0..op.arity()).map(|n| operand(n, widths[n]));
                    operation(op, width, &Vec::from_iter(operands))
                }
                Operation::Rom {
                    number,
                    words,
                    address,
                    word,
                } => rom_word(&format!("M{number}"), words, &operand(0, address), word),
            };
            let _ = writeln!(arms, "{index} => {},", code.integer(128));
        }
        format!("&|number, a, b| match number {{ {arms} _ => sim::wrong_call() }}")
    }
}
