//! The methods that meet an overflow by wrapping.

use crate::exact;
use crate::number::Scaled;
use crate::traits::{FromFixed, ToFixed};

impl<S: Scaled> Wraps for S {}

pub trait Wraps: Scaled {
    fn wrapping_from_num<N: ToFixed>(number: N) -> Self {
        N::__to_scaled::<Self>(number).wrapping()
    }
    fn wrapping_to_num<N: FromFixed>(self) -> N {
        N::__from_scaled(self).wrapping()
    }
    fn wrapping_neg(self) -> Self {
        exact::neg(self).wrapping()
    }
    fn wrapping_add(self, other: Self) -> Self {
        exact::add(self, other).wrapping()
    }
    fn wrapping_sub(self, other: Self) -> Self {
        exact::sub(self, other).wrapping()
    }
    fn wrapping_mul(self, other: Self) -> Self {
        exact::mul(self, other).wrapping()
    }
    fn wrapping_div(self, other: Self) -> Self {
        exact::div(self, other).wrapping()
    }
    fn wrapping_mul_int(self, other: Self::Bits) -> Self {
        exact::mul_int(self, other).wrapping()
    }
    fn wrapping_div_int(self, other: Self::Bits) -> Self {
        exact::div_int(self, other).wrapping()
    }
    fn wrapping_mul_add<M: Scaled>(self, factor: M, addend: Self) -> Self {
        exact::mul_add(self, factor, addend).wrapping()
    }
    fn wrapping_add_prod<A: Scaled, B: Scaled>(self, a: A, b: B) -> Self {
        exact::add_prod(self, a, b).wrapping()
    }
    fn wrapping_div_euclid(self, other: Self) -> Self {
        exact::div_euclid(self, other).wrapping()
    }
    fn wrapping_div_euclid_int(self, other: Self::Bits) -> Self {
        exact::div_euclid_int(self, other).wrapping()
    }
    fn wrapping_rem_euclid_int(self, other: Self::Bits) -> Self {
        exact::rem_euclid_int(self, other).wrapping()
    }
    fn wrapping_recip(self) -> Self {
        exact::recip(self).wrapping()
    }
    fn wrapping_abs(self) -> Self {
        exact::abs(self).wrapping()
    }
    fn wrapping_signum(self) -> Self {
        exact::signum(self).wrapping()
    }
    fn wrapping_dist(self, other: Self) -> Self {
        exact::dist(self, other).wrapping()
    }
    fn wrapping_sqrt(self) -> Self {
        exact::sqrt(self).wrapping()
    }
    fn wrapping_hypot(self, other: Self) -> Self {
        exact::hypot(self, other).wrapping()
    }
    fn wrapping_lerp<R: Scaled>(self, start: R, end: R) -> R {
        exact::lerp(self, start, end).wrapping()
    }
    fn wrapping_inv_lerp<F>(
        self,
        start: Self,
        end: Self,
    ) -> crate::number::FixedPoint<Self::Bits, F> {
        exact::inv_lerp::<Self, crate::number::FixedPoint<Self::Bits, F>>(self, start, end)
            .wrapping()
    }
    fn wrapping_next_multiple_of(self, other: Self) -> Self {
        exact::next_multiple_of(self, other).wrapping()
    }
    fn wrapping_next_power_of_two(self) -> Self {
        exact::next_power_of_two(self).wrapping()
    }
    fn wrapping_add_unsigned(self, other: Self::Unsigned) -> Self {
        exact::add_unsigned(self, other).wrapping()
    }
    fn wrapping_sub_unsigned(self, other: Self::Unsigned) -> Self {
        exact::sub_unsigned(self, other).wrapping()
    }
    fn wrapping_add_signed(self, other: Self::Signed) -> Self {
        exact::add_signed(self, other).wrapping()
    }
    fn wrapping_sub_signed(self, other: Self::Signed) -> Self {
        exact::sub_signed(self, other).wrapping()
    }
    fn wrapping_ceil(self) -> Self {
        exact::ceil(self).wrapping()
    }
    fn wrapping_floor(self) -> Self {
        exact::floor(self).wrapping()
    }
    fn wrapping_round(self) -> Self {
        exact::round(self).wrapping()
    }
    fn wrapping_round_ties_even(self) -> Self {
        exact::round_ties_even(self).wrapping()
    }
    fn wrapping_shl(self, amount: u32) -> Self {
        exact::shl_by(self, amount).wrapping()
    }
    fn wrapping_shr(self, amount: u32) -> Self {
        exact::shr_by(self, amount).wrapping()
    }
    fn wrapping_mul_acc<A: Scaled, B: Scaled>(&mut self, a: A, b: B) {
        *self = self.wrapping_add_prod(a, b);
    }
    fn wrapping_round_ties_to_even(self) -> Self {
        self.wrapping_round_ties_even()
    }
}
