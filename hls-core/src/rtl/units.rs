//! Operators that several operations take turns on.

use super::{Arm, Builder, Expr, Signal, TRUE};
use crate::diagnostic::Pos;
use crate::ir::{Def, Op, Unit, Value, bits_for, signed};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

struct Operator {
    op: Op,
    result: Signal,
    /// For each operand, what the sharers so far pass.
    inputs: Vec<Vec<Arm>>,
}

#[derive(Default)]
pub(super) struct Units {
    all: Vec<Operator>,
    of_value: FxHashMap<Value, usize>,
    /// Sharers whose operands are still to be made.
    wanted: Vec<Value>,
}

impl Builder<'_> {
    pub(super) fn declare_units(&mut self) {
        let mut sharers: BTreeMap<(Unit, Op), Vec<Value>> = BTreeMap::new();
        for value in self.function.instructions(&self.machine.cfg.order) {
            if let Some(unit) = self.machine.schedule.slots[value].unit
                && let Def::Op(op, _) = *self.function.def(value)
                && !matches!(
                    op,
                    Op::Not | Op::Zext | Op::Sext | Op::Slice(_) | Op::Concat
                )
            {
                sharers.entry((unit, op)).or_default().push(value);
            }
        }
        for ((_, op), values) in sharers.into_iter().filter(|(_, values)| values.len() > 1) {
            let width = values
                .iter()
                .map(|&v| self.function.width(v))
                .fold(1, u32::max);
            let result = self.signal(&format!("shared_{op:?}").to_lowercase(), width, false);
            let index = self.units.all.len();
            self.units
                .of_value
                .extend(values.iter().map(|&value| (value, index)));
            self.units.all.push(Operator {
                op,
                result,
                inputs: vec![Vec::new(); op.arity()],
            });
        }
    }

    /// The result of an operation, if it shares its operator.
    pub(super) fn shared(&mut self, value: Value) -> Option<Expr> {
        let result = self.units.all[*self.units.of_value.get(&value)?].result;
        let name = self.name(result);
        self.module.witness.shared.insert(value, name);
        self.units.wanted.push(value);
        Some(Expr::Bits(result, 0, self.function.width(value)))
    }

    /// Makes the logic that the operators take in, and says whether there was any to make.
    pub(super) fn feed_units(&mut self) -> bool {
        let any = !self.units.wanted.is_empty();
        while let Some(value) = self.units.wanted.pop() {
            let state = self
                .machine
                .state(self.home(value), self.machine.birth(value));
            let mut inputs = Vec::new();
            (self.function.def(value)).for_operands(|it| inputs.push(self.value(state, it)));
            let operator = &mut self.units.all[self.units.of_value[&value]];
            if operator.op.commutes() {
                orient(&operator.inputs, &mut inputs);
            }
            for (arms, value) in operator.inputs.iter_mut().zip(inputs) {
                arms.push(Arm {
                    state,
                    only_if: TRUE,
                    value,
                });
            }
        }
        any
    }

    pub(super) fn connect_units(&mut self) {
        for Operator { op, result, inputs } in std::mem::take(&mut self.units.all) {
            if inputs[0].is_empty() {
                continue;
            }
            let (name, width) = (self.name(result), self.read(result).width());
            let section = self.section(format!("Operator {name}"), Pos::default());

            let mut operands = Vec::new();
            for (index, mut arms) in inputs.into_iter().enumerate() {
                arms.sort_by_key(|arm| arm.state);
                let (extension, full) = operand_format(op, index, width, &arms);
                let (extension, narrow) = match op {
                    Op::Mul => factor_format(&arms, full),
                    _ => (extension, full),
                };
                let wish = format!("{name}_{}", ["a", "b", "c"][index]);
                for arm in &mut arms {
                    arm.value = self.fit(section, &wish, arm.value.clone(), extension, narrow);
                }
                let chosen = self.wire(section, &wish, self.choose(narrow, &arms), Pos::default());
                operands.push(self.fit(section, &wish, chosen, extension, full));
            }
            let logic = Expr::Op(op, width, operands);
            self.assign(section, result, 0, logic, Pos::default());
        }
    }

    /// `value` cut or extended to `width` bits.
    fn fit(&mut self, section: usize, wish: &str, value: Expr, extension: Op, width: u32) -> Expr {
        let fitted = |value: &Expr| match value.width() < width {
            true => value.extend(extension, width),
            false => value.slice(0, width),
        };
        fitted(&value).unwrap_or_else(|| {
            let wire = self.wire(section, wish, value, Pos::default());
            fitted(&wire).expect("a wire can be cut and extended")
        })
    }
}

/// Swaps two operands if that lets one use a multiplexer input that exists already.
fn orient(existing: &[Vec<Arm>], inputs: &mut [Expr]) {
    let has = |side: usize, input: &Expr| {
        existing[side]
            .iter()
            .rev()
            .take(16)
            .any(|arm| arm.value == *input)
    };
    let score = |a, b| u32::from(has(0, a)) + u32::from(has(1, b));
    if score(&inputs[1], &inputs[0]) > score(&inputs[0], &inputs[1]) {
        inputs.swap(0, 1);
    }
}

/// The extension and the width of one operand of an operator whose result has `width` bits.
fn operand_format(op: Op, index: usize, width: u32, arms: &[Arm]) -> (Op, u32) {
    let widest = arms.iter().map(|arm| arm.value.width()).fold(1, u32::max);
    match (op, index) {
        (Op::LtS, _) => (Op::Sext, widest),
        (Op::ShrS, 0) => (Op::Sext, width),
        (Op::Eq | Op::LtU, _) | (Op::Shl | Op::ShrU | Op::ShrS, 1) | (Op::Mux, 0) => {
            (Op::Zext, widest)
        }
        _ => (Op::Zext, width),
    }
}

/// The extension and the fewest bits from which all these factors can be had. Synthesis sees
/// that a multiplier is narrow only if the extension comes after the multiplexer.
fn factor_format(arms: &[Arm], full: u32) -> (Op, u32) {
    let (mut unsigned, mut with_sign) = (1, 1);
    for arm in arms {
        let width = arm.value.width();
        let (plain, extended) = match &arm.value {
            Expr::Const(bits, _) => {
                let number = signed(*bits, width);
                (
                    bits_for(*bits),
                    bits_for((number ^ (number >> 127)) as u128) + 1,
                )
            }
            Expr::Op(Op::Zext, _, core) => (core[0].width(), core[0].width() + 1),
            Expr::Op(Op::Sext, _, core) => (width, core[0].width()),
            _ => (width, width),
        };
        unsigned = plain.max(unsigned);
        with_sign = extended.min(width).max(with_sign);
    }
    match with_sign < unsigned {
        true => (Op::Sext, with_sign.min(full)),
        false => (Op::Zext, unsigned.min(full)),
    }
}
