//! Proves the AXI4-Stream ports.
//!
//! Each stream has a buffer of one beat. An incoming beat is accepted only for a token that is
//! sure to take it, and stays the stream's next beat until that token moves. An outgoing beat is
//! offered from the buffer until it is accepted. So no beat is lost, repeated or read early.

use super::layout::next_title;
use super::{Case, Checked, Checker};
use crate::check::Term;
use crate::ir::netlist::{Driver, Net, Register};
use crate::ir::{self, Def, Mem, MemoryKind, Role, State, Value};
use index_vec::IndexVec;

impl<'a> Checker<'a> {
    /// The flag that says that a stream's buffer is full, and its lanes.
    fn buffer(&self, mem: Mem) -> Checked<(&'a Register, Vec<&'a Register>)> {
        let memory = &self.function.memories[mem];
        let buffer = self.witness.streams.get(&mem);
        let Some(buffer) = buffer.filter(|buffer| buffer.lanes.len() == memory.lanes.len()) else {
            return self
                .layout
                .refuse(format!("the stream `{}` has no buffer", memory.name));
        };
        let lanes = buffer.lanes.iter().zip(&memory.lanes);
        let lanes = lanes.map(|(name, &width)| self.layout.register(name, width));
        Ok((
            self.layout.register(&buffer.flag, 1)?,
            lanes.collect::<Checked<_>>()?,
        ))
    }

    /// Whether there is no beat to read, or no room for one to send.
    pub(super) fn blocked(&mut self, case: Case, mem: Mem) -> Checked<Term> {
        let full = self.net(case, self.buffer(mem)?.0.net);
        let (state, other_side) = match self.function.memories[mem].kind {
            MemoryKind::Input => (self.terms.not(full), Role::StreamValid(mem)),
            _ => (full, Role::StreamReady(mem)),
        };
        let other_side = self.input(case, other_side);
        Ok(self.and_not(state, other_side))
    }

    /// A lane of the next beat, unless the stream is blocked.
    pub(super) fn incoming(&mut self, case: Case, mem: Mem, lane: usize) -> Checked<Term> {
        let (full, lanes) = self.buffer(mem)?;
        let (role, low, width) = ir::lane_places(self.function, mem)[lane];
        let offered = self.circuit.input(&mut self.terms, role, low, width);
        let (full, held) = (self.net(case, full.net), self.net(case, lanes[lane].net));
        Ok(self.terms.mux(full, held, offered))
    }

    pub(super) fn check_streams(&mut self) -> Checked {
        for (mem, mut stores) in self.machine.accesses().into_iter_enumerated() {
            stores.retain(|&(_, access)| matches!(self.function.def(access), Def::Store { .. }));
            match self.function.memories[mem].kind {
                MemoryKind::Input => self.check_input(mem, &stores)?,
                MemoryKind::Output => self.check_output(mem, &stores)?,
                _ => {}
            }
        }
        self.check_no_path_through()
    }

    /// Whether an active token is sure to take a beat.
    fn wants(&mut self, case: Case, state: State, take: Value) -> Checked<Term> {
        let active = self.active(case, state);
        if self.is_false(active) {
            return Ok(active);
        }
        let (_, _, guard) = self.access(take);
        let mut conditions = vec![active, self.value(case, state, guard)?];
        if let Some(decision) = self.machine.deciding_over(state) {
            let (deciding, repeats) = (self.active(case, decision), self.repeats(case, decision)?);
            conditions.push(self.terms.implies(deciding, repeats));
        }
        Ok(self.terms.all(&conditions))
    }

