//! Ends inference: gives literals their default types, and settles all that was pending.

use rustc_hash::FxHashMap;

use super::captures::Handling;
use super::operator::{Overload, is_comparison, overloads, unary_overload};
use super::{Closure, Infer, Pending, Typed};
use crate::front::tree::*;
use crate::front::ty::holds;
use crate::front::types::items::Calling;
use crate::front::types::traits::Class;
use crate::front::types::walk::{Walk, each_binding};
use crate::front::types::{Res, errors};

pub struct Finish<'i, 'a, 't> {
    pub(super) infer: &'i mut Infer<'a, 't>,
    resolved: FxHashMap<Ty, Ty>,
    pub closures: Vec<Option<Closure>>,
    /// How other closures take those that are finished, by their types.
    pub handling: FxHashMap<Ty, Handling>,
}

impl Infer<'_, '_> {
    pub(super) fn finish(&mut self, mut typed: Typed) -> Res<Typed> {
        self.fall_back();
        if !self.solver.errors.is_empty() {
            return Err(Vec::new());
        }
        let closures = self.solver.closures.iter().map(|_| None).collect();
        let mut locals = std::mem::take(&mut self.locals);
        let mut finish = Finish {
            infer: self,
            resolved: FxHashMap::default(),
            closures,
            handling: FxHashMap::default(),
        };
        for local in &mut locals {
            finish.infer.pos = local.pos;
            finish.ty(&mut local.ty);
        }
        finish.infer.locals = locals;
        finish.body(&mut typed.body);
        typed.hidden.iter_mut().for_each(|ty| finish.ty(ty));
        typed.closures = finish
            .closures
            .into_iter()
            .collect::<Option<_>>()
            .ok_or(Vec::new())?;
        typed.body.locals = std::mem::take(&mut self.locals);
        Ok(typed)
    }

    fn fall_back(&mut self) {
        self.solver.solve();
        for (ty, class) in self.solver.table.open_literals() {
            let default = if class == Class::Float {
                Ty::new(TyKind::Float(64))
            } else {
                Ty::int(IntTy::new(32, true))
            };
            self.solver.table.unify(&ty, &default);
        }
        self.solver.solve();
        for ty in std::mem::take(&mut self.diverging) {
            if self.solver.table.is_unknown(&ty) {
                self.solver.table.unify(&ty, &Ty::unit());
            }
        }
        self.solver.solve();
    }
}

impl Walk for Finish<'_, '_, '_> {
    fn ty(&mut self, ty: &mut Ty) {
        if !ty.holds(holds::VAR | holds::ERROR) {
            return;
        }
        let table = &self.infer.solver.table;
        *ty = self
            .resolved
            .entry(ty.clone())
            .or_insert_with(|| table.resolve(ty))
            .clone();
        if ty.holds(holds::VAR | holds::ERROR) && self.infer.solver.errors.is_empty() {
            self.infer.failed(self.infer.invalid(format!(
                "the type `{}` can't be inferred",
                self.infer.show(ty)
            )));
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        self.place(expr, false);
    }

    fn scrutinee(&mut self, place: &mut Expr, patterns: &mut [&mut Pat]) {
        let mut mutable = false;
        for pattern in patterns {
            each_binding(pattern, &mut |binding| {
                if let PatKind::Bind {
                    local,
                    by_ref: true,
                    ..
                } = binding.kind
                {
                    mutable |= self.infer.locals[local].ty.is_mutable_reference();
                }
            });
        }
        self.place(place, mutable);
    }
}

