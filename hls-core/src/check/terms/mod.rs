//! Terms over bit vectors, and proofs about them.
//!
//! A term is put in normal form as it is made (`words`, `sums`, `fields`, `logic`), so most
//! questions are settled by comparing two numbers. The rest go to `prove`, which rewrites the goal
//! under the assumptions and then tries inequalities, case splits, ring identities and SAT.

mod arms;
mod bitwise;
mod blast;
mod circuit;
mod context;
mod eliminate;
mod fields;
mod given;
mod graph;
mod identity;
mod integers;
pub mod lemmas;
mod lift;
mod logic;
mod narrow;
mod products;
mod prove;
mod range;
mod resolution;
mod rewrite;
mod sample;
mod search;
mod solver;
mod sums;
mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod words;

use crate::ir::{Op, mask};
use given::Given;
use graph::{Contents, FALSE, Graph, Id, Kind, TRUE};
use range::{Range, ones};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// An assumption that is deeper than this costs more as a context than as a small circuit.
const DEEP: u32 = 100;

/// See [`Terms::abridge`].
const SHALLOW_PARTS: usize = 40;
const DEEP_PARTS: usize = 4;

/// A bit vector that depends on variables and arrays. Equal terms have equal values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    /// A node whose bits from `width` up are 0.
    id: Id,
    width: u32,
}

/// A function from addresses, of any width, to words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Array(usize);

/// The answer to a question. Only `Proved` may be relied on.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Proved,
    /// Named values that meet the assumptions and not the goal.
    Refuted(Vec<(String, u128)>),
    Unknown,
}

impl Verdict {
    pub fn is_proved(&self) -> bool {
        matches!(self, Verdict::Proved)
    }

    /// The values of a refutation, and none otherwise.
    pub fn values(self) -> Vec<(String, u128)> {
        match self {
            Verdict::Refuted(values) => values,
            _ => Vec::new(),
        }
    }
}

/// An arena of terms.
#[derive(Default)]
pub struct Terms {
    graph: Graph,
    stack: prove::Stack,
    keyed: FxHashMap<(Option<Array>, Vec<Term>), Array>,
}

impl Terms {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn constant(&mut self, bits: u128, width: u32) -> Term {
        Term {
            id: self.graph.constant((bits & mask(width)) as i128),
            width,
        }
    }

    pub fn truth(&mut self, value: bool) -> Term {
        Term {
            id: if value { TRUE } else { FALSE },
            width: 1,
        }
    }

    /// A new unknown, whatever its name.
    pub fn variable(&mut self, name: &str, width: u32) -> Term {
        self.bounded(name, width, 0, mask(width))
    }

    /// A new unknown in `low..=high`, unsigned. Bounds that are empty, or that lie on both sides
    /// of `2^127`, are ignored.
    pub fn bounded(&mut self, name: &str, width: u32, low: u128, high: u128) -> Term {
        let high = high.min(mask(width));
        let range = Range::new(low as i128, high as i128);
        let range = if low > high || range.is_empty() {
            Range::of_width(width)
        } else {
            range
        };
        Term {
            id: self.graph.variable(name, range),
            width,
        }
    }

    /// Panics unless `op` accepts these widths.
    pub fn op(&mut self, op: Op, width: u32, operands: &[Term]) -> Term {
        let (mut widths, mut at) = ([0; 3], 0);
        while at < operands.len() {
            widths[at] = operands[at].width;
            at += 1;
        }
        assert!(
            op.accepts(width, &widths[..at]),
            "{op:?} of {widths:?} bits cannot give {width}"
        );
        let id = self.graph.operation(op, width, operands);
        Term {
            id: self.graph.low(id, width),
            width,
        }
    }

    pub fn not(&mut self, a: Term) -> Term {
        self.op(Op::Not, a.width, &[a])
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.op(Op::And, a.width, &[a, b])
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.op(Op::Or, a.width, &[a, b])
    }

    pub fn implies(&mut self, a: Term, b: Term) -> Term {
        let not_a = self.not(a);
        self.or(not_a, b)
    }

    pub fn eq(&mut self, a: Term, b: Term) -> Term {
        self.op(Op::Eq, 1, &[a, b])
    }

    pub fn mux(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        self.op(Op::Mux, then.width, &[condition, then, otherwise])
    }

