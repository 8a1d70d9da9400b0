//! Writes a machine in Rust, as its layout and its step function.

use super::expression::{Code, declare, define, operation, rom_item, rom_word};
use super::machine::{Cell, Gate, Id, Machine, Place};
use super::needs::{ALWAYS, Guard, Needs};
use super::plan::{Plan, Task, Work, plan};
use crate::ir::Op;
use hls_sim::layout::{Layout, pin};
use index_vec::{IndexVec, index_vec};
use std::fmt::Write;

/// Flags are kept in words. The lowest bit of each is 1 during reset and tracing, and in every guard.
const FLAGS_IN_A_WORD: usize = 63;
const EVERYTHING: u64 = 1;

/// The functions `layout` and `step`.
pub fn emit(machine: &Machine) -> String {
    let needs = Needs::new(machine);
    let plan = plan(machine, &needs);
    let mut writer = Writer {
        machine,
        shared: shared(machine, &plan),
        needs: &needs,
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

fn groups(plan: &Plan) -> impl Iterator<Item = &[Task]> {
    plan.tasks.chunk_by(|a, b| a.guard == b.guard)
}

/// The variables that are computed under a guard and read outside that group.
fn shared(machine: &Machine, plan: &Plan) -> IndexVec<Id, bool> {
    let mut home: IndexVec<Id, Option<usize>> = index_vec![None; machine.gates.all.len()];
    let mut shared = index_vec![false; machine.gates.all.len()];
    for (group, tasks) in groups(plan).enumerate() {
        for task in tasks {
            for &id in &task.reads {
                shared[id] |= home[id].is_some_and(|home| home != group);
            }
            if let (Work::Gate(id), false) = (task.work, task.guard == ALWAYS) {
                home[id] = Some(group);
            }
        }
    }
    shared
}

/// The word that holds a flag, and its bit there.
fn place_of(flag: usize) -> (usize, u64) {
    (flag / FLAGS_IN_A_WORD, 2 << (flag % FLAGS_IN_A_WORD))
}

/// Whether one of these flags, or one of the `extra` bits of their words, is 1.
fn any_flag(flags: &[usize], extra: u64) -> String {
    let word = |flags: &[usize]| {
        let mask = flags
            .iter()
            .fold(extra, |mask, &flag| mask | place_of(flag).1);
        format!(
            "s{} & {mask}u64",
            flags.first().map_or(0, |&flag| place_of(flag).0)
        )
    };
    let words: Vec<String> = flags
        .chunk_by(|&a, &b| place_of(a).0 == place_of(b).0)
        .map(word)
        .collect();
    format!(
        "({} != 0u64)",
        if flags.is_empty() {
            word(&[])
        } else {
            words.join(" | ")
        }
    )
}

struct Writer<'a> {
    machine: &'a Machine,
    needs: &'a Needs,
    plan: &'a Plan,
    shared: IndexVec<Id, bool>,
    text: String,
}

impl Writer<'_> {
    fn step(&mut self) {
        self.text += "#[inline] pub fn step(pins: &mut [u128], registers: &mut [u64], memories: &mut [sim::Words]) {\n";
        self.variables();
        let words = self.machine.flags.len().div_ceil(FLAGS_IN_A_WORD).max(1);
        let (mut after_reset, mut loads, mut stores) = (
            vec![EVERYTHING; words],
            vec![String::new(); words],
            String::new(),
        );
        for (index, flag) in self.machine.flags.iter().enumerate() {
            let ((word, bit), slot) = (place_of(index), flag.slot);
            after_reset[word] |= if flag.after_reset { bit } else { 0 };
            let _ = write!(
                loads[word],
                "s{word} |= r[{slot}usize] << {}u32;",
                bit.ilog2()
            );
            let _ = write!(
                stores,
                "r[{slot}usize] = s{word} >> {}u32 & 1u64;",
                bit.ilog2()
            );
        }
        let (mut fresh, mut next) = (String::new(), String::new());
        for word in 0..words {
            let _ = writeln!(self.text, "let mut s{word} = all; {}", loads[word]);
            let _ = write!(fresh, "let mut t{word} = all;");
            let _ = write!(
                next,
                "s{word} = if reset {{ {}u64 }} else {{ t{word} }};",
                after_reset[word]
            );
        }
        let _ = writeln!(self.text, "loop {{ {fresh}");
        self.cycle();
        let _ = writeln!(
            self.text,
            "{next} if {} {{ break; }} }}\n{stores} }}",
            self.code(self.machine.stop).text
        );
    }

    fn variables(&mut self) {
        let layout = &self.machine.layout;
        let memories: Vec<String> = (0..self.machine.memories())
            .map(|index| format!("m{index}"))
            .collect();
        let _ = writeln!(
            self.text,
            "let p: &mut [u128; {}] = sim::array(pins); let r: &mut [u64; {}] = sim::array(registers);
let reset = p[{}usize] != 0u128; let all = if reset || p[{}usize] != 0u128 {{ {EVERYTHING}u64 }} else {{ 0u64 }};
let [{}] = memories else {{ sim::wrong_call() }};",
            layout.pins,
            layout.registers.len(),
            pin::RESET,
            pin::TRACE,
            memories.join(", ")
        );
        for name in memories {
            let _ = writeln!(
                self.text,
                "let {name}: &mut [u128] = {name}.as_mut_slice();"
            );
        }
        let mut variables = Vec::new();
        for (id, &(ref gate, width)) in self.machine.gates.all.iter_enumerated() {
            if let Gate::Pin(pin) = gate {
                variables.push((
                    id.to_string(),
                    Code::from_integer(format!("p[{pin}usize]"), 128, width),
                ));
            } else if self.shared[id] {
                variables.push((format!("mut {id}"), Code::constant(0, width)));
            }
        }
        self.text += &define(&variables);
    }

    fn cycle(&mut self) {
        let gates = self.machine.gates.all.iter_enumerated();
        let mut locals = Vec::new();
        let mut copies = String::new();
        for (id, (gate, width)) in gates.filter(|&(id, _)| self.plan.named[id] && !self.shared[id])
        {
            locals.push((id.to_string(), *width));
            if let Gate::Register(_) = gate {
                copies += &self.statement(Work::Gate(id));
            }
        }
        self.text += &(declare(&locals) + &copies);
        for tasks in groups(self.plan) {
            match tasks[0].guard {
                ALWAYS => self.group(tasks),
                guard => {
                    let _ = writeln!(self.text, "if {} {{", self.test(guard, EVERYTHING));
                    self.group(tasks);
                    self.text += "}\n";
                }
            }
        }
    }

    fn test(&self, guard: Guard, extra: u64) -> String {
        any_flag(&self.needs.guards.sets[guard], extra)
    }

    fn group(&mut self, tasks: &[Task]) {
        let enable = |task: &Task| match task.work {
            Work::Update(index) => Some(self.machine.updates[index].enable)
                .filter(|&id| self.machine.gates.as_const(id).is_none()),
            Work::Gate(_) => None,
        };
        for run in tasks.chunk_by(|a, b| enable(a) == enable(b)) {
            let statements: String = run.iter().map(|task| self.statement(task.work)).collect();
            self.text += &match enable(&run[0]) {
                Some(enable) => format!("if {} {{\n{statements}}}\n", self.code(enable).text),
                None => statements,
            };
        }
    }

    fn statement(&self, work: Work) -> String {
        let update = match work {
            Work::Update(index) => self.machine.updates[index],
            Work::Gate(id) => return format!("{id} = {};\n", self.definition(id).text),
        };
        let value = self.code(update.value);
        match update.place {
            Place::Flag(flag) => format!("t{} |= {}u64;\n", place_of(flag).0, place_of(flag).1),
            Place::Pin(pin) => format!("p[{pin}usize] = {};\n", value.integer(128)),
            Place::Word(cell) => format!("{} = {};\n", self.cell(cell), value.integer(128)),
            Place::Register(slot) if value.width <= 64 => {
                format!("r[{slot}usize] = {};\n", value.integer(64))
            }
            Place::Register(slot) => format!(
                "{{ let w = {}; r[{slot}usize] = w as u64; r[{}usize] = (w >> 64u32) as u64; }}\n",
                value.text,
                slot + 1
            ),
        }
    }

    fn cell(&self, cell: Cell) -> String {
        format!(
            "m{}[{}]",
            cell.memory,
            self.code(cell.address).index(cell.lanes, cell.lane)
        )
    }

    /// A use of a gate.
    fn code(&self, id: Id) -> Code {
        match self.plan.named[id] {
            true => Code::new(id.to_string(), self.machine.gates.width(id)),
            false => self.definition(id),
        }
    }

    fn definition(&self, id: Id) -> Code {
        let (ref gate, width) = self.machine.gates.all[id];
        if let Some(flags) = self.needs.exact[id] {
            return Code::new(self.test(flags, 0), 1);
        }
        match *gate {
            Gate::Const(bits) => Code::constant(bits, width),
            Gate::Pin(_) => Code::new(id.to_string(), width),
            Gate::Flag(_) => unreachable!("a flag is exact"),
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
            Gate::Word(cell) => Code::from_integer(self.cell(cell), 128, width),
            Gate::Rom(rom, address) => {
                let words = self.machine.roms[rom].0.len();
                rom_word(&format!("M{rom}"), words, &self.code(address), width)
            }
            Gate::Op(Op::And, ref both) if width == 1 => {
                let both = self.needs.leader_first(both[0], both[1]);
                operation(Op::And, 1, &both.map(|operand| self.code(operand)))
            }
            Gate::Op(op, ref operands) => {
                let codes: Vec<Code> = operands.iter().map(|&operand| self.code(operand)).collect();
                operation(op, width, &codes)
            }
        }
    }
}
