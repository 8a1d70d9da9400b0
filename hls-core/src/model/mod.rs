//! Rust source for the software model and the simulator.
