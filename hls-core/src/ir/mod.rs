//! The intermediate language and its meaning. Trusted.

mod cfg;
mod function;
mod interface;
mod interpret;
mod live;
pub mod netlist;
mod op;
mod parse;
mod ports;
mod print;
mod schedule;
mod verify;

pub use cfg::Cfg;
pub use function::*;
pub use interface::*;
pub use interpret::{Ending, interpret};
pub use live::live_out;
pub use op::*;
pub use parse::parse;
pub use ports::*;
pub use schedule::*;
pub use verify::{Flaw, verify};
