//! Operators, assignments and casts.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::written::bare;
use super::{Hint, Infer, Pending};
use crate::front::tree::*;
use crate::front::ty::holds;
use crate::front::types::Res;

/// The path of a trait and the name of its method.
pub type Overload = (&'static str, &'static str);

pub fn unary_overload(op: UnOp) -> Overload {
    match op {
        UnOp::Neg => ("ops::Neg", "neg"),
        UnOp::Not => ("ops::Not", "not"),
    }
}

/// The operator's own trait, and that of its assigning form.
pub fn overloads(op: BinOp) -> [Overload; 2] {
    match op {
        BinOp::Add => [("ops::Add", "add"), ("ops::AddAssign", "add_assign")],
        BinOp::Sub => [("ops::Sub", "sub"), ("ops::SubAssign", "sub_assign")],
        BinOp::Mul => [("ops::Mul", "mul"), ("ops::MulAssign", "mul_assign")],
        BinOp::Div => [("ops::Div", "div"), ("ops::DivAssign", "div_assign")],
        BinOp::Rem => [("ops::Rem", "rem"), ("ops::RemAssign", "rem_assign")],
        BinOp::BitAnd => [
            ("ops::BitAnd", "bitand"),
            ("ops::BitAndAssign", "bitand_assign"),
        ],
        BinOp::BitOr => [
            ("ops::BitOr", "bitor"),
            ("ops::BitOrAssign", "bitor_assign"),
        ],
        BinOp::BitXor => [
            ("ops::BitXor", "bitxor"),
            ("ops::BitXorAssign", "bitxor_assign"),
        ],
        BinOp::Shl => [("ops::Shl", "shl"), ("ops::ShlAssign", "shl_assign")],
        BinOp::Shr => [("ops::Shr", "shr"), ("ops::ShrAssign", "shr_assign")],
        BinOp::Eq => [("cmp::PartialEq", "eq"); 2],
        BinOp::Ne => [("cmp::PartialEq", "ne"); 2],
        BinOp::Lt => [("cmp::PartialOrd", "lt"); 2],
        BinOp::Le => [("cmp::PartialOrd", "le"); 2],
        BinOp::Gt => [("cmp::PartialOrd", "gt"); 2],
        BinOp::Ge => [("cmp::PartialOrd", "ge"); 2],
    }
}

pub fn is_comparison(op: BinOp) -> bool {
    matches!(
        op,
        BinOp::Eq | BinOp::Ne | BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge
    )
}

/// The operator, and whether it assigns. `None` for `&&` and `||`.
fn operator(written: &syn::BinOp) -> Option<(BinOp, bool)> {
    use syn::BinOp as B;
    Some(match written {
        B::Add(_) => (BinOp::Add, false),
        B::Sub(_) => (BinOp::Sub, false),
        B::Mul(_) => (BinOp::Mul, false),
        B::Div(_) => (BinOp::Div, false),
        B::Rem(_) => (BinOp::Rem, false),
        B::BitAnd(_) => (BinOp::BitAnd, false),
        B::BitOr(_) => (BinOp::BitOr, false),
        B::BitXor(_) => (BinOp::BitXor, false),
        B::Shl(_) => (BinOp::Shl, false),
        B::Shr(_) => (BinOp::Shr, false),
        B::Eq(_) => (BinOp::Eq, false),
        B::Ne(_) => (BinOp::Ne, false),
        B::Lt(_) => (BinOp::Lt, false),
        B::Le(_) => (BinOp::Le, false),
        B::Gt(_) => (BinOp::Gt, false),
        B::Ge(_) => (BinOp::Ge, false),
        B::AddAssign(_) => (BinOp::Add, true),
        B::SubAssign(_) => (BinOp::Sub, true),
        B::MulAssign(_) => (BinOp::Mul, true),
        B::DivAssign(_) => (BinOp::Div, true),
        B::RemAssign(_) => (BinOp::Rem, true),
        B::BitAndAssign(_) => (BinOp::BitAnd, true),
        B::BitOrAssign(_) => (BinOp::BitOr, true),
        B::BitXorAssign(_) => (BinOp::BitXor, true),
        B::ShlAssign(_) => (BinOp::Shl, true),
        B::ShrAssign(_) => (BinOp::Shr, true),
        _ => return None,
    })
}

impl Infer<'_, '_> {
    fn is_scalar(&mut self, ty: &Ty) -> bool {
        let ty = self.shallow(ty);
        ty.is_scalar() || self.solver.table.is_integer(&ty) || self.solver.table.is_float(&ty)
    }

    /// The scalar type that an operand is or refers to, and whether it refers to it.
    fn scalar_operand(&mut self, ty: &Ty) -> Option<(Ty, bool)> {
        match self.shallow(ty).kind() {
            TyKind::Ref(target, false) => self.is_scalar(target).then(|| (target.clone(), true)),
            _ => self.is_scalar(ty).then(|| (ty.clone(), false)),
        }
    }

