//! Gives the tree of an item for one set of generic arguments.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::infer::{self, Typed};
use super::items::{Kind, TraitRef};
use super::traits::{Solver, Source};
use super::walk::Walk;
use super::{Errors, Res, Types, cached, errors, limits};
use crate::diagnostic::Pos;
use crate::front::tree::*;
use crate::front::ty::holds;

impl Types<'_> {
    /// The body of a function, closure, const or static.
    pub fn callee(&self, instance: &Instance) -> Res<Callee> {
        cached(&self.callees, instance, || {
            if instance
                .args
                .iter()
                .any(|arg| arg.size() > limits::TYPE_SIZE)
            {
                return Err(errors::huge_type(self.def(instance.def).pos));
            }
            let resolved = match instance.closure {
                None => self.implementation(instance.def, &instance.args)?,
                Some(_) => Some((instance.def, instance.args.clone())),
            };
            let Some((id, args)) = resolved else {
                return self.function_clone(instance);
            };
            let def = self.def(id);
            if self.is_intrinsic(&def) {
                return Ok(Callee::Intrinsic(def.name.clone(), args));
            }
            let typed = self
                .typed(id, &args)
                .map_err(|found| self.with_errors_below(id, found))?;
            let mut body = instance
                .closure
                .map_or(&typed.body, |n| &typed.closures[n as usize].body)
                .clone();
            let mut pass = Instantiate {
                types: self,
                args: &args,
                errors: Vec::new(),
            };
            pass.body(&mut body);
            match pass.errors.is_empty() {
                true => Ok(Callee::Body(Rc::new(body))),
                false => Err(errors::at(def.pos, pass.errors)),
            }
        })
    }

    /// `clone` of a function or closure, which is all that the compiler implements itself.
    fn function_clone(&self, clone: &Instance) -> Res<Callee> {
        let captures = Ty::tuple(self.captures(&clone.args[0])?);
        match self.is_derived(&captures, "Clone")? {
            true => Ok(Callee::Intrinsic("read".into(), clone.args.clone())),
            false => self.callee(&Instance::item(clone.def, [captures].into())),
        }
    }

    /// Adds the refusals in the functions that a faulty body calls, since evaluation never gets there.
    fn with_errors_below(&self, id: DefId, mut found: Errors) -> Errors {
        let (mut waiting, mut seen) = (vec![id], FxHashSet::from_iter([id]));
        while let Some(caller) = waiting.pop() {
            let named = self
                .named
                .borrow()
                .get(&caller)
                .cloned()
                .unwrap_or_default();
            for callee in named.into_iter().filter(|&callee| seen.insert(callee)) {
                let below = self.typed(callee, &[].into()).err().unwrap_or_default();
                found.extend(below.into_iter().filter(|error| !error.invalid_rust));
                waiting.push(callee);
            }
        }
        errors::tidied(found)
    }

    /// The consts used so far that the top function can name, each with the literal that it equals.
    pub fn confirmable(&self) -> Vec<(String, String)> {
        let is_plain = |instance: &&Instance| {
            let def = self.def(instance.def);
            matches!(def.kind, Kind::Const)
                && def.parent.is_none()
                && !def.site.in_prelude
                && instance.closure.is_none()
        };
        let mut used: Vec<Instance> = self
            .callees
            .borrow()
            .keys()
            .filter(is_plain)
            .cloned()
            .collect();
        used.sort_by_key(|instance| instance.def);
        let confirm = |instance: &Instance| {
            let ty = self
                .concrete(&self.declared(instance.def).ok()?, &[])
                .ok()?;
            let path = ty.is_scalar().then(|| self.nameable(instance.def))??;
            let bits = || self.const_bits(instance).ok();
            Some((
                path,
                match ty.kind() {
                    TyKind::Int(int) if int.signed => int.extend(bits()?).to_string(),
                    TyKind::Int(_) => bits()?.to_string(),
                    TyKind::Bool => (bits()? != 0).to_string(),
                    TyKind::Char => format!("'\\u{{{:x}}}'", bits()?),
                    _ => return None,
                },
            ))
        };
        let mut found: Vec<_> = used.iter().filter_map(confirm).collect();
        found.sort();
        found
    }

    /// The item that runs for a member of a trait: the impl's, or the trait's own default.
    pub(crate) fn implementation(&self, id: DefId, args: &Args) -> Res<Option<(DefId, Args)>> {
        let def = self.def(id);
        let is_member =
            |&parent: &DefId| !def.name.is_empty() && matches!(self.def(parent).kind, Kind::Trait);
        let Some(parent) = def.parent.filter(is_member) else {
            return Ok(Some((id, args.clone())));
        };
        let (of_trait, own) = args.split_at(self.generics(id)?.inherited);
        Ok(
            match self.select(&TraitRef {
                def: parent,
                args: of_trait.into(),
            })? {
                Source::Impl(chosen, impl_args) => match self.member(chosen, &def.name, false)? {
                    Some(member) => Some((member, [&impl_args, own].concat().into())),
                    None => Some((id, args.clone())),
                },
                _ if &*def.name == "clone" => None,
                _ => Some((id, args.clone())),
            },
        )
    }

    /// The types in it are in terms of the item's generic parameters, unless it is a template.
    pub(crate) fn typed(&self, id: DefId, args: &Args) -> Res<Rc<Typed>> {
        let def = self.def(id);
        let args = if def.site.in_prelude {
            args.clone()
        } else {
            self.generics(id)?.identity.clone()
        };
        cached(&self.typed, &(id, args.clone()), || {
            self.nested(def.pos, || infer::infer(self, id, args).map(Rc::new))
        })
    }

    /// The type with `args` for its parameters, and with associated and `impl Trait` types worked out.
    pub(crate) fn concrete(&self, ty: &Ty, args: &[Ty]) -> Res<Ty> {
        let ty = ty.substitute(args);
        if !ty.holds(holds::PROJECTION | holds::OPAQUE) {
            return Ok(ty);
        }
        if let Some(known) = self.concrete.borrow().get(&ty) {
            return Ok(known.clone());
        }
        let found = self.nested(Pos::default(), || Solver::revealing(self).worked_out(&ty))?;
        self.concrete.borrow_mut().insert(ty, found.clone());
        Ok(found)
    }

    /// The types of a closure's captures.
    pub fn captures(&self, closure: &Ty) -> Res<Vec<Ty>> {
        let TyKind::Closure(def, n, args) = closure.kind() else {
            return Ok(Vec::new());
        };
        let typed = self.typed(*def, args)?;
        typed.closures[*n as usize]
            .captures
            .iter()
            .map(|ty| self.concrete(ty, args))
            .collect()
    }

    pub(crate) fn const_bits(&self, instance: &Instance) -> Res<u128> {
        cached(&self.const_bits, instance, || {
            let pos = self.def(instance.def).pos;
            match self.callee(instance)? {
                Callee::Body(body) if body.params.is_empty() && body.result.is_scalar() => {
                    self.nested(pos, || (self.evaluate)(self, &body))
                }
                _ => Err(errors::invalid(pos, "this is not a constant number")),
            }
        })
    }
}

