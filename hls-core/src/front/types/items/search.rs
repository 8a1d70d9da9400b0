//! Chooses the items whose blocks are searched for impls, and keeps what the search could not read.

use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Def, Kind, ScopeId};
use crate::diagnostic::Pos;
use crate::front::ty::DefId;
use crate::front::types::infer::nested::collect_blocks;
use crate::front::types::syntax::macro_rules::{MacroRules, Macros};
use crate::front::types::syntax::{Name, name};
use crate::front::types::{Errors, Res, Types, limits};

/// The words by which a block comes to hold an impl, or lends another a macro that writes one.
const STARTS: [&str; 4] = ["impl", "include", "macro_export", "mod"];

pub type Words = FxHashSet<Name>;
type Links = FxHashMap<Name, Vec<Name>>;

/// Code that the search could not read.
pub struct Missed {
    pub pos: Pos,
    /// If it is the input of a macro that was not found, that macro.
    pub unknown: Option<Name>,
    pub tokens: TokenStream,
}

fn words(tokens: impl IntoIterator<Item = TokenTree>) -> Words {
    let (mut waiting, mut found) = (Vec::from_iter(tokens), Words::default());
    while let Some(token) = waiting.pop() {
        match token {
            TokenTree::Group(inner) => waiting.extend(inner.stream()),
            TokenTree::Ident(word) => drop(found.insert(name(&word))),
            _ => {}
        }
    }
    found
}

/// The words, and all that they lead to.
fn reached(mut found: Words, links: &Links) -> Words {
    let mut waiting = Vec::from_iter(found.iter().cloned());
    while let Some(word) = waiting.pop() {
        let next = links.get(&word).into_iter().flatten().cloned();
        waiting.extend(next.filter(|word| found.insert(word.clone())));
    }
    found
}

/// The words that may lead to an impl.
fn leading_words(meanings: &Links) -> Words {
    let mut users = Links::default();
    for (user, words) in meanings {
        for word in words {
            users.entry(word.clone()).or_default().push(user.clone());
        }
    }
    reached(STARTS.into_iter().map(Name::from).collect(), &users)
}

impl Def {
    /// Without members, which are items of their own, and then without the keyword.
    fn own_tokens(&self) -> impl Iterator<Item = TokenTree> {
        let has_members = matches!(self.kind, Kind::Mod(_) | Kind::Trait | Kind::Impl { .. });
        let body = self.body.clone().filter(|_| !has_members);
        let head = self.head.iter().skip(has_members.into()).cloned();
        head.chain(body.map(TokenTree::Group))
    }
}

