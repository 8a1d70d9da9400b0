//! The nodes that terms are made of, and what each means.
//!
//! A node has no width: it stands for an `i128`, and its arithmetic wraps there. Extending a value
//! with zeros therefore changes nothing, and a narrower wrap is an explicit [`Kind::Low`], which is
//! left out wherever the operand is known to fit. So a computation and its narrowed copy are
//! usually the same node.

use super::range::{Range, ones};
use super::table::Table;
use crate::ir::Op;
use std::rc::Rc;
use std::sync::Arc;

/// A node's place in its [`Graph`], which is after those of its operands.
pub type Id = usize;

pub const FALSE: Id = 0;
pub const TRUE: Id = 1;

/// Sums and gates with more operands than this stay nested, to keep long chains linear in cost.
pub const MAX_OPERANDS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Const(i128),
    Variable(usize),
    Read(usize),
    /// This constant, plus each operand times its weight.
    Sum(i128),
    Product,
    And,
    Or,
    Xor,
    /// So many low bits, from 1 to 127.
    Low(u32),
    /// Division by a power of two, rounding down.
    Shr(u32),
    /// `Shl`, `ShrS`, `Div` or `Rem`, at 128 bits.
    Word(Op),
    /// Its condition is 0 or 1.
    Mux,
    Negative,
    Zero,
}

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    pub operands: Vec<Id>,
    pub weights: Vec<i128>,
    pub range: Range,
    /// The bits that can be 1.
    pub bits: i128,
    /// A bit for each unknown that it depends on; several may share one.
    pub support: u128,
    /// The longest way down to a node without operands.
    pub depth: u32,
    /// It is a sum, and no choice of its parts adds up to `2^125` in size. So it counts as a sum
    /// of integers.
    pub exact: bool,
}

/// The words of an array.
pub struct Contents {
    pub name: String,
    pub width: u32,
    /// For a ROM: its words, and their range with 0.
    pub rom: Option<(Arc<[u128]>, Range)>,
}

impl Contents {
    pub fn word(&self, address: i128) -> Option<i128> {
        let (words, _) = self.rom.as_ref()?;
        let word = usize::try_from(address).ok().and_then(|at| words.get(at));
        Some(word.map_or(0, |&word| word as i128 & ones(self.width)))
    }

    pub fn range(&self, address: Range) -> Range {
        let at = |address| Range::only(self.word(address).unwrap_or(0));
        match self.rom {
            None => Range::of_width(self.width),
            Some((_, all)) if address.span() >= 64 => all,
            Some(_) => (address.low..=address.high).fold(at(address.low), |all, a| all.join(at(a))),
        }
    }
}

pub struct Graph {
    nodes: Vec<Rc<Node>>,
    by_hash: Table<Id>,
    pub variables: Vec<(String, Range)>,
    pub arrays: Vec<Contents>,
    pub negations: Table<Id>,
    /// Results of [`Graph::low`], by operand and width.
    pub cuts: Table<Id>,
    /// Results of [`Graph::is_always_zero`].
    pub identities: Table<bool>,
    /// The steps taken so far, against which budgets are set.
    pub work: u64,
    /// From this much work on, no further search or elimination is begun.
    pub deadline: u64,
}

impl Default for Graph {
    fn default() -> Self {
        let mut graph = Self {
            nodes: Vec::new(),
            by_hash: Table::default(),
            variables: Vec::new(),
            arrays: Vec::new(),
            negations: Table::default(),
            cuts: Table::default(),
            identities: Table::default(),
            work: 0,
            deadline: u64::MAX,
        };
        assert_eq!([graph.constant(0), graph.constant(1)], [FALSE, TRUE]);
        graph
    }
}

impl Node {
    pub fn is_bit(&self) -> bool {
        self.bits & !1 == 0
    }

