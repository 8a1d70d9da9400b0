//! The methods of `f32` and `f64`, whose values are all known at compile time.

use crate::cmp::Ordering;
use crate::intrinsics::{fma, libm1, libm2, transmute};
use crate::num::kinds::{Float, Int};

impl f32 {
    pub const MANTISSA_DIGITS: u32 = 24;
    pub const MAX_EXP: i32 = 128;
    pub const DIGITS: u32 = 6;
    pub const MAX_10_EXP: i32 = 38;
}

impl f64 {
    pub const MANTISSA_DIGITS: u32 = 53;
    pub const MAX_EXP: i32 = 1024;
    pub const DIGITS: u32 = 15;
    pub const MAX_10_EXP: i32 = 308;
}

impl<T: Float> T {
    pub const RADIX: u32 = 2;
    pub const MIN_EXP: i32 = 3 - T::MAX_EXP;
    pub const MIN_10_EXP: i32 = 1 - T::MAX_10_EXP;
    pub const INFINITY: T = 1.0 / 0.0;
    pub const NEG_INFINITY: T = -1.0 / 0.0;
    pub const NAN: T = T::from_bits(T::INFINITY.to_bits() | 1 << (T::MANTISSA_DIGITS - 2));
    pub const MAX: T = T::from_bits(T::INFINITY.to_bits() - 1);
    pub const MIN: T = -T::MAX;
    pub const MIN_POSITIVE: T = T::from_bits(1 << (T::MANTISSA_DIGITS - 1));
    pub const EPSILON: T = 1.0 / (1u64 << (T::MANTISSA_DIGITS - 1)) as T;

