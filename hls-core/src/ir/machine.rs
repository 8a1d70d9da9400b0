//! The states of the machine that a [`Schedule`] describes: one for each cycle of each block.
//!
//! Stalls add to what [`super::Schedule`] says. A token is *active* unless it waits for its turn,
//! and it *moves* if it is active and neither it nor an older token waits for a stream. Where
//! tokens overlap at an interval above 1 and may stall, the block has a *phase* that counts the
//! cycles since its start, modulo the interval, and a token's turn comes when the phase is that of
//! its cycle. So active tokens are always whole intervals apart, and a stall only ever lets older
//! tokens get further ahead.

use super::{Block, Cfg, Def, ENTRY, Exit, Function, Mem, MemoryKind, Schedule, Target, Value};
use crate::options::Calls;
use index_vec::{IndexVec, index_vec};
use std::ops::Range;

index_vec::define_index_type! {
    /// A cycle of a block. Those of one block are consecutive, and the entry's come first.
    pub struct State = u32;
    DEBUG_FORMAT = "s{}";
}

/// Cycle 0 of the entry block, where the machine waits for a call.
pub const START: State = State::from_raw_unchecked(0);

/// What happens in a state.
#[derive(Clone, Debug)]
pub struct StateData {
    pub block: Block,
    pub cycle: u32,
    /// Its loads and stores, in program order.
    pub accesses: Vec<Value>,
    /// The exits that leave the block here. A pipeline's exit 0 is not one.
    pub exits: Vec<usize>,
    /// Whether a token may have to wait here for a stream or its turn.
    pub stalls: bool,
}

/// A scheduled function, state by state.
pub struct Machine<'a> {
    pub function: &'a Function,
    pub schedule: &'a Schedule,
    pub cfg: Cfg,
    pub states: IndexVec<State, StateData>,
    spans: IndexVec<Block, Range<usize>>,
}

impl<'a> Machine<'a> {
    pub fn new(function: &'a Function, schedule: &'a Schedule) -> Self {
        let mut machine = Self {
            function,
            schedule,
            cfg: Cfg::new(function),
            states: IndexVec::new(),
            spans: index_vec![0..0; function.blocks.len()],
        };
        let sends = machine.streams(&MemoryKind::Output).next().is_some();
        for block in machine.cfg.order.clone() {
            let states = machine.states_for(block, sends);
            let first = machine.states.len();
            machine.spans[block] = first..first + states.len();
            machine.states.extend(states);
        }
        machine
    }

    fn states_for(&self, block: Block, sends: bool) -> Vec<StateData> {
        let (data, timing) = (&self.function.blocks[block], &self.schedule.blocks[block]);
        let last = match timing.interval {
            Some(_) => {
                let handovers = (0..data.params.len()).map(|index| self.handover(block, index));
                handovers.fold(timing.length - 1, u32::max)
            }
            None => timing.exits.iter().copied().fold(0, u32::max),
        };
        let state = |cycle| StateData {
            block,
            cycle,
            accesses: Vec::new(),
            exits: Vec::new(),
            stalls: false,
        };
        let mut states: Vec<StateData> = (0..=last).map(state).collect();
        for &value in &data.body {
            if let Some((mem, ..)) = self.function.def(value).access()
                && let Some(state) = states.get_mut(self.schedule.slots[value].cycle as usize)
            {
                state.accesses.push(value);
                state.stalls |= self.function.memories[mem].is_stream();
            }
        }
        for index in usize::from(timing.interval.is_some())..data.exits.len() {
            let state = &mut states[timing.exits[index] as usize];
            state.exits.push(index);
            state.stalls |= sends && !matches!(data.exits[index].target, Target::Block(_));
        }
        if let Some(interval) = timing.interval
            && let Some(oldest) = states.iter().rposition(|state| state.stalls)
        {
            let waiting = if interval > 1 {
                states.len()
            } else {
                oldest + 1
            };
            (states[..waiting].iter_mut()).for_each(|state| state.stalls = true);
        }
        states
    }

