//! What narrow and primitive integers have in common.

use crate::TryNewError;
use crate::narrow::Narrow;
use core::num::kinds::Int;
use core::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Div, DivAssign,
    Mul, MulAssign, Neg, Not, Sub, SubAssign,
};

pub trait BuiltinInteger {}
pub trait SignedInteger: Integer + Neg<Output = Self> {}
pub trait UnsignedInteger: Integer {}

impl<T: Int> BuiltinInteger for T {}
impl<T: core::num::kinds::Signed> SignedInteger for T {}
impl<T: core::num::kinds::Signed, const BITS: usize> SignedInteger for Narrow<T, BITS> {}
impl<T: core::num::kinds::Unsigned> UnsignedInteger for T {}
impl<T: core::num::kinds::Unsigned, const BITS: usize> UnsignedInteger for Narrow<T, BITS> {}

pub trait Integer:
    Copy
    + Ord
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
{
    type UnderlyingType: Integer;
    type UnsignedInteger: Integer;
    type SignedInteger: Integer;

    const BITS: usize;
    const MIN: Self;
    const MAX: Self;
    const ZERO: Self = <Self as Integer>::masked_new(0u8);
    const IS_SIGNED: bool = <Self::UnderlyingType>::__SIGNED;

    fn value(self) -> Self::UnderlyingType;
    fn masked_new<T: Integer>(value: T) -> Self;
    fn new(value: Self::UnderlyingType) -> Self {
        <Self as Integer>::from_(value)
    }
    fn try_new(value: Self::UnderlyingType) -> Result<Self, TryNewError> {
        let number = <Self as Integer>::masked_new(value);
        if Integer::value(number) == value {
            Ok(number)
        } else {
            Err(TryNewError)
        }
    }
    fn from_<T: Integer>(value: T) -> Self {
        let number = <Self as Integer>::masked_new(value);
        let (new, old) = (Integer::value(number), Integer::value(value));
        if (new as u128 != old as u128) | ((new < 0) != (old < 0)) {
            panic!("assertion failed: the value fits the integer's width");
        }
        number
    }
    fn as_<T: Integer>(self) -> T {
        <T as Integer>::masked_new(self)
    }
    fn to_unsigned(self) -> Self::UnsignedInteger {
        Integer::as_(self)
    }
    fn from_unsigned(value: Self::UnsignedInteger) -> Self {
        Integer::as_(value)
    }
    fn as_u8(self) -> u8 {
        Integer::value(self) as u8
    }
    fn as_u16(self) -> u16 {
        Integer::value(self) as u16
    }
    fn as_u32(self) -> u32 {
        Integer::value(self) as u32
    }
    fn as_u64(self) -> u64 {
        Integer::value(self) as u64
    }
    fn as_u128(self) -> u128 {
        Integer::value(self) as u128
    }
    fn as_i8(self) -> i8 {
        Integer::value(self) as i8
    }
    fn as_i16(self) -> i16 {
        Integer::value(self) as i16
    }
    fn as_i32(self) -> i32 {
        Integer::value(self) as i32
    }
    fn as_i64(self) -> i64 {
        Integer::value(self) as i64
    }
    fn as_i128(self) -> i128 {
        Integer::value(self) as i128
    }
    fn as_usize(self) -> usize {
        Integer::value(self) as usize
    }
    fn as_isize(self) -> isize {
        Integer::value(self) as isize
    }
}

impl<T: Int> Integer for T {
    type UnderlyingType = T;
    type UnsignedInteger = T::Unsigned;
    type SignedInteger = T::Signed;
    const BITS: usize = T::BITS as usize;
    const MIN: T = T::MIN;
    const MAX: T = T::MAX;
    fn value(self) -> T {
        self
    }
    fn masked_new<A: Integer>(value: A) -> T {
        Integer::value(value) as T
    }
}

impl<T: Int, const BITS: usize> Integer for Narrow<T, BITS> {
    type UnderlyingType = T;
    type UnsignedInteger = Narrow<T::Unsigned, BITS>;
    type SignedInteger = Narrow<T::Signed, BITS>;
    const BITS: usize = BITS;
    const MIN: Self = Self::__limit(true);
    const MAX: Self = Self::__limit(false);
    fn value(self) -> T {
        self.value
    }
    fn masked_new<A: Integer>(value: A) -> Self {
        Self::__cut(Integer::value(value))
    }
}
