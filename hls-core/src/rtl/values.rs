//! The datapath: the logic that shows a value to the token in a state.

use super::{Builder, Expr};
use crate::ir::{Def, Op, State, Value};

impl Builder<'_> {
    pub(super) fn value(&mut self, state: State, value: Value) -> Expr {
        let data = &self.function.values[value];
        if let Def::Const(bits) = data.def {
            return Expr::Const(bits, data.width);
        }
        if let Some(known) = self.values.get(&(state, value)) {
            return known.clone();
        }
        let (block, cycle) = self.place_of(state);
        let fresh = self.machine.home(value) == Some(block) && cycle <= self.machine.birth(value);
        let made = match data.def {
            Def::Arg(field) if cycle <= self.machine.birth(value) => {
                let (role, low, width) = self.arguments[field as usize];
                Expr::Bits(self.ports[&role], low, width)
            }
            Def::Op(op, ref operands) if fresh || self.is_wiring(op, operands) => {
                self.operation(state, value, op, operands)
            }
            Def::Load { guard, .. } if fresh => {
                let mut word = self.loaded(state, value);
                if !self.module.witness.unmasked.contains(&value) {
                    word = Expr::mux(self.value(state, guard), word, Expr::Const(0, data.width));
                }
                self.named(state, value, word)
            }
            Def::Param if fresh && self.machine.interval(block).is_some() => {
                self.received(state, value)
            }
            _ => self.stored(state, value),
        };
        self.values.insert((state, value), made.clone());
        made
    }

    /// Whether to repeat the operation wherever it is read. A register after an extension would
    /// be wider, and would hide from synthesis how narrow a multiplier can be.
    fn is_wiring(&self, op: Op, operands: &[Value]) -> bool {
        match op {
            Op::Zext | Op::Sext => true,
            Op::Slice(_) => match self.function.def(operands[0]) {
                Def::Op(inner, below) => self.is_wiring(*inner, below),
                Def::Arg(_) => self.machine.birth(operands[0]) == u32::MAX,
                _ => false,
            },
            _ => false,
        }
    }

    /// The user's name for a value, or its number.
    pub(super) fn value_name(&self, value: Value) -> String {
        let data = &self.function.values[value];
        match (&data.name, &data.def) {
            (Some(name), _) => name.to_string(),
            (None, Def::Arg(field)) => self.name(self.ports[&self.arguments[*field as usize].0]),
            (None, _) => format!("t{}", value.index()),
        }
    }

    /// `logic` as a wire that is named after `value`.
    pub(super) fn named(&mut self, state: State, value: Value, logic: Expr) -> Expr {
        let (data, next) = (&self.function.values[value], self.module.signals.next_idx());
        if data.name.is_none() && matches!(logic, Expr::Op(..)) {
            self.nameless.insert(next);
        }
        self.wire(state.index(), &self.value_name(value), logic, data.pos)
    }

    fn operation(&mut self, state: State, value: Value, op: Op, operands: &[Value]) -> Expr {
        if let Some(result) = self.shared(value) {
            return result;
        }
        let width = self.function.width(value);
        let mut inputs: Vec<Expr> = operands.iter().map(|&v| self.value(state, v)).collect();
        let rewired = |input: &Expr| match op {
            Op::Slice(low) => input.slice(low.into(), width),
            _ => input.extend(op, width),
        };
        match op {
            Op::Slice(_) | Op::Zext | Op::Sext => rewired(&inputs[0]).unwrap_or_else(|| {
                let input = self.named(state, operands[0], inputs.remove(0));
                rewired(&input).expect("a wire can be cut and extended")
            }),
            Op::Not if width == 1 => !inputs.remove(0),
            _ => self.named(state, value, Expr::Op(op, width, inputs)),
        }
    }

    /// A parameter of a pipeline, in the first cycle in which its token may read it.
    fn received(&mut self, state: State, param: Value) -> Expr {
        let (block, index) = (self.place_of(state).0, self.positions[param]);
        if !self.machine.is_bypass(block, index) {
            return self.mailbox(param, state);
        }
        let older = self
            .machine
            .state(block, self.machine.handover(block, index));
        let handed = self.value(older, self.machine.exit(older, 0).args[index]);
        let waiting = match self.machine.constant_start(block, index) {
            Some(constant) => self.value(state, constant),
            None => self.mailbox(param, state),
        };
        let logic = Expr::mux(self.control.present[older].clone(), handed, waiting);
        self.named(state, param, logic)
    }
}
