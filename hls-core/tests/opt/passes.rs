//! Each pass fires where it should, is proved, keeps the meaning and saves the cycles it should.

use expect_test::{Expect, expect};
use fastrand::Rng;
use hls_core::front::{self, Request};
use hls_core::ir::{Ending, Function, Passing, interpret, mask};
use hls_core::{check::Chain, opt, schedule};

const SOURCE: &str = include_str!("sources/loops.rs");

/// Passes that run on nearly every function.
const ROUTINE: [&str; 7] = [
    "simplify",
    "tidy",
    "rotate",
    "narrow",
    "copy tails",
    "if-convert",
    "confine",
];

fn inputs(function: &Function, rng: &mut Rng) -> (Vec<u128>, Vec<Vec<u128>>) {
    let widths = function.interface.argument_fields();
    let values = widths
        .iter()
        .map(|&width| rng.u128(..=mask(width)))
        .collect();
    let mut rams = Vec::new();
    for argument in &function.interface.arguments {
        if let Passing::Ram { mem, .. } = argument.passing {
            let memory = &function.memories[mem];
            rams.push(
                (0..memory.words)
                    .map(|_| rng.u128(..=mask(memory.lanes[0])))
                    .collect(),
            );
        }
    }
    (values, rams)
}

/// The most cycles of some seeded calls, and the passes that ran.
fn outcome(name: &str) -> String {
    let request = Request {
        root: "lib.rs".into(),
        name: name.into(),
        ..Request::default()
    };
    let program = front::lower(&[("lib.rs", SOURCE)], &request)
        .unwrap_or_else(|_| panic!("{name} is refused"));
    let mut chain = Chain::start(program.function.clone()).unwrap();
    let log = opt::optimise(&mut chain, &program.options).unwrap();
    assert_eq!(log.dropped, [], "{name}");
    let plan = schedule::schedule(chain.function(), chain.facts(), &program.options).unwrap();
    let (mut rng, mut most) = (Rng::with_seed(1), 0);
    for _ in 0..20 {
        let (values, mut before) = inputs(&program.function, &mut rng);
        let (mut after, mut cycles) = (before.clone(), 0);
        let expected = interpret(&program.function, &values, &mut before, 100_000, |_, _| {});
        let count = |block, exit| cycles += plan.schedule.cost(block, exit);
        assert_eq!(
            interpret(chain.function(), &values, &mut after, 100_000, count),
            expected,
            "{name}"
        );
        assert!(
            matches!(expected, Ending::Return(_)) && before == after,
            "{name}"
        );
        most = most.max(cycles);
    }
    let mut steps = chain.steps().to_vec();
    steps.retain(|step| !ROUTINE.contains(step));
    format!("{name}: {most} cycles; {}", steps.join(", "))
        .trim_end_matches([';', ' '])
        .to_owned()
        + "\n"
}

/// Each line of `expected` opens with the name of the function that it is about.
fn assert_outcomes(expected: Expect) {
    let lines = expected.data().lines();
    let names: Vec<&str> = lines
        .filter_map(|line| line.trim().split(':').next())
        .filter(|name| !name.is_empty())
        .collect();
    let outcomes: String = hls_core::on_large_stack(|| names.into_iter().map(outcome).collect());
    expected.assert_eq(&outcomes);
}

#[test]
fn simple_loops_run_at_the_rate_of_their_recurrence() {
    assert_outcomes(expect![[r#"
        running_maximum: 103 cycles; carry
        running_sum: 103 cycles
        recursive_filter: 202 cycles; carry, multiply
        hexadecimal: 11 cycles
        position_of_least: 53 cycles; follow
        modular_sums: 54 cycles
    "#]]);
}

#[test]
fn nests_become_one_pipeline() {
    assert_outcomes(expect![[r#"
        row_sums: 47 cycles; carry, flatten, multiply
        triangle: 81 cycles; flatten, multiply
        residues: 69 cycles; carry, several steps
        multiples: 173 cycles; carry, several steps
        bubble: 653 cycles; carry
        few_tries: 35 cycles; unroll
    "#]]);
}

#[test]
fn memory_is_touched_only_where_it_must_be() {
    assert_outcomes(expect![[r#"
        tally: 45 cycles; forward
        reversed: 74 cycles; remove clears, remove idle loops
        cross: 81 cycles; flatten, balance, line buffers, multiply
        sink: 20 cycles; carry
        either_end: 19 cycles; balance
    "#]]);
}

#[test]
fn windows_read_each_word_once() {
    assert_outcomes(expect![[r#"
        clamped: 148 cycles; flatten, balance, align edges, line buffers, multiply
        padded: 181 cycles; unroll, registers, flatten, align edges, line buffers, multiply
        on_a_torus: 290 cycles; flatten, balance, align edges, line buffers
        first_match: 65 cycles; unroll, carry, balance
    "#]]);
}

#[test]
fn small_and_hinted_arrays_get_more_ports() {
    assert_outcomes(expect![[r#"
        stir: 107 cycles; unroll, registers
        shuffle: 28 cycles; unroll, registers
        banked: 124 cycles; remove clears, remove idle loops, unroll, count iterations, partition, balance
        only_the_hinted_loop: 803 cycles; unroll, count iterations, flatten, multiply
        hinted_without_end: 25 cycles; unroll, balance
    "#]]);
}
