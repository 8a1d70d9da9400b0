//! Which traits are in scope, and which files of the prelude a method call needs.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::resolve::Namespace;
use super::{Kind, ScopeId};
use crate::front::prelude::{self, Primitive};
use crate::front::ty::DefId;
use crate::front::types::Types;
use crate::front::types::syntax::Name;

/// The modules of the traits that are in scope everywhere.
const STANDARD_TRAITS: [&str; 7] = [
    "clone",
    "cmp",
    "convert",
    "default",
    "iter::iterator",
    "iter::traits",
    "iter::collect",
];

impl Types<'_> {
    /// Whether the methods of a trait can be called in `scope`.
    pub(crate) fn is_trait_in_scope(&self, scope: ScopeId, wanted: DefId) -> bool {
        let def = self.def(wanted);
        let standard = || self.child(self.lang("prelude")?, &def.name, Namespace::Type, scope);
        def.site.in_prelude && standard() == Ok(Some(wanted))
            || self.inherent_traits().contains(&wanted)
            || self
                .lexical(scope)
                .any(|id| self.traits_of(id).contains(&wanted))
    }

    /// The traits that stand for the inherent impls of `fixed`, once that crate has been named.
    /// Asking for them reads their files.
    pub(crate) fn inherent_traits(&self) -> Rc<[DefId]> {
        let root = self.items.borrow().builtin.get("fixed").copied();
        let module = root.and_then(|root| {
            let from = self.def(root).site.scope;
            self.child(root, "inherent", Namespace::Type, from).ok()?
        });
        match module.map(|module| self.def(module).kind.clone()) {
            Some(Kind::Mod(scope)) => self.traits_of(scope),
            _ => Rc::default(),
        }
    }

    /// Reads the prelude's files whose traits may give `scope` a member with this name.
    pub(crate) fn load_traits(&self, scope: ScopeId, member: &str) {
        self.inherent_traits();
        STANDARD_TRAITS
            .iter()
            .for_each(|module| self.load_module(module, member));
        if !self.scope(scope).in_prelude {
            self.lexical(scope).for_each(|id| drop(self.traits_of(id)));
        }
    }

    /// The same for the inherent impls of a built-in type.
    pub(crate) fn load_inherent(&self, primitive: Primitive, member: &str) {
        prelude::primitive_modules(primitive)
            .iter()
            .for_each(|module| self.load_module(module, member));
    }

    fn load_module(&self, module: &'static str, member: &str) {
        let mut items = self.items.borrow_mut();
        let declared = items
            .declared_in
            .entry(module)
            .or_insert_with(|| declared_words(module));
        let is_needed = declared.contains(member);
        drop(items);
        if is_needed
            && let Ok(def) = self.lang(module)
            && let Kind::Mod(scope) = self.def(def).kind
        {
            let _ = self.collected(scope);
        }
    }

    fn traits_of(&self, id: ScopeId) -> Rc<[DefId]> {
        let scope = self.scope(id);
        if let Some(known) = scope.traits.get() {
            return known.clone();
        }
        let mut traits = Vec::new();
        self.gather_traits(id, id, &mut vec![id], &mut traits);
        let traits = traits.into_iter().map(|(_, def)| def);
        scope.traits.get_or_init(|| traits.collect()).clone()
    }

    fn gather_traits(
        &self,
        id: ScopeId,
        from: ScopeId,
        seen: &mut Vec<ScopeId>,
        traits: &mut Vec<(Name, DefId)>,
    ) {
        let Ok(scope) = self.collected(id) else {
            return;
        };
        let is_wanted =
            |name: &str| name == "_" || name.starts_with(char::is_uppercase) || !scope.in_prelude;
        let mut named: Vec<_> = scope
            .names
            .borrow()
            .iter()
            .map(|(name, list)| (name.clone(), list.clone()))
            .collect();
        named.sort_by(|a, b| a.0.cmp(&b.0));
        for (name, entry) in named
            .iter()
            .filter(|(name, _)| is_wanted(name))
            .flat_map(|(name, list)| list.iter().map(move |entry| (name, entry)))
        {
            if self.is_visible(entry.visibility, from)
                && let Ok(Some(def)) = self.follow(id, entry, Namespace::Type)
                && matches!(self.def(def).kind, Kind::Trait)
            {
                traits.push((name.clone(), def));
            }
        }
        let (own, visited) = (traits.len(), seen.len());
        let globs = scope.globs.borrow().clone();
        for glob in globs
            .iter()
            .filter(|glob| self.is_visible(glob.visibility, from))
        {
            if let Some(def) = glob
                .import()
                .and_then(|import| self.glob_source(id, import))
                && self.conditions_hold(&glob.conditions) == Ok(true)
                && let Kind::Mod(module) = self.def(def).kind
                && !seen.contains(&module)
            {
                seen.push(module);
                self.gather_traits(module, self.around_both(id, from), seen, traits);
            }
        }
        let is_hidden = |(name, _): &mut (Name, DefId)| {
            let entries = named.iter().filter(|(own, _)| own == name && &**own != "_");
            let mut entries = entries.flat_map(|(_, list)| list);
            entries.any(|entry| matches!(self.follow(id, entry, Namespace::Type), Ok(Some(_))))
        };
        // Another glob may still bring in a trait that a name of this scope hides.
        if traits.extract_if(own.., is_hidden).count() > 0 {
            seen.truncate(visited);
        }
    }
}

/// The names of the functions and consts in a module of `core`, found without lexing it.
fn declared_words(module: &str) -> FxHashSet<&'static str> {
    let path = format!("core/{}", module.replace("::", "/"));
    let text = prelude::file(&format!("{path}.rs")).or(prelude::file(&format!("{path}/mod.rs")));
    let words = text.unwrap_or_default().lines().filter_map(|line| {
        let line = line.trim_ascii_start();
        let line = line.strip_prefix("pub ").unwrap_or(line);
        let rest = line
            .strip_prefix("fn ")
            .or_else(|| line.strip_prefix("const fn "))
            .or_else(|| line.strip_prefix("const "))?;
        rest.split(['(', '<', ':']).next()
    });
    words.collect()
}
