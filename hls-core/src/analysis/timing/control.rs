//! Which values decide the way that a call takes, and which of them follow from constants.

use crate::analysis::{Loop, Loops};
use crate::check::{Chain, Facts};
use crate::ir::{Block, Cfg, Def, Exit, Function, MemoryKind, Op, Target, Value};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

pub struct Control<'a> {
    pub function: &'a Function,
    pub cfg: &'a Cfg,
    pub facts: &'a Facts,
    pub loops: &'a Loops,
    /// The value follows from constants and from choices among such values.
    pub knowable: IndexVec<Value, bool>,
}

/// The guards of a loop's exits.
#[derive(Default)]
pub struct Guards {
    /// Those that decide whether it goes on.
    pub ending: Vec<Value>,
    /// Those that choose a way within it.
    pub within: Vec<Value>,
}

impl<'a> Control<'a> {
    pub fn new(chain: &'a Chain, loops: &'a Loops) -> Self {
        let function = chain.function();
        let mut control = Self {
            function,
            cfg: chain.cfg(),
            facts: chain.facts(),
            loops,
            knowable: index_vec![true; function.values.len()],
        };
        control.spread(Vec::new(), true);
        control
    }

    /// Marks `unknown`, the inputs and all that depends on them, but not on choices if `lenient`.
    fn spread(&mut self, mut unknown: Vec<Value>, lenient: bool) {
        let function = self.function;
        let mut users: IndexVec<Value, Vec<Value>> = index_vec![Vec::new(); function.values.len()];
        self.knowable.raw.fill(true);
        for (value, data) in function.values.iter_enumerated() {
            match data.def {
                Def::Arg(_) => unknown.push(value),
                _ if self.cfg.home[value].is_none() => {}
                Def::Load { mem, .. }
                    if !matches!(function.memories[mem].kind, MemoryKind::Rom(_)) =>
                {
                    unknown.push(value)
                }
                Def::Op(Op::Mux, ref operands) if lenient => {
                    operands[1..].iter().for_each(|&arm| users[arm].push(value))
                }
                _ => self.sources(value, &mut |source| users[source].push(value)),
            }
        }
        while let Some(value) = unknown.pop() {
            if std::mem::replace(&mut self.knowable[value], false) {
                unknown.extend(
                    users[value]
                        .iter()
                        .filter(|&&user| !(lenient && self.is_counted_bit(user, value))),
                );
            }
        }
    }

    /// Gives up on the loops' parameters that data steers, other than `counters`. They would only
    /// multiply the states of a walk.
    pub fn forget_choices_but(&mut self, counters: &FxHashSet<Value>) {
        self.spread(Vec::new(), false);
        let params = self
            .loops
            .all()
            .flat_map(|around| &self.function.blocks[around.header].params);
        let steered = params.filter(|&&param| !self.knowable[param] && !counters.contains(&param));
        self.spread(steered.copied().collect(), true);
    }

    /// Whether `user` is a bit that was widened to be added to a counter, as `i + zext(done)` is.
    fn is_counted_bit(&self, user: Value, operand: Value) -> bool {
        self.function.width(operand) == 1
            && matches!(self.function.def(user), Def::Op(Op::Zext | Op::Sext, _))
    }

    /// The operands of `value`, or the arguments that a parameter gets.
    pub fn sources(&self, value: Value, visit: &mut dyn FnMut(Value)) {
        match (self.function.def(value), self.cfg.home[value]) {
            (Def::Param, Some(home)) => self.arguments(home, value).for_each(|(_, arg)| visit(arg)),
            (def, _) => def.for_operands(visit),
        }
    }

    /// What each exit to `block` passes for `param`, with the block that it comes from.
    pub fn arguments(&self, block: Block, param: Value) -> impl Iterator<Item = (Block, Value)> {
        self.function.incoming(self.cfg, block, param)
    }

    /// `roots` and what they come from, through the values that `follow` picks.
    pub fn slice(&self, mut roots: Vec<Value>, follow: impl Fn(Value) -> bool) -> FxHashSet<Value> {
        let mut slice = FxHashSet::default();
        while let Some(value) = roots.pop() {
            if self.function.as_const(value).is_none() && slice.insert(value) && follow(value) {
                self.sources(value, &mut |source| roots.push(source));
            }
        }
        slice
    }

    /// Whether working `value` out can tell anything: it is knowable, or logic over bits.
    pub fn is_telling(&self, value: Value) -> bool {
        self.knowable[value]
            || self.function.width(value) == 1
                && matches!(
                    self.function.def(value),
                    Def::Param | Def::Op(Op::And | Op::Or | Op::Xor | Op::Not | Op::Mux, _)
                )
    }

    pub fn guards(&self, around: &Loop) -> Guards {
        let mut guards = Guards::default();
        for &block in self.loops.blocks(around) {
            let exits = &self.function.blocks[block].exits;
            let stays = |exit: &Exit| {
                exit.target != Target::Block(around.header) && self.loops.stays(around, exit)
            };
            let last_inside = exits.iter().rposition(stays);
            let innermost = self
                .loops
                .around(block)
                .is_some_and(|own| own.header == around.header);
            for (at, exit) in exits.iter().enumerate() {
                match stays(exit) && (last_inside != Some(at) || !innermost) {
                    true => guards.within.push(exit.guard),
                    false => guards.ending.push(exit.guard),
                }
            }
        }
        guards
    }

    pub fn is_inside(&self, around: &Loop, value: Value) -> bool {
        self.cfg.home[value].is_some_and(|home| self.loops.contains(around, home))
    }
}
