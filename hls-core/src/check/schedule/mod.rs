//! Checks a schedule as data: the machine of [`crate::ir::Schedule`] does what the function does.
//!
//! The argument is by induction over clock cycles. Every operand is ready when it is read, and
//! every exit is decided from the guards that the function looks at (`timing`), so a token holds
//! the values of its pass as long as its loads do. No port or operator has two uses at once
//! (`turns`). Two accesses that may touch one word, one of them a store, keep their order and are
//! in different cycles, within a pass and across passes; so each load gets the word that it gets
//! in sequence. A token that may still be removed has no effect, and an exit leaves nothing undone
//! that could be seen later (`effects`).

mod effects;
mod questions;
mod timing;
mod turns;

pub use effects::wait_for;
pub use questions::{Effort, Questions};

use super::{Chain, Facts, Refusal};
use crate::ir::{Block, BlockData, BlockSchedule, Function, Schedule, Value, live_out};
use std::sync::Arc;

/// A function and a schedule that is proved to compute it.
#[derive(Clone, Debug)]
pub struct Scheduled {
    chain: Arc<Chain>,
    schedule: Schedule,
}

impl Scheduled {
    pub fn new(chain: impl Into<Arc<Chain>>, schedule: Schedule) -> Result<Self, Refusal> {
        let chain = chain.into();
        let (function, cfg) = (chain.function(), chain.cfg());
        let sizes_agree = schedule.slots.len() == function.values.len()
            && schedule.blocks.len() == function.blocks.len()
            && schedule.memories.len() == function.memories.len();
        if !sizes_agree {
            let message = "the schedule is not one of this function";
            return Err(Refusal::new(function.pos, message));
        }
        turns::memories(function, &schedule)?;
        let beyond = live_out(function, cfg);
        let mut questions = Questions::new(function, chain.facts(), Effort::Full);
        let mut units = turns::Units::default();
        for &block in &cfg.order {
            let view = View {
                function,
                schedule: &schedule,
                block,
                data: &function.blocks[block],
                timing: &schedule.blocks[block],
            };
            timing::check(view, &cfg.home, &beyond[block])?;
            turns::check(view, &mut units)?;
            effects::check(view, &mut questions)?;
        }
        Ok(Self { chain, schedule })
    }

    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    pub fn function(&self) -> &Function {
        self.chain.function()
    }

    pub fn facts(&self) -> &Facts {
        self.chain.facts()
    }

    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }
}

/// One block and its schedule.
#[derive(Clone, Copy)]
struct View<'a> {
    function: &'a Function,
    schedule: &'a Schedule,
    block: Block,
    data: &'a BlockData,
    timing: &'a BlockSchedule,
}

impl View<'_> {
    fn cycle(self, value: Value) -> u32 {
        self.schedule.slots[value].cycle
    }

    fn ready(self, value: Value) -> u32 {
        self.schedule.ready(self.function, value)
    }

    /// `value`, for a message.
    fn name(self, value: Value) -> String {
        let data = &self.function.values[value];
        match (data.def.access(), &data.name) {
            (Some((mem, ..)), _) => {
                let verb = if data.width == 0 {
                    "store to"
                } else {
                    "load from"
                };
                format!(
                    "the {verb} `{}` ({value})",
                    self.function.memories[mem].name
                )
            }
            (None, Some(name)) => format!("`{name}` ({value})"),
            (None, None) => value.to_string(),
        }
    }

    /// Refuses `value` unless `holds`.
    fn require(
        self,
        holds: bool,
        value: Value,
        flaw: impl FnOnce() -> String,
    ) -> Result<(), Refusal> {
        holds
            .then_some(())
            .ok_or_else(|| self.refuse(value, &flaw()))
    }

    fn refuse(self, value: Value, flaw: &str) -> Refusal {
        let (name, cycle) = (self.name(value), self.cycle(value));
        Refusal::new(
            self.function.values[value].pos,
            format!("{name}, in cycle {cycle} of {}, {flaw}", self.block),
        )
    }
}
