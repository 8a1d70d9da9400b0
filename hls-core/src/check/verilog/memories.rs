//! Proves that RAMs and ROMs see exactly the machine's stores, and at least its loads.

use super::layout::{array_title, next_title};
use super::values::Claim;
use super::{Case, Checked, Checker, PortUse};
use crate::check::{Refusal, Term};
use crate::ir::netlist::{Array, Register};
use crate::ir::{Def, Mem, MemoryKind, Op, Role, State, Value};
use crate::options::Calls;
use rustc_hash::FxHashSet;

impl<'a> Checker<'a> {
    pub(super) fn check_memories(&mut self) -> Checked {
        if self.function.interface.calls == Calls::Combinational {
            return Ok(());
        }
        let mut built = FxHashSet::default();
        for (mem, accesses) in self.machine.accesses().iter_enumerated() {
            match self.function.memories[mem].kind {
                MemoryKind::Argument => {
                    (0..2).try_for_each(|port| self.check_outer_port(mem, port, accesses))?;
                }
                MemoryKind::Local | MemoryKind::Rom(_) if !accesses.is_empty() => {
                    let name = &self.array(mem)?.0.name;
                    if !built.insert(name) {
                        return self
                            .layout
                            .refuse(format!("the array `{name}` stands for two memories"));
                    }
                    self.check_array(mem, accesses)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Those of the accesses that use this port, and the stores among them.
    fn on_port(&self, port: u32, accesses: &[(State, Value)]) -> [Vec<(State, Value)>; 2] {
        let mut all = accesses.to_vec();
        all.retain(|&(_, access)| self.machine.schedule.slots[access].port == port);
        let mut stores = all.clone();
        stores.retain(|&(_, access)| matches!(self.function.def(access), Def::Store { .. }));
        [all, stores]
    }

    /// Whether the access takes place in this cycle.
    pub(super) fn happens(&mut self, case: Case, state: State, access: Value) -> Checked<Term> {
        let (_, _, guard) = self.access(access);
        self.moves_if(case, state, |this| this.value(case, state, guard))
    }

    pub(super) fn any_happens(&mut self, case: Case, accesses: &[(State, Value)]) -> Checked<Term> {
        self.any_event(case, accesses, |this, state, access| {
            this.happens(case, state, access)
        })
    }

    /// The case of an access, whether it takes place, its address and its data.
    pub(super) fn request(
        &mut self,
        state: State,
        access: Value,
    ) -> Checked<(Case, Term, Term, Vec<Term>)> {
        let (case, def) = (self.turn(state), self.function.def(access));
        let (_, address, _) = self.access(access);
        let mut lanes = Vec::new();
        if let Def::Store { data, .. } = def {
            for &part in data {
                lanes.push(self.value(case, state, part)?);
            }
        }
        Ok((
            case,
            self.happens(case, state, access)?,
            self.value(case, state, address)?,
            lanes,
        ))
    }

    fn check_outer_port(&mut self, mem: Mem, port: u32, accesses: &[(State, Value)]) -> Checked {
        let [all, stores] = self.on_port(port, accesses);
        for (role, accesses) in [
            (Role::Enable(mem, port), &all),
            (Role::WriteEnable(mem, port), &stores),
        ] {
            if self.layout.has_port(role) {
                let sources = accesses.iter().map(|access| access.0);
                self.expect_strobe(role, sources, |this, case| this.any_happens(case, accesses))?;
            }
        }
        for (state, access) in all {
            let (case, happens, address, lanes) = self.request(state, access)?;
            let pos = self.function.values[access].pos;
            let place = (Role::Address(mem, port), 0, self.terms.width(address));
            self.expect_output(case, &[happens], place, address, pos)?;
            let mut low = 0;
            for lane in lanes {
                let width = self.terms.width(lane);
                self.expect_output(
                    case,
                    &[happens],
                    (Role::WriteData(mem, port), low, width),
                    lane,
                    pos,
                )?;
                low += width;
            }
        }
        Ok(())
    }

    fn array(&self, mem: Mem) -> Checked<(&'a Array, &'a [PortUse])> {
        let (memory, plan) = (
            &self.function.memories[mem],
            &self.machine.schedule.memories[mem],
        );
        let found = self.witness.arrays.get(&mem).and_then(|(name, uses)| {
            let array = self.layout.arrays.get(&**name)?;
            let exists = |used: &PortUse| {
                used.read.is_none_or(|read| read < array.reads.len())
                    && used.write.is_none_or(|write| write < array.writes.len())
            };
            let fits = (array.width, array.words, uses.len())
                == (memory.lanes[0], plan.words, plan.ports.len());
            (fits && uses.iter().all(exists)).then_some((*array, &uses[..]))
        });
        let (name, words, width) = (&memory.name, plan.words, memory.lanes[0]);
        found.ok_or_else(|| {
            let wanted = format!("{words} words of {width} bits");
            let message = format!("no array of {wanted} has the ports of `{name}`");
            Refusal::new(self.function.pos, message)
        })
    }

    fn check_array(&mut self, mem: Mem, accesses: &[(State, Value)]) -> Checked {
        let (array, uses) = self.array(mem)?;
        let name = array_title(array);
        if let MemoryKind::Rom(words) = &self.function.memories[mem].kind {
            for index in 0..array.words as usize {
                let word = words.get(index).map_or(0, |&word| word);
                if array.contents.as_ref().map(|given| given[index]) != Some(word) {
                    let message = format!("word {index} of {name} should be {word:#x}");
                    return self.layout.refuse(message);
                }
            }
        }
        let writes = uses.iter().filter_map(|used| used.write);
        if !writes.eq(0..array.writes.len()) {
            let message = format!("{name} has other writes than its ports");
            return self.layout.refuse(message);
        }
        for (port, &used) in (0..).zip(uses) {
            let [all, stores] = self.on_port(port, accesses);
            if let Some(index) = used.write {
                let what = || format!("the write enable of {name}");
                let sources = stores.iter().map(|store| store.0);
                self.expect_always(array.writes[index].enable, sources, &what, |this, case| {
                    this.any_happens(case, &stores)
                })?;
            }
            for (state, access) in all {
                self.check_access(array, used, state, access)?;
            }
        }
        Ok(())
    }

    /// Proves that an array's read or write is given what the access asks for.
    fn check_access(
        &mut self,
        array: &Array,
        used: PortUse,
        state: State,
        access: Value,
    ) -> Checked {
        let (case, happens, address, lanes) = self.request(state, access)?;
        let wanted = match (lanes.first(), used.write, used.read) {
            (Some(&data), Some(index), _) => [
                ("write address", array.writes[index].address, address),
                ("data", array.writes[index].data, data),
            ],
            (None, _, Some(index)) => [
                ("read address", array.reads[index].address, address),
                (
                    "read enable",
                    array.reads[index].enable,
                    self.terms.truth(true),
                ),
            ],
            _ if self.is_false(happens) => return Ok(()),
            _ => {
                let (name, port) = (array_title(array), self.machine.schedule.slots[access].port);
                let message = format!("{name} lacks a read or write on port {port}");
                return self.layout.refuse(message);
            }
        };
        let pos = self.function.values[access].pos;
        for (part, net, expected) in wanted {
            let pair = (self.net(case, net), expected);
            self.expect(case, &[happens], pair, |_| {
                (pos, format!("the {part} of {}", array_title(array)))
            })?;
        }
        Ok(())
    }

    /// The result of a load, in the state of its birth.
    pub(super) fn loaded(&mut self, case: Case, state: State, load: Value) -> Checked<Term> {
        let Def::Load {
            mem,
            lane,
            address,
            guard,
        } = *self.function.def(load)
        else {
            unreachable!("not a load")
        };
        let (memory, width) = (&self.function.memories[mem], self.function.width(load));
        let word = match (&memory.kind, self.function.interface.calls) {
            (MemoryKind::Input, _) => self.incoming(case, mem, lane as usize)?,
            (MemoryKind::Rom(words), Calls::Combinational) => {
                let address = self.value(case, state, address)?;
                self.look_up(words, width, address, memory.address_width())
            }
            _ if self.machine.states[state].stalls => {
                self.rely_on(Claim::Buffered(load));
                self.buffered(case, state, load)?
            }
            _ => self.shown(case, state, load)?,
        };
        if self.witness.unmasked.contains(&load) {
            return Ok(word);
        }
        let (guard, zero) = (
            self.value(case, state, guard)?,
            self.terms.constant(0, width),
        );
        Ok(self.terms.mux(guard, word, zero))
    }

    /// The word at the low `bits` bits of an address.
    fn look_up(&mut self, words: &[u128], width: u32, address: Term, bits: u32) -> Term {
        if bits == 0 || words.is_empty() {
            return self
                .terms
                .constant(words.first().map_or(0, |&word| word), width);
        }
        let (low, high) = words.split_at(words.len().min(1 << (bits - 1)));
        let bit = self.terms.op(Op::Slice(bits as u8 - 1), 1, &[address]);
        let (high, low) = (
            self.look_up(high, width, address, bits - 1),
            self.look_up(low, width, address, bits - 1),
        );
        self.terms.mux(bit, high, low)
    }

    /// What the load's port shows, which is its word in the cycle after the read and no longer.
    fn shown(&mut self, case: Case, state: State, load: Value) -> Checked<Term> {
        let Def::Load { mem, lane, .. } = *self.function.def(load) else {
            unreachable!("not a load")
        };
        let (memory, port) = (
            &self.function.memories[mem],
            self.machine.schedule.slots[load].port,
        );
        if memory.kind == MemoryKind::Argument {
            let (low, width) = (
                memory.lanes[..lane as usize].iter().sum(),
                self.function.width(load),
            );
            return Ok(self
                .circuit
                .input(&mut self.terms, Role::ReadData(mem, port), low, width));
        }
        let (array, uses) = self.array(mem)?;
        match uses[port as usize].read {
            Some(index) => Ok(self.net(case, array.reads[index].net)),
            None => self.lost(state, load),
        }
    }

    /// The flag that says that a load's token has just arrived, and the register for its word.
    fn word_buffer(&self, state: State, load: Value) -> Checked<(&'a Register, &'a Register)> {
        match self.witness.words.get(&load) {
            Some(buffer) if buffer.lanes.len() == 1 => Ok((
                self.layout.register(&buffer.flag, 1)?,
                self.layout
                    .register(&buffer.lanes[0], self.function.width(load))?,
            )),
            _ => self.lost(state, load),
        }
    }

    fn buffered(&mut self, case: Case, state: State, load: Value) -> Checked<Term> {
        let (arrived, held) = self.word_buffer(state, load)?;
        let (arrived, held) = (self.net(case, arrived.net), self.net(case, held.net));
        let shown = self.shown(case, state, load)?;
        Ok(self.terms.mux(arrived, shown, held))
    }

    pub(super) fn check_buffered(&mut self, load: Value) -> Checked {
        let state = self.birthplace(load).expect("the claim was made there");
        let (arrived, held) = self.word_buffer(state, load)?;
        let what = || next_title(arrived);
        self.expect_always(arrived.next, [state - 1], &what, |this, case| {
            this.moves(case, state - 1)
        })?;
        for case in self.phases_at(state) {
            let pair = (self.net(case, held.next), self.buffered(case, state, load)?);
            self.expect_register(case, &[], pair, held, load)?;
        }
        Ok(())
    }
}
