//! Removes the stores that nobody reads: a clear whose words are all written again first, and
//! every store to an array that is never loaded.
//!
//! After a clear is removed, the words from a *frontier* up are stale. A store at the frontier
//! advances it, and every load must be below it.

use super::oracle::Oracle;
use super::{Edit, Source, Step};
use crate::analysis::{Affine, Loop, Ranges};
use crate::check::Expr;
use crate::ir::{Block, Def, Mem, MemoryKind, Op, Target, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Frontiers are this wide, so that they can be one past the last address.
const WIDTH: u32 = 64;

/// The frontier on entering each block in which any word is stale.
type Frontiers = FxHashMap<Block, Affine>;

pub fn remove_clears(source: &Source) -> Option<Step> {
    let function = &source.function;
    let memory_of = |value: Value| function.def(value).access().map(|(mem, ..)| mem);
    let all = || source.body(&source.cfg.order);
    let loaded: FxHashSet<Mem> = all()
        .filter(|&v| function.width(v) > 0)
        .filter_map(memory_of)
        .collect();
    let unread =
        |mem: &Mem| function.memories[*mem].kind == MemoryKind::Local && !loaded.contains(mem);
    let mut removed: FxHashSet<Value> = all()
        .filter(|&v| memory_of(v).is_some_and(|m| unread(&m)))
        .collect();
    let mut stale: Vec<(Mem, Frontiers)> = Vec::new();
    let fills: Vec<(&Loop, Value)> = source
        .loops
        .all()
        .filter_map(|l| Some((l, only_store(source, l)?)))
        .collect();
    if !fills.is_empty() {
        let (ranges, facts) = (source.ranges(), source.recalled_facts());
        let mut oracle = Oracle::new(source, &facts);
        for (fill, store) in fills {
            let mem = memory_of(store)?;
            if removed.contains(&store) || stale.iter().any(|(other, _)| *other == mem) {
                continue;
            }
            let mut tracker = Tracker {
                source,
                ranges,
                oracle: &mut oracle,
                mem,
                frontiers: Frontiers::default(),
            };
            if tracker.follow(fill, store).is_some() {
                stale.push((mem, tracker.frontiers));
                removed.insert(store);
            }
        }
    }
    let mut edit = Edit::new(source, None);
    edit.rewrite(|_, value, _| removed.contains(&value).then_some(value))
        .then_some(())?;
    let mut step = Step {
        needs_facts: true,
        ..edit.finish()
    };
    for cut in &mut step.witness.cuts {
        cut.memories.extend(
            function
                .memories
                .indices()
                .filter(unread)
                .map(|mem| (mem, Expr::Unrelated)),
        );
        for (mem, frontiers) in &stale {
            cut.memories.extend(
                frontiers
                    .get(&cut.before)
                    .map(|at| (*mem, relation(source, *mem, at))),
            );
        }
    }
    step.witness.hints.extend(source.same_loads());
    for (mem, _) in stale {
        let memory = &function.memories[mem];
        step.notes.push((
            memory.pos,
            format!(
                "`{}` is not cleared: no word is read before it is written",
                memory.name
            ),
        ));
    }
    Some(step)
}

/// The store of a loop that writes one value, and does nothing else to memory.
pub fn only_store(source: &Source, around: &Loop) -> Option<Value> {
    let function = &source.function;
    let blocks = source.loops.blocks(around);
    let mut accesses = source
        .body(blocks)
        .filter(|&v| function.def(v).access().is_some());
    let store = accesses
        .next()
        .filter(|_| around.children.is_empty() && accesses.next().is_none())?;
    let Def::Store { mem, data, .. } = function.def(store) else {
        return None;
    };
    let invariant =
        |&v: &Value| source.cfg.home[v].is_none_or(|home| !source.loops.contains(around, home));
    (data.len() == 1 && data.iter().all(invariant) && !function.memories[*mem].is_stream())
        .then_some(store)
}

fn relation(source: &Source, mem: Mem, frontier: &Affine) -> Expr {
    let memory = &source.function.memories[mem];
    let address = Expr::Op(Op::Zext, WIDTH, vec![Expr::Address]);
    let below = |bound: Expr| Expr::binary(Op::LtU, 1, address.clone(), bound);
    let (width, word) = (memory.lanes[0], Expr::Read(mem, 0, Box::new(Expr::Address)));
    let inside = below(Expr::Const(memory.words.into(), WIDTH));
    let rest = Expr::mux(width, inside, Expr::Unrelated, word.clone());
    Expr::mux(width, below(frontier.expr(&source.function)), word, rest)
}

struct Tracker<'a, 'o> {
    source: &'a Source,
    ranges: &'a Ranges,
    oracle: &'a mut Oracle<'o>,
    mem: Mem,
    frontiers: Frontiers,
}

impl Tracker<'_, '_> {
    /// Finds the frontiers, or gives `None` if a stale word may be seen.
    fn follow(&mut self, fill: &Loop, store: Value) -> Option<()> {
        let (source, function) = (self.source, &self.source.function);
        let start = source.loops.position(fill.header);
        let (_, address, _) = function.def(store).access()?;
        let reach = self
            .ranges
            .at(function, address, source.cfg.home[store]?)
            .unsigned_bounds();
        (reach.1 < function.memories[self.mem].words.into()).then_some(())?;
        self.frontiers
            .insert(fill.header, Affine::constant(0, WIDTH));
        for &block in &source.loops.order[start..] {
            let Some(mut frontier) = self.frontiers.get(&block).cloned() else {
                continue;
            };
            for &value in function.blocks[block]
                .body
                .iter()
                .filter(|&&value| value != store)
            {
                self.access(block, value, &mut frontier)?;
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

    fn access(&mut self, block: Block, value: Value, frontier: &mut Affine) -> Option<()> {
        let function = &self.source.function;
        let Some((_, address, guard)) = function.def(value).access().filter(|a| a.0 == self.mem)
        else {
            return Some(());
        };
        let oracle = self.oracle.at(block);
        let address = oracle.eval(&Expr::resized(function, address, WIDTH));
        let at = oracle.eval(&frontier.expr(function));
        if function.width(value) > 0 {
            return oracle
                .compares(&[], Op::LtU, address, at, true)
                .then_some(());
        }
        if function.as_const(guard) == Some(1) && oracle.compares(&[], Op::Eq, address, at, true) {
            frontier.add_constant(1);
        }
        Some(())
    }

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
            let known = self.ranges.at(&source.function, value, block).as_const();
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
            .body(source.loops.blocks(around))
            .filter(|&v| function.width(v) == 0);
        let mut addresses = stores.filter_map(|store| {
            let (_, address, _) = function.def(store).access().filter(|a| a.0 == self.mem)?;
            let home = source.cfg.home[store]?;
            let range = |value: Value| self.ranges.at(function, value, home);
            let mut sum = Affine::at_width(function, address, WIDTH, &range);
            while let Some(&(value, factor)) = sum
                .terms
                .iter()
                .find(|t| !source.cfg.available(function, t.0, around.header))
            {
                let inner = source.loops.headed_by(source.cfg.home[value]?)?;
                let (_, first) = source
                    .incoming(inner.header, value)
                    .find(|(from, _)| !source.loops.contains(inner, *from))?;
                sum.add_term(value, factor.wrapping_neg());
                sum.add_times(&Affine::at_width(function, first, WIDTH, &range), factor);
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
