//! Branches, loops, jumps and closures.

use std::ops::Range;

use super::written::parameter_attributes;
use super::{Hint, Infer, Pending};
use crate::front::tree::*;
use crate::front::types::syntax::{MARK, Name, marked_name};
use crate::front::types::traits::mildest;
use crate::front::types::{Res, errors};

/// A loop or a labelled block.
pub struct Target {
    name: Option<Name>,
    label: Label,
    is_loop: bool,
    hint: Option<Ty>,
    /// Of the values of its `break`s, once there is one.
    ty: Option<Ty>,
}

/// A closure or `const` block whose captures are yet to be found.
#[derive(Clone)]
pub struct OpenClosure {
    pub number: u32,
    pub params: Vec<Pat>,
    /// Its own variables.
    pub locals: Range<usize>,
    pub moves: bool,
    pub is_const: bool,
}

impl Infer<'_, '_> {
    /// A part of the code that may not run.
    fn conditionally<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let diverges = self.diverges;
        let result = self.scoped(inside);
        self.diverges = diverges;
        result
    }

    pub(super) fn branch(&mut self, written: &syn::ExprIf, hint: Hint) -> Expr {
        let (condition, mut then) = self.scoped(|this| {
            let condition = Box::new(this.expr_as(&written.cond, &Ty::bool()));
            (
                condition,
                Box::new(this.conditionally(|this| this.block(&written.then_branch.stmts, hint))),
            )
        });
        let Some((_, otherwise)) = &written.else_branch else {
            self.coerce(&mut then, &Ty::unit());
            return self.node(ExprKind::If(condition, then, None), Ty::unit());
        };
        let mut otherwise = Box::new(self.conditionally(|this| this.expr(otherwise, hint)));
        let ty = self.merge(vec![&mut then, &mut otherwise], hint);
        self.node(ExprKind::If(condition, then, Some(otherwise)), ty)
    }

    pub(super) fn let_condition(&mut self, written: &syn::ExprLet) -> Expr {
        let place = self.hinted(&written.expr, None);
        let pat = self.pattern(&written.pat, &place.ty);
        self.node(ExprKind::Let(Box::new(pat), Box::new(place)), Ty::bool())
    }

    pub(super) fn matching(&mut self, written: &syn::ExprMatch, hint: Hint) -> Res<Expr> {
        let place = self.hinted(&written.expr, None);
        // All patterns come first: a later one may tell a type that an earlier arm needs.
        let mut patterns = Vec::new();
        for arm in &written.arms {
            if self.types.is_configured(&arm.attrs)? {
                patterns.push((arm, self.pattern_apart(&arm.pat, &place.ty)));
            }
        }
        let arms = patterns.into_iter().map(|(arm, (pat, bound))| {
            self.conditionally(|this| {
                this.bring_into_scope(bound);
                let guard = arm
                    .guard
                    .as_ref()
                    .map(|(_, guard)| this.expr_as(guard, &Ty::bool()));
                Arm {
                    pat,
                    guard,
                    value: this.expr(&arm.body, hint),
                }
            })
        });
        let mut arms: Vec<Arm> = arms.collect();
        let ty = self.merge(arms.iter_mut().map(|arm| &mut arm.value).collect(), hint);
        Ok(self.node(ExprKind::Match(Box::new(place), arms), ty))
    }

    /// Runs `inside` with a place to `break` to. Gives its label and the type of its `break`s.
    fn with_target<T>(
        &mut self,
        name: Option<&syn::Label>,
        is_loop: bool,
        hint: Hint,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (Label, Option<Ty>, T) {
        self.labels += 1;
        let label = Label(self.labels);
        let name = name.map(|label| marked_name(&label.name.ident));
        self.targets.push(Target {
            name,
            label,
            is_loop,
            hint: hint.cloned(),
            ty: None,
        });
        let result = self.conditionally(inside);
        (
            label,
            self.targets.pop().and_then(|target| target.ty),
            result,
        )
    }

    fn loop_body(&mut self, body: &syn::Block) -> Box<Expr> {
        let mut body = self.block(&body.stmts, None);
        self.coerce(&mut body, &Ty::unit());
        Box::new(body)
    }

    pub(super) fn labelled_block(&mut self, written: &syn::ExprBlock, hint: Hint) -> Expr {
        let Some(name) = &written.label else {
            return self.block(&written.block.stmts, hint);
        };
        let (label, broken, mut value) = self.with_target(Some(name), false, hint, |this| {
            this.block(&written.block.stmts, hint)
        });
        let ty = broken.unwrap_or_else(|| value.ty.clone());
        self.coerce(&mut value, &ty);
        self.node(
            ExprKind::Block {
                label: Some(label),
                stmts: Vec::new(),
                value: Some(Box::new(value)),
            },
            ty,
        )
    }

    pub(super) fn endless(&mut self, written: &syn::ExprLoop, hint: Hint) -> Expr {
        let (label, broken, body) = self.with_target(written.label.as_ref(), true, hint, |this| {
            this.loop_body(&written.body)
        });
        self.node(
            ExprKind::Loop(label, body),
            broken.unwrap_or_else(Ty::never),
        )
    }

    pub(super) fn while_loop(&mut self, written: &syn::ExprWhile) -> Expr {
        let (label, _, (condition, body)) =
            self.with_target(written.label.as_ref(), true, None, |this| {
                (
                    Box::new(this.expr_as(&written.cond, &Ty::bool())),
                    this.loop_body(&written.body),
                )
            });
        self.node(
            ExprKind::While {
                label,
                condition,
                body,
            },
            Ty::unit(),
        )
    }

    pub(super) fn for_loop(&mut self, written: &syn::ExprForLoop) -> Expr {
        let source = self.expr(&written.expr, None);
        let found = self.iteration(source).map_err(|found| self.failed(found));
        let item = found
            .as_ref()
            .map_or_else(|_| Ty::error(), |(_, _, item)| item.clone());
        let (label, _, (pat, body)) =
            self.with_target(written.label.as_ref(), true, None, |this| {
                (
                    Box::new(this.pattern(&written.pat, &item)),
                    this.loop_body(&written.body),
                )
            });
        match found {
            Ok((iterator, each, _)) => self.node(
                ExprKind::For {
                    label,
                    pat,
                    iterator: Box::new(iterator),
                    each,
                    body,
                },
                Ty::unit(),
            ),
            Err(failed) => failed,
        }
    }

    /// The iterator over `source`, its `__each` and its item.
    fn iteration(&mut self, source: Expr) -> Res<(Expr, Instance, Ty)> {
        let ty = [self.shallow(&source.ty)];
        let (iterator, item) = match ty[0].kind() {
            TyKind::Adt(def, args) if *def == self.types.lang("ops::Range")? => {
                (source, args[0].clone())
            }
            _ => {
                let convert = self.lang_method("iter::IntoIterator", "into_iter", &ty)?;
                let iterator = self.project("iter::IntoIterator", "IntoIter", &ty)?;
                (
                    self.node(ExprKind::Call(convert, vec![source]), iterator),
                    self.project("iter::IntoIterator", "Item", &ty)?,
                )
            }
        };
        let each = self.lang_method(
            "iter::Iterator",
            "__each",
            &[iterator.ty.clone(), Ty::new(TyKind::LoopBody(item.clone()))],
        )?;
        Ok((iterator, each, item))
    }

    fn target(&self, label: Option<&syn::Lifetime>) -> Res<usize> {
        let Some(label) = label else {
            return self
                .targets
                .iter()
                .rposition(|target| target.is_loop)
                .ok_or_else(|| self.invalid("this is not in a loop"));
        };
        let marked = marked_name(&label.ident);
        let mut words =
            std::iter::successors(Some(&*marked), |word| Some(word.rsplit_once(MARK)?.0));
        let found = words.find_map(|word| {
            self.targets
                .iter()
                .rposition(|target| target.name.as_deref() == Some(word))
        });
        found.ok_or_else(|| self.invalid("this label is not found"))
    }

    pub(super) fn leave(&mut self, written: &syn::ExprBreak) -> Res<Expr> {
        let at = self.target(written.label.as_ref())?;
        let hint = self.targets[at]
            .ty
            .clone()
            .or(self.targets[at].hint.clone());
        let mut value = written
            .expr
            .as_ref()
            .map(|value| Box::new(self.hinted(value, hint.as_ref())));
        let own = value
            .as_ref()
            .map_or_else(Ty::unit, |value| value.ty.clone());
        let ty = self.targets[at].ty.get_or_insert(own).clone();
        if let Some(value) = &mut value {
            self.coerce(value, &ty);
        }
        Ok(self.node(ExprKind::Break(self.targets[at].label, value), Ty::never()))
    }

    pub(super) fn go_on(&mut self, written: &syn::ExprContinue) -> Res<Expr> {
        Ok(self.node(
            ExprKind::Continue(self.targets[self.target(written.label.as_ref())?].label),
            Ty::never(),
        ))
    }

    pub(super) fn give_back(&mut self, written: &syn::ExprReturn) -> Expr {
        let result = self.result.clone();
        let mut value = written
            .expr
            .as_ref()
            .map(|value| self.expr(value, Some(&result)))
            .unwrap_or_else(|| self.unit());
        self.coerce(&mut value, &result);
        self.node(ExprKind::Return(Box::new(value)), Ty::never())
    }

    /// `operand?` as a `match`.
    pub(super) fn question_mark(&mut self, written: &syn::ExprTry) -> Res<Expr> {
        let operand = self.expr(&written.expr, None);
        let ty = self.known(&operand.ty)?;
        let unfit = self.invalid(format!("`?` does not apply to `{}`", self.show(&ty)));
        let TyKind::Adt(adt, _) = ty.kind() else {
            return Err(unfit);
        };
        let def = self.types.def(*adt);
        let variants = self.types.variants(&def)?;
        let go_on = variants
            .iter()
            .position(|variant| ["Some", "Ok", "Continue"].contains(&&*variant.name));
        let go_on = go_on.filter(|_| def.site.in_prelude).ok_or(unfit)?;
        let converts = &*def.name == "Result";
        let result = Ty::new(TyKind::Adt(*adt, self.solver.fresh_args(*adt)?));
        self.unify(&self.result.clone(), &result)?;

        let (kept, mut values) = self.unpacked(&ty, go_on)?;
        let (left, mut residue) = self.unpacked(&ty, 1 - go_on)?;
        let fields = self.fields(&result, 1 - go_on)?;
        for ((_, wanted), value) in fields.into_iter().zip(&mut residue) {
            match converts {
                true => self.convert(value, wanted)?,
                false => self.unify(&wanted, &value.ty)?,
            }
        }
        let failure = Box::new(self.construct(&result, 1 - go_on, residue));
        let leave = self.node(ExprKind::Return(failure), Ty::never());
        let value = values.remove(0);
        let ty = value.ty.clone();
        let arms = [(kept, value), (left, leave)].map(|(pat, value)| Arm {
            pat,
            guard: None,
            value,
        });
        Ok(self.node(ExprKind::Match(Box::new(operand), arms.into()), ty))
    }

    /// Passes `value` through `From`, unless it has the wanted type already.
    fn convert(&mut self, value: &mut Expr, wanted: Ty) -> Res<()> {
        let types = [&wanted, &value.ty].map(|ty| self.solver.table.resolve(ty));
        if types[0] != types[1] {
            self.require("convert::From", &types)?;
            let from = self.lang_method("convert::From", "from", &types)?;
            *value = self.node(ExprKind::Call(from, vec![value.take()]), wanted);
        }
        Ok(())
    }

    /// A pattern for a variant, and the values of the fields that it binds.
    fn unpacked(&mut self, ty: &Ty, variant: usize) -> Res<(Pat, Vec<Expr>)> {
        let locals: Vec<LocalId> = self
            .fields(ty, variant)?
            .into_iter()
            .map(|(_, ty)| self.temporary(ty))
            .collect();
        let fields = locals
            .iter()
            .map(|&local| self.binding(local))
            .enumerate()
            .collect();
        let pat = Pat {
            kind: PatKind::Fields {
                variant: Some(variant),
                fields,
            },
            ty: ty.clone(),
            pos: self.pos,
        };
        Ok((
            pat,
            locals.into_iter().map(|local| self.local(local)).collect(),
        ))
    }

    pub(super) fn closure(&mut self, written: &syn::ExprClosure, hint: Hint) -> Res<Expr> {
        if written.asyncness.is_some() {
            return Err(errors::asynchronous(self.pos));
        }
        let (mut inputs, mut parts) = (Vec::new(), Vec::new());
        for input in &written.inputs {
            if !self.types.is_configured(parameter_attributes(input))? {
                continue;
            }
            inputs.push(input);
            parts.push(if let syn::Pat::Type(typed) = input {
                self.ty(&typed.ty)
            } else {
                self.fresh()
            });
        }
        parts.push(if let syn::ReturnType::Type(_, ty) = &written.output {
            self.ty(ty)
        } else {
            self.fresh()
        });
        let mut calls = Vec::new();
        if let Some(hint) = hint.map(|hint| self.shallow(hint)) {
            self.solver.solve();
            calls = self.solver.expected_calls(&hint);
            let expected = calls
                .first()
                .map_or(hint, |(signature, _)| signature.clone());
            if matches!(expected.kind(), TyKind::FnPtr(_)) {
                self.solver
                    .table
                    .unify(&Ty::new(TyKind::FnPtr(parts.clone().into())), &expected);
            }
        }
        let (mut open, body) = self.inner_function(parts, |this, params, result| {
            let patterns = inputs
                .iter()
                .zip(params)
                .map(|(input, ty)| this.pattern(input, ty));
            (patterns.collect(), this.expr_as(&written.body, result))
        });
        open.moves = written.capture.is_some();
        let ty = Ty::new(TyKind::Closure(self.def, open.number, self.args.clone()));
        if let Some(calling) = mildest(&calls).filter(|_| !self.site.in_prelude) {
            self.solver.expected_closures.insert(ty.clone(), calling);
        }
        Ok(self.postponed(Pending::Closure(open), vec![body], ty))
    }

    pub(super) fn const_block(&mut self, written: &syn::ExprConst, hint: Hint) -> Expr {
        let ty = self.fresh();
        let (open, body) = self.inner_function(vec![ty.clone()], |this, _, result| {
            let mut value = this.block(&written.block.stmts, hint);
            this.coerce(&mut value, result);
            (Vec::new(), value)
        });
        self.postponed(
            Pending::Closure(OpenClosure {
                is_const: true,
                ..open
            }),
            vec![body],
            ty,
        )
    }

    /// `signature` has the parameters, then the result.
    fn inner_function(
        &mut self,
        signature: Vec<Ty>,
        inside: impl FnOnce(&mut Self, &[Ty], &Ty) -> (Vec<Pat>, Expr),
    ) -> (OpenClosure, Expr) {
        let (result, params) = signature.split_last().expect("a signature has a result");
        let (number, first) = (self.solver.closures.len() as u32, self.locals.len());
        self.solver
            .closures
            .push(Ty::new(TyKind::FnPtr(signature.clone().into())));
        let outer_targets = std::mem::take(&mut self.targets);
        let outer_result = std::mem::replace(&mut self.result, result.clone());
        let (params, body) = self.conditionally(|this| inside(this, params, result));
        (self.targets, self.result) = (outer_targets, outer_result);
        let open = OpenClosure {
            number,
            params,
            locals: first..self.locals.len(),
            moves: false,
            is_const: false,
        };
        (open, body)
    }
}
