//! Which loads need not be forced to 0 under a false guard, because nothing can then see them.
//!
//! A value is *spoilt* if the garbage of such a load may have changed it. Only a multiplexer, or a
//! gate of one bit whose other input decides it, stops that from spreading, which is also how
//! unknown bits spread in a Verilog simulator. Nothing spoilt may reach an access or leave a block.

use super::Checked;
use crate::check::{Refusal, Term, Terms};
use crate::ir::{Block, Def, Machine, Op, Value, live_out};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// The search gives up a block's loads after so many rounds, and blames so many leaks in each.
const ROUNDS: usize = 8;
const LEAKS: usize = 16;

/// Loads that can go without their masks, all at once. This is advice, which `check` examines.
pub fn needless_masks(machine: &Machine) -> BTreeSet<Value> {
    let function = machine.function;
    let beyond = live_out(function, &machine.cfg);
    let mut all = BTreeSet::new();
    for &block in &machine.cfg.order {
        let guarded = |&&value: &&Value| match *function.def(value) {
            Def::Load { guard, .. } => function.as_const(guard) != Some(1),
            _ => false,
        };
        let mut loads: BTreeSet<Value> = function.blocks[block]
            .body
            .iter()
            .filter(guarded)
            .copied()
            .collect();
        for _ in 0..ROUNDS {
            if loads.is_empty() {
                break;
            }
            let mut spread = Spread::new(machine, block, &loads);
            let leaks = spread.leaks(&beyond[block], LEAKS);
            if leaks.is_empty() {
                all.extend(loads);
                break;
            }
            let count = loads.len();
            spread.blame(leaks, &mut loads);
            if loads.len() == count {
                break;
            }
        }
    }
    all
}

pub(super) fn check(machine: &Machine, unmasked: &BTreeSet<Value>) -> Checked {
    let function = machine.function;
    if unmasked.is_empty() {
        return Ok(());
    }
    let beyond = live_out(function, &machine.cfg);
    for &block in &machine.cfg.order {
        if function.blocks[block]
            .body
            .iter()
            .any(|value| unmasked.contains(value))
            && let Some(&(value, _)) = Spread::new(machine, block, unmasked)
                .leaks(&beyond[block], 1)
                .first()
        {
            let message = format!("{value} may be garbage from a load whose guard is 0");
            return Err(Refusal::new(function.values[value].pos, message));
        }
    }
    Ok(())
}

struct Spread<'a> {
    machine: &'a Machine<'a>,
    block: Block,
    terms: Terms,
    /// The true values of bits, as far as gates relate them.
    bits: FxHashMap<Value, Term>,
    /// When a value is spoilt, if ever.
    spoilt: FxHashMap<Value, Term>,
}

impl<'a> Spread<'a> {
    fn new(machine: &'a Machine<'a>, block: Block, unmasked: &BTreeSet<Value>) -> Self {
        let mut spread = Self {
            machine,
            block,
            terms: Terms::new(),
            bits: FxHashMap::default(),
            spoilt: FxHashMap::default(),
        };
        for &value in &machine.function.blocks[block].body {
            match *machine.function.def(value) {
                Def::Load { guard, .. } if unmasked.contains(&value) => {
                    let guard = spread.bit(guard);
                    spread.spoilt.insert(value, spread.terms.not(guard));
                }
                Def::Op(op, ref operands)
                    if operands.iter().any(|v| spread.spoilt.contains_key(v)) =>
                {
                    let spoilt = spread.through(op, operands);
                    if spread.terms.as_const(spoilt) != Some(0) {
                        spread.spoilt.insert(value, spoilt);
                    }
                }
                _ => {}
            }
        }
        spread
    }

