//! Makes the scopes of a body's blocks before anything is inferred, since an impl in one acts
//! everywhere. Inference then finds each scope again by what its block says.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parse;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use super::Infer;
use super::block::{Expanded, Step};
use super::written::attributes;
use crate::diagnostic::Pos;
use crate::front::ty::DefId;
use crate::front::types::items::resolve::Path;
use crate::front::types::items::search::Missed;
use crate::front::types::items::{Kind, ScopeId, Site, Syntax};
use crate::front::types::syntax::{called, name, with_marks_from_zero};
use crate::front::types::{Errors, Res, Types, errors, limits};

/// With the forms of `assert`, the standard macros whose arguments are expressions.
const EVALUATING: &str = "matches panic todo unimplemented unreachable";

/// A block's item, the scope around it, and its tokens with those of the local macros, as text and
/// as places. Blocks that agree in all of these can stand for each other.
pub type BlockKey = (DefId, ScopeId, String, Vec<(usize, Pos)>);

fn key(types: &Types, owner: DefId, site: &Site, stmts: &[syn::Stmt]) -> BlockKey {
    let mut tokens = quote!(#(#stmts)*);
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

/// Collects the items in all blocks of an item, and gives the code that can't be read.
pub fn collect_blocks(
    types: &Types,
    owner: DefId,
    tokens: TokenStream,
    doubt: Option<Errors>,
) -> Vec<Missed> {
    let mut search = Search {
        types,
        owner,
        site: types.def(owner).site.clone(),
        depth: 0,
        macro_depth: 0,
        is_skimmed: false,
        doubt,
        missed: Vec::new(),
    };
    if search.item(&tokens).is_err() {
        search.miss(tokens);
    }
    search.missed
}

struct Search<'a, 't> {
    types: &'a Types<'t>,
    owner: DefId,
    site: Site,
    depth: usize,
    macro_depth: usize,
    /// Whether the items of the block, with those of its macros, were collected before.
    is_skimmed: bool,
    /// Why it is not sure that this code is there.
    doubt: Option<Errors>,
    missed: Vec<Missed>,
}

impl Search<'_, '_> {
    fn item(&mut self, tokens: &TokenStream) -> Res<()> {
        let (types, def) = (self.types, self.types.def(self.owner));
        match types.syntax(&def).as_deref() {
            Ok(Syntax::Fn(signature)) => {
                self.visit_signature(signature);
                if let Some(body) = &def.body {
                    let body = types.parse(syn::Expr::parse, body.to_token_stream(), false)?;
                    self.visit_expr(&body);
                }
            }
            Ok(Syntax::Const(ty, value)) => {
                ty.iter().for_each(|ty| self.visit_type(ty));
                value.iter().for_each(|value| self.visit_expr(value));
            }
            Ok(Syntax::Data(item)) => self.visit_derive_input(item),
            Ok(Syntax::Type(item)) => self.visit_trait_item_type(item),
            Ok(Syntax::Trait(item)) => self.visit_item_trait(item),
            Ok(Syntax::Impl(item)) => self.visit_item_impl(item),
            Ok(Syntax::Other) => {}
            // Hardware can't use it, as with a union or a `static mut`.
            Err(_) => {
                let end = def.body.is_none().then(|| quote!(;));
                let item = types.parse(syn::Item::parse, quote!(#tokens #end), false)?;
                visit::visit_item(self, &item);
            }
        }
        Ok(())
    }

    fn miss(&mut self, code: impl ToTokens) {
        let tokens = code.into_token_stream();
        let first = tokens.clone().into_iter().next();
        self.missed.push(Missed {
            pos: self.types.pos(first.span()),
            unknown: None,
            tokens,
        });
    }

    /// Without a brace, these are the statements of a macro that its block did not expand.
    fn block(&mut self, stmts: &[syn::Stmt], brace: Option<Span>) {
        let types = self.types;
        let outer = (self.site.clone(), self.macro_depth, self.is_skimmed);
        let expanded = Expanded::of(types, &self.site, stmts, self.macro_depth);
        let mut scope = brace.and_then(|brace| types.take_skimmed(self.site.scope, brace));
        self.is_skimmed = brace.map_or(self.is_skimmed, |_| scope.is_some());
        if !expanded.items.is_empty() {
            if !self.is_skimmed {
                let made = types.block_scope(&self.site, expanded.items);
                scope = made.inspect_err(|_| self.miss(quote!(#(#stmts)*))).ok();
            }
            if let Some(scope) = scope {
                let key = key(types, self.owner, &self.site, stmts);
                let mut blocks = types.blocks.borrow_mut();
                blocks.entry(key).or_default().push_back(scope);
            }
        }
        let doubt = self.doubt.clone();
        if let Some(scope) = scope {
            self.site.scope = scope;
            self.doubt = doubt.clone().and_then(|it| types.cast_doubt(scope, it));
        }
        for step in expanded.steps {
            match step {
                Step::Discard => {}
                Step::Define(rules) => {
                    types.note_macro(rules.clone());
                    self.site.macros = self.site.macros.with(rules);
                }
                Step::Statement(stmt, depth) | Step::Failed(stmt, depth, _) => {
                    self.macro_depth = depth;
                    self.visit_stmt(&stmt);
                }
            }
        }
        (self.site, self.macro_depth, self.is_skimmed) = outer;
        self.doubt = doubt;
    }

    /// Searches what a call stands for.
    fn call(&mut self, call: &syn::Macro) -> Res<()> {
        let (types, word, depth) = (self.types, name(called(call)), self.macro_depth - 1);
        let tokens = match types.find_macro(&self.site, &Path::of(&call.path)) {
            Some(rules) => types.expand(&rules, called(call), &call.tokens, depth)?,
            None if &*word == "include" => types.include(called(call), &call.tokens, depth)?,
            None => {
                self.missed.push(Missed {
                    pos: types.origin(called(call)),
                    unknown: Some(word.clone()),
                    tokens: call.tokens.clone(),
                });
                if word.contains("assert") || EVALUATING.split(' ').any(|it| *it == *word) {
                    let list = Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
                    let arguments = types.parse(list, call.tokens.clone(), true)?;
                    arguments.iter().for_each(|expr| self.visit_expr(expr));
                }
                return Ok(());
            }
        };
        match types.parse(syn::Expr::parse, tokens.clone(), false) {
            Ok(expr) => self.visit_expr(&expr),
            Err(_) => self.block(&types.parse(syn::Block::parse_within, tokens, false)?, None),
        }
        Ok(())
    }

    /// Passes over what `cfg` removes, and doubts what it may remove.
    fn configured(&mut self, attrs: &[syn::Attribute], search: impl FnOnce(&mut Self)) {
        match self.types.is_configured(attrs) {
            Ok(false) => {}
            Ok(true) => search(self),
            Err(doubt) => {
                let outer = self.doubt.replace(doubt);
                search(self);
                self.doubt = outer;
            }
        }
    }
}

macro_rules! where_configured {
    ($($visit:ident: $node:ident,)*) => {
        $(fn $visit(&mut self, node: &syn::$node) {
            self.configured(&node.attrs, |this| visit::$visit(this, node));
        })*
    };
}

impl Visit<'_> for Search<'_, '_> {
    where_configured! {
        visit_arm: Arm,
        visit_const_param: ConstParam,
        visit_field: Field,
        visit_field_pat: FieldPat,
        visit_field_value: FieldValue,
        visit_local: Local,
        visit_pat_type: PatType,
        visit_stmt_macro: StmtMacro,
        visit_type_param: TypeParam,
        visit_variant: Variant,
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.block(&block.stmts, Some(block.brace_token.span.open()));
    }

    fn visit_expr(&mut self, expr: &syn::Expr) {
        if self.depth == limits::EXPRESSION_DEPTH {
            return self.miss(expr);
        }
        self.depth += 1;
        self.configured(attributes(expr), |this| visit::visit_expr(this, expr));
        self.depth -= 1;
    }

    /// Only an item that its block refused is left among the statements.
    fn visit_item(&mut self, item: &syn::Item) {
        self.miss(item);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.macro_depth += 1;
        if self.call(call).is_err() {
            self.miss(call);
        }
        self.macro_depth -= 1;
    }
}
