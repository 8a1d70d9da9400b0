//! Finds the macro that a call names, and expands it within the limits.

use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};

use super::resolve::{Namespace, Path};
use super::{Kind, ScopeId, Site};
use crate::diagnostic::Pos;
use crate::front::types::syntax::macro_rules::{Failure, MacroRules, Macros};
use crate::front::types::syntax::source::{directory, join};
use crate::front::types::syntax::{MARK, marked_name};
use crate::front::types::{Res, Types, errors, limits};

/// One call of a user's macro.
#[derive(Clone)]
pub struct Expansion {
    pub rules: Rc<MacroRules>,
    /// Of the outermost call that led to it.
    origin: Pos,
}

impl Types<'_> {
    /// The expansion that wrote the identifiers with this mark.
    pub(crate) fn expansion(&self, mark: &str) -> Option<Expansion> {
        let mark: usize = mark.parse().ok()?;
        self.items.borrow().expansions.get(mark).cloned()
    }

    /// Where a word is, or if a macro wrote it, where the user called the outermost macro.
    pub(crate) fn origin(&self, word: &Ident) -> Pos {
        let marked = marked_name(word);
        let expansion = marked
            .rsplit_once(MARK)
            .and_then(|(_, mark)| self.expansion(mark));
        expansion.map_or_else(|| self.pos(word.span()), |it| it.origin)
    }

    /// The `macro_rules!` macro that a call names, if it is one of the user's.
    pub(crate) fn find_macro(&self, site: &Site, path: &Path) -> Option<Rc<MacroRules>> {
        let last = path.segments.last()?;
        if path.segments.len() == 1
            && let Some(found) = self.latest_macro(&site.macros, last)
        {
            return Some(found);
        }
        if site.in_prelude || ["core", "std", "alloc"].contains(&&*path.segments[0]) {
            return None;
        }
        match self
            .resolve_fully(site.scope, path, Namespace::Macro)
            .map(|def| self.def(def?).kind.clone().into())
        {
            Ok(Some(Kind::Macro(found))) => Some(found),
            _ => None,
        }
    }

    /// Whether `use .. as name` may give this name to another macro.
    pub(crate) fn is_renamed(&self, scope: ScopeId, name: &str) -> bool {
        self.lexical(scope).any(|id| {
            let entries = self.scope(id).names.borrow().get(name).cloned();
            entries.iter().flatten().any(|entry| {
                let last = entry.import().and_then(|it| it.path.segments.last());
                last.is_some_and(|last| **last != *name)
                    && !matches!(self.follow(id, entry, Namespace::Macro), Ok(None))
            })
        })
    }

    pub(super) fn latest_macro(&self, macros: &Macros, name: &str) -> Option<Rc<MacroRules>> {
        let is_there =
            |rules: &&Rc<MacroRules>| self.conditions_hold(&rules.conditions) != Ok(false);
        macros.named(name).find(is_there).cloned()
    }

    fn included_path(&self, input: &TokenStream, pos: Pos) -> Option<String> {
        let relative = syn::parse2::<syn::LitStr>(input.clone()).ok()?;
        let path = join(
            directory(&self.loaded.borrow().sources.files[pos.file].name),
            &relative.value(),
        );
        Some(self.files.name(path))
    }

    /// The content of the file that `include_bytes!` or `include_str!` names.
    pub(crate) fn include_data(&self, called: &Ident, input: &TokenStream) -> Res<Vec<u8>> {
        let pos = self.origin(called);
        let path = self.included_path(input, pos);
        match path.and_then(|path| self.files.bytes(&path)) {
            Some(bytes) if bytes.len() <= limits::INCLUDED_BYTES => Ok(bytes),
            Some(_) => Err(errors::refused(
                pos,
                format!(
                    "this file has more than the limit of {} bytes",
                    limits::INCLUDED_BYTES
                ),
                "pass the data in as a `&[u8; N]` argument",
            )),
            None => Err(errors::refused(
                pos,
                "this included file can't be read",
                "name a file of the package with a plain string, or write the data out as a const",
            )),
        }
    }

    /// The tokens of the file that `include!` names.
    pub(crate) fn include(
        &self,
        called: &Ident,
        input: &TokenStream,
        depth: usize,
    ) -> Res<TokenStream> {
        let pos = self.origin(called);
        let refusal = || {
            let remedy =
                "name a source file of the package with a plain string, or make it a module";
            errors::refused(pos, "the file of this `include!` can't be read", remedy)
        };
        let path = self.included_path(input, pos).ok_or_else(refusal)?;
        let file = self.read(&path).ok_or_else(refusal)?;
        // Files that include each other must not take the stack, nor time without end.
        let cost = self.loaded.borrow().sources.files[file].text.len() / 4 + 64;
        let left = self.macro_budget.get().checked_sub(cost);
        self.macro_budget.set(
            left.filter(|_| depth < limits::MACRO_DEPTH)
                .ok_or_else(refusal)?,
        );
        self.lex(file)
    }

    pub(crate) fn expand(
        &self,
        rules: &Rc<MacroRules>,
        called: &Ident,
        input: &TokenStream,
        depth: usize,
    ) -> Res<TokenStream> {
        let pos = self.pos(called.span());
        self.conditions_hold(&rules.conditions)?;
        let too_large = || {
            let (name, depth, tokens) = (&rules.name, limits::MACRO_DEPTH, limits::MACRO_TOKENS);
            let cause = format!(
                "`{name}!` goes past the limit of {depth} macros deep or {tokens} tokens in all"
            );
            errors::refused(pos, cause, "use a loop or a function in its place")
        };
        if depth >= limits::MACRO_DEPTH {
            self.macro_budget.set(0);
            return Err(too_large());
        }
        let expansion = Expansion {
            rules: rules.clone(),
            origin: self.origin(called),
        };
        let mark = self.items.borrow().expansions.len();
        self.items.borrow_mut().expansions.push(expansion);
        rules
            .expand(input, mark, &self.macro_budget, &self.seals)
            .map_err(|failure| match failure {
                Failure::NoMatch => {
                    errors::invalid(pos, format!("no rule of `{}!` fits this call", rules.name))
                }
                Failure::TooLarge => too_large(),
            })
    }
}
