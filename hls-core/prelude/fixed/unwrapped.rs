//! The methods that meet an overflow by panicking, under their older names.

use crate::exact;
use crate::number::Scaled;
use crate::traits::{FromFixed, ToFixed};

impl<S: Scaled> Unwraps for S {}

pub trait Unwraps: Scaled {
    fn unwrapped_from_num<N: ToFixed>(number: N) -> Self {
        N::__to_scaled::<Self>(number).strict()
    }
    fn unwrapped_to_num<N: FromFixed>(self) -> N {
        N::__from_scaled(self).strict()
    }
    fn unwrapped_neg(self) -> Self {
        exact::neg(self).strict()
    }
    fn unwrapped_add(self, other: Self) -> Self {
        exact::add(self, other).strict()
    }
    fn unwrapped_sub(self, other: Self) -> Self {
        exact::sub(self, other).strict()
    }
    fn unwrapped_mul(self, other: Self) -> Self {
        exact::mul(self, other).strict()
    }
    fn unwrapped_div(self, other: Self) -> Self {
        exact::div(self, other).strict()
    }
    fn unwrapped_mul_int(self, other: Self::Bits) -> Self {
        exact::mul_int(self, other).strict()
    }
    fn unwrapped_div_int(self, other: Self::Bits) -> Self {
        exact::div_int(self, other).strict()
    }
    fn unwrapped_mul_add<M: Scaled>(self, factor: M, addend: Self) -> Self {
        exact::mul_add(self, factor, addend).strict()
    }
    fn unwrapped_add_prod<A: Scaled, B: Scaled>(self, a: A, b: B) -> Self {
        exact::add_prod(self, a, b).strict()
    }
    fn unwrapped_div_euclid(self, other: Self) -> Self {
        exact::div_euclid(self, other).strict()
    }
    fn unwrapped_div_euclid_int(self, other: Self::Bits) -> Self {
        exact::div_euclid_int(self, other).strict()
    }
    fn unwrapped_rem_euclid_int(self, other: Self::Bits) -> Self {
        exact::rem_euclid_int(self, other).strict()
    }
    fn unwrapped_recip(self) -> Self {
        exact::recip(self).strict()
    }
    fn unwrapped_abs(self) -> Self {
        exact::abs(self).strict()
    }
    fn unwrapped_signum(self) -> Self {
        exact::signum(self).strict()
    }
    fn unwrapped_dist(self, other: Self) -> Self {
        exact::dist(self, other).strict()
    }
    fn unwrapped_sqrt(self) -> Self {
        exact::sqrt(self).strict()
    }
    fn unwrapped_hypot(self, other: Self) -> Self {
        exact::hypot(self, other).strict()
    }
    fn unwrapped_lerp<R: Scaled>(self, start: R, end: R) -> R {
        exact::lerp(self, start, end).strict()
    }
    fn unwrapped_inv_lerp<F>(
        self,
        start: Self,
        end: Self,
    ) -> crate::number::FixedPoint<Self::Bits, F> {
        exact::inv_lerp::<Self, crate::number::FixedPoint<Self::Bits, F>>(self, start, end).strict()
    }
    fn unwrapped_next_multiple_of(self, other: Self) -> Self {
        exact::next_multiple_of(self, other).strict()
    }
    fn unwrapped_next_power_of_two(self) -> Self {
        exact::next_power_of_two(self).strict()
    }
    fn unwrapped_add_unsigned(self, other: Self::Unsigned) -> Self {
        exact::add_unsigned(self, other).strict()
    }
    fn unwrapped_sub_unsigned(self, other: Self::Unsigned) -> Self {
        exact::sub_unsigned(self, other).strict()
    }
    fn unwrapped_add_signed(self, other: Self::Signed) -> Self {
        exact::add_signed(self, other).strict()
    }
    fn unwrapped_sub_signed(self, other: Self::Signed) -> Self {
        exact::sub_signed(self, other).strict()
    }
    fn unwrapped_ceil(self) -> Self {
        exact::ceil(self).strict()
    }
    fn unwrapped_floor(self) -> Self {
        exact::floor(self).strict()
    }
    fn unwrapped_round(self) -> Self {
        exact::round(self).strict()
    }
    fn unwrapped_round_ties_even(self) -> Self {
        exact::round_ties_even(self).strict()
    }
    fn unwrapped_shl(self, amount: u32) -> Self {
        exact::shl_by(self, amount).strict()
    }
    fn unwrapped_shr(self, amount: u32) -> Self {
        exact::shr_by(self, amount).strict()
    }
    fn unwrapped_rem(self, other: Self) -> Self {
        exact::rem(self, other).strict()
    }
    fn unwrapped_rem_euclid(self, other: Self) -> Self {
        exact::rem_euclid(self, other).strict()
    }
    fn unwrapped_rem_int(self, other: Self::Bits) -> Self {
        exact::rem_int(self, other).strict()
    }
    fn unwrapped_mul_acc<A: Scaled, B: Scaled>(&mut self, a: A, b: B) {
        *self = self.unwrapped_add_prod(a, b);
    }
    fn unwrapped_round_ties_to_even(self) -> Self {
        self.unwrapped_round_ties_even()
    }
}
