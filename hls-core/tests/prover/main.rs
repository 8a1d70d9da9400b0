//! The proof engine against plain evaluation, and on the questions that the checks ask.

mod bounds;
mod division;
mod forms;
mod parities;
mod program;
mod questions;
mod verdicts;

/// The seeds to try: `0..count`, or that many times `HLS_PROVER_ROUNDS`.
fn seeds(count: u64) -> std::ops::Range<u64> {
    let rounds = std::env::var("HLS_PROVER_ROUNDS").map_or(1, |text| text.parse().unwrap());
    0..count * rounds
}
