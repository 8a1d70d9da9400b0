//! Turns a closure into a tuple of its captures and a function of its own.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Closure;
use super::control::OpenClosure;
use super::finish::Finish;
use crate::front::tree::*;
use crate::front::types::traits::Solver;
use crate::front::types::walk::{Walk, each_binding};
use crate::front::types::{Res, Types, errors};

/// A variable and the way to a place in it or behind it.
type Path = (LocalId, Vec<Step>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Field(usize),
    Deref,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    /// A number or a reference is only read, so a copy of it will do.
    Copied,
    Borrowed,
    Changed,
    Moved,
}

/// What it takes for one closure to read another, and to call it.
#[derive(Clone)]
pub struct Handling {
    read: Use,
    called: Use,
    /// See [`Uses::doubt`]. Only a closure with a state of its own has one.
    doubt: Option<String>,
}

/// A place outside a closure that is used in it.
struct Used {
    path: Path,
    place: Expr,
    used: Use,
    /// Whether any of its uses changes it, which `Use::Moved` would hide.
    is_changed: bool,
}

impl Used {
    fn holds(&self, part: &Self) -> bool {
        self.path.0 == part.path.0 && part.path.1.starts_with(&self.path.1)
    }

    /// What is done behind a reference only reads the reference.
    fn absorb(&mut self, part: &Self) {
        if !part.path.1[self.path.1.len()..].contains(&Step::Deref) {
            self.used = self.used.max(part.used);
            self.is_changed |= part.is_changed;
        }
    }
}

struct Capture {
    path: Path,
    /// The place, or with `by_ref` a reference to it.
    value: Expr,
    by_ref: bool,
}

impl Finish<'_, '_, '_> {
    /// `value` is the closure's body, and is finished already.
    pub(super) fn closure(&mut self, mut open: OpenClosure, mut value: Expr) -> Res<ExprKind> {
        open.params.iter_mut().for_each(|param| self.pat(param));
        let number = open.number as usize;
        let mut signature = self.infer.solver.closures[number].clone();
        self.ty(&mut signature);
        let ty = Ty::new(TyKind::Closure(
            self.infer.def,
            open.number,
            self.infer.args.clone(),
        ));
        let captures = self.captures(&ty, &open, &mut value)?;
        let as_const = Instance::of(&ty).filter(|_| open.is_const);
        let result = signature.as_signature().ok_or_else(Vec::new)?.1.clone();
        let body = self.detached(ty, open, &captures, result, value);
        let values: Vec<Expr> = captures.into_iter().map(|it| it.value).collect();
        self.closures[number] = Some(Closure {
            body,
            captures: values.iter().map(|value| value.ty.clone()).collect(),
            signature,
        });
        Ok(as_const.map_or(ExprKind::Tuple(values), ExprKind::Const))
    }

    fn captures(&mut self, ty: &Ty, open: &OpenClosure, body: &mut Expr) -> Res<Vec<Capture>> {
        let mut uses = Uses {
            types: self.infer.types,
            solver: &mut self.infer.solver,
            handling: &self.handling,
            in_prelude: self.infer.site.in_prelude,
            follows: !open.moves && !self.infer.site.in_prelude,
            own: open.locals.clone(),
            found: Vec::new(),
            doubt: None,
        };
        uses.expr(body);
        // Were its type `Copy`, such a place would be borrowed, and the change seen outside.
        let is_open = |it: &&Used| !open.moves && it.used == Use::Moved && it.is_changed;
        if let (Some(source), Some(used)) = (&uses.doubt, uses.found.iter().find(is_open)) {
            return Err(errors::unseen_impl(
                used.place.pos,
                "whether this closure moves or borrows what it changes",
                source,
                "write `move` before the closure, or derive `Copy` with the standard derive",
            ));
        }
        let handling = uses.handling_of_whole(open.moves);
        let capture = |Used {
                           path, place, used, ..
                       }| {
            let by_ref = !open.moves && matches!(used, Use::Borrowed | Use::Changed);
            let value = match by_ref {
                true => place.borrowed(used == Use::Changed),
                false => place,
            };
            Capture {
                path,
                value,
                by_ref,
            }
        };
        let captures = uses.found.into_iter().map(capture).collect();
        self.handling.insert(ty.clone(), handling);
        Ok(captures)
    }

    /// The closure as a function, whose first parameter leads to the captures if there are any.
    fn detached(
        &self,
        ty: Ty,
        open: OpenClosure,
        captures: &[Capture],
        result: Ty,
        mut value: Expr,
    ) -> Body {
        let (infer, pos) = (&self.infer, self.infer.pos);
        let mut locals = infer.locals.raw[open.locals.clone()].to_vec();
        let (itself, reference) = (LocalId::new(locals.len()), Ty::reference(ty.clone(), true));
        let mut rewrite = Rewrite {
            first: open.locals.start,
            captures,
            closure: infer
                .node(ExprKind::Local(itself), reference.clone())
                .wrapped(ty, ExprKind::Deref),
        };
        let mut params = open.params;
        params.iter_mut().for_each(|param| rewrite.pat(param));
        rewrite.expr(&mut value);
        if !captures.is_empty() {
            params.insert(0, Pat::variable(itself, reference.clone(), pos));
            locals.push(Local::unnamed(reference, pos));
        }
        Body {
            name: infer.types.def(infer.def).name.clone(),
            pos,
            in_prelude: infer.site.in_prelude,
            locals: locals.into(),
            params,
            result,
            value,
        }
    }
}

