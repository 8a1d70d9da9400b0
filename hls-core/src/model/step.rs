//! Writes a machine in Rust, as its layout and its step function.
//!
//! rustc's time grows with the square of a function's size. So a large machine's cycle is cut into
//! *parts*, a function each, which keep their flags and shared variables in arrays.

use super::expression::{Code, declare, define, operation, rom_item, rom_word};
use super::machine::{Cell, Gate, Id, Machine, Place};
use super::needs::{ALWAYS, Guard, Needs};
use super::plan::{Plan, Task, Work, plan};
use crate::ir::Op;
use hls_sim::layout::{Layout, pin};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// Flags are kept in words. The lowest bit of each is 1 during reset and tracing, and in every guard.
const FLAGS_IN_A_WORD: usize = 63;
const EVERYTHING: u64 = 1;

/// A machine with more tasks than this is cut into parts, which run more slowly.
const MAX_TASKS: usize = 2000;
const TASKS_IN_A_PART: usize = 250;

/// The functions `layout` and `step`.
pub fn emit(machine: &Machine) -> String {
    let needs = Needs::new(machine);
    let plan = plan(machine, &needs);
    let in_parts = plan.tasks.len() > MAX_TASKS;
    let mut writer = Writer {
        machine,
        shared: shared(machine, &plan, in_parts),
        needs: &needs,
        plan: &plan,
        in_parts,
        text: String::new(),
    };
    for (index, (words, width)) in machine.roms.iter().enumerate() {
        writer.text += &rom_item(&format!("M{index}"), words, *width);
    }
    match in_parts {
        true => writer.step_in_parts(),
        false => writer.whole_step(),
    }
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

fn groups(tasks: &[Task]) -> impl Iterator<Item = &[Task]> {
    tasks.chunk_by(|a, b| a.guard == b.guard)
}

/// The registers whose old values are copied at the start of a cycle.
fn copies(machine: &Machine, plan: &Plan) -> Vec<Id> {
    let all = machine.gates.all.iter_enumerated();
    let copied = all.filter(|&(id, gate)| plan.named[id] && matches!(gate.0, Gate::Register(_)));
    copied.map(|(id, _)| id).collect()
}

/// The variables that are read outside the guarded group or the part that computes them, each with
/// its position among those.
fn shared(machine: &Machine, plan: &Plan, in_parts: bool) -> FxHashMap<Id, usize> {
    let mut homes: IndexVec<Id, Option<Home>> = index_vec![None; machine.gates.all.len()];
    let mut shared = FxHashMap::default();
    let mut share = |id| {
        let next = shared.len();
        shared.entry(id).or_insert(next);
    };
    let size = if in_parts { TASKS_IN_A_PART } else { MAX_TASKS };
    for (part, tasks) in plan.tasks.chunks(size).enumerate() {
        for (group, tasks) in groups(tasks).enumerate() {
            for task in tasks {
                let elsewhere = |home: Home| home != (part, None) && home != (part, Some(group));
                let reads = task.reads.iter().copied();
                reads
                    .filter(|&id| homes[id].is_some_and(elsewhere))
                    .for_each(&mut share);
                if let Work::Gate(id) = task.work {
                    homes[id] = Some((part, (task.guard != ALWAYS).then_some(group)));
                }
            }
        }
    }
    if in_parts {
        copies(machine, plan).into_iter().for_each(&mut share);
        share(machine.stop);
    }
    shared
}

/// The part in which a variable is computed, and its group there if that has a guard.
type Home = (usize, Option<usize>);

/// The word that holds a flag, and its bit there.
fn place_of(flag: usize) -> (usize, u64) {
    (flag / FLAGS_IN_A_WORD, 2 << (flag % FLAGS_IN_A_WORD))
}

fn pin_value(pin: usize, width: u32) -> Code {
    Code::from_integer(format!("p[{pin}usize]"), 128, width)
}

struct Writer<'a> {
    machine: &'a Machine,
    needs: &'a Needs,
    plan: &'a Plan,
    shared: FxHashMap<Id, usize>,
    in_parts: bool,
    text: String,
}

