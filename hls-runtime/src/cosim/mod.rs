//! The generated test: draws inputs, compares every level on them, and reports.

mod compare;
mod function;
mod inputs;
mod shrink;

use crate::design::Design;
use crate::value::Value;
use compare::{Case, Class, Mismatch};
use fastrand::Rng;
use hls_sim::{Bench, Simulator, setting};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::mpsc;
use std::{fs, panic, slice, thread};

/// Inputs that return normally, unless `HLS_CASES` says otherwise.
const CASES: u64 = 16;
/// The budget, for each of those: inputs drawn, and loop iterations run in software.
const DRAWS: u64 = 256;
const WORK: u64 = 500_000;
/// Loop iterations for one input, at first and at most. It grows only while no input finishes.
const FIRST_FUEL: u64 = 1 << 18;
const LAST_FUEL: u64 = 1 << 27;
/// The testbench, and the run with gaps, take calls until they have this many cycles.
const SAMPLE_CYCLES: u64 = 20_000;
/// The function may keep large arrays on the stack.
const STACK_BYTES: usize = 1 << 29;

/// One function's test, as the macro describes it.
pub struct Test {
    pub design: Design,
    /// Calls the function with a list of arguments, and gives the result and the mutable ones.
    pub function: fn(&Value) -> Value,
    /// The option `inputs`.
    pub inputs: Option<fn(&mut Rng) -> Value>,
    /// `overflow = "panic"`.
    pub overflow_panics: bool,
    /// Of the user's profile.
    pub debug_assertions: bool,
    /// Overflows, in the user's profile.
    pub overflow: fn() -> u8,
    /// `file:line` for each line of a `debug_assert!`.
    pub debug_asserts: &'static [&'static str],
    /// Where the testbench goes.
    pub testbench: Option<&'static str>,
}

#[derive(Default)]
struct Counts {
    drawn: u64,
    returned: u64,
    panicked: u64,
    excused: u64,
    exhausted: u64,
}

struct Session<'a> {
    test: &'a Test,
    bench: Bench,
    wanted: u64,
    fuel: u64,
    counts: Counts,
}

/// Why the test fails.
enum Failure {
    /// This input goes wrong, alone or after others.
    Input(Value, String),
    Other(String),
}

impl Test {
    /// Runs the test, and panics if it fails.
    #[track_caller]
    pub fn run(&self) {
        let outcome = side_by_side(|| (), || Session::new(self)?.run()).1;
        match outcome {
            Ok(summary) => println!("cosim of `{}`: {summary}", self.design.name),
            Err(message) => panic!("cosim of `{}`: {message}", self.design.name),
        }
    }
}

/// Runs `here` on this thread, while `there` runs on a new one.
fn side_by_side<A, B: Send>(here: impl FnOnce() -> A, there: impl FnOnce() -> B + Send) -> (A, B) {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, there);
        let worker = worker.expect("cannot start the test's thread");
        let (ours, theirs) = (here(), worker.join());
        (ours, theirs.unwrap_or_else(|it| panic::resume_unwind(it)))
    })
}

impl<'a> Session<'a> {
    fn new(test: &'a Test) -> Result<Self, String> {
        Ok(Self {
            test,
            bench: Bench::from_env(setting("HLS_SEED", 0)?.unwrap_or(0))?,
            wanted: setting("HLS_CASES", 1)?.unwrap_or(CASES),
            fuel: FIRST_FUEL,
            counts: Counts::default(),
        })
    }

    fn run(mut self) -> Result<String, String> {
        let cases = self.compare().map_err(|failure| match failure {
            Failure::Input(input, message) => self.explain(input, message),
            Failure::Other(message) => message,
        })?;
        let summary = self.summary(&cases);
        if self.counts.returned == 0 {
            return Err(format!(
                "no input returned normally, so no result was compared\n{summary}\n\
                 Write a `fn(&mut hls_runtime::Rng)` that returns a tuple of valid arguments, and \
                 name it with `#[hls(inputs = ..)]`. Where arithmetic is meant to wrap, use the \
                 `wrapping_*` methods or test with `--release`."
            ));
        }
        Ok(summary)
    }

    /// In memory, the run of all cases follows the drawing on another thread. Otherwise it comes
    /// last, so that an earlier failure keeps its waveform and waits for no tool.
    fn compare(&mut self) -> Result<Vec<Case>, Failure> {
        let (test, bench) = (self.test, self.bench.clone());
        let (cases, judged);
        if bench.is_in_memory() {
            let (sender, calls) = mpsc::channel();
            // It owns the sender, so the calls end however the drawing does.
            let send = move |case: &Case| drop(sender.send(case.limited(false)));
            let hardware = (test.design.hardware)();
            let follow = || hls_sim::run_each(&hardware, &mut calls.into_iter(), &bench);
            let (drawn, outcomes) = side_by_side(|| self.draw_and_stall(send), follow);
            cases = drawn?;
            judged = test.judge(&cases, outcomes, &bench);
        } else {
            cases = self.draw_and_stall(|_| ())?;
            judged = test.simulate(&cases, &bench);
        }
        judged.map_err(|mismatch| self.blame(&cases, mismatch))?;
        Ok(cases)
    }

    /// Draws the cases, and makes the shorter run, with stalls. If that fails, the stalls stay on
    /// for the shrinking.
    fn draw_and_stall(&mut self, found: impl Fn(&Case)) -> Result<Vec<Case>, Failure> {
        let (test, cases) = (self.test, self.draw(found)?);
        let sample = &cases[..sample_length(&cases)];
        self.write_testbench(sample).map_err(Failure::Other)?;
        let streams = test.design.arguments.iter().any(|it| it.is_stream());
        self.bench.stalls = true;
        let stalled = test.simulate(if streams { &cases } else { sample }, &self.bench);
        stalled.map_err(|mismatch| self.blame(&cases, mismatch))?;
        self.bench.stalls = false;
        Ok(cases)
    }

