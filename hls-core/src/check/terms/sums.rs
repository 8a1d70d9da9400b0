//! Normal forms of sums, products and comparisons.

use super::graph::{FALSE, Graph, Id, Kind, MAX_OPERANDS, TRUE, evaluate_word};
use super::range::{Range, gcd};
use crate::ir::Op;

/// A sum that is being built: its operands are in order, and no weight is 0.
#[derive(Clone, Default)]
pub struct Linear {
    pub constant: i128,
    pub operands: Vec<Id>,
    pub weights: Vec<i128>,
}

impl Linear {
    pub fn new(constant: i128) -> Self {
        Self {
            constant,
            operands: Vec::new(),
            weights: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.operands.len()
    }

    pub fn parts(&self) -> impl Iterator<Item = (Id, i128)> + '_ {
        self.operands
            .iter()
            .copied()
            .zip(self.weights.iter().copied())
    }

    /// Adds a multiple of `id`, without looking into it.
    pub fn push(&mut self, id: Id, weight: i128) {
        let operands = self.operands.as_slice();
        let mut at = operands.len();
        while at > 0 && operands[at - 1] > id {
            at -= 1;
        }
        if at > 0 && operands[at - 1] == id {
            let total = self.weights[at - 1].wrapping_add(weight);
            self.weights[at - 1] = total;
            if total == 0 {
                self.operands.remove(at - 1);
                self.weights.remove(at - 1);
            }
        } else if weight != 0 && at == operands.len() {
            self.operands.push(id);
            self.weights.push(weight);
        } else if weight != 0 {
            self.operands.insert(at, id);
            self.weights.insert(at, weight);
        }
    }

    /// Adds a multiple of `id`, part by part.
    pub fn add(&mut self, graph: &Graph, id: Id, weight: i128) {
        let node = graph.at(id);
        let (Kind::Const(constant) | Kind::Sum(constant)) = node.kind else {
            return self.push(id, weight);
        };
        self.constant = self.constant.wrapping_add(constant.wrapping_mul(weight));
        let (operands, weights, mut at) = (node.operands.as_slice(), node.weights.as_slice(), 0);
        while at < operands.len() {
            self.push(operands[at], weights[at].wrapping_mul(weight));
            at += 1;
        }
    }

    /// Its values, unless it may overflow.
    pub fn range(&self, graph: &Graph) -> Option<Range> {
        let (operands, weights) = (self.operands.as_slice(), self.weights.as_slice());
        let (mut total, mut at) = (Range::only(self.constant), 0);
        while at < operands.len() {
            total = total.add_scaled(weights[at], graph.at(operands[at]).range)?;
            at += 1;
        }
        Some(total)
    }

    /// Divides the weights, and the constant rounding down, by the weights' greatest divisor.
    /// Returns whether nothing was rounded. The sum must be exact.
    fn divide(&mut self) -> bool {
        let divisor = self.weights.iter().fold(0, |all, &weight| gcd(all, weight));
        if divisor == 1 {
            return true;
        }
        self.weights
            .iter_mut()
            .for_each(|weight| *weight /= divisor);
        let whole = self.constant % divisor == 0;
        self.constant = self.constant.div_euclid(divisor);
        whole
    }

    fn negate(&mut self) {
        self.constant = self.constant.wrapping_neg();
        self.weights
            .iter_mut()
            .for_each(|weight| *weight = weight.wrapping_neg());
    }
}

impl Graph {
    pub fn linear(&self, id: Id) -> Linear {
        let node = self.at(id);
        match node.kind {
            Kind::Const(constant) | Kind::Sum(constant) => Linear {
                constant,
                operands: node.operands.clone(),
                weights: node.weights.clone(),
            },
            _ => Linear {
                constant: 0,
                operands: vec![id],
                weights: vec![1],
            },
        }
    }

    pub fn combine(&self, constant: i128, parts: &[(Id, i128)]) -> Linear {
        let mut flat = Linear::new(constant);
        for &(id, weight) in parts {
            flat.add(self, id, weight);
        }
        if flat.len() <= MAX_OPERANDS {
            return flat;
        }
        let mut nested = Linear::new(constant);
        for &(id, weight) in parts {
            match self.at(id).operands.len() {
                0 | 1 => nested.add(self, id, weight),
                _ => nested.push(id, weight),
            }
        }
        nested
    }

    pub fn build(&mut self, sum: &Linear) -> Id {
        match (sum.operands.as_slice(), sum.weights.as_slice()) {
            ([], _) => self.constant(sum.constant),
            (&[only], [1]) if sum.constant == 0 => only,
            (operands, weights) => self.intern(Kind::Sum(sum.constant), operands, weights),
        }
    }

    pub fn sum(&mut self, constant: i128, parts: &[(Id, i128)]) -> Id {
        self.build(&self.combine(constant, parts))
    }

    pub fn offset(&mut self, id: Id, by: i128) -> Id {
        if by == 0 {
            id
        } else {
            self.sum(by, &[(id, 1)])
        }
    }

