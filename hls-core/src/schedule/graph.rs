//! A block as a graph: what each instruction and exit waits for within one pass.

use super::Setting;
use super::resources::{Demand, Load, Resources};
use crate::check::schedule::Questions;
use crate::device::{self, Arrival, Operator, Picos};
use crate::diagnostic::Pos;
use crate::ir::{Block, Function, Mem, MemoryKind, Target, Value};
use crate::options::Calls;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// From an exit's guard, through the choice of the next state, to the registers that it enables.
pub const CONTROL: Picos = 2 * device::LUT + 200;

/// An access may overtake this many earlier ones of its memory, which keeps the work linear.
const REACH: usize = 32;
/// How many pairs of one memory's accesses may be asked about in vain, and how many more for each
/// pair that is found apart. Any others keep their order.
const FIRST_CREDIT: u32 = 64;
const EARNED_CREDIT: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Param,
    Op(Operator),
    /// The loads of one word, with the store that takes it if it is a beat.
    Load(Mem),
    Store(Mem),
    /// An exit's guard is tested, or its values are handed on.
    Exit,
}

#[derive(Clone, Copy, Debug)]
pub struct Input {
    /// `None` for a value from outside the block.
    pub node: Option<usize>,
    /// For an exit: the time that the value needs after it settles.
    pub tail: Picos,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    /// Empty for an exit.
    pub values: Vec<Value>,
    pub pos: Pos,
    /// Without constants.
    pub inputs: Vec<Input>,
    /// Nodes that this one follows by at least so many cycles.
    pub after: Vec<(usize, u32)>,
    pub demand: Option<Demand>,
    /// Cycles until the result is ready.
    pub latency: u32,
    /// The world sees it, so it cannot run on speculation or be left out.
    pub effect: bool,
}

/// Nodes are in program order, parameters first.
pub struct Graph {
    pub block: Block,
    pub nodes: Vec<Node>,
    /// The nodes by falling urgency; each follows all that it waits for.
    pub order: Vec<usize>,
    /// The node of each exit. That of a pipelined block's exit 0 is the decision.
    pub exits: Vec<usize>,
    /// In a pipelined block, the next value of each parameter.
    pub carried: Option<Vec<Option<usize>>>,
    /// The accesses of each memory.
    pub accesses: BTreeMap<Mem, Vec<usize>>,
    /// The use of each pool.
    pub loads: Vec<(usize, Load)>,
}

impl Graph {
    pub fn new(
        setting: &Setting,
        resources: &Resources,
        block: Block,
        questions: &mut Questions,
    ) -> Self {
        let function = setting.function;
        let data = &function.blocks[block];
        let mut builder = Builder {
            function,
            resources,
            nodes: Vec::new(),
            node_of: FxHashMap::default(),
            accesses: BTreeMap::new(),
            words: FxHashMap::default(),
            last_beat: None,
            credit: FxHashMap::default(),
        };
        for &param in &data.params {
            builder.push(Kind::Param, param);
        }
        for &value in &data.body {
            builder.instruction(value, questions);
        }
        let pipelined = data.exits[0].target == Target::Block(block);
        let exits = builder.exits(setting, block, pipelined);
        let carried = pipelined.then(|| {
            let args = data.exits[0].args.iter();
            args.map(|arg| builder.node_of.get(arg).copied()).collect()
        });
        let mut loads: BTreeMap<usize, Load> = BTreeMap::new();
        for demand in builder.nodes.iter().filter_map(|node| node.demand) {
            let load = loads.entry(demand.pool).or_default();
            load.writes += u32::from(demand.writes);
            load.reads += u32::from(!demand.writes);
        }
        Self {
            block,
            order: by_urgency(&builder.nodes, setting.budget),
            nodes: builder.nodes,
            exits,
            carried,
            accesses: builder.accesses,
            loads: loads.into_iter().collect(),
        }
    }

    /// The positions of these nodes, each line once.
    pub fn places(&self, nodes: impl Iterator<Item = usize>) -> Vec<Pos> {
        let mut places: Vec<Pos> = nodes.map(|node| self.nodes[node].pos).collect();
        places.retain(|pos| pos.line != 0);
        places.sort();
        places.dedup_by_key(|pos| (pos.file, pos.line));
        places
    }

