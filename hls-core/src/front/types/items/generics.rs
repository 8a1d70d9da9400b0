//! The generic parameters, bounds and declared types of items.

use std::rc::Rc;

use syn::visit::Visit;

use super::bounds::may_be_unsized;
use super::lower::Lower;
use super::{Kind, Syntax};
use crate::front::ty::{Args, DefId, Open, Ty, TyKind};
use crate::front::types::syntax::{Name, name};
use crate::front::types::{Res, Types, errors};

pub struct Generics {
    /// Those of the parent first. Lifetimes are left out.
    pub params: Vec<Param>,
    pub inherited: usize,
    /// Each parameter as its own argument.
    pub identity: Args,
}

#[derive(Clone)]
pub struct Param {
    /// Empty for an `impl Trait` argument.
    pub name: Name,
    pub const_type: Option<Rc<syn::Type>>,
    pub default: Option<Rc<syn::GenericArgument>>,
    /// It is a named type without the bound `?Sized`.
    pub is_sized: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TraitRef {
    pub def: DefId,
    /// `Self` first.
    pub args: Args,
}

#[derive(Clone, PartialEq)]
pub enum Predicate {
    Trait(TraitRef),
    /// An associated type and its value.
    Equals(Ty, Ty),
    /// One of the `Fn` traits.
    Call {
        callee: Ty,
        /// The parameters and result, as a function pointer.
        signature: Ty,
        calling: Calling,
    },
}

/// How a call takes what is called: as `Fn`, `FnMut` or `FnOnce`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Calling {
    Shared,
    Mutable,
    Once,
}

/// What an impl is for.
pub struct Header {
    pub of_trait: Option<DefId>,
    /// The self type, then the trait's other arguments.
    pub args: Args,
}

impl Predicate {
    pub fn map(&self, f: &mut dyn FnMut(&Ty) -> Ty) -> Self {
        match self {
            Self::Trait(TraitRef { def, args }) => Self::Trait(TraitRef {
                def: *def,
                args: args.iter().map(f).collect(),
            }),
            Self::Equals(projection, value) => Self::Equals(projection.map(f), f(value)),
            Self::Call {
                callee,
                signature,
                calling,
            } => Self::Call {
                callee: f(callee),
                signature: f(signature),
                calling: *calling,
            },
        }
    }

    pub fn substitute(&self, args: &[Ty]) -> Self {
        self.map(&mut |ty| ty.substitute(args))
    }
}

/// The `impl Trait` types in a function's parameters or in its result, outermost first.
pub fn impl_traits(signature: &syn::Signature, in_result: bool) -> Vec<&syn::TypeImplTrait> {
    struct Finder<'a>(Vec<&'a syn::TypeImplTrait>);
    impl<'a> Visit<'a> for Finder<'a> {
        fn visit_type_impl_trait(&mut self, found: &'a syn::TypeImplTrait) {
            self.0.push(found);
            syn::visit::visit_type_impl_trait(self, found);
        }
    }
    let mut finder = Finder(Vec::new());
    match in_result {
        true => finder.visit_return_type(&signature.output),
        false => signature
            .inputs
            .iter()
            .for_each(|input| finder.visit_fn_arg(input)),
    }
    finder.0
}

