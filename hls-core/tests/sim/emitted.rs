//! The emitted Rust, compiled by rustc, agrees with the interpreters at every width.

use crate::random::{WIDTHS, bits, sample};
use fastrand::Rng;
use hls_core::ir::{self, Function, Op, interpret, parse};
use hls_core::model::sim::{Bench, Call, Ending};
use hls_core::{model, verilog};
use std::fmt::Write;
use std::fs;
use std::process::Command;

/// A function that returns every operation on its arguments, with constant operands too.
fn operations(rng: &mut Rng) -> Function {
    let names = "add sub mul div rem and or xor not shl shru shrs eq ltu lts mux zext sext concat";
    use Op::*;
    let ops = [
        Add, Sub, Mul, Div, Rem, And, Or, Xor, Not, Shl, ShrU, ShrS, Eq, LtU, LtS, Mux, Zext, Sext,
        Concat,
    ];
    let widths = [WIDTHS, WIDTHS].concat();
    let (mut body, mut results, mut returned) = (String::new(), String::new(), String::new());
    for (name, op) in names.split(' ').zip(ops) {
        let mut made = 0;
        while made < 30 {
            let chosen: Vec<usize> = (0..op.arity()).map(|_| rng.usize(..widths.len())).collect();
            let sizes: Vec<u32> = chosen.iter().map(|&index| widths[index]).collect();
            let width = if op == Concat {
                sizes.iter().sum()
            } else {
                rng.choice(WIDTHS).unwrap()
            };
            if !op.accepts(width, &sizes) {
                continue;
            }
            made += 1;
            let _ = write!(body, "\n{name}_{made}:{width} = {name}");
            for (index, size) in chosen.into_iter().zip(sizes) {
                let _ = match rng.u8(..4) {
                    0 => write!(body, " {}:{size}", bits(rng, size)),
                    _ => write!(body, " arg{index}"),
                };
            }
            let _ = (
                write!(results, " {width}"),
                write!(returned, " {name}_{made}"),
            );
        }
    }
    let arguments: Vec<String> = widths.iter().map(u32::to_string).collect();
    let header = format!(
        "function f\nvalue x {}\nresult{results}",
        arguments.join(" ")
    );
    parse(&format!("{header}\nblock b0{body}\nreturn{returned}")).unwrap()
}

fn call_source(call: &Call) -> String {
    format!(
        "sim::Call {{ values: vec!{:?}, memories: vec![] }}",
        call.values
    )
}

/// What a program with this `main` prints. rustc lints it more than a macro's output.
fn output(main: &str) -> String {
    let root = format!("{}/emitted", env!("CARGO_TARGET_TMPDIR"));
    let manifest = format!(
        "[package]\nname = 'emitted'\nedition = '2021'\n[workspace]\n[dependencies]\nhls-sim.path = '{}/../hls-sim'",
        env!("CARGO_MANIFEST_DIR")
    );
    let source = format!(
        "#![allow(warnings)] #![forbid(unsafe_code)]
extern crate self as hls_runtime; pub use hls_sim as sim;\nfn main() {{\n{main}}}"
    );
    fs::create_dir_all(format!("{root}/src")).unwrap();
    fs::write(format!("{root}/Cargo.toml"), manifest).unwrap();
    fs::write(format!("{root}/src/main.rs"), source).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo
        .args(["run", "--quiet", "--offline"])
        .current_dir(root)
        .env_remove("CARGO_TARGET_DIR")
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn compiled_code_agrees_with_the_interpreters() {
    let (mut main, mut expected) = (String::new(), Vec::new());
    let mut rng = Rng::with_seed(0);
    let function = operations(&mut rng);
    let _ = writeln!(main, "let model: sim::Model = {};", model::model(&function));
    for _ in 0..40 {
        let fields = function.interface.argument_fields();
        let call = Call {
            values: fields.iter().map(|&width| bits(&mut rng, width)).collect(),
            memories: Vec::new(),
        };
        let ir::Ending::Return(results) = interpret(&function, &call.values, &mut [], 1, |_, _| {})
        else {
            panic!("it has no other exit");
        };
        expected.push(format!("{:?}", Ending::Returned(results)));
        let _ = writeln!(
            main,
            "println!(\"{{:?}}\", model(&{}, 0).ending);",
            call_source(&call)
        );
    }
    for (seed, expressions) in (0..).zip([20, 20, 20, 20, 20, 20, 20, 300]) {
        let sample = sample(seed, expressions, 60);
        let netlist = verilog::read(&sample.verilog).unwrap();
        let outcomes = model::run(&netlist, &sample.function, &sample.calls, &Bench::default());
        expected.push(format!("{:?}", outcomes.unwrap()));
        let calls: Vec<String> = sample.calls.iter().map(call_source).collect();
        let _ = writeln!(
            main,
            "{{ const VERILOG: &str = \"\"; const HARDWARE: sim::Hardware = {};
println!(\"{{:?}}\", sim::run(&HARDWARE, &[{}], &Default::default()).unwrap()); }}",
            model::hardware(&netlist, &sample.function),
            calls.join(",")
        );
    }
    assert!(main.contains("fn part1("), "no machine is cut into parts");
    for in_parts in [false, true] {
        let sums = main
            .lines()
            .filter(|line| line.starts_with('g') && line.contains(" |= "));
        let mut forms = sums.map(|line| line.starts_with("g."));
        let found = forms.any(|it| it == in_parts);
        assert!(found, "no sum is scattered, with in_parts = {in_parts}");
    }
    let printed = output(&main);
    assert_eq!(printed.lines().count(), expected.len());
    for (index, (line, expected)) in printed.lines().zip(expected).enumerate() {
        assert_eq!(line, expected, "line {index}");
    }
}
