//! Patterns, with default binding modes made explicit.

use syn::punctuated::Punctuated;

use super::Infer;
use crate::front::tree::*;
use crate::front::types::items::Kind;
use crate::front::types::items::resolve::{Namespace, Path};
use crate::front::types::syntax::{Name, marked_name, name, unmarked};
use crate::front::types::{Res, errors};

/// The variables of one pattern, which its alternatives share.
pub type Bound = Vec<(Name, LocalId)>;

/// Whether bindings borrow, and if so mutably.
type Mode = Option<bool>;

type List = Punctuated<syn::Pat, syn::Token![,]>;

impl Infer<'_, '_> {
    /// A pattern whose variables come into scope.
    pub(super) fn pattern(&mut self, written: &syn::Pat, ty: &Ty) -> Pat {
        let (pat, bound) = self.pattern_apart(written, ty);
        self.bring_into_scope(bound);
        pat
    }

    pub(super) fn pattern_apart(&mut self, written: &syn::Pat, ty: &Ty) -> (Pat, Bound) {
        let mut bound = Bound::new();
        (self.part(written, ty, None, &mut bound), bound)
    }

    fn part(&mut self, written: &syn::Pat, ty: &Ty, mode: Mode, bound: &mut Bound) -> Pat {
        let kind = self
            .pattern_form(written, ty, mode, bound)
            .unwrap_or_else(|found| {
                self.failed(found);
                PatKind::Wild
            });
        Pat {
            kind,
            ty: ty.clone(),
            pos: self.pos,
        }
    }

    fn pattern_form(
        &mut self,
        written: &syn::Pat,
        ty: &Ty,
        mode: Mode,
        bound: &mut Bound,
    ) -> Res<PatKind> {
        use syn::Pat as P;
        let constant = match written {
            P::Wild(_) | P::Rest(_) => return Ok(PatKind::Wild),
            P::Paren(syn::PatParen { pat, .. }) | P::Type(syn::PatType { pat, .. }) => {
                return self.pattern_form(pat, ty, mode, bound);
            }
            P::Or(it) => {
                return Ok(PatKind::Or(
                    it.cases
                        .iter()
                        .map(|case| self.part(case, ty, mode, bound))
                        .collect(),
                ));
            }
            P::Macro(it) => {
                let expansion =
                    self.user_macro(&it.mac, syn::Pat::parse_multi_with_leading_vert)?;
                return self.within_macro(|this| this.pattern_form(&expansion, ty, mode, bound));
            }
            P::Reference(it) => {
                let target = self.fresh();
                self.unify(&Ty::reference(target.clone(), it.mutability.is_some()), ty)?;
                return Ok(PatKind::Deref(Box::new(
                    self.part(&it.pat, &target, None, bound),
                )));
            }
            P::Ident(it) if !self.names_constant(it)? => return self.bind(it, ty, mode, bound),
            P::Ident(it) => Some(self.path(None, &it.ident.clone().into())?),
            P::Path(it) => Some(self.path(it.qself.as_ref(), &it.path)?),
            P::Lit(it) => Some(self.literal(&it.lit, None)?),
            _ => None,
        };
        // A constant that is a reference matches the last reference on the way.
        let is_reference = constant
            .as_ref()
            .is_some_and(|value| self.shallow(&value.ty).is_reference());
        self.through_references(ty, mode, is_reference, |this, ty, mode| match constant {
            Some(value) => this.constant_pattern(value, ty),
            None => this.destructure(written, ty, mode, bound),
        })
    }

    fn through_references(
        &mut self,
        ty: &Ty,
        mode: Mode,
        keep_last: bool,
        inner: impl FnOnce(&mut Self, &Ty, Mode) -> Res<PatKind>,
    ) -> Res<PatKind> {
        let ty = self.shallow(ty);
        match ty.kind() {
            TyKind::Ref(target, mutable) if !keep_last || self.shallow(target).is_reference() => {
                let kind = self.through_references(
                    target,
                    Some(*mutable && mode != Some(false)),
                    keep_last,
                    inner,
                )?;
                Ok(PatKind::Deref(Box::new(Pat {
                    kind,
                    ty: target.clone(),
                    pos: self.pos,
                })))
            }
            _ => inner(self, &ty, mode),
        }
    }