    /// The result for these values of the operands. Unknowns are the caller's to give.
    pub fn evaluate(&self, of: &dyn Fn(Id) -> i128) -> i128 {
        let operands = self.operands.as_slice();
        match self.kind {
            Kind::Const(value) => value,
            Kind::Variable(_) | Kind::Read(_) => unreachable!("an unknown has no definition"),
            Kind::Sum(mut total) => {
                for (&operand, &weight) in operands.iter().zip(&self.weights) {
                    total = total.wrapping_add(of(operand).wrapping_mul(weight));
                }
                total
            }
            Kind::Product => of(operands[0]).wrapping_mul(of(operands[1])),
            Kind::And => operands.iter().fold(-1, |all, &x| all & of(x)),
            Kind::Or => operands.iter().fold(0, |all, &x| all | of(x)),
            Kind::Xor => operands.iter().fold(0, |all, &x| all ^ of(x)),
            Kind::Low(width) => of(operands[0]) & ones(width),
            Kind::Shr(amount) => of(operands[0]) >> amount,
            Kind::Word(op) => evaluate_word(op, of(operands[0]), of(operands[1])),
            Kind::Mux => of(operands[if of(operands[0]) != 0 { 1 } else { 2 }]),
            Kind::Negative => (of(operands[0]) < 0) as i128,
            Kind::Zero => (of(operands[0]) == 0) as i128,
        }
    }
}

pub fn evaluate_word(op: Op, a: i128, b: i128) -> i128 {
    op.eval(128, &[(a as u128, 128), (b as u128, 128)]) as i128
}

fn hash(kind: Kind, operands: &[Id], weights: &[i128]) -> usize {
    const fn mix(hash: u64, value: i128) -> u64 {
        let wide = (hash ^ value as u64) as u128 * 0x9e37_79b9_7f4a_7c15;
        wide as u64 ^ (wide >> 64) as u64 ^ (value >> 64) as u64
    }
    let (tag, detail) = match kind {
        Kind::Const(value) => (1, value),
        Kind::Sum(value) => (2, value),
        Kind::Variable(index) | Kind::Read(index) => (3, index as i128),
        Kind::Low(width) => (4, width as i128),
        Kind::Shr(amount) => (5, amount as i128),
        Kind::And | Kind::Negative => (6, 0),
        _ => (7, 0),
    };
    let (mut hash, mut at) = (mix(tag << 56, detail), 0);
    while at < operands.len() {
        hash = mix(hash, operands[at] as i128);
        if at < weights.len() {
            hash = mix(hash, weights[at]);
        }
        at += 1;
    }
    hash as usize
}

impl Graph {
    pub fn at(&self, id: Id) -> &Node {
        &self.nodes.as_slice()[id]
    }

    /// A node that can be held while others are added.
    pub fn node(&self, id: Id) -> Rc<Node> {
        Rc::clone(&self.nodes.as_slice()[id])
    }

    /// Runs `task` with a deadline that is at most `budget` away.
    pub fn within<T>(&mut self, budget: u64, task: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.deadline;
        self.deadline = outer.min(self.work + budget);
        let result = task(self);
        self.deadline = outer;
        result
    }

    pub fn as_const(&self, id: Id) -> Option<i128> {
        match self.at(id).kind {
            Kind::Const(value) => Some(value),
            _ => None,
        }
    }

    pub fn constant(&mut self, value: i128) -> Id {
        self.intern(Kind::Const(value), &[], &[])
    }

    pub fn variable(&mut self, name: &str, range: Range) -> Id {
        self.variables.push((name.to_owned(), range));
        self.intern(Kind::Variable(self.variables.len() - 1), &[], &[])
    }

    /// The one node of this shape, or the constant that is its only value.
    pub fn intern(&mut self, kind: Kind, operands: &[Id], weights: &[i128]) -> Id {
        self.work += 1;
        let key = match self.find(kind, operands, weights) {
            Ok(id) => return id,
            Err(key) => key,
        };
        let node = self.describe(kind, operands, weights);
        if node.range.low == node.range.high && !matches!(kind, Kind::Const(_)) {
            return self.constant(node.range.low);
        }
        self.by_hash.insert(key, self.nodes.len());
        self.nodes.push(Rc::new(node));
        self.nodes.len() - 1
    }

    /// The node of this shape, or else the free key for it.
    fn find(&self, kind: Kind, operands: &[Id], weights: &[i128]) -> Result<Id, usize> {
        let mut key = hash(kind, operands, weights);
        while let Some(id) = self.by_hash.get(key) {
            let node = self.at(id);
            // The number of weights follows from the rest. Comparing empty slices calls `memcmp` on
            // a dangling pointer, which some processors take very long over.
            if node.kind == kind
                && node.operands.len() == operands.len()
                && (operands.is_empty() || node.operands == operands)
                && (weights.is_empty() || node.weights == weights)
            {
                return Ok(id);
            }
            key = key.wrapping_add(1);
        }
        Err(key)
    }

