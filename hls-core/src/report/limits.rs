//! Puts into words what limits a loop, and what to try.

use super::loops::LoopReport;
use super::{Subject, counted};
use crate::analysis::Loop;
use crate::diagnostic::Pos;
use crate::ir::{Block, LoopInfo, Mem, Memory, MemoryKind};
use crate::schedule::Limit;
use std::collections::{BTreeMap, BTreeSet};

/// Text in backticks is code.
#[derive(Clone, Debug, Default)]
pub struct Reason {
    /// A few words, for a table.
    pub label: String,
    pub cause: String,
    pub advice: String,
    /// The lines involved, each once.
    pub places: Vec<Pos>,
}

impl Reason {
    fn new(label: impl Into<String>, cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            cause: cause.into(),
            advice: advice.into(),
            places: Vec::new(),
        }
    }

    fn at(mut self, places: &[Pos]) -> Self {
        let lines = places.iter().filter(|pos| pos.line > 0);
        self.places = lines.map(|pos| pos.line_start()).collect();
        self.places.sort();
        self.places.dedup();
        self
    }
}

/// `limit` is what the scheduler blames for the loop's interval.
pub fn explain(
    subject: &Subject,
    found: &Loop,
    report: &LoopReport,
    limit: Option<&Limit>,
) -> Reason {
    let mut reason = (limit.zip(report.pipeline))
        .and_then(|(limit, (interval, _))| limited(subject, limit, interval))
        .unwrap_or_else(|| unlimited(subject, found, report));
    // The loop's own line is shown anyway, and code that passes add is put on it.
    let elsewhere = |pos: &Pos| *pos != report.pos.line_start();
    if reason.places.iter().any(elsewhere) {
        reason.places.retain(elsewhere);
    }
    reason
}

/// Why a pipelined loop has its interval; `None` if that is 1.
fn limited(subject: &Subject, limit: &Limit, interval: u32) -> Option<Reason> {
    Some(match *limit {
        Limit::Nothing => return None,
        Limit::Hint => Reason::new(
            "`hint::ii`",
            format!("`hint::ii({interval})` asks for this interval."),
            "Remove the hint to get the shortest interval that works.",
        ),
        Limit::Recurrence {
            ref variables,
            memory,
            exit,
            ref places,
        } => recurrence(subject, variables, memory, exit, interval).at(places),
        Limit::Ports {
            memory,
            accesses,
            ports: available,
            ref places,
        } => ports(subject, memory, accesses, available).at(places),
        Limit::Multipliers {
            operations,
            units,
            ref places,
        } => Reason::new(
            "multipliers",
            format!(
                "Each trip has {}, which take turns on {}.",
                counted(operations, "multiplication"),
                counted(units, "multiplier")
            ),
            "Raise the option `multipliers`, or remove it.",
        )
        .at(places),
    })
}

fn recurrence(
    subject: &Subject,
    variables: &[String],
    memory: Option<Mem>,
    exit: bool,
    interval: u32,
) -> Reason {
    let names = match variables {
        [] => "a value".into(),
        _ => format!("`{}`", variables.join("`, `")),
    };
    let takes = format!(
        "At this clock, the chain from one trip to the next takes {}.",
        counted(interval, "cycle")
    );
    if let Some(memory) = memory {
        let name = &subject.function().memories[memory].name;
        return Reason::new(
            format!("recurrence through `{name}`"),
            format!(
                "A trip may touch a word of `{name}` that an earlier trip writes, so it waits for that write. {takes}"
            ),
            format!(
                "Keep the word that is being updated in a local variable and store it after the loop, or \
                 order the loops so that neighbouring trips use different words of `{name}`."
            ),
        );
    }
    if exit {
        return Reason::new(
            "recurrence through the exit test",
            format!(
                "A trip may not write or go on until the one before knows that it does not end the loop, by its test or by a panic. {takes}"
            ),
            "Make the test depend on less work, or prove the checks away: mask indices, or `assert!` their bounds before the loop.",
        );
    }
    Reason::new(
        format!("recurrence through {names}"),
        format!("A trip needs {names} from the one before. {takes}"),
        "Take work off that chain: narrow its types, compute what does not depend on it beforehand, or \
         interleave independent chains. A RAM read on the chain costs a cycle; a lower `clock_mhz` fits more logic into one.",
    )
}

fn ports(subject: &Subject, memory: Mem, accesses: u32, ports: u32) -> Reason {
    let memory = &subject.function().memories[memory];
    let name = &memory.name;
    if memory.is_stream() {
        return Reason::new(
            format!("the stream `{name}`"),
            format!(
                "Each trip moves up to {} on `{name}`, which carries one a cycle.",
                counted(accesses, "beat")
            ),
            "Put several values into one beat, as an array or a tuple.",
        );
    }
    let advice = match memory.kind {
        MemoryKind::Argument => format!(
            "An argument has two ports. Give `{name}` wider elements, split it into several arguments, or keep \
             words that the next trip needs in local variables."
        ),
        _ => format!(
            "Split it with `hint::partition(&{name}, n)`, or keep words that the next trip needs in local variables."
        ),
    };
    Reason::new(
        format!("ports of `{name}`"),
        format!(
            "Each trip makes {} to `{name}`, through {}.",
            counted(accesses, "access"),
            counted(ports, "port")
        ),
        advice,
    )
}

/// What is left to say of a loop whose interval nothing holds back.
fn unlimited(subject: &Subject, found: &Loop, report: &LoopReport) -> Reason {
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
    if report.drain > 0 {
        cause += &format!(
            ". Its last trip takes {} more",
            counted(report.drain, "cycle")
        );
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
