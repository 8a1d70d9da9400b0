//! Writes a function's blocks in Rust, as the software model or as the cycle model.
//!
//! A block with one way in is written where that way starts. Every other block is a *root*: an arm
//! of one `match` in a loop. A function with very many loops is left to `program`.

use super::expression::{Code, MAX_NESTING, declare, define, operation, rom_item, rom_word};
use super::live::Live;
use super::program;
use crate::ir::*;
use crate::options::Calls;
use index_vec::{IndexVec, index_vec};
use std::fmt::Write;

/// How deeply blocks are nested into one root.
const MAX_DEPTH: u32 = 16;

/// rustc's time grows with the square of a function's size, so more roots than this are divided
/// among closures.
const ROOTS_IN_A_PART: usize = 100;

/// With more loops, rustc would take longer over the code than a test takes to interpret a table.
/// Branches don't count: a test's fuel is in trips, and one trip may pass any number of them.
const MAX_LOOPS: usize = 500;

/// The items of a model whose function is `run`; with a schedule, of the cycle model.
pub fn emit(function: &Function, schedule: Option<&Schedule>) -> String {
    let cfg = Cfg::new(function);
    let (live, roots) = (
        Live::new(function, &cfg, schedule.is_none()),
        roots(function, &cfg),
    );
    let schedule = schedule.filter(|_| function.interface.calls != Calls::Combinational);
    let mut text = String::new();
    for (mem, memory) in function.memories.iter_enumerated() {
        if let (MemoryKind::Rom(words), true) = (&memory.kind, live.memories[mem]) {
            text += &rom_item(&format!("M{}", mem.index()), words, memory.lanes[0]);
        }
    }
    let loops = cfg.order.iter().filter(|&&block| cfg.is_header(block));
    if loops.count() > MAX_LOOPS {
        return text + &program::emit(function, &cfg, &live, schedule);
    }
    let mut writer = Writer {
        function,
        schedule,
        live,
        roots,
        uses: index_vec![Uses::default(); function.values.len()],
        nested: index_vec![None; function.values.len()],
        cfg: &cfg,
        locals: Vec::new(),
        text,
    };
    writer.count_uses();
    writer.function();
    writer.text
}

/// For each block, the root that it is written in.
fn roots(function: &Function, cfg: &Cfg) -> IndexVec<Block, Block> {
    let mut roots: IndexVec<Block, Block> = function.blocks.indices().collect();
    let mut depths: IndexVec<Block, u32> = index_vec![0; function.blocks.len()];
    for &block in &cfg.order {
        if let [(from, exit)] = cfg.entries[block][..] {
            let depth = depths[from] + u32::from(exit + 1 < function.blocks[from].exits.len());
            if depth < MAX_DEPTH {
                (roots[block], depths[block]) = (roots[from], depth);
            }
        }
    }
    roots
}

#[derive(Clone, Copy, Default)]
struct Uses {
    count: u32,
    in_another_block: bool,
    in_another_root: bool,
}

struct Writer<'a> {
    function: &'a Function,
    /// Gives the costs, if they are counted.
    schedule: Option<&'a Schedule>,
    cfg: &'a Cfg,
    live: Live,
    roots: IndexVec<Block, Block>,
    uses: IndexVec<Value, Uses>,
    /// The code and its depth, of values that wait to be nested into their one user.
    nested: IndexVec<Value, Option<(Code, u32)>>,
    /// The variables of the root that is being written.
    locals: Vec<(String, u32)>,
    text: String,
}

