//! Finds the impls and exported macros of the whole crate, which act without being named.

use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Span, TokenTree};
use rustc_hash::FxHashSet;

use super::collect::{Source, Text};
use super::{Def, Kind, Scope, ScopeId, Site, Target};
use crate::diagnostic::{FileId, Pos};
use crate::front::ty::DefId;
use crate::front::types::infer::nested::collect_blocks;
use crate::front::types::syntax::skim::skim;
use crate::front::types::syntax::{Name, group, is_punct, name};
use crate::front::types::{Res, Types};

impl Types<'_> {
    /// Collects every module that may hold an impl or export a macro.
    pub(super) fn scan_crate(&self) {
        if !std::mem::replace(&mut self.items.borrow_mut().scanned, true) {
            self.scan(self.crate_root(None));
        }
    }

    /// An impl in the body of a function or const acts everywhere, so all are collected before
    /// anything is inferred.
    pub fn collect_nested_impls(&self) {
        self.scan_crate();
        // Inference expands the same macros again.
        let budget = self.macro_budget.get();
        let mut next = DefId::new(0);
        while next.index() < self.items.borrow().defs.len() {
            let def = self.def(next);
            if self.may_hold_impl(&def) && self.is_usable(&def) == Ok(true) {
                let _ = collect_blocks(self, next);
            }
            next += 1;
        }
        self.macro_budget.set(budget);
    }

    /// Whether the word `impl` is in an item, or in a macro that it leads to.
    fn may_hold_impl(&self, def: &Def) -> bool {
        if def.site.in_prelude {
            return false;
        }
        let has_members = matches!(def.kind, Kind::Mod(_) | Kind::Trait | Kind::Impl { .. });
        let body = def.body.clone().filter(|_| !has_members);
        // An impl's own keyword does not count.
        let head = def.head.iter().skip(has_members.into()).cloned();
        let mut waiting: Vec<_> = head.chain(body.map(TokenTree::Group)).collect();
        let (items, mut seen) = (self.items.borrow(), FxHashSet::default());
        while let Some(token) = waiting.pop() {
            match token {
                TokenTree::Group(inner) => waiting.extend(inner.stream()),
                TokenTree::Ident(word) if word == "impl" || word == "include" => return true,
                TokenTree::Ident(word) if seen.insert(name(&word)) => {
                    let word = name(&word);
                    let renamed = items.aliases.iter().filter(|(_, to)| to.contains(&word));
                    for word in renamed.map(|(from, _)| from).chain([&word]) {
                        let macros = items.macros.named(word).chain(def.site.macros.named(word));
                        waiting.extend(macros.flat_map(|it| it.rules.clone()));
                    }
                }
                _ => {}
            }
        }
        false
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
                let _ = self.skimmed_scope(&def.site, block);
            }
        }
    }
}
