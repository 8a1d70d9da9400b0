//! Macros in expressions: the user's are expanded, and the standard ones are built in.

use quote::quote;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;

use super::text::{Purpose, source_text, without_values};
use super::written::bare;
use super::{Hint, Infer};
use crate::front::tree::*;
use crate::front::types::items::resolve::Path;
use crate::front::types::syntax::{called, name};
use crate::front::types::{Res, errors};

/// Macros that stand for a literal, and so can't fail a check.
const INERT: [&str; 5] = ["stringify", "concat", "file", "column", "module_path"];

impl Infer<'_, '_> {
    pub(super) fn macro_call(&mut self, call: &syn::Macro, hint: Hint) -> Res<Expr> {
        if self.is_standard(call) {
            return self.standard_macro(&name(called(call)), call);
        }
        let expansion = self.expanded_expr(call)?;
        Ok(self.within_macro(|this| this.expr(&expansion, hint)))
    }

    pub(super) fn is_standard(&self, call: &syn::Macro) -> bool {
        let path = Path::of(&call.path);
        let is_named_so = match &path.segments[..] {
            [only] => !self.types.is_renamed(self.site.scope, only),
            path => ["core", "std", "alloc"].contains(&&*path[0]),
        };
        is_named_so && self.types.find_macro(&self.site, &path).is_none()
    }

    pub(super) fn expanded_expr(&self, call: &syn::Macro) -> Res<syn::Expr> {
        let parser = |input: ParseStream| {
            let expr = if input.is_empty() {
                syn::parse_quote!(())
            } else {
                input.parse::<syn::Expr>()?
            };
            input.parse::<Option<syn::Token![;]>>().map(|_| expr)
        };
        self.user_macro(call, parser)
    }

    pub(super) fn user_macro<P: Parser + Clone>(
        &self,
        call: &syn::Macro,
        parser: P,
    ) -> Res<P::Output> {
        let path = Path::of(&call.path);
        let rules = self.types.find_macro(&self.site, &path);
        let rules =
            rules.ok_or_else(|| errors::unknown_macro(self.pos, &path.segments.join("::")))?;
        let tokens = self
            .types
            .expand(&rules, called(call), &call.tokens, self.macro_depth)?;
        self.types.parse(parser, tokens, false)
    }

