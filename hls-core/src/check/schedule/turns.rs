//! Checks that no port or operator is asked for two things at once, or for what it can't do.

use super::{Refusal, View};
use crate::ir::{Def, Function, Mem, MemoryKind, Op, Schedule, Unit, Value};
use crate::options::Calls;
use rustc_hash::FxHashMap;

/// The operation that each shared operator does.
pub type Units = FxHashMap<Unit, Op>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Resource {
    Port(Mem, u32),
    Unit(Unit),
}

pub fn memories(function: &Function, schedule: &Schedule) -> Result<(), Refusal> {
    for (memory, plan) in function.memories.iter().zip(&schedule.memories) {
        let is_outside = memory.kind == MemoryKind::Argument || memory.is_stream();
        if is_outside && function.interface.calls == Calls::Combinational {
            let message = format!("`{}` needs a clock, which `comb` lacks", memory.name);
            return Err(Refusal::new(memory.pos, message));
        }
        let own_size = plan.words == memory.words;
        let legal = match memory.kind {
            MemoryKind::Argument => own_size && plan.ports.len() == 2,
            MemoryKind::Input | MemoryKind::Output => own_size && plan.ports.len() <= 1,
            MemoryKind::Local | MemoryKind::Rom(_) => {
                own_size || u128::from(plan.words) == 1 << memory.address_width()
            }
        };
        if !legal {
            let message = format!("`{}` is built with the wrong size or ports", memory.name);
            return Err(Refusal::new(memory.pos, message));
        }
    }
    Ok(())
}

pub fn check(view: View, units: &mut Units) -> Result<(), Refusal> {
    let mut holders: FxHashMap<(Resource, u32), Value> = FxHashMap::default();
    let mut spans: FxHashMap<Resource, (u32, u32)> = FxHashMap::default();
    for &value in view.data.params.iter().chain(&view.data.body) {
        let Some(resource) = resource(view, value, units)? else {
            continue;
        };
        let cycle = view.cycle(value);
        let turn = cycle % view.timing.interval.unwrap_or(u32::MAX);
        let holder = *holders.entry((resource, turn)).or_insert(value);
        view.require(
            holder == value || one_transfer(view, holder, value),
            value,
            || {
                format!(
                    "needs the {} that {} has",
                    noun(resource),
                    view.name(holder)
                )
            },
        )?;
        if let Calls::Every(every) = view.function.interface.calls {
            let (first, last) = spans.entry(resource).or_insert((cycle, cycle));
            (*first, *last) = (cycle.min(*first), cycle.max(*last));
            view.require(*last - *first < every, value, || {
                format!("needs a {} that another call may have", noun(resource))
            })?;
        }
    }
    Ok(())
}

fn noun(resource: Resource) -> &'static str {
    match resource {
        Resource::Port(..) => "port",
        Resource::Unit(_) => "operator",
    }
}

fn resource(view: View, value: Value, units: &mut Units) -> Result<Option<Resource>, Refusal> {
    let (slot, def) = (view.schedule.slots[value], view.function.def(value));
    if let Some(unit) = slot.unit {
        let fits = matches!(def, Def::Op(op, _) if units.entry(unit).or_insert(*op) == op);
        view.require(fits, value, || {
            "has an operator that does something else".into()
        })?;
        return Ok(Some(Resource::Unit(unit)));
    }
    let Some((mem, ..)) = def.access() else {
        return Ok(None);
    };
    let port = view.schedule.memories[mem].ports.get(slot.port as usize);
    let able = port.is_some_and(|port| match def {
        Def::Store { .. } => port.writes,
        _ => port.reads,
    });
    view.require(able, value, || {
        format!("has port {}, which can't do that", slot.port)
    })?;
    Ok(Some(Resource::Port(mem, slot.port)))
}

/// Whether `later` reads the word that `first` reads, or takes the beat that it looks at.
fn one_transfer(view: View, first: Value, later: Value) -> bool {
    let (a, b) = (view.function.def(first), view.function.def(later));
    let Def::Load { mem, .. } = *a else {
        return false;
    };
    a.access() == b.access()
        && view.cycle(first) == view.cycle(later)
        && (matches!(b, Def::Load { .. }) || view.function.memories[mem].is_stream())
}
