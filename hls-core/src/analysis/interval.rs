//! Intervals that may wrap around, so that one serves signed and unsigned values alike.

use crate::ir::{Op, bits_for, mask, signed};

/// `first`, and the `span` values after it, modulo 2 to the `width`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub first: u128,
    pub span: u128,
    pub width: u32,
}

impl Interval {
    pub fn new(first: u128, span: u128, width: u32) -> Self {
        let all = mask(width);
        let (first, span) = if span >= all {
            (0, all)
        } else {
            (first & all, span)
        };
        Self { first, span, width }
    }

    pub fn full(width: u32) -> Self {
        Self::new(0, u128::MAX, width)
    }

    pub fn constant(bits: u128, width: u32) -> Self {
        Self::new(bits, 0, width)
    }

    pub fn unsigned(low: u128, high: u128, width: u32) -> Self {
        Self::new(low, high - low, width)
    }

    pub fn signed(low: i128, high: i128, width: u32) -> Self {
        Self::new(low as u128, high.abs_diff(low), width)
    }

    pub fn is_full(self) -> bool {
        self.span == mask(self.width)
    }

    /// Whether it says too little to be worth proving.
    pub fn is_vague(self) -> bool {
        self.is_full() || self.width > 16 && self.span > mask(self.width) >> 2
    }

    /// Whether it is just what `abs` leaves of a wide number about which nothing is known.
    ///
    /// That saves a bit in a quotient, but to prove it is to relate the number's sign to its
    /// negation. Where the number is a product, the prover can't, and the whole pass would be lost.
    pub fn is_any_magnitude(self) -> bool {
        self.width >= 16 && self == Self::unsigned(0, 1 << (self.width - 1), self.width)
    }

    /// As [`crate::check::Facts`] states it, if it is worth that.
    pub fn claim(self) -> Option<(u128, u128)> {
        (!self.is_vague()).then_some((self.first, self.span))
    }

    pub fn as_const(self) -> Option<u128> {
        (self.span == 0).then_some(self.first)
    }

    pub fn last(self) -> u128 {
        self.first.wrapping_add(self.span) & mask(self.width)
    }

    pub fn unsigned_bounds(self) -> (u128, u128) {
        match self.first <= self.last() {
            true => (self.first, self.last()),
            false => (0, mask(self.width)),
        }
    }

    pub fn signed_bounds(self) -> (i128, i128) {
        let (low, high) = (
            signed(self.first, self.width),
            signed(self.last(), self.width),
        );
        let top = (mask(self.width) >> 1) as i128;
        if low <= high {
            (low, high)
        } else {
            (!top, top)
        }
    }

    pub fn is_non_negative(self) -> bool {
        self.signed_bounds().0 >= 0
    }

    /// The bits from which zero extension restores every member.
    pub fn unsigned_bits(self) -> u32 {
        bits_for(self.unsigned_bounds().1)
    }

    /// The bits from which sign extension restores every member.
    pub fn signed_bits(self) -> u32 {
        let (low, high) = self.signed_bounds();
        let magnitude = |n: i128| (if n < 0 { !n } else { n }) as u128;
        129 - (magnitude(low) | magnitude(high)).leading_zeros()
    }

    pub fn bits(self) -> u32 {
        self.unsigned_bits().min(self.signed_bits())
    }

    /// How far `bits` is after `first`.
    pub fn offset(self, bits: u128) -> u128 {
        bits.wrapping_sub(self.first) & mask(self.width)
    }

    pub fn contains(self, other: Self) -> bool {
        self.stretched_over(other) == self
    }

    fn stretched_over(self, other: Self) -> Self {
        let end = self.offset(other.first).saturating_add(other.span);
        Self::new(self.first, self.span.max(end), self.width)
    }

    pub fn union(self, other: Self) -> Self {
        self.stretched_over(other)
            .smaller(other.stretched_over(self))
    }

    fn smaller(self, other: Self) -> Self {
        if other.span < self.span { other } else { self }
    }

    /// An interval that holds all the values common to both, if there are any.
    pub fn meet(self, other: Self) -> Option<Self> {
        let (ahead, behind) = (self.offset(other.first), other.offset(self.first));
        let (later, room) = match (ahead <= self.span, behind <= other.span) {
            (false, false) => return None,
            (true, true) => return Some(self.smaller(other)),
            (true, false) => (other, self.span - ahead),
            (false, true) => (self, other.span - behind),
        };
        Some(later.smaller(Self {
            span: room,
            ..later
        }))
    }

    pub fn shifted(self, by: u128) -> Self {
        Self::new(self.first.wrapping_add(by), self.span, self.width)
    }

