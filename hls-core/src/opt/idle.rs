//! Removes counted loops that do nothing.

use super::{Source, Step};
use crate::analysis::{Loop, Ranges};
use crate::check::{Cut, Expr, Side, Wait};
use crate::ir::{BlockData, Def, Exit, Op, Target, Value, mask};
use rustc_hash::FxHashSet;

pub fn remove_idle_loops(source: &Source) -> Option<Step> {
    let idle: Vec<(&Loop, usize)> = source
        .loops
        .all()
        .filter_map(|l| Some((l, exit_if_idle(source, l)?)))
        .collect();
    idle.first()?;
    let ranges = source.ranges();
    let mut function = source.function.clone();
    let mut witness = source.witness(Expr::Value);
    let mut emptied = FxHashSet::default();
    for (around, leaving) in idle {
        let Some(cut) = waiting_cut(source, ranges, around, leaving) else {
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
        witness
            .cuts
            .retain(|cut| !source.loops.contains(around, cut.before));
        witness.cuts.push(cut);
        emptied.insert(Target::Block(around.header));
    }
    let exits = function.blocks.iter_mut().flat_map(|data| &mut data.exits);
    exits
        .filter(|exit| emptied.contains(&exit.target))
        .for_each(|exit| exit.args.clear());
    (!emptied.is_empty()).then(|| Step::new(function, witness, true))
}

/// The exit of a loop's header by which alone it is left, if it has no effects and no results.
fn exit_if_idle(source: &Source, around: &Loop) -> Option<usize> {
    let (function, loops) = (&source.function, &source.loops);
    let blocks = loops.blocks(around);
    let leaves =
        |exit: &Exit| !matches!(exit.target, Target::Block(b) if loops.contains(around, b));
    let exits = &function.blocks[around.header].exits;
    let leaving = exits.iter().position(leaves).filter(|_| exits.len() == 2)?;
    let later = match exits[leaving].target {
        Target::Block(next) => source.live.entering(next),
        _ => &[],
    };
    let is_result =
        |&value: &Value| source.cfg.home[value].is_some_and(|home| loops.contains(around, home));
    let idle = around.children.is_empty()
        && blocks
            .iter()
            .flat_map(|&b| &function.blocks[b].exits)
            .filter(|exit| leaves(exit))
            .count()
            == 1
        && source
            .body(blocks)
            .all(|value| function.def(value).access().is_none())
        && !later.iter().chain(&exits[leaving].args).any(is_result);
    idle.then_some(leaving)
}

/// The cut at which the function without the loop waits for the one with it.
fn waiting_cut(source: &Source, ranges: &Ranges, around: &Loop, leaving: usize) -> Option<Cut> {
    let (function, header) = (&source.function, around.header);
    let (counter, step) = function.blocks[header].params.iter().find_map(|&param| {
        let (range, step) = (ranges.of(function, param), source.step(around, param)?);
        (step != 0 && range.span.checked_add(step.unsigned_abs())? <= mask(range.width))
            .then_some((param, step))
    })?;
    let range = ranges.of(function, counter);
    let constant = |bits: u128| Expr::constant(bits, range.width);
    let less = |a: Expr, b: Expr| Expr::binary(Op::Sub, range.width, a, b);
    let not = |bit: Expr| Expr::Op(Op::Not, 1, vec![bit]);
    let done = less(Expr::Before(counter), constant(range.first));
    let test = on_entry(source, around, function.blocks[header].exits[0].guard, 4)?;
    let mut cut = source.cut(header, header, Expr::Value);
    cut.values
        .retain(|&(value, _)| source.cfg.home[value] != Some(header));
    Some(Cut {
        before_path: source.loops.blocks(around).to_vec(),
        holds: vec![not(Expr::binary(
            Op::LtU,
            1,
            constant(range.span),
            done.clone(),
        ))],
        wait: Some(Wait {
            side: Side::After,
            when: if leaving == 0 { not(test) } else { test },
            rank: if step > 0 {
                less(constant(range.span), done)
            } else {
                done
            },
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
