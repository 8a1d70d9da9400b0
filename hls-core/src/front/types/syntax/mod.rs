//! Text and tokens: files, items split but not parsed, `cfg`, `macro_rules!` and the attribute.

pub mod attribute;
pub mod cfg;
pub mod macro_rules;
mod outline;
mod ranges;
pub mod seals;
pub mod skim;
pub mod source;
mod transcribe;

use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Ident, TokenTree};

pub type Name = Rc<str>;

/// Joins an identifier and the number of the macro expansion that wrote it.
pub const MARK: char = '\u{1427}';

/// An identifier as a variable or label: with its hygiene marks.
pub fn marked_name(ident: &Ident) -> Name {
    let text = ident.to_string();
    text.strip_prefix("r#").unwrap_or(&text).into()
}

/// An identifier as the name of an item or field, which is not hygienic.
pub fn name(ident: &Ident) -> Name {
    unmarked(marked_name(ident))
}

pub fn unmarked(name: Name) -> Name {
    if name.is_ascii() {
        return name;
    }
    name.split(MARK).next().unwrap_or_default().into()
}

/// Source text without hygiene marks.
pub fn without_marks(text: &str) -> String {
    let mut parts = text.split(MARK);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        text + part.trim_start_matches(|c: char| c.is_ascii_digit())
    })
}

/// Source text with its hygiene marks numbered as they appear, which is the same in each expansion.
pub fn with_marks_from_zero(text: &str) -> String {
    let mut numbers = rustc_hash::FxHashMap::default();
    let mut parts = text.split(MARK);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        let next = numbers.len();
        let number = numbers
            .entry(&part[..part.len() - rest.len()])
            .or_insert(next);
        text + &format!("{MARK}{number}{rest}")
    })
}

pub fn segments(path: &syn::Path) -> Vec<Name> {
    path.segments
        .iter()
        .map(|segment| name(&segment.ident))
        .collect()
}

/// The last word of a macro's path.
pub fn called(call: &syn::Macro) -> &Ident {
    let last = call.path.segments.last();
    &last.expect("a path has a segment").ident
}

pub fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

pub fn is_word(token: Option<&TokenTree>, wanted: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == wanted)
}

pub fn group(token: Option<&TokenTree>, delimiter: Delimiter) -> Option<&Group> {
    match token {
        Some(TokenTree::Group(group)) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}
