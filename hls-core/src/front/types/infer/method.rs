//! Finds the method that a call means, or the member that `Type::name` does, in rustc's order.

use super::coerce::unsized_form;
use super::{Hint, Infer};
use crate::front::prelude::Primitive;
use crate::front::tree::*;
use crate::front::ty::{Open, holds};
use crate::front::types::items::likeness::Mismatch;
use crate::front::types::items::{Kind, Predicate, ScopeId, Syntax};
use crate::front::types::syntax::{Name, name};
use crate::front::types::{Errors, Res, errors};

/// A method's name, the scope of the call, and a receiver type without unknowns.
pub type Question = (Name, ScopeId, Ty);

#[derive(Clone, Copy)]
pub struct Pick {
    method: DefId,
    /// Which of the receiver's dereferenced types has it. One past the last is an array's slice.
    step: usize,
    /// Whether the receiver is borrowed, and if so mutably.
    borrow: Option<bool>,
}

/// The members with the right name. Those of traits in scope are gathered only if needed.
struct Candidates {
    word: Name,
    /// Of inherent impls, and of the traits that bound the type.
    first: Vec<DefId>,
    second: Option<Vec<DefId>>,
}

impl Infer<'_, '_> {
    pub(super) fn method_call(&mut self, written: &syn::ExprMethodCall, hint: Hint) -> Res<Expr> {
        let receiver = self.expr(&written.receiver, None);
        let arguments = self.listed(&written.args)?;
        let steps = self.derefs(&receiver.ty);
        let pick = self
            .pick(&steps, name(&written.method))
            .inspect_err(|_| self.look_into(&arguments))?;
        let mut receiver = self.dereferenced(receiver, &steps[..steps.len().min(pick.step + 1)]);
        if let Some(mutable) = pick.borrow {
            receiver = receiver.borrowed(mutable);
            if let Some(slice) =
                unsized_form(&steps[steps.len() - 1]).filter(|_| pick.step == steps.len())
            {
                receiver = receiver.wrapped(Ty::reference(slice, mutable), ExprKind::Unsize);
            }
        }
        let inherited = (0..self.types.generics(pick.method)?.inherited)
            .map(|_| self.fresh())
            .collect();
        let generic =
            self.lower()
                .argument_list(pick.method, written.turbofish.as_ref(), inherited, true)?;
        let generic: Args = generic.iter().map(|arg| self.normalised(arg)).collect();
        let self_type = self.receiver_type(pick.method)?.substitute(&generic);
        let self_type = self.normalised(&self_type);
        self.unify(&self_type, &receiver.ty)?;
        if self_type.is_mutable_reference() && pick.borrow.is_none() {
            // This borrows it again, which may take a `deref_mut`.
            self.coerce(&mut receiver, &self_type);
        }
        self.require_bounds(pick.method, &generic)?;
        let signature = self.normalised(&self.types.declared(pick.method)?.substitute(&generic));
        let (mut args, result) = self.arguments(&signature, 1, &arguments, hint)?;
        args.insert(0, receiver);
        Ok(self.node(
            ExprKind::Call(Instance::item(pick.method, generic), args),
            result,
        ))
    }

    fn receiver_type(&self, method: DefId) -> Res<Ty> {
        match self.types.declared(method)?.kind() {
            TyKind::FnPtr(parts) => Ok(parts[0].clone()),
            _ => Err(self.invalid("this is not a method")),
        }
    }

    fn pick(&mut self, steps: &[Ty], word: Name) -> Res<Pick> {
        self.known(&steps[steps.len() - 1])?;
        let question = (
            word.clone(),
            self.site.scope,
            self.solver.table.resolve(&steps[0]),
        );
        if let Some(&known) = self.methods.get(&question) {
            return Ok(known);
        }
        let mut steps = steps.to_vec();
        steps.extend(unsized_form(&steps[steps.len() - 1]));
        let mut candidates = self.candidates(&steps, word.clone())?;
        let mut receivers = steps.iter().enumerate().flat_map(|(step, ty)| {
            let borrows = [None, Some(false), Some(true)].into_iter();
            borrows
                .skip(ty.is_unsized().into())
                .map(move |borrow| (step, borrow))
        });
        let mut next = |this: &mut Self| {
            for (step, borrow) in receivers.by_ref() {
                let ty = steps[step].clone();
                let receiver = match borrow {
                    Some(mutable) => Ty::reference(ty, mutable),
                    None => ty,
                };
                let takes = &mut |this: &mut Self, method| this.takes(method, &receiver);
                if let Some(method) = this.choose(&mut candidates, takes)? {
                    return Ok(Some(Pick {
                        method,
                        step,
                        borrow,
                    }));
                }
            }
            Res::Ok(None)
        };
        let Some(pick) = next(self)? else {
            return Err(self.no_member(&format!("`{}`", self.show(&steps[0])), &word));
        };
        let reached = pick.step + 1 + usize::from(steps[pick.step].is_reference());
        self.check_passed_over(pick, &steps, &word)?;
        self.check_choice(pick.method, &steps[..reached], &word)?;
        if self.types.has_unchecked_bounds(pick.method) {
            while let Ok(Some(other)) = next(self) {
                if other.method != pick.method && self.types.users_trait(other.method).is_some() {
                    return Err(self.unchecked_bound(&word));
                }
            }
        }
        if !question.2.holds(holds::VAR) {
            self.methods.insert(question, pick);
        }
        Ok(pick)
    }

