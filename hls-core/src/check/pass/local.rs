//! Proves a hint from the few operations around it, however deep the terms below them are.
//!
//! The values at the edge of that neighbourhood become unknowns, with the ranges of their terms.
//! What holds for all such unknowns holds for the terms.

use crate::check::{Expr, Symbolic, Term, Terms};
use crate::ir::{Def, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// How often the edge is lowered, and the most operations that are opened to make the sides meet.
const LEVELS: usize = 3;
const MOST_OPERATIONS: usize = 200;

/// An operand before the pass: its term, and an expression that is known to equal its low bits.
pub(super) struct Operand {
    pub term: Term,
    pub low: Option<Expr>,
}

/// Whether the low bits of `op` on `operands` equal `hint`.
pub(super) fn proves(
    terms: &mut Terms,
    after: &mut Symbolic<'_>,
    (op, width, operands): (Op, u32, &[Operand]),
    hint: &Expr,
) -> bool {
    let mut edge = Edge {
        sides: BTreeMap::new(),
        opened: FxHashSet::default(),
    };
    for low in operands.iter().filter_map(|operand| operand.low.as_ref()) {
        low.for_values(&mut |value| edge.add(after, value, OPERANDS));
    }
    hint.for_values(&mut |value| edge.add(after, value, HINT));
    (0..LEVELS).any(|level| {
        let mut lower = edge
            .sides
            .keys()
            .copied()
            .filter(|_| level > 0)
            .collect::<Vec<_>>();
        lower.retain(|&key| edge.open(after, key));
        edge.meet(after);
        let mut local = Local {
            outer: terms,
            after,
            opened: &edge.opened,
            terms: Terms::new(),
            built: FxHashMap::default(),
        };
        (level == 0 || !lower.is_empty()) && local.proves(op, width, operands, hint) == Some(true)
    })
}

const OPERANDS: u8 = 1;
const HINT: u8 = 2;

/// Chooses the neighbourhood. Any choice is sound.
struct Edge {
    /// The values at the edge, in the order of their definitions, and the sides that reach each.
    sides: BTreeMap<(usize, Value), u8>,
    opened: FxHashSet<Value>,
}

impl Edge {
    fn add(&mut self, after: &Symbolic<'_>, value: Value, sides: u8) {
        if after.function.as_const(value).is_none() {
            *self.sides.entry((after.cfg.age[value], value)).or_default() |= sides;
        }
    }

    /// Puts the operands of an operation in its place.
    fn open(&mut self, after: &Symbolic<'_>, key: (usize, Value)) -> bool {
        let Def::Op(_, parts) = after.function.def(key.1) else {
            return false;
        };
        let sides = self.sides.remove(&key).unwrap_or(0);
        parts.iter().for_each(|&part| self.add(after, part, sides));
        self.opened.insert(key.1)
    }

    /// Opens the latest operations until both sides rest on the same values.
    fn meet(&mut self, after: &Symbolic<'_>) {
        for _ in 0..MOST_OPERATIONS {
            let oldest = self
                .sides
                .iter()
                .find(|(_, sides)| **sides & HINT != 0)
                .map(|(key, _)| *key);
            let apart = |&(key, &sides): &(&(usize, Value), &u8)| match after.function.def(key.1) {
                Def::Op(Op::Zext | Op::Sext | Op::Slice(_) | Op::Not, _) if sides == OPERANDS => {
                    true
                }
                Def::Op(..) => {
                    sides == HINT || sides == OPERANDS && oldest.is_some_and(|oldest| *key > oldest)
                }
                _ => false,
            };
            match self.sides.iter().rfind(apart) {
                Some((&key, _)) => self.open(after, key),
                None => return,
            };
        }
    }
}

struct Local<'l, 'a> {
    outer: &'l mut Terms,
    after: &'l mut Symbolic<'a>,
    opened: &'l FxHashSet<Value>,
    terms: Terms,
    /// The local term for each outer one.
    built: FxHashMap<Term, Term>,
}

impl Local<'_, '_> {
    fn proves(&mut self, op: Op, width: u32, operands: &[Operand], hint: &Expr) -> Option<bool> {
        let inputs: Vec<Term> = operands
            .iter()
            .map(|operand| self.operand(operand))
            .collect::<Option<_>>()?;
        let (result, hint) = (self.terms.op(op, width, &inputs), self.expr(hint)?);
        let low = self.terms.resize(result, self.terms.width(hint));
        Some(self.terms.prove_equal(&[], low, hint).is_proved())
    }

    fn operand(&mut self, operand: &Operand) -> Option<Term> {
        let Some(low) = &operand.low else {
            return Some(self.unknown(operand.term));
        };
        let (low, width) = (self.expr(low)?, self.outer.width(operand.term));
        Some(match width - self.terms.width(low) {
            0 => low,
            rest => {
                let high = self.terms.variable("high bits", rest);
                self.terms.op(Op::Concat, width, &[high, low])
            }
        })
    }

    /// `expr` has been evaluated before, so it is well formed.
    fn expr(&mut self, expr: &Expr) -> Option<Term> {
        match expr {
            Expr::Value(value) => Some(self.value(*value)),
            Expr::Op(op, width, parts) => {
                let parts: Vec<Term> = parts
                    .iter()
                    .map(|part| self.expr(part))
                    .collect::<Option<_>>()?;
                Some(self.terms.op(*op, *width, &parts))
            }
            _ => None,
        }
    }

    fn value(&mut self, value: Value) -> Term {
        let (function, outer) = (self.after.function, self.after.value(self.outer, value));

        match function.def(value) {
            _ if self.built.contains_key(&outer) => self.built[&outer],
            Def::Op(op, parts) if self.opened.contains(&value) => {
                // An operand may have been computed again since `value` was.
                let now: Vec<Term> = parts
                    .iter()
                    .map(|&part| self.after.value(self.outer, part))
                    .collect();
                if self.outer.op(*op, function.width(value), &now) != outer {
                    return self.unknown(outer);
                }
                let parts: Vec<Term> = parts.iter().map(|&part| self.value(part)).collect();
                let term = self.terms.op(*op, function.width(value), &parts);
                self.built.insert(outer, term);
                term
            }
            _ => self.unknown(outer),
        }
    }

    fn unknown(&mut self, outer: Term) -> Term {
        let (width, (low, high)) = (self.outer.width(outer), self.outer.range(outer));
        *self
            .built
            .entry(outer)
            .or_insert_with(|| match low == high {
                true => self.terms.constant(low, width),
                false => self.terms.bounded("an operand", width, low, high),
            })
    }
}
