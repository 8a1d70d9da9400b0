//! Nodes as circuits. A node that is too costly or too far from the facts gets free bits, which
//! can only add solutions.

use super::circuit::{Answer, Bit, Circuit, OFF, ON};
use super::graph::{Graph, Id, Kind};
use super::range::{Range, ones};
use super::sample::Sample;
use super::table::Table;
use crate::ir::Op;
use std::collections::VecDeque;

/// The solver's steps that take as long as one unit of [`Graph::work`].
const STEPS_PER_WORK: u64 = 32;

/// How much of a problem is turned into gates.
#[derive(Clone, Copy)]
pub struct Detail {
    /// The greatest distance from a fact.
    pub depth: u32,
    /// The most gates, roughly, for one node and for all.
    pub each: u64,
    pub total: u64,
}

pub enum Outcome {
    Impossible,
    /// A solution, which is worth checking only if no node was left free.
    Candidate(Sample),
    Unknown,
}

struct Blaster<'a> {
    graph: &'a Graph,
    circuit: Circuit,
    /// The low bits that are needed of each node, and whether it is built from its operands.
    plan: Table<(u32, bool)>,
    /// Where each node's bits start in `bits`.
    starts: Table<usize>,
    bits: Vec<Bit>,
    required: Vec<Bit>,
    /// The reads of unknown arrays.
    reads: Vec<Id>,
}

/// The bits that hold every value of a range, with a sign if it needs one.
fn size(range: Range) -> u32 {
    (range.length() + (range.low < 0) as u32).max(1)
}

fn constant(value: i128, width: u32) -> Vec<Bit> {
    (0..width)
        .map(|at| (value >> at.min(127) & 1) as Bit)
        .collect()
}

/// Looks for values that put every node within its range. `known` bounds the nodes left free.
pub fn solve(
    graph: &mut Graph,
    facts: &[(Id, Range)],
    known: &dyn Fn(&Graph, Id) -> Range,
    (detail, budget): (Detail, u64),
) -> Outcome {
    let mut blaster = Blaster {
        graph,
        circuit: Circuit::new(),
        plan: Table::default(),
        starts: Table::default(),
        bits: Vec::new(),
        required: Vec::new(),
        reads: Vec::new(),
    };
    let order = blaster.make_plan(facts, detail);
    for &id in &order {
        blaster.build(id, known(graph, id));
    }
    for &(id, range) in facts {
        blaster.require(id, range, graph.at(id).range);
    }
    let (answer, work) = blaster
        .circuit
        .solve(&blaster.required, budget * STEPS_PER_WORK);
    let outcome = match answer {
        Answer::Unsatisfiable => Outcome::Impossible,
        Answer::Satisfied(values) => Outcome::Candidate(blaster.sample(&order, &values)),
        Answer::OutOfBudget => Outcome::Unknown,
    };
    graph.work += work / STEPS_PER_WORK;
    outcome
}

