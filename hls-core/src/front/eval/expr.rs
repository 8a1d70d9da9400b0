//! Expressions, statements and branches.

use super::flow::{Join, reached};
use super::value::{Pointer, Root, SELECTOR_WIDTH, Step, tag_width};
use super::{Evaluator, Res, Stop, Val, Wire};
use crate::front::tree::{Arm, BinOp, Expr, ExprKind, Label, Pat, Stmt};

impl Evaluator<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Res<Val> {
        self.steps += 1;
        match &expr.kind {
            ExprKind::Local(local) => {
                let slot = self.slot(*local)?;
                match self.slots.get(slot) {
                    Val::Bits(wire) => Ok(Val::Bits(*wire)),
                    value => self.duplicate(value.clone()),
                }
            }
            ExprKind::Int(bits) => Ok(Val::Bits(Wire::Const(*bits, self.scalar(&expr.ty)?.0))),
            ExprKind::Binary(op, left, right) => {
                let (a, b) = (self.value(left)?, self.value(right)?);
                self.at(expr.pos);
                self.binary(*op, &a, &b, &left.ty, &right.ty)
            }
            ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Deref(_) | ExprKind::Const(_) => {
                if let Some(value) = self.plain(expr) {
                    return self.duplicate(value.clone());
                }
                let pointer = self.place(expr, false)?;
                self.at(expr.pos);
                self.read(&pointer, &expr.ty)
            }
            ExprKind::Assign { op, place, value } => self.assign(expr, *op, place, value),
            ExprKind::Block {
                label: None,
                stmts,
                value,
            } => self.block(stmts, value.as_deref()),
            ExprKind::Call(instance, args) => self.call(expr, instance, args),
            ExprKind::Block { .. } | ExprKind::If(..) | ExprKind::Match(..) => {
                let out = self.open_join();
                self.tail(expr, out)?;
                self.at(expr.pos);
                self.land(out)
            }
            ExprKind::Cast(operand) => {
                let value = self.value(operand)?;
                self.at(expr.pos);
                self.cast(&value, &operand.ty, &expr.ty)
            }
            ExprKind::Ref(place) => {
                let mutable = expr.ty.is_mutable_reference();
                Ok(Val::reference(self.place(place, mutable)?))
            }
            _ => self.other_value(expr),
        }
    }

    /// Apart from `value`, to keep its stack frame small.
    fn other_value(&mut self, expr: &Expr) -> Res<Val> {
        self.at(expr.pos);
        match &expr.kind {
            ExprKind::Float(value) => Ok(Val::float(*value)),
            ExprKind::Str(text) => Ok(super::intrinsics::string(text)),
            ExprKind::FnPtr(instance) => {
                let known = self.functions.iter().position(|f| f == instance);
                let index = known.unwrap_or_else(|| {
                    self.functions.push(instance.clone());
                    self.functions.len() - 1
                });
                Ok(Val::variant(index, SELECTOR_WIDTH, Val::Unit))
            }
            ExprKind::Tuple(members) => Ok(Val::record(self.values(members)?)),
            ExprKind::Array(items) => {
                let items = self.values(items)?;
                Ok(Val::array(self.array_type(&expr.ty)?.0, items))
            }
            ExprKind::Repeat(item) => {
                let item = self.value(item)?;
                self.at(expr.pos);
                self.repeat(item, &expr.ty)
            }
            ExprKind::Adt {
                variant,
                fields,
                base,
            } => self.construct(expr, *variant, fields, base.as_deref()),
            ExprKind::Unsize(array) => {
                let value = self.value(array)?;
                let len = self.array_type(self.referent(&array.ty)?)?.1;
                let pointer = self.pointer(value)?;
                let slice = self.subslice(pointer, Wire::usize(0), Wire::usize(len));
                Ok(Val::reference(slice))
            }
            ExprKind::Unary(op, operand) => self.unary(expr, *op, operand),
            ExprKind::And(left, right) => self.lazy(left, right, false),
            ExprKind::Or(left, right) => self.lazy(left, right, true),
            ExprKind::CallPtr(callee, args) => self.call_pointer(expr, callee, args),
            ExprKind::Loop(label, body) => self.plain_loop(expr, *label, None, body),
            ExprKind::While {
                label,
                condition,
                body,
            } => self.plain_loop(expr, *label, Some(condition), body),
            ExprKind::For { .. } => self.for_loop(expr),
            ExprKind::Break(label, value) => self.leave(self.label(*label)?.0, value.as_deref()),
            ExprKind::Continue(label) => self.leave(self.label(*label)?.1, None),
            ExprKind::Return(value) => self.leave(self.frames[self.frame].out, Some(value)),
            ExprKind::Panic(message) => Err(self.panic(message)),
            ExprKind::DebugOnly(inner) if self.checks_overflow() => {
                self.in_debug(|this| this.value(inner))
            }
            ExprKind::DebugOnly(_) => Ok(Val::Unit),
            _ => Err(self.invalid("has an expression that is out of place")),
        }
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Res<Vec<Val>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.value(expr)?);
        }
        Ok(values)
    }

    fn leave(&mut self, to: Join, value: Option<&Expr>) -> Res<Val> {
        match value {
            Some(value) => self.tail(value, to)?,
            None => self.deliver(to, Ok(Val::Unit))?,
        }
        Err(Stop::Diverged)
    }

    fn construct(
        &mut self,
        expr: &Expr,
        variant: usize,
        given: &[(usize, Expr)],
        base: Option<&Expr>,
    ) -> Res<Val> {
        let adt = self.adt(&expr.ty)?;
        let declared = &adt.variants[variant].fields;
        let mut fields = vec![Val::Undefined; declared.len()];
        for (index, field) in given {
            fields[*index] = self.value(field)?;
        }
        if let Some(base) = base {
            let base = self.place(base, false)?;
            for (index, (_, ty)) in declared.iter().enumerate() {
                if given.iter().all(|(other, _)| *other != index) {
                    fields[index] = self.read(&base.clone().then(Step::Field(index)), ty)?;
                }
            }
        }
        Ok(match adt.is_enum {
            true => Val::variant(variant, tag_width(adt.variants.len()), Val::record(fields)),
            false => Val::record(fields),
        })
    }

    fn assign(&mut self, expr: &Expr, op: Option<BinOp>, place: &Expr, from: &Expr) -> Res<Val> {
        let mut value = self.value(from)?;
        if let ExprKind::Local(local) = place.kind
            && let slot = self.slot(local)?
            && let old @ (Val::Bits(_) | Val::Float(_)) = self.slots.get(slot)
        {
            if let Some(op) = op {
                let old = old.clone();
                self.at(expr.pos);
                value = self.binary(op, &old, &value, &place.ty, &from.ty)?;
            }
            self.set_local(local, value)?;
            return Ok(Val::Unit);
        }
        let pointer = self.place(place, true)?;
        self.at(expr.pos);
        if let Some(op) = op {
            let old = self.read(&pointer, &place.ty)?;
            value = self.binary(op, &old, &value, &place.ty, &from.ty)?;
        }
        self.write(&pointer, &value, &place.ty)?;
        Ok(Val::Unit)
    }

    /// `left || right` if `decisive`, else `left && right`.
    fn lazy(&mut self, left: &Expr, right: &Expr, decisive: bool) -> Res<Val> {
        let (out, early) = (self.join(), self.join());
        let left = self.value(left)?;
        let left = self.bits(&left, 1)?;
        let go_on = self.build.xor(left, Wire::bool(decisive));
        let value = self.require(go_on, early).and_then(|()| self.value(right));
        self.deliver(out, value)?;
        let value = self.land(early).map(|_| Val::bool(decisive));
        self.deliver(out, value)?;
        self.land(out)
    }

    fn block(&mut self, stmts: &[Stmt], value: Option<&Expr>) -> Res<Val> {
        let base = self.slots.len();
        self.statements(stmts)?;
        let top = self.slots.len();
        let value = value.map_or(Ok(Val::Unit), |value| self.value(value))?;
        if self.slots.len() == top || matches!(value, Val::Unit | Val::Bits(_)) {
            self.slots.truncate(base);
        } else {
            // The value may refer to temporaries, which outlive the block's variables.
            for slot in base..top {
                self.slots.set(slot, Val::Undefined);
            }
        }
        Ok(value)
    }

    fn statements(&mut self, stmts: &[Stmt]) -> Res<()> {
        for stmt in stmts {
            match stmt {
                Stmt::Expr(expr) => {
                    let height = self.slots.len();
                    self.value(expr)?;
                    self.slots.truncate(height);
                }
                Stmt::Let {
                    pat,
                    value,
                    otherwise,
                } => self.let_statement(pat, value.as_ref(), otherwise.as_ref())?,
            }
        }
        Ok(())
    }

    fn let_statement(&mut self, pat: &Pat, value: Option<&Expr>, other: Option<&Expr>) -> Res<()> {
        self.declare(pat);
        let Some(value) = value else { return Ok(()) };
        let simple = other.is_none() && super::pattern::only_moves(pat);
        self.extend_temporaries(value, !simple);
        let height = self.slots.len();
        if simple && (!value.is_place() || super::pattern::is_name(pat)) {
            let value = self.value(value)?;
            self.bind(pat, value)?;
            self.slots.truncate(height);
            return Ok(());
        }
        let (matched, failed) = (self.join(), self.join());
        self.match_into(pat, value, matched, failed)?;
        if reached(self.land(failed))?.is_some()
            && let Some(other) = other
        {
            reached(self.value(other))?;
        }
        self.land(matched).map(drop)
    }

    /// Evaluates `expr`, and ends all of its paths with a jump to `out`.
    pub(super) fn tail(&mut self, expr: &Expr, out: Join) -> Res<()> {
        let result = match &expr.kind {
            ExprKind::Block {
                label,
                stmts,
                value,
            } if out.ends_scope() || label.is_some() => {
                self.tail_block(*label, stmts, value.as_deref(), out)
            }
            ExprKind::If(condition, then, otherwise) => {
                self.branch(condition, then, otherwise.as_deref(), out)
            }
            ExprKind::Match(scrutinee, arms) => self.match_arms(scrutinee, arms, out),
            ExprKind::Call(instance, args) => self.values(args).and_then(|args| {
                self.at(expr.pos);
                self.invoke(expr, instance, args, out)
            }),
            _ => {
                let value = self.value(expr);
                return self.deliver(out, value);
            }
        };
        match result {
            Err(Stop::Diverged) => Ok(()),
            other => other,
        }
    }

    fn tail_block(
        &mut self,
        label: Option<Label>,
        stmts: &[Stmt],
        value: Option<&Expr>,
        out: Join,
    ) -> Res<()> {
        let out = self.scoped(out);
        if let Some(label) = label {
            self.set_label(label, out, out);
        }
        self.statements(stmts)?;
        self.leave(out, value).map(drop)
    }

    fn branch(&mut self, test: &Expr, then: &Expr, other: Option<&Expr>, out: Join) -> Res<()> {
        let (out, failed) = (self.scoped(out), self.join());
        match self.condition(test, failed) {
            Ok(()) => self.tail(then, out)?,
            Err(Stop::Diverged) => {}
            failure => return failure,
        }
        self.land(failed)?;
        self.leave(out, other).map(drop)
    }

    /// Goes on where `expr` is true, with its bindings in scope.
    pub(super) fn condition(&mut self, expr: &Expr, failed: Join) -> Res<()> {
        match &expr.kind {
            ExprKind::And(left, right) => {
                self.condition(left, failed)?;
                self.condition(right, failed)
            }
            ExprKind::Or(left, right) => {
                let (passed, next) = (self.join(), self.join());
                let first = self.condition(left, next);
                self.deliver(passed, first.map(|()| Val::Unit))?;
                let second = self.land(next).and_then(|_| self.condition(right, failed));
                self.deliver(passed, second.map(|()| Val::Unit))?;
                self.land(passed).map(drop)
            }
            ExprKind::Let(pat, scrutinee) => {
                self.declare(pat);
                let matched = self.open_join();
                self.match_into(pat, scrutinee, matched, failed)?;
                self.land(matched).map(drop)
            }
            ExprKind::Call(..) | ExprKind::Match(..) => {
                let (passed, out) = (self.join(), self.join());
                self.tail(expr, out)?;
                self.land_by_case(out, &mut |this, value| {
                    this.test(expr, &value, failed)?;
                    Err(this.jump(passed, Val::Unit))
                })?;
                self.land(passed).map(drop)
            }
            _ => {
                let value = self.value(expr)?;
                self.test(expr, &value, failed)
            }
        }
    }

    fn test(&mut self, expr: &Expr, value: &Val, failed: Join) -> Res<()> {
        self.at(expr.pos);
        let holds = self.bits(value, 1)?;
        self.require(holds, failed)
    }

    /// Gives `then` the place to match: once, or for a call once for each known variant.
    fn scrutinise(
        &mut self,
        expr: &Expr,
        mutable: bool,
        then: &mut dyn FnMut(&mut Self, Pointer) -> Res<()>,
    ) -> Res<()> {
        if !matches!(expr.kind, ExprKind::Call(..)) {
            let result = self.place(expr, mutable).and_then(|at| then(self, at));
            return reached(result).map(drop);
        }
        let out = self.open_join();
        self.tail(expr, out)?;
        self.land_by_case(out, &mut |this, value| {
            let slot = this.temporary(expr, value);
            then(this, Pointer::to(Root::Slot(slot)))
        })
    }

    fn match_into(&mut self, pat: &Pat, expr: &Expr, matched: Join, failed: Join) -> Res<()> {
        self.scrutinise(expr, self.binds_mutably(pat), &mut |this, place| {
            this.pattern(pat, &place, failed)?;
            Err(this.jump(matched, Val::Unit))
        })
    }

    fn match_arms(&mut self, scrutinee: &Expr, arms: &[Arm], out: Join) -> Res<()> {
        if matches!(scrutinee.kind, ExprKind::Call(..))
            && scrutinee.ty.as_int().is_none()
            && arms.iter().all(|arm| arm.guard.is_none())
        {
            return self.match_by_case(scrutinee, arms, out);
        }
        let mutable = arms.iter().any(|arm| self.binds_mutably(&arm.pat));
        let place = self.place(scrutinee, mutable)?;
        let out = self.scoped(out);
        for arm in arms {
            let failed = self.join();
            self.declare(&arm.pat);
            let guard = arm.guard.as_ref();
            if reached(self.guarded_pattern(&arm.pat, guard, &place, failed))?.is_some() {
                self.tail(&arm.value, out)?;
            }
            self.land(failed)?;
        }
        Ok(())
    }

    /// Sends each outcome of a call straight to its arm.
    fn match_by_case(&mut self, call: &Expr, arms: &[Arm], out: Join) -> Res<()> {
        let entries: Vec<Join> = arms.iter().map(|_| self.open_join()).collect();
        let mut exit = out;
        self.scrutinise(call, true, &mut |this, place| {
            exit = this.scoped(exit);
            for (arm, &entry) in arms.iter().zip(&entries) {
                let failed = this.join();
                this.declare(&arm.pat);
                let matched = this.pattern(&arm.pat, &place, failed);
                this.deliver(entry, matched.map(|()| Val::Unit))?;
                this.land(failed)?;
            }
            Ok(())
        })?;
        for (arm, &entry) in arms.iter().zip(&entries) {
            if reached(self.land(entry))?.is_some() {
                self.tail(&arm.value, exit)?;
            }
        }
        Ok(())
    }
}
