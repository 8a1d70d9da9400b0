//! Macros in expressions: the user's are expanded, and the standard ones are built in.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;

use super::written::bare;
use super::{Hint, Infer};
use crate::front::tree::*;
use crate::front::types::items::resolve::Path;
use crate::front::types::syntax::without_marks;
use crate::front::types::{Res, errors};

impl Infer<'_, '_> {
    pub(super) fn macro_call(&mut self, call: &syn::Macro, hint: Hint) -> Res<Expr> {
        let path = Path::of(&call.path);
        let is_standard =
            path.segments.len() == 1 || ["core", "std", "alloc"].contains(&&*path.segments[0]);
        if is_standard && self.types.find_macro(&self.site, &path).is_none() {
            return self.standard_macro(&path.segments[path.segments.len() - 1], call);
        }
        let parser = |input: ParseStream| {
            let expr = if input.is_empty() {
                syn::parse_quote!(())
            } else {
                input.parse::<syn::Expr>()?
            };
            input.parse::<Option<syn::Token![;]>>().map(|_| expr)
        };
        let expansion = self.user_macro(call, parser)?;
        Ok(self.within_macro(|this| this.expr(&expansion, hint)))
    }

    pub(super) fn user_macro<P: Parser>(&self, call: &syn::Macro, parser: P) -> Res<P::Output> {
        let path = Path::of(&call.path);
        let rules = self.types.find_macro(&self.site, &path);
        let rules =
            rules.ok_or_else(|| errors::unknown_macro(self.pos, &path.segments.join("::")))?;
        self.types.parse(
            parser,
            self.types
                .expand(&rules, &call.tokens, self.macro_depth, self.pos)?,
            false,
        )
    }

    pub(super) fn within_macro<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.macro_depth += 1;
        let result = inside(self);
        self.macro_depth -= 1;
        result
    }

    fn standard_macro(&mut self, word: &str, call: &syn::Macro) -> Res<Expr> {
        let list = || -> Res<Vec<syn::Expr>> {
            let parser = Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
            Ok(self
                .types
                .parse(parser, call.tokens.clone(), true)?
                .into_iter()
                .collect())
        };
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
            "line" => Ok(self.node(
                ExprKind::Int(self.pos.line.into()),
                Ty::int(IntTy::new(32, false)),
            )),
            "include" => {
                let tokens = self
                    .types
                    .include(&call.tokens, self.macro_depth, self.pos)?;
                let written = self.types.parse(syn::Expr::parse, tokens, false)?;
                Ok(self.within_macro(|this| this.expr(&written, None)))
            }
            "include_bytes" => Ok(self.bytes(&self.types.include_data(&call.tokens, self.pos)?)),
            "include_str" => {
                let bytes = self.types.include_data(&call.tokens, self.pos)?;
                Ok(self.text(&String::from_utf8_lossy(&bytes)))
            }
            "cfg" => Ok(self.boolean(self.types.cfg_value(call.tokens.clone(), self.pos)?)),
            "stringify" | "concat" => Ok(self.text(&self.format_string(&syn::parse_quote!(#call)))),
            _ => Err(errors::standard_name(self.pos, word, word)
                .unwrap_or_else(|| errors::unknown_macro(self.pos, word))),
        }
    }

    /// `message` is a format string and its arguments. It replaces `text`, or with `appends` follows it.
    fn panic(&mut self, text: &str, appends: bool, message: &[syn::Expr]) -> Res<Expr> {
        let text = match message
            .first()
            .map(|format| without_values(&self.format_string(format)))
        {
            Some(message) if appends => format!("{text}: {message}"),
            Some(message) => message,
            None => text.to_owned(),
        };
        // The arguments are not printed, but working them out may fail an earlier check.
        let values = message.iter().skip(1).map(|argument| match argument {
            syn::Expr::Assign(named) => &*named.right,
            _ => argument,
        });
        let values =
            values.filter(|value| !matches!(bare(value), syn::Expr::Path(_) | syn::Expr::Lit(_)));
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

    fn format_string(&self, written: &syn::Expr) -> String {
        match bare(written) {
            syn::Expr::Lit(syn::ExprLit {
                lit: syn::Lit::Str(text),
                ..
            }) => text.value(),
            syn::Expr::Macro(call)
                if Path::of(&call.mac.path)
                    .segments
                    .ends_with(&["concat".into()]) =>
            {
                let parts = call
                    .mac
                    .parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated);
                parts
                    .iter()
                    .flatten()
                    .map(|part| self.format_string(part))
                    .collect()
            }
            syn::Expr::Macro(call) => source_text(&call.mac.tokens),
            other => source_text(other),
        }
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

/// The code as it is written, on one line.
fn source_text(written: &dyn ToTokens) -> String {
    let tokens: TokenStream = written.to_token_stream();
    let printed = without_marks(&tokens.to_string());
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    // What a macro put together is not in one piece in the source.
    let text = tokens
        .span()
        .source_text()
        .filter(|text| squeezed(text) == squeezed(&printed))
        .unwrap_or(printed);
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A format string with `{}` for each value.
fn without_values(format: &str) -> String {
    let mut text = String::new();
    let mut rest = format.chars().peekable();
    while let Some(next) = rest.next() {
        text.push(next);
        if matches!(next, '{' | '}') && rest.next_if_eq(&next).is_none() && next == '{' {
            text.extend(rest.find(|&end| end == '}'));
        }
    }
    text
}
