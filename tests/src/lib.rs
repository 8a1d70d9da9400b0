//! Shared code of the end-to-end tests.

pub mod cocotb;
