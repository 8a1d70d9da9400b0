//! List scheduling: each node, by urgency, takes the first cycle in which it fits.

use super::graph::{Graph, Input, Kind, Node};
use super::random::Dice;
use super::resources::Resources;
use super::table::{Overlap, Table};
use crate::device::{Arrival, Picos};
use crate::ir::Function;

/// The cycle and port of every node of a [`Graph`].
#[derive(Clone, Debug)]
pub struct Placement {
    pub cycles: Vec<u32>,
    /// Within the cycle in which the node's result is ready.
    pub arrivals: Vec<Arrival>,
    /// The port or operator within the node's pool.
    pub ports: Vec<u32>,
    /// The node that held each one up.
    pub causes: Vec<Option<usize>>,
    pub interval: Option<u32>,
}

/// The earliest that a node may be, for reasons that the graph does not show.
#[derive(Clone, Copy, Debug)]
pub struct Floor {
    pub cycle: u32,
    /// For a parameter.
    pub arrival: Arrival,
    pub cause: Option<usize>,
}

/// A node that found no turn in its pool from this cycle on.
#[derive(Clone, Copy, Debug)]
pub struct Crowded {
    pub pool: usize,
    pub cycle: u32,
}

/// A block, with all that placing it depends on.
#[derive(Clone, Copy)]
pub struct Placer<'a> {
    pub function: &'a Function,
    pub graph: &'a Graph,
    pub resources: &'a Resources,
    pub budget: Picos,
    pub dice: Dice,
}

impl Placement {
    pub fn ready(&self, graph: &Graph, node: usize) -> u32 {
        self.cycles[node] + graph.nodes[node].latency
    }

    /// When `input` settles for a user in `cycle`.
    pub fn seen(&self, graph: &Graph, input: Input, cycle: u32) -> Arrival {
        match input.node {
            Some(node) if self.ready(graph, node) == cycle => self.arrivals[node],
            _ => Arrival::REGISTER,
        }
    }
}

impl Placer<'_> {
    pub fn no_floors(&self) -> Vec<Floor> {
        let floor = |(index, node): (usize, &Node)| Floor {
            cycle: match node.kind {
                Kind::Param if self.graph.carried.is_none() => 0,
                _ => self.dice.roll(index, 12).saturating_sub(7),
            },
            arrival: Arrival::REGISTER,
            cause: None,
        };
        self.graph.nodes.iter().enumerate().map(floor).collect()
    }

    pub fn place(&self, overlap: Overlap, floors: &[Floor]) -> Result<Placement, Crowded> {
        let count = self.graph.nodes.len();
        let mut table = Table::new(&self.resources.pools, &self.graph.loads, overlap);
        let mut placement = Placement {
            cycles: vec![0; count],
            arrivals: vec![Arrival::REGISTER; count],
            ports: vec![0; count],
            causes: vec![None; count],
            interval: match overlap {
                Overlap::Exactly(interval) => Some(interval),
                _ => None,
            },
        };
        for &index in &self.graph.order {
            let node = &self.graph.nodes[index];
            let (mut cycle, cause) = self.earliest(&placement, index, floors[index]);
            let (mut arrival, fits) = self.time(&placement, index, cycle);
            let timed = cycle;
            cycle += u32::from(!fits);
            if let Some(demand) = node.demand {
                let pool = demand.pool;
                let turn = table.take(demand, cycle).ok_or(Crowded { pool, cycle })?;
                (cycle, placement.ports[index]) = turn;
            }
            if cycle != timed {
                arrival = self.time(&placement, index, cycle).0;
            }
            placement.cycles[index] = cycle;
            placement.causes[index] = cause;
            placement.arrivals[index] = match node.kind {
                Kind::Param => floors[index].arrival,
                _ => arrival,
            };
        }
        Ok(placement)
    }

    /// Places the calls of `ii = n`, moving the uses of a pool together until they fit.
    pub fn place_calls(&self, every: u32) -> Result<Placement, Crowded> {
        let mut floors = self.no_floors();
        let mut outcome = self.place(Overlap::AtLeast(every), &floors);
        for _ in 0..8 {
            let Err(Crowded { pool, cycle }) = outcome else {
                break;
            };
            for node in self.graph.users_of(pool) {
                let floor = &mut floors[node].cycle;
                *floor = (*floor + 1).max((cycle + 1).saturating_sub(every));
            }
            outcome = self.place(Overlap::AtLeast(every), &floors);
        }
        outcome
    }

    fn earliest(&self, placement: &Placement, index: usize, floor: Floor) -> (u32, Option<usize>) {
        let node = &self.graph.nodes[index];
        let mut latest = (floor.cycle, Arrival::REGISTER.time);
        let mut cause = floor.cause;
        let mut wait = |before: usize, moment: (u32, Picos)| {
            if moment > latest || (moment == latest && cause.is_none()) {
                (latest, cause) = (moment, Some(before));
            }
        };
        for input in &node.inputs {
            if let Some(before) = input.node {
                let ready = placement.ready(self.graph, before);
                wait(before, (ready, placement.arrivals[before].time));
            }
        }
        for &(before, gap) in &node.after {
            let cycle = placement.cycles[before] + gap;
            wait(before, (cycle, Arrival::REGISTER.time));
        }
        (latest.0, cause)
    }

    /// When the node's result settles if it is in `cycle`, and whether that is as good as later.
    pub fn time(&self, placement: &Placement, index: usize, cycle: u32) -> (Arrival, bool) {
        let node = &self.graph.nodes[index];
        let chained = |arrival: Arrival| arrival.time > Arrival::REGISTER.time;
        let seen = |input: Input| placement.seen(self.graph, input, cycle);
        let Kind::Op(operator) = node.kind else {
            let late = node.inputs.iter().any(|&input| {
                let arrival = seen(input);
                chained(arrival) && arrival.time + node.tail(input, self.resources) > self.budget
            });
            let arrival = match node.kind {
                Kind::Load(_) => self.resources.loaded(self.function, node.values[0]),
                _ => Arrival::REGISTER,
            };
            return (arrival, !late);
        };
        let mut inputs = [Arrival::REGISTER; 3];
        let mut any_chained = false;
        for (slot, &input) in node.inputs.iter().enumerate() {
            inputs[slot] = seen(input);
            any_chained |= chained(inputs[slot]);
        }
        let arrival = node.settles(operator, &inputs[..node.inputs.len()], self.resources);
        // A chain into a shared operator would be timed with the chains out of its other turns.
        let late = arrival.time > self.budget || node.demand.is_some();
        let wiring = inputs.iter().any(|input| input.time == arrival.time);
        (arrival, !(late && any_chained) || wiring)
    }
}
