//! Bounds on the cycles of a call.
//!
//! A call takes the sum of the costs of its exits. `walk` follows every path that the scheduled
//! function may take, knowing the values that constants decide and nothing of the rest. It either
//! steps through a loop, or multiplies the cost of one pass by a count that `ranks` has proved.
//! Which of the two, and which values to follow, is advice. Bad advice gives a looser bound or
//! none.

mod program;
mod ranks;
mod strides;
mod walk;

pub use ranks::{Fall, Rank, Ranks};
pub use strides::Stride;

use crate::ir::{Block, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// How to walk a function.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// The headers of the loops that are stepped through.
    pub stepped: FxHashSet<Block>,
    /// The instructions that are worked out.
    pub followed: FxHashSet<Value>,
    /// Bits among those that, where they are unknown, are tried both ways.
    pub guessed: FxHashSet<Value>,
    /// The values that are remembered on entering each block.
    pub remembered: FxHashMap<Block, Vec<Value>>,
    /// The instructions that the walk may run.
    pub budget: u64,
}

/// What is proved of the time that a call takes, stalls on streams aside.
#[derive(Clone, Debug)]
pub struct Bound {
    cycles: Option<u64>,
    constant: bool,
    trips: FxHashMap<Block, u64>,
    passes: FxHashMap<Block, u64>,
}

impl Bound {
    /// No call takes longer, even if it panics.
    pub fn max_cycles(&self) -> Option<u64> {
        self.cycles
    }

    /// Whether all calls that return take equally long.
    pub fn is_constant(&self) -> bool {
        self.constant
    }

    /// The most passes through a loop's header for each time that the loop is entered.
    pub fn trips(&self, header: Block) -> Option<u64> {
        let both = [self.trips.get(&header), self.passes.get(&header)];
        both.into_iter().flatten().min().copied()
    }

    /// The most passes through a loop's header in a whole call.
    pub fn passes(&self, header: Block) -> Option<u64> {
        self.passes.get(&header).copied()
    }
}
