//! Removes the stores that nobody reads: a clear whose words are all written again first, and
//! every store to an array that is never loaded.
//!
//! After a clear is removed, the words from a *frontier* up are stale. A store at the frontier
//! advances it, and every load must be below it.

use super::oracle::Oracle;
use super::{Edit, Source, Step};
use crate::analysis::{Access, Affine, Loop};
use crate::check::Expr;
use crate::ir::{Block, Def, Mem, MemoryKind, Op, Target, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// Frontiers are this wide, so that they can be one past the last address.
const WIDTH: u32 = 64;

/// The frontier on entering each block in which any word is stale.
type Frontiers = FxHashMap<Block, Affine>;

/// The store of a loop that fills an array in vain.
struct Clear {
    store: Access,
    frontiers: Frontiers,
}

pub fn remove_clears(source: &Source) -> Option<Step> {
    let unread = unread_arrays(source);
    let clears = needless_clears(source, &unread);
    let unseen = source.accesses().filter(|it| unread.contains(&it.mem));
    let mut removed: FxHashSet<Value> = unseen.map(|store| store.value).collect();
    removed.extend(clears.iter().map(|clear| clear.store.value));
    removed.iter().next()?;
    let mut edit = Edit::new(source, None);
    edit.rewrite(|_, value, _| removed.contains(&value).then_some(value));
    let mut step = edit.finish_on_facts();
    for cut in &mut step.witness.cuts {
        cut.memories
            .extend(unread.iter().map(|&mem| (mem, Expr::Unrelated)));
    }
    step.witness.hints.extend(source.same_loads());
    for Clear { store, frontiers } in clears {
        for (block, frontier) in frontiers {
            let cut = source.cut_in(&mut step.witness, block);
            cut.memories
                .push((store.mem, relation(source, store.mem, &frontier)));
        }
        step.note(
            store.mem,
            "is not cleared: no word is read before it is written",
        );
    }
    Some(step)
}

fn unread_arrays(source: &Source) -> BTreeSet<Mem> {
    let memories = source.function.memories.iter_enumerated();
    let locals = memories.filter(|(_, memory)| memory.kind == MemoryKind::Local);
    let mut unread: BTreeSet<Mem> = locals.map(|(mem, _)| mem).collect();
    for load in source.accesses().filter(|it| !it.is_store) {
        unread.remove(&load.mem);
    }
    unread
}

/// At most one for each memory.
fn needless_clears(source: &Source, unread: &BTreeSet<Mem>) -> Vec<Clear> {
    let (mut clears, mut settled, mut oracle) = (Vec::new(), unread.clone(), None);
    for fill in source.loops.all() {
        let Some(store) = only_store(source, fill).filter(|it| !settled.contains(&it.mem)) else {
            continue;
        };
        let mut tracker = Tracker {
            source,
            oracle: oracle.get_or_insert_with(|| Oracle::new(source)),
            mem: store.mem,
            frontiers: Frontiers::default(),
        };
        if tracker.follow(fill, store).is_some() {
            let frontiers = tracker.frontiers;
            clears.push(Clear { store, frontiers });
            settled.insert(store.mem);
        }
    }
    clears
}

/// The store of a loop that writes one value, and does nothing else to memory.
pub fn only_store(source: &Source, around: &Loop) -> Option<Access> {
    let mut accesses = source.accesses_in(around);
    let store = accesses
        .next()
        .filter(|_| around.children.is_empty() && accesses.next().is_none())?;
    let Def::Store { data, .. } = source.function.def(store.value) else {
        return None;
    };
    let invariant = matches!(data[..], [word] if !source.is_inside(around, word));
    (invariant && !source.function.memories[store.mem].is_stream()).then_some(store)
}

fn relation(source: &Source, mem: Mem, frontier: &Affine) -> Expr {
    let memory = &source.function.memories[mem];
    let address = Expr::Op(Op::Zext, WIDTH, vec![Expr::Address]);
    let below = |bound: Expr| address.clone().less_than(bound);
    let (width, word) = (memory.lanes[0], Expr::word(mem, Expr::Address));
    let inside = below(Expr::Const(memory.words.into(), WIDTH));
    let rest = Expr::mux(width, inside, Expr::Unrelated, word.clone());
    Expr::mux(width, below(frontier.expr(&source.function)), word, rest)
}

struct Tracker<'a, 'o> {
    source: &'a Source,

    oracle: &'a mut Oracle<'o>,
    mem: Mem,
    frontiers: Frontiers,
}

impl Tracker<'_, '_> {
    /// Finds the frontiers, or gives `None` if a stale word may be seen.
    fn follow(&mut self, fill: &Loop, store: Access) -> Option<()> {
        let (source, function) = (self.source, &self.source.function);
        let start = source.loops.position(fill.header);
        source.is_in_range(store).then_some(())?;
        self.frontiers
            .insert(fill.header, Affine::constant(0, WIDTH));
        for &block in &source.loops.order[start..] {
            let Some(mut frontier) = self.frontiers.get(&block).cloned() else {
                continue;
            };
            for access in function.accesses(&[block]) {
                if access.mem == self.mem && access.value != store.value {
                    self.access(access, &mut frontier)?;
                }
            }
            for (index, exit) in function.blocks[block].exits.iter().enumerate() {
                match exit.target {
                    Target::Block(next) => self.leave(block, index, next, &frontier)?,
                    Target::Return if function.memories[self.mem].kind == MemoryKind::Argument => {
                        return None;
                    }
                    _ => {}
                }
            }
        }
        Some(())
    }

    fn access(&mut self, access: Access, frontier: &mut Affine) -> Option<()> {
        let (function, oracle) = (&self.source.function, self.oracle.at(access.block));
        let address = oracle.eval(&Expr::resized(function, access.address, WIDTH));
        let at = oracle.eval(&frontier.expr(function));
        if !access.is_store {
            return oracle
                .compares(&[], Op::LtU, address, at, true)
                .then_some(());
        }
        let always = function.as_const(access.guard) == Some(1);
        if always && oracle.compares(&[], Op::Eq, address, at, true) {
            frontier.add_constant(1);
        }
        Some(())
    }

    /// Shows that an exit keeps to the frontier of `next`, after guessing one if there is none yet.
    fn leave(&mut self, block: Block, exit: usize, next: Block, frontier: &Affine) -> Option<()> {
        let (source, function) = (self.source, &self.source.function);
        if !self.frontiers.contains_key(&next) {
            let mut claimed = self.settled(frontier, next);
            if claimed.terms.is_empty()
                && claimed.constant >= function.memories[self.mem].words.into()
            {
                return Some(());
            }
            (source.loops.position(next) > source.loops.position(block)).then_some(())?;
            claimed = source
                .loops
                .headed_by(next)
                .and_then(|l| self.next_store(l))
                .unwrap_or(claimed);
            claimed
                .terms
                .iter()
                .all(|&(v, _)| source.cfg.available(function, v, next))
                .then_some(())?;
            self.frontiers.insert(next, claimed);
        }
        let claimed = &self.frontiers[&next];
        if claimed == frontier
            && claimed
                .terms
                .iter()
                .all(|&(v, _)| source.cfg.home[v] != Some(next))
        {
            return Some(());
        }
        let oracle = self.oracle.at(block);
        let now = oracle.eval(&frontier.expr(function));
        let args = oracle
            .state
            .args(&mut oracle.terms, &function.blocks[block].exits[exit]);
        let saved = oracle.state.enter(next, &args);
        let then = oracle.eval(&claimed.expr(function));
        oracle.state.restore(saved);
        oracle
            .compares(&[oracle.taken[exit]], Op::LtU, now, then, false)
            .then_some(())
    }

    /// `frontier` with the values that are constant on entering `block` put in.
    fn settled(&self, frontier: &Affine, block: Block) -> Affine {
        let source = self.source;
        let mut settled = Affine::constant(frontier.constant, WIDTH);
        for &(value, factor) in &frontier.terms {
            let known = source
                .ranges()
                .at(&source.function, value, block)
                .as_const();
            match known.filter(|_| source.cfg.home[value] != Some(block)) {
                Some(bits) => settled.add_constant(bits.wrapping_mul(factor)),
                None => settled.add_term(value, factor),
            }
        }
        settled
    }

    /// The address of the first store that an iteration of `around` would make, were its inner
    /// loops entered. A store that does not move with the loop is passed over.
    fn next_store(&self, around: &Loop) -> Option<Affine> {
        let (source, function) = (self.source, &self.source.function);
        let stores = source
            .accesses_in(around)
            .filter(|it| it.is_store && it.mem == self.mem);
        let mut addresses = stores.filter_map(|store| {
            let range = |value: Value| source.ranges().at(function, value, store.block);
            let mut sum = Affine::at_width(function, store.address, WIDTH, &range);
            while let Some(&(value, factor)) = sum
                .terms
                .iter()
                .find(|t| !source.cfg.available(function, t.0, around.header))
            {
                let inner = source.loops.headed_by(source.cfg.home[value]?)?;
                let first = source.starts(inner, value).next()?;
                sum.substitute(
                    (value, factor),
                    &Affine::at_width(function, first, WIDTH, &range),
                );
            }
            Some(sum)
        });
        addresses.find(|sum| {
            sum.terms
                .iter()
                .any(|&(v, _)| source.cfg.home[v] == Some(around.header))
        })
    }
}
