//! Writes a machine as the text of a [`hls_sim::table::Table`].

use super::machine::{Cell, Gate, Id, Machine, Place};
use super::needs::{ALWAYS, Guard, Needs};
use super::operations::{Operation, Operations, row};
use super::sums::{self, Sums};
use crate::ir::Op;
use index_vec::{IndexVec, index_vec};
use std::collections::BTreeMap;
use std::fmt::Write;

/// How deeply the interpreter recurses.
const MAX_DEPTH: u32 = 200;

pub struct Table<'a> {
    machine: &'a Machine,
    pub text: String,
    operations: Operations,
}

impl<'a> Table<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let mut writer = Writer {
            table: Self {
                machine,
                text: String::new(),
                operations: Operations::default(),
            },
            needs: &Needs::new(machine),
            rows: index_vec![0; machine.gates.all.len()],
            depths: Vec::new(),
            guarded: BTreeMap::new(),
        };
        writer.gates();
        writer.updates();
        writer.guards();
        writer.table
    }

    /// What an operation gives.
    pub fn operate(&self, number: usize, a: u128, b: u128) -> u128 {
        match self.operations.all[number] {
            Operation::Op(op, width, [x, y]) => op.eval(width, &[(a, x), (b, y)]),
            Operation::Rom { number, .. } => self.machine.roms[number].0[a as usize],
        }
    }

    /// The function `step`, in Rust.
    pub fn emit(&self) -> String {
        format!(
            "static TABLE: sim::table::Lazy<sim::table::Table> = sim::table::Lazy::new(|| sim::table::Table::new(\"{}\"));
#[inline] pub fn step(pins: &mut [u128], registers: &mut [u64], memories: &mut [sim::Words]) {{
TABLE.step({}, pins, registers, memories) }}\n",
            self.text,
            self.operations.emit()
        )
    }
}

struct Writer<'a, 'b> {
    table: Table<'a>,
    needs: &'b Needs,
    /// Each gate's number in the table.
    rows: IndexVec<Id, usize>,
    /// By that number, how deeply computing a gate recurses.
    depths: Vec<u32>,
    /// The rows that belong to each guard.
    guarded: BTreeMap<Guard, String>,
}

impl Writer<'_, '_> {
    fn gates(&mut self) {
        let machine = self.table.machine;
        let (all, uses) = (&machine.gates.all, machine.uses());
        let sums = Sums::new(&machine.gates, &uses);
        for id in all.indices().filter(|&id| uses[id] > 0 && !sums.inner[id]) {
            self.rows[id] = match sums.is_or(id) {
                true => self.sum(&sums.parts(id).0),
                false => self.gate(id),
            };
        }
        row(&mut self.table.text, 's', &[self.rows[machine.stop]]);
    }

    /// Numbers the gate whose row was just written.
    fn number(&mut self, operands: &[Id]) -> usize {
        let depths = operands.iter().map(|&id| self.depths[self.rows[id]]);
        let (number, depth) = (self.depths.len(), depths.max().unwrap_or(0) + 1);
        if depth == MAX_DEPTH {
            row(&mut self.table.text, 'e', &[number]);
        }
        self.depths.push(depth % MAX_DEPTH);
        number
    }

    fn add(&mut self, letter: char, numbers: &[usize], operands: &[Id]) -> usize {
        row(&mut self.table.text, letter, numbers);
        self.number(operands)
    }

    fn gate(&mut self, id: Id) -> usize {
        let gates = &self.table.machine.gates;
        let (ref gate, width) = gates.all[id];
        let operands = gate.operands();
        let nth = |n: usize| operands[n.min(operands.len() - 1)];
        let operation = match *gate {
            Gate::Const(bits) => {
                let _ = writeln!(self.table.text, "c {bits}");
                return self.number(&[]);
            }
            Gate::Pin(pin) => return self.place(Place::Pin(pin), width),
            Gate::Flag(flag) => return self.place(Place::Flag(flag), width),
            Gate::Register(slot) => return self.place(Place::Register(slot), width),
            Gate::Word(cell) => return self.place(Place::Word(cell), width),
            Gate::Op(Op::And, _) => {
                let both = self.needs.leader_first(nth(0), nth(1));
                return self.add('&', &both.map(|id| self.rows[id]), operands);
            }
            Gate::Op(Op::Mux, _) => {
                return self.add('?', &[0, 1, 2].map(|n| self.rows[nth(n)]), operands);
            }
            Gate::Op(op, _) => Operation::Op(op, width, [0, 1].map(|n| gates.width(nth(n)))),
            Gate::Rom(number, address) => Operation::Rom {
                number,
                words: self.table.machine.roms[number].0.len(),
                address: gates.width(address),
                word: width,
            },
        };
        let number = self.table.operations.number(operation);
        let [a, b] = [0, 1].map(|n| self.rows[nth(n)]);
        self.add('o', &[number, a, b], operands)
    }

    fn place(&mut self, place: Place, width: u32) -> usize {
        match place {
            Place::Pin(pin) => self.add('p', &[pin], &[]),
            Place::Flag(flag) => self.add('f', &[flag], &[]),
            Place::Register(slot) => self.add(if width > 64 { 'R' } else { 'r' }, &[slot], &[]),
            Place::Word(Cell {
                memory,
                address,
                lanes,
                lane,
            }) => self.add('w', &[memory, self.rows[address], lanes, lane], &[address]),
        }
    }

    fn sum(&mut self, terms: &[Id]) -> usize {
        let gates = &self.table.machine.gates;
        let (sum, mut plain) = (self.depths.len(), Vec::new());
        for &term in terms {
            let guard = self.needs.nonzero(gates, term);
            if guard == ALWAYS || terms.len() <= sums::SHORT {
                plain.push(self.rows[term]);
            } else {
                let rows = self.guarded.entry(guard).or_default();
                row(rows, 't', &[sum, self.rows[term]]);
            }
        }
        self.add('+', &plain, terms)
    }

    fn updates(&mut self) {
        let machine = self.table.machine;
        for (order, update) in machine.updates.iter().enumerate() {
            let place = self.place(update.place, machine.gates.width(update.value));
            let (enable, value) = (self.rows[update.enable], self.rows[update.value]);
            let rows = self.guarded.entry(self.needs.updates[order]).or_default();
            row(rows, 'u', &[order, enable, value, place]);
        }
    }

    fn guards(&mut self) {
        let text = &mut self.table.text;
        for flag in &self.table.machine.flags {
            row(text, 'F', &[flag.slot, flag.after_reset.into()]);
        }
        for (&guard, rows) in &self.guarded {
            match guard {
                ALWAYS => row(text, 'a', &[]),
                _ => row(text, 'g', &self.needs.guards.sets[guard]),
            }
            *text += rows;
        }
    }
}
