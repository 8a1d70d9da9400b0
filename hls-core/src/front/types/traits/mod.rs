//! Solves trait bounds, and works out associated types, while types are still being inferred.

mod select;
mod table;

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use self::table::{Class, Table, variable};
use super::items::{Calling, Predicate, TraitRef};
use super::{Errors, Res, Types, cached, errors, limits};
use crate::diagnostic::Pos;
use crate::front::ty::{Args, DefId, Open, Ty, TyKind, holds};

/// Bounds looked at for one question. Only impls that need ever larger types get this far.
const MAX_STEPS: usize = 1 << 12;

/// Why a type implements a trait.
#[derive(Clone)]
pub enum Source {
    Impl(DefId, Args),
    /// A bound says so.
    Bound,
    Builtin,
}

pub enum Outcome<T> {
    Found(T),
    /// More must be inferred first.
    Stuck,
    Fails,
}

struct Obligation {
    predicate: Predicate,
    pos: Pos,
    /// How many impls led to it.
    depth: usize,
}

pub struct Solver<'a, 't> {
    types: &'a Types<'t>,
    pub table: Table,
    /// The bounds of the function being inferred, with all that they imply.
    assumptions: Rc<[Predicate]>,
    /// Whether `impl Trait` types are replaced by what they hide.
    reveals: bool,
    /// Whether the declared bounds of a type are being normalised.
    in_bounds: bool,
    /// The function being inferred, and the signatures of its closures.
    owner: Option<(DefId, Args)>,
    pub closures: Vec<Ty>,
    /// A closure that is written where a bound is expected is no more than the bound asks.
    pub expected_closures: FxHashMap<Ty, Calling>,
    obligations: Vec<Option<Obligation>>,
    ready: VecDeque<usize>,
    /// The obligations that wait for each variable.
    waiting: FxHashMap<u32, Vec<usize>>,
    /// How many of the table's bound variables have woken theirs.
    woken: usize,
    pub errors: Errors,
}

impl Types<'_> {
    /// The impl for a bound without unknowns.
    pub(crate) fn select(&self, goal: &TraitRef) -> Res<Source> {
        let failure = || {
            errors::invalid(
                Pos::default(),
                self.show_failure(&Predicate::Trait(goal.clone())),
            )
        };
        self.try_select(goal)?.ok_or_else(failure)
    }

    pub(super) fn try_select(&self, goal: &TraitRef) -> Res<Option<Source>> {
        cached(&self.selections, goal, || {
            self.nested(Pos::default(), || {
                let mut solver = Solver::revealing(self);
                let mut needs = Vec::new();
                let Outcome::Found(source) = solver.search(goal, &mut needs)? else {
                    return Ok(None);
                };
                Ok(match (solver.settle(needs)?, source) {
                    (Outcome::Fails, _) => None,
                    (_, Source::Impl(def, args)) => Some(Source::Impl(
                        def,
                        args.iter().map(|arg| solver.table.resolve(arg)).collect(),
                    )),
                    (_, source) => Some(source),
                })
            })
        })
    }
}

impl<'a, 't> Solver<'a, 't> {
    pub fn revealing(types: &'a Types<'t>) -> Self {
        Self {
            types,
            table: Table::default(),
            assumptions: [].into(),
            reveals: true,
            in_bounds: false,
            owner: None,
            closures: Vec::new(),
            expected_closures: FxHashMap::default(),
            obligations: Vec::new(),
            ready: VecDeque::new(),
            waiting: FxHashMap::default(),
            woken: 0,
            errors: Vec::new(),
        }
    }

    /// For the body of an item. A template assumes nothing, since its arguments are known.
    pub fn for_body(types: &'a Types<'t>, def: DefId, args: Args) -> Res<Self> {
        let reveals = types.def(def).site.in_prelude;
        let mut solver = Self {
            reveals,
            owner: Some((def, args)),
            ..Self::revealing(types)
        };
        if !reveals {
            solver.assumptions = solver.elaborate(types.predicates(def)?.to_vec())?.into();
            solver.assumptions = solver.normalised_bounds(&solver.assumptions.clone()).into();
        }
        Ok(solver)
    }

    /// Notes that `predicate` must hold.
    pub fn require(&mut self, predicate: &Predicate, pos: Pos) {
        let predicate = predicate.map(&mut |ty| self.normalised(ty, pos));
        self.push(Obligation {
            predicate,
            pos,
            depth: 0,
        });
    }

    fn push(&mut self, obligation: Obligation) {
        self.ready.push_back(self.obligations.len());
        self.obligations.push(Some(obligation));
    }

