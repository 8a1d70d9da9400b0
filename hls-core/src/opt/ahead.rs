//! Lets the passes run ahead of the checker, which follows on a thread of its own.
//!
//! They go on as if each step were proved. If one is not, they start again and wait for every
//! verdict, so the result never depends on which thread was quicker.

use super::pipeline::Pipeline;
use super::{Source, Step};
use crate::check::{Chain, Refusal};
use crate::threads::side_by_side;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

/// Is shown each step before the checker is. Tests break steps with it, and tools print them.
pub type Observer<'a> = dyn FnMut(&'static str, &Chain, &Step) + Send + 'a;

/// Moves `chain` on by the steps of `passes` that are proved.
pub fn run<T>(chain: &mut Chain, observer: &mut Observer, passes: impl Fn(Pipeline) -> T) -> T {
    let (function, facts) = (chain.function().clone(), chain.facts().clone());
    let start = || Source::new(function.clone(), facts.clone());
    let mut check = |name: &'static str, step: &Step| -> Result<(), Refusal> {
        observer(name, chain, step);
        chain.step(name, &step.function, &step.witness)
    };

    let (sender, steps) = mpsc::channel::<(&'static str, Step)>();
    let (mut verdicts, refused) = (Vec::new(), AtomicBool::new(false));
    let hope = || {
        let mut send = move |name, step: &Step| {
            sender.send((name, step.clone())).ok();
            Ok(())
        };
        // A pass may stumble over what a refused step has left.
        panic::catch_unwind(AssertUnwindSafe(|| {
            passes(Pipeline::new(start(), &mut send, &refused))
        }))
    };
    let follow = || {
        let any = steps.into_iter().any(|(name, step)| {
            verdicts.push(check(name, &step));
            verdicts.last().is_some_and(Result::is_err)
        });
        refused.store(any, Ordering::Relaxed);
    };
    let (hoped, ()) = side_by_side(hope, follow);
    if !refused.into_inner() {
        return hoped.unwrap_or_else(|payload| panic::resume_unwind(payload));
    }

    let mut known = verdicts.into_iter();
    let mut wait = |name, step: &Step| known.next().unwrap_or_else(|| check(name, step));
    passes(Pipeline::new(start(), &mut wait, &AtomicBool::new(false)))
}
