//! What a loop's values depend on, in this iteration and earlier ones.

use super::Source;
use crate::analysis::{Affine, Interval, Loop};
use crate::device;
use crate::ir::{Block, Def, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// A block behind this many choices is taken to run seldom.
const SELDOM: usize = 2;

impl Source {
    /// Everything within `around` that `roots` depend on. A load at an address that does not follow
    /// from counters depends on the loop's stores.
    pub fn cone(&self, around: &Loop, mut roots: Vec<Value>) -> FxHashSet<Value> {
        let function = &self.function;
        let (mut seen, mut followed) = (FxHashSet::default(), FxHashSet::default());
        while let Some(value) = roots.pop() {
            let home = self.cfg.home[value].filter(|&home| self.loops.contains(around, home));
            let Some(home) = home.filter(|_| seen.insert(value)) else {
                continue;
            };
            function
                .def(value)
                .for_operands(|operand| roots.push(operand));
            match *function.def(value) {
                Def::Param => roots.extend(self.incoming(home, value).map(|(_, arg)| arg)),
                Def::Load { mem, address, .. }
                    if !self.is_regular(around, address) && followed.insert(mem) =>
                {
                    let stores = self
                        .accesses_in(around)
                        .filter(|it| it.is_store && it.mem == mem);
                    roots.extend(stores.map(|store| store.value));
                }
                _ => {}
            }
        }
        seen
    }

    /// `roots` and the values that are computed from them.
    pub fn downstream(&self, mut roots: Vec<Value>) -> FxHashSet<Value> {
        let function = &self.function;
        let mut users: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        for &block in &self.cfg.order {
            let data = &function.blocks[block];
            for &value in &data.body {
                function
                    .def(value)
                    .for_operands(|operand| users.entry(operand).or_default().push(value));
            }
            for &(from, exit) in &self.cfg.entries[block] {
                let pairs = function.blocks[from].exits[exit]
                    .args
                    .iter()
                    .zip(&data.params);
                pairs.for_each(|(&arg, &param)| users.entry(arg).or_default().push(param));
            }
        }
        let mut seen = FxHashSet::default();
        while let Some(value) = roots.pop() {
            seen.insert(value);
            roots.extend(users.remove(&value).unwrap_or_default());
        }
        seen
    }

    /// Whether an address is a sum of counters and of values from outside the loop.
    pub fn is_regular(&self, around: &Loop, address: Value) -> bool {
        // Wrapping is of no concern here, and the narrowest range hides it.
        let sum = Affine::of(&self.function, address, &|v| {
            Interval::constant(1, self.function.width(v))
        });
        sum.terms
            .iter()
            .all(|&(value, _)| match self.cfg.home[value] {
                Some(home) if self.loops.contains(around, home) => self
                    .loops
                    .headed_by(home)
                    .is_some_and(|own| self.step(own, value).is_some()),
                _ => true,
            })
    }

    /// Whether `value` waits for its own result from an earlier iteration.
    pub fn recurs(&self, around: &Loop, value: Value) -> bool {
        let mut operands = Vec::new();
        self.function
            .def(value)
            .for_operands(|operand| operands.push(operand));
        self.cone(around, operands).contains(&value)
    }

    /// Whether a block seldom runs, but would slow every iteration if it shared their pipeline.
    pub fn is_slow_path(&self, block: Block) -> bool {
        let function = &self.function;
        let Some(around) = self.loops.around(block) else {
            return false;
        };
        let mut slow = function.blocks[block].body.clone();
        slow.retain(|&value| {
            let mut by_constant = false;
            function
                .def(value)
                .for_operands(|it| by_constant |= function.as_const(it).is_some());
            !by_constant && device::area(function, value).dsps > 1
        });
        !slow.is_empty()
            && self.choices_before(around, block) >= SELDOM
            && slow.iter().any(|&value| self.recurs(around, value))
    }

    /// How many branches within an iteration must go the right way for `block` to run.
    fn choices_before(&self, around: &Loop, block: Block) -> usize {
        let branches = |&(from, _): &(Block, usize)| {
            let exits = self.function.blocks[from].exits.iter();
            exits.filter(|exit| self.loops.stays(around, exit)).count() > 1
        };
        std::iter::successors(Some(block), |&it| self.cfg.parent[it])
            .take_while(|&it| it != around.header)
            .filter_map(|it| self.cfg.sole_entry(it))
            .filter(branches)
            .count()
    }
}
