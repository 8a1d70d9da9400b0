//! The facts that the text and the page both list.

use super::{Subject, counted, grouped};
use crate::device::Storage;
use crate::diagnostic::Pos;
use crate::ir::{self, Def, Function, Mem, MemoryKind, Op, Role, Target, Value};
use crate::options::Calls;
use std::collections::{BTreeMap, BTreeSet};

const NOT_BUILT: &str =
    "no RAM is built: it went into registers, logic or other arrays, or is not needed";

/// A list of facts, each perhaps about a line of the source. Text in backticks is code.
pub struct Table {
    pub title: &'static str,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub name: String,
    pub fact: String,
    pub pos: Option<Pos>,
}

fn row(name: impl Into<String>, fact: impl Into<String>) -> Row {
    Row {
        name: name.into(),
        fact: fact.into(),
        pos: None,
    }
}

impl Row {
    fn at(self, pos: Pos) -> Self {
        Self {
            pos: Some(pos).filter(|pos| pos.line > 0),
            ..self
        }
    }
}

pub fn summary(subject: &Subject) -> Vec<Row> {
    let mut rows = vec![row("cycles", cycles(subject))];
    if let Calls::Every(every) = subject.function().interface.calls {
        let fact = format!("a new call every {}", counted(every, "cycle"));
        rows.push(row("throughput", fact));
    }
    let area = subject.design.plan().estimate.area;
    let cells = [
        counted(area.luts, "LUT"),
        counted(area.registers, "flip-flop"),
        counted(area.dsps, "DSP"),
        counted(area.block_rams, "block RAM"),
    ];
    rows.extend([
        speed(subject),
        row("area", format!("about {} on an ECP5", cells.join(", "))),
        row("storage", counted(subject.design.storage_bits(), "bit")),
    ]);
    rows
}

fn cycles(subject: &Subject) -> String {
    let function = subject.function();
    let most = subject.design.max_cycles().map(grouped);
    let cycles = match (most, subject.is_constant()) {
        _ if function.interface.calls == Calls::Combinational => "none: it is combinational".into(),
        (Some(most), true) => format!("at most {most}, and the same for all inputs that return"),
        (Some(most), false) => format!("at most {most}; it may depend on the inputs"),
        (None, true) => "the same for all inputs that return".into(),
        (None, false) => "no bound was proved; it may depend on the inputs".into(),
    };
    let streams = function.memories.iter().any(ir::Memory::is_stream);
    cycles + if streams { " (without stalls)" } else { "" }
}

fn speed(subject: &Subject) -> Row {
    let estimate = &subject.design.plan().estimate;
    let (reached, wanted) = (estimate.clock_mhz, subject.program.options.clock_mhz);
    let mut speed = match subject.function().interface.calls {
        Calls::Combinational => row("delay", format!("about {:.1} ns", 1e3 / reached)),
        _ => row(
            "clock",
            format!("about {reached:.0} MHz, for a target of {wanted}"),
        ),
    };
    if estimate.slowest.line > 0 {
        speed.fact += "; the slowest path ends at";
    }
    speed.at(estimate.slowest)
}

pub fn tables(subject: &Subject) -> [Table; 6] {
    let notes = subject
        .design
        .log()
        .notes
        .iter()
        .map(|(pos, note)| row("", note).at(*pos));
    let mut seen = BTreeSet::new();
    [
        ("Arrays", arrays(subject)),
        (
            "Optimisations",
            notes
                .filter(|note| seen.insert((note.pos, note.fact.clone())))
                .collect(),
        ),
        ("Operators", operators(subject)),
        ("Panic checks", checks(subject)),
        ("Proved", proofs(subject)),
        ("Ports", ports(subject)),
    ]
    .map(|(title, rows)| Table { title, rows })
}

fn arrays(subject: &Subject) -> Vec<Row> {
    let memories = subject.function().memories.iter_enumerated();
    let rows = memories
        .map(|(mem, memory)| row(format!("`{}`", memory.name), array(subject, mem)).at(memory.pos));
    rows.collect()
}

