//! Replaces divisions: by a constant with a multiplication, and otherwise with the steps of a
//! restoring divider, as a loop or in a row.

use super::edit::Verbatim;
use super::{Edit, Source, Step};
use crate::check::lemmas::{self, Divider, Emit};
use crate::check::{Expr, Facts};
use crate::device::{self, Arrival, Operator};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    Block, BlockData, Def, Exit, Function, LoopInfo, MAX_WIDTH, Op, Target, Value, bits_for,
};
use crate::options::{Calls, Options};
use rustc_hash::{FxHashMap, FxHashSet};

/// A row of steps this short is no larger than a loop with its counter.
const NARROW: u32 = 4;

/// The LUTs that may be spent on rows of steps that keep inner loops pipelined.
const ROW_BUDGET: u32 = 4500;

/// A dividend and a divisor.
type Operands = [Value; 2];

fn division(function: &Function, def: &Def, width: u32) -> Option<(Op, Operands, bool)> {
    let Def::Op(op @ (Op::Div | Op::Rem), operands) = def else {
        return None;
    };
    let takes_steps = lemmas::takes_steps(function.as_const(operands[1]), width);
    Some((*op, [operands[0], operands[1]], takes_steps))
}

/// Each division that needs a divider, with its block and operands.
fn stepped(source: &Source) -> impl Iterator<Item = (Block, Value, Operands)> + '_ {
    let function = &source.function;
    let values = source.cfg.order.iter().flat_map(|&block| {
        function.blocks[block]
            .body
            .iter()
            .map(move |&value| (block, value))
    });
    values.filter_map(|(block, value)| {
        match division(function, function.def(value), function.width(value))? {
            (_, operands, true) => Some((block, value, operands)),
            _ => None,
        }
    })
}

/// The steps that fit in one cycle, after the choice of what a register takes next.
fn steps_per_cycle(width: u32, options: &Options) -> u32 {
    let shared = device::mux_delay(if options.dividers.is_some() { 4 } else { 0 });
    let step =
        Operator::Add { width: width + 1 }.delay() + Operator::Select { width }.delay() + shared;
    let time = device::budget(options.clock_mhz)
        .saturating_sub(Arrival::REGISTER.time + device::mux_delay(2));
    let most = (time / step).clamp(1, 4);
    (1..=most)
        .rfind(|&steps| width.next_multiple_of(steps) <= MAX_WIDTH)
        .unwrap_or(1)
}

/// The operands whose divider is a row of steps, which can take a new division in every cycle.
fn rows(source: &Source, options: &Options) -> FxHashSet<Operands> {
    let mut all: Vec<_> = stepped(source)
        .map(|(block, value, operands)| (source.loops.around(block), value, operands))
        .collect();
    all.sort_by_key(|(around, ..)| std::cmp::Reverse(around.map(|around| around.depth)));
    let (mut rows, mut left) = (FxHashSet::default(), ROW_BUDGET);
    for (around, value, operands) in all {
        let width = source.function.width(value);
        let inner = around.filter(|around| around.children.is_empty());
        let hinted = inner
            .and_then(|inner| source.function.blocks[inner.header].header?.interval)
            .is_some();
        let needed = options.calls != Calls::Sequential || hinted;
        let cost = if width <= NARROW || rows.contains(&operands) {
            0
        } else {
            2 * width * width
        };
        let pays = width <= NARROW
            || cost <= left && inner.is_some_and(|inner| !source.recurs(inner, value));
        if needed || pays && options.dividers.is_none() {
            rows.insert(operands);
            left = left.saturating_sub(cost);
        }
    }
    rows
}

/// Refuses a limit on dividers that rows of steps, which are not shared, would exceed.
pub fn within_limit(source: &Source, options: &Options) -> Result<(), Diagnostic> {
    let (Some(limit), Some((_, last, _))) = (options.dividers, stepped(source).last()) else {
        return Ok(());
    };
    let rows = rows(source, options);
    let needed =
        rows.len() + usize::from(stepped(source).any(|(.., operands)| !rows.contains(&operands)));
    if needed <= limit as usize {
        return Ok(());
    }
    let cause = match rows.len() {
        0 => "this division needs a divider",
        _ => "with `comb`, `ii` or `hint::ii`, each division needs a divider of its own",
    };
    Err(Diagnostic::new(
        source.function.values[last].pos,
        format!("`dividers = {limit}` can't be met: {cause}"),
        format!("write `dividers = {needed}`"),
    ))
}

/// Brings a quotient and its remainder together, and widens them to a whole number of cycles.
pub fn pair(source: &Source, options: &Options) -> Option<Step> {
    let rows = rows(source, options);
    let mut users: FxHashMap<Operands, Vec<(Block, Value)>> = FxHashMap::default();
    stepped(source).for_each(|(block, value, operands)| {
        users.entry(operands).or_default().push((block, value))
    });
    if users.is_empty() {
        return None;
    }
    let (mut edit, mut made) = (Edit::new(source, None), FxHashMap::default());
    edit.rewrite(|edit, value, def| {
        let width = edit.width(value);
        let (_, original, true) = division(&source.function, source.function.def(value), width)?
        else {
            return None;
        };
        if !made.contains_key(&value) {
            let steps = if rows.contains(&original) {
                1
            } else {
                steps_per_cycle(width, options)
            };
            let (wide, here) = (width.next_multiple_of(steps), edit.block);
            let operands = division(&edit.function, def, width)?
                .1
                .map(|part| edit.resize(part, wide, Op::Zext));
            for &(_, user) in users[&original]
                .iter()
                .filter(|user| source.cfg.dominates(here, user.0))
            {
                let (op, ..) = division(&source.function, source.function.def(user), width)?;
                let result = edit.op(op, wide, &operands);
                made.insert(user, edit.resize(result, width, Op::Zext));
            }
        }
        made.get(&value).copied()
    });
    Some(edit.finish())
}

