//! Writes a machine in Rust, as its layout and its step function.
//!
//! The code calls the pins `p`, the registers `r`, the memories `m`, shared variables `g`, and the
//! words of flags `s` for this cycle and `t` for the next. Indexing is what costs rustc most,
//! so registers, variables and words are fields.

use super::expression::{Code, declare, define, operation, rom_item, rom_word};
use super::machine::{Cell, Gate, Id, Machine, Place};
use super::needs::{ALWAYS, Guard, Needs};
use super::nest::{Nest, nest};
use super::parts::Parts;
use super::plan::{Plan, Task, Work, plan};
use super::table::Table;
use crate::ir::Op;
use hls_sim::flags::{self, EVERYTHING, place_of};
use hls_sim::layout::{Layout, Local, pin};
use hls_sim::row;
use std::fmt::Write;

/// A cycle of code costs more with each flag. With more than this, a table is about as quick.
const MAX_FLAGS: usize = 1000;

/// The functions `layout` and `step`.
pub fn emit(machine: &Machine) -> String {
    let mut text = layout(&machine.layout);
    for (index, (words, width)) in machine.roms.iter().enumerate() {
        text += &rom_item(&format!("M{index}"), words, *width);
    }
    match machine.flags.len() {
        ..=MAX_FLAGS => text + &code(machine),
        _ => text + &Table::new(machine).emit(),
    }
}

fn code(machine: &Machine) -> String {
    let needs = Needs::new(machine);
    let plan = plan(machine, &needs);
    let mut writer = Writer {
        machine,
        needs: &needs,
        plan: &plan,
        parts: &Parts::new(machine, &plan.tasks),
        text: String::new(),
    };
    match writer.parts.are_several() {
        true => writer.step_in_parts(),
        false => writer.whole_step(),
    }
    writer.text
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
    for Local { name, words, width } in &layout.locals {
        let _ = writeln!(
            text,
            "Layout::add_local(&mut layout, {name:?}, {words}, {width});"
        );
    }
    text + "layout }\n"
}

/// `name0,name1,` and so on.
fn numbered(name: &str, count: usize) -> String {
    (0..count).map(|n| format!("{name}{n},")).collect()
}

/// The place of the `n`th item of an array that was cut into rows.
fn in_rows(name: char, n: usize) -> String {
    format!("{name}.{}.f{}", n / row::LENGTH, n % row::LENGTH)
}

fn pin_value(pin: usize, width: u32) -> Code {
    Code::from_integer(format!("p[{pin}usize]"), 128, width)
}

/// Whether one of these sorted flags, or one of the `extra` bits of their words, is 1.
fn any_flag(flags: &[usize], extra: u64) -> String {
    let word = |flags: &[usize]| {
        let mask = flags.iter().fold(extra, |all, &it| all | place_of(it).1);
        let word = flags.first().map_or(0, |&flag| place_of(flag).0);
        format!("s.{word} & {mask}u64")
    };
    let words = flags.chunk_by(|&a, &b| place_of(a).0 == place_of(b).0);
    let any = words.map(word).reduce(|a, b| a + " | " + &b);
    format!("({} != 0u64)", any.unwrap_or_else(|| word(&[])))
}

struct Writer<'a> {
    machine: &'a Machine,
    needs: &'a Needs,
    plan: &'a Plan,
    parts: &'a Parts<'a>,
    text: String,
}

