//! Coercions, automatic dereferencing, and the common type of branches.

use super::{Hint, Infer, Pending};
use crate::front::tree::*;
use crate::front::types::items::{Predicate, TraitRef};
use crate::front::types::traits::Outcome;

/// Only a `Deref` impl that leads back to itself needs more.
const MAX_DEREFS: usize = 32;

impl Infer<'_, '_> {
    /// An expression that must have this type.
    pub(super) fn expr_as(&mut self, written: &syn::Expr, ty: &Ty) -> Expr {
        let mut expr = self.expr(written, Some(ty));
        self.coerce(&mut expr, ty);
        expr
    }

    pub(super) fn coerce(&mut self, expr: &mut Expr, target: &Ty) {
        if !self.try_coerce(expr, target) {
            self.failed(self.mismatch(target, &expr.ty, expr.pos));
        }
    }

    /// Changes nothing if it fails.
    pub(super) fn try_coerce(&mut self, expr: &mut Expr, target: &Ty) -> bool {
        let (source, target) = (self.shallow(&expr.ty), self.shallow(target));
        match (source.kind(), target.kind()) {
            (TyKind::Never, _) => {
                self.diverging.push(target);
                true
            }
            (TyKind::Ref(_, from), TyKind::Ref(wanted, to)) if *from || !to => {
                let stays = from == to && !(*to && self.has_mutable_overload(expr));
                (stays && self.solver.table.unify(&source, &target))
                    || self.reborrow(expr, wanted, *to)
            }
            (TyKind::FnDef(..) | TyKind::Closure(..), TyKind::FnPtr(_)) => {
                let fits = self
                    .signature(&source)
                    .is_some_and(|found| self.solver.table.unify(&found, &target));
                if fits {
                    *expr = self.postponed(Pending::Pointer, vec![expr.take()], target);
                }
                fits
            }
            _ => self.solver.table.unify(&source, &target),
        }
    }

    fn reborrow(&mut self, expr: &mut Expr, wanted: &Ty, mutable: bool) -> bool {
        let steps = self.derefs(&expr.ty);
        for (count, step) in steps.iter().enumerate().skip(1) {
            let direct = self.solver.table.unify(step, wanted);
            let slice = unsized_form(step)
                .filter(|slice| !direct && self.solver.table.unify(slice, wanted));
            if direct || slice.is_some() {
                *expr = self
                    .dereferenced(expr.take(), &steps[..=count])
                    .borrowed(mutable);
                if let Some(slice) = slice {
                    *expr = expr
                        .take()
                        .wrapped(Ty::reference(slice, mutable), ExprKind::Unsize);
                }
                return true;
            }
        }
        false
    }

    /// Whether borrowing the place mutably calls some `deref_mut` or `index_mut`.
    pub(super) fn has_mutable_overload(&mut self, place: &Expr) -> bool {
        let (path, operands) = match &place.kind {
            ExprKind::Deref(whole) if self.is_shared_reference(&whole.ty) => return false,
            ExprKind::Field(whole, _) | ExprKind::Index(whole, _) | ExprKind::Deref(whole) => {
                return self.has_mutable_overload(whole);
            }
            ExprKind::Pending(n, operands) => match self.pending[*n as usize] {
                Pending::Deref => ("ops::DerefMut", operands),
                Pending::Index => ("ops::IndexMut", operands),
                _ => return false,
            },
            _ => return false,
        };
        self.types.lang(path).is_ok_and(|def| {
            let args = operands.iter().map(|operand| operand.ty.clone()).collect();
            self.solver
                .may_hold(&[Predicate::Trait(TraitRef { def, args })])
        })
    }

    fn is_shared_reference(&self, ty: &Ty) -> bool {
        matches!(self.solver.table.shallow(ty).kind(), TyKind::Ref(_, false))
    }

