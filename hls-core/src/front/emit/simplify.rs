//! Operations, simplified as they are made. Every rule is exact modulo the width.
//!
//! A negation is `0 - x`. Negations move outwards until an addition or subtraction absorbs them.

use super::{Builder, Key, Wire};
use crate::ir::{Def, Op, mask};

impl Builder {
    pub fn op(&mut self, op: Op, width: u32, operands: &[Wire]) -> Wire {
        let mut wires = [Wire::FALSE; 3];
        let mut constants = [(0, 0); 3];
        let mut all_known = true;
        for (index, &wire) in operands.iter().enumerate() {
            wires[index] = wire;
            match wire {
                Wire::Const(bits, width) => constants[index] = (bits, width),
                _ => all_known = false,
            }
        }
        if all_known {
            return Wire::Const(op.eval(width, &constants[..operands.len()]), width);
        }
        if op.commutes() && matches!(wires[0], Wire::Const(..)) {
            wires.swap(0, 1);
        }
        let result = match self.rewrite(op, width, wires) {
            Some(simpler) => simpler,
            None => self.emit(op, width, &wires[..operands.len()]),
        };
        self.settled(result)
    }

    pub(super) fn key(&mut self, op: Op, width: u32, operands: &[Wire]) -> Key {
        let mut values = [None; 3];
        for (index, &wire) in operands.iter().enumerate() {
            values[index] = Some(self.value(wire));
        }
        if op.commutes() && values[0] > values[1] {
            values.swap(0, 1);
        }
        Key::Op(op, width, values)
    }

    fn emit(&mut self, op: Op, width: u32, operands: &[Wire]) -> Wire {
        let key = self.key(op, width, operands);
        if let Some(value) = self.find(&key) {
            return Wire::Run(value, width);
        }
        let by_constant = operands[operands.len() - 1].known().is_some();
        let weight = match op {
            Op::Mul if by_constant => 4,
            Op::Mul => 32,
            Op::Div | Op::Rem if by_constant => 32,
            Op::Div | Op::Rem => 200,
            Op::Zext | Op::Sext | Op::Slice(_) | Op::Concat => 0,
            Op::Shl | Op::ShrU | Op::ShrS if by_constant => 0,
            _ => 1,
        };
        let greatest = self.bound(op, operands).filter(|&most| most <= mask(width));
        let values = operands.iter().map(|&wire| self.value(wire)).collect();
        let greatest = greatest.unwrap_or(mask(width));
        let value = self.push(Def::Op(op, values), width, greatest, weight);
        self.shared.insert(key, value);
        Wire::Run(value, width)
    }

    /// The operation that makes `wire`, and its operands.
    pub(super) fn parts(&self, wire: Wire) -> Option<(Op, [Wire; 3])> {
        let Wire::Run(value, _) = wire else {
            return None;
        };
        let Def::Op(op, operands) = self.function.def(value) else {
            return None;
        };
        let mut wires = [Wire::FALSE; 3];
        for (index, &operand) in operands.iter().enumerate() {
            wires[index] = self.wire(operand);
        }
        Some((*op, wires))
    }

    fn rewrite(&mut self, op: Op, width: u32, [a, b, c]: [Wire; 3]) -> Option<Wire> {
        let zero = Wire::Const(0, width);
        let ones = Wire::Const(mask(width), width);
        match op {
            Op::Add => self.sum(a, b),
            Op::Sub => self.difference(a, b),
            Op::Mul => self.product(a, b),
            Op::Div if b.known() == Some(1) => Some(a),
            Op::Rem if b.known() == Some(1) => Some(zero),
            Op::Rem if b.known().is_some_and(|b| self.greatest(a) < b) => Some(a),
            Op::And | Op::Or if a == b => Some(a),
            Op::Xor if a == b => Some(zero),
            Op::And if b == zero => Some(zero),
            Op::And if b == ones => Some(a),
            Op::And if self.bits_cleared(a, b) >= width => Some(zero),
            Op::Or if b == ones => Some(ones),
            Op::Or | Op::Xor if b == zero => Some(a),
            Op::Xor if b == ones => Some(self.not(a)),
            Op::Not => match self.parts(a)? {
                (Op::Not, [inner, ..]) => Some(inner),
                _ => None,
            },
            Op::Shl | Op::ShrU | Op::ShrS if a == zero || b.known() == Some(0) => Some(a),
            Op::Shl | Op::ShrU if b.known()? >= width.into() => Some(zero),
            Op::Eq => self.equality(a, b),
            Op::LtU | Op::LtS => self.comparison(op, a, b),
            Op::Mux => self.choice(a, b, c),
            Op::Zext | Op::Sext if a.width() == width => Some(a),
            Op::Zext | Op::Sext => match self.parts(a)? {
                (inner, [x, ..]) if inner == op || inner == Op::Zext => {
                    Some(self.op(inner, width, &[x]))
                }
                _ => None,
            },
            Op::Slice(low) => self.extract(a, low.into(), width),
            _ => None,
        }
    }

