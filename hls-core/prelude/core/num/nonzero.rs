//! `NonZero`.

use crate::intrinsics::{unchecked_div, unchecked_rem};
use crate::num::TryFromIntError;
use crate::num::kinds::Int;
use crate::num::lossless::Holds;
use crate::num::lossy::MayLack;
use crate::ops::{BitOr, BitOrAssign, Div, DivAssign, Neg, Rem, RemAssign};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NonZero<T>(T);

pub type NonZeroU8 = NonZero<u8>;
pub type NonZeroU16 = NonZero<u16>;
pub type NonZeroU32 = NonZero<u32>;
pub type NonZeroU64 = NonZero<u64>;
pub type NonZeroU128 = NonZero<u128>;
pub type NonZeroUsize = NonZero<usize>;
pub type NonZeroI8 = NonZero<i8>;
pub type NonZeroI16 = NonZero<i16>;
pub type NonZeroI32 = NonZero<i32>;
pub type NonZeroI64 = NonZero<i64>;
pub type NonZeroI128 = NonZero<i128>;
pub type NonZeroIsize = NonZero<isize>;

impl<T> NonZero<T> {
    pub const MIN: Self = NonZero(T::MIN | !T::__SIGNED as T);
    pub const MAX: Self = NonZero(T::MAX);
    pub const BITS: u32 = T::BITS;
    pub fn new(value: T) -> Option<Self> {
        (value != 0).then_some(NonZero(value))
    }
    pub fn get(self) -> T {
        self.0
    }
    pub fn leading_zeros(self) -> u32 {
        self.0.leading_zeros()
    }
    pub fn trailing_zeros(self) -> u32 {
        self.0.trailing_zeros()
    }
    pub fn ilog2(self) -> u32 {
        (self.0 | 1).ilog2()
    }
    pub fn is_power_of_two(self) -> bool {
        self.0.is_power_of_two()
    }
    pub fn count_ones(self) -> NonZero<u32> {
        NonZero(self.0.count_ones())
    }
    pub fn ilog10(self) -> u32 {
        self.0.max(1).ilog10()
    }
    pub fn isqrt(self) -> Self {
        NonZero(self.0.isqrt())
    }
    pub fn abs(self) -> Self {
        NonZero(self.0.abs())
    }
    pub fn saturating_abs(self) -> Self {
        NonZero(self.0.saturating_abs())
    }
    pub fn wrapping_abs(self) -> Self {
        NonZero(self.0.wrapping_abs())
    }
    pub fn saturating_neg(self) -> Self {
        NonZero(self.0.saturating_neg())
    }
    pub fn wrapping_neg(self) -> Self {
        NonZero(self.0.wrapping_neg())
    }
    pub fn checked_next_power_of_two(self) -> Option<Self> {
        self.0.checked_next_power_of_two().map(NonZero)
    }
    pub fn checked_abs(self) -> Option<Self> {
        self.0.checked_abs().map(NonZero)
    }
    pub fn checked_neg(self) -> Option<Self> {
        self.0.checked_neg().map(NonZero)
    }
    pub fn overflowing_abs(self) -> (Self, bool) {
        let (value, overflows) = self.0.overflowing_abs();
        (NonZero(value), overflows)
    }
    pub fn overflowing_neg(self) -> (Self, bool) {
        let (value, overflows) = self.0.overflowing_neg();
        (NonZero(value), overflows)
    }
    pub fn is_positive(self) -> bool {
        self.0.is_positive()
    }
    pub fn is_negative(self) -> bool {
        self.0.is_negative()
    }
    pub fn unsigned_abs(self) -> NonZero<<T as Int>::Unsigned> {
        NonZero(self.0.unsigned_abs())
    }
    pub fn cast_unsigned(self) -> NonZero<<T as Int>::Unsigned> {
        NonZero(self.0.cast_unsigned())
    }
    pub fn cast_signed(self) -> NonZero<<T as Int>::Signed> {
        NonZero(self.0.cast_signed())
    }
    pub fn checked_add(self, other: T) -> Option<Self> {
        self.0.checked_add(other).map(NonZero)
    }
    pub fn saturating_add(self, other: T) -> Self {
        NonZero(self.0.saturating_add(other))
    }
    pub fn checked_mul(self, other: Self) -> Option<Self> {
        self.0.checked_mul(other.0).map(NonZero)
    }
    pub fn saturating_mul(self, other: Self) -> Self {
        NonZero(self.0.saturating_mul(other.0))
    }
    pub fn checked_pow(self, other: u32) -> Option<Self> {
        self.0.checked_pow(other).map(NonZero)
    }
    pub fn saturating_pow(self, other: u32) -> Self {
        NonZero(self.0.saturating_pow(other))
    }
    pub fn midpoint(self, other: Self) -> Self {
        NonZero(self.0.midpoint(other.0))
    }
    pub fn div_ceil(self, other: Self) -> Self {
        NonZero(self.0.div_ceil(other.0))
    }
}

impl<T: Int> From<NonZero<T>> for T {
    fn from(value: NonZero<T>) -> T {
        value.0
    }
}

impl<T: Int> Div<NonZero<T>> for T {
    type Output = T;
    fn div(self, other: NonZero<T>) -> T {
        unchecked_div(self, other.0)
    }
}

impl<T: Int> Rem<NonZero<T>> for T {
    type Output = T;
    fn rem(self, other: NonZero<T>) -> T {
        unchecked_rem(self, other.0)
    }
}

impl<T: Int> TryFrom<T> for NonZero<T> {
    type Error = TryFromIntError;
    fn try_from(value: T) -> Result<Self, TryFromIntError> {
        NonZero::new(value).ok_or(TryFromIntError(()))
    }
}

impl<T: Int> DivAssign<NonZero<T>> for T {
    fn div_assign(&mut self, other: NonZero<T>) {
        *self = *self / other;
    }
}

impl<T: Int> RemAssign<NonZero<T>> for T {
    fn rem_assign(&mut self, other: NonZero<T>) {
        *self = *self % other;
    }
}

impl<T: Int> Neg for NonZero<T> {
    type Output = Self;
    fn neg(self) -> Self {
        NonZero(-self.0)
    }
}

impl<T: Int> BitOr for NonZero<T> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        NonZero(self.0 | other.0)
    }
}

impl<T: Int> BitOr<T> for NonZero<T> {
    type Output = Self;
    fn bitor(self, other: T) -> Self {
        NonZero(self.0 | other)
    }
}

impl<T: Int> BitOr<NonZero<T>> for T {
    type Output = NonZero<T>;
    fn bitor(self, other: NonZero<T>) -> NonZero<T> {
        NonZero(self | other.0)
    }
}

impl<T: Int> BitOrAssign for NonZero<T> {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl<T: Int> BitOrAssign<T> for NonZero<T> {
    fn bitor_assign(&mut self, other: T) {
        self.0 |= other;
    }
}

impl<A: Int, T: Int + Holds<A>> From<NonZero<A>> for NonZero<T> {
    fn from(value: NonZero<A>) -> Self {
        NonZero(value.0 as T)
    }
}

impl<A: Int, T: MayLack<A>> TryFrom<NonZero<A>> for NonZero<T> {
    type Error = TryFromIntError;
    fn try_from(value: NonZero<A>) -> Result<Self, TryFromIntError> {
        <T as TryFrom<A>>::try_from(value.0).map(NonZero)
    }
}
