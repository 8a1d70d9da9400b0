//! Removes counted loops that do nothing.

use super::{Source, Step};
use crate::analysis::Loop;
use crate::check::{Cut, Expr, Side, Wait};
use crate::ir::{BlockData, Def, Exit, Target, Value, mask};
use rustc_hash::FxHashSet;

pub fn remove_idle_loops(source: &Source) -> Option<Step> {
    let idle: Vec<(&Loop, usize)> = source
        .loops
        .all()
        .filter_map(|l| Some((l, exit_if_idle(source, l)?)))
        .collect();
    idle.first()?;

    let mut function = source.function.clone();
    let mut witness = source.witness(Expr::Value);
    let (mut emptied, mut cuts) = (FxHashSet::default(), Vec::new());
    for (around, leaving) in idle {
        let Some(cut) = waiting_cut(source, around, leaving) else {
            continue;
        };
        let exit = source.function.blocks[around.header].exits[leaving].clone();
        let exits = vec![Exit {
            guard: function.constant(1, 1),
            ..exit
        }];
        function.blocks[around.header] = BlockData {
            exits,
            ..BlockData::default()
        };
        cuts.push(cut);
        emptied.extend(source.loops.blocks(around).iter().copied());
    }
    cuts.first()?;
    witness.cuts.retain(|cut| !emptied.contains(&cut.before));
    witness.cuts.extend(cuts);
    for exit in function.blocks.iter_mut().flat_map(|data| &mut data.exits) {
        if matches!(exit.target, Target::Block(next) if emptied.contains(&next)) {
            exit.args.clear();
        }
    }
    Some(Step::new(function, witness, true))
}

/// The exit of a loop's header by which alone it is left, if it has no effects and no results.
fn exit_if_idle(source: &Source, around: &Loop) -> Option<usize> {
    let (function, loops) = (&source.function, &source.loops);
    let blocks = loops.blocks(around);
    let leaves = |exit: &Exit| !loops.stays(around, exit);
    let exits = &function.blocks[around.header].exits;
    let leaving = exits.iter().position(leaves).filter(|_| exits.len() == 2)?;
    let later = match exits[leaving].target {
        Target::Block(next) => source.live.entering(next),
        _ => &[],
    };
    let is_result = |&value: &Value| source.is_inside(around, value);
    let all_exits = blocks.iter().flat_map(|&b| &function.blocks[b].exits);
    let idle = around.children.is_empty()
        && all_exits.filter(|exit| leaves(exit)).count() == 1
        && source.accesses_in(around).next().is_none()
        && !later.iter().chain(&exits[leaving].args).any(is_result);
    idle.then_some(leaving)
}

/// The cut at which the function without the loop waits for the one with it.
fn waiting_cut(source: &Source, around: &Loop, leaving: usize) -> Option<Cut> {
    let (function, ranges, header) = (&source.function, source.ranges(), around.header);
    let (counter, step) = function.blocks[header].params.iter().find_map(|&param| {
        let (range, step) = (ranges.of(function, param), source.step(around, param)?);
        (step != 0 && range.span.checked_add(step.unsigned_abs())? <= mask(range.width))
            .then_some((param, step))
    })?;
    let range = ranges.of(function, counter);
    let constant = |bits: u128| Expr::constant(bits, range.width);
    let done = Expr::Before(counter).minus(constant(range.first), range.width);
    let left = constant(range.span).minus(done.clone(), range.width);
    let test = on_entry(source, around, function.blocks[header].exits[0].guard, 4)?;
    let mut cut = source.cut(header, header, Expr::Value);
    cut.values
        .retain(|&(value, _)| source.cfg.home[value] != Some(header));
    Some(Cut {
        before_path: source.loops.blocks(around).to_vec(),
        holds: vec![!constant(range.span).less_than(done.clone())],
        wait: Some(Wait {
            side: Side::After,
            when: if leaving == 0 { !test } else { test },
            rank: if step > 0 { left } else { done },
        }),
        ..cut
    })
}

/// A value of a loop's header, in terms of those that are there on entering it.
fn on_entry(source: &Source, around: &Loop, value: Value, depth: u32) -> Option<Expr> {
    match (source.function.def(value), source.cfg.home[value]) {
        (Def::Op(op, operands), Some(home)) if home == around.header => {
            let operands = operands
                .iter()
                .map(|&part| on_entry(source, around, part, depth.checked_sub(1)?));
            Some(Expr::Op(
                *op,
                source.function.width(value),
                operands.collect::<Option<_>>()?,
            ))
        }
        (_, Some(_)) => Some(Expr::Before(value)),
        (_, None) => Some(Expr::Value(value)),
    }
}
