//! Values as sums of multiples of other values.

use super::Interval;
use crate::check::Expr;
use crate::ir::{Def, Function, Op, Value, mask, signed};

/// How many operations are looked through.
const BUDGET: u32 = 48;

/// A sum modulo 2 to the `width`. Narrower values are extended with zeros, and wider ones cut.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Affine {
    /// In the order of their values, with no factor 0.
    pub terms: Vec<(Value, u128)>,
    pub constant: u128,
    pub width: u32,
}

impl Affine {
    /// `range` tells where an operation narrower than `value` does not wrap.
    pub fn of(function: &Function, value: Value, range: &dyn Fn(Value) -> Interval) -> Self {
        Self::at_width(function, value, function.width(value), range)
    }

    /// `value`, extended with zeros.
    pub fn at_width(
        function: &Function,
        value: Value,
        width: u32,
        range: &dyn Fn(Value) -> Interval,
    ) -> Self {
        let mut expansion = Expansion {
            function,
            range,
            sum: Self::constant(0, width),
            budget: BUDGET,
        };
        expansion.add(value, 1);
        expansion.sum
    }

    pub fn constant(constant: u128, width: u32) -> Self {
        Self {
            terms: Vec::new(),
            constant: constant & mask(width),
            width,
        }
    }

    pub fn add_constant(&mut self, bits: u128) {
        self.constant = self.constant.wrapping_add(bits) & mask(self.width);
    }

    pub fn add_term(&mut self, value: Value, factor: u128) {
        let index = self.terms.partition_point(|&(other, _)| other < value);
        if self
            .terms
            .get(index)
            .is_none_or(|&(other, _)| other != value)
        {
            self.terms.insert(index, (value, 0));
        }
        self.terms[index].1 = self.terms[index].1.wrapping_add(factor) & mask(self.width);
        if self.terms[index].1 == 0 {
            self.terms.remove(index);
        }
    }

    pub fn add_times(&mut self, other: &Self, factor: u128) {
        self.add_constant(other.constant.wrapping_mul(factor));
        for &(value, times) in &other.terms {
            self.add_term(value, times.wrapping_mul(factor));
        }
    }

    pub fn expr(&self, function: &Function) -> Expr {
        let width = self.width;
        self.terms.iter().fold(
            Expr::Const(self.constant, width),
            |sum, &(value, factor)| {
                let value = Expr::resized(function, value, width);
                let term = Expr::binary(Op::Mul, width, value, Expr::Const(factor, width));
                Expr::binary(Op::Add, width, sum, term)
            },
        )
    }

    /// `self - other`, if that is a constant.
    pub fn distance_from(&self, other: &Self) -> Option<i128> {
        let difference = self.constant.wrapping_sub(other.constant) & mask(self.width);
        (self.terms == other.terms).then(|| signed(difference, self.width))
    }
}

struct Expansion<'a> {
    function: &'a Function,
    range: &'a dyn Fn(Value) -> Interval,
    sum: Affine,
    budget: u32,
}

impl Expansion<'_> {
    fn add(&mut self, value: Value, factor: u128) {
        if let Some(bits) = self.function.as_const(value) {
            return self.sum.add_constant(bits.wrapping_mul(factor));
        }
        let parts = self.parts(value).filter(|_| self.budget > 0);
        let Some((parts, constant)) = parts.filter(|(parts, c)| self.is_exact(value, parts, *c))
        else {
            return self.sum.add_term(value, factor);
        };
        self.budget -= 1;
        self.sum
            .add_constant((constant as u128).wrapping_mul(factor));
        for (part, times) in parts {
            self.add(part, (times as u128).wrapping_mul(factor));
        }
    }

    /// `value` as a sum, modulo its own width.
    fn parts(&self, value: Value) -> Option<(Vec<(Value, i128)>, i128)> {
        let function = self.function;
        let Def::Op(op, operands) = function.def(value) else {
            return None;
        };
        let (a, b) = (operands[0], operands[operands.len().min(2) - 1]);
        let constant = function.as_const(b);
        let wraps_down = |bits: u128| {
            let room = mask(function.width(b)) - (self.range)(a).unsigned_bounds().1;
            if bits > room {
                signed(bits, function.width(b))
            } else {
                bits as i128
            }
        };
        Some(match (op, constant) {
            (Op::Add, Some(bits)) => (vec![(a, 1)], wraps_down(bits)),
            (Op::Add, None) => (vec![(a, 1), (b, 1)], 0),
            (Op::Sub, _) => (vec![(a, 1), (b, -1)], 0),
            (Op::Mul, Some(bits)) => (vec![(a, bits as i128)], 0),
            (Op::Shl, Some(by @ 0..127)) => (vec![(a, 1 << by)], 0),
            (Op::Concat, _) if function.width(b) < 127 => (vec![(a, 1 << function.width(b)), (b, 1)], 0),
            (Op::Zext | Op::Slice(0), _) => (vec![(a, 1)], 0),
            (Op::Sext, _) if (self.range)(a).is_non_negative() => (vec![(a, 1)], 0),
            _ => return None,
        })
    }

    fn is_exact(&self, value: Value, parts: &[(Value, i128)], constant: i128) -> bool {
        let width = self.function.width(value);
        let extreme = |upper: bool| {
            parts.iter().try_fold(constant, |total, &(part, times)| {
                let (low, high) = (self.range)(part).unsigned_bounds();
                let end = i128::try_from(if upper == (times > 0) { high } else { low }).ok()?;
                total.checked_add(end.checked_mul(times)?)
            })
        };
        let fits =
            |end: Option<i128>| end.is_some_and(|end| (0..=mask(width) as i128).contains(&end));
        width >= self.sum.width || fits(extreme(false)) && fits(extreme(true))
    }
}
