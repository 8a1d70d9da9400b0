//! Iterative modulo scheduling.
//!
//! An attempt at one interval places the block, raises the floor of each node that an earlier
//! iteration turns out to hold up, and places it again, until nothing moves or a recurrence keeps
//! pushing itself.

use super::graph::Kind;
use super::place::{Floor, Placement, Placer};
use super::table::Overlap;
use crate::check::schedule::Questions;
use crate::device::Arrival;
use crate::ir::MemoryKind;

/// A recurrence that moves itself in so many rounds will never stop.
const STRIKES: u32 = 4;
/// How often one attempt places the block, at most.
const ROUNDS: u32 = 256;
/// After so many attempts that each wanted more bypasses, every parameter may have one.
const BYPASS_ROUNDS: u32 = 4;
/// Accesses that are more iterations apart are kept in order without asking.
const MAX_DISTANCE: u32 = 24;
/// So are all that are left after this many questions about one loop.
const MAX_QUESTIONS: u32 = 4000;

/// Why an interval is too short.
#[derive(Clone, Debug)]
pub enum Obstacle {
    Pool(usize),
    /// Each of these nodes waits for the next, and the last for the first.
    Recurrence(Vec<usize>),
}

/// `to`, in an iteration `distance` later, follows `from` by `gap` cycles.
#[derive(Clone, Copy)]
struct Carried {
    from: usize,
    to: usize,
    distance: u32,
    gap: u32,
}

/// A loop, with what earlier attempts have learnt about it.
pub struct Pipeliner<'a, 'q> {
    placer: Placer<'a>,
    questions: &'a mut Questions<'q>,
    carried: Vec<Carried>,
    asked: u32,
}

impl<'a, 'q> Pipeliner<'a, 'q> {
    pub fn new(placer: Placer<'a>, questions: &'a mut Questions<'q>) -> Self {
        let graph = placer.graph;
        let mut carried = Vec::new();
        let mut follow = |from, to, gap| {
            carried.push(Carried {
                from,
                to,
                distance: 1,
                gap,
            })
        };
        for (&mem, nodes) in &graph.accesses {
            let memory = &placer.function.memories[mem];
            if memory.is_stream() {
                follow(nodes[nodes.len() - 1], nodes[0], 1);
            }
            for &node in nodes {
                let value = graph.nodes[node].values[0];
                let outside = memory.kind == MemoryKind::Argument;
                if graph.nodes[node].effect || (outside && !questions.always_in_range(value)) {
                    follow(
                        graph.exits[0],
                        node,
                        u32::from(memory.kind != MemoryKind::Input),
                    );
                }
            }
        }
        Self {
            placer,
            questions,
            carried,
            asked: 0,
        }
    }

    /// The shortest interval found from `least` on, and what stood in the way of the one before.
    pub fn fastest(&mut self, least: u32) -> (Placement, Option<Obstacle>) {
        let pools = &self.placer.resources.pools;
        let loads = self.placer.graph.loads.iter();
        let busiest = loads
            .map(|&(pool, load)| (pools[pool].cycles(load), pool))
            .max()
            .filter(|&(cycles, _)| cycles > 1 && cycles >= least);
        let mut obstacle = busiest.map(|(_, pool)| Obstacle::Pool(pool));
        let least = busiest.map_or(least, |(cycles, _)| cycles);
        let (_, placement) = super::least_that_works(least, |interval| {
            let outcome = self.attempt(interval);
            outcome.map_err(|found| obstacle = Some(found)).ok()
        })
        .expect("iterations that do not overlap always fit");
        (placement, obstacle)
    }

    /// A bypass lengthens paths, so only the parameters of a recurrence that needs one get it.
    pub fn attempt(&mut self, interval: u32) -> Result<Placement, Obstacle> {
        let nodes = 0..self.placer.graph.nodes.len();
        let mut bypass: Vec<bool> = nodes
            .map(|node| self.placer.dice.roll(node + 1, 2) == 1)
            .collect();
        let mut round = 0;
        loop {
            let mut wanted = bypass.clone();
            let outcome = self.settle(interval, &bypass, &mut wanted);
            if outcome.is_ok() || wanted == bypass {
                return outcome;
            }
            bypass = wanted;
            round += 1;
            if round == BYPASS_ROUNDS {
                bypass.fill(true);
            }
        }
    }

    /// Marks in `wanted` the parameters of each recurrence that pushes itself.
    fn settle(
        &mut self,
        interval: u32,
        bypass: &[bool],
        wanted: &mut [bool],
    ) -> Result<Placement, Obstacle> {
        let mut floors = self.placer.no_floors();
        let (mut strikes, mut recurrence) = (0, Vec::new());
        let mut moves = vec![0; floors.len()];
        for _ in 0..ROUNDS {
            let mut placement = (self.placer.place(Overlap::Exactly(interval), &floors))
                .map_err(|crowded| Obstacle::Pool(crowded.pool))?;
            let mut raised = self.carry_params(&mut placement, interval, bypass, &mut floors);
            raised.extend(self.carry_order(&placement, interval, &mut floors));
            if raised.is_empty() {
                self.find_clashes(&placement, interval);
                raised = self.carry_order(&placement, interval, &mut floors);
            }
            if raised.is_empty() {
                return Ok(placement);
            }
            raised.sort_unstable();
            raised.dedup();
            for &node in &raised {
                moves[node] += 1;
                placement.causes[node] = floors[node].cause;
            }
            if let Some(found) = circle(&placement.causes, &raised, &moves) {
                for &node in &found {
                    wanted[node] |= self.placer.graph.nodes[node].kind == Kind::Param;
                }
                (strikes, recurrence) = (strikes + 1, found);
            }
            if strikes == STRIKES {
                break;
            }
        }
        Err(Obstacle::Recurrence(recurrence))
    }

