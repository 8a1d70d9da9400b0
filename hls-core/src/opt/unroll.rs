//! Dissolves loops whose trips are few, by running them on intervals.
//!
//! A block gets one copy for each set of constants that steer the loops. A counted loop becomes a
//! straight line, and a short search whose bound follows from ranges becomes a ladder. The loop
//! around them is then innermost, and can be pipelined.

use super::copy::copy;
use super::price::Price;
use super::registers;
use super::{Source, Step};
use crate::analysis::{Interval, Loop, Ranges, Scope};
use crate::ir::{Block, Def, Exit, Mem, Target, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;
use std::collections::VecDeque;

/// The LUTs that may be spent to make a loop innermost.
const PIPELINE_BUDGET: u64 = 3000;
/// The same for a loop over a stream, which is meant to take a beat every cycle.
const STREAM_BUDGET: u64 = 20_000;
/// The LUTs for a loop that leaves others beside it, and for one that no other loop holds.
const INNER_BUDGET: u64 = 200;
const OUTER_BUDGET: u64 = 40;
/// The most copies of one loop's header, and the most instructions run, without a hint.
const MOST_TRIPS: u32 = 66;
const FUEL: usize = 30_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Context {
    constants: Vec<(Value, u128)>,
    /// For each loop around: the trips so far in which no constant changed.
    laps: Vec<(Block, u32)>,
}

type Node = (Block, Context);

/// Where each exit of each copy leads.
type Plan = FxHashMap<(Node, usize), Context>;

pub fn unroll(source: &Source) -> Option<Step> {
    source.loops.all().next()?;
    let ranges = source.ranges();
    let mut planner = Planner {
        source,
        ranges,
        wanted: registers::wanted(source),
        plan: Plan::default(),
        dissolved: FxHashSet::default(),
        known: &vec![Cell::new(None); source.function.values.len()],
    };
    let outermost: Vec<Block> = source
        .loops
        .all()
        .filter(|l| l.depth == 1)
        .map(|l| l.header)
        .collect();
    planner.each_loop(&outermost, OUTER_BUDGET);
    let Planner {
        plan, dissolved, ..
    } = planner;
    let mut step = copy(source, |block, context: &Context, exit, _| {
        plan.get(&((block, context.clone()), exit))
            .cloned()
            .unwrap_or_default()
    })?;
    let headers = source
        .loops
        .all()
        .filter(|around| dissolved.contains(&around.header));
    let places = headers.filter_map(|around| source.function.blocks[around.header].header);
    step.notes = places
        .map(|info| (info.pos, "the loop is unrolled".into()))
        .collect();
    Some(step)
}

/// By value, the intervals of the block that is being visited.
type Known = [Cell<Option<Interval>>];

struct Planner<'a> {
    source: &'a Source,
    ranges: &'a Ranges,
    /// Arrays that are on their way to becoming registers.
    wanted: FxHashSet<Mem>,
    plan: Plan,
    dissolved: FxHashSet<Block>,
    known: &'a Known,
}

impl Planner<'_> {
    fn hint(&self, header: Block) -> Option<u32> {
        self.source.function.blocks[header].header?.unroll
    }

    fn is_open(&self, header: Block) -> bool {
        let info = self.source.function.blocks[header].header;
        self.ranges.reaches(header) && info.is_none_or(|info| info.interval.is_none())
    }

    /// A loop with others inside waits for a later round, when ranges are sharper.
    fn is_open_leaf(&self, header: Block) -> bool {
        let around = self.source.loops.headed_by(header);
        self.is_open(header) && around.is_some_and(|around| around.children.is_empty())
    }

    /// Dissolves all the loops within `around` if it can, and otherwise goes further in.
    fn empty(&mut self, around: &Loop) {
        let (source, loops) = (self.source, &self.source.loops);
        let blocks = loops.blocks(around);
        let inner: Vec<Block> = blocks[1..]
            .iter()
            .copied()
            .filter(|&b| loops.headed_by(b).is_some())
            .collect();
        if !inner.is_empty()
            && inner
                .iter()
                .all(|&header| self.is_open(header) && self.hint(header).is_none())
        {
            let streams =
                (source.accesses_in(around)).any(|it| source.function.memories[it.mem].is_stream());
            let budget = match streams {
                true => STREAM_BUDGET,
                false => PIPELINE_BUDGET,
            };
            let mut run = Run::new(self, &inner, Price::new(budget, None));
            run.start_at(around.header);
            if let Some(plan) = run.finish() {
                self.plan.extend(plan);
                return self.dissolved.extend(inner);
            }
        }
        self.each_loop(&around.children, INNER_BUDGET);
    }

    fn each_loop(&mut self, siblings: &[Block], budget: u64) {
        let loops = &self.source.loops;
        siblings
            .iter()
            .filter_map(|&header| loops.headed_by(header))
            .for_each(|around| self.empty(around));
        self.each_run(siblings, budget);
    }

    /// Dissolves runs of neighbouring loops, since one may hand constants to the next.
    fn each_run(&mut self, mut siblings: &[Block], budget: u64) {
        while let Some(&first) = siblings.first() {
            let open = siblings
                .iter()
                .take(3)
                .take_while(|&&header| self.is_open_leaf(header))
                .count();
            let attempt = |count: usize| {
                let hinted = siblings[..count]
                    .iter()
                    .any(|&header| self.hint(header).is_some());
                (count == 1 || !hinted).then_some(())?;
                let price = match self.hint(first) {
                    Some(trips) => Price::hinted(trips),
                    None => Price::new(budget * count as u64, Some(&self.wanted)),
                };
                let mut run = Run::new(self, &siblings[..count], price);
                run.start_before_first();
                Some((count, run.finish()?))
            };
            let (count, plan) = (1..=open).map_while(attempt).last().unwrap_or_default();
            self.plan.extend(plan);
            self.dissolved.extend(&siblings[..count]);
            siblings = &siblings[count.max(1)..];
        }
    }
}

