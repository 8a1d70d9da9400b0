//! What `hls_runtime` means inside the compiler.

pub mod hint {
    pub use core::intrinsics::{ii, partition, unroll, unroll_fully};
}

pub mod stream;