fn array(subject: &Subject, mem: Mem) -> String {
    let (memory, plan) = (
        &subject.function().memories[mem],
        &subject.schedule().memories[mem],
    );
    let used = plan.ports.iter().filter(|port| port.reads || port.writes);
    let kinds = used.map(|port| match (port.reads, port.writes) {
        (true, true) => "read/write",
        (true, false) => "read",
        _ => "write",
    });
    let kinds: Vec<&str> = kinds.collect();
    let ports = match kinds.len() as u64 {
        0 => "no port used".into(),
        count => format!("{} ({})", counted(count, "port"), kinds.join(", ")),
    };
    let in_block =
        Storage::of(memory, plan.ports.iter().filter(|port| port.writes).count()) == Storage::Block;
    let stream = |way| {
        format!(
            "an {way} stream of {}",
            counted(memory.word_width() - 1, "bit")
        )
    };
    let (home, words) = match memory.kind {
        MemoryKind::Input => return stream("input"),
        MemoryKind::Output => return stream("output"),
        MemoryKind::Argument => ("the caller's RAM", memory.words),
        _ if kinds.is_empty() => return NOT_BUILT.into(),
        MemoryKind::Local if in_block => ("block RAM", plan.words),
        MemoryKind::Local => ("LUT RAM", plan.words),
        MemoryKind::Rom(_) if in_block => ("ROM in block RAM", plan.words),
        MemoryKind::Rom(_) => ("ROM in LUTs", plan.words),
    };
    format!(
        "{home}, {} × {}, {ports}",
        grouped(words),
        counted(memory.word_width(), "bit")
    )
}

/// What an operation is called, unless it is only wiring.
pub fn noun(function: &Function, value: Value) -> Option<&'static str> {
    let Def::Op(op, operands) = function.def(value) else {
        return None;
    };
    Some(match op {
        Op::Add => "add",
        Op::Sub => "subtract",
        Op::Mul => "multiply",
        Op::Div | Op::Rem => "divide",
        Op::Shl | Op::ShrU | Op::ShrS if function.as_const(operands[1]).is_none() => "shift",
        Op::Eq | Op::LtU | Op::LtS => "compare",
        Op::Mux => "select",
        Op::And | Op::Or | Op::Xor => "logic",
        _ => return None,
    })
}

fn operators(subject: &Subject) -> Vec<Row> {
    let function = subject.function();
    let mut built: BTreeMap<&str, u64> = BTreeMap::new();
    let mut units = BTreeSet::new();
    for value in function.instructions(&subject.cfg().order) {
        if let Some(noun) = noun(function, value)
            && subject.schedule().slots[value]
                .unit
                .is_none_or(|unit| units.insert(unit))
        {
            *built.entry(noun).or_default() += 1;
        }
    }
    let built: Vec<String> = built
        .iter()
        .map(|(noun, &count)| format!("{} {noun}", grouped(count)))
        .collect();
    let built = if built.is_empty() {
        "none".into()
    } else {
        built.join(", ")
    };
    vec![
        row("", subject.program.staged.to_string()),
        row("built", built),
    ]
}

/// The checks that the hardware can report. A number that is not traced to constants may be any.
fn remaining_checks(subject: &Subject) -> BTreeSet<usize> {
    let (function, cfg) = (subject.function(), subject.cfg());
    let exits = cfg
        .order
        .iter()
        .flat_map(|&block| &function.blocks[block].exits);
    let mut work: Vec<Value> = exits
        .filter(|exit| exit.target == Target::Panic)
        .map(|exit| exit.args[0])
        .collect();
    let (mut seen, mut numbers) = (BTreeSet::new(), BTreeSet::new());
    while let Some(value) = work.pop() {
        match (function.def(value), cfg.home[value]) {
            _ if !seen.insert(value) => {}
            (&Def::Const(number), _) => drop(numbers.insert(number as usize)),
            (Def::Op(Op::Mux, operands), _) => work.extend(&operands[1..]),
            (Def::Op(Op::Zext, operands), _) => work.push(operands[0]),
            (Def::Param, Some(block)) => {
                let position = function.blocks[block]
                    .params
                    .iter()
                    .position(|&param| param == value);
                let entries = cfg.entries[block]
                    .iter()
                    .map(|&(from, exit)| &function.blocks[from].exits[exit]);
                work.extend(entries.filter_map(|exit| exit.args.get(position?)));
            }
            _ => return (1..=function.checks.len()).collect(),
        }
    }
    numbers.retain(|number| (1..=function.checks.len()).contains(number));
    numbers
}

