//! Expressions: the choice among their forms, and literals, aggregates and places.

use syn::punctuated::Punctuated;

use super::written::{self, member_name};
use super::{Hint, Infer, Pending, captures};
use crate::front::tree::*;
use crate::front::ty::holds;
use crate::front::types::items::resolve::primitive_type;
use crate::front::types::items::{Kind, Predicate, TraitRef};
use crate::front::types::traits::Class;
use crate::front::types::{Res, errors, limits};

impl Infer<'_, '_> {
    /// After an error, inference goes on to find others.
    pub(super) fn expr(&mut self, written: &syn::Expr, hint: Hint) -> Expr {
        let outer = self.pos;
        if !self.site.in_prelude
            && let Some(span) = written::span(written)
        {
            self.go_to(span);
        }
        self.depth += 1;
        let found = if self.depth > limits::EXPRESSION_DEPTH {
            Err(errors::too_deep(self.pos))
        } else {
            self.form(written, hint)
        };
        self.depth -= 1;
        let expr = match found {
            Ok(expr) if self.solver.table.exceeds(&expr.ty, limits::TYPE_SIZE) => {
                self.failed(errors::huge_type(self.pos))
            }
            Ok(expr) => expr,
            Err(found) => self.failed(found),
        };
        self.diverges |= self.is_never(&expr.ty);
        self.pos = outer;
        expr
    }

    fn form(&mut self, written: &syn::Expr, hint: Hint) -> Res<Expr> {
        use syn::Expr as E;
        match written {
            E::Path(it) => self.path(it.qself.as_ref(), &it.path),
            E::Lit(it) => self.literal(&it.lit, hint),
            E::Paren(syn::ExprParen { expr, .. }) | E::Group(syn::ExprGroup { expr, .. }) => {
                Ok(self.expr(expr, hint))
            }
            E::Array(it) => self.array(it, hint),
            E::Repeat(it) => self.repeat(it, hint),
            E::Tuple(it) => self.tuple(it, hint),
            E::Struct(it) => self.structure(it, hint),
            E::Range(it) => self.range(it, hint),
            E::Field(it) => self.field(it),
            E::Index(it) => self.index(it),
            E::Reference(it) => Ok(self.reference(it, hint)),
            E::Unary(it) => self.unary(it, hint),
            E::Binary(it) => self.binary(it),
            E::Assign(it) => self.assign(it),
            E::Cast(it) => Ok(self.cast(it)),
            E::Call(it) => self.call(it, hint),
            E::MethodCall(it) => self.method_call(it, hint),
            E::Closure(it) => self.closure(it, hint),
            E::Const(it) => Ok(self.const_block(it, hint)),
            E::Block(it) => Ok(self.labelled_block(it, hint)),
            E::If(it) => Ok(self.branch(it, hint)),
            E::Let(it) => Ok(self.let_condition(it)),
            E::Match(it) => self.matching(it, hint),
            E::Loop(it) => Ok(self.endless(it, hint)),
            E::While(it) => Ok(self.while_loop(it)),
            E::ForLoop(it) => Ok(self.for_loop(it)),
            E::Break(it) => self.leave(it),
            E::Continue(it) => self.go_on(it),
            E::Return(it) => Ok(self.give_back(it)),
            E::Try(it) => self.question_mark(it),
            E::Macro(it) => self.macro_call(&it.mac, hint),
            E::Unsafe(_) => Err(errors::unsafe_code(self.pos, "this block")),
            E::RawAddr(_) => Err(errors::unsafe_code(self.pos, "a raw pointer")),
            E::Async(_) | E::Await(_) => Err(errors::asynchronous(self.pos)),
            _ => Err(self.invalid("this kind of expression is not supported")),
        }
    }