pub fn path(expr: &Expr) -> Option<Path> {
    let (mut path, step) = match &expr.kind {
        ExprKind::Local(local) => return Some((*local, Vec::new())),
        ExprKind::Field(base, field) => (path(base)?, Step::Field(*field)),
        ExprKind::Deref(reference) => (path(reference)?, Step::Deref),
        _ => return None,
    };
    path.1.push(step);
    Some(path)
}

/// The patterns that a reference's target is matched against, each put in the reference's place.
fn by_target<'p>(pattern: &'p mut Pat, found: &mut Vec<&'p mut Pat>) {
    if let PatKind::Deref(target) = &pattern.kind {
        *pattern = Pat::clone(target);
        found.push(pattern);
    } else if let PatKind::Or(alternatives) = &mut pattern.kind {
        alternatives.iter_mut().for_each(|it| by_target(it, found));
    }
}

/// The patterns that each field of a record is matched against, with the record's made a tuple's.
fn by_field<'p>(pattern: &'p mut Pat, found: &mut BTreeMap<usize, Vec<&'p mut Pat>>) {
    match &mut pattern.kind {
        PatKind::Or(alternatives) => alternatives.iter_mut().for_each(|it| by_field(it, found)),
        PatKind::Fields { variant, fields } => {
            *variant = None;
            for (index, field) in fields {
                found.entry(*index).or_default().push(field);
            }
        }
        _ => {}
    }
}

/// Finds the places outside a closure that it uses, and how.
struct Uses<'s, 'a, 't> {
    types: &'a Types<'t>,
    solver: &'s mut Solver<'a, 't>,
    handling: &'s FxHashMap<Ty, Handling>,
    in_prelude: bool,
    /// Whether references are followed when the closure is made, so that they may change after.
    /// With `move` they are not, nor in the prelude, which no borrow check holds to its captures.
    follows: bool,
    own: Range<usize>,
    found: Vec<Used>,
    /// A macro that may have made a type `Copy` which is taken to be moved.
    doubt: Option<String>,
}

