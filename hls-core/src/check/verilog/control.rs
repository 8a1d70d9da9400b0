//! Proves the state bits, the reset, the handshake and the results.

use super::layout::next_title;
use super::{Case, Checked, Checker};
use crate::check::Term;
use crate::diagnostic::Pos;
use crate::ir::netlist::{Net, Register};
use crate::ir::{self, Block, ENTRY, PANIC_WIDTH, Role, START, State, Target};
use crate::options::Calls;

impl Checker<'_> {
    pub(super) fn check_control(&mut self) -> Checked {
        let endings = self.machine.endings();
        if self.function.interface.calls != Calls::Combinational {
            self.check_handshake(&endings)?;
            for &block in &self.machine.cfg.order {
                self.check_block(block, &endings)?;
            }
        }
        self.check_results(&endings)
    }

    /// Proves that a bit is always what `rule` says, outside reset. The rule must be what it is in
    /// [`Case::Nowhere`] unless one of `sources` has a token.
    pub(super) fn expect_always(
        &mut self,
        net: Net,
        sources: impl IntoIterator<Item = State>,
        what: &dyn Fn() -> String,
        mut rule: impl FnMut(&mut Self, Case) -> Checked<Term>,
    ) -> Checked {
        let mut states = self.circuit.wakers(&self.terms, net);
        states.extend(sources);
        states.sort_unstable();
        states.dedup();
        let cases: Vec<Case> = states
            .into_iter()
            .flat_map(|state| self.phases_at(state))
            .collect();
        for case in cases.into_iter().chain([Case::Nowhere]) {
            let pair = (self.net(case, net), rule(self, case)?);
            self.expect(case, &[], pair, |this| (this.pos_of(case), what()))?;
        }
        Ok(())
    }

    /// As [`Self::expect_always`], for a port, which must be low during reset.
    pub(super) fn expect_strobe(
        &mut self,
        role: Role,
        sources: impl IntoIterator<Item = State>,
        rule: impl FnMut(&mut Self, Case) -> Checked<Term>,
    ) -> Checked {
        let (layout, net) = (self.layout, self.layout.bit(role));
        let what = || layout.port_title(role);
        self.expect_in_reset(net, false, &what)?;
        self.expect_always(net, sources, &what, rule)
    }

    /// As [`Self::expect_always`], for a register, which reset must set to `initial`.
    pub(super) fn expect_flag(
        &mut self,
        (register, initial): (&Register, bool),
        sources: impl IntoIterator<Item = State>,
        rule: impl FnMut(&mut Self, Case) -> Checked<Term>,
    ) -> Checked {
        let what = || next_title(register);
        self.expect_in_reset(register.next, initial, &what)?;
        self.expect_always(register.next, sources, &what, rule)
    }

    fn expect_in_reset(&mut self, net: Net, bit: bool, what: &dyn Fn() -> String) -> Checked {
        let pair = (self.net(Case::Reset, net), self.terms.truth(bit));
        self.expect(Case::Reset, &[], pair, |_| (Pos::default(), what()))
    }

    fn pos_of(&self, case: Case) -> Pos {
        let Case::At(state, _) = case else {
            return Pos::default();
        };
        let data = &self.machine.states[state];
        match data.accesses.first() {
            Some(&access) if data.exits.is_empty() => self.function.values[access].pos,
            _ => {
                self.machine
                    .exit(state, data.exits.first().map_or(0, |&exit| exit))
                    .pos
            }
        }
    }

    fn any_taken(&mut self, case: Case, exits: &[(State, usize)]) -> Checked<Term> {
        self.any_event(case, exits, |this, state, exit| {
            this.taken(case, state, exit)
        })
    }

    fn check_handshake(&mut self, endings: &[(State, usize)]) -> Checked {
        let last_states = || endings.iter().map(|ending| ending.0);
        self.expect_strobe(Role::Done, last_states(), |this, case| {
            this.any_taken(case, endings)
        })?;
        let mut resting = vec![START];
        if let Calls::Every(cycles) = self.function.interface.calls {
            let last = State::new(cycles as usize - 1);
            self.expect_strobe(Role::Ready, [last], |this, case| {
                Ok(this.present(case, last))
            })?;
            resting = self.machine.states.indices().collect();
        } else {
            self.expect_strobe(Role::Ready, last_states(), |this, case| {
                this.any_taken(case, endings)
            })?;
        }
        let layout = self.layout;
        let what = || layout.port_title(Role::Idle);
        self.expect_always(
            layout.bit(Role::Idle),
            resting.clone(),
            &what,
            |this, case| {
                let tokens: Vec<Term> = resting
                    .iter()
                    .map(|&state| this.present(case, state))
                    .collect();
                let (any, start) = (this.terms.any(&tokens), this.input(case, Role::Start));
                let empty = if layout.tokens[START].is_some() {
                    any
                } else {
                    this.terms.not(any)
                };
                Ok(this.and_not(empty, start))
            },
        )
    }

    fn check_block(&mut self, block: Block, endings: &[(State, usize)]) -> Checked {
        let entries = match block {
            ENTRY => endings.to_vec(),
            _ => self.machine.entries(block),
        };
        let starter = self.starter(block);
        for state in self.machine.states_of(block) {
            let Some(bit) = self.layout.tokens[state] else {
                continue;
            };
            let first = self.machine.states[state].cycle == 0;
            let mut sources = vec![state];
            match first {
                true => sources.extend(entries.iter().map(|entry| entry.0).chain(starter)),
                false => sources.push(state - 1),
            }
            self.expect_flag((bit, state == START), sources, |this, case| {
                let mut ways = vec![this.remains(case, state)?];
                if first {
                    ways.push(this.any_taken(case, &entries)?);
                    ways.extend(
                        starter
                            .map(|state| this.starts_next(case, state))
                            .transpose()?,
                    );
                } else {
                    ways.push(this.advances(case, state - 1)?);
                }
                Ok(this.terms.any(&ways))
            })?;
        }
        let bits = self
            .layout
            .phases
            .get(&block)
            .map_or(&[][..], Vec::as_slice);
        for (phase, bit) in bits.iter().enumerate() {
            for &(state, exit) in &entries {
                let (case, known) = (self.turn(state), self.on_exit(state, exit)?);
                let pair = (self.net(case, bit.next), self.terms.truth(phase == 0));
                self.expect(case, &known, pair, |this| {
                    (this.pos_of(case), next_title(bit))
                })?;
            }
            self.expect_within(
                block,
                bit,
                bits[(phase + bits.len() - 1) % bits.len()],
                None,
            )?;
        }
        Ok(())
    }

    /// Proves that `register` takes what `source` holds in every cycle in which the pipeline runs
    /// on, unless a token moves on from `except`.
    pub(super) fn expect_within(
        &mut self,
        block: Block,
        register: &Register,
        source: &Register,
        except: Option<State>,
    ) -> Checked {
        let span = self.machine.span(block);
        let mut states: Vec<State> = self.machine.states_of(block).collect();
        if self.net(Case::Nowhere, register.next) == self.net(Case::Nowhere, source.net) {
            states = self.circuit.wakers(&self.terms, register.next);
            states.extend(self.circuit.wakers(&self.terms, source.net));
        }
        for state in states.into_iter().filter(|state| span.contains(state)) {
            for case in self.phases_at(state) {
                let mut quiet = self.undisturbed(case, state)?;
                if let Some(except) = except {
                    let moves = self.moves(case, except)?;
                    quiet = self.and_not(quiet, moves);
                }
                if !self.is_false(quiet) {
                    let pair = (self.net(case, register.next), self.net(case, source.net));
                    self.expect(case, &[quiet], pair, |this| {
                        (this.pos_of(case), next_title(register))
                    })?;
                }
            }
        }
        Ok(())
    }

    fn check_results(&mut self, endings: &[(State, usize)]) -> Checked {
        let fields = ir::field_places(self.function, false);
        let code = (Role::Panic, 0, PANIC_WIDTH);
        for &(state, index) in endings {
            let (case, known) = (self.turn(state), self.on_exit(state, index)?);
            let exit = self.machine.exit(state, index);
            let places = if exit.target == Target::Return {
                &fields[..]
            } else {
                &[code]
            };
            let mut outputs = Vec::new();
            for (&place, &value) in places.iter().zip(&exit.args) {
                outputs.push((place, self.value(case, state, value)?));
            }
            if exit.target == Target::Return {
                outputs.push((code, self.terms.constant(0, PANIC_WIDTH)));
            }
            for (place, expected) in outputs {
                self.expect_output(case, &known, place, expected, exit.pos)?;
            }
        }
        Ok(())
    }

    pub(super) fn expect_output(
        &mut self,
        case: Case,
        known: &[Term],
        place: (Role, u32, u32),
        expected: Term,
        pos: Pos,
    ) -> Checked {
        let actual = self.circuit.output(&mut self.terms, case, place);
        self.expect(case, known, (actual, expected), |this| {
            (pos, this.layout.port_title(place.0))
        })
    }
}
