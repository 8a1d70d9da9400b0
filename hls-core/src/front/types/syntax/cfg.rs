//! Attributes and `cfg`. Features are followed; what differs between builds is an error if used.

use std::rc::Rc;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::skim::flattened;
use super::{Name, group, is_punct, name, without_marks};
use crate::diagnostic::Pos;
use crate::front::types::{Res, Types, errors};

/// Flags that differ between the build that is tested and the one that ships.
const VARYING: [&str; 11] = [
    "test",
    "debug_assertions",
    "unix",
    "windows",
    "panic",
    "overflow_checks",
    "ub_checks",
    "doc",
    "doctest",
    "miri",
    "proc_macro",
];

/// Attributes that leave the meaning of their item alone.
const INERT: [&str; 27] = [
    "allow",
    "automatically_derived",
    "bench",
    "clippy",
    "cold",
    "default",
    "deny",
    "deprecated",
    "diagnostic",
    "doc",
    "expect",
    "export_name",
    "forbid",
    "ignore",
    "inline",
    "link_section",
    "no_implicit_prelude",
    "no_mangle",
    "non_exhaustive",
    "must_use",
    "repr",
    "rustfmt",
    "should_panic",
    "track_caller",
    "unsafe",
    "used",
    "warn",
];

/// A `cfg` predicate whose value is not the same in every build.
#[derive(Clone)]
pub struct Condition {
    pub predicate: Rc<[TokenTree]>,
    pub pos: Pos,
}

/// An attribute that the compiler does not know.
#[derive(Clone)]
pub struct Foreign {
    pub path: Vec<Name>,
    pub arguments: TokenStream,
    pub pos: Pos,
}

#[derive(Clone)]
pub struct Derive {
    pub path: Vec<Name>,
    /// How many derives the item's earlier attributes have.
    pub after: usize,
    pub conditions: Vec<Condition>,
}

impl Derive {
    pub fn name(&self) -> &Name {
        self.path.last().expect("a path has a segment")
    }
}

#[derive(Clone, Default)]
pub struct Attributes {
    /// The item is there in no build.
    pub removed: bool,
    pub conditions: Vec<Condition>,
    pub derives: Vec<Derive>,
    pub path: Option<String>,
    pub macro_use: bool,
    pub macro_export: bool,
    pub is_default: bool,
    /// The words of `repr`.
    pub repr: Vec<Name>,
    pub foreign: Vec<Foreign>,
}

