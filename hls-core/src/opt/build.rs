//! The operations that passes make, each folded or shared where it can be.

use super::Edit;
use crate::analysis::{Affine, Interval};
use crate::check::lemmas::Emit;
use crate::ir::{Block, Def, Mem, Op, Target, Value, signed};
use rustc_hash::FxHashMap;

impl Edit<'_> {
    /// A new load of the first lane of a word, without a guard.
    pub fn load(&mut self, mem: Mem, address: Value) -> Value {
        let (lane, guard) = (0, self.truth(true));
        let load = Def::Load {
            mem,
            lane,
            address,
            guard,
        };
        self.append(load, self.function.memories[mem].lanes[0])
    }

    /// Whether `address` is below the end of `mem`, which must not fill its addresses.
    pub fn is_within(&mut self, mem: Mem, address: Value) -> Value {
        self.with_constant(Op::LtU, address, self.function.memories[mem].words.into())
    }

    pub fn op(&mut self, op: Op, width: u32, operands: &[Value]) -> Value {
        let def = Def::Op(op, operands.to_vec());
        let simpler = self.simpler(&def, width);
        simpler.unwrap_or_else(|| self.append(def, width))
    }

    /// An operation whose result is as wide as `a`.
    pub fn binary(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.op(op, self.width(a), &[a, b])
    }

    pub fn with_constant(&mut self, op: Op, a: Value, bits: u128) -> Value {
        let b = self.constant(bits, self.width(a));
        let compares = matches!(op, Op::Eq | Op::LtU | Op::LtS);
        self.op(op, if compares { 1 } else { self.width(a) }, &[a, b])
    }

    pub fn constant(&mut self, bits: u128, width: u32) -> Value {
        self.function.constant(bits, width)
    }

    pub fn truth(&mut self, value: bool) -> Value {
        self.constant(value.into(), 1)
    }

    pub fn not(&mut self, a: Value) -> Value {
        self.op(Op::Not, self.width(a), &[a])
    }

    pub fn and(&mut self, a: Value, b: Value) -> Value {
        self.binary(Op::And, a, b)
    }

    pub fn and_not(&mut self, a: Value, b: Value) -> Value {
        let b = self.not(b);
        self.and(a, b)
    }

    pub fn or(&mut self, a: Value, b: Value) -> Value {
        self.binary(Op::Or, a, b)
    }

    pub fn mux(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.op(Op::Mux, self.width(then), &[condition, then, otherwise])
    }

    /// The value of the first case whose condition holds, or of the last, as a balanced tree.
    pub fn select(&mut self, cases: &[(Value, Value)]) -> Value {
        if cases.iter().all(|case| case.1 == cases[0].1) {
            return cases[0].1;
        }
        let (first, rest) = cases.split_at(cases.len() / 2);
        let conditions: Vec<Value> = first.iter().map(|case| case.0).collect();
        let condition = self.any(&conditions);
        let (then, otherwise) = (self.select(first), self.select(rest));
        self.mux(condition, then, otherwise)
    }

    /// As [`Self::select`] where exactly one condition holds, so that equal values can be grouped.
    pub fn select_exclusive(&mut self, cases: &[(Value, Value)]) -> Value {
        let mut groups: Vec<(Vec<Value>, Value)> = Vec::new();
        let mut index: FxHashMap<Value, usize> = FxHashMap::default();
        for &(condition, value) in cases {
            let at = *index.entry(value).or_insert(groups.len());
            groups.resize(groups.len().max(at + 1), (Vec::new(), value));
            groups[at].0.push(condition);
        }
        groups.sort_by_key(|group| group.0.len());
        let cases: Vec<(Value, Value)> = groups.iter().map(|g| (self.any(&g.0), g.1)).collect();
        self.select(&cases)
    }

    /// One of `values`, chosen by the low bits of `index`.
    pub fn pick(&mut self, index: Value, values: &[Value]) -> Value {
        if let [only] = values {
            return *only;
        }
        let half = values.len().next_power_of_two() / 2;
        let bit = self.op(Op::Slice(half.ilog2() as u8), 1, &[index]);
        let low = self.pick(index, &values[..half]);
        let high = self.pick(index, &values[half..]);
        self.mux(bit, high, low)
    }

    pub fn any(&mut self, bits: &[Value]) -> Value {
        self.tree(Op::Or, bits, 1)
    }

    /// The `Or` or the `Xor` of any number of values, as a balanced tree.
    pub fn tree(&mut self, op: Op, values: &[Value], width: u32) -> Value {
        match values {
            [] => self.constant(0, width),
            [only] => *only,
            _ => {
                let (first, rest) = values.split_at(values.len() / 2);
                let (first, rest) = (self.tree(op, first, width), self.tree(op, rest, width));
                self.binary(op, first, rest)
            }
        }
    }

    /// `value`, cut or extended by `extension`.
    pub fn resize(&mut self, value: Value, width: u32, extension: Op) -> Value {
        let cuts = width < self.width(value);
        self.op(if cuts { Op::Slice(0) } else { extension }, width, &[value])
    }

    pub fn width(&self, value: Value) -> u32 {
        self.function.width(value)
    }

    pub fn constant_of(&self, value: Value) -> Option<u128> {
        self.function.as_const(value)
    }

    pub fn range(&self, value: Value) -> Interval {
        match (&self.ranges, self.constant_of(value)) {
            (Some(ranges), _) => ranges.at(&self.function, value, self.block),
            (None, Some(bits)) => Interval::constant(bits, self.width(value)),
            (None, None) => Interval::full(self.width(value)),
        }
    }

    pub fn affine(&self, value: Value) -> Affine {
        Affine::of(&self.function, value, &|part| self.range(part))
    }

    /// Computes, before an exit, what a sum will be once the exit is taken.
    pub fn sum_on_exit(&mut self, sum: &Affine, from: Block, exit: usize) -> Value {
        let exit = &self.source.function.blocks[from].exits[exit];
        let mut sum = sum.clone();
        if let Target::Block(next) = exit.target {
            let params = &self.source.function.blocks[next].params;
            for (value, _) in &mut sum.terms {
                *value = params
                    .iter()
                    .position(|p| p == value)
                    .map_or(*value, |at| exit.args[at]);
            }
        }
        // What was shared in blocks built since may not be available here.
        self.forget_shared();
        self.block = from;
        self.sum(&sum)
    }

    /// Computes a sum.
    pub fn sum(&mut self, sum: &Affine) -> Value {
        let mut total = self.constant(0, sum.width);
        for &(value, factor) in &sum.terms {
            let value = self.resize(self.now(value), sum.width, Op::Zext);
            let (op, factor) = match signed(factor, sum.width) {
                ..0 => (Op::Sub, factor.wrapping_neg()),
                _ => (Op::Add, factor),
            };
            let term = self.with_constant(Op::Mul, value, factor);
            total = self.binary(op, total, term);
        }
        self.with_constant(Op::Add, total, sum.constant)
    }
}

/// Writes a template exactly as it is, so that the checker meets the same terms.
pub struct Verbatim<'a, 'b>(pub &'a mut Edit<'b>);

impl Emit for Verbatim<'_, '_> {
    type Value = Value;

    fn constant(&mut self, bits: u128, width: u32) -> Value {
        self.0.constant(bits, width)
    }

    fn op(&mut self, op: Op, width: u32, operands: &[Value]) -> Value {
        self.0.append(Def::Op(op, operands.to_vec()), width)
    }
}
