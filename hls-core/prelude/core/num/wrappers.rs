//! `Wrapping` and `Saturating`.

use crate::num::kinds::Int;
use crate::ops::operand::{Arithmetic, Shifts};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wrapping<T>(pub T);

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Saturating<T>(pub T);

impl<T> Arithmetic for Wrapping<T> {
    fn __zero() -> Self {
        Wrapping(0)
    }
    fn __one() -> Self {
        Wrapping(1)
    }
    fn __add(self, other: Self) -> Self {
        Wrapping(self.0.wrapping_add(other.0))
    }
    fn __sub(self, other: Self) -> Self {
        Wrapping(self.0.wrapping_sub(other.0))
    }
    fn __mul(self, other: Self) -> Self {
        Wrapping(self.0.wrapping_mul(other.0))
    }
    fn __div(self, other: Self) -> Self {
        Wrapping(self.0.wrapping_div(other.0))
    }
    fn __rem(self, other: Self) -> Self {
        Wrapping(self.0.wrapping_rem(other.0))
    }
    fn __neg(self) -> Self {
        Wrapping(self.0.wrapping_neg())
    }
    fn __bitand(self, other: Self) -> Self {
        Wrapping(self.0 & other.0)
    }
    fn __bitor(self, other: Self) -> Self {
        Wrapping(self.0 | other.0)
    }
    fn __bitxor(self, other: Self) -> Self {
        Wrapping(self.0 ^ other.0)
    }
    fn __not(self) -> Self {
        Wrapping(!self.0)
    }
    fn __shl<A>(self, amount: A) -> Self {
        Wrapping(self.0.wrapping_shl(amount as u32))
    }
    fn __shr<A>(self, amount: A) -> Self {
        Wrapping(self.0.wrapping_shr(amount as u32))
    }
}

impl<T> Shifts<usize> for Wrapping<T> {}

impl<T> Arithmetic for Saturating<T> {
    fn __zero() -> Self {
        Saturating(0)
    }
    fn __one() -> Self {
        Saturating(1)
    }
    fn __add(self, other: Self) -> Self {
        Saturating(self.0.saturating_add(other.0))
    }
    fn __sub(self, other: Self) -> Self {
        Saturating(self.0.saturating_sub(other.0))
    }
    fn __mul(self, other: Self) -> Self {
        Saturating(self.0.saturating_mul(other.0))
    }
    fn __div(self, other: Self) -> Self {
        Saturating(self.0.saturating_div(other.0))
    }
    fn __rem(self, other: Self) -> Self {
        Saturating(self.0 % other.0)
    }
    fn __neg(self) -> Self {
        Saturating(self.0.saturating_neg())
    }
    fn __bitand(self, other: Self) -> Self {
        Saturating(self.0 & other.0)
    }
    fn __bitor(self, other: Self) -> Self {
        Saturating(self.0 | other.0)
    }
    fn __bitxor(self, other: Self) -> Self {
        Saturating(self.0 ^ other.0)
    }
    fn __not(self) -> Self {
        Saturating(!self.0)
    }
}

/// The assigning operators also take the plain integer.
impl<T: Int> crate::ops::operand::Operand<Wrapping<T>> for T {
    fn __value(self) -> Wrapping<T> {
        Wrapping(self)
    }
}

impl<T: Int> crate::ops::operand::Operand<Saturating<T>> for T {
    fn __value(self) -> Saturating<T> {
        Saturating(self)
    }
}

impl<T> Wrapping<T> {
    pub fn reverse_bits(self) -> Self {
        Wrapping(self.0.reverse_bits())
    }
}

impl<T> Saturating<T> {
    pub const MIN: Self = Saturating(T::MIN);
    pub const MAX: Self = Saturating(T::MAX);
    pub const BITS: u32 = T::BITS;
    pub fn pow(self, exponent: u32) -> Self {
        Saturating(self.0.saturating_pow(exponent))
    }
    pub fn abs(self) -> Self {
        Saturating(self.0.saturating_abs())
    }
    pub fn signum(self) -> Self {
        Saturating(self.0.signum())
    }
    pub fn is_positive(self) -> bool {
        self.0 > 0
    }
    pub fn is_negative(self) -> bool {
        self.0 < 0
    }
    pub fn count_ones(self) -> u32 {
        self.0.count_ones()
    }
    pub fn count_zeros(self) -> u32 {
        self.0.count_zeros()
    }
    pub fn leading_zeros(self) -> u32 {
        self.0.leading_zeros()
    }
    pub fn trailing_zeros(self) -> u32 {
        self.0.trailing_zeros()
    }
    pub fn rotate_left(self, amount: u32) -> Self {
        Saturating(self.0.rotate_left(amount))
    }
    pub fn rotate_right(self, amount: u32) -> Self {
        Saturating(self.0.rotate_right(amount))
    }
    pub fn swap_bytes(self) -> Self {
        Saturating(self.0.swap_bytes())
    }
    pub fn reverse_bits(self) -> Self {
        Saturating(self.0.reverse_bits())
    }
    pub fn to_be(self) -> Self {
        Saturating(self.0.to_be())
    }
    pub fn to_le(self) -> Self {
        Saturating(self.0.to_le())
    }
    pub fn from_be(value: Self) -> Self {
        value.to_be()
    }
    pub fn from_le(value: Self) -> Self {
        value.to_le()
    }
    pub fn is_power_of_two(self) -> bool {
        self.0.is_power_of_two()
    }
}