impl Types<'_> {
    pub(crate) fn attributes(&self, list: impl IntoIterator<Item = TokenStream>) -> Attributes {
        let mut attributes = Attributes::default();
        for attribute in list {
            self.apply(&flattened(attribute), &[], &mut attributes);
        }
        attributes
    }

    pub(crate) fn parsed_attributes(&self, list: &[syn::Attribute]) -> Attributes {
        let list = list
            .iter()
            .filter(|attribute| !attribute.path().is_ident("doc"));
        self.attributes(list.map(|attribute| quote::ToTokens::to_token_stream(&attribute.meta)))
    }

    /// Whether a statement, field, arm or the like is there.
    pub(crate) fn is_configured(&self, list: &[syn::Attribute]) -> Res<bool> {
        if list.is_empty() {
            return Ok(true);
        }
        let attributes = self.parsed_attributes(list);
        Ok(!attributes.removed && self.conditions_hold(&attributes.conditions)?)
    }

    /// Only a condition that the top function itself is under has a settled value.
    pub(crate) fn conditions_hold(&self, conditions: &[Condition]) -> Res<bool> {
        let values: Vec<_> = conditions
            .iter()
            .map(|condition| self.predicate(&condition.predicate))
            .collect();
        match values.iter().position(Option::is_none) {
            _ if values.contains(&Some(false)) => Ok(false),
            Some(at) => Err(errors::varies(
                conditions[at].pos,
                &text(&conditions[at].predicate),
            )),
            None => Ok(true),
        }
    }

    /// Whether only tests have what is under these conditions, while the top function is not so.
    pub(crate) fn is_for_tests(&self, conditions: &[Condition]) -> bool {
        let mut predicates = conditions.iter().map(|condition| &condition.predicate);
        predicates.any(|it| text(it) == "test" && self.predicate(it).is_none())
    }

    /// `cfg!(..)`.
    pub(crate) fn cfg_value(&self, tokens: TokenStream, pos: Pos) -> Res<bool> {
        let predicate = arguments(tokens).pop().unwrap_or_default().into();
        self.conditions_hold(&[Condition { predicate, pos }])
    }

    /// Records that the top function exists only where `predicate` has this value.
    pub(crate) fn assume(&self, predicate: &[TokenTree], value: bool) {
        self.assumed.borrow_mut().push((text(predicate), value));
        if let [TokenTree::Ident(word), TokenTree::Group(list)] = predicate {
            let inner = match (&*name(word), value) {
                ("not", _) => !value,
                ("all", true) | ("any", false) => value,
                _ => return,
            };
            arguments(list.stream())
                .iter()
                .for_each(|part| self.assume(part, inner));
        }
    }

    fn predicate(&self, tokens: &[TokenTree]) -> Option<bool> {
        let Some(TokenTree::Ident(word)) = tokens.first() else {
            return Some(false);
        };
        let key = text(tokens);
        if let Some((_, value)) = self
            .assumed
            .borrow()
            .iter()
            .find(|(assumed, _)| *assumed == key)
        {
            return Some(*value);
        }
        let word = name(word);
        if let Some(list) = group(tokens.get(1), Delimiter::Parenthesis) {
            let values: Vec<_> = arguments(list.stream())
                .iter()
                .map(|part| self.predicate(part))
                .collect();
            let decisive = &*word != "all";
            let value = match values.contains(&Some(decisive)) {
                false if values.contains(&None) => return None,
                found => found == decisive,
            };
            return Some(value != (&*word == "not"));
        }
        if VARYING.contains(&&*word) || word.starts_with("target_") {
            return None;
        }
        let value = tokens.get(2).and_then(string);
        Some(
            &*word == "true"
                || self
                    .request
                    .cfg
                    .iter()
                    .any(|flag| *flag.0 == *word && flag.1 == value),
        )
    }

    fn apply(&self, tokens: &[TokenTree], under: &[Condition], attributes: &mut Attributes) {
        let Some(first) = tokens.first() else { return };
        let path = words(tokens);
        let list = group(tokens.last(), Delimiter::Parenthesis)
            .map(|list| list.stream())
            .unwrap_or_default();
        let condition = |predicate: &[TokenTree]| Condition {
            predicate: predicate.into(),
            pos: self.pos(first.span()),
        };
        match path.first().map_or("", |word| word) {
            "cfg" => {
                let predicate = arguments(list).pop().unwrap_or_default();
                match self.predicate(&predicate) {
                    Some(true) => {}
                    Some(false) if under.is_empty() => attributes.removed = true,
                    _ if under.is_empty() => attributes.conditions.push(condition(&predicate)),
                    _ => attributes.conditions.extend_from_slice(under),
                }
            }
            "cfg_attr" => {
                let parts = arguments(list);
                let Some((predicate, parts)) = parts.split_first() else {
                    return;
                };
                let mut under = under.to_vec();
                match self.predicate(predicate) {
                    Some(false) => return,
                    Some(true) => {}
                    None => under.push(condition(predicate)),
                }
                parts
                    .iter()
                    .for_each(|part| self.apply(part, &under, attributes));
            }
            "derive" => {
                let after = attributes.derives.len();
                let derives = arguments(list).into_iter().map(|path| Derive {
                    path: words(&path),
                    after,
                    conditions: under.to_vec(),
                });
                attributes
                    .derives
                    .extend(derives.filter(|it| !it.path.is_empty()));
            }
            "path" => {
                attributes.path = tokens.get(2).and_then(string);
                attributes.conditions.extend_from_slice(under);
            }
            "repr" => {
                attributes.repr.extend(words(&flattened(list)));
                attributes.conditions.extend_from_slice(under);
            }
            "test" => attributes.conditions.push(condition(&tokens[..1])),
            "macro_use" => attributes.macro_use = true,
            "macro_export" => attributes.macro_export = true,
            "default" => attributes.is_default = true,
            word if INERT.contains(&word) => {}
            _ => attributes.foreign.push(Foreign {
                path,
                arguments: list,
                pos: self.pos(first.span()),
            }),
        }
    }
}

fn words(tokens: &[TokenTree]) -> Vec<Name> {
    let path = tokens
        .iter()
        .take_while(|token| !is_punct(Some(token), '='));
    let words = path.filter_map(|token| match token {
        TokenTree::Ident(word) => Some(name(word)),
        _ => None,
    });
    words.collect()
}

fn text(tokens: &[TokenTree]) -> String {
    without_marks(&tokens.iter().cloned().collect::<TokenStream>().to_string())
        .replace(" (", "(")
        .replace(" ,", ",")
}

fn string(token: &TokenTree) -> Option<String> {
    syn::parse2::<syn::LitStr>(token.clone().into())
        .ok()
        .map(|literal| literal.value())
}

/// The parts between commas.
pub fn arguments(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens = flattened(tokens);
    let parts = tokens.split(|token| is_punct(Some(token), ','));
    parts
        .filter(|part| !part.is_empty())
        .map(<[_]>::to_vec)
        .collect()
}
