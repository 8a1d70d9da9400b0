//! Which kind of fragment each invisible group holds. To a macro that it is passed on to, a type is
//! no expression, even where its tokens would be one.

use std::cell::RefCell;

use proc_macro2::{Delimiter, Group};
use rustc_hash::FxHashMap;

use super::macro_rules::{Binding, Bindings, Part, Repeat};
use super::{Name, group, marked_name};

/// A group has no room for a note, so it is known by its place and its length.
#[derive(Default)]
pub struct Seals(RefCell<FxHashMap<(String, usize), Vec<Name>>>);

fn key(fragment: &Group) -> (String, usize) {
    let length = fragment.stream().into_iter().count();
    (format!("{:?}", fragment.span()), length)
}

impl Seals {
    /// Notes the fragments of a rule that has matched.
    pub(super) fn record(&self, matcher: &[Part], bindings: &Bindings) {
        for part in matcher {
            match part {
                Part::Variable(variable, kind) if &**kind != "tt" => {
                    let binding = bindings.get(&marked_name(variable));
                    binding.into_iter().for_each(|it| self.note(it, kind));
                }
                Part::Group(_, parts) | Part::Repeat(Repeat { parts, .. }) => {
                    self.record(parts, bindings)
                }
                _ => {}
            }
        }
    }

    fn note(&self, binding: &Binding, kind: &Name) {
        match binding {
            Binding::Many(rounds) => rounds.iter().for_each(|round| self.note(round, kind)),
            Binding::One(tokens) => {
                if let Some(fragment) = group(tokens.first(), Delimiter::None) {
                    let mut known = self.0.borrow_mut();
                    let kinds = known.entry(key(fragment)).or_default();
                    kinds.extend((!kinds.contains(kind)).then(|| kind.clone()));
                }
            }
        }
    }

    /// Whether a fragment of the kind `wanted` may start with this one.
    pub(super) fn may_start(&self, wanted: &str, fragment: &Group) -> bool {
        let starts: &[&str] = match wanted {
            "expr" | "expr_2021" => &["expr", "expr_2021", "literal", "path", "block"],
            "literal" => &["expr", "expr_2021", "literal"],
            "ty" => &["ty", "path"],
            _ => return true,
        };
        let known = self.0.borrow();
        let kinds = known.get(&key(fragment));
        kinds.is_none_or(|kinds| kinds.iter().any(|kind| starts.contains(&&**kind)))
    }
}
