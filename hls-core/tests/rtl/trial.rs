//! Builds the hardware of a function, and compares its behaviour with the interpreter's.

use fastrand::Rng;
use hls_core::check::{Chain, Scheduled};
use hls_core::diagnostic::Sources;
use hls_core::ir::{self, Block, Function, MemoryKind, Passing, Schedule, mask};
use hls_core::model::sim::{Bench, Call, Ending, Outcome};
use hls_core::options::{Calls, Options};
use hls_core::{model, rtl, schedule, verilog};

/// How many blocks a call may run.
const FUEL: u64 = 200_000;

/// How many cycles the calls of a trial may take in all.
const BUDGET: u64 = 3_000;

pub struct Hardware {
    pub scheduled: Scheduled,
    pub module: rtl::Module,
    pub text: String,
}

impl Hardware {
    pub fn new(scheduled: Scheduled) -> Self {
        let module = rtl::build(scheduled.function(), scheduled.schedule());
        let text = verilog::print(&module, &Sources::default());
        Self {
            scheduled,
            module,
            text,
        }
    }

    /// With the scheduler's own schedule, or a random one. `None` if `ii = n` can't be met.
    pub fn from_text(text: &str, random: Option<u64>) -> Option<Self> {
        let function = ir::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let options = Options {
            calls: function.interface.calls,
            ..Options::default()
        };
        let chain = Chain::start(function).unwrap();
        let schedule = match random {
            Some(seed) => schedule::random(chain.function(), chain.facts(), seed)?,
            None => {
                schedule::schedule(chain.function(), chain.facts(), &options)
                    .ok()?
                    .schedule
            }
        };
        let scheduled = Scheduled::new(chain, schedule);
        Some(Self::new(
            scheduled.unwrap_or_else(|refusal| panic!("{refusal}\n{text}")),
        ))
    }
}

/// Calls, and what the function and the costs of its schedule say that they do.
pub struct Trial {
    pub calls: Vec<Call>,
    pub expected: Vec<Outcome>,
}

fn field(rng: &mut Rng, width: u32) -> u128 {
    mask(width)
        & if rng.u8(..4) == 0 {
            rng.u128(..4)
        } else {
            rng.u128(..)
        }
}

/// Random arguments, with this many beats on each input stream.
pub fn call(function: &Function, rng: &mut Rng, beats: usize) -> Call {
    let fields = function.interface.argument_fields();
    let values = fields.iter().map(|&width| field(rng, width)).collect();
    let mut memories = Vec::new();
    for argument in &function.interface.arguments {
        if let Passing::Ram { mem, .. } | Passing::Stream { mem } = argument.passing {
            let memory = &function.memories[mem];
            let words = match memory.kind {
                MemoryKind::Input => beats,
                MemoryKind::Output => 0,
                _ => memory.words as usize,
            };
            let lanes = memory.lanes.iter().cycle().take(words * memory.lanes.len());
            memories.push(lanes.map(|&width| field(rng, width)).collect());
        }
    }
    Call { values, memories }
}

/// What a call does, unless it runs too long.
pub fn outcome(
    function: &Function,
    call: &Call,
    cost: impl Fn(Block, usize) -> u32,
) -> Option<Outcome> {
    let (mut memories, mut cycles) = (call.memories.clone(), 0);
    let count = |block, exit| cycles += u64::from(cost(block, exit));
    let ending = match ir::interpret(function, &call.values, &mut memories, FUEL, count) {
        ir::Ending::Return(results) => Ending::Returned(results),
        ir::Ending::Panic(number) => Ending::Panicked(number as u16),
        ir::Ending::OutOfFuel => return None,
    };
    if function.interface.calls == Calls::Combinational {
        cycles = 0;
    }
    Some(Outcome {
        ending,
        cycles,
        memories,
    })
}

impl Trial {
    pub fn new(scheduled: &Scheduled, count: usize, seed: u64) -> Self {
        let (function, mut rng) = (scheduled.function(), Rng::with_seed(seed));
        let calls = (0..count).map(|_| call(function, &mut rng, 100));
        Self::of(function, scheduled.schedule(), calls)
    }

    pub fn of(function: &Function, schedule: &Schedule, calls: impl Iterator<Item = Call>) -> Self {
        let cost = |block, exit| schedule.cost(block, exit);
        let run = |call: Call| Some((outcome(function, &call, cost)?, call));
        let mut ended: Vec<_> = calls.map_while(run).collect();
        shorten(&mut ended, |(outcome, _)| outcome.cycles);
        let (expected, calls) = ended.into_iter().unzip();
        Self { calls, expected }
    }

    /// The same calls, at the costs of another schedule.
    #[allow(dead_code)]
    pub fn retimed(&self, function: &Function, schedule: &Schedule) -> Self {
        Self::of(function, schedule, self.calls.iter().cloned())
    }

    /// How this Verilog departs from what is expected, if it does. Streams run twice: freely, and
    /// with stalls.
    pub fn departure(&self, function: &Function, text: &str, bench: &Bench) -> Option<String> {
        let streams = function.memories.iter().any(|memory| memory.is_stream());
        let longest = self.expected.iter().map(|outcome| outcome.cycles).max()?;
        for stalls in [false, true].into_iter().take(1 + usize::from(streams)) {
            let bench = Bench {
                stalls,
                cycle_limit: (longest + 20) * if stalls { 100 } else { 2 },
                ..bench.clone()
            };
            let outcomes = match model::run_verilog(text, function, &self.calls, &bench) {
                Ok(outcomes) => outcomes,
                Err(broken_rule) => return Some(broken_rule),
            };
            for (got, expected) in outcomes.iter().zip(&self.expected) {
                if !agree(got, expected) || !(stalls || got.cycles == expected.cycles) {
                    return Some(format!("stalls: {stalls}\ngot {got:?}\nnot {expected:?}"));
                }
            }
        }
        None
    }
}

/// Whether two calls end alike, in however many cycles.
pub fn agree(a: &Outcome, b: &Outcome) -> bool {
    a.ending == b.ending && (matches!(a.ending, Ending::Panicked(_)) || a.memories == b.memories)
}

/// Keeps the calls that fit the budget.
pub fn shorten<T>(calls: &mut Vec<T>, cycles: impl Fn(&T) -> u64) {
    let mut left = BUDGET;
    calls.retain(|call| {
        left.checked_sub(cycles(call))
            .map(|rest| left = rest)
            .is_some()
    });
}
