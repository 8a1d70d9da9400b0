//! Example kernels.

pub mod catalogue;
pub mod fields;
pub mod generators;
pub mod kernels;
pub mod polybench;
pub mod streams;

use polybench::{checksum, soft_div};