    /// The results of `op` on members of `operands`.
    pub fn apply(op: Op, width: u32, operands: &[Self]) -> Self {
        let (a, b) = (operands[0], operands[operands.len().min(2) - 1]);
        let c = operands[operands.len() - 1];
        if a.span | b.span | c.span == 0 {
            let values = [(a.first, a.width), (b.first, b.width), (c.first, c.width)];
            return Self::constant(op.eval(width, &values[..operands.len()]), width);
        }
        let sum = |first: u128| Self::new(first, a.span.saturating_add(b.span), width);
        let decided =
            |always: bool, never: bool| Self::new(always.into(), (always == never).into(), 1);
        match op {
            Op::Add => sum(a.first.wrapping_add(b.first)),
            Op::Sub => sum(a.first.wrapping_sub(b.last())),
            Op::Mul => a.times(b),
            Op::Not => Self::new(!a.last(), a.span, width),
            Op::Eq => decided(false, a.meet(b).is_none()),
            Op::LtU => {
                let (a, b) = (a.unsigned_bounds(), b.unsigned_bounds());
                decided(a.1 < b.0, a.0 >= b.1)
            }
            Op::LtS => {
                let (a, b) = (a.signed_bounds(), b.signed_bounds());
                decided(a.1 < b.0, a.0 >= b.1)
            }
            Op::Mux => match a.as_const() {
                Some(bit) => operands[2 - bit as usize],
                None => b.union(operands[2]),
            },
            Op::Sext => Self::signed(a.signed_bounds().0, a.signed_bounds().1, width),
            Op::Slice(0) => Self::new(a.first, a.span, width),
            Op::Shl => match b.as_const() {
                Some(by) if by < width.into() => a.times(Self::constant(1 << by, width)),
                _ => Self::apply_unsigned(op, width, a, b),
            },
            Op::ShrS => {
                let ((low, high), (least, most)) = (a.signed_bounds(), b.unsigned_bounds());
                let (least, most) = (least.min(127), most.min(127));
                let (low, high) = (
                    (low >> least).min(low >> most),
                    (high >> least).max(high >> most),
                );
                Self::signed(low, high, width)
            }
            _ => Self::apply_unsigned(op, width, a, b),
        }
    }

    fn apply_unsigned(op: Op, width: u32, a: Self, b: Self) -> Self {
        let ((low, high), (b_low, b_high)) = (a.unsigned_bounds(), b.unsigned_bounds());
        let down = |bits: u128, by: u128| bits.checked_shr(by.min(128) as u32).unwrap_or(0);
        let ones = u128::MAX
            .checked_shr((high | b_high).leading_zeros())
            .unwrap_or(0);
        let (low, high) = match op {
            Op::Zext => (low, high),
            Op::Slice(by) => (low >> by, high >> by),
            Op::Concat => (low << b.width | b_low, high << b.width | b_high),
            Op::And => (0, high.min(b_high)),
            Op::Or => (low.max(b_low), ones),
            Op::Xor => (0, ones),
            Op::Div if b_low > 0 => (low / b_high, high / b_low),
            Op::Rem if b_low > 0 => (0, high.min(b_high - 1)),
            Op::Rem => (0, high),
            Op::ShrU => (down(low, b_high), down(high, b_low)),
            Op::Shl if b_high <= (width - bits_for(high)).into() => (low << b_low, high << b_high),
            _ => return Self::full(width),
        };
        Self::unsigned(low, high, width)
    }

    fn times(self, other: Self) -> Self {
        let width = self.width;
        let (a, b) = (self.unsigned_bounds(), other.unsigned_bounds());
        let unsigned =
            a.1.checked_mul(b.1)
                .map(|high| Self::unsigned(a.0 * b.0, high, width));
        let (a, b) = (self.signed_bounds(), other.signed_bounds());
        let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)];
        let mut signed = Some((i128::MAX, i128::MIN));
        for (x, y) in corners {
            signed = signed
                .zip(x.checked_mul(y))
                .map(|((l, h), p)| (l.min(p), h.max(p)));
        }
        let signed = signed.map(|(low, high)| Self::signed(low, high, width));
        let full = Self::full(width);
        unsigned.unwrap_or(full).smaller(signed.unwrap_or(full))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn intervals(width: u32) -> Vec<Interval> {
        let pairs = (0..=mask(width)).flat_map(|f| (0..=mask(width)).map(move |s| (f, s)));
        pairs.map(|(f, s)| Interval::new(f, s, width)).collect()
    }

    fn members(i: Interval) -> impl Iterator<Item = u128> {
        (0..=i.span).map(move |k| (i.first + k) & mask(i.width))
    }

    #[test]
    fn results_unions_and_meets_hold_every_member() {
        use Op::*;
        let ops = [
            Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, ShrU, ShrS, Eq, LtU, LtS, Concat,
        ];
        let has = |i: Interval, bits| i.offset(bits) <= i.span;
        for a in intervals(3) {
            for b in intervals(3) {
                assert!(members(a).chain(members(b)).all(|x| has(a.union(b), x)));
                let mut common = members(a).filter(|&x| has(b, x));
                assert!(common.all(|x| a.meet(b).is_some_and(|m| has(m, x))));
                for op in ops {
                    let width = (1..=6).find(|&w| op.accepts(w, &[3, 3])).unwrap();
                    let result = Interval::apply(op, width, &[a, b]);
                    for (x, y) in members(a).flat_map(|x| members(b).map(move |y| (x, y))) {
                        assert!(
                            has(result, op.eval(width, &[(x, 3), (y, 3)])),
                            "{op} {a:?} {b:?}"
                        );
                    }
                }
            }
        }
    }
}
