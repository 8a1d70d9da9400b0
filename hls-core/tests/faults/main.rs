//! Seeds faults into every checked step. Each that is well formed and changes what a simulation
//! shows must be refused.
//!
//! This is a quick slice. For the whole run, which takes minutes:
//!
//! ```sh
//! HLS_FAULTS=all cargo test -p hls-core --test faults -- --nocapture
//! ```

#[allow(dead_code)]
#[path = "../schedule/cases.rs"]
mod cases;
mod code;
mod corpus;
#[path = "../rtl/generate.rs"]
mod generate;
mod hardware;
mod passes;
mod tokens;
#[allow(dead_code)]
#[path = "../rtl/trial.rs"]
mod trial;

use fastrand::Rng;
use std::collections::BTreeMap;

/// Where the functions are whose compilation is tampered with.
const FOLDERS: [&str; 7] = [
    "hls-core/tests/opt/sources",
    "examples/src/generators",
    "hls-core/tests/rtl/sources",
    "examples/src/kernels",
    "examples/src/streams",
    "examples/src/polybench",
    "tests/cases/semantics",
];

/// Those of the quick slice.
const FEW: [&str; 4] = [
    "binary_search",
    "prefix_sum",
    "first_panic_in_loop",
    "run_length",
];

/// What became of one fault.
pub enum Fate {
    IllFormed,
    /// No simulation showed it.
    Unseen,
    Refused,
    /// With a description of the fault.
    Accepted(String),
}

impl Fate {
    /// For a fault that changes behaviour.
    pub fn of<T, E>(verdict: Result<T, E>, fault: impl FnOnce() -> String) -> Self {
        verdict.map_or(Fate::Refused, |_| Fate::Accepted(fault()))
    }
}

#[derive(Default)]
struct Row {
    seeded: usize,
    well_formed: usize,
    changed: usize,
    refused: usize,
}

pub struct Campaign {
    pub rng: Rng,
    /// How many faults of each kind go into one step of one design.
    pub rounds: usize,
    rows: BTreeMap<String, Row>,
    accepted: Vec<String>,
}

impl Campaign {
    pub fn record(&mut self, step: &str, fate: Fate) {
        let row = self.rows.entry(step.into()).or_default();
        row.seeded += 1;
        row.well_formed += usize::from(!matches!(fate, Fate::IllFormed));
        row.changed += usize::from(matches!(fate, Fate::Refused | Fate::Accepted(_)));
        row.refused += usize::from(matches!(fate, Fate::Refused));
        if let Fate::Accepted(fault) = fate {
            self.accepted.push(format!("{step}: {fault}"));
        }
    }

    /// Makes it a failure if too few faults of this step show.
    pub fn expect(&mut self, step: &str) {
        self.rows.entry(step.into()).or_default();
    }

    /// How many faults of this step have changed behaviour so far.
    pub fn changed(&self, step: &str) -> usize {
        self.rows.get(step).map_or(0, |row| row.changed)
    }

    fn print(&self) {
        println!("| Step | Seeded | Well formed | Changed behaviour | Refused |");
        println!("|---|--:|--:|--:|--:|");
        let mut total = [0; 4];
        for (step, row) in &self.rows {
            let counts = [row.seeded, row.well_formed, row.changed, row.refused];
            (total.iter_mut().zip(counts)).for_each(|(sum, count)| *sum += count);
            println!("| {step} | {} |", counts.map(|n| n.to_string()).join(" | "));
        }
        println!("| all | {} |", total.map(|n| n.to_string()).join(" | "));
    }
}

fn run(whole: bool) {
    let mut campaign = Campaign {
        rng: Rng::with_seed(1),
        rounds: if whole { 16 } else { 4 },
        rows: BTreeMap::new(),
        accepted: Vec::new(),
    };
    let random = (0..if whole { 96 } else { 8 }).map(generate::function);
    for (seed, source) in (0..).zip(cases::ALL.map(String::from).into_iter().chain(random)) {
        if let Some(built) = trial::Hardware::from_text(&source, (seed % 3 == 2).then_some(seed)) {
            hardware::attack(&mut campaign, &built);
        }
    }
    let (mut steps, mut unbuilt) = (Vec::new(), Vec::new());
    campaign.rounds = 1;
    for program in corpus::programs(&FOLDERS, |stem| whole || FEW.contains(&stem)) {
        let name = program.function.interface.name.clone();
        match passes::record(program, &mut steps) {
            Ok(built) => hardware::attack(&mut campaign, &built),
            Err(error) => unbuilt.push((name, error.message)),
        }
    }
    let (each, total) = if whole { (100, 5000) } else { (1, 200) };
    passes::attack(&mut campaign, &steps, each.max(3));
    campaign.print();
    assert!(
        campaign.accepted.is_empty(),
        "{}",
        campaign.accepted.join("\n\n")
    );
    assert_eq!(unbuilt, []);
    for (step, row) in &campaign.rows {
        assert!(row.changed >= each, "too few faults showed in {step}");
    }
    assert!(campaign.rows.values().map(|row| row.changed).sum::<usize>() >= total);
}

#[test]
fn faults_that_change_behaviour_are_refused() {
    let whole = std::env::var("HLS_FAULTS").is_ok_and(|amount| amount == "all");
    let thread = std::thread::Builder::new().stack_size(256 << 20);
    thread.spawn(move || run(whole)).unwrap().join().unwrap();
}
