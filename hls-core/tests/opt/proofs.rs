//! Every step is proved, on the cases that have strained the prover and on Rust's subtle corners.

use crate::corpus;
use hls_core::check::{Chain, Expr, Facts};
use hls_core::{ir, opt};

#[test]
fn hard_cases_are_built_with_every_pass() {
    const SOURCE: &str = include_str!("sources/proofs.rs");
    for name in corpus::tops(SOURCE) {
        let design = hls_core::compile_str(SOURCE, name).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(design.log().dropped, [], "{name}");
        assert!(design.plan().estimate.clock_mhz >= 100.0, "{name}");
    }
}

#[test]
fn no_pass_is_dropped_from_the_shared_cases() {
    hls_core::on_large_stack(|| {
        let programs =
            corpus::programs(&["tests/cases/semantics", "tests/cases/staging"], |_| true);
        assert!(programs.len() >= 50);
        for program in programs {
            let name = program.function.interface.name.clone();
            let mut chain = Chain::start(program.function).unwrap();
            let log = opt::optimise(&mut chain, &program.options).unwrap();
            assert_eq!(log.dropped, [], "{name}");
        }
    });
}

#[test]
fn no_pass_is_dropped_from_a_machine_with_many_states() {
    let arm = |n: u32| {
        format!(
            "{n} => if w > {n} {{ x ^= {n}; 0 }} else {{ {} }},",
            (n + 1) % 60
        )
    };
    let arms: String = (0..60).map(arm).collect();
    let source = format!(
        "#[hls_runtime::hls] fn top(a: &[u8; 64], mut x: u8) -> u8 {{
            let mut state = 0u8;
            for &w in a {{ state = match state {{ {arms} _ => 0 }}; }}
            x
        }}"
    );
    let design = hls_core::compile_str(&source, "top").unwrap();
    assert_eq!(design.log().dropped, []);
}

/// Otherwise it takes a round of proofs for each loop to find the facts that hold.
#[test]
fn false_facts_do_not_hide_later_ones() {
    let function = ir::parse(
        "function f\nvalue x 8\nresult 8
        block b0\ngoto b1
        block b1\ngoto b2
        block b2\nreturn arg0",
    )
    .unwrap();
    let cfg = ir::Cfg::new(&function);
    let mut facts = Facts::default();
    for &block in &cfg.order[1..] {
        facts.holds.insert(block, vec![Expr::Const(0, 1)]);
    }
    assert_eq!(facts.unproved(&function, &cfg, true).len(), 2);
}

/// The optimiser's questions and the search for needless masks both run out of credit here.
#[test]
fn a_long_chain_of_checks_is_built_with_every_pass() {
    let step = |n: u32| format!("x = (x >> 1) + a[(x >> {}) as usize & 127] - {n};", n % 25);
    let source = format!(
        "#[hls_runtime::hls(overflow = \"panic\")] fn top(a: &[u32; 100], mut x: u32) -> u32 {{ {} x }}",
        (0..40).map(step).collect::<String>()
    );
    let design = hls_core::compile_str(&source, "top").unwrap();
    assert_eq!(design.log().dropped, []);
}
