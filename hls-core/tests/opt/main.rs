//! The optimiser's passes, and the check that follows each.

mod passes;
mod wrong;
