//! An interval for every value, by abstract interpretation with widening.

use super::{Interval, Loops, Scope};
use crate::check::{Expr, Facts};
use crate::ir::{Block, Cfg, Def, ENTRY, Function, Op, Target, Value, mask};
use index_vec::{IndexVec, index_vec};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How often a parameter may grow before only the ends of its type are tried.
const PATIENCE: u32 = 12;

/// How many of a value's latest refinements are looked through.
const REFINEMENTS: usize = 12;

/// In how many blocks a value's interval may lose one more end. A proof needs all those conditions,
/// and only so many are recalled.
const SHAVINGS: usize = 40;

/// How many of the comparisons of one variable are kept.
const COMPARISONS: usize = 16;

#[derive(Clone)]
pub struct Ranges {
    cfg: Arc<Cfg>,
    own: IndexVec<Value, Option<Interval>>,
    /// What the conditions for entering a block say about a value.
    refined: IndexVec<Value, Vec<(Block, Interval)>>,
    /// The blocks within which one value is known to be at most another.
    ordered: FxHashMap<(Value, Value), Vec<Block>>,
    /// For each block, whether each of its exits may be taken; empty if it is never reached.
    feasible: IndexVec<Block, Vec<bool>>,
}

impl Ranges {
    /// No parameter gets a wider range than it has in `prior`.
    pub fn new(function: &Function, cfg: &Arc<Cfg>, loops: &Loops, prior: &Facts) -> Self {
        let mut solver = Solver {
            function,
            loops,
            prior,
            compared: Comparisons::new(function, cfg),
            growth: FxHashMap::default(),
            reached: index_vec![false; function.blocks.len()],
            unstable: Vec::new(),
            arrivals: FxHashMap::default(),
            shavings: FxHashMap::default(),
            refinements: index_vec![Vec::new(); function.blocks.len()],
            ranges: Self {
                cfg: cfg.clone(),
                own: index_vec![None; function.values.len()],
                refined: index_vec![Vec::new(); function.values.len()],
                ordered: orders(function, cfg, prior),
                feasible: index_vec![Vec::new(); function.blocks.len()],
            },
        };
        solver.solve();
        solver.take_back_widening();
        solver.ranges
    }

    /// The interval of `value` wherever it is available.
    pub fn of(&self, function: &Function, value: Value) -> Interval {
        if let Some(&Some(interval)) = self.own.raw.get(value.index()) {
            return interval;
        }
        let data = &function.values[value];
        match data.def {
            Def::Const(bits) => Interval::constant(bits, data.width),
            _ => Interval::full(data.width),
        }
    }

    /// The interval of `value` within `block`.
    pub fn at(&self, function: &Function, value: Value, block: Block) -> Interval {
        if let Some(list) = self.refined.raw.get(value.index())
            && !list.is_empty()
        {
            for &(above, interval) in list.iter().rev().take(REFINEMENTS) {
                if self.cfg.dominates(above, block) {
                    return interval;
                }
            }
        }
        self.of(function, value)
    }

    /// The interval of an instruction that is, or might be, in `block`.
    pub fn evaluate(&self, function: &Function, def: &Def, width: u32, block: Block) -> Interval {
        let outer = |value: Value| self.at(function, value, block);
        if let Def::Op(Op::Sub, parts) = def
            && let Some(blocks) = self.ordered.get(&(parts[1], parts[0]))
            && blocks.iter().any(|&above| self.cfg.dominates(above, block))
        {
            let [(low, high), (least, most)] = [0, 1].map(|i| outer(parts[i]).unsigned_bounds());
            return Interval::unsigned(low.saturating_sub(most), high.saturating_sub(least), width);
        }
        Scope::new(function, &outer).evaluate(def, width)
    }

    /// Records the interval of a value that a pass has added.
    pub fn set(&mut self, value: Value, interval: Interval) {
        self.own.resize(self.own.len().max(value.index() + 1), None);
        self.own[value] = Some(interval);
    }

    pub fn reaches(&self, block: Block) -> bool {
        !self.feasible[block].is_empty()
    }

    pub fn takes(&self, block: Block, exit: usize) -> bool {
        self.feasible[block].get(exit) == Some(&true)
    }

    /// The ranges of the parameters of `function`, as the checker is told them.
    pub fn claims(&self, function: &Function) -> FxHashMap<Value, (u128, u128)> {
        let params = function.blocks.iter().flat_map(|data| &data.params);
        let ranges = params.map(|&param| (param, self.of(function, param)));
        let ranges = ranges.filter(|(_, range)| !range.is_full());
        ranges
            .map(|(param, range)| (param, (range.first, range.span)))
            .collect()
    }
}

