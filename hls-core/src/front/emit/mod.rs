//! Builds three-address code, folding what is known and sharing what is equal.
//!
//! Nothing is ever taken back. The evaluator abandons code by leaving it unreachable, and a value
//! is reused only where its block dominates, so abandoned code is never seen again.

mod bounds;
mod copies;
mod dominance;
mod reach;
mod simplify;
mod tidy;

use std::sync::Arc;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Pos;
use crate::ir::{
    Block, BlockData, Def, ENTRY, Exit, Function, Interface, LoopInfo, Mem, MemoryKind, Op,
    PANIC_WIDTH, PanicCheck, Target, Value, mask,
};
use copies::Bulk;
use dominance::Dominance;
pub use reach::Reach;

/// A bit vector and its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wire {
    Const(u128, u32),
    Run(Value, u32),
    /// In the template for a join: differs from one path to another.
    Open(u32),
}

impl Wire {
    pub const FALSE: Self = Self::Const(0, 1);
    pub const TRUE: Self = Self::Const(1, 1);

    pub fn new(bits: u128, width: u32) -> Self {
        Self::Const(bits & mask(width), width)
    }

    pub fn bool(value: bool) -> Self {
        Self::Const(value.into(), 1)
    }

    pub fn usize(value: u64) -> Self {
        Self::Const(value.into(), 64)
    }

    pub fn width(self) -> u32 {
        let (Self::Const(_, width) | Self::Run(_, width) | Self::Open(width)) = self;
        width
    }

    pub fn known(self) -> Option<u128> {
        match self {
            Self::Const(bits, _) => Some(bits),
            _ => None,
        }
    }
}

/// How much code has been emitted.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Work {
    /// Instructions and branches.
    pub size: u64,
    /// The same, with costly operators counted several times.
    pub weight: u64,
    pub loops: u64,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Op(Op, u32, [Option<Value>; 3]),
    /// The last number tells apart the contents that the memory has over time.
    Load(Mem, u32, Value, u64),
}

/// What is known of an instruction or parameter.
#[derive(Clone, Copy)]
struct Facts {
    block: Block,
    greatest: u128,
}

/// A loop from 0 up to a count, whose body is being emitted.
pub struct Counted {
    pub index: Wire,
    header: Block,
    after: Block,
}

pub struct Builder {
    pub function: Function,
    /// Where instructions go.
    pub block: Block,
    /// The position that they get.
    pub pos: Pos,
    pub work: Work,
    dominance: Dominance,
    headers: FxHashSet<Block>,
    facts: IndexVec<Value, Facts>,
    shared: FxHashMap<Key, Value>,
    /// The blocks in which a condition is true and false.
    branches: FxHashMap<Value, (Block, Block)>,
    /// Upper bounds, each with the block from which it holds.
    ceilings: FxHashMap<Wire, Vec<(Block, u128)>>,
    /// The greatest word of each ROM that has been read.
    rom_bounds: FxHashMap<Mem, u128>,
    checks: FxHashMap<(String, Pos), usize>,
    bulk: Vec<(Block, Bulk)>,
    /// The times, by `clock`, of the latest store to each memory and of the latest loop header.
    stored: FxHashMap<Mem, u64>,
    looped: u64,
    clock: u64,
}

impl Builder {
    pub fn new(pos: Pos) -> Self {
        Self {
            function: Function::new(Interface::default(), pos),
            block: ENTRY,
            pos,
            work: Work::default(),
            dominance: Dominance::new(),
            headers: FxHashSet::default(),
            facts: IndexVec::new(),
            shared: FxHashMap::default(),
            branches: FxHashMap::default(),
            ceilings: FxHashMap::default(),
            rom_bounds: FxHashMap::default(),
            checks: FxHashMap::default(),
            bulk: Vec::new(),
            stored: FxHashMap::default(),
            looped: 0,
            clock: 0,
        }
    }

    /// The function, with only what it needs.
    pub fn finish(mut self) -> Function {
        self.settle_copies();
        tidy::tidy(self.function)
    }

    fn value(&mut self, wire: Wire) -> Value {
        match wire {
            Wire::Const(bits, width) => self.function.constant(bits, width),
            Wire::Run(value, _) => value,
            Wire::Open(_) => unreachable!("a template is filled before it is used"),
        }
    }

    fn wire(&self, value: Value) -> Wire {
        let data = &self.function.values[value];
        match data.def {
            Def::Const(bits) => Wire::Const(bits, data.width),
            _ => Wire::Run(value, data.width),
        }
    }

