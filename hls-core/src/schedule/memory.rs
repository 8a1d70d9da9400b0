//! How each local memory and ROM is built: its ports, its copies and its size.

use super::graph::Graph;
use super::modulo::Pipeliner;
use super::place::{Placement, Placer};
use super::resources::{Load, Pool, Resources};
use super::trips::trips;
use super::{Placed, Setting};
use crate::analysis::Loops;
use crate::check::schedule::Questions;
use crate::device::Storage;
use crate::ir::{Function, Mem, Memory, MemoryKind, MemoryPlan, MemoryPort, Schedule};
use crate::options::Calls;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

const MAX_READERS: u32 = 8;
/// What copies may add to one memory, in block RAMs.
const MAX_COPIES_COST: u64 = 20;
/// So many LUTs are as dear as a block RAM.
const LUTS_PER_BLOCK: u64 = 96;
const UNKNOWN_TRIPS: u64 = 16;

/// What one block asks of one memory.
#[derive(Clone, Copy)]
struct Need {
    load: Load,
    /// The cycles that a pass takes whatever the ports are.
    cycles: u32,
    weight: u64,
}

fn is_built_here(memory: &Memory) -> bool {
    matches!(memory.kind, MemoryKind::Local | MemoryKind::Rom(_))
}

/// Gives each memory the cheapest ports among those that slow its loops least.
pub fn choose_ports(
    setting: &Setting,
    graphs: &[Graph],
    resources: &mut Resources,
    questions: &mut Questions,
) {
    let function = setting.function;
    if function.interface.calls != Calls::Sequential {
        return;
    }
    let mut needs: IndexVec<Mem, Vec<Need>> = index_vec![Vec::new(); function.memories.len()];
    let loops = Loops::new(function, &setting.cfg);
    for graph in graphs {
        let mut loads = graph.loads.clone();
        loads.retain(|&(pool, _)| function.memories.raw.get(pool).is_some_and(is_built_here));
        let contended = loads
            .iter()
            .any(|(_, load)| load.reads.max(load.writes) > 1);
        let (cycles, weight) = match graph.carried {
            Some(_) if contended && graph.pool_without_ports(resources).is_none() => {
                let info = function.blocks[graph.block].header.unwrap_or_default();
                let mut pipeliner = Pipeliner::new(setting.placer(graph, resources), questions);
                let (placement, _) = pipeliner.fastest(info.interval.unwrap_or(1).max(1));
                let asked_for = info.interval.is_some() || info.unroll.is_some();
                let weight = weight(setting, &loops, graph) * if asked_for { 64 } else { 1 };
                (placement.interval.unwrap_or(1), weight)
            }
            Some(_) => (1, weight(setting, &loops, graph)),
            None => (1, 0),
        };
        for (pool, load) in loads {
            needs[pool].push(Need {
                load,
                cycles,
                weight,
            });
        }
    }
    for (mem, memory) in function.memories.iter_enumerated() {
        if is_built_here(memory) {
            let choices = choices(memory, resources.accesses[mem]);
            let pool = match setting.dice.roll(mem.index(), choices.len() as u32) {
                0 => best(memory, &choices, &needs[mem]),
                other => choices[other as usize],
            };
            resources.set_ports(function, mem, pool);
        }
    }
}

/// Roughly, how many passes a call makes through a pipelined block.
fn weight(setting: &Setting, loops: &Loops, graph: &Graph) -> u64 {
    let around = loops.outwards(graph.block);
    let outer = around.skip(1).take(4).count() as u32;
    trips(setting, graph).unwrap_or(UNKNOWN_TRIPS) * UNKNOWN_TRIPS.pow(outer)
}

fn ports(pool: Pool) -> Vec<MemoryPort> {
    (0..pool.total).map(|index| pool.port(index)).collect()
}

fn cost(memory: &Memory, pool: Pool) -> u64 {
    let area = Storage::area(memory, &ports(pool));
    area.block_rams * LUTS_PER_BLOCK + area.luts
}