/// The unsigned orders that conditions of entry and facts state outright.
fn orders(function: &Function, cfg: &Cfg, facts: &Facts) -> FxHashMap<(Value, Value), Vec<Block>> {
    let mut ordered: FxHashMap<(Value, Value), Vec<Block>> = FxHashMap::default();
    for &block in &cfg.order {
        if let Some((from, exit @ 0..2)) = cfg.sole_entry(block)
            && let Def::Op(Op::LtU, parts) = function.def(function.blocks[from].exits[0].guard)
        {
            ordered
                .entry((parts[exit], parts[1 - exit]))
                .or_default()
                .push(block);
        }
        for fact in facts.holding(block) {
            let (less, swap) = match fact {
                Expr::Op(Op::Not, _, inner) => (&inner[0], 1),
                _ => (fact, 0),
            };
            if let Expr::Op(Op::LtU, _, parts) = less
                && let (Expr::Value(low), Expr::Value(high)) = (&parts[swap], &parts[1 - swap])
            {
                ordered.entry((*low, *high)).or_default().push(block);
            }
        }
    }
    ordered
}

/// What values are compared with after adding a constant: where their growth may stop.
struct Comparisons {
    /// Parameters that are handed to one another count as one variable.
    variables: UnionFind<usize>,
    lists: FxHashMap<usize, Vec<(Value, u128)>>,
}

impl Comparisons {
    fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut variables = UnionFind::new(function.values.len());
        for &block in &cfg.order {
            for &(from, exit) in &cfg.entries[block] {
                let args = &function.blocks[from].exits[exit].args;
                for (&param, &arg) in function.blocks[block].params.iter().zip(args) {
                    let (base, _) = function.base_and_offset(arg);
                    if *function.def(base) == Def::Param {
                        variables.union(param.index(), base.index());
                    }
                }
            }
        }
        let mut lists: FxHashMap<usize, Vec<(Value, u128)>> = FxHashMap::default();
        for value in function.instructions(&cfg.order) {
            if let Def::Op(Op::Eq | Op::LtU | Op::LtS, operands) = function.def(value) {
                for (side, other) in [(operands[0], operands[1]), (operands[1], operands[0])] {
                    let (base, offset) = function.base_and_offset(side);
                    let list = lists.entry(variables.find_mut(base.index())).or_default();
                    if list.len() < COMPARISONS && !list.contains(&(other, offset)) {
                        list.push((other, offset));
                    }
                }
            }
        }
        Self { variables, lists }
    }

    fn of(&self, param: Value) -> &[(Value, u128)] {
        self.lists
            .get(&self.variables.find(param.index()))
            .map_or(&[], Vec::as_slice)
    }
}

struct Solver<'f> {
    function: &'f Function,
    loops: &'f Loops,
    prior: &'f Facts,
    compared: Comparisons,
    growth: FxHashMap<Value, u32>,
    reached: IndexVec<Block, bool>,
    /// The values that each block has refined.
    refinements: IndexVec<Block, Vec<Value>>,
    /// The blocks in which each value has lost one end of its interval.
    shavings: FxHashMap<Value, Vec<Block>>,
    /// Blocks whose parameters grew after they were visited.
    unstable: Vec<Block>,
    /// What each exit to a loop's header last gave it.
    arrivals: FxHashMap<(Block, usize), Vec<Interval>>,
    ranges: Ranges,
}

