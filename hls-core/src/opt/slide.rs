//! Line buffers: a stencil over the caller's RAM reads each word once.
//!
//! The loop walks through memory a word a cycle, and shifts each word into a row of registers as
//! long as the stencil. An iteration of the original runs when its last word arrives.

use super::oracle::Oracle;
use super::{Edit, Source, Step};
use crate::analysis::{Affine, Loop, Ranges};
use crate::check::{Cut, Expr, Side, Wait};
use crate::ir::{Block, Def, Mem, MemoryKind, Op, Value};
use rustc_hash::FxHashMap;

/// The most bits of registers in one buffer.
const MOST_BITS: u128 = 4400;

/// All of a loop's accesses to one RAM: loads at constant distances from the first word.
struct Stencil {
    mem: Mem,
    first: Affine,
    offsets: FxHashMap<Value, u128>,
    /// The distance of the last word.
    reach: u128,
}

/// Whether a buffer for `mem` will pay, once `around` is flattened into the loop outside it.
pub fn will_slide(source: &Source, ranges: &Ranges, around: &Loop, mem: Mem) -> bool {
    let Some((stencil, outer)) =
        stencil(source, ranges, around.header, mem).zip(source.loops.parent(around))
    else {
        return false;
    };
    let pace = |counting: &Loop| {
        let mut own = stencil
            .first
            .terms
            .iter()
            .filter(|term| source.cfg.home[term.0] == Some(counting.header));
        let &(counter, factor) = own.next()?;
        Some(u128::try_from(source.step(counting, counter)?).ok()? * factor)
    };
    let (Some(1), Some(row), Some(trips)) = (pace(around), pace(outer), source.trips(around))
    else {
        return false;
    };
    (trips..trips * 2).contains(&row)
        && stencil.reach >= row
        && source.trips(outer).is_some_and(|rows| rows > 3)
}

fn stencil(source: &Source, ranges: &Ranges, block: Block, mem: Mem) -> Option<Stencil> {
    let function = &source.function;
    let memory = &function.memories[mem];
    (memory.kind == MemoryKind::Argument && memory.lanes.len() == 1).then_some(())?;
    let mut loads: Vec<(Value, Affine)> = Vec::new();
    for &value in &function.blocks[block].body {
        let Some((own, address, guard)) = function.def(value).access() else {
            continue;
        };
        (!function.memories[own].is_stream()).then_some(())?;
        if own == mem {
            (function.width(value) > 0 && function.as_const(guard) == Some(1)).then_some(())?;
            loads.push((
                value,
                Affine::of(function, address, &|v| ranges.at(function, v, block)),
            ));
        }
    }
    let any = loads.first().filter(|_| loads.len() > 2)?.1.clone();
    let distances = loads
        .iter()
        .map(|(load, sum)| Some((*load, sum.distance_from(&any)?)));
    let distances: Vec<(Value, i128)> = distances.collect::<Option<_>>()?;
    let least = distances.iter().map(|&(_, distance)| distance).min()?;
    let offsets: FxHashMap<Value, u128> = distances
        .iter()
        .map(|&(v, d)| (v, d.abs_diff(least)))
        .collect();
    let reach = *offsets.values().max()?;
    let mut first = any;
    first.add_constant(least as u128);
    let steady = first
        .terms
        .iter()
        .all(|&(v, _)| source.cfg.available(function, v, block));
    (steady && reach * u128::from(memory.lanes[0]) <= MOST_BITS).then_some(Stencil {
        mem,
        first,
        offsets,
        reach,
    })
}

pub fn slide(source: &Source) -> Option<Step> {
    let function = &source.function;
    let rams = || {
        function
            .memories
            .indices()
            .filter(|&mem| function.memories[mem].kind == MemoryKind::Argument)
    };
    rams().next()?;
    let (ranges, facts) = (source.ranges(), source.recalled_facts());
    let mut oracle = Oracle::new(source, &facts);
    let mut found: Vec<(Block, Stencil)> = Vec::new();
    for block in source
        .loops
        .all()
        .filter(|l| source.is_one_block(l))
        .map(|l| l.header)
    {
        let mut stencils = rams().filter_map(|mem| stencil(source, ranges, block, mem));
        let stencil =
            stencils.find(|s| pays(source, ranges, block, s) && advances(&mut oracle, block, s));
        found.extend(stencil.map(|stencil| (block, stencil)));
    }
    found.first()?;
    let mut edit = Edit::new(source, None);
    let mut buffers: FxHashMap<Block, Buffer> = FxHashMap::default();
    for &block in &source.cfg.order {
        edit.block = block;
        match found.iter().find(|(own, _)| *own == block) {
            Some((_, stencil)) => drop(buffers.insert(block, Buffer::build(&mut edit, stencil))),
            None => edit.copy_block(),
        }
    }
    let mut witness = edit.witness();
    for (block, stencil) in &found {
        buffers[block].enter(&mut edit, *block, stencil);
        let cut = witness.cuts.iter_mut().find(|cut| cut.before == *block)?;
        let bounds = buffers[block].explain(&edit, stencil, cut);
        witness
            .facts
            .holds
            .entry(*block)
            .or_default()
            .extend(bounds);
        let words = u128::from(function.memories[stencil.mem].words);
        witness
            .facts
            .ranges
            .insert(buffers[block].next, (0, words - 1));
    }
    let mut step = edit.finish_with(witness, true);
    for (_, stencil) in found {
        let memory = &function.memories[stencil.mem];
        step.notes.push((
            memory.pos,
            format!(
                "`{}` is read once, through a buffer of {} words",
                memory.name, stencil.reach
            ),
        ));
    }
    Some(step)
}

