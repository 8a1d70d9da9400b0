//! Bounds on cycles are true, tight, and not to be had with a wrong rank or route.

use hls_core::analysis::timing::propose;
use hls_core::check::{Expr, Fall, Rank, Stride};
use hls_core::ir::{Op, interpret};
use hls_core::{Design, compile_str};

fn source(options: &str, body: &str) -> String {
    format!(
        "#[hls({options})]\nfn f(n: usize, a: &mut [u32; 64]) -> u32 {{\nlet mut s = 0u32;\n{body}\ns }}"
    )
}

fn design(body: &str) -> Design {
    compile_str(&source("", body), "f").unwrap_or_else(|error| panic!("{error}"))
}

/// The cycles of the calls that return, and then the most of any call, on telling inputs.
fn observed(design: &Design) -> (Vec<u64>, u64) {
    let (function, schedule) = (design.scheduled().function(), design.scheduled().schedule());
    let (mut returning, mut most) = (Vec::new(), 0);
    let arrays = [
        (0..64).collect(),
        (1..65).rev().collect(),
        vec![0; 64],
        vec![u32::MAX.into(); 64],
    ];
    for n in [0, 1, 20, 63, 64, u64::MAX.into()] {
        for array in &arrays {
            let mut cycles = 0;
            let ending = interpret(
                function,
                &[n],
                &mut [array.clone()],
                1 << 20,
                |block, exit| cycles += u64::from(schedule.cost(block, exit)),
            );
            returning.extend(matches!(ending, hls_core::ir::Ending::Return(_)).then_some(cycles));
            most = most.max(cycles);
        }
    }
    (returning, most)
}

const FIXED: [&str; 9] = [
    "for i in 0..60 { for j in 0..=i { s += a[j] ^ a[i]; } }",
    "for i in 0..20 { for j in 0..i { a[j] += 1; } for j in 0..30 { a[j] *= a[i]; } }",
    "s = a[3] + 1;",
    "for x in a { s += *x; }",
    "for i in (3..60).step_by(7).rev() { a[i] += s; s += 1; }",
    "for i in 0..9 { for j in 0..7 { for k in 0..5 { a[i * 7 + j] += a[k]; } } }",
    "for i in 0..20 { for j in 0..i { for k in j..i { s += a[k]; } a[j] = s; } }",
    "let mut step = 1; while step < 64 { for i in (0..64).step_by(2 * step) { a[i] += a[i + step]; } step *= 2; }",
    "for i in 0..10 { s = (s + a[i]) / (a[i + 1] | 1); }",
];

const VARYING: [&str; 8] = [
    "assert!(n <= 20); for i in 0..n { s += a[i]; }",
    "for x in a.iter().take(n) { s += x; }",
    "assert!(n <= 64); for i in 0..n { for j in i..n { s += a[j]; } a[i] = s; }",
    "assert!(n <= 20); for i in 0..n { for j in 0..n { s += a[i + j]; } }",
    "assert!(n <= 64); let mut i = n; while i > 0 { i -= 1; s += a[i]; }",
    "for i in 1..64 { let mut j = i; while j > 0 && a[j - 1] > a[j] { a.swap(j - 1, j); j -= 1; } }",
    "let (mut l, mut h) = (0, 64); while l < h { let m = l + (h - l) / 2; if a[m] < 1 { l = m + 1 } else { h = m } } s = l as u32;",
    "let mut x = a[0]; while x != 0 { s += x & 1; x >>= 1; }",
];

#[test]
fn the_bound_is_exact_where_timing_is_fixed() {
    for body in FIXED {
        let design = design(body);
        let (returning, most) = observed(&design);
        assert!(
            returning.len() > 1 && returning.iter().all(|&cycles| cycles == most),
            "{body}"
        );
        assert_eq!(design.max_cycles(), Some(most), "{body}");
        assert!(design.bound().unwrap().is_constant(), "{body}");
    }
}

