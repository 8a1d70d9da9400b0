//! Operators, comparisons and `From`.

use crate::exact;
use crate::number::{FixedPoint, Scaled};
use crate::outcome::Rule;
use crate::source::{Fits, primitive};
use crate::traits::ToFixed;
use core::cmp::Ordering;
use core::num::kinds::Int;
use core::num::lossless::Holds;
use core::ops::operand::{Arithmetic, Operand, Shifts};
use core::ops::{Div, DivAssign, Mul, MulAssign, Rem, RemAssign};

fn shift_amount<S: Scaled, A>(amount: A) -> u32 {
    let is_too_far = amount < 0 || amount as u128 >= <S::Bits>::BITS as u128;
    if matches!(S::__RULE, Rule::Panic) && is_too_far {
        panic!("overflow");
    }
    debug_assert!(
        !is_too_far || !matches!(S::__RULE, Rule::AsIntegers),
        "attempt to shift with overflow"
    );
    amount as u32
}

impl<S: Scaled> Arithmetic for S {
    fn __zero() -> S {
        S::from_bits(0)
    }
    fn __multiply_all<I: Iterator<Item = S>>(factors: I) -> S {
        Iterator::reduce(factors, |a, b| a * b).unwrap_or_else(|| S::from_num(1u8))
    }
    fn __add(self, other: S) -> S {
        exact::add(self, other).resolved(S::__RULE)
    }
    fn __sub(self, other: S) -> S {
        exact::sub(self, other).resolved(S::__RULE)
    }
    fn __mul(self, other: S) -> S {
        exact::mul(self, other).resolved(S::__RULE)
    }
    fn __div(self, other: S) -> S {
        exact::div(self, other).resolved(S::__RULE)
    }
    fn __rem(self, other: S) -> S {
        exact::rem(self, other).wrapping()
    }
    fn __neg(self) -> S {
        exact::neg(self).resolved(S::__RULE)
    }
    fn __bitand(self, other: S) -> S {
        S::from_bits(self.to_bits() & other.to_bits())
    }
    fn __bitor(self, other: S) -> S {
        S::from_bits(self.to_bits() | other.to_bits())
    }
    fn __bitxor(self, other: S) -> S {
        S::from_bits(self.to_bits() ^ other.to_bits())
    }
    fn __not(self) -> S {
        S::from_bits(!self.to_bits())
    }
    fn __shl<A>(self, amount: A) -> S {
        S::from_bits(self.to_bits().wrapping_shl(shift_amount::<S, A>(amount)))
    }
    fn __shr<A>(self, amount: A) -> S {
        S::from_bits(self.to_bits().wrapping_shr(shift_amount::<S, A>(amount)))
    }
}

impl<S: Scaled, A> Shifts<A> for S {}

/// A number or a reference to one, beside an integer.
pub trait Factor {
    type Number: Scaled;
    fn __number(self) -> Self::Number;
}

impl<S: Scaled> Factor for S {
    type Number = S;
    fn __number(self) -> S {
        self
    }
}

impl<S: Scaled> Factor for &S {
    type Number = S;
    fn __number(self) -> S {
        *self
    }
}

type Bits<F> = <<F as Factor>::Number as Scaled>::Bits;

impl<F: Factor, N: Operand<Bits<F>>> Mul<N> for F {
    type Output = F::Number;
    fn mul(self, other: N) -> F::Number {
        exact::mul_int(F::__number(self), <N as Operand<Bits<F>>>::__value(other))
            .resolved(<F::Number>::__RULE)
    }
}

impl<F: Factor, N: Operand<Bits<F>>> Div<N> for F {
    type Output = F::Number;
    fn div(self, other: N) -> F::Number {
        let rule = match <F::Number>::__RULE {
            Rule::AsIntegers => Rule::Panic,
            rule => rule,
        };
        exact::div_int(F::__number(self), <N as Operand<Bits<F>>>::__value(other)).resolved(rule)
    }
}

impl<F: Factor, N: Operand<Bits<F>>> Rem<N> for F {
    type Output = F::Number;
    fn rem(self, other: N) -> F::Number {
        exact::rem_int(F::__number(self), <N as Operand<Bits<F>>>::__value(other)).wrapping()
    }
}

impl<S: Scaled, N: Operand<S::Bits>> MulAssign<N> for S {
    fn mul_assign(&mut self, other: N) {
        *self = *self * other;
    }
}

impl<S: Scaled, N: Operand<S::Bits>> DivAssign<N> for S {
    fn div_assign(&mut self, other: N) {
        *self = *self / other;
    }
}

