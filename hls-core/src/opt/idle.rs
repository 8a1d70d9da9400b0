//! Removes counted loops that do nothing.

use super::{Source, Step};
use crate::analysis::{Loop, Ranges};
use crate::check::{Cut, Expr};
use crate::ir::{Block, Op, Target, Value, signed};

pub fn remove_idle_loops(source: &Source) -> Option<Step> {
    let idle: Vec<(&Loop, Block)> = source
        .loops
        .all()
        .filter_map(|l| Some((l, exit_if_idle(source, l)?)))
        .collect();
    idle.first()?;
    let ranges = source.ranges();
    let mut function = source.function.clone();
    let mut witness = source.witness(Expr::Value);
    let mut changed = false;
    for (around, after) in idle {
        let Some(cut) = standing_cut(source, &ranges, around, after) else {
            continue;
        };
        for &(from, exit) in &source.cfg.entries[around.header] {
            let exit = &mut function.blocks[from].exits[exit];
            (exit.target, exit.args) = (Target::Block(after), Vec::new());
        }
        witness
            .cuts
            .retain(|cut| !source.loops.contains(around, cut.before));
        witness.cuts.push(cut);
        changed = true;
    }
    changed.then(|| Step::new(function, witness, true))
}

/// The one block that follows a loop which has no effects and no results.
fn exit_if_idle(source: &Source, around: &Loop) -> Option<Block> {
    let function = &source.function;
    let blocks = source.loops.blocks(around);
    let exits = blocks
        .iter()
        .flat_map(|&block| &function.blocks[block].exits);
    let inside =
        |target: Target| matches!(target, Target::Block(b) if source.loops.contains(around, b));
    let mut leaving = exits.filter(|exit| !inside(exit.target));
    let Target::Block(after) = leaving.next().filter(|_| leaving.next().is_none())?.target else {
        return None;
    };
    let is_result = |&value: &Value| {
        source.cfg.home[value]
            .is_some_and(|home| home == after || source.loops.contains(around, home))
    };
    let idle = around.children.is_empty()
        && source.cfg.entries[after].len() == 1
        && source
            .body(blocks)
            .all(|value| function.def(value).access().is_none())
        && !source.live.entering(after).iter().any(is_result);
    idle.then_some(after)
}

/// The cut at which the function without the loop waits for the one with it.
fn standing_cut(source: &Source, ranges: &Ranges, around: &Loop, after: Block) -> Option<Cut> {
    let function = &source.function;
    let mut params = function.blocks[around.header].params.iter();
    let (counter, step) = params.find_map(|&param| {
        let (range, step) = (ranges.of(function, param), source.step(around, param)?);
        let room = range.span.checked_add(step.unsigned_abs())?;
        (step != 0 && signed(room, range.width) > 0 && room >> range.width.min(127) == 0)
            .then_some((param, step))
    })?;
    let range = ranges.of(function, counter);
    let constant = |bits: u128| Expr::constant(bits, range.width);
    let less = |a: Expr, b: Expr| Expr::binary(Op::Sub, range.width, a, b);
    let done = less(Expr::Before(counter), constant(range.first));
    let beyond = Expr::binary(Op::LtU, 1, constant(range.span), done.clone());
    let mut cut = source.cut(around.header, after, Expr::Value);
    cut.values
        .retain(|&(value, _)| source.cfg.home[value] != Some(around.header));
    Some(Cut {
        before_path: source.loops.blocks(around).to_vec(),
        after_path: Vec::new(),
        holds: vec![Expr::Op(Op::Not, 1, vec![beyond])],
        rank: Some(if step > 0 {
            less(constant(range.span), done)
        } else {
            done
        }),
        ..cut
    })
}
