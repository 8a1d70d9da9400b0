//! A small clause-learning SAT solver. It is not trusted: `resolution` checks its proofs.
//!
//! It is written over flat arrays because it runs unoptimised, where general solvers lose most of
//! their time in layers that an optimiser would remove.

use super::resolution::{Lemma, Literal};

const NONE: usize = usize::MAX;

/// A clause in the arena is the next clause that watches each of its first two literals, then its
/// number, its length and its literals.
const NUMBER: usize = 2;
const LENGTH: usize = 3;
const LITERALS: usize = 4;

const CONFLICTS_PER_RESTART: u64 = 40;

pub enum Solution {
    /// The value of each variable.
    Values(Vec<bool>),
    Proof(Vec<Lemma>),
    OutOfBudget,
}

#[derive(Clone, Copy)]
struct Variable {
    level: usize,
    /// The clause that forced it.
    reason: usize,
    /// The literal that it last had.
    saved: Literal,
    seen: bool,
    /// Its neighbours in the order of decisions, and when it last moved to the front.
    before: usize,
    after: usize,
    stamp: usize,
}

struct Solver {
    arena: Vec<usize>,
    /// For each literal, the first clause that watches it.
    watches: Box<[usize]>,
    is_true: Box<[bool]>,
    variables: Box<[Variable]>,
    trail: Box<[Literal]>,
    assigned: usize,
    propagated: usize,
    /// Where each level starts in the trail.
    levels: Vec<usize>,
    front: usize,
    /// Every variable nearer to the front is assigned.
    cursor: usize,
    given: usize,
    proof: Vec<Lemma>,
    steps: u64,
}

/// Solves clauses that are not empty and repeat no variable. Also gives the steps taken.
pub fn solve(variables: usize, clauses: &[Vec<Literal>], budget: u64) -> (Solution, u64) {
    let variable = |at: usize| Variable {
        level: 0,
        reason: NONE,
        saved: 2 * at + 1,
        seen: false,
        before: at.wrapping_sub(1),
        after: if at + 1 < variables { at + 1 } else { NONE },
        stamp: variables - at,
    };
    let mut solver = Solver {
        arena: Vec::new(),
        watches: [NONE].repeat(2 * variables).into(),
        is_true: vec![false; 2 * variables].into(),
        variables: (0..variables).map(variable).collect(),
        trail: vec![0; variables].into(),
        assigned: 0,
        propagated: 0,
        levels: Vec::new(),
        front: 0,
        cursor: if variables > 0 { 0 } else { NONE },
        given: clauses.len(),
        proof: Vec::new(),
        steps: 0,
    };
    let mut clash = NONE;
    for (number, clause) in clauses.iter().enumerate() {
        let at = solver.add(clause, number);
        match clause[..] {
            [only] if solver.is_true[only ^ 1] => clash = at,
            [only] if !solver.is_true[only] => solver.assign(only, at),
            _ => {}
        }
    }
    (solver.run(clash, budget), solver.steps)
}

impl Solver {
    fn add(&mut self, clause: &[Literal], number: usize) -> usize {
        let (at, mut next) = (self.arena.len(), [NONE; 2]);
        if let [first, second, ..] = *clause {
            next = [self.watches[first], self.watches[second]];
            (self.watches[first], self.watches[second]) = (at, at);
        }
        self.arena
            .extend_from_slice(&[next[0], next[1], number, clause.len()]);
        self.arena.extend_from_slice(clause);
        at
    }

    fn assign(&mut self, literal: Literal, reason: usize) {
        let (variable, level) = (&mut self.variables[literal / 2], self.levels.len());
        (variable.level, variable.reason, variable.saved) = (level, reason, literal);
        self.is_true[literal] = true;
        self.trail[self.assigned] = literal;
        self.assigned += 1;
        if level == 0 {
            self.proof.push(Lemma {
                clause: vec![literal],
                reasons: vec![self.arena[reason + NUMBER]],
            });
        }
    }

    fn run(&mut self, mut clash: usize, budget: u64) -> Solution {
        let (mut conflicts, mut restarts) = (0, 1u64);
        while self.steps <= budget {
            if clash == NONE {
                clash = self.propagate();
            }
            if clash != NONE && self.levels.is_empty() {
                self.proof.push(Lemma {
                    clause: Vec::new(),
                    reasons: vec![self.arena[clash + NUMBER]],
                });
                return Solution::Proof(std::mem::take(&mut self.proof));
            } else if clash != NONE {
                self.learn(std::mem::replace(&mut clash, NONE));
                conflicts += 1;
            } else if conflicts >= CONFLICTS_PER_RESTART << restarts.trailing_zeros() {
                (conflicts, restarts) = (0, restarts + 1);
                self.undo(0);
            } else if !self.decide() {
                return Solution::Values(self.is_true.iter().step_by(2).copied().collect());
            }
        }
        Solution::OutOfBudget
    }

