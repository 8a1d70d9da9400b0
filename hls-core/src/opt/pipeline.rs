//! Runs passes, and keeps the result of each only if the checker proves it.

use super::{Log, Source, Step};
use crate::analysis::{add_recalls, keep_in_scope, recall_all, weaken};
use crate::check::{Cut, Refusal};
use crate::ir::{Block, Cfg, Def, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::atomic::{AtomicBool, Ordering};

/// Puts a step to the checker.
type Prove<'a> = dyn FnMut(&'static str, &Step) -> Result<(), Refusal> + 'a;

pub struct Pipeline<'a> {
    prove: &'a mut Prove<'a>,
    /// Once this is set, nobody wants the result, and the passes that are left do nothing.
    abandoned: &'a AtomicBool,
    pub source: Source,
    log: Log,
}

impl<'a> Pipeline<'a> {
    pub fn new(source: Source, prove: &'a mut Prove<'a>, abandoned: &'a AtomicBool) -> Self {
        Self {
            prove,
            abandoned,
            source,
            log: Log::default(),
        }
    }

    /// Gives whether the pass found work to do, and was proved.
    pub fn run(&mut self, name: &'static str, pass: impl Fn(&Source) -> Option<Step>) -> bool {
        self.persist(name, &|this| {
            let Some(step) = pass(&this.source) else {
                return Ok(false);
            };
            let (new, old) = (&step.function, &this.source.function);
            if new.blocks != old.blocks || new.values != old.values {
                return this.check(name, step);
            }
            // The chain already has this function, and later steps prove the facts that they use.
            this.source = Source::new(step.function, step.witness.facts);
            this.log.notes.extend(step.notes);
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
    pub fn finish(mut self, name: &'static str, pass: impl Fn(&Source) -> Step) -> Log {
        self.persist(name, &|this| this.check(name, pass(&this.source)));
        self.log
    }

    /// If `attempt` is refused, it may have rested on a belief that is true but can't be proved.
    /// It then gets another try, from only those that can.
    fn persist(
        &mut self,
        name: &'static str,
        attempt: &dyn Fn(&mut Self) -> Result<bool, Refusal>,
    ) -> bool {
        if self.abandoned.load(Ordering::Relaxed) {
            return false;
        }
        let outcome = attempt(self).or_else(|refusal| match self.source.with_proved_facts() {
            Some(source) => {
                self.source = source;
                attempt(self)
            }
            None => Err(refusal),
        });
        outcome.unwrap_or_else(|refusal| {
            self.log.dropped.push((name, refusal));
            false
        })
    }

    /// For each block after a step, the values that stand for those which it used before.
    fn used_before(&self, step: &Step) -> FxHashMap<Block, Vec<Value>> {
        let old = &self.source.function;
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

    /// Goes on from `step` if it is proved.
    fn check(&mut self, name: &'static str, mut step: Step) -> Result<bool, Refusal> {
        let cfg = Cfg::new(&step.function);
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
        if let Err(refusal) = (self.prove)(name, &step) {
            if !step.needs_facts {
                return Err(refusal);
            }
            // The proof may need a condition that seemed beside the point, and the analyses may
            // know more than the prover can follow.
            recall_all(&cfg, &mut step.witness.facts);
            weaken(&step.function, &cfg, &mut step.witness.facts, true);
            (self.prove)(name, &step).map_err(|_| refusal)?;
            believed = step.witness.facts;
        }
        self.log.notes.extend(step.notes);
        self.source = Source::new(step.function, believed);
        Ok(true)
    }
}
