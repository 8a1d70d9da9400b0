//! Faults in the result of each pass, with its own witness and with one that is tampered with too.

use crate::trial::{self, Hardware};
use crate::{Campaign, Fate, code};
use fastrand::Rng;
use hls_core::check::{Chain, Expr, Scheduled, Witness};
use hls_core::diagnostic::Diagnostic;
use hls_core::front::Program;
use hls_core::ir::{self, Function, verify};
use hls_core::model::sim::{Call, Outcome};
use hls_core::{opt, schedule};
use std::collections::BTreeMap;

/// A pass gets this many tries for each fault that is wanted of it.
const PATIENCE: usize = 30;

pub struct Step {
    name: &'static str,
    before: Chain,
    after: Function,
    witness: Witness,
    /// Calls that end soon, and how they end before the pass.
    samples: Vec<(Call, Outcome)>,
}

/// Compiles a program, and keeps its steps.
pub fn record(program: Program, steps: &mut Vec<Step>) -> Result<Hardware, Diagnostic> {
    let mut rng = Rng::with_seed(2);
    let calls = (0..8).map(|_| trial::call(&program.function, &mut rng, 100));
    let run = |call: Call| Some((trial::outcome(&program.function, &call, |_, _| 1)?, call));
    let mut samples: Vec<_> = calls
        .map_while(run)
        .map(|(outcome, call)| (call, outcome))
        .collect();
    let first = samples.first().cloned();
    trial::shorten(&mut samples, |sample| sample.1.cycles);
    samples.extend(first.filter(|_| samples.is_empty()));
    let mut chain = Chain::start(program.function).unwrap();
    let mut observer = |name, before: &Chain, step: &opt::Step| {
        steps.push(Step {
            name,
            before: before.clone(),
            after: step.function.clone(),
            witness: step.witness.clone(),
            samples: samples.clone(),
        });
    };
    opt::optimise_observed(&mut chain, &program.options, &mut observer)?;
    let plan = schedule::schedule(chain.function(), chain.facts(), &program.options)?;
    Ok(Hardware::new(Scheduled::new(chain, plan.schedule).unwrap()))
}

/// Goes round the quicker half of each pass's steps until `wanted` of its faults have shown.
pub fn attack(campaign: &mut Campaign, steps: &[Step], wanted: usize) {
    let mut by_pass: BTreeMap<&str, Vec<&Step>> = BTreeMap::new();
    for step in steps {
        by_pass.entry(step.name).or_default().push(step);
    }
    for (name, mut steps) in by_pass {
        let row = format!("pass: {name}");
        campaign.expect(&row);
        steps.retain(|step| !step.samples.is_empty());
        steps.sort_by_key(|step| step.samples.iter().map(|(_, it)| it.cycles).sum::<u64>() / 1000);
        steps.truncate(steps.len().div_ceil(2));
        campaign.rng.shuffle(&mut steps);
        for step in steps.iter().cycle().take(wanted * PATIENCE) {
            if campaign.changed(&row) < wanted {
                attack_step(campaign, &row, step);
            }
        }
    }
}

fn attack_step(campaign: &mut Campaign, row: &str, step: &Step) {
    let (faulty, fault) = code::with_fault(&step.after, &mut campaign.rng);
    if verify(&faulty).is_err() {
        return campaign.record(row, Fate::IllFormed);
    }
    let differs = |(call, expected): &(Call, Outcome)| {
        trial::outcome(&faulty, call, |_, _| 1).is_some_and(|got| !trial::agree(&got, expected))
    };
    if !step.samples.iter().any(differs) {
        return campaign.record(row, Fate::Unseen);
    }
    let tampered = tamper(step.witness.clone(), &faulty, &mut campaign.rng);
    for (row, witness) in [(row, &step.witness), ("pass witnesses", &tampered)] {
        let verdict = step.before.clone().step(step.name, &faulty, witness);
        campaign.record(
            row,
            Fate::of(verdict, || format!("{fault} in\n{faulty}\n{witness:?}")),
        );
    }
}

/// A witness that tries to hide a fault: it claims less, or assumes what is false.
fn tamper(mut witness: Witness, function: &Function, rng: &mut Rng) -> Witness {
    let (index, never) = (rng.usize(..witness.cuts.len()), Expr::Const(0, 1));
    let cut = &mut witness.cuts[index];
    match rng.u8(..8) {
        0 => cut.holds.push(never),
        1 => cut.values.retain(|_| rng.bool()),
        2 => cut.wait = None,
        3 => {
            cut.memories = function
                .memories
                .indices()
                .map(|mem| (mem, Expr::Unrelated))
                .collect()
        }
        4 => witness
            .facts
            .holds
            .entry(cut.after)
            .or_default()
            .push(never),
        5 => {
            let params = &function.blocks[cut.after].params;
            witness
                .facts
                .ranges
                .extend(params.iter().map(|&param| (param, (0, 0))));
        }
        6 => witness
            .hints
            .values_mut()
            .for_each(|hint| *hint = never.clone()),
        _ => witness
            .cuts
            .retain(|cut| cut.before == ir::ENTRY || rng.bool()),
    }
    witness
}
