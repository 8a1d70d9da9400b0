//! Writes a machine in Rust, as its layout and its step function.

use super::expression::{Code, operation, rom_item, rom_word, type_of};
use super::machine::{Cell, Gate, Id, Machine, Place};
use super::plan::{Guard, Plan, Task, live_gates, plan};
use crate::ir::Op;
use hls_sim::layout::Layout;
use index_vec::{IndexVec, index_vec};
use std::fmt::Write;

/// The functions `layout` and `step`.
pub fn emit(machine: &Machine) -> String {
    let plan = plan(machine);
    let mut writer = Writer {
        machine,
        shared: shared(machine, &plan),
        plan: &plan,
        text: String::new(),
    };
    for (index, (words, width)) in machine.roms.iter().enumerate() {
        writer.text += &rom_item(&format!("M{index}"), words, *width);
    }
    writer.step();
    writer.text + &layout(&machine.layout)
}

fn layout(layout: &Layout) -> String {
    let bytes = |widths: &[u8]| format!("b\"{}\"", widths.escape_ascii());
    let mut text = format!(
        "#[inline] pub fn layout() -> Layout {{\nlet mut layout = Layout::new({:?}, Handshake::{:?}, {}, {:?});\n",
        layout.name,
        layout.handshake,
        bytes(&layout.registers),
        layout.register_names
    );
    for port in &layout.ports {
        let (name, input, role) = (&port.name, port.input, port.role);
        let _ = writeln!(
            text,
            "Layout::add_port(&mut layout, {name:?}, {input}, Role::{role:?}, {});",
            bytes(&port.lanes)
        );
    }
    for memory in &layout.memories {
        let (name, kind) = (&memory.name, memory.kind);
        let _ = writeln!(
            text,
            "Layout::add_memory(&mut layout, {name:?}, Kind::{kind:?}, {});",
            bytes(&memory.lanes)
        );
    }
    for local in &layout.locals {
        let _ = writeln!(text, "layout.locals.push({local:?});");
    }
    text + "layout }\n"
}

/// The variables that are computed under a guard and read outside that group.
fn shared(machine: &Machine, plan: &Plan) -> IndexVec<Id, bool> {
    let mut home: IndexVec<Id, Option<usize>> = index_vec![None; machine.gates.all.len()];
    let mut shared = index_vec![false; machine.gates.all.len()];
    let mut reads = plan.reads.iter();
    for (group, (guard, tasks)) in plan.groups.iter().enumerate() {
        for (task, reads) in tasks.iter().zip(&mut reads) {
            for &id in reads {
                shared[id] |= home[id].is_some_and(|home| home != group);
            }
            if let Task::Gate(id) = *task {
                home[id] = guard.map(|_| group);
            }
        }
    }
    shared
}

struct Writer<'a> {
    machine: &'a Machine,
    plan: &'a Plan,
    shared: IndexVec<Id, bool>,
    text: String,
}

