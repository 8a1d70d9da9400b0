//! Identities between gates, which treat each bit position on its own.

use super::graph::{Graph, Id, Kind};
use std::collections::{BTreeMap, BTreeSet};

const MAX_INPUTS: usize = 7;
const MAX_GATES: usize = 20;

impl Graph {
    /// Whether `x` is the difference of two nets of gates that give the same result.
    pub fn is_bitwise_identity(&self, x: Id) -> bool {
        let node = self.at(x);
        match (node.kind, node.operands.as_slice(), node.weights.as_slice()) {
            (Kind::Sum(0), &[a, b], [1, -1]) => {
                let kind = self.at(a).kind;
                self.have_one_table(a, b, 0)
                    || is_gate(kind) && self.leaves(kind, a) == self.leaves(kind, b)
            }
            (Kind::Sum(constant), &[a, b], [1, 1]) if self.covers(constant.wrapping_neg(), b) => {
                self.have_one_table(a, b, constant.wrapping_neg())
            }
            _ => false,
        }
    }

    /// Whether `a` is `b ^ flip`, by the truth table of some gates at their top.
    fn have_one_table(&self, a: Id, b: Id, flip: i128) -> bool {
        let (mut inputs, mut gates) = (BTreeSet::from([a, b]), Vec::new());
        let opens = |&id: &Id| is_gate(self.at(id).kind) || self.complement_of(id).is_some();
        while let Some(gate) = inputs
            .iter()
            .copied()
            .rfind(opens)
            .filter(|_| gates.len() < MAX_GATES)
        {
            inputs.remove(&gate);
            gates.push(gate);
            inputs.extend(
                self.at(gate)
                    .operands
                    .iter()
                    .filter(|&&id| self.as_const(id).is_none()),
            );
            let agree = |row: u32| {
                // Over all rows, each position sees every choice of the bits that can be 1 there.
                let input =
                    |(at, &id): (usize, &Id)| (id, self.at(id).bits * i128::from(row >> at & 1));
                let mut values: Vec<_> = inputs.iter().enumerate().map(input).collect();
                let value = |values: &[(Id, i128)], id: Id| {
                    let found = values
                        .iter()
                        .find(|entry| entry.0 == id)
                        .map(|entry| entry.1);
                    found
                        .or(self.as_const(id))
                        .expect("operands are older than their gate")
                };
                for &gate in gates.iter().rev() {
                    let result = match self.complement_of(gate) {
                        Some((inner, mask)) => value(&values, inner) ^ mask,
                        None => self.at(gate).evaluate(&|id| value(&values, id)),
                    };
                    values.push((gate, result));
                }
                value(&values, a) == value(&values, b) ^ flip
            };
            if inputs.len() <= MAX_INPUTS && (0..1 << inputs.len()).all(agree) {
                return true;
            }
        }
        false
    }

    /// The constant and the other inputs of a nest of gates.
    fn leaves(&self, kind: Kind, root: Id) -> (i128, Vec<Id>) {
        let mut counts = BTreeMap::from([(root, true)]);
        let (mut constant, mut leaves) = (-((kind == Kind::And) as i128), Vec::new());
        while let Some((id, counts_in)) = counts.pop_last() {
            let node = self.at(id);
            match (node.kind, kind) {
                _ if !counts_in => {}
                (Kind::Const(value), Kind::And) => constant &= value,
                (Kind::Const(value), Kind::Or) => constant |= value,
                (Kind::Const(value), _) => constant ^= value,
                _ if node.kind != kind => leaves.push(id),
                _ => {
                    for &operand in &node.operands {
                        let present = counts.entry(operand).or_insert(false);
                        *present = kind != Kind::Xor || !*present;
                    }
                }
            }
        }
        (constant, leaves)
    }
}

fn is_gate(kind: Kind) -> bool {
    matches!(kind, Kind::And | Kind::Or | Kind::Xor)
}
