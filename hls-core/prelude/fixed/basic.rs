//! The limits of a fixed-point type, and the methods that can't overflow.

use crate::exact;
use crate::literal;
use crate::number::Scaled;
use crate::outcome::Rule;
use core::intrinsics::{shl, shr};
use core::num::kinds::Int;

type Bytes<S> = <<S as Scaled>::Bits as Int>::Bytes;

impl<S: Scaled> Basic for S {}

pub trait Basic: Scaled {
    const ZERO: Self = Self::from_bits(0);
    const DELTA: Self = Self::from_bits(1);
    const ONE: Self = Self::from_bits(shl(1, Self::FRAC_NBITS));
    const NEG_ONE: Self = Self::from_bits(shl(!0, Self::FRAC_NBITS));
    const MIN: Self = Self::from_bits(<Self::Bits>::MIN);
    const MAX: Self = Self::from_bits(<Self::Bits>::MAX);
    const IS_SIGNED: bool = <Self::Bits>::__SIGNED;
    const INT_NBITS: u32 = <Self::Bits>::BITS - Self::FRAC_NBITS;

    fn lit(text: &str) -> Self {
        literal::parse::<Self>(text)
    }
    fn const_from_int(int: Self::Bits) -> Self {
        Self::strict_from_num(int)
    }
    fn const_from_fixed<A: Scaled>(number: A) -> Self {
        exact::convert::<A, Self>(number).strict()
    }
    fn from_be_bytes(bytes: Bytes<Self>) -> Self {
        Self::from_bits(<Self::Bits>::from_be_bytes(bytes))
    }
    fn from_le_bytes(bytes: Bytes<Self>) -> Self {
        Self::from_bits(<Self::Bits>::from_le_bytes(bytes))
    }
    fn from_ne_bytes(bytes: Bytes<Self>) -> Self {
        Self::from_le_bytes(bytes)
    }
    fn to_be_bytes(self) -> Bytes<Self> {
        self.to_bits().to_be_bytes()
    }
    fn to_le_bytes(self) -> Bytes<Self> {
        self.to_bits().to_le_bytes()
    }
    fn to_ne_bytes(self) -> Bytes<Self> {
        self.to_le_bytes()
    }
    fn from_be(number: Self) -> Self {
        number.swap_bytes()
    }
    fn from_le(number: Self) -> Self {
        number
    }
    fn to_be(self) -> Self {
        self.swap_bytes()
    }
    fn to_le(self) -> Self {
        self
    }
    fn swap_bytes(self) -> Self {
        Self::from_bits(self.to_bits().swap_bytes())
    }
    fn reverse_bits(self) -> Self {
        Self::from_bits(self.to_bits().reverse_bits())
    }
    fn rotate_left(self, amount: u32) -> Self {
        Self::from_bits(self.to_bits().rotate_left(amount))
    }
    fn rotate_right(self, amount: u32) -> Self {
        Self::from_bits(self.to_bits().rotate_right(amount))
    }
    fn unbounded_shl(self, amount: u32) -> Self {
        Self::from_bits(shl(self.to_bits(), amount))
    }
    fn unbounded_shr(self, amount: u32) -> Self {
        Self::from_bits(shr(self.to_bits(), amount))
    }
    fn const_not(self) -> Self {
        !self
    }
    fn const_bitand(self, other: Self) -> Self {
        self & other
    }
    fn const_bitor(self, other: Self) -> Self {
        self | other
    }
    fn const_bitxor(self, other: Self) -> Self {
        self ^ other
    }
    fn count_ones(self) -> u32 {
        self.to_bits().count_ones()
    }
    fn count_zeros(self) -> u32 {
        self.to_bits().count_zeros()
    }
    fn leading_ones(self) -> u32 {
        self.to_bits().leading_ones()
    }
    fn leading_zeros(self) -> u32 {
        self.to_bits().leading_zeros()
    }
    fn trailing_ones(self) -> u32 {
        self.to_bits().trailing_ones()
    }
    fn trailing_zeros(self) -> u32 {
        self.to_bits().trailing_zeros()
    }
    fn significant_bits(self) -> u32 {
        <Self::Bits>::BITS - self.leading_zeros()
    }
    fn signed_bits(self) -> u32 {
        1 + (if self.is_negative() { !self } else { self }).significant_bits()
    }
    fn highest_one(self) -> Self {
        Self::from_bits(shr(!shr(<Self::Bits>::MAX, 1), self.leading_zeros()))
    }
    fn cast_signed(self) -> Self::Signed {
        <Self::Signed>::from_bits(self.to_bits().cast_signed())
    }
    fn cast_unsigned(self) -> Self::Unsigned {
        <Self::Unsigned>::from_bits(self.to_bits().cast_unsigned())
    }
    fn is_zero(self) -> bool {
        self.to_bits() == 0
    }
    fn is_positive(self) -> bool {
        self.to_bits() > 0
    }
    fn is_negative(self) -> bool {
        self.to_bits() < 0
    }
    fn is_power_of_two(self) -> bool {
        self.to_bits().is_power_of_two()
    }
    fn int(self) -> Self {
        self & Self::NEG_ONE
    }
    fn frac(self) -> Self {
        self & !Self::NEG_ONE
    }
    fn round_to_zero(self) -> Self {
        exact::round_to_zero(self)
    }
    fn unsigned_abs(self) -> Self::Unsigned {
        <Self::Unsigned>::from_bits(self.to_bits().__magnitude())
    }
    fn abs_diff(self, other: Self) -> Self::Unsigned {
        <Self::Unsigned>::from_bits(self.to_bits().abs_diff(other.to_bits()))
    }
    fn unsigned_dist(self, other: Self) -> Self::Unsigned {
        self.abs_diff(other)
    }
    /// Without a wrapper, the difference wraps before its sign is dropped.
    fn dist(self, other: Self) -> Self {
        let distance = exact::dist(self, other).resolved(Self::__RULE);
        if !Self::IS_SIGNED || !matches!(Self::__RULE, Rule::AsIntegers) {
            return distance;
        }
        Self::from_bits(distance.to_bits().__magnitude() as Self::Bits)
    }
    fn mean(self, other: Self) -> Self {
        Self::from_bits(
            (self & other)
                .to_bits()
                .wrapping_add(shr((self ^ other).to_bits(), 1)),
        )
    }
    fn checked_int_log2(self) -> Option<i32> {
        self.to_bits()
            .checked_ilog2()
            .map(|log| log as i32 - Self::FRAC_NBITS as i32)
    }
    fn checked_int_log10(self) -> Option<i32> {
        self.checked_int_log(10)
    }
    fn checked_int_log(self, base: u32) -> Option<i32> {
        if !self.is_positive() || base < 2 {
            return None;
        }
        let bits = self.to_bits() as u128;
        let whole = shr(bits, Self::FRAC_NBITS);
        // Below one, the logarithm is minus the rounded-up one of the rounded-up reciprocal.
        let reciprocal = || !shl(u128::MAX, Self::FRAC_NBITS) / bits;
        Some(if whole > 0 {
            whole.ilog(base as u128) as i32
        } else {
            -1 - reciprocal().ilog(base as u128) as i32
        })
    }
    fn int_log2(self) -> i32 {
        self.checked_int_log2().expect("log of non-positive number")
    }
    fn int_log10(self) -> i32 {
        self.int_log(10)
    }
    fn int_log(self, base: u32) -> i32 {
        if base < 2 {
            panic!("log with base < 2");
        }
        self.checked_int_log(base)
            .expect("log of non-positive number")
    }
}
