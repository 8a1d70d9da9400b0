//! Which integers convert to a fixed-point type, as far as that decides the type of a literal.
//!
//! With few whole bits, only `u8` or only `i8` does. Otherwise there are several, and rustc has
//! made sure that the program's is among them.

use crate::number::{FixedPoint, Scaled};
use crate::types::extra::{Diff, U0, U1, U8, U15, Width};
use core::num::kinds::{Int, Signed, Unsigned};

/// `U1` if the type has no more than `Most` whole bits, and else `U0`.
type HasFew<B, Frac, Most> = Diff<U1, Diff<Diff<<<B as Int>::Bytes as Width>::Count, Frac>, Most>>;

pub trait Fits<B, Frac> {}

impl<N: Source<B, HasFew<B, Frac, U8>>, B: Signed, Frac> Fits<B, Frac> for N {}
impl<N: Source<B, HasFew<B, Frac, U15>>, B: Unsigned, Frac> Fits<B, Frac> for N {}

trait Source<B, Few> {}

impl<N, B> Source<B, U0> for N {}
impl<B: Signed> Source<B, U1> for i8 {}
impl<B: Unsigned> Source<B, U1> for u8 {}
impl<B> Source<B, U1> for bool {}
impl<A, Frac, B> Source<B, U1> for FixedPoint<A, Frac> {}

/// The other way. An integer that is too narrow is the default of a variable whose type rustc has
/// taken from the only impl, which is for 128 bits.
pub fn primitive<S: Scaled, N>(number: S) -> N {
    let is_integer = 0.5f64 as N == 0u8 as N;
    if is_integer && (size_of::<N>() as u32 * 8) < S::INT_NBITS {
        core::intrinsics::refuse(
            "the type of this conversion's result follows only from the width of its operand",
            "write the type, as in `i128::from(..)`",
        );
    }
    number.wrapping_to_num::<N>()
}
