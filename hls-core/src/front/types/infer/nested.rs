//! Makes the scopes of a body's blocks before anything is inferred, since an impl in one acts
//! everywhere. Inference then finds each scope again by what its block says.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parse;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};

use super::Infer;
use super::block::{Expanded, Step};
use super::written::attributes;
use crate::diagnostic::Pos;
use crate::front::ty::DefId;
use crate::front::types::items::resolve::Path;
use crate::front::types::items::{Kind, ScopeId, Site, Syntax};
use crate::front::types::syntax::{called, name, with_marks_from_zero};
use crate::front::types::{Res, Types, errors, limits};

/// With the forms of `assert`, the standard macros whose arguments are expressions.
const EVALUATING: &str = "matches panic todo unimplemented unreachable";

/// A block's item, the scope around it, and its tokens with those of the local macros, as text and
/// as places. Blocks that agree in all of these can stand for each other.
pub type BlockKey = (DefId, ScopeId, String, Vec<(usize, Pos)>);

fn key(types: &Types, owner: DefId, site: &Site, stmts: &[syn::Stmt]) -> BlockKey {
    let mut tokens = quote::quote!(#(#stmts)*);
    for rules in site.macros.since(&types.def(owner).site.macros) {
        rules.name.to_tokens(&mut tokens);
        tokens.extend(rules.rules.clone());
    }
    let (text, mut found) = (with_marks_from_zero(&tokens.to_string()), Vec::new());
    places(types, tokens, 0, &mut found);
    (owner, site.scope, text, found)
}

/// What text does not show: each token's depth, which counts invisible groups, its place, and the
/// call that wrote it.
fn places(types: &Types, tokens: TokenStream, depth: usize, found: &mut Vec<(usize, Pos)>) {
    for token in tokens {
        found.push((depth, types.pos(token.span())));
        match token {
            TokenTree::Group(group) => places(types, group.stream(), depth + 1, found),
            TokenTree::Ident(word) => found.push((depth, types.origin(&word))),
            _ => {}
        }
    }
}

impl Infer<'_, '_> {
    /// The scope of a block that has items.
    pub(super) fn scope_of(&self, stmts: &[syn::Stmt], expanded: &Expanded) -> Res<ScopeId> {
        let mut owner = self.def;
        while let def = self.types.def(owner)
            && let (Kind::Const, "", Some(parent)) = (&def.kind, &*def.name, def.parent)
        {
            owner = parent;
        }
        if !self.site.in_prelude {
            let key = key(self.types, owner, &self.site, stmts);
            if let Some(made) = self.types.blocks.borrow_mut().get_mut(&key) {
                made.rotate_left(1);
                return Ok(made[made.len() - 1]);
            }
        }
        let scope = self.types.block_scope(&self.site, expanded.items.clone())?;
        match self.types.outward_impl(scope) {
            None => Ok(scope),
            Some(pos) => Err(errors::refused(
                pos,
                "this impl is found too late to act on the code before it",
                "move it out of the function",
            )),
        }
    }
}

/// Collects the items in all blocks of an item. Its mistakes matter only if it is inferred.
pub fn collect_blocks(types: &Types, owner: DefId) -> Res<()> {
    let def = types.def(owner);
    let mut search = Search {
        types,
        owner,
        site: def.site.clone(),
        depth: 0,
        macro_depth: 0,
    };
    match &*types.syntax(&def)? {
        Syntax::Fn(signature) => {
            search.visit_signature(signature);
            if let Some(body) = &def.body {
                let stmts = types.parse(syn::Block::parse_within, body.stream(), false)?;
                search.block(&stmts, body.span_open());
            }
        }
        Syntax::Const(ty, value) => {
            ty.iter().for_each(|ty| search.visit_type(ty));
            value.iter().for_each(|value| search.visit_expr(value));
        }
        Syntax::Data(item) => search.visit_derive_input(item),
        Syntax::Type(item) => search.visit_trait_item_type(item),
        Syntax::Trait(item) => search.visit_item_trait(item),
        Syntax::Impl(item) => search.visit_item_impl(item),
        Syntax::Other => {}
    }
    Ok(())
}

struct Search<'a, 't> {
    types: &'a Types<'t>,
    owner: DefId,
    site: Site,
    depth: usize,
    macro_depth: usize,
}

impl Search<'_, '_> {
    fn block(&mut self, stmts: &[syn::Stmt], brace: Span) {
        let (types, outer) = (self.types, (self.site.clone(), self.macro_depth));
        let expanded = Expanded::of(types, &self.site, stmts, self.macro_depth);
        let mut scope = types.take_skimmed(self.site.scope, brace);
        if !expanded.items.is_empty() {
            scope = scope.or_else(|| types.block_scope(&self.site, expanded.items).ok());
            if let Some(scope) = scope {
                let key = key(types, self.owner, &self.site, stmts);
                let mut blocks = types.blocks.borrow_mut();
                blocks.entry(key).or_default().push_back(scope);
            }
        }
        self.site.scope = scope.unwrap_or(self.site.scope);
        for step in expanded.steps {
            match step {
                Step::Discard => {}
                Step::Define(rules) => self.site.macros = self.site.macros.with(rules),
                Step::Statement(stmt, depth) => {
                    self.macro_depth = depth;
                    self.visit_stmt(&stmt);
                }
            }
        }
        (self.site, self.macro_depth) = outer;
    }

    /// The expressions that a call stands for.
    fn expansion(&self, call: &syn::Macro) -> Res<Vec<syn::Expr>> {
        let (types, word, depth) = (self.types, name(called(call)), self.macro_depth);
        let tokens = match types.find_macro(&self.site, &Path::of(&call.path)) {
            Some(rules) => types.expand(&rules, called(call), &call.tokens, depth)?,
            None if &*word == "include" => types.include(called(call), &call.tokens, depth)?,
            None if word.contains("assert") || EVALUATING.split(' ').any(|it| *it == *word) => {
                let list = Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
                return Ok(Vec::from_iter(types.parse(
                    list,
                    call.tokens.clone(),
                    true,
                )?));
            }
            None => return Ok(Vec::new()),
        };
        Ok(vec![types.parse(syn::Expr::parse, tokens, false)?])
    }
}

/// Passes over what `cfg` removes.
macro_rules! where_configured {
    ($($visit:ident: $node:ident,)*) => {
        $(fn $visit(&mut self, node: &syn::$node) {
            if self.types.is_configured(&node.attrs) == Ok(true) {
                visit::$visit(self, node);
            }
        })*
    };
}

impl Visit<'_> for Search<'_, '_> {
    where_configured! {
        visit_arm: Arm,
        visit_field: Field,
        visit_field_value: FieldValue,
        visit_pat_type: PatType,
        visit_variant: Variant,
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.block(&block.stmts, block.brace_token.span.open());
    }

    fn visit_expr(&mut self, expr: &syn::Expr) {
        self.depth += 1;
        if self.depth <= limits::EXPRESSION_DEPTH
            && self.types.is_configured(attributes(expr)) == Ok(true)
        {
            visit::visit_expr(self, expr);
        }
        self.depth -= 1;
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let expansion = self.expansion(call).unwrap_or_default();
        self.macro_depth += 1;
        expansion.iter().for_each(|expr| self.visit_expr(expr));
        self.macro_depth -= 1;
    }
}
