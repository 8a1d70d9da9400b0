//! The figures of each loop.

use super::limits::{Reason, explain};
use super::{Subject, counted, grouped};
use crate::analysis::{Loop, Loops};
use crate::diagnostic::Pos;
use crate::ir::{Block, Exit, Target};
use crate::schedule::Limit;
use rustc_hash::FxHashMap;

pub struct LoopReport {
    /// Counted from 1, outer loops first.
    pub number: usize,
    pub header: Block,
    pub pos: Pos,
    /// 0 for an outermost loop.
    pub nesting: u32,
    /// The blocks that are in this loop and in no inner one.
    pub blocks: Vec<Block>,
    /// Whether a trip can leave its header for other blocks of the loop.
    pub has_detours: bool,
    /// The interval and the depth, if its header is pipelined.
    pub pipeline: Option<(u32, u32)>,
    /// The fewest and the most cycles of a trip, without those of inner loops.
    pub trip: (u64, u64),
    /// How much longer than the others the last trip takes, if it is pipelined.
    pub drain: u64,
    /// The most trips each time that it is entered.
    pub trips: Option<u64>,
    /// The most cycles of a call that are spent here and in no inner loop.
    pub cycles: Option<u64>,
    pub reason: Reason,
}

impl LoopReport {
    pub fn pace(&self) -> String {
        match (self.pipeline, self.trip) {
            (Some((interval, _)), _) => format!("{} a trip", counted(interval, "cycle")),
            (None, (least, most)) if least == most => format!("{} a trip", counted(most, "cycle")),
            (None, (least, most)) => {
                format!("{} to {} a trip", grouped(least), counted(most, "cycle"))
            }
        }
    }

    /// Its interval, depth, trips and cycles.
    pub fn figures(&self) -> String {
        let pace = match self.pipeline {
            Some((interval, depth)) if self.has_detours => format!(
                "interval {interval}, depth {depth}, but up to {} of its own for a trip that leaves the pipeline",
                counted(self.trip.1, "cycle")
            ),
            Some((interval, depth)) => format!("interval {interval}, depth {depth}"),
            None => format!("not pipelined, {} of its own", self.pace()),
        };
        let trips = self.trips.map_or("no bound on its trips".into(), |trips| {
            format!("up to {}", counted(trips, "trip"))
        });
        let cycles = self.cycles.map_or(String::new(), |cycles| {
            format!(", up to {} of a call", counted(cycles, "cycle"))
        });
        format!("{pace}, {trips}{cycles}")
    }
}

pub fn loops(subject: &Subject) -> Vec<LoopReport> {
    let nest = Loops::new(subject.function(), subject.cfg());
    let plans = subject.design.plan().loops.iter();
    let limits: FxHashMap<Block, &Limit> = plans.map(|plan| (plan.block, &plan.limit)).collect();
    let explained = |(number, found): (usize, &Loop)| {
        let mut report = measure(subject, &nest, found, number);
        report.reason = explain(subject, found, &report, limits.get(&found.header).copied());
        report
    };
    (1..).zip(nest.all()).map(explained).collect()
}

/// The loop to look at first: the one with the most cycles, or else the slowest trips.
pub fn slowest(loops: &[LoopReport]) -> Option<&LoopReport> {
    let weight = |report: &&LoopReport| (report.cycles, report.pipeline.map(|pipeline| pipeline.0));
    let worst = loops.iter().rev().max_by_key(weight)?;
    let unbounded = loops.iter().rev().filter(|report| report.cycles.is_none());
    let pace = |report: &LoopReport| report.pipeline.map_or(0, |pipeline| pipeline.0);
    Some(
        unbounded
            .max_by_key(weight)
            .filter(|report| pace(report) > pace(worst))
            .unwrap_or(worst),
    )
}

fn measure(subject: &Subject, nest: &Loops, found: &Loop, number: usize) -> LoopReport {
    let (header, data) = (found.header, &subject.function().blocks[found.header]);
    let timing = &subject.schedule().blocks[header];
    let own = |&block: &Block| {
        nest.around(block)
            .is_some_and(|around| around.header == header)
    };
    let places = data
        .header
        .iter()
        .map(|info| info.pos)
        .chain(data.exits.iter().map(|exit| exit.pos));
    let mut report = LoopReport {
        number,
        header,
        pos: places
            .into_iter()
            .find(|pos| pos.line > 0)
            .unwrap_or(subject.function().pos),
        nesting: found.depth - 1,
        blocks: nest.blocks(found).iter().copied().filter(own).collect(),
        pipeline: timing.interval.map(|interval| (interval, timing.length)),
        has_detours: nest.blocks(found).len() > 1,
        trip: trip(subject, nest, found),
        trips: subject
            .trips(header)
            .map(|passes| passes.saturating_sub(tests_first(subject, nest, found).into())),
        drain: 0,
        cycles: None,
        reason: Reason::default(),
    };
    let entries = found
        .parent
        .map_or(Some(1), |parent| subject.passes(parent));
    report.drain = drain(subject, &report);
    report.cycles = subject.passes(header).map(|passes| {
        let entries = entries.unwrap_or(passes).min(passes);
        passes
            .saturating_mul(report.trip.1)
            .saturating_add(entries.saturating_mul(report.drain))
    });
    report
}

/// Whether a loop's last pass through its header only finds that there is no further trip.
fn tests_first(subject: &Subject, nest: &Loops, found: &Loop) -> bool {
    let leaves = |exit: &Exit| nest.ends(found, exit);
    let rest = &nest.blocks(found)[1..];
    let repeats = subject.function().blocks[found.header]
        .successors()
        .any(|next| next == found.header);
    !repeats
        && !rest
            .iter()
            .any(|&block| subject.function().blocks[block].exits.iter().any(leaves))
}

fn drain(subject: &Subject, report: &LoopReport) -> u64 {
    let exits = subject.function().blocks[report.header]
        .exits
        .iter()
        .enumerate();
    let onward = exits.filter(|(_, exit)| exit.target != Target::Panic && !report.has_detours);
    let longest = onward
        .map(|(index, _)| subject.schedule().cost(report.header, index))
        .max();
    u64::from(longest.unwrap_or(0)).saturating_sub(report.trip.1)
}

/// The shortest and longest ways round a loop, on which inner loops cost nothing.
fn trip(subject: &Subject, nest: &Loops, found: &Loop) -> (u64, u64) {
    let widen = |range: &mut (u64, u64), (least, most): (u64, u64)| {
        *range = (range.0.min(least), range.1.max(most))
    };
    let mut reached: FxHashMap<Block, (u64, u64)> = FxHashMap::from_iter([(found.header, (0, 0))]);
    let mut round = (u64::MAX, 0);
    for &block in nest.blocks(found) {
        let Some(&(least, most)) = reached.get(&block) else {
            continue;
        };
        let own = nest
            .around(block)
            .is_some_and(|around| around.header == found.header);
        for (index, exit) in subject.function().blocks[block].exits.iter().enumerate() {
            let cost = if own {
                subject.schedule().cost(block, index).into()
            } else {
                0
            };
            let range = (least + cost, most + cost);
            match exit.target {
                Target::Block(next) if next == found.header => widen(&mut round, range),
                Target::Block(next) => widen(reached.entry(next).or_insert(range), range),
                Target::Return | Target::Panic => {}
            }
        }
    }
    (round.0.min(round.1), round.1)
}
