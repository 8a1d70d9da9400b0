//! Every step is proved, on the cases that have strained the prover and on Rust's subtle corners.

use crate::corpus;
use hls_core::{check::Chain, opt};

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