    /// The type with its associated types worked out, or else replaced by variables.
    pub fn normalised(&mut self, ty: &Ty, pos: Pos) -> Ty {
        let mut needs = Vec::new();
        let found = self.normalise(ty, &mut needs);
        needs.into_iter().for_each(|predicate| {
            self.push(Obligation {
                predicate,
                pos,
                depth: 0,
            })
        });
        found.unwrap_or_else(|found| {
            self.errors.extend(errors::at(pos, found));
            Ty::error()
        })
    }

    /// The same for a type without unknowns, all the way.
    pub fn worked_out(&mut self, ty: &Ty) -> Res<Ty> {
        let found = self.normalised(ty, Pos::default());
        self.solve();
        if self.errors.is_empty() {
            Ok(self.table.resolve(&found))
        } else {
            Err(std::mem::take(&mut self.errors))
        }
    }

    /// Works on the obligations that may have become solvable.
    pub fn solve(&mut self) {
        loop {
            for n in &self.table.bound[self.woken..] {
                if !self.waiting.is_empty()
                    && let Some(waiting) = self.waiting.remove(n)
                {
                    self.ready.extend(waiting);
                }
            }
            self.woken = self.table.bound.len();
            let Some(id) = self.ready.pop_front() else {
                return;
            };
            if let Some(obligation) = self.obligations[id].take() {
                self.work_on(obligation);
            }
        }
    }

    fn work_on(&mut self, obligation: Obligation) {
        let Obligation { pos, depth, .. } = obligation;
        let mut needs = Vec::new();
        let outcome = if depth < limits::DEFINITION_DEPTH {
            self.step(&obligation.predicate, &mut needs)
        } else {
            Ok(Outcome::Fails)
        };
        match outcome {
            Ok(Outcome::Found(())) => {
                needs.into_iter().for_each(|predicate| {
                    self.push(Obligation {
                        predicate,
                        pos,
                        depth: depth + 1,
                    })
                });
            }
            Ok(Outcome::Stuck) => {
                let mut unknowns = Vec::new();
                obligation.predicate.map(&mut |ty| {
                    self.table.unknowns(ty, &mut unknowns);
                    ty.clone()
                });
                // A new number, so that entries left in other variables' lists lapse.
                for n in unknowns {
                    self.waiting
                        .entry(n)
                        .or_default()
                        .push(self.obligations.len());
                }
                self.obligations.push(Some(obligation));
            }
            Ok(Outcome::Fails) => {
                let predicate = obligation.predicate.map(&mut |ty| self.table.resolve(ty));
                self.errors
                    .extend(errors::invalid(pos, self.types.show_failure(&predicate)));
            }
            Err(found) => self.errors.extend(errors::at(pos, found)),
        }
    }

    /// The signature of each call that is expected of this unknown type, and whether it is `FnOnce`.
    pub fn expected_calls(&self, callee: &Ty) -> Vec<(Ty, Calling)> {
        let callee = self.table.shallow(callee);
        let waiting = variable(&callee).and_then(|n| self.waiting.get(&n));
        let obligations = waiting
            .into_iter()
            .flatten()
            .flat_map(|&id| &self.obligations[id]);
        self.calls_of(&callee, obligations.map(|it| &it.predicate))
    }

