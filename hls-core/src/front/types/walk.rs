//! Visits the direct parts of expressions and patterns.

use crate::diagnostic::Pos;
use crate::front::tree::{Args, Body, Expr, ExprKind, Instance, Pat, PatKind, Stmt, Ty};

/// A pass that changes a tree in place. By default it only descends.
pub trait Walk {
    fn expr(&mut self, expr: &mut Expr) {
        self.expr_parts(expr);
    }

    fn pat(&mut self, pat: &mut Pat) {
        self.pat_parts(pat);
    }

    fn ty(&mut self, _: &mut Ty) {}

    /// A place that patterns are matched against.
    fn scrutinee(&mut self, place: &mut Expr, _: &mut [&mut Pat]) {
        self.expr(place);
    }

    fn body(&mut self, body: &mut Body) {
        body.locals
            .iter_mut()
            .for_each(|local| self.ty(&mut local.ty));
        body.params.iter_mut().for_each(|param| self.pat(param));
        self.ty(&mut body.result);
        self.expr(&mut body.value);
    }

    fn instance(&mut self, instance: &mut Instance) {
        if !instance.args.is_empty() {
            let mut args = instance.args.to_vec();
            args.iter_mut().for_each(|arg| self.ty(arg));
            instance.args = args.into();
        }
    }

    fn exprs(&mut self, exprs: &mut [Expr]) {
        for expr in exprs {
            self.expr(expr);
        }
    }

    fn optional(&mut self, expr: Option<&mut Expr>) {
        if let Some(expr) = expr {
            self.expr(expr);
        }
    }

    fn expr_parts(&mut self, expr: &mut Expr) {
        use ExprKind::*;
        self.ty(&mut expr.ty);
        match &mut expr.kind {
            Int(_) | Float(_) | Str(_) | Local(_) | Continue(_) | Panic(_) => {}
            Const(instance) | FnPtr(instance) => self.instance(instance),
            Tuple(parts) | Array(parts) | Pending(_, parts) => self.exprs(parts),
            Repeat(only)
            | Field(only, _)
            | Deref(only)
            | Ref(only)
            | Unsize(only)
            | Unary(_, only)
            | Cast(only)
            | Loop(_, only)
            | Return(only)
            | DebugOnly(only) => self.expr(only),
            Index(first, second)
            | Binary(_, first, second)
            | And(first, second)
            | Or(first, second)
            | Assign {
                value: first,
                place: second,
                ..
            }
            | While {
                condition: first,
                body: second,
                ..
            } => {
                self.expr(first);
                self.expr(second);
            }
            Adt { fields, base, .. } => {
                fields.iter_mut().for_each(|(_, field)| self.expr(field));
                self.optional(base.as_deref_mut());
            }
            Call(instance, args) => {
                self.instance(instance);
                self.exprs(args);
            }
            CallPtr(callee, args) => {
                self.expr(callee);
                self.exprs(args);
            }
            Block { stmts, value, .. } => {
                stmts.iter_mut().for_each(|stmt| self.stmt(stmt));
                self.optional(value.as_deref_mut());
            }
            If(condition, then, otherwise) => {
                self.expr(condition);
                self.expr(then);
                self.optional(otherwise.as_deref_mut());
            }
            Let(pat, place) => {
                self.pat(pat);
                self.scrutinee(place, &mut [pat]);
            }
            Match(place, arms) => {
                for arm in arms.iter_mut() {
                    self.pat(&mut arm.pat);
                    self.optional(arm.guard.as_mut());
                    self.expr(&mut arm.value);
                }
                let mut patterns: Vec<_> = arms.iter_mut().map(|arm| &mut arm.pat).collect();
                self.scrutinee(place, &mut patterns);
            }
            For {
                pat,
                iterator,
                each,
                body,
                ..
            } => {
                self.expr(iterator);
                self.instance(each);
                self.pat(pat);
                self.expr(body);
            }
            Break(_, value) => self.optional(value.as_deref_mut()),
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        match stmt {
            Stmt::Expr(expr) => self.expr(expr),
            Stmt::Let {
                pat,
                value,
                otherwise,
            } => {
                self.pat(pat);
                if let Some(place) = value {
                    self.scrutinee(place, &mut [pat]);
                }
                self.optional(otherwise.as_mut());
            }
        }
    }

    fn pat_parts(&mut self, pat: &mut Pat) {
        self.ty(&mut pat.ty);
        match &mut pat.kind {
            PatKind::Wild | PatKind::Bind { sub: None, .. } => {}
            PatKind::Bind {
                sub: Some(only), ..
            }
            | PatKind::Deref(only) => self.pat(only),
            PatKind::Fields { fields, .. } => {
                fields.iter_mut().for_each(|(_, field)| self.pat(field))
            }
            PatKind::Const(value) => self.expr(value),
            PatKind::Range { low, high, .. } => {
                self.optional(low.as_deref_mut());
                self.optional(high.as_deref_mut());
            }
            PatKind::Slice {
                prefix,
                rest,
                suffix,
            } => {
                prefix
                    .iter_mut()
                    .chain(rest.as_deref_mut())
                    .chain(suffix)
                    .for_each(|part| self.pat(part));
            }
            PatKind::Or(cases) => cases.iter_mut().for_each(|case| self.pat(case)),
        }
    }
}

/// Calls `f` with each binding that is part of the matched place itself, not behind a shared reference.
pub fn each_binding(pat: &Pat, f: &mut dyn FnMut(&Pat)) {
    match pat.kind {
        PatKind::Bind { .. } => f(pat),
        PatKind::Deref(_) if !pat.ty.is_mutable_reference() => return,
        _ => {}
    }
    pat.parts()
        .into_iter()
        .for_each(|part| each_binding(part, f));
}

impl Expr {
    pub(super) fn tuple(members: Vec<Self>, pos: Pos) -> Self {
        let ty = Ty::tuple(members.iter().map(|it| it.ty.clone()).collect::<Args>());
        let kind = ExprKind::Tuple(members);
        Self { kind, ty, pos }
    }

    /// An expression at the same position that has this one as its operand.
    pub(super) fn wrapped(self, ty: Ty, kind: impl FnOnce(Box<Self>) -> ExprKind) -> Self {
        Self {
            ty,
            pos: self.pos,
            kind: kind(Box::new(self)),
        }
    }

    pub(super) fn borrowed(self, mutable: bool) -> Self {
        let ty = Ty::reference(self.ty.clone(), mutable);
        self.wrapped(ty, ExprKind::Ref)
    }

    /// The same value, even if this is a place.
    pub(super) fn copied(self) -> Self {
        let ty = self.ty.clone();
        self.wrapped(ty, |value| ExprKind::block(Vec::new(), Some(*value)))
    }

    /// Moves the expression out, to be put back in another form.
    pub(super) fn take(&mut self) -> Self {
        Self {
            kind: std::mem::replace(&mut self.kind, ExprKind::Int(0)),
            ty: self.ty.clone(),
            pos: self.pos,
        }
    }
}
