//! Sums, products and shifts that report, saturate or panic on overflow.

use crate::intrinsics::{panic, select, shr, wrapping_add, wrapping_mul, wrapping_sub};
use crate::num::kinds::{Int, Signed, Unsigned};

pub fn checked<T>((value, overflowed): (T, bool)) -> Option<T> {
    if overflowed { None } else { Some(value) }
}

/// The value, or the limit on the side on which it overflowed.
pub fn saturated<T>((value, overflowed): (T, bool), downward: bool) -> T {
    select(overflowed, select(downward, T::MIN, T::MAX), value)
}

pub fn strict<T>((value, overflowed): (T, bool), message: &str) -> T {
    if overflowed {
        panic(message);
    }
    value
}

/// The low and high halves of an unsigned product of 128 bits by 128.
fn long_product(a: u128, b: u128) -> (u128, u128) {
    let (a0, a1, b0, b1) = (a as u64 as u128, a >> 64, b as u64 as u128, b >> 64);
    let low = wrapping_mul(a0, b0);
    let first = wrapping_add(wrapping_mul(a1, b0), low >> 64);
    let second = wrapping_add(wrapping_mul(a0, b1), first as u64 as u128);
    let high = wrapping_add(
        wrapping_mul(a1, b1),
        wrapping_add(first >> 64, second >> 64),
    );
    (second << 64 | low as u64 as u128, high)
}

impl<T: Int> T {
    /// The low and high halves of the full product.
    pub fn __product(self, other: T) -> (T, T) {
        if T::BITS < 128 {
            let full = wrapping_mul(self as T::Wide, other as T::Wide);
            return (full as T, shr(full, T::BITS) as T);
        }
        let (low, high) = long_product(self as u128, other as u128);
        let excess = wrapping_add(select(self < 0, other, 0), select(other < 0, self, 0));
        (low as T, wrapping_sub(high as T, excess))
    }

    pub fn overflowing_add(self, other: T) -> (T, bool) {
        if !T::__SIGNED && T::BITS < 128 {
            let full = wrapping_add(self as T::Wide, other as T::Wide);
            return (full as T, shr(full, T::BITS) != 0);
        }
        let sum = wrapping_add(self, other);
        (
            sum,
            if T::__SIGNED {
                (sum ^ self) & (sum ^ other) < 0
            } else {
                sum < self
            },
        )
    }
    pub fn overflowing_sub(self, other: T) -> (T, bool) {
        let difference = wrapping_sub(self, other);
        (
            difference,
            if T::__SIGNED {
                (self ^ other) & (self ^ difference) < 0
            } else {
                self < other
            },
        )
    }
    pub fn overflowing_mul(self, other: T) -> (T, bool) {
        let (low, high) = self.__product(other);
        (
            low,
            high != if T::__SIGNED {
                shr(low, T::BITS - 1)
            } else {
                0
            },
        )
    }
    pub fn overflowing_neg(self) -> (T, bool) {
        (
            wrapping_sub(0, self),
            if T::__SIGNED {
                self == T::MIN
            } else {
                self != 0
            },
        )
    }
    pub fn overflowing_shl(self, amount: u32) -> (T, bool) {
        (self.wrapping_shl(amount), amount >= T::BITS)
    }
    pub fn overflowing_shr(self, amount: u32) -> (T, bool) {
        (self.wrapping_shr(amount), amount >= T::BITS)
    }
    pub fn checked_add(self, other: T) -> Option<T> {
        checked(self.overflowing_add(other))
    }
    pub fn checked_sub(self, other: T) -> Option<T> {
        checked(self.overflowing_sub(other))
    }
    pub fn checked_mul(self, other: T) -> Option<T> {
        checked(self.overflowing_mul(other))
    }
    pub fn checked_neg(self) -> Option<T> {
        checked(self.overflowing_neg())
    }
    pub fn checked_shl(self, amount: u32) -> Option<T> {
        checked(self.overflowing_shl(amount))
    }
    pub fn checked_shr(self, amount: u32) -> Option<T> {
        checked(self.overflowing_shr(amount))
    }
    pub fn saturating_add(self, other: T) -> T {
        saturated(self.overflowing_add(other), other < 0)
    }
    pub fn saturating_sub(self, other: T) -> T {
        saturated(self.overflowing_sub(other), other >= 0)
    }
    pub fn saturating_mul(self, other: T) -> T {
        saturated(self.overflowing_mul(other), self ^ other < 0)
    }
    pub fn strict_add(self, other: T) -> T {
        strict(self.overflowing_add(other), "attempt to add with overflow")
    }
    pub fn strict_sub(self, other: T) -> T {
        strict(
            self.overflowing_sub(other),
            "attempt to subtract with overflow",
        )
    }
    pub fn strict_mul(self, other: T) -> T {
        strict(
            self.overflowing_mul(other),
            "attempt to multiply with overflow",
        )
    }
    pub fn strict_neg(self) -> T {
        strict(self.overflowing_neg(), "attempt to negate with overflow")
    }
    pub fn strict_shl(self, amount: u32) -> T {
        strict(
            self.overflowing_shl(amount),
            "attempt to shift left with overflow",
        )
    }
    pub fn strict_shr(self, amount: u32) -> T {
        strict(
            self.overflowing_shr(amount),
            "attempt to shift right with overflow",
        )
    }
}

