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

/// Is shown each step before the checker is. Tests collect steps with it, and tools print them.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::Expr;
    use crate::ir::{Def, ENTRY, Op, Value, parse};

    /// A pass that edits the one operation, given its operands and then itself, and leaves a note.
    fn pass(edit: fn(&mut Op, &mut Vec<Value>)) -> impl Fn(&Source) -> Option<Step> {
        move |source| {
            let mut function = source.function.clone();
            let value = function.blocks[ENTRY].body[0];
            if let Def::Op(op, operands) = &mut function.values[value].def {
                operands.push(value);
                edit(op, operands);
                operands.truncate(2);
            }
            let mut step = Step::new(function, source.witness(Expr::Value), false);
            step.notes.push((Default::default(), String::new()));
            Some(step)
        }
    }

    #[test]
    fn the_passes_go_back_to_each_step_that_is_refused() {
        let text = "function f\nvalue x 8 8\nresult 8\nblock b0\nsum:8 = add arg0 arg1\nreturn sum";
        let mut chain = Chain::start(parse(text).unwrap()).unwrap();
        let passes = |passes: &mut Pipeline| {
            for _ in 0..2 {
                passes.run("swap", pass(|_, operands| operands.swap(0, 1)));
                if passes.run("wrong", pass(|op, _| *op = Op::Sub)) {
                    passes.run("after wrong", pass(|_, operands| operands.swap(0, 1)));
                }
                passes.run("cyclic", pass(|_, operands| operands.swap(0, 2)));
            }
            Ok(())
        };
        let log = run(&mut chain, &mut |_, _, _| {}, passes).unwrap();
        let dropped: Vec<&str> = log.dropped.iter().map(|it| it.0).collect();
        assert_eq!(dropped, ["wrong", "cyclic", "wrong", "cyclic"]);
        assert_eq!((chain.steps(), log.notes.len()), (&["swap"; 2][..], 2));
        assert_eq!(chain.function().values, parse(text).unwrap().values);
    }
}
