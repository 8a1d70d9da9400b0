//! Compares the function, the model, the cycle model and the hardware on given inputs.

use super::Test;
use super::function::{self, Panic};
use crate::design::{Check, Design};
use crate::value::Value;
use fastrand::Rng;
use hls_sim::{Bench, Call, Ending, Outcome};

/// How far an input could be compared with the function itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Returned,
    Panicked,
    /// A check fired that only one of the profile and the hardware has.
    Excused,
}

/// An input on which the models and the function agree.
pub(super) struct Case {
    pub input: Value,
    pub call: Call,
    pub expected: Outcome,
    pub class: Class,
}

impl Case {
    /// The call, and the cycles after which the hardware is taken to hang.
    pub fn limited(&self, stalls: bool) -> (Call, u64) {
        let limit = (self.expected.cycles + 100) * if stalls { 100 } else { 2 };
        (self.call.clone(), limit)
    }
}

/// A difference, with the position of the case that showed it if that is known.
pub(super) struct Mismatch {
    pub case: Option<usize>,
    pub message: String,
}

impl Test {
    /// Runs `input` in software. There is no case if the fuel ran out.
    pub(super) fn prepare(&self, input: &Value, fuel: u64) -> Result<Option<Case>, String> {
        let design = &self.design;
        let mut garbage = Rng::with_seed(fuel);
        let call = design.pack(input, &mut || garbage.u128(..));
        let mut expected = (design.model)(&call, fuel);
        if matches!(expected.ending, Ending::Limit | Ending::Starved) {
            return Ok(None);
        }
        let class = self.against_function(input, &expected)?;
        // Dividers and bank copies are loops that only the hardware has.
        let timed = (design.cycles)(&call, fuel.saturating_mul(1024));
        if matches!(timed.ending, Ending::Limit | Ending::Starved) {
            return Err("the model finishes, but the cycle model does not".into());
        }
        expected.cycles = timed.cycles;
        Ok(Some(Case {
            input: input.clone(),
            call,
            expected,
            class,
        }))
    }

    fn against_function(&self, input: &Value, modelled: &Outcome) -> Result<Class, String> {
        let design = &self.design;
        let check = match modelled.ending {
            Ending::Panicked(number) => design.check(number),
            _ => None,
        };
        // Past a check that this profile lacks, the function may never return.
        if check.is_some_and(|check| check.debug_only) && !self.profile_checks() {
            return Ok(Class::Excused);
        }
        let actual = function::catch(|| (self.function)(input));
        let (ours, theirs) = match (design.unpack(modelled), actual) {
            (Ok(ours), Ok(theirs)) if ours != theirs => differences(design, &ours, &theirs),
            (Ok(ours), Ok(_))
                if modelled.ending != Ending::Returned(design.pack_returned(&ours)) =>
            {
                return Err("the unused payload bits of a result are not zero".into());
            }
            (Ok(_), Ok(_)) => return Ok(Class::Returned),
            (_, Err(panic)) if check.is_some_and(|check| is_same(check, &panic)) => {
                return Ok(Class::Panicked);
            }
            (_, Err(panic)) if self.only_profile_checks(&panic) => return Ok(Class::Excused),
            (_, theirs) => (
                describe(design, modelled),
                match theirs {
                    Ok(outputs) => show(design, &outputs, |_| true),
                    Err(it) => format!("panics: {} (at {})", it.message, it.place),
                },
            ),
        };
        Err(format!(
            "the model differs from the function\n  model:    {ours}\n  function: {theirs}"
        ))
    }

    fn profile_checks(&self) -> bool {
        self.debug_assertions && function::catch(self.overflow).is_err()
    }

    fn only_profile_checks(&self, panic: &Panic) -> bool {
        let mut asserts = self.debug_asserts.iter();
        !self.overflow_panics && (panic.is_overflow() || asserts.any(|place| panic.is_at(place)))
    }

