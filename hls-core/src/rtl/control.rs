//! Tokens: where they are, when they move and which exit they take.

use super::{Builder, Expr, FALSE, Signal, TRUE};
use crate::diagnostic::Pos;
use crate::ir::{Block, ENTRY, Op, Role, START, State};
use crate::options::Calls;
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Control {
    /// How many blocks of each kind have been named.
    counts: FxHashMap<&'static str, u32>,
    labels: IndexVec<State, String>,
    /// The register that says whether a token is in the state, if it needs one.
    bits: IndexVec<State, Option<Signal>>,
    /// For a pipeline that may stall: a bit for each cycle of its interval.
    phases: FxHashMap<Block, Vec<Signal>>,
    /// A token is in the state.
    pub present: IndexVec<State, Expr>,
    /// And it is that token's turn.
    pub active: IndexVec<State, Expr>,
    /// And no stream holds it up.
    pub moves: IndexVec<State, Expr>,
    /// The guards choose this exit.
    chosen: FxHashMap<(State, usize), Expr>,
    /// They choose none of the state's exits.
    stays: FxHashMap<State, Expr>,
    /// The wire for each exit; for a pipeline's exit 0, that it is not taken.
    taken: FxHashMap<(State, usize), Expr>,
}

impl Builder<'_> {
    pub(super) fn declare_tokens(&mut self) {
        let machine = self.machine;
        for &block in &machine.cfg.order {
            let stem = self.block_name(block);
            let mut phases = Vec::new();
            for phase in 0..machine.phases(block).unwrap_or(0) {
                phases.push(self.signal(&format!("{stem}_phase{phase}"), 1, true));
            }
            for state in machine.states_of(block) {
                self.declare_state(state, &stem, &phases);
            }
            if !phases.is_empty() {
                let names = phases.iter().map(|&phase| self.name(phase)).collect();
                self.module.witness.phases.insert(block, names);
                self.control.phases.insert(block, phases);
            }
        }
        if let Calls::Every(cycles) = self.function.interface.calls {
            let busy = self.control.present.raw[1..cycles as usize].iter().cloned();
            let starts = self.port(Role::Start) & !Expr::any(busy);
            self.control.present[START] = self.state_wire(START, "starts", starts);
            self.control.active[START] = self.control.present[START].clone();
        }
    }

    /// Blocks are numbered in order, so that moving the source changes no name.
    fn block_name(&mut self, block: Block) -> String {
        let kind = match self.function.blocks[block].header {
            _ if block == ENTRY => return "call".into(),
            Some(info) if info.divider => "divide",
            Some(_) => "loop",
            None => "step",
        };
        let count = self.control.counts.entry(kind).or_default();
        *count += 1;
        format!("{kind}{count}")
    }

    fn block_pos(&self, block: Block) -> Pos {
        let data = &self.function.blocks[block];
        let body = data.body.iter().map(|&v| self.function.values[v].pos);
        let all = (data.header.map(|info| info.pos).into_iter())
            .chain(body)
            .chain(data.exits.iter().map(|exit| exit.pos));
        let mut known = all.filter(|pos| pos.line > 0);
        known.next().unwrap_or(self.function.pos)
    }

    fn declare_state(&mut self, state: State, stem: &str, phases: &[Signal]) {
        let (block, cycle) = self.place_of(state);
        let length = self.machine.length(block);
        let calls = self.function.interface.calls;
        let (label, role) = match self.machine.spacing(block) {
            _ if calls == Calls::Combinational => (stem.into(), "all the logic".into()),
            Some(spacing) => (
                format!("{stem}_stage{cycle}"),
                format!("stage {cycle} of a pipeline of {length}, interval {spacing}"),
            ),
            None if state == START => ("waiting".into(), "a call's first cycle".into()),
            None => (
                format!("{stem}_cycle{cycle}"),
                format!("cycle {cycle} of a block of {length}"),
            ),
        };
        let bit =
            (state != START || calls == Calls::Sequential).then(|| self.signal(&label, 1, true));
        let name = bit.map(|bit| self.name(bit));
        let label = name.clone().unwrap_or(label);
        self.section(format!("State {label}: {role}"), self.block_pos(block));
        self.module.witness.tokens.push(name);
        self.control.labels.push(label);
        self.control.bits.push(bit);
        let present = bit.map_or(TRUE, |bit| self.read(bit));
        let turn = match phases {
            [] if state == START && calls == Calls::Sequential => self.port(Role::Start),
            [] => TRUE,
            _ => self.read(phases[cycle as usize % phases.len()]),
        };
        let active = self.state_wire(state, "active", present.clone() & turn);
        self.control.present.push(present);
        self.control.active.push(active);
    }

    pub(super) fn place_of(&self, state: State) -> (Block, u32) {
        let data = &self.machine.states[state];
        (data.block, data.cycle)
    }

    pub(super) fn state_name(&self, state: State, suffix: &str) -> String {
        format!("{}_{suffix}", self.control.labels[state])
    }

    pub(super) fn state_wire(&mut self, state: State, suffix: &str, value: Expr) -> Expr {
        let name = self.state_name(state, suffix);
        self.wire(state.index(), &name, value, Pos::default())
    }

    /// A bit that is 1 if the state is active, and 0 if one that excludes it is.
    pub(super) fn selects(&self, state: State) -> Expr {
        match state {
            START => self.control.present[state].clone(),
            _ => self.control.active[state].clone(),
        }
    }

    pub(super) fn decide_moves(&mut self) {
        let machine = self.machine;
        self.control.moves = self.control.active.clone();
        for state in machine.states.indices() {
            self.decide_exits(state);
        }
        for &block in &machine.cfg.order {
            let mut waits = FALSE;
            for state in machine.states_of(block).rev() {
                if !machine.states[state].stalls {
                    continue;
                }
                let active = self.control.active[state].clone();
                let own = active.clone() & self.waits_for_stream(state);
                let older = machine.interval(block).map_or(FALSE, |_| waits);
                waits = self.state_wire(state, "waits", own | older);
                self.control.moves[state] =
                    self.state_wire(state, "moves", active & !waits.clone());
            }
        }
    }

    fn decide_exits(&mut self, state: State) {
        let exits = &self.machine.states[state].exits;
        let (mut none_yet, mut others) = (TRUE, Vec::new());
        for index in self.machine.contenders(state) {
            let guard = self.value(state, self.machine.exit(state, index).guard);
            let chosen = none_yet.clone() & guard.clone();
            if exits.binary_search(&index).is_ok() {
                self.control.chosen.insert((state, index), chosen);
            } else {
                others.push(chosen);
            }
            none_yet = none_yet & !guard;
            if matches!(&none_yet, Expr::Op(Op::And, _, parts) if parts.len() > 3) {
                none_yet = self.state_wire(state, "undecided", none_yet);
            }
        }
        others.push(none_yet);
        self.control.stays.insert(state, Expr::any(others));
    }

    /// Whether the guards choose this exit.
    pub(super) fn chosen(&self, state: State, exit: usize) -> Expr {
        self.control.chosen[&(state, exit)].clone()
    }

    /// Tells this exit from all others that may be taken in the same cycle. A token that waits
    /// for a stream may have chosen its exit while an older one leaves.
    pub(super) fn singled_out(&self, state: State, exit: usize) -> Expr {
        let machine = self.machine;
        let has_exits = |other: State| other != state && !machine.states[other].exits.is_empty();
        let data = &machine.states[state];
        match data.stalls && machine.interval(data.block).is_some() {
            true if machine.states_of(data.block).any(has_exits) => {
                self.control.moves[state].clone() & self.chosen(state, exit)
            }
            _ => self.chosen(state, exit),
        }
    }

    /// Whether the guards choose any of these exits of one state.
    pub(super) fn chosen_among(&self, state: State, exits: &[usize]) -> Expr {
        if exits.len() > 1 && exits.len() == self.machine.states[state].exits.len() {
            return !self.control.stays[&state].clone();
        }
        Expr::any(exits.iter().map(|&exit| self.chosen(state, exit)))
    }

    /// Whether a token leaves by this exit at the end of the cycle.
    pub(super) fn taken(&mut self, state: State, exit: usize) -> Expr {
        if let Some(known) = self.control.taken.get(&(state, exit)) {
            return known.clone();
        }
        let value = self.control.moves[state].clone() & self.chosen(state, exit);
        let name = self.state_name(state, &format!("exit{exit}"));
        let pos = self.machine.exit(state, exit).pos;
        let wire = self.wire(state.index(), &name, value, pos);
        self.control.taken.insert((state, exit), wire.clone());
        wire
    }

    /// Whether a token leaves by any of these exits, which are in the order of their states.
    pub(super) fn any_taken(&mut self, exits: &[(State, usize)]) -> Expr {
        let mut ways = Vec::new();
        for group in exits.chunk_by(|a, b| a.0 == b.0) {
            let (state, first) = group[0];
            let indices: Vec<usize> = group.iter().map(|exit| exit.1).collect();
            ways.push(match group.len() {
                1 => self.taken(state, first),
                _ => self.control.moves[state].clone() & self.chosen_among(state, &indices),
            });
        }
        Expr::any(ways)
    }

    /// The guard of a pipeline's back edge, for the token in `state`.
    pub(super) fn repeats(&mut self, state: State) -> Expr {
        self.value(state, self.machine.exit(state, 0).guard)
    }

    /// Whether no other token removes the one in `state` in this cycle.
    fn spared(&mut self, state: State) -> Expr {
        let machine = self.machine;
        let block = machine.states[state].block;
        if machine.interval(block).is_none() {
            return TRUE;
        }
        let mut threats = Vec::new();
        for younger in machine.states_of(block).take_while(|&other| other < state) {
            if !machine.states[younger].exits.is_empty() && machine.coexist(younger, state) {
                let leaves = !self.control.stays[&younger].clone();
                threats.push(self.control.moves[younger].clone() & leaves);
            }
        }
        if let Some(decision) = machine.late_decision(block)
            && state < decision
            && machine.coexist(state, decision)
        {
            threats.push(self.stops(decision));
        }
        !Expr::any(threats)
    }

    /// Whether a pipeline decides against the tokens that it has started on speculation.
    fn stops(&mut self, decision: State) -> Expr {
        if let Some(known) = self.control.taken.get(&(decision, 0)) {
            return known.clone();
        }
        let stops = self.control.moves[decision].clone() & !self.repeats(decision);
        let wire = self.state_wire(decision, "stops", stops);
        self.control.taken.insert((decision, 0), wire.clone());
        wire
    }

    /// Whether a token goes from `state` to the next cycle of its block.
    fn advances(&mut self, state: State) -> Expr {
        self.control.moves[state].clone() & self.control.stays[&state].clone() & self.spared(state)
    }

    pub(super) fn connect_tokens(&mut self) {
        let machine = self.machine;
        for state in machine.states.indices() {
            let Some(bit) = self.control.bits[state] else {
                continue;
            };
            let mut next = match self.place_of(state) {
                (ENTRY, 0) => self.any_taken(&machine.endings()),
                (block, 0) => {
                    let entered = self.any_taken(&machine.entries(block));
                    self.connect_phases(block, &entered);
                    entered | self.next_iteration(block)
                }
                _ => self.advances(state - 1),
            };
            let (present, moves) = (self.read(bit), self.control.moves[state].clone());
            if present != moves {
                next = next | (present & !moves & self.spared(state));
            }
            let initial = if state == START { TRUE } else { FALSE };
            self.flag(state.index(), bit, initial, next);
        }
    }

    /// Whether a pipeline starts a token in the next cycle.
    fn next_iteration(&mut self, block: Block) -> Expr {
        let Some(interval) = self.machine.interval(block) else {
            return FALSE;
        };
        let state = self.machine.state(block, interval - 1);
        match self.machine.late_decision(block) {
            Some(_) => self.advances(state),
            None => self.control.moves[state].clone() & self.repeats(state),
        }
    }

    fn connect_phases(&mut self, block: Block, entered: &Expr) {
        let phases = self.control.phases.remove(&block).unwrap_or_default();
        for (index, &phase) in phases.iter().enumerate() {
            let before = self.read(phases[(index + phases.len() - 1) % phases.len()]);
            let initial = if index == 0 { TRUE } else { FALSE };
            let arms = vec![(entered.clone(), initial), (TRUE, before)];
            self.update(self.machine.state(block, 0).index(), phase, arms);
        }
    }
}
