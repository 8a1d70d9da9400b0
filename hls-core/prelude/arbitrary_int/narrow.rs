//! An integer of `BITS` bits, held in a `T` and extended as a `T` would be.

use crate::TryNewError;
use crate::bytes::Bytes;
use core::intrinsics::{select, shl, shr, wrapping_add, wrapping_mul, wrapping_sub};
use core::num::kinds::Int;
use core::num::lossless::Holds;
use core::num::overflow::checked;
use core::ops::operand::{Arithmetic, Shifts};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Narrow<T, const BITS: usize> {
    pub value: T,
}

impl<T: Int, const BITS: usize> Narrow<T, BITS> {
    const SPARE: u32 = T::BITS - BITS as u32;
    pub const BITS: usize = BITS;
    pub const MASK: T = !shl(!0, BITS as u32);

    /// The low bits of any integer.
    pub fn __cut<A>(bits: A) -> Self {
        let value = bits as T;
        Narrow {
            value: if T::__SIGNED {
                shr(shl(value, Self::SPARE), Self::SPARE)
            } else {
                value & Self::MASK
            },
        }
    }
    /// The same, and whether they are not all of it.
    pub fn __fit<A>(bits: A) -> (Self, bool) {
        let cut = Self::__cut(bits);
        (
            cut,
            <T as TryFrom<A>>::try_from(bits).is_err() | (cut.value != bits as T),
        )
    }
    pub fn __exactly<A>(bits: A) -> Self {
        let (number, is_too_large) = Self::__fit(bits);
        if is_too_large {
            panic!("assertion failed: the value fits the integer's width");
        }
        number
    }
    fn __flagged((value, overflowed): (T, bool)) -> (Self, bool) {
        let (number, is_too_large) = Self::__fit(value);
        (number, is_too_large | overflowed)
    }
    pub fn __limit(low: bool) -> Self {
        Narrow {
            value: select(low, shr(T::MIN, Self::SPARE), shr(T::MAX, Self::SPARE)),
        }
    }
    fn __saturated((number, overflowed): (Self, bool), downward: bool) -> Self {
        Narrow {
            value: select(overflowed, Self::__limit(downward).value, number.value),
        }
    }
    fn __field<A>(word: A, start: usize) -> Self {
        if start + BITS > A::BITS as usize {
            panic!("assertion failed: the field is within the word");
        }
        Self::__cut(word >> start)
    }
    /// The bits at the top of the word.
    fn __raised(self) -> T::Unsigned {
        shl(self.to_bits(), Self::SPARE)
    }
    fn __lowered(word: T::Unsigned) -> Self {
        Narrow {
            value: shr(word as T, Self::SPARE),
        }
    }

