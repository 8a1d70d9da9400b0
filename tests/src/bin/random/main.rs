//! Compiles random programs and compares every level with rustc's build of them.

mod compare;
mod forms;
mod program;
mod rustc;
mod shrink;
mod wire;
mod write;

use compare::{Fault, Kind, Level, judge};
use hls_core::model::sim;
use program::Program;
use rustc::Scratch;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

const USAGE: &str = "usage: random [--first SEED] [--count N] [--proved N] [--emitted N] [--icarus N] [--shrink N] [--out DIR]

Every program is lowered and interpreted. `--proved`, `--emitted` and `--icarus` take every Nth on
to that level (0: none; by default 1, 1 and 50). Of each kind of failure, the first `--shrink`
(by default 1) are made small. Every failure is written to DIR as a test.";

/// How many programs rustc builds at once.
const BATCH: u64 = 50;

struct Settings {
    first: u64,
    count: u64,
    every: [u64; 3],
    shrink: u64,
    out: PathBuf,
}

impl Settings {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Option<Self> {
        let out = env::current_exe().ok()?.with_file_name("random-programs");
        let mut settings = Self {
            first: 0,
            count: 1000,
            every: [1, 1, 50],
            shrink: 1,
            out,
        };
        while let Some(name) = arguments.next() {
            let value = arguments.next()?;
            match name.as_str() {
                "--first" => settings.first = value.parse().ok()?,
                "--count" => settings.count = value.parse().ok()?,
                "--proved" => settings.every[0] = value.parse().ok()?,
                "--emitted" => settings.every[1] = value.parse().ok()?,
                "--icarus" => settings.every[2] = value.parse().ok()?,
                "--shrink" => settings.shrink = value.parse().ok()?,
                "--out" => settings.out = value.into(),
                _ => return None,
            }
        }
        Some(settings)
    }

    fn level(&self, program: &Program) -> Level {
        let levels = [Level::Proved, Level::Emitted, Level::Icarus]
            .into_iter()
            .zip(self.every);
        let due = levels.take_while(|&(_, every)| program.seed.checked_rem(every) == Some(0));
        due.last().map_or(Level::Front, |(level, _)| level)
    }
}

#[derive(Default)]
struct Tally {
    levels: BTreeMap<Level, usize>,
    statements: Vec<usize>,
    calls: usize,
    returned: usize,
    failures: BTreeMap<(Kind, String), Vec<u64>>,
}

impl Tally {
    fn print(&mut self) {
        self.statements.sort_unstable();
        let median = self.statements.get(self.statements.len() / 2).unwrap_or(&0);
        println!(
            "{} programs, of {median} statements at the median",
            self.statements.len()
        );
        println!("{} of {} calls returned", self.returned, self.calls);
        for (level, count) in &self.levels {
            println!("{count} passed up to {level:?}");
        }
        for ((kind, place), seeds) in &self.failures {
            println!(
                "{} {kind:?}: {place}; seeds {:?}",
                seeds.len(),
                &seeds[..seeds.len().min(8)]
            );
        }
    }
}

fn main() -> ExitCode {
    let Some(settings) = Settings::parse(env::args().skip(1)) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    let mut tally = hls_core::on_large_stack(|| campaign(&settings));
    tally.print();
    let count = |wanted: fn(Kind) -> bool| -> u64 {
        let failures = tally.failures.iter().filter(|((kind, _), _)| wanted(*kind));
        failures.map(|(_, seeds)| seeds.len() as u64).sum()
    };
    // A few programs may meet a stated limit or a proof's budget.
    let is_good =
        count(|kind| kind <= Kind::Crash) == 0 && count(|_| true) * 100 < settings.count.max(1);
    if is_good {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn campaign(settings: &Settings) -> Tally {
    let scratch = Scratch::new(&settings.out.join("scratch"));
    let mut tally = Tally::default();
    let seeds: Vec<u64> = (settings.first..).take(settings.count as usize).collect();
    for seeds in seeds.chunk_by(|a, b| a / BATCH == b / BATCH) {
        let checks_overflow = seeds[0] / BATCH % 8 == 7;
        let programs: Vec<Program> = seeds
            .iter()
            .map(|&seed| write::program(seed, checks_overflow))
            .collect();
        let verdicts = judge(&scratch, &programs, |program| settings.level(program));
        for (program, verdict) in programs.into_iter().zip(verdicts) {
            tally.statements.push(program.statements());
            match verdict {
                Ok(passed) => {
                    *tally.levels.entry(settings.level(&program)).or_default() += 1;
                    tally.calls += passed.outcomes.len();
                    let returned = |outcome: &&sim::Outcome| {
                        matches!(outcome.ending, sim::Ending::Returned(_))
                    };
                    tally.returned += passed.outcomes.iter().filter(returned).count();
                }
                Err(fault) => {
                    let alike = tally
                        .failures
                        .entry((fault.kind, fault.place.clone()))
                        .or_default();
                    alike.push(program.seed);
                    let shrinks =
                        alike.len() as u64 <= settings.shrink && fault.kind != Kind::Invalid;
                    keep(settings, &scratch, program, fault, shrinks);
                }
            }
        }
        eprintln!(
            "up to seed {}: {} kinds of failure",
            seeds[seeds.len() - 1],
            tally.failures.len()
        );
    }
    tally
}

/// Writes a failure as a file whose generated test, or whose build, shows it.
fn keep(
    settings: &Settings,
    scratch: &Scratch,
    mut program: Program,
    mut fault: Fault,
    shrinks: bool,
) {
    let level = match fault.place.as_str() {
        "front end" => Level::Front,
        "emitted code" | "Icarus" => settings.level(&program),
        _ => settings.level(&program).min(Level::Proved),
    };
    if shrinks {
        program = shrink::shrink(program, |smaller| {
            let verdicts = judge(scratch, smaller, |_| level).into_iter();
            verdicts
                .map(|verdict| verdict.is_err_and(|other| other.signature() == fault.signature()))
                .collect()
        });
        fault = judge(scratch, std::slice::from_ref(&program), |_| level)
            .remove(0)
            .err()
            .unwrap_or(fault);
    }
    let notes: String = fault
        .details
        .lines()
        .map(|line| format!("// {line}\n"))
        .collect();
    let path = settings.out.join(format!("seed_{}.rs", program.seed));
    let text = format!(
        "{}\n// {:?}: {}\n{notes}",
        program.source(),
        fault.kind,
        fault.place
    );
    fs::write(&path, text).expect("the output directory can be written");
    eprintln!("{:?}: {}: {}", fault.kind, fault.place, path.display());
}
