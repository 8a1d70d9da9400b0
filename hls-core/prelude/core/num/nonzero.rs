//! `NonZero`.

use crate::intrinsics::{unchecked_div, unchecked_rem};
use crate::num::kinds::Int;
use crate::ops::{Div, Rem};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
