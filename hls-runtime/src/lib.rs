//! Runtime support for `#[hls]`.