impl Types<'_> {
    pub(crate) fn generics(&self, id: DefId) -> Res<Rc<Generics>> {
        let def = self.def(id);
        self.memo(&def, &def.generics, || {
            let mut params = match def.parent {
                Some(parent) => self.generics(parent)?.params.clone(),
                None => Vec::new(),
            };
            let inherited = params.len();
            let plain = |name: &str| Param {
                name: name.into(),
                const_type: None,
                default: None,
                is_sized: false,
            };
            let syntax = self.syntax(&def)?;
            if matches!(def.kind, Kind::Trait) {
                params.push(plain("Self"));
            }
            if let Some(written) = syntax.generics() {
                params.extend(written.params.iter().filter_map(|it| param(it, written)));
            }
            if let Syntax::Fn(signature) = &*syntax {
                params.extend(impl_traits(signature, false).iter().map(|_| plain("")));
            }
            let identity = (0..params.len() as u32)
                .map(|n| Ty::open(Open::Param(n)))
                .collect();
            Ok(Rc::new(Generics {
                params,
                inherited,
                identity,
            }))
        })
    }

    /// What must hold of an item's generic arguments, its parent's included.
    pub(crate) fn predicates(&self, id: DefId) -> Res<Rc<[Predicate]>> {
        let def = self.def(id);
        self.memo(&def, &def.predicates, || {
            let mut found = match def.parent {
                Some(parent) => self.predicates(parent)?.to_vec(),
                None => Vec::new(),
            };
            let generics = self.generics(id)?;
            let syntax = self.syntax(&def)?;
            let mut lower = Lower::item(self, id)?;
            if matches!(def.kind, Kind::Trait) {
                found.push(Predicate::Trait(TraitRef {
                    def: id,
                    args: generics.identity.clone(),
                }));
            }
            if let Some(written) = syntax.generics() {
                lower.where_clauses(written, &mut found)?;
            }
            if let Syntax::Fn(signature) = &*syntax {
                let arguments = impl_traits(signature, false);
                let first = generics.params.len() - arguments.len();
                for (argument, ty) in arguments.iter().zip(&generics.identity[first..]) {
                    lower.bounds(ty, &argument.bounds, &mut found)?;
                }
            }
            Ok(found.into())
        })
    }

    /// What follows from a trait's supertraits, from the bounds of an associated type, or from
    /// those of the `impl Trait` types that a function returns.
    pub(crate) fn implied(&self, id: DefId) -> Res<Rc<[Predicate]>> {
        let def = self.def(id);
        self.memo(&def, &def.implied, || {
            let args = self.generics(id)?.identity.clone();
            let mut lower = Lower::item(self, id)?;
            let mut found = Vec::new();
            match &*self.syntax(&def)? {
                Syntax::Trait(item) => {
                    lower.bounds(&args[0], &item.supertraits, &mut found)?;
                    lower.where_clauses(&item.generics, &mut found)?;
                }
                Syntax::Type(item) => lower.bounds(
                    &Ty::open(Open::Projection(id, args)),
                    &item.bounds,
                    &mut found,
                )?,
                Syntax::Fn(signature) => {
                    for (n, result) in impl_traits(signature, true).iter().enumerate() {
                        lower.bounds(
                            &Ty::open(Open::Opaque(id, n as u32, args.clone())),
                            &result.bounds,
                            &mut found,
                        )?;
                    }
                }
                _ => {}
            }
            Ok(found.into())
        })
    }

    pub(crate) fn header(&self, id: DefId) -> Res<Rc<Header>> {
        let def = self.def(id);
        self.memo(&def, &def.header, || {
            let mut lower = Lower::item(self, id)?;
            let self_type = lower.self_type()?;
            Ok(Rc::new(match &*self.syntax(&def)? {
                Syntax::Impl(syn::ItemImpl {
                    trait_: Some((_, path, _)),
                    ..
                }) => {
                    let TraitRef { def, args } =
                        lower.trait_ref(path, path.segments.len(), self_type)?;
                    Header {
                        of_trait: Some(def),
                        args,
                    }
                }
                _ => Header {
                    of_trait: None,
                    args: [self_type].into(),
                },
            }))
        })
    }

    /// The type of a const or static, that of a pointer to a function, or what an alias stands for.
    pub(crate) fn declared(&self, id: DefId) -> Res<Ty> {
        let def = self.def(id);
        self.memo(&def, &def.declared, || {
            if let Some((adt, variant)) = self.constructor(id) {
                let variants = self.variants(&self.def(adt))?;
                let fields = variants[variant]
                    .fields
                    .iter()
                    .map(|field| self.field_type(adt, field));
                let result = Ty::new(TyKind::Adt(adt, self.generics(adt)?.identity.clone()));
                return Ok(Ty::new(TyKind::FnPtr(
                    fields.chain([Ok(result)]).collect::<Res<_>>()?,
                )));
            }
            let mut lower = Lower::item(self, id)?;
            match &*self.syntax(&def)? {
                Syntax::Const(Some(ty), _)
                | Syntax::Type(syn::TraitItemType {
                    default: Some((_, ty)),
                    ..
                }) => lower.ty(ty),
                Syntax::Fn(signature) if signature.asyncness.is_some() => {
                    Err(errors::asynchronous(def.pos))
                }
                Syntax::Fn(signature) if signature.unsafety.is_some() => {
                    Err(errors::unsafe_code(def.pos, "an `unsafe fn`"))
                }
                Syntax::Fn(signature) => {
                    let mut parts: Vec<_> = (self.inputs(signature)?.into_iter())
                        .map(|input| match input {
                            syn::FnArg::Receiver(receiver) => lower.ty(&receiver.ty),
                            syn::FnArg::Typed(typed) => lower.ty(&typed.ty),
                        })
                        .collect();
                    parts.push(lower.result(&signature.output));
                    Ok(Ty::new(TyKind::FnPtr(errors::all(parts)?.into())))
                }
                _ => Err(errors::invalid(
                    def.pos,
                    format!("`{}` has no type of its own", def.name),
                )),
            }
        })
    }

    /// Takes out the generic parameters that `cfg` removes.
    pub(super) fn configure_generics(&self, syntax: &mut Syntax) -> Res<()> {
        let generics = match syntax {
            Syntax::Fn(item) => &mut item.generics,
            Syntax::Data(item) => &mut item.generics,
            Syntax::Trait(item) => &mut item.generics,
            Syntax::Impl(item) => &mut item.generics,
            Syntax::Type(item) => &mut item.generics,
            Syntax::Const(..) | Syntax::Other => return Ok(()),
        };
        for param in std::mem::take(&mut generics.params) {
            let attrs = match &param {
                syn::GenericParam::Lifetime(it) => &it.attrs,
                syn::GenericParam::Type(it) => &it.attrs,
                syn::GenericParam::Const(it) => &it.attrs,
            };
            if self.is_configured(attrs)? {
                generics.params.push(param);
            }
        }
        Ok(())
    }

    /// The parameters that `cfg` leaves.
    pub(crate) fn inputs<'s>(&self, signature: &'s syn::Signature) -> Res<Vec<&'s syn::FnArg>> {
        let mut inputs = Vec::new();
        for input in &signature.inputs {
            if !matches!(input, syn::FnArg::Typed(typed) if !self.is_configured(&typed.attrs)?) {
                inputs.push(input);
            }
        }
        Ok(inputs)
    }
}

fn param(written: &syn::GenericParam, list: &syn::Generics) -> Option<Param> {
    match written {
        syn::GenericParam::Lifetime(_) => None,
        syn::GenericParam::Type(param) => Some(Param {
            name: name(&param.ident),
            const_type: None,
            default: param
                .default
                .clone()
                .map(|ty| syn::GenericArgument::Type(ty).into()),
            is_sized: !may_be_unsized(list, &name(&param.ident)),
        }),
        syn::GenericParam::Const(param) => Some(Param {
            name: name(&param.ident),
            const_type: Some(param.ty.clone().into()),
            default: param
                .default
                .clone()
                .map(|value| syn::GenericArgument::Const(value).into()),
            is_sized: false,
        }),
    }
}
