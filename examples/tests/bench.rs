//! The benchmark program, in the mode that needs no outside tools.

use hls_examples::catalogue;
use std::process::{Command, Output};

fn bench(arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bench"));
    command.args(arguments).output().unwrap()
}

#[test]
fn an_example_of_any_group_gets_its_cycles() {
    let names = ["gesummv", "gcd", "low_pass", "adpcm"];
    let printed = String::from_utf8(bench(&names).stdout).unwrap();
    let rows: Vec<Vec<&str>> = printed
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    for example in catalogue::all() {
        let row = rows.iter().find(|row| row.first() == Some(&example.name));
        let cycles = names.contains(&example.name).then(example.cycles);
        assert_eq!(row.map(|row| row[1].parse().unwrap()), cycles, "{printed}");
    }
}

#[test]
fn an_unknown_name_is_told_the_known_ones() {
    let output = bench(&["gem"]);
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains(" gemm "));
}
