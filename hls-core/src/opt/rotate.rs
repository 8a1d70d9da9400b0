//! Moves a loop's test from its top to its bottom, so that the test that fails costs no iteration.

use super::copy::copy;
use super::{Source, Step};
use crate::analysis::Loop;
use crate::ir::Block;

/// The most instructions that are copied for one loop.
const LONGEST_TEST: usize = 24;

pub fn rotate(source: &Source) -> Option<Step> {
    let loops = &source.loops;
    copy(source, |from, _: &bool, _, to| {
        let around = loops
            .headed_by(to)
            .filter(|around| loops.contains(around, from));
        around.is_some_and(|around| tests_at_top(source, around))
    })
}

fn tests_at_top(source: &Source, around: &Loop) -> bool {
    let function = &source.function;
    let inside = |block: Block| source.loops.contains(around, block);
    let leaves = |block: Block| {
        let mut exits = function.blocks[block].exits.iter();
        exits.any(|exit| source.loops.ends(around, exit))
    };
    let header = &function.blocks[around.header];

    let mut staying = header.successors().filter(|&next| inside(next));
    // An inner loop's header can't head this loop too, but the copy that rotation leaves can.
    let can_head = |next: Block| {
        source
            .loops
            .headed_by(next)
            .is_none_or(|inner| next != around.header && tests_at_top(source, inner))
    };
    leaves(around.header)
        && header.body.len() <= LONGEST_TEST
        && function.accesses(&[around.header]).next().is_none()
        && staying.next().is_some_and(can_head)
        && staying.next().is_none()
        && !source.latches(around).all(|(from, _)| leaves(from))
}