impl Writer<'_> {
    fn count_uses(&mut self) {
        for &block in &self.cfg.order {
            let data = &self.function.blocks[block];
            let mut used = Vec::new();
            for &value in data.body.iter().filter(|&&value| self.live.values[value]) {
                self.function
                    .def(value)
                    .for_operands(|operand| used.push(operand));
            }
            for exit in &data.exits {
                used.push(exit.guard);
                let arguments = self.live.arguments(self.function, exit);
                used.extend(arguments.into_iter().map(|argument| argument.1));
            }
            for value in used {
                let (uses, home) = (&mut self.uses[value], self.cfg.home[value].unwrap_or(block));
                uses.count += 1;
                uses.in_another_block |= home != block;
                uses.in_another_root |= self.roots[home] != self.roots[block];
            }
        }
    }

    fn function(&mut self) {
        self.text += "#[inline] pub fn run(call: &sim::Call, mut fuel: u64) -> sim::Outcome {\n";
        self.text +=
            "let values: &[u128] = &call.values; let mut memories = call.memories.clone();\n";
        let afterwards = self.memories();
        self.variables();
        self.text += "let mut cycles = 0u64; let mut at = 0u32;\nlet ending = ";
        let order = self.cfg.order.iter().copied();
        let roots: Vec<Block> = order.filter(|&block| self.roots[block] == block).collect();
        if roots.len() <= ROOTS_IN_A_PART {
            self.dispatch(&roots, "sim::wrong_call()");
        } else {
            self.text += "loop { let ended = match at {\n";
            for part in roots.chunks(ROOTS_IN_A_PART).rev() {
                let _ = write!(self.text, "{}.. => (|| Some(", self.cfg.rank[part[0]]);
                self.dispatch(part, "return None");
                self.text += "))(),\n";
            }
            self.text += "}; if let Some(ending) = ended { break ending; } }";
        }
        let _ = writeln!(
            self.text,
            ";\n{afterwards}sim::Outcome {{ ending, cycles, memories }} }}"
        );
    }

    /// A loop that runs these roots, and has the call's ending as its value.
    fn dispatch(&mut self, roots: &[Block], elsewhere: &str) {
        self.text += "'run: loop { match at {\n";
        for &root in roots {
            let _ = writeln!(self.text, "{} => loop {{", self.cfg.rank[root]);
            let start = self.text.len();
            self.tree(root);
            let locals = declare(&std::mem::take(&mut self.locals));
            self.text.insert_str(start, &locals);
            self.text += "},\n";
        }
        let _ = write!(self.text, "_ => {elsewhere} }} }}");
    }

    /// Names the memories, and gives the code that tidies them after the call.
    fn memories(&mut self) -> String {
        let (mut names, mut slices, mut afterwards) = (String::new(), String::new(), String::new());
        for argument in &self.function.interface.arguments {
            let (Passing::Ram { mem, .. } | Passing::Stream { mem }) = argument.passing else {
                continue;
            };
            let _ = write!(names, "all_{mem}, ");
            let _ = match self.function.memories[mem].kind {
                MemoryKind::Output => Ok(()),
                MemoryKind::Input => {
                    let _ = writeln!(afterwards, "all_{mem}.drain(..taken_{mem});");
                    writeln!(
                        slices,
                        "let {mem}: &[u128] = all_{mem}; let mut taken_{mem} = 0usize;"
                    )
                }
                _ => writeln!(slices, "let {mem}: &mut [u128] = all_{mem};"),
            };
        }
        let _ = writeln!(
            self.text,
            "let [{names}] = &mut memories[..] else {{ sim::wrong_call() }};\n{slices}"
        );
        for (mem, memory) in self.function.memories.iter_enumerated() {
            if memory.kind == MemoryKind::Local && self.live.memories[mem] {
                let words = 1u64 << memory.address_width();
                let _ = writeln!(
                    self.text,
                    "let {mem}: &mut [u128] = &mut sim::zeros({words});"
                );
            }
        }
        afterwards
    }

    fn variables(&mut self) {
        let mut variables = Vec::new();
        for (value, data) in self.function.values.iter_enumerated() {
            variables.push(match data.def {
                _ if !self.live.values[value] => continue,
                Def::Arg(field) => (
                    value.to_string(),
                    Code::from_integer(format!("values[{field}usize]"), 128, data.width),
                ),
                _ if self.hoisted(value) => (format!("mut {value}"), Code::constant(0, data.width)),
                _ => continue,
            });
        }
        self.text += &define(&variables);
    }

    fn hoisted(&self, value: Value) -> bool {
        *self.function.def(value) == Def::Param || self.uses[value].in_another_root
    }

    fn code(&mut self, value: Value) -> Code {
        let width = self.function.width(value);
        match (self.nested[value].take(), self.function.as_const(value)) {
            (Some((code, _)), _) => code,
            (_, Some(bits)) => Code::constant(bits, width),
            _ => Code::new(value.to_string(), width),
        }
    }

    /// Writes a block and all that are written within it.
    fn tree(&mut self, mut block: Block) {
        loop {
            let data = &self.function.blocks[block];
            for &value in &data.body {
                if self.live.values[value] {
                    self.instruction(value);
                }
            }
            let last = data.exits.len() - 1;
            for index in 0..last {
                let guard = self.code(data.exits[index].guard);
                let _ = writeln!(self.text, "if {} {{", guard.text);
                if let Some(next) = self.exit(block, index) {
                    self.tree(next);
                }
                self.text += "}\n";
            }
            match self.exit(block, last) {
                Some(next) => block = next,
                None => return,
            }
        }
    }

    fn instruction(&mut self, value: Value) {
        let width = self.function.width(value);
        let code = match *self.function.def(value) {
            Def::Op(op, ref operands) => {
                let depths = operands
                    .iter()
                    .filter_map(|&operand| self.nested[operand].as_ref());
                let depth = depths.map(|nested| nested.1).max().unwrap_or(0) + 1;
                let operands: Vec<Code> =
                    operands.iter().map(|&operand| self.code(operand)).collect();
                let (code, uses) = (operation(op, width, &operands), self.uses[value]);
                if uses.count == 1 && !uses.in_another_block && depth < MAX_NESTING {
                    self.nested[value] = Some((code, depth));
                    return;
                }
                code
            }
            Def::Load {
                mem,
                lane,
                address,
                guard,
            } => {
                let word = self.load(mem, lane as usize, address, width);
                match self.code(guard) {
                    Code {
                        constant: Some(1), ..
                    } => word,
                    guard => operation(Op::Mux, width, &[guard, word, Code::constant(0, width)]),
                }
            }
            Def::Store {
                mem,
                address,
                ref data,
                guard,
            } => return self.store(mem, address, data, guard),
            Def::Const(_) | Def::Arg(_) | Def::Param => unreachable!("not in a body"),
        };
        if !self.hoisted(value) {
            self.locals.push((value.to_string(), width));
        }
        let _ = writeln!(self.text, "{value} = {};", code.text);
    }

    fn load(&mut self, mem: Mem, lane: usize, address: Value, width: u32) -> Code {
        let (memory, address) = (&self.function.memories[mem], self.code(address));
        let text = match &memory.kind {
            MemoryKind::Rom(words) => {
                return rom_word(&format!("M{}", mem.index()), words.len(), &address, width);
            }
            MemoryKind::Input => {
                format!("({{ {} {mem}[taken_{mem} + {lane}usize] }})", starve(mem))
            }
            _ => format!("{mem}[{}]", address.index(memory.lanes.len(), lane)),
        };
        Code::from_integer(text, 128, width)
    }

    fn store(&mut self, mem: Mem, address: Value, data: &[Value], guard: Value) {
        let memory = &self.function.memories[mem];
        let (address, guard) = (self.code(address), self.code(guard));
        let mut text = String::new();
        if memory.kind == MemoryKind::Input {
            text = format!(
                "{} taken_{mem} += {}usize;",
                starve(mem),
                memory.lanes.len()
            );
        }
        for (lane, &part) in data.iter().enumerate() {
            let bits = self.code(part).integer(128);
            let _ = match memory.kind {
                MemoryKind::Output => write!(text, "all_{mem}.push({bits});"),
                _ => write!(text, "{mem}[{}] = {bits};", address.index(data.len(), lane)),
            };
        }
        let _ = match guard.constant {
            Some(1) => writeln!(self.text, "{text}"),
            _ => writeln!(self.text, "if {} {{ {text} }}", guard.text),
        };
    }

    /// Takes an exit. Gives the block that it leads to, if that is to be written here.
    fn exit(&mut self, block: Block, index: usize) -> Option<Block> {
        let exit = &self.function.blocks[block].exits[index];
        if let Some(schedule) = self.schedule {
            let _ = writeln!(self.text, "cycles += {}u64;", schedule.cost(block, index));
        }
        let arguments = self.live.arguments(self.function, exit).into_iter();
        let arguments: Vec<(usize, Code)> = arguments
            .map(|(index, value)| (index, self.code(value)))
            .collect();
        let ending = match exit.target {
            Target::Block(next) => return self.jump(block, next, &arguments),
            Target::Panic => format!("Panicked({} as u16)", arguments[0].1.text),
            Target::Return => {
                let fields: Vec<String> = arguments
                    .iter()
                    .map(|(_, code)| code.integer(128))
                    .collect();
                format!("Returned(sim::words(&[{}]))", fields.join(", "))
            }
        };
        let _ = writeln!(self.text, "break 'run sim::Ending::{ending};");
        None
    }

    fn jump(&mut self, from: Block, to: Block, arguments: &[(usize, Code)]) -> Option<Block> {
        let params = &self.function.blocks[to].params;
        let (mut saved, mut moves) = (Vec::new(), String::new());
        for (index, code) in arguments {
            let param = params[*index];
            if code.constant.is_some() || arguments.len() == 1 {
                let _ = write!(moves, "{param} = {};", code.text);
            } else if code.text != param.to_string() {
                saved.push((format!("next_{param}"), code.clone()));
                let _ = write!(moves, "{param} = next_{param};");
            }
        }
        if !moves.is_empty() {
            let _ = writeln!(self.text, "{{ {}{moves} }}", define(&saved));
        }
        if self.cfg.rank[to] <= self.cfg.rank[from] {
            self.text += "if fuel == 0u64 { break 'run sim::Ending::Limit; } fuel -= 1u64;\n";
        }
        let _ = match self.roots[to] == to {
            false => return Some(to),
            true if to == self.roots[from] => writeln!(self.text, "continue;"),
            true => writeln!(self.text, "at = {}u32; continue 'run;", self.cfg.rank[to]),
        };
        None
    }
}

fn starve(mem: Mem) -> String {
    format!("if taken_{mem} == {mem}.len() {{ break 'run sim::Ending::Starved; }}")
}
