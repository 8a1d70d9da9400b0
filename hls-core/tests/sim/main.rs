//! The Verilog reader, the drivers, the emitted Rust and the report.

mod drivers;
mod emitted;
mod random;
mod reader;
mod report;
