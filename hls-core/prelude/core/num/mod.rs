//! Numbers. The methods of the primitive types are spread over files so that few are parsed.

pub mod bits;
pub mod bool;
pub mod divide;
pub mod float;
pub mod int;
pub mod kinds;
pub mod lossless;
pub mod lossy;
pub mod modules;
pub mod nonzero;
pub mod overflow;
pub mod powers;
pub mod wrappers;

pub use self::nonzero::{
    NonZero, NonZeroI8, NonZeroI16, NonZeroI32, NonZeroI64, NonZeroI128, NonZeroIsize, NonZeroU8,
    NonZeroU16, NonZeroU32, NonZeroU64, NonZeroU128, NonZeroUsize,
};
pub use self::wrappers::{Saturating, Wrapping};
pub use crate::str::parse::{IntErrorKind, ParseIntError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TryFromIntError(pub ());