    fn define(&mut self, def: Def, width: u32, block: Block, greatest: u128) -> Value {
        let value = self.function.add(def, width, self.pos);
        // Constants have no facts, and leave gaps.
        self.facts
            .resize(value.index() + 1, Facts { block, greatest });
        value
    }

    fn push(&mut self, def: Def, width: u32, greatest: u128, weight: u64) -> Value {
        self.work.size += 1;
        self.work.weight += weight;
        let value = self.define(def, width, self.block, greatest);
        self.function.blocks[self.block].body.push(value);
        value
    }

    fn find(&self, key: &Key) -> Option<Value> {
        let value = *self.shared.get(key)?;
        self.available(self.wire(value), self.block)
            .then_some(value)
    }

    /// Whether `wire` may be used at the end of `block`.
    pub fn available(&self, wire: Wire, block: Block) -> bool {
        match wire {
            Wire::Run(value, _) => self.dominance.dominates(self.facts[value].block, block),
            _ => true,
        }
    }

    pub fn argument(&mut self, field: u32, width: u32) -> Wire {
        Wire::Run(
            self.define(Def::Arg(field), width, ENTRY, mask(width)),
            width,
        )
    }

    pub fn param(&mut self, block: Block, width: u32) -> Wire {
        let value = self.define(Def::Param, width, block, mask(width));
        self.function.blocks[block].params.push(value);
        Wire::Run(value, width)
    }

    /// Gives a value the user's name for it, unless it has one.
    pub fn name(&mut self, wire: Wire, name: &str) {
        if let Wire::Run(value, _) = wire {
            let data = &mut self.function.values[value];
            data.name.get_or_insert_with(|| Arc::from(name));
        }
    }

    fn address(&mut self, mem: Mem, address: Wire) -> Value {
        let width = self.function.memories[mem].address_width();
        let address = self.slice(address, 0, width);
        self.value(address)
    }

    pub fn load(&mut self, mem: Mem, lane: u32, address: Wire) -> Wire {
        let address = self.address(mem, address);
        let memory = &self.function.memories[mem];
        let width = memory.lanes[lane as usize];
        let mut greatest = mask(width);
        if let MemoryKind::Rom(words) = &memory.kind {
            if let Some(at) = self.function.as_const(address) {
                return Wire::Const(words.get(at as usize).copied().unwrap_or(0), width);
            }
            let most = || words.iter().copied().max().unwrap_or(0);
            greatest = *self.rom_bounds.entry(mem).or_insert_with(most);
        }
        let time = self.stored.get(&mem).copied().unwrap_or(0).max(self.looped);
        let key = Key::Load(mem, lane, address, time);
        let value = self.find(&key).unwrap_or_else(|| {
            let guard = self.value(Wire::TRUE);
            let load = Def::Load {
                mem,
                lane,
                address,
                guard,
            };
            self.push(load, width, greatest, 2)
        });
        self.shared.insert(key, value);
        Wire::Run(value, width)
    }

    pub fn store(&mut self, mem: Mem, address: Wire, data: &[Wire]) {
        let store = Def::Store {
            mem,
            address: self.address(mem, address),
            data: data.iter().map(|&wire| self.value(wire)).collect(),
            guard: self.value(Wire::TRUE),
        };
        self.push(store, 0, 0, 2);
        self.touch(mem);
    }

    fn touch(&mut self, mem: Mem) {
        self.clock += 1;
        self.stored.insert(mem, self.clock);
    }

    /// A block that `parent` dominates immediately.
    pub fn new_block(&mut self, parent: Block) -> Block {
        self.dominance.add(parent);
        self.function.blocks.push(BlockData::default())
    }

    /// A block that all of `sources` will lead to.
    pub fn new_join(&mut self, sources: impl Iterator<Item = Block>) -> Block {
        let parent = sources.reduce(|a, b| self.dominance.common(a, b));
        self.new_block(parent.unwrap_or(ENTRY))
    }

    /// A loop header that the current block will lead to.
    pub fn new_header(&mut self) -> Block {
        self.clock += 1;
        self.looped = self.clock;
        self.work.loops += 1;
        self.work.size += 1;
        let header = self.new_block(self.block);
        self.headers.insert(header);
        header
    }

    fn add_exit(&mut self, from: Block, guard: Wire, target: Target, args: &[Wire]) {
        let exit = Exit {
            guard: self.value(guard),
            target,
            args: args.iter().map(|&wire| self.value(wire)).collect(),
            pos: self.pos,
        };
        self.function.blocks[from].exits.push(exit);
    }

    pub fn leave(&mut self, from: Block, target: Target, args: &[Wire]) {
        self.add_exit(from, Wire::TRUE, target, args);
    }

