//! What outside tools make of the Verilog.

use crate::trial::{Hardware, Trial};
use crate::{cases, generate};
use hls_core::model::sim::{Bench, Simulator};
use std::process::Command;

fn designs(random: u64) -> impl Iterator<Item = Hardware> {
    let sources = cases::ALL
        .map(String::from)
        .into_iter()
        .chain((0..random).map(generate::function));
    let build = |(seed, source): (u64, String)| {
        Hardware::from_text(&source, (seed % 3 == 2).then_some(seed))
    };
    (0..).zip(sources).filter_map(build)
}

/// Runs a tool on `design.v`, and gives what it printed.
fn tool(text: &str, program: &str, arguments: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("design.v"), text).unwrap();
    let output = Command::new(program)
        .args(arguments)
        .current_dir(&folder)
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{text}\n{printed}");
    printed
}

#[test]
#[ignore = "needs iverilog"]
fn no_unknown_bit_shows_in_icarus() {
    let bench = Bench {
        simulator: Simulator::Icarus,
        ..Bench::default()
    };
    for Hardware {
        scheduled, text, ..
    } in designs(32)
    {
        let departure = Trial::new(&scheduled, 4, 1).departure(scheduled.function(), &text, &bench);
        assert_eq!(departure, None, "{text}");
    }
}

#[test]
#[ignore = "needs verilator"]
fn verilator_has_no_warning() {
    for Hardware { text, .. } in designs(32) {
        let printed = tool(&text, "verilator", &["--lint-only", "-Wall", "design.v"]);
        assert!(!printed.contains("%Warning"), "{text}\n{printed}");
    }
}

#[test]
#[ignore = "needs yosys"]
fn yosys_finds_block_rams_and_narrow_multipliers() {
    let large = cases::STENCIL
        .replace("256 x 32", "1024 x 32")
        .replace(":8", ":10");
    for (source, cell, count) in [(&*large, "DP16KD", 4), (cases::DOT, "MULT18X18D", 1)] {
        let text = Hardware::from_text(source, None).unwrap().text;
        let printed = tool(
            &text,
            "yosys",
            &["-p", "synth_ecp5 -run :map_ffs; stat", "design.v"],
        );
        let line = printed.lines().rfind(|line| line.contains(cell)).unwrap();
        let found = line
            .split_whitespace()
            .find_map(|word| word.parse::<u32>().ok());
        assert_eq!(found, Some(count), "{line}");
        assert!(!printed.contains("Latch inferred"));
    }
}

#[test]
#[ignore = "needs iverilog"]
fn the_instances_in_the_manual_work() {
    let page = include_str!("../../../docs/interfaces.md");
    let blocks = |fence| {
        page.split(fence)
            .skip(1)
            .map(|rest| rest.split_once("```").unwrap().0)
    };
    let mut text: String = blocks("```verilog").collect();
    for (source, name) in blocks("```rust").zip(["count_above", "running_sum"]) {
        let items = source.split("\nlet ").next().unwrap();
        text += hls_core::compile_str(items, name).unwrap().verilog();
    }
    text += "module bench;
        reg clock = 0, reset = 1;
        wire [7:0] count;
        wire [15:0] sum;
        wire valid;
        system a(clock, reset, 1'b1, 8'd100, , count);
        sums b(clock, reset, 8'd7, 1'b1, 1'b0, , sum, valid, , 1'b1);
        initial repeat (40) #1 clock = ~clock;
        always @(posedge clock) begin
            reset <= 0;
            if (valid) $display(\"count %0d sum %0d\", count, sum);
        end
    endmodule";
    let printed = tool(&text, "sh", &["-c", "iverilog design.v && vvp a.out"]);
    assert!(printed.contains("count 2 sum 70\n"), "{printed}");
}
