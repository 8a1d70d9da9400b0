//! The checker. It imports nothing untrusted.

mod bound;
mod chain;
mod expr;
mod facts;
mod pass;
mod refusal;
pub mod schedule;
mod symbolic;
mod terms;
pub mod verilog;

pub use bound::{Bound, Fall, Rank, Ranks, Route, Stride};
pub use chain::Chain;
pub use expr::Expr;
pub use facts::{Claim, Facts};
pub use pass::{Cut, Side, Wait, Witness};
pub use refusal::Refusal;
pub use schedule::Scheduled;
pub use symbolic::Symbolic;
pub use terms::{Array, Term, Terms, Verdict, lemmas};
pub use verilog::Proved;
