//! Says which item a path names. Where that is in doubt, the answer is an error.

use std::rc::Rc;

use proc_macro2::TokenTree;

use super::{Def, Entry, Import, Kind, ScopeId, Site, Target, Visibility};
use crate::diagnostic::Pos;
use crate::front::ty::{DefId, IntTy, Ty, TyKind};
use crate::front::types::syntax::macro_rules::{MacroRules, Macros};
use crate::front::types::syntax::skim::mentions;
use crate::front::types::syntax::{Name, is_punct, name, segments};
use crate::front::types::{Errors, Res, Types, errors};

const PRELUDE_CRATES: [&str; 4] = ["core", "hls_runtime", "fixed", "arbitrary_int"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

#[derive(Clone, Default)]
pub struct Path {
    /// It starts with `::`.
    pub global: bool,
    pub segments: Vec<Name>,
}

impl Path {
    pub fn of(path: &syn::Path) -> Self {
        Self {
            global: path.leading_colon.is_some(),
            segments: segments(path),
        }
    }

    /// With the words among `tokens` appended.
    pub fn extended(&self, tokens: &[TokenTree]) -> Self {
        let mut path = self.clone();
        path.global |= path.segments.is_empty() && is_punct(tokens.first(), ':');
        for token in tokens {
            if let TokenTree::Ident(word) = token {
                path.segments.push(name(word));
            }
        }
        path
    }
}

impl Types<'_> {
    /// The scope and those around it, innermost first.
    pub(super) fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&id| self.scope(id).parent)
    }

    pub(super) fn module_of(&self, scope: ScopeId) -> ScopeId {
        self.enclosing(scope)
            .find(|&id| self.scope(id).module.is_some())
            .unwrap_or(scope)
    }

    /// The scopes whose names are seen from `scope`: its blocks and their module.
    pub(super) fn lexical(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&id| {
            let scope = self.scope(id);
            scope.parent.filter(|_| scope.module.is_none())
        })
    }

    pub(crate) fn is_visible(&self, visibility: Visibility, from: ScopeId) -> bool {
        visibility.is_none_or(|limit| self.enclosing(from).any(|id| id == limit))
    }

    /// An item of the prelude's `core`, such as `ops::Add`.
    pub(crate) fn lang(&self, path: &'static str) -> Res<DefId> {
        if let Some(&def) = self.items.borrow().lang.get(path) {
            return Ok(def);
        }
        let segments = std::iter::once("core")
            .chain(path.split("::"))
            .map(Name::from)
            .collect();
        let (def, _) = self.resolve(
            self.crate_root(Some("core")),
            &Path {
                global: true,
                segments,
            },
            Namespace::Type,
        )?;
        self.items.borrow_mut().lang.insert(path, def);
        Ok(def)
    }

    /// Follows a path through modules. Gives the item reached and the number of segments taken.
    pub(crate) fn resolve(
        &self,
        scope: ScopeId,
        path: &Path,
        namespace: Namespace,
    ) -> Res<(DefId, usize)> {
        self.try_resolve(scope, path, namespace)?
            .ok_or_else(|| self.unresolved(scope, path))
    }

    /// Follows a whole path, which may end in a variant. `None` if only the last segment is missing.
    pub(crate) fn resolve_fully(
        &self,
        scope: ScopeId,
        path: &Path,
        namespace: Namespace,
    ) -> Res<Option<DefId>> {
        match self.try_resolve(scope, path, namespace)? {
            Some((def, taken)) if taken < path.segments.len() => {
                self.child(def, &path.segments[taken], namespace, scope)
            }
            found => Ok(found.map(|(def, _)| def)),
        }
    }

    fn try_resolve(
        &self,
        scope: ScopeId,
        path: &Path,
        namespace: Namespace,
    ) -> Res<Option<(DefId, usize)>> {
        let mut current: Option<DefId> = None;
        for (at, segment) in path.segments.iter().enumerate() {
            let is_last = at + 1 == path.segments.len();
            let namespace = if is_last { namespace } else { Namespace::Type };
            let next = match current {
                None if path.global => self.outside(segment, namespace),
                None => self.first_segment(scope, segment, namespace)?,
                Some(def) => match self.def(def).kind {
                    Kind::Mod(module) if &**segment == "super" => self.super_module(module),
                    Kind::Mod(_) => self.child(def, segment, namespace, scope)?,
                    _ => return Ok(Some((def, at))),
                },
            };
            // After `use std::f64`, `f64::from` still means the type's function.
            if next.is_none()
                && at > 0
                && let Some(primitive) = self.primitive(&path.segments[at - 1])
            {
                return Ok(Some((primitive, at)));
            }
            if next.is_none() && !is_last {
                return Err(self.unresolved(scope, path));
            }
            current = next;
        }
        Ok(current.map(|def| (def, path.segments.len())))
    }

    fn first_segment(
        &self,
        scope: ScopeId,
        name: &str,
        namespace: Namespace,
    ) -> Res<Option<DefId>> {
        match name {
            "self" | "super" | "crate" if namespace != Namespace::Type => return Ok(None),
            "self" => return Ok(Some(self.module_def(self.module_of(scope)))),
            "super" => return Ok(self.super_module(self.module_of(scope))),
            "crate" => {
                return Ok(self
                    .enclosing(scope)
                    .last()
                    .map(|root| self.module_def(root)));
            }
            _ => {}
        }
        for id in self.lexical(scope) {
            if let Some(def) = self.lookup(id, name, namespace, scope)? {
                return Ok(Some(def));
            }
        }
        if namespace == Namespace::Macro {
            return Ok(None);
        }
        if let Some(def) = self.outside(name, namespace) {
            return Ok(Some(def));
        }
        self.child(self.lang("prelude")?, name, namespace, scope)
    }

    /// A crate or a primitive type.
    fn outside(&self, name: &str, namespace: Namespace) -> Option<DefId> {
        let name = if name == "std" { "core" } else { name };
        match namespace {
            Namespace::Type if PRELUDE_CRATES.contains(&name) => Some(self.crate_def(Some(name))),
            Namespace::Type => self.primitive(name),
            _ => None,
        }
    }

    pub(super) fn primitive(&self, name: &str) -> Option<DefId> {
        let ty = primitive_type(name)?;
        if let Some(&def) = self.items.borrow().builtin.get(name) {
            return Some(def);
        }
        let def = self.add_def(Def::new(
            name.into(),
            Kind::Primitive(ty),
            self.prelude_site(),
        ));
        self.items.borrow_mut().builtin.insert(name.into(), def);
        Some(def)
    }

    pub(super) fn prelude_site(&self) -> Site {
        Site {
            scope: self.crate_root(Some("core")),
            macros: Macros::default(),
            in_prelude: true,
        }
    }

    fn module_def(&self, module: ScopeId) -> DefId {
        let scope = self.scope(module);
        let site = Site {
            scope: module,
            macros: Macros::default(),
            in_prelude: scope.in_prelude,
        };
        self.add_def(Def::new(
            scope.module.clone().unwrap_or_default(),
            Kind::Mod(module),
            site,
        ))
    }

    fn super_module(&self, module: ScopeId) -> Option<DefId> {
        Some(self.module_def(self.module_of(self.scope(module).parent?)))
    }

    /// A name in a module or an enum.
    pub(super) fn child(
        &self,
        parent: DefId,
        name: &str,
        namespace: Namespace,
        from: ScopeId,
    ) -> Res<Option<DefId>> {
        match self.def(parent).kind {
            Kind::Mod(module) => match self.lookup(module, name, namespace, from)? {
                None if self.scope(module).in_prelude && self.scope(module).parent.is_none() => {
                    Ok(self
                        .primitive(name)
                        .filter(|_| namespace == Namespace::Type))
                }
                found => Ok(found),
            },
            Kind::Enum if namespace != Namespace::Macro => self.member(parent, name, false),
            _ => Ok(None),
        }
    }

    /// A name in one scope, as code in `from` sees it.
    pub(crate) fn lookup(
        &self,
        id: ScopeId,
        name: &str,
        namespace: Namespace,
        from: ScopeId,
    ) -> Res<Option<DefId>> {
        let scope = self.collected(id)?;
        let entries = scope.names.borrow().get(name).cloned().unwrap_or_default();
        for entry in entries {
            if let Some(def) = self.follow(id, &entry, namespace)?
                && (namespace != Namespace::Value || !self.is_private_constructor(def, from))
            {
                let is_visible = scope.in_prelude || self.is_visible(entry.visibility, from);
                return Ok(is_visible.then_some(def));
            }
        }
        if namespace == Namespace::Macro && scope.parent.is_none() && !scope.in_prelude {
            self.scan_crate();
            let exported = self.latest_macro(&self.items.borrow().exported_macros, name);
            if let Some(rules) = exported {
                return Ok(Some(self.macro_def(rules)));
            }
        }
        let unexpanded = scope.unexpanded.borrow().clone();
        let declares = |tokens| namespace != Namespace::Macro && declares(tokens, name);
        if let Some((pos, called, _)) = unexpanded.iter().find(|(.., tokens)| declares(tokens)) {
            return Err(errors::unknown_macro(*pos, called));
        }
        self.through_globs(id, name, namespace, from)
    }

    fn through_globs(
        &self,
        id: ScopeId,
        name: &str,
        namespace: Namespace,
        from: ScopeId,
    ) -> Res<Option<DefId>> {
        let globs = self.scope(id).globs.borrow().clone();
        let mut found = None;
        for glob in globs
            .iter()
            .filter(|glob| self.is_visible(glob.visibility, from))
        {
            let Target::Import(import) = &glob.target else {
                continue;
            };
            let Some(parent) = self.glob_source(id, import) else {
                continue;
            };
            if !self.scope(id).in_prelude && self.is_helper(parent, name) {
                continue;
            }
            let from = self.around_both(id, from);
            let next = self.guarded(import, || self.child(parent, name, namespace, from))?;
            let Some(next) = next else { continue };
            if !self.conditions_hold(&glob.conditions)? {
                continue;
            }
            let is_item = |def| !matches!(self.def(def).kind, Kind::Mod(_) | Kind::Macro(_));
            if found
                .replace(next)
                .is_some_and(|earlier| earlier != next && is_item(next))
            {
                return Err(errors::invalid(
                    Pos::default(),
                    format!("two glob imports bring in `{name}`"),
                ));
            }
        }
        Ok(found)
    }

    /// The innermost scope that holds both. A glob of `importer` passes on to `from` what both of
    /// them see, which is what that scope sees.
    pub(super) fn around_both(&self, importer: ScopeId, from: ScopeId) -> ScopeId {
        let mut outer = self.enclosing(importer);
        outer
            .find(|&id| self.is_visible(Some(id), from))
            .unwrap_or(importer)
    }

    /// Whether a name in a module of the prelude is not in the real module: it is not `pub`.
    fn is_helper(&self, module: DefId, name: &str) -> bool {
        let Kind::Mod(module) = self.def(module).kind else {
            return false;
        };
        let is_private = |entry: &Rc<Entry>| entry.visibility.is_some();
        self.collected(module).is_ok_and(|scope| {
            let names = scope.names.borrow();
            scope.in_prelude
                && names
                    .get(name)
                    .is_some_and(|all| all.iter().all(is_private))
        })
    }

    /// The module or enum that a glob import of `scope` reads, if it is known.
    pub(super) fn glob_source(&self, scope: ScopeId, import: &Import) -> Option<DefId> {
        let globs = self.scope(scope).globs.borrow().clone();
        // One glob may bring in the module of another, so they are tried until none is new.
        let mut is_due = !import.sought.get();
        let imports = || globs.iter().filter_map(|glob| glob.import());
        imports().for_each(|import| import.sought.set(true));
        while std::mem::take(&mut is_due) {
            for import in imports().filter(|import| import.source.get().is_none()) {
                if let Ok(Some(found)) = self.resolve_fully(scope, &import.path, Namespace::Type) {
                    is_due = import.source.set(found).is_ok();
                }
            }
        }
        import.source.get().copied()
    }

    fn guarded(
        &self,
        import: &Import,
        step: impl FnOnce() -> Res<Option<DefId>>,
    ) -> Res<Option<DefId>> {
        if import.resolving.replace(true) {
            return Ok(None);
        }
        let found = self.nested(Pos::default(), step);
        import.resolving.set(false);
        found
    }

    pub(super) fn follow(
        &self,
        scope: ScopeId,
        entry: &Entry,
        namespace: Namespace,
    ) -> Res<Option<DefId>> {
        let import = match &entry.target {
            Target::Import(import) if import.is_type_only && namespace != Namespace::Type => {
                return Ok(None);
            }
            Target::Import(import) => import,
            Target::Def(id) => {
                let def = self.def(*id);
                return Ok((is_in(&def, namespace) && self.is_usable(&def)?).then_some(*id));
            }
        };
        let found = self.guarded(import, || {
            let path = &import.path;
            let textual = self
                .latest_macro(&import.macros, &path.segments[0])
                .filter(|_| path.segments.len() == 1);
            if namespace == Namespace::Macro
                && let Some(rules) = textual
            {
                return Ok(Some(self.macro_def(rules)));
            }
            let found = self.resolve_fully(scope, path, namespace)?;
            let is_missing = |other| self.resolve_fully(scope, path, other) == Ok(None);
            let nowhere = || {
                [Namespace::Type, Namespace::Value, Namespace::Macro]
                    .into_iter()
                    .all(is_missing)
            };
            if found.is_none() && textual.is_none() && nowhere() {
                return Err(self.unresolved(scope, path));
            }
            Ok(found)
        });
        match found {
            Ok(None) => Ok(None),
            _ if !self.conditions_hold(&entry.conditions)? => Ok(None),
            _ => found,
        }
    }

    fn macro_def(&self, rules: Rc<MacroRules>) -> DefId {
        self.add_def(Def::new(
            rules.name.clone(),
            Kind::Macro(rules),
            self.prelude_site(),
        ))
    }

    /// Whether an attribute's path names `#[hls]`.
    pub(super) fn is_hls(&self, scope: ScopeId, path: &[Name]) -> bool {
        let Some(last) = path.last() else {
            return false;
        };
        let renames = |entry: &Rc<Entry>| match &entry.target {
            Target::Import(import) => import
                .path
                .segments
                .last()
                .is_some_and(|last| &**last == "hls"),
            Target::Def(_) => false,
        };
        let imports = |id| {
            self.scope(id)
                .names
                .borrow()
                .get(last)
                .is_some_and(|list| list.iter().any(renames))
        };
        &**last == "hls" || self.enclosing(scope).any(imports)
    }

    /// A macro or glob import that may bring unknown names into `scope`.
    pub(crate) fn unknown_names(&self, scope: ScopeId) -> Option<String> {
        self.lexical(scope).find_map(|id| {
            let scope = self.scope(id);
            if scope.is_standalone {
                return Some("the code around this function".to_owned());
            }
            let globs = scope.globs.borrow().clone();
            let glob = globs.iter().find_map(|glob| match &glob.target {
                Target::Import(import) if self.glob_source(id, import).is_none() => {
                    Some(format!("`use {}::*`", import.path.segments.join("::")))
                }
                _ => None,
            });
            glob.or_else(|| {
                scope
                    .unexpanded
                    .borrow()
                    .first()
                    .map(|(_, name, _)| format!("the macro `{name}!`"))
            })
        })
    }

    fn unresolved(&self, scope: ScopeId, path: &Path) -> Errors {
        let pos = Pos::default();
        let text = path.segments.join("::");
        let first = &*path.segments[0];
        let is_known = first == "std"
            || self
                .first_segment(scope, first, Namespace::Type)
                .is_ok_and(|def| def.is_some());
        let named = match first {
            "std" | "core" => path.segments.get(1).map_or("", |module| module),
            _ if is_known => "",
            _ => first,
        };
        let item = path
            .segments
            .get(2)
            .filter(|_| ["cell", "mem"].contains(&named));
        if let Some(found) = errors::standard_name(pos, item.map_or(named, |it| it), &text) {
            return found;
        }
        let remedy = "use code from this crate, or what docs/language.md lists of `core`, `fixed` and `arbitrary-int`";
        if first == "std" || PRELUDE_CRATES.contains(&first) {
            return errors::refused(
                pos,
                format!("`{text}` is not supported in hardware"),
                remedy,
            );
        }
        if let Some(source) = self.unknown_names(scope) {
            let cause = format!(
                "`{text}` is not found; it may come from {source}, whose source is not known"
            );
            return errors::refused(pos, cause, remedy);
        }
        let is_crate =
            !is_known && path.segments.len() > 1 && first.starts_with(char::is_lowercase);
        let mut found = errors::invalid(pos, format!("`{text}` is not found"));
        if is_crate {
            found[0].message = format!(
                "`{first}` is no module of this crate, and other crates' source is not known"
            );
            found[0].remedy = remedy.to_owned();
        }
        found
    }
}

