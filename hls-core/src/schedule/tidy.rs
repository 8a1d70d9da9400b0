//! The last touches to a placed block: exits wait for effects, and results are not made early.

use super::Setting;
use super::graph::{Graph, Kind};
use super::modulo::entering;
use super::place::{Placement, Placer};
use crate::check::schedule::{Questions, wait_for};
use crate::device::{self, Arrival, Picos};
use crate::ir::Target;
use crate::options::Calls;
use std::cmp::Reverse;

/// The tail of a value that nothing more may be chained before.
const NO_TIME: Picos = Picos::MAX / 4;

/// Delays each exit until all that must be done before it is.
pub fn close_exits(
    setting: &Setting,
    graph: &Graph,
    placement: &mut Placement,
    questions: &mut Questions,
) {
    let function = setting.function;
    let exits = &function.blocks[graph.block].exits;
    let mut effects: Vec<usize> = (0..graph.nodes.len()).collect();
    effects.retain(|&node| graph.nodes[node].effect);
    effects.sort_by_key(|&node| Reverse(placement.cycles[node]));
    let leaving = || (graph.exits.iter().zip(exits).enumerate()).skip(graph.carried.iter().len());
    for (index, (&node, exit)) in leaving() {
        let mut cycle = placement.cycles[node];
        for &effect in &effects {
            let value = graph.nodes[effect].values[0];
            if placement.cycles[effect] < cycle {
                break;
            }
            let Some(gap) = wait_for(function, value, exit.target) else {
                continue;
            };
            let needed = placement.cycles[effect] + gap;
            if needed > cycle && !questions.idle(value, index).is_proved() {
                cycle = needed;
            } else if let Some(interval) = placement.interval {
                cycle = cycle.max(needed.saturating_sub(interval));
            }
        }
        placement.cycles[node] = cycle;
    }
    let all = (0..graph.nodes.len()).map(|node| placement.ready(graph, node));
    let last = match function.interface.calls {
        Calls::Every(every) => all.max().max(every.checked_sub(1)),
        Calls::Sequential if setting.options.constant_time => all.max(),
        _ => None,
    };
    for (_, (&node, exit)) in leaving() {
        if exit.target != Target::Panic || function.interface.calls != Calls::Sequential {
            placement.cycles[node] = last.unwrap_or(placement.cycles[node]);
        }
    }
}

/// The first use of a node's result, and the time that the uses in that cycle need.
#[derive(Clone, Copy)]
struct Use {
    cycle: u32,
    tail: Picos,
}

impl Use {
    fn note(&mut self, cycle: u32, tail: Picos) {
        if (cycle, Reverse(tail)) < (self.cycle, Reverse(self.tail)) {
            *self = Self { cycle, tail };
        }
    }
}

/// Moves operations towards their users where that saves registers, and gives each node's tail.
pub fn shorten_lifetimes(placer: Placer, placement: &mut Placement) -> Vec<Picos> {
    let mut tails = sink(placer, placement);
    // A parameter that has moved lets the making of its next value follow.
    if placement.interval.is_some() {
        tails = sink(placer, placement);
    }
    retime(placer, placement);
    tails
}

fn sink(placer: Placer, placement: &mut Placement) -> Vec<Picos> {
    let graph = placer.graph;
    let mut first = carried_uses(graph, placement);
    let mut last = last_uses(graph, placement);
    let mut tails = vec![0; graph.nodes.len()];
    for (index, node) in graph.nodes.iter().enumerate().rev() {
        let (wanted, now) = (first[index], placement.cycles[index]);
        let delay = match node.kind {
            Kind::Op(operator) => {
                let settles = node.settles(operator, &[Arrival::REGISTER; 2], placer.resources);
                settles.time - Arrival::REGISTER.time
            }
            _ => 0,
        };
        let stays = placer.dice.roll(index + 2, 2) == 1 || node.demand.is_some();
        if (now + 1..u32::MAX).contains(&wanted.cycle) && !stays {
            // Saving registers is no reason to make a path critical.
            let chains = delay == 0 || delay + wanted.tail <= placer.budget / 2;
            let cycle = wanted.cycle - u32::from(!chains);
            let width = |node: usize| placer.function.width(graph.nodes[node].values[0]);
            let inputs = node.inputs.iter().filter_map(|input| input.node);
            let prolonged: u32 = inputs.filter(|&n| last[n] < cycle).map(width).sum();
            let movable = match node.kind {
                Kind::Op(_) => prolonged <= width(index),
                Kind::Param => placement.interval.is_some(),
                _ => false,
            };
            if movable {
                placement.cycles[index] = cycle;
            }
        }
        if wanted.cycle == placement.ready(graph, index) {
            tails[index] = wanted.tail;
        }
        let cycle = placement.cycles[index];
        for &input in &node.inputs {
            let Some(before) = input.node else { continue };
            let tail = match node.kind {
                Kind::Op(_) if node.demand.is_some() => NO_TIME,
                Kind::Op(_) => NO_TIME.min(tails[index] + delay),
                _ => node.tail(input, placer.resources),
            };
            first[before].note(cycle, tail);
            last[before] = last[before].max(cycle);
        }
    }
    tails
}

/// For each node, its first use by the next iteration.
fn carried_uses(graph: &Graph, placement: &Placement) -> Vec<Use> {
    let unused = Use {
        cycle: u32::MAX,
        tail: 0,
    };
    let mut first = vec![unused; graph.nodes.len()];
    for (param, next, cycle) in hand_overs(graph, placement) {
        let bypass = cycle == placement.cycles[param] + placement.interval.unwrap_or(1);
        first[next].note(cycle, if bypass { NO_TIME } else { device::LUT });
    }
    first
}

/// Each parameter of a pipeline, the node of its next value, and the cycle in which that is read.
pub fn hand_overs(graph: &Graph, placement: &Placement) -> Vec<(usize, usize, u32)> {
    let interval = placement.interval.unwrap_or(1);
    let carried = graph.carried.iter().flatten().enumerate();
    let hand_over = |(param, next): (usize, &Option<usize>)| {
        let latched = placement.cycles[param] + interval - 1;
        next.map(|next| (param, next, latched.max(placement.ready(graph, next))))
    };
    carried.filter_map(hand_over).collect()
}

/// The last cycle in which each node's result is read.
pub fn last_uses(graph: &Graph, placement: &Placement) -> Vec<u32> {
    let mut last = vec![0; graph.nodes.len()];
    for (node, &cycle) in graph.nodes.iter().zip(&placement.cycles) {
        for before in node.inputs.iter().filter_map(|input| input.node) {
            last[before] = cycle.max(last[before]);
        }
    }
    for (_, next, cycle) in hand_overs(graph, placement) {
        last[next] = cycle.max(last[next]);
    }
    last
}

/// Brings the arrivals up to date with the cycles.
fn retime(placer: Placer, placement: &mut Placement) {
    let graph = placer.graph;
    let interval = placement.interval.unwrap_or(1);
    let mut bypasses = hand_overs(graph, placement);
    bypasses.retain(|&(param, _, cycle)| cycle == placement.cycles[param] + interval);
    placement.arrivals.fill(Arrival::REGISTER);
    for _ in 0..=bypasses.len().min(3) {
        for &(param, next, _) in &bypasses {
            placement.arrivals[param] = entering(placement.arrivals[next]);
        }
        for (index, node) in graph.nodes.iter().enumerate() {
            if node.kind != Kind::Param {
                placement.arrivals[index] =
                    placer.time(placement, index, placement.cycles[index]).0;
            }
        }
    }
}
