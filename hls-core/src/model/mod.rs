//! Rust source for the software model, the cycle model and the built-in simulator.
//!
//! Each is one expression. The code is mostly run unoptimised, so it keeps to what rustc compiles
//! to plain instructions even then.

mod blocks;
mod caller;
mod expression;
mod harness;
mod live;
mod machine;
mod needs;
mod nest;
mod operations;
mod parts;
mod plan;
mod ports;
mod program;
mod step;
mod streams;
mod sums;
mod table;

use crate::ir::netlist::Netlist;
use crate::ir::{Function, Schedule};
use hls_sim::{Bench, Call, Outcome, Simulator};

pub use hls_sim as sim;

/// A [`sim::Model`] that computes what `function` does.
pub fn model(function: &Function) -> String {
    isolated(&blocks::emit(function, None), "code::run")
}

/// A [`sim::Model`] that adds up the costs of the exits taken. It computes only what decides
/// those, so it has no results, and its memories are not to be used.
pub fn cycles(function: &Function, schedule: &Schedule) -> String {
    isolated(&blocks::emit(function, Some(schedule)), "code::run")
}

/// A [`sim::Hardware`] for `netlist`, which has the ports of `function`. It expects the text as
/// `VERILOG`.
pub fn hardware(netlist: &Netlist, function: &Function) -> String {
    let machine = harness::build(netlist, function).expect("the proof has checked the ports");
    let value =
        "::hls_runtime::sim::Hardware { verilog: VERILOG, layout: code::layout, step: code::step }";
    isolated(&step::emit(&machine), value)
}

/// Puts `items` in a module `code`, where none of the user's names can be seen.
fn isolated(items: &str, value: &str) -> String {
    // These would fire on code that never runs. Other lints pass over a macro's output.
    let lints = "arithmetic_overflow, unconditional_panic, unreachable_code";
    let imports = "use ::core::prelude::v1::*; use ::hls_runtime::sim::{self, layout::*};";
    format!("{{ #[allow({lints})] mod code {{ {imports}\n{items}}}\n{value} }}")
}

/// Like [`sim::run`] with the built-in simulator, but at once, without rustc.
pub fn run(
    netlist: &Netlist,
    function: &Function,
    calls: &[Call],
    bench: &Bench,
) -> Result<Vec<Outcome>, String> {
    let machine = harness::build(netlist, function)?;
    let written = table::Table::new(&machine);
    let table = sim::table::Table::new(&written.text);
    let operate = |number, a, b| written.operate(number, a, b);
    let mut step = |pins: &mut [u128], registers: &mut [u64], memories: &mut [Vec<u128>]| {
        table.step(&operate, pins, registers, memories);
    };
    sim::drive(&machine.layout, &mut step, calls, bench)
}

/// Like [`run`], for a text, and in the simulator that `bench` names.
pub fn run_verilog(
    text: &str,
    function: &Function,
    calls: &[Call],
    bench: &Bench,
) -> Result<Vec<Outcome>, String> {
    let netlist = crate::verilog::read(text).map_err(|error| error.to_string())?;
    if bench.simulator == Simulator::Builtin {
        return run(&netlist, function, calls, bench);
    }
    let layout = harness::build(&netlist, function)?.layout;
    sim::drive_external(&layout, text, calls, bench)
}
