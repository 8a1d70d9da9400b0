//! Checks loads, stores and stream transfers: their order, their addresses, and their exits.

use super::{Questions, Refusal, View};
use crate::check::Verdict;
use crate::ir::{Def, Function, Mem, MemoryKind, Target, Value};
use std::collections::BTreeMap;

/// No access overtakes one that is more iterations older.
const MAX_DISTANCE: u32 = 64;

/// By how many cycles an exit to `target` must follow `access`; `None` if it may leave it undone.
pub fn wait_for(function: &Function, access: Value, target: Target) -> Option<u32> {
    let def = function.def(access);
    let (mem, ..) = def.access()?;
    match (&function.memories[mem].kind, target) {
        (MemoryKind::Output, Target::Return | Target::Panic) => Some(1),
        (MemoryKind::Input | MemoryKind::Output, _) => Some(0),
        (_, Target::Panic) | (MemoryKind::Local, Target::Return) => None,
        _ => matches!(def, Def::Store { .. }).then_some(0),
    }
}

pub fn check(view: View, questions: &mut Questions) -> Result<(), Refusal> {
    let mut by_memory: BTreeMap<Mem, Vec<Value>> = BTreeMap::new();
    let mut transfers = Vec::new();
    for &value in &view.data.body {
        if let Some((mem, ..)) = view.function.def(value).access() {
            by_memory.entry(mem).or_default().push(value);
            transfers.extend(
                view.function.memories[mem]
                    .is_stream()
                    .then_some((mem, value)),
            );
            speculation(view, mem, value, questions)?;
        }
    }
    across_streams(view, &transfers)?;
    for (&mem, accesses) in &by_memory {
        if view.function.memories[mem].is_stream() {
            within_stream(view, accesses)?;
        } else {
            addresses(view, mem, accesses, questions)?;
            order(view, accesses, questions)?;
        }
    }
    exits(view, by_memory.into_values().flatten().collect(), questions)
}

fn is_store(view: View, value: Value) -> bool {
    matches!(view.function.def(value), Def::Store { .. })
}

fn proved(
    view: View,
    verdict: Verdict,
    value: Value,
    flaw: impl FnOnce() -> String,
) -> Result<(), Refusal> {
    view.require(verdict.is_proved(), value, flaw)
        .map_err(|refusal| Refusal {
            values: verdict.values(),
            ..refusal
        })
}

/// Whether some address of `mem` has no word in the hardware.
fn has_holes(view: View, mem: Mem) -> bool {
    let addresses = 1u128 << view.function.memories[mem].address_width();
    u128::from(view.schedule.memories[mem].words) < addresses
}

/// A token that runs before the decision of the one before may hold any values at all.
fn speculation(
    view: View,
    mem: Mem,
    value: Value,
    questions: &mut Questions,
) -> Result<(), Refusal> {
    let Some(interval) = view.timing.interval else {
        return Ok(());
    };
    let (cycle, decision) = (view.cycle(value) + interval, view.timing.exits[0]);
    let harmless = match view.function.memories[mem].kind {
        _ if cycle > decision => true,
        MemoryKind::Input => cycle == decision,
        _ if is_store(view, value) => false,
        _ => !has_holes(view, mem) || questions.always_in_range(value),
    };
    view.require(harmless, value, || {
        "happens before the iteration before has decided to go on".into()
    })
}

fn addresses(
    view: View,
    mem: Mem,
    accesses: &[Value],
    questions: &mut Questions,
) -> Result<(), Refusal> {
    for &value in accesses.iter().filter(|_| has_holes(view, mem)) {
        proved(view, questions.in_range(value), value, || {
            "may be beyond the last word".into()
        })?;
    }
    Ok(())
}

/// The accesses of one memory by cycle: loads, and stores.
type Timeline = [BTreeMap<u32, Vec<Value>>; 2];