    /// Whether a bare name is a const, a unit struct or a unit variant, and so binds nothing.
    fn names_constant(&mut self, written: &syn::PatIdent) -> Res<bool> {
        if written.by_ref.is_some() || written.mutability.is_some() || written.subpat.is_some() {
            return Ok(false);
        }
        let word = name(&written.ident);
        let is_capital = word.starts_with(char::is_uppercase);
        if self.site.in_prelude && !is_capital {
            return Ok(false);
        }
        let path = Path {
            global: false,
            segments: vec![word.clone()],
        };
        match self
            .types
            .resolve_fully(self.site.scope, &path, Namespace::Value)
        {
            Ok(Some(def)) => Ok(!matches!(self.types.def(def).kind, Kind::Fn)),
            Err(found) if is_capital => Err(found),
            Ok(None) if is_capital => {
                let Some(source) = self.types.unknown_names(self.site.scope) else {
                    return Ok(false);
                };
                let cause = format!(
                    "`{word}` is either a new variable or a constant from {source}, whose source is not known"
                );
                Err(errors::refused(
                    self.pos,
                    cause,
                    "give a variable a lower-case name, or define the constant in this crate",
                ))
            }
            _ => Ok(false),
        }
    }

    fn bind(
        &mut self,
        written: &syn::PatIdent,
        ty: &Ty,
        mode: Mode,
        bound: &mut Bound,
    ) -> Res<PatKind> {
        let mutable = written.mutability.is_some();
        let borrow = if written.by_ref.is_some() {
            Some(mutable)
        } else {
            mode.filter(|_| !mutable)
        };
        let local_type =
            borrow.map_or_else(|| ty.clone(), |mutable| Ty::reference(ty.clone(), mutable));
        let word = marked_name(&written.ident);
        let local = match bound.iter().find(|(name, _)| *name == word) {
            Some(&(_, local)) => self
                .unify(&self.locals[local].ty.clone(), &local_type)
                .map(|()| local)?,
            None => {
                let outer = self.pos;
                self.go_to(written.ident.span());
                let pos = std::mem::replace(&mut self.pos, outer);
                let local = Local {
                    name: unmarked(word.clone()),
                    ty: local_type,
                    mutable: mutable && borrow.is_none(),
                    pos,
                };
                bound.push((word, self.locals.push(local)));
                self.locals.last_idx()
            }
        };
        let sub = written
            .subpat
            .as_ref()
            .map(|(_, sub)| Box::new(self.part(sub, ty, mode, bound)));
        Ok(PatKind::Bind {
            local,
            by_ref: borrow.is_some(),
            sub,
        })
    }

    fn constant_pattern(&mut self, value: Expr, ty: &Ty) -> Res<PatKind> {
        let pos = self.pos;
        // A byte string matches slices as well as arrays.
        if let (ExprKind::Ref(array), TyKind::Ref(target, _)) = (&value.kind, ty.kind())
            && let ExprKind::Array(bytes) = &array.kind
        {
            let byte = |byte: &Expr| Pat {
                kind: PatKind::Const(Box::new(byte.clone())),
                ty: byte.ty.clone(),
                pos,
            };
            let slice = super::coerce::unsized_form(&array.ty)
                .filter(|_| matches!(self.shallow(target).kind(), TyKind::Slice(_)));
            self.unify(slice.as_ref().unwrap_or(&array.ty), target)?;
            let kind = PatKind::Slice {
                prefix: bytes.iter().map(byte).collect(),
                rest: None,
                suffix: Vec::new(),
            };
            return Ok(PatKind::Deref(Box::new(Pat {
                kind,
                ty: target.clone(),
                pos,
            })));
        }
        self.unify(ty, &value.ty)?;
        Ok(match value.kind {
            ExprKind::Adt { variant, .. } => self.fields_pattern(&value.ty, variant, Vec::new()),
            _ => PatKind::Const(Box::new(value)),
        })
    }

    fn fields_pattern(&self, ty: &Ty, variant: usize, fields: Vec<(usize, Pat)>) -> PatKind {
        let is_enum = matches!(ty.kind(), TyKind::Adt(def, _) if matches!(self.types.def(*def).kind, Kind::Enum));
        PatKind::Fields {
            variant: is_enum.then_some(variant),
            fields,
        }
    }

