//! Runs programs at every level, and finds the first level that differs from rustc's build.

use super::program::{Program, TOP};
use super::rustc::{Scratch, Unit, software};
use hls_core::front::{self, Request};
use hls_core::ir::{self, Function, Schedule};
use hls_core::model::sim::{Bench, Call, Ending, Outcome, Simulator};
use hls_core::{Design, model};
use std::panic::{self, AssertUnwindSafe};

/// More blocks and cycles than any program takes.
const FUEL: u64 = 50_000_000;

/// How far a program is taken. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// The front end's output, interpreted.
    Front,
    /// The proved design: its cycle costs, and its Verilog as read back, interpreted.
    Proved,
    /// The model, the cycle model and the built-in simulator, as rustc builds them for a user.
    Emitted,
    Icarus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Wrong,
    Crash,
    Refused,
    LostPass,
    /// The generator's fault: rustc refuses the program.
    Invalid,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: Kind,
    /// The level or the step at fault.
    pub place: String,
    pub details: String,
}

impl Fault {
    fn new(kind: Kind, place: &str, details: impl ToString) -> Self {
        Self {
            kind,
            place: place.into(),
            details: details.to_string(),
        }
    }

    /// What stays the same while a program shrinks.
    pub fn signature(&self) -> (Kind, &str) {
        (self.kind, &self.place)
    }
}

/// What is known of a program that has passed so far.
pub struct Passed {
    /// The outcomes of its calls, with their cycles once there is a design.
    pub outcomes: Vec<Outcome>,
    design: Option<Design>,
}

/// Programs that agree on whether overflow panics, each with its level.
pub fn judge(
    scratch: &Scratch,
    programs: &[Program],
    level: impl Fn(&Program) -> Level,
) -> Vec<Result<Passed, Fault>> {
    let units: Vec<Unit> = programs.iter().map(software).collect();
    let expected = scratch.run(&units, programs.iter().any(Program::checks_overflow));
    let judged = programs.iter().zip(expected).map(|(program, expected)| {
        let expected = expected.map_err(|error| Fault::new(Kind::Invalid, "rustc", error))?;
        guarded(|| in_process(program, &expected, level(program)))
    });
    let mut verdicts: Vec<_> = judged.collect();

    let (mut indices, mut units) = (Vec::new(), Vec::new());
    for (index, program) in programs.iter().enumerate() {
        if let (
            Ok(Passed {
                design: Some(design),
                ..
            }),
            true,
        ) = (&verdicts[index], level(program) >= Level::Emitted)
        {
            indices.push(index);
            units.push(Unit {
                source: emitted(design),
                calls: &program.calls,
            });
        }
    }
    for (index, outcomes) in indices.into_iter().zip(scratch.run(&units, false)) {
        let Ok(passed) = &verdicts[index] else {
            continue;
        };
        let outcomes = outcomes.map_err(|error| Fault::new(Kind::Crash, "emitted code", error));
        if let Err(fault) =
            outcomes.and_then(|got| agree("emitted code", &programs[index], &passed.outcomes, &got))
        {
            verdicts[index] = Err(fault);
        }
    }
    verdicts
}

fn guarded<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let message = owned
            .or(payload.downcast_ref::<&str>().copied())
            .unwrap_or_default();
        Err(Fault::new(Kind::Crash, &gist(message), message))
    })
}

/// The first words of a message, without the numbers that differ from program to program.
fn gist(message: &str) -> String {
    let words = message
        .split_whitespace()
        .filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
    words.take(16).collect::<Vec<_>>().join(" ")
}

fn refusal(message: &str, details: impl ToString) -> Fault {
    let kind = if message.starts_with("internal error") {
        Kind::Crash
    } else {
        Kind::Refused
    };
    Fault::new(kind, &gist(message), details)
}

fn in_process(program: &Program, expected: &[Outcome], level: Level) -> Result<Passed, Fault> {
    let source = program.source();
    let request = Request {
        root: "lib.rs".into(),
        name: TOP.into(),
        ..Request::default()
    };
    let lowered = front::lower(&[("lib.rs", source.as_str())], &request).map_err(|failure| {
        let first = &failure.diagnostics[0];
        refusal(
            &first.message,
            format!("line {}: {}", first.pos.line, first.message),
        )
    })?;
    let function = &lowered.function;
    ir::verify(function)
        .map_err(|error| Fault::new(Kind::Crash, "malformed IR", format!("{error:?}")))?;
    let outcomes = interpret(function, None, &program.calls);
    let lines = outcomes
        .iter()
        .zip(expected)
        .map(|(got, expected)| with_line(function, got, expected));
    agree("front end", program, expected, &lines.collect::<Vec<_>>())?;
    match level {
        Level::Front => Ok(Passed {
            outcomes,
            design: None,
        }),
        _ => as_hardware(program, &outcomes, level),
    }
}

