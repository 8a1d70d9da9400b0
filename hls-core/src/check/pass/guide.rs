//! What a run may take from the witness: memories by the cut's relation, and hints once proved.

use super::Cut;
use super::local::{self, Operand};
use super::path::{Arrival, Guide};
use super::relation::Arrays;
use crate::check::symbolic::{Origin, Plain};
use crate::check::{Expr, Symbolic, Term, Terms};
use crate::ir::{Def, Function, Mem, Op, Value};
use rustc_hash::FxHashMap;

impl Guide for Plain {
    fn restate(&mut self, _: &mut Terms, _: &mut Symbolic<'_>, _: Value, _: Term) -> Option<Term> {
        None
    }

    fn merge(&mut self, _: &mut Terms, _: Value, _: Term, _: usize, _: &[Arrival]) -> Option<Term> {
        None
    }
}

/// The guide of the function before the pass, whose state is told in terms of the one after.
pub(super) struct Related<'r, 'a> {
    pub after: &'r mut Symbolic<'a>,
    pub before: &'a Function,
    pub cut: &'a Cut,
    pub hints: &'a FxHashMap<Value, Expr>,
    pub known: &'r mut Vec<Term>,
    pub unrelated: &'r mut Arrays,
}

impl Related<'_, '_> {
    fn hint(&mut self, terms: &mut Terms, value: Value) -> Option<Term> {
        self.after.eval(terms, self.hints.get(&value)?)
    }

    fn follows_locally(
        &mut self,
        terms: &mut Terms,
        state: &mut Symbolic<'_>,
        value: Value,
    ) -> bool {
        let Def::Op(op, parts) = self.before.def(value) else {
            return false;
        };
        let operands = parts.iter().map(|&part| {
            let term = state.value(terms, part);
            let told = self.hints.get(&part).cloned().unwrap_or(Expr::Value(part));
            let low = self.after.eval(terms, &told).filter(|&low| {
                terms.width(low) <= terms.width(term) && terms.resize(term, terms.width(low)) == low
            });
            Operand {
                term,
                low: low.map(|_| told),
            }
        });
        let operands: Vec<Operand> = operands.collect();
        let operation = (*op, self.before.width(value), &operands[..]);
        !matches!(op, Op::Div | Op::Rem)
            && local::proves(terms, self.after, operation, &self.hints[&value])
    }

    fn equal_when(&mut self, terms: &mut Terms, condition: Term, a: Term, b: Term) -> bool {
        if a == b {
            return true;
        }
        let depth = self.known.len();
        if terms.as_const(condition) != Some(1) {
            self.known.push(condition);
        }
        let verdict = terms.prove_equal(self.known, a, b);
        self.known.truncate(depth);
        verdict.is_proved()
    }
}

impl Origin for Related<'_, '_> {
    fn word(&mut self, terms: &mut Terms, mem: Mem, lane: u32, address: Term) -> Option<Term> {
        let Some(expr) = self.cut.relation(mem) else {
            return Some(self.after.first_word(terms, mem, lane, address));
        };
        let memory = &self.before.memories[mem];
        let array = self.unrelated.entry(mem);
        let array = *array.or_insert_with(|| terms.array(&memory.name, memory.lanes[0]));
        let itself = terms.read(array, address);
        let mut leaf = |_: &mut Terms, leaf: &Expr| match leaf {
            Expr::Address => Some(address),
            Expr::Unrelated => Some(itself),
            _ => None,
        };
        let word = self.after.eval_with(terms, expr, true, &mut leaf);
        Some(
            word.filter(|&w| terms.width(w) == memory.lanes[0])
                .unwrap_or(itself),
        )
    }
}

impl Guide for Related<'_, '_> {
    fn restate(
        &mut self,
        terms: &mut Terms,
        state: &mut Symbolic<'_>,
        value: Value,
        reached: Term,
    ) -> Option<Term> {
        let (width, hinted) = (self.before.width(value), self.hint(terms, value)?);
        let low_width = Some(terms.width(hinted)).filter(|&low| low <= width)?;
        let term = state.value(terms, value);
        let low = terms.resize(term, low_width);
        let proved = low != hinted
            && (self.follows_locally(terms, state, value)
                || self.equal_when(terms, reached, low, hinted));
        proved.then(|| match width - low_width {
            0 => hinted,
            rest => {
                let high = terms.op(Op::Slice(low_width as u8), rest, &[term]);
                terms.op(Op::Concat, width, &[high, hinted])
            }
        })
    }

    fn merge(
        &mut self,
        terms: &mut Terms,
        param: Value,
        merged: Term,
        position: usize,
        entries: &[Arrival],
    ) -> Option<Term> {
        let hinted = self.hint(terms, param);
        let hinted = hinted.filter(|&hinted| terms.width(hinted) == self.before.width(param))?;
        let agrees = |way: &Arrival| self.equal_when(terms, way.taken, way.args[position], hinted);
        (hinted == merged || entries.iter().all(agrees)).then_some(hinted)
    }
}
