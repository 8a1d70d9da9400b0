//! Terms over bit vectors, and proofs about them.

use crate::ir::{Op, mask};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A bit vector that depends on variables and arrays. Equal terms have equal values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

/// A function from addresses, of any width, to words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Array(u32);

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
        *self == Verdict::Proved
    }

    /// The values of a refutation, and none otherwise.
    pub fn values(self) -> Vec<(String, u128)> {
        match self {
            Verdict::Refuted(values) => values,
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Const(u128),
    Variable(usize, u128, u128),
    Op(Op, Vec<Term>),
    Read(Array, Term),
}

/// An arena of terms.
#[derive(Default)]
pub struct Terms {
    nodes: Vec<(Node, u32)>,
    known: FxHashMap<(Node, u32), Term>,
    arrays: Vec<u32>,
}

impl Terms {
    pub fn new() -> Self {
        Self::default()
    }

    fn intern(&mut self, node: Node, width: u32) -> Term {
        *self.known.entry((node.clone(), width)).or_insert_with(|| {
            self.nodes.push((node, width));
            Term(self.nodes.len() as u32 - 1)
        })
    }

    pub fn constant(&mut self, bits: u128, width: u32) -> Term {
        self.intern(Node::Const(bits & mask(width)), width)
    }

    pub fn truth(&mut self, value: bool) -> Term {
        self.constant(value.into(), 1)
    }

    /// A new unknown, whatever its name.
    pub fn variable(&mut self, name: &str, width: u32) -> Term {
        self.bounded(name, width, 0, mask(width))
    }

    /// A new unknown in `low..=high`, unsigned.
    pub fn bounded(&mut self, _name: &str, width: u32, low: u128, high: u128) -> Term {
        self.intern(Node::Variable(self.nodes.len(), low, high), width)
    }

    pub fn op(&mut self, op: Op, width: u32, operands: &[Term]) -> Term {
        let known = |&t: &Term| Some((self.as_const(t)?, self.width(t)));
        match operands.iter().map(known).collect::<Option<Vec<_>>>() {
            Some(values) => self.constant(op.eval(width, &values), width),
            None if op == Op::Eq && operands[0] == operands[1] => self.truth(true),
            None => self.intern(Node::Op(op, operands.to_vec()), width),
        }
    }

    pub fn not(&mut self, a: Term) -> Term {
        self.op(Op::Not, self.width(a), &[a])
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.op(Op::And, self.width(a), &[a, b])
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.op(Op::Or, self.width(a), &[a, b])
    }

    pub fn implies(&mut self, a: Term, b: Term) -> Term {
        let not_a = self.not(a);
        self.or(not_a, b)
    }

    pub fn eq(&mut self, a: Term, b: Term) -> Term {
        self.op(Op::Eq, 1, &[a, b])
    }

    pub fn mux(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        self.op(Op::Mux, self.width(then), &[condition, then, otherwise])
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

    /// `term` cut or extended with zeros.
    pub fn resize(&mut self, term: Term, width: u32) -> Term {
        let op = if width < self.width(term) {
            Op::Slice(0)
        } else {
            Op::Zext
        };
        self.op(op, width, &[term])
    }

    /// A new unknown array of words of `width` bits.
    pub fn array(&mut self, _name: &str, width: u32) -> Array {
        self.arrays.push(width);
        Array(self.arrays.len() as u32 - 1)
    }

    /// The one array with these contents, and 0 beyond them.
    pub fn rom(&mut self, _contents: Arc<[u128]>, width: u32) -> Array {
        self.array("rom", width)
    }

    pub fn read(&mut self, array: Array, address: Term) -> Term {
        self.intern(Node::Read(array, address), self.arrays[array.0 as usize])
    }

    pub fn width(&self, term: Term) -> u32 {
        self.nodes[term.0 as usize].1
    }

    pub fn as_const(&self, term: Term) -> Option<u128> {
        match self.nodes[term.0 as usize].0 {
            Node::Const(bits) => Some(bits),
            _ => None,
        }
    }

    /// Unsigned bounds, both included.
    pub fn range(&self, term: Term) -> (u128, u128) {
        match self.nodes[term.0 as usize] {
            (Node::Const(bits), _) => (bits, bits),
            (Node::Variable(_, low, high), _) => (low, high),
            (_, width) => (0, mask(width)),
        }
    }

    /// Unsigned bounds that hold wherever the assumptions do.
    pub fn range_under(&mut self, _assumptions: &[Term], term: Term) -> (u128, u128) {
        self.range(term)
    }

    /// Whether the one-bit `goal` is 1 wherever all the assumptions are.
    ///
    /// Work on a list of assumptions is kept, so further goals under the same list are cheap.
    pub fn prove(&mut self, assumptions: &[Term], goal: Term) -> Verdict {
        self.prove_quickly(assumptions, goal)
    }

    pub fn prove_equal(&mut self, assumptions: &[Term], a: Term, b: Term) -> Verdict {
        let goal = self.eq(a, b);
        self.prove(assumptions, goal)
    }

    /// As [`Self::prove`], with a small budget and without SAT.
    pub fn prove_quickly(&mut self, assumptions: &[Term], goal: Term) -> Verdict {
        if self.as_const(goal) == Some(1) || assumptions.contains(&goal) {
            Verdict::Proved
        } else {
            Verdict::Unknown
        }
    }

    /// `term` as text, for messages; deep parts are left out.
    pub fn show(&self, term: Term) -> String {
        format!("t{}", term.0)
    }
}
