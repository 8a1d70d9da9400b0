//! Lets `syn` read the pattern `[..=7, _]`, in which it wants parentheses around the range.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::is_punct;

/// Whether `syn` gave up on such a pattern.
pub fn wants_parentheses(error: &syn::Error) -> bool {
    error.to_string().contains("unparenthesized")
}

/// The tokens with each `..X` and `..=X` in square brackets put in parentheses, which changes the
/// meaning of no pattern or expression. The input of a macro stays as it is.
pub fn parenthesised(tokens: TokenStream) -> TokenStream {
    let mut is_input = false;
    let rewrite = |token: TokenTree| {
        let follows_bang = std::mem::replace(&mut is_input, is_punct(Some(&token), '!'));
        let old = match token {
            TokenTree::Group(old) if !follows_bang => old,
            other => return other,
        };
        let mut inside = parenthesised(old.stream());
        if old.delimiter() == Delimiter::Bracket {
            inside = with_ranges_enclosed(inside);
        }
        let mut group = Group::new(old.delimiter(), inside);
        group.set_span(old.span());
        group.into()
    };
    tokens.into_iter().map(rewrite).collect()
}

fn with_ranges_enclosed(list: TokenStream) -> TokenStream {
    let is_separator = |token: &TokenTree| is_punct(Some(token), ',') || is_punct(Some(token), ';');
    let (list, mut result) = (Vec::from_iter(list), TokenStream::new());
    for part in list.split_inclusive(is_separator) {
        let (item, separator) =
            part.split_at(part.iter().take_while(|it| !is_separator(it)).count());
        if item.len() > 2 && is_punct(item.first(), '.') {
            let mut group = Group::new(Delimiter::Parenthesis, item.iter().cloned().collect());
            group.set_span(item[0].span());
            result.extend([TokenTree::Group(group)]);
        } else {
            result.extend(item.iter().cloned());
        }
        result.extend(separator.iter().cloned());
    }
    result
}
