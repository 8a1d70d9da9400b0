//! What a simulated call gives back.

use std::fmt;

/// A call that returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run<T> {
    /// What the function returns.
    pub result: T,
    /// From the first cycle with `ap_start` high to the one with `ap_done` high, both included.
    pub cycles: u64,
}

/// Why a simulated call did not return.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The hardware reported a panic.
    Panicked {
        /// The value of `ap_panic`.
        check: u16,
        /// Rust's message, without run-time values.
        message: &'static str,
        /// The check's `file:line`.
        place: &'static str,
        /// The cycles that the call took.
        cycles: u64,
    },
    /// The call was still running after `HLS_CYCLE_LIMIT` cycles, which are given.
    CycleLimit(u64),
    /// The call waits for a beat, and its input stream is empty.
    Starved,
    /// The simulator could not run, or the hardware broke the rules of a port.
    Simulator(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panicked {
                check,
                message,
                place,
                ..
            } => write!(f, "{message} (at {place}, ap_panic = {check})"),
            Self::CycleLimit(limit) => write!(
                f,
                "the call did not finish in {limit} cycles; raise HLS_CYCLE_LIMIT if it needs more"
            ),
            Self::Starved => {
                f.write_str("the call waits on an empty input stream; give it at least one beat")
            }
            Self::Simulator(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}
