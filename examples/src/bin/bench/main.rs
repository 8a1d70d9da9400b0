//! Prints our cycles beside those of other compilers and of hand-written RTL.
//!
//! `cargo run -p hls-examples --bin bench [-- [--place | --mhz=N] NAME..]`
//!
//! With `--place` it places and routes each design, and prints clock, time and area instead.
//! With `--mhz=N` it compiles each for that clock, and prints what it reaches.
//! Without names, each mode takes the examples that `docs/performance.md` gives for it.

mod clocks;
mod hardware;
mod place;
mod wrap;

use hls_examples::catalogue::{self, Example, geometric_mean};
use std::error::Error;
use std::process::ExitCode;

fn main() -> ExitCode {
    let outcome = run(std::env::args().skip(1).collect());
    let outcome = outcome.inspect_err(|error| eprintln!("{error}"));
    outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(mut names: Vec<String>) -> Result<(), Box<dyn Error>> {
    let placing = names.extract_if(.., |name| name == "--place").count() > 0;
    let clock = |name: &str| name.strip_prefix("--mhz=")?.parse::<f64>().ok();
    let mhz = names.iter().find_map(|name| clock(name));
    names.retain(|name| clock(name).is_none());
    let known: Vec<&str> = catalogue::all().iter().map(|it| it.name).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        let known = known.join(" ");
        return Err(format!("`{name}` is not `--place`, `--mhz=N` or one of: {known}").into());
    }
    let choose = |mut group: Vec<Example>, by_default: bool| {
        group.retain(|it| {
            names.iter().any(|name| name == it.name) || names.is_empty() && by_default
        });
        group
    };
    let workloads = catalogue::workloads().into_iter().map(|it| it.example);
    let workloads = choose(workloads.collect(), true);
    let kernels = choose(catalogue::kernels(), true);
    let others = [
        choose(catalogue::others(), mhz.is_none()),
        choose(catalogue::fields(), false),
    ]
    .concat();
    if let Some(mhz) = mhz {
        return clocks::print(&[workloads, kernels, others].concat(), mhz);
    }
    if placing {
        return hardware::print(&workloads, &[kernels, others].concat());
    }
    let peer = |name: &str, tool: &str| Some(catalogue::peer(name, tool)?.cycles);
    table(&workloads, &["Bambu", "Vericert"], peer);
    table(&kernels, &["expert"], |name, _| {
        catalogue::expert_cycles(name)
    });
    table(&others, &[], |_, _| None);
    Ok(())
}

/// Each ratio is our cycles over the other's.
fn table(examples: &[Example], others: &[&str], cycles_of: impl Fn(&str, &str) -> Option<u64>) {
    if examples.is_empty() {
        return;
    }
    print!("{:16}{:>10}", "", "cycles");
    others
        .iter()
        .for_each(|other| print!("{other:>10}{:>7}", "ratio"));
    let mut ratios = vec![Vec::new(); others.len()];
    for example in examples {
        let ours = (example.cycles)();
        print!("\n{:16}{ours:>10}", example.name);
        for (other, ratios) in others.iter().zip(&mut ratios) {
            let theirs = cycles_of(example.name, other).expect("every example has its figures");
            let ratio = ours as f64 / theirs as f64;
            print!("{theirs:>10}{ratio:>7.2}");
            ratios.push(ratio);
        }
    }
    if !others.is_empty() {
        print!("\n{:26}", "geometric mean");
    }
    ratios
        .iter()
        .for_each(|ratios| print!("{:>17.2}", geometric_mean(ratios)));
    println!("\n");
}
