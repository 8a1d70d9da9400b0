//! Eighteen PolyBench workloads, with the data and sizes on which Vericert and Bambu are compared.

#![allow(clippy::all)]

#[rustfmt::skip]
pub mod adi;
#[rustfmt::skip]
pub mod atax;
#[rustfmt::skip]
pub mod checksum;
#[rustfmt::skip]
pub mod cholesky;
#[rustfmt::skip]
pub mod doitgen;
#[rustfmt::skip]
pub mod durbin;
#[rustfmt::skip]
pub mod floyd_warshall;
#[rustfmt::skip]
pub mod gemm;
#[rustfmt::skip]
pub mod gemver;
#[rustfmt::skip]
pub mod gesummv;
#[rustfmt::skip]
pub mod heat_3d;
#[rustfmt::skip]
pub mod jacobi_1d;
#[rustfmt::skip]
pub mod ludcmp;
#[rustfmt::skip]
pub mod mm2;
#[rustfmt::skip]
pub mod mvt;
#[rustfmt::skip]
pub mod seidel_2d;
#[rustfmt::skip]
pub mod soft_div;
#[rustfmt::skip]
pub mod symm;
#[rustfmt::skip]
pub mod syrk;
#[rustfmt::skip]
pub mod trmm;
