//! Inference variables and unification, with undo.

use rustc_hash::FxHashMap;

use super::Source;
use crate::front::ty::{Open, Ty, TyKind, holds};
use crate::front::types::items::TraitRef;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Any,
    Integer,
    Float,
}

struct Variable {
    class: Class,
    value: Option<Ty>,
}

#[derive(Default)]
pub struct Table {
    variables: Vec<Variable>,
    /// The variables that have a value, in the order in which they got it.
    pub bound: Vec<u32>,
    /// The impls chosen so far. Without them, each level of a nested type would double the work.
    choices: FxHashMap<TraitRef, Source>,
    chosen: Vec<TraitRef>,
}

#[derive(Clone, Copy)]
pub struct Snapshot {
    variables: usize,
    bound: usize,
    chosen: usize,
}

pub fn variable(ty: &Ty) -> Option<u32> {
    match ty.kind() {
        TyKind::Open(Open::Var(n)) => Some(*n),
        _ => None,
    }
}

/// The direct parts of two types, if they differ in nothing else.
pub fn same_head<'a>(a: &'a Ty, b: &'a Ty) -> Option<impl Iterator<Item = (&'a Ty, &'a Ty)>> {
    use TyKind::*;
    let same = match (a.kind(), b.kind()) {
        (Tuple(a), Tuple(b)) | (FnPtr(a), FnPtr(b)) => a.len() == b.len(),
        (Array(..), Array(..)) | (Slice(_), Slice(_)) | (LoopBody(_), LoopBody(_)) => true,
        (Ref(_, a), Ref(_, b)) => a == b,
        (Adt(a, _), Adt(b, _)) | (FnDef(a, _), FnDef(b, _)) => a == b,
        (Open(self::Open::Projection(a, _)), Open(self::Open::Projection(b, _))) => a == b,
        (Closure(a, m, _), Closure(b, n, _)) => (a, m) == (b, n),
        (Open(self::Open::Opaque(a, m, _)), Open(self::Open::Opaque(b, n, _))) => (a, m) == (b, n),
        _ => a == b,
    };
    let parts = |ty: &'a Ty| {
        let mut parts = Vec::new();
        ty.kind().each_part(&mut |part| parts.push(part));
        parts
    };
    same.then(|| parts(a).into_iter().zip(parts(b)))
}

impl Table {
    pub fn fresh(&mut self) -> Ty {
        self.fresh_of(Class::Any)
    }

