//! Conversions between fixed-point and other numbers, and the bounds of generic code.

use crate::exact::convert;
use crate::inherent::{Basic, Checked, Overflowing, Panics, Plain, Saturates, Unwraps, Wraps};
use crate::number::{FixedPoint, Scaled};
use crate::outcome::{Outcome, rescaled, with_sign};
use crate::source::{Fits, primitive};
use core::intrinsics::shl;
use core::num::kinds::{Float, Int};
use core::ops::{
    Add, AddAssign, BitAnd, BitOr, BitXor, Div, DivAssign, Mul, MulAssign, Neg, Not, Rem,
    RemAssign, Shl, ShlAssign, Shr, ShrAssign, Sub, SubAssign,
};

pub trait Fixed:
    Basic
    + Plain
    + Checked
    + Saturates
    + Wraps
    + Overflowing
    + Panics
    + Unwraps
    + ToFixed
    + FromFixed
    + Copy
    + Default
    + Ord
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + RemAssign
    + Mul<Self::Bits, Output = Self>
    + Div<Self::Bits, Output = Self>
    + Rem<Self::Bits, Output = Self>
    + MulAssign<Self::Bits>
    + DivAssign<Self::Bits>
    + RemAssign<Self::Bits>
    + PartialOrd<i8>
    + PartialOrd<i16>
    + PartialOrd<i32>
    + PartialOrd<i64>
    + PartialOrd<i128>
    + PartialOrd<isize>
    + PartialOrd<u8>
    + PartialOrd<u16>
    + PartialOrd<u32>
    + PartialOrd<u64>
    + PartialOrd<u128>
    + PartialOrd<usize>
    + PartialOrd<f32>
    + PartialOrd<f64>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + ShlAssign<u32>
    + ShrAssign<u32>
{
    type Frac: crate::types::extra::Unsigned;
    const TRY_ONE: Option<Self> = Self::checked_from_num(1i8);
}
pub trait FixedSigned: Fixed + Neg<Output = Self> {
    const TRY_NEG_ONE: Option<Self> = Self::checked_from_num(-1i8);
}
pub trait FixedUnsigned: Fixed {}

impl<B: Int, Frac> Fixed for FixedPoint<B, Frac> {
    type Frac = Frac;
}
impl<B: core::num::kinds::Signed, Frac> FixedSigned for FixedPoint<B, Frac> {}
impl<B: core::num::kinds::Unsigned, Frac> FixedUnsigned for FixedPoint<B, Frac> {}

pub trait ToFixed {
    /// Rounded down, and whether that lost nothing.
    fn __floor<S: Scaled>(self) -> (Outcome<S>, bool);
    fn __to_scaled<S: Scaled>(self) -> Outcome<S> {
        Self::__floor::<S>(self).0
    }
    fn to_fixed<S: Scaled>(self) -> S {
        S::from_num(self)
    }
    fn checked_to_fixed<S: Scaled>(self) -> Option<S> {
        S::checked_from_num(self)
    }
    fn saturating_to_fixed<S: Scaled>(self) -> S {
        S::saturating_from_num(self)
    }
    fn wrapping_to_fixed<S: Scaled>(self) -> S {
        S::wrapping_from_num(self)
    }
    fn overflowing_to_fixed<S: Scaled>(self) -> (S, bool) {
        S::overflowing_from_num(self)
    }
    fn strict_to_fixed<S: Scaled>(self) -> S {
        S::strict_from_num(self)
    }
    fn unwrapped_to_fixed<S: Scaled>(self) -> S {
        S::strict_from_num(self)
    }
}

impl<A: Scaled> ToFixed for A {
    fn __floor<S: Scaled>(self) -> (Outcome<S>, bool) {
        (
            convert::<A, S>(self),
            self.to_bits() & !shl(!0, A::FRAC_NBITS.saturating_sub(S::FRAC_NBITS)) == 0,
        )
    }
}

impl<N: Int> ToFixed for N {
    fn __floor<S: Scaled>(self) -> (Outcome<S>, bool) {
        (
            rescaled::<N, S::Bits>(self, S::FRAC_NBITS as i32).number::<S>(),
            true,
        )
    }
}

impl ToFixed for bool {
    fn __floor<S: Scaled>(self) -> (Outcome<S>, bool) {
        ToFixed::__floor::<S>(self as u8)
    }
}

