//! Follows every path that a call may take, and adds up its costs.

use super::program::{Known, Program, Way, remembered};
use super::{Bound, Fall, Ranks, Route};
use crate::check::Scheduled;
use crate::ir::{Block, ENTRY, Schedule, Target, mask};
use rustc_hash::FxHashMap;
use std::ptr;
use std::rc::Rc;

/// The instructions that a new place counts as.
const PLACE: u64 = 160;

/// The passes of so many loops are counted.
const COUNTED: usize = 128;

/// Stands for any count that is not bounded. Sums and products stop at it.
const ENDLESS: u64 = u64::MAX;

/// A block, and what is remembered on entering it.
type Place = (Block, Vec<Known>);

/// What some paths cost.
#[derive(Clone)]
struct Cost {
    least: u64,
    /// The most cycles, and then the most passes through each counted header.
    most: Vec<u64>,
}

/// The costs from one place to each end: a return, a panic, or a back edge of a summed loop.
type Costs = Vec<(Target, Cost)>;

/// An exit that may be taken: its index, what its target remembers, and the target's rank.
type Move = (usize, Vec<Known>, Known);

impl Cost {
    /// This cost, and then `other` for so many rounds.
    fn plus(mut self, other: &Cost, (least, most): (u64, u64)) -> Self {
        self.least = self.least.saturating_add(other.least.saturating_mul(least));
        let (own, other, mut at) = (self.most.as_mut_slice(), other.most.as_slice(), 0);
        while at < own.len() {
            own[at] = own[at].saturating_add(other[at].saturating_mul(most));
            at += 1;
        }
        self
    }

    fn advance(&mut self, cycles: u64) {
        self.least = self.least.saturating_add(cycles);
        self.most[0] = self.most[0].saturating_add(cycles);
    }

    fn add_to(self, costs: &mut Costs, end: Target) {
        let Some((_, old)) = costs.iter_mut().find(|(known, _)| *known == end) else {
            return costs.push((end, self));
        };
        old.least = old.least.min(self.least);
        let (old, new, mut at) = (old.most.as_mut_slice(), self.most.as_slice(), 0);
        while at < old.len() {
            if new[at] > old[at] {
                old[at] = new[at];
            }
            at += 1;
        }
    }
}

struct Walk<'a> {
    ranks: &'a Ranks<'a>,
    schedule: &'a Schedule,
    route: &'a Route,
    /// Where each counted header is in [`Cost::most`].
    counted: FxHashMap<Block, usize>,
    programs: FxHashMap<Block, Rc<Program>>,
    /// `None` while the place is being walked from.
    done: FxHashMap<Place, Option<Rc<Costs>>>,
    trips: FxHashMap<Block, u64>,
    spent: u64,
}

impl Ranks<'_> {
    /// The bound that these ranks and this route prove, or else the block at which the walk went
    /// in a circle or out of its budget. Call it on a large stack.
    pub fn bound(&self, scheduled: &Scheduled, route: &Route) -> Result<Bound, Block> {
        assert!(
            ptr::eq(self.chain, scheduled.chain()),
            "the ranks are another function's"
        );
        let cfg = self.chain.cfg();
        let headers = cfg
            .order
            .iter()
            .copied()
            .filter(|&block| cfg.is_header(block));
        let stepped = self
            .proved
            .iter()
            .filter(|(header, _)| route.stepped.contains(header));
        let mut walk = Walk {
            ranks: self,
            schedule: scheduled.schedule(),
            route,
            counted: headers.take(COUNTED).zip(1..).collect(),
            programs: FxHashMap::default(),
            done: FxHashMap::default(),
            trips: stepped
                .map(|(&header, (rank, most))| (header, rank.fall.rounds(*most).saturating_add(1)))
                .collect(),
            spent: 0,
        };
        let costs = walk.from((
            ENTRY,
            remembered(self, route, ENTRY).map(|_| None).collect(),
        ))?;
        let most = |at: usize| {
            costs
                .iter()
                .map(|(_, cost)| cost.most[at])
                .max()
                .filter(|&most| most != ENDLESS)
        };
        let mut returns = costs.iter().filter(|(end, _)| *end == Target::Return);
        walk.trips.retain(|_, trips| *trips != ENDLESS);
        Ok(Bound {
            cycles: most(0),
            constant: returns.all(|(_, cost)| cost.least == cost.most[0] && cost.least != ENDLESS),
            passes: walk
                .counted
                .iter()
                .filter_map(|(&header, &at)| Some((header, most(at)?)))
                .collect(),
            trips: walk.trips,
        })
    }
}

