//! A schedule as data, and the machine that it describes.
//!
//! A *pass* through a block is a token that is at cycle 0, 1, 2, … of that block on successive
//! clock edges. The entry block's cycle 0 is the call's first cycle. An operation is
//! combinational within its cycle. A load presents its address in its cycle, and its result is
//! ready in the next. A store takes effect at the end of its cycle. A token that takes an exit
//! does so at the end of the exit's cycle; the next block's cycle 0 follows at once, and for
//! `Return` and `Panic` that very cycle has `ap_done` high. Whatever a token has not done by then
//! is left undone.
//!
//! In a pipelined block, exit 0 leads back to the block, and its cycle is the *decision*. The next
//! token is at cycle 0 when this one is at cycle `interval`, and this one runs on to the last
//! cycle. If the decision is before cycle `interval`, the next token starts only if exit 0 is
//! taken. Otherwise it starts on speculation, and a token that does not take exit 0 removes all
//! younger ones at the end of its decision cycle. No other exit is before the decision; taking
//! one removes every token of the block. Another exit may also lead back to the block, which then
//! starts afresh.
//!
//! The loads that look at a beat and the store that takes it are in one cycle. A token whose stream
//! is not ready waits, and so do all younger ones; the cycles here are those without such stalls.

use super::{Block, Def, Function, Mem, Value};
use crate::options::Calls;
use index_vec::IndexVec;

index_vec::define_index_type! {
    /// An operator that several operations of one [`super::Op`] take turns on.
    pub struct Unit = u32;
}

/// When and where a value is computed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slot {
    /// The cycle within its block.
    ///
    /// For a parameter, the first cycle in which it may be read, which is 0 unless the block is
    /// pipelined. There, exit 0's argument is ready by `cycle + interval`; if only then, the
    /// parameter is a *bypass*: a wire from the older token and not a register.
    pub cycle: u32,
    /// For a load or store: which of its memory's ports. Loads of one address value, under one
    /// guard value and in one cycle, may have the same.
    pub port: u32,
    /// For an operation: the operator that it shares, if any. Its sharers may differ in width.
    pub unit: Option<Unit>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlockSchedule {
    /// The initiation interval, if the block is pipelined.
    pub interval: Option<u32>,
    /// The cycle of each exit. Its guard and those of all exits before it are ready by then, and
    /// so are its arguments and all values used beyond it (but see [`Slot::cycle`] for exit 0 of a
    /// pipelined block).
    pub exits: Vec<u32>,
    /// One more than the last cycle in which anything happens; at least `interval`.
    pub length: u32,
}

/// What one port of a memory can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryPort {
    pub reads: bool,
    pub writes: bool,
}

/// How a memory is built. A read of an address that is being written gives garbage, and no two
/// ports write one address at once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MemoryPlan {
    /// An argument has exactly two. A memory that nothing accesses has none, and is not built.
    pub ports: Vec<MemoryPort>,
    /// The words built: the memory's own, or, for a local or ROM with an address that is not
    /// proved to be below them, one for every address.
    pub words: u64,
}

/// The schedule of a whole function.
///
/// With `comb` or `ii = n` the function is its entry block alone, with no `interval`, and all its
/// exits are in its last cycle. With `ii = n`, tokens follow one another at any distance of `n` or
/// more, and an argument port can be read only in the first `n` cycles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schedule {
    pub slots: IndexVec<Value, Slot>,
    pub blocks: IndexVec<Block, BlockSchedule>,
    pub memories: IndexVec<Mem, MemoryPlan>,
}

impl Schedule {
    /// The first cycle of its own block in which `value` can be used.
    pub fn ready(&self, function: &Function, value: Value) -> u32 {
        let clocked = function.interface.calls != Calls::Combinational;
        let waits = clocked && matches!(function.def(value), Def::Load { .. });
        self.slots[value].cycle + u32::from(waits)
    }

    /// The cycles that a call spends on a pass through `block` that takes this exit.
    pub fn cost(&self, block: Block, exit: usize) -> u32 {
        match self.blocks[block].interval {
            Some(interval) if exit == 0 => interval,
            _ => self.blocks[block].exits[exit] + 1,
        }
    }
}
