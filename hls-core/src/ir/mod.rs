//! The intermediate language and its meaning. Trusted.

mod cfg;
mod function;
mod interface;
mod op;
mod schedule;

pub use cfg::Cfg;
pub use function::*;
pub use interface::*;
pub use op::*;
pub use schedule::*;
