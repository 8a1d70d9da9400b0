//! Turns a closure into a tuple of its captures and a function of its own.

use std::ops::Range;

use super::Closure;
use super::control::OpenClosure;
use super::finish::Finish;
use crate::front::tree::*;
use crate::front::types::traits::Solver;
use crate::front::types::walk::{Walk, each_binding};

/// A variable and a chain of its fields.
type Path = (LocalId, Vec<usize>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    /// A number or a reference is only read, so a copy of it will do.
    Copied,
    Borrowed,
    Changed,
    Moved,
}

struct Capture {
    path: Path,
    place: Expr,
    used: Use,
}

impl Finish<'_, '_, '_> {
    /// `body` is finished already.
    pub(super) fn closure(&mut self, mut open: OpenClosure, mut value: Expr) -> ExprKind {
        let pos = self.infer.pos;
        open.params.iter_mut().for_each(|param| self.pat(param));
        let mut signature = self.infer.solver.closures[open.number as usize].clone();
        self.ty(&mut signature);
        let infer = &mut *self.infer;
        let mut uses = Uses {
            solver: &mut infer.solver,
            own: open.locals.clone(),
            captures: Vec::new(),
        };
        uses.expr(&mut value);
        let values: Vec<(Path, Expr, bool)> = (uses.captures.into_iter())
            .map(|Capture { path, place, used }| match used {
                Use::Borrowed | Use::Changed if !open.moves => {
                    (path, place.borrowed(used == Use::Changed), true)
                }
                _ => (path, place, false),
            })
            .collect();
        let ty = Ty::new(TyKind::Closure(infer.def, open.number, infer.args.clone()));
        let mut locals: Vec<Local> = infer.locals.raw[open.locals.clone()].to_vec();
        let environment = Expr {
            kind: ExprKind::Local(locals.len().into()),
            ty: Ty::reference(ty.clone(), true),
            pos,
        };
        let mut rewrite = Rewrite {
            first: open.locals.start,
            captures: &values,
            closure: environment.wrapped(ty.clone(), ExprKind::Deref),
        };
        open.params.iter_mut().for_each(|param| rewrite.pat(param));
        rewrite.expr(&mut value);
        if !values.is_empty() {
            let (kind, ty) = (
                PatKind::Bind {
                    local: locals.len().into(),
                    by_ref: false,
                    sub: None,
                },
                Ty::reference(ty, true),
            );
            open.params.insert(
                0,
                Pat {
                    kind,
                    ty: ty.clone(),
                    pos,
                },
            );
            locals.push(Local {
                name: "".into(),
                ty,
                mutable: false,
                pos,
            });
        }
        let result = match signature.kind() {
            TyKind::FnPtr(parts) => parts[parts.len() - 1].clone(),
            _ => Ty::error(),
        };
        let (name, in_prelude) = (
            infer.types.def(infer.def).name.clone(),
            infer.site.in_prelude,
        );
        let body = Body {
            name,
            pos,
            in_prelude,
            locals: locals.into(),
            params: open.params,
            result,
            value,
        };
        let captures = values
            .iter()
            .map(|(_, value, _)| value.ty.clone())
            .collect();
        let instance = Instance {
            def: infer.def,
            args: infer.args.clone(),
            closure: Some(open.number),
        };
        self.closures[open.number as usize] = Some(Closure {
            body,
            captures,
            signature,
        });
        match open.is_const {
            true => ExprKind::Const(instance),
            false => ExprKind::Tuple(values.into_iter().map(|(_, value, _)| value).collect()),
        }
    }
}

fn path(expr: &Expr) -> Option<Path> {
    match &expr.kind {
        ExprKind::Local(local) => Some((*local, Vec::new())),
        ExprKind::Field(base, field) => {
            path(base).map(|(local, fields)| (local, [fields, vec![*field]].concat()))
        }
        _ => None,
    }
}

fn is_reference(ty: &Ty) -> bool {
    ty.is_reference()
}

/// Finds the places outside a closure that it uses, and how.
struct Uses<'s, 'a, 't> {
    solver: &'s mut Solver<'a, 't>,
    own: Range<usize>,
    captures: Vec<Capture>,
}

