//! Chooses the impl or the bound by which a type has a trait.

use std::rc::Rc;

use super::table::same_head;
use super::{Outcome, Solver, Source, variable};
use crate::diagnostic::Pos;
use crate::front::ty::{Args, DefId, Open, Ty, TyKind, holds};
use crate::front::types::items::resolve::primitive_type;
use crate::front::types::items::{Kind, Predicate, TraitRef};
use crate::front::types::{Res, limits};

impl Solver<'_, '_> {
    /// If there is one choice, infers what follows from it and adds its own bounds to `needs`.
    pub(super) fn pick(
        &mut self,
        goal: &TraitRef,
        needs: &mut Vec<Predicate>,
    ) -> Res<Outcome<Source>> {
        let goal = TraitRef {
            def: goal.def,
            args: goal
                .args
                .iter()
                .map(|arg| self.table.resolve(arg))
                .collect(),
        };
        if goal.args.iter().any(|arg| arg.holds(holds::ERROR)) {
            return Ok(Outcome::Found(Source::Builtin));
        } else if self.table.is_unknown(&goal.args[0]) {
            return Ok(Outcome::Stuck);
        } else if let Some(source) = self.table.choice(&goal) {
            return Ok(Outcome::Found(source));
        } else if self.is_settled(&goal.args) {
            return Ok(self
                .types
                .try_select(&goal)?
                .map_or(Outcome::Fails, Outcome::Found));
        }
        let mut fitting = Vec::new();
        for bound in self.bounds(&goal.args[0])?.iter() {
            if let Predicate::Trait(bound) = bound
                && bound.def == goal.def
                && !fitting.contains(&bound.args)
                && self.probe(|solver| solver.table.unify_all(&bound.args, &goal.args))
            {
                fitting.push(bound.args.clone());
            }
        }
        match &fitting[..] {
            [] => {
                let outcome = self.search(&goal, needs)?;
                if let Outcome::Found(source) = &outcome {
                    self.table.choose(goal, source.clone());
                }
                Ok(outcome)
            }
            [only] if self.table.unify_all(only, &goal.args) => Ok(Outcome::Found(Source::Bound)),
            _ => Ok(Outcome::Stuck),
        }
    }

    /// The same among impls alone.
    pub(super) fn search(
        &mut self,
        goal: &TraitRef,
        needs: &mut Vec<Predicate>,
    ) -> Res<Outcome<Source>> {
        let wanted = self.types.def(goal.def);
        let subject = &goal.args[0];
        let is_function = matches!(
            subject.kind(),
            TyKind::Closure(..) | TyKind::FnDef(..) | TyKind::FnPtr(_) | TyKind::LoopBody(_)
        );
        match &*wanted.name {
            _ if !wanted.site.in_prelude => {}
            "Copy" if !self.is_copy(subject) => return Ok(Outcome::Fails),
            "Copy" | "Eq" => return Ok(Outcome::Found(Source::Builtin)),
            "Clone" if is_function => return Ok(Outcome::Found(Source::Builtin)),
            name if self.types.is_without(subject, name) => return Ok(Outcome::Fails),
            _ => {}
        }
        self.types.inherent_traits();
        let mut candidates = self.types.impls_named(&wanted.name);
        candidates.extend(self.types.derived_impl(goal.def, subject)?);
        candidates.retain(|&candidate| self.may_fit(candidate, Some(goal.def), &goal.args));
        if candidates.len() > 1 {
            candidates = self.viable(candidates, &goal.args)?;
        }
        let [chosen] = candidates[..] else {
            return Ok(if candidates.is_empty() {
                Outcome::Fails
            } else {
                Outcome::Stuck
            });
        };
        let before = self.table.snapshot();
        let mut own = Vec::new();
        let Some(args) = self.fit(chosen, &goal.args, &mut own)? else {
            self.table.roll_back(before);
            return Ok(Outcome::Fails);
        };
        self.types.is_usable(&self.types.def(chosen))?;
        needs.append(&mut own);
        Ok(Outcome::Found(Source::Impl(chosen, args)))
    }

