//! Kernels with AXI4-Stream ports. Each takes a beat in every cycle.

pub mod low_pass;
pub mod packet_crc;
pub mod run_length;
pub mod video_blur;