/// Those from `cycle` on that `value` could clash with.
fn rivals<'a>(
    view: View,
    timeline: &'a Timeline,
    value: Value,
    cycle: u32,
) -> impl Iterator<Item = Value> + use<'a> {
    let kinds = &timeline[usize::from(!is_store(view, value))..];
    let later = kinds.iter().flat_map(move |kind| kind.range(cycle..));
    later.flat_map(|(_, values)| values.iter().copied())
}

fn order(view: View, accesses: &[Value], questions: &mut Questions) -> Result<(), Refusal> {
    let mut timeline = Timeline::default();
    for &value in accesses {
        let cycle = view.cycle(value);
        for earlier in rivals(view, &timeline, value, cycle) {
            proved(view, questions.apart(earlier, value, 0), value, || {
                format!(
                    "does not follow {}, which may have its address",
                    view.name(earlier)
                )
            })?;
        }
        let kind = &mut timeline[usize::from(is_store(view, value))];
        kind.entry(cycle).or_default().push(value);
    }
    let Some(interval) = view.timing.interval else {
        return Ok(());
    };
    for &value in accesses {
        let cycle = view.cycle(value);
        for older in rivals(view, &timeline, value, cycle + interval) {
            for distance in 1..=(view.cycle(older) - cycle) / interval {
                let verdict = match distance {
                    ..=MAX_DISTANCE => questions.apart(older, value, distance),
                    _ => Verdict::Unknown,
                };
                proved(view, verdict, value, || {
                    let (older, when) =
                        (view.name(older), format!("{distance} iterations earlier"));
                    format!("does not follow {older}, which may have its address {when}")
                })?;
            }
        }
    }
    Ok(())
}

fn within_stream(view: View, transfers: &[Value]) -> Result<(), Refusal> {
    let (first, last) = (transfers[0], transfers[transfers.len() - 1]);
    for pair in transfers.windows(2) {
        let earliest = view.cycle(pair[0]) + u32::from(is_store(view, pair[0]));
        view.require(view.cycle(pair[1]) >= earliest, pair[1], || {
            format!("does not follow {}", view.name(pair[0]))
        })?;
    }
    let span = view.cycle(last) - view.cycle(first);
    view.require(view.timing.interval.is_none_or(|n| span < n), first, || {
        format!(
            "does not follow {} of the iteration before",
            view.name(last)
        )
    })
}

/// A beat that comes in may be the answer to one that went out, and the other way round.
fn across_streams(view: View, transfers: &[(Mem, Value)]) -> Result<(), Refusal> {
    let sends = |mem: Mem| view.function.memories[mem].kind == MemoryKind::Output;
    for pair in transfers.windows(2) {
        let ((from, before), (mem, value)) = (pair[0], pair[1]);
        let earliest = view.cycle(before) + u32::from(sends(from) && !sends(mem));
        view.require(view.cycle(value) >= earliest, value, || {
            format!("does not follow {}", view.name(before))
        })?;
    }
    Ok(())
}

fn exits(view: View, mut accesses: Vec<Value>, questions: &mut Questions) -> Result<(), Refusal> {
    accesses.sort_by_key(|&value| view.cycle(value));
    let exits = view.data.exits.iter().zip(&view.timing.exits).enumerate();
    for (index, (exit, &cycle)) in exits.skip(view.timing.interval.iter().len()) {
        let unfinished = accesses.iter().rev();
        for &value in unfinished.take_while(|&&value| view.cycle(value) >= cycle) {
            let gap = wait_for(view.function, value, exit.target);
            let Some(due) = gap
                .map(|gap| view.cycle(value) + gap)
                .filter(|&due| due > cycle)
            else {
                continue;
            };
            let flaw = || format!("may be left undone by exit {index}, in cycle {cycle}");
            let older_are_done = view.timing.interval.is_none_or(|n| due <= cycle + n);
            view.require(older_are_done, value, flaw)?;
            proved(view, questions.idle(value, index), value, flaw)?;
        }
    }
    Ok(())
}
