//! Writes a model as the text of a [`hls_sim::program::Program`]. A value's slot is its number.

use super::live::Live;
use super::operations::{Operation, Operations, row};
use crate::ir::*;
use index_vec::{IndexVec, index_vec};
use std::fmt::Write;

/// The function `run`, in Rust. It adds up the costs of `schedule`.
pub fn emit(function: &Function, cfg: &Cfg, live: &Live, schedule: Option<&Schedule>) -> String {
    let mut writer = Writer {
        function,
        live,
        memories: index_vec![0; function.memories.len()],
        operations: Operations::default(),
        text: String::new(),
    };
    writer.declarations();
    for &block in &cfg.order {
        row(&mut writer.text, 'b', &[]);
        let data = &function.blocks[block];
        for &value in data.body.iter().filter(|&&value| live.values[value]) {
            writer.instruction(value);
        }
        for (index, exit) in data.exits.iter().enumerate() {
            let mut rows = String::new();
            if let Some(schedule) = schedule {
                row(&mut rows, '+', &[schedule.cost(block, index) as usize]);
            }
            writer.exit(exit, cfg, rows);
        }
    }
    format!(
        "static PROGRAM: sim::table::Lazy<sim::program::Program> =
sim::table::Lazy::new(|| sim::program::Program::new(\"{}\"));
#[inline] pub fn run(call: &sim::Call, fuel: u64) -> sim::Outcome {{ PROGRAM.run({}, call, fuel) }}\n",
        writer.text,
        writer.operations.emit()
    )
}

struct Writer<'a> {
    function: &'a Function,
    live: &'a Live,
    /// Each one's number in the program.
    memories: IndexVec<Mem, usize>,
    operations: Operations,
    text: String,
}

impl Writer<'_> {
    fn declarations(&mut self) {
        let (function, mut count) = (self.function, 0);
        for argument in &function.interface.arguments {
            if let Passing::Ram { mem, .. } | Passing::Stream { mem } = argument.passing {
                (self.memories[mem], count) = (count, count + 1);
            }
        }
        for (mem, memory) in function.memories.iter_enumerated() {
            if memory.kind == MemoryKind::Local && self.live.memories[mem] {
                (self.memories[mem], count) = (count, count + 1);
                row(&mut self.text, 'm', &[1 << memory.address_width()]);
            }
        }
        // The slots after the values' hold the arguments of an exit on their way.
        let most = function.blocks.iter().map(|data| data.params.len()).max();
        row(
            &mut self.text,
            'n',
            &[function.values.len() + most.unwrap_or(0)],
        );
        for (value, data) in function.values.iter_enumerated() {
            match data.def {
                _ if !self.live.values[value] => {}
                Def::Const(bits) => _ = writeln!(self.text, "c {} {bits}", value.index()),
                Def::Arg(field) => row(&mut self.text, 'a', &[value.index(), field as usize]),
                _ => {}
            }
        }
    }

    /// Appends `rows`, to be run if `guard` is 1.
    fn guarded(&mut self, guard: Value, rows: &str) {
        if self.function.as_const(guard) != Some(1) {
            row(&mut self.text, 'u', &[guard.index(), rows.lines().count()]);
        }
        self.text += rows;
    }

    fn instruction(&mut self, value: Value) {
        let (function, to, mut rows) = (self.function, value.index(), String::new());
        let guard = match *function.def(value) {
            Def::Op(Op::Mux, ref operands) => {
                row(&mut self.text, '=', &[to, operands[2].index()]);
                row(&mut rows, '=', &[to, operands[1].index()]);
                operands[0]
            }
            Def::Op(op, ref operands) => {
                let [a, b] = [operands[0], operands[operands.len() - 1]];
                let widths = [a, b].map(|operand| function.width(operand));
                let operation = Operation::Op(op, function.width(value), widths);
                let number = self.operations.number(operation);
                return row(&mut self.text, 'o', &[to, number, a.index(), b.index()]);
            }
            Def::Load {
                mem,
                lane,
                address,
                guard,
            } => {
                row(&mut self.text, '0', &[to]);
                self.load(&mut rows, value, mem, lane as usize, address);
                guard
            }
            Def::Store {
                mem,
                address,
                ref data,
                guard,
            } => {
                self.store(&mut rows, mem, address, data);
                guard
            }
            Def::Const(_) | Def::Arg(_) | Def::Param => unreachable!("not in a body"),
        };
        self.guarded(guard, &rows);
    }

    fn load(&mut self, rows: &mut String, value: Value, mem: Mem, lane: usize, address: Value) {
        let (memory, number) = (&self.function.memories[mem], self.memories[mem]);
        let (to, at) = (value.index(), address.index());
        match &memory.kind {
            MemoryKind::Rom(words) => {
                let read = self.operations.number(Operation::Rom {
                    number: mem.index(),
                    words: words.len(),
                    address: self.function.width(address),
                    word: self.function.width(value),
                });
                row(rows, 'o', &[to, read, at, at]);
            }
            MemoryKind::Input => row(rows, 'h', &[to, number, lane]),
            _ => row(rows, 'l', &[to, number, at, memory.lanes.len(), lane]),
        }
    }

    fn store(&self, rows: &mut String, mem: Mem, address: Value, data: &[Value]) {
        let (memory, number) = (&self.function.memories[mem], self.memories[mem]);
        if memory.kind == MemoryKind::Input {
            row(rows, 't', &[number, memory.lanes.len()]);
        }
        for (lane, from) in data.iter().map(|part| part.index()).enumerate() {
            match memory.kind {
                MemoryKind::Output => row(rows, 'p', &[from, number]),
                _ => row(
                    rows,
                    's',
                    &[from, number, address.index(), data.len(), lane],
                ),
            }
        }
    }

    /// `rows` come first if the exit is taken.
    fn exit(&mut self, exit: &Exit, cfg: &Cfg, mut rows: String) {
        let arguments = self.live.arguments(self.function, exit);
        let slots = Vec::from_iter(arguments.iter().map(|(_, value)| value.index()));
        match exit.target {
            Target::Return => row(&mut rows, 'r', &slots),
            Target::Panic => row(&mut rows, '!', &slots),
            Target::Block(next) => {
                let (params, spare) = (
                    &self.function.blocks[next].params,
                    self.function.values.len(),
                );
                for &(index, value) in &arguments {
                    row(&mut rows, '=', &[spare + index, value.index()]);
                }
                for &(index, _) in &arguments {
                    row(&mut rows, '=', &[params[index].index(), spare + index]);
                }
                row(&mut rows, 'j', &[cfg.rank[next]]);
            }
        }
        self.guarded(exit.guard, &rows);
    }
}