    /// The member, and the generic arguments of its impl or trait.
    pub(super) fn associated_item(&mut self, ty: &Ty, word: &Name) -> Res<(DefId, Vec<Ty>)> {
        let ty = self.shallow(ty);
        if matches!(ty.kind(), TyKind::Open(Open::Error)) {
            return Err(Vec::new());
        }
        let mut candidates = self.candidates(std::slice::from_ref(&ty), word.clone())?;
        let found = self.choose(&mut candidates, &mut |this, member| {
            let (args, self_type) = this.fresh_owner(member)?;
            this.owner_fits(member, &args, &self_type, &ty)
        })?;
        let member = found.ok_or_else(|| self.no_member(&format!("`{}`", self.show(&ty)), word))?;
        self.check_choice(member, std::slice::from_ref(&ty), word)?;
        let (args, self_type) = self.fresh_owner(member)?;
        self.unify(&self_type, &ty)?;
        Ok((member, args.to_vec()))
    }

    /// Refuses a method that was found beyond a type which may have its own.
    fn check_passed_over(&self, pick: Pick, steps: &[Ty], word: &str) -> Res<()> {
        if self.site.in_prelude {
            return Ok(());
        }
        let resolved = |ty| self.solver.table.resolve(ty);
        let mut passed = steps[..pick.step].iter();
        let source = match steps[pick.step].kind() {
            // A reference is cloned only where its target can't be.
            TyKind::Ref(target, _) if word == "clone" && pick.borrow.is_some() => {
                self.types.unseen_impls(&resolved(target))
            }
            _ => passed.find_map(|ty| self.types.unseen_impls_of(&resolved(ty))),
        };
        source.map_or(Ok(()), |source| Err(self.unseen_impl(word, &source)))
    }

    /// Refuses a member that was chosen over another whose bounds may hold after all.
    fn check_bounds_of(&mut self, rivals: &[DefId], types: &[Ty], word: &str) -> Res<()> {
        let owners = self.types.members_named(word).into_iter();
        let owners = owners.filter_map(|member| self.types.def(member).parent);
        let inherent = owners.filter(|&id| {
            let def = self.types.def(id);
            !def.site.in_prelude && !matches!(def.kind, Kind::Trait)
        });
        let rivals: Vec<DefId> = inherent.chain(rivals.iter().copied()).collect();
        for ty in types {
            let ty = self.solver.table.resolve(ty);
            let Some(source) = self.types.unseen_impls(&ty) else {
                continue;
            };
            let fails_by_a_bound = |&id: &DefId| {
                let header = self.types.header(id);
                header.is_ok_and(|it| self.solver.resembles(&it.args[0], &ty))
                    && !self.solver.applies(id, std::slice::from_ref(&ty))
            };
            if self.types.may_have_unseen(&ty, word) || rivals.iter().any(fails_by_a_bound) {
                return Err(self.unseen_impl(word, &source));
            }
        }
        Ok(())
    }

    fn unseen_impl(&self, word: &str, source: &str) -> Errors {
        errors::unseen_impl(
            self.pos,
            &format!("which `{word}` this calls"),
            source,
            &format!(
                "write the call as `Trait::{word}(..)` or `Type::{word}(..)`, or write the impl out"
            ),
        )
    }