    fn describe(&self, kind: Kind, operands: &[Id], weights: &[i128]) -> Node {
        let mut node = Node {
            kind,
            operands: operands.to_vec(),
            weights: weights.to_vec(),
            range: Range::ALL,
            bits: -1,
            support: 0,
            depth: 0,
            exact: false,
        };
        node.range = self.range_from(&node, &|id| self.at(id).range);
        node.bits = self.bits_from(&node);
        if node.bits >= 0 {
            node.range = node.range.meet(Range::new(0, node.bits));
        }
        if node.range.low >= 0 {
            node.bits &= ones(node.range.length());
        }
        let mut size = match kind {
            Kind::Sum(constant) => constant.unsigned_abs(),
            _ => u128::MAX,
        };
        let mut at = 0;
        while at < operands.len() {
            let operand = self.at(operands[at]);
            node.support |= operand.support;
            if operand.depth >= node.depth {
                node.depth = operand.depth + 1;
            }
            if at < weights.len() {
                let part = weights[at]
                    .unsigned_abs()
                    .saturating_mul(1 << operand.range.length());
                size = size.saturating_add(part);
            }
            at += 1;
        }
        node.exact = size < 1 << 125;
        match kind {
            Kind::Variable(index) => node.support = 1 << (index % 112),
            Kind::Read(array) => node.support |= 1 << (112 + array % 16),
            _ => {}
        }
        node
    }

    /// The normal form of `id` with other operands.
    pub fn rebuild(&mut self, id: Id, operands: &[Id]) -> Id {
        let node = self.node(id);
        if node.operands == operands {
            return id;
        }
        match node.kind {
            Kind::Const(_) | Kind::Variable(_) => id,
            Kind::Read(array) => self.intern(Kind::Read(array), operands, &[]),
            Kind::Sum(constant) => {
                let parts = operands.iter().copied().zip(node.weights.iter().copied());
                self.sum(constant, &parts.collect::<Vec<_>>())
            }
            Kind::Product => self.product(operands[0], operands[1]),
            Kind::And | Kind::Or | Kind::Xor => self.gate(node.kind, operands),
            // Wrapping once more could go deeper than it did for the node that is already there.
            Kind::Low(width) => self
                .find(node.kind, operands, &[])
                .unwrap_or_else(|_| self.low(operands[0], width)),
            Kind::Shr(amount) => self.shr(operands[0], amount),
            Kind::Word(op) => self.word(op, operands[0], operands[1]),
            Kind::Mux => self.mux(operands[0], operands[1], operands[2]),
            Kind::Negative => self.negative(operands[0]),
            Kind::Zero => self.zero(operands[0]),
        }
    }

    /// The nodes under `roots`, operands first, without going into those that `skip` picks.
    pub fn cone(&self, roots: &[Id], skip: &dyn Fn(Id) -> bool) -> Vec<Id> {
        let (mut seen, mut found, mut stack) = (Table::default(), Vec::new(), roots.to_vec());
        while let Some(id) = stack.pop() {
            if seen.insert(id, ()) && !skip(id) {
                found.push(id);
                stack.extend_from_slice(&self.at(id).operands);
            }
        }
        found.sort_unstable();
        found
    }

    pub fn show(&self, id: Id, depth: u32) -> String {
        let node = self.at(id);
        let part = |&operand: &Id| self.show(operand, depth - 1);
        let list = |separator| {
            node.operands
                .iter()
                .map(part)
                .collect::<Vec<_>>()
                .join(separator)
        };
        match node.kind {
            Kind::Const(value) => value.to_string(),
            Kind::Variable(index) => self.variables[index].0.clone(),
            _ if depth == 0 => format!("#{id}"),
            Kind::Read(array) => format!("{}[{}]", self.arrays[array].name, list("")),
            Kind::Sum(constant) => {
                let parts = node.operands.iter().zip(&node.weights);
                let parts = parts.map(|(operand, weight)| format!(" {weight:+}*{}", part(operand)));
                format!("({constant}{})", parts.collect::<String>())
            }
            Kind::Low(width) => format!("Low{width}({})", list("")),
            Kind::Shr(amount) => format!("({} >> {amount})", list("")),
            Kind::Word(op) => format!("{op:?}({})", list(", ")),
            kind => format!("{kind:?}({})", list(", ")),
        }
    }
}
