//! Blocks and their statements.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use quote::ToTokens;

use super::written::attributes;
use super::{Hint, Infer};
use crate::front::tree::*;
use crate::front::types::items::resolve::Path;
use crate::front::types::syntax::macro_rules::{MacroRules, Macros};
use crate::front::types::syntax::{called, name};
use crate::front::types::{Res, errors};

/// A block with `cfg` applied and its statement macros expanded.
#[derive(Default)]
struct Expanded<'w> {
    steps: Vec<Step<'w>>,
    items: Vec<(proc_macro2::TokenStream, Macros)>,
}

enum Step<'w> {
    /// With the depth of the macros that wrote it.
    Statement(Box<Cow<'w, syn::Stmt>>, usize),
    Define(Rc<MacroRules>),
    /// A semicolon after a macro, or by itself.
    Discard,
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
        let mut expanded = Expanded::default();
        let macros = self.site.macros.clone();
        for stmt in written {
            if let Err(found) =
                self.expand_statement(Cow::Borrowed(stmt), self.macro_depth, &mut expanded)
            {
                self.failed(found);
            }
        }
        self.site.macros = macros;
        if !expanded.items.is_empty() {
            self.site.scope = self.types.block_scope(&self.site, expanded.items)?;
            self.variables
                .blocks
                .push((self.site.scope, self.locals.len()));
        }
        let (mut stmts, mut value) = (Vec::new(), None);
        for (at, step) in expanded.steps.iter().enumerate() {
            match step {
                Step::Discard => {}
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

    fn expand_statement<'w>(
        &mut self,
        stmt: Cow<'w, syn::Stmt>,
        depth: usize,
        expanded: &mut Expanded<'w>,
    ) -> Res<()> {
        let (attrs, call) = match &*stmt {
            syn::Stmt::Item(syn::Item::Macro(item)) if item.ident.is_some() => {
                self.define_macro(item, expanded);
                return Ok(());
            }
            syn::Stmt::Item(syn::Item::Mod(item))
                if self.types.parsed_attributes(&item.attrs).macro_use =>
            {
                return Err(errors::refused(
                    self.types.origin(&item.ident),
                    "`macro_use` on a module inside a function is not supported",
                    "move the module out of the function",
                ));
            }
            syn::Stmt::Item(item) => {
                expanded
                    .items
                    .push((item.to_token_stream(), self.site.macros.clone()));
                return Ok(());
            }
            syn::Stmt::Expr(syn::Expr::Verbatim(nothing), _) if nothing.is_empty() => {
                expanded.steps.push(Step::Discard);
                return Ok(());
            }
            syn::Stmt::Local(local) => (&local.attrs[..], None),
            syn::Stmt::Macro(call) => (
                &call.attrs[..],
                Some((&call.mac, call.semi_token.is_some())),
            ),
            syn::Stmt::Expr(syn::Expr::Macro(call), semi) => {
                (&call.attrs[..], Some((&call.mac, semi.is_some())))
            }
            syn::Stmt::Expr(expr, _) => (attributes(expr), None),
        };
        if !self.types.is_configured(attrs)? {
            return Ok(());
        }
        let rules =
            call.and_then(|(call, _)| self.types.find_macro(&self.site, &Path::of(&call.path)));
        let (Some(rules), Some((call, has_semicolon))) = (rules, call) else {
            expanded.steps.push(Step::Statement(Box::new(stmt), depth));
            return Ok(());
        };
        let tokens = self
            .types
            .expand(&rules, called(call), &call.tokens, depth)?;
        for stmt in self.types.parse(syn::Block::parse_within, tokens, false)? {
            self.expand_statement(Cow::Owned(stmt), depth + 1, expanded)?;
        }
        expanded
            .steps
            .extend(has_semicolon.then_some(Step::Discard));
        Ok(())
    }

    fn define_macro(&mut self, item: &syn::ItemMacro, expanded: &mut Expanded) {
        let attributes = self.types.parsed_attributes(&item.attrs);
        if let Some(word) = item.ident.as_ref().filter(|_| !attributes.removed) {
            let (rules, conditions) = (item.mac.tokens.clone(), attributes.conditions);
            let rules = Rc::new(MacroRules {
                name: name(word),
                rules,
                conditions,
                variables_before: Cell::new(0),
            });
            self.site.macros = self.site.macros.with(rules.clone());
            expanded.steps.push(Step::Define(rules));
        }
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