    pub fn new(value: T) -> Self {
        Self::__exactly(value)
    }
    pub fn try_new(value: T) -> Result<Self, TryNewError> {
        checked(Self::__fit(value)).ok_or(TryNewError)
    }
    pub fn value(self) -> T {
        self.value
    }
    pub fn widen<const WIDER: usize>(self) -> Narrow<T, WIDER> {
        Narrow { value: self.value }
    }
    pub fn to_bits(self) -> T::Unsigned {
        (self.value & Self::MASK) as T::Unsigned
    }
    pub fn from_bits(bits: T::Unsigned) -> Self {
        Self::try_from_bits(bits).expect("assertion failed: the bits fit the integer's width")
    }
    pub fn try_from_bits(bits: T::Unsigned) -> Result<Self, TryNewError> {
        if shr(bits, BITS as u32) == 0 {
            Ok(Self::__cut(bits))
        } else {
            Err(TryNewError)
        }
    }
    pub fn extract(word: T, start: usize) -> Self {
        Self::__field(word, start)
    }
    pub fn from_u8(value: u8) -> Self {
        Self::__exactly(value)
    }
    pub fn from_u16(value: u16) -> Self {
        Self::__exactly(value)
    }
    pub fn from_u32(value: u32) -> Self {
        Self::__exactly(value)
    }
    pub fn from_u64(value: u64) -> Self {
        Self::__exactly(value)
    }
    pub fn from_u128(value: u128) -> Self {
        Self::__exactly(value)
    }
    pub fn from_i8(value: i8) -> Self {
        Self::__exactly(value)
    }
    pub fn from_i16(value: i16) -> Self {
        Self::__exactly(value)
    }
    pub fn from_i32(value: i32) -> Self {
        Self::__exactly(value)
    }
    pub fn from_i64(value: i64) -> Self {
        Self::__exactly(value)
    }
    pub fn from_i128(value: i128) -> Self {
        Self::__exactly(value)
    }
    pub fn extract_u8(word: u8, start: usize) -> Self {
        Self::__field(word, start)
    }
    pub fn extract_u16(word: u16, start: usize) -> Self {
        Self::__field(word, start)
    }
    pub fn extract_u32(word: u32, start: usize) -> Self {
        Self::__field(word, start)
    }
    pub fn extract_u64(word: u64, start: usize) -> Self {
        Self::__field(word, start)
    }
    pub fn extract_u128(word: u128, start: usize) -> Self {
        Self::__field(word, start)
    }
    pub fn extract_i8(word: i8, start: usize) -> Self {
        Self::__field(word, start)
    }
    pub fn extract_i16(word: i16, start: usize) -> Self {
        Self::__field(word, start)
    }
    pub fn extract_i32(word: i32, start: usize) -> Self {
        Self::__field(word, start)
    }
    pub fn extract_i64(word: i64, start: usize) -> Self {
        Self::__field(word, start)
    }
    pub fn extract_i128(word: i128, start: usize) -> Self {
        Self::__field(word, start)
    }
    pub fn is_positive(self) -> bool {
        self.value > 0
    }
    pub fn is_negative(self) -> bool {
        self.value < 0
    }

