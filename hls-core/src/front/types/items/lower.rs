//! Turns written types, paths and bounds into [`Ty`]s and [`Predicate`]s.

use std::rc::Rc;

use syn::punctuated::Punctuated;
use syn::spanned::Spanned;

use super::generics::impl_traits;
use super::resolve::{Namespace, Path};
use super::{Generics, Kind, Predicate, Site, Syntax, TraitRef};
use crate::diagnostic::Pos;
use crate::front::tree::Instance;
use crate::front::ty::{Args, DefId, Open, Ty, TyKind, holds};
use crate::front::types::syntax::name;
use crate::front::types::traits::Table;
use crate::front::types::{Res, Types, errors};

/// Standard traits that select no code in hardware, so that bounds on them are left out.
const MARKERS: [&str; 13] = [
    "Sized", "Send", "Sync", "Unpin", "Debug", "Display", "Hash", "Any", "Error", "Binary",
    "LowerHex", "UpperHex", "Octal",
];

type Bounds = Punctuated<syn::TypeParamBound, syn::Token![+]>;

pub struct Lower<'a, 't> {
    pub types: &'a Types<'t>,
    /// The item whose generic parameters are in scope, and what they stand for.
    pub owner: DefId,
    pub generics: Rc<Generics>,
    pub args: Args,
    pub site: Site,
    /// In a function's body, what is left out is inferred.
    pub table: Option<&'a mut Table>,
}

