//! Turns the compiler's diagnostics into errors of rustc, at the user's tokens.

use crate::invocation::Invocation;
use hls_core::Error;
use hls_core::diagnostic::{Diagnostic, Pos};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

/// An error at `span`.
pub fn at(span: Span, message: &str) -> TokenStream {
    syn::Error::new(span, message).into_compile_error()
}

/// `file` is the name of the file that holds `tokens`: the attribute's and the function's.
pub fn report(error: &Error, file: Option<&str>, tokens: &TokenStream) -> TokenStream {
    let mut spans = Vec::new();
    collect(tokens.clone(), &mut spans);
    let find = |pos: Pos| {
        let name = &error.sources.files.get(pos.file)?.name;
        let on_line = || {
            spans
                .iter()
                .filter(|span| span.unwrap().line() == pos.line as usize)
        };
        let exact = on_line().find(|span| span.unwrap().column() > pos.column as usize);
        let span = exact.or(on_line().next_back());
        span.filter(|_| Some(name.as_str()) == file).copied()
    };
    let invalid =
        error.diagnostics.iter().any(|it| it.invalid_rust) && !Invocation::current().caps_lints();
    let each = |diagnostic: &Diagnostic| {
        let own = find(diagnostic.pos);
        let call = diagnostic.calls.iter().rev().find_map(|&pos| find(pos));
        let span = own.or(call).unwrap_or_else(Span::call_site);
        let attribute = Span::call_site().unwrap().line();
        let shown = own.is_some() || (call.is_none() && diagnostic.pos.line as usize == attribute);
        let text = error.explain(diagnostic, !shown);
        if invalid {
            after_rustc(span, &text)
        } else {
            at(span, &text)
        }
    };
    error.diagnostics.iter().map(each).collect()
}

/// An error that appears only if rustc has none of its own, since late lints wait for that.
fn after_rustc(span: Span, message: &str) -> TokenStream {
    let call = quote_spanned!(span=> hls_cannot_compile_this());
    quote! {
        #[allow(dead_code)]
        #[deny(unused_must_use)]
        const _: () = {
            #[must_use = #message]
            const fn hls_cannot_compile_this() -> u8 { 0 }
            #call;
        };
    }
}

fn collect(tokens: TokenStream, spans: &mut Vec<Span>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                spans.push(group.span_open());
                collect(group.stream(), spans);
                spans.push(group.span_close());
            }
            other => spans.push(other.span()),
        }
    }
}
