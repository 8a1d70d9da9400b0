//! Makes one loop of a nest, so that its pipeline fills once.
//!
//! The code between two runs of the inner loop is copied to lead straight back to it. If-conversion
//! then makes that code a guarded part of the inner loop.

use super::copy::copy;
use super::{Source, Step};
use crate::analysis::{Affine, Loop, Ranges};
use crate::device;
use crate::ir::{Block, Def, Mem, MemoryKind, Value};
use rustc_hash::FxHashMap;

/// An inner loop with this many trips keeps its runs further apart than a pipeline is deep.
const FAR_APART: u128 = 6;

/// The most LUTs of the code that is copied.
const COPY_BUDGET: u64 = 700;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Phase {
    /// The inner loop has not been reached, or was skipped.
    #[default]
    Outside,
    After,
    /// On the way back to it.
    Before,
}

pub fn flatten(source: &Source) -> Option<Step> {
    let (loops, ranges) = (&source.loops, source.ranges());
    // For each block of a nest: its inner and outer loop.
    let mut nests: FxHashMap<Block, (&Loop, &Loop)> = FxHashMap::default();
    for inner in loops.all().filter(|inner| source.is_one_block(inner)) {
        let levels = std::iter::successors(loops.parent(inner), |outer| loops.parent(outer));
        let fitting = levels.take_while(|outer| fits(source, ranges, inner, outer));
        if let Some(outer) = fitting.last() {
            nests.extend(
                loops
                    .blocks(outer)
                    .iter()
                    .map(|&block| (block, (inner, outer))),
            );
        }
    }
    let mut step = copy(source, |from, phase: &Phase, _, to| match nests.get(&to) {
        Some((inner, _)) if to == inner.header => Phase::After,
        Some((inner, outer)) if loops.contains(outer, from) => {
            match (phase, loops.position(to) < loops.position(inner.header)) {
                (Phase::After | Phase::Before, true) => Phase::Before,
                (Phase::After, false) => Phase::After,
                _ => Phase::Outside,
            }
        }
        _ => Phase::Outside,
    })?;
    for around in loops
        .all()
        .filter(|l| !l.children.is_empty() && nests.contains_key(&l.header))
    {
        let info = source.function.blocks[around.header].header;
        step.notes.extend(
            info.map(|info| (info.pos, "the loop is flattened into its inner loop".into())),
        );
    }
    Some(step)
}

/// Whether the nest from `outer` in can run at the rate of `inner` alone.
fn fits(source: &Source, ranges: &Ranges, inner: &Loop, outer: &Loop) -> bool {
    let loops = &source.loops;
    let blocks = loops.blocks(outer);
    let rest: Vec<Block> = blocks
        .iter()
        .copied()
        .filter(|&block| block != inner.header)
        .collect();
    let mut latches = source.cfg.entries[outer.header]
        .iter()
        .filter(|(from, _)| loops.contains(outer, *from));
    let skippable = !latches.all(|&(from, _)| source.cfg.dominates(inner.header, from));
    let copied = rest
        .iter()
        .filter(|&&b| skippable || loops.position(b) < loops.position(inner.header));
    let copied: Vec<Block> = copied.copied().collect();
    let area = |blocks: &[Block]| {
        source
            .body(blocks)
            .map(|v| narrowed_area(source, ranges, v))
            .sum::<device::Area>()
    };
    let trips = source.trips(inner);
    // A long inner loop gains little, and pays for the rest of the nest in every stage.
    outer.children.len() == 1
        && trips.is_none_or(|trips| trips <= 256 || area(&rest).luts <= 100)
        && area(&copied).luts <= COPY_BUDGET
        && area(&rest).dsps <= area(&[inner.header]).dsps.max(3)
        && !source.body(blocks).any(|value| source.divides(value))
        && is_steered_by_counters(source, outer)
        && !lengthens_a_recurrence(source, inner, outer)
        && accesses(source, blocks).into_iter().all(|(mem, all)| {
            ports_suffice(source, inner, mem, &all) && is_independent(source, ranges, &all, trips)
        })
}