    /// The streams of one direction.
    pub fn streams(&self, kind: &MemoryKind) -> impl Iterator<Item = Mem> + use<> {
        let memories = self.function.memories.iter_enumerated();
        let matching = memories.filter(|(_, memory)| memory.kind == *kind);
        matching.map(|(mem, _)| mem).collect::<Vec<_>>().into_iter()
    }

    pub fn state(&self, block: Block, cycle: u32) -> State {
        State::new(self.spans[block].start + cycle as usize)
    }

    /// The state of this cycle, unless no token gets that far.
    pub fn try_state(&self, block: Block, cycle: u32) -> Option<State> {
        (cycle < self.length(block)).then(|| self.state(block, cycle))
    }

    pub fn span(&self, block: Block) -> Range<State> {
        State::new(self.spans[block].start)..State::new(self.spans[block].end)
    }

    pub fn states_of(&self, block: Block) -> impl DoubleEndedIterator<Item = State> + use<> {
        self.spans[block].clone().map(State::new)
    }

    pub fn length(&self, block: Block) -> u32 {
        self.spans[block].len() as u32
    }

    pub fn exit(&self, state: State, index: usize) -> &'a Exit {
        &self.function.blocks[self.states[state].block].exits[index]
    }

    /// The exits that lead into `block` and start it afresh, in the order of their states.
    pub fn entries(&self, block: Block) -> Vec<(State, usize)> {
        let mut all = Vec::new();
        for &(from, exit) in &self.cfg.entries[block] {
            if exit > 0 || self.interval(from).is_none() {
                all.push((
                    self.state(from, self.schedule.blocks[from].exits[exit]),
                    exit,
                ));
            }
        }
        all.sort_unstable();
        all
    }

    /// The exits whose guards decide among those of `state`, in order. The first of them whose
    /// guard is 1 is the first of all, since the token would have left by any other.
    pub fn contenders(&self, state: State) -> Vec<usize> {
        let data = &self.states[state];
        let timing = &self.schedule.blocks[data.block];
        let end = data.exits.last().map_or(0, |last| last + 1);
        let open = |&exit: &usize| {
            timing.exits[exit] >= data.cycle || (exit == 0 && timing.interval.is_some())
        };
        (0..end).filter(open).collect()
    }

    /// The interval of a pipelined loop.
    pub fn interval(&self, block: Block) -> Option<u32> {
        self.schedule.blocks[block].interval
    }

    /// The least distance between the tokens of a block that may hold several.
    pub fn spacing(&self, block: Block) -> Option<u32> {
        match self.function.interface.calls {
            Calls::Every(cycles) => Some(cycles),
            _ => self.interval(block),
        }
    }

    /// The decision of a pipeline that starts tokens on speculation.
    pub fn late_decision(&self, block: Block) -> Option<State> {
        let decision = self.schedule.blocks[block].exits[0];
        (decision >= self.interval(block)?).then(|| self.state(block, decision))
    }

    /// The decision that may, in this very cycle, remove the token in `state`.
    pub fn deciding_over(&self, state: State) -> Option<State> {
        let decision = self.late_decision(self.states[state].block)?;
        (state < decision && self.concur(state, decision)).then_some(decision)
    }

    /// How many phases the block counts, if it does.
    pub fn phases(&self, block: Block) -> Option<u32> {
        let stalls = self.states[self.state(block, 0)].stalls;
        (self.interval(block)).filter(|&n| stalls && n > 1 && self.length(block) > n)
    }

    /// Whether both states may hold a token in one cycle.
    pub fn coexist(&self, a: State, b: State) -> bool {
        let (a, b) = (&self.states[a], &self.states[b]);
        let distance = a.cycle.abs_diff(b.cycle);
        let drift = self.interval(a.block).is_none() || self.phases(a.block).is_some();
        a.block == b.block
            && match self.spacing(a.block) {
                Some(spacing) if drift => distance == 0 || distance >= spacing,
                Some(spacing) => distance % spacing == 0,
                None => distance == 0,
            }
    }

    /// Whether the tokens of both states may be active in one cycle.
    pub fn concur(&self, a: State, b: State) -> bool {
        let phases = self.phases(self.states[a].block).unwrap_or(1);
        self.coexist(a, b) && a.raw().abs_diff(b.raw()).is_multiple_of(phases)
    }

    /// The cycle of its block in which logic, a RAM or a port shows `value`; after that it needs
    /// a register. For an argument, that is the last such cycle.
    pub fn birth(&self, value: Value) -> u32 {
        match (self.function.def(value), self.function.interface.calls) {
            (Def::Arg(_), Calls::Every(cycles)) => cycles - 1,
            (Def::Arg(_), _) => u32::MAX,
            (Def::Load { mem, .. }, _) if self.function.memories[*mem].is_stream() => {
                self.schedule.slots[value].cycle
            }
            _ => self.schedule.ready(self.function, value),
        }
    }

    /// The block whose tokens carry `value`, unless it is a constant.
    pub fn home(&self, value: Value) -> Option<Block> {
        match self.function.def(value) {
            Def::Arg(_) => Some(ENTRY),
            _ => self.cfg.home[value],
        }
    }

    /// The cycle in which a token of a pipeline hands the next one this parameter.
    pub fn handover(&self, block: Block, index: usize) -> u32 {
        let data = &self.function.blocks[block];
        let (param, argument) = (data.params[index], data.exits[0].args[index]);
        let in_time = self.birth(param) + self.interval(block).unwrap_or(1) - 1;
        let late = self.cfg.home[argument] == Some(block) && self.birth(argument) > in_time;
        in_time + u32::from(late)
    }

    /// Whether the next token reads this parameter in the very cycle of its handover.
    pub fn is_bypass(&self, block: Block, index: usize) -> bool {
        let param = self.function.blocks[block].params[index];
        Some(self.handover(block, index) - self.birth(param)) == self.interval(block)
    }

    /// Whether a parameter may have to wait between its handover and the next token's reading it.
    pub fn is_posted(&self, block: Block, index: usize) -> bool {
        !self.is_bypass(block, index) || self.states[self.state(block, 0)].stalls
    }

    /// The one constant that a parameter is whenever no older token shows it.
    pub fn constant_start(&self, block: Block, index: usize) -> Option<Value> {
        let entries = self.entries(block);
        let mut starts = (entries.iter()).map(|&(from, exit)| self.exit(from, exit).args[index]);
        let first = starts.next()?;
        let constant = self.function.as_const(first).is_some() && starts.all(|v| v == first);
        (constant && !self.is_posted(block, index)).then_some(first)
    }

    /// Each parameter's position among those of its block.
    pub fn param_positions(&self) -> IndexVec<Value, usize> {
        let mut positions = index_vec![0; self.function.values.len()];
        for &block in &self.cfg.order {
            for (index, &param) in self.function.blocks[block].params.iter().enumerate() {
                positions[param] = index;
            }
        }
        positions
    }

    /// The loads and stores of each memory, with their states.
    pub fn accesses(&self) -> IndexVec<Mem, Vec<(State, Value)>> {
        let mut all = index_vec![Vec::new(); self.function.memories.len()];
        for (state, data) in self.states.iter_enumerated() {
            for &value in &data.accesses {
                if let Some((mem, ..)) = self.function.def(value).access() {
                    all[mem].push((state, value));
                }
            }
        }
        all
    }

    /// The exits that end a call.
    pub fn endings(&self) -> Vec<(State, usize)> {
        let mut all = Vec::new();
        for (state, data) in self.states.iter_enumerated() {
            let ends = |&&exit: &&usize| !matches!(self.exit(state, exit).target, Target::Block(_));
            all.extend(data.exits.iter().filter(ends).map(|&exit| (state, exit)));
        }
        all
    }
}
