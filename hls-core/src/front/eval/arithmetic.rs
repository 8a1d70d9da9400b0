//! Rust's operators and casts on integers, with their checks.

use super::{Evaluator, Res, Ty, Val, Wire};
use crate::front::tree::{BinOp, Expr, TyKind, UnOp};
use crate::ir::{MAX_WIDTH, Op};

fn minimum(width: u32) -> Wire {
    Wire::Const(1 << (width - 1), width)
}

impl Evaluator<'_> {
    /// The width of an integer, `bool` or `char`, and whether it is signed.
    pub(super) fn scalar(&self, ty: &Ty) -> Res<(u32, bool)> {
        match ty.kind() {
            TyKind::Int(int) => Ok((int.bits, int.signed)),
            TyKind::Bool => Ok((1, false)),
            TyKind::Char => Ok((32, false)),
            _ => Err(self.invalid("uses as an integer what is none")),
        }
    }

    pub(super) fn bits(&self, value: &Val, width: u32) -> Res<Wire> {
        match value {
            Val::Bits(wire) if wire.width() == width => Ok(*wire),
            Val::Undefined => Ok(Wire::Const(0, width)),
            _ => Err(self.invalid("mixes up integer types")),
        }
    }

    pub(super) fn checks_overflow(&self) -> bool {
        self.options.overflow_panics && !self.in_const
    }

    /// Runs code that only a debug build has.
    pub(super) fn in_debug<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.debug_only, true);
        let result = run(self);
        self.debug_only = outer;
        result
    }

    fn overflow(&mut self, overflows: Wire, verb: &str) -> Res<()> {
        let fits = self.build.not(overflows);
        self.in_debug(|this| this.check(fits, &format!("attempt to {verb} with overflow")))
    }

    pub(super) fn unary(&mut self, expr: &Expr, op: UnOp, operand: &Expr) -> Res<Val> {
        let value = self.value(operand)?;
        self.at(expr.pos);
        if let TyKind::Float(_) = operand.ty.kind() {
            return Ok(Val::float(-self.float(&value)?));
        }
        let width = self.scalar(&operand.ty)?.0;
        let a = self.bits(&value, width)?;
        if op == UnOp::Not {
            return Ok(Val::Bits(self.build.not(a)));
        }
        if self.checks_overflow() {
            let overflows = self.build.equal(a, minimum(width));
            self.overflow(overflows, "negate")?;
        }
        Ok(Val::Bits(self.build.neg(a)))
    }

    pub(super) fn binary(&mut self, op: BinOp, a: &Val, b: &Val, ty: &Ty, right: &Ty) -> Res<Val> {
        if let TyKind::Float(bits) = ty.kind() {
            return self.float_binary(op, a, b, *bits);
        }
        let (width, signed) = self.scalar(ty)?;
        let a = self.bits(a, width)?;
        if let BinOp::Shl | BinOp::Shr = op {
            let amount = self.bits(b, self.scalar(right)?.0)?;
            return self.shift(op, a, amount, signed).map(Val::Bits);
        }
        let b = self.bits(b, width)?;
        Ok(Val::Bits(match op {
            BinOp::Add => self.checked(Op::Add, a, b, signed)?,
            BinOp::Sub => self.checked(Op::Sub, a, b, signed)?,
            BinOp::Mul => self.checked(Op::Mul, a, b, signed)?,
            BinOp::Div => self.divide(Op::Div, a, b, signed)?,
            BinOp::Rem => self.divide(Op::Rem, a, b, signed)?,
            BinOp::BitAnd => self.build.and(a, b),
            BinOp::BitOr => self.build.or(a, b),
            BinOp::BitXor => self.build.xor(a, b),
            _ => self.compare(op, a, b, signed),
        }))
    }

    pub(super) fn compare(&mut self, op: BinOp, a: Wire, b: Wire, signed: bool) -> Wire {
        let result = match op {
            BinOp::Lt | BinOp::Ge => self.build.less(a, b, signed),
            BinOp::Gt | BinOp::Le => self.build.less(b, a, signed),
            _ => self.build.equal(a, b),
        };
        match op {
            BinOp::Ge | BinOp::Le | BinOp::Ne => self.build.not(result),
            _ => result,
        }
    }

    fn shift(&mut self, op: BinOp, a: Wire, amount: Wire, signed: bool) -> Res<Wire> {
        let (op, verb) = match op {
            BinOp::Shl => (Op::Shl, "shift left"),
            _ if signed => (Op::ShrS, "shift right"),
            _ => (Op::ShrU, "shift right"),
        };
        if self.checks_overflow() {
            let width = Wire::Const(a.width().into(), amount.width());
            let overflows = self.compare(BinOp::Ge, amount, width, false);
            self.overflow(overflows, verb)?;
        }
        let amount = self.build.slice(amount, 0, a.width().ilog2());
        Ok(self.build.binary(op, a, amount))
    }

    fn checked(&mut self, op: Op, a: Wire, b: Wire, signed: bool) -> Res<Wire> {
        if !self.checks_overflow() {
            return Ok(self.build.binary(op, a, b));
        }
        if op == Op::Mul {
            let (product, overflows) = self.overflowing_mul(a, b, signed);
            return self.overflow(overflows, "multiply").map(|()| product);
        }
        let build = &mut self.build;
        let result = build.binary(op, a, b);
        let overflows = match (op, signed) {
            (Op::Add, false) => build.less(result, a, false),
            (_, false) => build.less(a, b, false),
            _ => {
                // The result moves from `a` in the direction that `b` gives, unless it wraps.
                let (low, high) = if op == Op::Add {
                    (result, a)
                } else {
                    (a, result)
                };
                let (fell, negative) = (build.less(low, high, true), build.is_negative(b));
                build.xor(fell, negative)
            }
        };
        let verb = if op == Op::Add { "add" } else { "subtract" };
        self.overflow(overflows, verb).map(|()| result)
    }

    fn overflowing_mul(&mut self, a: Wire, b: Wire, signed: bool) -> (Wire, Wire) {
        let width = a.width();
        if 2 * width <= MAX_WIDTH {
            let [a, b] = [a, b].map(|x| self.build.resize(x, 2 * width, signed));
            let exact = self.build.mul(a, b);
            let product = self.build.slice(exact, 0, width);
            let back = self.build.resize(product, 2 * width, signed);
            return (product, self.compare(BinOp::Ne, exact, back, false));
        }
        if !signed {
            return self.overflowing_mul_by_halves(a, b);
        }
        let ((x, x_negative), (y, y_negative)) = (self.magnitude(a), self.magnitude(b));
        let (size, overflows) = self.overflowing_mul_by_halves(x, y);
        let negative = self.build.xor(x_negative, y_negative);
        let extra = self.build.resize(negative, width, false);
        let end = self.build.add(minimum(width), extra);
        let too_big = self.compare(BinOp::Ge, size, end, false);
        let overflows = self.build.or(overflows, too_big);
        (self.with_sign(size, negative), overflows)
    }

    fn overflowing_mul_by_halves(&mut self, a: Wire, b: Wire) -> (Wire, Wire) {
        let build = &mut self.build;
        let (width, half) = (a.width(), a.width() / 2);
        let [a0, a1, b0, b1] = [(a, 0), (a, half), (b, 0), (b, half)].map(|(x, low)| {
            let part = build.slice(x, low, half);
            build.resize(part, width, false)
        });
        let zero = Wire::Const(0, width);
        let (a_small, b_small) = (build.equal(a1, zero), build.equal(b1, zero));
        let one_small = build.or(a_small, b_small);
        let (left, right, low) = (build.mul(a1, b0), build.mul(a0, b1), build.mul(a0, b0));
        let carry = build.binary(Op::ShrU, low, Wire::usize(half.into()));
        let cross = build.add(left, right);
        let high = build.add(cross, carry);
        let fits = build.less(high, Wire::Const(1 << half, width), false);
        let fits = build.and(one_small, fits);
        let halves = [high, low].map(|x| build.slice(x, 0, half));
        (build.op(Op::Concat, width, &halves), build.not(fits))
    }

    /// The absolute value, and whether `a` is negative.
    fn magnitude(&mut self, a: Wire) -> (Wire, Wire) {
        let negative = self.build.is_negative(a);
        (self.with_sign(a, negative), negative)
    }

    fn with_sign(&mut self, a: Wire, negative: Wire) -> Wire {
        if negative == Wire::FALSE {
            return a;
        }
        let negated = self.build.neg(a);
        self.build.mux(negative, negated, a)
    }

    fn divide(&mut self, op: Op, a: Wire, b: Wire, signed: bool) -> Res<Wire> {
        let (by_zero, overflow) = match op {
            Op::Div => (
                "attempt to divide by zero",
                "attempt to divide with overflow",
            ),
            _ => (
                "attempt to calculate the remainder with a divisor of zero",
                "attempt to calculate the remainder with overflow",
            ),
        };
        let width = a.width();
        let nonzero = self.compare(BinOp::Ne, b, Wire::Const(0, width), false);
        self.check(nonzero, by_zero)?;
        if !signed {
            return Ok(self.build.binary(op, a, b));
        }
        let by_minus_one = self.build.equal(b, Wire::new(u128::MAX, width));
        if by_minus_one != Wire::FALSE {
            let of_minimum = self.build.equal(a, minimum(width));
            let overflows = self.build.and(by_minus_one, of_minimum);
            let fits = self.build.not(overflows);
            self.check(fits, overflow)?;
        }
        let ((a, mut negative), (b, b_negative)) = (self.magnitude(a), self.magnitude(b));
        if op == Op::Div {
            negative = self.build.xor(negative, b_negative);
        }
        let result = self.build.binary(op, a, b);
        Ok(self.with_sign(result, negative))
    }

    pub(super) fn cast(&mut self, value: &Val, from: &Ty, to: &Ty) -> Res<Val> {
        if let (TyKind::Float(_), _) | (_, TyKind::Float(_)) = (from.kind(), to.kind()) {
            return self.float_cast(value, from, to);
        }
        let width = self.scalar(to)?.0;
        let Val::Enum(value) = value else {
            let (old, signed) = self.scalar(from)?;
            let wire = self.bits(value, old)?;
            return Ok(Val::Bits(self.build.resize(wire, width, signed)));
        };
        let mut known = Vec::new();
        for &(index, _) in &value.variants {
            let number = self.types.discriminant(from, index);
            known.push((index, number.map_err(|errors| self.report(errors))? as u128));
        }
        let first = known.first().copied().unwrap_or_default();
        let gap = |(index, number): (usize, u128)| number.wrapping_sub(index as u128);
        if known.iter().all(|&it| gap(it) == gap(first)) {
            let position = self.build.resize(value.tag, width, false);
            let offset = Wire::new(gap(first), width);
            return Ok(Val::Bits(self.build.add(position, offset)));
        }
        let mut result = Wire::new(first.1, width);
        for &(index, own) in &known[1..] {
            let chosen = self.is(value.tag, index);
            result = self.build.mux(chosen, Wire::new(own, width), result);
        }
        Ok(Val::Bits(result))
    }
}