    /// The expressions that `cfg` leaves.
    pub(super) fn listed<'w>(
        &self,
        list: &'w Punctuated<syn::Expr, syn::Token![,]>,
    ) -> Res<Vec<&'w syn::Expr>> {
        let mut kept = Vec::new();
        for expr in list {
            if self.types.is_configured(written::attributes(expr))? {
                kept.push(expr);
            }
        }
        Ok(kept)
    }

    pub(super) fn literal(&mut self, literal: &syn::Lit, hint: Hint) -> Res<Expr> {
        let byte = Ty::byte();
        Ok(match literal {
            syn::Lit::Int(it) if !it.suffix().starts_with('f') => {
                let digits = it.base10_digits();
                let value = digits
                    .trim_start_matches('-')
                    .parse::<u128>()
                    .map_err(|_| self.invalid("this number is too large"))?;
                let ty = self.literal_type(it.suffix(), hint, Class::Integer);
                self.node(
                    ExprKind::Int(if digits.starts_with('-') {
                        value.wrapping_neg()
                    } else {
                        value
                    }),
                    ty,
                )
            }
            syn::Lit::Int(it) => self.float(it.base10_digits(), it.suffix(), hint),
            syn::Lit::Float(it) => self.float(it.base10_digits(), it.suffix(), hint),
            syn::Lit::Bool(it) => self.boolean(it.value),
            syn::Lit::Char(it) => {
                self.node(ExprKind::Int(it.value().into()), Ty::new(TyKind::Char))
            }
            syn::Lit::Byte(it) => self.node(ExprKind::Int(it.value().into()), byte),
            syn::Lit::Str(it) => self.text(&it.value()),
            syn::Lit::ByteStr(it) => self.bytes(&it.value()),
            _ => {
                return Err(errors::refused(
                    self.pos,
                    "a C string is not supported in hardware",
                    "use a byte string, `b\"..\"`",
                ));
            }
        })
    }

    pub(super) fn bytes(&self, bytes: &[u8]) -> Expr {
        let byte = Ty::byte();
        let item = |&value: &u8| self.node(ExprKind::Int(value.into()), byte.clone());
        let items = bytes.iter().map(item).collect();
        let ty = Ty::array(byte, bytes.len() as u64);
        self.node(ExprKind::Array(items), ty).borrowed(false)
    }

    pub(super) fn text(&self, text: &str) -> Expr {
        self.node(
            ExprKind::Str(text.into()),
            Ty::reference(Ty::new(TyKind::Str), false),
        )
    }

    fn float(&mut self, digits: &str, suffix: &str, hint: Hint) -> Expr {
        let ty = self.literal_type(suffix, hint, Class::Float);
        self.postponed(Pending::Float(digits.to_owned()), Vec::new(), ty)
    }

    fn literal_type(&mut self, suffix: &str, hint: Hint, class: Class) -> Ty {
        let hint = hint.map(|hint| self.solver.table.shallow(hint));
        let fits = |hint: &Ty| {
            matches!(
                (hint.kind(), class),
                (TyKind::Int(_), Class::Integer) | (TyKind::Float(_), Class::Float)
            )
        };
        primitive_type(suffix)
            .or(hint.filter(fits))
            .unwrap_or_else(|| self.solver.table.fresh_of(class))
    }

    fn element_hint(&mut self, hint: Hint) -> Option<Ty> {
        match self.shallow(hint?).kind() {
            TyKind::Array(element, _) | TyKind::Slice(element) => Some(element.clone()),
            _ => None,
        }
    }

    /// An expression that is coerced to its hint, if it can be.
    pub(super) fn hinted(&mut self, written: &syn::Expr, hint: Hint) -> Expr {
        let mut expr = self.expr(written, hint);
        let fitted = self
            .firm(hint)
            .filter(|hint| self.try_coerce(&mut expr, hint));
        if self.is_never(&expr.ty) {
            let ty = fitted.unwrap_or_else(|| self.fresh());
            self.diverging.push(ty.clone());
            expr.ty = ty;
        }
        expr
    }

    fn array(&mut self, array: &syn::ExprArray, hint: Hint) -> Res<Expr> {
        let hint = self.element_hint(hint);
        let mut elements: Vec<Expr> = self
            .listed(&array.elems)?
            .iter()
            .map(|element| self.expr(element, hint.as_ref()))
            .collect();
        let element = match elements.is_empty() {
            true => hint.unwrap_or_else(|| self.fresh()),
            false => self.merge(elements.iter_mut().collect(), hint.as_ref()),
        };
        let ty = Ty::array(element, elements.len() as u64);
        Ok(self.node(ExprKind::Array(elements), ty))
    }

    fn repeat(&mut self, repeat: &syn::ExprRepeat, hint: Hint) -> Res<Expr> {
        let hint = self.element_hint(hint);
        let element = self.hinted(&repeat.expr, hint.as_ref());
        let ty = Ty::new(TyKind::Array(
            element.ty.clone(),
            self.lower().constant(&repeat.len, Ty::usize())?,
        ));
        Ok(self.node(ExprKind::Repeat(Box::new(element)), ty))
    }

    fn tuple(&mut self, tuple: &syn::ExprTuple, hint: Hint) -> Res<Expr> {
        let hints = match hint.map(|hint| self.shallow(hint)).as_ref().map(Ty::kind) {
            Some(TyKind::Tuple(members)) => members.clone(),
            _ => [].into(),
        };
        let members = self.listed(&tuple.elems)?.into_iter().enumerate();
        let members: Vec<Expr> = members
            .map(|(at, member)| self.hinted(member, hints.get(at)))
            .collect();
        Ok(Expr::tuple(members, self.pos))
    }

    fn structure(&mut self, written: &syn::ExprStruct, hint: Hint) -> Res<Expr> {
        let (ty, variant) = self.variant_path(written.qself.as_ref(), &written.path)?;
        if let Some(hint) = self.firm(hint) {
            self.solver.table.unify(&ty, &hint);
        }
        let declared = self.fields(&ty, variant)?;
        if let TyKind::Adt(adt, args) = ty.kind() {
            self.types.refuse_destructor(*adt)?;
            self.require_bounds(*adt, args)?;
        }
        let mut fields = Vec::new();
        for field in &written.fields {
            if self.types.is_configured(&field.attrs)? {
                let at = self.field_position(&declared, &field.member)?;
                fields.push((at, self.expr_as(&field.expr, &declared[at].1)));
            }
        }
        let mut base = written
            .rest
            .as_ref()
            .map(|base| Box::new(self.expr_as(base, &ty)));
        let mut missing: Vec<_> = declared.into_iter().enumerate().collect();
        missing.retain(|(at, _)| fields.iter().all(|(given, _)| given != at));
        if base.is_none() && !missing.is_empty() {
            return Err(self.invalid("a field is missing"));
        }
        // A closure captures only these fields of a variable.
        if let Some(whole) = base.take_if(|base| captures::path(base).is_some()) {
            fields.extend(missing.into_iter().map(|(at, (_, ty))| {
                (at, whole.clone().wrapped(ty, |it| ExprKind::Field(it, at)))
            }));
        }
        Ok(self.node(
            ExprKind::Adt {
                variant,
                fields,
                base,
            },
            ty,
        ))
    }

    pub(super) fn field_position(
        &self,
        fields: &[(std::rc::Rc<str>, Ty)],
        member: &syn::Member,
    ) -> Res<usize> {
        let word = member_name(member);
        fields
            .iter()
            .position(|(name, _)| *name == word)
            .ok_or_else(|| self.invalid(format!("there is no field `{word}`")))
    }

    fn range(&mut self, range: &syn::ExprRange, hint: Hint) -> Res<Expr> {
        let is_closed = matches!(range.limits, syn::RangeLimits::Closed(_));
        let def = self.types.lang(
            match (range.start.is_some(), range.end.is_some(), is_closed) {
                (true, true, false) => "ops::Range",
                (true, true, true) => "ops::RangeInclusive",
                (true, false, _) => "ops::RangeFrom",
                (false, true, false) => "ops::RangeTo",
                (false, true, true) => "ops::RangeToInclusive",
                (false, false, _) => "ops::RangeFull",
            },
        )?;
        let args = self.solver.fresh_args(def)?;
        let ty = Ty::new(TyKind::Adt(def, args.clone()));
        if let Some(hint) = self.firm(hint) {
            self.solver.table.unify(&ty, &hint);
        }
        let mut fields: Vec<Expr> = range
            .start
            .iter()
            .chain(&range.end)
            .map(|end| self.expr_as(end, &args[0]))
            .collect();
        if is_closed && fields.len() == 2 {
            fields.push(self.boolean(false));
        }
        Ok(self.construct(&ty, 0, fields))
    }

    fn reference(&mut self, reference: &syn::ExprReference, hint: Hint) -> Expr {
        let hint = match hint.map(|hint| self.shallow(hint)).as_ref().map(Ty::kind) {
            Some(TyKind::Ref(target, _)) => Some(target.clone()),
            _ => None,
        };
        self.expr(&reference.expr, hint.as_ref())
            .borrowed(reference.mutability.is_some())
    }

    fn field(&mut self, written: &syn::ExprField) -> Res<Expr> {
        let base = self.expr(&written.base, None);
        let word = member_name(&written.member);
        let mut steps = vec![self.known(&base.ty)?];
        while steps.len() <= limits::BRACKETS {
            let step = steps[steps.len() - 1].clone();
            if let Some((at, ty)) = self.own_field(&step, &word)? {
                let base = self.dereferenced(base, &steps);
                return Ok(self.node(ExprKind::Field(Box::new(base), at), ty));
            }
            let Some(next) = self.deref_target(&step) else {
                break;
            };
            steps.push(self.known(&next)?);
        }
        Err(self.invalid(format!("`{}` has no field `{word}`", self.show(&base.ty))))
    }

    fn own_field(&mut self, ty: &Ty, word: &str) -> Res<Option<(usize, Ty)>> {
        let (adt, args) = match ty.kind() {
            TyKind::Tuple(members) => {
                return Ok(word
                    .parse()
                    .ok()
                    .and_then(|at: usize| Some((at, members.get(at)?.clone()))));
            }
            TyKind::Adt(adt, args) if !matches!(self.types.def(*adt).kind, Kind::Enum) => {
                (*adt, args)
            }
            _ => return Ok(None),
        };
        let variants = self.types.variants(&self.types.def(adt))?;
        let found = variants[0].fields.iter().enumerate().find(|(_, field)| {
            *field.name == *word
                && (self.site.in_prelude
                    || self.types.is_visible(field.visibility, self.site.scope))
        });
        let Some((at, field)) = found else {
            return Ok(None);
        };
        Ok(Some((
            at,
            self.normalised(&self.types.field_type(adt, field)?.substitute(args)),
        )))
    }

    fn index(&mut self, written: &syn::ExprIndex) -> Res<Expr> {
        let base = self.expr(&written.expr, None);
        let mut index = self.expr(&written.index, None);
        let steps = self.derefs(&base.ty);
        let index_type = self.shallow(&index.ty);
        for (count, step) in steps.iter().enumerate() {
            let step = self.known(step)?;
            if let TyKind::Array(element, _) | TyKind::Slice(element) = step.kind()
                && (self.solver.table.is_integer(&index_type) || index_type.holds(holds::ERROR))
                && self.solver.table.unify(&index_type, &Ty::usize())
            {
                let base = self.dereferenced(base, &steps[..=count]);
                return Ok(self.node(
                    ExprKind::Index(Box::new(base), Box::new(index)),
                    element.clone(),
                ));
            }
            let args = [step.clone(), self.fresh()];
            let bound = TraitRef {
                def: self.types.lang("ops::Index")?,
                args: args.clone().into(),
            };
            if !step.is_reference() && self.solver.may_hold(&[Predicate::Trait(bound)]) {
                self.require("ops::Index", &args)?;
                self.coerce(&mut index, &args[1]);
                let ty = self.project("ops::Index", "Output", &args)?;
                let base = self.dereferenced(base, &steps[..=count]);
                return Ok(self.postponed(Pending::Index, vec![base, index], ty));
            }
        }
        Err(self.invalid(format!("`{}` can't be indexed", self.show(&base.ty))))
    }
}
