//! Carries words of memory from one iteration to the next in registers.
//!
//! The accesses of a single-block loop whose addresses differ by constants form a *window* that
//! moves by a fixed stride. A word that the next iteration would load is handed to it instead,
//! and a store that the next iteration overwrites waits until the loop is left. With stride 0
//! that is an accumulator.

use super::oracle::Oracle;
use super::slide::will_slide;
use super::window::{Window, windows};
use super::{Edit, Source, Step};
use crate::check::{Cut, Expr};
use crate::ir::{Block, Def, Op, Target, Value};
use rustc_hash::FxHashMap;

/// With `before_sliding`, leaves alone what a line buffer will serve better.
pub fn carry(source: &Source, before_sliding: bool) -> Option<Step> {
    source.one_block_loops().next()?;
    let mut oracle = Oracle::new(source);
    let mut plans: FxHashMap<Block, Vec<Window>> = FxHashMap::default();
    for around in source.one_block_loops() {
        let mut found = windows(source, &mut oracle, around);
        found.retain(|window| !before_sliding || !will_slide(source, around, window.mem));
        plans.extend((!found.is_empty()).then_some((around.header, found)));
    }
    plans.keys().next()?;
    let of = |block: Block| plans.get(&block).map_or(&[][..], Vec::as_slice);
    let mut carrier = Carrier {
        edit: Edit::new(source, None),
        held: FxHashMap::default(),
    };
    for &block in &source.cfg.order {
        carrier.block(block, of(block));
    }
    for &block in source.cfg.order.iter().filter(|it| plans.contains_key(it)) {
        carrier.prime(block, of(block));
    }
    let mut witness = carrier.edit.witness();
    for cut in &mut witness.cuts {
        carrier.explain(cut, of(cut.after));
    }
    let edit = carrier.edit;
    let now = |(load, _)| (load, Expr::Value(edit.now(load)));
    witness.hints.extend(source.same_loads().map(now));
    Some(edit.finish_with(witness, true))
}

struct Carrier<'a> {
    edit: Edit<'a>,
    /// The parameter that holds each carried word, by loop, window and offset.
    held: FxHashMap<(Block, usize, i128), Value>,
}

/// A window during one iteration.
#[derive(Default)]
struct Open {
    /// The words now, and the words given that another iteration follows.
    words: FxHashMap<i128, Value>,
    onward: FxHashMap<i128, Value>,
    /// The store that is put off.
    late: Option<Def>,
}

