//! The methods that meet an overflow by the rule of their type.

use crate::exact;
use crate::number::Scaled;
use crate::traits::{FromFixed, ToFixed};

impl<S: Scaled> Plain for S {}

pub trait Plain: Scaled {
    fn from_num<N: ToFixed>(number: N) -> Self {
        N::__to_scaled::<Self>(number).resolved(Self::__RULE)
    }
    fn to_num<N: FromFixed>(self) -> N {
        N::__from_scaled(self).resolved(Self::__RULE)
    }
    fn mul_add<M: Scaled>(self, factor: M, addend: Self) -> Self {
        exact::mul_add(self, factor, addend).resolved(Self::__RULE)
    }
    fn add_prod<A: Scaled, B: Scaled>(self, a: A, b: B) -> Self {
        exact::add_prod(self, a, b).resolved(Self::__RULE)
    }
    fn div_euclid(self, other: Self) -> Self {
        exact::div_euclid(self, other).resolved(Self::__RULE)
    }
    fn div_euclid_int(self, other: Self::Bits) -> Self {
        exact::div_euclid_int(self, other).resolved(Self::__RULE)
    }
    fn rem_euclid_int(self, other: Self::Bits) -> Self {
        exact::rem_euclid_int(self, other).resolved(Self::__RULE)
    }
    fn recip(self) -> Self {
        exact::recip(self).resolved(Self::__RULE)
    }
    fn abs(self) -> Self {
        exact::abs(self).resolved(Self::__RULE)
    }
    fn signum(self) -> Self {
        exact::signum(self).resolved(Self::__RULE)
    }
    fn sqrt(self) -> Self {
        exact::sqrt(self).resolved(Self::__RULE)
    }
    fn hypot(self, other: Self) -> Self {
        exact::hypot(self, other).resolved(Self::__RULE)
    }
    fn lerp<R: Scaled>(self, start: R, end: R) -> R {
        exact::lerp(self, start, end).resolved(Self::__RULE)
    }
    fn inv_lerp<F>(self, start: Self, end: Self) -> crate::number::FixedPoint<Self::Bits, F> {
        exact::inv_lerp::<Self, crate::number::FixedPoint<Self::Bits, F>>(self, start, end)
            .resolved(Self::__RULE)
    }
    fn next_multiple_of(self, other: Self) -> Self {
        exact::next_multiple_of(self, other).resolved(Self::__RULE)
    }
    fn next_power_of_two(self) -> Self {
        exact::next_power_of_two(self).resolved(Self::__RULE)
    }
    fn add_unsigned(self, other: Self::Unsigned) -> Self {
        exact::add_unsigned(self, other).resolved(Self::__RULE)
    }
    fn sub_unsigned(self, other: Self::Unsigned) -> Self {
        exact::sub_unsigned(self, other).resolved(Self::__RULE)
    }
    fn add_signed(self, other: Self::Signed) -> Self {
        exact::add_signed(self, other).resolved(Self::__RULE)
    }
    fn sub_signed(self, other: Self::Signed) -> Self {
        exact::sub_signed(self, other).resolved(Self::__RULE)
    }
    fn ceil(self) -> Self {
        exact::ceil(self).resolved(Self::__RULE)
    }
    fn floor(self) -> Self {
        exact::floor(self).resolved(Self::__RULE)
    }
    fn round(self) -> Self {
        exact::round(self).resolved(Self::__RULE)
    }
    fn round_ties_even(self) -> Self {
        exact::round_ties_even(self).resolved(Self::__RULE)
    }
    fn rem_euclid(self, other: Self) -> Self {
        exact::rem_euclid(self, other).resolved(Self::__RULE)
    }
    fn mul_acc<A: Scaled, B: Scaled>(&mut self, a: A, b: B) {
        *self = self.add_prod(a, b);
    }
    fn round_ties_to_even(self) -> Self {
        self.round_ties_even()
    }
}
