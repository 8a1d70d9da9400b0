//! Lets the passes run ahead of the checker, which follows on a thread of its own.
//!
//! They go on as if each step were proved. If one is not, they go back to it and wait for its
//! verdicts, so the result never depends on which thread was quicker.

use super::pipeline::{Pipeline, Progress};
use super::{Log, Source, Step};
use crate::check::{Chain, Refusal};
use crate::diagnostic::Diagnostic;
use crate::threads::side_by_side;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

/// Is shown each step before the checker is. Tests break steps with it, and tools print them.
pub type Observer<'a> = dyn FnMut(&'static str, &Chain, &Step) + Send + 'a;

/// Moves `chain` on by the steps of `passes` that are proved.
pub fn run(
    chain: &mut Chain,
    observer: &mut Observer,
    passes: impl Fn(&mut Pipeline) -> Result<(), Diagnostic>,
) -> Result<Log, Diagnostic> {
    let mut progress = Progress::new(Source::new(chain.function().clone(), chain.facts().clone()));
    let mut check = |name: &'static str, step: &Step| -> Result<(), Refusal> {
        observer(name, chain, step);
        chain.step(name, &step.function, &step.witness)
    };
    loop {
        let (sender, steps) = mpsc::channel::<(&'static str, Step, Progress)>();
        let abandoned = AtomicBool::new(false);
        let hope = || {
            let mut send = move |name, step: &Step, before: &Progress| {
                sender.send((name, step.clone(), before.clone())).ok();
                Ok(())
            };
            let mut pipeline = Pipeline::new(progress, &mut send, &abandoned);
            passes(&mut pipeline).map(|()| pipeline.progress.log)
        };
        let follow = || {
            let refuse = |(name, step, before)| Some((check(name, &step).err()?, before));
            let refused = steps.into_iter().find_map(refuse);
            abandoned.store(true, Ordering::Relaxed);
            refused
        };
        // A pass may stumble over what a refused step has left.
        let (hoped, refused) = side_by_side(|| panic::catch_unwind(AssertUnwindSafe(hope)), follow);
        let Some((refusal, before)) = refused else {
            return hoped.unwrap_or_else(|payload| panic::resume_unwind(payload));
        };

        let (mut known, settled) = (Some(refusal), AtomicBool::new(false));
        let mut wait = |name, step: &Step, _: &Progress| {
            settled.store(true, Ordering::Relaxed);
            known.take().map_or_else(|| check(name, step), Err)
        };
        let mut pipeline = Pipeline::new(before, &mut wait, &settled);
        passes(&mut pipeline)?;
        progress = pipeline.progress;
    }
}
