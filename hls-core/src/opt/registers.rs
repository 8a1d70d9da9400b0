//! Keeps a small array in registers, where every word can be read and written at once.
//!
//! The caller's RAM is read as the call starts, and written back as it returns if it is `&mut`.

use super::ssa::{Versions, thread};
use super::{Edit, Source, Step};
use crate::check::Expr;
use crate::ir::{Block, Def, ENTRY, Mem, Memory, MemoryKind, Op, Target, Value};
use rustc_hash::{FxHashMap, FxHashSet};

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
    for value in source.body(&source.cfg.order) {
        let Some((mem, address, _)) = function
            .def(value)
            .access()
            .filter(|a| may_hold(&function.memories[a.0]))
        else {
            continue;
        };
        // Copying the caller's RAM pays only if a loop goes over all of it again and again.
        // A single loop that only reads it is served as well by carrying the words.
        let around = source.cfg.home[value].and_then(|home| source.loops.around(home));
        let repeats = around.is_some_and(|around| function.writable(mem) || around.depth > 1);
        let matters = function.memories[mem].kind == MemoryKind::Local || repeats;
        let (fixed, varying) = counts.entry(mem).or_default();
        match function.as_const(address) {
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
    for value in source.body(&source.cfg.order) {
        let around = source.cfg.home[value].and_then(|home| source.loops.around(home));
        if let Some(((mem, address, _), around)) = function.def(value).access().zip(around) {
            let memory = &function.memories[mem];
            let small = memory.kind == MemoryKind::Local && memory.words <= CROWDED_WORDS;
            if small && !source.is_regular(around, address) {
                counts.entry((mem, around.header)).or_default()
                    [usize::from(function.width(value) == 0)] += 1;
            }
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

/// The arrays with an access whose range goes beyond their last word.
fn straying(source: &Source) -> FxHashSet<Mem> {
    let (function, ranges) = (&source.function, source.ranges());
    let strays = |value: Value| {
        let (mem, address, _) = function.def(value).access()?;
        let (_, most) = ranges
            .at(function, address, source.cfg.home[value]?)
            .unsigned_bounds();
        (most >= function.memories[mem].words.into()).then_some(mem)
    };
    source.body(&source.cfg.order).filter_map(strays).collect()
}

fn promote(source: &Source, mut chosen: Vec<Mem>) -> Option<Step> {
    let memories = &source.function.memories;
    chosen.first()?;
    // Where an address is not plainly in range, every address gets a word, as 3AC's meaning has it.
    let straying = straying(source);
    chosen.retain(|mem| memories[*mem].kind == MemoryKind::Local || !straying.contains(mem));
    chosen.sort();
    chosen.first()?;
    let size = |mem: Mem| match straying.contains(&mem) {
        true => 1 << memories[mem].address_width(),
        false => memories[mem].words,
    };
    let words: Vec<Word> = chosen
        .iter()
        .flat_map(|&m| (0..size(m)).map(move |w| (m, w)))
        .collect();
    let mut edit = Edit::new(source, None);
    let mut file = File::new(&mut edit, &words);
    edit.rewrite(|edit, value, def| {
        let (mem, ..) = def.access()?;
        chosen
            .contains(&mem)
            .then(|| file.access(edit, value, def, size(mem)))
    });
    let (written, kept): (Vec<Word>, Vec<Word>) =
        (words.iter()).partition(|word| source.function.writable(word.0));
    file.write_back(&mut edit, &written);
    let entering = thread(
        &mut edit.function,
        &source.cfg,
        &|_| words.clone(),
        &file.assigned,
    );
    for (key, stand_in) in file.stand_ins {
        edit.replace(stand_in, entering[&key]);
    }
    edit.resolve();
    let contents = |block: Block, mem: Mem| match block {
        ENTRY => Expr::Const(0, memories[mem].lanes[0]),
        _ => Expr::Words(
            (0..size(mem))
                .map(|w| Expr::Value(edit.now(entering[&(block, (mem, w))])))
                .collect(),
        ),
    };
    let unchanged = |&(mem, word): &Word| {
        let address = Expr::Const(word.into(), memories[mem].address_width());
        let held = Expr::Value(file.assigned[&(ENTRY, (mem, word))]);
        Expr::binary(Op::Eq, 1, held, Expr::Read(mem, 0, Box::new(address)))
    };
    let mut witness = edit.witness();
    for cut in &mut witness.cuts {
        if cut.after != ENTRY {
            cut.holds = kept.iter().map(unchanged).collect();
        }
        let related = |&&mem: &&Mem| match memories[mem].kind {
            MemoryKind::Local => true,
            _ => cut.after != ENTRY && source.function.writable(mem),
        };
        cut.memories = chosen
            .iter()
            .filter(related)
            .map(|&mem| (mem, contents(cut.after, mem)))
            .collect();
    }
    let mut step = edit.finish_with(witness, true);
    let note = |mem: &Mem| {
        (
            memories[*mem].pos,
            format!("`{}` is kept in registers", memories[*mem].name),
        )
    };
    step.notes = chosen.iter().map(note).collect();
    Some(step)
}

#[derive(Default)]
struct File {
    assigned: Versions<Word>,
    /// Values that stand for a word on entering a block, until it is known what that is.
    stand_ins: Vec<((Block, Word), Value)>,
    read: Versions<Word>,
}

impl File {
    /// Reads the caller's words as the call starts.
    fn new(edit: &mut Edit<'_>, words: &[Word]) -> Self {
        let mut file = Self::default();
        for &(mem, word) in words {
            let memory = &edit.source.function.memories[mem];
            let load = Def::Load {
                mem,
                lane: 0,
                address: edit.constant(word.into(), memory.address_width()),
                guard: edit.truth(true),
            };
            let first = match memory.kind {
                MemoryKind::Argument => edit.append(load, memory.lanes[0]),
                _ => edit.constant(0, memory.lanes[0]),
            };
            file.assigned.insert((ENTRY, (mem, word)), first);
        }
        file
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
    fn write_back(&mut self, edit: &mut Edit<'_>, words: &[Word]) {
        let function = &edit.source.function;
        for &block in &edit.source.cfg.order {
            edit.block = block;
            for (index, _) in function.blocks[block]
                .exits
                .iter()
                .enumerate()
                .filter(|(_, e)| e.target == Target::Return)
            {
                for &(mem, word) in words
                    .iter()
                    .filter(|word| function.memories[word.0].kind == MemoryKind::Argument)
                {
                    let address =
                        edit.constant(word.into(), function.memories[mem].address_width());
                    let (data, guard) = (vec![self.read(edit, (mem, word))], edit.truth(true));
                    edit.append(
                        Def::Store {
                            mem,
                            address,
                            data,
                            guard,
                        },
                        0,
                    );
                }
                edit.put_on_exit(block, (block, index));
            }
        }
    }

    /// Gives the result of a load, or the store itself, which is left out.
    fn access(&mut self, edit: &mut Edit<'_>, value: Value, def: &Def, words: u64) -> Value {
        let (mem, address, guard) = def.access().expect("a load or store");
        let reachable = match edit.constant_of(address) {
            Some(at) => (at as u64).min(words - 1)..(at as u64 + 1).min(words),
            None => 0..words,
        };
        let Def::Store { data, .. } = def else {
            let all: Vec<Value> = reachable.map(|word| self.read(edit, (mem, word))).collect();
            let (word, zero) = (
                pick(edit, address, &all),
                edit.constant(0, edit.width(value)),
            );
            return edit.mux(guard, word, zero);
        };
        for word in reachable {
            let here = edit.with_constant(Op::Eq, address, word.into());
            let (hit, old) = (edit.and(here, guard), self.read(edit, (mem, word)));
            self.assigned
                .insert((edit.block, (mem, word)), edit.mux(hit, data[0], old));
        }
        value
    }
}

/// One of `values`, chosen by the low bits of `index`.
pub fn pick(edit: &mut Edit<'_>, index: Value, values: &[Value]) -> Value {
    if let [only] = values {
        return *only;
    }
    let half = values.len().next_power_of_two() / 2;
    let bit = edit.op(Op::Slice(half.ilog2() as u8), 1, &[index]);
    let (low, high) = (
        pick(edit, index, &values[..half]),
        pick(edit, index, &values[half..]),
    );
    edit.mux(bit, high, low)
}
