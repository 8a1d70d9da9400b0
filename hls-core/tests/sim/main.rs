//! The Verilog reader, the drivers and the emitted Rust.

mod drivers;
mod emitted;
mod random;
mod reader;
