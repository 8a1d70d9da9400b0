//! The relation at a cut: assumed where a run starts, and proved where it arrives.

use super::guide::Related;
use super::path::Arrival;
use super::{Checker, Cut};
use crate::check::facts::demand;
use crate::check::symbolic::{Effect, Plain};
use crate::check::{Array, Expr, Refusal, Symbolic, Term, Terms, Verdict};
use crate::diagnostic::Pos;
use crate::ir::{Block, ENTRY, Function, Mem, MemoryKind, Value};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// What the memories before the pass hold at the start of a run, where the relation does not say.
pub(super) type Arrays = FxHashMap<Mem, Array>;

/// A pass may add memories, and keeps those that there are.
pub(super) fn same_outside(old: &Function, new: &Function) -> Result<(), Refusal> {
    let kept = old
        .memories
        .iter()
        .zip(&new.memories)
        .all(|(a, b)| a.kind == b.kind && a.words == b.words && a.lanes == b.lanes);
    let same = kept
        && old.memories.len() <= new.memories.len()
        && old.interface == new.interface
        && old.checks == new.checks;
    let flaw = || Refusal::new(old.pos, "the interface, checks or memories differ");
    same.then_some(()).ok_or_else(flaw)
}

pub(super) fn well_formed(
    cut: &Cut,
    before: &Symbolic<'_>,
    after: &Symbolic<'_>,
) -> Result<(), Refusal> {
    let reaches = |side: &Symbolic<'_>, block: &Block| {
        block.index() < side.function.blocks.len() && side.cfg.reaches(*block)
    };
    let old = |value: Value| {
        let placed = before.cfg.home.get(value).is_some_and(Option::is_some);
        placed
            && before.cfg.available(before.function, value, cut.before)
            && before.function.width(value) > 0
    };
    let mut in_scope = |part: &Expr| match *part {
        Expr::Value(value) => after.cfg.available(after.function, value, cut.after),
        Expr::Before(value) => old(value),
        _ => true,
    };
    let relatable = |mem: Mem| {
        before.function.memories.get(mem).is_some_and(|memory| {
            let at_entry = (cut.before, cut.after) == (ENTRY, ENTRY);
            let inside = memory.kind == MemoryKind::Local;
            memory.lanes.len() == 1 && (inside || memory.kind == MemoryKind::Argument && !at_entry)
        })
    };
    let sound = cut.before_path.first() == Some(&cut.before)
        && cut.after_path.first() == Some(&cut.after)
        && cut.before_path.iter().all(|block| reaches(before, block))
        && reaches(after, &cut.after)
        && cut.after_path.iter().all(|block| reaches(after, block))
        && (cut.values.iter()).all(|(value, expr)| old(*value) && expr.all(&mut in_scope))
        && (cut.memories.iter()).all(|(mem, expr)| relatable(*mem) && expr.all(&mut in_scope))
        && cut
            .holds
            .iter()
            .chain(cut.wait.iter().flat_map(|wait| [&wait.when, &wait.rank]))
            .all(|expr| expr.all(&mut in_scope))
        && (cut.before != ENTRY || cut.values.is_empty() && cut.holds.is_empty());
    let message = || format!("the cut at {} and {} is ill formed", cut.before, cut.after);
    let flaw = || Refusal::new(before.function.pos, message());
    sound.then_some(()).ok_or_else(flaw)
}

