//! Turns a Rust function into Verilog that is checked, in every build, to compute the same thing.
//!
//! Put [`hls`] on the function; its page lists the options and what is generated.
//!
//! The default feature `std` brings the simulators, the models and the generated test. Without it
//! nothing needs `std`, and the generated type has only its constants.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "std")]
extern crate std;

pub mod hint;
#[cfg(feature = "std")]
mod run;
pub mod stream;

/// The seeded generator that a function named by `inputs` draws from.
pub use fastrand::Rng;
#[cfg(feature = "std")]
pub use run::{Error, Run};

#[cfg(feature = "std")]
#[doc(hidden)]
pub use hls_sim as sim;