impl Blaster<'_> {
    fn size(&self, id: Id) -> u32 {
        size(self.graph.at(id).range)
    }

    /// Chooses the nodes to build, nearest first, and returns all that are needed in order.
    fn make_plan(&mut self, facts: &[(Id, Range)], detail: Detail) -> Vec<Id> {
        let mut queue: VecDeque<_> = facts.iter().map(|&(id, _)| (id, 0, 128)).collect();
        let (mut order, mut spent) = (Vec::new(), 0);
        while let Some((id, depth, width)) = queue.pop_front() {
            if self.plan.get(id).is_some() {
                continue;
            }
            let width = self.size(id).min(width);
            let cost = self.cost(id, width);
            let built = cost == 0
                || depth < detail.depth && cost <= detail.each && spent + cost <= detail.total;
            self.plan.insert(id, (0, built));
            order.push(id);
            if built {
                spent += cost;
                for (at, &operand) in self.graph.at(id).operands.iter().enumerate() {
                    queue.push_back((
                        operand,
                        depth + (cost > 0) as u32,
                        self.graph.needs(id, at, width),
                    ));
                }
            }
        }
        order.sort_unstable();
        facts.iter().for_each(|&(id, _)| self.demand(id, 128));
        for &id in order.iter().rev() {
            if let Some((width, true)) = self.plan.get(id) {
                for (at, &operand) in self.graph.at(id).operands.iter().enumerate() {
                    self.demand(operand, self.graph.needs(id, at, width));
                }
            }
        }
        order
    }

    fn demand(&mut self, id: Id, width: u32) {
        let (old, built) = self.plan.get(id).expect("it is planned");
        let unknown = matches!(self.graph.at(id).kind, Kind::Variable(_) | Kind::Read(_));
        let width = if unknown {
            self.size(id)
        } else {
            width.min(self.size(id))
        };
        self.plan.insert(id, (old.max(width), built));
    }

    fn cost(&self, id: Id, width: u32) -> u64 {
        let (node, width) = (self.graph.at(id), u64::from(width));
        let size = |at: usize| u64::from(self.size(node.operands[at]));
        match node.kind {
            Kind::Const(_) | Kind::Variable(_) | Kind::Low(_) | Kind::Shr(_) => 0,
            Kind::Sum(_) if self.graph.complement_of(id).is_some() => 0,
            Kind::Sum(_) => {
                let rows = |at: usize| {
                    digits(node.weights[at], width as u32, -1).len() as u64 * size(at).min(width)
                };
                (5 * (0..node.operands.len()).map(rows).sum::<u64>())
                    .saturating_sub(4 * width)
                    .max(1)
            }
            Kind::Product => 6 * size(0).min(width) * size(1).min(width),
            Kind::Word(Op::Div | Op::Rem) => {
                8 * self.unsigned_size(node.operands[0]) as u64
                    * self.unsigned_size(node.operands[1]) as u64
            }
            Kind::Word(_) => 3 * size(0).max(width) * size(1).min(7),
            Kind::Read(array) => match &self.graph.arrays[array].rom {
                Some((words, _)) => words.len() as u64 * width,
                None => 4 * width,
            },
            Kind::Negative | Kind::Zero => size(0),
            Kind::And | Kind::Or | Kind::Xor | Kind::Mux => width * node.operands.len() as u64,
        }
    }

    fn unsigned_size(&self, id: Id) -> u32 {
        if self.graph.at(id).range.low < 0 {
            128
        } else {
            self.size(id)
        }
    }

    /// Bit `at` of a node that is built.
    fn bit(&self, id: Id, at: u32) -> Bit {
        let (range, start) = (
            self.graph.at(id).range,
            self.starts.get(id).expect("it is built"),
        );
        let (size, (width, _)) = (size(range), self.plan.get(id).expect("it is planned"));
        if at >= size && range.low >= 0 {
            return OFF;
        }
        let at = at.min(size - 1);
        assert!(at < width, "the plan covers every bit that is used");
        self.bits[start + at as usize]
    }

    fn word(&self, id: Id, width: u32) -> Vec<Bit> {
        (0..width).map(|at| self.bit(id, at)).collect()
    }

    fn build(&mut self, id: Id, known: Range) {
        let (node, (width, built)) = (self.graph.at(id), self.plan.get(id).expect("it is planned"));
        let defined = if built && width > 0 {
            self.define(id, width)
        } else {
            None
        };
        let free = defined.is_none();
        self.starts.insert(id, self.bits.len());
        let bits = defined.unwrap_or_else(|| {
            (0..width)
                .map(|at| {
                    if node.bits >> at & 1 == 0 {
                        OFF
                    } else {
                        self.circuit.free()
                    }
                })
                .collect()
        });
        self.bits.extend(bits);
        if free && width == self.size(id) {
            let all = if node.range.low < 0 {
                Range::new(!ones(width - 1), ones(width - 1))
            } else {
                Range::of_width(width)
            };
            self.require(id, known, all);
        }
        if free && built && matches!(node.kind, Kind::Read(_)) {
            self.tie_reads(id);
        }
    }

    fn define(&mut self, id: Id, width: u32) -> Option<Vec<Bit>> {
        let node = self.graph.at(id);
        let operands = node.operands.as_slice();
        let x = *operands.first().unwrap_or(&id);
        Some(match node.kind {
            Kind::Const(value) => constant(value, width),
            Kind::Variable(_) => return None,
            Kind::Read(array) => {
                let (words, _) = self.graph.arrays[array].rom.as_ref()?;
                self.look_up(words, x, width)
            }
            Kind::Sum(start) => self.sum(start, operands, &node.weights, width),
            Kind::Product => self.product(x, operands[1], width),
            Kind::And | Kind::Or | Kind::Xor => {
                let gate = match node.kind {
                    Kind::And => Circuit::and,
                    Kind::Or => Circuit::or,
                    _ => Circuit::xor,
                };
                let words = operands
                    .iter()
                    .map(|&x| self.word(x, width))
                    .collect::<Vec<_>>();
                words.into_iter().reduce(|a, b| {
                    a.iter()
                        .zip(b)
                        .map(|(&a, b)| gate(&mut self.circuit, a, b))
                        .collect()
                })?
            }
            Kind::Low(own) => (0..width)
                .map(|at| if at < own { self.bit(x, at) } else { OFF })
                .collect(),
            Kind::Shr(amount) => (0..width).map(|at| self.bit(x, at + amount)).collect(),
            Kind::Word(op @ (Op::Div | Op::Rem)) => self.divide(op, x, operands[1], width),
            Kind::Word(op) => self.shift(op, x, operands[1], width),
            Kind::Mux => self.choose(
                self.bit(x, 0),
                &self.word(operands[1], width),
                &self.word(operands[2], width),
            ),
            Kind::Negative => vec![self.bit(x, 127)],
            Kind::Zero => vec![self.is_zero_node(x)],
        })
    }

    /// Compares the two sides of a difference, which is far easier on the solver than subtracting.
    fn is_zero_node(&mut self, x: Id) -> Bit {
        let (node, width) = (self.graph.at(x), self.size(x));
        let (Kind::Sum(start), Some((_, true))) = (node.kind, self.plan.get(x)) else {
            return self.is_zero(&self.word(x, width));
        };
        let added: Vec<_> = node.weights.iter().map(|&weight| weight.max(0)).collect();
        let taken: Vec<_> = node
            .weights
            .iter()
            .map(|&weight| weight.min(0).wrapping_neg())
            .collect();
        let added = self.sum(0, &node.operands, &added, width);
        let taken = self.sum(start.wrapping_neg(), &node.operands, &taken, width);
        self.circuit.equal(&added, &taken)
    }

    fn is_zero(&mut self, bits: &[Bit]) -> Bit {
        bits.iter()
            .fold(ON, |all, &bit| self.circuit.and(all, bit ^ 1))
    }

    fn choose(&mut self, condition: Bit, then: &[Bit], otherwise: &[Bit]) -> Vec<Bit> {
        then.iter()
            .zip(otherwise)
            .map(|(&a, &b)| self.circuit.mux(condition, a, b))
            .collect()
    }

    fn sum(&mut self, mut start: i128, operands: &[Id], weights: &[i128], width: u32) -> Vec<Bit> {
        let mut total = constant(0, width);
        for (&x, &weight) in operands.iter().zip(weights) {
            for (shift, negative) in digits(weight, width, self.graph.at(x).bits) {
                let mut bits = self.word(x, width - shift);
                if negative {
                    // Minus a number is its complement, less all the ones that were flipped.
                    let own = self.unsigned_size(x).min(width - shift);
                    bits[..own as usize].iter_mut().for_each(|bit| *bit ^= 1);
                    start = start.wrapping_sub(ones(own) << shift);
                }
                self.circuit.add(&mut total[shift as usize..], &bits, OFF);
            }
        }
        self.circuit.add(&mut total, &constant(start, width), OFF);
        total
    }

    fn product(&mut self, a: Id, b: Id, width: u32) -> Vec<Bit> {
        let (mut total, a) = (constant(0, width), self.word(a, width));
        for (shift, bit) in self.word(b, width).into_iter().enumerate() {
            let row: Vec<_> = a[..a.len() - shift]
                .iter()
                .map(|&a| self.circuit.and(a, bit))
                .collect();
            self.circuit.add(&mut total[shift..], &row, OFF);
        }
        total
    }

    fn shift(&mut self, op: Op, x: Id, amount: Id, width: u32) -> Vec<Bit> {
        let left = op == Op::Shl;
        let mut bits = self.word(x, if left { width } else { width.max(self.size(x)) });
        let fill = if left { OFF } else { self.bit(x, 127) };
        let amount = self.word(amount, 128);
        let huge = self.is_zero(&amount[7..]) ^ 1;
        for (stage, &chosen) in amount[..7].iter().chain([&huge]).enumerate() {
            let from = |at: usize| {
                if left {
                    at.checked_sub(1 << stage)
                } else {
                    Some(at + (1 << stage))
                }
            };
            let moved = (0..bits.len()).map(|at| {
                from(at)
                    .and_then(|at| bits.get(at))
                    .map_or(fill, |&bit| bit)
            });
            bits = self.choose(chosen, &moved.collect::<Vec<_>>(), &bits);
        }
        bits.truncate(width as usize);
        bits
    }

    fn divide(&mut self, op: Op, x: Id, y: Id, width: u32) -> Vec<Bit> {
        let (steps, size) = (self.unsigned_size(x), self.unsigned_size(y));
        let mut minus: Vec<_> = self.word(y, size).iter().map(|bit| bit ^ 1).collect();
        let by_zero = self.is_zero(&self.word(y, size));
        minus.push(ON);
        let (mut rest, mut quotient) = (constant(0, size), Vec::new());
        for at in (0..steps).rev() {
            rest.insert(0, self.bit(x, at));
            let mut less = rest.clone();
            let fits = self.circuit.add(&mut less, &minus, ON);
            rest = self.choose(fits, &less[..size as usize], &rest);
            quotient.insert(0, fits);
        }
        let (mut result, special) = if op == Op::Div {
            (quotient, constant(-1, width))
        } else {
            (rest, self.word(x, width))
        };
        result.resize(width as usize, OFF);
        self.choose(by_zero, &special, &result)
    }

    fn look_up(&mut self, words: &[u128], address: Id, width: u32) -> Vec<Bit> {
        let mut level: Vec<_> = words
            .iter()
            .map(|&word| constant(word as i128, width))
            .collect();
        let zero = constant(0, width);
        for bit in self.word(address, self.unsigned_size(address)) {
            level = level
                .chunks(2)
                .map(|pair| self.choose(bit, pair.get(1).unwrap_or(&zero), &pair[0]))
                .collect();
        }
        level.into_iter().next().unwrap_or(zero)
    }

    /// Equal addresses give equal words.
    fn tie_reads(&mut self, id: Id) {
        const MAX_PAIRS: usize = 16;
        let graph = self.graph;
        let same_array = self
            .reads
            .iter()
            .rev()
            .filter(|&&other| graph.at(other).kind == graph.at(id).kind);
        for other in same_array.copied().take(MAX_PAIRS).collect::<Vec<_>>() {
            let mut equal = |a: Id, b: Id| {
                let width = self.size(a).max(self.size(b)) + 1;
                self.circuit
                    .equal(&self.word(a, width), &self.word(b, width))
            };
            let (addresses, words) = (
                equal(graph.at(id).operands[0], graph.at(other).operands[0]),
                equal(id, other),
            );
            self.required.push(self.circuit.or(addresses ^ 1, words));
        }
        self.reads.push(id);
    }

    /// Requires `id`, which is surely within `given`, to be within `range`.
    fn require(&mut self, id: Id, range: Range, given: Range) {
        let range = range.meet(given);
        if range.is_empty() {
            return self.required.push(OFF);
        }
        let (width, signed) = (self.size(id), given.low < 0);
        let mut bits = self.word(id, width);
        // With the sign flipped, the order is that of unsigned numbers.
        bits[width as usize - 1] ^= signed as Bit;
        let limit = |value: i128| constant(value ^ (signed as i128) << (width - 1), width);
        for (end, needed, flip) in [
            (range.low, range.low > given.low, 0),
            (range.high, range.high < given.high, 1),
        ] {
            if needed {
                let inside = bits
                    .iter()
                    .zip(limit(end))
                    .fold(ON, |inside, (&bit, limit)| match limit ^ flip {
                        ON => self.circuit.and(bit ^ flip, inside),
                        _ => self.circuit.or(bit ^ flip, inside),
                    });
                self.required.push(inside);
            }
        }
    }

    fn sample(&self, order: &[Id], values: &[bool]) -> Sample {
        let value = |id: Id| {
            let bits = self.word(id, 128).into_iter().rev();
            bits.fold(0, |all: i128, bit| {
                all << 1 | (values[bit / 2] as usize ^ bit & 1) as i128
            })
        };
        let mut sample = Sample::new(1);
        for &id in order {
            let node = self.graph.at(id);
            match (node.kind, self.plan.get(id)) {
                (Kind::Variable(_), _) => _ = sample.variables.insert(id, value(id)),
                (Kind::Read(array), Some((_, true))) => {
                    let address = value(node.operands[0]);
                    sample.words.insert((array, address), value(id));
                }
                _ => {}
            }
        }
        sample
    }
}

/// `weight`, modulo `2^width`, as powers of two: each with its exponent and whether it is negative.
/// They are few, unless plain binary moves the operand's `bits` to places that don't overlap.
fn digits(mut weight: i128, width: u32, bits: i128) -> Vec<(u32, bool)> {
    let shifts = (0..width).filter(move |shift| weight >> shift & 1 == 1);
    let apart = |taken: i128, shift: u32| {
        let moved = bits << shift & ones(width);
        (taken & moved == 0).then_some(taken | moved)
    };
    if weight > 0 && shifts.clone().try_fold(0, apart).is_some() {
        return shifts.map(|shift| (shift, false)).collect();
    }
    let mut digits = Vec::new();
    while weight.trailing_zeros() < width {
        let shift = weight.trailing_zeros();
        let negative = weight >> shift & 2 != 0;
        weight = if negative {
            weight.wrapping_add(1 << shift)
        } else {
            weight.wrapping_sub(1 << shift)
        };
        digits.push((shift, negative));
    }
    digits
}
