//! The fixed-point types, and the wrappers that change what an overflow does.

use crate::outcome::Rule;
use crate::traits::{FixedSigned, FixedUnsigned};
use crate::types::extra::{Diff, Sum, Unsigned, Width};
use core::num::kinds::Int;
use core::ops::operand::Shifts;

#[derive(Hash)]
pub struct FixedPoint<B, Frac> {
    pub bits: B,
}

/// A derive would ask the same of `Frac`, and a closure would then move what Rust lets it borrow.
impl<B, Frac> Copy for FixedPoint<B, Frac> {}

impl<B, Frac> Clone for FixedPoint<B, Frac> {
    fn clone(&self) -> Self {
        *self
    }
}

#[derive(Clone, Copy, Hash)]
pub struct Wrapping<F>(pub F);

#[derive(Clone, Copy, Hash)]
pub struct Saturating<F>(pub F);

#[derive(Clone, Copy, Hash)]
pub struct Strict<F>(pub F);

/// An integer times a power of two.
pub trait Scaled {
    type Bits: Int + Copy + Default + Ord + Shifts<u32>;
    type Signed: FixedSigned;
    type Unsigned: FixedUnsigned;
    const FRAC_NBITS: u32;
    const __RULE: Rule;
    fn from_bits(bits: Self::Bits) -> Self;
    fn to_bits(self) -> Self::Bits;
}

impl<B: Int, Frac> Scaled for FixedPoint<B, Frac> {
    type Bits = B;
    type Signed = FixedPoint<B::Signed, Frac>;
    type Unsigned = FixedPoint<B::Unsigned, Frac>;
    const FRAC_NBITS: u32 = <Frac as Unsigned>::U32;
    const __RULE: Rule = Rule::AsIntegers;
    fn from_bits(bits: B) -> Self {
        FixedPoint { bits }
    }
    fn to_bits(self) -> B {
        self.bits
    }
}

impl<F: Scaled> Scaled for Wrapping<F> {
    type Bits = F::Bits;
    type Signed = F::Signed;
    type Unsigned = F::Unsigned;
    const FRAC_NBITS: u32 = F::FRAC_NBITS;
    const __RULE: Rule = Rule::Wrap;
    fn from_bits(bits: F::Bits) -> Self {
        Wrapping(F::from_bits(bits))
    }
    fn to_bits(self) -> F::Bits {
        self.0.to_bits()
    }
}

impl<F: Scaled> Scaled for Saturating<F> {
    type Bits = F::Bits;
    type Signed = F::Signed;
    type Unsigned = F::Unsigned;
    const FRAC_NBITS: u32 = F::FRAC_NBITS;
    const __RULE: Rule = Rule::Saturate;
    fn from_bits(bits: F::Bits) -> Self {
        Saturating(F::from_bits(bits))
    }
    fn to_bits(self) -> F::Bits {
        self.0.to_bits()
    }
}

impl<F: Scaled> Scaled for Strict<F> {
    type Bits = F::Bits;
    type Signed = F::Signed;
    type Unsigned = F::Unsigned;
    const FRAC_NBITS: u32 = F::FRAC_NBITS;
    const __RULE: Rule = Rule::Panic;
    fn from_bits(bits: F::Bits) -> Self {
        Strict(F::from_bits(bits))
    }
    fn to_bits(self) -> F::Bits {
        self.0.to_bits()
    }
}

impl<F: Scaled> From<F> for Wrapping<F> {
    fn from(number: F) -> Self {
        Wrapping(number)
    }
}

impl<F: Scaled> From<F> for Saturating<F> {
    fn from(number: F) -> Self {
        Saturating(number)
    }
}

impl<F: Scaled> From<F> for Strict<F> {
    fn from(number: F) -> Self {
        Strict(number)
    }
}

type Wide<B> = <B as Int>::Wide;
type SignedWide<B> = <Wide<B> as Int>::Signed;

/// The operations whose result is twice as wide, and exact.
impl<B: Int, Frac> FixedPoint<B, Frac> {
    pub fn wide_mul<R>(self, other: FixedPoint<B, R>) -> FixedPoint<B::Wide, Sum<Frac, R>> {
        FixedPoint {
            bits: (self.bits as B::Wide).wrapping_mul(other.bits as B::Wide),
        }
    }
    pub fn wide_mul_unsigned<R>(
        self,
        other: FixedPoint<B::Unsigned, R>,
    ) -> FixedPoint<B::Wide, Sum<Frac, R>> {
        FixedPoint {
            bits: (self.bits as B::Wide).wrapping_mul(other.bits as B::Wide),
        }
    }
    pub fn wide_mul_signed<R>(
        self,
        other: FixedPoint<B::Signed, R>,
    ) -> FixedPoint<SignedWide<B>, Sum<Frac, R>> {
        FixedPoint {
            bits: (self.bits as SignedWide<B>).wrapping_mul(other.bits as SignedWide<B>),
        }
    }
    pub fn wide_div<R>(
        self,
        other: FixedPoint<B, R>,
    ) -> FixedPoint<B::Wide, Diff<Sum<<B::Bytes as Width>::Count, Frac>, R>> {
        FixedPoint {
            bits: ((self.bits as B::Wide) << B::BITS) / other.bits as B::Wide,
        }
    }
}