/// What a path leads to.
pub enum Resolved<'p> {
    /// With the segment that has its generic arguments.
    Def(DefId, &'p syn::PathSegment),
    /// `Self` or a generic parameter, with its position.
    Param(Ty, Option<usize>),
    /// A member of a type, which is the generic parameter at that position, if any.
    OfType(Ty, Option<usize>, &'p syn::PathSegment),
    OfTrait(TraitRef, &'p syn::PathSegment),
}

impl<'a, 't> Lower<'a, 't> {
    pub fn item(types: &'a Types<'t>, owner: DefId) -> Res<Self> {
        let generics = types.generics(owner)?;
        Ok(Self {
            types,
            owner,
            args: generics.identity.clone(),
            generics,
            site: types.def(owner).site.clone(),
            table: None,
        })
    }

    /// For text of another item, whose parameters stand for `args`.
    fn within(&self, owner: DefId, args: &[Ty]) -> Res<Lower<'a, 't>> {
        Ok(Lower {
            args: args.into(),
            ..Lower::item(self.types, owner)?
        })
    }

    fn pos(&self, written: &dyn quote::ToTokens) -> Pos {
        self.types.pos(written.span())
    }

    fn fresh(&mut self) -> Res<Ty> {
        let table = self.table.as_mut();
        table
            .map(|table| table.fresh())
            .ok_or_else(|| errors::invalid(Pos::default(), "a generic argument is missing"))
    }

    pub fn ty(&mut self, written: &syn::Type) -> Res<Ty> {
        self.ty_unplaced(written)
            .map_err(|found| errors::at(self.pos(written), found))
    }

    fn ty_unplaced(&mut self, written: &syn::Type) -> Res<Ty> {
        let pos = Pos::default();
        Ok(Ty::new(match written {
            syn::Type::Path(path) => return self.path_type(path.qself.as_ref(), &path.path),
            syn::Type::Group(syn::TypeGroup { elem, .. })
            | syn::Type::Paren(syn::TypeParen { elem, .. }) => return self.ty(elem),
            syn::Type::Infer(_) => return self.fresh(),
            syn::Type::ImplTrait(written) => return self.impl_trait(written),
            syn::Type::Macro(call) => return self.type_macro(&call.mac),
            syn::Type::Never(_) => TyKind::Never,
            syn::Type::Array(array) => TyKind::Array(
                self.ty(&array.elem)?,
                self.constant(&array.len, Ty::usize())?,
            ),
            syn::Type::Slice(slice) => TyKind::Slice(self.ty(&slice.elem)?),
            syn::Type::Reference(reference) => {
                TyKind::Ref(self.ty(&reference.elem)?, reference.mutability.is_some())
            }
            syn::Type::Tuple(tuple) => TyKind::Tuple(
                tuple
                    .elems
                    .iter()
                    .map(|ty| self.ty(ty))
                    .collect::<Res<_>>()?,
            ),
            syn::Type::BareFn(function) => {
                return self.signature(
                    function.inputs.iter().map(|input| &input.ty),
                    &function.output,
                );
            }
            syn::Type::TraitObject(_) => return Err(errors::trait_object(pos)),
            syn::Type::Ptr(_) => return Err(errors::unsafe_code(pos, "a raw pointer")),
            _ => return Err(errors::invalid(pos, "this type is not supported")),
        }))
    }

    pub fn result(&mut self, written: &syn::ReturnType) -> Res<Ty> {
        match written {
            syn::ReturnType::Default => Ok(Ty::unit()),
            syn::ReturnType::Type(_, ty) => self.ty(ty),
        }
    }

    fn signature<'s>(
        &mut self,
        inputs: impl Iterator<Item = &'s syn::Type>,
        output: &syn::ReturnType,
    ) -> Res<Ty> {
        let mut parts = inputs
            .map(|input| self.ty(input))
            .collect::<Res<Vec<_>>>()?;
        parts.push(self.result(output)?);
        Ok(Ty::new(TyKind::FnPtr(parts.into())))
    }

    fn type_macro(&mut self, call: &syn::Macro) -> Res<Ty> {
        let (types, path, pos) = (self.types, Path::of(&call.path), self.pos(&call.path));
        let rules = types
            .find_macro(&self.site, &path)
            .ok_or_else(|| errors::unknown_macro(pos, &path.segments.join("::")))?;
        let written = types.parse(
            syn::parse::Parse::parse,
            types.expand(&rules, &call.tokens, 0, pos)?,
            false,
        )?;
        types.nested(pos, || self.ty(&written))
    }

    fn impl_trait(&mut self, written: &syn::TypeImplTrait) -> Res<Ty> {
        if let Syntax::Fn(signature) = &*self.types.syntax(&self.types.def(self.owner))? {
            let is_it = |other: &&syn::TypeImplTrait| std::ptr::eq(*other, written);
            if let Some(from_end) = impl_traits(signature, false).iter().rev().position(is_it) {
                return Ok(self.args[self.args.len() - 1 - from_end].clone());
            }
            if let Some(n) = impl_traits(signature, true).iter().position(is_it) {
                return Ok(Ty::open(Open::Opaque(
                    self.owner,
                    n as u32,
                    self.args.clone(),
                )));
            }
        }
        Err(errors::invalid(
            Pos::default(),
            "`impl Trait` is allowed only in a function's signature",
        ))
    }

    /// A const generic argument or an array's length.
    pub fn constant(&mut self, written: &syn::Expr, ty: Ty) -> Res<Ty> {
        let value = |bits| Ok(Ty::new(TyKind::Const(bits)));
        match written {
            syn::Expr::Infer(_) => return self.fresh(),
            syn::Expr::Group(inner) => return self.constant(&inner.expr, ty),
            syn::Expr::Lit(syn::ExprLit {
                lit: syn::Lit::Int(literal),
                ..
            }) => {
                if let Ok(bits) = literal.base10_parse() {
                    return value(bits);
                }
            }
            syn::Expr::Block(block) if sole_expression(block).is_some() => {
                return self.constant(sole_expression(block).unwrap_or(written), ty);
            }
            syn::Expr::Path(syn::ExprPath {
                qself: None, path, ..
            }) => {
                match self
                    .path(None, path, Namespace::Value)
                    .map_err(|found| errors::at(self.pos(path), found))?
                {
                    Resolved::Param(param, _) => return Ok(param),
                    Resolved::Def(def, _) => {
                        return value(self.types.const_bits(&Instance {
                            def,
                            args: [].into(),
                            closure: None,
                        })?);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        let def = self
            .types
            .inline_const(written, ty, self.owner, &self.site, self.pos(written));
        value(self.types.const_bits(&Instance {
            def,
            args: self.args.clone(),
            closure: None,
        })?)
    }

    /// The item and its parents.
    fn owners(&self) -> impl Iterator<Item = DefId> + use<'a, 't> {
        let types = self.types;
        std::iter::successors(Some(self.owner), move |&id| types.def(id).parent)
    }

    pub fn self_type(&mut self) -> Res<Ty> {
        for owner in self.owners() {
            let def = self.types.def(owner);
            if let Some(Ok(header)) = def.header.get() {
                return Ok(header.args[0].substitute(&self.args));
            }
            match &*self.types.syntax(&def)? {
                Syntax::Impl(item) => {
                    return self.types.nested(def.pos, || {
                        self.within(owner, &self.args)?.ty(&item.self_ty)
                    });
                }
                Syntax::Data(_) => return Ok(Ty::new(TyKind::Adt(owner, self.args.clone()))),
                _ => {}
            }
        }
        Err(errors::invalid(Pos::default(), "there is no `Self` here"))
    }

    fn param(&self, word: &str, is_const: bool) -> Option<usize> {
        self.generics
            .params
            .iter()
            .rposition(|param| *param.name == *word && param.const_type.is_some() == is_const)
    }

    pub fn path<'p>(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &'p syn::Path,
        namespace: Namespace,
    ) -> Res<Resolved<'p>> {
        let length = path.segments.len();
        let words = Path::of(path);
        let param = self.param(
            &words.segments[0],
            length == 1 && namespace == Namespace::Value,
        );
        let (mut resolved, taken) = if let Some(qself) = qself {
            let ty = self.ty(&qself.ty)?;
            let member = &path.segments[qself.position];
            match qself.position {
                0 => (Resolved::OfType(ty, None, member), 1),
                position => (
                    Resolved::OfTrait(self.trait_ref(path, position, ty)?, member),
                    position + 1,
                ),
            }
        } else if let Some(param) = param {
            (Resolved::Param(self.args[param].clone(), Some(param)), 1)
        } else if &*words.segments[0] == "Self" {
            (Resolved::Param(self.self_type()?, None), 1)
        } else {
            let (def, taken) = self.types.resolve(self.site.scope, &words, namespace)?;
            (Resolved::Def(def, &path.segments[taken - 1]), taken)
        };
        for member in path.segments.iter().skip(taken) {
            resolved = match resolved {
                Resolved::Def(def, segment) if matches!(self.types.def(def).kind, Kind::Trait) => {
                    let unknown = vec![self.fresh()?];
                    Resolved::OfTrait(
                        TraitRef {
                            def,
                            args: self.arguments(def, segment, unknown, true)?,
                        },
                        member,
                    )
                }
                Resolved::Param(ty, param) => Resolved::OfType(ty, param, member),
                other => Resolved::OfType(
                    self.resolved_type(other, namespace == Namespace::Value)?,
                    None,
                    member,
                ),
            };
        }
        Ok(resolved)
    }

    fn path_type(&mut self, qself: Option<&syn::QSelf>, path: &syn::Path) -> Res<Ty> {
        let resolved = self.path(qself, path, Namespace::Type)?;
        self.resolved_type(resolved, false)
    }

    /// In an expression, generic arguments that are left out altogether are inferred.
    pub fn resolved_type(&mut self, resolved: Resolved, in_expression: bool) -> Res<Ty> {
        let (id, segment) = match resolved {
            Resolved::Param(ty, _) => return Ok(ty),
            Resolved::OfType(ty, param, member) => return self.associated(ty, param, member),
            Resolved::OfTrait(trait_ref, member) => {
                let found = self.in_trait(&trait_ref, member)?;
                return found.ok_or_else(|| no_associated_type(member));
            }
            Resolved::Def(def, segment) => (def, segment),
        };
        let def = self.types.def(id);
        match &def.kind {
            Kind::Primitive(ty) => Ok(ty.clone()),
            Kind::Struct | Kind::Enum | Kind::Union => Ok(Ty::new(TyKind::Adt(
                id,
                self.arguments(id, segment, Vec::new(), in_expression)?,
            ))),
            Kind::Type => Ok(self.types.declared(id)?.substitute(&self.arguments(
                id,
                segment,
                Vec::new(),
                in_expression,
            )?)),
            _ => super::resolve::primitive_type(&def.name).ok_or_else(|| {
                errors::invalid(Pos::default(), format!("`{}` is not a type", def.name))
            }),
        }
    }

    /// All generic arguments of `id`: those that are `known`, then those written on `segment`.
    pub fn arguments(
        &mut self,
        id: DefId,
        segment: &syn::PathSegment,
        known: Vec<Ty>,
        in_expression: bool,
    ) -> Res<Args> {
        match &segment.arguments {
            syn::PathArguments::AngleBracketed(list) => {
                self.argument_list(id, Some(list), known, in_expression)
            }
            _ => self.argument_list(id, None, known, in_expression),
        }
    }

    pub fn argument_list(
        &mut self,
        id: DefId,
        list: Option<&syn::AngleBracketedGenericArguments>,
        mut known: Vec<Ty>,
        in_expression: bool,
    ) -> Res<Args> {
        let generics = self.types.generics(id)?;
        let written = list.iter().flat_map(|list| &list.args);
        let mut written = written.filter(|arg| {
            matches!(
                arg,
                syn::GenericArgument::Type(_) | syn::GenericArgument::Const(_)
            )
        });
        let infer_all = in_expression && written.clone().next().is_none();
        for param in generics.params.iter().skip(known.len()) {
            let const_type = param
                .const_type
                .as_ref()
                .map(|ty| Lower::item(self.types, id)?.ty(ty))
                .transpose()?;
            let next = match (written.next(), &param.default) {
                (Some(argument), _) => self.argument(argument, const_type)?,
                (None, Some(default)) if !infer_all => {
                    let args = [&known[..], &generics.identity[known.len()..]].concat();
                    self.types.nested(Pos::default(), || {
                        self.within(id, &args)?.argument(default, const_type)
                    })?
                }
                _ => self.fresh()?,
            };
            known.push(next);
        }
        Ok(known.into())
    }

    fn argument(&mut self, written: &syn::GenericArgument, const_type: Option<Ty>) -> Res<Ty> {
        match (written, const_type) {
            (syn::GenericArgument::Const(value), Some(ty)) => self.constant(value, ty),
            // The parser takes a bare name for a type.
            (syn::GenericArgument::Type(path), Some(ty)) => {
                let value = self.types.parse(
                    syn::parse::Parse::parse,
                    quote::ToTokens::to_token_stream(path),
                    true,
                )?;
                self.constant(&value, ty)
            }
            (syn::GenericArgument::Type(ty), None) => self.ty(ty),
            _ => Err(errors::invalid(Pos::default(), "a type is needed here")),
        }
    }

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
                found.push(Predicate::Call(
                    subject.clone(),
                    self.signature(call.inputs.iter(), &call.output)?,
                ));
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
    fn in_trait(&mut self, trait_ref: &TraitRef, member: &syn::PathSegment) -> Res<Option<Ty>> {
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
                if member.ident == "Output" {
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
    fn associated(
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

fn no_associated_type(member: &syn::PathSegment) -> crate::front::types::Errors {
    errors::invalid(
        Pos::default(),
        format!("the associated type `{}` is not found", name(&member.ident)),
    )
}

/// The expression in `{ expression }`.
fn sole_expression(block: &syn::ExprBlock) -> Option<&syn::Expr> {
    match &block.block.stmts[..] {
        [syn::Stmt::Expr(only, None)] => Some(only),
        _ => None,
    }
}

fn type_clauses(generics: &syn::Generics) -> impl Iterator<Item = &syn::PredicateType> {
    let clauses = generics
        .where_clause
        .iter()
        .flat_map(|clause| &clause.predicates);
    clauses.filter_map(|clause| {
        if let syn::WherePredicate::Type(clause) = clause {
            Some(clause)
        } else {
            None
        }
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
