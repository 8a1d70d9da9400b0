//! Every example: its results, its cycles, and what outside tools make of its Verilog.

use hls_examples::catalogue::{self, geometric_mean};
use hls_tests::tools;

#[test]
fn polybench_returns_the_expected_values() {
    for workload in catalogue::workloads() {
        let name = workload.example.name;
        let expected = catalogue::expected(name);
        assert_eq!(expected.len(), 3, "{name}");
        for (seed, result) in expected {
            let run = (workload.simulate)(seed);
            assert_eq!(run.result, result, "{name}({seed})");
            assert_eq!(run.cycles, (workload.cycles)(seed), "{name}({seed})");
        }
    }
}

/// After a deliberate change, run this test with `UPDATE_EXPECT=1`.
#[test]
fn cycles_are_pinned() {
    let mut table = String::from("name,cycles,max_cycles\n");
    for example in catalogue::all() {
        let cycles = (example.cycles)();
        assert!(cycles <= example.max_cycles.unwrap_or(u64::MAX));
        let bound = example.max_cycles.map(|bound| bound.to_string());
        table += &format!("{},{cycles},{}\n", example.name, bound.unwrap_or_default());
    }
    expect_test::expect_file!["cycles.csv"].assert_eq(&table);
}

#[test]
fn polybench_takes_at_most_half_of_vericerts_cycles() {
    let ratio = |workload: &catalogue::Workload| {
        let peer = catalogue::peer(workload.example.name, "Vericert").unwrap();
        (workload.example.cycles)() as f64 / peer.cycles as f64
    };
    let ratios: Vec<f64> = catalogue::workloads().iter().map(ratio).collect();
    assert!(geometric_mean(&ratios) <= 0.5, "{ratios:?}");
}

#[test]
fn no_pass_is_dropped() {
    for example in catalogue::all() {
        assert!(!example.report.contains("dropped"), "{}", example.report);
    }
}

#[test]
#[ignore = "needs verilator"]
fn verilog_passes_lint() {
    for example in catalogue::all() {
        tools::lint(example.name, example.verilog);
    }
}

#[test]
#[ignore = "needs yosys"]
fn synthesis_gives_block_rams_and_no_latches() {
    for example in catalogue::all() {
        tools::synthesise(example.name, example.verilog);
    }
}
