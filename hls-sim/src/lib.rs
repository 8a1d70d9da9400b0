//! Drives the hardware that `#[hls]` makes, bit by bit. Users reach it through `hls-runtime`.

mod bench;
mod call;

pub use bench::{Bench, Simulator};
pub use call::{Call, Ending, Model, Outcome};
