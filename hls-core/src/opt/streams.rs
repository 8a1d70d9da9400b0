//! Leaves a loop with one use of each stream a trip, so that it can take a beat a cycle.

use super::copy::copy;
use super::oracle::Oracle;
use super::{Edit, Source, Step};
use crate::analysis::{Access, Loop};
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
    let latches: Vec<_> = source.latches(around).collect();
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
    let reads =
        (function.accesses(&before)).any(|it| function.memories[it.mem].kind == MemoryKind::Input);
    let plain = (before.iter().chain([&join])).all(|&block| !cfg.is_header(block));
    (reads && plain).then_some(join)
}

/// Makes one send of those to a stream of which at most one happens, as in `if` and `else`.
pub fn merge_sends(source: &Source) -> Option<Step> {
    let function = &source.function;
    let is_send = |it: &Access| function.memories[it.mem].kind == MemoryKind::Output;
    source.accesses().find(is_send)?;
    let mut oracle = Oracle::new(source);
    let mut earlier: FxHashMap<Value, Value> = FxHashMap::default();
    for &block in &source.cfg.order {
        let mut transfers: Vec<Access> = function.accesses(&[block]).collect();
        transfers.retain(|it| function.memories[it.mem].is_stream());
        // The guards of the sends that each one stands for.
        let mut guards: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        for (index, send) in transfers.iter().enumerate().filter(|it| is_send(it.1)) {
            let rest = &transfers[index + 1..];
            let Some(next) = rest.iter().position(|other| other.mem == send.mem) else {
                continue;
            };
            let mut own = guards.remove(&send.value).unwrap_or_default();
            own.push(send.guard);
            if rest[..=next]
                .iter()
                .all(|other| excludes(oracle.at(block), other.guard, &own))
            {
                earlier.insert(rest[next].value, send.value);
                guards.insert(rest[next].value, own);
            }
        }
    }
    (!earlier.is_empty()).then(|| merged(source, &earlier))
}

/// Whether none of `others` holds when `guard` does.
fn excludes(oracle: &mut Oracle, guard: Value, others: &[Value]) -> bool {
    let holds = oracle.value(guard);
    others.iter().all(|&other| {
        let other = oracle.value(other);
        let never = oracle.terms.not(other);
        oracle.proves(&[holds], never)
    })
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
    edit.finish_on_facts()
}
