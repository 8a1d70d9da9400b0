//! The methods that meet an overflow by saturating.

use crate::exact;
use crate::number::Scaled;
use crate::traits::{FromFixed, ToFixed};

impl<S: Scaled> Saturates for S {}

pub trait Saturates: Scaled {
    fn saturating_from_num<N: ToFixed>(number: N) -> Self {
        N::__to_scaled::<Self>(number).saturating()
    }
    fn saturating_to_num<N: FromFixed>(self) -> N {
        N::__from_scaled(self).saturating()
    }
    fn saturating_neg(self) -> Self {
        exact::neg(self).saturating()
    }
    fn saturating_add(self, other: Self) -> Self {
        exact::add(self, other).saturating()
    }
    fn saturating_sub(self, other: Self) -> Self {
        exact::sub(self, other).saturating()
    }
    fn saturating_mul(self, other: Self) -> Self {
        exact::mul(self, other).saturating()
    }
    fn saturating_div(self, other: Self) -> Self {
        exact::div(self, other).saturating()
    }
    fn saturating_mul_int(self, other: Self::Bits) -> Self {
        exact::mul_int(self, other).saturating()
    }
    fn saturating_div_int(self, other: Self::Bits) -> Self {
        exact::div_int(self, other).saturating()
    }
    fn saturating_mul_add<M: Scaled>(self, factor: M, addend: Self) -> Self {
        exact::mul_add(self, factor, addend).saturating()
    }
    fn saturating_add_prod<A: Scaled, B: Scaled>(self, a: A, b: B) -> Self {
        exact::add_prod(self, a, b).saturating()
    }
    fn saturating_div_euclid(self, other: Self) -> Self {
        exact::div_euclid(self, other).saturating()
    }
    fn saturating_div_euclid_int(self, other: Self::Bits) -> Self {
        exact::div_euclid_int(self, other).saturating()
    }
    fn saturating_rem_euclid_int(self, other: Self::Bits) -> Self {
        exact::rem_euclid_int(self, other).saturating()
    }
    fn saturating_recip(self) -> Self {
        exact::recip(self).saturating()
    }
    fn saturating_abs(self) -> Self {
        exact::abs(self).saturating()
    }
    fn saturating_signum(self) -> Self {
        exact::signum(self).saturating()
    }
    fn saturating_dist(self, other: Self) -> Self {
        exact::dist(self, other).saturating()
    }
    fn saturating_sqrt(self) -> Self {
        exact::sqrt(self).saturating()
    }
    fn saturating_hypot(self, other: Self) -> Self {
        exact::hypot(self, other).saturating()
    }
    fn saturating_lerp<R: Scaled>(self, start: R, end: R) -> R {
        exact::lerp(self, start, end).saturating()
    }
    fn saturating_inv_lerp<F>(
        self,
        start: Self,
        end: Self,
    ) -> crate::number::FixedPoint<Self::Bits, F> {
        exact::inv_lerp::<Self, crate::number::FixedPoint<Self::Bits, F>>(self, start, end)
            .saturating()
    }
    fn saturating_next_multiple_of(self, other: Self) -> Self {
        exact::next_multiple_of(self, other).saturating()
    }
    fn saturating_add_unsigned(self, other: Self::Unsigned) -> Self {
        exact::add_unsigned(self, other).saturating()
    }
    fn saturating_sub_unsigned(self, other: Self::Unsigned) -> Self {
        exact::sub_unsigned(self, other).saturating()
    }
    fn saturating_add_signed(self, other: Self::Signed) -> Self {
        exact::add_signed(self, other).saturating()
    }
    fn saturating_sub_signed(self, other: Self::Signed) -> Self {
        exact::sub_signed(self, other).saturating()
    }
    fn saturating_ceil(self) -> Self {
        exact::ceil(self).saturating()
    }
    fn saturating_floor(self) -> Self {
        exact::floor(self).saturating()
    }
    fn saturating_round(self) -> Self {
        exact::round(self).saturating()
    }
    fn saturating_round_ties_even(self) -> Self {
        exact::round_ties_even(self).saturating()
    }
    fn saturating_mul_acc<A: Scaled, B: Scaled>(&mut self, a: A, b: B) {
        *self = self.saturating_add_prod(a, b);
    }
    fn saturating_round_ties_to_even(self) -> Self {
        self.saturating_round_ties_even()
    }
}