fn checks(subject: &Subject) -> Vec<Row> {
    let (all, left) = (&subject.function().checks, remaining_checks(subject));
    let describe = |&number: &usize| {
        row(format!("`ap_panic` = {number}"), &all[number - 1].message).at(all[number - 1].pos)
    };
    let mut rows: Vec<Row> = left.iter().map(describe).collect();
    let gone = (all.len() - left.len()) as u64;
    if left.is_empty() {
        rows.push(row("", "no call can panic"));
    }
    if gone > 0 {
        rows.push(row(
            "",
            format!(
                "{} proved never to fail, at no cost",
                counted(gone, "check")
            ),
        ));
    }
    rows
}

fn proofs(subject: &Subject) -> Vec<Row> {
    let steps = subject.scheduled.chain().steps();
    let mut seen = BTreeSet::new();
    let names: Vec<&str> = steps
        .iter()
        .copied()
        .filter(|&name| seen.insert(name))
        .collect();
    let passes = match steps.len() as u64 {
        0 => "none was needed".into(),
        count => format!(
            "{}, each proved to keep the meaning: {}",
            counted(count, "step"),
            names.join(", ")
        ),
    };
    let mut rows = vec![
        row("passes", passes),
        row(
            "schedule",
            "every operand is ready, and no ports, operators or accesses collide",
        ),
        row(
            "Verilog",
            "the printed text, read back, implements the schedule for all inputs, in the cycles given here",
        ),
    ];
    if let Some(most) = subject.design.max_cycles() {
        rows.push(row(
            "bound",
            format!("no call takes more than {}", counted(most, "cycle")),
        ));
    }
    for (pass, refusal) in &subject.design.log().dropped {
        rows.push(
            row(
                "dropped",
                format!(
                    "the pass `{pass}` was not proved, so it is not used: {}",
                    refusal.message
                ),
            )
            .at(refusal.pos),
        );
    }
    if subject.design.registers().is_some() {
        rows.push(row("AXI4-Lite", "the wrapper is tested, not proved"));
    }
    rows.push(row(
        "trusted",
        "the front end, the Verilog reader and the checker",
    ));
    rows
}

fn ports(subject: &Subject) -> Vec<Row> {
    let mut groups: Vec<(Option<(Mem, u32)>, Row)> = Vec::new();
    let ports = ir::ports(subject.function());
    for port in &ports {
        let owner = match port.role {
            Role::Address(mem, n)
            | Role::Enable(mem, n)
            | Role::WriteEnable(mem, n)
            | Role::WriteData(mem, n)
            | Role::ReadData(mem, n) => Some((mem, n)),
            Role::StreamData(mem)
            | Role::StreamValid(mem)
            | Role::StreamReady(mem)
            | Role::StreamLast(mem) => Some((mem, 0)),
            _ => None,
        };
        let range = if port.width > 1 {
            format!("[{}:0]", port.width - 1)
        } else {
            String::new()
        };
        let (direction, text) = (
            if port.input { "in" } else { "out" },
            format!("`{}{range}`", port.name),
        );
        match groups.last_mut() {
            Some((last, row)) if *last == owner && row.name == direction => {
                row.fact += &format!(", {text}")
            }
            _ => groups.push((owner, row(direction, text))),
        }
    }
    groups.into_iter().map(|group| group.1).collect()
}
