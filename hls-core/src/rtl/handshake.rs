//! The ports that start and end a call, and its results.

use super::{Arm, Builder, Expr};
use crate::diagnostic::Pos;
use crate::ir::{self, Def, Op, PANIC_WIDTH, Role, START, State, Target, Value};
use crate::options::Calls;
use std::collections::BTreeSet;

impl Builder<'_> {
    pub(super) fn connect_handshake(&mut self) {
        let section = self.section("Handshake and results".into(), Pos::default());
        let endings = self.machine.endings();
        if self.function.interface.calls != Calls::Combinational {
            self.connect_protocol(section, &endings);
        }
        let (mut codes, mut returns, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        for &(state, index) in &endings {
            let exit = self.machine.exit(state, index);
            let value = if exit.target == Target::Panic {
                failures.push(exit.args[0]);
                self.value(state, exit.args[0])
            } else {
                returns.push((state, index));
                Expr::Const(0, PANIC_WIDTH)
            };
            codes.push(self.exit_arm(state, index, value));
        }
        self.output(section, Role::Panic, 0, self.choose(PANIC_WIDTH, &codes));
        let fields = ir::field_places(self.function, false);
        for (field, (role, low, width)) in fields.into_iter().enumerate() {
            let mut arms = Vec::new();
            for &(state, index) in &returns {
                let value = self.value(state, self.machine.exit(state, index).args[field]);
                arms.push(self.exit_arm(state, index, value));
            }
            self.output(section, role, low, self.choose(width, &arms));
        }
        self.list_checks(failures);
    }

    fn exit_arm(&self, state: State, exit: usize, value: Expr) -> Arm {
        Arm {
            state,
            only_if: self.singled_out(state, exit),
            value,
        }
    }

    fn connect_protocol(&mut self, section: usize, endings: &[(State, usize)]) {
        let running = !self.port(Role::Reset);
        let done = running.clone() & self.any_taken(endings);
        let present = &self.control.present;
        let (ready, empty) = match self.function.interface.calls {
            Calls::Every(cycles) => (
                running & present[cycles as usize - 1].clone(),
                !Expr::any(present.raw[1..].iter().cloned()),
            ),
            _ => (self.port(Role::Done), present[START].clone()),
        };
        self.output(section, Role::Done, 0, done);
        self.output(section, Role::Ready, 0, ready);
        self.output(section, Role::Idle, 0, empty & !self.port(Role::Start));
    }

    /// Notes the checks whose numbers these values may be.
    fn list_checks(&mut self, mut work: Vec<Value>) {
        let function = self.function;
        let (mut seen, mut numbers) = (BTreeSet::new(), BTreeSet::new());
        while let Some(value) = work.pop() {
            match function.def(value) {
                _ if !seen.insert(value) => {}
                Def::Const(number) => drop(numbers.insert(*number as usize)),
                Def::Op(Op::Mux, operands) => work.extend(&operands[1..]),
                Def::Op(Op::Zext | Op::Slice(0), operands) => work.extend(operands),
                Def::Param => {
                    let incoming = function.incoming(&self.machine.cfg, self.home(value), value);
                    work.extend(incoming.map(|(_, arg)| arg));
                }
                _ => {
                    numbers.extend(1..=function.checks.len());
                    break;
                }
            }
        }
        let check =
            |number: usize| Some((number, function.checks.get(number.checked_sub(1)?)?.clone()));
        self.module.checks = numbers.into_iter().filter_map(check).collect();
    }
}
