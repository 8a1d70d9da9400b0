//! Turns a Rust function into Verilog that is checked, in every build, to compute the same thing.
//!
//! Put [`hls`] on the function; its page lists the options and what is generated.
//!
//! The default feature `std` brings the simulators, the models and the generated test. Without it
//! nothing needs `std`, and the generated type has only its constants.

#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod axi_lite;
#[cfg(feature = "std")]
#[allow(missing_docs)]
mod cosim;
#[cfg(feature = "std")]
#[allow(missing_docs)]
mod design;
pub mod hint;
#[cfg(feature = "std")]
#[allow(missing_docs)]
mod layout;
#[cfg(feature = "std")]
mod run;
pub mod stream;
#[cfg(feature = "std")]
#[allow(missing_docs)]
mod value;

/// The seeded generator that a function named by `inputs` draws from.
pub use fastrand::Rng;
pub use hls_macro::hls;
#[cfg(feature = "std")]
pub use run::{Error, Run};

#[cfg(feature = "std")]
#[doc(hidden)]
pub use hls_sim as sim;

/// What generated code names.
#[cfg(feature = "std")]
#[doc(hidden)]
pub mod generated {
    pub use crate::cosim::Test;
    pub use crate::design::{Argument, Check, Design, Engine, Passing, cycles, finished};
    pub use crate::layout::{Layout, Record};
    pub use crate::value::Value;
}

/// Keeps generated items that need `std`; the attribute cannot see this crate's features.
#[cfg(feature = "std")]
#[doc(hidden)]
#[macro_export]
macro_rules! with_std {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "std"))]
#[doc(hidden)]
#[macro_export]
macro_rules! with_std {
    ($($items:tt)*) => {};
}
