//! Whether a function is well formed: widths fit, and definitions come before their uses.

use super::*;
use crate::diagnostic::Pos;
use index_vec::{IndexVec, index_vec};

/// What is ill formed.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    pub pos: Pos,
    pub message: String,
}

/// Checks all that the entry reaches, and gives the control flow.
pub fn verify(function: &Function) -> Result<Cfg, Flaw> {
    let flaw = |message: &str| Flaw {
        pos: function.pos,
        message: message.into(),
    };
    for check in [tables, memories, passed_memories] {
        check(function).map_err(flaw)?;
    }
    let cfg = Cfg::new(function);
    if !function.blocks[ENTRY].params.is_empty() || !cfg.entries[ENTRY].is_empty() {
        return Err(flaw("the entry has parameters or is a target"));
    }
    let mut verifier = Verifier {
        function,
        cfg: &cfg,
        results: function.interface.result_fields(),
        defined: index_vec![false; function.values.len()],
    };
    for &block in &cfg.order {
        verifier.block(block)?;
    }
    Ok(cfg)
}

fn tables(function: &Function) -> Result<(), &'static str> {
    let values = function.values.len();
    for data in &function.blocks {
        let mut listed = data.params.iter().chain(&data.body);
        if listed.any(|v| v.index() >= values)
            || data
                .successors()
                .any(|b| b.index() >= function.blocks.len())
        {
            return Err("a block names a value or block that does not exist");
        }
    }
    // A fact or a witness may name any of these, even one that no instruction uses.
    let arguments = function.interface.argument_fields();
    let has_its_width = |data: &ValueData| match data.def {
        Def::Const(bits) => bits <= mask(data.width),
        Def::Arg(field) => arguments.get(field as usize) == Some(&data.width),
        _ => true,
    };
    if !function.values.iter().all(has_its_width) {
        return Err("a constant or an argument does not fit its width");
    }
    Ok(())
}

fn memories(function: &Function) -> Result<(), &'static str> {
    for memory in &function.memories {
        let fits = |width: &u32| (1..=MAX_WIDTH).contains(width);
        let lanes = match &memory.kind {
            MemoryKind::Argument => !memory.lanes.is_empty(),
            MemoryKind::Local => memory.lanes.len() == 1,
            MemoryKind::Input | MemoryKind::Output => {
                memory.words == 1 && memory.lanes.last() == Some(&1)
            }
            MemoryKind::Rom(words) => {
                memory.lanes.len() == 1
                    && words.len() as u64 <= memory.words
                    && words.iter().all(|&word| word <= mask(memory.lanes[0]))
            }
        };
        if memory.words == 0 || !lanes || !memory.lanes.iter().all(fits) {
            return Err("a memory has no words, or the wrong lanes or contents");
        }
    }
    Ok(())
}

/// Each of the caller's RAMs and streams belongs to exactly one argument.
fn passed_memories(function: &Function) -> Result<(), &'static str> {
    let mut passed = Vec::new();
    for argument in &function.interface.arguments {
        match argument.passing {
            Passing::Ram { mem, .. } => passed.push((mem, false)),
            Passing::Stream { mem } => passed.push((mem, true)),
            _ => {}
        }
    }
    passed.sort();
    let memories = function.memories.iter_enumerated();
    let rams =
        memories.filter(|(_, memory)| memory.kind == MemoryKind::Argument || memory.is_stream());
    if !rams
        .map(|(mem, memory)| (mem, memory.is_stream()))
        .eq(passed)
    {
        return Err("the RAM arguments and their memories differ");
    }
    Ok(())
}

impl Function {
    /// Whether a store to `mem` is allowed.
    pub fn writable(&self, mem: Mem) -> bool {
        let passing = Passing::Ram {
            mem,
            writable: true,
        };
        let mut arguments = self.interface.arguments.iter();
        self.memories[mem].kind == MemoryKind::Local
            || self.memories[mem].is_stream()
            || arguments.any(|a| a.passing == passing)
    }
}

