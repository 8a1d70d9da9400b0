//! Powers, roots and logarithms of integers. Every loop here has a constant bound.

use crate::intrinsics::{
    is_static, overflow_checks, select, shl, shr, wrapping_add, wrapping_mul, wrapping_sub,
};
use crate::num::kinds::{Int, Signed};
use crate::num::overflow::{checked, saturated, strict};

/// `base` to the power `exponent`, where `multiply` is one of the kinds of product.
fn power<T, F: Fn(T, T) -> T>(mut base: T, mut exponent: u32, mut multiply: F) -> T {
    if is_static(exponent) {
        return fixed_power(base, exponent, &mut multiply);
    }
    let mut result: T = 1;
    for _ in 0..u32::BITS {
        result = multiply(result, select(exponent & 1 == 1, base, 1));
        exponent >>= 1;
        if exponent == 0 {
            break;
        }
        base = multiply(base, base);
    }
    result
}

fn fixed_power<T, F: Fn(T, T) -> T>(base: T, exponent: u32, multiply: &mut F) -> T {
    if exponent <= 1 {
        return if exponent == 0 { 1 } else { base };
    }
    let root = fixed_power(base, exponent / 2, multiply);
    let square = (*multiply)(root, root);
    if exponent & 1 == 1 {
        (*multiply)(square, base)
    } else {
        square
    }
}

/// How many of `power`, `power * base` and so on are at most `x`.
fn powers_up_to<T>(x: T, power: T, base: T) -> u32 {
    let higher = if power <= T::MAX / base {
        powers_up_to(x, power * base, base)
    } else {
        0
    };
    wrapping_add((x >= power) as u32, higher)
}

fn logarithm<T>(x: T, base: T) -> u32 {
    if is_static(base) {
        return if base == 2 {
            (x | 1).leading_zeros() ^ (T::BITS - 1)
        } else {
            powers_up_to(x, base, base)
        };
    }
    let mut power = base;
    for log in 0..T::BITS {
        if power > x {
            return log;
        }
        let (higher, overflowed) = power.overflowing_mul(base);
        if overflowed {
            return wrapping_add(log, 1);
        }
        power = higher;
    }
    0
}

/// One bit of the root a step, from the top.
fn square_root<T>(x: T) -> T {
    let (mut rest, mut root, mut bit): (T, T, T) = (x, 0, shl(1, T::BITS - 2));
    for _ in 0..T::BITS / 2 {
        let trial = root | bit;
        let fits = rest >= trial;
        rest = select(fits, wrapping_sub(rest, trial), rest);
        root = shr(root, 1) | select(fits, bit, 0);
        bit = shr(bit, 2);
    }
    root
}

impl<T: Int> T {
    pub fn pow(self, exponent: u32) -> T {
        if overflow_checks() {
            power(self, exponent, |a: T, b: T| a * b)
        } else {
            self.wrapping_pow(exponent)
        }
    }
    pub fn wrapping_pow(self, exponent: u32) -> T {
        if is_static(self) && self > 1 && self & (self - 1) == 0 {
            let amount = wrapping_mul(exponent & (T::BITS - 1), self.trailing_zeros());
            return select(exponent < T::BITS, shl(1, amount), 0);
        }
        power(self, exponent, |a: T, b: T| wrapping_mul(a, b))
    }
    pub fn overflowing_pow(self, exponent: u32) -> (T, bool) {
        let mut overflowed = false;
        let result = power(self, exponent, |a: T, b: T| {
            let (product, too_large) = a.overflowing_mul(b);
            overflowed |= too_large;
            product
        });
        (result, overflowed)
    }
    pub fn checked_pow(self, exponent: u32) -> Option<T> {
        checked(self.overflowing_pow(exponent))
    }
    pub fn saturating_pow(self, exponent: u32) -> T {
        saturated(
            self.overflowing_pow(exponent),
            (self < 0) & (exponent & 1 == 1),
        )
    }
    pub fn strict_pow(self, exponent: u32) -> T {
        strict(
            self.overflowing_pow(exponent),
            "attempt to multiply with overflow",
        )
    }
    pub fn isqrt(self) -> T {
        if self < 0 {
            panic!("argument of integer square root cannot be negative");
        }
        square_root(self as T::Unsigned) as T
    }
    pub fn checked_ilog(self, base: T) -> Option<u32> {
        ((self > 0) & (base > 1)).then(|| logarithm(self, base))
    }
    pub fn checked_ilog2(self) -> Option<u32> {
        self.checked_ilog(2)
    }
    pub fn checked_ilog10(self) -> Option<u32> {
        self.checked_ilog(10)
    }
    pub fn ilog(self, base: T) -> u32 {
        if base < 2 {
            panic!("base of integer logarithm must be at least 2");
        }
        if self <= 0 {
            panic!("argument of integer logarithm must be positive");
        }
        logarithm(self, base)
    }
    pub fn ilog2(self) -> u32 {
        self.ilog(2)
    }
    pub fn ilog10(self) -> u32 {
        self.ilog(10)
    }
}

impl<T: Signed> T {
    pub fn checked_isqrt(self) -> Option<T> {
        (self >= 0).then(|| square_root(self as T::Unsigned) as T)
    }
}