    pub fn difference(&mut self, a: Id, b: Id) -> Id {
        if a == b {
            FALSE
        } else {
            self.sum(0, &[(a, 1), (b, -1)])
        }
    }

    pub fn product(&mut self, a: Id, b: Id) -> Id {
        for (a, b) in [(a, b), (b, a)] {
            let node = self.node(a);
            match (node.kind, node.operands.as_slice()) {
                (Kind::Const(weight), _) => return self.sum(0, &[(b, weight)]),
                (Kind::Sum(0), &[inner]) => {
                    let rest = self.product(inner, b);
                    return self.sum(0, &[(rest, node.weights[0])]);
                }
                _ => {}
            }
        }
        let (a, b) = (a.min(b), a.max(b));
        match (self.at(a).is_bit(), self.at(b).is_bit()) {
            (true, _) => self.mux(a, b, FALSE),
            (_, true) => self.mux(b, a, FALSE),
            _ => self.intern(Kind::Product, &[a, b], &[]),
        }
    }

    pub fn word(&mut self, op: Op, a: Id, b: Id) -> Id {
        let Some(known) = self.as_const(b) else {
            return self.intern(Kind::Word(op), &[a, b], &[]);
        };
        if let Some(a) = self.as_const(a) {
            return self.constant(evaluate_word(op, a, known));
        }
        let power = (known as u128)
            .is_power_of_two()
            .then(|| known.trailing_zeros());
        match (op, power) {
            (Op::Shl, _) => self.sum(0, &[(a, evaluate_word(op, 1, known))]),
            (Op::ShrS, _) => self.shr(a, (known as u128).min(127) as u32),
            (Op::Div, Some(power)) if self.at(a).range.low >= 0 => self.shr(a, power),
            (Op::Div, Some(power)) => self.field(a, power, 128 - power),
            (Op::Rem, Some(power)) => self.low(a, power),
            _ => self.intern(Kind::Word(op), &[a, b], &[]),
        }
    }

    /// Whether `x` is below 0.
    pub fn negative(&mut self, x: Id) -> Id {
        let node = self.at(x);
        if !node.exact || node.range.low >= 0 || node.range.high < 0 {
            return self.intern(Kind::Negative, &[x], &[]);
        }
        let mut sum = self.linear(x);
        sum.divide();
        let flipped = sum.weights[0] < 0;
        if flipped {
            sum.negate();
            sum.constant -= 1;
        }
        let x = self.build(&sum);
        let below = match self.at(x).range {
            Range { low: -1, high: 0 } => self.sum(0, &[(x, -1)]),
            _ => self.intern(Kind::Negative, &[x], &[]),
        };
        if flipped { self.not(below) } else { below }
    }

    /// Whether `x` is 0.
    pub fn zero(&mut self, x: Id) -> Id {
        let node = self.node(x);
        if x == FALSE || !node.range.contains(0) {
            return if x == FALSE { TRUE } else { FALSE };
        }
        if node.is_bit() {
            return self.not(x);
        }
        if let Some(simpler) = self.zero_without_wraps(x) {
            return simpler;
        }
        if node.range.low == 0 {
            let less = self.offset(x, -1);
            return self.negative(less);
        }
        if node.range.high == 0 {
            let below = self.negative(x);
            return self.not(below);
        }
        let mut sum = self.linear(x);
        if node.exact && !sum.divide() {
            return FALSE;
        }
        if sum.weights[0] < 0 {
            sum.negate();
        }
        if let (&[a, b], [1, -1], 0) = (
            sum.operands.as_slice(),
            sum.weights.as_slice(),
            sum.constant,
        ) && self.at(a).is_bit()
            && self.at(b).is_bit()
        {
            let differ = self.gate(Kind::Xor, &[a, b]);
            return self.not(differ);
        }
        let x = self.build(&sum);
        self.intern(Kind::Zero, &[x], &[])
    }

    /// A number smaller than `2^width` is 0 just if its low bits are. That helps where the sum
    /// without its wraps passes at most one multiple of `2^width`.
    fn zero_without_wraps(&mut self, x: Id) -> Option<Id> {
        let (range, sum) = (self.at(x).range, self.linear(x));
        let width = super::range::length(range.high.max(range.low.checked_neg()?));
        let wraps = |&id: &Id| matches!(self.at(id).kind, Kind::Low(own) if own >= width);
        if width > 120 || !sum.operands.iter().any(wraps) {
            return None;
        }
        let mut plain = self.reduce(&sum, width, 0);
        let range = plain.range(self).filter(|range| range.length() < 125)?;
        let multiples = range.divided(1 << width);
        if multiples.is_empty() {
            return Some(FALSE);
        }
        let newest = |sum: &Linear| sum.operands.last().copied();
        if multiples.span() > 0 || newest(&plain) >= newest(&sum) {
            return None;
        }
        plain.constant -= multiples.low << width;
        let plain = self.build(&plain);
        Some(self.zero(plain))
    }
}