impl Solver<'_> {
    fn solve(&mut self) {
        let loops = self.loops;
        self.reached[ENTRY] = true;
        let mut position = 0;
        while let Some(&block) = loops.order.get(position) {
            if self.reached[block] {
                self.visit(block);
            }
            position += 1;
            let is_over =
                |header: &&Block| match (loops.headed_by(**header), loops.order.get(position)) {
                    (Some(around), Some(&next)) => !loops.contains(around, next),
                    _ => true,
                };
            let again = self.unstable.iter().filter(is_over);
            if let Some(&header) = again.max_by_key(|&&header| loops.position(header)) {
                self.unstable.retain(|&other| other != header);
                position = loops.position(header);
            }
        }
    }

    /// A parameter is no more than what arrives, such as a remainder. What follows from that is left
    /// to the next analysis, which starts from these ranges.
    fn take_back_widening(&mut self) {
        for header in self.loops.all().map(|around| around.header) {
            let entries = self.ranges.cfg.entries[header].iter();
            let ways: Vec<_> = entries.filter_map(|way| self.arrivals.get(way)).collect();
            for (index, &param) in self.function.blocks[header].params.iter().enumerate() {
                let arriving = ways.iter().map(|args| args[index]).reduce(Interval::union);
                let own = &mut self.ranges.own[param];
                let is_tighter =
                    |&it: &Interval| !it.is_vague() && own.is_some_and(|own| own.contains(it));
                *own = arriving.filter(is_tighter).or(*own);
            }
        }
    }

    fn visit(&mut self, block: Block) {
        let function = self.function;
        let data = &function.blocks[block];
        for &value in &data.body {
            let width = function.width(value);
            if width > 0 {
                let range = self
                    .ranges
                    .evaluate(function, function.def(value), width, block);
                self.ranges.own[value] = Some(range);
            }
        }
        self.ranges.feasible[block].resize(data.exits.len(), false);
        for (index, exit) in data.exits.iter().enumerate() {
            let outer = |value: Value| self.ranges.at(function, value, block);
            let mut scope = Scope::new(function, &outer);
            if scope.take(block, index).is_none() {
                continue;
            }
            let args: Vec<Interval> = exit.args.iter().map(|&arg| scope.revised(arg)).collect();
            let learnt = scope.learnt;
            self.ranges.feasible[block][index] = true;
            if let Target::Block(next) = exit.target {
                if self.ranges.cfg.sole_entry(next) == Some((block, index)) {
                    self.refine(block, next, learnt);
                }
                self.arrive(block, next, &args);
                if self.ranges.cfg.is_header(next) {
                    self.arrivals.insert((block, index), args);
                }
            }
        }
    }

    fn refine(&mut self, from: Block, block: Block, mut learnt: Vec<(Value, Interval)>) {
        learnt.retain(|&(value, interval)| {
            let before = self.ranges.at(self.function, value, from);
            if interval.span == 0 || before.span.wrapping_sub(interval.span) != 1 {
                return true;
            }
            let blocks = self.shavings.entry(value).or_default();
            if blocks.len() < SHAVINGS && !blocks.contains(&block) {
                blocks.push(block);
            }
            blocks.contains(&block)
        });
        for value in self.refinements[block].drain(..) {
            self.ranges.refined[value].retain(|(b, _)| *b != block);
        }
        for (value, interval) in learnt {
            self.refinements[block].push(value);
            self.ranges.refined[value].push((block, interval));
        }
    }

    fn arrive(&mut self, from: Block, block: Block, args: &[Interval]) {
        let backward = self.loops.position(block) <= self.loops.position(from);
        let mut grew = !std::mem::replace(&mut self.reached[block], true);
        for (&param, &arg) in self.function.blocks[block].params.iter().zip(args) {
            let cap = self.prior.ranges.get(&param);
            let cap = cap.map_or(Interval::full(arg.width), |&(f, s)| {
                Interval::new(f, s, arg.width)
            });
            let arg = cap
                .meet(arg)
                .filter(|&met| cap.contains(met))
                .unwrap_or(cap);
            let wider = match self.ranges.own[param] {
                Some(old) if old.contains(arg) => continue,
                Some(old) if backward => self.widen(param, old, old.union(arg), cap),
                Some(old) => old.union(arg),
                None => arg,
            };
            let useful = cap.contains(wider) && !wider.is_vague();
            self.ranges.own[param] = Some(if useful { wider } else { cap });
            grew = true;
        }
        if grew && backward && !self.unstable.contains(&block) {
            self.unstable.push(block);
        }
    }

    /// Stretches the end of `new` that has moved as far as the next place where it might stop.
    fn widen(&mut self, param: Value, old: Interval, new: Interval, cap: Interval) -> Interval {
        let growth = self.growth.entry(param).or_default();
        *growth += 1;
        let (growth, width) = (*growth, new.width);
        if growth == 1 {
            return new;
        }
        // Constants come first: two counters that bound each other would creep up step by step.
        let mut stops: [Vec<u128>; 3] = [Vec::new(), Vec::new(), vec![cap.first, cap.last()]];
        for &(other, offset) in self.compared.of(param).iter().filter(|_| growth < PATIENCE) {
            let kind = usize::from(self.function.as_const(other).is_none());
            let header = self.ranges.cfg.home[param].expect("a parameter has a home");
            let other = self.ranges.at(self.function, other, header);
            for end in [other.first, other.last()]
                .into_iter()
                .filter(|_| !other.is_vague())
            {
                let before = end.wrapping_sub(offset).wrapping_sub(1);
                stops[kind]
                    .extend([0, 1, 2, new.span - old.span].map(|by| before.wrapping_add(by)));
            }
        }
        let gap = |from: u128, to: u128| to.wrapping_sub(from) & mask(width);
        let nearest = |moved: bool, gap: &dyn Fn(u128) -> u128| {
            let least = |stops: &Vec<u128>| stops.iter().map(|&stop| gap(stop)).min();
            let limit = least(&stops[2]).filter(|_| moved).unwrap_or(0);
            stops
                .iter()
                .filter_map(least)
                .find(|&gap| gap < limit && gap <= mask(width) >> 1)
                .unwrap_or(limit)
        };
        let below = nearest(new.first != old.first, &|stop| gap(stop, new.first));
        let above = nearest(new.last() != old.last(), &|stop| gap(new.last(), stop));
        let span = new.span.saturating_add(below).saturating_add(above);
        Interval::new(new.first.wrapping_sub(below), span, width)
    }
}
