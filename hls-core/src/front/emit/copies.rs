//! Copies of whole memories, and their removal.
//!
//! Every move of an array is first emitted as a copy. As in register coalescing, the two memories
//! then become one unless either is written while the other still has contents to give. The copies
//! that remain become loops.

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Builder;
use crate::diagnostic::Pos;
use crate::ir::{Block, Cfg, Def, Function, Mem, MemoryKind, Target};

/// An event that has an empty block to itself: `to` loses its contents, and gets those of `from`.
#[derive(Clone, Copy)]
pub struct Bulk {
    to: Mem,
    from: Option<Mem>,
    pos: Pos,
}

impl Builder {
    /// Copies a memory into another of the same shape, or with `None` says that all of `to` is
    /// about to be written.
    pub fn overwrite(&mut self, to: Mem, from: Option<Mem>) {
        self.resume(self.block);
        let pos = self.pos;
        self.bulk.push((self.block, Bulk { to, from, pos }));
        self.resume(self.block);
        self.work.size += 1;
        self.work.weight += 8;
        self.touch(to);
    }

    pub(super) fn settle_copies(&mut self) {
        if self.bulk.iter().all(|(_, bulk)| bulk.from.is_none()) {
            return;
        }
        let cfg = Cfg::new(&self.function);
        let mut bulk = std::mem::take(&mut self.bulk);
        bulk.retain(|&(block, _)| cfg.reaches(block));
        let mut classes = Classes::new(&self.function, &cfg, &bulk);
        // Latest first, so that a copy which only feeds a needless copy is needless too.
        bulk.reverse();
        bulk.retain(|&(block, bulk)| {
            let copy = bulk.from.map(|from| (bulk.to, from));
            copy.is_some_and(|(to, from)| !classes.dispense(&mut self.function, block, to, from))
        });
        for data in &mut self.function.values {
            if let Some((mem, ..)) = data.def.access_mut() {
                *mem = classes.find(*mem);
            }
        }
        for (block, Bulk { to, from, pos }) in bulk {
            self.pos = pos;
            self.copy_loop(block, classes.find(to), classes.find(from.unwrap_or(to)));
        }
    }

    fn copy_loop(&mut self, block: Block, to: Mem, from: Mem) {
        if to == from {
            return;
        }
        let exits = std::mem::take(&mut self.function.blocks[block].exits);
        self.block = block;
        let counted = self.begin_loop(self.function.memories[to].words);
        let word = self.load(from, 0, counted.index);
        self.store(to, counted.index, &[word]);
        self.end_loop(counted);
        self.function.blocks[self.block].exits = exits;
    }
}

/// The blocks that touch a memory.
#[derive(Clone, Default)]
struct Uses {
    reads: FxHashSet<Block>,
    writes: FxHashSet<Block>,
    /// Those that lose the contents.
    ends: FxHashSet<Block>,
}

struct Classes<'a> {
    cfg: &'a Cfg,
    leader: IndexVec<Mem, Mem>,
    uses: IndexVec<Mem, Uses>,
    copies: FxHashMap<Block, (Mem, Mem)>,
}

impl<'a> Classes<'a> {
    fn new(function: &Function, cfg: &'a Cfg, bulk: &[(Block, Bulk)]) -> Self {
        let mut uses = index_vec![Uses::default(); function.memories.len()];
        let mut copies = FxHashMap::default();
        let memories = function.memories.iter_enumerated();
        let outer = memories.filter(|(_, memory)| memory.kind == MemoryKind::Argument);
        let outer: Vec<Mem> = outer.map(|(mem, _)| mem).collect();
        for &block in &cfg.order {
            let data = &function.blocks[block];
            for &value in &data.body {
                match *function.def(value) {
                    Def::Load { mem, .. } => uses[mem].reads.insert(block),
                    Def::Store { mem, .. } => uses[mem].writes.insert(block),
                    _ => false,
                };
            }
            if data.exits.iter().any(|exit| exit.target == Target::Return) {
                for &mem in &outer {
                    uses[mem].reads.insert(block);
                }
            }
        }
        for &(block, Bulk { to, from, .. }) in bulk {
            uses[to].ends.insert(block);
            if let Some(from) = from {
                uses[to].writes.insert(block);
                uses[from].reads.insert(block);
                copies.insert(block, (to, from));
            }
        }
        Self {
            cfg,
            leader: function.memories.indices().collect(),
            uses,
            copies,
        }
    }

    fn find(&self, mem: Mem) -> Mem {
        self.leader[mem]
    }

    /// The blocks in or after which the contents of `mem` may still be read.
    fn live(&self, mem: Mem) -> FxHashSet<Block> {
        let uses = &self.uses[mem];
        let mut live = uses.reads.clone();
        let mut stack: Vec<Block> = live.iter().copied().collect();
        while let Some(block) = stack.pop() {
            for &(before, _) in &self.cfg.entries[block] {
                if live.insert(before) && !uses.ends.contains(&before) {
                    stack.push(before);
                }
            }
        }
        live
    }

    /// Whether the copy in `block` is needless, or becomes so by making its memories one.
    fn dispense(&mut self, function: &mut Function, block: Block, to: Mem, from: Mem) -> bool {
        let (to, from) = (self.find(to), self.find(from));
        if to == from {
            return true;
        }
        let live = self.live(to);
        if !live.contains(&block) {
            self.copies.remove(&block);
            self.uses[to].writes.remove(&block);
            self.uses[from].reads.remove(&block);
            return true;
        }
        let local = |mem: Mem| function.memories[mem].kind == MemoryKind::Local;
        let (kept, merged) = if local(to) { (from, to) } else { (to, from) };
        let between = |block: &Block| {
            let ends = self.copies.get(block);
            let ends = ends.map(|&(a, b)| (self.find(a), self.find(b)));
            ends == Some((to, from)) || ends == Some((from, to))
        };
        let writes = |mem: Mem| self.uses[mem].writes.iter().filter(|at| !between(at));
        let other = self.live(from);
        if !local(merged)
            || (!function.writable(kept) && writes(merged).next().is_some())
            || (!local(kept) && function.memories[merged].partition.is_some())
            || writes(from).any(|at| live.contains(at))
            || writes(to).any(|at| other.contains(at))
        {
            return false;
        }
        let mut all = Uses::default();
        for part in [&self.uses[to], &self.uses[from]] {
            all.reads
                .extend(part.reads.iter().filter(|at| !between(at)));
            all.writes
                .extend(part.writes.iter().filter(|at| !between(at)));
        }
        // Contents that pass through the one memory's end, on their way in the other, live on.
        let ends = |mem: Mem| self.uses[mem].ends.iter().filter(|at| !between(at));
        all.ends.extend(ends(from).filter(|at| !live.contains(at)));
        all.ends.extend(ends(to).filter(|at| !other.contains(at)));
        self.uses[kept] = all;
        for leader in self.leader.iter_mut().filter(|leader| **leader == merged) {
            *leader = kept;
        }
        let merged = function.memories[merged].clone();
        let kept = &mut function.memories[kept];
        kept.partition = kept.partition.or(merged.partition);
        if kept.name.is_empty() {
            (kept.name, kept.pos) = (merged.name, merged.pos);
        }
        true
    }
}
