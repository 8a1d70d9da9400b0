//! Adds to a machine the far ends of its streams, which stall at random and check the rules.

use super::harness::Builder;
use super::machine::{Cell, Gate, Id, Place};
use crate::ir::Op;
use hls_sim::layout::{NOISE, PATIENCE, Role, pin, stream};

impl Builder<'_> {
    /// One of the registers that [`stream`] lists.
    fn counter(&mut self, memory: usize, which: usize) -> Id {
        let slot = self.machine.layout.stream_registers(memory) + which;
        self.machine.gates.add(
            Gate::Register(slot),
            if which == stream::WAITING { 1 } else { 64 },
        )
    }

    fn count(&mut self, enable: Id, counter: Id) -> Id {
        let one = self.machine.gates.constant(1, 64);
        let next = self.machine.gates.op(Op::Add, 64, &[counter, one]);
        self.set(enable, counter, next);
        next
    }

    fn running(&mut self) -> Id {
        self.machine.gates.add(Gate::Pin(pin::START), 1)
    }

    fn beat_cell(&mut self, memory: usize, lane: usize) -> Cell {
        let lanes = self.machine.layout.memories[memory].lanes.len();
        Cell {
            memory,
            address: self.counter(memory, stream::MOVED),
            lanes,
            lane,
        }
    }

    /// Whether this end does not stall in this cycle.
    pub fn willing(&mut self, memory: usize) -> Id {
        let reluctance = self.counter(memory, stream::RELUCTANCE);
        let gates = &mut self.machine.gates;
        let noise = gates.add(Gate::Register(NOISE), 64);
        let byte = gates.cut(&[noise], 56 - 8 * (memory as u32 % 5), 8);
        let byte = gates.op(Op::Zext, 64, &[byte]);
        let stalls = gates.op(Op::LtU, 1, &[byte, reluctance]);
        gates.not(stalls)
    }

    /// An input's `TVALID`.
    pub fn offering(&mut self, memory: usize) -> Id {
        let [moved, length, waiting] = [stream::MOVED, stream::LENGTH, stream::WAITING]
            .map(|which| self.counter(memory, which));
        let (running, willing) = (self.running(), self.willing(memory));
        let gates = &mut self.machine.gates;
        let left = gates.op(Op::LtU, 1, &[moved, length]);
        let (able, keen) = (gates.and(running, left), gates.or(willing, waiting));
        gates.and(able, keen)
    }

    /// A lane of an input's `TDATA`, or else its `TLAST`.
    pub fn beat(&mut self, memory: usize, lane: Option<usize>, width: u32) -> Id {
        let last = self.machine.layout.memories[memory].lanes.len() - 1;
        let cell = self.beat_cell(memory, lane.unwrap_or(last));
        if lane == Some(last) {
            // Padding: any bits will do that stay while a beat waits.
            let gates = &mut self.machine.gates;
            let factor = gates.constant(0xb5, 64);
            let mixed = gates.op(Op::Mul, 64, &[cell.address, factor]);
            let low = gates.cut(&[mixed], 0, width);
            return gates.op(Op::Not, width, &[low]);
        }
        let (valid, garbage) = (self.offering(memory), self.garbage(width));
        let word = self.machine.gates.add(Gate::Word(cell), width);
        self.machine.gates.mux(valid, word, garbage)
    }

    /// Counts beats. Gives whether one moves, whether one stays on offer, and the next count.
    fn handshake(&mut self, memory: usize) -> [Id; 3] {
        let [valid, ready] =
            [Role::Valid(memory), Role::Ready(memory)].map(|role| self.lanes(role)[0]);
        let [moved, waiting] =
            [stream::MOVED, stream::WAITING].map(|which| self.counter(memory, which));
        let gates = &mut self.machine.gates;
        let refused = gates.not(ready);
        let (moves, stays) = (gates.and(valid, ready), gates.and(valid, refused));
        self.set(self.always, waiting, stays);
        [moves, stays, self.count(moves, moved)]
    }

    fn stray(&mut self, role: Role) -> Id {
        let (active, running) = (self.lanes(role)[0], self.running());
        let idle = self.machine.gates.not(running);
        self.machine.gates.and(idle, active)
    }

    /// Feeds an input. Gives the conditions of a stream's two faults, and of starving.
    pub fn source(&mut self, memory: usize) -> ([Id; 2], Id) {
        self.handshake(memory);
        let [moved, length, hungry] = [stream::MOVED, stream::LENGTH, stream::HUNGRY]
            .map(|which| self.counter(memory, which));
        let ready = self.lanes(Role::Ready(memory))[0];
        let gates = &mut self.machine.gates;
        let (empty, patience) = (
            gates.op(Op::Eq, 1, &[moved, length]),
            gates.constant(PATIENCE.into(), 64),
        );
        let (begs, starved) = (
            gates.and(empty, ready),
            gates.op(Op::Eq, 1, &[hungry, patience]),
        );
        let never = gates.constant(0, 1);
        self.count(begs, hungry);
        ([self.stray(Role::Ready(memory)), never], starved)
    }

    /// Drains an output. Gives the conditions of a stream's two faults, and of a full buffer.
    pub fn sink(&mut self, memory: usize) -> ([Id; 2], Id) {
        let [moves, stays, next] = self.handshake(memory);
        let mut lanes = self.lanes(Role::Data(memory));
        lanes.truncate(self.machine.layout.memories[memory].lanes.len() - 1);
        lanes.extend(self.lanes(Role::Last(memory)));
        let mut same = self.lanes(Role::Valid(memory))[0];
        for (lane, bits) in lanes.into_iter().enumerate() {
            let offered = self.register("-", self.machine.gates.width(bits));
            self.set(stays, offered, bits);
            let equal = self.machine.gates.op(Op::Eq, 1, &[offered, bits]);
            same = self.machine.gates.and(same, equal);
            let cell = self.beat_cell(memory, lane);
            self.update(moves, Place::Word(cell), bits);
        }
        let [waiting, room] =
            [stream::WAITING, stream::LENGTH].map(|which| self.counter(memory, which));
        let gates = &mut self.machine.gates;
        let differs = gates.not(same);
        let (changed, full) = (
            gates.and(waiting, differs),
            gates.op(Op::Eq, 1, &[next, room]),
        );
        ([self.stray(Role::Valid(memory)), changed], full)
    }
}
