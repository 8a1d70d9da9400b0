//! Copies blocks. Rotating, flattening and unrolling a loop differ only in which copies they ask for.

use super::ssa::{Versions, thread};
use super::{Source, Step};
use crate::check::{Expr, Facts, Witness};
use crate::ir::{Block, BlockData, Cfg, Def, ENTRY, Function, Target, Value};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// The most instructions that one pass adds; beyond that, it does nothing.
const MOST_COPIED: usize = 50_000;

/// Makes one copy of a block for each context in which it is reached, if that changes anything.
///
/// `next` is given a block, its context, the number of an exit and that exit's target, and says in
/// which context the target is reached. The entry has the default one.
pub fn copy<C: Clone + Default + Eq + Hash>(
    source: &Source,
    mut next: impl FnMut(Block, &C, usize, Block) -> C,
) -> Option<Step> {
    let old = &source.function;
    let mut copies: IndexVec<Block, u32> = index_vec![0; old.blocks.len()];
    let mut original: IndexVec<Block, Block> = old.blocks.indices().collect();
    let mut known: FxHashMap<(Block, C), Block> = FxHashMap::default();
    let mut targets: Vec<(Block, usize, Block)> = Vec::new();
    let mut queue = std::collections::VecDeque::from([(ENTRY, C::default())]);
    let mut room = MOST_COPIED;
    while let Some((copy, context)) = queue.pop_front() {
        let block = original[copy];
        if copy != block {
            room = room.checked_sub(1 + old.blocks[block].body.len())?;
        }
        for (index, exit) in old.blocks[block].exits.iter().enumerate() {
            let Target::Block(to) = exit.target else {
                continue;
            };
            let context = next(block, &context, index, to);
            let target = *known.entry((to, context.clone())).or_insert_with(|| {
                copies[to] += 1;
                let fresh = if copies[to] == 1 {
                    to
                } else {
                    original.push(to)
                };
                queue.push_back((fresh, context));
                fresh
            });
            targets.push((copy, index, target));
        }
    }
    if original.len() == old.blocks.len() {
        return None;
    }
    let mut function = old.clone();
    let mut facts = Facts {
        ranges: source.facts.ranges.clone(),
        ..Facts::default()
    };
    let assigned = duplicate(&mut function, &original, &copies);
    for (copy, index, target) in targets {
        function.blocks[copy].exits[index].target = Target::Block(target);
    }
    let entering = connect(source, &mut function, &original, &copies, &assigned);
    let (cfg, ranges) = (Cfg::new(&function), source.ranges());
    for (&(copy, value), &version) in assigned.iter().chain(&entering) {
        if cfg.home[version] == Some(copy) && *function.def(version) == Def::Param {
            let range = ranges.at(old, value, original[copy]);
            facts
                .ranges
                .extend(range.claim().map(|claim| (version, claim)));
        }
    }
    let cuts = cfg.order.iter().map(|&copy| {
        let latches = cfg.entries[copy]
            .iter()
            .filter(|(from, _)| cfg.rank[*from] >= cfg.rank[copy]);
        let closed = latches
            .filter_map(|&(from, _)| source.loops.around_both(original[from], original[copy]));
        let around = closed.max_by_key(|around| around.depth);
        function.blocks[copy].header = around.and_then(|around| old.blocks[around.header].header);
        let version = |value: Value| {
            entering
                .get(&(copy, value))
                .or(assigned.get(&(copy, value)))
        };
        source.cut(original[copy], copy, |value| {
            Expr::Value(*version(value).unwrap_or(&value))
        })
    });
    let witness = Witness {
        cuts: cuts.collect(),
        facts,
        ..Witness::default()
    };
    Some(Step::new(function, witness, false))
}

/// Adds the copies, with values of their own but the original's operands.
fn duplicate(
    function: &mut Function,
    original: &IndexVec<Block, Block>,
    copies: &IndexVec<Block, u32>,
) -> Versions<Value> {
    let mut assigned = Versions::default();
    for (copy, &block) in original
        .iter_enumerated()
        .filter(|(_, block)| copies[**block] > 1)
    {
        let mut data: BlockData = function.blocks[block].clone();
        for value in data.params.iter_mut().chain(&mut data.body) {
            let version = match copy == block {
                true => *value,
                false => function.values.push(function.values[*value].clone()),
            };
            assigned.insert((copy, std::mem::replace(value, version)), version);
        }
        if copy != block {
            function.blocks.push(data);
        }
    }
    assigned
}

/// Makes every use of a copied value a use of the version that reaches it.
fn connect(
    source: &Source,
    function: &mut Function,
    original: &IndexVec<Block, Block>,
    copies: &IndexVec<Block, u32>,
    assigned: &Versions<Value>,
) -> Versions<Value> {
    let cfg = Cfg::new(function);
    let live = |copy: Block| {
        let copied = |value: &Value| {
            source.cfg.home[*value].is_some_and(|home| home != original[copy] && copies[home] > 1)
        };
        source
            .live
            .entering(original[copy])
            .iter()
            .copied()
            .filter(copied)
            .collect()
    };
    let entering = thread(function, &cfg, &live, assigned);
    for &copy in &cfg.order {
        let version = |value: Value| {
            *assigned
                .get(&(copy, value))
                .or(entering.get(&(copy, value)))
                .unwrap_or(&value)
        };
        let Function { blocks, values, .. } = function;
        for &value in &blocks[copy].body {
            Def::map_operands(&mut values[value].def, version);
        }
        let old_exits = &source.function.blocks[original[copy]].exits;
        for (exit, old) in blocks[copy].exits.iter_mut().zip(old_exits) {
            exit.guard = version(exit.guard);
            exit.args[..old.args.len()]
                .iter_mut()
                .for_each(|arg| *arg = version(*arg));
        }
    }
    entering
}
