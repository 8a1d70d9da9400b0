//! Infers the types in one body, and builds its tree.

mod block;
mod call;
mod captures;
mod coerce;
mod control;
mod expr;
mod finish;
mod macros;
mod method;
mod names;
pub mod nested;
mod operator;
mod pattern;
mod text;
mod written;

use std::rc::Rc;

use index_vec::IndexVec;
use proc_macro2::Span;
use rustc_hash::FxHashMap;

use super::items::lower::Lower;
use super::items::{Generics, Kind, Predicate, Site, Syntax, TraitRef};
use super::traits::Solver;
use super::{Errors, Res, Types, errors};
use crate::diagnostic::Pos;
use crate::front::tree::*;
use crate::front::ty::{Open, holds};

/// A body, in terms of the generic arguments that it was inferred with.
pub struct Typed {
    pub body: Body,
    pub closures: Vec<Closure>,
    /// What each `impl Trait` in the result stands for.
    pub hidden: Vec<Ty>,
}

pub struct Closure {
    pub body: Body,
    pub captures: Vec<Ty>,
    /// As a function pointer.
    pub signature: Ty,
}

/// What an [`ExprKind::Pending`] becomes once all types are known.
#[derive(Clone)]
enum Pending {
    /// Its digits.
    Float(String),
    /// Built in on scalars, and otherwise a call of the operator's trait.
    Unary(UnOp),
    Binary(BinOp),
    Assign(BinOp),
    /// Through `Deref` or `Index`, or their mutable forms if the place is changed.
    Deref,
    Index,
    /// From a function or closure to a pointer.
    Pointer,
    /// The operand is its body.
    Closure(control::OpenClosure),
    /// The operand's type is the parameter.
    ConstParam,
}

/// What the context would like an expression's type to be. It is only a hint.
type Hint<'h> = Option<&'h Ty>;

struct Infer<'a, 't> {
    types: &'a Types<'t>,
    solver: Solver<'a, 't>,
    def: DefId,
    generics: Rc<Generics>,
    args: Args,
    site: Site,
    /// Of the expression being looked at.
    pos: Pos,
    locals: IndexVec<LocalId, Local>,
    variables: names::Variables,
    /// The loops and labelled blocks around the expression.
    targets: Vec<control::Target>,
    labels: u32,
    /// What `return` takes.
    result: Ty,
    /// Whether the statements so far never finish.
    diverges: bool,
    /// Unknown types that only diverging expressions have asked for.
    diverging: Vec<Ty>,
    pending: Vec<Pending>,
    methods: FxHashMap<method::Question, method::Pick>,
    depth: usize,
    macro_depth: usize,
}

pub fn infer(types: &Types, id: DefId, args: Args) -> Res<Typed> {
    let def = types.def(id);
    let mut infer = Infer {
        types,
        solver: Solver::for_body(types, id, args.clone())?,
        def: id,
        generics: types.generics(id)?,
        args,
        site: def.site.clone(),
        pos: def.pos,
        locals: IndexVec::new(),
        variables: names::Variables::default(),
        targets: Vec::new(),
        labels: 0,
        result: Ty::unit(),
        diverges: false,
        diverging: Vec::new(),
        pending: Vec::new(),
        methods: FxHashMap::default(),
        depth: 0,
        macro_depth: 0,
    };
    let found = infer.item().and_then(|typed| infer.finish(typed));
    let reported = std::mem::take(&mut infer.solver.errors);
    match found {
        Ok(typed) if reported.is_empty() => Ok(typed),
        found => Err(infer.tidied([reported, found.err().unwrap_or_default()].concat())),
    }
}

