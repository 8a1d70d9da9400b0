//! What the crate `fixed` 1.x means inside the compiler.
//!
//! One struct stands for all ten types. Its methods are in traits, so that they also serve the
//! wrappers and the bound `Fixed`; the traits that `inherent` names are in scope everywhere.

mod basic;
mod checked;
pub mod consts;
mod exact;
mod literal;
mod number;
mod operators;
mod outcome;
mod overflowing;
mod plain;
mod saturating;
mod source;
mod strict;
pub mod traits;
pub mod types;
mod unwrapped;
mod wrapping;

pub use crate::number::{Saturating, Strict, Strict as Unwrapped, Wrapping};

use crate::number::FixedPoint;

mod inherent {
    pub use crate::basic::Basic;
    pub use crate::checked::Checked;
    pub use crate::consts::Constants;
    pub use crate::number::Scaled;
    pub use crate::operators::Factor;
    pub use crate::overflowing::Overflowing;
    pub use crate::plain::Plain;
    pub use crate::saturating::Saturates;
    pub use crate::strict::Panics;
    pub use crate::unwrapped::Unwraps;
    pub use crate::wrapping::Wraps;
}

pub mod prelude {
    pub use crate::traits::{
        FromFixed, LosslessTryFrom, LosslessTryInto, LossyFrom, LossyInto, ToFixed,
    };
}

pub type FixedI8<Frac> = FixedPoint<i8, Frac>;
pub type FixedI16<Frac> = FixedPoint<i16, Frac>;
pub type FixedI32<Frac> = FixedPoint<i32, Frac>;
pub type FixedI64<Frac> = FixedPoint<i64, Frac>;
pub type FixedI128<Frac> = FixedPoint<i128, Frac>;
pub type FixedU8<Frac> = FixedPoint<u8, Frac>;
pub type FixedU16<Frac> = FixedPoint<u16, Frac>;
pub type FixedU32<Frac> = FixedPoint<u32, Frac>;
pub type FixedU64<Frac> = FixedPoint<u64, Frac>;
pub type FixedU128<Frac> = FixedPoint<u128, Frac>;
