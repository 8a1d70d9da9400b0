//! Puts into words what limits a loop, and what to try.

use super::{Subject, counted};
use crate::diagnostic::Pos;
use crate::ir::{Mem, MemoryKind};
use crate::schedule::Limit;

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
    pub fn new(
        label: impl Into<String>,
        cause: impl Into<String>,
        advice: impl Into<String>,
    ) -> Self {
        Self {
            label: label.into(),
            cause: cause.into(),
            advice: advice.into(),
            places: Vec::new(),
        }
    }

    pub fn at(mut self, places: &[Pos]) -> Self {
        let lines = places.iter().filter(|pos| pos.line > 0);
        self.places = lines.map(|&pos| Pos { column: 0, ..pos }).collect();
        self.places.sort();
        self.places.dedup();
        self
    }
}

/// Why a pipelined loop has its interval; `None` if that is 1.
pub fn reason(subject: &Subject, limit: &Limit, interval: u32) -> Option<Reason> {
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
