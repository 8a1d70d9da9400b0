//! What the crate `arbitrary-int` 2.x means inside the compiler. One struct stands for both kinds.

mod aliases;
mod bytes;
mod narrow;
pub mod traits;

pub use crate::aliases::*;

pub type UInt<T, const BITS: usize> = narrow::Narrow<T, BITS>;
pub type Int<T, const BITS: usize> = narrow::Narrow<T, BITS>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TryNewError;

pub mod prelude {
    pub use crate::aliases::*;
    pub use crate::traits::{BuiltinInteger, Integer, SignedInteger, UnsignedInteger};
    pub use crate::{Int, TryNewError, UInt};
}
