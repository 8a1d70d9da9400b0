//! The `#[hls]` attribute.