impl Types<'_> {
    /// An impl in the body of a function or const acts everywhere, so all are collected before
    /// anything is inferred. Each round may find more items, macros and modules.
    pub fn collect_nested_impls(&self) {
        self.scan_crate();
        // Inference expands the same macros again.
        let budget = self.macro_budget.get();
        let (mut waiting, mut missed, mut known) = (Vec::new(), Vec::new(), 0);
        for round in 0.. {
            let meanings = self.meanings();
            let leading = leading_words(&meanings);
            self.scan_again(&leading);
            let defs = self.items.borrow().defs.raw[known..].to_vec();
            for (def, id) in defs.iter().zip(known..) {
                if !def.site.in_prelude {
                    waiting.push((DefId::new(id), words(def.own_tokens())));
                }
            }
            known += defs.len();
            let ready = waiting.extract_if(.., |(_, words)| !words.is_disjoint(&leading));
            let ready: Vec<_> = ready.collect();
            if ready.is_empty() && defs.is_empty() {
                self.keep_missed(missed, &leading, &meanings);
                break;
            }
            // Macros may write items without end, so later rounds share one budget, for a time.
            match round {
                1 => self.macro_budget.set(limits::MACRO_TOKENS),
                limits::MACRO_DEPTH => self.macro_budget.set(0),
                _ => {}
            }
            for (id, _) in ready {
                if round == 0 {
                    self.macro_budget.set(limits::MACRO_TOKENS);
                }
                missed.extend(self.search_item(id));
            }
        }
        self.macro_budget.set(budget);
    }

    /// For each name of a macro, the words of its rules; for each of `use .. as`, the old name.
    fn meanings(&self) -> Links {
        let (items, mut links) = (self.items.borrow(), Links::default());
        for rules in items.macros.since(&Macros::default()) {
            let list = links.entry(rules.name.clone()).or_default();
            list.extend(words(rules.rules.clone()));
        }
        for (old, names) in &items.aliases {
            for new in names {
                links.entry(new.clone()).or_default().push(old.clone());
            }
        }
        links
    }

    /// Reads the files that were passed over, if they call one of these macros.
    fn scan_again(&self, leading: &Words) {
        let mut items = self.items.borrow_mut();
        items.impl_macros = leading.iter().map(|word| format!("{word}!")).collect();
        let scopes = items.scopes.clone();
        drop(items);
        for (id, scope) in scopes.iter_enumerated() {
            if !scope.in_prelude && scope.source.borrow().is_some() {
                self.scan(id);
            }
        }
    }

    fn search_item(&self, id: DefId) -> Vec<Missed> {
        let def = self.def(id);
        let owner = def.parent.map_or(def.clone(), |owner| self.def(owner));
        let mut conditions = self
            .scope(self.module_of(def.site.scope))
            .conditions
            .clone();
        let answers = [
            self.conditions_hold(&conditions),
            self.is_sure(def.site.scope).map(|()| true),
            self.is_usable(&owner),
            self.is_usable(&def),
        ];
        if answers.contains(&Ok(false)) {
            return Vec::new();
        }
        let doubt = answers.into_iter().find_map(Result::err);
        let missed = collect_blocks(self, id, def.own_tokens().collect(), doubt);
        conditions.extend_from_slice(&def.attributes.conditions);
        match self.is_for_tests(&conditions) {
            true => Vec::new(),
            false => missed,
        }
    }

    /// Keeps what may hold an impl, with the calls among items that were not expanded.
    fn keep_missed(&self, mut missed: Vec<Missed>, leading: &Words, meanings: &Links) {
        for scope in &self.items.borrow().scopes {
            if !scope.in_prelude && !self.is_for_tests(&scope.conditions) {
                let calls = scope.unexpanded.borrow().clone();
                missed.extend(calls.into_iter().map(|(pos, called, tokens)| Missed {
                    pos,
                    unknown: Some(called),
                    tokens,
                }));
            }
        }
        missed.retain(|it| it.unknown.as_ref().is_none_or(|it| leading.contains(it)));
        for code in missed {
            let mut found = words(code.tokens);
            found.extend(code.unknown);
            if !found.is_disjoint(leading) {
                let entry = (code.pos, reached(found, meanings));
                self.items.borrow_mut().unsearched.push(entry);
            }
        }
    }

    /// Makes it known that a module or block defines this macro.
    pub(crate) fn note_macro(&self, rules: Rc<MacroRules>) {
        let mut items = self.items.borrow_mut();
        items.macros = items.macros.with(rules);
    }

    /// Gives a block a doubt and returns it, unless the top function is there to settle it.
    pub(crate) fn cast_doubt(&self, block: ScopeId, doubt: Errors) -> Option<Errors> {
        let top = self.items.borrow().top?;
        let holds_top = self.enclosing(top).any(|id| id == block);
        (!holds_top).then(|| self.scope(block).doubt.get_or_init(|| doubt).clone())
    }

    /// It is an error if a scope is in a block that may not be there.
    pub(super) fn is_sure(&self, scope: ScopeId) -> Res<()> {
        let mut around = self.enclosing(scope);
        let doubt = around.find_map(|id| self.scope(id).doubt.get().cloned());
        doubt.map_or(Ok(()), Err)
    }
}