/// One attempt to dissolve some loops.
struct Run<'a> {
    source: &'a Source,
    ranges: &'a Ranges,
    loops: Vec<&'a Loop>,
    /// The values on which it depends whether those loops go on.
    steering: FxHashSet<Value>,
    /// The values on which any exit of their blocks depends.
    deciding: FxHashSet<Value>,
    price: Price<'a>,
    /// The intervals of the values that enter each copy, in their order.
    states: FxHashMap<Node, Vec<Interval>>,
    known: &'a Known,
    queue: VecDeque<Node>,
    trips: FxHashMap<Block, u32>,
    plan: Plan,
}

impl<'a> Run<'a> {
    fn new(planner: &Planner<'a>, headers: &[Block], price: Price<'a>) -> Self {
        let source = planner.source;
        let loops: Vec<&Loop> = headers
            .iter()
            .filter_map(|&h| source.loops.headed_by(h))
            .collect();
        Self {
            source,
            ranges: planner.ranges,
            steering: steering(source, &loops, |around, exit| {
                source.loops.ends(around, exit)
            }),
            deciding: steering(source, &loops, |_, _| true),
            loops,
            price,
            states: FxHashMap::default(),
            known: planner.known,
            queue: VecDeque::new(),
            trips: FxHashMap::default(),
            plan: Plan::default(),
        }
    }

    fn start_at(&mut self, block: Block) {
        self.queue.push_back((block, Context::default()));
    }

    fn start_before_first(&mut self) {
        for (from, _) in self.source.entrances(self.loops[0]) {
            self.start_at(from);
        }
    }

    fn finish(mut self) -> Option<Plan> {
        let mut fuel = if self.price.trips.is_some() {
            10 * FUEL
        } else {
            FUEL
        };
        let mut visits: FxHashMap<Node, u32> = FxHashMap::default();
        while let Some(node) = self.queue.pop_front() {
            fuel = fuel.checked_sub(4 + self.source.function.blocks[node.0].body.len())?;
            let count = visits.entry(node.clone()).or_default();
            *count += 1;
            // Ranges that keep growing at one header are going round a loop that remains.
            (*count <= MOST_TRIPS || !self.source.cfg.is_header(node.0)).then_some(())?;
            let first_time = !node.1.laps.is_empty() && *count == 1;
            let (block, went_on) = (node.0, self.visit(node, first_time));
            let body = &self.source.function.blocks[block].body;
            for value in self.source.live.entering(block).iter().chain(body) {
                self.known[value.index()].set(None);
            }
            went_on?;
        }
        (self.price.is_worthwhile() && self.is_acyclic()).then_some(self.plan)
    }

    fn visit(&mut self, node: Node, first_time: bool) -> Option<()> {
        let (function, ranges, block) = (&self.source.function, self.ranges, node.0);
        let (known, state) = (self.known, self.states.get(&node).into_iter().flatten());
        for (value, &range) in self.source.live.entering(block).iter().zip(state) {
            known[value.index()].set(Some(range));
        }
        let lookup = |value: Value| match known[value.index()].get() {
            Some(range) => range,
            None => ranges.at(function, value, block),
        };
        for &value in &function.blocks[block].body {
            let width = function.width(value);
            if width > 0 {
                let range = Scope::new(function, &lookup).evaluate(function.def(value), width);
                known[value.index()].set(Some(range));
            }
            if first_time {
                self.price.add(self.source, value, &lookup)?;
            }
        }
        let around = self.source.loops.around(block).filter(|_| first_time);
        let mut ways = [false; 2];
        for (index, exit) in function.blocks[block].exits.iter().enumerate() {
            let mut scope = Scope::new(function, &lookup);
            let (Target::Block(next), Some(())) = (exit.target, scope.take(block, index)) else {
                continue;
            };
            ways[usize::from(around.is_some_and(|l| self.source.loops.contains(l, next)))] = true;
            let live = self.source.live.entering(next);
            let passing = live[..live.len() - exit.args.len()].iter();
            let args = exit.args.iter().map(|&arg| scope.revised(arg));
            let entering = passing.map(|&it| scope.get(it)).chain(args).collect();
            self.follow(&node, index, next, entering)?;
        }
        self.price.uncertain |= ways == [true; 2];
        Some(())
    }

