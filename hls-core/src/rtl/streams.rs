//! AXI4-Stream ports.
//!
//! `TREADY` may not depend on any stream's inputs, so a token that is held up takes its beat all
//! the same, into a buffer. An outgoing beat waits in a register.

use super::{Arm, Builder, Expr, FALSE, Signal, TRUE};
use crate::check::verilog::Buffer;
use crate::diagnostic::Pos;
use crate::ir::{Def, Mem, MemoryKind, Role, State, Target, lane_places};

pub(super) struct Stream {
    section: usize,
    /// The buffer holds a beat.
    full: Signal,
    buffer: Vec<Signal>,
    /// The next incoming beat.
    pub lanes: Vec<Expr>,
    /// No beat can be read, or none can be sent.
    blocked: Expr,
}

impl Builder<'_> {
    pub(super) fn declare_streams(&mut self) {
        for (mem, memory) in self.function.memories.iter_enumerated() {
            if memory.is_stream() {
                let stream = self.declare_stream(mem);
                let buffer = Buffer {
                    flag: self.name(stream.full),
                    lanes: stream.buffer.iter().map(|&lane| self.name(lane)).collect(),
                };
                self.module.witness.streams.insert(mem, buffer);
                self.streams.insert(mem, stream);
            }
        }
    }

    fn declare_stream(&mut self, mem: Mem) -> Stream {
        let memory = &self.function.memories[mem];
        let (name, incoming) = (&memory.name, memory.kind == MemoryKind::Input);
        let section = self.section(format!("Stream {name}"), memory.pos);
        let full = self.signal(&format!("{name}_full"), 1, true);
        let (mut buffer, mut lanes) = (Vec::new(), Vec::new());
        for (role, low, width) in lane_places(self.function, mem) {
            let part = if role == Role::StreamLast(mem) {
                "last"
            } else {
                "data"
            };
            let lane = self.signal(&format!("{name}_{part}_r"), width, true);
            buffer.push(lane);
            if incoming {
                let offered = Expr::Bits(self.ports[&role], low, width);
                let beat = Expr::mux(self.read(full), self.read(lane), offered);
                let beat = self.wire(section, &format!("{name}_{part}"), beat, Pos::default());
                self.update(section, lane, vec![(TRUE, beat.clone())]);
                lanes.push(beat);
            } else {
                self.output(section, role, low, self.read(lane));
            }
        }
        let blocked = match incoming {
            true => !self.read(full) & !self.port(Role::StreamValid(mem)),
            false => self.read(full) & !self.port(Role::StreamReady(mem)),
        };
        Stream {
            section,
            full,
            buffer,
            lanes,
            blocked: self.wire(section, &format!("{name}_blocked"), blocked, Pos::default()),
        }
    }

    /// Whether the token in `state` needs a stream that is not ready. A call ends only once its
    /// last beats have gone.
    pub(super) fn waits_for_stream(&mut self, state: State) -> Expr {
        let data = &self.machine.states[state];
        let mut reasons = Vec::new();
        for &access in &data.accesses {
            let (mem, _, guard) = self
                .function
                .def(access)
                .access()
                .expect("a load or a store");
            if let Some(blocked) = self.streams.get(&mem).map(|stream| stream.blocked.clone()) {
                reasons.push(blocked & self.value(state, guard));
            }
        }
        let mut endings = data.exits.clone();
        endings.retain(|&exit| !matches!(self.machine.exit(state, exit).target, Target::Block(_)));
        let outputs = self.machine.streams(&MemoryKind::Output);
        let unsent = Expr::any(outputs.map(|mem| self.streams[&mem].blocked.clone()));
        reasons.push(unsent & self.chosen_among(state, &endings));
        Expr::any(reasons)
    }

    pub(super) fn connect_streams(&mut self) {
        for mem in self.machine.streams(&MemoryKind::Input) {
            self.connect_input(mem);
        }
        for mem in self.machine.streams(&MemoryKind::Output) {
            self.connect_output(mem);
        }
    }

    fn connect_input(&mut self, mem: Mem) {
        let (mut wanted, mut used) = (Vec::new(), Vec::new());
        for (state, access) in self.accesses[mem].clone() {
            if let Def::Store { guard, .. } = *self.function.def(access) {
                let mut takes = self.value(state, guard);
                if let Some(decision) = self.machine.deciding_over(state) {
                    takes =
                        takes & (!self.control.active[decision].clone() | self.repeats(decision));
                }
                wanted.push(self.control.active[state].clone() & takes.clone());
                used.push(self.control.moves[state].clone() & takes);
            }
        }
        let Stream { section, full, .. } = self.streams[&mem];
        let name = format!("{}_wanted", self.function.memories[mem].name);
        let wanted = self.wire(section, &name, Expr::any(wanted), Pos::default());
        let ready = !self.port(Role::Reset) & !self.read(full) & wanted.clone();
        self.output(section, Role::StreamReady(mem), 0, ready);
        let has_beat = self.read(full) | (wanted & self.port(Role::StreamValid(mem)));
        self.flag(section, full, FALSE, has_beat & !Expr::any(used));
    }

    fn connect_output(&mut self, mem: Mem) {
        let stream = &self.streams[&mem];
        let (section, full) = (stream.section, stream.full);
        let (buffer, blocked) = (stream.buffer.clone(), stream.blocked.clone());
        let (mut sent, mut lanes) = (Vec::new(), vec![Vec::new(); buffer.len()]);
        for (state, access) in self.accesses[mem].clone() {
            if let Def::Store { data, guard, .. } = self.function.def(access) {
                let only_if = self.value(state, *guard);
                sent.push(self.control.moves[state].clone() & only_if.clone());
                for (arms, &part) in lanes.iter_mut().zip(data) {
                    let (only_if, value) = (only_if.clone(), self.value(state, part));
                    arms.push(Arm {
                        state,
                        only_if,
                        value,
                    });
                }
            }
        }
        for (&lane, arms) in buffer.iter().zip(&lanes) {
            let value = self.choose(self.read(lane).width(), arms);
            self.update(section, lane, vec![(!blocked.clone(), value)]);
        }
        self.flag(section, full, FALSE, blocked | Expr::any(sent));
        let valid = !self.port(Role::Reset) & self.read(full);
        self.output(section, Role::StreamValid(mem), 0, valid);
        let used = self.function.memories[mem].word_width() - 1;
        let padding = used.next_multiple_of(8) - used;
        if padding > 0 {
            let zeros = Expr::Const(0, padding);
            self.output(section, Role::StreamData(mem), used, zeros);
        }
    }
}
