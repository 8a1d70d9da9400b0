//! Runs several trips of a loop in one iteration: as a hint asks, or as many as fit in a cycle.

use super::clears::only_store;
use super::copy::copy;
use super::{Edit, Source, Step};
use crate::analysis::Loop;
use crate::check::Expr;
use crate::device::{self, Arrival, LUT, Picos};
use crate::ir::{Block, MemoryKind, Op, Value};
use rustc_hash::FxHashMap;

/// The most LUTs of all the steps of one loop, and the most steps.
const BUDGET: u64 = 400;
const MOST_STEPS: u32 = 4;

/// Repeats the body of each loop for which `times` gives a number.
fn repeat(source: &Source, times: impl Fn(&Loop) -> Option<u32>) -> Option<Step> {
    let loops = &source.loops;
    let times: FxHashMap<Block, u32> = loops
        .all()
        .filter_map(|l| Some((l.header, times(l).filter(|&n| n > 1)?)))
        .collect();
    times.keys().next()?;
    copy(source, |_, laps: &Vec<(Block, u32)>, _, to| {
        let mut laps = laps.clone();
        laps.retain(|&(header, _)| {
            loops
                .headed_by(header)
                .is_some_and(|l| loops.contains(l, to))
        });
        match laps.last_mut() {
            Some((header, lap)) if *header == to => *lap = (*lap + 1) % times[&to],
            _ if times.contains_key(&to) => laps.push((to, 0)),
            _ => {}
        }
        laps
    })
}

/// A fill of the caller's RAM counts as hinted to take two words at a time.
pub fn unroll_as_hinted(source: &Source) -> Option<Step> {
    repeat(source, |around| {
        let info = source.function.blocks[around.header].header?;
        info.unroll
            .or((info.interval.is_none() && fills_an_argument(source, around)).then_some(2))
    })
}

/// Whether a loop only fills the caller's RAM, whose second port is there anyway.
fn fills_an_argument(source: &Source, around: &Loop) -> bool {
    let function = &source.function;
    only_store(source, around).is_some_and(|store| {
        function.memories[store.mem].kind == MemoryKind::Argument
            && source.is_regular(around, store.address)
    }) && around.depth == 1
        && source.trips(around).is_some_and(|trips| trips >= 32)
}

/// For the short searching loops that an outer loop waits for.
pub fn several_steps(source: &Source, period: Picos) -> Option<Step> {
    repeat(source, |around| {
        let function = &source.function;
        let data = &function.blocks[around.header];
        let info = data.header?;
        let plain = info.unroll.is_none() && info.interval.is_none() && !info.divider;
        // Of many loops side by side, few are likely to run for long.
        let alone = source.loops.parent(around)?.children.len() <= 2;
        let pure = data
            .body
            .iter()
            .all(|&v| function.def(v).access().is_none() && !source.divides(v));
        (plain && alone && pure && source.is_one_block(around)).then_some(())?;
        let area: device::Area = data
            .body
            .iter()
            .map(|&value| device::area(function, value))
            .sum();
        let affordable = BUDGET.checked_div(area.luts).filter(|_| area.dsps == 0)?;
        Some(steps_in(source, around, period).min(affordable as u32))
    })
}

/// How many trips of a single-block loop fit in one cycle, with the choice among their exits.
fn steps_in(source: &Source, around: &Loop, period: Picos) -> u32 {
    let function = &source.function;
    let data = &function.blocks[around.header];
    let mut times: FxHashMap<Value, Arrival> = FxHashMap::default();
    let fits = |steps: &u32| {
        for &value in &data.body {
            let arrival = device::arrival(function, value, |v| {
                times.get(&v).copied().unwrap_or(Arrival::REGISTER)
            });
            times.insert(value, arrival);
        }
        let latest = times
            .values()
            .map(|arrival| arrival.time)
            .max()
            .unwrap_or(0);
        // A counter's later values are each one addition from its first.
        let pairs = data.params.iter().zip(&data.exits[0].args);
        let carried = pairs.filter(|&(&param, _)| source.step(around, param).is_none());
        let carried: Vec<(Value, Arrival)> = carried
            .filter_map(|(&p, arg)| Some((p, *times.get(arg)?)))
            .collect();
        times.extend(carried);
        latest + (3 + steps.ilog2()) * LUT <= period
    };
    (1..=MOST_STEPS).take_while(fits).last().unwrap_or(1)
}

/// A parameter that goes from a constant by steps of more than one.
struct Counter {
    param: Value,
    start: u128,
    step: i128,
}

/// Those of a loop that a hint has unrolled.
fn wide_counters(source: &Source, around: &Loop) -> Vec<Counter> {
    let data = &source.function.blocks[around.header];
    let counter = |&param: &Value| {
        data.header?.unroll?;
        let mut starts = source.starts(around, param);
        let start = starts.next().filter(|_| starts.next().is_none())?;
        Some(Counter {
            param,
            start: source.function.as_const(start)?,
            step: source
                .step(around, param)
                .filter(|it| it.unsigned_abs() > 1)?,
        })
    };
    data.params.iter().filter_map(counter).collect()
}

/// Counts an unrolled loop's iterations in place of its trips, so that ranges can tell which of
/// its exits are never taken, and which bank an address is in.
pub fn count_iterations(source: &Source) -> Option<Step> {
    let counters =
        |block| (source.loops.headed_by(block)).map_or(Vec::new(), |it| wide_counters(source, it));
    source
        .loops
        .all()
        .find(|it| !counters(it.header).is_empty())?;
    let (mut edit, mut counts) = (Edit::new(source, None), Vec::new());
    for &block in &source.cfg.order {
        edit.block = block;
        for counter in counters(block) {
            edit.pos = source.function.values[counter.param].pos;
            let count = edit.param(block, edit.width(counter.param), "iteration".into());
            let done = edit.with_constant(Op::Mul, count, counter.step as u128);
            let value = edit.with_constant(Op::Add, done, counter.start);
            let next = edit.with_constant(Op::Add, count, 1);
            edit.replace(counter.param, value);
            counts.push((block, counter, count, next));
        }
        edit.copy_block();
    }
    let mut witness = edit.witness();
    for (header, Counter { param, start, step }, count, next) in counts {
        let width = edit.width(param);
        for &(from, exit) in &source.cfg.entries[header] {
            let arg = match source.cfg.dominates(header, from) {
                true => next,
                false => edit.constant(0, width),
            };
            edit.pass(from, exit, [arg]);
        }
        let done = Expr::Value(count).times(step as u128, width);
        let values = &mut source.cut_in(&mut witness, header).values;
        values.iter_mut().find(|it| it.0 == param)?.1 = done.plus(Expr::Const(start, width), width);
        let ranges = &mut witness.facts.ranges;
        if let Some((_, span)) = ranges.remove(&param) {
            ranges.insert(count, (0, span / step.unsigned_abs()));
        }
    }
    Some(edit.finish_with(witness, false))
}
