//! Makes one loop of a nest, so that its pipeline fills once.
//!
//! The code between two runs of the inner loop is copied to lead straight back to it. If-conversion
//! then makes that code a guarded part of the inner loop.

use super::copy::copy;
use super::{Source, Step};
use crate::analysis::{Access, Affine, Loop};
use crate::device;
use crate::ir::{Block, Def, MemoryKind, Target, Value};
use rustc_hash::FxHashMap;

/// An inner loop with this many trips keeps its runs further apart than a pipeline is deep.
const FAR_APART: u128 = 6;

/// The most LUTs of the code that is copied.
const COPY_BUDGET: u64 = 700;

/// An inner loop with more trips gains little, so the rest of its nest may have only so many LUTs.
const LONG: u128 = 256;
const LONG_BUDGET: u64 = 100;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Phase {
    /// The inner loop has not been reached, or was skipped.
    #[default]
    Outside,
    /// It has run, and the outer loop has not yet gone round.
    After,
    /// On the way back to it.
    Before,
}

pub fn flatten(source: &Source) -> Option<Step> {
    let loops = &source.loops;
    // For each block of a nest: its inner and outer loop.
    let mut nests: FxHashMap<Block, (&Loop, &Loop)> = FxHashMap::default();
    for inner in source.one_block_loops() {
        let levels = loops.outwards(inner.header).skip(1);
        let fitting = levels.take_while(|outer| fits(source, inner, outer));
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
fn fits(source: &Source, inner: &Loop, outer: &Loop) -> bool {
    let loops = &source.loops;
    let blocks = loops.blocks(outer);
    let rest: Vec<Block> = blocks
        .iter()
        .copied()
        .filter(|&block| block != inner.header)
        .collect();
    let mut latches = source.latches(outer);
    let skippable = !latches.all(|(from, _)| source.cfg.dominates(inner.header, from));
    let copied = rest
        .iter()
        .filter(|&&b| skippable || loops.position(b) < loops.position(inner.header));
    let copied: Vec<Block> = copied.copied().collect();
    let area = |blocks: &[Block]| {
        source
            .function
            .instructions(blocks)
            .map(|v| narrowed_area(source, v))
            .sum::<device::Area>()
    };
    let trips = source.trips(inner);

    outer.children.len() == 1
        && trips.is_none_or(|trips| trips <= LONG || area(&rest).luts <= LONG_BUDGET)
        && area(&copied).luts <= COPY_BUDGET
        && area(&rest).dsps <= area(&[inner.header]).dsps.max(3)
        && !source.body(outer).any(|value| source.divides(value))
        && is_steered_by_counters(source, outer)
        && !lengthens_a_recurrence(source, inner, outer)
        && (source.function.accesses_by_memory(blocks).values())
            .all(|all| ports_suffice(source, inner, all) && is_independent(source, all, trips))
}

fn narrowed_area(source: &Source, value: Value) -> device::Area {
    let function = &source.function;
    let (mut area, mut bits, mut width) = (device::area(function, value), 1, 1);
    function.def(value).for_operands(|operand| {
        bits = bits.max(source.ranges().of(function, operand).bits());
        width = width.max(function.width(operand));
        if function.as_const(operand).is_some() {
            area.dsps = 0;
        }
    });
    area.luts = area.luts * u64::from(bits) / u64::from(width);
    area.dsps = area.dsps.min(if bits <= device::DSP_WIDTH {
        1
    } else {
        u64::MAX
    });
    area
}

/// Whether the nest's accesses to one memory take no more cycles than those of `inner` alone.
fn ports_suffice(source: &Source, inner: &Loop, all: &[Access]) -> bool {
    let memory = &source.function.memories[all[0].mem];
    let cycles = |accesses: &[Access]| {
        let stores = accesses.iter().filter(|it| it.is_store).count();
        let loads = (accesses.len() - stores).div_ceil(memory.lanes.len());
        let on_two_ports = (loads + stores).div_ceil(2);
        match memory.kind {
            MemoryKind::Input | MemoryKind::Output => stores,
            MemoryKind::Argument => on_two_ports,
            _ => on_two_ports.min(stores.max(loads.div_ceil(3))),
        }
    };
    let mut own = all.to_vec();
    own.retain(|it| it.block == inner.header);
    cycles(all) <= cycles(&own).max(1)
}

/// Whether one run of the inner loop is unlikely to wait for what the run before it stored.
fn is_independent(source: &Source, all: &[Access], trips: Option<u128>) -> bool {
    let function = &source.function;
    let range = |value| source.ranges().of(function, value);
    let address = |access: &Access| Affine::of(function, access.address, &range);
    let stores = all.iter().filter(|it| it.is_store).count();
    stores == 0
        || stores == all.len()
        || function.memories[all[0].mem].is_stream()
        || trips.is_some_and(|trips| trips >= FAR_APART)
        // A word that is only updated in place can be forwarded.
        || stores == 1 && all.iter().all(|it| address(it) == address(&all[0]))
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
        .filter(|exit| exit.target != Target::Panic)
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
    let mut slow = source.body(outer).filter(|&value| {
        let multiplies = device::area(function, value).dsps > 0;
        source.cfg.home[value] != Some(inner.header) && (multiplies || function.is_load(value))
    });
    slow.any(|value| source.recurs(outer, value))
}
