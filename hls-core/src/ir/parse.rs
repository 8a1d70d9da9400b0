//! Reads the text form of a function, in which tests are written.
//!
//! ```text
//! function sum            # `comb` or `every 2` may follow
//! ref a m0                # or `mut a m0`, `value x 32 8`, `inout x 32`
//! result 16
//! ram a 8 x 16            # m0: 8 words of one lane; or `local t 8 x 16`, `rom t 2 x 8 = 3 4`
//! check some message
//! block b0
//!   goto b1 0:3 0:16      # a constant is bits:width; the first argument field is arg0
//! loop b1 i:3 sum:16      # as `block`, for a loop's header
//!   x:16 = load m0 i      # `load.1` for lane 1; `store m0 i x`; either may end in `if guard`
//!   total:16 = add sum x
//!   next:3 = add i 1:3
//!   more:1 = ltu i 7:3
//!   goto b1 next total if more
//!   return total          # or `panic 1:16`
//! ```
//!
//! A stream is `stream rx m1` with `input rx 1 x 8 1` or `output ..`. A value written `v7`
//! gets that number, and every position is a line of the text.

use super::*;
use crate::diagnostic::Pos;
use crate::options::Calls;
use rustc_hash::FxHashMap;
use std::str::FromStr;

type Parsed<T> = Result<T, String>;

/// The function that `text` describes, which has passed [`verify`].
pub fn parse(text: &str) -> Result<Function, String> {
    let mut parser = Parser {
        function: Function::new(Interface::default(), Pos::default()),
        names: FxHashMap::default(),
        block: ENTRY,
        pos: Pos::default(),
    };
    let words = text.split(|c: char| !c.is_alphanumeric());
    if let Some(last) = words.filter_map(|word| numbered(word, "v").ok()).max() {
        for _ in 0..=last {
            parser.function.add(Def::Param, 1, Pos::default());
        }
    }
    for (number, line) in (1..).zip(text.lines()) {
        parser.pos.line = number;
        let code = line.split('#').next().unwrap_or_default();
        let words: Vec<&str> = code.split_whitespace().collect();
        let outcome = parser.line(&words);
        outcome.map_err(|error| format!("line {number}: {error}"))?;
    }
    verify(&parser.function).map_err(|flaw| format!("line {}: {}", flaw.pos.line, flaw.message))?;
    Ok(parser.function)
}

fn number<T: FromStr>(word: &str) -> Parsed<T> {
    word.parse().map_err(|_| format!("`{word}` is no number"))
}

fn numbers<T: FromStr>(words: &[&str]) -> Parsed<Vec<T>> {
    words.iter().map(|word| number(word)).collect()
}

fn numbered(word: &str, prefix: &str) -> Parsed<usize> {
    let digits = word.strip_prefix(prefix);
    number(digits.ok_or_else(|| format!("`{word}` should start with `{prefix}`"))?)
}

fn memory_named(word: &str) -> Parsed<Mem> {
    numbered(word, "m").map(Mem::new)
}

struct Parser {
    function: Function,
    names: FxHashMap<String, Value>,
    block: Block,
    pos: Pos,
}

impl Parser {
    fn line(&mut self, words: &[&str]) -> Parsed<()> {
        let interface = &mut self.function.interface;
        match *words {
            [] => {}
            ["function", name] => interface.name = name.into(),
            ["comb"] => interface.calls = Calls::Combinational,
            ["every", cycles] => interface.calls = Calls::Every(number(cycles)?),
            ["result", ref widths @ ..] => interface.result = numbers(widths)?,
            ["value", name, ref widths @ ..] => {
                let fields = numbers(widths)?;
                self.argument(name, Passing::Value { fields });
            }
            ["inout", name, ref widths @ ..] => {
                let fields = numbers(widths)?;
                self.argument(name, Passing::InOut { fields });
            }
            [kind @ ("ref" | "mut"), name, mem] => {
                let (mem, writable) = (memory_named(mem)?, kind == "mut");
                self.argument(name, Passing::Ram { mem, writable });
            }
            ["stream", name, mem] => {
                let mem = memory_named(mem)?;
                self.argument(name, Passing::Stream { mem });
            }
            [kind, name, count, "x", ref rest @ ..] if MEMORY_KINDS.contains(&kind) => {
                self.memory(kind, name, number(count)?, rest)?;
            }
            ["check", ref message @ ..] => self.function.checks.push(PanicCheck {
                message: message.join(" "),
                pos: self.pos,
                debug_only: false,
            }),
            [kind @ ("block" | "loop"), name, ref params @ ..] => {
                self.start_block(name, params, kind == "loop")?;
            }
            [ref statement @ .., "if", guard] => {
                let guard = self.operand(guard)?;
                self.statement(statement, guard)?;
            }
            _ => {
                let always = self.function.constant(1, 1);
                self.statement(words, always)?;
            }
        }
        Ok(())
    }

    fn argument(&mut self, name: &str, passing: Passing) {
        let name = name.into();
        (self.function.interface.arguments).push(Argument { name, passing });
    }

