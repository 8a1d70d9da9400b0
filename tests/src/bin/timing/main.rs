//! Measures builds and simulations as a user has them: outside the checkout, in default profiles.
//!
//! `cargo run -p hls-tests --bin timing [-- rebuild|scale|edit|simulate [NAME..]]`
//!
//! All is timed in processor seconds, by GNU `time`. `simulate` needs Icarus and Verilator.

mod shapes;

use hls_tests::project::{Project, repository};
use hls_tests::tools;
use std::process::Command;
use std::{env, fs};

/// A name, and a measurement that takes a filter of names.
type Part = (&'static str, fn(&Project, &dyn Fn(&str) -> bool));

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let chosen = |name: &str| arguments.len() < 2 || arguments.iter().any(|it| it == name);
    let project = Project::new("timed");
    project.write("src/lib.rs", "");
    project.run("build");
    let parts: [Part; 4] = [
        ("rebuild", rebuild),
        ("scale", scale),
        ("edit", edit),
        ("simulate", simulate),
    ];
    for (name, measure) in parts {
        if arguments.first().is_none_or(|wanted| wanted == name) {
            measure(&project, &chosen);
            println!();
        }
    }
}

/// The processor seconds and peak megabytes of a command with its children, and what it printed.
fn cost(command: &Command) -> (f64, f64, String) {
    let mut time = Command::new("time");
    time.args(["-f", "%U %S %M"])
        .arg(command.get_program())
        .args(command.get_args());
    time.envs(
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    let text = tools::run(time.current_dir(command.get_current_dir().unwrap()));
    let figures = text.lines().last().unwrap().split(' ');
    let figures: Vec<f64> = figures.map(|figure| figure.parse().unwrap()).collect();
    (figures[0] + figures[1], figures[2] / 1024.0, text)
}

fn seconds(command: &Command) -> f64 {
    cost(command).0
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
        let [plain, with] = [text.replace("#[hls]", ""), text].map(|text| {
            let once = |_| {
                start_cold(project, &format!("{text}{HELPERS}"));
                seconds(&project.cargo("build"))
            };
            median((0..3).map(once).collect())
        });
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

fn scale(project: &Project, chosen: &dyn Fn(&str) -> bool) {
    println!(
        "{:10}{:>12}{:>9}{:>9}{:>7}{:>9}{:>9}{:>7}",
        "shape", "sizes", "s", "s", "ratio", "MB", "MB", "ratio"
    );
    for (name, body) in shapes::SHAPES.into_iter().filter(|it| chosen(it.0)) {
        for small in [30, 100] {
            let [(s1, m1, _), (s2, m2, _)] = [small, 10 * small].map(|size| {
                start_cold(project, &shapes::source(&body(size)));
                cost(&project.cargo("build"))
            });
            let sizes = format!("{small}, {}", 10 * small);
            println!(
                "{name:10}{sizes:>12}{s1:9.2}{s2:9.2}{:7.1}{m1:9.0}{m2:9.0}{:7.1}",
                s2 / s1,
                m2 / m1
            );
        }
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

/// A matrix product, repeated.
const PRODUCTS: &str = r#"
#[hls_runtime::hls]
pub fn products(a: &[[i16; 16]; 16], b: &[[i16; 16]; 16], c: &mut [[i32; 16]; 16], rounds: u16) {
    for _ in 0..rounds {
        for i in 0..16 {
            for j in 0..16 {
                let terms = (0..16).map(|k| i32::from(a[i][k]) * i32::from(b[k][j]));
                c[i][j] = terms.fold(c[i][j], i32::wrapping_add);
            }
        }
    }
}

#[test]
fn rate() {
    let a = std::array::from_fn(|i| std::array::from_fn(|j| (i * 991 + j * 77) as i16));
    let rounds = std::env::var("ROUNDS").unwrap().parse().unwrap();
    println!("cycles {}", products_hw::simulate(&a, &a, &mut [[0; 16]; 16], rounds).cycles);
}
"#;

fn simulate(project: &Project, _: &dyn Fn(&str) -> bool) {
    project.write("src/lib.rs", PRODUCTS);
    let runs = [
        ("icarus", "dev", 30),
        ("builtin", "dev", 4000),
        ("verilator", "dev", 4000),
        ("builtin", "release", 8000),
    ];
    for (simulator, profile, rounds) in runs {
        let mut cargo = project.cargo(&format!(
            "test --lib --profile {profile} rate -- --nocapture"
        ));
        cargo
            .env("HLS_SIM", simulator)
            .env("HLS_CYCLE_LIMIT", "1000000000");
        // The first run builds, and the second is the start-up to subtract from the third.
        let [_, short, long] = [1, 1, rounds].map(|rounds| {
            let (seconds, _, text) = cost(cargo.env("ROUNDS", rounds.to_string()));
            let mut after = text.split("cycles ");
            let cycles = after.find_map(|rest| rest.lines().next()?.parse::<f64>().ok());
            (cycles.unwrap(), seconds)
        });
        let rate = (long.0 - short.0) / (long.1 - short.1) / 1e6;
        println!("{simulator:10}{profile:8}{rate:8.2} million cycles a second");
    }
    let (_, dot) = kernels(project)
        .into_iter()
        .find(|it| it.0 == "dot")
        .unwrap();
    for simulator in ["builtin", "verilator"] {
        let once = |attempt| {
            let length = 200 + std::process::id() % 50 * 3 + attempt;
            project.write(
                "src/lib.rs",
                &dot.replace("usize = 256", &format!("usize = {length}")),
            );
            seconds(project.cargo("test --lib cosim").env("HLS_SIM", simulator))
        };
        println!(
            "{simulator:18}{:8.2} s from an edit to the verdict",
            median((0..3).map(once).collect())
        );
    }
}
