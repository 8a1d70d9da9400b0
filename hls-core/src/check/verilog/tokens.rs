//! The machine's rules for tokens, as terms. This is specification: nothing is proved here.

use super::{Case, Checked, Checker};
use crate::check::Term;
use crate::ir::{Block, MemoryKind, Role, START, State, Target};
use crate::options::Calls;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Memo {
    waits: FxHashMap<(Case, State), Term>,
    choices: FxHashMap<(Case, State), Rc<[Term]>>,
}

impl Checker<'_> {
    /// The case in which the token in `state` is active, or only waits for `ap_start`.
    pub(super) fn turn(&self, state: State) -> Case {
        let data = &self.machine.states[state];
        Case::At(
            state,
            data.cycle % self.machine.phases(data.block).unwrap_or(1),
        )
    }

    /// All the cases in which `state` has a token.
    pub(super) fn phases_at(&self, state: State) -> impl Iterator<Item = Case> + use<> {
        let phases = self.machine.phases(self.machine.states[state].block);
        (0..phases.unwrap_or(1)).map(move |phase| Case::At(state, phase))
    }

    pub(super) fn input(&mut self, case: Case, role: Role) -> Term {
        self.net(case, self.layout.bit(role))
    }

    pub(super) fn is_false(&self, term: Term) -> bool {
        self.terms.as_const(term) == Some(0)
    }

    pub(super) fn and_not(&mut self, a: Term, b: Term) -> Term {
        let not_b = self.terms.not(b);
        self.terms.and(a, not_b)
    }

    /// Whether a token is in `state`.
    pub(super) fn present(&mut self, case: Case, state: State) -> Term {
        match (self.layout.tokens[state], self.function.interface.calls) {
            (Some(bit), _) => self.net(case, bit.net),
            (None, Calls::Every(cycles)) => {
                let mut starts = self.input(case, Role::Start);
                for busy in 1..cycles as usize {
                    let busy = self.present(case, State::new(busy));
                    starts = self.and_not(starts, busy);
                }
                starts
            }
            (None, _) => self.terms.truth(true),
        }
    }

    /// Whether one is, and it is its turn.
    pub(super) fn active(&mut self, case: Case, state: State) -> Term {
        let (present, data) = (self.present(case, state), &self.machine.states[state]);
        let turn = match self.layout.phases.get(&data.block) {
            Some(bits) => self.net(case, bits[data.cycle as usize % bits.len()].net),
            None if state == START && self.layout.tokens[START].is_some() => {
                self.input(case, Role::Start)
            }
            None => return present,
        };
        self.terms.and(present, turn)
    }

    /// Whether a token does the work of `state` in this cycle, and so leaves it.
    pub(super) fn moves(&mut self, case: Case, state: State) -> Checked<Term> {
        let active = self.active(case, state);
        if self.is_false(active) || !self.machine.states[state].stalls {
            return Ok(active);
        }
        let waits = self.waits(case, state)?;
        Ok(self.and_not(active, waits))
    }

    /// Whether a token in `state`, or an older one, waits for a stream.
    fn waits(&mut self, case: Case, state: State) -> Checked<Term> {
        if let Some(&known) = self.tokens.waits.get(&(case, state)) {
            return Ok(known);
        }
        let mut waits = self.active(case, state);
        if !self.is_false(waits) {
            let hindered = self.is_hindered(case, state)?;
            waits = self.terms.and(waits, hindered);
        }
        if state < self.circuit.company(state).1 && self.machine.states[state + 1].stalls {
            let older = self.waits(case, state + 1)?;
            waits = self.terms.or(waits, older);
        }
        self.tokens.waits.insert((case, state), waits);
        Ok(waits)
    }

    /// An access waits for its stream, and the end of a call for every outgoing beat.
    fn is_hindered(&mut self, case: Case, state: State) -> Checked<Term> {
        let data = &self.machine.states[state];
        let mut reasons = Vec::new();
        for &access in &data.accesses {
            let (mem, _, guard) = self.access(access);
            if self.function.memories[mem].is_stream() {
                let (blocked, guard) = (self.blocked(case, mem)?, self.value(case, state, guard)?);
                reasons.push(self.terms.and(blocked, guard));
            }
        }
        for &exit in &data.exits {
            if !matches!(self.machine.exit(state, exit).target, Target::Block(_)) {
                for mem in self.machine.streams(&MemoryKind::Output) {
                    let (blocked, ends) =
                        (self.blocked(case, mem)?, self.chosen(case, state, exit)?);
                    reasons.push(self.terms.and(blocked, ends));
                }
            }
        }
        Ok(self.terms.any(&reasons))
    }

    /// For each exit of `state`, whether the guards choose it, and then whether they choose any.
    fn choices(&mut self, case: Case, state: State) -> Checked<Rc<[Term]>> {
        if let Some(known) = self.tokens.choices.get(&(case, state)) {
            return Ok(known.clone());
        }
        let (mut none_yet, mut choices, mut others) =
            (self.terms.truth(true), Vec::new(), Vec::new());
        for exit in self.machine.contenders(state) {
            let guard = self.value(case, state, self.machine.exit(state, exit).guard)?;
            let first = self.terms.and(none_yet, guard);
            match self.machine.states[state].exits.binary_search(&exit) {
                Ok(_) => choices.push(first),
                Err(_) => others.push(first),
            }
            none_yet = self.and_not(none_yet, guard);
        }
        others.push(none_yet);
        let stays = self.terms.any(&others);
        choices.push(self.terms.not(stays));
        let choices: Rc<[Term]> = choices.into();
        self.tokens.choices.insert((case, state), choices.clone());
        Ok(choices)
    }

    fn chosen(&mut self, case: Case, state: State, exit: usize) -> Checked<Term> {
        let position = self.machine.states[state].exits.binary_search(&exit);
        Ok(self.choices(case, state)?[position.expect("the exit is in this state")])
    }

    /// Whether a token moves, and `condition` holds of it.
    pub(super) fn moves_if(
        &mut self,
        case: Case,
        state: State,
        condition: impl FnOnce(&mut Self) -> Checked<Term>,
    ) -> Checked<Term> {
        let moves = self.moves(case, state)?;
        if self.is_false(moves) {
            return Ok(moves);
        }
        let condition = condition(self)?;
        Ok(self.terms.and(moves, condition))
    }

    pub(super) fn taken(&mut self, case: Case, state: State, exit: usize) -> Checked<Term> {
        self.moves_if(case, state, |this| this.chosen(case, state, exit))
    }

    /// Whether a token leaves its block from any of these states.
    pub(super) fn leaves(
        &mut self,
        case: Case,
        states: impl Iterator<Item = State>,
    ) -> Checked<Term> {
        let mut ways = Vec::new();
        for state in states {
            let count = self.machine.states[state].exits.len();
            if count > 0 {
                ways.push(
                    self.moves_if(case, state, |this| Ok(this.choices(case, state)?[count]))?,
                );
            }
        }
        Ok(self.terms.any(&ways))
    }

    /// The states that may have a token while `state` has, itself included.
    pub(super) fn company(&self, state: State) -> impl Iterator<Item = State> + use<> {
        let (first, last) = self.circuit.company(state);
        (first.index()..=last.index()).map(State::new)
    }

    /// Whether the token in `state` would take its pipeline's back edge.
    pub(super) fn repeats(&mut self, case: Case, state: State) -> Checked<Term> {
        self.value(case, state, self.machine.exit(state, 0).guard)
    }

    /// Whether the token in `state` is removed in this cycle: by its own exit, by that of a younger
    /// token, or by an older token's decision. Once a token is past a decision for another exit,
    /// there are no younger ones for that exit to remove.
    fn removed(&mut self, case: Case, state: State) -> Checked<Term> {
        let block = self.machine.states[state].block;
        let pipelined = self.machine.interval(block).is_some();
        let so_far = self.company(state).take_while(|&other| other <= state);
        let mut removed = self.leaves(case, so_far.filter(|&other| pipelined || other == state))?;
        if let Some(decision) = self
            .machine
            .late_decision(block)
            .filter(|&late| state < late)
        {
            let stops = self.moves_if(case, decision, |this| {
                let repeats = this.repeats(case, decision)?;
                Ok(this.terms.not(repeats))
            })?;
            removed = self.terms.or(removed, stops);
        }
        Ok(removed)
    }

    /// Whether a token goes from `state` to the next cycle of its block.
    pub(super) fn advances(&mut self, case: Case, state: State) -> Checked<Term> {
        self.moves_if(case, state, |this| {
            let removed = this.removed(case, state)?;
            Ok(this.terms.not(removed))
        })
    }

    /// Whether a token is still in `state` in the next cycle.
    pub(super) fn remains(&mut self, case: Case, state: State) -> Checked<Term> {
        let (present, moves) = (self.present(case, state), self.moves(case, state)?);
        if present == moves {
            return Ok(self.terms.truth(false));
        }
        let (stuck, removed) = (self.and_not(present, moves), self.removed(case, state)?);
        Ok(self.and_not(stuck, removed))
    }

    /// The state from which a pipeline starts its next token.
    pub(super) fn starter(&self, block: Block) -> Option<State> {
        Some(self.machine.state(block, self.machine.interval(block)? - 1))
    }

    /// Whether the token in that state starts one.
    pub(super) fn starts_next(&mut self, case: Case, state: State) -> Checked<Term> {
        match self.machine.late_decision(self.machine.states[state].block) {
            Some(_) => self.advances(case, state),
            None => self.moves_if(case, state, |this| this.repeats(case, state)),
        }
    }

    /// What holds of a cycle in which this exit is taken. No two tokens leave at once.
    pub(super) fn on_exit(&mut self, state: State, exit: usize) -> Checked<[Term; 2]> {
        let case = self.turn(state);
        let others = self.leaves(case, self.company(state).filter(|&other| other != state))?;
        Ok([self.taken(case, state, exit)?, self.terms.not(others)])
    }

    /// That no token leaves the block, which would remove them all.
    pub(super) fn undisturbed(&mut self, case: Case, state: State) -> Checked<Term> {
        if self.function.interface.calls != Calls::Sequential {
            return Ok(self.terms.truth(true));
        }
        let leaves = self.leaves(case, self.company(state))?;
        Ok(self.terms.not(leaves))
    }

    /// Whether `event` holds for any of these items, which are in the order of their states. It
    /// must be false where the item's state has no token.
    pub(super) fn any_event<T: Copy>(
        &mut self,
        case: Case,
        items: &[(State, T)],
        mut event: impl FnMut(&mut Self, State, T) -> Checked<Term>,
    ) -> Checked<Term> {
        let items = match case {
            Case::At(state, _) => {
                let (first, last) = self.circuit.company(state);
                &items[items.partition_point(|item| item.0 < first)
                    ..items.partition_point(|item| item.0 <= last)]
            }
            Case::Nowhere => &[],
            Case::Reset | Case::Anywhere => items,
        };
        let mut events = Vec::new();
        for &(state, item) in items {
            events.push(event(self, state, item)?);
        }
        Ok(self.terms.any(&events))
    }
}
