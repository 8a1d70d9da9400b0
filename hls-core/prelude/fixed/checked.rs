//! The methods that meet an overflow by giving `None`.

use crate::exact;
use crate::number::Scaled;
use crate::traits::{FromFixed, ToFixed};

impl<S: Scaled> Checked for S {}

pub trait Checked: Scaled {
    fn checked_from_num<N: ToFixed>(number: N) -> Option<Self> {
        N::__to_scaled::<Self>(number).checked()
    }
    fn checked_to_num<N: FromFixed>(self) -> Option<N> {
        N::__from_scaled(self).checked()
    }
    fn checked_neg(self) -> Option<Self> {
        exact::neg(self).checked()
    }
    fn checked_add(self, other: Self) -> Option<Self> {
        exact::add(self, other).checked()
    }
    fn checked_sub(self, other: Self) -> Option<Self> {
        exact::sub(self, other).checked()
    }
    fn checked_mul(self, other: Self) -> Option<Self> {
        exact::mul(self, other).checked()
    }
    fn checked_div(self, other: Self) -> Option<Self> {
        exact::div(self, other).checked()
    }
    fn checked_mul_int(self, other: Self::Bits) -> Option<Self> {
        exact::mul_int(self, other).checked()
    }
    fn checked_div_int(self, other: Self::Bits) -> Option<Self> {
        exact::div_int(self, other).checked()
    }
    fn checked_mul_add<M: Scaled>(self, factor: M, addend: Self) -> Option<Self> {
        exact::mul_add(self, factor, addend).checked()
    }
    fn checked_add_prod<A: Scaled, B: Scaled>(self, a: A, b: B) -> Option<Self> {
        exact::add_prod(self, a, b).checked()
    }
    fn checked_div_euclid(self, other: Self) -> Option<Self> {
        exact::div_euclid(self, other).checked()
    }
    fn checked_div_euclid_int(self, other: Self::Bits) -> Option<Self> {
        exact::div_euclid_int(self, other).checked()
    }
    fn checked_rem_euclid_int(self, other: Self::Bits) -> Option<Self> {
        exact::rem_euclid_int(self, other).checked()
    }
    fn checked_recip(self) -> Option<Self> {
        exact::recip(self).checked()
    }
    fn checked_abs(self) -> Option<Self> {
        exact::abs(self).checked()
    }
    fn checked_signum(self) -> Option<Self> {
        exact::signum(self).checked()
    }
    fn checked_dist(self, other: Self) -> Option<Self> {
        exact::dist(self, other).checked()
    }
    fn checked_sqrt(self) -> Option<Self> {
        exact::sqrt(self).checked()
    }
    fn checked_hypot(self, other: Self) -> Option<Self> {
        exact::hypot(self, other).checked()
    }
    fn checked_lerp<R: Scaled>(self, start: R, end: R) -> Option<R> {
        exact::lerp(self, start, end).checked()
    }
    fn checked_inv_lerp<F>(
        self,
        start: Self,
        end: Self,
    ) -> Option<crate::number::FixedPoint<Self::Bits, F>> {
        exact::inv_lerp::<Self, crate::number::FixedPoint<Self::Bits, F>>(self, start, end)
            .checked()
    }
    fn checked_next_multiple_of(self, other: Self) -> Option<Self> {
        exact::next_multiple_of(self, other).checked()
    }
    fn checked_next_power_of_two(self) -> Option<Self> {
        exact::next_power_of_two(self).checked()
    }
    fn checked_add_unsigned(self, other: Self::Unsigned) -> Option<Self> {
        exact::add_unsigned(self, other).checked()
    }
    fn checked_sub_unsigned(self, other: Self::Unsigned) -> Option<Self> {
        exact::sub_unsigned(self, other).checked()
    }
    fn checked_add_signed(self, other: Self::Signed) -> Option<Self> {
        exact::add_signed(self, other).checked()
    }
    fn checked_sub_signed(self, other: Self::Signed) -> Option<Self> {
        exact::sub_signed(self, other).checked()
    }
    fn checked_ceil(self) -> Option<Self> {
        exact::ceil(self).checked()
    }
    fn checked_floor(self) -> Option<Self> {
        exact::floor(self).checked()
    }
    fn checked_round(self) -> Option<Self> {
        exact::round(self).checked()
    }
    fn checked_round_ties_even(self) -> Option<Self> {
        exact::round_ties_even(self).checked()
    }
    fn checked_shl(self, amount: u32) -> Option<Self> {
        exact::shl_by(self, amount).checked()
    }
    fn checked_shr(self, amount: u32) -> Option<Self> {
        exact::shr_by(self, amount).checked()
    }
    fn checked_rem(self, other: Self) -> Option<Self> {
        exact::rem(self, other).checked()
    }
    fn checked_rem_euclid(self, other: Self) -> Option<Self> {
        exact::rem_euclid(self, other).checked()
    }
    fn checked_rem_int(self, other: Self::Bits) -> Option<Self> {
        exact::rem_int(self, other).checked()
    }
    fn checked_mul_acc<A: Scaled, B: Scaled>(&mut self, a: A, b: B) -> Option<()> {
        self.checked_add_prod(a, b).map(|sum| *self = sum)
    }
    fn checked_round_ties_to_even(self) -> Option<Self> {
        self.checked_round_ties_even()
    }
}