    fn destructure(
        &mut self,
        written: &syn::Pat,
        ty: &Ty,
        mode: Mode,
        bound: &mut Bound,
    ) -> Res<PatKind> {
        match written {
            syn::Pat::Range(range) => {
                let [low, high] = [&range.start, &range.end]
                    .map(|end| end.as_ref().map(|end| Box::new(self.expr_as(end, ty))));
                Ok(PatKind::Range {
                    low,
                    high,
                    inclusive: matches!(range.limits, syn::RangeLimits::Closed(_)),
                })
            }
            syn::Pat::Tuple(tuple) => {
                let members: Args = match ty.kind() {
                    TyKind::Tuple(members) => members.clone(),
                    _ => tuple.elems.iter().map(|_| self.fresh()).collect(),
                };
                self.unify(ty, &Ty::tuple(members.clone()))?;
                Ok(PatKind::Fields {
                    variant: None,
                    fields: self.positional(&tuple.elems, &members, mode, bound)?,
                })
            }
            syn::Pat::TupleStruct(written) => {
                let (def, args) = self.item_path(written.qself.as_ref(), &written.path)?;
                let (adt, variant) = self
                    .types
                    .constructor(def)
                    .ok_or_else(|| self.invalid("this is not a tuple struct or variant"))?;
                let own = Ty::new(TyKind::Adt(adt, args));
                self.unify(ty, &own)?;
                let types: Vec<Ty> = self
                    .fields(&own, variant)?
                    .into_iter()
                    .map(|(_, ty)| ty)
                    .collect();
                let fields = self.positional(&written.elems, &types, mode, bound)?;
                Ok(self.fields_pattern(&own, variant, fields))
            }
            syn::Pat::Struct(written) => self.struct_pattern(written, ty, mode, bound),
            syn::Pat::Slice(written) => self.slice_pattern(&written.elems, ty, mode, bound),
            _ => Err(self.invalid("this kind of pattern is not supported")),
        }
    }

    fn positional(
        &mut self,
        written: &List,
        types: &[Ty],
        mode: Mode,
        bound: &mut Bound,
    ) -> Res<Vec<(usize, Pat)>> {
        let rest = written
            .iter()
            .position(|part| matches!(part, syn::Pat::Rest(_)));
        let skipped = (types.len() + usize::from(rest.is_some())).checked_sub(written.len());
        let skipped = skipped.filter(|&skipped| skipped == 0 || rest.is_some());
        let skipped = skipped
            .ok_or_else(|| self.invalid(format!("this pattern needs {} fields", types.len())))?;
        let parts = written
            .iter()
            .enumerate()
            .filter(|(at, _)| Some(*at) != rest)
            .map(|(at, part)| {
                let at = if rest.is_some_and(|rest| at > rest) {
                    at + skipped - 1
                } else {
                    at
                };
                (at, self.part(part, &types[at], mode, bound))
            });
        Ok(parts.collect())
    }

    fn struct_pattern(
        &mut self,
        written: &syn::PatStruct,
        ty: &Ty,
        mode: Mode,
        bound: &mut Bound,
    ) -> Res<PatKind> {
        let (own, variant) = self.variant_path(written.qself.as_ref(), &written.path)?;
        self.unify(ty, &own)?;
        let declared = self.fields(&own, variant)?;
        let mut fields = Vec::new();
        for field in &written.fields {
            if self.types.is_configured(&field.attrs)? {
                let at = self.field_position(&declared, &field.member)?;
                fields.push((at, self.part(&field.pat, &declared[at].1, mode, bound)));
            }
        }
        Ok(self.fields_pattern(&own, variant, fields))
    }

    fn slice_pattern(
        &mut self,
        written: &List,
        ty: &Ty,
        mode: Mode,
        bound: &mut Bound,
    ) -> Res<PatKind> {
        let is_rest = |part: &syn::Pat| match part {
            syn::Pat::Ident(syn::PatIdent {
                subpat: Some((_, sub)),
                ..
            }) => matches!(**sub, syn::Pat::Rest(_)),
            _ => matches!(part, syn::Pat::Rest(_)),
        };
        let rest = written.iter().position(is_rest);
        let fixed = written.len() as u128 - u128::from(rest.is_some());
        if rest.is_none() && !matches!(ty.kind(), TyKind::Slice(_)) {
            let array = Ty::array(self.fresh(), fixed as u64);
            self.unify(&array, ty)?;
        }
        let (element, middle) = match self.known(ty)?.kind() {
            TyKind::Slice(element) => (element.clone(), ty.clone()),
            TyKind::Array(element, length) => {
                let left = self
                    .shallow(length)
                    .as_const()
                    .and_then(|length| length.checked_sub(fixed));
                let left = left
                    .ok_or_else(|| self.invalid("this pattern does not fit the array's length"))?;
                (element.clone(), Ty::array(element.clone(), left as u64))
            }
            _ => return Err(self.invalid(format!("`{}` is not an array or slice", self.show(ty)))),
        };
        let parts = written.iter().map(|part| {
            self.part(
                part,
                if is_rest(part) { &middle } else { &element },
                mode,
                bound,
            )
        });
        let mut prefix: Vec<Pat> = parts.collect();
        let suffix = rest
            .map(|rest| prefix.split_off(rest + 1))
            .unwrap_or_default();
        let rest = rest.and_then(|_| prefix.pop()).map(Box::new);
        Ok(PatKind::Slice {
            prefix,
            rest,
            suffix,
        })
    }
}
