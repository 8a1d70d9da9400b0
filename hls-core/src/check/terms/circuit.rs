//! Gates over single bits, and a SAT solver whose proofs are checked.

use super::table::Table;
use varisat::checker::{CheckedProofStep, CheckerData, ProofProcessor};
use varisat::{ExtendFormula, Lit, Solver};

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
}

impl Circuit {
    pub fn new() -> Self {
        Self {
            gates: vec![Gate::Free],
            known: Table::default(),
        }
    }

    pub fn free(&mut self) -> Bit {
        self.gates.push(Gate::Free);
        2 * (self.gates.len() - 1)
    }

    fn gate(&mut self, a: Bit, b: Bit, xor: bool) -> Bit {
        // A pairing function: no two gates have one key.
        let key = (a + b) * (a + b + 1) + 2 * if a < b { a } else { b } + xor as usize;
        if let Some(known) = self.known.get(key) {
            return known;
        }
        self.gates.push(if xor {
            Gate::Xor(a, b)
        } else {
            Gate::And(a, b)
        });
        self.known.insert(key, 2 * (self.gates.len() - 1));
        2 * (self.gates.len() - 1)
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

    /// Looks for inputs that turn all of `required` on. Also returns the work done.
    pub fn solve(&self, required: &[Bit], conflicts: u64) -> (Answer, u64) {
        if required.contains(&OFF) {
            return (Answer::Unsatisfiable, self.gates.len() as u64 / 4);
        }
        let mut referee = Referee {
            allowed: conflicts * STEPS_PER_CONFLICT,
            steps: 0,
            refuted: false,
        };
        let mut solver = Solver::new();
        solver.add_proof_processor(&mut referee);
        let (order, work) = self.load(required, &mut solver);
        let answer = match solver.solve() {
            Ok(true) => {
                let mut values = vec![false; self.gates.len()];
                for literal in solver.model().unwrap_or_default() {
                    values[order[literal.index()]] = literal.is_positive();
                }
                Answer::Satisfied(values)
            }
            Ok(false) => Answer::Unsatisfiable,
            Err(_) => Answer::OutOfBudget,
        };
        drop(solver);
        let unchecked = matches!(answer, Answer::Unsatisfiable) && !referee.refuted;
        (
            if unchecked {
                Answer::OutOfBudget
            } else {
                answer
            },
            work + referee.steps,
        )
    }

    /// States the gates under `required` as clauses. Returns the gate of each variable.
    fn load(&self, required: &[Bit], solver: &mut Solver) -> (Vec<usize>, u64) {
        let (mut order, mut numbers) = (Vec::new(), vec![usize::MAX; self.gates.len()]);
        let mut literal = |order: &mut Vec<usize>, bit: Bit| {
            if numbers[bit / 2] == usize::MAX {
                numbers[bit / 2] = order.len();
                order.push(bit / 2);
            }
            Lit::from_index(numbers[bit / 2], bit & 1 == 0)
        };
        for &bit in required.iter().filter(|&&bit| bit != ON) {
            solver.add_clause(&[literal(&mut order, bit)]);
        }
        let mut done = 0;
        while let Some(&gate) = order.get(done) {
            done += 1;
            let (Gate::And(a, b) | Gate::Xor(a, b)) = self.gates[gate] else {
                continue;
            };
            let [out, a, b] = [2 * gate, a, b].map(|bit| literal(&mut order, bit));
            let clauses: &[&[Lit]] = match self.gates[gate] {
                Gate::And(..) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
                _ => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            };
            clauses.iter().for_each(|clause| solver.add_clause(clause));
        }
        (order, 20 * done as u64 + 50)
    }
}

/// A conflict counts as this many propagations in its proof.
const STEPS_PER_CONFLICT: u64 = 100;

/// Sees each step that the proof checker has accepted, and stops the solver at the budget.
struct Referee {
    allowed: u64,
    steps: u64,
    refuted: bool,
}

impl ProofProcessor for Referee {
    fn process_step(&mut self, step: &CheckedProofStep, _: CheckerData) -> anyhow::Result<()> {
        if let CheckedProofStep::AtClause {
            clause,
            propagations,
            ..
        } = step
        {
            self.refuted |= clause.is_empty();
            self.steps += match clause.len() {
                0 | 1 => 0,
                _ => STEPS_PER_CONFLICT / 2 + propagations.len() as u64,
            };
            anyhow::ensure!(self.steps <= self.allowed, "out of budget");
        }
        Ok(())
    }
}