impl Writer<'_> {
    fn whole_step(&mut self) {
        self.open_step();
        self.text += &self.memories();
        self.variables();
        let after_reset = self.after_reset();
        let (mut loads, mut stores) = (vec![String::new(); after_reset.len()], String::new());
        for (index, flag) in self.machine.flags.iter().enumerate() {
            let ((word, bit), slot) = (place_of(index), flag.slot);
            let shift = bit.ilog2();
            let _ = write!(loads[word], "s{word} |= r[{slot}usize] << {shift}u32;");
            let _ = write!(stores, "r[{slot}usize] = s{word} >> {shift}u32 & 1u64;");
        }
        let (mut fresh, mut next) = (String::new(), String::new());
        for (word, bits) in after_reset.iter().enumerate() {
            let _ = writeln!(self.text, "let mut s{word} = all; {}", loads[word]);
            let _ = write!(fresh, "let mut t{word} = all;");
            let _ = write!(
                next,
                "s{word} = if reset {{ {bits}u64 }} else {{ t{word} }};"
            );
        }
        let _ = writeln!(self.text, "loop {{ {fresh}");
        self.run(&copies(self.machine, self.plan), &self.plan.tasks);
        let stop = self.code(self.machine.stop).text;
        let _ = writeln!(self.text, "{next} if {stop} {{ break; }} }}\n{stores} }}");
    }

    fn step_in_parts(&mut self) {
        let (layout, after_reset) = (&self.machine.layout, self.after_reset());
        let (words, variables) = (after_reset.len(), self.shared.len());
        let parameters = format!(
            "p: &mut [u128; {}], r: &mut [u64; {}], memories: &mut [sim::Words], \
             s: &[u64; {words}], t: &mut [u64; {words}], g: &mut [u128; {variables}]",
            layout.pins,
            layout.registers.len()
        );
        let copies = copies(self.machine, self.plan);
        let copying = copies.chunks(TASKS_IN_A_PART).map(|ids| (ids, &[][..]));
        let working = self.plan.tasks.chunks(TASKS_IN_A_PART);
        let mut calls = String::new();
        for (n, (copies, tasks)) in copying.chain(working.map(|it| (&[][..], it))).enumerate() {
            let _ = writeln!(calls, "part{n}(p, r, memories, &s, &mut t, g);");
            let memories = self.memories();
            let _ = writeln!(
                self.text,
                "#[inline] fn part{n}({parameters}) {{ {memories}"
            );
            self.run(copies, tasks);
            self.text += "}\n";
        }
        let flags = self.machine.flags.iter().enumerate();
        let flags: Vec<_> = flags.map(|(n, it)| (it.slot, place_of(n))).collect();
        let stop = self.code(self.machine.stop).text;
        self.open_step();
        let _ = writeln!(
            self.text,
            "const FLAGS: &[(usize, (usize, u64))] = &{flags:?};
let mut g = sim::zeros({variables}); let g: &mut [u128; {variables}] = sim::array(&mut g);
let mut s = [all; {words}];
for &(slot, (word, bit)) in FLAGS {{ s[word] |= r[slot] * bit; }}
loop {{ let mut t = [all; {words}];
{calls}s = if reset {{ {after_reset:?} }} else {{ t }}; if {stop} {{ break; }} }}
for &(slot, (word, bit)) in FLAGS {{ r[slot] = (s[word] & bit != 0) as u64; }} }}"
        );
    }

    fn open_step(&mut self) {
        let layout = &self.machine.layout;
        let _ = writeln!(
            self.text,
            "#[inline] pub fn step(pins: &mut [u128], registers: &mut [u64], memories: &mut [sim::Words]) {{
let p: &mut [u128; {}] = sim::array(pins); let r: &mut [u64; {}] = sim::array(registers);
let reset = p[{}usize] != 0u128; let all = if reset || p[{}usize] != 0u128 {{ {EVERYTHING}u64 }} else {{ 0u64 }};",
            layout.pins,
            layout.registers.len(),
            pin::RESET,
            pin::TRACE,
        );
    }

    /// The words of flags in the cycle after a reset.
    fn after_reset(&self) -> Vec<u64> {
        let flags = &self.machine.flags;
        let mut words = vec![EVERYTHING; flags.len().div_ceil(FLAGS_IN_A_WORD).max(1)];
        for (index, _) in flags.iter().enumerate().filter(|it| it.1.after_reset) {
            let (word, bit) = place_of(index);
            words[word] |= bit;
        }
        words
    }

    /// The code that gives each memory its name.
    fn memories(&self) -> String {
        let all = 0..self.machine.memories();
        let names: String = all.clone().map(|n| format!("m{n},")).collect();
        let slices = all.map(|n| format!("let m{n}: &mut [u128] = m{n}.as_mut_slice();\n"));
        format!("let [{names}] = memories else {{ sim::wrong_call() }};\n")
            + &slices.collect::<String>()
    }

    /// Declares what outlasts a cycle of a whole step.
    fn variables(&mut self) {
        let mut variables = Vec::new();
        for (id, &(ref gate, width)) in self.machine.gates.all.iter_enumerated() {
            if let Gate::Pin(pin) = *gate {
                variables.push((id.to_string(), pin_value(pin, width)));
            } else if self.shared.contains_key(&id) {
                variables.push((format!("mut {id}"), Code::constant(0, width)));
            }
        }
        self.text += &define(&variables);
    }

    /// Copies these registers, then does these tasks.
    fn run(&mut self, copies: &[Id], tasks: &[Task]) {
        let gates = tasks.iter().filter_map(|task| match task.work {
            Work::Gate(id) => Some(id),
            Work::Update(_) => None,
        });
        let locals: Vec<_> = (gates.chain(copies.iter().copied()))
            .filter(|id| !self.shared.contains_key(id))
            .map(|id| (id.to_string(), self.machine.gates.width(id)))
            .collect();
        self.text += &declare(&locals);
        for &register in copies {
            self.text += &self.statement(Work::Gate(register));
        }
        for tasks in groups(tasks) {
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

    /// A word of this cycle's flags, `s`, or of the next one's, `t`.
    fn flags(&self, name: char, word: usize) -> String {
        match self.in_parts {
            true => format!("{name}[{word}usize]"),
            false => format!("{name}{word}"),
        }
    }

    /// Whether one of a guard's flags, or one of the `extra` bits of their words, is 1.
    fn test(&self, guard: Guard, extra: u64) -> String {
        let word = |flags: &[usize]| {
            let mask = flags.iter().fold(extra, |all, &it| all | place_of(it).1);
            let word = flags.first().map_or(0, |&flag| place_of(flag).0);
            format!("{} & {mask}u64", self.flags('s', word))
        };
        let words = self.needs.guards.sets[guard].chunk_by(|&a, &b| place_of(a).0 == place_of(b).0);
        let any = words.map(word).reduce(|a, b| a + " | " + &b);
        format!("({} != 0u64)", any.unwrap_or_else(|| word(&[])))
    }

    /// The element of `g` that holds a variable, if one does.
    fn element(&self, id: Id) -> Option<String> {
        let position = self.shared.get(&id).filter(|_| self.in_parts)?;
        Some(format!("g[{position}usize]"))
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
            Work::Gate(id) => {
                let value = self.definition(id);
                return match self.element(id) {
                    Some(element) => format!("{element} = {};\n", value.integer(128)),
                    None => format!("{id} = {};\n", value.text),
                };
            }
        };
        let value = self.code(update.value);
        match update.place {
            Place::Flag(flag) => {
                let (word, bit) = place_of(flag);
                format!("{} |= {bit}u64;\n", self.flags('t', word))
            }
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
        if !self.plan.named[id] {
            return self.definition(id);
        }
        let width = self.machine.gates.width(id);
        match self.element(id) {
            Some(element) => Code::from_integer(element, 128, width),
            None => Code::new(id.to_string(), width),
        }
    }

    fn definition(&self, id: Id) -> Code {
        let (ref gate, width) = self.machine.gates.all[id];
        if let Some(flags) = self.needs.exact[id] {
            return Code::new(self.test(flags, 0), 1);
        }
        match *gate {
            Gate::Const(bits) => Code::constant(bits, width),
            Gate::Pin(pin) if self.in_parts => pin_value(pin, width),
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
