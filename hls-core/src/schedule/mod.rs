//! Decides the cycle, port and operator of every instruction. Not trusted.

mod bind;
mod estimate;
mod explain;
mod graph;
mod margin;
mod memory;
mod modulo;
mod place;
mod plan;
mod random;
mod resources;
mod table;
mod tidy;
mod trips;

pub use plan::{Estimate, Limit, LoopPlan, Plan};
pub use random::{random, with_fault};

use crate::check::Facts;
use crate::check::schedule::{Effort, Questions};
use crate::device::{self, Picos};
use crate::diagnostic::Diagnostic;
use crate::ir::{Block, BlockSchedule, Cfg, Function, Schedule, Slot, Target, Value, live_out};
use crate::options::{Calls, Options};
use graph::Graph;
use index_vec::{IndexVec, index_vec};
use modulo::Pipeliner;
use place::{Crowded, Placement, Placer};
use random::Dice;
use resources::Resources;
use rustc_hash::FxHashSet;
use table::Overlap;

/// Schedules `function`, about which `facts` are proved, as fast as the options allow.
pub fn schedule(function: &Function, facts: &Facts, options: &Options) -> Result<Plan, Diagnostic> {
    let setting = Setting::new(function, facts, options, Dice::NONE);
    explain::no_division_is_left(&setting)?;
    let resources = setting.resources();
    explain::operators_meet_clock(&setting, &resources)?;
    setting.plan(resources)
}

/// What stays the same while a function is scheduled.
struct Setting<'a> {
    function: &'a Function,
    facts: &'a Facts,
    options: &'a Options,
    cfg: Cfg,
    /// See [`live_out`].
    beyond: IndexVec<Block, Vec<Vec<Value>>>,
    /// How many exits return.
    returns: usize,
    budget: Picos,
    dice: Dice,
}

/// A block that has its cycles.
struct Placed {
    graph: Graph,
    placement: Placement,
    /// For each node, the time that its users in the same cycle need after it.
    tails: Vec<Picos>,
}

impl<'a> Setting<'a> {
    fn new(function: &'a Function, facts: &'a Facts, options: &'a Options, dice: Dice) -> Self {
        let cfg = Cfg::new(function);
        let exits = cfg.order.iter().flat_map(|&b| &function.blocks[b].exits);
        Self {
            function,
            facts,
            options,
            beyond: live_out(function, &cfg),
            returns: exits.filter(|exit| exit.target == Target::Return).count(),
            budget: match function.interface.calls {
                Calls::Combinational => Picos::MAX / 2,
                _ => device::budget(options.clock_mhz),
            },
            cfg,
            dice,
        }
    }

    fn instructions(&self) -> impl Iterator<Item = Value> {
        self.function.instructions(&self.cfg.order)
    }

    fn resources(&self) -> Resources {
        Resources::new(self.function, &self.cfg, self.options)
    }

