//! Invariants of a function, and their proof by induction over its exits.

use super::{Expr, Refusal, Symbolic, Term, Terms, Verdict};
use crate::diagnostic::Pos;
use crate::ir::{Block, Cfg, ENTRY, Function, Op, Target, Value, mask};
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

/// One of the facts.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Range(Value),
    Holds(Block, Expr),
}

impl Facts {
    /// The claims that do not follow from the others. This is advice, and proves nothing.
    pub fn unproved(&self, function: &Function, cfg: &Cfg, ranges_too: bool) -> Vec<Claim> {
        let mut state = Symbolic::with_cfg(function, self, std::rc::Rc::new(cfg.clone()));
        let mut failed = Vec::new();
        let mut judge = |terms: &mut Terms, known: &[Term], goal: Option<Term>, claim: Claim, _| {
            let mut proved = |goal: Term| match ranges_too {
                true => terms.prove(known, goal).is_proved(),
                false => terms.prove_quickly(known, goal).is_proved(),
            };
            if !failed.contains(&claim) && !goal.is_some_and(&mut proved) {
                failed.push(claim);
            }
            Ok(())
        };
        let _ = each_goal(&mut Terms::new(), &mut state, ranges_too, &mut judge);
        failed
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
    each_goal(terms, state, true, &mut |terms, known, goal, claim, pos| {
        let verdict = goal.map_or(Verdict::Unknown, |goal| terms.prove(known, goal));
        demand(verdict, pos, || match claim {
            Claim::Range(param) => format!("{param} may leave its claimed range"),
            Claim::Holds(block, fact) => {
                format!("a fact may not hold on entering {block}: {fact:?}")
            }
        })
    })
}

/// Is given assumptions, a goal unless it is ill formed, and the claim and exit that it comes from.
type Judge<'a> =
    dyn FnMut(&mut Terms, &[Term], Option<Term>, Claim, Pos) -> Result<(), Refusal> + 'a;

/// Hands `judge` what each exit must establish, given the facts of its own block.
fn each_goal(
    terms: &mut Terms,
    state: &mut Symbolic<'_>,
    ranges_too: bool,
    judge: &mut Judge<'_>,
) -> Result<(), Refusal> {
    let (function, facts, cfg) = (state.function, state.facts, state.cfg.clone());
    let range = |param: &Value| facts.ranges.get(param).filter(|_| ranges_too);
    let has_claims = |block: Block| {
        let mut params = function.blocks[block].params.iter();
        !facts.holding(block).is_empty() || params.any(|param| range(param).is_some())
    };
    for &block in &cfg.order {
        let data = &function.blocks[block];
        if !data.successors().any(has_claims) {
            continue;
        }
        let mut known = state.start(terms, block);
        for (exit, taken) in data.exits.iter().zip(state.run(terms, block)) {
            let Target::Block(next) = exit.target else {
                continue;
            };
            known.push(taken);
            let args = state.args(terms, exit);
            for (param, &arg) in function.blocks[next].params.iter().zip(&args) {
                if let Some(&(first, span)) = range(param) {
                    let goal = within(terms, arg, first, span);
                    judge(terms, &known, Some(goal), Claim::Range(*param), exit.pos)?;
                }
            }
            let saved = state.enter(next, &args);
            for fact in facts.holding(next) {
                let goal = state
                    .eval(terms, fact)
                    .filter(|&goal| terms.width(goal) == 1);
                judge(
                    terms,
                    &known,
                    goal,
                    Claim::Holds(next, fact.clone()),
                    exit.pos,
                )?;
            }
            state.restore(saved);
            known.pop();
        }
    }
    Ok(())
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
