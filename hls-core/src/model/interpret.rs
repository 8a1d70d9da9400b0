//! Runs a machine directly, for tests that have no time for rustc.

use super::machine::{Cell, Gate, Machine, Place};
use hls_sim::layout::pin;

pub struct Interpreter<'a> {
    machine: &'a Machine,
    /// The gates that are needed and are not constant.
    order: Vec<usize>,
    /// Each gate's bits and width.
    values: Vec<(u128, u32)>,
}

impl<'a> Interpreter<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let (gates, uses) = (&machine.gates, machine.uses());
        let needed = gates
            .all
            .indices()
            .filter(|&id| uses[id] > 0 && gates.as_const(id).is_none());
        let values = gates
            .all
            .indices()
            .map(|id| (gates.as_const(id).unwrap_or(0), gates.width(id)));
        Self {
            machine,
            order: needed.map(|id| id.index()).collect(),
            values: values.collect(),
        }
    }

    /// A [`hls_sim::Step`].
    pub fn step(&mut self, pins: &mut [u128], registers: &mut [u64], memories: &mut [Vec<u128>]) {
        let (gates, values) = (&self.machine.gates.all.raw[..], &mut self.values[..]);
        let index = |cell: &Cell, values: &[(u128, u32)]| {
            values[cell.address.index()].0 as usize * cell.lanes + cell.lane
        };
        let flags = &self.machine.flags[..];
        loop {
            for &id in &self.order {
                let (ref gate, width) = gates[id];
                values[id].0 = match *gate {
                    Gate::Const(bits) => bits,
                    Gate::Pin(pin) => pins[pin],
                    Gate::Flag(flag) => registers[flags[flag].slot] as u128,
                    Gate::Register(slot) if width <= 64 => registers[slot] as u128,
                    Gate::Register(slot) => {
                        registers[slot] as u128 | (registers[slot + 1] as u128) << 64
                    }
                    Gate::Word(ref cell) => memories[cell.memory][index(cell, values)],
                    Gate::Rom(rom, address) => {
                        self.machine.roms[rom].0[values[address.index()].0 as usize]
                    }
                    Gate::Op(op, ref operands) => match *operands.as_slice() {
                        [a] => op.eval(width, &[values[a.index()]]),
                        [a, b] => op.eval(width, &[values[a.index()], values[b.index()]]),
                        [a, b, c] => op.eval(
                            width,
                            &[values[a.index()], values[b.index()], values[c.index()]],
                        ),
                        _ => unreachable!("no operation has more operands"),
                    },
                };
            }
            let reset = pins[pin::RESET] == 1;
            for flag in flags {
                registers[flag.slot] = (reset && flag.after_reset) as u64;
            }
            for update in &self.machine.updates {
                if values[update.enable.index()].0 == 0 {
                    continue;
                }
                let (bits, width) = values[update.value.index()];
                match update.place {
                    Place::Flag(flag) => registers[flags[flag].slot] |= !reset as u64,
                    Place::Pin(pin) => pins[pin] = bits,
                    Place::Word(ref cell) => memories[cell.memory][index(cell, values)] = bits,
                    Place::Register(slot) if width <= 64 => registers[slot] = bits as u64,
                    Place::Register(slot) => {
                        (registers[slot], registers[slot + 1]) = (bits as u64, (bits >> 64) as u64)
                    }
                }
            }
            if values[self.machine.stop.index()].0 == 1 {
                return;
            }
        }
    }
}