    pub fn pool_without_ports(&self, resources: &Resources) -> Option<usize> {
        let mut pools = self.loads.iter().map(|&(pool, _)| pool);
        pools.find(|&pool| resources.pools[pool].total == 0)
    }

    pub fn users_of(&self, pool: usize) -> impl Iterator<Item = usize> {
        let uses = move |&node: &usize| self.nodes[node].demand.is_some_and(|d| d.pool == pool);
        (0..self.nodes.len()).filter(uses)
    }
}

impl Node {
    /// The time that an input needs after it settles. For an operation, see [`Self::settles`].
    pub fn tail(&self, input: Input, resources: &Resources) -> Picos {
        match self.kind {
            Kind::Load(mem) | Kind::Store(mem) => resources.setup[mem],
            _ => input.tail,
        }
    }

    /// When an operation's result settles, given when its inputs do.
    pub fn settles(
        &self,
        operator: Operator,
        inputs: &[Arrival],
        resources: &Resources,
    ) -> Arrival {
        operator
            .after(inputs)
            .plus(resources.choice(self.values[0]))
    }

    pub fn writes(&self) -> bool {
        matches!(self.kind, Kind::Store(_))
    }
}

struct Builder<'a> {
    function: &'a Function,
    resources: &'a Resources,
    nodes: Vec<Node>,
    node_of: FxHashMap<Value, usize>,
    accesses: BTreeMap<Mem, Vec<usize>>,
    /// For each memory, the loads since its last store, by address and guard.
    words: FxHashMap<Mem, FxHashMap<(Value, Value), usize>>,
    last_beat: Option<usize>,
    credit: FxHashMap<Mem, u32>,
}

