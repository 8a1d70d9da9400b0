//! The checker. It imports nothing untrusted.

mod refusal;

pub use refusal::Refusal;