    /// How many times in a row `a & b` clears a lowest bit that is set, as `x & (x - 1)` does.
    fn bits_cleared(&self, mut a: Wire, mut b: Wire) -> u32 {
        let is_before = |a: Wire, b| {
            self.parts(a) == Some((Op::Sub, [b, Wire::Const(1, a.width()), Wire::FALSE]))
        };
        let mut count = 0;
        while let Some(x) = (is_before(b, a).then_some(a)).or(is_before(a, b).then_some(b)) {
            count += 1;
            let Some((Op::And, [left, right, _])) = self.parts(x) else {
                break;
            };
            (a, b) = (left, right);
        }
        count
    }

    /// `x`, if `wire` is `-x`.
    fn negated(&self, wire: Wire) -> Option<Wire> {
        match self.parts(wire)? {
            (Op::Sub, [Wire::Const(0, _), x, _]) => Some(x),
            _ => None,
        }
    }

    /// `wire` as something plus a constant.
    fn offset(&self, wire: Wire) -> (Wire, u128) {
        match self.parts(wire) {
            Some((Op::Add, [x, Wire::Const(c, _), _])) => (x, c),
            Some((Op::Sub, [x, Wire::Const(c, _), _])) => (x, c.wrapping_neg()),
            _ => (wire, 0),
        }
    }

    /// `wire + c`, if that takes no more than one step from what `wire` is made of.
    fn shifted(&mut self, wire: Wire, c: u128) -> Option<Wire> {
        let (base, first) = self.offset(wire);
        let width = wire.width();
        let total = first.wrapping_add(c) & mask(width);
        match total {
            0 => Some(base),
            _ if base == wire => None,
            _ if total >> (width - 1) == 0 => Some(self.add(base, Wire::Const(total, width))),
            _ => Some(self.sub(base, Wire::new(total.wrapping_neg(), width))),
        }
    }

    fn sum(&mut self, a: Wire, b: Wire) -> Option<Wire> {
        if let Some(y) = self.negated(b) {
            return Some(self.sub(a, y));
        }
        if let Some(x) = self.negated(a) {
            return Some(self.sub(b, x));
        }
        if let Some(c) = b.known() {
            return self.shifted(a, c);
        }
        // The address of element `x` of rows laid end to end: `x / n * n + x % n`.
        let (Op::Rem, [x, n, _]) = self.parts(b)? else {
            return None;
        };
        let (Op::Mul, [quotient, m, _]) = self.parts(a)? else {
            return None;
        };
        (m == n && self.parts(quotient)? == (Op::Div, [x, n, Wire::FALSE])).then_some(x)
    }

    fn difference(&mut self, a: Wire, b: Wire) -> Option<Wire> {
        let width = a.width();
        if let Some(y) = self.negated(b) {
            return Some(self.add(a, y));
        }
        if let Some(c) = b.known() {
            return self.shifted(a, c.wrapping_neg());
        }
        if let Some(x) = self.negated(a) {
            let sum = self.add(x, b);
            return Some(self.neg(sum));
        }
        let ((x, c), (y, d)) = (self.offset(a), self.offset(b));
        if x == y {
            return Some(Wire::new(c.wrapping_sub(d), width));
        }
        match self.parts(a)? {
            (Op::Add, [x, y, _]) if x == b => Some(y),
            (Op::Add, [x, y, _]) if y == b => Some(x),
            _ => None,
        }
    }

    fn product(&mut self, a: Wire, b: Wire) -> Option<Wire> {
        match b.known() {
            Some(0) => return Some(b),
            Some(1) => return Some(a),
            Some(c) if c == mask(b.width()) => return Some(self.neg(a)),
            _ => {}
        }
        let (x, y) = match self.negated(a) {
            Some(x) => (x, b),
            None => (a, self.negated(b)?),
        };
        let product = self.mul(x, y);
        Some(self.neg(product))
    }

    fn equality(&mut self, a: Wire, b: Wire) -> Option<Wire> {
        if a == b {
            return Some(Wire::TRUE);
        }
        let c = b.known()?;
        if c > self.greatest(a) {
            return Some(Wire::FALSE);
        }
        if a.width() == 1 {
            return Some(if c == 1 { a } else { self.not(a) });
        }
        match self.parts(a)? {
            (Op::Zext, [x, ..]) => Some(self.equal(x, Wire::Const(c, x.width()))),
            (Op::Mux, [condition, Wire::Const(x, _), Wire::Const(y, _)]) => {
                Some(self.mux(condition, Wire::bool(x == c), Wire::bool(y == c)))
            }
            _ => None,
        }
    }

