//! The variants, fields and discriminants of structs and enums.

use std::rc::Rc;

use super::lower::Lower;
use super::resolve::primitive_type;
use super::{Def, Kind, ScopeId, Syntax, Visibility};
use crate::diagnostic::Pos;
use crate::front::tree::{Adt, Variant};
use crate::front::ty::{DefId, IntTy, Ty, TyKind};
use crate::front::types::syntax::skim::Public;
use crate::front::types::syntax::{Name, name, segments};
use crate::front::types::{Res, Types, errors};

/// A struct, or one variant of an enum.
pub struct VariantDef {
    pub name: Name,
    /// Its name alone is its value.
    pub is_unit: bool,
    pub is_default: bool,
    pub fields: Vec<FieldDef>,
    pub discriminant: Option<syn::Expr>,
    /// What the discriminant comes to.
    number: super::Memo<i128>,
}

pub struct FieldDef {
    pub name: Name,
    pub visibility: Visibility,
    pub(super) ty: syn::Type,
    lowered: super::Memo<Ty>,
}

impl Def {
    /// The integer type that `repr` names.
    pub fn integer_repr(&self) -> Option<IntTy> {
        let mut words = self.attributes.repr.iter();
        words.find_map(|word| primitive_type(word)?.as_int())
    }

    pub fn discriminant_type(&self) -> IntTy {
        self.integer_repr().unwrap_or(IntTy::size(true))
    }
}

