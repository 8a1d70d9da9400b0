//! Line buffers: a stencil over the caller's RAM reads each word once.
//!
//! The loop walks through memory a word a cycle, and shifts each word into a row of registers as
//! long as the stencil. An iteration of the original runs when its last word arrives.

use super::stencil::{Kind, Stencil};
use super::{Edit, Source, Step};
use crate::analysis::{Affine, Loop};
use crate::check::{Cut, Expr, Side, Wait};
use crate::ir::{Def, Exit, Mem, Op, Value, bits_for};

/// Whether a buffer for `mem` will pay, once `around` is flattened into the loop outside it.
pub fn will_slide(source: &Source, around: &Loop, mem: Mem) -> bool {
    let Some(outer) = source.loops.parent(around) else {
        return false;
    };
    let loads: Vec<_> = source
        .accesses_in(around)
        .filter(|it| it.mem == mem)
        .collect();
    let find = |kind| Stencil::find(source, &loads, kind);
    let Some(stencil) = find(Kind::Plain).or_else(|| find(Kind::Edged)) else {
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
    let found = Stencil::all(source, Kind::Plain);
    found.keys().next()?;
    let (mut edit, mut buffers) = (Edit::new(source, None), Vec::new());
    for &block in &source.cfg.order {
        edit.block = block;
        match found.get(&block) {
            Some(stencil) => buffers.push((stencil, Buffer::build(&mut edit, stencil))),
            None => edit.copy_block(),
        }
    }
    buffers.sort_by_key(|(stencil, _)| source.loops.position(stencil.block));
    let mut witness = edit.witness();
    for (stencil, buffer) in &buffers {
        buffer.enter(&mut edit, stencil);
        buffer.explain(&edit, stencil, source.cut_in(&mut witness, stencil.block));
    }
    let mut step = edit.finish_with(witness, true);
    for (stencil, _) in buffers {
        let fate = format!("is read once, through a buffer of {} words", stencil.reach);
        step.note(stencil.mem, &fate);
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
    /// Gives the loop the buffer's parameters.
    fn new(edit: &mut Edit<'_>, stencil: &Stencil) -> Self {
        let memory = &edit.source.function.memories[stencil.mem];
        edit.pos = memory.pos;
        let mut param =
            |width, part: &str| edit.param(stencil.block, width, format!("{}_{part}", memory.name));
        Self {
            next: param(memory.address_width(), "next"),
            missing: param(bits_for(stencil.reach), "missing"),
            words: (1..=stencil.reach)
                .map(|age| param(memory.lanes[0], &age.to_string()))
                .collect(),
        }
    }

    /// Builds the loop around a new buffer.
    fn build(edit: &mut Edit<'_>, stencil: &Stencil) -> Self {
        let (buffer, block) = (Self::new(edit, stencil), stencil.block);
        let mut window = vec![edit.load(stencil.mem, buffer.next)];
        window.extend(&buffer.words);
        let complete = edit.with_constant(Op::Eq, buffer.missing, 0);
        for &value in &edit.source.function.blocks[block].body {
            let mut def = edit.open(value);
            if let Def::Store { guard, .. } = &mut def {
                *guard = edit.and(*guard, complete);
            }
            match stencil.offsets.get(&value) {
                Some(offset) => edit.replace(value, window[(stencil.reach - offset[0]) as usize]),
                None => edit.keep(value, def),
            }
        }
        let mut back = buffer.back_edge(edit, stencil, complete);
        back.args.extend(&window[..buffer.words.len()]);
        edit.close(block);
        edit.function.blocks[block].exits[0] = back;
        buffer
    }

    /// Moves on by a word, and by an iteration of the original only if its window is `complete`.
    fn back_edge(&self, edit: &mut Edit<'_>, stencil: &Stencil, complete: Value) -> Exit {
        let old = &edit.source.function.blocks[stencil.block];
        let mut back = edit.exit(&old.exits[0]);
        let waits = edit.not(complete);
        back.guard = edit.or(waits, back.guard);
        for (arg, &param) in back.args.iter_mut().zip(&old.params) {
            *arg = edit.mux(complete, *arg, param);
        }
        back.args.push(edit.with_constant(Op::Add, self.next, 1));
        let (fewer, width) = (
            edit.with_constant(Op::Sub, self.missing, 1),
            edit.width(self.missing),
        );
        let skipped = if stencil.skips {
            let before_last = Affine {
                width,
                ..stencil.at(stencil.reach - 1)
            };
            let before_last = edit.sum_on_exit(&before_last, stencil.block, 0);
            let next = edit.resize(self.next, width, Op::Zext);
            edit.binary(Op::Sub, before_last, next)
        } else {
            edit.constant(0, width)
        };
        back.args.push(edit.mux(complete, skipped, fewer));
        back
    }

    /// Starts the buffer empty, at the first word of the first iteration.
    fn enter(&self, edit: &mut Edit<'_>, stencil: &Stencil) {
        let entries = edit.source.cfg.entries[stencil.block].iter();
        for &(from, exit) in entries.filter(|(from, _)| *from != stencil.block) {
            let first = edit.sum_on_exit(&stencil.first, from, exit);
            let missing = edit.constant(stencil.reach, edit.width(self.missing));
            let zero = edit.constant(0, edit.width(self.words[0]));
            let zeros = self.words.iter().map(|_| zero);
            edit.pass(from, exit, [first, missing].into_iter().chain(zeros));
        }
    }

    /// Completes the loop's cut, with what the buffer holds and when the original waits.
    fn explain(&self, edit: &Edit<'_>, stencil: &Stencil, cut: &mut Cut) {
        let (function, width) = (&edit.source.function, stencil.first.width);
        let memory = &function.memories[stencil.mem];
        let (next, missing) = (Expr::Value(self.next), Expr::Value(self.missing));
        let more_than =
            |count: u128| Expr::Const(count, edit.width(self.missing)).less_than(missing.clone());
        for (age, &word) in (1..).zip(&self.words) {
            let address = next.clone().minus(Expr::Const(age, width), width);
            let mut read = Expr::word(stencil.mem, address.clone());
            if memory.can_be_overrun() {
                let inside = address.less_than(Expr::Const(memory.words.into(), width));
                let zero = Expr::Const(0, memory.lanes[0]);
                read = Expr::mux(memory.lanes[0], inside, read, zero);
            }
            let unread = more_than(stencil.reach - age);
            cut.holds.push(unread | Expr::Value(word).equals(read));
        }
        let still = Expr::resized(&edit.function, self.missing, width);
        let last = stencil.at(stencil.reach).expr(function);
        cut.holds.push(next.equals(last.minus(still, width)));
        cut.holds.push(!more_than(stencil.reach));
        cut.wait = Some(Wait {
            side: Side::Before,
            when: more_than(0),
            rank: missing,
        });
    }
}