struct Verifier<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    results: Vec<u32>,
    defined: IndexVec<Value, bool>,
}

impl Verifier<'_> {
    fn block(&mut self, block: Block) -> Result<(), Flaw> {
        let function = self.function;
        let data = &function.blocks[block];
        for (index, &value) in data.params.iter().chain(&data.body).enumerate() {
            let sound = match function.def(value) {
                Def::Param => {
                    index < data.params.len() && (1..=MAX_WIDTH).contains(&function.width(value))
                }
                _ => index >= data.params.len() && self.instruction(block, value),
            };
            if !sound || std::mem::replace(&mut self.defined[value], true) {
                return Err(Flaw {
                    pos: function.values[value].pos,
                    message: format!(
                        "{value} in {block} is ill formed: {:?}",
                        function.def(value)
                    ),
                });
            }
        }
        for (index, exit) in data.exits.iter().enumerate() {
            let widths = match exit.target {
                Target::Block(next) => {
                    let params = function.blocks[next].params.iter();
                    params.map(|&param| function.width(param)).collect()
                }
                Target::Return => self.results.clone(),
                Target::Panic => vec![PANIC_WIDTH],
            };
            if !self.has(block, exit.guard, 1) || !self.have(block, &exit.args, &widths) {
                return Err(Flaw {
                    pos: exit.pos,
                    message: format!("exit {index} of {block} is ill formed"),
                });
            }
        }
        match data.exits.last() {
            Some(last) if function.as_const(last.guard) == Some(1) => Ok(()),
            _ => Err(Flaw {
                pos: function.pos,
                message: format!("{block} does not end in an unguarded exit"),
            }),
        }
    }

    fn instruction(&self, block: Block, value: Value) -> bool {
        let function = self.function;
        let (def, width) = (function.def(value), function.width(value));
        if let Some((mem, address, guard)) = def.access() {
            let Some(memory) = function.memories.get(mem) else {
                return false;
            };
            if memory.is_stream() && function.as_const(address) != Some(0) {
                return false;
            }
            if !self.has(block, address, memory.address_width()) || !self.has(block, guard, 1) {
                return false;
            }
        }
        match def {
            Def::Op(op, operands) if operands.len() <= 3 => {
                let mut widths = [0; 3];
                for (index, &operand) in operands.iter().enumerate() {
                    widths[index] = self.width(block, operand);
                }
                op.accepts(width, &widths[..operands.len()])
            }
            Def::Load { mem, lane, .. } => {
                let memory = &function.memories[*mem];
                memory.kind != MemoryKind::Output
                    && memory.lanes.get(*lane as usize) == Some(&width)
            }
            Def::Store { mem, data, .. } if function.memories[*mem].kind == MemoryKind::Input => {
                width == 0 && data.is_empty()
            }
            Def::Store { mem, data, .. } => {
                width == 0
                    && function.writable(*mem)
                    && self.have(block, data, &function.memories[*mem].lanes)
            }
            _ => false,
        }
    }

    /// The width of `value`, or 0 if it can't be used at this point of `block`.
    fn width(&self, block: Block, value: Value) -> u32 {
        let Some(data) = self.function.values.get(value) else {
            return 0;
        };
        let usable = match data.def {
            Def::Const(_) | Def::Arg(_) => true,
            _ => {
                let home = self.cfg.home[value];
                self.defined[value]
                    && home.is_some_and(|h| h == block || self.cfg.dominates(h, block))
            }
        };
        if usable { data.width } else { 0 }
    }

    fn has(&self, block: Block, value: Value, width: u32) -> bool {
        width != 0 && self.width(block, value) == width
    }

    fn have(&self, block: Block, values: &[Value], widths: &[u32]) -> bool {
        let mut pairs = values.iter().zip(widths);
        values.len() == widths.len() && pairs.all(|(&value, &width)| self.has(block, value, width))
    }
}