    fn placer<'b>(&'b self, graph: &'b Graph, resources: &'b Resources) -> Placer<'b> {
        Placer {
            function: self.function,
            graph,
            resources,
            budget: self.budget,
            dice: self.dice,
        }
    }

    fn plan(&self, mut resources: Resources) -> Result<Plan, Diagnostic> {
        let mut questions = Questions::new(self.function, self.facts, Effort::Quick);

        let graphs: Vec<Graph> = (self.cfg.order.iter())
            .map(|&block| Graph::new(self, &resources, block, &mut questions))
            .collect();
        memory::choose_ports(self, &graphs, &mut resources, &mut questions);
        let (mut blocks, mut loops) = (Vec::new(), Vec::new());
        let mut strays = FxHashSet::default();
        for graph in graphs {
            let placer = self.placer(&graph, &resources);
            let mut placement = match graph.carried {
                Some(_) => self.pipeline(placer, &mut questions, &mut loops)?,
                None => self
                    .straight(placer)
                    .map_err(|crowded| explain::crowded(self, placer, crowded.pool))?,
            };
            tidy::close_exits(self, &graph, &mut placement, &mut questions);
            let placer = margin::widen(self, placer, &mut placement, &mut questions);
            let tails = tidy::shorten_lifetimes(placer, &mut placement);
            memory::note_strays(placer, &placement, &mut questions, &mut strays);
            blocks.push(Placed {
                graph,
                placement,
                tails,
            });
        }
        let mut schedule = self.cycles(&blocks);
        memory::bind(self.function, &resources, &strays, &blocks, &mut schedule);
        bind::operators(self, &resources, &blocks, &mut schedule);
        Ok(Plan {
            estimate: estimate::estimate(self, &resources, &blocks, &schedule),
            schedule,
            loops,
        })
    }

    fn straight(&self, placer: Placer) -> Result<Placement, Crowded> {
        match self.function.interface.calls {
            Calls::Sequential => placer.place(Overlap::Never, &placer.no_floors()),
            Calls::Combinational => placer.place(Overlap::AtLeast(1), &placer.no_floors()),
            Calls::Every(every) => placer.place_calls(every),
        }
    }

    fn pipeline(
        &self,
        placer: Placer,
        questions: &mut Questions,
        loops: &mut Vec<LoopPlan>,
    ) -> Result<Placement, Diagnostic> {
        let block = placer.graph.block;
        if let Some(pool) = placer.graph.pool_without_ports(placer.resources) {
            return Err(explain::crowded(self, placer, pool));
        }
        let info = self.function.blocks[block].header.unwrap_or_default();
        let least = info.interval.unwrap_or(1).max(1) + self.dice.roll(block.index(), 5) / 3;
        let (placement, obstacle) = Pipeliner::new(placer, questions).fastest(least);
        let interval = placement.interval.unwrap_or(1);
        let limit = match obstacle {
            Some(obstacle) if interval > least || info.interval.is_none() => {
                explain::limit(placer, &obstacle)
            }
            _ if interval == 1 => Limit::Nothing,
            _ => Limit::Hint,
        };
        if info.interval.is_some() && interval > least && self.dice == Dice::NONE {
            return Err(explain::hint_unmet(self.function, info, interval, &limit));
        }
        loops.push(LoopPlan { block, limit });
        Ok(placement)
    }

    /// The schedule, as yet without ports and operators.
    fn cycles(&self, blocks: &[Placed]) -> Schedule {
        let function = self.function;
        let mut schedule = Schedule {
            slots: index_vec![Slot::default(); function.values.len()],
            blocks: index_vec![BlockSchedule::default(); function.blocks.len()],
            memories: IndexVec::new(),
        };
        for placed in blocks {
            let (graph, placement) = (&placed.graph, &placed.placement);
            let mut length = placement.interval.unwrap_or(1);
            for (index, node) in graph.nodes.iter().enumerate() {
                length = length.max(placement.ready(graph, index) + 1);
                for &value in &node.values {
                    schedule.slots[value].cycle = placement.cycles[index];
                }
            }
            for param in 0..graph.carried.as_ref().map_or(0, Vec::len) {
                length = length.max(placement.cycles[param] + placement.interval.unwrap_or(1));
            }
            schedule.blocks[graph.block] = BlockSchedule {
                interval: placement.interval,
                exits: graph.exits.iter().map(|&e| placement.cycles[e]).collect(),
                length,
            };
        }
        schedule
    }
}

/// The least number from `first` on for which `attempt` gives something, if success is monotonic;
/// and in any case one that works. The last attempt that fails is at the number before it.
fn least_that_works<T>(first: u32, mut attempt: impl FnMut(u32) -> Option<T>) -> Option<(u32, T)> {
    let (mut low, mut number) = (first, first);
    let mut found = loop {
        match attempt(number) {
            Some(outcome) => break (number, outcome),
            None if number > first.saturating_add(1 << 24) => return None,
            None => (low, number) = (number + 1, number.checked_add((number - first).max(2) / 2)?),
        }
    };
    while low < found.0 {
        let middle = low.midpoint(found.0);
        match attempt(middle) {
            Some(outcome) => found = (middle, outcome),
            None => low = middle + 1,
        }
    }
    Some(found)
}
