//! Three-address code: SSA with block parameters.
//!
//! A block runs its whole body in order and then takes the first exit whose guard is 1. The front
//! end makes basic blocks, whose loads and stores have the guard 1; if-conversion makes
//! hyperblocks in the same form. A value may be used wherever its definition dominates.

use super::{Interface, Op, mask};
use crate::diagnostic::Pos;
use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use std::sync::Arc;

index_vec::define_index_type! {
    /// An instruction and its result.
    pub struct Value = u32;
    DEBUG_FORMAT = "v{}";
    DISPLAY_FORMAT = "v{}";
    DISABLE_MAX_INDEX_CHECK = true;
}
index_vec::define_index_type! {
    pub struct Block = u32;
    DEBUG_FORMAT = "b{}";
    DISPLAY_FORMAT = "b{}";
    DISABLE_MAX_INDEX_CHECK = true;
}
index_vec::define_index_type! {
    pub struct Mem = u32;
    DEBUG_FORMAT = "m{}";
    DISPLAY_FORMAT = "m{}";
}

/// Where every call starts. It has no parameters, and no exit leads to it.
pub const ENTRY: Block = Block::from_raw_unchecked(0);

/// The width of `ap_panic`.
pub const PANIC_WIDTH: u32 = 16;

/// How a value is made.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Def {
    /// In no block, and usable everywhere.
    Const(u128),
    /// This entry of [`Interface::argument_fields`]. In no block, and usable everywhere.
    Arg(u32),
    /// Listed in a block's parameters.
    Param,
    Op(Op, Vec<Value>),
    /// One lane of a word if the guard is 1, and otherwise 0.
    Load {
        mem: Mem,
        lane: u32,
        address: Value,
        guard: Value,
    },
    /// Writes every lane of a word if the guard is 1. Its width is 0.
    Store {
        mem: Mem,
        address: Value,
        data: Vec<Value>,
        guard: Value,
    },
}