impl Writer<'_> {
    fn step(&mut self) {
        let layout = &self.machine.layout;
        let memories = 0..layout.memories.len() + layout.locals.len();
        let (pins, registers) = (layout.pins, layout.registers.len());
        let _ = writeln!(
            self.text,
            "#[inline] pub fn step(pins: &mut [u128], registers: &mut [u64], memories: &mut [sim::Words]) {{
let p: &mut [u128; {pins}] = sim::array(pins); let n: &mut [u64; {registers}] = sim::array(registers);
let [{}] = memories else {{ sim::wrong_call() }};",
            memories.clone().map(|index| format!("m{index},")).collect::<String>()
        );
        for index in memories {
            let _ = writeln!(
                self.text,
                "let m{index}: &mut [u128] = m{index}.as_mut_slice();"
            );
        }
        let live = live_gates(self.machine);
        for (id, &(ref gate, width)) in self.machine.gates.all.iter_enumerated() {
            if let (Gate::Pin(pin), true) = (gate, live[id]) {
                let code = Code::from_integer(format!("p[{pin}usize]"), 128, width);
                let _ = writeln!(self.text, "let {id} = {};", code.text);
            } else if self.shared[id] {
                let _ = writeln!(
                    self.text,
                    "let mut {id} = {};",
                    Code::constant(0, width).text
                );
            }
        }
        self.text += "loop { let r = *n;\n";
        for (guard, tasks) in &self.plan.groups {
            if let Some(guard) = *guard {
                let _ = writeln!(self.text, "if {} {{", self.code(guard, None).text);
            }
            self.group(*guard, tasks);
            if guard.is_some() {
                self.text += "}\n";
            }
        }
        let _ = writeln!(
            self.text,
            "if {} {{ return; }} }} }}",
            self.code(self.machine.stop, None).text
        );
    }

    fn group(&mut self, guard: Guard, tasks: &[Task]) {
        let mut open = None;
        for &task in tasks {
            let (condition, statement) = match task {
                Task::Gate(id) => {
                    let Code { text, width, .. } = self.definition(id, guard);
                    match self.shared[id] {
                        true => (None, format!("{id} = {text};")),
                        false => (None, format!("let {id}: {} = {text};", type_of(width))),
                    }
                }
                Task::Update(index) => {
                    let update = self.machine.updates[index];
                    let enable = self.code(update.enable, guard);
                    let condition = (enable.constant != Some(1)).then_some(enable.text);
                    (
                        condition,
                        self.store(update.place, &self.code(update.value, guard), guard),
                    )
                }
            };
            if condition != open {
                self.text += if open.is_some() { "}\n" } else { "" };
                if let Some(condition) = &condition {
                    let _ = writeln!(self.text, "if {condition} {{");
                }
                open = condition;
            }
            let _ = writeln!(self.text, "{statement}");
        }
        self.text += if open.is_some() { "}\n" } else { "" };
    }

    fn store(&self, place: Place, value: &Code, guard: Guard) -> String {
        match place {
            Place::Pin(pin) => format!("p[{pin}usize] = {};", value.integer(128)),
            Place::Word(cell) => format!("{} = {};", self.cell(cell, guard), value.integer(128)),
            Place::Register(slot) if value.width <= 64 => {
                format!("n[{slot}usize] = {};", value.integer(64))
            }
            Place::Register(slot) => format!(
                "{{ let w = {}; n[{slot}usize] = w as u64; n[{}usize] = (w >> 64u32) as u64; }}",
                value.text,
                slot + 1
            ),
        }
    }

    fn cell(&self, cell: Cell, guard: Guard) -> String {
        format!(
            "m{}[{}]",
            cell.memory,
            self.code(cell.address, guard).index(cell.lanes, cell.lane)
        )
    }

    /// A use of a gate, at a place where `guard` is 1.
    fn code(&self, id: Id, guard: Guard) -> Code {
        if guard == Some(id) {
            Code::constant(1, 1)
        } else if self.plan.named[id] {
            Code::new(id.to_string(), self.machine.gates.width(id))
        } else {
            self.definition(id, guard)
        }
    }

    fn definition(&self, id: Id, guard: Guard) -> Code {
        let (ref gate, width) = self.machine.gates.all[id];
        match *gate {
            Gate::Const(bits) => Code::constant(bits, width),
            Gate::Pin(_) => Code::new(id.to_string(), width),
            Gate::Register(slot) if width <= 64 => {
                Code::from_integer(format!("r[{slot}usize]"), 64, width)
            }
            Gate::Register(slot) => Code::new(
                format!(
                    "(r[{slot}usize] as u128 | (r[{}usize] as u128) << 64u32)",
                    slot + 1
                ),
                width,
            ),
            Gate::Word(cell) => Code::from_integer(self.cell(cell, guard), 128, width),
            Gate::Rom(rom, address) => {
                let words = self.machine.roms[rom].0.len();
                rom_word(&format!("M{rom}"), words, &self.code(address, guard), width)
            }
            Gate::Op(op, ref operands) => {
                let mut codes: Vec<Code> = operands
                    .iter()
                    .map(|&operand| self.code(operand, guard))
                    .collect();
                match (op, codes[0].constant) {
                    (Op::And | Op::Mux, Some(1)) if codes[0].width == 1 => codes.swap_remove(1),
                    _ => operation(op, width, &codes),
                }
            }
        }
    }
}
