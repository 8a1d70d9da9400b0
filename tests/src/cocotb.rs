//! Runs a cocotb test module on a Verilog text, in Icarus.

use crate::tools;
use std::process::Command;

const RUNNER: &str = r#"
import sys
from cocotb_tools.runner import get_results, get_runner

runner = get_runner("icarus")
runner.build(sources=["design.v"], hdl_toplevel=sys.argv[1], timescale=("1ns", "1ps"))
tests, failures = get_results(runner.test(hdl_toplevel=sys.argv[1], test_module="bench", test_dir="."))
sys.exit(0 if tests and not failures else 1)
"#;

/// Panics unless every test in the Python module `bench` passes on the module `top`.
pub fn run(verilog: &str, top: &str, bench: &str) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("design.v", verilog),
        ("bench.py", bench),
        ("run.py", RUNNER),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut python = Command::new("python3");
    tools::run(python.args(["run.py", top]).current_dir(&folder));
}