    /// Goes on in a new block after `from`, and abandons whatever followed `from` before.
    pub fn resume(&mut self, from: Block) {
        self.function.blocks[from].exits.clear();
        self.block = self.new_block(from);
        self.leave(from, Target::Block(self.block), &[]);
    }

    /// Ends the current block, and gives the blocks for a true and a false `condition`.
    pub fn branch(&mut self, condition: Wire) -> (Block, Block) {
        if let Some((Op::Not, [inner, ..])) = self.parts(condition) {
            let (no, yes) = self.branch(inner);
            return (yes, no);
        }
        self.work.size += 1;
        self.work.weight += 1;
        let (yes, no) = (self.new_block(self.block), self.new_block(self.block));
        self.add_exit(self.block, condition, Target::Block(yes), &[]);
        self.leave(self.block, Target::Block(no), &[]);
        self.learn(condition, yes, no);
        let condition = self.value(condition);
        self.branches.insert(condition, (yes, no));
        (yes, no)
    }

    /// `condition`, or its value if a branch on the way here has settled it.
    pub fn settled(&self, condition: Wire) -> Wire {
        let Wire::Run(value, 1) = condition else {
            return condition;
        };
        if let Some((Op::Not, [inner, ..])) = self.parts(condition) {
            let inner = self.settled(inner).known();
            return inner.map_or(condition, |bit| Wire::bool(bit == 0));
        }
        match self.branches.get(&value) {
            Some(&(yes, _)) if self.dominance.dominates(yes, self.block) => Wire::TRUE,
            Some(&(_, no)) if self.dominance.dominates(no, self.block) => Wire::FALSE,
            _ => condition,
        }
    }

    /// If `a` and `b` are the two arms of one branch and hold only a few cheap operations, undoes
    /// the branch and gives the condition under which `a` was taken.
    pub fn undo_branch(&mut self, a: Block, b: Block) -> Option<Wire> {
        const MOST_OPERATIONS: usize = 12;
        let parent = self.dominance.parent(a);
        let function = &self.function;
        let [first, second] = &function.blocks[parent].exits[..] else {
            return None;
        };
        let targets = (first.target, second.target);
        let (to_a, to_b) = (Target::Block(a), Target::Block(b));
        let cheap = |block: Block| {
            let body = &function.blocks[block].body;
            let cheap = |value: &Value| match function.def(*value) {
                Def::Op(op, _) => !matches!(op, Op::Mul | Op::Div | Op::Rem),
                _ => false,
            };
            body.len() <= MOST_OPERATIONS && body.iter().all(cheap)
        };
        if (targets != (to_a, to_b) && targets != (to_b, to_a)) || !cheap(a) || !cheap(b) {
            return None;
        }
        let condition = self.wire(first.guard);
        self.function.blocks[parent].exits.clear();
        for arm in [a, b] {
            for value in std::mem::take(&mut self.function.blocks[arm].body) {
                self.facts[value].block = parent;
                self.function.blocks[parent].body.push(value);
            }
        }
        self.block = parent;
        Some(match targets.0 == to_a {
            true => condition,
            false => self.not(condition),
        })
    }

    /// Ends `block` with a failed check.
    pub fn panic(&mut self, block: Block, message: &str, debug_only: bool) {
        let checks = &mut self.function.checks;
        let key = (message.to_owned(), self.pos);
        let number = *self.checks.entry(key).or_insert_with(|| {
            checks.push(PanicCheck {
                message: message.to_owned(),
                pos: self.pos,
                debug_only,
            });
            checks.len()
        });
        // Wider than its port until `tidy` has numbered the checks that remain.
        let number = Wire::Const(number as u128, 2 * PANIC_WIDTH);
        self.leave(block, Target::Panic, &[number]);
    }

    pub fn begin_loop(&mut self, count: u64) -> Counted {
        let header = self.new_header();
        self.function.blocks[header].header = Some(LoopInfo {
            pos: self.pos,
            ..LoopInfo::default()
        });
        self.leave(self.block, Target::Block(header), &[Wire::usize(0)]);
        self.block = header;
        let index = self.param(header, 64);
        let more = self.less(index, Wire::usize(count), false);
        let (body, after) = self.branch(more);
        self.block = body;
        Counted {
            index,
            header,
            after,
        }
    }

    pub fn end_loop(&mut self, counted: Counted) {
        let next = self.add(counted.index, Wire::usize(1));
        self.leave(self.block, Target::Block(counted.header), &[next]);
        self.block = counted.after;
    }
}
