//! Which values outlive the block that defines them.

use super::{Block, Cfg, Function, Value};
use index_vec::{IndexVec, index_vec};

/// For each block and each of its exits, the values of that block that are used beyond the exit
/// other than as its arguments, in ascending order.
pub fn live_out(function: &Function, cfg: &Cfg) -> IndexVec<Block, Vec<Vec<Value>>> {
    let mut uses = Vec::new();
    for &block in &cfg.order {
        function.for_uses(block, |value| {
            if cfg.home[value].is_some_and(|home| home != block) {
                uses.push((value, block));
            }
        });
    }
    uses.sort_unstable();
    let exits = function.blocks.iter().map(|data| data.exits.len());
    let mut beyond: IndexVec<Block, Vec<Vec<Value>>> =
        exits.map(|count| vec![Vec::new(); count]).collect();
    let mut visited_for = index_vec![None; function.blocks.len()];
    let mut work: Vec<Block> = Vec::new();
    for (value, block) in uses {
        work.push(block);
        while let Some(block) = work.pop() {
            if visited_for[block].replace(value) == Some(value) {
                continue;
            }
            for &(from, exit) in &cfg.entries[block] {
                if cfg.home[value] == Some(from) {
                    beyond[from][exit].push(value);
                } else {
                    work.push(from);
                }
            }
        }
    }
    beyond
}