    fn follow(
        &mut self,
        from: &Node,
        exit: usize,
        next: Block,
        state: Vec<Interval>,
    ) -> Option<()> {
        let loops = &self.source.loops;
        let last = self
            .loops
            .iter()
            .map(|l| loops.position(l.header) + loops.blocks(l).len())
            .max();
        let heads_one = self.loops.iter().any(|around| around.header == next);
        if !heads_one && (self.source.cfg.is_header(next) || Some(loops.position(next)) >= last) {
            return Some(());
        }
        let entering = self.source.live.entering(next).iter().zip(&state);
        let constants = entering.filter_map(|(&value, range)| Some((value, range.as_const()?)));
        let mut context = Context {
            constants: constants
                .filter(|it| self.steering.contains(&it.0))
                .collect(),
            laps: from.1.laps.clone(),
        };
        context.laps.retain(|&(header, _)| {
            loops
                .headed_by(header)
                .is_some_and(|l| loops.contains(l, next))
        });
        match context
            .laps
            .last_mut()
            .filter(|(header, _)| *header == next)
        {
            Some((_, laps)) => *laps += u32::from(!self.moves(next, &context.constants)),
            None if heads_one => context.laps.push((next, 0)),
            None => {}
        }
        if heads_one && self.is_stuck(next, &context, &state) {
            return None;
        }
        self.plan.insert((from.clone(), exit), context.clone());
        self.merge((next, context), state, heads_one)
    }

    /// Whether a lap has ruled out nothing that could end the loop, so that no later one will.
    fn is_stuck(&self, header: Block, context: &Context, state: &[Interval]) -> bool {
        let mut earlier = context.clone();
        match earlier.laps.last_mut() {
            Some((_, laps @ 1..)) => *laps -= 1,
            _ => return false,
        }
        let Some(before) = self.states.get(&(header, earlier)) else {
            return false;
        };
        let values = self.source.live.entering(header).iter();
        let mut pairs = values.zip(state.iter().zip(before));
        pairs.all(|(&value, (now, &before))| {
            let is_param = self.source.cfg.home[value] == Some(header);
            now.contains(before) || is_param && !self.deciding.contains(&value)
        })
    }

    /// Whether a parameter of the loop is among the constants.
    fn moves(&self, header: Block, constants: &[(Value, u128)]) -> bool {
        constants
            .iter()
            .any(|&(value, _)| self.source.cfg.home[value] == Some(header))
    }

    fn merge(&mut self, node: Node, state: Vec<Interval>, is_trip: bool) -> Option<()> {
        let mut grew = false;
        if let Some(known) = self.states.get_mut(&node) {
            for (range, &arriving) in known.iter_mut().zip(&state) {
                grew |= !range.contains(arriving);
                *range = range.union(arriving);
            }
        } else {
            let trips = self.trips.entry(node.0).or_default();
            *trips += u32::from(is_trip);
            self.price.saved += u64::from(is_trip);
            (*trips <= self.price.trips.map_or(MOST_TRIPS, |trips| trips + 1)).then_some(())?;
            if !node.1.laps.is_empty() {
                self.price.add_choices(self.source, node.0, &state)?;
            }
            self.states.insert(node.clone(), state);
            grew = true;
        }
        if grew && !self.queue.contains(&node) {
            self.queue.push_back(node);
        }
        Some(())
    }

    fn is_acyclic(&self) -> bool {
        let mut graph = petgraph::graph::DiGraph::<(), ()>::new();
        let mut numbers = FxHashMap::default();
        for (((block, context), exit), next) in &self.plan {
            if let Target::Block(to) = self.source.function.blocks[*block].exits[*exit].target {
                let ends = [(*block, context), (to, next)];
                let [a, b] =
                    ends.map(|node| *numbers.entry(node).or_insert_with(|| graph.add_node(())));
                graph.add_edge(a, b, ());
            }
        }
        petgraph::algo::toposort(&graph, None).is_ok()
    }
}

/// The values, from the first of `loops` on, that steer those of their blocks with a `chosen` exit.
fn steering(
    source: &Source,
    loops: &[&Loop],
    chosen: impl Fn(&Loop, &Exit) -> bool,
) -> FxHashSet<Value> {
    let function = &source.function;
    let mut stack = Vec::new();
    for around in loops {
        for &block in source.loops.blocks(around) {
            let exits = &function.blocks[block].exits;
            let counts = exits.iter().any(|exit| chosen(around, exit));
            stack.extend(exits.iter().filter(|_| counts).map(|exit| exit.guard));
        }
    }
    let start = loops
        .iter()
        .map(|around| source.loops.position(around.header))
        .min();
    let mut found = FxHashSet::default();
    while let Some(value) = stack.pop() {
        let home =
            source.cfg.home[value].filter(|&home| Some(source.loops.position(home)) >= start);
        let Some(home) = home.filter(|_| found.insert(value)) else {
            continue;
        };
        function
            .def(value)
            .for_operands(|operand| stack.push(operand));
        if *function.def(value) == Def::Param {
            stack.extend(source.incoming(home, value).map(|(_, arg)| arg));
        }
    }
    found
}
