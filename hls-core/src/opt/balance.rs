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
    source
        .cfg
        .order
        .iter()
        .for_each(|&block| function.for_uses(block, |value| uses[value] += 1));
    let mut inner: IndexVec<Value, bool> = index_vec![false; function.values.len()];
    for value in source.body(&source.cfg.order) {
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
        // Each operand with its time, and whether it is subtracted.
        let mut heap: BinaryHeap<Reverse<(u64, bool, Value, bool)>> = BinaryHeap::new();
        let mut stack = vec![(root, false)];
        while let Some((value, negative)) = stack.pop() {
            match old.def(value) {
                Def::Op(own, parts) if value == root || self.inner[value] => {
                    stack.extend([
                        (parts[0], negative),
                        (parts[1], negative ^ (*own == Op::Sub)),
                    ]);
                }
                _ => {
                    let value = edit.now(value);
                    heap.push(Reverse((
                        self.time(edit, value),
                        edit.constant_of(value).is_none(),
                        value,
                        negative,
                    )));
                }
            }
        }
        (heap.len() > 2).then_some(())?;
        loop {
            let Reverse((.., a, a_negative)) = heap.pop()?;
            let Some(Reverse((.., b, b_negative))) = heap.pop() else {
                return (!a_negative).then_some(a);
            };
            let sum = match (a_negative, b_negative) {
                (false, true) => edit.binary(Op::Sub, a, b),
                (true, false) => edit.binary(Op::Sub, b, a),
                _ => edit.binary(op, a, b),
            };
            heap.push(Reverse((
                self.time(edit, sum),
                edit.constant_of(sum).is_none(),
                sum,
                a_negative && b_negative,
            )));
        }
    }
}
