//! Checks that every value is ready when it is read, and that each exit has a legal cycle.

use super::{Refusal, View};
use crate::ir::{Block, Def, MemoryKind, Target, Value};
use crate::options::Calls;
use index_vec::IndexVec;

/// No block is longer, so that sums of cycles can't overflow. Each cycle and interval is compared
/// with the length before it is computed with, since a macro may be built without overflow checks.
const MAX_LENGTH: u32 = 1 << 28;

/// `beyond` has, for each exit, the block's values that are used after it.
pub fn check(
    view: View,
    home: &IndexVec<Value, Option<Block>>,
    beyond: &[Vec<Value>],
) -> Result<(), Refusal> {
    shape(view).map_err(|flaw| {
        let pos = view.data.exits[0].pos;
        Refusal::new(pos, format!("the schedule of {} {flaw}", view.block))
    })?;
    let late =
        |value: Value, cycle: u32| home[value] == Some(view.block) && view.ready(value) > cycle;
    for &value in view.data.params.iter().chain(&view.data.body) {
        let inside =
            view.cycle(value) < view.timing.length && view.ready(value) < view.timing.length;
        view.require(inside, value, || "is beyond the block's end".into())?;
        let mut unready = None;
        view.function.def(value).for_operands(|operand| {
            unready = unready.or(late(operand, view.cycle(value)).then_some(operand));
        });
        if let Some(operand) = unready {
            let flaw = format!("reads {} before it is ready", view.name(operand));
            return Err(view.refuse(value, &flaw));
        }
    }
    params(view, &late)?;
    let mut guards: Option<Value> = None;
    for (index, (exit, &cycle)) in view.data.exits.iter().zip(&view.timing.exits).enumerate() {
        if home[exit.guard] == Some(view.block) {
            let so_far = guards.into_iter().chain([exit.guard]);
            guards = so_far.max_by_key(|&guard| view.ready(guard));
        }
        let mut needed = Vec::from_iter(guards);
        if index > 0 || view.timing.interval.is_none() {
            needed.extend(exit.args.iter().chain(&beyond[index]));
        }
        if let Some(&value) = needed.iter().find(|&&value| late(value, cycle)) {
            let (block, name) = (view.block, view.name(value));
            let message = format!(
                "exit {index} of {block}, in cycle {cycle}, needs {name} before it is ready"
            );
            return Err(Refusal::new(exit.pos, message));
        }
    }
    Ok(())
}

fn shape(view: View) -> Result<(), &'static str> {
    let (data, timing) = (view.data, view.timing);
    if timing.exits.len() != data.exits.len()
        || timing.length > MAX_LENGTH
        || timing.exits.iter().any(|&cycle| cycle >= timing.length)
    {
        return Err("has an exit without a cycle in the block");
    }
    if let Some(interval) = timing.interval {
        if data.exits[0].target != Target::Block(view.block) {
            return Err("has an interval, but exit 0 does not lead back");
        }
        if !(1..=timing.length).contains(&interval) {
            return Err("has an interval of 0, or one beyond its length");
        }
        if timing.exits.iter().any(|&cycle| cycle < timing.exits[0]) {
            return Err("has an exit before the decision");
        }
    }
    let lengths = match view.function.interface.calls {
        Calls::Sequential => return Ok(()),
        Calls::Combinational => 1..=1,
        Calls::Every(every) => every..=MAX_LENGTH,
    };
    let only_reads = |&value: &Value| match *view.function.def(value) {
        Def::Store { .. } => false,
        Def::Load { mem, .. } => match view.function.memories[mem].kind {
            MemoryKind::Rom(_) => true,
            MemoryKind::Argument => view.function.interface.calls != Calls::Combinational,
            _ => false,
        },
        _ => true,
    };
    if data.successors().next().is_some() || !data.body.iter().all(only_reads) {
        return Err("needs control flow or a memory that `comb` or `ii` does not allow");
    }
    if !lengths.contains(&timing.length) || timing.exits.iter().any(|&c| c + 1 != timing.length) {
        return Err("does not end every call in one cycle that `comb` or `ii` allows");
    }
    Ok(())
}

fn params(view: View, late: &impl Fn(Value, u32) -> bool) -> Result<(), Refusal> {
    for (index, &param) in view.data.params.iter().enumerate() {
        let Some(interval) = view.timing.interval else {
            view.require(view.cycle(param) == 0, param, || {
                "is not in a pipeline".into()
            })?;
            continue;
        };
        let (next, due) = (view.data.exits[0].args[index], view.cycle(param) + interval);
        view.require(!late(next, due), param, || {
            format!(
                "is read before the iteration before has made {}",
                view.name(next)
            )
        })?;
        view.require(due <= view.timing.length, param, || {
            "is handed on beyond the block's end".into()
        })?;
    }
    Ok(())
}