    pub(super) fn unary(&mut self, written: &syn::ExprUnary, hint: Hint) -> Res<Expr> {
        let op = match written.op {
            syn::UnOp::Neg(_) => UnOp::Neg,
            syn::UnOp::Not(_) => UnOp::Not,
            _ => return self.deref(&written.expr),
        };
        let hint = hint.filter(|hint| self.is_scalar(hint));
        let operand = self.expr(&written.expr, hint);
        let ty = operand.ty.clone();
        // The most negative literal of a type is no overflow.
        if let (UnOp::Neg, ExprKind::Int(value), syn::Expr::Lit(_)) =
            (op, &operand.kind, bare(&written.expr))
        {
            return Ok(self.node(ExprKind::Int(value.wrapping_neg()), ty));
        }
        if self.is_scalar(&ty) {
            return Ok(self.node(ExprKind::Unary(op, Box::new(operand)), ty));
        }
        let result = self.project(unary_overload(op).0, "Output", &[ty])?;
        Ok(self.postponed(Pending::Unary(op), vec![operand], result))
    }

    fn deref(&mut self, operand: &syn::Expr) -> Res<Expr> {
        let operand = self.expr(operand, None);
        let ty = self.known(&operand.ty)?;
        let target = self
            .deref_target(&ty)
            .ok_or_else(|| self.invalid(format!("`{}` is not a reference", self.show(&ty))))?;
        Ok(self.dereferenced(operand, &[ty, target]))
    }

    pub(super) fn binary(&mut self, written: &syn::ExprBinary) -> Res<Expr> {
        if let Some((op, assigns)) = operator(&written.op) {
            return self.operation(op, assigns, &written.left, &written.right);
        }
        let left = Box::new(self.expr_as(&written.left, &Ty::bool()));
        let diverges = self.diverges;
        let right = Box::new(self.expr_as(&written.right, &Ty::bool()));
        self.diverges = diverges;
        let kind = if matches!(written.op, syn::BinOp::And(_)) {
            ExprKind::And
        } else {
            ExprKind::Or
        };
        Ok(self.node(kind(left, right), Ty::bool()))
    }

    pub(super) fn operation(
        &mut self,
        op: BinOp,
        assigns: bool,
        left: &syn::Expr,
        right: &syn::Expr,
    ) -> Res<Expr> {
        let left = self.hinted(left, None);
        let path = overloads(op)[usize::from(assigns)].0;
        let is_shift = matches!(op, BinOp::Shl | BinOp::Shr);
        let (right, right_type) = if let Some((scalar, is_ref)) = self.scalar_operand(&left.ty) {
            let right = self.hinted_operand(right, Some(&scalar).filter(|_| !is_shift && !is_ref));
            if is_comparison(op) && self.solver.table.is_unknown(&right.ty) {
                self.solver.table.unify(&right.ty, &left.ty);
            }
            if let Some((other, other_is_ref)) = self.scalar_operand(&right.ty) {
                let fits = match is_comparison(op) {
                    true => is_ref == other_is_ref,
                    false => !(assigns && is_ref),
                };
                // With a reference on its right, `+=` is a call, and its left side comes first.
                let is_reordered = assigns && other_is_ref && !self.are_independent(&left, &right);
                if fits && (is_shift || self.solver.table.unify(&scalar, &other)) && !is_reordered {
                    let plain = |expr: Expr, is_ref, ty| match is_ref {
                        true => expr.wrapped(ty, ExprKind::Deref),
                        false => expr,
                    };
                    let (left, right) = (
                        plain(left, is_ref, scalar),
                        plain(right, other_is_ref, other),
                    );
                    return Ok(self.builtin(op, assigns, left, right));
                }
            }
            let ty = right.ty.clone();
            self.require(path, &[left.ty.clone(), ty.clone()])?;
            (right, ty)
        } else {
            let ty = self.fresh();
            self.require(path, &[left.ty.clone(), ty.clone()])?;
            (self.expr_as(right, &ty), ty)
        };
        let result = match op {
            _ if assigns => Ty::unit(),
            _ if is_comparison(op) => Ty::bool(),
            _ => self.project(path, "Output", &[left.ty.clone(), right_type])?,
        };
        let pending = if assigns {
            Pending::Assign(op)
        } else {
            Pending::Binary(op)
        };
        Ok(self.postponed(pending, vec![left, right], result))
    }

    /// Whether it is plain that a place and a value may be evaluated in either order.
    fn are_independent(&self, place: &Expr, value: &Expr) -> bool {
        matches!(place.kind, ExprKind::Local(_))
            || matches!(value.kind, ExprKind::Local(local) if !self.locals[local].mutable)
    }

