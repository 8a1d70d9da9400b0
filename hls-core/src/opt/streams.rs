//! Leaves a loop with one use of each stream a trip, so that it can take a beat a cycle.

use super::copy::copy;
use super::oracle::Oracle;
use super::{Edit, Source, Step};
use crate::analysis::Loop;
use crate::ir::{Block, Def, MemoryKind, Value};
use rustc_hash::FxHashMap;

/// Moves a read that only the first trip makes, as that of `peekable` is, in front of its loop.
pub fn peel_first_reads(source: &Source) -> Option<Step> {
    let loops = &source.loops;
    let joins: FxHashMap<Block, Block> = (loops.all())
        .filter_map(|around| Some((around.header, after_first_read(source, around)?)))
        .collect();
    // A context is the block that will head the loop, which its back edges now run up to.
    copy(source, |from, join: &Option<Block>, _, to| {
        let (header, join) = match (loops.headed_by(to), *join) {
            (Some(around), _) if loops.contains(around, from) => (around, *joins.get(&to)?),
            (_, join) => (loops.around(join?)?, join?),
        };
        (to != join && loops.contains(header, to)).then_some(join)
    })
}

/// Where the ways meet again that part at a test which only the first trip can fail.
fn after_first_read(source: &Source, around: &Loop) -> Option<Block> {
    let (function, cfg) = (&source.function, &source.cfg);
    let header = &function.blocks[around.header];
    let flag = (header.params.iter()).position(|&param| param == header.exits[0].guard)?;
    let mut latches = cfg.entries[around.header].clone();
    latches.retain(|&(from, _)| source.loops.contains(around, from));
    let passed = |&(from, exit): &(Block, usize)| function.blocks[from].exits[exit].args[flag];
    let later = passed(&latches[0]);
    function.as_const(later)?;
    let blocks = source.loops.blocks(around);
    let meets = |&block: &Block| {
        cfg.parent[block] == Some(around.header)
            && (latches.iter()).all(|latch| passed(latch) == later && cfg.dominates(block, latch.0))
    };
    let join = blocks.iter().copied().find(meets)?;
    let mut before = blocks.to_vec();
    before.retain(|&block| block != around.header && !cfg.dominates(join, block));
    let mut accesses = source
        .body(&before)
        .filter_map(|v| function.def(v).access());
    let reads = accesses.any(|(mem, ..)| function.memories[mem].kind == MemoryKind::Input);
    let plain = (before.iter().chain([&join])).all(|&block| !cfg.is_header(block));
    (reads && plain).then_some(join)
}

/// Makes one send of those to a stream of which at most one happens, as in `if` and `else`.
pub fn merge_sends(source: &Source) -> Option<Step> {
    let function = &source.function;
    if !function
        .memories
        .iter()
        .any(|memory| memory.kind == MemoryKind::Output)
    {
        return None;
    }
    let facts = source.recalled_facts();
    let mut oracle = Oracle::new(source, &facts);
    let mut earlier: FxHashMap<Value, Value> = FxHashMap::default();
    for &block in &source.cfg.order {
        let mut transfers = function.blocks[block].body.clone();
        transfers.retain(|&v| {
            (function.def(v).access()).is_some_and(|(mem, ..)| function.memories[mem].is_stream())
        });
        // The guards of the sends that each one stands for.
        let mut guards: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        for (index, &send) in transfers.iter().enumerate() {
            let access = |value: Value| function.def(value).access().expect("a transfer");
            let (mem, _, guard) = access(send);
            let rest = &transfers[index + 1..];
            let Some(next) = rest.iter().position(|&other| access(other).0 == mem) else {
                continue;
            };
            let mut own = guards.remove(&send).unwrap_or_default();
            own.push(guard);
            let mut excludes = |other: Value| {
                let (oracle, guard) = (oracle.at(block), access(other).2);
                let happens = oracle.value(guard);
                own.iter().all(|&own| {
                    let own = oracle.value(own);
                    let never = oracle.terms.not(own);
                    oracle.proves(&[happens], never)
                })
            };
            if function.memories[mem].kind == MemoryKind::Output
                && rest[..=next].iter().all(|&other| excludes(other))
            {
                earlier.insert(rest[next], send);
                guards.insert(rest[next], own);
            }
        }
    }
    (!earlier.is_empty()).then(|| merged(source, &earlier))
}

/// Each send that is a key takes in the one that it maps to.
fn merged(source: &Source, earlier: &FxHashMap<Value, Value>) -> Step {
    let mut edit = Edit::new(source, None);
    let mut put_off: FxHashMap<Value, Option<Def>> =
        earlier.values().map(|&send| (send, None)).collect();
    for &block in &source.cfg.order {
        edit.block = block;
        for &value in &source.function.blocks[block].body {
            let mut def = edit.open(value);
            if let Some(Def::Store {
                data: first,
                guard: if_first,
                ..
            }) = earlier.get(&value).and_then(|send| put_off[send].clone())
                && let Def::Store { data, guard, .. } = &mut def
            {
                for (lane, first) in data.iter_mut().zip(first) {
                    *lane = edit.mux(if_first, first, *lane);
                }
                *guard = edit.or(if_first, *guard);
            }
            match put_off.get_mut(&value) {
                Some(waiting) => *waiting = Some(def),
                None => edit.keep(value, def),
            }
        }
        edit.close(block);
    }
    let witness = edit.witness();
    edit.finish_with(witness, true)
}
