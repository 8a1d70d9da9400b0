//! Measures builds and simulations as a user has them: outside the checkout, in default profiles.
//!
//! `cargo run -p hls-tests --bin timing [-- rebuild|scale|fft|edit|simulate|verdict [NAME..]]`
//!
//! All needs GNU `time` and an idle machine. The last two need Icarus and Verilator.

mod shapes;
mod simulators;

use hls_tests::project::{Project, repository};
use hls_tests::tools;
use std::process::Command;
use std::{env, fs};

const ROUNDS: usize = 5;

/// A name, and a measurement that takes a filter of names.
type Part = (&'static str, fn(&Project, &dyn Fn(&str) -> bool));

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let chosen = |name: &str| arguments.len() < 2 || arguments.iter().any(|it| it == name);
    let project = Project::new("timed");
    project.write("src/lib.rs", "");
    project.run("build");
    let parts: [Part; 6] = [
        ("rebuild", rebuild),
        ("scale", scale),
        ("fft", fft),
        ("edit", edit),
        ("simulate", simulators::rates),
        ("verdict", simulators::verdicts),
    ];
    for (name, measure) in parts {
        if arguments.first().is_none_or(|wanted| wanted == name) {
            measure(&project, &chosen);
            println!();
        }
    }
}

/// Of a command with its children.
struct Cost {
    /// Of the processors.
    seconds: f64,
    /// By the clock.
    elapsed: f64,
    /// At the peak.
    megabytes: f64,
    printed: String,
}

fn cost(command: &Command) -> Cost {
    let mut time = Command::new("time");
    time.args(["-f", "%U %S %e %M"])
        .arg(command.get_program())
        .args(command.get_args());
    time.envs(
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    let printed = tools::run(time.current_dir(command.get_current_dir().unwrap()));
    let figures = printed.lines().last().unwrap().split(' ');
    let figures: Vec<f64> = figures.map(|figure| figure.parse().unwrap()).collect();
    Cost {
        seconds: figures[0] + figures[1],
        elapsed: figures[2],
        megabytes: figures[3] / 1024.0,
        printed,
    }
}

fn seconds(command: &Command) -> f64 {
    cost(command).seconds
}

/// Makes `source` the crate, and empties our cache and rustc's.
fn start_cold(project: &Project, source: &str) {
    project.write("src/lib.rs", source);
    for cache in ["hls/.cache", "debug/incremental"] {
        fs::remove_dir_all(project.target.join(cache)).ok();
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Several measurements of each subject. They take turns, since a machine's speed drifts.
fn in_turn<S: Copy, T, const N: usize>(subjects: [S; N], measure: impl Fn(S) -> T) -> [Vec<T>; N] {
    let mut results = subjects.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        for (results, subject) in results.iter_mut().zip(subjects) {
            results.push(measure(subject));
        }
    }
    results
}

/// The name and text of each kernel and workload. The helpers of PolyBench go into `project`.
fn kernels(project: &Project) -> Vec<(String, String)> {
    let mut kernels = Vec::new();
    for folder in ["examples/src/kernels", "examples/src/polybench"] {
        for path in fs::read_dir(repository().join(folder))
            .unwrap()
            .map(|it| it.unwrap().path())
        {
            let name = path.file_stem().unwrap().to_string_lossy().into_owned();
            let text = fs::read_to_string(&path).unwrap();
            project.write(&format!("src/{name}.rs"), &text);
            if text.contains("#[hls]") {
                kernels.push((name, text));
            }
        }
    }
    kernels.sort();
    kernels
}

const HELPERS: &str = "pub mod checksum;\npub mod soft_div;\n";

fn rebuild(project: &Project, chosen: &dyn Fn(&str) -> bool) {
    println!(
        "{:16}{:>9}{:>9}{:>9}{:>7}",
        "one kernel, s", "plain", "with hls", "added", "ratio"
    );
    let (mut ratios, mut most) = (Vec::new(), 0.0f64);
    for (name, text) in kernels(project).into_iter().filter(|it| chosen(&it.0)) {
        let source = format!("{text}{HELPERS}");
        let [with, plain] = builds(project, [&source, &without(&source)]).map(|it| it.seconds);
        println!(
            "{name:16}{plain:9.2}{with:9.2}{:9.2}{:7.1}",
            with - plain,
            with / plain
        );
        ratios.push(with / plain);
        most = most.max(with - plain);
    }
    println!("median ratio {:.1}, most added {most:.2} s", median(ratios));
}

fn without(source: &str) -> String {
    source.replace("#[hls", "// ")
}

/// For each source, the build that took the median time.
fn builds<const N: usize>(project: &Project, sources: [&str; N]) -> [Cost; N] {
    let build = |source: &str| {
        start_cold(project, source);
        cost(&project.cargo("build"))
    };
    in_turn(sources, build).map(|mut costs| {
        costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        costs.swap_remove(ROUNDS / 2)
    })
}

fn scale(project: &Project, chosen: &dyn Fn(&str) -> bool) {
    let columns = ["with hls, s", "by the clock", "MB", "plain, s", "added, s"];
    let columns = columns.map(|it| format!("{it:>23}"));
    println!("{:20}{}", "N, 10 N and ratio", columns.concat());
    let figures = |with: &Cost, plain: &Cost| {
        let added = with.seconds - plain.seconds;
        [
            with.seconds,
            with.elapsed,
            with.megabytes,
            plain.seconds,
            added,
        ]
    };
    for (name, body) in shapes::SHAPES.into_iter().filter(|it| chosen(it.0)) {
        for size in [30, 100] {
            let [small, large] = [size, 10 * size].map(|size| shapes::source(&body(size)));
            let [small, small_plain, large, large_plain] = builds(
                project,
                [&small, &without(&small), &large, &without(&large)],
            );
            let (small, large) = (figures(&small, &small_plain), figures(&large, &large_plain));
            print!("{name:10}{size:10}");
            for (small, large) in small.into_iter().zip(large) {
                print!("{small:9.2}{large:8.2}{:6.1}", large / small);
            }
            println!();
        }
    }
}

/// The textbook FFT, as one combinational circuit.
fn fft(project: &Project, _: &dyn Fn(&str) -> bool) {
    let text = fs::read_to_string(repository().join("tests/cases/staging/fft.rs")).unwrap();
    let (helpers, _) = text.split_once("#[hls").unwrap();
    for points in [64, 256] {
        let array = format!("[Complex; {points}]");
        let top = format!("#[hls(comb)]\npub fn top(x: {array}) -> {array} {{ transform(x) }}");
        let [cost] = builds(project, [&format!("{helpers}{top}")]);
        let (with, megabytes) = (cost.seconds, cost.megabytes);
        println!("FFT of {points:3} points{with:8.2} s{megabytes:7.0} MB");
    }
}

fn edit(project: &Project, _: &dyn Fn(&str) -> bool) {
    let kernels = kernels(project);
    let modules = kernels.iter().map(|(name, _)| format!("pub mod {name};\n"));
    let source = modules.collect::<String>() + HELPERS;
    let build = |what: &str| println!("{what:40}{:7.2} s", seconds(&project.cargo("build")));
    start_cold(project, &source);
    build(&format!("{} kernels, caches empty", kernels.len()));
    project.write(
        "src/lib.rs",
        &format!("pub fn unrelated() {{}}\n\n{source}"),
    );
    build("after an edit that touches none");
    build("after no edit");
}
