//! Fourteen kernels in idiomatic Rust. `expert.csv` estimates the cycles of hand-written RTL.

#![allow(clippy::all)]

#[rustfmt::skip]
pub mod binary_search;
#[rustfmt::skip]
pub mod cordic;
#[rustfmt::skip]
pub mod crc32;
#[rustfmt::skip]
pub mod dot;
#[rustfmt::skip]
pub mod edit_distance;
#[rustfmt::skip]
pub mod fir;
#[rustfmt::skip]
pub mod gcd;
#[rustfmt::skip]
pub mod histogram;
#[rustfmt::skip]
pub mod insertion_sort;
#[rustfmt::skip]
pub mod matmul;
#[rustfmt::skip]
pub mod prefix_sum;
#[rustfmt::skip]
pub mod sha256_block;
#[rustfmt::skip]
pub mod sobel;
#[rustfmt::skip]
pub mod stack_vm;
