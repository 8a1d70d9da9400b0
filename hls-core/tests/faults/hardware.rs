//! Faults in schedules, bindings, costs, the Verilog and its witness.

use crate::trial::{Hardware, Trial};
use crate::{Campaign, Fate, code, tokens};
use fastrand::Rng;
use hls_core::check::Scheduled;
use hls_core::check::verilog::Witness;
use hls_core::diagnostic::Sources;
use hls_core::ir::{Cfg, Def, Function, Op, Schedule, Value, verify};
use hls_core::model::sim::Bench;
use hls_core::{rtl, schedule, verilog};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, set_hook, take_hook};

struct Target<'a> {
    built: &'a Hardware,
    trial: Trial,
}

pub fn attack(campaign: &mut Campaign, built: &Hardware) {
    let trial = Trial::new(&built.scheduled, 6, 3);
    if trial.calls.is_empty() {
        return;
    }
    let target = Target { built, trial };
    assert!(!target.shows(&built.text, &target.trial));
    built
        .scheduled
        .verilog(built.text.clone(), &built.module.witness)
        .unwrap();
    let text = tokens::Text::new(&built.text);
    for _ in 0..campaign.rounds {
        for _ in 0..3 {
            let (faulty, fault) = text.with_fault(&mut campaign.rng);
            let fate = target.offer(&faulty, &built.module.witness, &fault);
            if matches!(fate, Fate::Refused) && campaign.rng.u8(..3) == 0 {
                let witness = tamper(
                    built.module.witness.clone(),
                    built.scheduled.function(),
                    &mut campaign.rng,
                );
                let verdict = built.scheduled.verilog(faulty, &witness);
                campaign.record(
                    "Verilog witnesses",
                    Fate::of(verdict, || format!("{fault}\n{witness:?}")),
                );
            }
            campaign.record("Verilog tokens", fate);
        }
        let fate = target.other_function(&mut campaign.rng);
        campaign.record("datapaths", fate);
        target.wrong_schedule(campaign);
        let fate = target.wrong_binding(&mut campaign.rng);
        campaign.record("bindings", fate);
    }
}

/// The builder may give up on a schedule that was never checked.
fn try_to_build(function: &Function, schedule: &Schedule) -> Option<(String, Witness)> {
    // Without overflow checks, a count of 0 would make the builder ask for 2^32 states.
    let mut blocks = Cfg::new(function)
        .order
        .into_iter()
        .map(|block| &schedule.blocks[block]);
    if blocks.any(|block| block.interval.is_some_and(|n| n == 0 || block.length == 0)) {
        return None;
    }
    let hook = take_hook();
    set_hook(Box::new(|_| {}));
    let built = catch_unwind(AssertUnwindSafe(|| {
        let module = rtl::build(function, schedule);
        (verilog::print(&module, &Sources::default()), module.witness)
    }));
    set_hook(hook);
    built.ok().filter(|(text, _)| verilog::read(text).is_ok())
}