    /// Refuses a member of one of `types` where rustc may choose another.
    fn check_choice(&mut self, member: DefId, types: &[Ty], word: &str) -> Res<()> {
        if !self.is_contested(word) {
            return Ok(());
        }
        if self.types.users_trait(member).is_some() && self.differs(types, word, Mismatch::Lacking)
        {
            return Err(errors::refused(
                self.pos,
                format!(
                    "this may mean the library's own `{word}`, which is not supported in hardware, and not your trait's"
                ),
                format!("name the trait, as in `Trait::{word}(..)`"),
            ));
        }
        let traits = self.in_scope(word).into_iter();
        let traits = traits.filter_map(|member| self.types.users_trait(member));
        let mut rivals: Vec<DefId> = traits
            .flat_map(|it| self.types.impls_named(&it.name))
            .collect();
        rivals.retain(|&id| {
            let resembles = |own: &Ty| types.iter().any(|ty| self.solver.resembles(own, ty));
            self.types.header(id).is_ok_and(|it| resembles(&it.args[0]))
        });
        self.check_bounds_of(&rivals, types, word)?;
        match self.types.may_yield_to(member, &rivals) {
            true => Err(self.unchecked_bound(word)),
            false => Ok(()),
        }
    }

    fn unchecked_bound(&self, word: &str) -> Errors {
        errors::refused(
            self.pos,
            format!(
                "which `{word}` this calls may depend on a bound such as `Debug` or `Eq`, which the compiler does not check"
            ),
            format!("name the trait, as in `Trait::{word}(..)`, or rename one of the two"),
        )
    }

    /// Whether the user's code names a member that one of the user's traits has.
    fn is_contested(&self, word: &str) -> bool {
        let is_users = |member| self.types.users_trait(member).is_some();
        !self.site.in_prelude && self.types.members_named(word).into_iter().any(is_users)
    }

    fn differs(&self, types: &[Ty], word: &str, how: Mismatch) -> bool {
        let mismatch = |ty| self.types.mismatch(&self.solver.table.resolve(ty), word);
        types.iter().any(|ty| mismatch(ty) == Some(how))
    }

    /// The candidates, with the prelude's ranked as the real library's would be.
    fn candidates(&mut self, types: &[Ty], word: Name) -> Res<Candidates> {
        let mut found = self.members_of(types, word.clone())?;
        let is_library = |ty: &Ty| matches!(ty.kind(), TyKind::Adt(id, _) if self.types.def(*id).site.in_prelude);
        if self.is_contested(&word) && types.iter().any(is_library) {
            let mut second = found.second.unwrap_or_else(|| self.in_scope(&word));
            let is_inherent = |member: &mut DefId| self.types.stands_for_inherent(*member);
            found.first.extend(second.extract_if(.., is_inherent));
            if self.differs(types, &word, Mismatch::Surplus) {
                found.first.retain_mut(|member| !is_inherent(member));
            }
            found.second = Some(second);
        }
        Ok(found)
    }

    /// Unknown arguments for the impl or trait of a member, and its self type in terms of them.
    fn fresh_owner(&mut self, member: DefId) -> Res<(Args, Ty)> {
        let owner = self.types.def(member).parent.unwrap_or(member);
        let args = self.solver.fresh_args(owner)?;
        let self_type = match self.types.def(owner).kind {
            Kind::Trait => args[0].clone(),
            _ => self.types.header(owner)?.args[0].substitute(&args),
        };
        Ok((args, self_type))
    }

    fn takes(&mut self, method: DefId, receiver: &Ty) -> Res<bool> {
        let syntax = self.types.syntax(&self.types.def(method))?;
        if !matches!(&*syntax, Syntax::Fn(signature) if signature.receiver().is_some()) {
            return Ok(false);
        }
        let declared = self.receiver_type(method)?;
        if !self.solver.resembles(&declared, receiver) {
            return Ok(false);
        }
        let (args, _) = self.fresh_owner(method)?;
        self.owner_fits(method, &args, &declared.substitute(&args), receiver)
    }

    /// Whether the bounds of a member's impl or trait may hold once `declared` is `actual`.
    fn owner_fits(&mut self, member: DefId, args: &[Ty], declared: &Ty, actual: &Ty) -> Res<bool> {
        let owner = self.types.def(member).parent.unwrap_or(member);
        let bounds: Vec<Predicate> = self
            .types
            .predicates(owner)?
            .iter()
            .map(|bound| bound.substitute(args))
            .collect();
        Ok(self.solver.probe(|solver| {
            let declared = solver.normalise(declared, &mut Vec::new());
            declared.is_ok_and(|declared| solver.table.unify(&declared, actual))
                && solver.may_hold(&bounds)
        }))
    }

