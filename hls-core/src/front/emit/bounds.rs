//! Upper bounds on values, read as unsigned. They settle many checks, and end unrolled loops.

use super::{Builder, Wire};
use crate::ir::{Block, Op, mask};

/// The most bounds that are kept for one value, so that a long `match` stays linear.
const REMEMBERED: usize = 64;

impl Builder {
    /// A bound that holds everywhere.
    pub(super) fn greatest(&self, wire: Wire) -> u128 {
        match wire {
            Wire::Const(bits, _) => bits,
            Wire::Run(value, _) => self.facts[value].greatest,
            Wire::Open(width) => mask(width),
        }
    }

    /// A bound on the result before it is cut to its width.
    pub(super) fn bound(&self, op: Op, operands: &[Wire]) -> Option<u128> {
        let last = operands[operands.len() - 1];
        let (a, b) = (self.greatest(operands[0]), self.greatest(last));
        match op {
            Op::Add => a.checked_add(b),
            Op::Mul => a.checked_mul(b),
            Op::Div => a.checked_div(last.known()?),
            Op::Rem => Some(last.known().map_or(a, |b| a.min(b.wrapping_sub(1)))),
            Op::And => Some(a.min(b)),
            Op::Or | Op::Xor => u128::MAX.checked_shr((a | b).leading_zeros()),
            Op::ShrU => Some(a >> last.known().unwrap_or(0).min(127)),
            Op::Mux
                if self.parts(operands[0]) == Some((Op::LtU, [operands[1], last, Wire::FALSE])) =>
            {
                Some(self.greatest(operands[1]).min(b))
            }
            Op::Mux => Some(self.greatest(operands[1]).max(b)),
            Op::Zext => Some(a),
            Op::Slice(low) => Some(a >> low),
            _ => None,
        }
    }

    /// A bound that holds in the current block, given the branches that led there.
    pub fn greatest_here(&mut self, wire: Wire) -> u128 {
        let own = self.ceiling(wire);
        match self.parts(wire) {
            Some((Op::Zext, [narrow, ..])) => own.min(self.ceiling(narrow)),
            Some((Op::Sub, [a, b, _])) => {
                let wraps = self.key(Op::LtU, 1, &[a, b]);
                let wraps = self.find(&wraps).map(|it| self.settled(Wire::Run(it, 1)));
                match wraps {
                    Some(Wire::FALSE) => own.min(self.ceiling(a)),
                    _ => own,
                }
            }
            _ => own,
        }
    }

    /// A parameter of `block` that is given nothing but `args`.
    pub fn join_param(&mut self, block: Block, width: u32, args: &[Wire]) -> Wire {
        let param = self.param(block, width);
        let most = args.iter().map(|&arg| self.greatest(arg)).max();
        let value = self.value(param);
        self.facts[value].greatest = most.unwrap_or(0);
        param
    }

    fn ceiling(&self, wire: Wire) -> u128 {
        let mut most = self.greatest(wire);
        if let Some(ceilings) = self.ceilings.get(&wire) {
            for &(block, ceiling) in ceilings.iter().take(REMEMBERED) {
                if ceiling < most && self.dominance.dominates(block, self.block) {
                    most = ceiling;
                }
            }
        }
        most
    }

    /// Notes what a branch from the current block says of the values that it compares.
    pub(super) fn learn(&mut self, condition: Wire, yes: Block, no: Block) {
        let Some((Op::LtU, [a, b, _])) = self.parts(condition) else {
            return;
        };
        let below = self.greatest_here(b).saturating_sub(1);
        for (wire, block, ceiling) in [(a, yes, below), (b, no, self.greatest_here(a))] {
            if ceiling < self.ceiling(wire) {
                self.ceilings
                    .entry(wire)
                    .or_default()
                    .push((block, ceiling));
            }
        }
    }
}