    fn bit(&mut self, value: Value) -> Term {
        if let Some(&known) = self.bits.get(&value) {
            return known;
        }
        let term = match *self.machine.function.def(value) {
            Def::Const(bit) => self.terms.constant(bit, 1),
            Def::Op(op @ (Op::And | Op::Or | Op::Xor | Op::Not | Op::Mux), ref operands) => {
                let inputs: Vec<Term> = operands.iter().map(|&operand| self.bit(operand)).collect();
                self.terms.op(op, 1, &inputs)
            }
            _ => self.terms.variable("", 1),
        };
        self.bits.insert(value, term);
        term
    }

    fn through(&mut self, op: Op, operands: &[Value]) -> Term {
        let never = self.terms.truth(false);
        let spoilt: Vec<Term> = operands
            .iter()
            .map(|v| *self.spoilt.get(v).unwrap_or(&never))
            .collect();
        match op {
            Op::Mux => {
                let condition = self.bit(operands[0]);
                let chosen = self.terms.mux(condition, spoilt[1], spoilt[2]);
                self.terms.or(spoilt[0], chosen)
            }
            Op::And | Op::Or if self.machine.function.width(operands[0]) == 1 => {
                let mut ways = vec![self.terms.and(spoilt[0], spoilt[1])];
                for (side, other) in [(0, 1), (1, 0)] {
                    let other = self.bit(operands[other]);
                    let lets_through = if op == Op::And {
                        other
                    } else {
                        self.terms.not(other)
                    };
                    ways.push(self.terms.and(spoilt[side], lets_through));
                }
                self.terms.any(&ways)
            }
            _ => self.terms.any(&spoilt),
        }
    }

    fn is_sound(&mut self, value: Value, condition: Term) -> bool {
        self.spoilt.get(&value).copied().is_none_or(|spoilt| {
            let sound = self.terms.not(spoilt);
            self.terms.prove(&[condition], sound).is_proved()
        })
    }

    /// Up to `most` values that may be spoilt when they matter, with the conditions under which they do.
    fn leaks(&mut self, beyond: &[Vec<Value>], most: usize) -> Vec<(Value, Term)> {
        let (function, always) = (self.machine.function, self.terms.truth(true));
        let mut uses = Vec::new();
        for &value in &function.blocks[self.block].body {
            if let Some((_, _, guard)) = function.def(value).access() {
                let happens = self.bit(guard);
                uses.push((guard, always));
                function
                    .def(value)
                    .for_operands(|operand| uses.push((operand, happens)));
            }
        }
        let mut undecided = always;
        for (index, exit) in function.blocks[self.block].exits.iter().enumerate() {
            let guard = self.bit(exit.guard);
            uses.push((exit.guard, undecided));
            // The schedule's check covers what a speculative token does with the true arguments.
            let speculates = index == 0 && self.machine.late_decision(self.block).is_some();
            let taken = if speculates {
                always
            } else {
                self.terms.and(undecided, guard)
            };
            uses.extend(
                exit.args
                    .iter()
                    .chain(&beyond[index])
                    .map(|&value| (value, taken)),
            );
            let not_taken = self.terms.not(guard);
            undecided = self.terms.and(undecided, not_taken);
        }
        let leaks = |&(value, condition): &(Value, Term)| !self.is_sound(value, condition);
        uses.into_iter().filter(leaks).take(most).collect()
    }

    /// Removes the loads that these leaks may come from.
    fn blame(&mut self, mut work: Vec<(Value, Term)>, loads: &mut BTreeSet<Value>) {
        let mut seen = FxHashSet::default();
        while let Some((value, condition)) = work.pop() {
            if seen.contains(&value) || self.is_sound(value, condition) {
                continue;
            }
            seen.insert(value);
            match self.machine.function.def(value) {
                Def::Op(Op::Mux, operands) => {
                    let chosen = self.bit(operands[0]);
                    let cases = [self.terms.truth(true), chosen, self.terms.not(chosen)];
                    for (&operand, case) in operands.iter().zip(cases) {
                        work.push((operand, self.terms.and(condition, case)));
                    }
                }
                Def::Op(_, operands) => work.extend(operands.iter().map(|&v| (v, condition))),
                _ => drop(loads.remove(&value)),
            }
        }
    }
}
