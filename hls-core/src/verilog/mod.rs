//! Verilog text: the printer and the reader.

mod print;
mod read;

pub use print::print;
pub use read::{ReadError, read};