    /// Assigns what the clauses force. Gives a clause that is false, or `NONE`.
    fn propagate(&mut self) -> usize {
        while self.propagated < self.assigned {
            let falsified = self.trail[self.propagated] ^ 1;
            self.propagated += 1;
            let (mut clause, mut link) = (self.watches[falsified], NONE);
            let mut arena = self.arena.as_mut_slice();
            while clause != NONE {
                self.steps += 1;
                let side = (arena[clause + LITERALS] != falsified) as usize;
                let (next, other) = (arena[clause + side], arena[clause + LITERALS + 1 - side]);
                let end = clause + LITERALS + arena[clause + LENGTH];
                let mut at = if self.is_true[other] {
                    end
                } else {
                    clause + LITERALS + 2
                };
                while at < end && self.is_true[arena[at] ^ 1] {
                    at += 1;
                }
                if at < end {
                    let new = arena[at];
                    (arena[clause + LITERALS + side], arena[at]) = (new, falsified);
                    (arena[clause + side], self.watches[new]) = (self.watches[new], clause);
                    *if link == NONE {
                        &mut self.watches[falsified]
                    } else {
                        &mut arena[link]
                    } = next;
                } else if self.is_true[other ^ 1] {
                    return clause;
                } else {
                    link = clause + side;
                    if !self.is_true[other] {
                        self.assign(other, clause);
                        arena = self.arena.as_mut_slice();
                    }
                }
                clause = next;
            }
        }
        NONE
    }

    /// Learns the clause at the first point through which the conflict's level passes.
    fn learn(&mut self, mut clause: usize) {
        let (arena, level) = (self.arena.as_slice(), self.levels.len());
        let (mut learnt, mut reasons, mut seen) = (vec![0], Vec::new(), Vec::new());
        let (mut open, mut position) = (0, self.assigned);
        loop {
            reasons.push(arena[clause + NUMBER]);
            let (mut at, end) = (
                clause + LITERALS,
                clause + LITERALS + arena[clause + LENGTH],
            );
            while at < end {
                let variable = &mut self.variables[arena[at] / 2];
                if !variable.seen && variable.level > 0 {
                    variable.seen = true;
                    seen.push(arena[at] / 2);
                    if variable.level == level {
                        open += 1
                    } else {
                        learnt.push(arena[at])
                    }
                }
                at += 1;
            }
            position -= 1;
            while !self.variables[self.trail[position] / 2].seen {
                position -= 1;
            }
            open -= 1;
            if open == 0 {
                break;
            }
            clause = self.variables[self.trail[position] / 2].reason;
        }
        learnt[0] = self.trail[position] ^ 1;
        self.shorten(&mut learnt, &mut reasons);
        reasons.reverse();
        self.steps += 20 + 4 * seen.len() as u64;
        while let Some(variable) = seen.pop() {
            self.bump(variable);
        }
        let level_of = |&at: &usize| self.variables[learnt[at] / 2].level;
        let second = (1..learnt.len()).max_by_key(level_of);
        self.undo(second.as_ref().map_or(0, level_of));
        second.inspect(|&at| learnt.swap(1, at));
        let (at, first) = (self.add(&learnt, self.given + self.proof.len()), learnt[0]);
        self.proof.push(Lemma {
            clause: learnt,
            reasons,
        });
        self.assign(first, at);
    }

    /// Drops the literals that the others force.
    fn shorten(&self, learnt: &mut Vec<Literal>, reasons: &mut Vec<usize>) {
        let (arena, first) = (self.arena.as_slice(), learnt[0]);
        learnt.retain(|&literal| {
            let reason = self.variables[literal / 2].reason;
            if literal == first || reason == NONE {
                return true;
            }
            let (mut at, end) = (
                reason + LITERALS,
                reason + LITERALS + arena[reason + LENGTH],
            );
            while at < end {
                let variable = &self.variables[arena[at] / 2];
                if !variable.seen && variable.level > 0 {
                    return true;
                }
                at += 1;
            }
            reasons.push(arena[reason + NUMBER]);
            false
        });
    }

    /// Moves an assigned variable to the front of the order.
    fn bump(&mut self, at: usize) {
        let Variable { before, after, .. } = self.variables[at];
        self.variables[at].seen = false;
        if before == NONE {
            return;
        }
        if self.cursor == at {
            self.cursor = before;
        }
        self.variables[before].after = after;
        if after != NONE {
            self.variables[after].before = before;
        }
        self.variables[self.front].before = at;
        let stamp = self.variables[self.front].stamp + 1;
        let variable = &mut self.variables[at];
        (variable.before, variable.after, variable.stamp) = (NONE, self.front, stamp);
        self.front = at;
    }

    fn undo(&mut self, level: usize) {
        let Some(&start) = self.levels.get(level) else {
            return;
        };
        while self.assigned > start {
            self.assigned -= 1;
            let literal = self.trail[self.assigned];
            self.is_true[literal] = false;
            if self.cursor == NONE
                || self.variables[literal / 2].stamp > self.variables[self.cursor].stamp
            {
                self.cursor = literal / 2;
            }
        }
        self.propagated = start;
        self.levels.truncate(level);
    }

    /// Gives whether any variable was left to decide.
    fn decide(&mut self) -> bool {
        while self.cursor != NONE
            && (self.is_true[2 * self.cursor] || self.is_true[2 * self.cursor + 1])
        {
            self.cursor = self.variables[self.cursor].after;
        }
        if self.cursor != NONE {
            self.steps += 1;
            self.levels.push(self.assigned);
            self.assign(self.variables[self.cursor].saved, NONE);
        }
        self.cursor != NONE
    }
}
