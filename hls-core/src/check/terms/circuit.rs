//! Gates over single bits, and their clauses.

use super::resolution::{Literal, refutes};
use super::sample::scramble;
use super::solver::{Solution, solve};
use super::table::Table;
use std::collections::BTreeSet;

/// Twice the number of a gate, plus one for its complement.
pub type Bit = usize;

pub const OFF: Bit = 0;
pub const ON: Bit = 1;

#[derive(Clone, Copy)]
enum Gate {
    Free,
    And(Bit, Bit),
    Xor(Bit, Bit),
}

pub enum Answer {
    Unsatisfiable,
    /// The value of each gate.
    Satisfied(Vec<bool>),
    OutOfBudget,
}

pub struct Circuit {
    gates: Vec<Gate>,
    known: Table<Bit>,
    /// For each gate, a hash of the inputs of its nest of XORs, and a gate for each such hash.
    parities: Vec<usize>,
    by_parity: Table<Bit>,
}

impl Circuit {
    pub fn new() -> Self {
        Self {
            gates: vec![Gate::Free],
            known: Table::default(),
            parities: vec![0],
            by_parity: Table::default(),
        }
    }

    pub fn free(&mut self) -> Bit {
        self.push(Gate::Free)
    }

    fn push(&mut self, gate: Gate) -> Bit {
        let bit = 2 * self.gates.len();
        let mut parity = scramble(0, bit as i128) as usize;
        if let Gate::Xor(a, b) = gate {
            parity = self.parities[a / 2] ^ self.parities[b / 2];
            let twin = if parity == 0 {
                Some(OFF)
            } else {
                self.by_parity.get(parity)
            };
            if let Some(twin) = twin.filter(|&twin| self.cancel([a, b, twin])) {
                return twin;
            }
        }
        self.gates.push(gate);
        self.parities.push(parity);
        self.by_parity.insert(parity, bit);
        bit
    }

    /// Whether the XOR of these gates has each input of its nest an even number of times.
    fn cancel(&self, gates: [Bit; 3]) -> bool {
        let mut odd = BTreeSet::new();
        let toggle = |odd: &mut BTreeSet<Bit>, bit: Bit| odd.remove(&bit) || odd.insert(bit);
        gates.into_iter().for_each(|bit| _ = toggle(&mut odd, bit));
        while let Some(bit) = odd.pop_last() {
            let Gate::Xor(a, b) = self.gates[bit / 2] else {
                return bit == OFF;
            };
            toggle(&mut odd, a);
            toggle(&mut odd, b);
        }
        true
    }

    fn gate(&mut self, a: Bit, b: Bit, xor: bool) -> Bit {
        let gate = if xor {
            Gate::Xor(a, b)
        } else {
            Gate::And(a, b)
        };
        // A pairing function: no two gates have one key. On a 32-bit host it may not fit.
        let (sum, least) = ((a + b) as u64, if a < b { a } else { b } as u64);
        let key = sum * (sum + 1) + 2 * least + xor as u64;
        if key > usize::MAX as u64 {
            return self.push(gate);
        }
        if let Some(known) = self.known.get(key as usize) {
            return known;
        }
        let bit = self.push(gate);
        self.known.insert(key as usize, bit);
        bit
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (a, b) {
            (OFF, _) | (_, OFF) => OFF,
            (ON, other) | (other, ON) => other,
            _ if a == b => a,
            _ if a == b ^ 1 => OFF,
            _ => self.gate(a, b, false),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        self.and(a ^ 1, b ^ 1) ^ 1
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let flip = (a ^ b) & 1;
        match (a & !1, b & !1) {
            (OFF, other) | (other, OFF) => other ^ flip,
            (a, b) if a == b => flip,
            (a, b) => self.gate(a, b, true) ^ flip,
        }
    }

    pub fn mux(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        if then == otherwise {
            return then;
        }
        if then == otherwise ^ 1 {
            return self.xor(condition, otherwise);
        }
        let (then, otherwise) = (
            self.and(condition, then),
            self.and(condition ^ 1, otherwise),
        );
        self.or(then, otherwise)
    }

    /// Adds `other` and `carry` to `total`, and returns the carry out.
    pub fn add(&mut self, total: &mut [Bit], other: &[Bit], mut carry: Bit) -> Bit {
        for (a, &b) in total.iter_mut().zip(other) {
            let differ = self.xor(*a, b);
            let out = if *a == OFF || b == OFF {
                self.and(differ, carry)
            } else {
                self.mux(differ, carry, b)
            };
            (*a, carry) = (self.xor(differ, carry), out);
        }
        carry
    }

    pub fn equal(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        a.iter().zip(b).fold(ON, |all, (&a, &b)| {
            let differ = self.xor(a, b);
            self.and(all, differ ^ 1)
        })
    }

    /// Looks for inputs that turn all of `required` on, within `budget` steps of the solver. Also
    /// returns the steps taken.
    pub fn solve(&self, required: &[Bit], budget: u64) -> (Answer, u64) {
        let built = 2 * self.gates.len() as u64;
        if required.contains(&OFF) {
            return (Answer::Unsatisfiable, built);
        }
        if budget == 0 {
            return (Answer::OutOfBudget, built);
        }
        let (order, clauses) = self.clauses(required);
        let (solution, steps) = solve(order.len(), &clauses, budget);
        let answer = match solution {
            Solution::Values(found) => {
                let mut values = vec![false; self.gates.len()];
                order
                    .iter()
                    .zip(found)
                    .for_each(|(&gate, value)| values[gate] = value);
                Answer::Satisfied(values)
            }
            Solution::Proof(proof) if refutes(order.len(), &clauses, &proof) => {
                Answer::Unsatisfiable
            }
            _ => Answer::OutOfBudget,
        };
        (answer, built + 8 * clauses.len() as u64 + steps)
    }

    /// The gate of each variable, and the clauses of the gates under `required`.
    fn clauses(&self, required: &[Bit]) -> (Vec<usize>, Vec<Vec<Literal>>) {
        let (mut order, mut numbers) = (Vec::new(), vec![0; self.gates.len()]);
        let numbers = numbers.as_mut_slice();
        let mut literal = |order: &mut Vec<usize>, bit: Bit| {
            if numbers[bit / 2] == 0 {
                order.push(bit / 2);
                numbers[bit / 2] = order.len();
            }
            2 * (numbers[bit / 2] - 1) + bit % 2
        };
        let required = required.iter().filter(|&&bit| bit != ON);
        let mut clauses: Vec<_> = required
            .map(|&bit| vec![literal(&mut order, bit)])
            .collect();
        let mut done = 0;
        while let Some(&gate) = order.get(done) {
            let (on, off) = (2 * done, 2 * done + 1);
            done += 1;
            let (Gate::And(a, b) | Gate::Xor(a, b)) = self.gates[gate] else {
                continue;
            };
            let (a, b) = (literal(&mut order, a), literal(&mut order, b));
            if let Gate::And(..) = self.gates[gate] {
                clauses.extend([vec![off, a], vec![off, b], vec![on, a ^ 1, b ^ 1]]);
            } else {
                clauses.extend([
                    vec![off, a, b],
                    vec![off, a ^ 1, b ^ 1],
                    vec![on, a ^ 1, b],
                    vec![on, a, b ^ 1],
                ]);
            }
        }
        (order, clauses)
    }
}
