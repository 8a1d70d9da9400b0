//! The figures of each loop.

use super::limits::{Reason, reason};
use super::{Subject, counted, grouped};
use crate::analysis::{Loop, Loops};
use crate::diagnostic::Pos;
use crate::ir::{Block, Exit, LoopInfo, Mem, Memory, MemoryKind, Target};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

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
    let nest = Loops::new(subject.function(), subject.scheduled.chain().cfg());
    let reports = nest
        .all()
        .enumerate()
        .map(|(index, found)| report(subject, &nest, found, index + 1));
    reports.collect()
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

fn report(subject: &Subject, nest: &Loops, found: &Loop, number: usize) -> LoopReport {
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
        cycles: None,
        reason: Reason::default(),
    };
    let entries = found
        .parent
        .map_or(Some(1), |parent| subject.passes(parent));
    let drain = drain(subject, &report);
    report.cycles = subject.passes(header).map(|passes| {
        let entries = entries.unwrap_or(passes).min(passes);
        passes
            .saturating_mul(report.trip.1)
            .saturating_add(entries.saturating_mul(drain))
    });
    let limit = subject.plan.loops.iter().find(|plan| plan.block == header);
    let limit = limit
        .zip(timing.interval)
        .and_then(|(plan, interval)| reason(subject, &plan.limit, interval));
    report.reason = limit.unwrap_or_else(|| unlimited(subject, found, &report, drain));
    // The loop's own line is shown anyway, and code that passes add is put on it.
    let elsewhere = |pos: &Pos| (pos.file, pos.line) != (report.pos.file, report.pos.line);
    if report.reason.places.iter().any(elsewhere) {
        report.reason.places.retain(elsewhere);
    }
    report
}

/// Whether a loop's last pass through its header only finds that there is no further trip.
fn tests_first(subject: &Subject, nest: &Loops, found: &Loop) -> bool {
    let leaves = |exit: &Exit| match exit.target {
        Target::Block(next) => !nest.contains(found, next),
        Target::Return => true,
        Target::Panic => false,
    };
    let rest = &nest.blocks(found)[1..];
    let repeats = subject.function().blocks[found.header]
        .successors()
        .any(|next| next == found.header);
    !repeats
        && !rest
            .iter()
            .any(|&block| subject.function().blocks[block].exits.iter().any(leaves))
}

/// How much longer than the others the last trip of a pipelined loop takes.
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

/// What is left to say of a loop whose interval nothing holds back.
fn unlimited(subject: &Subject, found: &Loop, report: &LoopReport, drain: u64) -> Reason {
    let info = subject.function().blocks[report.header].header;
    if info.is_some_and(|info| info.divider) {
        return Reason::new(
            "a division",
            "A division or a remainder finds a few bits of its result in each trip, and all else waits for it.",
            "Divide by a constant, use narrower types, or move the division out of the loops around it.",
        );
    }
    if report.pipeline.is_none() {
        return unpipelined(subject, found, report);
    }
    let mut cause = "It already starts a trip in every cycle, ".to_string();
    cause += &match (report.trips, subject.passes(report.header)) {
        (Some(trips), Some(passes)) if passes > trips => format!(
            "but the loops around it run it again and again, for up to {} in a call",
            counted(passes, "trip")
        ),
        (Some(trips), _) => format!("but it makes up to {}", counted(trips, "trip")),
        (None, _) => "so its time is its number of trips".into(),
    };
    if drain > 0 {
        cause += &format!(". Its last trip takes {} more", counted(drain, "cycle"));
    }
    match report.trips {
        Some(_) => Reason::new("its trips", cause + ".", widening(subject, report.header)),
        None => Reason::new(
            "data-dependent trips",
            cause + ". Its trips depend on the data, and no bound on them was proved.",
            "Use an algorithm with fewer steps. To get a bound, use `for` over a range, or `assert!` a limit before the loop.",
        ),
    }
}

/// How a loop that starts a trip in every cycle could do more.
fn widening(subject: &Subject, block: Block) -> String {
    let function = subject.function();
    let mut ports: BTreeMap<Mem, BTreeSet<u32>> = BTreeMap::new();
    for &value in &function.blocks[block].body {
        if let Some((mem, ..)) = function.def(value).access() {
            ports
                .entry(mem)
                .or_default()
                .insert(subject.schedule().slots[value].port);
        }
    }
    let memories = ports
        .into_iter()
        .map(|(mem, used)| (&function.memories[mem], used.len()));
    let full = memories.filter(|&(memory, used)| {
        memory.is_stream() || (used > 1 && !matches!(memory.kind, MemoryKind::Rom(_)))
    });
    match full
        .map(|found| found.0)
        .min_by_key(|memory| memory.kind == MemoryKind::Local)
    {
        None => "Do more in each trip, with `hint::unroll(n)`.".into(),
        Some(memory) if memory.is_stream() => format!(
            "`{}` carries one beat a cycle. To go faster, put several values into each beat.",
            memory.name
        ),
        Some(Memory {
            name,
            kind: MemoryKind::Local,
            ..
        }) => {
            format!(
                "Do more in each trip, with `hint::unroll(n)`, and give `{name}` more ports, with `hint::partition`."
            )
        }
        Some(Memory { name, .. }) => format!(
            "Both ports of `{name}` are busy in every cycle, so unrolling alone gains nothing. Give it wider \
             elements, or split it into several arrays, and then do more in each trip."
        ),
    }
}

fn unpipelined(subject: &Subject, found: &Loop, report: &LoopReport) -> Reason {
    let blocks = &subject.function().blocks;
    let inner: Vec<LoopInfo> = found
        .children
        .iter()
        .filter_map(|&child| blocks[child].header)
        .collect();
    let places: Vec<Pos> = inner.iter().map(|info| info.pos).collect();
    let waits = format!(
        "so a trip must end before the next begins. Its own steps take {}.",
        report.pace()
    );
    if found.children.is_empty() {
        let exits = report
            .blocks
            .iter()
            .filter(|&&block| blocks[block].exits.len() > 1);
        let branches: Vec<Pos> = exits.map(|&block| blocks[block].exits[0].pos).collect();
        let cause = format!("Its branches were not merged into one schedule, {waits}");
        return Reason::new(
            "its branches",
            cause,
            "Make the arms of its branches fewer or smaller.",
        )
        .at(&branches);
    }
    if inner.iter().all(|info| info.divider) {
        let cause = format!("It holds a division, which is a loop of its own, {waits}");
        let advice = "Divide by a constant, or move the division out of this loop.";
        return Reason::new("a division", cause, advice).at(&places);
    }
    let cause = format!(
        "It holds {}, {waits}",
        counted(found.children.len() as u64, "inner loop")
    );
    let advice = "If an inner loop is short, start it with `hint::unroll_fully()`, so that this one is pipelined.";
    Reason::new("inner loops", cause, advice).at(&places)
}
