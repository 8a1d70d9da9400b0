//! A function together with the proof that it computes what the front end's did.

use super::{Facts, Refusal, Symbolic, Terms, Witness, facts, pass};
use crate::ir::{Cfg, Function, verify};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

/// The latest function of a chain of checked passes, and proved facts about it.
#[derive(Clone, Debug)]
pub struct Chain {
    function: Function,
    facts: Facts,
    cfg: Arc<Cfg>,
    steps: Vec<&'static str>,
}

impl Chain {
    pub fn start(function: Function) -> Result<Self, Refusal> {
        Ok(Self {
            cfg: Arc::new(verify(&function)?),
            function,
            facts: Facts::default(),
            steps: Vec::new(),
        })
    }

    pub fn function(&self) -> &Function {
        &self.function
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    pub fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    /// The passes that were proved, in order.
    pub fn steps(&self) -> &[&'static str] {
        &self.steps
    }

    /// Moves on to `function` if the witness proves that it does what the present one does.
    pub fn step(
        &mut self,
        name: &'static str,
        function: &Function,
        witness: &Witness,
    ) -> Result<(), Refusal> {
        let cfg = Arc::new(verify(function)?);
        // The first try sums up distant stores, which is quicker but may lose the proof.
        let summed_up = Rc::<Cell<bool>>::default();
        let check = |in_full: bool| {
            let (mut terms, no_facts) = (Terms::new(), Facts::default());
            let mut before = Symbolic::with_cfg(&self.function, &no_facts, self.cfg.clone());
            before.expands_divisions = witness.expands_divisions;
            before.products = witness.products.clone();
            let mut after = Symbolic::with_cfg(function, &witness.facts, cfg.clone());
            for side in [&mut before, &mut after] {
                side.summed_up = summed_up.clone();
                if in_full {
                    side.near_stores = usize::MAX;
                }
            }
            facts::check(&mut terms, &mut after)?;
            pass::check(&mut terms, before, after, witness)
        };
        match check(false) {
            Err(_) if summed_up.get() => check(true)?,
            verdict => verdict?,
        }
        (self.function, self.facts, self.cfg) = (function.clone(), witness.facts.clone(), cfg);
        self.steps.push(name);
        Ok(())
    }

    /// Replaces the facts about the present function, if the new ones are proved.
    pub fn learn(&mut self, claimed: Facts) -> Result<(), Refusal> {
        let mut state = Symbolic::with_cfg(&self.function, &claimed, self.cfg.clone());
        facts::check(&mut Terms::new(), &mut state)?;
        self.facts = claimed;
        Ok(())
    }
}
