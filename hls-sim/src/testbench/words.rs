//! Calls and outcomes as a list of 128-bit words.
//!
//! First comes the number of calls. Then, for each: whether it may overlap the one before, its
//! values, and unless it overlaps, each RAM's lanes and each stream's length and lanes.

use crate::layout::{Handshake, Kind, Layout};
use crate::{Call, Ending, Outcome};

/// The length of an output stream whose beats are not compared.
const UNCHECKED: u128 = u32::MAX as u128;

/// The calls, then all that `tb$put` should get.
pub fn with_outcomes(layout: &Layout, all: &[Call], expected: &[Outcome]) -> Vec<u128> {
    let mut words = calls(layout, all, expected);
    for (call, outcome) in all.iter().zip(expected) {
        add_outcome(layout, call, outcome, &mut words);
    }
    words
}

/// Without `expected`, no beats are compared.
pub fn calls(layout: &Layout, calls: &[Call], expected: &[Outcome]) -> Vec<u128> {
    let mut words = vec![calls.len() as u128];
    for (index, call) in calls.iter().enumerate() {
        let pipelined = matches!(layout.handshake, Handshake::Every(_));
        let overlaps = pipelined && index > 0 && call.memories == calls[index - 1].memories;
        let returned = expected
            .get(index)
            .filter(|it| matches!(it.ending, Ending::Returned(_)));
        words.push(overlaps.into());
        words.extend(&call.values);
        for (position, memory) in layout.memories.iter().enumerate().filter(|_| !overlaps) {
            let given = &call.memories[position][..];
            let (length, lanes) = match (memory.kind, returned) {
                (Kind::Ram { .. }, _) => (None, given),
                (Kind::Input, _) => (Some(given.len() as u128), given),
                (Kind::Output, Some(outcome)) => {
                    let sent = &outcome.memories[position][given.len()..];
                    (Some(sent.len() as u128), sent)
                }
                (Kind::Output, None) => (Some(UNCHECKED), &[][..]),
            };
            words.extend(length.iter().chain(lanes));
        }
    }
    words
}

/// What `tb$put` gets when a call is done.
fn add_outcome(layout: &Layout, call: &Call, outcome: &Outcome, words: &mut Vec<u128>) {
    let cycles = outcome.cycles.into();
    let results = match outcome.ending {
        Ending::Returned(ref results) => results,
        Ending::Panicked(check) => return words.extend([check.into(), cycles]),
        Ending::Limit | Ending::Starved => unreachable!("such calls were left out"),
    };
    words.extend([0, cycles].iter().chain(results));
    for ((memory, before), after) in layout
        .memories
        .iter()
        .zip(&call.memories)
        .zip(&outcome.memories)
    {
        match memory.kind {
            Kind::Ram {
                writable: false, ..
            } => {}
            Kind::Ram { .. } => words.extend(after),
            Kind::Input | Kind::Output => words.push(before.len().abs_diff(after.len()) as u128),
        }
    }
}