    /// Whether all of these bits are 1.
    pub fn all(&mut self, bits: &[Term]) -> Term {
        let start = self.truth(true);
        bits.iter().fold(start, |a, &b| self.and(a, b))
    }

    /// Whether any of these bits is 1.
    pub fn any(&mut self, bits: &[Term]) -> Term {
        let start = self.truth(false);
        bits.iter().fold(start, |a, &b| self.or(a, b))
    }

    /// A bit that is 1 wherever `bit` is, and that is quick to assume: of a long conjunction, only
    /// the shallowest and the deepest parts.
    pub fn abridge(&mut self, bit: Term) -> Term {
        let mut parts = prove::conjuncts(&self.graph, bit.id);
        if parts.len() <= SHALLOW_PARTS + DEEP_PARTS {
            return bit;
        }
        parts.sort_by_key(|&id| self.graph.at(id).depth);
        parts.drain(SHALLOW_PARTS..parts.len() - DEEP_PARTS);
        let id = self.graph.gate(Kind::And, &parts);
        Term { id, ..bit }
    }

    /// `term` cut or extended with zeros.
    pub fn resize(&mut self, term: Term, width: u32) -> Term {
        self.op(
            if width < term.width {
                Op::Slice(0)
            } else {
                Op::Zext
            },
            width,
            &[term],
        )
    }

    /// A new unknown array of words of `width` bits.
    pub fn array(&mut self, name: &str, width: u32) -> Array {
        self.graph.arrays.push(Contents {
            name: name.to_owned(),
            width,
            rom: None,
        });
        Array(self.graph.arrays.len() - 1)
    }

    /// The one unknown array for this key. It may stand for any function of the key's values.
    pub fn array_for(&mut self, key: (Option<Array>, Vec<Term>), width: u32) -> Array {
        if let Some(&known) = self.keyed.get(&key) {
            assert!(
                self.graph.arrays[known.0].width == width,
                "a key has one width"
            );
            return known;
        }
        let array = self.array("earlier stores", width);
        self.keyed.insert(key, array);
        array
    }

    /// The one array with these contents, and 0 beyond them.
    pub fn rom(&mut self, contents: Arc<[u128]>, width: u32) -> Array {
        let arrays = &mut self.graph.arrays;
        let same = |array: &Contents| {
            array.width == width
                && array
                    .rom
                    .as_ref()
                    .is_some_and(|(words, _)| Arc::ptr_eq(words, &contents) || *words == contents)
        };
        Array(arrays.iter().position(same).unwrap_or_else(|| {
            let range = contents.iter().fold(Range::FALSE, |all, &word| {
                all.join(Range::only(word as i128 & ones(width)))
            });
            arrays.push(Contents {
                name: "rom".to_owned(),
                width,
                rom: Some((contents, range)),
            });
            arrays.len() - 1
        }))
    }

    pub fn read(&mut self, array: Array, address: Term) -> Term {
        Term {
            id: self.graph.intern(Kind::Read(array.0), &[address.id], &[]),
            width: self.graph.arrays[array.0].width,
        }
    }

    pub fn width(&self, term: Term) -> u32 {
        term.width
    }

    pub fn as_const(&self, term: Term) -> Option<u128> {
        self.graph.as_const(term.id).map(|value| value as u128)
    }

    /// Unsigned bounds, both included.
    pub fn range(&self, term: Term) -> (u128, u128) {
        unsigned(self.graph.at(term.id).range, term.width)
    }

    /// Unsigned bounds that hold wherever the assumptions do.
    pub fn range_under(&mut self, assumptions: &[Term], term: Term) -> (u128, u128) {
        self.assume(assumptions);
        let id = self.stack.rewrite(&mut self.graph, term.id);
        let range = self.stack.context().tightest_range(&mut self.graph, id);
        unsigned(range.meet(self.graph.at(term.id).range), term.width)
    }

    fn assume(&mut self, assumptions: &[Term]) {
        let mut ids = Vec::with_capacity(assumptions.len());
        for assumption in assumptions {
            assert!(assumption.width == 1, "an assumption is one bit");
            ids.push(assumption.id);
        }
        self.stack.assume(&mut self.graph, &ids);
    }

