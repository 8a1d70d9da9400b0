//! Identities that hold by the laws of a ring: long sums in another order, distributed products,
//! and multiplications that were split into partial products.

use super::graph::{FALSE, Graph, Id, Kind};
use super::range::{length, ones};
use crate::ir::signed;
use std::collections::BTreeMap;

const MAX_DEGREE: usize = 6;

/// The budget for anything but taking long sums apart.
const STEPS: u32 = 600;

/// A polynomial over nodes, modulo a power of two.
struct Polynomial {
    /// The weight of each product of nodes, under its newest factor that can be taken apart. The
    /// newest go first, so that what two sides share cancels before it is opened.
    terms: BTreeMap<(Option<Id>, Vec<Id>), i128>,
    mask: i128,
}

impl Graph {
    /// Whether `x` was shown to be 0 for all values of the unknowns.
    pub fn is_always_zero(&mut self, x: Id) -> bool {
        if let Some(known) = self.identities.get(x) {
            return known;
        }
        let result = self.cancels(x) || self.is_bitwise_identity(x);
        self.identities.insert(x, result);
        result
    }

    fn cancels(&mut self, x: Id) -> bool {
        // A number smaller than 2^width is 0 if its low bits are.
        let range = self.at(x).range;
        let width = range
            .low
            .checked_neg()
            .map_or(128, |size| length(size.max(range.high)));
        let mut sum = Polynomial {
            terms: BTreeMap::new(),
            mask: ones(width),
        };
        sum.add(self, vec![x], 1);
        let (mut steps, mut stuck) = (0, 0);
        while let Some(((newest, mut factors), weight)) = sum.terms.pop_last() {
            self.work += 2;
            // No later step can bring back a node that is newer than `id`.
            let Some(id) = newest.filter(|&id| id >= stuck) else {
                return false;
            };
            if steps > STEPS || factors.len() > MAX_DEGREE {
                return false;
            }
            let Some(parts) = self.open(id, weight, width) else {
                if !matches!(self.at(id).kind, Kind::Shr(_)) {
                    stuck = id;
                }
                let next = factors
                    .iter()
                    .copied()
                    .rfind(|&other| other < id && opens(self, other));
                sum.put((next, factors), weight);
                continue;
            };
            steps += !matches!(self.at(id).kind, Kind::Sum(_)) as u32;
            let at = factors.iter().position(|&factor| factor == id);
            factors.remove(at.expect("it is a factor"));
            for (mut product, weight) in parts {
                product.extend(&factors);
                sum.add(self, product, weight);
            }
        }
        true
    }

    /// `weight * id` as a polynomial over other nodes, modulo `2^width`.
    pub fn open(&mut self, id: Id, weight: i128, width: u32) -> Option<Vec<(Vec<Id>, i128)>> {
        let node = self.node(id);
        Some(match node.kind {
            Kind::Const(_) | Kind::Sum(_) => {
                let sum = self.linear(id);
                let parts = sum
                    .parts()
                    .map(|(id, own)| (vec![id], own.wrapping_mul(weight)));
                parts
                    .chain([(Vec::new(), sum.constant.wrapping_mul(weight))])
                    .collect()
            }
            Kind::Product => vec![(node.operands.clone(), weight)],
            Kind::Mux if node.operands[2] == FALSE => vec![(node.operands[..2].to_vec(), weight)],
            Kind::Low(own) if own + weight.trailing_zeros() >= width => {
                vec![(node.operands.clone(), weight)]
            }
            Kind::Low(own) => {
                let above = self.shift(node.operands[0], own, false);
                vec![
                    (node.operands.clone(), weight),
                    (vec![above], (weight << own).wrapping_neg()),
                ]
            }
            Kind::Shr(amount) => self.open_shift(id, amount, weight)?,
            _ => return None,
        })
    }

    /// The same for a shift. One of a sum with small weights and no wraps is left as it is.
    fn open_shift(&mut self, id: Id, amount: u32, weight: i128) -> Option<Vec<(Vec<Id>, i128)>> {
        let x = self.at(id).operands[0];
        if weight.trailing_zeros() >= amount {
            let below = self.low(x, amount);
            if self.at(below).kind == Kind::Low(amount) {
                let above = self.shift(self.at(below).operands[0], amount, false);
                if above == id || self.linear(above).operands == [id] {
                    return None;
                }
            }
            return Some(vec![
                (vec![x], weight >> amount),
                (vec![below], -(weight >> amount)),
            ]);
        }
        let node = self.node(x);
        match node.kind {
            Kind::Low(width) if width > amount => {
                let [all, above] = [amount, width].map(|by| self.shr(node.operands[0], by));
                Some(vec![
                    (vec![all], weight),
                    (vec![above], (weight << (width - amount)).wrapping_neg()),
                ])
            }
            Kind::Sum(_) if node.exact && amount < 120 => {
                let (mut small, mut parts) = (self.linear(x), Vec::new());
                for (&operand, own) in node.operands.iter().zip(&mut small.weights) {
                    let whole = std::mem::replace(own, signed(*own as u128, amount)) - *own;
                    parts.push((vec![operand], (whole >> amount).wrapping_mul(weight)));
                }
                let is_new = small.weights != node.weights && !small.weights.contains(&0);
                let small = is_new.then(|| self.build(&small))?;
                parts.push((vec![self.shr(small, amount)], weight));
                Some(parts)
            }
            _ => None,
        }
    }
}

fn opens(graph: &Graph, id: Id) -> bool {
    let node = graph.at(id);
    match node.kind {
        Kind::Const(_) | Kind::Sum(_) | Kind::Product | Kind::Low(_) | Kind::Shr(_) => true,
        Kind::Mux => node.operands[2] == FALSE,
        _ => false,
    }
}

impl Polynomial {
    fn add(&mut self, graph: &Graph, mut factors: Vec<Id>, weight: i128) {
        factors.sort_unstable();
        let newest = match factors[..] {
            [only] if !graph.at(only).operands.is_empty() => Some(only),
            _ => factors.iter().copied().rfind(|&id| opens(graph, id)),
        };
        self.put((newest, factors), weight);
    }

    fn put(&mut self, key: (Option<Id>, Vec<Id>), weight: i128) {
        let total = self.terms.remove(&key).unwrap_or(0).wrapping_add(weight) & self.mask;
        if total != 0 {
            self.terms.insert(key, total);
        }
    }
}