impl Walk<'_> {
    fn from(&mut self, place: Place) -> Result<Rc<Costs>, Block> {
        if let Some(known) = self.done.get(&place) {
            return known.clone().ok_or(place.0);
        }
        self.spent += PLACE;
        self.done.insert(place.clone(), None);
        let costs = Rc::new(self.walk(place.0, place.1.clone())?);
        self.done.insert(place, Some(costs.clone()));
        Ok(costs)
    }

    /// Goes round in `block` for as long as there is just one way to, and branches off on the rest.
    fn walk(&mut self, block: Block, mut state: Vec<Known>) -> Result<Costs, Block> {
        let (ranks, route) = (self.ranks, self.route);
        let program = self
            .programs
            .entry(block)
            .or_insert_with(|| Rc::new(Program::new(ranks, self.schedule, route, block)))
            .clone();
        let (mut slots, mut costs, mut moves) = (program.slots.clone(), Costs::new(), Vec::new());
        let mut so_far = Cost {
            least: 0,
            most: vec![0; self.counted.len() + 1],
        };
        let (counted, steps) = (
            self.counted.get(&block).copied(),
            route.stepped.contains(&block),
        );
        loop {
            slots[1..=state.len()].copy_from_slice(&state);
            self.find_moves(&program, &mut slots, 0, &mut moves)
                .ok_or(block)?;
            if let Some(at) = counted {
                so_far.most[at] += 1;
            }
            if let (true, Some(length @ 2..0xffff_ffff)) = (steps, slots[program.length]) {
                moves.clear();
                stride(
                    &program,
                    length as u64,
                    counted,
                    (&mut so_far, &mut costs),
                    &mut state,
                );
                continue;
            }
            let round = steps
                .then(|| take_round(&program, block, &mut moves))
                .flatten();
            while let Some((index, state, rank)) = moves.pop() {
                let (way, mut start) = (&program.ways[index], so_far.clone());
                start.advance(way.cost);
                self.spent += 20 + start.most.len() as u64;
                for (end, cost) in self.after(way, state, rank)?.iter() {
                    start.clone().plus(cost, (1, 1)).add_to(&mut costs, *end);
                }
            }
            let Some((index, next, _)) = round else {
                return Ok(costs);
            };
            if next == state {
                return Err(block);
            }
            so_far.advance(program.ways[index].cost);
            state = next;
        }
    }

    /// Runs the body from instruction `at`, both ways at each guess, and lists the exits that may
    /// be taken. Gives `None` at the end of the budget.
    fn find_moves(
        &mut self,
        program: &Program,
        slots: &mut [Known],
        mut at: usize,
        moves: &mut Vec<Move>,
    ) -> Option<()> {
        let body = program.body.as_slice();
        self.spent += (body.len() - at + 8) as u64;
        if self.spent > self.route.budget {
            return None;
        }
        while at < body.len() {
            let instruction = &body[at];
            at += 1;
            slots[instruction.result] = instruction.run(slots);
            if instruction.guessed && slots[instruction.result].is_none() {
                slots[instruction.result] = Some(0);
                self.find_moves(program, slots, at, moves)?;
                slots[instruction.result] = Some(1);
            }
        }
        for (index, way) in program.ways.iter().enumerate() {
            if !matches!(slots[way.guard], Some(0))
                && let Some(state) = arrive(way, slots)
            {
                let found = (index, state, slots[way.rank[1]]);
                if !moves.contains(&found) {
                    moves.push(found);
                }
            }
            if let Some(1) = slots[way.guard] {
                break;
            }
        }
        Some(())
    }

    /// The costs from just after an exit.
    fn after(&mut self, way: &Way, state: Vec<Known>, rank: Known) -> Result<Rc<Costs>, Block> {
        let nothing = Cost {
            least: 0,
            most: vec![0; self.counted.len() + 1],
        };
        let cfg = self.ranks.chain.cfg();
        let header = match way.target {
            Target::Block(next) if !cfg.is_header(next) || self.route.stepped.contains(&next) => {
                return self.from((next, state));
            }
            Target::Block(header) if !way.is_back => header,
            end => return Ok(Rc::new(vec![(end, nothing)])),
        };
        let mut costs = self.from((header, state))?.to_vec();
        let Some(back) = costs.iter().position(|(end, _)| *end == way.target) else {
            self.trips.entry(header).or_insert(1);
            return Ok(Rc::new(costs));
        };
        let (_, round) = costs.swap_remove(back);
        let proved = self.ranks.get(header);
        let most = proved.map_or(ENDLESS, |(proved, most)| {
            proved.fall.rounds(rank.unwrap_or(*most))
        });
        let exact = rank.is_some() && proved.is_some_and(|(proved, _)| proved.fall == Fall::ByOne);
        if most == ENDLESS {
            // The loop may have no way out at all.
            nothing.add_to(&mut costs, Target::Panic);
        }
        let trips = self.trips.entry(header).or_default();
        *trips = most.saturating_add(1).max(*trips);
        // Only the least of the paths that return is used, and those go through all the rounds.
        let rounds = (if exact { most } else { 0 }, most);
        Ok(Rc::new(
            costs
                .into_iter()
                .map(|(end, cost)| (end, cost.plus(&round, rounds)))
                .collect(),
        ))
    }
}

