//! Runs passes, and keeps the result of each only if the checker proves it.

use super::{Log, Source, Step};
use crate::analysis::{add_recalls, recall_all, weaken};
use crate::check::{Chain, Cut, Expr, Facts, Refusal};
use crate::ir::{Block, Cfg, Def, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Is shown each step before the checker is. Tests break steps with it, and tools print them.
pub type Observer<'a> = dyn FnMut(&'static str, &Chain, &Step) + 'a;

/// The step that leaves the chain with its facts, even if it changes nothing.
pub const LAST: &str = "confine";

pub struct Pipeline<'a> {
    chain: &'a mut Chain,
    observer: &'a mut Observer<'a>,
    pub source: Source,
    pub log: Log,
}

impl<'a> Pipeline<'a> {
    pub fn new(chain: &'a mut Chain, observer: &'a mut Observer<'a>) -> Self {
        Self {
            source: Source::new(chain.function().clone(), chain.facts().clone()),
            chain,
            observer,
            log: Log::default(),
        }
    }

    /// Gives whether the pass found work to do, and was proved.
    pub fn run(&mut self, name: &'static str, pass: impl FnOnce(&Source) -> Option<Step>) -> bool {
        let Some(step) = pass(&self.source) else {
            return false;
        };
        // The chain already has this function, and later steps prove the facts that they use.
        if step.function.blocks == self.source.function.blocks
            && step.function.values == self.source.function.values
            && name != LAST
        {
            self.source = Source::new(step.function, step.witness.facts);
            self.log.notes.extend(step.notes);
            return false;
        }
        match self.check(name, step) {
            Ok(facts) => self.source = Source::new(self.chain.function().clone(), facts),
            Err(refusal) => {
                self.log.dropped.push((name, refusal));
                return false;
            }
        }
        true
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

    /// Gives the facts for later passes.
    fn check(&mut self, name: &'static str, mut step: Step) -> Result<Facts, Refusal> {
        let cfg = Cfg::new(&step.function);
        for (block, data) in step.function.blocks.iter_mut_enumerated() {
            data.header = data
                .header
                .filter(|_| cfg.reaches(block) && cfg.is_header(block));
        }
        let mut believed = std::mem::take(&mut step.witness.facts);
        for (&block, holds) in &mut believed.holds {
            let mut in_scope = |part: &Expr| match *part {
                Expr::Value(value) => cfg.available(&step.function, value, block),
                _ => true,
            };
            holds.retain(|fact| fact.all(&mut in_scope));
        }
        if step.needs_facts {
            let used = self.used_before(&step);
            add_recalls(&step.function, &cfg, &mut believed, &|block| {
                used.get(&block).cloned().unwrap_or_default()
            });
            step.witness.facts = believed.clone();
        }
        (self.observer)(name, self.chain, &step);
        if let Err(refusal) = self.chain.step(name, &step.function, &step.witness) {
            if !step.needs_facts {
                return Err(refusal);
            }
            // The proof may need a condition that seemed beside the point, and the analyses may
            // know more than the prover can follow.
            recall_all(&cfg, &mut step.witness.facts);
            weaken(&step.function, &cfg, &mut step.witness.facts, true);
            self.chain
                .step(name, &step.function, &step.witness)
                .map_err(|_| refusal)?;
            believed = step.witness.facts;
        }
        self.log.notes.extend(step.notes);
        Ok(believed)
    }
}