fn narrowed_area(source: &Source, ranges: &Ranges, value: Value) -> device::Area {
    let function = &source.function;
    let (mut area, mut bits, mut width) = (device::area(function, value), 1, 1);
    function.def(value).for_operands(|operand| {
        bits = bits.max(ranges.of(function, operand).bits());
        width = width.max(function.width(operand));
        if function.as_const(operand).is_some() {
            area.dsps = 0;
        }
    });
    area.luts = area.luts * u64::from(bits) / u64::from(width);
    area.dsps = area.dsps.min(if bits <= 18 { 1 } else { u64::MAX });
    area
}

fn accesses(source: &Source, blocks: &[Block]) -> FxHashMap<Mem, Vec<Value>> {
    let mut all: FxHashMap<Mem, Vec<Value>> = FxHashMap::default();
    for value in source.body(blocks) {
        if let Some((mem, ..)) = source.function.def(value).access() {
            all.entry(mem).or_default().push(value);
        }
    }
    all
}

fn ports_suffice(source: &Source, inner: &Loop, mem: Mem, all: &[Value]) -> bool {
    let function = &source.function;
    let memory = &function.memories[mem];
    let cycles = |accesses: &mut dyn Iterator<Item = &Value>| {
        let (stores, loads): (Vec<Value>, Vec<Value>) =
            accesses.partition(|&&v| function.width(v) == 0);
        let loads = loads.len().div_ceil(memory.lanes.len());
        match memory.kind {
            MemoryKind::Input | MemoryKind::Output => stores.len(),
            MemoryKind::Argument => (loads + stores.len()).div_ceil(2),
            _ => (loads + stores.len())
                .div_ceil(2)
                .min(stores.len().max(loads.div_ceil(3))),
        }
    };
    let own = cycles(
        &mut all
            .iter()
            .filter(|&&v| source.cfg.home[v] == Some(inner.header)),
    );
    cycles(&mut all.iter()) <= own.max(1)
}

/// Whether one run of the inner loop is unlikely to wait for what the run before it stored.
fn is_independent(source: &Source, ranges: &Ranges, all: &[Value], trips: Option<u128>) -> bool {
    let function = &source.function;
    let address = |&value: &Value| {
        let (_, address, _) = function.def(value).access().expect("an access");
        Affine::of(function, address, &|v| ranges.of(function, v))
    };
    let stores = all
        .iter()
        .filter(|&&value| function.width(value) == 0)
        .count();
    stores == 0
        || stores == all.len()
        || function.def(all[0]).access().is_some_and(|(mem, ..)| function.memories[mem].is_stream())
        || trips.is_some_and(|trips| trips >= FAR_APART)
        // A word that is only updated in place can be forwarded.
        || stores == 1 && all.iter().all(|value| address(value) == address(&all[0]))
}

/// Whether the inner loop's counters can run ahead of its data, as they must to start a new run.
fn is_steered_by_counters(source: &Source, outer: &Loop) -> bool {
    let function = &source.function;
    let exits = source
        .loops
        .blocks(outer)
        .iter()
        .flat_map(|&block| &function.blocks[block].exits);
    let guards = exits
        .filter(|exit| exit.target != crate::ir::Target::Panic)
        .map(|exit| exit.guard);
    source
        .cone(outer, guards.collect())
        .iter()
        .all(|&value| match function.def(value) {
            Def::Load { mem, .. } => function.memories[*mem].is_stream(),
            _ => true,
        })
}

/// Whether slow code outside the inner loop is on a cycle through it.
fn lengthens_a_recurrence(source: &Source, inner: &Loop, outer: &Loop) -> bool {
    let function = &source.function;
    let mut slow = source.body(source.loops.blocks(outer)).filter(|&value| {
        let multiplies = device::area(function, value).dsps > 0;
        source.cfg.home[value] != Some(inner.header)
            && (multiplies || matches!(function.def(value), Def::Load { .. }))
    });
    slow.any(|value| source.recurs(outer, value))
}
