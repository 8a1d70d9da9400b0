//! Splits tokens into items without parsing them, so that only what is used is paid for.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};

use super::{Name, group, is_punct, is_word, name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Fn,
    Struct,
    Enum,
    Union,
    Trait,
    Impl,
    Mod,
    Const,
    Static,
    Type,
    Use,
    ExternCrate,
    MacroRules,
    MacroCall,
}

#[derive(Clone)]
pub enum Public {
    No,
    Yes,
    /// The words of `pub(..)`, without `in`.
    In(Vec<Name>),
}

pub struct RawItem {
    /// The contents of each attribute, doc comments left out.
    pub attributes: Vec<TokenStream>,
    pub public: Public,
    pub keyword: Keyword,
    pub name: Option<Ident>,
    /// Of the first token, attributes included.
    pub start: Span,
    /// From the visibility to the body or semicolon, both left out.
    pub head: Vec<TokenTree>,
    /// What is in braces; for a macro, in any brackets.
    pub body: Option<Group>,
}

#[derive(Default)]
pub struct Skimmed {
    pub inner_attributes: Vec<TokenStream>,
    pub items: Vec<RawItem>,
}

/// The items among `tokens`. Statements are skipped.
pub fn skim(tokens: TokenStream) -> Skimmed {
    let mut skimmed = Skimmed::default();
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    if tokens
        .iter()
        .any(|token| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::None))
    {
        open_items(std::mem::take(&mut tokens), &mut tokens);
    }
    let mut rest = tokens.into_iter();
    while let Some(first) = rest.as_slice().first() {
        let mut start = first.span();
        let mut attributes = Vec::new();
        while is_punct(rest.as_slice().first(), '#') {
            let inner = is_punct(rest.as_slice().get(1), '!');
            let Some(TokenTree::Group(attribute)) = rest.nth(1 + usize::from(inner)) else {
                break;
            };
            let list = if inner {
                &mut skimmed.inner_attributes
            } else {
                &mut attributes
            };
            if !is_word(attribute.stream().into_iter().next().as_ref(), "doc") {
                list.push(attribute.stream());
            }
            if inner && let Some(next) = rest.as_slice().first() {
                start = next.span();
            }
        }
        let public = visibility(&mut rest);
        let Some(extent) = extent(rest.as_slice()) else {
            rest.find(|token| {
                is_punct(Some(token), ';') || group(Some(token), Delimiter::Brace).is_some()
            });
            continue;
        };
        let head = rest.by_ref().take(extent.head).collect();
        let body = match rest.next() {
            Some(TokenTree::Group(body)) => Some(body),
            _ => None,
        };
        let Extent { keyword, name, .. } = extent;
        skimmed.items.push(RawItem {
            attributes,
            public,
            keyword,
            name,
            start,
            head,
            body,
        });
    }
    skimmed
}

/// Appends `tokens`, without the invisible groups around blocks and at the starts of items.
fn open_items(tokens: impl IntoIterator<Item = TokenTree>, opened: &mut Vec<TokenTree>) {
    for token in tokens {
        let starts_item = || match opened.last() {
            Some(TokenTree::Group(last)) => {
                matches!(last.delimiter(), Delimiter::Brace | Delimiter::Bracket)
            }
            last => last.is_none() || is_punct(last, ';'),
        };
        let is_block = |fragment: &Group| matches!(&flattened(fragment.stream())[..], [only] if group(Some(only), Delimiter::Brace).is_some());
        match group(Some(&token), Delimiter::None).filter(|it| starts_item() || is_block(it)) {
            Some(fragment) => open_items(fragment.stream(), opened),
            None => opened.push(token),
        }
    }
}

fn visibility(rest: &mut std::vec::IntoIter<TokenTree>) -> Public {
    if !is_word(rest.as_slice().first(), "pub") {
        return Public::No;
    }
    rest.next();
    let Some(limit) = group(rest.as_slice().first(), Delimiter::Parenthesis) else {
        return Public::Yes;
    };
    let words = limit.stream().into_iter().filter_map(|token| match token {
        TokenTree::Ident(word) if word != "in" => Some(name(&word)),
        _ => None,
    });
    let public = Public::In(words.collect());
    rest.next();
    public
}

struct Extent {
    keyword: Keyword,
    name: Option<Ident>,
    /// The number of tokens before the body or semicolon.
    head: usize,
}