/// Drops the facts that rest on a division's range, which can't be seen in its steps.
fn forget_results(source: &Source, facts: &mut Facts) {
    let function = &source.function;
    let is_division = |value: &Value| matches!(function.def(*value), Def::Op(Op::Div | Op::Rem, _));
    let after = source.downstream(source.body(&source.cfg.order).filter(is_division).collect());
    facts.ranges.retain(|param, _| !after.contains(param));
    for holds in facts.holds.values_mut() {
        holds.retain(|fact| {
            fact.all(&mut |part| !matches!(part, Expr::Value(v) if after.contains(v)))
        });
    }
}

pub fn divide(source: &Source, options: &Options) -> Option<Step> {
    let function = &source.function;
    source
        .body(&source.cfg.order)
        .find_map(|value| division(function, function.def(value), function.width(value)))?;
    let (mut edit, rows) = (Edit::new(source, None), rows(source, options));
    let mut paths = Vec::new();
    for &block in &source.cfg.order {
        edit.block = block;
        let (mut path, mut done) = (vec![block], FxHashMap::default());
        for &value in &function.blocks[block].body {
            let (def, width) = (edit.open(value), function.width(value));
            let Some((op, original, takes_steps)) = division(function, function.def(value), width)
            else {
                edit.keep(value, def);
                continue;
            };
            let operands = original.map(|part| edit.now(part));
            let result = if takes_steps {
                let end: &mut Divider<_> =
                    done.entry(original)
                        .or_insert_with(|| match rows.contains(&original) {
                            true => Divider::run(&mut Verbatim(&mut edit), operands, width),
                            false => divider_loop(
                                &mut edit,
                                &mut path,
                                operands,
                                steps_per_cycle(width, options),
                            ),
                        });
                end.result(op)
            } else {
                lemmas::divide(
                    &mut Verbatim(&mut edit),
                    op,
                    width,
                    operands,
                    function.as_const(original[1]),
                )
            };
            edit.replace(value, result);
        }
        let exits = function.blocks[block]
            .exits
            .iter()
            .map(|exit| edit.exit(exit))
            .collect();
        end_block(&mut edit, &path, exits);
        paths.push(path);
    }
    let mut witness = source.witness(|value| Expr::Value(edit.now(value)));
    witness.expands_divisions = true;
    forget_results(source, &mut witness.facts);
    witness
        .cuts
        .iter_mut()
        .zip(paths)
        .for_each(|(cut, path)| cut.after_path = path);
    Some(edit.finish_with(witness, false))
}

/// Gives the last block of `path` the instructions built so far.
fn end_block(edit: &mut Edit, path: &[Block], exits: Vec<Exit>) {
    let data = &mut edit.function.blocks[*path.last().expect("a path has its first block")];
    (data.body, data.exits) = (std::mem::take(&mut edit.body), exits);
}

/// Ends the block at the end of `path` with a loop, and goes on in a new block after it.
fn divider_loop(
    edit: &mut Edit,
    path: &mut Vec<Block>,
    [x, divisor]: Operands,
    most: u32,
) -> Divider<Value> {
    let (width, pos, always) = (edit.width(x), edit.pos, edit.truth(true));
    let steps = (1..=most)
        .rfind(|&steps| width.is_multiple_of(steps))
        .unwrap_or(1);
    let last = u128::from(width / steps - 1);
    let [rest, bits, count] =
        [width, width, bits_for(last)].map(|width| edit.function.add(Def::Param, width, pos));
    let header = edit.function.blocks.push(BlockData {
        params: vec![rest, bits, count],
        header: Some(LoopInfo {
            pos,
            divider: true,
            ..LoopInfo::default()
        }),
        ..BlockData::default()
    });
    let after = edit.function.blocks.push(BlockData::default());
    let exit = |guard, block, args| Exit {
        guard,
        target: Target::Block(block),
        args,
        pos,
    };
    let count_width = bits_for(last);
    let [zero, first, one, end] = [
        (0, width),
        (0, count_width),
        (1, count_width),
        (last, count_width),
    ]
    .map(|(bits, width)| edit.constant(bits, width));
    end_block(edit, path, vec![exit(always, header, vec![zero, x, first])]);
    path.extend((0..=last).map(|_| header));

    let out = &mut Verbatim(edit);
    let state = (0..steps).fold(Divider { rest, bits }, |state, _| {
        state.step(out, divisor, width)
    });
    let (more, next) = (
        out.op(Op::LtU, 1, &[count, end]),
        out.op(Op::Add, count_width, &[count, one]),
    );
    end_block(
        edit,
        path,
        vec![
            exit(more, header, vec![state.rest, state.bits, next]),
            exit(always, after, Vec::new()),
        ],
    );
    path.push(after);
    state
}
