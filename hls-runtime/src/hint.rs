//! Hints to the compiler. In software they do nothing, and in hardware they never change a result.
//!
//! They are ordinary functions, so they also work in helpers.

/// As a loop's first statement: puts `copies` iterations side by side.
#[inline(always)]
pub const fn unroll(copies: u32) {
    let _ = copies;
}

/// As a loop's first statement: replaces the loop by all its iterations.
#[inline(always)]
pub const fn unroll_fully() {}

/// As a loop's first statement: starts an iteration every `cycles` cycles.
#[inline(always)]
pub const fn ii(cycles: u32) {
    let _ = cycles;
}

/// After the `let` of a local array: spreads it over `banks` memories.
#[inline(always)]
pub const fn partition<T: ?Sized>(array: &T, banks: u32) {
    let _ = (array, banks);
}
