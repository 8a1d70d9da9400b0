//! Verilog text: the printer and the reader.

mod read;

pub use read::{ReadError, read};