impl Def {
    pub fn for_operands(&self, mut visit: impl FnMut(Value)) {
        match self {
            Def::Const(_) | Def::Arg(_) | Def::Param => {}
            Def::Op(_, operands) => operands.iter().for_each(|&v| visit(v)),
            Def::Load { address, guard, .. } => {
                visit(*address);
                visit(*guard);
            }
            Def::Store {
                address,
                data,
                guard,
                ..
            } => {
                visit(*address);
                visit(*guard);
                data.iter().for_each(|&v| visit(v));
            }
        }
    }

    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        match self {
            Def::Const(_) | Def::Arg(_) | Def::Param => {}
            Def::Op(_, operands) => operands.iter_mut().for_each(|v| *v = map(*v)),
            Def::Load { address, guard, .. } => (*address, *guard) = (map(*address), map(*guard)),
            Def::Store {
                address,
                data,
                guard,
                ..
            } => {
                (*address, *guard) = (map(*address), map(*guard));
                data.iter_mut().for_each(|v| *v = map(*v));
            }
        }
    }

    /// The memory, address and guard of a load or store.
    pub fn access(&self) -> Option<(Mem, Value, Value)> {
        match *self {
            Def::Load {
                mem,
                address,
                guard,
                ..
            }
            | Def::Store {
                mem,
                address,
                guard,
                ..
            } => Some((mem, address, guard)),
            _ => None,
        }
    }

    /// The same, to be changed.
    pub fn access_mut(&mut self) -> Option<(&mut Mem, &mut Value, &mut Value)> {
        match self {
            Def::Load {
                mem,
                address,
                guard,
                ..
            }
            | Def::Store {
                mem,
                address,
                guard,
                ..
            } => Some((mem, address, guard)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ValueData {
    pub def: Def,
    pub width: u32,
    pub pos: Pos,
    /// The user's name for it.
    pub name: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Target {
    Block(Block),
    /// Ends the call with [`Interface::result_fields`].
    Return,
    /// Ends the call with one argument of [`PANIC_WIDTH`] bits: the number of the failed check.
    /// Memories and results are then unspecified.
    Panic,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exit {
    /// One bit. The last exit of a block has the constant 1.
    pub guard: Value,
    pub target: Target,
    pub args: Vec<Value>,
    pub pos: Pos,
}

/// What the user, or the pass that made it, says of the loop that a block heads.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LoopInfo {
    /// The loop's keyword.
    pub pos: Pos,
    /// `hint::unroll(n)`.
    pub unroll: Option<u32>,
    /// `hint::ii(n)`.
    pub interval: Option<u32>,
    /// The loop is the steps of a division.
    pub divider: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlockData {
    pub params: Vec<Value>,
    /// Operations, loads and stores.
    pub body: Vec<Value>,
    pub exits: Vec<Exit>,
    /// Set on the header of a loop.
    pub header: Option<LoopInfo>,
}

impl BlockData {
    pub fn successors(&self) -> impl Iterator<Item = Block> + '_ {
        self.exits.iter().filter_map(|exit| match exit.target {
            Target::Block(block) => Some(block),
            _ => None,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum MemoryKind {
    /// The caller's RAM; see [`super::Passing::Ram`].
    Argument,
    /// Holds garbage at the start of every call.
    Local,
    /// The contents of its one lane, word by word; 0 at any address beyond them. Never stored to.
    Rom(Arc<[u128]>),
    /// An incoming stream. Its one word is the next beat, with `TLAST` as the last lane. A load
    /// waits for that beat and looks at it; a store, which has no data, waits for it and takes it.
    Input,
    /// An outgoing stream, with `TLAST` as the last lane. A store sends a beat. Never loaded from.
    Output,
}

/// An array. No two overlap.
///
/// In the meaning of 3AC every address of [`Memory::address_width`] bits has a word, so a load may
/// run early; only an argument's words beyond `words` read as 0 and ignore stores. That the
/// hardware stays below `words` is part of the schedule's check.
#[derive(Clone, Debug, PartialEq)]
pub struct Memory {
    pub name: Arc<str>,
    pub kind: MemoryKind,
    /// At least 1.
    pub words: u64,
    /// The widths of a word's parts, lowest first. Only an argument or a stream has more than one.
    pub lanes: Vec<u32>,
    /// `hint::partition(&a, n)`.
    pub partition: Option<u32>,
    pub pos: Pos,
}

impl Memory {
    pub fn address_width(&self) -> u32 {
        super::bits_for(u128::from(self.words - 1))
    }

    /// Whether every address has a word.
    pub fn fills_its_addresses(&self) -> bool {
        u128::from(self.words) == 1 << self.address_width()
    }

    /// Whether it is the caller's RAM, and some address lies beyond its end.
    pub fn can_be_overrun(&self) -> bool {
        self.kind == MemoryKind::Argument && !self.fills_its_addresses()
    }

    pub fn is_stream(&self) -> bool {
        matches!(self.kind, MemoryKind::Input | MemoryKind::Output)
    }

    pub fn word_width(&self) -> u32 {
        self.lanes.iter().sum()
    }
}

/// A place where Rust may panic.
#[derive(Clone, Debug, PartialEq)]
pub struct PanicCheck {
    /// Rust's message, without run-time values.
    pub message: String,
    pub pos: Pos,
    /// Only a debug build checks this: an overflow or a `debug_assert!`.
    pub debug_only: bool,
}

/// A function. Its tables may hold values, blocks and memories that nothing reaches.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub interface: Interface,
    pub values: IndexVec<Value, ValueData>,
    pub blocks: IndexVec<Block, BlockData>,
    pub memories: IndexVec<Mem, Memory>,
    /// `ap_panic == n` stands for `checks[n - 1]`.
    pub checks: Vec<PanicCheck>,
    /// The attribute.
    pub pos: Pos,
    constants: FxHashMap<(u128, u32), Value>,
}

impl Function {
    /// A function whose entry block is still empty.
    pub fn new(interface: Interface, pos: Pos) -> Self {
        Self {
            interface,
            values: IndexVec::new(),
            blocks: index_vec::index_vec![BlockData::default()],
            memories: IndexVec::new(),
            checks: Vec::new(),
            pos,
            constants: FxHashMap::default(),
        }
    }

    /// Adds a value that is in no block yet.
    pub fn add(&mut self, def: Def, width: u32, pos: Pos) -> Value {
        self.values.push(ValueData {
            def,
            width,
            pos,
            name: None,
        })
    }

    /// The one value for the low `width` bits of `bits`.
    pub fn constant(&mut self, bits: u128, width: u32) -> Value {
        let bits = bits & mask(width);
        if let Some(&known) = self.constants.get(&(bits, width)) {
            return known;
        }
        let value = self.add(Def::Const(bits), width, Pos::default());
        self.constants.insert((bits, width), value);
        value
    }

    /// Visits every use of a value in `block`.
    pub fn for_uses(&self, block: Block, mut visit: impl FnMut(Value)) {
        for &value in &self.blocks[block].body {
            self.def(value).for_operands(&mut visit);
        }
        for exit in &self.blocks[block].exits {
            visit(exit.guard);
            exit.args.iter().for_each(|&arg| visit(arg));
        }
    }

    pub fn def(&self, value: Value) -> &Def {
        &self.values[value].def
    }

    pub fn width(&self, value: Value) -> u32 {
        self.values[value].width
    }

    pub fn as_const(&self, value: Value) -> Option<u128> {
        match self.values[value].def {
            Def::Const(bits) => Some(bits),
            _ => None,
        }
    }
}
