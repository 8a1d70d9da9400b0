//! Has rustc build many functions into one executable, and calls them.

use super::program::{Parameter, Program, TOP};
use super::wire;
use hls_core::model::sim::{Call, Outcome};
use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Stands for `hls-runtime` without the macro. A panic's outcome has its line, or 0 inside `core`.
const MAIN: &str = r#"#![allow(warnings, arithmetic_overflow, unconditional_panic, overflowing_literals)]
extern crate self as hls_runtime;
pub use hls_sim as sim;
use sim::{Call, Ending, Outcome};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
mod wire;
static LINE: AtomicU32 = AtomicU32::new(0);
fn main() {
    std::panic::set_hook(Box::new(|info| {
        let place = info.location().filter(|place| place.file().contains("unit"));
        LINE.store(place.map_or(0, |place| place.line()), Relaxed);
    }));
    for line in std::io::stdin().lines() {
        let (index, call) = wire::read_call(&line.unwrap());
        let outcome = std::panic::catch_unwind(|| UNITS[index](&call)).unwrap_or_else(|_| Outcome {
            ending: Ending::Panicked(LINE.load(Relaxed) as u16),
            cycles: 0,
            memories: Vec::new(),
        });
        println!("{}", wire::write_outcome(&outcome));
    }
}
"#;

/// A module with a `pub fn run(call: &Call) -> Outcome`, and the calls to make of it.
pub struct Unit<'a> {
    pub source: String,
    pub calls: &'a [Call],
}

/// A package outside the workspace.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new(directory: &Path) -> Self {
        fs::create_dir_all(directory.join("src")).expect("a scratch directory");
        let scratch = Self(directory.to_owned());
        scratch.write("src/wire.rs", include_str!("wire.rs"));
        scratch
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.join(name), text).expect("the scratch directory can be written");
    }

    /// The outcomes of each unit's calls, or rustc's complaint about it.
    pub fn run(&self, units: &[Unit], checks_overflow: bool) -> Vec<Result<Vec<Outcome>, String>> {
        let mut results: Vec<Result<Vec<Outcome>, String>> = vec![Ok(Vec::new()); units.len()];
        for (index, unit) in units.iter().enumerate() {
            self.write(&format!("src/unit{index}.rs"), &unit.source);
        }
        let valid = loop {
            let valid: Vec<usize> = (0..units.len())
                .filter(|&index| results[index].is_ok())
                .collect();
            if valid.is_empty() {
                return results;
            }
            let Err(errors) = self.build(&valid, checks_overflow) else {
                break valid;
            };
            let blamed = errors.lines().filter_map(|line| {
                let (index, _) = line.strip_prefix("src/unit")?.split_once('.')?;
                Some((index.parse::<usize>().ok()?, line))
            });
            let blamed: Vec<_> = blamed.collect();
            assert!(!blamed.is_empty(), "cargo failed:\n{errors}");
            for (index, line) in blamed.into_iter().rev() {
                results[index] = Err(line.into());
            }
        };
        let calls = valid.iter().enumerate().flat_map(|(number, &index)| {
            units[index]
                .calls
                .iter()
                .map(move |call| wire::write_call(number, call) + "\n")
        });
        self.write("calls", &calls.collect::<String>());
        let calls = File::open(self.0.join("calls")).expect("the file was just written");
        let output = Command::new(self.0.join("build/debug/scratch"))
            .stdin(calls)
            .output()
            .expect("the executable was just built");
        assert!(
            output.status.success(),
            "the batch in {} crashed",
            self.0.display()
        );
        let output = String::from_utf8_lossy(&output.stdout);
        let mut outcomes = output.lines().map(wire::read_outcome);
        for index in valid {
            results[index] = Ok(outcomes.by_ref().take(units[index].calls.len()).collect());
        }
        results
    }

    fn build(&self, units: &[usize], checks_overflow: bool) -> Result<(), String> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let manifest = format!(
            "[workspace]\n[package]\nname = \"scratch\"\nedition = \"2024\"\n\
             [features]\ndefault = [\"std\"]\nstd = []\n\
             [dependencies]\nhls-sim = {{ path = {:?} }}\n\
             [profile.dev]\ndebug = false\nincremental = false\ncodegen-units = 1\ndebug-assertions = false\n\
             [profile.dev.package.scratch]\noverflow-checks = {checks_overflow}\n",
            root.join("hls-sim")
        );
        self.write("Cargo.toml", &manifest);
        let mut main = MAIN.to_owned();
        for module in ["hint", "stream"] {
            let path = root.join(format!("hls-runtime/src/{module}.rs"));
            writeln!(main, "#[path = {path:?}] pub mod {module};").unwrap();
        }
        main.extend(units.iter().map(|index| format!("mod unit{index};\n")));
        let table: String = units
            .iter()
            .map(|index| format!("unit{index}::run, "))
            .collect();
        writeln!(main, "const UNITS: &[fn(&Call) -> Outcome] = &[{table}];").unwrap();
        self.write("src/main.rs", &main);
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([
            "build",
            "--quiet",
            "--offline",
            "--message-format=short",
            "--target-dir=build",
        ]);
        let output = cargo.current_dir(&self.0).output().expect("cargo runs");
        if output.status.success() {
            Ok(())
        } else {
            Err(String::from_utf8_lossy(&output.stderr).into())
        }
    }
}