    /// `rest` is the widths of the lanes, and for a ROM `=` and its words.
    fn memory(&mut self, kind: &str, name: &str, words: u64, rest: &[&str]) -> Parsed<()> {
        let mut parts = rest.split(|&word| word == "=");
        let lanes = numbers(parts.next().unwrap_or_default())?;
        self.function.memories.push(Memory {
            name: name.into(),
            kind: match kind {
                "ram" => MemoryKind::Argument,
                "local" => MemoryKind::Local,
                "input" => MemoryKind::Input,
                "output" => MemoryKind::Output,
                _ => MemoryKind::Rom(numbers(parts.next().unwrap_or_default())?.into()),
            },
            words,
            lanes,
            partition: None,
            pos: self.pos,
        });
        Ok(())
    }

    fn start_block(&mut self, name: &str, params: &[&str], is_header: bool) -> Parsed<()> {
        self.block = self.block_named(name)?;
        for param in params {
            let value = self.define(param, Def::Param)?;
            self.function.blocks[self.block].params.push(value);
        }
        self.function.blocks[self.block].header = is_header.then(|| LoopInfo {
            pos: self.pos,
            ..LoopInfo::default()
        });
        Ok(())
    }

    fn statement(&mut self, words: &[&str], guard: Value) -> Parsed<()> {
        let (target, args) = match *words {
            ["goto", name, ref args @ ..] => (Target::Block(self.block_named(name)?), args),
            ["return", ref args @ ..] => (Target::Return, args),
            ["panic", ref args @ ..] => (Target::Panic, args),
            ["store", ref rest @ ..] => return self.instruction(None, "store", rest, guard),
            [name, "=", op, ref rest @ ..] => return self.instruction(Some(name), op, rest, guard),
            _ => return Err("this is no statement".into()),
        };
        let exit = Exit {
            guard,
            target,
            args: self.operands(args)?,
            pos: self.pos,
        };
        self.function.blocks[self.block].exits.push(exit);
        Ok(())
    }

    fn instruction(
        &mut self,
        name: Option<&str>,
        op: &str,
        rest: &[&str],
        guard: Value,
    ) -> Parsed<()> {
        let (op, suffix) = op.split_once('.').unwrap_or((op, "0"));
        let def = match (op, rest) {
            ("load", [mem, address]) => Def::Load {
                mem: memory_named(mem)?,
                lane: number(suffix)?,
                address: self.operand(address)?,
                guard,
            },
            ("store", [mem, address, data @ ..]) => Def::Store {
                mem: memory_named(mem)?,
                address: self.operand(address)?,
                data: self.operands(data)?,
                guard,
            },
            ("slice", _) => Def::Op(Op::Slice(number(suffix)?), self.operands(rest)?),
            _ => {
                let known = PLAIN_OPS.iter().find(|known| known.to_string() == op);
                let known = known.ok_or_else(|| format!("`{op}` is no operation"))?;
                Def::Op(*known, self.operands(rest)?)
            }
        };
        let value = match name {
            Some(name) => self.define(name, def)?,
            None => self.function.add(def, 0, self.pos),
        };
        self.function.blocks[self.block].body.push(value);
        Ok(())
    }

    fn block_named(&mut self, name: &str) -> Parsed<Block> {
        let index = numbered(name, "b")?;
        let blocks = &mut self.function.blocks;
        blocks.resize(blocks.len().max(index + 1), BlockData::default());
        Ok(Block::new(index))
    }

    fn define(&mut self, word: &str, def: Def) -> Parsed<Value> {
        let (name, width) = word.split_once(':').ok_or("a definition needs a width")?;
        let value = self.operand(name)?;
        self.function.values[value] = ValueData {
            def,
            width: number(width)?,
            pos: self.pos,
            name: numbered(name, "v").is_err().then(|| name.into()),
        };
        Ok(value)
    }

    fn operands(&mut self, words: &[&str]) -> Parsed<Vec<Value>> {
        words.iter().map(|word| self.operand(word)).collect()
    }

    fn operand(&mut self, word: &str) -> Parsed<Value> {
        if let Some((bits, width)) = word.split_once(':') {
            let bits = number::<u128>(bits).or_else(|_| number::<i128>(bits).map(|b| b as u128))?;
            return Ok(self.function.constant(bits, number(width)?));
        }
        if let Ok(index) = numbered(word, "v") {
            return Ok(Value::new(index));
        }
        if let Some(&value) = self.names.get(word) {
            return Ok(value);
        }
        let value = match numbered(word, "arg") {
            Ok(field) => {
                let widths = self.function.interface.argument_fields();
                let width = *widths.get(field).ok_or("there is no such argument")?;
                self.function.add(Def::Arg(field as u32), width, self.pos)
            }
            Err(_) => self.function.add(Def::Param, 1, self.pos),
        };
        self.names.insert(word.into(), value);
        Ok(value)
    }
}

const MEMORY_KINDS: [&str; 5] = ["ram", "local", "rom", "input", "output"];

#[rustfmt::skip]
const PLAIN_OPS: [Op; 19] = [
    Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Rem, Op::And, Op::Or, Op::Xor, Op::Not, Op::Shl,
    Op::ShrU, Op::ShrS, Op::Eq, Op::LtU, Op::LtS, Op::Mux, Op::Zext, Op::Sext, Op::Concat,
];