    pub fn to_bits(self) -> T::Bits {
        transmute::<T, T::Bits>(self)
    }
    pub fn from_bits(bits: T::Bits) -> T {
        transmute::<T::Bits, T>(bits)
    }
    pub fn to_be_bytes(self) -> <T::Bits as Int>::Bytes {
        self.to_bits().to_be_bytes()
    }
    pub fn from_be_bytes(bytes: <T::Bits as Int>::Bytes) -> T {
        T::from_bits(<T::Bits>::from_be_bytes(bytes))
    }
    pub fn to_le_bytes(self) -> <T::Bits as Int>::Bytes {
        self.to_bits().to_le_bytes()
    }
    pub fn from_le_bytes(bytes: <T::Bits as Int>::Bytes) -> T {
        T::from_bits(<T::Bits>::from_le_bytes(bytes))
    }
    pub fn to_ne_bytes(self) -> <T::Bits as Int>::Bytes {
        self.to_bits().to_ne_bytes()
    }
    pub fn from_ne_bytes(bytes: <T::Bits as Int>::Bytes) -> T {
        T::from_bits(<T::Bits>::from_ne_bytes(bytes))
    }
    pub fn is_nan(self) -> bool {
        self != self
    }
    pub fn is_infinite(self) -> bool {
        self.abs() == T::INFINITY
    }
    pub fn is_finite(self) -> bool {
        self.abs() < T::INFINITY
    }
    pub fn is_normal(self) -> bool {
        self.is_finite() && self.abs() >= T::MIN_POSITIVE
    }
    pub fn is_subnormal(self) -> bool {
        self != 0.0 && self.abs() < T::MIN_POSITIVE
    }
    pub fn is_sign_negative(self) -> bool {
        (self.to_bits().cast_signed()) < 0
    }
    pub fn is_sign_positive(self) -> bool {
        !self.is_sign_negative()
    }
    pub fn abs(self) -> T {
        libm1("fabs", self)
    }
    pub fn signum(self) -> T {
        if self.is_nan() {
            self
        } else {
            libm2("copysign", 1.0, self)
        }
    }
    pub fn copysign(self, sign: T) -> T {
        libm2("copysign", self, sign)
    }
    pub fn next_up(self) -> T {
        if self.is_nan() || self == T::INFINITY {
            self
        } else if self < 0.0 {
            T::from_bits(self.to_bits() - 1)
        } else {
            T::from_bits(self.abs().to_bits() + 1)
        }
    }
    pub fn next_down(self) -> T {
        -(-self).next_up()
    }
    pub fn floor(self) -> T {
        libm1("floor", self)
    }
    pub fn ceil(self) -> T {
        libm1("ceil", self)
    }
    pub fn round(self) -> T {
        libm1("round", self)
    }
    pub fn round_ties_even(self) -> T {
        libm1("rint", self)
    }
    pub fn trunc(self) -> T {
        libm1("trunc", self)
    }
    pub fn fract(self) -> T {
        self - self.trunc()
    }
    pub fn recip(self) -> T {
        1.0 / self
    }
    pub fn max(self, other: T) -> T {
        if self < other || self.is_nan() {
            other
        } else {
            self
        }
    }
    pub fn min(self, other: T) -> T {
        if other < self || self.is_nan() {
            other
        } else {
            self
        }
    }
    pub fn clamp(self, min: T, max: T) -> T {
        if !(min <= max) {
            panic!("min > max, or either was NaN");
        }
        if self < min {
            min
        } else if self > max {
            max
        } else {
            self
        }
    }
    pub fn midpoint(self, other: T) -> T {
        let sum = self + other;
        if sum.is_finite() {
            sum / 2.0
        } else {
            self / 2.0 + other / 2.0
        }
    }
    pub fn total_cmp(&self, other: &T) -> Ordering {
        Ord::cmp(&rank(*self), &rank(*other))
    }
    pub fn mul_add(self, factor: T, addend: T) -> T {
        fma(self, factor, addend)
    }
    pub fn div_euclid(self, other: T) -> T {
        let whole = (self / other).trunc();
        if self % other < 0.0 {
            whole - other.signum()
        } else {
            whole
        }
    }
    pub fn rem_euclid(self, other: T) -> T {
        let rest = self % other;
        if rest < 0.0 { rest + other.abs() } else { rest }
    }
    pub fn to_degrees(self) -> T {
        self * (180.0 / crate::f64::consts::PI) as T
    }
    pub fn to_radians(self) -> T {
        self * (crate::f64::consts::PI as T / 180.0)
    }
    /// By squaring, from the lowest bit of the exponent, which is how the host rounds.
    pub fn powi(self, exponent: i32) -> T {
        let product = squarings(1.0, self, exponent.unsigned_abs());
        if exponent < 0 { 1.0 / product } else { product }
    }
    pub fn powf(self, exponent: T) -> T {
        libm2("pow", self, exponent)
    }
    pub fn sqrt(self) -> T {
        libm1("sqrt", self)
    }
    pub fn cbrt(self) -> T {
        libm1("cbrt", self)
    }
    pub fn hypot(self, other: T) -> T {
        libm2("hypot", self, other)
    }
    pub fn exp(self) -> T {
        libm1("exp", self)
    }
    pub fn exp2(self) -> T {
        libm1("exp2", self)
    }
    pub fn exp_m1(self) -> T {
        libm1("expm1", self)
    }
    pub fn ln(self) -> T {
        libm1("log", self)
    }
    pub fn ln_1p(self) -> T {
        libm1("log1p", self)
    }
    pub fn log(self, base: T) -> T {
        self.ln() / base.ln()
    }
    pub fn log2(self) -> T {
        libm1("log2", self)
    }
    pub fn log10(self) -> T {
        libm1("log10", self)
    }
    pub fn sin(self) -> T {
        libm1("sin", self)
    }
    pub fn cos(self) -> T {
        libm1("cos", self)
    }
    pub fn sin_cos(self) -> (T, T) {
        (self.sin(), self.cos())
    }
    pub fn tan(self) -> T {
        libm1("tan", self)
    }
    pub fn asin(self) -> T {
        libm1("asin", self)
    }
    pub fn acos(self) -> T {
        libm1("acos", self)
    }
    pub fn atan(self) -> T {
        libm1("atan", self)
    }
    pub fn atan2(self, x: T) -> T {
        libm2("atan2", self, x)
    }
    pub fn sinh(self) -> T {
        libm1("sinh", self)
    }
    pub fn cosh(self) -> T {
        libm1("cosh", self)
    }
    pub fn tanh(self) -> T {
        libm1("tanh", self)
    }
    pub fn asinh(self) -> T {
        libm1("asinh", self)
    }
    pub fn acosh(self) -> T {
        libm1("acosh", self)
    }
    pub fn atanh(self) -> T {
        libm1("atanh", self)
    }
}

fn squarings<T>(product: T, base: T, exponent: u32) -> T {
    if exponent == 0 {
        return product;
    }
    squarings(
        if exponent & 1 == 1 {
            product * base
        } else {
            product
        },
        base * base,
        exponent / 2,
    )
}

/// An integer that orders as IEEE 754's total order does.
fn rank<T>(x: T) -> i128 {
    let magnitude = x.abs().to_bits() as i128;
    if x.is_sign_negative() {
        !magnitude
    } else {
        magnitude
    }
}