/// Takes out the move that leads back to `block`, if there is just one.
fn take_round(program: &Program, block: Block, moves: &mut Vec<Move>) -> Option<Move> {
    let leads_back = |&at: &usize| match program.ways[moves[at].0].target {
        Target::Block(next) => next == block,
        _ => false,
    };
    let mut rounds = (0..moves.len()).filter(leads_back);
    let only = rounds.next().filter(|_| rounds.next().is_none())?;
    Some(moves.swap_remove(only))
}

/// Takes `length` passes at once. The first is already counted.
fn stride(
    program: &Program,
    length: u64,
    counted: Option<usize>,
    (so_far, costs): (&mut Cost, &mut Costs),
    state: &mut [Known],
) {
    counted.inspect(|&at| so_far.most[at] += length - 1);
    let each = program.ways[0].cost;
    so_far.advance((length - 1) * each);
    for way in program
        .ways
        .iter()
        .filter(|way| way.target == Target::Panic)
    {
        let mut latest = so_far.clone();
        latest.advance(way.cost);
        latest.add_to(costs, Target::Panic);
    }
    so_far.advance(each);
    for (value, &(step, width)) in state.iter_mut().zip(&program.steps) {
        *value = value.zip(step).map(|(value, step)| {
            value.wrapping_add(step.wrapping_mul(length.into())) & mask(width)
        });
    }
}

/// What the target of `way` remembers, unless that contradicts a proved range or rank.
fn arrive(way: &Way, slots: &[Known]) -> Option<Vec<Known>> {
    if let (Some(old), Some(new)) = (slots[way.rank[0]], slots[way.rank[1]])
        && new >= old
    {
        return None;
    }
    let mut state = Vec::with_capacity(way.state.len());
    for &(slot, range) in &way.state {
        if let (Some(value), Some((first, span, width))) = (slots[slot], range)
            && value.wrapping_sub(first) & mask(width) > span
        {
            return None;
        }
        state.push(slots[slot]);
    }
    Some(state)
}