fn is_in(def: &Def, namespace: Namespace) -> bool {
    match def.kind {
        Kind::Fn | Kind::Const | Kind::Static => namespace == Namespace::Value,
        Kind::Struct if namespace == Namespace::Value => def.body.is_none(),
        _ => namespace == Namespace::Type,
    }
}

/// Whether the input of an unknown macro looks as if it declares `name`.
fn declares(tokens: &proc_macro2::TokenStream, name: &str) -> bool {
    let is_standard = ["Option", "Some", "None", "Result", "Ok", "Err"].contains(&name);
    let has_items = || {
        ["fn", "const", "static", "struct", "enum", "type"]
            .iter()
            .any(|word| mentions(tokens.clone(), word))
    };
    match name.starts_with(char::is_uppercase) {
        true => !is_standard && mentions(tokens.clone(), name) && has_items(),
        false => tokens.to_string().contains(&format!("fn {name} ")),
    }
}

pub fn primitive_type(name: &str) -> Option<Ty> {
    Some(Ty::new(match name {
        "bool" => TyKind::Bool,
        "char" => TyKind::Char,
        "str" => TyKind::Str,
        "f32" => TyKind::Float(32),
        "f64" => TyKind::Float(64),
        _ if !name.starts_with(['u', 'i']) => return None,
        _ => TyKind::Int(IntTy::ALL.iter().find(|(known, _)| *known == name)?.1),
    }))
}
