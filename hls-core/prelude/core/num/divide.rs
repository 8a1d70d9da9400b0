//! Every way to divide two integers.

use crate::intrinsics::{
    is_static, panic, select, shr, unchecked_div, unchecked_rem, wrapping_add, wrapping_sub,
};
use crate::num::kinds::{Int, Unsigned};
use crate::num::overflow::{saturated, strict};

const DIVIDE_BY_ZERO: &str = "attempt to divide by zero";
const REMAINDER_BY_ZERO: &str = "attempt to calculate the remainder with a divisor of zero";
const DIVIDE_OVERFLOW: &str = "attempt to divide with overflow";
const REMAINDER_OVERFLOW: &str = "attempt to calculate the remainder with overflow";

fn nonzero<T>(divisor: T, message: &str) -> T {
    if divisor == 0 {
        panic(message);
    }
    divisor
}

fn overflows<T>(a: T, b: T) -> bool {
    T::__SIGNED && (a == T::MIN) & (b == !0)
}

fn defined<T>(a: T, b: T) -> bool {
    (b != 0) & !overflows(a, b)
}

fn is_known_power<T>(b: T) -> bool {
    is_static(b) && b > 0 && b & (b - 1) == 0
}

fn quotient<T: Int>(a: T, b: T) -> T {
    (unchecked_div(a.__magnitude(), b.__magnitude()) as T).__negated_if(a ^ b < 0)
}

fn remainder<T: Int>(a: T, b: T) -> T {
    (unchecked_rem(a.__magnitude(), b.__magnitude()) as T).__negated_if(a < 0)
}

/// All ones for a negative `a`. Below zero, `!a` counts from the other end of each period.
fn fold<T>(a: T) -> T {
    if T::__SIGNED { shr(a, T::BITS - 1) } else { 0 }
}

fn euclid_quotient<T: Int>(a: T, b: T) -> T {
    if is_known_power(b) {
        return shr(a, b.trailing_zeros());
    }
    let folded = unchecked_div((a ^ fold(a)) as T::Unsigned, b.__magnitude()) as T;
    (folded ^ fold(a)).__negated_if(b < 0)
}

fn euclid_remainder<T: Int>(a: T, b: T) -> T {
    if is_known_power(b) {
        return a & (b - 1);
    }
    let folded = unchecked_rem((a ^ fold(a)) as T::Unsigned, b.__magnitude());
    select(a < 0, wrapping_add(b.__magnitude(), !folded), folded) as T
}

impl<T: Int> T {
    pub fn wrapping_div(self, other: T) -> T {
        quotient(self, nonzero(other, DIVIDE_BY_ZERO))
    }
    pub fn wrapping_rem(self, other: T) -> T {
        remainder(self, nonzero(other, REMAINDER_BY_ZERO))
    }
    pub fn wrapping_div_euclid(self, other: T) -> T {
        euclid_quotient(self, nonzero(other, DIVIDE_BY_ZERO))
    }
    pub fn wrapping_rem_euclid(self, other: T) -> T {
        euclid_remainder(self, nonzero(other, REMAINDER_BY_ZERO))
    }
    pub fn overflowing_div(self, other: T) -> (T, bool) {
        (self.wrapping_div(other), overflows(self, other))
    }
    pub fn overflowing_rem(self, other: T) -> (T, bool) {
        (self.wrapping_rem(other), overflows(self, other))
    }
    pub fn overflowing_div_euclid(self, other: T) -> (T, bool) {
        (self.wrapping_div_euclid(other), overflows(self, other))
    }
    pub fn overflowing_rem_euclid(self, other: T) -> (T, bool) {
        (self.wrapping_rem_euclid(other), overflows(self, other))
    }
    pub fn checked_div(self, other: T) -> Option<T> {
        defined(self, other).then(|| quotient(self, other))
    }
    pub fn checked_rem(self, other: T) -> Option<T> {
        defined(self, other).then(|| remainder(self, other))
    }
    pub fn checked_div_euclid(self, other: T) -> Option<T> {
        defined(self, other).then(|| euclid_quotient(self, other))
    }
    pub fn checked_rem_euclid(self, other: T) -> Option<T> {
        defined(self, other).then(|| euclid_remainder(self, other))
    }
    pub fn saturating_div(self, other: T) -> T {
        saturated(self.overflowing_div(other), false)
    }
    pub fn strict_div(self, other: T) -> T {
        self / other
    }
    pub fn strict_rem(self, other: T) -> T {
        self % other
    }
    pub fn strict_div_euclid(self, other: T) -> T {
        self.div_euclid(other)
    }
    pub fn strict_rem_euclid(self, other: T) -> T {
        self.rem_euclid(other)
    }
    pub fn div_euclid(self, other: T) -> T {
        strict(self.overflowing_div_euclid(other), DIVIDE_OVERFLOW)
    }
    pub fn rem_euclid(self, other: T) -> T {
        strict(self.overflowing_rem_euclid(other), REMAINDER_OVERFLOW)
    }
}

impl<T: Unsigned> T {
    pub fn div_ceil(self, other: T) -> T {
        wrapping_add(self / other, (unchecked_rem(self, other) != 0) as T)
    }
    pub fn is_multiple_of(self, other: T) -> bool {
        if other == 0 {
            self == 0
        } else {
            unchecked_rem(self, other) == 0
        }
    }
    pub fn next_multiple_of(self, other: T) -> T {
        self + shortfall(self, nonzero(other, REMAINDER_BY_ZERO))
    }
    pub fn checked_next_multiple_of(self, other: T) -> Option<T> {
        if other == 0 {
            None
        } else {
            self.checked_add(shortfall(self, other))
        }
    }
}

/// How far `a` is from the next multiple of `b`.
fn shortfall<T>(a: T, b: T) -> T {
    let rest = unchecked_rem(a, b);
    select(rest == 0, 0, wrapping_sub(b, rest))
}
