//! Runs passes, and keeps the result of each only if the checker proves it.

use super::{Log, Source, Step};
use crate::analysis::{add_recalls, keep_in_scope, recall_all, weaken};
use crate::check::{Cut, Refusal};
use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Def, Value, verify};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Puts a step to the checker, with the progress before it.
type Prove<'a> = dyn FnMut(&'static str, &Step, &Progress) -> Result<(), Refusal> + 'a;

/// How far the passes have come.
#[derive(Clone)]
pub struct Progress {
    source: Arc<Source>,
    pub log: Log,
    /// What was answered for each pass so far.
    outcomes: Vec<bool>,
}

impl Progress {
    pub fn new(source: Source) -> Self {
        Self {
            source: source.into(),
            log: Log::default(),
            outcomes: Vec::new(),
        }
    }
}

/// Is given all the passes, and runs those that come after its progress.
pub struct Pipeline<'a> {
    pub progress: Progress,
    /// How many passes it has been given.
    given: usize,
    prove: &'a mut Prove<'a>,
    /// Once this is set, no further pass is begun.
    stop: &'a AtomicBool,
}

impl<'a> Pipeline<'a> {
    pub fn new(progress: Progress, prove: &'a mut Prove<'a>, stop: &'a AtomicBool) -> Self {
        Self {
            progress,
            given: 0,
            prove,
            stop,
        }
    }

    /// Whether the function is as the passes given so far leave it, and more are wanted.
    fn is_due(&self) -> bool {
        self.given == self.progress.outcomes.len() && !self.stop.load(Ordering::Relaxed)
    }

    /// Gives what `test` has against the function at this point.
    pub fn require(
        &self,
        test: impl Fn(&Source) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        match self.is_due() {
            true => test(&self.progress.source),
            false => Ok(()),
        }
    }

    /// Gives whether the pass found work to do, and was proved.
    pub fn run(&mut self, name: &'static str, pass: impl Fn(&Source) -> Option<Step>) -> bool {
        self.persist(name, &|this| {
            let Some(step) = pass(&this.progress.source) else {
                return Ok(false);
            };
            let (new, old) = (&step.function, &this.progress.source.function);
            if new.blocks != old.blocks || new.values != old.values {
                return this.check(name, step).map(|_| true);
            }
            // The chain already has this function, and later steps prove the facts that they use.
            this.progress.source = Source::new(step.function, step.witness.facts).into();
            this.progress.log.notes.extend(step.notes);
            Ok(false)
        })
    }

    /// As [`Self::run`], and simplifies with `after` if the pass found work.
    pub fn run_then(
        &mut self,
        name: &'static str,
        pass: impl Fn(&Source) -> Option<Step>,
        after: fn(&Source) -> Option<Step>,
    ) -> bool {
        let changed = self.run(name, pass);
        if changed {
            self.run("simplify", after);
        }
        changed
    }

    /// Checks the last step even if it changes nothing, which leaves the chain with its facts.
    /// Gives whether some had to be dropped, though the pass may have relied on them.
    pub fn finish(&mut self, name: &'static str, pass: impl Fn(&Source) -> Step) -> bool {
        self.persist(name, &|this| this.check(name, pass(&this.progress.source)))
    }

    /// If `attempt` is refused, it may have rested on a belief that is true but can't be proved.
    /// It then gets another try, from only those that can.
    fn persist(
        &mut self,
        name: &'static str,
        attempt: &dyn Fn(&mut Self) -> Result<bool, Refusal>,
    ) -> bool {
        let is_due = self.is_due();
        self.given += 1;
        if !is_due {
            return self.progress.outcomes.get(self.given - 1) == Some(&true);
        }
        let outcome =
            attempt(self).or_else(|refusal| match self.progress.source.with_proved_facts() {
                Some(source) => {
                    self.progress.source = source.into();
                    attempt(self)
                }
                None => Err(refusal),
            });
        let outcome = outcome.unwrap_or_else(|refusal| {
            self.progress.log.dropped.push((name, refusal));
            false
        });
        self.progress.outcomes.push(outcome);
        outcome
    }

    /// For each block after a step, the values that stand for those which it used before.
    fn used_before(&self, step: &Step) -> FxHashMap<Block, Vec<Value>> {
        let old = &self.progress.source.function;
        let of_cut = |cut: &Cut| {
            let mut used = FxHashSet::default();
            cut.before_path
                .iter()
                .for_each(|&block| old.for_uses(block, |value| used.extend([value])));
            let mut now: Vec<Value> = used
                .iter()
                .copied()
                .filter(|&v| matches!(old.def(v), Def::Arg(_)))
                .collect();
            now.sort();
            let told = cut.values.iter().filter(|(value, _)| used.contains(value));
            told.for_each(|(_, expr)| expr.for_values(&mut |value| now.push(value)));
            (cut.after, now)
        };
        step.witness.cuts.iter().map(of_cut).collect()
    }

    /// Goes on from `step` if it is proved. Gives whether that took weaker facts.
    fn check(&mut self, name: &'static str, mut step: Step) -> Result<bool, Refusal> {
        // Later passes may not wait for the checker, and could loop on what is ill formed.
        let cfg = verify(&step.function)?;
        for (block, data) in step.function.blocks.iter_mut_enumerated() {
            data.header = data
                .header
                .filter(|_| cfg.reaches(block) && cfg.is_header(block));
        }
        let mut believed = std::mem::take(&mut step.witness.facts);
        keep_in_scope(&step.function, &cfg, &mut believed);
        if step.needs_facts {
            let used = self.used_before(&step);
            add_recalls(&step.function, &cfg, &mut believed, &|block| {
                used.get(&block).cloned().unwrap_or_default()
            });
            step.witness.facts = believed.clone();
        }
        let mut weakened = false;
        if let Err(refusal) = (self.prove)(name, &step, &self.progress) {
            if !step.needs_facts {
                return Err(refusal);
            }
            // The proof may need a condition that seemed beside the point, and the analyses may
            // know more than the prover can follow.
            recall_all(&cfg, &mut step.witness.facts);
            let claimed = step.witness.facts.clone();
            weaken(&step.function, &cfg, &mut step.witness.facts, true);
            weakened = step.witness.facts != claimed;
            (self.prove)(name, &step, &self.progress).map_err(|_| refusal)?;
            believed = step.witness.facts;
        }
        self.progress.log.notes.extend(step.notes);
        self.progress.source = Source::new(step.function, believed).into();
        Ok(weakened)
    }
}
