//! Questions about syntax alone.

use proc_macro2::Span;
use syn::Expr;
use syn::spanned::Spanned;

use crate::front::types::syntax::{Name, name};

/// The token that stands for an expression in messages. Finding it takes no walk over operands.
pub fn span(expr: &Expr) -> Option<Span> {
    let first = |path: &syn::Path| path.segments.first().map(|segment| segment.ident.span());
    Some(match expr {
        Expr::Array(it) => it.bracket_token.span.open(),
        Expr::Assign(it) => it.eq_token.span,
        Expr::Async(it) => it.async_token.span,
        Expr::Binary(it) => it.op.span(),
        Expr::Block(it) => it.block.brace_token.span.open(),
        Expr::Break(it) => it.break_token.span,
        Expr::Call(it) => it.paren_token.span.open(),
        Expr::Cast(it) => it.as_token.span,
        Expr::Closure(it) => it.or1_token.span,
        Expr::Continue(it) => it.continue_token.span,
        Expr::Field(it) => it.dot_token.span,
        Expr::ForLoop(it) => it.for_token.span,
        Expr::If(it) => it.if_token.span,
        Expr::Index(it) => it.bracket_token.span.open(),
        Expr::Let(it) => it.let_token.span,
        Expr::Lit(it) => it.lit.span(),
        Expr::Loop(it) => it.loop_token.span,
        Expr::Macro(it) => first(&it.mac.path)?,
        Expr::Match(it) => it.match_token.span,
        Expr::MethodCall(it) => it.method.span(),
        Expr::Path(it) => first(&it.path)?,
        Expr::Reference(it) => it.and_token.span,
        Expr::Repeat(it) => it.bracket_token.span.open(),
        Expr::Return(it) => it.return_token.span,
        Expr::Struct(it) => first(&it.path)?,
        Expr::Try(it) => it.question_token.span,
        Expr::Tuple(it) => it.paren_token.span.open(),
        Expr::Unary(it) => it.op.span(),
        Expr::Unsafe(it) => it.unsafe_token.span,
        Expr::While(it) => it.while_token.span,
        _ => return None,
    })
}

macro_rules! attrs {
    ($node:ident, $kind:ident: $($variant:ident)*) => {
        match $node {
            $(syn::$kind::$variant(it) => &it.attrs[..],)*
            _ => &[],
        }
    };
}

/// The attributes written before an expression.
pub fn attributes(expr: &Expr) -> &[syn::Attribute] {
    let own = attrs!(expr, Expr: Array Assign Async Await Binary Block Break Call Cast Closure Const Continue Field ForLoop Group If
        Index Infer Let Lit Loop Macro Match MethodCall Paren Path Range RawAddr Reference Repeat Return Struct Try TryBlock Tuple Unary
        Unsafe While Yield);
    match expr {
        Expr::Assign(it) if own.is_empty() => attributes(&it.left),
        Expr::Binary(it) if own.is_empty() => attributes(&it.left),
        Expr::Cast(it) if own.is_empty() => attributes(&it.expr),
        _ => own,
    }
}

/// The attributes written before a closure's parameter.
pub fn parameter_attributes(parameter: &syn::Pat) -> &[syn::Attribute] {
    attrs!(parameter, Pat: Ident Macro Paren Path Range Reference Slice Struct Tuple TupleStruct Type Wild)
}

/// Without parentheses.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(it) => bare(&it.expr),
        Expr::Group(it) => bare(&it.expr),
        _ => expr,
    }
}

pub fn member_name(member: &syn::Member) -> Name {
    match member {
        syn::Member::Named(ident) => name(ident),
        syn::Member::Unnamed(index) => index.index.to_string().into(),
    }
}