#[test]
fn the_bound_is_within_a_tenth_where_timing_varies() {
    for body in VARYING {
        let design = design(body);
        let (most, bound) = (observed(&design).1, design.max_cycles());
        assert!(
            bound.is_some_and(|bound| most <= bound && bound * 10 <= most * 11),
            "{body}: {bound:?} for {most}"
        );
        assert!(!design.bound().unwrap().is_constant(), "{body}");
    }
}

#[test]
fn a_huge_nest_is_not_stepped_through() {
    let design = design(
        "s = a[0]; for i in 0..100_000u32 { for j in 0..100_000u32 { s = s.rotate_left(1) ^ (i + j); } }",
    );
    assert!(
        design
            .max_cycles()
            .is_some_and(|cycles| cycles > 1_000_000_000)
    );
    assert!(design.bound().unwrap().is_constant());
}

#[test]
fn a_large_triangle_is_crossed_a_row_at_a_time() {
    let cycles = |size: u64| {
        let design = design(&format!(
            "s = a[0]; for i in 0..{size}u32 {{ for j in 0..=i {{ s = s.rotate_left(1) ^ j; }} }}"
        ));
        assert!(design.bound().unwrap().is_constant());
        design.max_cycles().unwrap() - size * (size + 1) / 2
    };
    assert_eq!(cycles(5_000), cycles(4_999));
    assert!(cycles(5_000) < 10);
}

#[test]
fn a_triangle_three_deep_needs_no_fact_about_its_counters() {
    let design = design(
        "for i in 0..200 { for j in 0..i { for k in 0..j { a[i & 63] ^= a[k & 63] + j as u32; } } }",
    );
    assert!(design.bound().unwrap().is_constant());
}

#[test]
fn a_loop_that_may_not_end_has_no_bound() {
    for body in [
        "while a[n & 63] != s { s = s * 5 + 2; }",
        "if n == 7 { loop {} }",
        "while s != n as u32 { s += 2; }",
    ] {
        assert_eq!(design(body).max_cycles(), None, "{body}");
    }
}

#[test]
fn an_option_that_is_not_met_names_the_loop() {
    let quick = "for i in 0..2 { a[i] = 1; }\n";
    for (options, slow, says) in [
        (
            "max_cycles = 20",
            "for x in a { s = s * s + *x; }",
            "write `max_cycles = ",
        ),
        (
            "max_cycles = 9000",
            "while s != a[9] { s = s * s + 3; }",
            "no bound",
        ),
        (
            "constant_time",
            "for x in a.iter().take(n) { s += x; }",
            "trips of this loop",
        ),
    ] {
        let error = compile_str(&source(options, &format!("{quick}{slow}")), "f")
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(says) && error.contains("lib.rs:5"),
            "{error}"
        );
    }
    let exact = design(FIXED[3]).max_cycles().unwrap();
    let with = |limit: u64| {
        compile_str(
            &source(&format!("constant_time, max_cycles = {limit}"), FIXED[3]),
            "f",
        )
    };
    assert!(with(exact).is_ok() && with(exact - 1).is_err());
}

/// Ranks that say that a loop ends sooner, or more regularly, than `rank` does.
fn understatements(rank: &Rank, design: &Design) -> Vec<Rank> {
    let width = match rank.value {
        Expr::Op(_, width, _) | Expr::Const(_, width) => width,
        Expr::Value(value) => design.scheduled().function().width(value),
        _ => unreachable!(),
    };
    let with = |op, bits| Expr::binary(op, width, rank.value.clone(), Expr::constant(bits, width));
    let values = [
        rank.value.clone(),
        with(Op::Sub, 1),
        with(Op::Sub, 2),
        with(Op::Add, 1),
        with(Op::ShrU, 1),
        with(Op::And, 3),
        with(Op::Mul, 0),
    ];
    let falls = |value: &Expr| {
        [Fall::ByOne, Fall::ByHalf, Fall::ByAny].map(|fall| Rank {
            value: value.clone(),
            fall,
        })
    };
    values.iter().flat_map(falls).collect()
}

