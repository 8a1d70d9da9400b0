//! Variables, and the paths in expressions and patterns.

use rustc_hash::FxHashMap;

use super::{Infer, Pending};
use crate::front::tree::*;
use crate::front::types::items::lower::{Lower, Resolved};
use crate::front::types::items::resolve::Namespace;
use crate::front::types::items::{Kind, ScopeId, TraitRef};
use crate::front::types::syntax::{MARK, Name, marked_name, name, unmarked};
use crate::front::types::{Res, errors};

#[derive(Default)]
pub struct Variables {
    by_name: FxHashMap<Name, Vec<LocalId>>,
    /// The names in scope, in order.
    declared: Vec<Name>,
    /// The open blocks that have items, each with the number of locals made before it.
    pub blocks: Vec<(ScopeId, usize)>,
}

impl Infer<'_, '_> {
    /// Runs `inside`, and then forgets the variables that it declared.
    pub(super) fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.variables.declared.len();
        let result = inside(self);
        for name in self.variables.declared.drain(before..) {
            self.variables.by_name.get_mut(&name).and_then(Vec::pop);
        }
        result
    }

    pub(super) fn declare(&mut self, name: Name, ty: Ty, mutable: bool) -> LocalId {
        let local = self.locals.push(Local {
            name: unmarked(name.clone()),
            ty,
            mutable,
            pos: self.pos,
        });
        self.bring_into_scope(vec![(name, local)]);
        local
    }

    pub(super) fn bring_into_scope(&mut self, variables: super::pattern::Bound) {
        for (name, local) in variables {
            self.variables
                .by_name
                .entry(name.clone())
                .or_default()
                .push(local);
            self.variables.declared.push(name);
        }
    }

    pub(super) fn temporary(&mut self, ty: Ty) -> LocalId {
        self.locals.push(Local::unnamed(ty, self.pos))
    }

    pub(super) fn local(&self, local: LocalId) -> Expr {
        self.node(ExprKind::Local(local), self.locals[local].ty.clone())
    }

    pub(super) fn binding(&self, local: LocalId) -> Pat {
        Pat::variable(local, self.locals[local].ty.clone(), self.pos)
    }

    /// A name that a macro wrote means what it meant where the macro was defined.
    fn variable(&self, marked: &Name) -> Res<Option<LocalId>> {
        let (mut word, mut limit) = (&**marked, usize::MAX);
        let found = loop {
            let locals = self
                .variables
                .by_name
                .get(word)
                .map_or(&[][..], Vec::as_slice);
            if let Some(&local) = locals.iter().rfind(|local| local.index() < limit) {
                break local;
            }
            let Some((outer, mark)) = word.rsplit_once(MARK) else {
                return Ok(None);
            };
            let expansion = self.types.expansion(mark);
            (word, limit) = (
                outer,
                expansion.map_or(0, |it| it.rules.variables_before.get()),
            );
        };
        for &(block, before) in &self.variables.blocks {
            if before > found.index()
                && self
                    .types
                    .lookup(block, &unmarked(marked.clone()), Namespace::Value, block)?
                    .is_some()
            {
                return Ok(None);
            }
        }
        Ok(Some(found))
    }

    pub(super) fn path(&mut self, qself: Option<&syn::QSelf>, path: &syn::Path) -> Res<Expr> {
        if qself.is_none()
            && let Some(word) = path.get_ident()
            && let Some(local) = self.variable(&marked_name(word))?
        {
            return Ok(self.local(local));
        }
        let resolved = self.lower().path(qself, path, Namespace::Value)?;
        if let Resolved::Param(value, Some(at)) = &resolved
            && let Some(ty) = self.generics.params[*at].const_type.clone()
        {
            let ty = Lower::item(self.types, self.def)?.ty(&ty)?;
            let operand = self.node(ExprKind::Int(0), value.clone());
            return Ok(self.postponed(Pending::ConstParam, vec![operand], ty));
        }
        let (def, args) = self.resolved_item(resolved)?;
        self.item_value(def, args)
    }

    /// The function, const, static or constructor that a path names.
    pub(super) fn item_path(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
    ) -> Res<(DefId, Args)> {
        let resolved = self.lower().path(qself, path, Namespace::Value)?;
        self.resolved_item(resolved)
    }

    fn resolved_item(&mut self, resolved: Resolved) -> Res<(DefId, Args)> {
        let (def, known, segment) = match resolved {
            Resolved::Def(def, segment) => (def, Vec::new(), segment),
            Resolved::Param(ty, _) => {
                let ty = self.normalised(&ty);
                let TyKind::Adt(def, args) = ty.kind() else {
                    return Err(self.invalid("this is not a value"));
                };
                return Ok((*def, args.clone()));
            }
            Resolved::OfTrait(trait_ref, segment) => {
                let (def, known) = self.trait_member(trait_ref, &name(&segment.ident))?;
                (def, known, segment)
            }
            Resolved::OfType(ty, _, segment) => {
                let ty = self.normalised(&ty);
                if let Some(found) = self.variant_of(&ty, segment)? {
                    return Ok(found);
                }
                let (def, known) = self.associated_item(&ty, &name(&segment.ident))?;
                (def, known, segment)
            }
        };
        let args = self.lower().arguments(def, segment, known, true)?;
        Ok((def, args.iter().map(|arg| self.normalised(arg)).collect()))
    }

    fn trait_member(&mut self, trait_ref: TraitRef, word: &str) -> Res<(DefId, Vec<Ty>)> {
        match self.types.member(trait_ref.def, word, false)? {
            Some(member) => Ok((member, trait_ref.args.to_vec())),
            None => Err(self.no_member(&format!("`{}`", self.types.def(trait_ref.def).name), word)),
        }
    }

    fn variant_of(&mut self, ty: &Ty, segment: &syn::PathSegment) -> Res<Option<(DefId, Args)>> {
        let ty = self.shallow(ty);
        let TyKind::Adt(adt, args) = ty.kind() else {
            return Ok(None);
        };
        let Some(variant) = self.types.member(*adt, &name(&segment.ident), false)? else {
            return Ok(None);
        };
        if !segment.arguments.is_none() {
            let written = self.lower().arguments(variant, segment, Vec::new(), true)?;
            self.solver.table.unify_all(&written, args);
        }
        Ok(Some((variant, args.clone())))
    }

    pub(super) fn item_value(&mut self, def: DefId, args: Args) -> Res<Expr> {
        self.require_bounds(def, &args)?;
        let declared = self.types.declared(def)?;
        if let Some((adt, variant)) = self.types.constructor(def) {
            self.types.refuse_destructor(adt)?;
            if self.types.variants(&self.types.def(adt))?[variant].is_unit {
                return Ok(self.construct(&Ty::new(TyKind::Adt(adt, args)), variant, Vec::new()));
            }
        }
        Ok(match self.types.def(def).kind {
            Kind::Const | Kind::Static => {
                let ty = self.normalised(&declared.substitute(&args));
                self.node(ExprKind::Const(Instance::item(def, args)), ty)
            }
            _ => self.node(
                ExprKind::Tuple(Vec::new()),
                Ty::new(TyKind::FnDef(def, args)),
            ),
        })
    }

    /// The type and variant that the path of a struct expression or pattern names.
    pub(super) fn variant_path(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
    ) -> Res<(Ty, usize)> {
        let resolved = self.lower().path(qself, path, Namespace::Type)?;
        let variant = match &resolved {
            Resolved::Def(def, segment)
                if matches!(self.types.def(*def).kind, Kind::Variant(_)) =>
            {
                Some((
                    *def,
                    self.lower().arguments(*def, segment, Vec::new(), true)?,
                ))
            }
            Resolved::OfType(ty, _, segment) => {
                let ty = self.normalised(ty);
                self.variant_of(&ty, segment)?
            }
            _ => None,
        };
        if let Some((def, args)) = variant
            && let Some((adt, variant)) = self.types.constructor(def)
        {
            return Ok((self.normalised(&Ty::new(TyKind::Adt(adt, args))), variant));
        }
        let ty = self.lower().resolved_type(resolved, true)?;
        let ty = self.normalised(&ty);
        Ok((self.known(&ty)?, 0))
    }

    /// The names and types of the fields of a variant.
    pub(super) fn fields(&mut self, ty: &Ty, variant: usize) -> Res<Vec<(Name, Ty)>> {
        let TyKind::Adt(adt, args) = ty.kind() else {
            return Err(self.invalid(format!("`{}` is not a struct or enum", self.show(ty))));
        };
        let variants = self.types.variants(&self.types.def(*adt))?;
        let fields = variants
            .get(variant)
            .into_iter()
            .flat_map(|variant| &variant.fields);
        let types = self.types;
        fields
            .map(|field| {
                Ok((
                    field.name.clone(),
                    self.normalised(&types.field_type(*adt, field)?.substitute(args)),
                ))
            })
            .collect()
    }

    pub(super) fn no_member(&self, owner: &str, word: &str) -> crate::front::types::Errors {
        if errors::HEAP_METHODS.contains(&word) {
            return errors::heap(self.pos, word);
        }
        self.invalid(format!(
            "`{word}` of {owner} is not found, or is not supported in hardware"
        ))
    }
}