    pub fn fresh_of(&mut self, class: Class) -> Ty {
        self.variables.push(Variable { class, value: None });
        Ty::open(Open::Var(self.variables.len() as u32 - 1))
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            variables: self.variables.len(),
            bound: self.bound.len(),
            chosen: self.chosen.len(),
        }
    }

    pub fn roll_back(&mut self, to: Snapshot) {
        while self.bound.len() > to.bound
            && let Some(n) = self.bound.pop()
        {
            self.variables[n as usize].value = None;
        }
        self.variables.truncate(to.variables);
        while self.chosen.len() > to.chosen
            && let Some(goal) = self.chosen.pop()
        {
            self.choices.remove(&goal);
        }
    }

    pub fn choice(&self, goal: &TraitRef) -> Option<Source> {
        self.choices.get(goal).cloned()
    }

    pub fn choose(&mut self, goal: TraitRef, source: Source) {
        self.chosen.push(goal.clone());
        self.choices.insert(goal, source);
    }

    /// The type, or the value of the variable that it is.
    pub fn shallow(&self, ty: &Ty) -> Ty {
        let mut ty = ty;
        while let TyKind::Open(Open::Var(n)) = ty.kind()
            && let Some(value) = &self.variables[*n as usize].value
        {
            ty = value;
        }
        ty.clone()
    }

    /// The type with every variable that has a value replaced.
    pub fn resolve(&self, ty: &Ty) -> Ty {
        if !ty.holds(holds::VAR) {
            return ty.clone();
        }
        let ty = self.shallow(ty);
        if ty.holds(holds::VAR) {
            ty.map(&mut |part| self.resolve(part))
        } else {
            ty
        }
    }

    /// `None` unless the type is still unknown.
    pub fn class(&self, ty: &Ty) -> Option<Class> {
        variable(&self.shallow(ty)).map(|n| self.variables[n as usize].class)
    }

    pub fn is_integer(&self, ty: &Ty) -> bool {
        self.shallow(ty).as_int().is_some() || self.class(ty) == Some(Class::Integer)
    }

    pub fn is_float(&self, ty: &Ty) -> bool {
        matches!(self.shallow(ty).kind(), TyKind::Float(_)) || self.class(ty) == Some(Class::Float)
    }

    pub fn is_unknown(&self, ty: &Ty) -> bool {
        self.class(ty) == Some(Class::Any)
    }

    /// The variables without a value in a type.
    pub fn unknowns(&self, ty: &Ty, found: &mut Vec<u32>) {
        if ty.holds(holds::VAR) {
            let ty = self.shallow(ty);
            found.extend(variable(&ty));
            ty.kind().each_part(&mut |part| self.unknowns(part, found));
        }
    }

    /// Whether the type has more than `limit` parts. It takes no more steps than that.
    pub fn exceeds(&self, ty: &Ty, limit: u32) -> bool {
        fn count(table: &Table, ty: &Ty, left: &mut i64) {
            if !ty.holds(holds::VAR) {
                *left -= i64::from(ty.size());
            } else if *left >= 0 {
                *left -= 1;
                table
                    .shallow(ty)
                    .kind()
                    .each_part(&mut |part| count(table, part, left));
            }
        }
        let mut left = limit.into();
        count(self, ty, &mut left);
        left < 0
    }

    /// The literals whose type is still open.
    pub fn open_literals(&self) -> Vec<(Ty, Class)> {
        let open = (0..)
            .zip(&self.variables)
            .filter(|(_, var)| var.value.is_none() && var.class != Class::Any);
        open.map(|(n, var)| (Ty::open(Open::Var(n)), var.class))
            .collect()
    }

    /// Changes nothing if it fails.
    pub fn unify(&mut self, a: &Ty, b: &Ty) -> bool {
        let before = self.snapshot();
        let unified = self.equate(a, b);
        if !unified {
            self.roll_back(before);
        }
        unified
    }

    pub fn unify_all(&mut self, a: &[Ty], b: &[Ty]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.unify(a, b))
    }

    fn equate(&mut self, a: &Ty, b: &Ty) -> bool {
        let (a, b) = (self.shallow(a), self.shallow(b));
        let is_error = |ty: &Ty| matches!(ty.kind(), TyKind::Open(Open::Error));
        match (variable(&a), variable(&b)) {
            _ if a == b => true,
            // The newer one points to the older, which keeps chains short.
            (Some(m), Some(n)) if m < n => self.bind(n, &a) || self.bind(m, &b),
            (Some(m), Some(n)) => self.bind(m, &b) || self.bind(n, &a),
            (Some(m), None) => self.bind(m, &b),
            (None, Some(n)) => self.bind(n, &a),
            _ if is_error(&a) || is_error(&b) => true,
            _ => same_head(&a, &b).is_some_and(|mut parts| parts.all(|(a, b)| self.equate(a, b))),
        }
    }

    fn bind(&mut self, n: u32, value: &Ty) -> bool {
        let fits = match self.variables[n as usize].class {
            _ if matches!(value.kind(), TyKind::Open(Open::Error)) => true,
            Class::Integer => self.is_integer(value),
            Class::Float => self.is_float(value),
            Class::Any => {
                let mut inside = Vec::new();
                self.unknowns(value, &mut inside);
                !inside.contains(&n)
            }
        };
        if fits {
            self.variables[n as usize].value = Some(value.clone());
            self.bound.push(n);
        }
        fits
    }
}
