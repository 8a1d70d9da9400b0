//! Numbers. The methods of the primitive types are spread over files so that few are parsed.

mod bits;
mod bool;
mod divide;
mod float;
mod int;
mod kinds;
mod lossless;
mod lossy;
mod modules;
mod nonzero;
mod overflow;
mod powers;
mod wrappers;

pub use self::nonzero::{
    NonZero, NonZeroI8, NonZeroI16, NonZeroI32, NonZeroI64, NonZeroI128, NonZeroIsize, NonZeroU8,
    NonZeroU16, NonZeroU32, NonZeroU64, NonZeroU128, NonZeroUsize,
};
pub use self::wrappers::{Saturating, Wrapping};
pub use crate::str::parse::{IntErrorKind, ParseIntError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TryFromIntError(pub ());