impl Carrier<'_> {
    /// Gives the loop a parameter for each word that the window carries.
    fn open(&mut self, block: Block, index: usize, window: &Window) -> Open {
        let memory = &self.edit.source.function.memories[window.mem];
        self.edit.pos = memory.pos;
        let mut words = FxHashMap::default();
        for &offset in &window.carried {
            let name = format!("{}_word", memory.name);
            let param = self.edit.param(block, memory.lanes[0], name);
            self.held.insert((block, index, offset), param);
            words.insert(offset, param);
        }
        Open {
            onward: words.clone(),
            words,
            late: None,
        }
    }

    fn block(&mut self, block: Block, windows: &[Window]) {
        let function = &self.edit.source.function;
        self.edit.block = block;
        let open = |(index, window)| self.open(block, index, window);
        let mut open: Vec<Open> = windows.iter().enumerate().map(open).collect();
        for &value in &function.blocks[block].body {
            let def = self.edit.open(value);
            match windows
                .iter()
                .zip(&mut open)
                .find(|(w, _)| w.offsets.contains_key(&value))
            {
                Some((window, open)) => access(&mut self.edit, window, open, value, def),
                None => self.edit.keep(value, def),
            }
        }
        self.edit.close(block);
        for (window, open) in windows.iter().zip(&open) {
            let onward = window
                .carried
                .iter()
                .map(|offset| open.onward[&(offset + window.stride)]);
            self.edit.function.blocks[block].exits[0]
                .args
                .extend(onward);
        }
        for (index, exit) in function.blocks[block].exits.iter().enumerate().skip(1) {
            for (window, open) in windows.iter().zip(&open) {
                if let Some(late) = open
                    .late
                    .clone()
                    .filter(|_| window.flushing.contains(&index))
                {
                    self.edit.pos = exit.pos;
                    self.edit.append(late, 0);
                }
            }
            self.edit.put_on_exit(block, (block, index));
        }
    }

    /// Loads the words that the first iteration is handed.
    fn prime(&mut self, header: Block, windows: &[Window]) {
        let source = self.edit.source;
        for &(from, index) in source.cfg.entries[header]
            .iter()
            .filter(|(from, _)| *from != header)
        {
            for window in windows {
                self.edit.pos = source.function.memories[window.mem].pos;
                let base = self.edit.sum_on_exit(&window.address(0), from, index);
                for &offset in &window.carried {
                    let address = self.edit.with_constant(Op::Add, base, offset as u128);
                    let word = self.edit.load(window.mem, address);
                    let (last, exit) = self.end_of(from, index);
                    self.edit.function.blocks[last].exits[exit].args.push(word);
                }
            }
            self.edit.put_on_exit(from, self.end_of(from, index));
        }
    }

    /// Claims that each carried word is in memory, or else that memory lacks only that word.
    fn explain(&self, cut: &mut Cut, windows: &[Window]) {
        let function = &self.edit.source.function;
        for (index, window) in windows.iter().enumerate() {
            let mem = window.mem;
            for &offset in &window.carried {
                let mut address = window.address(offset).expr(function);
                address.substitute(&|value| Expr::Value(self.edit.now(value)));
                let word = Expr::Value(self.held[&(cut.after, index, offset)]);
                if window.pending != Some(offset) {
                    cut.holds.push(word.equals(Expr::word(mem, address)));
                    continue;
                }
                let rest = match cut.memories.iter().position(|it| it.0 == mem) {
                    Some(known) => cut.memories.remove(known).1,
                    None => Expr::word(mem, Expr::Address),
                };
                let (width, here) = (
                    function.memories[mem].lanes[0],
                    Expr::Address.equals(address),
                );
                cut.memories.push((mem, Expr::mux(width, here, word, rest)));
            }
        }
    }

    /// The exit that now ends an exit of the source, after any block that was put on it.
    fn end_of(&self, from: Block, index: usize) -> (Block, usize) {
        match self.edit.function.blocks[from].exits[index].target {
            Target::Block(next) if next.index() >= self.edit.source.function.blocks.len() => {
                (next, 0)
            }
            _ => (from, index),
        }
    }
}

fn access(edit: &mut Edit<'_>, window: &Window, open: &mut Open, value: Value, mut def: Def) {
    let offset = window.offsets[&value];
    let Def::Store { data, guard, .. } = &mut def else {
        if let Some(&word) = open.words.get(&offset) {
            return edit.replace(value, word);
        }
        open.words.insert(offset, value);
        open.onward.entry(offset).or_insert(value);
        return edit.keep(value, def);
    };
    let now = open
        .words
        .remove(&offset)
        .map(|old| edit.mux(*guard, data[0], old));
    let now = now.or((edit.constant_of(*guard) == Some(1)).then_some(data[0]));
    open.words.extend(now.map(|now| (offset, now)));
    let onward = if window.certain.contains(&value) {
        Some(data[0])
    } else {
        now
    };
    open.onward.extend(onward.map(|onward| (offset, onward)));
    if let Some(now) = now.filter(|_| window.pending == Some(offset)) {
        // Memory lacks this word, so it is written whether or not the guard holds.
        (data[0], *guard) = (now, edit.truth(true));
    }
    match window.pending == Some(offset - window.stride) {
        true => open.late = Some(def),
        false => edit.keep(value, def),
    }
}
