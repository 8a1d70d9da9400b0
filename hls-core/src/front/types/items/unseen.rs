//! What a type's derives are, and whether another crate's macro may have given it more impls.

use proc_macro2::{TokenStream, TokenTree};

use super::resolve::{Namespace, Path};
use super::{Def, STANDARD_DERIVES};
use crate::front::ty::{Ty, TyKind};
use crate::front::types::Types;
use crate::front::types::syntax::cfg::Derive;
use crate::front::types::syntax::skim::mentions;
use crate::front::types::syntax::{Name, is_punct};

/// Other crates' derives that are known to implement only a trait that hardware never calls.
const HARMLESS: [&str; 10] = [
    "Arbitrary",
    "Debug",
    "Deserialize",
    "Display",
    "Error",
    "Format",
    "JsonSchema",
    "Pod",
    "Serialize",
    "Zeroable",
];

/// Whether a member has an attribute such as `#[partial_eq(skip)]`, which no standard derive takes.
fn has_settings_for(members: TokenStream, derive: &str) -> bool {
    let mut after_hash = false;
    members.into_iter().any(|token| {
        let is_attribute = std::mem::replace(&mut after_hash, is_punct(Some(&token), '#'));
        let TokenTree::Group(group) = token else {
            return false;
        };
        let mut parts = group.stream().into_iter();
        match (is_attribute, parts.next(), parts.next()) {
            (true, Some(word), Some(_)) => derive.ends_with(&word.to_string().replace('_', "")),
            _ => has_settings_for(group.stream(), derive),
        }
    })
}

impl Types<'_> {
    /// Where a type has the standard derive with this name, under whatever name it is imported.
    pub(crate) fn derive_of<'d>(&self, def: &'d Def, name: &str) -> Option<&'d Derive> {
        let mut derives = def.attributes.derives.iter();
        derives.find(|derive| self.standard_name(def, derive).as_deref() == Some(name))
    }

    fn standard_name(&self, def: &Def, derive: &Derive) -> Option<Name> {
        let standard = |name: &Name| STANDARD_DERIVES.contains(&&**name).then(|| name.clone());
        let (scope, first) = (def.site.scope, &derive.path[0]);
        let is_imported = |id| {
            let scope = self.scope(id);
            let names = scope.names.borrow();
            let mut entries = names.get(first).into_iter().flatten();
            entries.any(|entry| entry.import().is_some())
        };
        let written = standard(derive.name());
        // `#[macro_use] extern crate` may have put another crate's derive in its place.
        let members = || {
            let body = def.body.clone().map(TokenTree::Group);
            def.head.iter().cloned().chain(body).collect()
        };
        if let (Some(name), false) = (&written, def.site.in_prelude)
            && has_settings_for(members(), &name.to_lowercase())
        {
            return None;
        }
        // rustc lets no glob hide a standard derive.
        let is_plain = || derive.path.len() == 1 && !self.lexical(scope).any(is_imported);
        if written.is_some()
            && (def.site.in_prelude || ["core", "std"].contains(&&**first) || is_plain())
        {
            return written;
        }
        // Each standard derive has the path of its trait.
        let path = Path {
            global: false,
            segments: derive.path.clone(),
        };
        let found = self.def(self.resolve_fully(scope, &path, Namespace::Type).ok()??);
        match found.site.in_prelude {
            true => standard(&found.name),
            false => written,
        }
    }

    /// A macro that may implement anything for a type within `ty`, as an error would name it.
    pub(crate) fn unseen_impls(&self, ty: &Ty) -> Option<String> {
        let mut found = self.unseen_impls_of(ty);
        ty.kind()
            .each_part(&mut |part| found = found.take().or_else(|| self.unseen_impls(part)));
        found
    }

    /// The same for the outermost type alone.
    pub(crate) fn unseen_impls_of(&self, ty: &Ty) -> Option<String> {
        let TyKind::Adt(id, _) = ty.kind() else {
            return None;
        };
        let def = Some(self.def(*id)).filter(|def| !def.site.in_prelude)?;
        let is_unknown = |derive: &&Derive| {
            !HARMLESS.contains(&&**derive.name()) && self.standard_name(&def, derive).is_none()
        };
        if let Some(derive) = def.attributes.derives.iter().find(is_unknown) {
            let path = derive.path.join("::");
            return Some(format!("`#[derive({path})]` implements for `{}`", def.name));
        }
        self.scan_crate();
        let items = self.items.borrow();
        let mut unsearched = items.unsearched.iter();
        if let Some((pos, _)) = unsearched.find(|(_, words)| words.contains(&def.name)) {
            let place = self.loaded.borrow().sources.place(*pos);
            return Some(format!("the code at {place} implements for `{}`", def.name));
        }
        items.scopes.iter().find_map(|scope| {
            let calls = scope.unexpanded.borrow();
            let (_, called, _) = calls.iter().find(|(_, called, input)| {
                !called.contains("assert") && mentions(input.clone(), &def.name)
            })?;
            Some(format!("`{called}!` implements for `{}`", def.name))
        })
    }

    /// Whether a macro that is not expanded seems to give this type a function with this name.
    pub(crate) fn may_have_unseen(&self, ty: &Ty, word: &str) -> bool {
        let TyKind::Adt(id, _) = ty.kind() else {
            return false;
        };
        let (items, wanted) = (self.items.borrow(), ["fn", word, &self.def(*id).name]);
        let mut unsearched = items.unsearched.iter();
        unsearched.any(|(_, words)| wanted.iter().all(|it| words.contains(*it)))
            || items.scopes.iter().any(|scope| {
                let calls = scope.unexpanded.borrow();
                let mut inputs = calls.iter().map(|(.., input)| input);
                inputs.any(|input| wanted.iter().all(|it| mentions(input.clone(), it)))
            })
    }
}
