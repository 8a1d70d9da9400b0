//! What a token's values are in terms of the registers, and the proof that the registers hold them.

use super::layout::next_title;
use super::{Case, Checked, Checker};
use crate::check::{Refusal, Term};
use crate::ir::netlist::Register;
use crate::ir::{self, Def, Op, START, State, Value};

/// Something that the witness says, and that a proof has relied on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Claim {
    /// The value is in its place while the state has a token.
    Held(State, Value),
    /// The parameter's mailbox holds the entry's argument, or that of the last token to pass the
    /// handover. Tokens stay in order and an interval apart, so that is the one the next needs.
    Posted(Value),
    /// The operator shows the operation's result while its state is active.
    Shared(Value),
    /// The load's word is kept while its token waits.
    Buffered(Value),
}

/// How a token gets into a state.
#[derive(Clone, Copy)]
enum Way {
    Advancing,
    Starting,
    Exit(usize),
    Handover,
}

impl<'a> Checker<'a> {
    pub(super) fn rely_on(&mut self, claim: Claim) {
        if self.claimed.insert(claim) {
            self.claims.push(claim);
        }
    }

    pub(super) fn title(&self, value: Value) -> String {
        match &self.function.values[value].name {
            Some(name) => format!("`{name}`"),
            None => value.to_string(),
        }
    }

    pub(super) fn lost<T>(&self, state: State, value: Value) -> Checked<T> {
        let when = self.describe(self.turn(state));
        let message = format!("nothing is shown to hold {} {when}", self.title(value));
        Err(Refusal::new(self.function.values[value].pos, message))
    }