    /// Makes the assumptions, and gives what is then to be proved. A goal that can't hold says
    /// nothing of where to look, so the last assumption is denied in its place.
    fn set_up(&mut self, assumptions: &[Term], goal: Term) -> Id {
        self.assume(assumptions);
        match assumptions {
            [earlier @ .., last] if self.stack.rewrite(&mut self.graph, goal.id) == FALSE => {
                let weaker = self.implies(*last, goal);
                self.set_up(earlier, weaker)
            }
            _ => goal.id,
        }
    }

    /// Whether the one-bit `goal` is 1 wherever all the assumptions are.
    ///
    /// The work on the latest assumptions is kept. Further goals are cheap under the same list, and
    /// under one that starts the same way, so put what changes last.
    pub fn prove(&mut self, assumptions: &[Term], goal: Term) -> Verdict {
        if self.is_plain(assumptions, goal) {
            return Verdict::Proved;
        }
        let goal = self.set_up(assumptions, goal);
        self.stack.prove(&mut self.graph, goal)
    }

    /// As [`Self::prove`], for a goal that is likely to follow from the last assumption whatever
    /// the comparisons in the two mean.
    pub fn prove_branching(&mut self, assumptions: &[Term], goal: Term) -> Verdict {
        if let Some(last) = assumptions.last()
            && !self.is_plain(assumptions, goal)
            && self.graph.follows_by_logic(last.id, goal.id)
        {
            return Verdict::Proved;
        }
        self.prove(assumptions, goal)
    }

    pub fn prove_equal(&mut self, assumptions: &[Term], mut a: Term, mut b: Term) -> Verdict {
        if a == b {
            return Verdict::Proved;
        }
        let is_choice = |term: Term| self.graph.at(term.id).kind == Kind::Mux;
        if let Some(last) = assumptions.last().filter(|_| is_choice(a) || is_choice(b)) {
            let mut given = Given::new(&self.graph, last.id);
            a.id = given.choose(&self.graph, a.id);
            b.id = given.choose(&self.graph, b.id);
            let is_deep = self.graph.at(last.id).depth > DEEP;
            if a != b && is_deep && self.graph.chooses_alike(last.id, a.id, b.id) {
                return Verdict::Proved;
            }
        }
        let goal = self.eq(a, b);
        self.prove(assumptions, goal)
    }

    /// The steps taken so far. The same questions always take the same number.
    pub fn work(&self) -> u64 {
        self.graph.work
    }

    /// As [`Self::prove`], with a small budget and without SAT. It never refutes.
    pub fn prove_quickly(&mut self, assumptions: &[Term], goal: Term) -> Verdict {
        let proved = self.is_plain(assumptions, goal) || {
            let goal = self.set_up(assumptions, goal);
            self.stack.prove_quickly(&mut self.graph, goal)
        };
        if proved {
            Verdict::Proved
        } else {
            Verdict::Unknown
        }
    }

    fn is_plain(&self, assumptions: &[Term], goal: Term) -> bool {
        assert!(goal.width == 1, "a goal is one bit");
        goal.id == TRUE
            || assumptions.last().is_some_and(|last| {
                last.id == FALSE || self.graph.plainly_implies(last.id, goal.id)
            })
    }

    /// The values of `terms` when these variables have these values, which are within their
    /// bounds. Other unknowns get arbitrary ones.
    pub fn evaluate(&self, terms: &[Term], variables: &[(Term, u128)]) -> Vec<u128> {
        let mut sample = sample::Sample::new(0);
        for &(variable, value) in variables {
            sample.variables.insert(variable.id, value as i128);
        }
        let roots: Vec<_> = terms.iter().map(|term| term.id).collect();
        sample.run(
            &self.graph,
            &Default::default(),
            &self.graph.cone(&roots, &|_| false),
        );
        roots.iter().map(|&id| sample.value(id) as u128).collect()
    }

    /// `term` as text, for messages; deep parts are left out.
    pub fn show(&self, term: Term) -> String {
        self.graph.show(term.id, 6)
    }
}

/// The unsigned bounds of a term of `width` bits whose node is within `range`.
fn unsigned(range: Range, width: u32) -> (u128, u128) {
    let (low, high) = range.meet(Range::of_width(width)).unsigned();
    (low, high.min(mask(width)))
}

impl lemmas::Emit for Terms {
    type Value = Term;

    fn constant(&mut self, bits: u128, width: u32) -> Term {
        Terms::constant(self, bits, width)
    }

    fn op(&mut self, op: Op, width: u32, operands: &[Term]) -> Term {
        Terms::op(self, op, width, operands)
    }
}
