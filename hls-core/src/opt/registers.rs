//! Keeps a small array in registers, where every word can be read and written at once.
//!
//! The caller's RAM is read as the call starts, and written back as it returns if it is `&mut`.

use super::ssa::{self, Versions};
use super::{Edit, Source, Step};
use crate::check::{Cut, Expr};
use crate::ir::{Block, Def, ENTRY, Mem, Memory, MemoryKind, Op, Target, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const MOST_WORDS: u64 = 64;

/// An array this small is kept in registers however it is indexed.
const FEW_WORDS: u64 = 8;

/// The most words of an array that is kept in registers only for want of ports.
const CROWDED_WORDS: u64 = 16;

pub fn may_hold(memory: &Memory) -> bool {
    match memory.kind {
        MemoryKind::Local => memory.words <= MOST_WORDS || is_asked_for(memory),
        MemoryKind::Argument => memory.words <= MOST_WORDS / 2 && memory.lanes.len() == 1,
        _ => false,
    }
}

fn is_asked_for(memory: &Memory) -> bool {
    memory
        .partition
        .is_some_and(|banks| memory.words <= banks.into())
}

/// For each array that registers may hold, its accesses at constant addresses and its others.
fn census(source: &Source) -> FxHashMap<Mem, (u64, u64)> {
    let function = &source.function;
    let mut counts: FxHashMap<Mem, (u64, u64)> = FxHashMap::default();
    for access in source
        .accesses()
        .filter(|it| may_hold(&function.memories[it.mem]))
    {
        let mem = access.mem;
        // Copying the caller's RAM pays only if a loop goes over all of it again and again.
        // A single loop that only reads it is served as well by carrying the words.
        let around = source.loops.around(access.block);
        let repeats = around.is_some_and(|around| function.writable(mem) || around.depth > 1);
        let matters = function.memories[mem].kind == MemoryKind::Local || repeats;
        let (fixed, varying) = counts.entry(mem).or_default();
        match function.as_const(access.address) {
            Some(_) => *fixed += u64::from(matters),
            None => *varying += 1,
        }
    }
    counts.retain(|&mem, &mut (fixed, varying)| {
        let memory = &function.memories[mem];
        match function.writable(mem) {
            true => memory.kind == MemoryKind::Local || fixed > memory.words.max(2),
            false => varying == 0 && fixed >= memory.words.max(3),
        }
    });
    counts
}

/// The arrays that had better be registers, so that loops over them are worth unrolling.
pub fn wanted(source: &Source) -> FxHashSet<Mem> {
    &mostly_constant(source) | &crowded(source)
}

/// The small arrays that a loop reads and writes several times, at addresses that its data decide.
fn crowded(source: &Source) -> FxHashSet<Mem> {
    let function = &source.function;
    let mut counts: FxHashMap<(Mem, Block), [u32; 2]> = FxHashMap::default();
    for access in source.accesses() {
        let memory = &function.memories[access.mem];
        if memory.kind == MemoryKind::Local
            && memory.words <= CROWDED_WORDS
            && let Some(around) = source.loops.around(access.block)
            && !source.is_regular(around, access.address)
        {
            counts.entry((access.mem, around.header)).or_default()[usize::from(access.is_store)] +=
                1;
        }
    }
    counts
        .into_iter()
        .filter(|(_, counts)| counts.iter().all(|&n| n >= 2))
        .map(|((mem, _), _)| mem)
        .collect()
}

fn mostly_constant(source: &Source) -> FxHashSet<Mem> {
    let chosen = census(source).into_iter().filter(|&(mem, (fixed, _))| {
        let memory = &source.function.memories[mem];
        fixed + 1 >= memory.words || memory.words <= FEW_WORDS || is_asked_for(memory)
    });
    chosen.map(|(mem, _)| mem).collect()
}

type Word = (Mem, u64);

pub fn for_constant_addresses(source: &Source) -> Option<Step> {
    let wanted = &mostly_constant(source) - &crowded(source);
    let chosen = census(source)
        .into_iter()
        .filter(|(mem, (_, varying))| *varying == 0 || wanted.contains(mem));
    promote(source, chosen.map(|(mem, _)| mem).collect())
}

/// Best run on hyperblocks, where exclusive stores are one and need one row of multiplexers.
pub fn for_crowded_arrays(source: &Source) -> Option<Step> {
    promote(source, crowded(source).into_iter().collect())
}

fn promote(source: &Source, mut chosen: Vec<Mem>) -> Option<Step> {
    let memories = &source.function.memories;
    chosen.first()?;
    let straying = source.accesses().filter(|&it| !source.is_in_range(it));
    let straying: FxHashSet<Mem> = straying.map(|it| it.mem).collect();
    chosen.retain(|mem| memories[*mem].kind == MemoryKind::Local || !straying.contains(mem));
    chosen.first()?;
    // Where an address is not plainly in range, every address gets a word, as 3AC's meaning has it.
    let sized = |mem: Mem| match straying.contains(&mem) {
        true => (mem, 1 << memories[mem].address_width()),
        false => (mem, memories[mem].words),
    };
    let mut edit = Edit::new(source, None);
    let mut file = File::new(&mut edit, chosen.into_iter().map(sized).collect());
    edit.rewrite(|edit, value, def| file.access(edit, value, def));
    file.write_back(&mut edit);
    file.connect(&mut edit);
    let mut witness = edit.witness();
    for cut in &mut witness.cuts {
        file.explain(&edit, cut);
    }
    let mut step = edit.finish_with(witness, true);
    for mem in file.sizes.into_keys() {
        step.note(mem, "is kept in registers");
    }
    Some(step)
}

/// The words of the arrays that become registers, as variables.
#[derive(Default)]
struct File {
    sizes: BTreeMap<Mem, u64>,
    assigned: Versions<Word>,
    entering: Versions<Word>,
    /// Values that stand for a word on entering a block, until it is known what that is.
    stand_ins: Vec<((Block, Word), Value)>,
    read: Versions<Word>,
}

impl File {
    /// Reads the caller's words as the call starts.
    fn new(edit: &mut Edit<'_>, sizes: BTreeMap<Mem, u64>) -> Self {
        let mut file = Self {
            sizes,
            ..Self::default()
        };
        for (mem, word) in file.words() {
            let memory = &edit.source.function.memories[mem];
            let address = edit.constant(word.into(), memory.address_width());
            let first = match memory.kind {
                MemoryKind::Argument => edit.load(mem, address),
                _ => edit.constant(0, memory.lanes[0]),
            };
            file.assigned.insert((ENTRY, (mem, word)), first);
        }
        file
    }

    fn words(&self) -> Vec<Word> {
        let words = |(&mem, &size): (&Mem, &u64)| (0..size).map(move |word| (mem, word));
        self.sizes.iter().flat_map(words).collect()
    }

    fn read(&mut self, edit: &mut Edit<'_>, word: Word) -> Value {
        let key = (edit.block, word);
        if let Some(&value) = self.assigned.get(&key) {
            return value;
        }
        *self.read.entry(key).or_insert_with(|| {
            let memory = &edit.source.function.memories[word.0];
            let stand_in = edit.function.add(Def::Param, memory.lanes[0], memory.pos);
            edit.function.values[stand_in].name =
                Some(format!("{}_{}", memory.name, word.1).into());
            self.stand_ins.push((key, stand_in));
            stand_in
        })
    }

    /// Stores the caller's words on the way to each return.
    fn write_back(&mut self, edit: &mut Edit<'_>) {
        let function = &edit.source.function;
        let mut words = self.words();
        words.retain(|&(mem, _)| {
            function.memories[mem].kind == MemoryKind::Argument && function.writable(mem)
        });
        for &block in &edit.source.cfg.order {
            edit.block = block;
            let exits = function.blocks[block].exits.iter().enumerate();
            for (index, _) in exits.filter(|(_, exit)| exit.target == Target::Return) {
                for &(mem, word) in &words {
                    let address =
                        edit.constant(word.into(), function.memories[mem].address_width());
                    let (data, guard) = (vec![self.read(edit, (mem, word))], edit.truth(true));
                    let store = Def::Store {
                        mem,
                        address,
                        data,
                        guard,
                    };
                    edit.append(store, 0);
                }
                edit.put_on_exit(block, (block, index));
            }
        }
    }

    /// Puts the words that reach each block in the place of their stand-ins.
    fn connect(&mut self, edit: &mut Edit<'_>) {
        let (cfg, words) = (&edit.source.cfg, self.words());
        self.entering = ssa::construct(&mut edit.function, cfg, &|_| words.clone(), &self.assigned);
        for (key, stand_in) in &self.stand_ins {
            edit.replace(*stand_in, self.entering[key]);
        }
        edit.resolve();
    }

    /// Says at a cut what each array holds.
    fn explain(&self, edit: &Edit<'_>, cut: &mut Cut) {
        let (function, block) = (&edit.source.function, cut.after);
        for (&mem, &size) in &self.sizes {
            let memory = &function.memories[mem];
            let held = |word: u64| Expr::Value(edit.now(self.entering[&(block, (mem, word))]));
            if block == ENTRY {
                // A local array starts as garbage, so it may as well be zeros.
                let is_local = memory.kind == MemoryKind::Local;
                cut.memories
                    .extend(is_local.then(|| (mem, Expr::Const(0, memory.lanes[0]))));
            } else if function.writable(mem) {
                cut.memories
                    .push((mem, Expr::Words((0..size).map(held).collect())));
            } else {
                let address = |word: u64| Expr::Const(word.into(), memory.address_width());
                let unchanged = |word: u64| held(word).equals(Expr::word(mem, address(word)));
                cut.holds.extend((0..size).map(unchanged));
            }
        }
    }

    /// Gives the result of a load, or the store itself, which is left out.
    fn access(&mut self, edit: &mut Edit<'_>, value: Value, def: &Def) -> Option<Value> {
        let (mem, address, guard) = def.access()?;
        let words = *self.sizes.get(&mem)?;
        let reachable = match edit.constant_of(address) {
            Some(at) => (at as u64).min(words - 1)..(at as u64 + 1).min(words),
            None => 0..words,
        };
        let Def::Store { data, .. } = def else {
            let all: Vec<Value> = reachable.map(|word| self.read(edit, (mem, word))).collect();
            let word = edit.pick(address, &all);
            let zero = edit.constant(0, edit.width(value));
            return Some(edit.mux(guard, word, zero));
        };
        for word in reachable {
            let here = edit.with_constant(Op::Eq, address, word.into());
            let (hit, old) = (edit.and(here, guard), self.read(edit, (mem, word)));
            self.assigned
                .insert((edit.block, (mem, word)), edit.mux(hit, data[0], old));
        }
        Some(value)
    }
}