    fn place(&self, state: State, value: Value) -> Checked<Option<&'a Register>> {
        let mut places = self.witness.places.get(&value).into_iter().flatten();
        let place = places.find(|place| place.states.contains(&state));
        let width = self.function.width(value);
        place
            .map(|place| self.layout.register(&place.register, width))
            .transpose()
    }

    /// The state in which the logic for `value` is in use.
    pub(super) fn birthplace(&self, value: Value) -> Option<State> {
        self.machine
            .try_state(self.machine.home(value)?, self.machine.birth(value))
    }

    /// What `value` is for the token in `state`, if that is active.
    ///
    /// An operation without a place is computed from its operands, wherever that is: in SSA form
    /// they can't have changed since its own definition.
    pub(super) fn value(&mut self, case: Case, state: State, value: Value) -> Checked<Term> {
        let data = &self.function.values[value];
        if let Def::Const(bits) = data.def {
            return Ok(self.terms.constant(bits, data.width));
        }
        if let Some(&known) = self.values.get(&(case, state, value)) {
            return Ok(known);
        }
        let here = &self.machine.states[state];
        let born = self.birthplace(value) == Some(state);
        let term = match data.def {
            // The caller holds an argument until `ap_ready`.
            Def::Arg(field) if here.cycle <= self.machine.birth(value) => {
                let (role, low, width) = self.layout.arguments[field as usize];
                self.circuit.input(&mut self.terms, role, low, width)
            }
            Def::Param if born && self.machine.interval(here.block).is_some() => {
                self.received(case, state, value)?
            }
            Def::Load { .. } if born => self.loaded(case, state, value)?,
            Def::Op(..) if born && self.witness.shared.contains_key(&value) => {
                self.rely_on(Claim::Shared(value));
                let result = self.net(case, self.operator(state, value)?);
                self.terms.op(Op::Slice(0), data.width, &[result])
            }
            _ => match self.place(state, value)? {
                Some(register) => {
                    self.rely_on(Claim::Held(state, value));
                    self.net(case, register.net)
                }
                None => self.computed(case, state, value)?,
            },
        };
        self.values.insert((case, state, value), term);
        Ok(term)
    }

    fn computed(&mut self, case: Case, state: State, value: Value) -> Checked<Term> {
        let Def::Op(op, operands) = self.function.def(value) else {
            return self.lost(state, value);
        };
        let mut inputs = Vec::new();
        for &operand in operands {
            inputs.push(self.value(case, state, operand)?);
        }
        Ok(self.terms.op(*op, self.function.width(value), &inputs))
    }

    fn operator(&self, state: State, value: Value) -> Checked<ir::netlist::Net> {
        match self.layout.operators.get(&*self.witness.shared[&value]) {
            Some(&net) if self.layout.netlist.width(net) >= self.function.width(value) => Ok(net),
            _ => self.lost(state, value),
        }
    }

    fn mailbox(&self, state: State, param: Value) -> Checked<&'a Register> {
        match self.witness.mailboxes.get(&param) {
            Some(name) => self.layout.register(name, self.function.width(param)),
            None => self.lost(state, param),
        }
    }

    /// A parameter of a pipeline, in the first cycle in which its token may read it.
    fn received(&mut self, case: Case, state: State, param: Value) -> Checked<Term> {
        let (block, index) = (self.machine.states[state].block, self.positions[param]);
        let waiting = match self.machine.constant_start(block, index) {
            Some(constant) => self.value(case, state, constant)?,
            None => {
                self.rely_on(Claim::Posted(param));
                self.net(case, self.mailbox(state, param)?.net)
            }
        };
        if !self.machine.is_bypass(block, index) {
            return Ok(waiting);
        }
        let older = self
            .machine
            .state(block, self.machine.handover(block, index));
        let handed = self.value(case, older, self.machine.exit(older, 0).args[index])?;
        let present = self.present(case, older);
        Ok(self.terms.mux(present, handed, waiting))
    }

    pub(super) fn check_claims(&mut self) -> Checked {
        while let Some(claim) = self.claims.pop() {
            match claim {
                Claim::Held(state, value) => self.check_held(state, value)?,
                Claim::Posted(param) => self.check_posted(param)?,
                Claim::Shared(value) => self.check_shared(value)?,
                Claim::Buffered(load) => self.check_buffered(load)?,
            }
        }
        Ok(())
    }

    fn check_held(&mut self, state: State, value: Value) -> Checked {
        let register = self.place(state, value)?.expect("the claim is of a place");
        let data = &self.machine.states[state];
        if data.stalls {
            for case in self.phases_at(state) {
                let pair = (self.net(case, register.next), self.net(case, register.net));
                if pair.0 != pair.1 {
                    let known = [self.remains(case, state)?, self.undisturbed(case, state)?];
                    self.expect_register(case, &known, pair, register, value)?;
                }
            }
        }
        if let Some(since) = self.untouched_since(state, value, register)? {
            self.rely_on(Claim::Held(since, value));
            return Ok(());
        }
        if data.cycle > 0 {
            return self.check_carried(state - 1, Way::Advancing, value, register);
        }
        let starter = self.starter(data.block);
        let own = self.machine.home(value) == Some(data.block);
        if state == START || (own && (starter.is_some() || *self.function.def(value) != Def::Param))
        {
            return self.lost(state, value);
        }
        for (from, exit) in self.machine.entries(data.block) {
            let args = &self.machine.exit(from, exit).args;
            let source = if own {
                args[self.positions[value]]
            } else {
                value
            };
            self.check_carried(from, Way::Exit(exit), source, register)?;
        }
        starter.map_or(Ok(()), |from| {
            self.check_carried(from, Way::Starting, value, register)
        })
    }

    /// An earlier state of the block, if `register` is the place of `value` there too and nothing
    /// writes it on the way to `state`. A long life then costs one claim, not one for each cycle.
    ///
    /// A state's bit would seem untouched too, since it is 0 in [`Case::Nowhere`], but the
    /// layout offers none as a place.
    fn untouched_since(
        &mut self,
        state: State,
        value: Value,
        register: &Register,
    ) -> Checked<Option<State>> {
        let block = self.machine.states[state].block;
        if self.machine.spacing(block).is_some()
            || self.net(Case::Nowhere, register.next) != self.net(Case::Nowhere, register.net)
        {
            return Ok(None);
        }
        let writers = self.writers.entry(register.next).or_insert_with(|| {
            let mut states = self.circuit.wakers(&self.terms, register.next);
            states.sort_unstable();
            states
        });
        let earlier = &writers[..writers.partition_point(|&writer| writer < state)];
        let written = earlier.last().map_or(START, |&writer| writer + 1);
        let since = written.max(self.machine.state(block, 0));
        let there = self.place(since, value)?;
        let is_same = there.is_some_and(|there| there.net == register.net);
        Ok((since < state && is_same).then_some(since))
    }

    /// Proves that `register` gets `value` of the token that leaves `state` in this way.
    fn check_carried(
        &mut self,
        state: State,
        way: Way,
        value: Value,
        register: &Register,
    ) -> Checked {
        let case = self.turn(state);
        let pair = (
            self.net(case, register.next),
            self.value(case, state, value)?,
        );
        if pair.0 == pair.1 {
            return Ok(());
        }
        let known = match way {
            Way::Exit(exit) => self.on_exit(state, exit)?,
            Way::Advancing => [self.advances(case, state)?, self.undisturbed(case, state)?],
            Way::Starting => [
                self.starts_next(case, state)?,
                self.undisturbed(case, state)?,
            ],
            Way::Handover => [self.moves(case, state)?, self.undisturbed(case, state)?],
        };
        self.expect_register(case, &known, pair, register, value)
    }

    pub(super) fn expect_register(
        &mut self,
        case: Case,
        known: &[Term],
        pair: (Term, Term),
        register: &Register,
        value: Value,
    ) -> Checked {
        self.expect(case, known, pair, |this| {
            let what = format!(
                "{}, which is for {},",
                next_title(register),
                this.title(value)
            );
            (this.function.values[value].pos, what)
        })
    }

    fn check_posted(&mut self, param: Value) -> Checked {
        let state = self.birthplace(param).expect("the claim was made there");
        let (block, index) = (self.machine.states[state].block, self.positions[param]);
        let register = self.mailbox(state, param)?;
        for (from, exit) in self.machine.entries(block) {
            let source = self.machine.exit(from, exit).args[index];
            self.check_carried(from, Way::Exit(exit), source, register)?;
        }
        let older = self
            .machine
            .state(block, self.machine.handover(block, index));
        let posted = self.machine.is_posted(block, index);
        if posted {
            let source = self.machine.exit(older, 0).args[index];
            self.check_carried(older, Way::Handover, source, register)?;
        }
        self.expect_within(block, register, register, posted.then_some(older))
    }

    fn check_shared(&mut self, value: Value) -> Checked {
        let state = self.birthplace(value).expect("the claim was made there");
        let (case, net) = (self.turn(state), self.operator(state, value)?);
        let result = self.circuit.opened(&mut self.terms, case, net);
        let result = self
            .terms
            .op(Op::Slice(0), self.function.width(value), &[result]);
        let (known, expected) = (self.active(case, state), self.computed(case, state, value)?);
        self.expect(case, &[known], (result, expected), |this| {
            let what = format!("the operator `{}`", this.witness.shared[&value]);
            (this.function.values[value].pos, what)
        })
    }
}
