//! Rust source to three-address code.

pub mod signature;
