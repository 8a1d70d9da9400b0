//! Verdicts on random claims, against the truth found by trying every input.

use crate::program::{Program, awkward};
use crate::seeds;
use fastrand::Rng;
use hls_core::check::{Term, Verdict};
use hls_core::ir::{Op, mask};

#[derive(Debug, Default)]
struct Tally {
    true_claims: u32,
    proved: u32,
    false_claims: u32,
    refuted: u32,
}

/// Asks for each tight bound of a few lines, for one just too tight, and for some conditions.
fn examine(program: &mut Program, rng: &mut Rng, widths: &[u32], tally: &mut Tally) {
    let mut lines: Vec<_> = (0..rng.usize(2..8))
        .map(|_| program.grow(rng, widths))
        .collect();
    let (mut rows, mut assumed): (Vec<_>, _) = (program.rows().collect(), Vec::new());
    for _ in 0..rng.usize(0..6) {
        let mut bit = program.condition(rng, widths);
        if rows.iter().all(|&row| program.lines[bit].values[row] == 0) {
            bit = program.op(Op::Not, 1, &[bit]);
        }
        rows.retain(|&row| program.lines[bit].values[row] == 1);
        assumed.push(bit);
    }
    lines.extend((0..2).map(|_| program.grow(rng, widths)));
    let assumptions: Vec<Term> = assumed.iter().map(|&at| program.lines[at].term).collect();
    let mut goals = vec![program.condition(rng, widths)];
    for &at in &lines[lines.len() - 3..] {
        let (values, width) = (
            rows.iter().map(|&row| program.lines[at].values[row]),
            program.lines[at].width,
        );
        let (least, most) = (values.clone().min().unwrap(), values.max().unwrap());
        let (low, high) = program
            .terms
            .range_under(&assumptions, program.lines[at].term);
        assert!(
            low <= least && most <= high,
            "line {at} is not in {low}..={high} under {assumed:?}\n{program}"
        );
        let (least, most) = (
            program.constant(least, width),
            program.constant(most, width),
        );
        let (above, below) = (
            program.binary(Op::LtU, most, at),
            program.binary(Op::LtU, at, least),
        );
        let (outside, hit) = (
            program.binary(Op::Or, above, below),
            program.binary(Op::Eq, at, most),
        );
        goals.extend([outside, hit].map(|bit| program.op(Op::Not, 1, &[bit])));
        let other = program.pick(rng, width);
        goals.extend([
            program.binary(Op::LtU, least, at),
            program.binary(Op::Eq, at, other),
        ]);
    }
    compare_choices(program, rng, &assumed, &rows);
    for goal in goals {
        let (holds, term) = (
            rows.iter().all(|&row| program.lines[goal].values[row] == 1),
            program.lines[goal].term,
        );
        let verdict = program.terms.prove(&assumptions, term);
        let refuted = matches!(verdict, Verdict::Refuted(_));
        let wrong = if holds {
            refuted
        } else {
            verdict.is_proved()
                || program.terms.prove_quickly(&assumptions, term).is_proved()
                || program
                    .terms
                    .prove_branching(&assumptions, term)
                    .is_proved()
        };
        assert!(
            !wrong,
            "line {goal} is {holds} under {assumed:?}, but {verdict:?}\n{program}"
        );
        tally.true_claims += u32::from(holds);
        tally.false_claims += u32::from(!holds);
        tally.proved += u32::from(verdict.is_proved());
        tally.refuted += u32::from(refuted);
    }
}

/// Asks whether a choice, by logic over the assumptions, always has its first arm's value.
fn compare_choices(program: &mut Program, rng: &mut Rng, assumed: &[usize], rows: &[usize]) {
    let Some(&last) = assumed.last() else { return };
    let other = program.pick(rng, 1);
    let mut condition = program.binary(if rng.bool() { Op::And } else { Op::Or }, last, other);
    if rng.bool() {
        condition = program.op(Op::Not, 1, &[condition]);
    }
    let (a, b) = (program.pick(rng, 6), program.pick(rng, 6));
    let choice = program.op(Op::Mux, 6, &[condition, a, b]);
    let assumptions: Vec<_> = assumed.iter().map(|&at| program.lines[at].term).collect();
    let (choice, a) = (&program.lines[choice], &program.lines[a]);
    let holds = rows.iter().all(|&row| choice.values[row] == a.values[row]);
    let verdict = program.terms.prove_equal(&assumptions, choice.term, a.term);
    assert!(holds || !verdict.is_proved(), "{assumed:?}\n{program}");
}

#[test]
fn narrow_claims_are_decided_rightly() {
    let mut tally = Tally::default();
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let (inputs, widths): (&[_], &[_]) = match seed % 3 {
            0 => (&[(3, 0, 7); 3], &[3, 3, 4]),
            1 => (&[(4, 0, 15), (4, 2, 9), (1, 0, 1), (1, 0, 1)], &[1, 4, 6]),
            _ => (&[(5, 0, 4), (5, 0, 5), (5, 13, 17), (2, 0, 3)], &[5]),
        };
        examine(&mut Program::exhaustive(inputs), rng, widths, &mut tally);
    }
    assert!(tally.proved * 1000 >= tally.true_claims * 998, "{tally:?}");
    assert!(tally.refuted * 100 >= tally.false_claims * 98, "{tally:?}");
}

#[test]
fn wide_claims_are_never_decided_wrongly() {
    let mut tally = Tally::default();
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let widths = [(); 2].map(|()| rng.choice([8, 32, 64, 64, 127, 128]).unwrap());
        let inputs = [0, 0, 1].map(|at| {
            let low = awkward(rng, widths[at]).min(mask(widths[at]) - 4);
            // Bounds on both sides of the top bit of 128 would be ignored.
            let low = if low >> 127 == (low + 4) >> 127 {
                low
            } else {
                0
            };
            (widths[at], low, low + 4)
        });
        examine(&mut Program::exhaustive(&inputs), rng, &widths, &mut tally);
    }
    assert!(tally.proved * 100 >= tally.true_claims * 95, "{tally:?}");
}
