//! Adds to a machine what its caller does in every cycle, with garbage on every undefined input.

use super::harness::Builder;
use super::machine::{Cell, Gate, Id, Place};
use crate::ir::Op;
use hls_sim::layout::{COUNTDOWN, Kind, NOISE, Port, Role, pin, stream};

/// One port of one of the caller's RAMs.
#[derive(Clone, Copy)]
struct RamPort {
    enabled: Id,
    writes: Id,
    address: Id,
}

/// What the pins `ACCESS`, `WRITE` and `FAULT` show, and whether an argument needs the driver.
struct Service {
    access: Id,
    write: Id,
    code: Id,
    halt: Id,
}

impl Builder<'_> {
    /// The registers that the driver knows by their place.
    pub fn own_registers(&mut self) {
        let layout = &self.machine.layout;
        for slot in 0..layout.stream_registers(layout.memories.len()) {
            let own = slot
                .checked_sub(NOISE + 1)
                .map(|offset| offset % stream::COUNT);
            self.register("-", if own == Some(stream::WAITING) { 1 } else { 64 });
        }
    }

    /// The lanes of an input port.
    pub fn input(&mut self, port: &Port) -> Vec<Id> {
        let lane = |(lane, &width): (usize, &u8)| match port.role {
            Role::ReadData(..) => self.register("-", width.into()),
            Role::Valid(memory) => self.offering(memory),
            Role::Ready(memory) => self.willing(memory),
            Role::Data(memory) => self.beat(memory, Some(lane), width.into()),
            Role::Last(memory) => self.beat(memory, None, 1),
            _ => self
                .machine
                .gates
                .add(Gate::Pin(port.pin + lane), width.into()),
        };
        port.lanes.iter().enumerate().map(lane).collect()
    }

    pub fn garbage(&mut self, width: u32) -> Id {
        let gates = &mut self.machine.gates;
        let noise = gates.add(Gate::Register(NOISE), 64);
        gates.cut(&[noise, noise], 64u32.saturating_sub(width), width)
    }

    pub fn lanes(&self, role: Role) -> Vec<Id> {
        let position = self
            .machine
            .layout
            .ports
            .iter()
            .position(|port| port.role == role);
        position.map_or(Vec::new(), |index| self.ports[index].clone())
    }

    fn ram_port(&mut self, memory: usize, n: u32) -> RamPort {
        let enabled = self.lanes(Role::Enable(memory, n))[0];
        let writes = match self.lanes(Role::WriteEnable(memory, n))[..] {
            [writes] => self.machine.gates.and(enabled, writes),
            _ => self.machine.gates.constant(0, 1),
        };
        let address = self.lanes(Role::Address(memory, n))[0];
        RamPort {
            enabled,
            writes,
            address,
        }
    }

    /// Serves both ports of a RAM argument, and gives the conditions of its two faults.
    fn ram(&mut self, memory: usize, words: usize, ports: [RamPort; 2]) -> [Id; 2] {
        let mut beyond = self.machine.gates.constant(0, 1);
        for (n, (port, other)) in (0..).zip([(ports[0], ports[1]), (ports[1], ports[0])]) {
            let gates = &mut self.machine.gates;
            let (mut address, width) = (port.address, gates.width(port.address));
            if gates.as_const(port.enabled) == Some(0) {
                continue;
            }
            if words < 1 << width {
                let (end, zero) = (
                    gates.constant(words as u128, width),
                    gates.constant(0, width),
                );
                let within = gates.op(Op::LtU, 1, &[address, end]);
                address = gates.mux(within, address, zero);
                let outside = gates.not(within);
                let fault = gates.and(port.enabled, outside);
                beyond = gates.or(beyond, fault);
            }
            let clash = self.clash(other.writes, other.address, port.address);
            let gates = &mut self.machine.gates;
            let spoilt = gates.or(port.writes, clash);
            let sound = gates.not(spoilt);
            let reads = gates.and(port.enabled, sound);
            let (results, data) = (
                self.lanes(Role::ReadData(memory, n)),
                self.lanes(Role::WriteData(memory, n)),
            );
            for (lane, &q) in results.iter().enumerate() {
                let cell = Cell {
                    memory,
                    address,
                    lanes: results.len(),
                    lane,
                };
                let width = self.machine.gates.width(q);
                let (word, garbage) = (
                    self.machine.gates.add(Gate::Word(cell), width),
                    self.garbage(width),
                );
                let next = self.machine.gates.mux(reads, word, garbage);
                self.set(self.always, q, next);
                if let Some(&data) = data.get(lane) {
                    self.update(port.writes, Place::Word(cell), data);
                }
            }
        }
        let both = self.machine.gates.and(ports[0].writes, ports[1].writes);
        [beyond, self.clash(both, ports[0].address, ports[1].address)]
    }

    /// Serves the RAM and stream arguments.
    fn serve(&mut self) -> Service {
        let never = self.machine.gates.constant(0, 1);
        let code = self.machine.gates.constant(0, 32);
        let mut all = Service {
            access: never,
            write: never,
            code,
            halt: never,
        };
        for memory in 0..self.machine.layout.memories.len() {
            let (faults, first) = match self.machine.layout.memories[memory].kind {
                Kind::Ram { words, .. } => {
                    let ports = [0, 1].map(|n| self.ram_port(memory, n));
                    for port in ports {
                        all.access = self.machine.gates.or(all.access, port.enabled);
                        all.write = self.machine.gates.or(all.write, port.writes);
                    }
                    (self.ram(memory, words, ports), 0)
                }
                kind => {
                    let (faults, pause) = if kind == Kind::Input {
                        self.source(memory)
                    } else {
                        self.sink(memory)
                    };
                    all.halt = self.machine.gates.or(all.halt, pause);
                    (faults, 2)
                }
            };
            let gates = &mut self.machine.gates;
            for (n, fault) in (first..).zip(faults) {
                let number = gates.constant((4 * memory + n + 1) as u128, 32);
                all.code = gates.mux(fault, number, all.code);
                all.halt = gates.or(all.halt, fault);
            }
        }
        all
    }

    /// Adds the caller's RAMs and streams, the reasons to stop, and the pins that show the ports then.
    pub fn surroundings(&mut self) {
        let Service {
            access,
            write,
            code,
            halt,
        } = self.serve();
        let start = self.machine.gates.add(Gate::Pin(pin::START), 1);
        let unstarted = self.machine.gates.not(start);
        let handshake = [
            (pin::DONE, start),
            (pin::READY, start),
            (pin::IDLE, unstarted),
        ];
        let [done, ready, idle] = handshake
            .map(|(pin, clockless)| *self.lanes(Role::Control(pin)).first().unwrap_or(&clockless));
        let gates = &mut self.machine.gates;
        let [countdown, noise] = [COUNTDOWN, NOISE].map(|slot| gates.add(Gate::Register(slot), 64));
        let [one, factor] = [1, 0x5851_f42d_4c95_7f2d].map(|bits| gates.constant(bits, 64));
        let last = gates.op(Op::Eq, 1, &[countdown, one]);
        let stop = [ready, idle, halt, last]
            .into_iter()
            .fold(done, |a, b| gates.or(a, b));
        let fewer = gates.op(Op::Sub, 64, &[countdown, one]);
        let product = gates.op(Op::Mul, 64, &[noise, factor]);
        let other = gates.op(Op::Add, 64, &[product, one]);
        self.set(self.always, countdown, fewer);
        self.set(self.always, noise, other);
        self.machine.stop = stop;
        let shown = [(pin::DONE, done), (pin::READY, ready), (pin::IDLE, idle)];
        for (pin, value) in shown.into_iter().chain([
            (pin::ACCESS, access),
            (pin::WRITE, write),
            (pin::FAULT, code),
        ]) {
            self.update(stop, Place::Pin(pin), value);
        }
        self.show_ports(done);
    }

    /// A port is shown only when the driver looks at it, so that its logic can rest otherwise.
    fn show_ports(&mut self, done: Id) {
        let tracing = self.machine.gates.add(Gate::Pin(pin::TRACE), 1);
        let finished = self.machine.gates.or(done, tracing);
        for (port, lanes) in self
            .machine
            .layout
            .ports
            .clone()
            .iter()
            .zip(self.ports.clone())
        {
            let enable = match port.role {
                Role::Result | Role::Control(pin::PANIC) => finished,
                Role::Control(_) | Role::Argument => continue,
                _ => tracing,
            };
            for (pin, lane) in (port.pin..).zip(lanes) {
                self.update(enable, Place::Pin(pin), lane);
            }
        }
    }
}
