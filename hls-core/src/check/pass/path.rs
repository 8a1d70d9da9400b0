//! Runs several blocks at once, each under the condition that control reaches it.

use crate::check::symbolic::Origin;
use crate::check::{Refusal, Symbolic, Term, Terms};
use crate::diagnostic::Pos;
use crate::ir::{Block, Target, Value};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// An exit that a run may take. Of all those that a run ends with, exactly one is taken.
#[derive(Clone, Debug)]
pub(super) struct Arrival {
    pub taken: Term,
    /// The exit's own, which holds whenever `taken` does.
    pub guard: Term,
    /// For a block's last exit, the guards of the others. None holds when `taken` does.
    pub passed: Vec<Term>,
    pub target: Target,
    pub args: Vec<Term>,
    pub pos: Pos,
}

impl Arrival {
    /// The one of `all` the arrivals of another run that is taken when this one is, if the terms
    /// show it as they stand. A proof would need all earlier guards, for each of a block's exits.
    pub fn twin<'a>(&self, all: &'a [Arrival]) -> Option<&'a Arrival> {
        let follows = |it: &&Arrival| it.taken == self.taken || it.taken == self.guard;
        all.iter().find(follows).or_else(|| {
            let passed: FxHashSet<&Term> = self.passed.iter().collect();
            let mut left = all.iter().filter(|it| !passed.contains(&it.taken));
            left.next().filter(|_| left.next().is_none())
        })
    }
}

/// What a run consults besides its own function.
pub(super) trait Guide: Origin {
    /// A term that is proved to equal that of `value` whenever `reached`.
    fn restate(
        &mut self,
        terms: &mut Terms,
        state: &mut Symbolic<'_>,
        value: Value,
        reached: Term,
    ) -> Option<Term>;

    /// A term that is proved to equal each entry's argument at `position` when it is taken,
    /// as `merged` does.
    fn merge(
        &mut self,
        terms: &mut Terms,
        param: Value,
        merged: Term,
        position: usize,
        entries: &[Arrival],
    ) -> Option<Term>;
}

/// Runs `path` from the present state, which is that of entering its first block.
pub(super) fn run(
    terms: &mut Terms,
    state: &mut Symbolic<'_>,
    path: &[Block],
    guide: &mut impl Guide,
) -> Result<Vec<Arrival>, Refusal> {
    let function = state.function;
    let mut pending: BTreeMap<Block, Vec<Arrival>> = BTreeMap::new();
    let mut ended = Vec::new();
    let mut done = FxHashSet::default();
    // Holds unless the call has ended; shorter than the union of the ways into a block.
    let mut running = terms.truth(true);
    for (position, &block) in path.iter().enumerate() {
        let mut reached = running;
        if position > 0 {
            let Some(entries) = pending.remove(&block) else {
                continue;
            };
            if !pending.is_empty() {
                // A pending exit would see this block's new values in place of its old ones.
                if done.contains(&block) || state.cfg.dominates(block, path[0]) {
                    let message = format!("{block} is run again while other exits are pending");
                    return Err(Refusal::new(entries[0].pos, message));
                }
                let ways: Vec<Term> = entries.iter().map(|entry| entry.taken).collect();
                reached = terms.any(&ways);
            } else if let [only] = &entries[..] {
                (running, reached) = (only.taken, only.taken);
            }
            enter(terms, state, block, &entries, guide);
        }
        done.insert(block);
        let data = &function.blocks[block];
        for &value in &data.body {
            state.execute(terms, value, reached, guide);
            if let Some(term) = guide.restate(terms, state, value, reached) {
                state.bind(value, term);
            }
        }
        let mut guards = Vec::new();
        for (exit, taken) in data.exits.iter().zip(state.exits(terms, block, reached)) {
            let (guard, is_last) = (
                state.value(terms, exit.guard),
                guards.len() + 1 == data.exits.len(),
            );
            let passed = if is_last { guards.clone() } else { Vec::new() };
            guards.push(guard);
            if terms.as_const(taken) == Some(0) {
                continue;
            }
            let arrival = Arrival {
                taken,
                guard,
                passed,
                target: exit.target,
                args: state.args(terms, exit),
                pos: exit.pos,
            };
            if let Target::Block(next) = exit.target {
                pending.entry(next).or_default().push(arrival);
            } else {
                let goes_on = terms.not(taken);
                running = terms.and(running, goes_on);
                ended.push(arrival);
            }
        }
    }
    ended.extend(pending.into_values().flatten());
    Ok(ended)
}

/// The arrival of a side that stays where it is.
pub(super) fn stand(terms: &mut Terms, state: &mut Symbolic<'_>, block: Block) -> Vec<Arrival> {
    let params = state.function.blocks[block].params.iter();
    vec![Arrival {
        args: params.map(|&param| state.value(terms, param)).collect(),
        taken: terms.truth(true),
        guard: terms.truth(true),
        passed: Vec::new(),
        target: Target::Block(block),
        pos: state.function.pos,
    }]
}

fn enter(
    terms: &mut Terms,
    state: &mut Symbolic<'_>,
    block: Block,
    entries: &[Arrival],
    guide: &mut impl Guide,
) {
    for (position, &param) in state.function.blocks[block].params.iter().enumerate() {
        let merged = choice(terms, entries, position).1;
        let hinted = guide.merge(terms, param, merged, position, entries);
        state.bind(param, hinted.unwrap_or(merged));
    }
}

/// Whether one of `entries` is taken, and then its argument. The tree is balanced, as hardware is.
fn choice(terms: &mut Terms, entries: &[Arrival], position: usize) -> (Term, Term) {
    if let [only] = entries {
        return (only.taken, only.args[position]);
    }
    let (first, rest) = entries.split_at(entries.len() / 2);
    let (first, rest) = (
        choice(terms, first, position),
        choice(terms, rest, position),
    );
    (
        terms.or(first.0, rest.0),
        terms.mux(first.0, first.1, rest.1),
    )
}
