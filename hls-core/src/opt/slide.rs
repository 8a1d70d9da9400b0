//! Line buffers: a stencil over the caller's RAM reads each word once.
//!
//! The loop walks through memory a word a cycle, and shifts each word into a row of registers as
//! long as the stencil. An iteration of the original runs when its last word arrives.

use super::stencil::Stencil;
use super::{Edit, Source, Step};
use crate::analysis::Loop;
use crate::check::{Cut, Expr, Side, Wait};
use crate::ir::{Block, Def, Mem, Op, Value, bits_for};
use rustc_hash::FxHashMap;

/// Whether a buffer for `mem` will pay, once `around` is flattened into the loop outside it.
pub fn will_slide(source: &Source, around: &Loop, mem: Mem) -> bool {
    let Some((stencil, outer)) =
        Stencil::find(source, around.header, mem).zip(source.loops.parent(around))
    else {
        return false;
    };
    let pace = |counting: &Loop| u128::try_from(source.pace(counting, &stencil.first)?).ok();
    let (Some(1), Some(row), Some(trips)) = (pace(around), pace(outer), source.trips(around))
    else {
        return false;
    };
    (trips..trips * 2).contains(&row)
        && stencil.reach >= row
        && source.trips(outer).is_some_and(|rows| rows > 3)
}

pub fn slide(source: &Source) -> Option<Step> {
    let function = &source.function;
    let found = Stencil::all(source, true);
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
        buffers[block].explain(&edit, stencil, cut);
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

struct Buffer {
    /// The address that this cycle reads.
    next: Value,
    /// How many more words the present iteration needs after that one.
    missing: Value,
    /// The words before the next, latest first.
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
        let count_width = bits_for(stencil.reach);
        let missing = edit.param(block, count_width, format!("{}_missing", memory.name));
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
        let complete = edit.with_constant(Op::Eq, missing, 0);
        for &value in &old.blocks[block].body {
            let mut def = edit.open(value);
            if let Def::Store { guard, .. } = &mut def {
                *guard = edit.and(*guard, complete);
            }
            match stencil.offsets.get(&value) {
                Some(offset) => edit.replace(value, window[(stencil.reach - offset[0]) as usize]),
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
        let fewer = edit.with_constant(Op::Sub, missing, 1);
        let skipped = match stencil.skips {
            true => {
                let mut before_last = stencil.at(stencil.reach - 1);
                before_last.width = count_width;
                let before_last = edit.sum_on_exit(&before_last, block, 0);
                let next = edit.resize(next, count_width, Op::Zext);
                edit.binary(Op::Sub, before_last, next)
            }
            false => edit.constant(0, count_width),
        };
        back.args.push(edit.mux(complete, skipped, fewer));
        back.args.extend(&window[..words.len()]);
        edit.close(block);
        edit.function.blocks[block].exits[0] = back;
        Self {
            next,
            missing,
            words,
        }
    }

    /// Starts the buffer empty, at the first word of the first iteration.
    fn enter(&self, edit: &mut Edit<'_>, block: Block, stencil: &Stencil) {
        for &(from, exit) in edit.source.cfg.entries[block]
            .iter()
            .filter(|(from, _)| *from != block)
        {
            let first = edit.sum_on_exit(&stencil.first, from, exit);
            let missing = edit.constant(stencil.reach, edit.width(self.missing));
            let zeros: Vec<Value> = self
                .words
                .iter()
                .map(|&word| edit.constant(0, edit.width(word)))
                .collect();
            let data = &mut edit.function.blocks[from];
            data.body.append(&mut edit.body);
            data.exits[exit]
                .args
                .extend([first, missing].into_iter().chain(zeros));
        }
    }

    /// Completes the loop's cut, with what the buffer holds and when the original waits.
    fn explain(&self, edit: &Edit<'_>, stencil: &Stencil, cut: &mut Cut) {
        let (function, width) = (&edit.source.function, stencil.first.width);
        let memory = &function.memories[stencil.mem];
        let (next, missing) = (Expr::Value(self.next), Expr::Value(self.missing));
        let minus = |b: Expr| Expr::binary(Op::Sub, width, next.clone(), b);
        let more_than = |count: u128| {
            let count = Expr::Const(count, edit.width(self.missing));
            Expr::binary(Op::LtU, 1, count, missing.clone())
        };
        for (age, &word) in (1..).zip(&self.words) {
            let address = minus(Expr::Const(age, width));
            let mut read = Expr::Read(stencil.mem, 0, Box::new(address.clone()));
            if memory.can_be_overrun() {
                let words = Expr::Const(memory.words.into(), width);
                let inside = Expr::binary(Op::LtU, 1, address, words);
                read = Expr::mux(
                    memory.lanes[0],
                    inside,
                    read,
                    Expr::Const(0, memory.lanes[0]),
                );
            }
            let right = Expr::binary(Op::Eq, 1, Expr::Value(word), read);
            let unread = more_than(stencil.reach - age);
            cut.holds.push(Expr::binary(Op::Or, 1, unread, right));
        }
        let still = Expr::resized(&edit.function, self.missing, width);
        let last = stencil.at(stencil.reach).expr(function);
        let wanted = Expr::binary(Op::Sub, width, last, still);
        cut.holds
            .push(Expr::binary(Op::Eq, 1, next.clone(), wanted));
        let too_many = more_than(stencil.reach);
        cut.holds.push(Expr::Op(Op::Not, 1, vec![too_many]));
        cut.wait = Some(Wait {
            side: Side::Before,
            when: more_than(0),
            rank: missing,
        });
    }
}