fn extent(tokens: &[TokenTree]) -> Option<Extent> {
    let (keyword, at) = keyword(tokens)?;
    let name_at = at + 1 + usize::from(is_word(tokens.get(at + 1), "mut"));
    let name = match tokens.get(name_at) {
        Some(TokenTree::Ident(name)) => Some(name.clone()),
        _ => None,
    };
    let head = match keyword {
        Keyword::MacroRules => at + 2,
        Keyword::MacroCall => at + 1,
        Keyword::Const | Keyword::Static | Keyword::Type | Keyword::Use | Keyword::ExternCrate => {
            tokens.iter().position(|token| is_punct(Some(token), ';'))?
        }
        _ => {
            let is_end = |token| is_punct(token, ';') || group(token, Delimiter::Brace).is_some();
            outside_angles(tokens).find(|&at| is_end(tokens.get(at)))?
        }
    };
    Some(Extent {
        keyword,
        name,
        head,
    })
}

/// The kind of item, and where the token before its name is.
fn keyword(tokens: &[TokenTree]) -> Option<(Keyword, usize)> {
    let mut at = 0;
    loop {
        let word = match tokens.get(at)? {
            TokenTree::Ident(word) => word.to_string(),
            TokenTree::Literal(_) if at > 0 => "extern".to_owned(),
            _ => String::new(),
        };
        let next = tokens.get(at + 1);
        let keyword = match word.as_str() {
            "extern" if is_word(next, "crate") => return Some((Keyword::ExternCrate, at + 1)),
            "macro_rules" if is_punct(next, '!') => return Some((Keyword::MacroRules, at + 1)),
            "fn" => Keyword::Fn,
            "struct" => Keyword::Struct,
            "enum" => Keyword::Enum,
            "trait" => Keyword::Trait,
            "impl" => Keyword::Impl,
            "mod" => Keyword::Mod,
            "static" => Keyword::Static,
            "type" => Keyword::Type,
            "use" => Keyword::Use,
            "union" if matches!(next, Some(TokenTree::Ident(_))) => Keyword::Union,
            "const" if is_punct(tokens.get(at + 2), ':') => Keyword::Const,
            "const" | "async" | "unsafe" | "extern" => {
                at += 1;
                continue;
            }
            _ => return macro_call(tokens),
        };
        return Some((keyword, at));
    }
}

fn macro_call(tokens: &[TokenTree]) -> Option<(Keyword, usize)> {
    let mut at = if is_punct(tokens.first(), ':') { 2 } else { 0 };
    while matches!(tokens.get(at)?, TokenTree::Ident(_)) {
        if is_punct(tokens.get(at + 1), '!')
            && matches!(tokens.get(at + 2), Some(TokenTree::Group(_)))
        {
            return Some((Keyword::MacroCall, at + 1));
        }
        if !is_punct(tokens.get(at + 1), ':') {
            break;
        }
        at += 3;
    }
    None
}

/// The positions of the tokens that are not between `<` and `>`, nor one of the two.
fn outside_angles(tokens: &[TokenTree]) -> impl Iterator<Item = usize> {
    let mut depth = 0usize;
    let mut after_minus = false;
    (0..tokens.len()).filter(move |&at| {
        let arrow = std::mem::take(&mut after_minus);
        if let TokenTree::Punct(punct) = &tokens[at] {
            match punct.as_char() {
                '-' => after_minus = punct.spacing() == Spacing::Joint,
                '<' => depth += 1,
                '>' if !arrow => {
                    depth = depth.saturating_sub(1);
                    return false;
                }
                _ => {}
            }
        }
        depth == 0
    })
}

/// The last word of the trait's path in an impl's head, if it has one, and that of the self type
/// if that is a single word with any generic arguments.
pub fn impl_words(head: &[TokenTree]) -> (Option<Name>, Option<Name>) {
    let head = flattened(head.iter().cloned());
    let words: Vec<&TokenTree> = outside_angles(&head).map(|at| &head[at]).collect();
    let end = words
        .iter()
        .position(|word| is_word(Some(word), "where"))
        .unwrap_or(words.len());
    let word = |token: &TokenTree| match token {
        TokenTree::Ident(word) => Some(name(word)),
        _ => None,
    };
    let split = words[..end]
        .iter()
        .position(|word| is_word(Some(word), "for"));
    let self_word = match words[split.map_or(1, |at| at + 1).min(end)..end] {
        [only] => word(only),
        _ => None,
    };
    (
        split.and_then(|at| word(words[at.checked_sub(1)?])),
        self_word,
    )
}

/// The tokens without the invisible groups that macros put around fragments.
pub fn flattened(tokens: impl IntoIterator<Item = TokenTree>) -> Vec<TokenTree> {
    let mut flat = Vec::new();
    for token in tokens {
        match group(Some(&token), Delimiter::None) {
            Some(inner) => flat.extend(flattened(inner.stream())),
            None => flat.push(token),
        }
    }
    flat
}

/// Whether a word appears at any depth.
pub fn mentions(tokens: TokenStream, wanted: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(word) => *name(&word) == *wanted,
        TokenTree::Group(group) => mentions(group.stream(), wanted),
        _ => false,
    })
}