    /// Goes on until nothing moves, so that a whole shift register follows its first value.
    fn carry_params(
        &self,
        placement: &mut Placement,
        interval: u32,
        bypass: &[bool],
        floors: &mut [Floor],
    ) -> Vec<usize> {
        let carried = self.placer.graph.carried.as_deref().unwrap_or_default();
        let mut takers = vec![Vec::new(); carried.len()];
        let mut work = Vec::new();
        for (param, next) in carried.iter().enumerate() {
            let Some(next) = *next else { continue };
            work.push((param, next));
            if next < carried.len() {
                takers[next].push(param);
            }
        }
        let mut raised = Vec::new();
        while let Some((param, next)) = work.pop() {
            let (needed, arrival) = self.handed_on(placement, next, bypass[param]);
            let floor = &mut floors[param];
            if let Some(cycle) = needed.checked_sub(interval)
                && (cycle, arrival.time) > (floor.cycle, floor.arrival.time)
            {
                *floor = Floor {
                    cycle,
                    arrival,
                    cause: Some(next),
                };
                raised.push(param);
                (placement.cycles[param], placement.arrivals[param]) = (cycle, arrival);
                work.extend(takers[param].iter().map(|&taker| (taker, param)));
            }
        }
        raised
    }

    /// From which cycle and time, in its own iteration, a parameter can have `next`.
    fn handed_on(&self, placement: &Placement, next: usize, bypass: bool) -> (u32, Arrival) {
        let (ready, settled) = (
            placement.ready(self.placer.graph, next),
            placement.arrivals[next],
        );
        let chosen = entering(settled);
        let late = chosen.time > self.placer.budget && settled.time > Arrival::REGISTER.time;
        match (late, bypass) {
            (true, _) => (ready + 2, Arrival::REGISTER),
            (false, false) => (ready + 1, Arrival::REGISTER),
            (false, true) => (ready, chosen),
        }
    }

    fn carry_order(
        &self,
        placement: &Placement,
        interval: u32,
        floors: &mut [Floor],
    ) -> Vec<usize> {
        let mut raised = Vec::new();
        for order in &self.carried {
            let (from, to) = (order.from, order.to);
            let cycle =
                (placement.cycles[from] + order.gap).saturating_sub(order.distance * interval);
            if cycle > placement.cycles[to] && cycle > floors[to].cycle {
                (floors[to].cycle, floors[to].cause) = (cycle, Some(from));
                raised.push(to);
            }
        }
        raised
    }

    /// Notes, for each access, the worst access of an earlier iteration that it must not overtake.
    fn find_clashes(&mut self, placement: &Placement, interval: u32) {
        let graph = self.placer.graph;
        for (&mem, nodes) in &graph.accesses {
            if self.placer.function.memories[mem].is_stream() {
                continue;
            }
            let mut all = nodes.clone();
            all.sort_by_key(|&node| std::cmp::Reverse(placement.cycles[node]));
            let mut stores = all.clone();
            stores.retain(|&node| graph.nodes[node].writes());
            for &to in nodes {
                let others = if graph.nodes[to].writes() {
                    &all
                } else {
                    &stores
                };
                let mut cycle = placement.cycles[to];
                for &from in others {
                    let overtaken = placement.cycles[from].saturating_sub(cycle) / interval;
                    if overtaken == 0 {
                        break;
                    }
                    if let Some(distance) = (1..=overtaken).find(|&d| self.may_meet(from, to, d)) {
                        self.carried.push(Carried {
                            from,
                            to,
                            distance,
                            gap: 1,
                        });
                        cycle = placement.cycles[from] + 1 - distance * interval;
                    }
                }
            }
        }
    }

    fn may_meet(&mut self, from: usize, to: usize, distance: u32) -> bool {
        let value = |node: usize| self.placer.graph.nodes[node].values[0];
        let (from, to) = (value(from), value(to));
        self.asked += u32::from(!self.questions.knows(from, to, distance));
        distance > MAX_DISTANCE
            || (self.asked > MAX_QUESTIONS && !self.questions.knows(from, to, distance))
            || !self.questions.apart(from, to, distance).is_proved()
    }
}

/// A parameter's next value, after the choice between it and the first.
pub fn entering(next: Arrival) -> Arrival {
    Arrival::gate(&[Arrival::REGISTER, Arrival::REGISTER, next])
}

/// A cycle among the causes that one of `raised` leads to, and that has moved more than once.
fn circle(causes: &[Option<usize>], raised: &[usize], moves: &[u32]) -> Option<Vec<usize>> {
    let mut seen = vec![false; causes.len()];
    raised.iter().find_map(|&start| {
        let walk = std::iter::successors(Some(start), |&node| causes[node]);
        let mut path: Vec<usize> = walk
            .take_while(|&node| !std::mem::replace(&mut seen[node], true))
            .collect();
        let end = causes[*path.last()?]?;
        let found = path.split_off(path.iter().position(|&node| node == end)?);
        found.iter().any(|&node| moves[node] > 1).then_some(found)
    })
}
