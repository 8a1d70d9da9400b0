//! RAMs and ROMs, inside the module and behind its ports.

use super::{Arm, Array, ArrayPort, Builder, Expr, FALSE, Signal, TRUE};
use crate::check::verilog::{Buffer, PortUse};
use crate::diagnostic::Pos;
use crate::ir::{Def, Mem, MemoryKind, Role, State, Value};
use crate::options::Calls;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Memories {
    /// Where each port shows the word that it has read.
    words: FxHashMap<(Mem, u32), Signal>,
    /// Whether the token in a state has only just arrived.
    arrived: FxHashMap<State, Signal>,
}

/// What the accesses of one port ask of it.
#[derive(Default)]
struct Demands {
    addresses: Vec<Arm>,
    /// For each lane.
    data: Vec<Vec<Arm>>,
    enables: Vec<Expr>,
    writes: Vec<Expr>,
}

impl Builder<'_> {
    pub(super) fn declare_memories(&mut self) {
        for (mem, memory) in self.function.memories.iter_enumerated() {
            if memory.is_stream() || self.function.interface.calls == Calls::Combinational {
                continue;
            }
            for (_, access) in self.accesses[mem].clone() {
                let port = self.machine.schedule.slots[access].port;
                if self.function.is_load(access) && !self.memories.words.contains_key(&(mem, port))
                {
                    let word = match self.ports.get(&Role::ReadData(mem, port)) {
                        Some(&input) => input,
                        None => {
                            self.signal(&format!("{}_q{port}", memory.name), memory.lanes[0], true)
                        }
                    };
                    self.memories.words.insert((mem, port), word);
                }
            }
        }
    }

    /// What a load reads if its guard is 1, in the state of its birth.
    pub(super) fn loaded(&mut self, state: State, load: Value) -> Expr {
        let Def::Load {
            mem, lane, address, ..
        } = *self.function.def(load)
        else {
            unreachable!("not a load")
        };
        let (memory, width) = (&self.function.memories[mem], self.function.width(load));
        if memory.is_stream() {
            return self.streams[&mem].lanes[lane as usize].clone();
        }
        if let (MemoryKind::Rom(words), Calls::Combinational) =
            (&memory.kind, self.function.interface.calls)
        {
            let address = self.value(state, address);
            let address = self.named(state, load, address);
            return self.look_up(state, load, words, &address, address.width());
        }
        let port = self.machine.schedule.slots[load].port;
        let low = memory.lanes[..lane as usize].iter().sum();
        let shown = Expr::Bits(self.memories.words[&(mem, port)], low, width);
        if !self.machine.states[state].stalls {
            return shown;
        }
        // The port shows the word for one cycle only, and the token may have to wait.
        let arrived = self.arrived(state);
        let held = self.signal(&format!("{}_held", self.value_name(load)), width, true);
        let word = Expr::mux(self.read(arrived), shown, self.read(held));
        let word = self.named(state, load, word);
        self.update(state.index(), held, vec![(TRUE, word.clone())]);
        let buffer = Buffer {
            flag: self.name(arrived),
            lanes: vec![self.name(held)],
        };
        self.module.witness.words.insert(load, buffer);
        word
    }

    /// A tree of multiplexers over the low `bits` bits of the address.
    fn look_up(
        &mut self,
        state: State,
        load: Value,
        words: &[u128],
        address: &Expr,
        bits: u32,
    ) -> Expr {
        if bits == 0 || words.is_empty() {
            return Expr::Const(
                words.first().copied().unwrap_or(0),
                self.function.width(load),
            );
        }
        let (low, high) = words.split_at(words.len().min(1 << (bits - 1)));
        let bit = address.slice(bits - 1, 1).expect("the address is a wire");
        let high = self.look_up(state, load, high, address, bits - 1);
        let choice = Expr::mux(bit, high, self.look_up(state, load, low, address, bits - 1));
        match bits % 2 {
            0 => self.named(state, load, choice),
            _ => choice,
        }
    }

    fn arrived(&mut self, state: State) -> Signal {
        if let Some(&known) = self.memories.arrived.get(&state) {
            return known;
        }
        let flag = self.signal(&self.state_name(state, "arrived"), 1, true);
        self.memories.arrived.insert(state, flag);
        flag
    }

    /// Runs last, since a load may be asked for at any time before.
    pub(super) fn connect_arrivals(&mut self) {
        for state in self.machine.states.indices() {
            if let Some(&flag) = self.memories.arrived.get(&state) {
                let moved = self.control.moves[state - 1].clone();
                self.update(state.index(), flag, vec![(TRUE, moved)]);
            }
        }
    }

    pub(super) fn connect_memories(&mut self) {
        for (mem, memory) in self.function.memories.iter_enumerated() {
            match memory.kind {
                _ if self.function.interface.calls == Calls::Combinational => {}
                MemoryKind::Argument => self.connect_argument(mem),
                MemoryKind::Local | MemoryKind::Rom(_) if !self.accesses[mem].is_empty() => {
                    self.connect_array(mem);
                }
                _ => {}
            }
        }
    }

    fn demands(&mut self, mem: Mem, port: u32) -> Demands {
        let memory = &self.function.memories[mem];
        let mut demands = Demands {
            data: vec![Vec::new(); memory.lanes.len()],
            ..Demands::default()
        };
        let mut accesses = self.accesses[mem].clone();
        accesses.retain(|&(_, access)| self.machine.schedule.slots[access].port == port);
        for (state, access) in accesses {
            let def = self.function.def(access);
            let (_, address, guard) = def.access().expect("a load or a store");
            let only_if = self.value(state, guard);
            let happens = self.control.moves[state].clone() & only_if.clone();
            let mut arm = |value| Arm {
                state,
                only_if: only_if.clone(),
                value: self.value(state, value),
            };
            demands.addresses.push(arm(address));
            if let Def::Store { data, .. } = def {
                (demands.data.iter_mut().zip(data)).for_each(|(lane, &part)| lane.push(arm(part)));
                demands.writes.push(happens.clone());
            }
            demands.enables.push(happens);
        }
        demands
    }

    fn connect_argument(&mut self, mem: Mem) {
        let memory = &self.function.memories[mem];
        let section = self.section(format!("The caller's RAM {}", memory.name), memory.pos);
        for port in 0..2 {
            let demands = self.demands(mem, port);
            let address = self.choose(memory.address_width(), &demands.addresses);
            self.output(section, Role::Address(mem, port), 0, address);
            let running = !self.port(Role::Reset);
            let enable = running.clone() & Expr::any(demands.enables);
            self.output(section, Role::Enable(mem, port), 0, enable);
            if self.ports.contains_key(&Role::WriteEnable(mem, port)) {
                let write = running & Expr::any(demands.writes);
                self.output(section, Role::WriteEnable(mem, port), 0, write);
                let mut low = 0;
                for (&width, arms) in memory.lanes.iter().zip(&demands.data) {
                    let data = self.choose(width, arms);
                    self.output(section, Role::WriteData(mem, port), low, data);
                    low += width;
                }
            }
        }
    }

    fn connect_array(&mut self, mem: Mem) {
        let memory = &self.function.memories[mem];
        let plan = &self.machine.schedule.memories[mem];
        let (kind, contents) = match &memory.kind {
            MemoryKind::Rom(words) => ("ROM", Some(words.clone())),
            _ => ("RAM", None),
        };
        let section = self.section(format!("{kind} {}", memory.name), memory.pos);
        let (name, width) = (self.fresh_name(&memory.name), memory.lanes[0]);
        let (mut ports, mut uses) = (Vec::<ArrayPort>::new(), Vec::new());
        for port in 0..plan.ports.len() as u32 {
            let demands = self.demands(mem, port);
            let address = self.choose(memory.address_width(), &demands.addresses);
            let enable = Expr::any(demands.writes);
            let data = self.choose(width, &demands.data[0]);
            let read = self.memories.words.get(&(mem, port)).copied();
            let mut wire = |part: &str, value| {
                let wish = format!("{name}_{part}{port}");
                self.wire(section, &wish, value, Pos::default())
            };
            let address = wire("address", address);
            let write = (enable != FALSE).then(|| (wire("we", enable), wire("d", data)));
            uses.push(PortUse {
                read: read.map(|_| ports.iter().flat_map(|port| port.read).count()),
                write: (write.as_ref()).map(|_| ports.iter().flat_map(|port| &port.write).count()),
            });
            if write.is_some() || read.is_some() {
                ports.push(ArrayPort {
                    address,
                    write,
                    read,
                });
            }
        }
        self.module.witness.arrays.insert(mem, (name.clone(), uses));
        self.module.sections[section].array = Some(Array {
            name,
            width,
            words: plan.words,
            contents,
            ports,
        });
    }
}