/// The program itself, on the same lines but without the attribute.
pub fn software(program: &Program) -> Unit<'_> {
    let (mut before, mut after, mut arguments) = (String::new(), String::new(), String::new());
    let (mut values, mut memories) = (0.., 0..);
    let mut results = "result.into(), ".to_owned();
    for (index, &parameter) in program.parameters.iter().enumerate() {
        let (made, kept) = match parameter {
            Parameter::Value(of) | Parameter::InOut(of) => (
                format!("call.values[{}] as {}", values.next().unwrap(), of.0),
                None,
            ),
            Parameter::Ram { of, words, .. } => (
                format!(
                    "[0 as {}; {words}]; for i in 0..{words} {{ p{index}[i] = call.memories[{}][i] as _; }}",
                    of.0,
                    memories.next().unwrap()
                ),
                Some(format!(
                    "for x in &p{index} {{ words.push(*x as u{} as u128); }}",
                    of.bits()
                )),
            ),
            Parameter::Input(of) => (
                format!(
                    "Input::from_iter(call.memories[{}].chunks(2).map(|beat| beat[0] as {}))",
                    memories.next().unwrap(),
                    of.0
                ),
                Some(format!(
                    "while let Some(x) = p{index}.next() {{ words.extend([x as u{} as u128, p{index}.beats.is_empty().into()]); }}",
                    of.bits()
                )),
            ),
            Parameter::Output(of) => (
                "Output::default()".into(),
                Some(format!(
                    "for &(x, last) in p{index}.beats() {{ words.extend([x as u{} as u128, last.into()]); }}",
                    of.bits()
                )),
            ),
        };
        writeln!(before, "let mut p{index} = {made};").unwrap();
        after.extend(kept.map(|kept| {
            format!("let mut words = Vec::<u128>::new(); {kept} memories.push(words);\n")
        }));
        let borrow = if matches!(parameter, Parameter::Value(_)) {
            ""
        } else {
            "&mut "
        };
        write!(arguments, "{borrow}p{index}, ").unwrap();
        if let Parameter::InOut(of) = parameter {
            write!(results, "p{index} as u{} as u128, ", of.bits()).unwrap();
        }
    }
    let text = program
        .source()
        .replace(", hls}", "}")
        .replace("#[hls", "//");
    let source = format!(
        "{text}pub fn run(call: &crate::Call) -> crate::Outcome {{\n{before}let result = {TOP}({arguments});\n\
         let mut memories = Vec::new();\n{after}\
         crate::Outcome {{ ending: crate::Ending::Returned(vec![{results}]), cycles: 0, memories }}\n}}\n"
    );
    Unit {
        source,
        calls: &program.calls,
    }
}
