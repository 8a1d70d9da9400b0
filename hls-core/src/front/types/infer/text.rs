//! Text that macros make: the values of `concat!` and `stringify!`, and the messages of checks.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;

use super::Infer;
use super::written::bare;
use crate::front::types::syntax::skim::flattened;
use crate::front::types::syntax::{called, name, without_marks};
use crate::front::types::{Res, errors};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The program can see it, so it must be rustc's to the byte.
    Value,
    /// Only people read it.
    Message,
}

impl Infer<'_, '_> {
    /// The text of a literal, or of a macro that stands for one, as `concat!` takes it.
    pub(super) fn literal_text(&mut self, written: &syn::Expr, purpose: Purpose) -> Res<String> {
        let text = match bare(written) {
            syn::Expr::Lit(it) => spelling(&it.lit),
            syn::Expr::Unary(it) if matches!(it.op, syn::UnOp::Neg(_)) => {
                Some(format!("-{}", self.literal_text(&it.expr, purpose)?))
            }
            syn::Expr::Macro(it) => return self.macro_text(&it.mac, purpose),
            _ => None,
        };
        let text = text.or_else(|| (purpose == Purpose::Message).then(|| source_text(written)));
        text.ok_or_else(|| self.invalid("a literal is needed here"))
    }

    pub(super) fn macro_text(&mut self, call: &syn::Macro, purpose: Purpose) -> Res<String> {
        if !self.is_standard(call) {
            let expansion = self.expanded_expr(call)?;
            return self.within_macro(|this| this.literal_text(&expansion, purpose));
        }
        match &*name(called(call)) {
            "concat" => {
                let parts = self.macro_arguments(call)?;
                parts
                    .iter()
                    .map(|part| self.literal_text(part, purpose))
                    .collect()
            }
            "line" => Ok(self.types.origin(called(call)).line.to_string()),
            "include_str" => {
                let bytes = self.types.include_data(called(call), &call.tokens)?;
                Ok(String::from_utf8_lossy(&bytes).into_owned())
            }
            _ if purpose == Purpose::Message => Ok(source_text(&call.tokens)),
            "stringify" => match &flattened(call.tokens.clone())[..] {
                [] => Ok(String::new()),
                [only] if !matches!(only, TokenTree::Group(_)) => {
                    Ok(without_marks(&only.to_string()))
                }
                _ => Err(errors::refused(
                    self.pos,
                    "Rust does not fix the spaces that `stringify!` puts between tokens",
                    "write the text as a string literal",
                )),
            },
            word => Err(errors::unknown_macro(self.pos, word)),
        }
    }
}

fn spelling(literal: &syn::Lit) -> Option<String> {
    Some(match literal {
        syn::Lit::Str(it) => it.value(),
        syn::Lit::Char(it) => it.value().into(),
        syn::Lit::Bool(it) => it.value.to_string(),
        syn::Lit::Int(it) => it.base10_digits().to_owned(),
        syn::Lit::Float(it) => it.to_string().strip_suffix(it.suffix())?.replace('_', ""),
        _ => return None,
    })
}

/// The code as it is written, on one line.
pub fn source_text(written: &dyn ToTokens) -> String {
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
pub fn without_values(format: &str) -> String {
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
