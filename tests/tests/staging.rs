//! The FFT, in textbook form and over an abstract domain.

#![allow(clippy::all)]

#[rustfmt::skip]
#[path = "../cases/staging/fft.rs"]
pub mod fft;
#[rustfmt::skip]
#[path = "../cases/staging/fft_staged.rs"]
pub mod fft_staged;