impl Uses<'_, '_, '_> {
    fn reading(&mut self, ty: &Ty) -> Use {
        match ty {
            _ if ty.is_scalar() || is_reference(ty) => Use::Copied,
            _ if self.solver.is_copy(ty) => Use::Borrowed,
            _ => Use::Moved,
        }
    }

    fn place(&mut self, place: &mut Expr, used: Use) {
        if let Some(path) = path(place) {
            if !self.own.contains(&path.0.index()) {
                self.record(Capture {
                    path,
                    place: place.clone(),
                    used,
                });
            }
            return;
        }
        match &mut place.kind {
            ExprKind::Field(base, _) => self.place(base, used),
            ExprKind::Deref(reference) => self.place(reference, Use::Copied),
            ExprKind::Index(base, index) => {
                self.place(base, used.clamp(Use::Borrowed, Use::Changed));
                self.expr(index);
            }
            _ => self.expr(place),
        }
    }

    /// A place is captured once, as a whole, if it is used along with a part of it.
    fn record(&mut self, mut new: Capture) {
        let holds =
            |outer: &Path, inner: &Path| outer.0 == inner.0 && inner.1.starts_with(&outer.1);
        if let Some(outer) = self
            .captures
            .iter_mut()
            .find(|old| holds(&old.path, &new.path))
        {
            outer.used = outer.used.max(new.used);
            return;
        }
        let parts = self
            .captures
            .extract_if(.., |old| holds(&new.path, &old.path));
        new.used = parts.map(|part| part.used).fold(new.used, Use::max);
        self.captures.push(new);
    }
}

impl Walk for Uses<'_, '_, '_> {
    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Local(_) | ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Deref(_) => {
                let used = self.reading(&expr.ty);
                self.place(expr, used);
            }
            ExprKind::Ref(place) => self.place(
                place,
                if expr.ty.is_mutable_reference() {
                    Use::Changed
                } else {
                    Use::Borrowed
                },
            ),
            ExprKind::Assign { place, value, .. } => {
                self.expr(value);
                self.place(place, Use::Changed);
            }
            ExprKind::CallPtr(callee, args) => {
                let used = if is_reference(&callee.ty) {
                    Use::Copied
                } else {
                    Use::Changed
                };
                self.place(callee, used);
                self.exprs(args);
            }
            _ => self.expr_parts(expr),
        }
    }

    fn scrutinee(&mut self, place: &mut Expr, patterns: &[&Pat]) {
        let mut used = self.reading(&place.ty).min(Use::Borrowed);
        for pattern in patterns {
            let is_behind =
                is_reference(&place.ty) && !matches!(pattern.kind, PatKind::Bind { .. });
            each_binding(pattern, &mut |binding| {
                let by_ref = matches!(binding.kind, PatKind::Bind { by_ref: true, .. });
                if !is_behind {
                    used = used.max(if by_ref {
                        Use::Changed
                    } else {
                        self.reading(&binding.ty)
                    });
                }
            });
        }
        self.place(place, used);
    }
}

/// Numbers a closure's variables from zero, and reads captured places from its first parameter.
struct Rewrite<'c> {
    first: usize,
    /// Each with its value, and whether that is a reference to the place.
    captures: &'c [(Path, Expr, bool)],
    closure: Expr,
}

impl Walk for Rewrite<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        let found =
            path(expr).and_then(|path| self.captures.iter().position(|capture| capture.0 == path));
        if let Some(at) = found {
            let (_, value, by_ref) = &self.captures[at];
            let field = Expr {
                kind: ExprKind::Field(Box::new(self.closure.clone()), at),
                ty: value.ty.clone(),
                pos: expr.pos,
            };
            *expr = if *by_ref {
                field.wrapped(expr.ty.clone(), ExprKind::Deref)
            } else {
                field
            };
        } else if let ExprKind::Local(local) = &mut expr.kind {
            *local -= self.first;
        } else {
            self.expr_parts(expr);
        }
    }

    fn pat(&mut self, pat: &mut Pat) {
        if let PatKind::Bind { local, .. } = &mut pat.kind {
            *local -= self.first;
        }
        self.pat_parts(pat);
    }
}