    /// `found` is shown each case at once.
    fn draw(&mut self, found: impl Fn(&Case)) -> Result<Vec<Case>, Failure> {
        let (test, wanted) = (self.test, self.wanted);
        let mut rng = Rng::with_seed(self.bench.seed);
        let (mut seen, hasher) = (HashSet::new(), RandomState::new());
        let (mut cases, mut work) = (Vec::new(), 0);
        let size: usize = test
            .design
            .arguments
            .iter()
            .map(|it| it.layout.width())
            .sum();
        while self.counts.returned < wanted && self.counts.drawn < wanted.saturating_mul(DRAWS) {
            // Until an input has returned, the test would fail, so it is worth far more work.
            let patience = if self.counts.returned == 0 { 32 } else { 1 };
            if work > wanted.saturating_mul(WORK * patience) {
                break;
            }
            let input = match test.inputs {
                Some(generate) => generate(&mut rng),
                None => {
                    let previous = cases.last().map(|case: &Case| &case.input);
                    let index = self.counts.drawn as usize;
                    inputs::draw(test.design.arguments, index, previous, &mut rng)
                }
            };
            self.counts.drawn += 1;
            work += size as u64;
            if !seen.insert(hasher.hash_one(&input)) {
                continue;
            }
            match test.prepare(&input, self.fuel) {
                Err(message) => return Err(Failure::Input(input, message)),
                Ok(Some(case)) => {
                    work += case.expected.cycles;
                    cases.extend(self.count(case).inspect(&found));
                }
                Ok(None) => {
                    work += self.fuel;
                    self.counts.exhausted += 1;
                    if self.counts.returned == 0 && self.counts.exhausted.is_multiple_of(4) {
                        self.fuel = LAST_FUEL.min(self.fuel * 8);
                        seen.clear();
                    }
                }
            }
        }
        Ok(cases)
    }

    /// Counts a case, and gives it back unless enough of its class will be simulated already.
    fn count(&mut self, case: Case) -> Option<Case> {
        let count = match case.class {
            Class::Returned => &mut self.counts.returned,
            Class::Panicked => &mut self.counts.panicked,
            Class::Excused => &mut self.counts.excused,
        };
        *count += 1;
        (*count <= self.wanted).then_some(case)
    }

    fn blame(&self, cases: &[Case], Mismatch { case, message }: Mismatch) -> Failure {
        match case {
            Some(index) => Failure::Input(cases[index].input.clone(), message),
            None => Failure::Other(format!("{message}\n  HLS_SEED={}", self.bench.seed)),
        }
    }

    /// What goes wrong with `input` as the only call.
    fn fault(&self, input: &Value) -> Option<String> {
        match self.test.prepare(input, self.fuel) {
            Ok(case) => {
                let outcome = self.test.simulate(slice::from_ref(&case?), &self.bench);
                outcome.err().map(|mismatch| mismatch.message)
            }
            Err(message) => Some(message),
        }
    }

    /// Leaves the waveform of the input that it names.
    fn explain(&mut self, mut input: Value, mut message: String) -> String {
        let arguments = self.test.design.arguments;
        let mut heading = "input, which fails only after the calls before it";
        let vcd = self.bench.vcd.take();
        if self.fault(&input).is_some() {
            heading = "shrunk input";
            let builtin = self.bench.simulator == Simulator::Builtin;
            let attempts = if builtin { 1000 } else { 40 };
            input = shrink::shrink(arguments, input, attempts, &mut |candidate| {
                self.fault(candidate).map(|new| message = new).is_some()
            });
            if vcd.is_some() {
                self.bench.vcd = vcd;
                self.fault(&input);
            }
        }
        let mut text = format!("{message}\n{heading} (HLS_SEED={}):", self.bench.seed);
        for (argument, value) in arguments.iter().zip(input.members()) {
            text += &format!("\n  {} = {}", argument.name, argument.show(value));
        }
        text
    }

    fn write_testbench(&self, cases: &[Case]) -> Result<(), String> {
        let Some(path) = self.test.testbench.map(Path::new) else {
            return Ok(());
        };
        let pair = |case: &Case| (case.call.clone(), case.expected.clone());
        let (calls, expected): (Vec<_>, Vec<_>) = cases.iter().map(pair).unzip();
        let text = hls_sim::testbench(&(self.test.design.hardware)(), &calls, &expected);
        let partial = path.with_extension(format!("{}.tmp", std::process::id()));
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        let written = folder.and_then(|()| fs::write(&partial, text));
        written
            .and_then(|()| fs::rename(&partial, path))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))
    }

    fn summary(&self, cases: &[Case]) -> String {
        let Counts {
            drawn,
            returned,
            panicked,
            excused,
            exhausted,
        } = self.counts;
        let cycles: u64 = cases.iter().map(|case| case.expected.cycles).sum();
        format!(
            "{returned} inputs returned and {panicked} panicked as the function does; {excused} \
             met a check that only this profile or only the hardware has; {exhausted} were \
             skipped, out of fuel; {drawn} drawn; {} calls simulated, in {cycles} cycles; \
             HLS_SEED={}",
            cases.len(),
            self.bench.seed
        )
    }
}

/// How many cases make a short run, with one that returns if there is any.
fn sample_length(cases: &[Case]) -> usize {
    let mut cycles = 0;
    let short = cases.iter().take_while(|case| {
        cycles += case.expected.cycles;
        cycles <= SAMPLE_CYCLES
    });
    let first = cases.iter().position(|case| case.class != Class::Panicked);
    short.count().max(first.unwrap_or(0) + 1).min(cases.len())
}
