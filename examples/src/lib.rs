//! Example kernels.

pub mod catalogue;
pub mod fields;
pub mod generators;
pub mod kernels;
pub mod polybench;
pub mod streams;

// The workloads name these by `crate::` paths.
use polybench::{checksum, soft_div};
