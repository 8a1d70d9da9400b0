//! The tables of clock, time and area, in Markdown.

use crate::place::{Placed, place};
use hls_examples::catalogue::{self, Example, Peer, geometric_mean};
use std::error::Error;

/// One design as it came out.
struct Row {
    name: &'static str,
    cycles: f64,
    placed: Placed,
    /// The report's clock and LUTs.
    estimates: [f64; 2],
}

const HEADINGS: &str = "cycles | MHz | µs | LUTs | flip-flops | DSPs | block RAMs";

pub fn print(workloads: &[Example], others: &[Example]) -> Result<(), Box<dyn Error>> {
    let (workloads, others) = (measure(workloads)?, measure(others)?);
    if !workloads.is_empty() {
        heading(&format!(
            "workload | {HEADINGS} | cycles ÷ Bambu | time ÷ Bambu | LUTs ÷ Bambu"
        ));
        for row in &workloads {
            let [cycles, time, luts] = ratios(row, "Bambu");
            println!("| {} | {cycles:.2} | {time:.2} | {luts:.2} |", cells(row));
        }
        heading("ours ÷ theirs | cycles | time | LUTs | all DSPs | all block RAMs");
        summary(&workloads, "Bambu");
        summary(&workloads, "Vericert");
    }
    if !others.is_empty() {
        heading(&format!("design | {HEADINGS} | cycles ÷ expert"));
        for row in &others {
            let expert = catalogue::expert_cycles(row.name);
            let ratio = expert.map(|cycles| format!("{:.2}", row.cycles / cycles as f64));
            println!("| {} | {} |", cells(row), ratio.unwrap_or_default());
        }
    }
    accuracy(&workloads.into_iter().chain(others).collect::<Vec<_>>());
    Ok(())
}

fn measure(examples: &[Example]) -> Result<Vec<Row>, Box<dyn Error>> {
    let mut rows = Vec::new();
    for example in examples {
        let placed = place(example.verilog)?;
        let estimate = |label: &str| {
            let number = example.report.split_once(label)?.1.split(' ').next()?;
            number.replace(',', "").parse().ok()
        };
        let [Some(mhz), Some(luts)] = ["clock: about ", "area: about "].map(estimate) else {
            return Err(format!("the report of {} has no estimates", example.name).into());
        };
        eprintln!(
            "{}: {:.0} MHz and {} LUTs; the report says {mhz} and {luts}",
            example.name, placed.mhz, placed.luts
        );
        rows.push(Row {
            name: example.name,
            cycles: (example.cycles)() as f64,
            placed,
            estimates: [mhz, luts],
        });
    }
    Ok(rows)
}

pub fn heading(columns: &str) {
    let numbers = "--:|".repeat(columns.matches('|').count());
    println!("\n| {columns} |\n|---|{numbers}");
}

fn cells(row: &Row) -> String {
    let Placed {
        mhz,
        luts,
        registers,
        dsps,
        block_rams,
    } = row.placed;
    let (name, cycles, time) = (row.name, row.cycles, row.cycles / mhz);
    format!(
        "`{name}` | {cycles} | {mhz:.0} | {time:.2} | {luts} | {registers} | {dsps} | {block_rams}"
    )
}

fn peer(row: &Row, tool: &str) -> Peer {
    catalogue::peer(row.name, tool).expect("every workload has its figures")
}

/// Our cycles, time and LUTs over the tool's.
fn ratios(row: &Row, tool: &str) -> [f64; 3] {
    let peer = peer(row, tool);
    let cycles = row.cycles / peer.cycles as f64;
    [
        cycles,
        cycles * peer.mhz / row.placed.mhz,
        row.placed.luts / peer.luts as f64,
    ]
}

fn summary(rows: &[Row], tool: &str) {
    let [cycles, time, luts] = [0, 1, 2].map(|figure| {
        let each: Vec<f64> = rows.iter().map(|row| ratios(row, tool)[figure]).collect();
        geometric_mean(&each)
    });
    let total = |ours: fn(&Placed) -> f64, theirs: fn(Peer) -> u64| {
        let ours: f64 = rows.iter().map(|row| ours(&row.placed)).sum();
        format!(
            "{ours} ÷ {}",
            rows.iter().map(|row| theirs(peer(row, tool))).sum::<u64>()
        )
    };
    let dsps = total(|placed| placed.dsps, |peer| peer.dsps);
    let rams = total(|placed| placed.block_rams, |peer| peer.block_rams);
    println!("| {tool} | {cycles:.2} | {time:.2} | {luts:.2} | {dsps} | {rams} |");
}

fn accuracy(rows: &[Row]) {
    let count = |test: &dyn Fn(&Row) -> bool| rows.iter().filter(|&row| test(row)).count();
    let near = |estimate: f64, real: f64| (estimate / real - 1.0).abs() <= 0.25;
    println!(
        "\nOf {} designs, {} reach 100 MHz and the slowest {:.0}. \
         The report's clock is within 25% for {}, and its LUTs for {}.",
        rows.len(),
        count(&|row| row.placed.mhz >= 100.0),
        rows.iter()
            .map(|row| row.placed.mhz)
            .fold(f64::INFINITY, f64::min),
        count(&|row| near(row.estimates[0], row.placed.mhz)),
        count(&|row| near(row.estimates[1], row.placed.luts)),
    );
}
