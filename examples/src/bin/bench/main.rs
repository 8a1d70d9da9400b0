//! Prints our cycles beside those of other compilers and of hand-written RTL.
//!
//! `cargo run -p hls-examples --bin bench [-- [--place | --mhz=N] NAME..]`
//!
//! With `--place` it places and routes each design, and prints clock, time and area instead.
//! With `--mhz=N` it compiles the workloads and kernels for that clock, and prints what they reach.

mod clocks;
mod hardware;
mod place;
mod wrap;

use hls_examples::catalogue::{self, Example, geometric_mean};
use std::error::Error;
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    let placing = names.extract_if(.., |name| name == "--place").count() > 0;
    let clock = |name: &str| name.strip_prefix("--mhz=")?.parse::<f64>().ok();
    let mhz = names.iter().find_map(|name| clock(name));
    names.retain(|name| clock(name).is_none());
    let all = catalogue::all();
    if let Some(name) = names
        .iter()
        .find(|&name| all.iter().all(|it| it.name != name))
    {
        let known: Vec<&str> = all.iter().map(|example| example.name).collect();
        eprintln!(
            "`{name}` is not `--place`, `--mhz=N` or one of: {}",
            known.join(" ")
        );
        return ExitCode::FAILURE;
    }
    let chosen = |example: &Example| names.is_empty() || names.iter().any(|it| it == example.name);
    let workloads = catalogue::workloads().into_iter().map(|it| it.example);
    let workloads: Vec<Example> = workloads.filter(chosen).collect();
    let kernels: Vec<Example> = catalogue::kernels().into_iter().filter(chosen).collect();
    if let Some(mhz) = mhz {
        let both: Vec<Example> = workloads.into_iter().chain(kernels).collect();
        return status(clocks::print(&both, mhz));
    }
    if placing {
        let others = catalogue::others().into_iter().filter(chosen);
        let rest: Vec<Example> = kernels.into_iter().chain(others).collect();
        return status(hardware::print(&workloads, &rest));
    }
    let peer = |name: &str, tool: &str| Some(catalogue::peer(name, &tool.to_lowercase())?.cycles);
    table(&workloads, &["Bambu", "Vericert"], peer);
    table(&kernels, &["expert"], |name, _| {
        catalogue::expert_cycles(name)
    });
    ExitCode::SUCCESS
}

fn status(outcome: Result<(), Box<dyn Error>>) -> ExitCode {
    let outcome = outcome.inspect_err(|error| eprintln!("{error}"));
    outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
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
    print!("\n{:26}", "geometric mean");
    ratios
        .iter()
        .for_each(|ratios| print!("{:>17.2}", geometric_mean(ratios)));
    println!("\n");
}
