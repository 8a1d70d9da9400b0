//! A seeded slice of the random programs.

use std::process::Command;

fn campaign(arguments: &str) {
    let directory = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_random"));
    command
        .args(arguments.split(' '))
        .args(["--shrink", "0", "--out"]);
    let output = command.arg(directory.path()).output().unwrap();
    let (report, log) = (
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    assert!(
        output.status.success(),
        "random {arguments}\n{log}\n{report}"
    );
}

/// The last ten have `overflow = "panic"`.
#[test]
fn random_programs_agree_at_every_level() {
    campaign("--first 330 --count 30 --proved 6 --icarus 0");
}

#[test]
#[ignore = "needs iverilog"]
fn random_programs_agree_in_icarus() {
    campaign("--count 2 --icarus 1");
}
