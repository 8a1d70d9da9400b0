//! Turns written bounds into [`Predicate`]s, and finds the trait behind `T::Name`.

use std::rc::Rc;

use proc_macro2::TokenTree;
use syn::punctuated::Punctuated;

use super::lower::{Lower, no_associated_type};
use super::resolve::{Namespace, Path};
use super::{Calling, Def, Kind, Predicate, Syntax, TraitRef};
use crate::diagnostic::Pos;
use crate::front::ty::{Args, DefId, Open, Ty, holds};
use crate::front::types::syntax::{Name, name};
use crate::front::types::{Res, Types, errors};

/// Standard traits that select no code in hardware, so that bounds on them are left out.
const MARKERS: [&str; 12] = [
    "Sized", "Send", "Sync", "Unpin", "Debug", "Display", "Any", "Error", "Binary", "LowerHex",
    "UpperHex", "Octal",
];

type Bounds = Punctuated<syn::TypeParamBound, syn::Token![+]>;

/// Traits that the prelude grants to more types than have them.
const GRANTED: [&str; 3] = ["Eq", "DoubleEndedIterator", "ExactSizeIterator"];

impl Types<'_> {
    /// The user's trait that declares this member.
    pub(crate) fn users_trait(&self, member: DefId) -> Option<Rc<Def>> {
        let owner = self.def(self.def(member).parent?);
        (matches!(owner.kind, Kind::Trait) && !owner.site.in_prelude).then_some(owner)
    }

    /// The traits in an impl's bounds that are taken to hold without a check.
    fn unchecked_bounds(&self, id: DefId) -> Vec<Name> {
        let unchecked = |token: &TokenTree| match token {
            TokenTree::Ident(word) => Some(name(word)).filter(|word| {
                GRANTED.contains(&&**word) || (&**word != "Sized" && MARKERS.contains(&&**word))
            }),
            _ => None,
        };
        self.def(id).head.iter().filter_map(unchecked).collect()
    }

    /// Whether `member` is in an inherent impl of the user's with such a bound, which one of
    /// `rivals` does without.
    pub(crate) fn may_yield_to(&self, member: DefId, rivals: &[DefId]) -> bool {
        let def = self.def(member);
        let is_inherent = |&id: &DefId| !matches!(self.def(id).kind, Kind::Trait);
        let owner = def
            .parent
            .filter(|id| !def.site.in_prelude && is_inherent(id));
        let needed = owner
            .map(|id| self.unchecked_bounds(id))
            .unwrap_or_default();
        let does_without = |&rival: &DefId| {
            let own = self.unchecked_bounds(rival);
            needed.iter().any(|bound| !own.contains(bound))
        };
        rivals.iter().any(does_without)
    }

    /// Whether an impl of a member's trait has a bound that is taken to hold without a check.
    pub(crate) fn has_unchecked_bounds(&self, member: DefId) -> bool {
        let impls = self
            .users_trait(member)
            .map(|it| self.impls_named(&it.name));
        impls
            .into_iter()
            .flatten()
            .any(|id| !self.unchecked_bounds(id).is_empty())
    }
}

impl Lower<'_, '_> {
    /// The trait that the first `length` segments name.
    pub fn trait_ref(&mut self, path: &syn::Path, length: usize, self_type: Ty) -> Res<TraitRef> {
        let def = self.trait_def(path, length)?;
        Ok(TraitRef {
            def,
            args: self.arguments(def, &path.segments[length - 1], vec![self_type], false)?,
        })
    }

    fn trait_def(&self, path: &syn::Path, length: usize) -> Res<DefId> {
        let mut words = Path::of(path);
        words.segments.truncate(length);
        let found = self.types.resolve(self.site.scope, &words, Namespace::Type);
        match found.map_err(|found| errors::at(self.pos(path), found))? {
            (def, _) if matches!(self.types.def(def).kind, Kind::Trait) => Ok(def),
            _ => Err(errors::invalid(
                self.pos(path),
                format!("`{}` is not a trait", words.segments.join("::")),
            )),
        }
    }

    pub fn where_clauses(
        &mut self,
        generics: &syn::Generics,
        found: &mut Vec<Predicate>,
    ) -> Res<()> {
        for param in generics.type_params() {
            if let Some(at) = self.param(&name(&param.ident), false) {
                self.bounds(&self.args[at].clone(), &param.bounds, found)?;
            }
        }
        for clause in type_clauses(generics) {
            let subject = self.ty(&clause.bounded_ty)?;
            self.bounds(&subject, &clause.bounds, found)?;
        }
        Ok(())
    }

