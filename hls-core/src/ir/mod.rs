//! The intermediate language and its meaning. Trusted.

mod cfg;
mod function;
mod interface;
mod interpret;
mod live;
mod machine;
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
pub use machine::{Machine, START, State, StateData};
pub use op::*;
pub use parse::parse;
pub use ports::*;
pub use schedule::*;
pub use verify::{Flaw, verify};
