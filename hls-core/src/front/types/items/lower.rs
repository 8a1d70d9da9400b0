//! Turns written types and paths into [`Ty`]s.

use std::rc::Rc;

use syn::spanned::Spanned;

use super::generics::impl_traits;
use super::resolve::{Namespace, Path};
use super::{Generics, Kind, Site, Syntax, TraitRef};
use crate::diagnostic::Pos;
use crate::front::tree::Instance;
use crate::front::ty::{Args, DefId, Open, Ty, TyKind};
use crate::front::types::syntax::{called, name};
use crate::front::types::traits::Table;
use crate::front::types::{Res, Types, errors};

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
    pub(super) fn within(&self, owner: DefId, args: &[Ty]) -> Res<Lower<'a, 't>> {
        Ok(Lower {
            args: args.into(),
            ..Lower::item(self.types, owner)?
        })
    }

    pub(super) fn pos(&self, written: &dyn quote::ToTokens) -> Pos {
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

    pub(super) fn signature<'s>(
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
            types.expand(&rules, called(call), &call.tokens, 0)?,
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
                        return value(self.types.const_bits(&Instance::item(def, [].into()))?);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        let def = self
            .types
            .inline_const(written, ty, self.owner, &self.site, self.pos(written));
        value(
            self.types
                .const_bits(&Instance::item(def, self.args.clone()))?,
        )
    }

    /// The item and its parents.
    pub(super) fn owners(&self) -> impl Iterator<Item = DefId> + use<'a, 't> {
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

    pub(super) fn param(&self, word: &str, is_const: bool) -> Option<usize> {
        self.generics
            .params
            .iter()
            .rposition(|param| *param.name == *word && param.const_type.is_some() == is_const)
    }

    /// Whether an item within the owner's body has this name, and so hides a generic parameter.
    fn is_declared_in_block(&self, word: &str, namespace: Namespace) -> bool {
        let outermost = self.owners().last().unwrap_or(self.owner);
        let (types, outside) = (self.types, self.types.def(outermost).site.scope);
        let mut blocks = types
            .lexical(self.site.scope)
            .take_while(|&id| id != outside);
        blocks.any(|id| matches!(types.lookup(id, word, namespace, id), Ok(Some(_))))
    }

    pub fn path<'p>(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &'p syn::Path,
        namespace: Namespace,
    ) -> Res<Resolved<'p>> {
        let length = path.segments.len();
        let words = Path::of(path);
        let first = if length == 1 {
            namespace
        } else {
            Namespace::Type
        };
        let param = self.param(&words.segments[0], first == Namespace::Value);
        let param = param.filter(|_| !self.is_declared_in_block(&words.segments[0], first));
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
}

pub(super) fn no_associated_type(member: &syn::PathSegment) -> crate::front::types::Errors {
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