#[test]
fn no_fault_in_a_rank_or_route_gives_a_false_bound() {
    hls_core::on_large_stack(seed_faults);
}

fn seed_faults() {
    let (mut refused, rng) = (0, &mut fastrand::Rng::with_seed(5));
    for body in FIXED.iter().chain(&VARYING) {
        let design = design(body);
        let (returning, most) = observed(&design);
        let (mut ranks, route) = propose(design.scheduled().chain());
        let headers = design.scheduled().chain().cfg().order.iter();
        let ranked: Vec<_> = headers
            .filter_map(|&header| Some((header, ranks.get(header)?.0.clone())))
            .collect();
        for (header, rank) in ranked {
            if let Some(stride) = ranks.stride(header).cloned() {
                for at in 0..stride.steps.len() {
                    let mut wrong = stride.clone();
                    wrong.steps[at].1 += 1;
                    assert!(!ranks.prove_stride(header, &wrong), "{body}: {wrong:?}");
                }
                let Expr::Op(_, width, _) = stride.length else {
                    unreachable!()
                };
                let length = Expr::binary(
                    Op::Add,
                    width,
                    stride.length.clone(),
                    Expr::constant(1, width),
                );
                assert!(
                    !ranks.prove_stride(header, &Stride { length, ..stride }),
                    "{body}"
                );
            }
            for wrong in understatements(&rank, &design) {
                if ranks.prove(header, &wrong).is_err() {
                    refused += 1;
                    continue;
                }
                for round in 0..3 {
                    let mut route = route.clone();
                    route.stepped.retain(|_| round == 0 || rng.bool());
                    route.followed.retain(|_| round < 2 || rng.u8(..8) > 0);
                    route
                        .remembered
                        .values_mut()
                        .for_each(|values| values.retain(|_| round < 2 || rng.u8(..8) > 0));
                    let Ok(bound) = ranks.bound(design.scheduled(), &route) else {
                        continue;
                    };
                    assert!(
                        bound.max_cycles().is_none_or(|bound| bound >= most),
                        "{body}: {wrong:?}"
                    );
                    assert!(
                        !bound.is_constant()
                            || returning.iter().all(|&cycles| cycles == returning[0]),
                        "{body}: {wrong:?}"
                    );
                }
            }
            ranks.prove(header, &rank).unwrap();
        }
    }
    assert!(refused >= 100, "{refused}");
}

#[test]
fn a_loop_with_very_many_checks_keeps_its_bound() {
    let checks: String = (1..60)
        .map(|k| format!("s = s.rotate_left({k}) ^ a[i]; assert!(s != {k} << 20);"))
        .collect();
    let design = design(&format!("for i in 0..50 {{ {checks} }}"));
    let (returning, most) = observed(&design);
    let bound = design.max_cycles().unwrap();
    assert!(!returning.is_empty() && (most..most + most / 10).contains(&bound));
    let may_stall = format!("let mut i = 0; while i < 50 {{ {checks} i += s as usize & 1; }}");
    assert_eq!(self::design(&may_stall).max_cycles(), None);
}

const NEST: &str =
    "for i in 0..9 { for j in 0..=i { s ^= a[j]; } a[i] = s; } a[s as usize % 64] += 1;";

#[test]
fn a_loop_that_data_ends_after_billions_of_trips_is_not_stepped_through() {
    let design = design(&format!("for _ in 0..n as u32 {{ {NEST} }}"));
    let (_, route) = propose(design.scheduled().chain());
    assert_eq!(route.stepped.len(), 1);
}

/// The walk recurses for each trip, on whichever thread finds the bound.
#[test]
fn a_walk_that_spends_its_budget_fits_the_stack() {
    let body = format!("let mut k = 0u32; while k < 1 << 31 {{ k += 1 + k % 3; {NEST} }}");
    assert!(design(&body).bound().is_some());
}