impl Builder<'_> {
    fn input(&self, value: Value, tail: Picos) -> Option<Input> {
        let node = self.node_of.get(&value).copied();
        (self.function.as_const(value).is_none()).then_some(Input { node, tail })
    }

    fn push_bare(&mut self, kind: Kind, pos: Pos, inputs: Vec<Input>) -> usize {
        self.nodes.push(Node {
            kind,
            values: Vec::new(),
            pos,
            inputs,
            after: Vec::new(),
            demand: None,
            latency: 0,
            effect: false,
        });
        self.nodes.len() - 1
    }

    fn push(&mut self, kind: Kind, value: Value) -> usize {
        let mut inputs = Vec::new();
        let data = &self.function.values[value];
        (data.def).for_operands(|operand| inputs.extend(self.input(operand, 0)));
        let node = self.push_bare(kind, data.pos, inputs);
        self.join(node, value);
        node
    }

    fn join(&mut self, node: usize, value: Value) {
        self.nodes[node].values.push(value);
        self.node_of.insert(value, node);
    }

    fn instruction(&mut self, value: Value, questions: &mut Questions) {
        let function = self.function;
        let Some((mem, address, guard)) = function.def(value).access() else {
            let node = self.push(Kind::Op(Operator::of(function, value)), value);
            let pool = self.resources.pooled.get(&value);
            self.nodes[node].demand = pool.map(|&pool| Demand {
                pool,
                writes: false,
            });
            return;
        };
        let memory = &function.memories[mem];
        let writes = function.is_store(value);
        let words = self.words.entry(mem).or_default();
        let same_word = words.get(&(address, guard)).copied();
        if writes {
            words.clear();
        }
        match same_word {
            Some(node) if !memory.is_stream() && !writes => return self.join(node, value),
            Some(node) if Some(node) == self.last_beat => return self.join(node, value),
            _ if !writes => drop(words.insert((address, guard), self.nodes.len())),
            _ => {}
        }
        let node = self.push(if writes { Kind::Store } else { Kind::Load }(mem), value);
        self.nodes[node].demand = Some(Demand {
            pool: mem.index(),
            writes,
        });
        let clocked = function.interface.calls != Calls::Combinational;
        self.nodes[node].latency = u32::from(!writes && clocked);
        self.nodes[node].effect = writes || memory.is_stream();
        if memory.is_stream() {
            self.order_beat(node, mem);
        } else if self.resources.accesses[mem].writes > 0 {
            self.order_access(node, mem, questions);
        }
        self.accesses.entry(mem).or_default().push(node);
    }

    /// Streams keep their order, and none waits for a beat in the cycle that sends an earlier one:
    /// the beat may be the answer to it.
    fn order_beat(&mut self, node: usize, mem: Mem) {
        if let Some(&same) = self.accesses.get(&mem).and_then(|nodes| nodes.last()) {
            self.nodes[node].after.push((same, 1));
        }
        if let Some(before) = self.last_beat.replace(node) {
            let sends = |mem: Mem| self.function.memories[mem].kind == MemoryKind::Output;
            let answer =
                matches!(self.nodes[before].kind, Kind::Store(m) if sends(m)) && !sends(mem);
            self.nodes[node].after.push((before, u32::from(answer)));
        }
    }

    fn order_access(&mut self, node: usize, mem: Mem, questions: &mut Questions) {
        let earlier = self.accesses.get(&mem).map_or(&[][..], Vec::as_slice);
        let (value, writes) = (self.nodes[node].values[0], self.nodes[node].writes());
        let credit = self.credit.entry(mem).or_insert(FIRST_CREDIT);
        *credit += u32::from(earlier.len().is_multiple_of(8));
        let mut apart = |other: Value| {
            let fixed = |value: Value| {
                let access = self.function.def(value).access();
                access.is_some_and(|(_, address, _)| self.function.as_const(address).is_some())
            };
            let free = fixed(other) && fixed(value);
            let proved = (free || *credit > 0) && questions.apart(other, value, 0).is_proved();
            if !free {
                *credit = (*credit + EARNED_CREDIT * u32::from(proved)).saturating_sub(1);
            }
            proved
        };
        let mut after = Vec::new();
        for (back, &other) in earlier.iter().rev().enumerate().take(2 * REACH) {
            let before = &self.nodes[other];
            let clash = writes || before.writes();
            // Each of those beyond reach follows all that are another reach before it, and so on.
            if back >= REACH || clash && !apart(before.values[0]) {
                after.push((other, 1));
            }
        }
        self.nodes[node].after = after;
    }

    fn exits(&mut self, setting: &Setting, block: Block, pipelined: bool) -> Vec<usize> {
        let mut nodes = Vec::new();
        let mut tested = None;
        for (index, exit) in self.function.blocks[block].exits.iter().enumerate() {
            let guard = self.input(exit.guard, CONTROL);
            let test = self.push_bare(Kind::Exit, exit.pos, Vec::from_iter(guard));
            let before = tested.replace(test);
            self.nodes[test].after.extend(before.map(|node| (node, 0)));
            if pipelined && index == 0 {
                nodes.push(test);
                continue;
            }
            let choice = device::mux_delay(match exit.target {
                Target::Block(next) => setting.cfg.entries[next].len(),
                Target::Return => setting.returns,
                Target::Panic => 2,
            });
            let args = exit.args.iter().map(|&arg| (arg, choice));
            let kept = setting.beyond[block][index].iter().map(|&value| (value, 0));
            let inputs = args.chain(kept).filter_map(|(v, tail)| self.input(v, tail));
            let leave = self.push_bare(Kind::Exit, exit.pos, inputs.collect());
            self.nodes[leave].after.push((test, 0));
            nodes.push(leave);
        }
        nodes
    }
}

/// Sorts by the longest path, in time, from each node to the end of the block.
fn by_urgency(nodes: &[Node], period: Picos) -> Vec<usize> {
    let period = u64::from(period);
    let mut height = vec![0; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        height[index] += match node.kind {
            Kind::Op(operator) => u64::from(operator.delay()),
            _ => u64::from(node.latency) * period,
        };
        let inputs = node.inputs.iter().filter_map(|input| input.node);
        for (before, gap) in inputs.map(|n| (n, 0)).chain(node.after.iter().copied()) {
            height[before] = height[before].max(height[index] + u64::from(gap) * period);
        }
    }
    let mut order: Vec<usize> = (0..nodes.len()).collect();
    order.sort_by_key(|&node| std::cmp::Reverse(height[node]));
    order
}
