//! Rust source to three-address code.

pub mod prelude;
pub mod request;
pub mod signature;
pub mod tree;
pub mod ty;
pub mod types;
