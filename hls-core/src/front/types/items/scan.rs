//! Finds the impls and exported macros of the whole crate, which act without being named.

use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Span};

use super::collect::{Source, Text};
use super::{Def, Kind, Scope, ScopeId, Site, Target};
use crate::diagnostic::{FileId, Pos};
use crate::front::types::syntax::skim::skim;
use crate::front::types::syntax::{Name, group, is_punct};
use crate::front::types::{Res, Types};

impl Types<'_> {
    /// Collects every module that may hold an impl or export a macro.
    pub(super) fn scan_crate(&self) {
        if !std::mem::replace(&mut self.items.borrow_mut().scanned, true) {
            self.scan(self.crate_root(None));
        }
    }

    /// An impl in a block that may be for a type from outside it.
    pub(crate) fn outward_impl(&self, block: ScopeId) -> Option<Pos> {
        let items = self.items.borrow();
        let inside = || {
            items
                .defs
                .iter()
                .filter(|def| def.site.scope == block && !def.site.in_prelude)
        };
        let is_local = |word: &Name| {
            inside().any(|def| matches!(def.kind, Kind::Struct | Kind::Enum) && def.name == *word)
        };
        let is_outward = |def: &&Rc<Def>| matches!(&def.kind, Kind::Impl { self_word, .. } if !self_word.as_ref().is_some_and(is_local));
        match items.scopes[block].in_prelude {
            true => None,
            false => inside().find(is_outward).map(|def| def.pos),
        }
    }

    /// A scope for the items of a block that is not parsed.
    pub(super) fn skimmed_scope(&self, site: &Site, block: &Group) -> Res<ScopeId> {
        let scope = self.block_scope(site, vec![(block.stream(), site.macros.clone())])?;
        let key = (site.scope, self.pos(block.span_open()));
        let mut items = self.items.borrow_mut();
        items.skimmed.entry(key).or_default().push_back(scope);
        Ok(scope)
    }

    /// That scope, so that the block's items are not collected twice.
    pub(crate) fn take_skimmed(&self, outer: ScopeId, brace: Span) -> Option<ScopeId> {
        let key = (outer, self.pos(brace));
        self.items.borrow_mut().skimmed.get_mut(&key)?.pop_front()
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
        let is_there = self.conditions_hold(&scope.conditions) != Ok(false)
            && !self.is_for_tests(&scope.conditions);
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
                let _ = self.skimmed_scope(&def.site, block);
            }
        }
    }
}