    /// The paths of the traits among `bounds` that matter.
    fn trait_paths<'b>(&self, bounds: &'b Bounds) -> Vec<(&'b syn::Path, &'b syn::PathSegment)> {
        let paths = bounds.iter().filter_map(|bound| match bound {
            syn::TypeParamBound::Trait(bound) => Some((&bound.path, bound.path.segments.last()?)),
            _ => None,
        });
        let is_users = |path: &syn::Path| {
            !self.site.in_prelude
                && self
                    .trait_def(path, path.segments.len())
                    .is_ok_and(|def| !self.types.def(def).site.in_prelude)
        };
        paths
            .filter(|(path, last)| !MARKERS.contains(&&*name(&last.ident)) || is_users(path))
            .collect()
    }

    pub fn bounds(&mut self, subject: &Ty, bounds: &Bounds, found: &mut Vec<Predicate>) -> Res<()> {
        for (path, last) in self.trait_paths(bounds) {
            if let syn::PathArguments::Parenthesized(call) = &last.arguments {
                found.push(Predicate::Call {
                    callee: subject.clone(),
                    signature: self.signature(call.inputs.iter(), &call.output)?,
                    calling: match &*name(&last.ident) {
                        "FnOnce" => Calling::Once,
                        "FnMut" => Calling::Mutable,
                        _ => Calling::Shared,
                    },
                });
                continue;
            }
            let trait_ref = self.trait_ref(path, path.segments.len(), subject.clone())?;
            found.push(Predicate::Trait(trait_ref.clone()));
            let syn::PathArguments::AngleBracketed(list) = &last.arguments else {
                continue;
            };
            for argument in &list.args {
                let mut projection = |word: &syn::Ident| {
                    let member = syn::PathSegment::from(word.clone());
                    self.in_trait(&trait_ref, &member)?
                        .ok_or_else(|| no_associated_type(&member))
                };
                match argument {
                    syn::GenericArgument::AssocType(equal) => {
                        found.push(Predicate::Equals(
                            projection(&equal.ident)?,
                            self.ty(&equal.ty)?,
                        ));
                    }
                    syn::GenericArgument::Constraint(inner) => {
                        let projection = projection(&inner.ident)?;
                        self.bounds(&projection, &inner.bounds, found)?;
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// An associated type of a trait or of one of its supertraits.
    pub(super) fn in_trait(
        &mut self,
        trait_ref: &TraitRef,
        member: &syn::PathSegment,
    ) -> Res<Option<Ty>> {
        if let Some(def) = self
            .types
            .member(trait_ref.def, &name(&member.ident), true)?
        {
            return Ok(Some(Ty::open(Open::Projection(
                def,
                self.arguments(def, member, trait_ref.args.to_vec(), false)?,
            ))));
        }
        let Syntax::Trait(item) = &*self.types.syntax(&self.types.def(trait_ref.def))? else {
            return Ok(None);
        };
        let mut within = self.within(trait_ref.def, &trait_ref.args)?;
        self.types.nested(Pos::default(), || {
            within.in_bounds(&trait_ref.args[0], &item.supertraits, member)
        })
    }

    fn in_bounds(
        &mut self,
        subject: &Ty,
        bounds: &Bounds,
        member: &syn::PathSegment,
    ) -> Res<Option<Ty>> {
        for (path, last) in self.trait_paths(bounds) {
            if let syn::PathArguments::Parenthesized(call) = &last.arguments {
                if &*name(&member.ident) == "Output" {
                    return self.result(&call.output).map(Some);
                }
            // The arguments of another bound may mention the very type that is sought.
            } else if self.has_type(
                self.trait_def(path, path.segments.len())?,
                &name(&member.ident),
            )? {
                let trait_ref = self.trait_ref(path, path.segments.len(), subject.clone())?;
                return self.in_trait(&trait_ref, member);
            }
        }
        Ok(None)
    }

    fn has_type(&self, trait_id: DefId, wanted: &str) -> Res<bool> {
        if self.types.member(trait_id, wanted, true)?.is_some() {
            return Ok(true);
        }
        let Syntax::Trait(item) = &*self.types.syntax(&self.types.def(trait_id))? else {
            return Ok(false);
        };
        let within = Lower::item(self.types, trait_id)?;
        for (path, _) in within.trait_paths(&item.supertraits) {
            if self.types.nested(Pos::default(), || {
                self.has_type(within.trait_def(path, path.segments.len())?, wanted)
            })? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `T::Name`, where the trait follows from the bounds on `T`.
    pub(super) fn associated(
        &mut self,
        subject: Ty,
        param: Option<usize>,
        member: &syn::PathSegment,
    ) -> Res<Ty> {
        let word = param.map_or_else(|| "Self".into(), |at| self.generics.params[at].name.clone());
        let is_self =
            &*word == "Self" && (param.is_some() || self.self_type().is_ok_and(|ty| ty == subject));
        for owner in self.owners().filter(|_| is_self || param.is_some()) {
            let syntax = self.types.syntax(&self.types.def(owner))?;
            let args: Args = self.args[..self.types.generics(owner)?.params.len()].into();
            let trait_ref = match &*syntax {
                Syntax::Trait(_) if is_self => Some(TraitRef { def: owner, args }),
                Syntax::Impl(syn::ItemImpl {
                    trait_: Some((_, path, _)),
                    ..
                }) if is_self => Some(self.within(owner, &args)?.trait_ref(
                    path,
                    path.segments.len(),
                    subject.clone(),
                )?),
                _ => None,
            };
            if let Some(found) = trait_ref
                .map(|trait_ref| self.in_trait(&trait_ref, member))
                .transpose()?
                .flatten()
            {
                return Ok(found);
            }
            for bounds in syntax
                .generics()
                .map(|generics| bounds_on(generics, &word))
                .unwrap_or_default()
            {
                if let Some(found) = self
                    .types
                    .nested(Pos::default(), || self.in_bounds(&subject, bounds, member))?
                {
                    return Ok(found);
                }
            }
        }
        self.without_bound(subject, member)
    }

    /// The prelude's templates leave bounds out.
    fn without_bound(&mut self, subject: Ty, member: &syn::PathSegment) -> Res<Ty> {
        let candidates = if self.site.in_prelude {
            self.types.members_named(&name(&member.ident))
        } else {
            Vec::new()
        };
        for id in candidates {
            let def = self.types.def(id);
            if let (Kind::Type, Some(parent), true) = (&def.kind, def.parent, def.site.in_prelude) {
                let trait_ref = TraitRef {
                    def: parent,
                    args: self.argument_list(parent, None, vec![subject.clone()], false)?,
                };
                if subject.holds(holds::PARAM | holds::VAR | holds::PROJECTION)
                    || self.types.select(&trait_ref).is_ok()
                {
                    return Ok(Ty::open(Open::Projection(id, trait_ref.args)));
                }
            }
        }
        Err(no_associated_type(member))
    }
}

fn type_clauses(generics: &syn::Generics) -> impl Iterator<Item = &syn::PredicateType> {
    let clauses = generics
        .where_clause
        .iter()
        .flat_map(|clause| &clause.predicates);
    clauses.filter_map(|clause| match clause {
        syn::WherePredicate::Type(clause) => Some(clause),
        _ => None,
    })
}

/// Whether the parameter named `word` has the bound `?Sized`.
pub(super) fn may_be_unsized(generics: &syn::Generics, word: &str) -> bool {
    let mut bounds = bounds_on(generics, word).into_iter().flatten();
    bounds.any(|bound| match bound {
        syn::TypeParamBound::Trait(bound) => {
            matches!(bound.modifier, syn::TraitBoundModifier::Maybe(_))
        }
        _ => false,
    })
}

/// The bounds written on the parameter named `word`.
fn bounds_on<'g>(generics: &'g syn::Generics, word: &str) -> Vec<&'g Bounds> {
    let is_it = |ident: &syn::Ident| *name(ident) == *word;
    let inline = generics
        .type_params()
        .filter(|param| is_it(&param.ident))
        .map(|param| &param.bounds);
    let clauses = type_clauses(generics)
        .filter(|clause| matches!(&clause.bounded_ty, syn::Type::Path(ty) if ty.path.get_ident().is_some_and(is_it)));
    inline.chain(clauses.map(|clause| &clause.bounds)).collect()
}
