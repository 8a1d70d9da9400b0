//! Which values decide the way that a call takes, and which of them follow from constants.

use crate::analysis::{Loop, Loops};
use crate::check::{Facts, Scheduled};
use crate::ir::{Block, Cfg, Def, Function, MemoryKind, Op, Target, Value};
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

impl<'a> Control<'a> {
    pub fn new(scheduled: &'a Scheduled, loops: &'a Loops) -> Self {
        let function = scheduled.function();
        let mut control = Self {
            function,
            cfg: scheduled.chain().cfg(),
            facts: scheduled.facts(),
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
        self.knowable
            .iter_mut()
            .for_each(|knowable| *knowable = true);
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
    pub fn arguments(
        &self,
        block: Block,
        param: Value,
    ) -> impl Iterator<Item = (Block, Value)> + '_ {
        let blocks = &self.function.blocks;
        let at = blocks[block]
            .params
            .iter()
            .position(|&other| other == param);
        self.cfg.entries[block]
            .iter()
            .filter_map(move |&(from, exit)| Some((from, blocks[from].exits[exit].args[at?])))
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

    /// The guards in `around` that decide whether it goes on, and those that choose a way within it.
    pub fn guards(&self, around: &Loop) -> [Vec<Value>; 2] {
        let mut guards = [Vec::new(), Vec::new()];
        for &block in self.loops.blocks(around) {
            let exits = &self.function.blocks[block].exits;
            let stays = |target: Target| matches!(target, Target::Block(next) if next != around.header && self.loops.contains(around, next));
            let last_inside = exits.iter().rposition(|exit| stays(exit.target));
            let innermost = self
                .loops
                .around(block)
                .is_some_and(|own| own.header == around.header);
            for (at, exit) in exits.iter().enumerate() {
                let within = stays(exit.target) && (last_inside != Some(at) || !innermost);
                guards[usize::from(within)].push(exit.guard);
            }
        }
        guards
    }

    pub fn is_inside(&self, around: &Loop, value: Value) -> bool {
        self.cfg.home[value].is_some_and(|home| self.loops.contains(around, home))
    }
}