/// Whether a cycle for each word passed is less than the loads would take.
fn pays(source: &Source, ranges: &Ranges, block: Block, stencil: &Stencil) -> bool {
    let (mut trips, mut words): (u128, u128) = (1, stencil.reach + 1);
    for &(value, factor) in stencil
        .first
        .terms
        .iter()
        .filter(|t| source.cfg.home[t.0] == Some(block))
    {
        let span = ranges.of(&source.function, value).span;
        trips = trips.saturating_mul(span.saturating_add(1));
        words = words.saturating_add(span.saturating_mul(factor));
    }
    words < trips.saturating_mul(stencil.offsets.len().div_ceil(2) as u128)
}

/// Whether the stencil lies within the RAM, and each iteration moves it up.
fn advances(oracle: &mut Oracle<'_>, block: Block, stencil: &Stencil) -> bool {
    let function = oracle.state.function;
    let first = stencil.first.expr(function);
    let room = u128::from(function.memories[stencil.mem].words).saturating_sub(stencil.reach);
    let (now, room) = (
        oracle.at(block).eval(&first),
        oracle.terms.constant(room, stencil.first.width),
    );
    let inside = oracle.compares(&[], Op::LtU, now, room, true);
    oracle.again(block);
    let next = oracle.eval(&first);
    inside && oracle.compares(&[], Op::LtU, now, next, true)
}

struct Buffer {
    /// The address that this cycle reads.
    next: Value,
    /// The words before it, latest first.
    words: Vec<Value>,
}

impl Buffer {
    fn build(edit: &mut Edit<'_>, stencil: &Stencil) -> Self {
        let (block, old) = (edit.block, &edit.source.function);
        let memory = &old.memories[stencil.mem];
        edit.pos = memory.pos;
        let next = edit.param(
            block,
            memory.address_width(),
            format!("{}_next", memory.name),
        );
        let behind = (1..=stencil.reach)
            .map(|age| edit.param(block, memory.lanes[0], format!("{}_{age}", memory.name)));
        let words: Vec<Value> = behind.collect();
        let (mem, guard) = (stencil.mem, edit.truth(true));
        let latest = edit.append(
            Def::Load {
                mem,
                lane: 0,
                address: next,
                guard,
            },
            memory.lanes[0],
        );
        let window: Vec<Value> = [latest].into_iter().chain(words.iter().copied()).collect();
        let mut last = stencil.first.clone();
        last.add_constant(stencil.reach);
        let last = edit.sum(&last);
        let complete = edit.op(Op::Eq, 1, &[next, last]);
        for &value in &old.blocks[block].body {
            let mut def = edit.open(value);
            if let Def::Store { guard, .. } = &mut def {
                *guard = edit.and(*guard, complete);
            }
            match stencil.offsets.get(&value) {
                Some(offset) => edit.replace(value, window[(stencil.reach - offset) as usize]),
                None => edit.keep(value, def),
            }
        }
        let mut back = edit.exit(&old.blocks[block].exits[0]);
        let waits = edit.not(complete);
        back.guard = edit.or(waits, back.guard);
        for (arg, &param) in back.args.iter_mut().zip(&old.blocks[block].params) {
            *arg = edit.mux(complete, *arg, param);
        }
        back.args.push(edit.with_constant(Op::Add, next, 1));
        back.args.extend(&window[..words.len()]);
        edit.close(block);
        edit.function.blocks[block].exits[0] = back;
        Self { next, words }
    }

    /// Starts the buffer empty, at the first word of the first iteration.
    fn enter(&self, edit: &mut Edit<'_>, block: Block, stencil: &Stencil) {
        for &(from, exit) in edit.source.cfg.entries[block]
            .iter()
            .filter(|(from, _)| *from != block)
        {
            let first = edit.sum_on_exit(&stencil.first, from, exit);
            let zeros: Vec<Value> = self
                .words
                .iter()
                .map(|&word| edit.constant(0, edit.width(word)))
                .collect();
            let data = &mut edit.function.blocks[from];
            data.body.append(&mut edit.body);
            data.exits[exit]
                .args
                .extend([first].into_iter().chain(zeros));
        }
    }

    /// Completes the loop's cut, and gives the facts that bound the next address.
    fn explain(&self, edit: &Edit<'_>, stencil: &Stencil, cut: &mut Cut) -> [Expr; 2] {
        let width = stencil.first.width;
        let first = stencil.first.expr(&edit.source.function);
        let plus = |base: &Expr, bits: u128| {
            Expr::binary(Op::Add, width, base.clone(), Expr::constant(bits, width))
        };
        let below = |a: &Expr, b: &Expr| Expr::binary(Op::LtU, 1, a.clone(), b.clone());
        let not = |bit: Expr| Expr::Op(Op::Not, 1, vec![bit]);
        let (next, last) = (Expr::Value(self.next), plus(&first, stencil.reach));
        for (age, &word) in (1..).zip(&self.words) {
            let read = Expr::Read(
                stencil.mem,
                0,
                Box::new(plus(&next, u128::wrapping_neg(age))),
            );
            let right = Expr::binary(Op::Eq, 1, Expr::Value(word), read);
            cut.holds.push(Expr::binary(
                Op::Or,
                1,
                below(&next, &plus(&first, age)),
                right,
            ));
        }
        let rank = Expr::binary(Op::Sub, width, last.clone(), next.clone());
        let when = not(Expr::binary(Op::Eq, 1, next.clone(), last.clone()));
        cut.wait = Some(Wait {
            side: Side::Before,
            when,
            rank,
        });
        [not(below(&next, &first)), not(below(&last, &next))]
    }
}
