//! Blocks and their statements.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use quote::ToTokens;

use super::written::attributes;
use super::{Hint, Infer};
use crate::front::tree::*;
use crate::front::types::items::Site;
use crate::front::types::items::resolve::Path;
use crate::front::types::syntax::macro_rules::{MacroRules, Macros};
use crate::front::types::syntax::{called, name};
use crate::front::types::{Errors, Res, Types, errors};

/// A block with `cfg` applied and its statement macros expanded.
pub struct Expanded<'w> {
    pub steps: Vec<Step<'w>>,
    pub items: Vec<(proc_macro2::TokenStream, Macros)>,
    /// With the macros that are defined so far.
    site: Site,
}

pub enum Step<'w> {
    /// With the depth of the macros that wrote it.
    Statement(Box<Cow<'w, syn::Stmt>>, usize),
    /// The same for one that could not be configured or expanded.
    Failed(Box<Cow<'w, syn::Stmt>>, usize, Errors),
    Define(Rc<MacroRules>),
    /// A semicolon after a macro, or by itself.
    Discard,
}

impl<'w> Expanded<'w> {
    pub fn of(types: &Types, site: &Site, written: &'w [syn::Stmt], depth: usize) -> Self {
        let mut expanded = Self {
            steps: Vec::new(),
            items: Vec::new(),
            site: site.clone(),
        };
        for stmt in written {
            expanded.add(types, Cow::Borrowed(stmt), depth);
        }
        expanded
    }

    fn add(&mut self, types: &Types, stmt: Cow<'w, syn::Stmt>, depth: usize) {
        match self.is_replaced(types, &stmt, depth) {
            Ok(true) => {}
            Ok(false) => self.steps.push(Step::Statement(Box::new(stmt), depth)),
            Err(found) => self.steps.push(Step::Failed(Box::new(stmt), depth, found)),
        }
    }

    /// Adds what a statement stands for, unless it stands for itself.
    #[expect(clippy::ptr_arg, reason = "a statement is owned if a macro wrote it")]
    fn is_replaced(&mut self, types: &Types, stmt: &Cow<syn::Stmt>, depth: usize) -> Res<bool> {
        let (attrs, call) = match &**stmt {
            syn::Stmt::Item(syn::Item::Macro(item)) if item.ident.is_some() => {
                self.define_macro(types, item);
                return Ok(true);
            }
            syn::Stmt::Item(syn::Item::Mod(item))
                if types.parsed_attributes(&item.attrs).macro_use =>
            {
                return Err(errors::refused(
                    types.origin(&item.ident),
                    "`macro_use` on a module inside a function is not supported",
                    "move the module out of the function",
                ));
            }
            syn::Stmt::Item(item) => {
                self.items
                    .push((item.to_token_stream(), self.site.macros.clone()));
                return Ok(true);
            }
            syn::Stmt::Expr(syn::Expr::Verbatim(nothing), _) if nothing.is_empty() => {
                self.steps.push(Step::Discard);
                return Ok(true);
            }
            syn::Stmt::Local(local) => (&local.attrs[..], None),
            syn::Stmt::Macro(call) => (
                &call.attrs[..],
                Some((&call.mac, call.semi_token.is_some())),
            ),
            // `m!(..)` without a semicolon is an expression, unless it ends a macro's statements.
            syn::Stmt::Expr(syn::Expr::Macro(call), semi)
                if semi.is_some() || matches!(stmt, Cow::Owned(_)) =>
            {
                (&call.attrs[..], Some((&call.mac, semi.is_some())))
            }
            syn::Stmt::Expr(expr, _) => (attributes(expr), None),
        };
        if !types.is_configured(attrs)? {
            return Ok(true);
        }
        let rules = call.and_then(|(call, _)| types.find_macro(&self.site, &Path::of(&call.path)));
        let (Some(rules), Some((call, has_semicolon))) = (rules, call) else {
            return Ok(false);
        };
        let tokens = types.expand(&rules, called(call), &call.tokens, depth)?;
        for stmt in types.parse(syn::Block::parse_within, tokens, false)? {
            self.add(types, Cow::Owned(stmt), depth + 1);
        }
        self.steps.extend(has_semicolon.then_some(Step::Discard));
        Ok(true)
    }

    fn define_macro(&mut self, types: &Types, item: &syn::ItemMacro) {
        let attributes = types.parsed_attributes(&item.attrs);
        if let Some(word) = item.ident.as_ref().filter(|_| !attributes.removed) {
            let (rules, conditions) = (item.mac.tokens.clone(), attributes.conditions);
            let rules = Rc::new(MacroRules {
                name: name(word),
                rules,
                conditions,
                variables_before: Cell::new(0),
            });
            self.site.macros = self.site.macros.with(rules.clone());
            self.steps.push(Step::Define(rules));
        }
    }
}

impl Infer<'_, '_> {
    pub(super) fn block(&mut self, stmts: &[syn::Stmt], hint: Hint) -> Expr {
        let (site, macro_depth) = (self.site.clone(), self.macro_depth);
        let blocks = self.variables.blocks.len();
        let diverged = std::mem::take(&mut self.diverges);
        let found = self.scoped(|this| this.statements(stmts, hint));
        self.diverges |= diverged;
        (self.site, self.macro_depth) = (site, macro_depth);
        self.variables.blocks.truncate(blocks);
        found.unwrap_or_else(|found| self.failed(found))
    }

    fn statements(&mut self, written: &[syn::Stmt], hint: Hint) -> Res<Expr> {
        let expanded = Expanded::of(self.types, &self.site, written, self.macro_depth);
        for step in &expanded.steps {
            if let Step::Failed(.., found) = step {
                self.failed(found.clone());
            }
        }
        if !expanded.items.is_empty() {
            self.site.scope = self.scope_of(written, &expanded)?;
            self.variables
                .blocks
                .push((self.site.scope, self.locals.len()));
        }
        let (mut stmts, mut value) = (Vec::new(), None);
        for (at, step) in expanded.steps.iter().enumerate() {
            match step {
                Step::Discard | Step::Failed(..) => {}
                Step::Define(rules) => {
                    rules.variables_before.set(self.locals.len());
                    self.site.macros = self.site.macros.with(rules.clone());
                }
                Step::Statement(stmt, depth) => {
                    self.macro_depth = *depth;
                    let is_last = at + 1 == expanded.steps.len();
                    match self.statement(stmt, hint.filter(|_| is_last)) {
                        (Stmt::Expr(expr), true) if is_last => value = Some(expr),
                        (stmt, _) => stmts.push(stmt),
                    }
                }
            }
        }
        let ty = match &value {
            Some(value) => value.ty.clone(),
            None if self.diverges => Ty::never(),
            None => Ty::unit(),
        };
        Ok(self.node(ExprKind::block(stmts, value), ty))
    }

    /// The statement, and whether it can be the block's value.
    fn statement(&mut self, written: &syn::Stmt, hint: Hint) -> (Stmt, bool) {
        let (expr, is_value) = match written {
            syn::Stmt::Local(local) => return (self.let_statement(local), false),
            syn::Stmt::Expr(expr, semi) => (
                self.expr(expr, hint.filter(|_| semi.is_none())),
                semi.is_none(),
            ),
            syn::Stmt::Macro(call) => {
                let expr = syn::Expr::Macro(syn::ExprMacro {
                    attrs: Vec::new(),
                    mac: call.mac.clone(),
                });
                (
                    self.expr(&expr, hint.filter(|_| call.semi_token.is_none())),
                    call.semi_token.is_none(),
                )
            }
            syn::Stmt::Item(_) => (self.unit(), false),
        };
        (Stmt::Expr(expr), is_value)
    }

    fn let_statement(&mut self, local: &syn::Local) -> Stmt {
        let outer = self.pos;
        self.go_to(local.let_token.span);
        let (pattern, declared) = match &local.pat {
            syn::Pat::Type(typed) => (&*typed.pat, Some(self.ty(&typed.ty))),
            pattern => (pattern, None),
        };
        let value = local.init.as_ref().map(|init| match &declared {
            Some(ty) => self.expr_as(&init.expr, ty),
            None => self.hinted(&init.expr, None),
        });
        let diverges = self.diverges;
        let otherwise = local.init.as_ref().and_then(|init| init.diverge.as_ref());
        let otherwise = otherwise.map(|(_, block)| self.expr(block, None));
        self.diverges = diverges;
        let ty = declared
            .or_else(|| Some(value.as_ref()?.ty.clone()))
            .unwrap_or_else(|| self.fresh());
        let pat = self.pattern(pattern, &ty);
        self.pos = outer;
        Stmt::Let {
            pat,
            value,
            otherwise,
        }
    }
}
