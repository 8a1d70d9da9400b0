//! The text form of a function, which [`super::parse`] reads back.

use super::{Block, Cfg, Def, Function, MemoryKind, Op, Passing, Target, Value};
use crate::options::Calls;
use std::fmt::{Display, Formatter, Result};

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Op::Slice(low) => write!(f, "slice.{low}"),
            _ => f.write_str(&format!("{self:?}").to_lowercase()),
        }
    }
}

fn spaced<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| format!(" {item}")).collect()
}

impl Function {
    /// A value as the text form writes it where it is used.
    pub fn operand(&self, value: Value) -> String {
        match self.def(value) {
            Def::Const(bits) => format!("{bits}:{}", self.width(value)),
            Def::Arg(field) => format!("arg{field}"),
            _ => value.to_string(),
        }
    }

    /// The line of the text form that defines an operation, load or store.
    pub fn instruction(&self, value: Value) -> String {
        let list = |values: &[Value]| spaced(values.iter().map(|&v| self.operand(v)));
        let head = format!("{value}:{} =", self.width(value));
        let mut text = match self.def(value) {
            Def::Op(op, operands) => format!("{head} {op}{}", list(operands)),
            Def::Load {
                mem, lane, address, ..
            } => format!("{head} load.{lane} {mem}{}", list(&[*address])),
            Def::Store {
                mem, address, data, ..
            } => format!("{head} store {mem}{}{}", list(&[*address]), list(data)),
            _ => self.operand(value),
        };
        if let Some((_, _, guard)) = self.def(value).access() {
            text += &self.condition(guard);
        }
        text
    }

    fn condition(&self, guard: Value) -> String {
        match self.as_const(guard) {
            Some(1) => String::new(),
            _ => format!(" if {}", self.operand(guard)),
        }
    }

    fn print_head(&self, f: &mut Formatter<'_>) -> Result {
        writeln!(f, "function {}", self.interface.name)?;
        match self.interface.calls {
            Calls::Sequential => {}
            Calls::Combinational => writeln!(f, "comb")?,
            Calls::Every(cycles) => writeln!(f, "every {cycles}")?,
        }
        for argument in &self.interface.arguments {
            let name = &argument.name;
            match &argument.passing {
                Passing::Value { fields } => writeln!(f, "value {name}{}", spaced(fields))?,
                Passing::InOut { fields } => writeln!(f, "inout {name}{}", spaced(fields))?,
                Passing::Stream { mem } => writeln!(f, "stream {name} {mem}")?,
                Passing::Ram { mem, writable } => {
                    writeln!(f, "{} {name} {mem}", if *writable { "mut" } else { "ref" })?
                }
            }
        }
        writeln!(f, "result{}", spaced(&self.interface.result))?;
        for memory in &self.memories {
            let (kind, contents) = match &memory.kind {
                MemoryKind::Argument => ("ram", String::new()),
                MemoryKind::Local => ("local", String::new()),
                MemoryKind::Input => ("input", String::new()),
                MemoryKind::Output => ("output", String::new()),
                MemoryKind::Rom(words) => ("rom", format!(" ={}", spaced(words.iter()))),
            };
            let name = memory.name.replace(char::is_whitespace, "_");
            let (words, lanes) = (memory.words, spaced(&memory.lanes));
            writeln!(f, "{kind} {name} {words} x{lanes}{contents}")?;
        }
        for check in &self.checks {
            writeln!(f, "check {}", check.message.escape_debug())?;
        }
        Ok(())
    }

    fn print_block(&self, f: &mut Formatter<'_>, block: Block) -> Result {
        let data = &self.blocks[block];
        let params = spaced(
            data.params
                .iter()
                .map(|&v| format!("{v}:{}", self.width(v))),
        );
        match data.header {
            Some(info) => writeln!(f, "\nloop {block}{params}  # line {}", info.pos.line)?,
            None => writeln!(f, "\nblock {block}{params}")?,
        }
        for &value in &data.body {
            match &self.values[value].name {
                Some(name) => writeln!(f, "  {}  # {name}", self.instruction(value))?,
                None => writeln!(f, "  {}", self.instruction(value))?,
            }
        }
        for exit in &data.exits {
            let target = match exit.target {
                Target::Block(next) => format!("goto {next}"),
                Target::Return => "return".into(),
                Target::Panic => "panic".into(),
            };
            let args = spaced(exit.args.iter().map(|&v| self.operand(v)));
            writeln!(f, "  {target}{args}{}", self.condition(exit.guard))?;
        }
        Ok(())
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.print_head(f)?;
        let order = Cfg::new(self).order;
        order.into_iter().try_for_each(|b| self.print_block(f, b))
    }
}
