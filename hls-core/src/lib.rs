//! The compiler behind `#[hls]`. It does no I/O and keeps no global state.

pub mod analysis;
pub mod check;
pub mod device;
pub mod diagnostic;
pub mod front;
pub mod ir;
pub mod model;
pub mod opt;
pub mod options;
pub mod report;
pub mod rtl;
pub mod schedule;
pub mod verilog;
