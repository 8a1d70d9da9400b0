//! What the scheduler hands on: the schedule, and what the report says about it.

use crate::device::Area;
use crate::diagnostic::Pos;
use crate::ir::{Block, Mem, Schedule};

/// A schedule with its reasons and estimates. Only the schedule is checked.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub schedule: Schedule,
    /// One for each pipelined block, in reverse postorder.
    pub loops: Vec<LoopPlan>,
    pub estimate: Estimate,
}

/// Why a pipelined block has its interval.
#[derive(Clone, Debug)]
pub struct LoopPlan {
    pub block: Block,
    pub limit: Limit,
}

/// What keeps a loop from a shorter interval.
#[derive(Clone, Debug, PartialEq)]
pub enum Limit {
    /// The interval is 1.
    Nothing,
    /// `hint::ii` asks for it.
    Hint,
    /// An iteration needs a result of an earlier one, through the operations at `places`.
    Recurrence {
        /// The variables that carry it, where they have names.
        variables: Vec<String>,
        /// The memory that carries it, if two of its accesses may meet.
        memory: Option<Mem>,
        /// An iteration's effects wait to learn whether the one before ends the loop.
        exit: bool,
        places: Vec<Pos>,
    },
    /// An iteration makes more accesses than the memory's ports take in fewer cycles.
    Ports {
        memory: Mem,
        accesses: u32,
        ports: u32,
        places: Vec<Pos>,
    },
    /// An iteration has more multiplications than the multipliers take in fewer cycles.
    Multipliers {
        operations: u32,
        units: u32,
        places: Vec<Pos>,
    },
}

/// What place-and-route is expected to give.
#[derive(Clone, Debug, Default)]
pub struct Estimate {
    pub clock_mhz: f64,
    /// Where the slowest path ends.
    pub slowest: Pos,
    /// Without the caller's RAMs.
    pub area: Area,
    /// Multipliers built, after sharing.
    pub multipliers: u32,
}