    pub fn overflowing_add(self, other: Self) -> (Self, bool) {
        if Self::SPARE > 0 {
            Self::__fit(wrapping_add(self.value, other.value))
        } else {
            Self::__flagged(self.value.overflowing_add(other.value))
        }
    }
    pub fn overflowing_sub(self, other: Self) -> (Self, bool) {
        if Self::SPARE > 0 {
            Self::__fit(wrapping_sub(self.value, other.value))
        } else {
            Self::__flagged(self.value.overflowing_sub(other.value))
        }
    }
    pub fn overflowing_mul(self, other: Self) -> (Self, bool) {
        Self::__flagged(self.value.overflowing_mul(other.value))
    }
    pub fn overflowing_div(self, other: Self) -> (Self, bool) {
        Self::__flagged(self.value.overflowing_div(other.value))
    }
    pub fn overflowing_neg(self) -> (Self, bool) {
        Self::__flagged(self.value.overflowing_neg())
    }
    pub fn overflowing_shl(self, amount: u32) -> (Self, bool) {
        (self.wrapping_shl(amount), amount >= BITS as u32)
    }
    pub fn overflowing_shr(self, amount: u32) -> (Self, bool) {
        (self.wrapping_shr(amount), amount >= BITS as u32)
    }
    pub fn wrapping_add(self, other: Self) -> Self {
        Self::__cut(wrapping_add(self.value, other.value))
    }
    pub fn wrapping_sub(self, other: Self) -> Self {
        Self::__cut(wrapping_sub(self.value, other.value))
    }
    pub fn wrapping_mul(self, other: Self) -> Self {
        Self::__cut(wrapping_mul(self.value, other.value))
    }
    pub fn wrapping_div(self, other: Self) -> Self {
        self.overflowing_div(other).0
    }
    pub fn wrapping_neg(self) -> Self {
        self.overflowing_neg().0
    }
    pub fn wrapping_shl(self, amount: u32) -> Self {
        Self::__cut(shl(self.value, amount % BITS as u32))
    }
    pub fn wrapping_shr(self, amount: u32) -> Self {
        Narrow {
            value: shr(self.value, amount % BITS as u32),
        }
    }
    pub fn checked_add(self, other: Self) -> Option<Self> {
        checked(self.overflowing_add(other))
    }
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        checked(self.overflowing_sub(other))
    }
    pub fn checked_mul(self, other: Self) -> Option<Self> {
        checked(self.overflowing_mul(other))
    }
    pub fn checked_div(self, other: Self) -> Option<Self> {
        checked(Self::__fit(self.value.checked_div(other.value)?))
    }
    pub fn checked_neg(self) -> Option<Self> {
        checked(self.overflowing_neg())
    }
    pub fn checked_shl(self, amount: u32) -> Option<Self> {
        (amount < BITS as u32).then_some(Self::__cut(shl(self.value, amount)))
    }
    pub fn checked_shr(self, amount: u32) -> Option<Self> {
        (amount < BITS as u32).then_some(Narrow {
            value: shr(self.value, amount),
        })
    }
    pub fn saturating_add(self, other: Self) -> Self {
        Self::__saturated(self.overflowing_add(other), other.value < 0)
    }
    pub fn saturating_sub(self, other: Self) -> Self {
        Self::__saturated(self.overflowing_sub(other), other.value >= 0)
    }
    pub fn saturating_mul(self, other: Self) -> Self {
        Self::__saturated(self.overflowing_mul(other), self.value ^ other.value < 0)
    }
    pub fn saturating_div(self, other: Self) -> Self {
        Self::__saturated(self.overflowing_div(other), false)
    }
    pub fn saturating_neg(self) -> Self {
        Self::__saturated(self.overflowing_neg(), false)
    }
    pub fn saturating_pow(self, exponent: u32) -> Self {
        Self::__saturated(
            Self::__flagged(self.value.overflowing_pow(exponent)),
            (self.value < 0) & (exponent & 1 == 1),
        )
    }

    pub fn count_ones(self) -> u32 {
        self.to_bits().count_ones()
    }
    pub fn count_zeros(self) -> u32 {
        (!self).count_ones()
    }
    pub fn leading_zeros(self) -> u32 {
        (!self).leading_ones()
    }
    pub fn leading_ones(self) -> u32 {
        self.__raised().leading_ones()
    }
    pub fn trailing_zeros(self) -> u32 {
        (!self).trailing_ones()
    }
    pub fn trailing_ones(self) -> u32 {
        self.to_bits().trailing_ones()
    }
    pub fn reverse_bits(self) -> Self {
        Self::__lowered(self.to_bits().reverse_bits())
    }
    pub fn swap_bytes(self) -> Self {
        Self::__lowered(self.to_bits().swap_bytes())
    }
    pub fn rotate_left(self, amount: u32) -> Self {
        self.__rotated(amount % BITS as u32)
    }
    pub fn rotate_right(self, amount: u32) -> Self {
        self.__rotated(BITS as u32 - amount % BITS as u32)
    }
    fn __rotated(self, up: u32) -> Self {
        Self::__cut(shl(self.to_bits(), up) | shr(self.to_bits(), BITS as u32 - up))
    }
    pub fn to_le(self) -> Self {
        self
    }
    pub fn to_be(self) -> Self {
        self.swap_bytes()
    }
    pub fn from_le(number: Self) -> Self {
        number
    }
    pub fn from_be(number: Self) -> Self {
        number.swap_bytes()
    }
    pub fn to_le_bytes(self) -> Bytes<BITS> {
        core::array::from_fn(|i| shr(self.value, 8 * i as u32) as u8)
    }
    pub fn to_be_bytes(self) -> Bytes<BITS> {
        self.swap_bytes().to_le_bytes()
    }
    pub fn to_ne_bytes(self) -> Bytes<BITS> {
        self.to_le_bytes()
    }
    pub fn from_le_bytes(bytes: Bytes<BITS>) -> Self {
        Self::from_be_bytes(bytes).swap_bytes()
    }
    pub fn from_be_bytes(bytes: Bytes<BITS>) -> Self {
        Self::__cut(join::<T>(&bytes))
    }
    pub fn from_ne_bytes(bytes: Bytes<BITS>) -> Self {
        Self::from_le_bytes(bytes)
    }

    /// What an operator gives.
    fn __wrapped((number, overflowed): (Self, bool)) -> Self {
        debug_assert!(!overflowed, "attempt to compute with overflow");
        number
    }
}

