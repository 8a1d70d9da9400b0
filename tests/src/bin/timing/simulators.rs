//! The three simulators side by side, on the same Verilog.

use crate::{HELPERS, cost, in_turn, kernels, median, start_cold};
use hls_tests::project::Project;

/// Each with a profile, and enough cycles to run for a second or so.
const RUNS: [(&str, &str, u64); 4] = [
    ("icarus", "dev", 50_000),
    ("builtin", "dev", 30_000_000),
    ("verilator", "dev", 10_000_000),
    ("builtin", "release", 60_000_000),
];

/// One long call, so that no simulator is charged for starting.
const REPEATED: &str = r#"
#[hls]
pub fn repeated(rounds: i32, seed: i32) -> i32 {
    (0..rounds).fold(0, |all: i32, _| all.rotate_left(1) ^ WORKLOAD(seed))
}

#[test]
fn rate() {
    let wanted: u64 = std::env::var("CYCLES").unwrap().parse().unwrap();
    let rounds = wanted.div_ceil(repeated_hw::cycles(1, 0));
    println!("cycles {}", repeated_hw::simulate(rounds as i32, 0).cycles);
}
"#;

/// Millions of cycles a second.
fn rate(project: &Project, (simulator, profile, cycles): (&str, &str, u64)) -> f64 {
    let test = format!("test --lib --profile {profile} rate -- --nocapture");
    let mut cargo = project.cargo(&test);
    cargo.env("HLS_SIM", simulator);
    // The first run builds, and the second is the start-up to subtract from the third.
    let [_, short, long] = [0, 0, cycles].map(|cycles| {
        let run = cost(cargo.env("CYCLES", cycles.to_string()));
        let mut after = run.printed.split("cycles ");
        let cycles = after.find_map(|rest| rest.lines().next()?.parse::<f64>().ok());
        (cycles.unwrap(), run.seconds)
    });
    (long.0 - short.0) / (long.1 - short.1) / 1e6
}

pub fn rates(project: &Project, chosen: &dyn Fn(&str) -> bool) {
    println!("M cycles a second    Icarus  built-in     ratio Verilator   release     ratio");
    let is_workload = |text: &str| text.contains("(seed: i32) -> i32");
    let mut rows = Vec::new();
    let show = |name: &str, row: [f64; 6]| {
        println!("{name:17}{}", row.map(|it| format!("{it:10.3}")).concat())
    };
    for (name, text) in kernels(project) {
        if !(is_workload(&text) && chosen(&name)) {
            continue;
        }
        let (workload, top) = (
            text.replace("#[hls]", ""),
            REPEATED.replace("WORKLOAD", &name),
        );
        project.write("src/lib.rs", &(workload + HELPERS + &top));
        let [icarus, builtin, verilator, release] = RUNS.map(|run| rate(project, run));
        let row = [
            icarus,
            builtin,
            builtin / icarus,
            verilator,
            release,
            release / verilator,
        ];
        show(&name, row);
        rows.push(row);
    }
    let column = |n: usize| median(rows.iter().map(|row| row[n]).collect());
    show("median", std::array::from_fn(column));
}

/// The time by the clock from an edit to the generated test's verdict, and that of the test alone.
pub fn verdicts(project: &Project, chosen: &dyn Fn(&str) -> bool) {
    println!("after an edit, s   built-in Verilator     ratio test alone");
    let test =
        |simulator| cost(project.cargo("test --lib cosim").env("HLS_SIM", simulator)).elapsed;
    let mut ratios = Vec::new();
    for (name, text) in kernels(project).into_iter().filter(|it| chosen(&it.0)) {
        // A new name changes the Verilog, so that Verilator's last program is of no use.
        let edited = |simulator| {
            let renamed = format!("#[hls(name = \"top{}\")]", fastrand::u32(..));
            start_cold(project, &(text.replace("#[hls]", &renamed) + HELPERS));
            test(simulator)
        };
        let [theirs, ours] = in_turn(["verilator", "builtin"], edited).map(median);
        let (ratio, alone) = (theirs / ours, test("builtin"));
        println!("{name:17}{ours:10.2}{theirs:10.2}{ratio:10.1}{alone:11.2}");
        ratios.push(ratio);
    }
    println!("median ratio {:.1}", median(ratios));
}
