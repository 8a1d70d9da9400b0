//! Runs calls in Icarus Verilog or Verilator.

use crate::layout::Layout;
use crate::testbench::{self, Purpose};
use crate::{Bench, Call, Outcome, Simulator, transcript, vcd};
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// Like [`crate::run`] with an outside simulator, for any text that has these ports.
pub fn drive_external(
    layout: &Layout,
    verilog: &str,
    calls: &[Call],
    bench: &Bench,
) -> Result<Vec<Outcome>, String> {
    let icarus = bench.simulator != Simulator::Verilator;
    let words = testbench::words::calls(layout, calls, &[]);
    // Verilator is slow to build, so one program should serve calls of many sizes.
    let capacity = if icarus {
        words.len()
    } else {
        words.len().next_power_of_two().max(1 << 18)
    };
    let bench_text = testbench::write(
        layout,
        &Purpose::Report {
            capacity,
            own_clock: icarus,
        },
    );
    let mut hex = String::new();
    for word in words {
        let _ = writeln!(hex, "{word:x}");
    }
    let scratch = Scratch::new()?;
    scratch.write("design.v", verilog)?;
    scratch.write("bench.v", &bench_text)?;
    scratch.write("calls.hex", &hex)?;
    let top = format!("{}_tb", layout.name);
    let mut program = match icarus {
        true => build_icarus(&scratch, &top, bench)?,
        false => build_verilator(&scratch, &top, bench, [verilog, &bench_text])?,
    };
    program.args([
        format!("+limit={:x}", bench.cycle_limit),
        format!("+noise={:x}", bench.seed),
    ]);
    program.args(bench.stalls.then_some("+stalls"));
    let printed = scratch.execute(&mut program, "iverilog")?;
    if let Some(path) = &bench.vcd {
        fs::copy(scratch.0.join("wave.vcd"), path).map_err(|error| vcd::unwritable(path, error))?;
    }
    transcript::outcomes(layout, calls, &printed)
}

fn build_icarus(scratch: &Scratch, top: &str, bench: &Bench) -> Result<Command, String> {
    let mut compiler = Command::new("iverilog");
    compiler.args(bench.vcd.as_ref().map(|_| "-DHLS_VCD"));
    compiler
        .args("-g2005 -o bench.vvp bench.v design.v -s".split(' '))
        .arg(top);
    scratch.execute(&mut compiler, "iverilog")?;
    let mut program = Command::new("vvp");
    program.args(["-n", "bench.vvp"]);
    Ok(program)
}

fn build_verilator(
    scratch: &Scratch,
    top: &str,
    bench: &Bench,
    sources: [&str; 2],
) -> Result<Command, String> {
    const MAIN: &str = include_str!("verilog/main.cpp");
    const FLAGS: &str = "--cc --exe --build -j 2 -O3 -Wno-fatal -Wno-lint --x-assign unique \
        --x-initial unique --prefix Vbench bench.v design.v main.cpp --top-module";
    let mut flags: Vec<&str> = FLAGS.split(' ').chain([top]).collect();
    if bench.vcd.is_some() {
        flags.extend(["--trace", "-DHLS_VCD"]);
    }
    let mut hasher = DefaultHasher::new();
    (sources, MAIN, &flags).hash(&mut hasher);
    // Beside the running test, so that `cargo clean` removes it.
    let name = format!("hls-verilator-{:016x}", hasher.finish());
    let kept = env::current_exe().map(|exe| exe.with_file_name(name)).ok();
    let path = match kept {
        Some(path) if path.is_file() => path,
        _ => {
            scratch.write("main.cpp", MAIN)?;
            scratch.execute(Command::new("verilator").args(flags), "verilator g++ make")?;
            let built = scratch.0.join("obj_dir/Vbench");
            kept.filter(|path| keep(&built, path)).unwrap_or(built)
        }
    };
    let mut program = Command::new(path);
    program.arg("+verilator+rand+reset+2");
    program.arg(format!("+verilator+seed+{}", bench.seed % 0x7fff_fff0 + 1));
    Ok(program)
}

/// Puts a program at `path`, whole or not at all.
fn keep(built: &Path, path: &Path) -> bool {
    let partial = path.with_extension(format!("{:016x}", fastrand::u64(..)));
    // A program that this process wrote cannot run while a forked child still has it open.
    let mut mover = Command::new("cp");
    let copied = mover.args([built, &partial]).stderr(Stdio::null()).status();
    copied.is_ok_and(|status| status.success()) && fs::rename(&partial, path).is_ok()
}

/// A directory that is removed when this is dropped.
struct Scratch(PathBuf);

impl Scratch {
    fn new() -> Result<Self, String> {
        let name = format!("hls-sim-{}-{:016x}", std::process::id(), fastrand::u64(..));
        let path = env::temp_dir().join(name);
        match fs::create_dir(&path) {
            Ok(()) => Ok(Self(path)),
            Err(error) => Err(format!(
                "cannot create {}: {error}; set TMPDIR to a directory that can be written",
                path.display()
            )),
        }
    }

    fn write(&self, name: &str, text: &str) -> Result<(), String> {
        let path = self.0.join(name);
        fs::write(&path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))
    }

    /// What the command prints. `packages` are those that provide it.
    fn execute(&self, command: &mut Command, packages: &str) -> Result<String, String> {
        let name = command.get_program().to_string_lossy().into_owned();
        // Cargo's job server is not inherited, and `make` would complain of that.
        let command = command.current_dir(&self.0).env_remove("MAKEFLAGS");
        let output = command
            .stdin(Stdio::null())
            .output()
            .map_err(|error| match error.kind() {
                ErrorKind::NotFound => format!(
                    "HLS_SIM needs `{name}`, which is not on the PATH; install it (on Debian: \
                 `apt install {packages}`), or unset HLS_SIM to use the built-in simulator"
                ),
                _ => format!("cannot run `{name}`: {error}"),
            })?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            return Err(format!("`{name}` failed ({}):\n{complaint}", output.status));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