impl Uses<'_, '_, '_> {
    fn reading(&mut self, ty: &Ty) -> Use {
        match self.handling.get(ty) {
            Some(closure) => {
                self.doubt = self.doubt.take().or(closure.doubt.clone());
                closure.read
            }
            _ if ty.is_scalar() || ty.is_reference() => Use::Copied,
            // The prelude may use a value after its move, as in `|item| total = f(total, item)`.
            _ if self.in_prelude || self.solver.is_copy(ty) => Use::Borrowed,
            _ => {
                self.doubt = self.doubt.take().or_else(|| self.types.unseen_impls(ty));
                Use::Moved
            }
        }
    }

    fn calling(&self, ty: &Ty) -> Use {
        match self.handling.get(ty) {
            Some(closure) => closure.called,
            _ if ty.is_reference() => Use::Copied,
            _ => Use::Changed,
        }
    }

    /// Of the closure whose uses these are. Only one that `moves` has a state for calls to change.
    fn handling_of_whole(&mut self, moves: bool) -> Handling {
        let is_once = self.found.iter().any(|it| it.used == Use::Moved);
        let types: Vec<Ty> = self.found.iter().map(|it| it.place.ty.clone()).collect();
        let (read, called) = match moves {
            _ if is_once => (Use::Moved, Use::Moved),
            false => (Use::Copied, Use::Copied),
            true if types.iter().all(|ty| self.is_copy(ty)) => (Use::Borrowed, Use::Changed),
            true => (Use::Moved, Use::Changed),
        };
        let has_state = moves && self.found.iter().any(|it| it.is_changed);
        let doubt = self.doubt.clone().filter(|_| has_state);
        Handling {
            read,
            called,
            doubt,
        }
    }

    fn is_copy(&mut self, ty: &Ty) -> bool {
        !ty.is_mutable_reference() && self.reading(ty) != Use::Moved
    }

    fn outer_path(&self, place: &Expr) -> Option<Path> {
        let path = path(place).filter(|path| !self.own.contains(&path.0.index()))?;
        (self.follows || !path.1.contains(&Step::Deref)).then_some(path)
    }

    fn place(&mut self, place: &mut Expr, mut used: Use) {
        if let Some(path) = self.outer_path(place) {
            // It may be in a RAM, which only a call should read. A reference never is.
            if path.1.contains(&Step::Deref) && !place.ty.is_reference() {
                used = used.clamp(Use::Borrowed, Use::Changed);
            }
            let place = place.clone();
            return self.record(Used {
                path,
                place,
                used,
                is_changed: used == Use::Changed,
            });
        }
        match &mut place.kind {
            ExprKind::Local(_) => {}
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
    fn record(&mut self, mut new: Used) {
        if let Some(outer) = self.found.iter_mut().find(|old| old.holds(&new)) {
            return outer.absorb(&new);
        }
        let parts = Vec::from_iter(self.found.extract_if(.., |old| new.holds(old)));
        parts.iter().for_each(|part| new.absorb(part));
        self.found.push(new);
    }

    /// Notes that the patterns are matched against the whole of `place`.
    fn matched(&mut self, place: &mut Expr, patterns: &[&mut Pat]) {
        let mut used = self.reading(&place.ty).min(Use::Borrowed);
        let mut changes = false;
        for pattern in patterns {
            if !place.ty.is_reference() || matches!(pattern.kind, PatKind::Bind { .. }) {
                each_binding(pattern, &mut |binding| match binding.kind {
                    PatKind::Bind { by_ref: true, .. } => changes = true,
                    _ => used = used.max(self.reading(&binding.ty)),
                });
            }
        }
        self.place_that_may_change(place, used, changes);
    }

    fn place_that_may_change(&mut self, place: &mut Expr, used: Use, changes: bool) {
        if changes && self.outer_path(place).is_some() {
            self.place(place, Use::Changed);
        }
        self.place(
            place,
            if changes {
                used.max(Use::Changed)
            } else {
                used
            },
        );
    }

    /// Whether the pattern looks at no more than some fields of a record, or a reference's target.
    fn takes_apart(&self, pattern: &Pat) -> bool {
        match (&pattern.kind, pattern.ty.kind()) {
            (PatKind::Or(alternatives), _) => alternatives.iter().all(|it| self.takes_apart(it)),
            (PatKind::Fields { .. }, TyKind::Adt(def, _)) => {
                let variants = self.types.variants(&self.types.def(*def));
                variants.is_ok_and(|variants| variants.len() == 1)
            }
            (PatKind::Deref(_), _) => self.follows,
            (kind, _) => matches!(kind, PatKind::Wild | PatKind::Fields { .. }),
        }
    }

    /// Rust captures only the fields that patterns look at. This gives nested tuples of references to
    /// those, and changes the patterns to match them in place of the whole.
    fn matched_parts(&mut self, mut place: Expr, patterns: &mut [&mut Pat]) -> Expr {
        if !patterns.iter().all(|pattern| self.takes_apart(pattern)) {
            self.matched(&mut place, patterns);
            let reference = place.borrowed(false);
            for pattern in patterns {
                pattern.kind = PatKind::Deref(Box::new(pattern.clone()));
                pattern.ty = reference.ty.clone();
            }
            return reference;
        }
        let mut targets = Vec::new();
        patterns
            .iter_mut()
            .for_each(|it| by_target(it, &mut targets));
        if let Some(first) = targets.first() {
            let target = place.wrapped(first.ty.clone(), ExprKind::Deref);
            return self.matched_parts(target, &mut targets);
        }
        let mut fields = BTreeMap::new();
        patterns.iter_mut().for_each(|it| by_field(it, &mut fields));
        let mut members = Vec::new();
        for (index, mut patterns) in fields {
            let ty = patterns[0].ty.clone();
            let field = place.clone().wrapped(ty, |it| ExprKind::Field(it, index));
            members.resize(index, Expr::tuple(Vec::new(), place.pos));
            members.push(self.matched_parts(field, &mut patterns));
        }
        Expr::tuple(members, place.pos)
    }
}

impl Walk for Uses<'_, '_, '_> {
    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Local(_) | ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Deref(_) => {
                let used = self.reading(&expr.ty);
                self.place(expr, used);
            }
            ExprKind::Ref(place) if expr.ty.is_mutable_reference() => {
                self.place(place, Use::Changed)
            }
            ExprKind::Ref(place) => self.place(place, Use::Borrowed),
            ExprKind::Assign { place, value, .. } => {
                self.expr(value);
                self.place(place, Use::Changed);
            }
            ExprKind::CallPtr(callee, args) => {
                let doubt = self
                    .handling
                    .get(&callee.ty)
                    .and_then(|it| it.doubt.clone());
                self.place_that_may_change(callee, self.calling(&callee.ty), doubt.is_some());
                self.doubt = self.doubt.take().or(doubt);
                self.exprs(args);
            }
            _ => self.expr_parts(expr),
        }
    }

    fn scrutinee(&mut self, place: &mut Expr, patterns: &mut [&mut Pat]) {
        if self.outer_path(place).is_some() && patterns.iter().all(|it| self.takes_apart(it)) {
            *place = self.matched_parts(place.take(), patterns);
        } else {
            self.matched(place, patterns);
        }
    }
}

/// Numbers a closure's variables from zero, and reads captured places from its first parameter.
struct Rewrite<'c> {
    first: usize,
    captures: &'c [Capture],
    closure: Expr,
}

impl Walk for Rewrite<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        let found = path(expr).and_then(|path| {
            self.captures
                .iter()
                .position(|capture| capture.path == path)
        });
        if let Some(at) = found {
            let Capture { value, by_ref, .. } = &self.captures[at];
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