    /// Up to two of the impls that apply, which is enough to tell whether there is a choice.
    fn viable(&mut self, candidates: Vec<DefId>, types: &[Ty]) -> Res<Vec<DefId>> {
        let mut viable = Vec::new();
        for candidate in candidates {
            if viable.len() < 2
                && self
                    .types
                    .nested(Pos::default(), || Ok(self.applies(candidate, types)))?
            {
                // One that only some builds have is an error, once it is sure to be wanted.
                if self.is_settled(types) {
                    self.types.is_usable(&self.types.def(candidate))?;
                }
                viable.push(candidate);
            }
        }
        Ok(viable)
    }

    /// Whether an impl is for these types, or may turn out to be.
    pub fn applies(&mut self, id: DefId, types: &[Ty]) -> bool {
        self.probe(|solver| {
            let mut needs = Vec::new();
            matches!(solver.fit(id, types, &mut needs), Ok(Some(_)))
                && !matches!(solver.settle(needs), Ok(Outcome::Fails))
        })
    }

    /// Unifies an impl's header with `types`, and gives the impl's arguments.
    fn fit(&mut self, id: DefId, types: &[Ty], needs: &mut Vec<Predicate>) -> Res<Option<Args>> {
        let args = self.fresh_args(id)?;
        for (written, ty) in self.types.header(id)?.args.iter().zip(types) {
            let written = self.normalise(&written.substitute(&args), needs)?;
            if !self.table.unify(&written, ty) {
                return Ok(None);
            }
        }
        let args: Args = args.iter().map(|arg| self.table.shallow(arg)).collect();
        let generics = self.types.generics(id)?;
        let mut params = generics.params.iter().zip(args.iter());
        if !self.types.def(id).site.in_prelude
            && params.any(|(param, arg)| param.is_sized && arg.is_unsized())
        {
            return Ok(None);
        }
        self.instantiate(&self.types.predicates(id)?, Some(&args), needs)?;
        Ok(Some(args))
    }

    pub fn fresh_args(&mut self, id: DefId) -> Res<Args> {
        Ok(self
            .types
            .generics(id)?
            .params
            .iter()
            .map(|_| self.table.fresh())
            .collect())
    }

    /// A quick test that rules most impls out, many without parsing them.
    pub fn may_fit(&self, id: DefId, of_trait: Option<DefId>, types: &[Ty]) -> bool {
        let def = self.types.def(id);
        if let Kind::Impl {
            self_word: Some(word),
            ..
        } = &def.kind
            && def.site.in_prelude
            && primitive_type(word).is_some_and(|primitive| !self.resembles(&primitive, &types[0]))
        {
            return false;
        }
        let Ok(header) = self.types.header(id) else {
            return false;
        };
        header.of_trait == of_trait
            && header
                .args
                .iter()
                .zip(types)
                .all(|(written, ty)| self.resembles(written, ty))
            && self.types.conditions_hold(&def.attributes.conditions) != Ok(false)
    }

    /// Whether some generic arguments might make `written` equal to `ty`.
    pub fn resembles(&self, written: &Ty, ty: &Ty) -> bool {
        let ty = self.table.shallow(ty);
        match written.kind() {
            TyKind::Open(_) => true,
            TyKind::Int(_) if self.table.class(&ty) == Some(super::Class::Integer) => true,
            TyKind::Float(_) if self.table.class(&ty) == Some(super::Class::Float) => true,
            _ if variable(&ty).is_some() => self.table.is_unknown(&ty),
            _ => same_head(written, &ty)
                .is_some_and(|mut parts| parts.all(|(written, ty)| self.resembles(written, ty))),
        }
    }

