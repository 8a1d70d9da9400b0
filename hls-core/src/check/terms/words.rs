//! Each operation of the IR as nodes.

use super::Term;
use super::graph::{FALSE, Graph, Id, Kind};
use super::range::ones;
use crate::ir::Op;

impl Graph {
    /// The node whose value is the result of `op`, given nodes whose values are its operands.
    pub fn operation(&mut self, op: Op, width: u32, operands: &[Term]) -> Id {
        let (first, second) = (operands[0], operands[(operands.len() > 1) as usize]);
        let (a, b) = (first.id, second.id);
        match op {
            Op::Add => self.wrap(self.combine(0, &[(a, 1), (b, 1)]), width),
            Op::Sub => self.wrap(self.combine(0, &[(a, 1), (b, -1)]), width),
            Op::Mul => {
                let (a, b) = (self.factor(a, width), self.factor(b, width));
                self.product(a, b)
            }
            Op::Div | Op::Rem | Op::Shl => self.word(op, a, b),
            Op::And => self.and(a, b),
            Op::Or => self.gate(Kind::Or, &[a, b]),
            Op::Xor => self.gate(Kind::Xor, &[a, b]),
            Op::Not if width == 1 => self.not(a),
            Op::Not => self.sum(ones(width), &[(a, -1)]),
            Op::ShrU => self.shift_in_zeros(a, b),
            Op::ShrS => {
                let a = self.signed(a, width);
                self.word(Op::ShrS, a, b)
            }
            Op::Eq if first.width == 1 => {
                let differ = self.gate(Kind::Xor, &[a, b]);
                self.not(differ)
            }
            Op::Eq => {
                let difference = self.difference(a, b);
                self.zero(difference)
            }
            Op::LtU => self.less(a, b, b),
            Op::LtS => {
                let (a, b) = (self.signed(a, first.width), self.signed(b, first.width));
                self.less(a, b, a)
            }
            Op::Mux => self.mux(a, b, operands[2].id),
            Op::Zext => a,
            Op::Sext if first.width == width => a,
            Op::Sext => self.signed(a, first.width),
            Op::Slice(start) => self.field(a, start.into(), width),
            Op::Concat => self.sum(0, &[(a, 1 << second.width), (b, 1)]),
        }
    }

    fn shift_in_zeros(&mut self, x: Id, amount: Id) -> Id {
        if self.at(x).range.low >= 0 {
            return self.word(Op::ShrS, x, amount);
        }
        match self.as_const(amount) {
            Some(amount @ 0..128) => self.field(x, amount as u32, 128 - amount as u32),
            Some(_) => FALSE,
            None => {
                let (half, rest) = (self.field(x, 1, 127), self.offset(amount, -1));
                let shifted = self.word(Op::ShrS, half, rest);
                self.mux(amount, shifted, x)
            }
        }
    }

    /// Whether `a` is below `b`. If their top bits differ, that of `judge` tells.
    fn less(&mut self, a: Id, b: Id, judge: Id) -> Id {
        let (left, right) = (self.at(a).range, self.at(b).range);
        let difference = self.difference(a, b);
        let below = self.negative(difference);
        let natural = left.low >= 0 && right.low >= 0;
        if natural || (judge == a && left.add_scaled(-1, right).is_some()) {
            return below;
        }
        let tops = [self.negative(a), self.negative(b)];
        let (differ, top) = (self.gate(Kind::Xor, &tops), self.negative(judge));
        self.mux(differ, top, below)
    }
}