impl<'a> Checker<'a, '_> {
    /// Starts both runs in states that `cut` relates, and in which one side `waits` or none does.
    pub(super) fn assume(&mut self, cut: &Cut, waits: bool) -> Result<(), Refusal> {
        self.known = self.after.start(self.terms, cut.after);
        self.before.forget();
        for (value, expr) in &cut.values {
            let term = self.eval(expr, self.before.function.width(*value))?;
            self.before.bind(*value, term);
        }
        for claim in &cut.holds {
            let term = self.eval(claim, 1)?;
            self.known.push(term);
        }
        self.rank = None;
        if let Some(wait) = &cut.wait {
            let when = self.eval(&wait.when, 1)?;
            self.known
                .push(if waits { when } else { self.terms.not(when) });
            let rank = self.eval_any(&wait.rank, None);
            let flaw = || Refusal::new(self.before.function.pos, "a rank is ill formed");
            self.rank = Some(rank.ok_or_else(flaw)?).filter(|_| waits);
        }
        Ok(())
    }

    /// `word` is the address that a relation of memories speaks of, and what it held before.
    fn eval_any(&mut self, expr: &Expr, word: Option<(Term, Term)>) -> Option<Term> {
        let before = &mut self.before;
        let mut leaf = |terms: &mut Terms, leaf: &Expr| match *leaf {
            Expr::Before(value) => Some(before.value(terms, value)),
            Expr::Address => Some(word?.0),
            _ => Some(word?.1),
        };
        self.after.eval_with(self.terms, expr, false, &mut leaf)
    }

    fn eval(&mut self, expr: &Expr, width: u32) -> Result<Term, Refusal> {
        let term = self.eval_any(expr, None);
        let flaw = || Refusal::new(self.before.function.pos, format!("{expr:?} is ill formed"));
        term.filter(|&term| self.terms.width(term) == width)
            .ok_or_else(flaw)
    }

    /// Proves the relation of the cut that `old` and `new` arrive at, and gives its rank.
    pub(super) fn establish(
        &mut self,
        index: usize,
        old: &Arrival,
        new: &Arrival,
        unrelated: &mut Arrays,
    ) -> Result<Option<Term>, Refusal> {
        let cut = &self.witness.cuts[index];
        let old_saved = self.before.enter(cut.before, &old.args);
        let new_saved = self.after.enter(cut.after, &new.args);
        self.establish_values(cut, old.pos)?;
        self.establish_memories(cut, old.pos, unrelated)?;
        let wait = cut.wait.as_ref();
        let rank = wait.and_then(|wait| self.eval_any(&wait.rank, None));
        self.before.restore(old_saved);
        self.after.restore(new_saved);
        Ok(rank)
    }

    fn establish_values(&mut self, cut: &Cut, exit: Pos) -> Result<(), Refusal> {
        for (value, expr) in &cut.values {
            let data = &self.before.function.values[*value];
            let actual = self.before.value(self.terms, *value);
            let claimed = self.eval(expr, data.width)?;
            let pos = if data.pos.line > 0 { data.pos } else { exit };
            demand(self.equal(actual, claimed), pos, || match &data.name {
                Some(name) => format!("{value} (`{name}`) differs on entering {}", cut.before),
                None => format!("{value} differs on entering {}", cut.before),
            })?;
        }
        for claim in &cut.holds {
            let goal = self.eval(claim, 1)?;
            demand(self.terms.prove(&self.known, goal), exit, || {
                format!("a claim may not hold on entering {}: {claim:?}", cut.before)
            })?;
        }
        Ok(())
    }

    /// A memory that neither run writes and neither cut names is still the same on both sides.
    fn establish_memories(
        &mut self,
        cut: &Cut,
        exit: Pos,
        unrelated: &mut Arrays,
    ) -> Result<(), Refusal> {
        let from = &self.witness.cuts[self.index];
        let written = self.before.writes.keys().chain(self.after.writes.keys());
        let named = from
            .memories
            .iter()
            .chain(&cut.memories)
            .map(|(mem, _)| mem);
        let touched: BTreeSet<Mem> = written.chain(named).copied().collect();
        for &mem in touched.range(..self.before.function.memories.len_idx()) {
            let relation = cut.relation(mem);
            let listed = match relation {
                Some(Expr::Words(words)) => Some(words.len() as u64),
                _ => None,
            };
            self.same_memory(mem, relation, listed, exit, unrelated)?;
        }
        Ok(())
    }

    /// Shows that the caller's RAMs are alike on both sides.
    pub(super) fn same_rams(&mut self, pos: Pos, unrelated: &mut Arrays) -> Result<(), Refusal> {
        let memories = self.before.function.memories.iter_enumerated();
        let mut rams = memories.filter(|(_, memory)| memory.kind == MemoryKind::Argument);
        rams.try_for_each(|(mem, memory)| {
            let from = &self.witness.cuts[self.index];
            let listed = matches!(from.relation(mem), Some(Expr::Words(_)));
            // Words beyond the end of the RAM do not exist, so the list need not cover them.
            self.same_memory(mem, None, listed.then_some(memory.words), pos, unrelated)
        })
    }

    /// Proves a relation at each of the first `listed` addresses, or else at any address.
    fn same_memory(
        &mut self,
        mem: Mem,
        relation: Option<&Expr>,
        listed: Option<u64>,
        pos: Pos,
        unrelated: &mut Arrays,
    ) -> Result<(), Refusal> {
        let from = &self.witness.cuts[self.index];
        let began_alike = from.relation(mem).is_none();
        if relation == Some(&Expr::Unrelated)
            || relation.is_none() && began_alike && self.same_writes(mem)
        {
            return Ok(());
        }
        let function = self.before.function;
        let memory = &function.memories[mem];
        let store = self.before.writes.get(&mem).and_then(|all| all.first());
        let pos = store.map_or(pos, |store| function.values[store.value].pos);
        let width = memory.address_width();
        let addresses: Vec<Term> = match listed {
            Some(count) => (0..count)
                .map(|at| self.terms.constant(at.into(), width))
                .collect(),
            _ => vec![self.terms.variable("the address", width)],
        };
        let lanes = 0..memory.lanes.len() as u32;
        for (lane, address) in lanes.flat_map(|lane| addresses.iter().map(move |&at| (lane, at))) {
            let mut origin = Related {
                after: &mut self.after,
                before: function,
                cut: from,
                hints: &self.witness.hints,
                known: &mut self.known,
                unrelated,
            };
            let actual = self
                .before
                .word(self.terms, mem, lane, address, &mut origin);
            let claimed = match relation {
                Some(expr) if expr.all(&mut |part| !matches!(part, Expr::Before(_))) => {
                    self.eval_any(expr, Some((address, actual)))
                }
                Some(_) => None,
                None => Some(self.after.word(self.terms, mem, lane, address, &mut Plain)),
            };
            let verdict = claimed.map_or(Verdict::Unknown, |claimed| self.equal(actual, claimed));
            demand(verdict, pos, || {
                format!("the array `{}` differs", memory.name)
            })?;
        }
        Ok(())
    }

    fn same_writes(&mut self, mem: Mem) -> bool {
        let writes = |side: &Symbolic<'_>| side.writes.get(&mem).cloned().unwrap_or_default();
        let (old, new) = (writes(&self.before), writes(&self.after));
        old.len() == new.len() && old.iter().zip(&new).all(|(a, b)| self.same_effect(a, b))
    }

    pub(super) fn same_effect(&mut self, a: &Effect, b: &Effect) -> bool {
        if !self.equal(a.guard, b.guard).is_proved() {
            return false;
        }
        self.known.push(a.guard);
        let mut parts = a.data.iter().zip(&b.data).chain([(&a.address, &b.address)]);
        let same = parts.all(|(&a, &b)| self.equal(a, b).is_proved());
        self.known.pop();
        same
    }
}