fn choices(memory: &Memory, accesses: Load) -> Vec<Pool> {
    let writers = accesses.writes.min(1);
    let mut choices = Vec::new();
    for readers in 1..=MAX_READERS.min(accesses.reads.max(1)) {
        for total in [readers + writers, readers] {
            choices.push(Pool {
                writers,
                readers,
                total,
            });
        }
    }
    if accesses.writes > 1 {
        choices.push(Pool::symmetric(2));
    }
    let plain = cost(memory, Pool::symmetric(2)).max(cost(memory, choices[0]));
    choices.retain(|&pool| cost(memory, pool) <= plain + MAX_COPIES_COST * LUTS_PER_BLOCK);
    choices
}

/// Code outside loops gets what costs nothing more.
fn best(memory: &Memory, choices: &[Pool], needs: &[Need]) -> Pool {
    let rank = |&&pool: &&Pool| {
        let cycles = |need: &Need| u64::from(pool.cycles(need.load).max(need.cycles));
        let in_loops: u64 = needs
            .iter()
            .map(|need| need.weight.saturating_mul(cycles(need)))
            .fold(0, u64::saturating_add);
        let anywhere: u64 = needs.iter().map(cycles).sum();
        let both_ways = pool.writers + pool.readers - pool.total;
        (
            in_loops,
            cost(memory, pool),
            anywhere,
            both_ways,
            pool.total,
        )
    };
    *choices.iter().min_by_key(rank).expect("one is affordable")
}

/// Adds the memories that this block may address beyond their last word.
pub fn note_strays(
    placer: Placer,
    placement: &Placement,
    questions: &mut Questions,
    strays: &mut FxHashSet<Mem>,
) {
    let graph = placer.graph;
    let decision = placement.cycles[graph.exits[0]];
    let mut may_stray = |&node: &usize| {
        let value = graph.nodes[node].values[0];
        match placement.interval {
            Some(n) if placement.cycles[node] + n <= decision => !questions.always_in_range(value),
            _ => !questions.in_range(value).is_proved(),
        }
    };
    for (&mem, nodes) in &graph.accesses {
        let is_open = is_built_here(&placer.function.memories[mem]) && !strays.contains(&mem);
        if is_open && nodes.iter().any(&mut may_stray) {
            strays.insert(mem);
        }
    }
}

/// Numbers the ports that are used, and records what each does.
pub fn bind(
    function: &Function,
    resources: &Resources,
    strays: &FxHashSet<Mem>,
    blocks: &[Placed],
    schedule: &mut Schedule,
) {
    let mut uses: IndexVec<Mem, Vec<_>> = index_vec![Vec::new(); function.memories.len()];
    for placed in blocks {
        let (graph, placement) = (&placed.graph, &placed.placement);
        for (&mem, nodes) in &graph.accesses {
            uses[mem].extend(nodes.iter().map(|&n| (placement.ports[n], &graph.nodes[n])));
        }
    }
    for (mem, memory) in function.memories.iter_enumerated() {
        let unused = MemoryPort {
            reads: false,
            writes: false,
        };
        let mut plan = MemoryPlan {
            ports: Vec::new(),
            words: match strays.contains(&mem) {
                true => 1 << memory.address_width(),
                false => memory.words,
            },
        };
        uses[mem].sort_by_key(|&(port, _)| port);
        for turns in uses[mem].chunk_by(|a, b| a.0 == b.0) {
            let mut port = unused;
            for &value in turns.iter().flat_map(|(_, node)| &node.values) {
                schedule.slots[value].port = plan.ports.len() as u32;
                port.writes |= function.is_store(value);
                port.reads |= function.is_load(value);
            }
            plan.ports.push(port);
        }
        if !is_built_here(memory) {
            (plan.ports).resize(resources.pools[mem.index()].total as usize, unused);
        }
        schedule.memories.push(plan);
    }
}