    fn members_of(&mut self, types: &[Ty], word: Name) -> Res<Candidates> {
        let mut bounding = Vec::new();
        for ty in types {
            if let Some(primitive) = self.primitive(ty) {
                self.types.load_inherent(primitive, &word);
            }
            if ty.is_abstract() {
                let ty = self.solver.table.resolve(ty);
                bounding.extend(
                    self.solver
                        .bounds(&ty)?
                        .iter()
                        .filter_map(|bound| match bound {
                            Predicate::Trait(bound)
                                if self.solver.table.resolve(&bound.args[0]) == ty =>
                            {
                                Some(bound.def)
                            }
                            _ => None,
                        }),
                );
            }
        }
        let first = self.members(&word, |this, member, owner| {
            match this.types.def(owner).kind {
                Kind::Trait => bounding.contains(&owner),
                _ => {
                    let def = this.types.def(member);
                    let is_visible = this.site.in_prelude
                        || this.types.is_visible(def.visibility, this.site.scope);
                    is_visible
                        && types
                            .iter()
                            .any(|ty| this.solver.may_fit(owner, None, std::slice::from_ref(ty)))
                }
            }
        });
        // A literal whose type is open has no inherent methods yet, but those of traits.
        let is_open = types
            .last()
            .is_some_and(|ty| self.solver.table.class(ty).is_some())
            && !self.site.in_prelude;
        if is_open && !self.in_scope(&word).is_empty() {
            return Ok(Candidates {
                second: Some(first),
                first: self.in_scope(&word),
                word,
            });
        }
        Ok(Candidates {
            word,
            first,
            second: None,
        })
    }

    /// A template sees only the prelude's members, whatever its arguments are.
    fn members(&self, word: &str, wanted: impl Fn(&Self, DefId, DefId) -> bool) -> Vec<DefId> {
        let mut members = self.types.members_named(word);
        members.retain(|&member| {
            let def = self.types.def(member);
            let is_value =
                !matches!(def.kind, Kind::Type) && (def.site.in_prelude || !self.site.in_prelude);
            is_value && def.parent.is_some_and(|owner| wanted(self, member, owner))
        });
        members
    }

    fn in_scope(&self, word: &str) -> Vec<DefId> {
        self.types.load_traits(self.site.scope, word);
        self.members(word, |this, _, owner| {
            matches!(this.types.def(owner).kind, Kind::Trait)
                && (this.site.in_prelude
                    || this.types.is_trait_in_scope(this.site.scope, owner)
                    || this.is_within(owner))
        })
    }

    /// Whether the body belongs to this trait or to an impl of it.
    fn is_within(&self, wanted: DefId) -> bool {
        let is_impl = |owner| {
            self.types
                .header(owner)
                .is_ok_and(|header| header.of_trait == Some(wanted))
        };
        self.types
            .def(self.def)
            .parent
            .is_some_and(|owner| owner == wanted || is_impl(owner))
    }

    fn choose(
        &mut self,
        candidates: &mut Candidates,
        fits: &mut dyn FnMut(&mut Self, DefId) -> Res<bool>,
    ) -> Res<Option<DefId>> {
        for is_second in [false, true] {
            let list = if is_second {
                candidates
                    .second
                    .get_or_insert_with(|| self.in_scope(&candidates.word))
            } else {
                &candidates.first
            };
            let mut found = Vec::new();
            for &member in list {
                let def = self.types.def(member);
                let owner = self.types.def(def.parent.unwrap_or(member));
                if fits(self, member)?
                    && self.types.is_usable(&owner)?
                    && self.types.is_usable(&def)?
                {
                    found.push(member);
                }
            }
            match found[..] {
                [] => {}
                [only] => return Ok(Some(only)),
                _ => {
                    return Err(
                        self.invalid(format!("more than one `{}` applies here", candidates.word))
                    );
                }
            }
        }
        Ok(None)
    }

    fn primitive(&self, ty: &Ty) -> Option<Primitive> {
        Some(match ty.kind() {
            _ if self.solver.table.is_integer(ty) => Primitive::Int,
            _ if self.solver.table.is_float(ty) => Primitive::Float,
            TyKind::Bool => Primitive::Bool,
            TyKind::Char => Primitive::Char,
            TyKind::Str => Primitive::Str,
            TyKind::Array(..) => Primitive::Array,
            TyKind::Slice(_) => Primitive::Slice,
            _ => return None,
        })
    }
}
