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
        Expansion {
            function,
            range,
            budget: BUDGET,
        }
        .sum(value, width)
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

    /// The same sum with `bits` more.
    pub fn plus(&self, bits: u128) -> Self {
        let mut sum = self.clone();
        sum.add_constant(bits);
        sum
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

    fn add_times(&mut self, other: &Self, factor: u128) {
        self.add_constant(other.constant.wrapping_mul(factor));
        for &(value, times) in &other.terms {
            self.add_term(value, times.wrapping_mul(factor));
        }
    }

    /// Puts `sum` in the place of one of the terms.
    pub fn substitute(&mut self, (value, factor): (Value, u128), sum: &Self) {
        self.add_term(value, factor.wrapping_neg());
        self.add_times(sum, factor);
    }

    pub fn expr(&self, function: &Function) -> Expr {
        let width = self.width;
        let term = |&(value, factor): &(Value, u128)| {
            Expr::resized(function, value, width).times(factor, width)
        };
        let terms = self.terms.iter().map(term);
        terms.fold(Expr::Const(self.constant, width), |sum, term| {
            sum.plus(term, width)
        })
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
    budget: u32,
}

impl Expansion<'_> {
    /// `value` modulo 2 to the `width`.
    fn sum(&mut self, value: Value, width: u32) -> Affine {
        let own = self.function.width(value);
        if let Some(bits) = self.function.as_const(value) {
            return Affine::constant(bits, width);
        }
        let parts = self.parts(value).filter(|_| self.budget > 0);
        let sum = parts.and_then(|parts| {
            self.budget -= 1;
            let mut sum = Affine::constant(0, own.min(width));
            for (part, factor) in parts {
                sum.add_times(&self.sum(part, sum.width), factor);
            }
            match own < width {
                true => self
                    .widened(&sum, width, false)
                    .or_else(|| self.widened(&sum, width, true)),
                false => Some(sum),
            }
        });
        sum.unwrap_or(Affine {
            terms: vec![(value, 1)],
            constant: 0,
            width,
        })
    }

    /// The values and factors whose sum is `value`, modulo its own width.
    fn parts(&self, value: Value) -> Option<Vec<(Value, u128)>> {
        let function = self.function;
        let Def::Op(op, operands) = function.def(value) else {
            return None;
        };
        let (a, b) = (operands[0], operands[operands.len().min(2) - 1]);
        Some(match (op, function.as_const(b)) {
            (Op::Add, _) => vec![(a, 1), (b, 1)],
            (Op::Sub, _) => vec![(a, 1), (b, u128::MAX)],
            (Op::Mul, Some(bits)) => vec![(a, bits)],
            (Op::Shl, Some(by @ 0..128)) => vec![(a, 1 << by)],
            (Op::Concat, _) => vec![(a, 1 << function.width(b)), (b, 1)],
            (Op::Zext | Op::Slice(0), _) => vec![(a, 1)],
            (Op::Sext, _) if (self.range)(a).is_non_negative() => vec![(a, 1)],
            _ => return None,
        })
    }

    /// `sum` extended with zeros, if as an integer it never crosses a multiple of its modulus.
    fn widened(&self, sum: &Affine, width: u32, signs: bool) -> Option<Affine> {
        let mut wide = Affine::constant(sum.constant, width);
        let mut ends = [i128::try_from(sum.constant).ok()?; 2];
        for &(value, factor) in &sum.terms {
            let factor = if signs {
                signed(factor, sum.width)
            } else {
                factor as i128
            };
            let (low, high) = (self.range)(value).unsigned_bounds();
            for (end, bits) in
                ends.iter_mut()
                    .zip(if factor > 0 { [low, high] } else { [high, low] })
            {
                *end = end.checked_add(i128::try_from(bits).ok()?.checked_mul(factor)?)?;
            }
            wide.add_term(value, factor as u128);
        }
        let laps = ends[0] >> sum.width;
        wide.add_constant(((laps << sum.width) as u128).wrapping_neg());
        (laps == ends[1] >> sum.width).then_some(wide)
    }
}
