//! Invariants of a function, and their proof by induction over its exits.

use super::{Expr, Refusal, Symbolic, Term, Terms, Verdict};
use crate::diagnostic::Pos;
use crate::ir::{Block, Cfg, ENTRY, Function, Op, Target, Value, mask};
use rustc_hash::{FxHashMap, FxHashSet};

/// What is claimed to hold whenever a block is entered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    /// A parameter is the first number, or follows it by at most the second, wrapping around.
    pub ranges: FxHashMap<Value, (u128, u128)>,
    /// One-bit expressions, over values that are available on entering the block.
    pub holds: FxHashMap<Block, Vec<Expr>>,
    /// Dominators of a block whose `holds` and conditions of entry are worth knowing in it.
    pub recalls: FxHashMap<Block, Vec<Block>>,
}

/// One of the facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    Range(Value),
    /// With its position in the block's list.
    Holds(Block, usize),
}

/// What an exit must establish.
struct Goal {
    claim: Claim,
    /// `None` if the claim is ill formed.
    term: Option<Term>,
    /// That the exit is taken.
    taken: Term,
    pos: Pos,
}

impl Facts {
    /// The claims that do not follow from the others. This is advice, and proves nothing.
    pub fn unproved(&self, function: &Function, cfg: &Cfg, ranges_too: bool) -> FxHashSet<Claim> {
        let mut state = Symbolic::with_cfg(function, self, std::sync::Arc::new(cfg.clone()));
        let (terms, mut failed) = (&mut Terms::new(), FxHashSet::default());
        for block in self.claimants(function, cfg, ranges_too) {
            // From false facts anything follows, so each would hide the failure of the next.
            let known = state.start_without(terms, block, &failed);
            for goal in goals(terms, &mut state, block, ranges_too) {
                let known = [&known[..], &[goal.taken]].concat();
                let proved = |goal: Term| match ranges_too {
                    true => terms.prove(&known, goal).is_proved(),
                    false => terms.prove_quickly(&known, goal).is_proved(),
                };
                if !failed.contains(&goal.claim) && !goal.term.is_some_and(proved) {
                    failed.insert(goal.claim);
                }
            }
        }
        failed
    }

    /// The blocks with an exit that must establish something.
    fn claimants(&self, function: &Function, cfg: &Cfg, ranges_too: bool) -> Vec<Block> {
        let has_claims = |block: Block| {
            let mut params = function.blocks[block].params.iter();
            !self.holding(block).is_empty()
                || (ranges_too && params.any(|param| self.ranges.contains_key(param)))
        };
        let claims = |&block: &Block| function.blocks[block].successors().any(has_claims);
        cfg.order.iter().copied().filter(claims).collect()
    }

    pub fn holding(&self, block: Block) -> &[Expr] {
        self.holds.get(&block).map_or(&[], Vec::as_slice)
    }
}

/// Turns anything but a proof into a refusal.
pub(super) fn demand(
    verdict: Verdict,
    pos: Pos,
    message: impl FnOnce() -> String,
) -> Result<(), Refusal> {
    if verdict.is_proved() {
        return Ok(());
    }
    Err(Refusal {
        values: verdict.values(),
        ..Refusal::new(pos, message())
    })
}

/// Proves the facts of the function that `state` runs.
pub(super) fn check(terms: &mut Terms, state: &mut Symbolic<'_>) -> Result<(), Refusal> {
    for &block in &state.cfg.order {
        well_formed(state.function, state.facts, &state.cfg, block)?;
    }
    let facts = state.facts;
    for block in facts.claimants(state.function, &state.cfg, true) {
        let known = state.start(terms, block);
        for goal in goals(terms, state, block, true) {
            let known = [&known[..], &[goal.taken]].concat();
            let verdict = (goal.term).map_or(Verdict::Unknown, |term| terms.prove(&known, term));
            demand(verdict, goal.pos, || match goal.claim {
                Claim::Range(param) => format!("{param} may leave its claimed range"),
                Claim::Holds(next, index) => {
                    let fact = &facts.holding(next)[index];
                    format!("a fact may not hold on entering {next}: {fact:?}")
                }
            })?;
        }
    }
    Ok(())
}

/// Runs `block`, at which `state` has been started.
fn goals(terms: &mut Terms, state: &mut Symbolic<'_>, block: Block, ranges_too: bool) -> Vec<Goal> {
    let (function, facts) = (state.function, state.facts);
    let mut goals = Vec::new();
    for (exit, taken) in (function.blocks[block].exits.iter()).zip(state.run(terms, block)) {
        let (Target::Block(next), pos) = (exit.target, exit.pos) else {
            continue;
        };
        let mut add = |claim, term| {
            goals.push(Goal {
                claim,
                term,
                taken,
                pos,
            })
        };
        let args = state.args(terms, exit);
        for (param, &arg) in function.blocks[next].params.iter().zip(&args) {
            if let Some(&(first, span)) = facts.ranges.get(param).filter(|_| ranges_too) {
                add(Claim::Range(*param), Some(within(terms, arg, first, span)));
            }
        }
        let saved = state.enter(next, &args);
        for (index, fact) in facts.holding(next).iter().enumerate() {
            let term = state.eval(terms, fact);
            add(
                Claim::Holds(next, index),
                term.filter(|&term| terms.width(term) == 1),
            );
        }
        state.restore(saved);
    }
    goals
}

fn within(terms: &mut Terms, term: Term, first: u128, span: u128) -> Term {
    let width = terms.width(term);
    let first = terms.constant(first, width);
    let span = terms.constant(span.min(mask(width)), width);
    let offset = terms.op(Op::Sub, width, &[term, first]);
    let beyond = terms.op(Op::LtU, 1, &[span, offset]);
    terms.not(beyond)
}

fn well_formed(function: &Function, facts: &Facts, cfg: &Cfg, block: Block) -> Result<(), Refusal> {
    let mut in_scope = |part: &Expr| match *part {
        Expr::Value(value) => cfg.available(function, value, block),
        Expr::Before(_) | Expr::Address | Expr::Unrelated | Expr::Words(_) => false,
        _ => true,
    };
    let mut recalled = facts.recalls.get(&block).into_iter().flatten();
    let holds = facts.holding(block);
    let sound = holds.iter().all(|fact| fact.all(&mut in_scope))
        && recalled.all(|&above| above.index() < cfg.rank.len() && cfg.dominates(above, block))
        && (block != ENTRY || holds.is_empty());
    let flaw = || Refusal::new(function.pos, format!("a fact of {block} is out of scope"));
    sound.then_some(()).ok_or_else(flaw)
}