    fn comparison(&mut self, op: Op, a: Wire, b: Wire) -> Option<Wire> {
        let (most_a, most_b) = (self.greatest_here(a), self.greatest_here(b));
        if a == b {
            Some(Wire::FALSE)
        } else if op == Op::LtS && (most_a | most_b) >> (a.width() - 1) != 0 {
            None
        } else if most_a < b.known().unwrap_or(0) {
            Some(Wire::TRUE)
        } else {
            (a.known().unwrap_or(0) >= most_b).then_some(Wire::FALSE)
        }
    }

    fn choice(&mut self, condition: Wire, a: Wire, b: Wire) -> Option<Wire> {
        if let Some(bit) = self.settled(condition).known() {
            return Some(if bit == 1 { a } else { b });
        }
        if let Some((Op::Not, [inner, ..])) = self.parts(condition) {
            return Some(self.mux(inner, b, a));
        }
        match (a, b) {
            _ if a == b => Some(a),
            (_, Wire::FALSE) => Some(self.and(condition, a)),
            (Wire::TRUE, _) => Some(self.or(condition, b)),
            (Wire::FALSE, _) | (_, Wire::TRUE) => {
                let opposite = self.not(condition);
                Some(match a {
                    Wire::FALSE => self.and(opposite, b),
                    _ => self.or(opposite, a),
                })
            }
            _ => None,
        }
    }

    fn extract(&mut self, a: Wire, low: u32, width: u32) -> Option<Wire> {
        let end = low + width;
        if width == a.width() {
            return Some(a);
        }
        match self.parts(a)? {
            (Op::Slice(first), [x, ..]) => Some(self.slice(x, u32::from(first) + low, width)),
            (Op::Zext | Op::Sext, [x, ..]) | (Op::Concat, [_, x, _]) if end <= x.width() => {
                Some(self.slice(x, low, width))
            }
            (op @ (Op::Zext | Op::Sext), [x, ..]) if low == 0 => Some(self.op(op, width, &[x])),
            (Op::Zext, [x, ..]) if low >= x.width() => Some(Wire::Const(0, width)),
            (Op::Concat, [x, y, _]) if low >= y.width() => {
                Some(self.slice(x, low - y.width(), width))
            }
            (Op::ShrU | Op::ShrS, [x, Wire::Const(by, _), _]) if by <= (x.width() - end).into() => {
                Some(self.slice(x, low + by as u32, width))
            }
            // A fixed-point product with 1 or -1.
            (Op::Mul, [x, Wire::Const(c, _), _]) if low > 0 && c & mask(low) == 0 => {
                let factor = (c >> low) & mask(width);
                (factor <= 1 || factor == mask(width)).then(|| {
                    let x = self.slice(x, 0, width);
                    self.mul(x, Wire::Const(factor, width))
                })
            }
            _ => None,
        }
    }

    pub fn binary(&mut self, op: Op, a: Wire, b: Wire) -> Wire {
        self.op(op, a.width(), &[a, b])
    }

    pub fn add(&mut self, a: Wire, b: Wire) -> Wire {
        self.binary(Op::Add, a, b)
    }

    pub fn sub(&mut self, a: Wire, b: Wire) -> Wire {
        self.binary(Op::Sub, a, b)
    }

    pub fn mul(&mut self, a: Wire, b: Wire) -> Wire {
        self.binary(Op::Mul, a, b)
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        self.binary(Op::And, a, b)
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        self.binary(Op::Or, a, b)
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        self.binary(Op::Xor, a, b)
    }

    pub fn neg(&mut self, a: Wire) -> Wire {
        self.sub(Wire::Const(0, a.width()), a)
    }

    pub fn not(&mut self, a: Wire) -> Wire {
        self.op(Op::Not, a.width(), &[a])
    }

    pub fn equal(&mut self, a: Wire, b: Wire) -> Wire {
        self.op(Op::Eq, 1, &[a, b])
    }

    pub fn less(&mut self, a: Wire, b: Wire, signed: bool) -> Wire {
        self.op(if signed { Op::LtS } else { Op::LtU }, 1, &[a, b])
    }

    pub fn is_negative(&mut self, a: Wire) -> Wire {
        self.less(a, Wire::Const(0, a.width()), true)
    }

    pub fn mux(&mut self, condition: Wire, a: Wire, b: Wire) -> Wire {
        self.op(Op::Mux, a.width(), &[condition, a, b])
    }

    pub fn slice(&mut self, a: Wire, low: u32, width: u32) -> Wire {
        self.op(Op::Slice(low as u8), width, &[a])
    }

    /// Cuts or extends `a` to `width` bits.
    pub fn resize(&mut self, a: Wire, width: u32, signed: bool) -> Wire {
        match signed {
            _ if width <= a.width() => self.slice(a, 0, width),
            true => self.op(Op::Sext, width, &[a]),
            false => self.op(Op::Zext, width, &[a]),
        }
    }
}