    pub(super) fn within_macro<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.macro_depth += 1;
        let result = inside(self);
        self.macro_depth -= 1;
        result
    }

    pub(super) fn macro_arguments(&self, call: &syn::Macro) -> Res<Vec<syn::Expr>> {
        let parser = Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
        let arguments = self.types.parse(parser, call.tokens.clone(), true)?;
        Ok(arguments.into_iter().collect())
    }

    fn standard_macro(&mut self, word: &str, call: &syn::Macro) -> Res<Expr> {
        let list = || self.macro_arguments(call);
        match word {
            "panic" => self.panic("explicit panic", false, &list()?),
            "unreachable" => self.panic("internal error: entered unreachable code", true, &list()?),
            "todo" => self.panic("not yet implemented", true, &list()?),
            "unimplemented" => self.panic("not implemented", true, &list()?),
            "assert" => self.assertion(&list()?),
            "assert_eq" => self.comparison(BinOp::Eq, "assertion `left == right` failed", &list()?),
            "assert_ne" => self.comparison(BinOp::Ne, "assertion `left != right` failed", &list()?),
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => {
                let check = self.standard_macro(word.trim_start_matches("debug_"), call)?;
                Ok(check.wrapped(Ty::unit(), ExprKind::DebugOnly))
            }
            "matches" => self.matches(call),
            "line" => {
                let line = self.types.origin(called(call)).line;
                Ok(self.node(ExprKind::Int(line.into()), Ty::int(IntTy::new(32, false))))
            }
            "include" => {
                let tokens = self
                    .types
                    .include(called(call), &call.tokens, self.macro_depth)?;
                let written = self.types.parse(syn::Expr::parse, tokens, false)?;
                Ok(self.within_macro(|this| this.expr(&written, None)))
            }
            "include_bytes" => {
                Ok(self.bytes(&self.types.include_data(called(call), &call.tokens)?))
            }

            "cfg" => Ok(self.boolean(self.types.cfg_value(call.tokens.clone(), self.pos)?)),
            "stringify" | "concat" | "include_str" => {
                let text = self.macro_text(call, Purpose::Value)?;
                Ok(self.text(&text))
            }
            _ => Err(errors::standard_name(self.pos, word, word)
                .unwrap_or_else(|| errors::unknown_macro(self.pos, word))),
        }
    }

    /// `message` is a format string and its arguments. It replaces `text`, or with `appends` follows it.
    fn panic(&mut self, text: &str, appends: bool, message: &[syn::Expr]) -> Res<Expr> {
        let format = message
            .first()
            .map(|it| self.literal_text(it, Purpose::Message));
        let text = match format.transpose()?.as_deref().map(without_values) {
            Some(message) if appends => format!("{text}: {message}"),
            Some(message) => message,
            None => text.to_owned(),
        };
        // The arguments are not printed, but working them out may fail an earlier check.
        let values = message.iter().skip(1).map(|argument| match argument {
            syn::Expr::Assign(named) => &*named.right,
            _ => argument,
        });
        let values = values.filter(|value| match bare(value) {
            syn::Expr::Macro(it) => !INERT.contains(&&*name(called(&it.mac))),
            value => !matches!(value, syn::Expr::Path(_) | syn::Expr::Lit(_)),
        });
        let stmts: Vec<Stmt> = values
            .map(|value| Stmt::Expr(self.expr(value, None).borrowed(false)))
            .collect();
        let panic = self.node(ExprKind::Panic(text.into()), Ty::never());
        Ok(if stmts.is_empty() {
            panic
        } else {
            self.node(ExprKind::block(stmts, Some(panic)), Ty::never())
        })
    }

    fn assertion(&mut self, arguments: &[syn::Expr]) -> Res<Expr> {
        let (condition, message) = arguments
            .split_first()
            .ok_or_else(|| self.invalid("a condition is missing"))?;
        let text = format!("assertion failed: {}", source_text(condition));
        let condition = self.expr_as(condition, &Ty::bool());
        self.unless(condition, &text, false, message)
    }

    fn comparison(&mut self, op: BinOp, text: &str, arguments: &[syn::Expr]) -> Res<Expr> {
        let [left, right, message @ ..] = arguments else {
            return Err(self.invalid("two values are needed"));
        };
        let condition = self.operation(op, false, left, right)?;
        self.unless(condition, text, true, message)
    }

    fn unless(
        &mut self,
        condition: Expr,
        text: &str,
        appends: bool,
        message: &[syn::Expr],
    ) -> Res<Expr> {
        let panic = self.panic(text, appends, message)?;
        Ok(self.node(
            ExprKind::If(
                Box::new(condition),
                Box::new(self.unit()),
                Some(Box::new(panic)),
            ),
            Ty::unit(),
        ))
    }

    fn matches(&mut self, call: &syn::Macro) -> Res<Expr> {
        let parser = |input: ParseStream| {
            let value: syn::Expr = input.parse()?;
            input.parse::<syn::Token![,]>()?;
            let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
            let guard = input
                .parse::<Option<syn::Token![if]>>()?
                .map(|_| input.parse::<syn::Expr>())
                .transpose()?;
            input.parse::<Option<syn::Token![,]>>()?;
            let guard = guard.iter();
            syn::ExprMatch::parse
                .parse2(quote!(match (#value) { #pattern #(if #guard)* => true, _ => false }))
        };
        let written = self.types.parse(parser, call.tokens.clone(), true)?;
        self.matching(&written, None)
    }
}