impl Target<'_> {
    fn shows(&self, text: &str, trial: &Trial) -> bool {
        (trial.departure(self.built.scheduled.function(), text, &Bench::default())).is_some()
    }

    /// Offers a text as the Verilog of the true schedule.
    fn offer(&self, text: &str, witness: &Witness, fault: &str) -> Fate {
        if verilog::read(text).is_err() {
            Fate::IllFormed
        } else if !self.shows(text, &self.trial) {
            Fate::Unseen
        } else {
            Fate::of(self.built.scheduled.verilog(text.into(), witness), || {
                format!("{fault} in\n{text}")
            })
        }
    }

    /// The hardware of a slightly different function, with a witness that is true of that.
    fn other_function(&self, rng: &mut Rng) -> Fate {
        let scheduled = &self.built.scheduled;
        let (function, fault) = code::with_fault(scheduled.function(), rng);
        let mut schedule = scheduled.schedule().clone();
        schedule
            .slots
            .resize(function.values.len(), Default::default());
        match verify(&function)
            .ok()
            .and_then(|_| try_to_build(&function, &schedule))
        {
            Some((text, witness)) => self.offer(&text, &witness, &fault),
            None => Fate::IllFormed,
        }
    }

    /// A schedule that is legal all the same has other costs than the true one's hardware.
    fn wrong_schedule(&self, campaign: &mut Campaign) {
        let Hardware {
            scheduled,
            text,
            module,
        } = self.built;
        let faulty = schedule::with_fault(
            scheduled.function(),
            scheduled.schedule(),
            campaign.rng.u64(..),
        );
        let fate = self.judge(&faulty);
        campaign.record("schedules", fate);
        let legal = Scheduled::new(scheduled.chain().clone(), faulty)
            .ok()
            .or_else(|| {
                let other = schedule::random(
                    scheduled.function(),
                    scheduled.facts(),
                    campaign.rng.u64(..),
                )?;
                Scheduled::new(scheduled.chain().clone(), other).ok()
            });
        let fate = legal.map_or(Fate::IllFormed, |other| {
            if self
                .trial
                .retimed(other.function(), other.schedule())
                .expected
                == self.trial.expected
            {
                return Fate::Unseen;
            }
            Fate::of(other.verilog(text.clone(), &module.witness), || {
                format!("{:?}\n{text}", other.schedule())
            })
        });
        campaign.record("cost labels", fate);
    }

    /// Puts two accesses that are made at once on one port, or two such operations on one operator.
    fn wrong_binding(&self, rng: &mut Rng) -> Fate {
        let scheduled = &self.built.scheduled;
        let (function, mut faulty) = (scheduled.function(), scheduled.schedule().clone());
        let mut kinds: BTreeMap<_, Vec<Value>> = BTreeMap::new();
        for &block in &scheduled.chain().cfg().order {
            let interval = faulty.blocks[block].interval.unwrap_or(u32::MAX);
            for &value in &function.blocks[block].body {
                let kind = match *function.def(value) {
                    Def::Op(Op::Not | Op::Zext | Op::Sext | Op::Slice(_) | Op::Concat, _) => {
                        continue;
                    }
                    Def::Op(op, _) => Ok(op),
                    ref access => Err(access.access().map(|(mem, ..)| mem)),
                };
                let phase = faulty.slots[value].cycle % interval;
                kinds.entry((block, phase, kind)).or_default().push(value);
            }
        }
        let rivals: Vec<_> = kinds
            .into_values()
            .filter(|alike| alike.len() > 1)
            .collect();
        let Some(mut alike) = rng.choice(rivals) else {
            return Fate::IllFormed;
        };
        rng.shuffle(&mut alike);
        let (value, other) = (alike[0], alike[1]);
        if function.def(value).access().is_some() {
            faulty.slots[value].port = faulty.slots[other].port;
        } else {
            let unused = faulty
                .slots
                .iter()
                .filter_map(|slot| slot.unit)
                .max()
                .map_or(0.into(), |unit| unit + 1);
            faulty.slots[value].unit = Some(*faulty.slots[other].unit.get_or_insert(unused));
        }
        self.judge(&faulty)
    }

    /// A schedule is wrong if its hardware does not do what the function does, at its own costs.
    fn judge(&self, faulty: &Schedule) -> Fate {
        let scheduled = &self.built.scheduled;
        let Some((text, _)) = try_to_build(scheduled.function(), faulty) else {
            return Fate::IllFormed;
        };
        if !self.shows(&text, &self.trial.retimed(scheduled.function(), faulty)) {
            return Fate::Unseen;
        }
        let verdict = Scheduled::new(scheduled.chain().clone(), faulty.clone());
        Fate::of(verdict, || {
            format!("{}\n{faulty:?}\n{text}", scheduled.function())
        })
    }
}

/// A witness that tries to hide a fault: it claims less, or points at other registers.
fn tamper(mut witness: Witness, function: &Function, rng: &mut Rng) -> Witness {
    let registers: Vec<String> = witness
        .places
        .values()
        .flatten()
        .map(|place| place.register.clone())
        .collect();
    let places = rng.choice(witness.places.values_mut().flatten().collect::<Vec<_>>());
    match (rng.u8(..8), places) {
        (0, Some(place)) => place.register = rng.choice(registers).unwrap(),
        (1, Some(place)) => place.states = 0.into()..witness.tokens.len_idx(),
        (2, _) => witness.places.retain(|_, _| rng.u8(..4) > 0),
        (3, _) => witness.shared.clear(),
        (4, _) => witness.unmasked.extend(function.values.indices()),
        (5, _) => witness.mailboxes.retain(|_, _| rng.bool()),
        (6, _) => witness
            .arrays
            .values_mut()
            .for_each(|(_, ports)| rng.shuffle(ports)),
        _ => {
            let count = witness.tokens.len();
            witness
                .tokens
                .raw
                .swap(rng.usize(..count), rng.usize(..count));
        }
    }
    witness
}
