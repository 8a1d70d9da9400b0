//! Asks the prover about a function, for passes that must know before they act.

use super::Source;
use crate::check::{Expr, Facts, Symbolic, Term, Terms};
use crate::ir::{Block, Memory, Op, Value};

/// The prover's work for all questions, and more for each. While it is spent, the answer is no:
/// questions about the end of a long chain of arithmetic are slow, and seldom proved.
const FIRST_CREDIT: i64 = 300_000;
const CREDIT: i64 = 3_000;

pub struct Oracle<'a> {
    pub terms: Terms,
    pub state: Symbolic<'a>,
    pub known: Vec<Term>,
    /// For each exit of the block that was run: whether it is taken.
    pub taken: Vec<Term>,
    block: Option<Block>,
    credit: i64,
}

impl<'a> Oracle<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self::with_facts(source, source.recalled_facts())
    }

    /// `facts` must have their recalls.
    pub fn with_facts(source: &'a Source, facts: &'a Facts) -> Self {
        Self {
            terms: Terms::new(),
            state: Symbolic::new(&source.function, facts),
            known: Vec::new(),
            taken: Vec::new(),
            block: None,
            credit: FIRST_CREDIT,
        }
    }

    /// Makes later questions be about the end of `block`.
    pub fn at(&mut self, block: Block) -> &mut Self {
        if self.block.replace(block) != Some(block) {
            self.known = self.state.start(&mut self.terms, block);
            self.taken = self.state.run(&mut self.terms, block);
        }
        self
    }

    /// Runs the block once more, after exit 0 has led back to it.
    pub fn again(&mut self, block: Block) {
        self.block = None;
        self.known.push(self.taken[0]);
        self.state
            .follow(&mut self.terms, &self.state.function.blocks[block].exits[0]);
        for fact in self.state.facts.holding(block) {
            self.known.extend(self.state.eval(&mut self.terms, fact));
        }
        self.taken = self.state.run(&mut self.terms, block);
    }

    pub fn value(&mut self, value: Value) -> Term {
        self.state.value(&mut self.terms, value)
    }

    pub fn eval(&mut self, expr: &Expr) -> Term {
        self.state
            .eval(&mut self.terms, expr)
            .expect("passes build well-formed expressions")
    }

    pub fn proves(&mut self, given: &[Term], goal: Term) -> bool {
        self.credit += CREDIT;
        if self.credit < 0 {
            return false;
        }
        let (depth, work) = (self.known.len(), self.terms.work());
        self.known.extend(given);
        let verdict = self.terms.prove_quickly(&self.known, goal);
        self.known.truncate(depth);
        self.credit -= (self.terms.work() - work) as i64;
        verdict.is_proved()
    }

    /// Whether the comparison of `a` and `b` always gives `truth`.
    pub fn compares(&mut self, given: &[Term], op: Op, a: Term, b: Term, truth: bool) -> bool {
        let result = self.terms.op(op, 1, &[a, b]);
        let goal = if truth {
            result
        } else {
            self.terms.not(result)
        };
        self.proves(given, goal)
    }

    /// Whether `address` is below the memory's end.
    pub fn is_within(&mut self, given: &[Term], memory: &Memory, address: Term) -> bool {
        let words = self
            .terms
            .constant(memory.words.into(), memory.address_width());
        self.compares(given, Op::LtU, address, words, true)
    }

    /// Whether this exit is never taken when `condition` holds.
    pub fn excludes(&mut self, condition: Term, exit: usize) -> bool {
        let never = self.terms.not(self.taken[exit]);
        self.proves(&[condition], never)
    }
}
