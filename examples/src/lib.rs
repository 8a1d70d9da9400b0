//! Example kernels.

pub mod streams;
