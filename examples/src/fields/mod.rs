//! Kernels from other fields, written as ordinary Rust with no thought for the hardware.

pub mod adpcm;
pub mod calculator;
pub mod chacha;
pub mod classifier;
pub mod knight_moves;
pub mod minimisers;
pub mod order_book;
pub mod packet_filter;
pub mod rasteriser;
pub mod reed_solomon;
pub mod shortest_paths;
pub mod viterbi;