impl Finish<'_, '_, '_> {
    /// `mutable` says that the expression is a place that is changed or borrowed mutably.
    fn place(&mut self, expr: &mut Expr, mutable: bool) {
        self.infer.pos = expr.pos;
        self.ty(&mut expr.ty);
        match &mut expr.kind {
            ExprKind::Int(value) => {
                *value = expr.ty.as_int().map_or(*value, |int| int.truncate(*value))
            }
            ExprKind::Field(base, _) => self.place(base, mutable),
            ExprKind::Deref(base) => {
                self.ty(&mut base.ty);
                self.place(base, mutable && base.ty.is_mutable_reference());
            }
            ExprKind::Index(base, index) => {
                self.place(base, mutable);
                self.expr(index);
            }
            ExprKind::Ref(place) => self.place(place, expr.ty.is_mutable_reference()),
            ExprKind::Assign { place, value, .. } => {
                self.place(place, true);
                self.expr(value);
            }
            ExprKind::Cast(operand) => {
                self.expr(operand);
                self.check_cast(&operand.ty, &expr.ty);
            }
            ExprKind::CallPtr(callee, args) => {
                self.callee(callee);
                self.exprs(args);
            }
            ExprKind::Pending(n, operands) => {
                let pending = self.infer.pending[*n as usize].clone();
                let operands = std::mem::take(operands);
                match self.settle(pending, operands, expr, mutable) {
                    Ok(kind) => expr.kind = kind,
                    Err(found) => drop(self.infer.failed(found)),
                }
            }
            _ => self.expr_parts(expr),
        }
    }

    /// A value that is called, and so is borrowed, borrowed mutably or used up.
    fn callee(&mut self, callee: &mut Expr) {
        self.ty(&mut callee.ty);
        let mut called = callee.ty.clone();
        while let TyKind::Ref(target, true) = called.clone().kind() {
            called = target.clone();
        }
        let calling = self.infer.solver.calling(&called);
        let is_closure = matches!(called.kind(), TyKind::Closure(..));
        if calling.is_none() && is_closure && self.infer.has_mutable_overload(callee) {
            self.infer.failed(errors::refused(
            callee.pos,
            "whether this call takes `deref_mut` or `index_mut` depends on whether the closure is `Fn`, which the compiler does not work out",
            "borrow the closure first, as in `(&mut *wrapper)(..)` or `(&*wrapper)(..)`",
        ));
        }
        self.place(callee, calling == Some(Calling::Mutable));
        if calling == Some(Calling::Once) {
            *callee = callee.take().copied();
        }
    }

    fn check_cast(&mut self, from: &Ty, to: &Ty) {
        let is_enum = matches!(from.kind(), TyKind::Adt(..)) && to.as_int().is_some();
        if matches!(from.kind(), TyKind::FnDef(..) | TyKind::FnPtr(_)) {
            self.infer.failed(errors::refused(
                self.infer.pos,
                "a function has no address in hardware",
                "use an enum to tell functions apart",
            ));
        } else if !(is_enum
            || from.is_scalar() && to.is_scalar()
            || matches!(from.kind(), TyKind::Never))
        {
            self.infer.failed(self.infer.invalid(format!(
                "`{}` can't be cast to `{}`",
                self.infer.show(from),
                self.infer.show(to)
            )));
        }
    }

    fn settle(
        &mut self,
        pending: Pending,
        mut operands: Vec<Expr>,
        whole: &Expr,
        mutable: bool,
    ) -> Res<ExprKind> {
        let changes_first = matches!(pending, Pending::Assign(_))
            || mutable && matches!(pending, Pending::Deref | Pending::Index);
        if !matches!(pending, Pending::Pointer) {
            for (at, operand) in operands.iter_mut().enumerate() {
                self.place(operand, changes_first && at == 0);
            }
        }
        self.infer.pos = whole.pos;
        let on_scalars = operands.iter().all(|operand| operand.ty.is_scalar());
        Ok(match pending {
            Pending::Float(digits) if *whole.ty.kind() == TyKind::Float(32) => {
                ExprKind::Float(digits.parse::<f32>().unwrap_or(0.0).into())
            }
            Pending::Float(digits) => ExprKind::Float(digits.parse().unwrap_or(0.0)),
            Pending::ConstParam => ExprKind::Pending(0, operands),
            Pending::Closure(open) => self.closure(open, operands.remove(0))?,
            Pending::Pointer => self.pointer(operands.remove(0), &whole.ty)?,
            Pending::Unary(op) if on_scalars => ExprKind::Unary(op, Box::new(operands.remove(0))),
            Pending::Unary(op) => self.overloaded(unary_overload(op), operands, &[])?,
            Pending::Binary(op) | Pending::Assign(op) if on_scalars => {
                self.infer
                    .builtin(op, changes_first, operands.remove(0), operands.remove(0))
                    .kind
            }
            Pending::Binary(op) => self.overloaded(
                overloads(op)[0],
                operands,
                if is_comparison(op) {
                    &[false, false]
                } else {
                    &[]
                },
            )?,
            Pending::Assign(op) => self.overloaded(overloads(op)[1], operands, &[true])?,
            Pending::Deref | Pending::Index => {
                let overload = match (operands.len(), mutable) {
                    (1, false) => ("ops::Deref", "deref"),
                    (1, true) => ("ops::DerefMut", "deref_mut"),
                    (_, false) => ("ops::Index", "index"),
                    (_, true) => ("ops::IndexMut", "index_mut"),
                };
                let call = self.overloaded(overload, operands, &[mutable])?;
                ExprKind::Deref(Box::new(
                    self.infer
                        .node(call, Ty::reference(whole.ty.clone(), mutable)),
                ))
            }
        })
    }

    /// A call of an operator's trait. The first operands are borrowed, mutably or not.
    fn overloaded(
        &self,
        (path, method): Overload,
        operands: Vec<Expr>,
        borrows: &[bool],
    ) -> Res<ExprKind> {
        let types: Vec<Ty> = operands.iter().map(|operand| operand.ty.clone()).collect();
        let operands =
            operands
                .into_iter()
                .enumerate()
                .map(|(at, operand)| match borrows.get(at) {
                    Some(&mutable) => operand.borrowed(mutable),
                    None => operand,
                });
        Ok(ExprKind::Call(
            self.infer.lang_method(path, method, &types)?,
            operands.collect(),
        ))
    }

    fn pointer(&mut self, mut function: Expr, ty: &Ty) -> Res<ExprKind> {
        self.expr(&mut function);
        let pointer = ExprKind::FnPtr(Instance::of(&function.ty).ok_or_else(Vec::new)?);
        if matches!(function.kind, ExprKind::Tuple(_)) {
            return Ok(pointer);
        }
        let value = self.infer.node(pointer, ty.clone());
        Ok(ExprKind::block(vec![Stmt::Expr(function)], Some(value)))
    }
}