fn steps<S: Scaled>(x: f64) -> f64 {
    x * 2f64.powi(S::FRAC_NBITS as i32)
}

/// `x`, which is this whole number of steps.
fn from_steps<S: Scaled>(x: f64, whole: f64) -> Outcome<S> {
    let (size, span) = (whole.abs(), 2f64.powi(128));
    let outcome =
        with_sign::<u128, S::Bits>((size % span) as u128, whole < 0.0).or_overflowed(size >= span);
    let outcome = Outcome {
        infinite: x.is_infinite(),
        ..outcome.number::<S>()
    };
    outcome.unless(!x.is_finite(), if x.is_nan() { "NaN" } else { "infinite" })
}

impl<N: Float> ToFixed for N {
    fn __floor<S: Scaled>(self) -> (Outcome<S>, bool) {
        let steps = steps::<S>(self as f64);
        (
            from_steps::<S>(self as f64, steps.floor()),
            steps == steps.floor(),
        )
    }
    fn __to_scaled<S: Scaled>(self) -> Outcome<S> {
        from_steps::<S>(self as f64, steps::<S>(self as f64).round_ties_even())
    }
}

pub trait FromFixed {
    fn __from_scaled<S: Scaled>(number: S) -> Outcome<Self>;
    fn from_fixed<S: Scaled>(number: S) -> Self {
        number.to_num::<Self>()
    }
    fn checked_from_fixed<S: Scaled>(number: S) -> Option<Self> {
        number.checked_to_num::<Self>()
    }
    fn saturating_from_fixed<S: Scaled>(number: S) -> Self {
        number.saturating_to_num::<Self>()
    }
    fn wrapping_from_fixed<S: Scaled>(number: S) -> Self {
        number.wrapping_to_num::<Self>()
    }
    fn overflowing_from_fixed<S: Scaled>(number: S) -> (Self, bool) {
        number.overflowing_to_num::<Self>()
    }
    fn strict_from_fixed<S: Scaled>(number: S) -> Self {
        number.strict_to_num::<Self>()
    }
    fn unwrapped_from_fixed<S: Scaled>(number: S) -> Self {
        number.strict_to_num::<Self>()
    }
}

impl<A: Scaled> FromFixed for A {
    fn __from_scaled<S: Scaled>(number: S) -> Outcome<A> {
        convert::<S, A>(number)
    }
}

impl<N: Int> FromFixed for N {
    fn __from_scaled<S: Scaled>(number: S) -> Outcome<N> {
        rescaled::<S::Bits, N>(number.to_bits(), -(S::FRAC_NBITS as i32))
    }
}

impl<N: Float> FromFixed for N {
    fn __from_scaled<S: Scaled>(number: S) -> Outcome<N> {
        Outcome::exact((number.to_bits() as N as f64 / steps::<S>(1.0)) as N)
    }
}

pub trait LossyFrom<A> {
    fn lossy_from(number: A) -> Self;
}

pub trait LossyInto<B> {
    fn lossy_into(self) -> B;
}

pub trait LosslessTryFrom<A> {
    fn lossless_try_from(number: A) -> Option<Self>;
}

pub trait LosslessTryInto<B> {
    fn lossless_try_into(self) -> Option<B>;
}

impl<A: ToFixed + Fits<B, Frac>, B: Int, Frac> LossyFrom<A> for FixedPoint<B, Frac> {
    fn lossy_from(number: A) -> Self {
        Self::wrapping_from_num(number)
    }
}

impl<S: Scaled, N: core::num::kinds::Scalar> LossyFrom<S> for N {
    fn lossy_from(number: S) -> N {
        primitive(number)
    }
}

impl<A: ToFixed, S: Scaled> LosslessTryFrom<A> for S {
    fn lossless_try_from(number: A) -> Option<S> {
        S::checked_from_num(number)
    }
}

impl<S: Scaled, N: core::num::kinds::Scalar> LosslessTryFrom<S> for N {
    fn lossless_try_from(number: S) -> Option<N> {
        number.checked_to_num::<N>()
    }
}

impl<A, B: LossyFrom<A>> LossyInto<B> for A {
    fn lossy_into(self) -> B {
        <B as LossyFrom<A>>::lossy_from(self)
    }
}

impl<A, B: LosslessTryFrom<A>> LosslessTryInto<B> for A {
    fn lossless_try_into(self) -> Option<B> {
        <B as LosslessTryFrom<A>>::lossless_try_from(self)
    }
}
