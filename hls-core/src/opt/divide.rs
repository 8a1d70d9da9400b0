//! Replaces divisions: by a constant with a multiplication, and otherwise with the steps of a
//! restoring divider, as a loop or in a row.

use super::build::Verbatim;
use super::{Edit, Source, Step};
use crate::check::lemmas::{self, Divider, Emit};
use crate::check::{Expr, Facts};
use crate::device::{self, Arrival, Operator};
use crate::diagnostic::Diagnostic;
use crate::ir::{Block, BlockData, Def, Exit, LoopInfo, MAX_WIDTH, Op, Target, Value, bits_for};
use crate::options::{Calls, Options};
use rustc_hash::{FxHashMap, FxHashSet};

/// A row of steps this short is no larger than a loop with its counter.
const NARROW: u32 = 4;

/// The LUTs that may be spent on rows of steps that keep inner loops pipelined.
const ROW_BUDGET: u32 = 4500;

/// A dividend and a divisor.
type Operands = [Value; 2];

#[derive(Clone, Copy)]
struct Division {
    value: Value,
    block: Block,
    op: Op,
    operands: Operands,
    /// It needs a divider; otherwise it becomes a multiplication.
    takes_steps: bool,
}

fn division(source: &Source, value: Value) -> Option<Division> {
    let function = &source.function;
    let Def::Op(op @ (Op::Div | Op::Rem), operands) = function.def(value) else {
        return None;
    };
    Some(Division {
        value,
        block: source.cfg.home[value]?,
        op: *op,
        operands: [operands[0], operands[1]],
        takes_steps: lemmas::takes_steps(function.as_const(operands[1]), function.width(value)),
    })
}

fn divisions(source: &Source) -> impl Iterator<Item = Division> {
    source.instructions().filter_map(|it| division(source, it))
}

fn stepped(source: &Source) -> impl Iterator<Item = Division> {
    divisions(source).filter(|it| it.takes_steps)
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
        .map(|it| (source.loops.around(it.block), it.value, it.operands))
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
    let (Some(limit), Some(last)) = (options.dividers, stepped(source).last()) else {
        return Ok(());
    };
    let rows = rows(source, options);
    let needed = rows.len() + usize::from(stepped(source).any(|it| !rows.contains(&it.operands)));
    if needed <= limit as usize {
        return Ok(());
    }
    let cause = match rows.len() {
        0 => "this division needs a divider",
        _ => "with `comb`, `ii` or `hint::ii`, each division needs a divider of its own",
    };
    Err(Diagnostic::new(
        source.function.values[last.value].pos,
        format!("`dividers = {limit}` can't be met: {cause}"),
        format!("write `dividers = {needed}`"),
    ))
}

/// Brings a quotient and its remainder together, and widens them to a whole number of cycles.
pub fn pair(source: &Source, options: &Options) -> Option<Step> {
    let mut users: FxHashMap<Operands, Vec<Division>> = FxHashMap::default();
    for division in stepped(source) {
        users.entry(division.operands).or_default().push(division);
    }
    users.keys().next()?;
    let rows = rows(source, options);
    let (mut edit, mut made) = (Edit::new(source, None), FxHashMap::default());
    edit.rewrite(|edit, value, _| {
        let first = division(source, value).filter(|it| it.takes_steps)?;
        if !made.contains_key(&value) {
            let width = edit.width(value);
            let wide = match rows.contains(&first.operands) {
                true => width,
                false => width.next_multiple_of(steps_per_cycle(width, options)),
            };
            let operands = first
                .operands
                .map(|it| edit.resize(edit.now(it), wide, Op::Zext));
            for user in &users[&first.operands] {
                if source.cfg.dominates(first.block, user.block) {
                    let result = edit.op(user.op, wide, &operands);
                    made.insert(user.value, edit.resize(result, width, Op::Zext));
                }
            }
        }
        made.get(&value).copied()
    });
    Some(edit.finish())
}

/// Drops the facts that rest on a division's range, which can't be seen in its steps.
fn forget_results(source: &Source, facts: &mut Facts) {
    let after = source.downstream(divisions(source).map(|it| it.value).collect());
    facts.ranges.retain(|param, _| !after.contains(param));
    for holds in facts.holds.values_mut() {
        holds.retain(|fact| {
            fact.all(&mut |part| !matches!(part, Expr::Value(v) if after.contains(v)))
        });
    }
}

pub fn divide(source: &Source, options: &Options) -> Option<Step> {
    divisions(source).next()?;
    let (mut edit, rows) = (Edit::new(source, None), rows(source, options));
    let expand = |&block: &Block| expand(&mut edit, block, &rows, options);
    let paths: Vec<Vec<Block>> = source.cfg.order.iter().map(expand).collect();
    let mut witness = source.witness(|value| Expr::Value(edit.now(value)));
    witness.expands_divisions = true;
    forget_results(source, &mut witness.facts);
    for (cut, path) in witness.cuts.iter_mut().zip(paths) {
        cut.after_path = path;
    }
    Some(edit.finish_with(witness, false))
}

/// Builds `block` without its divisions, and gives the blocks that a pass through it now runs.
fn expand(
    edit: &mut Edit,
    block: Block,
    rows: &FxHashSet<Operands>,
    options: &Options,
) -> Vec<Block> {
    let (source, data) = (edit.source, &edit.source.function.blocks[block]);
    edit.block = block;
    let (mut path, mut dividers) = (vec![block], FxHashMap::default());
    for &value in &data.body {
        let (def, width) = (edit.open(value), edit.width(value));
        let Some(old) = division(source, value) else {
            edit.keep(value, def);
            continue;
        };
        let operands = old.operands.map(|part| edit.now(part));
        let result = if old.takes_steps {
            let build = || match rows.contains(&old.operands) {
                true => Divider::run(&mut Verbatim(edit), operands, width),
                false => divider_loop(edit, &mut path, operands, steps_per_cycle(width, options)),
            };
            dividers
                .entry(old.operands)
                .or_insert_with(build)
                .result(old.op)
        } else {
            let divisor = source.function.as_const(old.operands[1]);
            lemmas::divide(&mut Verbatim(edit), old.op, width, operands, divisor)
        };
        edit.replace(value, result);
    }
    let exits = data.exits.iter().map(|exit| edit.exit(exit)).collect();
    end_block(edit, &path, exits);
    path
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
    let more = out.op(Op::LtU, 1, &[count, end]);
    let next = out.op(Op::Add, count_width, &[count, one]);
    let again = exit(more, header, vec![state.rest, state.bits, next]);
    end_block(edit, path, vec![again, exit(always, after, Vec::new())]);
    path.push(after);
    state
}