    /// Like `hinted`, but a type that is still unknown stays so: it may be a reference.
    fn hinted_operand(&mut self, written: &syn::Expr, hint: Hint) -> Expr {
        let mut operand = self.expr(written, hint);
        if let Some(hint) = hint.filter(|_| self.is_never(&operand.ty)) {
            operand.ty = hint.clone();
        }
        self.shallow(&operand.ty);
        operand
    }

    pub(super) fn builtin(&self, op: BinOp, assigns: bool, left: Expr, right: Expr) -> Expr {
        let ty = if is_comparison(op) {
            Ty::bool()
        } else {
            left.ty.clone()
        };
        let (left, right) = (Box::new(left), Box::new(right));
        match assigns {
            true => self.node(
                ExprKind::Assign {
                    op: Some(op),
                    place: left,
                    value: right,
                },
                Ty::unit(),
            ),
            false => self.node(ExprKind::Binary(op, left, right), ty),
        }
    }

    pub(super) fn assign(&mut self, written: &syn::ExprAssign) -> Res<Expr> {
        let mut places = Vec::new();
        let pattern = assignee(&written.left, &mut places);
        if matches!(places[..], [only] if std::ptr::eq(only, bare(&written.left))) {
            let place = self.expr(&written.left, None);
            let value = self.expr_as(&written.right, &place.ty);
            return Ok(self.assignment(place, value));
        }
        let pattern = self.types.parse(syn::Pat::parse_single, pattern, true)?;
        let value = self.expr(&written.right, None);
        self.scoped(|this| {
            let pat = this.pattern(&pattern, &value.ty);
            let mut stmts = vec![Stmt::Let {
                pat,
                value: Some(value),
                otherwise: None,
            }];
            for (n, place) in places.into_iter().enumerate() {
                let place = this.expr(place, None);
                let mut part = this.path(None, &part_name(n).into())?;
                this.coerce(&mut part, &place.ty);
                stmts.push(Stmt::Expr(this.assignment(place, part)));
            }
            Ok(this.node(ExprKind::block(stmts, None), Ty::unit()))
        })
    }

    fn assignment(&self, place: Expr, value: Expr) -> Expr {
        self.node(
            ExprKind::Assign {
                op: None,
                place: Box::new(place),
                value: Box::new(value),
            },
            Ty::unit(),
        )
    }

    pub(super) fn cast(&mut self, written: &syn::ExprCast) -> Expr {
        let target = self.ty(&written.ty);
        if !self.is_scalar(&target)
            && !self.solver.table.is_unknown(&target)
            && !target.holds(holds::ERROR)
        {
            let value = self.expr_as(&written.expr, &target);
            return self.node(ExprKind::block(Vec::new(), Some(value)), target);
        }
        let operand = self.expr(&written.expr, None);
        if self.ends_in_literal(&operand) {
            match self.shallow(&target).kind() {
                TyKind::Char => self.solver.table.unify(&operand.ty, &Ty::byte()),
                TyKind::Int(_) | TyKind::Float(_) => self.solver.table.unify(&operand.ty, &target),
                _ => false,
            };
        }
        self.node(ExprKind::Cast(Box::new(operand)), target)
    }

    /// Whether a cast of the expression passes its type on to a literal.
    fn ends_in_literal(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Int(_) => true,
            ExprKind::Unary(_, inner)
            | ExprKind::Block {
                value: Some(inner), ..
            } => self.ends_in_literal(inner),
            ExprKind::Pending(n, operands) => match &self.pending[*n as usize] {
                Pending::Closure(open) => open.is_const && self.ends_in_literal(&operands[0]),
                pending => matches!(pending, Pending::Float(_)),
            },
            _ => false,
        }
    }
}

fn part_name(n: usize) -> syn::Ident {
    format_ident!("__part{n}")
}

/// The left side of an assignment as a pattern, with a variable for each of `places`.
fn assignee<'w>(written: &'w syn::Expr, places: &mut Vec<&'w syn::Expr>) -> TokenStream {
    let mut list = |parts: &'w syn::punctuated::Punctuated<syn::Expr, syn::Token![,]>| {
        let parts = parts.iter().map(|part| assignee(part, places));
        quote!(#(#parts,)*)
    };
    match bare(written) {
        syn::Expr::Infer(_) => quote!(_),
        syn::Expr::Range(_) => quote!(..),
        syn::Expr::Tuple(it) => {
            let parts = list(&it.elems);
            quote!((#parts))
        }
        syn::Expr::Array(it) => {
            let parts = list(&it.elems);
            quote!([#parts])
        }
        syn::Expr::Call(it) => {
            let (path, parts) = (&it.func, list(&it.args));
            quote!(#path(#parts))
        }
        syn::Expr::Struct(it) => {
            let (path, members) = (&it.path, it.fields.iter().map(|field| &field.member));
            let parts = it.fields.iter().map(|field| assignee(&field.expr, places));
            quote!(#path { #(#members: #parts,)* .. })
        }
        place => {
            let name = part_name(places.len());
            places.push(place);
            quote!(#name)
        }
    }
}
