//! Decides which blocks become one hyperblock, and copies the small ones that several could take.

use super::copy::copy;
use super::{Source, Step};
use crate::analysis::Access;
use crate::device::{self, Area};
use crate::ir::{Block, ENTRY};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

/// The LUTs that may be spent on copies of one block, to save the cycle that it would take.
const COPY_BUDGET: u64 = 48;

/// The same, to keep the paths of a loop that avoid its inner loops in one pipeline.
const PIPELINE_BUDGET: u64 = 1000;

/// The most instructions of a block after a loop that joins the loop's hyperblock.
const LONGEST_TAIL: usize = 64;

/// For each block, the head of its hyperblock.
pub fn heads(source: &Source) -> IndexVec<Block, Block> {
    let mut heads: IndexVec<Block, Block> = source.function.blocks.indices().collect();
    for &block in &source.cfg.order[1..] {
        let mut above = source.cfg.entries[block]
            .iter()
            .map(|&(from, _)| heads[from]);
        let head = above
            .next()
            .filter(|&head| above.all(|other| other == head));
        heads[block] = head
            .filter(|&head| admits(source, head, block))
            .unwrap_or(block);
    }
    heads
}

/// Whether the hyperblock at `head` is a good place for `block`.
fn admits(source: &Source, head: Block, block: Block) -> bool {
    let function = &source.function;
    if source.cfg.is_header(block) || source.is_slow_path(block) {
        return false;
    }
    let Some(around) = source
        .loops
        .headed_by(head)
        .filter(|l| !source.loops.contains(l, block))
    else {
        return true;
    };
    // What follows a loop runs in each of its iterations, so it must not compete for anything.
    let is_harmless = |it: Access| {
        it.is_store
            && !function.memories[it.mem].is_stream()
            && source.accesses_in(around).all(|other| other.mem != it.mem)
    };
    let body = &function.blocks[block].body;
    body.len() <= LONGEST_TAIL
        && function.accesses(&[block]).count() <= 1
        && function.accesses(&[block]).all(is_harmless)
        && body.iter().all(|&it| device::area(function, it).dsps == 0)
}

/// The LUTs of one more copy of `block`, or `None` if it must not be copied.
fn copy_cost(source: &Source, block: Block) -> Option<u64> {
    let function = &source.function;
    let data = &function.blocks[block];
    let mut area = Area::default();
    for &value in &data.body {
        area += device::area(function, value);
        function.def(value).for_operands(|operand| {
            if function.def(value).access().is_some() && function.as_const(operand).is_none() {
                area += Area::mux(2, function.width(operand));
            }
        });
    }
    for &arg in data.exits.iter().flat_map(|exit| &exit.args) {
        if function.as_const(arg).is_none() && !data.params.contains(&arg) {
            area += Area::mux(2, function.width(arg));
        }
    }
    (area.dsps == 0).then_some(area.luts)
}

/// Gives the hyperblocks that lead to a block a copy each, where that is worth its area.
pub fn copy_tails(source: &Source) -> Option<Step> {
    let contexts = contexts(source);
    copy(source, |_, head: &Option<Block>, _, to| {
        let head = head.unwrap_or(ENTRY);
        Some(if contexts[to].contains(&head) {
            head
        } else {
            to
        })
    })
}

/// For each block, the heads of the hyperblocks that get a copy of it.
fn contexts(source: &Source) -> IndexVec<Block, Vec<Block>> {
    let (cfg, loops) = (&source.cfg, &source.loops);
    let mut contexts: IndexVec<Block, Vec<Block>> =
        index_vec![Vec::new(); source.function.blocks.len()];
    let mut spent: FxHashMap<Block, u64> = FxHashMap::default();
    contexts[ENTRY].push(ENTRY);
    for &block in &cfg.order[1..] {
        let above = cfg.entries[block]
            .iter()
            .flat_map(|&(from, _)| contexts[from].clone());
        let mut above: Vec<Block> = above.collect();
        above.sort();
        above.dedup();
        let count = above.len() as u64;
        let cost = copy_cost(source, block).filter(|_| count > 1);
        let around = loops.around(block);
        // Outside all loops, a cycle is worth little area.
        let budget = COPY_BUDGET * u64::from(around.map_or(1, |around| 1 + around.depth.min(2)));
        let before = cfg.entries[block]
            .iter()
            .filter_map(|(from, _)| spent.get(from))
            .max();
        let total = cost.map(|cost| before.unwrap_or(&0) + (cost + 4) * (count - 1));
        let pipeline = |head: Block| {
            around.is_some_and(|l| l.header == head) && total.is_some_and(|t| t <= PIPELINE_BUDGET)
        };
        let cheap = count == 1 || total.is_some_and(|total| total <= budget);
        let all_admit = above.iter().all(|&head| admits(source, head, block));
        above.retain(|&head| cheap && all_admit || pipeline(head) && admits(source, head, block));
        if above.len() < count as usize {
            above.push(block);
        }
        if above.len() > 1 {
            spent.insert(block, total.or(before.copied()).unwrap_or(0));
        }
        contexts[block] = above;
    }
    contexts
}