    /// Runs the cases back to back on the hardware.
    pub(super) fn simulate(&self, cases: &[Case], bench: &Bench) -> Result<(), Mismatch> {
        let calls = &mut cases.iter().map(|case| case.limited(bench.stalls));
        let outcomes = hls_sim::run_each(&(self.design.hardware)(), calls, bench);
        self.judge(cases, outcomes, bench)
    }

    /// Compares what a simulation of the cases gave with what the models did.
    pub(super) fn judge(
        &self,
        cases: &[Case],
        outcomes: Result<Vec<Outcome>, String>,
        bench: &Bench,
    ) -> Result<(), Mismatch> {
        let design = &self.design;
        let outcomes = outcomes.map_err(|message| Mismatch {
            case: None,
            message,
        })?;
        let timed = !(bench.stalls && design.arguments.iter().any(|it| it.is_stream()));
        for (index, (case, outcome)) in cases.iter().zip(&outcomes).enumerate() {
            if let Some(message) = against_model(design, outcome, &case.expected, timed) {
                let case = Some(index);
                return Err(Mismatch { case, message });
            }
        }
        Ok(())
    }
}

fn against_model(design: &Design, hard: &Outcome, soft: &Outcome, timed: bool) -> Option<String> {
    let returned = matches!(soft.ending, Ending::Returned(_));
    if hard.ending == soft.ending && (!returned || hard.memories == soft.memories) {
        let (took, predicted) = (hard.cycles, soft.cycles);
        return (timed && took != predicted)
            .then(|| format!("the hardware took {took} cycles, and `cycles` gave {predicted}"));
    }
    let (hard, soft) = match (design.unpack(hard), design.unpack(soft)) {
        (Ok(hard), Ok(soft)) if hard == soft => {
            return Some("the hardware differs from the model in unused payload bits".into());
        }
        (Ok(hard), Ok(soft)) => differences(design, &hard, &soft),
        _ => (describe(design, hard), describe(design, soft)),
    };
    Some(format!(
        "the hardware differs from the model\n  hardware: {hard}\n  model:    {soft}"
    ))
}

/// Rust puts some panics on another line of their expression, and run-time values among the words.
fn is_same(check: &Check, panic: &Panic) -> bool {
    let fixed_part = check.message.split(['{', ':']).next().unwrap_or_default();
    let mut theirs = panic.message.split_whitespace();
    let comes_later = |word: &str| theirs.any(|it| it.starts_with(word));
    panic.is_at(check.place) || fixed_part.split_whitespace().all(comes_later)
}

fn describe(design: &Design, outcome: &Outcome) -> String {
    match (design.unpack(outcome), &outcome.ending) {
        (Ok(outputs), _) => show(design, &outputs, |_| true),
        (Err(error), Ending::Panicked(_)) => format!("panics: {error}"),
        (Err(_), _) => "does not finish".into(),
    }
}

fn differences(design: &Design, a: &Value, b: &Value) -> (String, String) {
    let differs = |index| a.at(index) != b.at(index);
    (show(design, a, differs), show(design, b, differs))
}

fn show(design: &Design, outputs: &Value, wanted: impl Fn(usize) -> bool) -> String {
    let all = design.outputs().zip(outputs.members()).enumerate();
    let parts: Vec<String> = all
        .filter(|&(index, _)| wanted(index))
        .map(|(_, (output, value))| format!("{} = {}", output.name, output.show(value)))
        .collect();
    parts.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_another_line_is_known_by_its_words() {
        let check = Check {
            message: "range end index out of range for slice",
            place: "src/lib.rs:3",
            debug_only: false,
        };
        let matches = |bound: &str| {
            let message = format!("range {bound} index 9 out of range for slice of length 8");
            let place = "src/lib.rs:4".into();
            is_same(&check, &Panic { message, place })
        };
        assert!(matches("end") && !matches("start"));
    }
}