struct Instantiate<'a, 't> {
    types: &'a Types<'t>,
    args: &'a [Ty],
    errors: Errors,
}

impl Walk for Instantiate<'_, '_> {
    fn ty(&mut self, ty: &mut Ty) {
        if ty.holds(holds::PARAM | holds::PROJECTION | holds::OPAQUE) && self.errors.is_empty() {
            match self.types.concrete(ty, self.args) {
                Ok(found) => *ty = found,
                Err(found) => self.errors = found,
            }
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        self.expr_parts(expr);
        match &mut expr.kind {
            ExprKind::CallPtr(callee, args) => {
                match self.call(callee.take(), std::mem::take(args), &expr.ty, expr.pos) {
                    Ok(kind) => expr.kind = kind,
                    Err(found) => self.errors.extend(found),
                }
            }
            // Inference leaves nothing pending but the values of const parameters.
            ExprKind::Pending(_, param) => {
                expr.kind = ExprKind::Int(param[0].ty.as_const().unwrap_or(0))
            }
            _ => {}
        }
    }
}

impl Instantiate<'_, '_> {
    /// A call of a value, made direct if its type says what is called.
    fn call(&self, mut callee: Expr, mut args: Vec<Expr>, result: &Ty, pos: Pos) -> Res<ExprKind> {
        while let TyKind::Ref(target, _) = callee.ty.clone().kind() {
            callee = callee.wrapped(target.clone(), ExprKind::Deref);
        }
        let Some(instance) = Instance::of(&callee.ty) else {
            return Ok(ExprKind::CallPtr(Box::new(callee), args));
        };
        if !self.types.captures(&callee.ty)?.is_empty() {
            args.insert(0, callee.borrowed(true));
            return Ok(ExprKind::Call(instance, args));
        }
        let call = Expr {
            kind: ExprKind::Call(instance, args),
            ty: result.clone(),
            pos,
        };
        Ok(match callee.kind {
            ExprKind::Local(_) => call.kind,
            _ => ExprKind::block(vec![Stmt::Expr(callee)], Some(call)),
        })
    }
}