impl Writer<'_> {
    fn whole_step(&mut self) {
        self.open_step();
        self.variables();
        let count = self.machine.layout.registers.len();
        let (types, names) = ("u64,".repeat(count), numbered("r", count));
        // Kept in memory: as locals, the optimiser moves them about at every branch.
        let _ = writeln!(
            self.text,
            "struct R({types}); let [{names}] = *r; let mut copy = R({names});
{{ let r = ::core::hint::black_box(&mut copy);"
        );
        self.cycles(|writer| writer.run(&writer.plan.tasks));
        self.close_step(&format!("}} *r = [{}];", numbered("copy.", count)));
    }

    fn step_in_parts(&mut self) {
        self.open_step();
        let (layout, memories) = (&self.machine.layout, self.machine.memories());
        let [registers, variables] = [layout.registers.len(), self.parts.shared.len()]
            .map(|count| count.div_ceil(row::LENGTH));
        let (r, g) = (numbered("r", registers), numbered("g", variables));
        let _ = writeln!(
            self.text,
            "let m = &mut [{}]; let (mut rows, mut shared) = (sim::row::cut(r), sim::row::zeros({variables}));
let ([{r}], [{g}]) = (&mut rows[..], &mut shared[..]) else {{ sim::wrong_call() }};
{{ let (r, g) = (&mut R({r}), &mut G({g}));",
            numbered("m", memories)
        );
        self.cycles(|writer| {
            for n in 0..writer.parts.all.len() {
                let _ = writeln!(writer.text, "part{n}(p, r, m, &s, &mut t, g);");
            }
        });
        self.close_step("} sim::row::join(rows, r);");
        let _ = writeln!(
            self.text,
            "struct R<'a>({}); struct G<'a>({});",
            "&'a mut sim::row::Row<u64>,".repeat(registers),
            "&'a mut sim::row::Row<u128>,".repeat(variables)
        );
        for (n, tasks) in self.parts.all.iter().enumerate() {
            let _ = writeln!(
                self.text,
                "#[inline] fn part{n}(p: &mut [u128; {}], r: &mut R<'_>, \
                 m: &mut [&mut [u128]; {memories}], s: &S, t: &mut S, g: &mut G<'_>) {{",
                layout.pins
            );
            self.run(tasks);
            self.text += "}\n";
        }
    }

    fn words(&self) -> usize {
        self.machine.flags.len().div_ceil(flags::IN_A_WORD).max(1)
    }

    /// Names the state.
    fn open_step(&mut self) {
        let (layout, memories) = (&self.machine.layout, self.machine.memories());
        let slots: Vec<usize> = self.machine.flags.iter().map(|flag| flag.slot).collect();
        let (count, words) = (self.words(), numbered("s", self.words()));
        let names = numbered("m", memories);
        let _ = writeln!(
            self.text,
            "const FLAGS: &[usize] = &{slots:?}; struct S({});
#[inline] pub fn step(pins: &mut [u128], registers: &mut [u64], memories: &mut [sim::Words]) {{
let p: &mut [u128; {}] = sim::array(pins); let r: &mut [u64; {}] = sim::array(registers);
let reset = p[{}usize] != 0u128; let all = if reset || p[{}usize] != 0u128 {{ {EVERYTHING}u64 }} else {{ 0u64 }};
let [{names}] = memories else {{ sim::wrong_call() }}; let ({names}) = ({});
let mut s = [all; {count}]; sim::flags::load(r, FLAGS, &mut s); let [{words}] = s; let mut s = S({words});",
            "u64,".repeat(count),
            layout.pins,
            layout.registers.len(),
            pin::RESET,
            pin::TRACE,
            names.replace(',', ".as_mut_slice(),"),
        );
    }

    /// A loop that runs cycles until the step ends.
    fn cycles(&mut self, one_cycle: impl FnOnce(&mut Self)) {
        let mut after_reset = vec![EVERYTHING; self.words()];
        let flags = self.machine.flags.iter().enumerate();
        for (word, bit) in flags.filter(|it| it.1.after_reset).map(|it| place_of(it.0)) {
            after_reset[word] |= bit;
        }
        let after_reset: String = after_reset.iter().map(|it| format!("{it},")).collect();
        let _ = writeln!(
            self.text,
            "loop {{ let mut t = S({});",
            "all,".repeat(self.words())
        );
        one_cycle(self);
        let stop = self.code(self.machine.stop).text;
        let _ = writeln!(
            self.text,
            "s = if reset {{ S({after_reset}) }} else {{ t }}; if {stop} {{ break; }} }}"
        );
    }

    /// `store` is the code that puts the registers back.
    fn close_step(&mut self, store: &str) {
        let words = numbered("s.", self.words());
        let _ = writeln!(
            self.text,
            "{store} sim::flags::store(&[{words}], FLAGS, r); }}"
        );
    }

    /// Declares what outlasts a cycle of a whole step.
    fn variables(&mut self) {
        let mut variables = Vec::new();
        for (id, &(ref gate, width)) in self.machine.gates.all.iter_enumerated() {
            if let Gate::Pin(pin) = *gate {
                variables.push((id.to_string(), pin_value(pin, width)));
            } else if self.parts.shared.contains_key(&id) {
                variables.push((format!("mut {id}"), Code::constant(0, width)));
            }
        }
        self.text += &define(&variables);
    }

    fn run(&mut self, tasks: &[Task]) {
        let local = |task: &Task| match task.work {
            Work::Gate(id) if !self.parts.shared.contains_key(&id) => {
                Some((id.to_string(), self.machine.gates.width(id)))
            }
            _ => None,
        };
        self.text += &declare(&Vec::from_iter(tasks.iter().filter_map(local)));
        self.nests(&nest(self.needs, tasks, self.machine.flags.len()));
    }

    fn nests(&mut self, nests: &[Nest]) {
        for nest in nests {
            match nest {
                Nest::Group(tasks) => self.text += &self.group(tasks),
                Nest::Within(flags, within) => {
                    let _ = writeln!(self.text, "if {} {{", any_flag(flags, EVERYTHING));
                    self.nests(within);
                    self.text += "}\n";
                }
            }
        }
    }

    /// Tasks that have one guard.
    fn group(&self, tasks: &[Task]) -> String {
        let runs: Vec<_> = (tasks.chunk_by(|a, b| self.enable(a) == self.enable(b))).collect();
        let mut text = String::new();
        for run in &runs {
            let statements: String = run.iter().map(|task| self.statement(task.work)).collect();
            text += &match self.enable(&run[0]) {
                Some(enable) => format!("if {} {{\n{statements}}}\n", self.code(enable).text),
                None => statements,
            };
        }
        match (tasks[0].guard, self.enable(&tasks[0])) {
            (ALWAYS, _) => text,
            (guard, Some(enable)) if runs.len() == 1 && self.opens_with(enable, guard) => text,
            (guard, _) => format!("if {} {{\n{text}}}\n", self.test(guard, EVERYTHING)),
        }
    }

    fn enable(&self, task: &Task) -> Option<Id> {
        let enable = match task.work {
            Work::Update(index) => self.machine.updates[index].enable,
            Work::Term(_, term) => self.gated(term)?.0,
            _ => return None,
        };
        Some(enable).filter(|&id| self.machine.gates.as_const(id).is_none())
    }

    /// The condition and the value of a term that is written out.
    fn gated(&self, term: Id) -> Option<(Id, Id)> {
        let gated = self.machine.gates.as_gated(term);
        gated.filter(|_| !self.plan.named[term])
    }

    /// Whether the code of a condition tests the flags of `guard` before all else.
    fn opens_with(&self, condition: Id, guard: Guard) -> bool {
        match self.machine.gates.all[condition].0 {
            Gate::Op(Op::And, ref both) if !self.plan.named[condition] => {
                self.opens_with(self.needs.leader_first(both[0], both[1])[0], guard)
            }
            _ => self.needs.exact[condition] == Some(guard),
        }
    }

    fn register(&self, slot: usize) -> String {
        match self.parts.are_several() {
            true => in_rows('r', slot),
            false => format!("r.{slot}"),
        }
    }

    fn test(&self, guard: Guard, extra: u64) -> String {
        any_flag(&self.needs.guards.sets[guard], extra)
    }

    /// The element of `g` that holds a variable, if one does.
    fn element(&self, id: Id) -> Option<String> {
        let position = self.parts.shared.get(&id)?;
        (self.parts.are_several()).then(|| in_rows('g', *position))
    }

    fn assign(&self, variable: Id, operator: &str, value: Code) -> String {
        match self.element(variable) {
            Some(element) => format!("{element} {operator} {};\n", value.integer(128)),
            None => format!("{variable} {operator} {};\n", value.text),
        }
    }

    fn statement(&self, work: Work) -> String {
        let update = match work {
            Work::Update(index) => self.machine.updates[index],
            Work::Gate(id) => return self.assign(id, "=", self.definition(id)),
            Work::Clear(sum) => {
                return self.assign(sum, "=", Code::constant(0, self.machine.gates.width(sum)));
            }
            Work::Term(sum, term) => {
                let value = self.gated(term).map_or(term, |(_, value)| value);
                return self.assign(sum, "|=", self.code(value));
            }
        };
        let value = self.code(update.value);
        match update.place {
            Place::Flag(flag) => {
                let (word, bit) = place_of(flag);
                format!("t.{word} |= {bit}u64;\n")
            }
            Place::Pin(pin) => format!("p[{pin}usize] = {};\n", value.integer(128)),
            Place::Word(cell) => format!("{} = {};\n", self.cell(cell), value.integer(128)),
            Place::Register(slot) if value.width <= 64 => {
                format!("{} = {};\n", self.register(slot), value.integer(64))
            }
            Place::Register(slot) => {
                let [low, high] = [slot, slot + 1].map(|slot| self.register(slot));
                let value = value.text;
                format!("{{ let w = {value}; {low} = w as u64; {high} = (w >> 64u32) as u64; }}\n")
            }
        }
    }

    fn cell(&self, cell: Cell) -> String {
        let index = self.code(cell.address).index(cell.lanes, cell.lane);
        match self.parts.are_several() {
            true => format!("m[{}usize][{index}]", cell.memory),
            false => format!("m{}[{index}]", cell.memory),
        }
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
            Gate::Pin(pin) if self.parts.are_several() => pin_value(pin, width),
            Gate::Pin(_) => Code::new(id.to_string(), width),
            Gate::Flag(_) => unreachable!("a flag is exact"),
            Gate::Register(slot) if width <= 64 => {
                Code::from_integer(self.register(slot), 64, width)
            }
            Gate::Register(slot) => {
                let [low, high] = [slot, slot + 1].map(|slot| self.register(slot));
                Code::new(
                    format!("({low} as u128 | ({high} as u128) << 64u32)"),
                    width,
                )
            }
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