    fn check_input(&mut self, mem: Mem, takes: &[(State, Value)]) -> Checked {
        let (full, lanes) = self.buffer(mem)?;
        let sources = || takes.iter().map(|take| take.0);
        let wanted = |this: &mut Self, case| {
            this.any_event(case, takes, |this, state, take| {
                this.wants(case, state, take)
            })
        };
        self.expect_strobe(Role::StreamReady(mem), sources(), |this, case| {
            let (wanted, full) = (wanted(this, case)?, this.net(case, full.net));
            Ok(this.and_not(wanted, full))
        })?;
        self.expect_flag((full, false), sources(), |this, case| {
            let used = this.any_event(case, takes, |this, state, take| {
                this.moves_if(case, state, |this| this.wants(case, state, take))
            })?;
            let (wanted, offered) = (
                wanted(this, case)?,
                this.input(case, Role::StreamValid(mem)),
            );
            let (accepted, full) = (this.terms.and(wanted, offered), this.net(case, full.net));
            let has_beat = this.terms.or(full, accepted);
            Ok(this.and_not(has_beat, used))
        })?;
        let (case, pos) = (Case::Anywhere, self.function.memories[mem].pos);
        for (index, lane) in lanes.into_iter().enumerate() {
            let pair = (self.net(case, lane.next), self.incoming(case, mem, index)?);
            let blocked = self.blocked(case, mem)?;
            let known = [self.terms.not(blocked)];
            self.expect(case, &known, pair, |_| (pos, next_title(lane)))?;
        }
        Ok(())
    }

    fn check_output(&mut self, mem: Mem, sends: &[(State, Value)]) -> Checked {
        let (full, lanes) = self.buffer(mem)?;
        self.expect_strobe(Role::StreamValid(mem), [], |this, case| {
            Ok(this.net(case, full.net))
        })?;
        self.expect_flag(
            (full, false),
            sends.iter().map(|send| send.0),
            |this, case| {
                let (blocked, sent) = (this.blocked(case, mem)?, this.any_happens(case, sends)?);
                Ok(this.terms.or(blocked, sent))
            },
        )?;
        for &(state, send) in sends {
            let (case, happens, _, data) = self.request(state, send)?;
            for (lane, data) in lanes.iter().zip(data) {
                let pair = (self.net(case, lane.next), data);
                self.expect_register(case, &[happens], pair, lane, send)?;
            }
        }
        let (case, memory) = (Case::Anywhere, &self.function.memories[mem]);
        let (blocked, offered) = (self.blocked(case, mem)?, self.net(case, full.net));
        for (lane, place) in lanes.into_iter().zip(ir::lane_places(self.function, mem)) {
            let (next, held) = (self.net(case, lane.next), self.net(case, lane.net));
            self.expect(case, &[blocked], (next, held), |_| {
                (memory.pos, next_title(lane))
            })?;
            self.expect_output(case, &[offered], place, held, memory.pos)?;
        }
        let used = memory.word_width() - 1;
        let padding = used.next_multiple_of(8) - used;
        if padding > 0 {
            let zeros = self.terms.constant(0, padding);
            self.expect_output(
                case,
                &[offered],
                (Role::StreamData(mem), used, padding),
                zeros,
                memory.pos,
            )?;
        }
        Ok(())
    }

    fn check_no_path_through(&self) -> Checked {
        let layout = self.layout;
        let of_stream = |port: usize| {
            use Role::*;
            matches!(
                layout.roles[port],
                StreamData(_) | StreamValid(_) | StreamReady(_) | StreamLast(_)
            )
        };
        if !(0..layout.roles.len()).any(of_stream) {
            return Ok(());
        }
        let mut sources: IndexVec<Net, Option<usize>> = IndexVec::new();
        for node in &layout.netlist.nodes {
            sources.push(match node.driver {
                Driver::Input { port, .. } => of_stream(port).then_some(port),
                _ => node
                    .driver
                    .operands()
                    .iter()
                    .find_map(|&operand| sources[operand]),
            });
        }
        for (index, port) in layout.netlist.ports.iter().enumerate() {
            if let Some(source) = port.signal.parts.iter().find_map(|&part| sources[part])
                && port.is_output
                && of_stream(index)
            {
                let (from, to) = (&layout.netlist.ports[source].signal.name, &port.signal.name);
                return layout.refuse(format!("a combinational path runs from `{from}` to `{to}`"));
            }
        }
        Ok(())
    }
}
