//! Holds a design to `max_cycles` and `constant_time`, and names what is at fault.

use super::control::Control;
use crate::analysis::Loops;
use crate::check::{Bound, Scheduled};
use crate::diagnostic::{Diagnostic, Pos};
use crate::ir::{Block, Target, Value};
use crate::options::{Calls, Options};

/// Refuses a design whose timing options `bound` does not prove.
pub fn enforce(
    scheduled: &Scheduled,
    bound: Option<&Bound>,
    options: &Options,
) -> Result<(), Diagnostic> {
    if options.calls == Calls::Combinational {
        return Ok(());
    }
    let cycles = bound.and_then(Bound::max_cycles);
    let too_slow = options
        .max_cycles
        .filter(|&limit| cycles.is_none_or(|cycles| cycles > limit));
    let varies = options.constant_time && !bound.is_some_and(Bound::is_constant);
    if too_slow.is_none() && !varies {
        return Ok(());
    }
    let loops = Loops::new(scheduled.function(), scheduled.chain().cfg());
    let control = Control::new(scheduled.chain(), &loops);
    Err(match (too_slow, bound.zip(cycles)) {
        (Some(limit), Some((bound, cycles))) => slowest(scheduled, &control, bound, limit, cycles),
        (Some(limit), None) => unbounded(&control, bound, limit),
        (None, _) => varying(&control),
    })
}

fn place(control: &Control, header: Block) -> Pos {
    let data = &control.function.blocks[header];
    data.header.map_or(data.exits[0].pos, |info| info.pos)
}

fn unbounded(control: &Control, bound: Option<&Bound>, limit: u64) -> Diagnostic {
    let trips = |header| {
        bound
            .and_then(|bound| bound.trips(header))
            .unwrap_or(u64::MAX)
    };
    let worst = control
        .loops
        .all()
        .rev()
        .max_by_key(|around| trips(around.header));
    Diagnostic::new(
        worst.map_or(control.function.pos, |around| place(control, around.header)),
        format!(
            "`max_cycles = {limit}` can't be proved: no bound was found on the trips of this loop"
        ),
        "count its trips, as in `for _ in 0..N` with a `break`, or put `assert!(len <= N)` before it",
    )
}

fn slowest(
    scheduled: &Scheduled,
    control: &Control,
    bound: &Bound,
    limit: u64,
    cycles: u64,
) -> Diagnostic {
    let passes = |header| bound.passes(header).unwrap_or(0);
    let time = |header| passes(header).saturating_mul(scheduled.schedule().cost(header, 0).into());
    let worst = control
        .loops
        .all()
        .map(|around| around.header)
        .max_by_key(|&header| time(header));
    let cause = worst.map_or(String::new(), |header| {
        format!(", with up to {} trips of this loop", passes(header))
    });
    Diagnostic::new(
        worst.map_or(control.function.pos, |header| place(control, header)),
        format!("`max_cycles = {limit}` can't be met: a call may take {cycles} cycles{cause}"),
        format!("write `max_cycles = {cycles}`, or give the function less to do"),
    )
}

/// The first input-dependent bit in `guard`, other than those that a check of `block` is about.
fn decider(control: &Control, block: Block, guard: Value) -> Option<Value> {
    let checks = control.function.blocks[block]
        .exits
        .iter()
        .filter(|exit| exit.target == Target::Panic);
    let checked = control.slice(checks.map(|exit| exit.guard).collect(), |value| {
        control.is_telling(value)
    });
    let parts = control.slice(vec![guard], |value| control.is_telling(value));
    parts
        .into_iter()
        .filter(|&part| !control.is_telling(part) && !checked.contains(&part))
        .min()
}

fn varying(control: &Control) -> Diagnostic {
    let function = control.function;
    let (mut loops, mut branches) = (Vec::new(), Vec::new());
    for &block in &control.cfg.order {
        for exit in &function.blocks[block].exits {
            let Some(bit) = decider(control, block, exit.guard) else {
                continue;
            };
            match (exit.target, function.values[bit].pos) {
                (Target::Block(next), _) if control.cfg.dominates(next, block) => {
                    loops.push(place(control, next))
                }
                (_, pos) => branches.push(if pos.line > 0 { pos } else { exit.pos }),
            }
        }
    }
    let (pos, cause) = match (loops.first(), branches.first()) {
        (Some(&pos), _) => (pos, "the trips of this loop depend"),
        (None, Some(&pos)) => (pos, "which way this goes depends"),
        (None, None) => (function.pos, "the cycles of a call may depend"),
    };
    Diagnostic::new(
        pos,
        format!("`constant_time` can't be proved: {cause} on the inputs"),
        "run every loop a fixed number of times on every path, and choose among the results afterwards",
    )
}
