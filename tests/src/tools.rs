//! Outside tools as judges of our Verilog.

use std::fs;
use std::path::Path;
use std::process::Command;

/// A RAM of more bits than this must become block RAM.
const LARGE_BITS: u64 = 8192;

/// What a command printed, and whether it succeeded.
pub fn outcome(command: &mut Command) -> (bool, String) {
    let program = command.get_program().to_owned();
    let output = command.output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {program:?}: {error}"));
    let text = [output.stdout, output.stderr].concat();
    (
        output.status.success(),
        String::from_utf8_lossy(&text).into(),
    )
}

/// What a command printed; it must succeed.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let (succeeded, text) = outcome(command);
    assert!(succeeded, "{command:?} failed:\n{text}");
    text
}

/// Runs `check` in a fresh folder that holds `verilog` in the file whose name it is given.
fn beside_file<T>(name: &str, verilog: &str, check: impl FnOnce(&Path, &str) -> T) -> T {
    let (folder, file) = (tempfile::tempdir().unwrap(), format!("{name}.v"));
    fs::write(folder.path().join(&file), verilog).unwrap();
    check(folder.path(), &file)
}

/// Asserts that `verilator --lint-only -Wall` has nothing to say, with widths and latches on.
pub fn lint(name: &str, verilog: &str) {
    for waiver in ["lint_off WIDTH", "lint_off LATCH"] {
        assert!(!verilog.contains(waiver), "{name} has `{waiver}`");
    }
    beside_file(name, verilog, |folder, file| {
        let mut verilator = Command::new("verilator");
        run(verilator
            .current_dir(folder)
            .args(["--lint-only", "-Wall", file]))
    });
}

/// Asserts that Yosys finds no latch, and that it maps every large RAM to block RAM.
pub fn synthesise(name: &str, verilog: &str) {
    let log = beside_file(name, verilog, |folder, file| {
        let script = format!(
            "read_verilog {file}; hierarchy -auto-top; proc; check -assert; \
             select -assert-none t:$*latch*; synth_ecp5 -nodsp -run :map_ffram"
        );
        run(Command::new("yosys")
            .current_dir(folder)
            .args(["-p", &script]))
    });
    for ram in large_rams(verilog) {
        let mapped = |line: &str| line.contains(&format!(".{ram} via ")) && line.contains("16KD");
        assert!(log.lines().any(mapped), "{name}: `{ram}` is not block RAM");
    }
}

/// Reads declarations such as `reg [31:0] a [0:599];`, and leaves out ROMs.
fn large_rams(verilog: &str) -> Vec<&str> {
    let large = |line| {
        let (top, rest) = str::split_once(line, "reg [")?.1.split_once(":0] ")?;
        let (name, rest) = rest.split_once(" [0:")?;
        let last: u64 = rest.split_once(']')?.0.parse().ok()?;
        let bits = (top.parse::<u64>().ok()? + 1) * (last + 1);
        (bits > LARGE_BITS && !verilog.contains(&format!(" {name}[0] = "))).then_some(name)
    };
    verilog.lines().filter_map(large).collect()
}
