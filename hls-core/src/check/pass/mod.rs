//! Proves that the function after a pass does what the one before it does.
//!
//! The witness names cuts: pairs of blocks, with a relation between the two states. From each cut
//! both functions run on terms, starting in any pair of related states. They must do the same to
//! streams, and then either end alike or reach another cut whose relation holds. The entries are a
//! cut that claims nothing but the contents of local arrays, which are garbage and so may be
//! anything. By induction, every run after the pass is matched by one before it. Both sides move
//! at each step, except where a rank bounds how long one stands still, so neither can run for
//! ever unless the other does.

mod guide;
mod local;
mod path;
mod relation;
mod transfers;
mod witness;

pub use witness::{Cut, Side, Wait, Witness};

use super::facts::demand;
use super::symbolic::Plain;
use super::{Refusal, Symbolic, Term, Terms, Verdict};
use crate::ir::{Block, ENTRY, Op, Target};
use guide::Related;
use path::Arrival;
use rustc_hash::FxHashMap;

pub(super) fn check<'a>(
    terms: &mut Terms,
    mut before: Symbolic<'a>,
    mut after: Symbolic<'a>,
    witness: &'a Witness,
) -> Result<(), Refusal> {
    let (old, new) = (before.function, after.function);
    relation::same_outside(old, new)?;
    let mut cuts = FxHashMap::default();
    for (index, cut) in witness.cuts.iter().enumerate() {
        relation::well_formed(cut, &before, &after)?;
        cuts.insert((cut.before, cut.after), index);
    }
    if !cuts.contains_key(&(ENTRY, ENTRY)) {
        return Err(Refusal::new(old.pos, "the entries are not a cut"));
    }
    for (field, width) in (0..).zip(old.interface.argument_fields()) {
        let term = after.arguments.entry(field);
        let term = *term.or_insert_with(|| terms.variable(&format!("arg{field}"), width));
        before.arguments.insert(field, term);
    }
    let mut checker = Checker {
        terms,
        before,
        after,
        witness,
        cuts,
        known: Vec::new(),
        index: 0,
        rank: None,
    };
    (0..witness.cuts.len()).try_for_each(|index| checker.cut(index))
}

struct Checker<'a, 't> {
    terms: &'t mut Terms,
    before: Symbolic<'a>,
    after: Symbolic<'a>,
    witness: &'a Witness,
    cuts: FxHashMap<(Block, Block), usize>,
    /// What holds in the case at hand.
    known: Vec<Term>,
    /// The cut that the present runs started from, and its rank there if one side waits.
    index: usize,
    rank: Option<Term>,
}

