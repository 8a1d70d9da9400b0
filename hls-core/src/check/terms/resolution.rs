//! Checks the SAT solver's proof that some clauses have no solution.

/// Twice the number of a variable, plus one for its complement.
pub type Literal = usize;

/// A clause that is claimed to follow from earlier ones.
pub struct Lemma {
    pub clause: Vec<Literal>,
    /// Clauses, numbered from the given ones on, that clash once `clause` is false.
    pub reasons: Vec<usize>,
}

/// Whether `proof` leads from `given`, clauses over so many variables, to the empty clause.
pub fn refutes(variables: usize, given: &[Vec<Literal>], proof: &[Lemma]) -> bool {
    let mut clauses: Vec<&[Literal]> = given.iter().map(Vec::as_slice).collect();
    // A literal is false for good, or while the lemma with this number is checked.
    let mut false_until = vec![0; 2 * variables];
    for (lemma, number) in proof.iter().zip(1..) {
        if !follows(lemma, &clauses, &mut false_until, number) {
            return false;
        }
        match lemma.clause[..] {
            [] => return true,
            [only] => false_until[only ^ 1] = usize::MAX,
            _ => {}
        }
        clauses.push(&lemma.clause);
    }
    false
}

/// Takes the lemma to be false, and lets its reasons force literals until one of them is false.
fn follows(lemma: &Lemma, clauses: &[&[Literal]], false_until: &mut [usize], now: usize) -> bool {
    for &literal in &lemma.clause {
        false_until[literal] = false_until[literal].max(now);
    }
    let mut progress = true;
    while std::mem::take(&mut progress) {
        for &reason in &lemma.reasons {
            let (clause, mut at) = (clauses[reason], 0);
            let (mut open, mut last) = (0, 0);
            while at < clause.len() {
                if false_until[clause[at]] < now {
                    (open, last) = (open + 1, clause[at]);
                }
                at += 1;
            }
            if open == 0 {
                return true;
            }
            if open == 1 && false_until[last ^ 1] < now {
                (false_until[last ^ 1], progress) = (now, true);
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::super::solver::{Solution, solve};
    use super::*;

    fn satisfies(clauses: &[Vec<Literal>], value: impl Fn(usize) -> bool) -> bool {
        clauses.iter().all(|clause| {
            clause
                .iter()
                .any(|&literal| value(literal / 2) != (literal & 1 == 1))
        })
    }

    #[test]
    fn a_proof_passes_just_for_clauses_without_a_solution() {
        let (mut rng, mut weakened) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..300 {
            let mut clause = |_| {
                let variables = rng.choose_multiple(0..8, 3);
                variables
                    .iter()
                    .map(|variable| 2 * variable + rng.usize(..2))
                    .collect()
            };
            let mut clauses: Vec<Vec<Literal>> = (0..42).map(&mut clause).collect();
            let solvable = |clauses: &[Vec<Literal>]| {
                (0..256).any(|row| satisfies(clauses, |at| row >> at & 1 == 1))
            };
            match solve(8, &clauses, u64::MAX).0 {
                Solution::Values(values) => assert!(satisfies(&clauses, |at| values[at])),
                Solution::OutOfBudget => unreachable!(),
                Solution::Proof(proof) => {
                    assert!(refutes(8, &clauses, &proof) && !solvable(&clauses));
                    while !solvable(&clauses) {
                        clauses[rng.usize(..42)][0] ^= 1;
                    }
                    assert!(!refutes(8, &clauses, &proof));
                    weakened += 1;
                }
            }
        }
        assert!(weakened > 50);
    }
}
