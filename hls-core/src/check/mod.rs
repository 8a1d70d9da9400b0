//! The checker. It imports nothing untrusted.

mod refusal;
mod terms;

pub use refusal::Refusal;
pub use terms::{Array, Term, Terms, Verdict};