/// `outcomes` are those of the front end's output.
fn as_hardware(program: &Program, outcomes: &[Outcome], level: Level) -> Result<Passed, Fault> {
    let design = hls_core::compile_str(&program.source(), TOP)
        .map_err(|error| refusal(&error.diagnostics[0].message, &error))?;
    let scheduled = design.scheduled();
    let timed = interpret(
        scheduled.function(),
        Some(scheduled.schedule()),
        &program.calls,
    );
    agree("scheduled code", program, outcomes, &untimed(&timed))?;
    if let Some(bound) = design
        .max_cycles()
        .filter(|&bound| timed.iter().any(|outcome| outcome.cycles > bound))
    {
        return Err(Fault::new(
            Kind::Wrong,
            "MAX_CYCLES",
            format!("a call takes more than {bound} cycles"),
        ));
    }
    let bench = Bench {
        seed: program.seed,
        cycle_limit: FUEL,
        ..Bench::default()
    };
    let broken = |place| move |error| Fault::new(Kind::Wrong, place, error);
    let netlist = |bench: &Bench| {
        model::run(
            design.proved().netlist(),
            scheduled.function(),
            &program.calls,
            bench,
        )
        .map_err(broken("ports"))
    };
    agree("netlist", program, &timed, &netlist(&bench)?)?;
    agree(
        "netlist with stalls",
        program,
        outcomes,
        &untimed(&netlist(&Bench {
            stalls: true,
            ..bench.clone()
        })?),
    )?;
    if level == Level::Icarus {
        let bench = Bench {
            simulator: Simulator::Icarus,
            ..bench
        };
        let got = model::run_verilog(
            design.verilog(),
            scheduled.function(),
            &program.calls,
            &bench,
        );
        agree("Icarus", program, &timed, &got.map_err(broken("Icarus"))?)?;
    }
    if let Some((pass, refusal)) = design.log().dropped.first() {
        return Err(Fault::new(Kind::LostPass, pass, refusal));
    }
    Ok(Passed {
        outcomes: timed,
        design: (level >= Level::Emitted).then_some(design),
    })
}

fn interpret(function: &Function, schedule: Option<&Schedule>, calls: &[Call]) -> Vec<Outcome> {
    let schedule =
        schedule.filter(|_| function.interface.calls != hls_core::options::Calls::Combinational);
    let run = |call: &Call| {
        let (mut memories, mut cycles) = (call.memories.clone(), 0);
        let count = |block, exit| {
            cycles += schedule.map_or(0, |schedule| u64::from(schedule.cost(block, exit)))
        };
        let ending = match ir::interpret(function, &call.values, &mut memories, FUEL, count) {
            ir::Ending::Return(results) => Ending::Returned(results),
            ir::Ending::Panic(number) => Ending::Panicked(number as u16),
            ir::Ending::OutOfFuel => Ending::Limit,
        };
        Outcome {
            ending,
            cycles,
            memories,
        }
    };
    calls.iter().map(run).collect()
}

fn untimed(outcomes: &[Outcome]) -> Vec<Outcome> {
    outcomes
        .iter()
        .map(|outcome| Outcome {
            cycles: 0,
            ..outcome.clone()
        })
        .collect()
}

/// Names a failed check by its line, as rustc's build does where it knows the line.
fn with_line(function: &Function, got: &Outcome, expected: &Outcome) -> Outcome {
    let ending = match (&got.ending, &expected.ending) {
        (Ending::Panicked(_), Ending::Panicked(0)) => Ending::Panicked(0),
        (Ending::Panicked(number), _) => {
            Ending::Panicked(function.checks[usize::from(*number) - 1].pos.line as u16)
        }
        (other, _) => other.clone(),
    };
    Outcome {
        ending,
        ..got.clone()
    }
}

fn agree(
    place: &str,
    program: &Program,
    expected: &[Outcome],
    got: &[Outcome],
) -> Result<(), Fault> {
    for (index, (call, expected)) in program.calls.iter().zip(expected).enumerate() {
        let is_same = |got: &&Outcome| match expected.ending {
            Ending::Returned(_) => *got == expected,
            _ => (&got.ending, got.cycles) == (&expected.ending, expected.cycles),
        };
        if got.get(index).filter(is_same).is_none() {
            let details = format!("{call:?}\nexpected {expected:?}\ngot {:?}", got.get(index));
            return Err(Fault::new(Kind::Wrong, place, details));
        }
    }
    Ok(())
}

/// Gives the simulator's outcome if both models agree with it, and otherwise `Limit`.
fn emitted(design: &Design) -> String {
    format!(
        "use crate::sim::{{self, Bench, Call, Ending, Outcome}};
const VERILOG: &str = \"\";
const MODEL: sim::Model = {};
const CYCLES: sim::Model = {};
const HARDWARE: sim::Hardware = {};
pub fn run(call: &Call) -> Outcome {{
    let got = sim::run(&HARDWARE, &[call.clone()], &Bench::default()).unwrap().remove(0);
    let (model, cycles) = (MODEL(call, {FUEL}), CYCLES(call, {FUEL}).cycles);
    let returned = matches!(got.ending, Ending::Returned(_));
    let agree = model.ending == got.ending && cycles == got.cycles && (!returned || model.memories == got.memories);
    if agree {{ got }} else {{ Outcome {{ ending: Ending::Limit, cycles, ..model }} }}
}}",
        design.model_source(),
        design.cycles_source(),
        design.hardware_source()
    )
}