impl<'a> Checker<'a, '_> {
    fn cut(&mut self, index: usize) -> Result<(), Refusal> {
        let cut = &self.witness.cuts[index];
        self.index = index;
        if let Some(wait) = &cut.wait {
            self.assume(cut, true)?;
            self.step(cut, Some(wait.side))?;
        }
        self.assume(cut, false)?;
        self.step(cut, None)
    }

    fn step(&mut self, cut: &'a Cut, waiting: Option<Side>) -> Result<(), Refusal> {
        let new = match waiting {
            Some(Side::After) => path::stand(self.terms, &mut self.after, cut.after),
            _ => path::run(self.terms, &mut self.after, &cut.after_path, &mut Plain)?,
        };
        let mut unrelated = FxHashMap::default();
        let mut guide = Related {
            after: &mut self.after,
            cut,
            hints: &self.witness.hints,
            known: &mut self.known,
            unrelated: &mut unrelated,
            before: self.before.function,
        };
        let old = match waiting {
            Some(Side::Before) => path::stand(self.terms, &mut self.before, cut.before),
            _ => path::run(self.terms, &mut self.before, &cut.before_path, &mut guide)?,
        };
        self.same_transfers()?;
        let mut by_ending: FxHashMap<(Target, Option<u128>), Vec<&Arrival>> = FxHashMap::default();
        for arrival in &old {
            by_ending
                .entry(self.ending(arrival))
                .or_default()
                .push(arrival);
        }
        let onward: Vec<&Arrival> = old.iter().filter(|a| a.target != Target::Panic).collect();
        for arrival in &new {
            let partners: Vec<&Arrival> = match by_ending.get(&self.ending(arrival)) {
                Some(same) if arrival.target == Target::Panic => same.clone(),
                _ if arrival.target == Target::Panic => old.iter().collect(),
                _ => onward.clone(),
            };
            self.known.push(arrival.taken);
            self.matched(arrival, arrival.twin(&old), partners, &mut unrelated)?;
            self.known.pop();
        }
        Ok(())
    }

    fn ending(&self, arrival: &Arrival) -> (Target, Option<u128>) {
        let number = arrival
            .args
            .first()
            .filter(|_| arrival.target == Target::Panic);
        (arrival.target, number.and_then(|&n| self.terms.as_const(n)))
    }

    /// Shows that whenever `new` is taken, one of `partners` is too, with a related state.
    fn matched(
        &mut self,
        new: &Arrival,
        twin: Option<&Arrival>,
        mut partners: Vec<&Arrival>,
        unrelated: &mut relation::Arrays,
    ) -> Result<(), Refusal> {
        partners.retain(|old| match (old.target, new.target) {
            (Target::Block(old), Target::Block(new)) => {
                let cut = self.cuts.get(&(old, new));
                cut.is_some_and(|&index| self.rank.is_none() || index == self.index)
            }
            (old, new) => old == new,
        });
        let is_twin = |old: &&&Arrival| twin.is_some_and(|twin| std::ptr::eq(twin, **old));
        if let Some(&twin) = partners.iter().find(is_twin) {
            partners = vec![twin];
        } else if let Some(alike) = self.covering_alike(new, &partners) {
            partners = alike;
        } else {
            let from = self.witness.cuts[self.index].after;
            demand(self.any_taken(&partners), new.pos, || {
                format!(
                    "from {from}, the way to {:?} has no counterpart",
                    new.target
                )
            })?;
        }
        for old in partners {
            let further = usize::from(old.taken != new.taken);
            self.known.extend([old.taken].iter().take(further));
            self.arrive(old, new, unrelated)?;
            self.known.truncate(self.known.len() - further);
        }
        Ok(())
    }

    /// The partners that look like `new`, if one of them is taken whenever it is. Each other one
    /// would cost a proof of the whole relation.
    fn covering_alike<'p>(
        &mut self,
        new: &Arrival,
        partners: &[&'p Arrival],
    ) -> Option<Vec<&'p Arrival>> {
        let mut alike = partners.to_vec();
        alike.retain(|old| old.pos == new.pos && old.args == new.args);
        let are_fewer = (1..partners.len()).contains(&alike.len());
        (are_fewer && self.any_taken(&alike).is_proved()).then_some(alike)
    }

    fn any_taken(&mut self, arrivals: &[&Arrival]) -> Verdict {
        let ways: Vec<Term> = arrivals.iter().map(|it| it.taken).collect();
        let any = self.terms.any(&ways);
        self.terms.prove_branching(&self.known, any)
    }

    fn arrive(
        &mut self,
        old: &Arrival,
        new: &Arrival,
        unrelated: &mut relation::Arrays,
    ) -> Result<(), Refusal> {
        if let (Target::Block(before), Target::Block(after)) = (old.target, new.target) {
            let index = self.cuts[&(before, after)];
            let rank = self.establish(index, old, new, unrelated)?;
            return self.progress(rank, old);
        }
        for (field, (&a, &b)) in old.args.iter().zip(&new.args).enumerate() {
            demand(self.equal(a, b), old.pos, || match old.target {
                Target::Panic => "another check fails first".into(),
                _ => format!("field {field} of the result differs"),
            })?;
        }
        match old.target {
            Target::Return => self.same_rams(old.pos, unrelated),
            _ => Ok(()),
        }
    }

    /// Shows that a side which stands still does not do so for ever.
    fn progress(&mut self, rank: Option<Term>, old: &Arrival) -> Result<(), Refusal> {
        let verdict = match (rank, self.rank) {
            (_, None) => Verdict::Proved,
            (Some(now), Some(then)) if self.terms.width(now) == self.terms.width(then) => {
                let lower = self.terms.op(Op::LtU, 1, &[now, then]);
                self.terms.prove(&self.known, lower)
            }
            _ => Verdict::Unknown,
        };
        demand(verdict, old.pos, || {
            "a loop that only one side has may not end".into()
        })
    }

    fn equal(&mut self, a: Term, b: Term) -> Verdict {
        match a == b {
            true => Verdict::Proved,
            false if self.terms.width(a) != self.terms.width(b) => Verdict::Unknown,
            false => self.terms.prove_equal(&self.known, a, b),
        }
    }
}