    /// What is assumed, and what is declared of `subject` if it is an associated or `impl Trait` type.
    pub fn bounds(&mut self, subject: &Ty) -> Res<Rc<[Predicate]>> {
        let subject = self.table.shallow(subject);
        let TyKind::Open(Open::Projection(def, args) | Open::Opaque(def, _, args)) = subject.kind()
        else {
            return Ok(self.assumptions.clone());
        };
        let declared = self
            .types
            .implied(*def)?
            .iter()
            .map(|bound| bound.substitute(args))
            .collect();
        let mut declared = self.elaborate(declared)?;
        // Working out the value of one of its associated types would come back here.
        let values: Vec<_> = declared
            .extract_if(.., |bound| matches!(bound, Predicate::Equals(..)))
            .collect();
        let known = [&self.assumptions[..], &values].concat();
        let outer = std::mem::replace(&mut self.assumptions, known.into());
        if !std::mem::replace(&mut self.in_bounds, true) {
            declared = self.normalised_bounds(&declared);
            self.in_bounds = false;
        }
        let known = std::mem::replace(&mut self.assumptions, outer);
        Ok([&known[..], &declared].concat().into())
    }

    /// With the bounds that supertraits imply.
    pub(super) fn elaborate(&self, mut bounds: Vec<Predicate>) -> Res<Vec<Predicate>> {
        let mut next = 0;
        while next < bounds.len().min(limits::DEFINITION_DEPTH) {
            if let Predicate::Trait(bound) = bounds[next].clone() {
                for implied in self.types.implied(bound.def)?.iter() {
                    let implied = implied.substitute(&bound.args);
                    if !bounds.contains(&implied) {
                        bounds.push(implied);
                    }
                }
            }
            next += 1;
        }
        Ok(bounds)
    }

    pub(super) fn normalised_bounds(&mut self, bounds: &[Predicate]) -> Vec<Predicate> {
        let mut normalise = |ty: &Ty| {
            let mut needs = Vec::new();
            let found = self.normalise(ty, &mut needs).ok();
            let found =
                found.filter(|_| !matches!(self.settle(needs), Err(_) | Ok(Outcome::Fails)));
            found.map_or_else(|| ty.clone(), |found| self.table.resolve(&found))
        };
        bounds
            .iter()
            .map(|bound| bound.map(&mut normalise))
            .collect()
    }

    pub fn is_copy(&mut self, ty: &Ty) -> bool {
        let ty = self.table.shallow(ty);
        let Ok(copy) = self.types.lang("marker::Copy") else {
            return true;
        };
        let bound = Predicate::Trait(TraitRef {
            def: copy,
            args: [self.table.resolve(&ty)].into(),
        });
        match ty.kind() {
            _ if self.assumptions.contains(&bound) => true,
            TyKind::Ref(_, mutable) => !mutable,
            TyKind::Slice(_) | TyKind::Str => false,
            TyKind::Tuple(members) => members.iter().all(|member| self.is_copy(member)),
            TyKind::Array(element, _) => self.is_copy(element),
            TyKind::Adt(def, args)
                if self
                    .types
                    .derive_of(&self.types.def(*def), "Copy")
                    .is_some() =>
            {
                args.iter().all(|arg| self.is_copy(arg))
            }
            TyKind::Adt(..) => {
                let (impls, types) = (
                    self.types.impls_named(&"Copy".into()),
                    std::slice::from_ref(&ty),
                );
                impls
                    .into_iter()
                    .any(|id| self.may_fit(id, Some(copy), types) && self.applies(id, types))
            }
            TyKind::Open(Open::Param(_) | Open::Projection(..) | Open::Opaque(..)) => {
                self.is_const_param(&ty)
                    || self.bounds(&ty).is_ok_and(|bounds| bounds.contains(&bound))
            }
            _ => true,
        }
    }

    fn is_const_param(&self, ty: &Ty) -> bool {
        let (TyKind::Open(Open::Param(n)), Some((owner, _))) = (ty.kind(), &self.owner) else {
            return false;
        };
        self.types
            .generics(*owner)
            .is_ok_and(|generics| generics.params[*n as usize].const_type.is_some())
    }
}
