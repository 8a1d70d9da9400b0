//! The clock and area that a schedule is expected to have after place-and-route.

use super::graph::{Graph, Kind};
use super::modulo::entering;
use super::place::Placement;
use super::resources::Resources;
use super::{Estimate, Placed, Setting, tidy};
use crate::device::{self, Area, Arrival, Picos, Storage};
use crate::diagnostic::Pos;
use crate::ir::{Def, Function, Mem, Op, Schedule, Target, Unit, Value};
use crate::options::Calls;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn estimate(
    setting: &Setting,
    resources: &Resources,
    blocks: &[Placed],
    schedule: &Schedule,
) -> Estimate {
    let function = setting.function;
    let paths = blocks
        .iter()
        .map(|it| slowest(resources, &it.graph, &it.placement));
    let (time, slowest) = paths.max().unwrap_or_default();
    let (mut area, multipliers) = operators(setting, schedule);
    area += choices(setting, schedule);
    for placed in blocks {
        area += state(setting, placed, schedule);
    }
    for (memory, plan) in function.memories.iter().zip(&schedule.memories) {
        area += Storage::area(memory, &plan.ports);
    }
    Estimate {
        clock_mhz: device::clock_mhz(time.max(Arrival::REGISTER.time + 2 * device::LUT)),
        slowest,
        area,
        multipliers,
    }
}

/// The end of a block's longest path.
pub fn slowest(resources: &Resources, graph: &Graph, placement: &Placement) -> (Picos, Pos) {
    let mut worst = (0, Pos::default());
    let mut note = |time: Picos, pos: Pos| {
        if time > worst.0 {
            worst = (time, pos);
        }
    };
    for (index, node) in graph.nodes.iter().enumerate() {
        note(placement.arrivals[index].time, node.pos);
        for &input in &node.inputs {
            let seen = placement.seen(graph, input, placement.cycles[index]);
            note(seen.time + node.tail(input, resources), node.pos);
        }
    }
    for (_, next, cycle) in tidy::hand_overs(graph, placement) {
        if cycle == placement.ready(graph, next) {
            note(
                entering(placement.arrivals[next]).time,
                graph.nodes[next].pos,
            );
        }
    }
    worst
}

/// The operators' area, and how many of them multiply.
fn operators(setting: &Setting, schedule: &Schedule) -> (Area, u32) {
    let function = setting.function;
    let mut built: FxHashSet<Unit> = FxHashSet::default();
    let (mut area, mut multipliers) = (Area::default(), 0);
    let unordered = |pair: &[Value]| (pair[0].min(pair[1]), pair[0].max(pair[1]));
    let differences: FxHashSet<(Value, Value)> = (setting.instructions())
        .filter_map(|value| match function.def(value) {
            Def::Op(Op::Sub, operands) => Some(unordered(operands)),
            _ => None,
        })
        .collect();
    for value in setting.instructions() {
        match function.def(value) {
            Def::Op(..) if schedule.slots[value].unit.is_some_and(|u| !built.insert(u)) => {
                area += Area::mux(2, function.width(value));
            }
            // Synthesis takes the borrow of a subtraction that is there anyway.
            Def::Op(Op::LtU, operands) if differences.contains(&unordered(operands)) => {}
            Def::Op(op, _) => {
                area += device::area(function, value);
                multipliers += u32::from(*op == Op::Mul);
            }
            Def::Load { guard, .. } if function.as_const(*guard).is_none() => {
                area += Area::luts(function.width(value) / 2);
            }
            _ => {}
        }
    }
    (area, multipliers)
}

/// Where several values meet.
#[derive(PartialEq, Eq, Hash)]
enum Sink {
    Address(Mem, u32),
    Data(Mem, u32, usize),
    Argument(Target, usize),
}

/// The multiplexers in front of ports, parameters and results.
fn choices(setting: &Setting, schedule: &Schedule) -> Area {
    let function = setting.function;
    let mut sources: FxHashMap<Sink, FxHashSet<Value>> = FxHashMap::default();
    let mut feed = |sink: Sink, value: Value| sources.entry(sink).or_default().insert(value);
    let mut accesses = 0u32;
    for value in setting.instructions() {
        let (def, port) = (function.def(value), schedule.slots[value].port);
        if let Some((mem, address, _)) = def.access() {
            accesses += 1;
            feed(Sink::Address(mem, port), address);
        }
        if let Def::Store { mem, data, .. } = def {
            for (lane, &part) in data.iter().enumerate() {
                feed(Sink::Data(*mem, port, lane), part);
            }
        }
    }
    let blocks = setting.cfg.order.iter();
    for exit in blocks.flat_map(|&block| &function.blocks[block].exits) {
        for (index, &arg) in exit.args.iter().enumerate() {
            feed(Sink::Argument(exit.target, index), arg);
        }
    }
    let muxes = sources.values().map(|values| mux(function, values));
    muxes.sum::<Area>() + Area::luts(accesses)
}

/// The sources exclude each other, so a LUT takes about two more of them.
///
/// A constant costs next to nothing: it is a register's reset, or an input that a LUT has spare.
fn mux(function: &Function, values: &FxHashSet<Value>) -> Area {
    let varying = values.iter().filter(|&&v| function.as_const(v).is_none());
    let width = values.iter().map(|&v| function.width(v)).max();
    Area::luts(Area::mux(varying.count(), width.unwrap_or(0)).luts / 2)
}

/// A block's registers and its part of the state machine.
fn state(setting: &Setting, placed: &Placed, schedule: &Schedule) -> Area {
    let (function, graph, placement) = (setting.function, &placed.graph, &placed.placement);
    let period = match function.interface.calls {
        Calls::Combinational => return Area::default(),
        Calls::Every(every) => every,
        Calls::Sequential => placement.interval.unwrap_or(u32::MAX),
    };
    let kept: FxHashSet<Value> = setting.beyond[graph.block]
        .iter()
        .flatten()
        .copied()
        .collect();
    let length = schedule.blocks[graph.block].length;
    let mut registers = u64::from(length);
    let last = tidy::last_uses(graph, placement);
    for (index, node) in graph.nodes.iter().enumerate() {
        let lifetime = last[index].saturating_sub(placement.ready(graph, index));
        for value in &node.values {
            let copies = match node.kind {
                Kind::Param => lifetime / period + 1,
                _ => lifetime.div_ceil(period).max(kept.contains(value).into()),
            };
            registers += u64::from(copies * function.width(*value));
        }
    }
    Area {
        registers,
        ..Area::luts(length + 2 * graph.exits.len() as u32)
    }
}
