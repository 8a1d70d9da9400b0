//! The optimiser's passes, and the check that follows each.

#[path = "../faults/corpus.rs"]
mod corpus;
mod exits;
mod passes;
mod proofs;
mod wrong;
