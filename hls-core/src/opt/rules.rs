//! Local rewrites that make one operation cheaper or more regular.

use super::Edit;
use crate::analysis::Interval;
use crate::ir::{Def, Op, Value, mask};

impl Edit<'_> {
    /// Something simpler than this operation, if there is any.
    pub(super) fn by_rule(&mut self, op: Op, width: u32, operands: &[Value]) -> Option<Value> {
        let inputs: Vec<_> = operands
            .iter()
            .map(|&operand| self.range(operand))
            .collect();
        if let Some(bits) = Interval::apply(op, width, &inputs).as_const() {
            return Some(self.constant(bits, width));
        }
        let (a, b) = (operands[0], operands[operands.len().min(2) - 1]);
        let rank = |value: Value| (self.constant_of(value).is_some(), value);
        if op.commutes() && rank(a) > rank(b) {
            return Some(self.op(op, width, &[b, a]));
        }
        let simpler = match op {
            Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Rem => self.arithmetic(op, a, b),
            Op::And | Op::Or | Op::Xor => self.bitwise(op, a, b),
            Op::Not => self.parts(a, Op::Not).map(|[inner, ..]| inner),
            Op::Shl | Op::ShrU | Op::ShrS => self.shift(op, a, b),
            Op::Eq | Op::LtU | Op::LtS => self.comparison(op, a, b),
            Op::Mux => return self.choice(a, b, operands[2]),
            Op::Zext | Op::Sext => self.extension(op, width, a),
            Op::Slice(low) => self.slice(low.into(), width, a),
            Op::Concat => (self.constant_of(a) == Some(0)).then(|| self.op(Op::Zext, width, &[b])),
        };
        let simpler = simpler.or_else(|| self.side_by_side(op, a, b));
        let simpler = simpler.or_else(|| self.side_by_side(op, b, a));
        simpler.or_else(|| self.through_constant_choice(op, width, operands))
    }

    /// The operands of `value` if `op` makes it, with the last repeated.
    fn parts(&self, value: Value, op: Op) -> Option<[Value; 3]> {
        match self.function.def(value) {
            Def::Op(own, list) if *own == op => {
                Some([0, 1, 2].map(|i| list[i.min(list.len() - 1)]))
            }
            _ => None,
        }
    }

    fn parts_with_constant(&self, value: Value, op: Op) -> Option<(Value, u128)> {
        let [a, b, _] = self.parts(value, op)?;
        Some((a, self.constant_of(b)?))
    }

    fn negated(&self, value: Value) -> Option<Value> {
        let [zero, inner, _] = self.parts(value, Op::Sub)?;
        (self.constant_of(zero) == Some(0)).then_some(inner)
    }

    fn arithmetic(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let width = self.width(a);
        let below = self.range(a).unsigned_bounds().1 < self.range(b).unsigned_bounds().0;
        let Some(bits) = self.constant_of(b) else {
            return match op {
                Op::Rem if below => Some(a),
                Op::Sub if a == b => Some(self.constant(0, width)),
                Op::Add | Op::Sub => self.cancelled(op, a, b),
                _ => None,
            };
        };
        let power = bits
            .is_power_of_two()
            .then(|| u128::from(bits.trailing_zeros()));
        Some(match (op, bits, power) {
            (Op::Add | Op::Sub, 0, _) | (Op::Mul | Op::Div, 1, _) => a,
            (Op::Rem, ..) if below => a,
            (Op::Sub, ..) => self.with_constant(Op::Add, a, bits.wrapping_neg()),
            (Op::Mul, _, Some(power)) => self.with_constant(Op::Shl, a, power),
            (Op::Div, _, Some(power)) => self.with_constant(Op::ShrU, a, power),
            (Op::Rem, _, Some(_)) => self.with_constant(Op::And, a, bits - 1),
            (Op::Rem, ..) if self.range(a).unsigned_bounds().1 / 2 < bits => {
                let fits = self.op(Op::LtU, 1, &[a, b]);
                let less = self.binary(Op::Sub, a, b);
                self.mux(fits, a, less)
            }
            (Op::Mul, ..) if bits == mask(width) => {
                let zero = self.constant(0, width);
                self.binary(Op::Sub, zero, a)
            }
            (Op::Add | Op::Mul, ..) => {
                let (inner, other) = self.parts_with_constant(a, op)?;
                self.with_constant(op, inner, op.eval(width, &[(bits, width), (other, width)]))
            }
            _ => return None,
        })
    }

    /// A sum or difference without an operand's negation, or without a term that cancels.
    fn cancelled(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let opposite = if op == Op::Add { Op::Sub } else { Op::Add };
        if let Some(inner) = self.negated(b) {
            return Some(self.binary(opposite, a, inner));
        }
        match (op, self.parts(a, opposite), self.parts(b, opposite)) {
            (_, Some([x, y, _]), _) if y == b => Some(x),
            (Op::Sub, Some([x, y, _]), _) if x == b => Some(y),
            (Op::Add, _, Some([x, y, _])) if y == a => Some(x),
            (Op::Add, ..) => self.negated(a).map(|inner| self.binary(Op::Sub, b, inner)),
            _ => None,
        }
    }

    fn opposite(&self, a: Value, b: Value) -> bool {
        let inverts = |a: Value, b: Value| self.parts(a, Op::Not).is_some_and(|[x, ..]| x == b);
        inverts(a, b) || inverts(b, a)
    }

    fn bitwise(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let width = self.width(a);
        let (zeros, ones) = (0, mask(width));
        if a == b || self.opposite(a, b) {
            return Some(match (op, a == b) {
                (Op::And | Op::Or, true) => a,
                (Op::And, false) | (Op::Xor, true) => self.constant(zeros, width),
                _ => self.constant(ones, width),
            });
        }
        let Some(bits) = self.constant_of(b) else {
            return self.absorbed(op, a, b).or_else(|| self.absorbed(op, b, a));
        };
        let used = mask(self.range(a).unsigned_bits());
        Some(match op {
            Op::Or | Op::Xor if bits == zeros => a,
            Op::And if used & !bits == 0 => a,
            Op::And if used & bits == 0 => self.constant(zeros, width),
            Op::Or if bits == ones => b,
            Op::Xor if bits == ones => self.not(a),
            _ => {
                let (inner, other) = self.parts_with_constant(a, op)?;
                self.with_constant(op, inner, op.eval(width, &[(bits, width), (other, width)]))
            }
        })
    }

    /// `a op b`, where `a` or its opposite is an operand of `b`.
    fn absorbed(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let dual = match op {
            Op::And => Op::Or,
            Op::Or => Op::And,
            _ => return None,
        };
        if let Some([x, y, _]) = self.parts(b, op) {
            let never = self.opposite(a, x) || self.opposite(a, y);
            let bits = if op == Op::And { 0 } else { u128::MAX };
            let never = never.then(|| self.constant(bits, self.width(a)));
            return never.or((a == x || a == y).then_some(b));
        }
        let [x, y, _] = self.parts(b, dual)?;
        match () {
            () if a == x || a == y => Some(a),
            () if self.opposite(a, x) => Some(self.binary(op, a, y)),
            () if self.opposite(a, y) => Some(self.binary(op, a, x)),
            () => None,
        }
    }

    fn shift(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let width = self.width(a);
        if op == Op::ShrS && self.range(a).is_non_negative() {
            return Some(self.op(Op::ShrU, width, &[a, b]));
        }
        match self.constant_of(b)? {
            0 => Some(a),
            by if by >= width.into() && op != Op::ShrS => Some(self.constant(0, width)),
            by => {
                let (inner, more) = self.parts_with_constant(a, op)?;
                let total = self.constant(by.saturating_add(more).min(width.into()), 8);
                Some(self.op(op, width, &[inner, total]))
            }
        }
    }

    fn comparison(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        if a == b {
            return Some(self.truth(op == Op::Eq));
        }
        if op == Op::LtS && self.range(a).is_non_negative() && self.range(b).is_non_negative() {
            return Some(self.op(Op::LtU, 1, &[a, b]));
        }
        if op == Op::LtU && self.constant_of(a) == Some(0) {
            let zero = self.op(Op::Eq, 1, &[b, a]);
            return Some(self.not(zero));
        }
        let bits = self.constant_of(b)?;
        if op != Op::Eq {
            return None;
        }
        if self.width(a) == 1 {
            return Some(if bits == 1 { a } else { self.not(a) });
        }
        if let Some([inner, ..]) = self.parts(a, Op::Zext) {
            let fits = bits <= mask(self.width(inner));
            return Some(if fits {
                self.with_constant(Op::Eq, inner, bits)
            } else {
                self.truth(false)
            });
        }
        let (inner, offset) = self.parts_with_constant(a, Op::Add)?;
        Some(self.with_constant(Op::Eq, inner, bits.wrapping_sub(offset)))
    }

    fn choice(&mut self, condition: Value, then: Value, otherwise: Value) -> Option<Value> {
        if let Some(bit) = self.range(condition).as_const() {
            return Some(if bit == 1 { then } else { otherwise });
        }
        if then == otherwise {
            return Some(then);
        }
        if let Some([inner, ..]) = self.parts(condition, Op::Not) {
            return Some(self.mux(inner, otherwise, then));
        }
        let nested = |arm: Value| {
            self.parts(arm, Op::Mux)
                .filter(|parts| parts[0] == condition)
        };
        match (nested(then), nested(otherwise)) {
            (Some([_, inner, _]), _) => return Some(self.mux(condition, inner, otherwise)),
            (_, Some([_, _, inner])) => return Some(self.mux(condition, then, inner)),
            _ if self.width(then) > 1 => return None,
            _ => {}
        }
        match (self.constant_of(then), self.constant_of(otherwise)) {
            (Some(1), _) => Some(self.or(condition, otherwise)),
            (_, Some(0)) => Some(self.and(condition, then)),
            (Some(_), _) => Some(self.and_not(otherwise, condition)),
            (_, Some(_)) => {
                let unless = self.not(condition);
                Some(self.or(unless, then))
            }
            _ => None,
        }
    }

    fn extension(&mut self, op: Op, width: u32, a: Value) -> Option<Value> {
        if width == self.width(a) {
            return Some(a);
        }
        if let Some([inner, ..]) = self
            .parts(a, Op::Zext)
            .filter(|[x, ..]| self.width(*x) < self.width(a))
        {
            return Some(self.op(Op::Zext, width, &[inner]));
        }
        if op == Op::Sext && self.range(a).is_non_negative() {
            return Some(self.op(Op::Zext, width, &[a]));
        }
        let [inner, ..] = self.parts(a, op)?;
        Some(self.op(op, width, &[inner]))
    }

    fn slice(&mut self, low: u32, width: u32, a: Value) -> Option<Value> {
        if width == self.width(a) {
            return Some(a);
        }
        let Def::Op(op, operands) = self.function.def(a) else {
            return None;
        };
        let (op, first, last) = (*op, operands[0], operands[operands.len() - 1]);
        let (from, low) = match op {
            Op::Slice(more) => (first, low + u32::from(more)),
            Op::ShrU | Op::ShrS => {
                let by = u32::try_from(self.constant_of(last)?).ok()?;
                (
                    first,
                    by.checked_add(low)
                        .filter(|&from| from <= self.width(a) - width)?,
                )
            }
            Op::Zext | Op::Sext if low == 0 => return Some(self.resize(first, width, op)),
            Op::Zext | Op::Sext | Op::Concat if low + width <= self.width(last) => (last, low),
            Op::Concat if low >= self.width(last) => (first, low - self.width(last)),
            _ => return None,
        };
        Some(self.op(Op::Slice(low as u8), width, &[from]))
    }

    /// Joins a shifted value and one that fits below it with wires alone.
    fn side_by_side(&mut self, op: Op, high: Value, low: Value) -> Option<Value> {
        let width = self.width(high);
        let (inner, by) = self.parts_with_constant(high, Op::Shl)?;
        let bits = match op {
            Op::Or | Op::Xor => self.range(low).unsigned_bits(),
            // A sum stays a sum until it is narrowed, since addresses are easier to compare so.
            Op::Add => self.width(self.parts(low, Op::Zext)?[0]),
            _ => return None,
        };
        let by = u32::try_from(by)
            .ok()
            .filter(|by| (bits..width).contains(by))?;
        let parts =
            [(inner, width - by), (low, by)].map(|(part, bits)| self.resize(part, bits, Op::Zext));
        Some(self.op(Op::Concat, width, &parts))
    }

    /// Applies an operation to each leaf of a small choice among constants.
    fn through_constant_choice(&mut self, op: Op, width: u32, operands: &[Value]) -> Option<Value> {
        let mut varying = (0..operands.len()).filter(|&i| self.constant_of(operands[i]).is_none());
        let index = varying.next().filter(|_| varying.next().is_none())?;
        let [condition, then, otherwise] = self.parts(operands[index], Op::Mux)?;
        let depth = if op == Op::Eq { 5 } else { 1 };
        let worthwhile = self.has_constant_leaves(operands[index], depth);
        if !worthwhile || matches!(op, Op::Zext | Op::Sext) {
            return None;
        }
        let [then, otherwise] = [then, otherwise].map(|arm| {
            let mut operands = operands.to_vec();
            operands[index] = arm;
            self.op(op, width, &operands)
        });
        Some(self.mux(condition, then, otherwise))
    }

    /// Whether `value` is a tree of choices among constants.
    fn has_constant_leaves(&self, value: Value, depth: u32) -> bool {
        match self.parts(value, Op::Mux) {
            Some([_, then, otherwise]) if depth > 0 => [then, otherwise]
                .iter()
                .all(|&arm| self.has_constant_leaves(arm, depth - 1)),
            _ => self.constant_of(value).is_some(),
        }
    }
}
