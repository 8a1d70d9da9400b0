//! Turns variables that are assigned in several blocks into values and parameters.

use crate::ir::{Block, Cfg, Def, Function, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;

/// The value of each variable at one end of each block.
pub type Versions<V> = FxHashMap<(Block, V), Value>;

/// Gives the version of each live variable on entering each block, adding parameters where
/// versions meet.
///
/// `assigned` has the last version that a block makes. Every path to a block where a variable is
/// `live` must assign it.
pub fn construct<V: Copy + Eq + Hash>(
    function: &mut Function,
    cfg: &Cfg,
    live: &dyn Fn(Block) -> Vec<V>,
    assigned: &Versions<V>,
) -> Versions<V> {
    let mut places = Vec::new();
    for &block in &cfg.order {
        places.extend(live(block).into_iter().map(|variable| (block, variable)));
    }
    let mut entering: Versions<V> = Versions::default();
    let leaving = |entering: &Versions<V>, key: (Block, V)| {
        assigned.get(&key).or_else(|| entering.get(&key)).copied()
    };
    let (mut merged, mut is_merged) = (Vec::new(), FxHashSet::default());
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(block, variable) in &places {
            if is_merged.contains(&(block, variable)) {
                continue;
            }
            let old = entering.get(&(block, variable)).copied();
            let mut versions = cfg.entries[block].iter().filter_map(|&(from, _)| {
                let version = leaving(&entering, (from, variable));
                // A back edge that hands on this block's own version adds nothing.
                version.filter(|_| version != old || cfg.rank[from] < cfg.rank[block])
            });
            let Some(mut version) = versions.next() else {
                continue;
            };
            if versions.any(|other| other != version) {
                let mut data = function.values[version].clone();
                data.def = Def::Param;
                version = function.values.push(data);
                merged.push((block, variable));
                is_merged.insert((block, variable));
            }
            changed |= entering.insert((block, variable), version) != Some(version);
        }
    }
    for (block, variable) in merged {
        function.blocks[block]
            .params
            .push(entering[&(block, variable)]);
        for &(from, exit) in &cfg.entries[block] {
            let version = leaving(&entering, (from, variable));
            function.blocks[from].exits[exit].args.extend(version);
        }
    }
    entering
}