impl<S: Scaled, N: Operand<S::Bits>> RemAssign<N> for S {
    fn rem_assign(&mut self, other: N) {
        *self = *self % other;
    }
}

impl<B: Int, Frac, N: Operand<B>> Mul<FixedPoint<B, Frac>> for N {
    type Output = FixedPoint<B, Frac>;
    fn mul(self, other: FixedPoint<B, Frac>) -> FixedPoint<B, Frac> {
        other * self
    }
}

impl<B: Int, Frac, N: Operand<B>> Mul<&FixedPoint<B, Frac>> for N {
    type Output = FixedPoint<B, Frac>;
    fn mul(self, other: &FixedPoint<B, Frac>) -> FixedPoint<B, Frac> {
        *other * self
    }
}

impl<S: Scaled> Default for S {
    fn default() -> S {
        S::from_bits(0)
    }
}

/// Whether `a` is less than `b`, equal to it, and greater; `b` may have any scale.
fn relation<S: Scaled, N: ToFixed>(a: S, b: N) -> (bool, bool, bool) {
    let (floor, is_exact) = N::__floor::<S>(b);
    if floor.undefined && !floor.overflowed {
        return (false, false, false);
    }
    let (bits, bound) = (a.to_bits(), floor.value.to_bits());
    let is_above_all = floor.limit.to_bits() > 0;
    if floor.overflowed {
        return (is_above_all, false, !is_above_all);
    }
    (
        if is_exact {
            bits < bound
        } else {
            bits <= bound
        },
        is_exact & (bits == bound),
        bits > bound,
    )
}

fn ordering((less, equal, greater): (bool, bool, bool)) -> Option<Ordering> {
    if less {
        Some(Ordering::Less)
    } else if equal {
        Some(Ordering::Equal)
    } else {
        greater.then_some(Ordering::Greater)
    }
}

impl<S: Scaled, N: ToFixed> PartialEq<N> for S {
    fn eq(&self, other: &N) -> bool {
        relation(*self, *other).1
    }
}

impl<S: Scaled, N: ToFixed> PartialOrd<N> for S {
    fn partial_cmp(&self, other: &N) -> Option<Ordering> {
        ordering(relation(*self, *other))
    }
    fn lt(&self, other: &N) -> bool {
        relation(*self, *other).0
    }
    fn gt(&self, other: &N) -> bool {
        relation(*self, *other).2
    }
    fn le(&self, other: &N) -> bool {
        *other == *other && !relation(*self, *other).2
    }
    fn ge(&self, other: &N) -> bool {
        *other == *other && !relation(*self, *other).0
    }
}

impl<S: Scaled> Ord for S {
    fn cmp(&self, other: &S) -> Ordering {
        Ord::cmp(&S::to_bits(*self), &S::to_bits(*other))
    }
    fn __less(&self, other: &S) -> bool {
        *self < *other
    }
}

impl<N: core::num::kinds::Scalar, B: Int, Frac> PartialEq<FixedPoint<B, Frac>> for N {
    fn eq(&self, other: &FixedPoint<B, Frac>) -> bool {
        *other == *self
    }
}

impl<N: core::num::kinds::Scalar, B: Int, Frac> PartialOrd<FixedPoint<B, Frac>> for N {
    fn partial_cmp(&self, other: &FixedPoint<B, Frac>) -> Option<Ordering> {
        ordering(relation(*other, *self)).map(|order| order.reverse())
    }
    fn lt(&self, other: &FixedPoint<B, Frac>) -> bool {
        *other > *self
    }
    fn gt(&self, other: &FixedPoint<B, Frac>) -> bool {
        *other < *self
    }
    fn le(&self, other: &FixedPoint<B, Frac>) -> bool {
        *other >= *self
    }
    fn ge(&self, other: &FixedPoint<B, Frac>) -> bool {
        *other <= *self
    }
}

impl<A: Int, B: Int + Holds<A>, Source, Frac> From<FixedPoint<A, Source>> for FixedPoint<B, Frac> {
    fn from(number: FixedPoint<A, Source>) -> Self {
        Self::wrapping_from_num(number)
    }
}

impl<N: core::num::kinds::Scalar + Fits<B, Frac>, B: Int, Frac> From<N> for FixedPoint<B, Frac> {
    fn from(number: N) -> Self {
        Self::wrapping_from_num(number)
    }
}

impl<N: core::num::kinds::Scalar, B: Int, Frac> From<FixedPoint<B, Frac>> for N {
    fn from(number: FixedPoint<B, Frac>) -> N {
        primitive(number)
    }
}
