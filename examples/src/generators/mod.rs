//! Circuit generators: ordinary functions whose sizes and coefficients are known at compile time.

pub mod cordic;
pub mod fft;