impl Types<'_> {
    pub(crate) fn variants(&self, def: &Rc<Def>) -> Res<Rc<[VariantDef]>> {
        self.memo(def, &def.variants, || match &*self.syntax(def)? {
            Syntax::Data(syn::DeriveInput {
                data: syn::Data::Struct(data),
                ..
            }) => Ok([self.variant(def, def.name.clone(), &data.fields)?].into()),
            Syntax::Data(syn::DeriveInput {
                data: syn::Data::Enum(data),
                ..
            }) => self.enum_variants(def, data),
            _ => Err(errors::invalid(
                def.pos,
                format!("`{}` is not a struct or enum", def.name),
            )),
        })
    }

    fn enum_variants(&self, def: &Rc<Def>, data: &syn::DataEnum) -> Res<Rc<[VariantDef]>> {
        let is_it = |other: &Rc<Def>| Rc::ptr_eq(other, def);
        let parent = self.items.borrow().defs.position(is_it);
        let mut variants = Vec::new();
        let mut members = Vec::new();
        for variant in &data.variants {
            if self.is_configured(&variant.attrs)? {
                let name = name(&variant.ident);
                let member = Def::new(
                    name.clone(),
                    Kind::Variant(variants.len()),
                    def.site.clone(),
                );
                members.push(self.add_def(Def { parent, ..member }));
                variants.push(VariantDef {
                    is_default: self.parsed_attributes(&variant.attrs).is_default,
                    discriminant: variant
                        .discriminant
                        .as_ref()
                        .map(|(_, value)| value.clone()),
                    ..self.variant(def, name, &variant.fields)?
                });
            }
        }
        def.members.get_or_init(|| members.into());
        Ok(variants.into())
    }

    fn variant(&self, def: &Def, variant: Name, written: &syn::Fields) -> Res<VariantDef> {
        let mut fields = Vec::new();
        for field in written {
            let public = match &field.vis {
                syn::Visibility::Inherited if matches!(def.kind, Kind::Struct) => Public::No,
                syn::Visibility::Restricted(limit) => Public::In(segments(&limit.path)),
                _ => Public::Yes,
            };
            if self.is_configured(&field.attrs)? {
                fields.push(FieldDef {
                    name: field
                        .ident
                        .as_ref()
                        .map_or_else(|| fields.len().to_string().into(), name),
                    visibility: self.visibility(&public, def.site.scope),
                    ty: field.ty.clone(),
                    lowered: Default::default(),
                });
            }
        }
        let is_unit = matches!(written, syn::Fields::Unit);
        Ok(VariantDef {
            name: variant,
            is_unit,
            is_default: false,
            fields,
            discriminant: None,
            number: Default::default(),
        })
    }

    /// The struct or enum that an item makes a value of, and which variant.
    pub(crate) fn constructor(&self, id: DefId) -> Option<(DefId, usize)> {
        let def = self.def(id);
        match def.kind {
            Kind::Struct => Some((id, 0)),
            Kind::Variant(variant) => Some((def.parent?, variant)),
            _ => None,
        }
    }

    /// Whether this is a struct whose name is no value in `from`, which can't see all its fields.
    pub(super) fn is_private_constructor(&self, id: DefId, from: ScopeId) -> bool {
        let def = self.def(id);
        let is_hidden = |field: &FieldDef| !self.is_visible(field.visibility, from);
        matches!(def.kind, Kind::Struct)
            && !def.site.in_prelude
            && !self.is_visible(Some(self.module_of(def.site.scope)), from)
            && self
                .variants(&def)
                .is_ok_and(|all| all[0].fields.iter().any(is_hidden))
    }

    /// In terms of the generic parameters of `adt`.
    pub(crate) fn field_type(&self, adt: DefId, field: &FieldDef) -> Res<Ty> {
        self.memo(&self.def(adt), &field.lowered, || {
            Lower::item(self, adt)?.ty(&field.ty)
        })
    }

    /// Each is worked out by itself, since it may name the others.
    pub fn discriminant(&self, ty: &Ty, variant: usize) -> Res<i128> {
        let TyKind::Adt(id, _) = *ty.kind() else {
            return Ok(0);
        };
        let def = self.def(id);
        let (variants, repr) = (self.variants(&def)?, def.discriminant_type());
        self.memo(&def, &variants[variant].number, || {
            if let Some(value) = &variants[variant].discriminant {
                let value = Lower::item(self, id)?.constant(value, Ty::int(repr))?;
                return Ok(repr.extend(value.as_const().unwrap_or(0)));
            }
            let is_given = |it: &VariantDef| it.discriminant.is_some() || it.number.get().is_some();
            Ok(match variants[..variant].iter().rposition(is_given) {
                Some(from) => self
                    .discriminant(ty, from)?
                    .wrapping_add((variant - from) as i128),
                None => variant as i128,
            })
        })
    }

    /// The variants and fields of a struct or enum type.
    pub fn adt(&self, ty: &Ty) -> Res<Rc<Adt>> {
        if let Some(known) = self.adts.borrow().get(ty) {
            return Ok(known.clone());
        }
        let TyKind::Adt(id, args) = ty.kind() else {
            return Err(errors::invalid(
                Pos::default(),
                format!("`{}` is not a struct or enum", self.show(ty)),
            ));
        };
        let def = self.def(*id);
        let mut variants: Vec<Variant> = Vec::new();
        for variant in self.variants(&def)?.iter() {
            let field = |field: &FieldDef| {
                Ok((
                    field.name.clone(),
                    self.concrete(&self.field_type(*id, field)?, args)?,
                ))
            };
            let fields = variant.fields.iter().map(field).collect::<Res<_>>()?;
            variants.push(Variant {
                name: variant.name.clone(),
                fields,
            });
        }
        let prelude_path = def.site.in_prelude.then(|| {
            let path = [self.module_path(def.site.scope), vec![def.name.clone()]]
                .concat()
                .join("::");
            path.strip_prefix("core::").unwrap_or(&path).to_owned()
        });
        let adt = Rc::new(Adt {
            name: def.name.clone(),
            prelude_path,
            is_enum: matches!(def.kind, Kind::Enum),
            variants,
        });
        self.adts.borrow_mut().insert(ty.clone(), adt.clone());
        Ok(adt)
    }

    /// Refuses a type whose values would run code when they go out of scope.
    pub(crate) fn refuse_destructor(&self, adt: DefId) -> Res<()> {
        let def = self.def(adt);
        if def.site.in_prelude || !self.has_own_impl(adt, "Drop") {
            return Ok(());
        }
        let cause = format!(
            "`{}` implements `Drop`, and destructors are not run in hardware",
            def.name
        );
        Err(errors::refused(
            Pos::default(),
            cause,
            "move that code to a method, and call it",
        ))
    }
}
