//! Finds the impls and exported macros of the whole crate, which act without being named.

use proc_macro2::Delimiter;

use super::collect::{Source, Text};
use super::{Def, Kind, Scope, ScopeId, Target};
use crate::diagnostic::FileId;
use crate::front::ty::DefId;
use crate::front::types::Types;
use crate::front::types::syntax::skim::skim;
use crate::front::types::syntax::{group, is_punct};

impl Types<'_> {
    /// Collects every module that may hold an impl or export a macro.
    pub(super) fn scan_crate(&self) {
        if !std::mem::replace(&mut self.items.borrow_mut().scanned, true) {
            self.scan(self.crate_root(None));
        }
    }

    /// An impl in the body of a function or const acts everywhere, and is collected when that body
    /// is inferred.
    pub fn collect_nested_impls(&self) {
        self.scan_crate();
        let mut next = DefId::new(0);
        while next.index() < self.items.borrow().defs.len() {
            self.items.borrow_mut().collecting = Some(next);
            if self.body_with_impl(&self.def(next)).is_some() {
                // Its mistakes matter only if it is called.
                let _ = self.typed(next, &[].into());
            }
            next += 1;
        }
        self.items.borrow_mut().collecting = None;
    }

    /// The text of an item's body, if that may write an impl.
    pub(super) fn body_with_impl(&self, def: &Def) -> Option<String> {
        let body = match def.kind {
            _ if def.site.in_prelude => None,
            Kind::Fn => def.body.as_ref(),
            Kind::Const | Kind::Static if &*def.name != "_" => {
                group(def.head.last(), Delimiter::Brace)
            }
            _ => None,
        };
        let text = body?.span().source_text()?;
        (self.may_write_impl(&text) && self.is_usable(def) == Ok(true)).then_some(text)
    }

    /// Whether a module that is yet to be collected has `#![macro_use]`.
    pub(super) fn lends_macros(&self, id: ScopeId) -> bool {
        let scope = self.scope(id);
        match scope.source.borrow().as_ref().map(|source| &source.text) {
            _ if scope.in_prelude || !scope.conditions.is_empty() => false,
            Some(Text::Tokens(tokens)) => {
                let second = tokens.clone().into_iter().nth(1);
                is_punct(second.as_ref(), '!')
                    && self
                        .attributes(skim(tokens.clone()).inner_attributes)
                        .macro_use
            }
            Some(Text::Files(paths)) => {
                let file = paths.iter().find_map(|path| self.read(path));
                file.is_some_and(|file| {
                    let loaded = self.loaded.borrow();
                    let mut lines = loaded.sources.files[file].text.lines();
                    lines.any(|line| line.starts_with("#![macro_use]"))
                })
            }
            None => false,
        }
    }

    /// Whether the text has the word `impl`, or calls a macro that may write one.
    pub(super) fn may_write_impl(&self, text: &str) -> bool {
        let ends_word = |after: &str| !after.starts_with(char::is_alphanumeric);
        let macros = &self.items.borrow().impl_macros;
        text.split("impl").skip(1).any(ends_word) || macros.iter().any(|call| text.contains(call))
    }

    pub(super) fn scan(&self, id: ScopeId) {
        let scope = self.scope(id);
        let file = match &*scope.source.borrow() {
            Some(Source {
                text: Text::Files(paths),
                ..
            }) => paths.iter().find_map(|path| self.read(path)),
            _ => None,
        };
        let is_there = self.conditions_hold(&scope.conditions) == Ok(true);
        if is_there
            && file.is_none_or(|file| self.may_hold_impls(file))
            && self.collected(id).is_ok()
        {
            self.scan_unnamed_consts(&scope);
            let modules = scope.modules.borrow().clone();
            modules.into_iter().for_each(|module| self.scan(module));
        }
    }

    /// A test on the text alone, which is far quicker than lexing it.
    fn may_hold_impls(&self, file: FileId) -> bool {
        let loaded = self.loaded.borrow();
        let text = &loaded.sources.files[file].text;
        let tests = text
            .rfind("\n#[cfg(test)]\nmod tests {")
            .filter(|&at| text[at..].find("\n}") == text[at..].rfind("\n}"));
        let text = &text[..tests.unwrap_or(text.len())];
        self.may_write_impl(text)
            || text.lines().any(|line| {
                let is_macro =
                    line.starts_with(|c: char| c.is_alphabetic() || c == '#') && line.contains('!');
                is_macro || line.contains("mod ")
            })
    }

    /// `const _: () = { impl .. };` is how macros keep their helpers private.
    fn scan_unnamed_consts(&self, scope: &Scope) {
        let entries = scope.names.borrow().get("_").cloned().unwrap_or_default();
        for entry in entries {
            let Target::Def(def) = entry.target else {
                continue;
            };
            let def = self.def(def);
            if let Some(block) = group(def.head.last(), Delimiter::Brace)
                && self.is_usable(&def) == Ok(true)
            {
                let _ =
                    self.block_scope(&def.site, vec![(block.stream(), def.site.macros.clone())]);
            }
        }
    }
}