fn join<T>(bytes: &[u8]) -> T {
    match bytes {
        [higher @ .., last] => shl(join::<T>(higher), 8) | *last as T,
        [] => 0,
    }
}

fn is_too_far<A>(amount: A, bits: usize) -> bool {
    amount < 0 || amount as u128 >= bits as u128
}

impl<T: Int, const BITS: usize> Arithmetic for Narrow<T, BITS> {
    fn __zero() -> Self {
        Narrow { value: 0 }
    }
    fn __one() -> Self {
        Self::new(1)
    }
    fn __add(self, other: Self) -> Self {
        Self::__wrapped(self.overflowing_add(other))
    }
    fn __sub(self, other: Self) -> Self {
        Self::__wrapped(self.overflowing_sub(other))
    }
    fn __mul(self, other: Self) -> Self {
        Self::__wrapped(self.overflowing_mul(other))
    }
    fn __div(self, other: Self) -> Self {
        Self::__wrapped(Self::__fit(self.value / other.value))
    }
    fn __neg(self) -> Self {
        Self::__wrapped(self.overflowing_neg())
    }
    fn __bitand(self, other: Self) -> Self {
        Narrow {
            value: self.value & other.value,
        }
    }
    fn __bitor(self, other: Self) -> Self {
        Narrow {
            value: self.value | other.value,
        }
    }
    fn __bitxor(self, other: Self) -> Self {
        Narrow {
            value: self.value ^ other.value,
        }
    }
    fn __not(self) -> Self {
        Self::__cut(!self.value)
    }
    fn __shl<A>(self, amount: A) -> Self {
        Self::__wrapped((Self::__cut(self.value << amount), is_too_far(amount, BITS)))
    }
    fn __shr<A>(self, amount: A) -> Self {
        Self::__wrapped((
            Narrow {
                value: self.value >> amount,
            },
            is_too_far(amount, BITS),
        ))
    }
}

impl<T, A, const BITS: usize> Shifts<A> for Narrow<T, BITS> {}

impl<T: Int, const BITS: usize> PartialOrd for Narrow<T, BITS> {
    fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
        Some(Ord::cmp(self, other))
    }
    fn lt(&self, other: &Self) -> bool {
        self.value < other.value
    }
    fn le(&self, other: &Self) -> bool {
        self.value <= other.value
    }
    fn gt(&self, other: &Self) -> bool {
        self.value > other.value
    }
    fn ge(&self, other: &Self) -> bool {
        self.value >= other.value
    }
}

impl<T: Int, const BITS: usize> Ord for Narrow<T, BITS> {
    fn cmp(&self, other: &Self) -> core::cmp::Ordering {
        Ord::cmp(&self.value, &other.value)
    }
    fn __less(&self, other: &Self) -> bool {
        self.value < other.value
    }
}

impl<A: Int, T: Int + Holds<A>, const FROM: usize, const BITS: usize> From<Narrow<A, FROM>>
    for Narrow<T, BITS>
{
    fn from(number: Narrow<A, FROM>) -> Self {
        Narrow {
            value: number.value as T,
        }
    }
}

impl<A: Int, T: Int, const BITS: usize> From<A> for Narrow<T, BITS> {
    fn from(value: A) -> Self {
        Narrow { value: value as T }
    }
}

impl<A: Int, T: Int, const BITS: usize> From<Narrow<T, BITS>> for A {
    fn from(number: Narrow<T, BITS>) -> A {
        number.value as A
    }
}

impl From<bool> for Narrow<u8, 1> {
    fn from(bit: bool) -> Self {
        Narrow { value: bit as u8 }
    }
}

impl From<Narrow<u8, 1>> for bool {
    fn from(bit: Narrow<u8, 1>) -> bool {
        bit.value != 0
    }
}