impl<'t> Infer<'_, 't> {
    fn item(&mut self) -> Res<Typed> {
        let def = self.types.def(self.def);
        let declared = self.types.declared(self.def)?.substitute(&self.args);
        let mut hidden = Vec::new();
        let declared = self.with_hidden_types(&declared, &mut hidden)?;
        let declared = self.normalised(&declared);
        let (inputs, result) = match (&*self.types.syntax(&def)?, declared.as_signature()) {
            (Syntax::Const(..), _) => (&[][..], declared.clone()),
            (_, Some((inputs, result))) => (inputs, result.clone()),
            _ => return Err(self.invalid(format!("`{}` has no value", def.name))),
        };
        self.result = result.clone();
        let (params, mut value) = match (
            &*self.types.syntax(&def)?,
            &def.body,
            self.types.constructor(self.def),
        ) {
            (_, _, Some((_, variant))) => self.constructor(variant, inputs),
            (Syntax::Const(_, Some(value)), ..) => (Vec::new(), self.expr(value, Some(&result))),
            (Syntax::Fn(signature), Some(body), _) => {
                let params = self.params(signature, inputs)?;
                let stmts = self.types.parse(
                    syn::Block::parse_within,
                    self.types.body_tokens(body)?,
                    def.site.in_prelude,
                )?;
                (params, self.block(&stmts, Some(&result)))
            }
            _ => return Err(self.invalid(format!("`{}` has no body", def.name))),
        };
        self.coerce(&mut value, &result);
        let (name, in_prelude) = (def.name.clone(), def.site.in_prelude);
        let body = Body {
            name,
            pos: def.pos,
            in_prelude,
            locals: IndexVec::new(),
            params,
            result,
            value,
        };
        Ok(Typed {
            body,
            closures: Vec::new(),
            hidden,
        })
    }

    /// The signature with a variable for each of the function's own `impl Trait` results.
    fn with_hidden_types(&mut self, declared: &Ty, hidden: &mut Vec<Ty>) -> Res<Ty> {
        fn replace(
            ty: &Ty,
            def: DefId,
            args: &Args,
            hidden: &mut Vec<Ty>,
            solver: &mut Solver,
        ) -> Ty {
            match ty.kind() {
                TyKind::Open(Open::Opaque(of, n, with)) if (*of, with) == (def, args) => {
                    hidden.resize_with(hidden.len().max(*n as usize + 1), || solver.table.fresh());
                    hidden[*n as usize].clone()
                }
                _ if ty.holds(holds::OPAQUE) => {
                    ty.map(&mut |part| replace(part, def, args, hidden, solver))
                }
                _ => ty.clone(),
            }
        }
        if declared.holds(holds::OPAQUE) {
            for bound in self.types.implied(self.def)?.iter() {
                let bound = bound.substitute(&self.args);
                let bound = bound
                    .map(&mut |ty| replace(ty, self.def, &self.args, hidden, &mut self.solver));
                self.solver.require(&bound, self.pos);
            }
        }
        Ok(replace(
            declared,
            self.def,
            &self.args,
            hidden,
            &mut self.solver,
        ))
    }

    fn params(&mut self, signature: &syn::Signature, types: &[Ty]) -> Res<Vec<Pat>> {
        let inputs = self.types.inputs(signature)?.into_iter().zip(types);
        let params = inputs.map(|(input, ty)| match input {
            syn::FnArg::Typed(typed) => {
                self.go_to(typed.colon_token.span);
                self.pattern(&typed.pat, ty)
            }
            syn::FnArg::Receiver(receiver) => {
                let mutable = receiver.reference.is_none() && receiver.mutability.is_some();
                let local = self.declare("self".into(), ty.clone(), mutable);
                self.binding(local)
            }
        });
        Ok(params.collect())
    }

    /// The body of a tuple struct or variant that is used as a function.
    fn constructor(&mut self, variant: usize, inputs: &[Ty]) -> (Vec<Pat>, Expr) {
        let locals: Vec<LocalId> = inputs.iter().map(|ty| self.temporary(ty.clone())).collect();
        let value = self.construct(
            &self.result,
            variant,
            locals.iter().map(|&local| self.local(local)).collect(),
        );
        (
            locals
                .into_iter()
                .map(|local| self.binding(local))
                .collect(),
            value,
        )
    }

    /// The errors to report, of which there is at least one.
    fn tidied(&self, mut found: Errors) -> Errors {
        let def = self.types.def(self.def);
        if found.is_empty() {
            found = self.invalid("the types here can't be worked out");
        }
        let mut found = errors::tidied(errors::at(def.pos, found));
        for error in found
            .iter_mut()
            .filter(|error| def.site.in_prelude && error.pos.line == 0)
        {
            let args: Vec<String> = self.args.iter().map(|arg| self.types.show(arg)).collect();
            error.message = format!(
                "in the library's `{}` for `{}`: {}",
                def.name,
                args.join(", "),
                error.message
            );
        }
        found
    }

    fn lower(&mut self) -> Lower<'_, 't> {
        Lower {
            types: self.types,
            owner: self.def,
            generics: self.generics.clone(),
            args: self.args.clone(),
            site: self.site.clone(),
            table: Some(&mut self.solver.table),
        }
    }

    /// A written type. If it is refused, inference goes on without it.
    fn ty(&mut self, written: &syn::Type) -> Ty {
        match self.lower().ty(written) {
            Ok(ty) => self.normalised(&ty),
            Err(found) => self.failed(found).ty,
        }
    }

    fn normalised(&mut self, ty: &Ty) -> Ty {
        self.solver.normalised(ty, self.pos)
    }

    fn fresh(&mut self) -> Ty {
        self.solver.table.fresh()
    }

    /// The type as far as it can be known by now.
    fn shallow(&mut self, ty: &Ty) -> Ty {
        if ty.holds(holds::VAR) {
            self.solver.solve();
        }
        self.solver.table.shallow(ty)
    }

    /// The same where the code can't be understood without it.
    fn known(&mut self, ty: &Ty) -> Res<Ty> {
        let ty = self.shallow(ty);
        match ty.kind() {
            TyKind::Open(Open::Error) => Err(Vec::new()),
            _ if self.solver.table.is_unknown(&ty) => {
                Err(self.invalid("the type must be known at this point"))
            }
            _ => Ok(ty),
        }
    }

    fn unify(&mut self, wanted: &Ty, found: &Ty) -> Res<()> {
        if self.solver.table.unify(wanted, found) {
            Ok(())
        } else {
            Err(self.mismatch(wanted, found, self.pos))
        }
    }

    fn show(&self, ty: &Ty) -> String {
        self.types.show(&self.solver.table.resolve(ty))
    }

    fn mismatch(&self, wanted: &Ty, found: &Ty, pos: Pos) -> Errors {
        errors::invalid(
            pos,
            format!(
                "expected `{}`, found `{}`",
                self.show(wanted),
                self.show(found)
            ),
        )
    }

    fn invalid(&self, cause: impl Into<String>) -> Errors {
        errors::invalid(self.pos, cause)
    }

    /// Records errors, and gives an expression that fits anywhere.
    fn failed(&mut self, found: Errors) -> Expr {
        self.solver.errors.extend(errors::at(self.pos, found));
        self.node(ExprKind::Int(0), Ty::error())
    }

    /// Moves to a token, if it has a place in the user's source.
    fn go_to(&mut self, span: Span) {
        if !self.site.in_prelude {
            let pos = self.types.pos(span);
            self.pos = if pos.line == 0 { self.pos } else { pos };
        }
    }

    fn node(&self, kind: ExprKind, ty: Ty) -> Expr {
        Expr {
            kind,
            ty,
            pos: self.pos,
        }
    }

    fn unit(&self) -> Expr {
        Expr::tuple(Vec::new(), self.pos)
    }

    fn boolean(&self, value: bool) -> Expr {
        self.node(ExprKind::Int(value.into()), Ty::bool())
    }

    fn construct(&self, ty: &Ty, variant: usize, fields: Vec<Expr>) -> Expr {
        self.node(
            ExprKind::Adt {
                variant,
                fields: fields.into_iter().enumerate().collect(),
                base: None,
            },
            ty.clone(),
        )
    }

    fn postponed(&mut self, pending: Pending, operands: Vec<Expr>, ty: Ty) -> Expr {
        self.pending.push(pending);
        self.node(
            ExprKind::Pending(self.pending.len() as u32 - 1, operands),
            ty,
        )
    }

    /// Requires one of the prelude's traits.
    fn require(&mut self, path: &'static str, args: &[Ty]) -> Res<()> {
        self.solver.require(
            &Predicate::Trait(TraitRef {
                def: self.types.lang(path)?,
                args: args.into(),
            }),
            self.pos,
        );
        Ok(())
    }

    /// Notes a use of an item, and requires its bounds.
    fn require_bounds(&mut self, def: DefId, args: &[Ty]) -> Res<()> {
        let item = self.types.def(def);
        if !item.site.in_prelude && matches!(item.kind, Kind::Fn) && item.body.is_some() {
            self.types
                .named
                .borrow_mut()
                .entry(self.def)
                .or_default()
                .push(def);
        }
        for predicate in self.types.predicates(def)?.iter() {
            self.solver.require(&predicate.substitute(args), self.pos);
        }
        Ok(())
    }

    fn lang_member(&self, path: &'static str, name: &str, is_type: bool) -> Res<DefId> {
        let member = self.types.member(self.types.lang(path)?, name, is_type)?;
        member.ok_or_else(|| self.invalid(format!("the library has no `{path}::{name}`")))
    }

    /// An associated type of one of the prelude's traits.
    fn project(&mut self, path: &'static str, name: &str, args: &[Ty]) -> Res<Ty> {
        let def = self.lang_member(path, name, true)?;
        Ok(self.normalised(&Ty::open(Open::Projection(def, args.into()))))
    }

    /// A method of one of the prelude's traits.
    fn lang_method(&self, path: &'static str, name: &str, args: &[Ty]) -> Res<Instance> {
        Ok(Instance {
            def: self.lang_member(path, name, false)?,
            args: args.into(),
            closure: None,
        })
    }
}
