//! The methods that meet an overflow by reporting it.

use crate::exact;
use crate::number::Scaled;
use crate::traits::{FromFixed, ToFixed};

impl<S: Scaled> Overflowing for S {}

pub trait Overflowing: Scaled {
    fn overflowing_from_num<N: ToFixed>(number: N) -> (Self, bool) {
        N::__to_scaled::<Self>(number).overflowing()
    }
    fn overflowing_to_num<N: FromFixed>(self) -> (N, bool) {
        N::__from_scaled(self).overflowing()
    }
    fn overflowing_neg(self) -> (Self, bool) {
        exact::neg(self).overflowing()
    }
    fn overflowing_add(self, other: Self) -> (Self, bool) {
        exact::add(self, other).overflowing()
    }
    fn overflowing_sub(self, other: Self) -> (Self, bool) {
        exact::sub(self, other).overflowing()
    }
    fn overflowing_mul(self, other: Self) -> (Self, bool) {
        exact::mul(self, other).overflowing()
    }
    fn overflowing_div(self, other: Self) -> (Self, bool) {
        exact::div(self, other).overflowing()
    }
    fn overflowing_mul_int(self, other: Self::Bits) -> (Self, bool) {
        exact::mul_int(self, other).overflowing()
    }
    fn overflowing_div_int(self, other: Self::Bits) -> (Self, bool) {
        exact::div_int(self, other).overflowing()
    }
    fn overflowing_mul_add<M: Scaled>(self, factor: M, addend: Self) -> (Self, bool) {
        exact::mul_add(self, factor, addend).overflowing()
    }
    fn overflowing_add_prod<A: Scaled, B: Scaled>(self, a: A, b: B) -> (Self, bool) {
        exact::add_prod(self, a, b).overflowing()
    }
    fn overflowing_div_euclid(self, other: Self) -> (Self, bool) {
        exact::div_euclid(self, other).overflowing()
    }
    fn overflowing_div_euclid_int(self, other: Self::Bits) -> (Self, bool) {
        exact::div_euclid_int(self, other).overflowing()
    }
    fn overflowing_rem_euclid_int(self, other: Self::Bits) -> (Self, bool) {
        exact::rem_euclid_int(self, other).overflowing()
    }
    fn overflowing_recip(self) -> (Self, bool) {
        exact::recip(self).overflowing()
    }
    fn overflowing_abs(self) -> (Self, bool) {
        exact::abs(self).overflowing()
    }
    fn overflowing_signum(self) -> (Self, bool) {
        exact::signum(self).overflowing()
    }
    fn overflowing_dist(self, other: Self) -> (Self, bool) {
        exact::dist(self, other).overflowing()
    }
    fn overflowing_sqrt(self) -> (Self, bool) {
        exact::sqrt(self).overflowing()
    }
    fn overflowing_hypot(self, other: Self) -> (Self, bool) {
        exact::hypot(self, other).overflowing()
    }
    fn overflowing_lerp<R: Scaled>(self, start: R, end: R) -> (R, bool) {
        exact::lerp(self, start, end).overflowing()
    }
    fn overflowing_inv_lerp<F>(
        self,
        start: Self,
        end: Self,
    ) -> (crate::number::FixedPoint<Self::Bits, F>, bool) {
        exact::inv_lerp::<Self, crate::number::FixedPoint<Self::Bits, F>>(self, start, end)
            .overflowing()
    }
    fn overflowing_next_multiple_of(self, other: Self) -> (Self, bool) {
        exact::next_multiple_of(self, other).overflowing()
    }
    fn overflowing_next_power_of_two(self) -> (Self, bool) {
        exact::next_power_of_two(self).overflowing()
    }
    fn overflowing_add_unsigned(self, other: Self::Unsigned) -> (Self, bool) {
        exact::add_unsigned(self, other).overflowing()
    }
    fn overflowing_sub_unsigned(self, other: Self::Unsigned) -> (Self, bool) {
        exact::sub_unsigned(self, other).overflowing()
    }
    fn overflowing_add_signed(self, other: Self::Signed) -> (Self, bool) {
        exact::add_signed(self, other).overflowing()
    }
    fn overflowing_sub_signed(self, other: Self::Signed) -> (Self, bool) {
        exact::sub_signed(self, other).overflowing()
    }
    fn overflowing_ceil(self) -> (Self, bool) {
        exact::ceil(self).overflowing()
    }
    fn overflowing_floor(self) -> (Self, bool) {
        exact::floor(self).overflowing()
    }
    fn overflowing_round(self) -> (Self, bool) {
        exact::round(self).overflowing()
    }
    fn overflowing_round_ties_even(self) -> (Self, bool) {
        exact::round_ties_even(self).overflowing()
    }
    fn overflowing_shl(self, amount: u32) -> (Self, bool) {
        exact::shl_by(self, amount).overflowing()
    }
    fn overflowing_shr(self, amount: u32) -> (Self, bool) {
        exact::shr_by(self, amount).overflowing()
    }
    fn overflowing_mul_acc<A: Scaled, B: Scaled>(&mut self, a: A, b: B) -> bool {
        let (sum, overflowed) = self.overflowing_add_prod(a, b);
        *self = sum;
        overflowed
    }
    fn overflowing_round_ties_to_even(self) -> (Self, bool) {
        self.overflowing_round_ties_even()
    }
}
