//! Invariants of a function, and their proof by induction over its exits.

use super::{Expr, Refusal, Symbolic, Term, Terms, Verdict};
use crate::diagnostic::Pos;
use crate::ir::{Block, Cfg, ENTRY, Exit, Function, Op, Target, Value, mask};
use rustc_hash::FxHashMap;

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

impl Facts {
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

/// Proves `facts` for the function that `state` runs.
pub(super) fn check(terms: &mut Terms, state: &mut Symbolic<'_>) -> Result<(), Refusal> {
    let (function, facts, cfg) = (state.function, state.facts, state.cfg.clone());
    for &block in &cfg.order {
        well_formed(function, facts, &cfg, block)?;
    }
    let has_claims = |block: Block| {
        let mut params = function.blocks[block].params.iter();
        !facts.holding(block).is_empty() || params.any(|param| facts.ranges.contains_key(param))
    };
    for &block in &cfg.order {
        let data = &function.blocks[block];
        if !data.successors().any(has_claims) {
            continue;
        }
        let mut known = state.start(terms, block);
        for (exit, taken) in data.exits.iter().zip(state.run(terms, block)) {
            known.push(taken);
            established(terms, state, &known, exit)?;
            known.pop();
        }
    }
    Ok(())
}

fn well_formed(function: &Function, facts: &Facts, cfg: &Cfg, block: Block) -> Result<(), Refusal> {
    let mut in_scope = |part: &Expr| match *part {
        Expr::Value(value) => cfg.available(function, value, block),
        Expr::Before(_) | Expr::Address | Expr::Unrelated => false,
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

fn established(
    terms: &mut Terms,
    state: &mut Symbolic<'_>,
    known: &[Term],
    exit: &Exit,
) -> Result<(), Refusal> {
    let (function, facts) = (state.function, state.facts);
    let Target::Block(next) = exit.target else {
        return Ok(());
    };
    let args = state.args(terms, exit);
    for (&param, &term) in function.blocks[next].params.iter().zip(&args) {
        let Some(&(first, span)) = facts.ranges.get(&param) else {
            continue;
        };
        let width = function.width(param);
        let first = terms.constant(first, width);
        let span = terms.constant(span.min(mask(width)), width);
        let offset = terms.op(Op::Sub, width, &[term, first]);
        let beyond = terms.op(Op::LtU, 1, &[span, offset]);
        let goal = terms.not(beyond);
        demand(terms.prove(known, goal), exit.pos, || {
            format!("{param} of {next} may leave its claimed range")
        })?;
    }
    let saved = state.enter(next, &args);
    for fact in facts.holding(next) {
        let verdict = match state.eval(terms, fact) {
            Some(goal) if terms.width(goal) == 1 => terms.prove(known, goal),
            _ => Verdict::Unknown,
        };
        demand(verdict, exit.pos, || {
            format!("a fact may not hold on entering {next}: {fact:?}")
        })?;
    }
    state.restore(saved);
    Ok(())
}