    /// Runs `attempt` and undoes what it inferred.
    pub fn probe<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.table.snapshot();
        let result = attempt(self);
        self.table.roll_back(before);
        result
    }

    /// Whether the predicates hold or may yet. Infers nothing.
    pub fn may_hold(&mut self, predicates: &[Predicate]) -> bool {
        let outcome = self.probe(|solver| {
            let mut needs = Vec::new();
            solver.instantiate(predicates, None, &mut needs)?;
            solver.settle(needs)
        });
        !matches!(outcome, Ok(Outcome::Fails))
    }

    /// Solves the predicates, and those that they need, as far as can be.
    fn settle(&mut self, predicates: Vec<Predicate>) -> Res<Outcome<()>> {
        let mut ready = VecDeque::from(predicates);
        let mut stuck = Vec::new();
        let mut bound = self.table.bound.len();
        for _ in 0..MAX_STEPS {
            let Some(predicate) = ready.pop_front() else {
                if stuck.is_empty() {
                    return Ok(Outcome::Found(()));
                } else if std::mem::replace(&mut bound, self.table.bound.len()) == bound {
                    break;
                }
                ready.extend(stuck.drain(..));
                continue;
            };
            let mut needs = Vec::new();
            match self.step(&predicate, &mut needs)? {
                Outcome::Found(()) => ready.extend(needs),
                Outcome::Stuck => stuck.push(predicate),
                Outcome::Fails => return Ok(Outcome::Fails),
            }
        }
        Ok(Outcome::Stuck)
    }

    fn step(&mut self, predicate: &Predicate, needs: &mut Vec<Predicate>) -> Res<Outcome<()>> {
        let (found, wanted) = match predicate {
            Predicate::Trait(goal) => return Ok(self.pick(goal, needs)?.map(drop)),
            Predicate::Equals(projection, value) => (self.project(projection, needs)?, value),
            Predicate::Call {
                callee, signature, ..
            } => (self.signature(callee, needs)?, signature),
        };
        Ok(match found {
            Outcome::Found(found) if !self.table.unify(&found, wanted) => Outcome::Fails,
            other => other.map(drop),
        })
    }

    /// Adds the predicates to `needs`, normalised, with any `args` filled in.
    fn instantiate(
        &mut self,
        predicates: &[Predicate],
        args: Option<&[Ty]>,
        needs: &mut Vec<Predicate>,
    ) -> Res<()> {
        for predicate in predicates {
            let mut failure = Ok(());
            let predicate = predicate.map(&mut |ty| {
                let ty = args.map_or_else(|| ty.clone(), |args| ty.substitute(args));
                self.normalise(&ty, needs)
                    .map_err(|found| failure = Err(found))
                    .unwrap_or(ty)
            });
            failure?;
            needs.push(predicate);
        }
        Ok(())
    }

    pub fn normalise(&mut self, ty: &Ty, needs: &mut Vec<Predicate>) -> Res<Ty> {
        if !ty.holds(holds::PROJECTION | if self.reveals { holds::OPAQUE } else { 0 }) {
            return Ok(ty.clone());
        }
        let mut failure = Ok(());
        let ty = ty.map(&mut |part| {
            self.normalise(part, needs)
                .map_err(|found| failure = Err(found))
                .unwrap_or_else(|()| part.clone())
        });
        failure?;
        let is_open = match ty.kind() {
            TyKind::Open(Open::Opaque(..)) => self.reveals,
            kind => matches!(kind, TyKind::Open(Open::Projection(..))),
        };
        if !is_open {
            return Ok(ty);
        }
        if let Outcome::Found(found) = self
            .types
            .nested(Pos::default(), || self.project(&ty, needs))?
        {
            return Ok(found);
        }
        let unknown = self.table.fresh();
        needs.push(Predicate::Equals(ty, unknown.clone()));
        Ok(unknown)
    }

    /// The value of an associated type, or what an `impl Trait` hides.
    fn project(&mut self, ty: &Ty, needs: &mut Vec<Predicate>) -> Res<Outcome<Ty>> {
        let (id, args) = match ty.kind() {
            TyKind::Open(Open::Projection(id, args)) => (*id, args),
            _ => return self.reveal(ty, needs),
        };
        let def = self.types.def(id);
        let (of_trait, own) = args.split_at(self.types.generics(id)?.inherited);
        let goal = TraitRef {
            def: def.parent.unwrap_or(id),
            args: of_trait.into(),
        };
        let value = match self.pick(&goal, needs)? {
            Outcome::Found(Source::Impl(chosen, mut args)) => {
                // `fixed` adds and subtracts numbers of bits in its types.
                if def.site.in_prelude && matches!(&*def.name, "__Sum" | "__Diff") {
                    let counts = [0, 1].map(|n| self.table.resolve(&args[n]).as_const());
                    let [Some(a), Some(b)] = counts else {
                        return Ok(Outcome::Stuck);
                    };
                    let is_sum = &*def.name == "__Sum";
                    let count = if is_sum { a + b } else { a.saturating_sub(b) };
                    args = [Ty::new(TyKind::Const(count)), args[1].clone()].into();
                }
                match self.types.member(chosen, &def.name, true)? {
                    Some(member) => self
                        .types
                        .declared(member)?
                        .substitute(&[&args, own].concat()),
                    None => return Ok(Outcome::Fails),
                }
            }
            Outcome::Found(Source::Builtin) => Ty::error(),
            Outcome::Found(Source::Bound) => {
                let ty = self.table.resolve(ty);
                let value = self.bounds(&args[0])?.iter().find_map(|bound| match bound {
                    Predicate::Equals(projection, value)
                        if self.table.resolve(projection) == ty =>
                    {
                        Some(value.clone())
                    }
                    _ => None,
                });
                match value {
                    Some(value) if value != ty => value,
                    _ => return Ok(Outcome::Found(ty)),
                }
            }
            Outcome::Stuck => return Ok(Outcome::Stuck),
            Outcome::Fails => return Ok(Outcome::Fails),
        };
        self.normalise(&value, needs).map(Outcome::Found)
    }

    fn reveal(&mut self, ty: &Ty, needs: &mut Vec<Predicate>) -> Res<Outcome<Ty>> {
        let ty = self.table.resolve(ty);
        let TyKind::Open(Open::Opaque(def, n, args)) = ty.kind() else {
            return Ok(Outcome::Found(ty));
        };
        if args
            .iter()
            .any(|arg| arg.holds(holds::VAR) || self.has_own_closure(arg))
        {
            return Ok(Outcome::Stuck);
        }
        let Some((def, args)) = self.types.implementation(*def, args)? else {
            return Ok(Outcome::Fails);
        };
        let hidden = match self.types.typed(def, &args)?.hidden.get(*n as usize) {
            Some(hidden) => hidden.clone(),
            // An impl may name the type that its trait leaves opaque.
            None => self.types.typed(def, &args)?.body.result.clone(),
        };
        self.normalise(&hidden.substitute(&args), needs)
            .map(Outcome::Found)
    }

    /// The parameters and result of something that can be called, as a function pointer.
    pub fn signature(&mut self, callee: &Ty, needs: &mut Vec<Predicate>) -> Res<Outcome<Ty>> {
        let callee = self.table.shallow(callee);
        let signature = match callee.kind() {
            _ if self.table.is_unknown(&callee) => return Ok(Outcome::Stuck),
            TyKind::Ref(target, _) => return self.signature(target, needs),
            TyKind::FnPtr(_) | TyKind::Open(Open::Error) => return Ok(Outcome::Found(callee)),
            TyKind::Closure(_, n, _) if self.is_own_closure(&callee) => {
                return Ok(Outcome::Found(self.closures[*n as usize].clone()));
            }
            TyKind::Closure(def, n, args) => self.types.typed(*def, args)?.closures[*n as usize]
                .signature
                .substitute(args),
            TyKind::FnDef(def, args) => self.types.declared(*def)?.substitute(args),
            TyKind::LoopBody(item) => Ty::new(TyKind::FnPtr([item.clone(), Ty::unit()].into())),
            _ => {
                let first = self.call_bounds(&callee)?.into_iter().next();
                return Ok(first.map_or(Outcome::Fails, |(signature, _)| Outcome::Found(signature)));
            }
        };
        self.normalise(&signature, needs).map(Outcome::Found)
    }

    /// The signature of each `Fn` bound on a type, and which of the three it is.
    fn call_bounds(&mut self, ty: &Ty) -> Res<Vec<(Ty, Calling)>> {
        let ty = self.table.resolve(ty);
        let bounds = self.bounds(&ty)?;
        Ok(self.calls_of(&ty, bounds.iter()))
    }

    fn calls_of<'p>(
        &self,
        ty: &Ty,
        bounds: impl Iterator<Item = &'p Predicate>,
    ) -> Vec<(Ty, Calling)> {
        let calls = bounds.filter_map(|bound| match bound {
            Predicate::Call {
                callee,
                signature,
                calling,
            } if self.table.resolve(callee) == *ty => Some((signature.clone(), *calling)),
            _ => None,
        });
        calls.collect()
    }

    /// How a value of the type is called, if a bound says so.
    pub fn calling(&mut self, ty: &Ty) -> Option<Calling> {
        if ty.is_abstract() {
            return mildest(&self.call_bounds(ty).ok()?);
        }
        self.expected_closures.get(ty).copied()
    }

    fn is_own_closure(&self, ty: &Ty) -> bool {
        matches!((ty.kind(), &self.owner), (TyKind::Closure(def, _, args), Some(owner)) if (def, args) == (&owner.0, &owner.1))
    }

    fn has_own_closure(&self, ty: &Ty) -> bool {
        let mut found = self.is_own_closure(ty);
        ty.kind()
            .each_part(&mut |part| found = found || self.has_own_closure(part));
        found
    }

    /// Whether questions about these types have the same answer in every function.
    fn is_settled(&self, types: &[Ty]) -> bool {
        types
            .iter()
            .all(|ty| !ty.holds(u8::MAX) && (self.closures.is_empty() || !self.has_own_closure(ty)))
    }
}

/// The call that Rust chooses among those that the bounds allow.
pub fn mildest(calls: &[(Ty, Calling)]) -> Option<Calling> {
    calls.iter().map(|(_, calling)| *calling).min()
}

impl<T> Outcome<T> {
    fn map<U>(self, f: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Found(found) => Outcome::Found(f(found)),
            Self::Stuck => Outcome::Stuck,
            Self::Fails => Outcome::Fails,
        }
    }
}