/// Corrects a result whose second operand had the other signedness, and so the wrong top bit.
fn mixed<T>((value, overflowed): (T, bool), top_bit: bool) -> (T, bool) {
    (value, overflowed ^ top_bit)
}

impl<T: Signed> T {
    pub fn overflowing_abs(self) -> (T, bool) {
        (self.wrapping_abs(), self == T::MIN)
    }
    pub fn checked_abs(self) -> Option<T> {
        checked(self.overflowing_abs())
    }
    pub fn saturating_abs(self) -> T {
        saturated(self.overflowing_abs(), false)
    }
    pub fn strict_abs(self) -> T {
        strict(self.overflowing_abs(), "attempt to negate with overflow")
    }
    pub fn saturating_neg(self) -> T {
        saturated(self.overflowing_neg(), false)
    }
    pub fn overflowing_add_unsigned(self, other: T::Unsigned) -> (T, bool) {
        mixed(self.overflowing_add(other as T), (other as T) < 0)
    }
    pub fn overflowing_sub_unsigned(self, other: T::Unsigned) -> (T, bool) {
        mixed(self.overflowing_sub(other as T), (other as T) < 0)
    }
    pub fn checked_add_unsigned(self, other: T::Unsigned) -> Option<T> {
        checked(self.overflowing_add_unsigned(other))
    }
    pub fn checked_sub_unsigned(self, other: T::Unsigned) -> Option<T> {
        checked(self.overflowing_sub_unsigned(other))
    }
    pub fn saturating_add_unsigned(self, other: T::Unsigned) -> T {
        saturated(self.overflowing_add_unsigned(other), false)
    }
    pub fn saturating_sub_unsigned(self, other: T::Unsigned) -> T {
        saturated(self.overflowing_sub_unsigned(other), true)
    }
    pub fn strict_add_unsigned(self, other: T::Unsigned) -> T {
        strict(
            self.overflowing_add_unsigned(other),
            "attempt to add with overflow",
        )
    }
    pub fn strict_sub_unsigned(self, other: T::Unsigned) -> T {
        strict(
            self.overflowing_sub_unsigned(other),
            "attempt to subtract with overflow",
        )
    }
}

impl<T: Unsigned> T {
    pub fn overflowing_add_signed(self, other: T::Signed) -> (T, bool) {
        mixed(self.overflowing_add(other as T), other < 0)
    }
    pub fn overflowing_sub_signed(self, other: T::Signed) -> (T, bool) {
        mixed(self.overflowing_sub(other as T), other < 0)
    }
    pub fn checked_add_signed(self, other: T::Signed) -> Option<T> {
        checked(self.overflowing_add_signed(other))
    }
    pub fn checked_sub_signed(self, other: T::Signed) -> Option<T> {
        checked(self.overflowing_sub_signed(other))
    }
    pub fn saturating_add_signed(self, other: T::Signed) -> T {
        saturated(self.overflowing_add_signed(other), other < 0)
    }
    pub fn saturating_sub_signed(self, other: T::Signed) -> T {
        saturated(self.overflowing_sub_signed(other), other >= 0)
    }
    pub fn strict_add_signed(self, other: T::Signed) -> T {
        strict(
            self.overflowing_add_signed(other),
            "attempt to add with overflow",
        )
    }
    pub fn strict_sub_signed(self, other: T::Signed) -> T {
        strict(
            self.overflowing_sub_signed(other),
            "attempt to subtract with overflow",
        )
    }
    pub fn checked_signed_diff(self, other: T) -> Option<T::Signed> {
        let difference = wrapping_sub(self, other) as T::Signed;
        checked(mixed((difference, self < other), difference < 0))
    }
    pub fn carrying_add(self, other: T, carry: bool) -> (T, bool) {
        if T::BITS < 128 {
            let full = wrapping_add(
                wrapping_add(self as T::Wide, other as T::Wide),
                carry as T::Wide,
            );
            return (full as T, shr(full, T::BITS) != 0);
        }
        let sum = wrapping_add(wrapping_add(self, other), carry as T);
        (sum, select(carry, sum <= self, sum < self))
    }
    pub fn borrowing_sub(self, other: T, borrow: bool) -> (T, bool) {
        let (difference, carry) = self.carrying_add(!other, !borrow);
        (difference, !carry)
    }
    pub fn carrying_mul(self, other: T, carry: T) -> (T, T) {
        self.carrying_mul_add(other, carry, 0)
    }
    pub fn carrying_mul_add(self, other: T, carry: T, add: T) -> (T, T) {
        let (low, high) = self.__product(other);
        let (low, first) = low.overflowing_add(carry);
        let (low, second) = low.overflowing_add(add);
        (
            low,
            wrapping_add(wrapping_add(high, first as T), second as T),
        )
    }
}
