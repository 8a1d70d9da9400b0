//! Rebuilds chains of one associative operation as trees that take their latest operands last.

use super::{Edit, Source, Step};
use crate::device::{self, Arrival};
use crate::ir::{Def, Op, Value};
use index_vec::{IndexVec, index_vec};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What is carried around a loop counts as this late, in picoseconds: its path limits the rate.
const CARRIED: u64 = 1 << 40;

pub fn balance(source: &Source) -> Option<Step> {
    let function = &source.function;
    let mut uses: IndexVec<Value, u32> = index_vec![0; function.values.len()];
    for &block in &source.cfg.order {
        function.for_uses(block, |value| uses[value] += 1);
    }
    let mut inner: IndexVec<Value, bool> = index_vec![false; function.values.len()];
    for value in source.instructions() {
        function.def(value).for_operands(|operand| {
            inner[operand] |= uses[operand] == 1
                && source.cfg.home[operand] == source.cfg.home[value]
                && family(function.def(value))
                    .is_some_and(|op| family(function.def(operand)) == Some(op));
        });
    }
    let mut balancer = Balancer {
        inner,
        times: IndexVec::new(),
    };
    let mut edit = Edit::new(source, None);
    let changed = edit.rewrite(|edit, value, def| {
        let op = family(def).filter(|_| !balancer.inner[value]);
        let old = balancer.define(edit, value, def);
        let new = balancer.rebuild(edit, value, op?)?;
        (balancer.time(edit, new) < old).then_some(new)
    });
    changed.then(|| edit.finish())
}

/// The operation of the chain that an instruction may be part of.
fn family(def: &Def) -> Option<Op> {
    match def {
        Def::Op(Op::Add | Op::Sub, _) => Some(Op::Add),
        Def::Op(op @ (Op::And | Op::Or | Op::Xor), _) => Some(*op),
        _ => None,
    }
}

/// Sorts early before late, and then constants first, so that they fold.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Operand {
    time: u64,
    varies: bool,
    value: Value,
    /// It is subtracted.
    negative: bool,
}

struct Balancer {
    /// Values whose one use is further along their own chain.
    inner: IndexVec<Value, bool>,
    times: IndexVec<Value, Option<u64>>,
}

impl Balancer {
    /// When `value` is ready, counted from the start of the present block.
    fn time(&mut self, edit: &Edit<'_>, value: Value) -> u64 {
        let source = edit.source;
        let def = edit.function.def(value);
        match source.cfg.home.get(value) {
            Some(&Some(home)) if *def == Def::Param => {
                let around = source
                    .loops
                    .headed_by(home)
                    .filter(|l| source.loops.contains(l, edit.block));
                if around.is_some_and(|l| source.step(l, value).is_none()) {
                    CARRIED
                } else {
                    0
                }
            }
            Some(&home) if home != Some(edit.block) => 0,
            _ => self
                .times
                .get(value)
                .copied()
                .flatten()
                .unwrap_or_else(|| self.define(edit, value, def)),
        }
    }

    fn define(&mut self, edit: &Edit<'_>, value: Value, def: &Def) -> u64 {
        let mut latest = 0;
        def.for_operands(|operand| latest = latest.max(self.time(edit, operand)));
        let delay = device::arrival(&edit.function, value, |_| Arrival::REGISTER).time
            - Arrival::REGISTER.time;
        self.times
            .resize(self.times.len().max(value.index() + 1), None);
        *self.times[value].insert(latest + u64::from(delay))
    }

    fn rebuild(&mut self, edit: &mut Edit<'_>, root: Value, op: Op) -> Option<Value> {
        let old = &edit.source.function;
        let mut heap = BinaryHeap::new();
        let mut stack = vec![(root, false)];
        while let Some((value, negative)) = stack.pop() {
            match old.def(value) {
                Def::Op(own, parts) if value == root || self.inner[value] => {
                    stack.extend([
                        (parts[0], negative),
                        (parts[1], negative ^ (*own == Op::Sub)),
                    ]);
                }
                _ => heap.push(self.operand(edit, edit.now(value), negative)),
            }
        }
        (heap.len() > 2).then_some(())?;
        loop {
            let Reverse(a) = heap.pop()?;
            let Some(Reverse(b)) = heap.pop() else {
                return (!a.negative).then_some(a.value);
            };
            let sum = match (a.negative, b.negative) {
                (false, true) => edit.binary(Op::Sub, a.value, b.value),
                (true, false) => edit.binary(Op::Sub, b.value, a.value),
                _ => edit.binary(op, a.value, b.value),
            };
            heap.push(self.operand(edit, sum, a.negative && b.negative));
        }
    }

    fn operand(&mut self, edit: &Edit<'_>, value: Value, negative: bool) -> Reverse<Operand> {
        Reverse(Operand {
            time: self.time(edit, value),
            varies: edit.constant_of(value).is_none(),
            value,
            negative,
        })
    }
}