    /// The type, and what it turns into with each `*`.
    pub(super) fn derefs(&mut self, ty: &Ty) -> Vec<Ty> {
        let mut steps = vec![self.shallow(ty)];
        while steps.len() < MAX_DEREFS
            && let Some(next) = self.deref_target(&steps[steps.len() - 1])
        {
            steps.push(self.shallow(&next));
        }
        steps
    }

    pub(super) fn deref_target(&mut self, ty: &Ty) -> Option<Ty> {
        let may_have_impl = match ty.kind() {
            TyKind::Ref(target, _) => return Some(target.clone()),
            TyKind::Adt(..) => !self.site.in_prelude,
            _ => ty.is_abstract(),
        };
        let def = may_have_impl
            .then(|| self.types.lang("ops::Deref").ok())
            .flatten()?;
        let args = std::slice::from_ref(ty);
        let holds = self.solver.may_hold(&[Predicate::Trait(TraitRef {
            def,
            args: args.into(),
        })]);
        holds
            .then(|| self.project("ops::Deref", "Target", args).ok())
            .flatten()
    }

    /// Takes `expr` through `steps`, of which the first is its own type.
    pub(super) fn dereferenced(&mut self, expr: Expr, steps: &[Ty]) -> Expr {
        steps
            .windows(2)
            .fold(expr, |expr, pair| match pair[0].kind() {
                TyKind::Ref(..) => expr.wrapped(pair[1].clone(), ExprKind::Deref),
                _ => self.postponed(Pending::Deref, vec![expr], pair[1].clone()),
            })
    }

    /// The parameters and result of something that can be called, as a function pointer.
    pub(super) fn signature(&mut self, callee: &Ty) -> Option<Ty> {
        let mut needs = Vec::new();
        let found = self
            .solver
            .signature(callee, &mut needs)
            .map_err(|found| self.failed(found))
            .ok()?;
        needs
            .iter()
            .for_each(|need| self.solver.require(need, self.pos));
        match found {
            Outcome::Found(signature) => Some(signature),
            _ => None,
        }
    }

    /// A hint that a value could be coerced to.
    pub(super) fn firm(&mut self, hint: Hint) -> Option<Ty> {
        let hint = self.shallow(hint?);
        let is_firm = !self.solver.table.is_unknown(&hint) && !hint.is_unsized();
        is_firm.then_some(hint)
    }

    /// Coerces the branches of an `if` or `match`, or the elements of an array, to one type.
    pub(super) fn merge(&mut self, branches: Vec<&mut Expr>, hint: Hint) -> Ty {
        let mut branches: Vec<&mut Expr> = branches
            .into_iter()
            .filter(|branch| !self.is_never(&branch.ty))
            .collect();
        let Some(first) = branches.first_mut() else {
            return Ty::never();
        };
        let mut common = self
            .firm(hint)
            .filter(|hint| self.try_coerce(first, hint))
            .unwrap_or_else(|| first.ty.clone());
        for at in 1..branches.len() {
            if !self.try_coerce(branches[at], &common) {
                let next = self.shallow(&branches[at].ty);
                let is_function = matches!(next.kind(), TyKind::FnDef(..) | TyKind::Closure(..));
                common = is_function
                    .then(|| self.signature(&next))
                    .flatten()
                    .unwrap_or(next);
                if !branches[..=at]
                    .iter_mut()
                    .all(|branch| self.try_coerce(branch, &common))
                {
                    return self
                        .failed(self.mismatch(&branches[0].ty, &common, branches[at].pos))
                        .ty;
                }
            }
        }
        common
    }

    pub(super) fn is_never(&self, ty: &Ty) -> bool {
        matches!(self.solver.table.shallow(ty).kind(), TyKind::Never)
    }
}

/// The slice type of an array type.
pub fn unsized_form(ty: &Ty) -> Option<Ty> {
    match ty.kind() {
        TyKind::Array(element, _) => Some(Ty::new(TyKind::Slice(element.clone()))),
        _ => None,
    }
}
