//! Finds the function with the attribute, and names items as its scope sees them.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::collect::{Source, Text};
use super::resolve::{Namespace, Path};
use super::{Def, Kind, ScopeId, Site};
use crate::diagnostic::Pos;
use crate::front::prelude;
use crate::front::tree::Instance;
use crate::front::ty::{DefId, Ty, TyKind};
use crate::front::types::syntax::skim::mentions;
use crate::front::types::syntax::{Name, attribute, without_marks};
use crate::front::types::{Res, Top, Types, errors};

/// A function with the right name, and the names of what encloses it.
type Found = (DefId, Vec<String>);

impl Types<'_> {
    /// Finds the function that the request names.
    pub fn top(&self) -> Res<Top> {
        let (id, path) = self.find_top()?;
        let def = self.def(id);
        self.items.borrow_mut().top = Some(def.site.scope);
        for scope in self.enclosing(def.site.scope) {
            let scope = self.scope(scope);
            for condition in scope.conditions.iter().chain(&def.attributes.conditions) {
                self.assume(&condition.predicate, true);
            }
        }
        self.is_usable(&def)?;
        let attribute = def.attributes.foreign.first();
        let pos = attribute.map_or(def.pos, |attribute| attribute.pos);
        let arguments = match &self.request.arguments {
            Some(text) => text
                .parse()
                .map_err(|_| errors::invalid(pos, "the options can't be read"))?,
            None => attribute
                .map(|attribute| attribute.arguments.clone())
                .unwrap_or_default(),
        };
        let options = attribute::options(arguments, pos)?;
        if !self.generics(id)?.params.is_empty() {
            let remedy =
                "put `#[hls]` on a function without generic parameters that calls this one";
            return Err(errors::refused(
                def.pos,
                "a generic function is not one piece of hardware",
                remedy,
            ));
        }
        Ok(Top {
            instance: Instance::item(id, [].into()),
            options,
            path,
            pos,
        })
    }

    pub(crate) fn find_top(&self) -> Res<Found> {
        let root = self.crate_root(None);
        let loaded = self.collected(root);
        for everywhere in [false, true] {
            let mut found = Vec::new();
            self.search(root, everywhere, &mut Vec::new(), &mut found);
            // One that a macro wrote has its attribute and its name in different places.
            found.retain(|(def, _)| {
                let def = self.def(*def);
                self.is_at_place(&def) || self.is_marked_at_place(&def)
            });
            if let Some(only) = self.single(found)? {
                return Ok(only);
            }
        }
        if self.request.item.is_none() {
            loaded?;
        }
        self.standalone()
    }

    /// Macros, and files that are a module twice, can give several functions one place.
    fn single(&self, mut found: Vec<Found>) -> Res<Option<Found>> {
        let Some((first, _)) = found.get(1).filter(|_| self.request.place.is_some()) else {
            return Ok(found.into_iter().next());
        };
        let pos = self.def(*first).pos;
        let squeezed = |text: &str| without_marks(text).split_whitespace().collect::<String>();
        let item = squeezed(self.request.item.as_deref().unwrap_or_default());
        found.retain(|(def, _)| {
            let def = self.def(*def);
            let tokens = def
                .head
                .iter()
                .cloned()
                .chain(def.body.clone().map(Into::into));
            item.ends_with(&squeezed(&tokens.collect::<TokenStream>().to_string()))
        });
        if found.len() == 1 {
            return Ok(found.pop());
        }
        let cause = format!(
            "this `#[hls]` makes several functions named `{}`, which can't be told apart",
            self.request.name
        );
        Err(errors::refused(pos, cause, "give each a name of its own"))
    }

    fn is_marked_at_place(&self, def: &Def) -> bool {
        let Some((file, line)) = &self.request.place else {
            return false;
        };
        def.attributes.foreign.iter().any(|attribute| {
            attribute.pos.line == *line && self.read(file) == Some(attribute.pos.file)
        })
    }

    fn is_at_place(&self, def: &Def) -> bool {
        match &self.request.place {
            None => {
                def.attributes
                    .foreign
                    .iter()
                    .any(|attribute| self.is_hls(def.site.scope, &attribute.path))
                    || self.scope(def.site.scope).parent.is_none()
            }
            Some((file, line)) => {
                self.read(file) == Some(def.pos.file)
                    && (def.first_line..=def.pos.line).contains(line)
            }
        }
    }

    /// Without `everywhere`, only modules whose files may lead to the requested one are read.
    fn search(
        &self,
        id: ScopeId,
        everywhere: bool,
        path: &mut Vec<String>,
        found: &mut Vec<Found>,
    ) {
        let is_elsewhere = match (&*self.scope(id).source.borrow(), &self.request.place) {
            (
                Some(Source {
                    text: Text::Files(paths),
                    directory,
                    ..
                }),
                Some((file, _)),
            ) => !paths.contains(file) && !file.starts_with(&format!("{directory}/")),
            _ => false,
        };
        if is_elsewhere && !everywhere {
            return;
        }
        let Ok(scope) = self.collected(id) else {
            return;
        };
        let functions = scope.functions.borrow().clone();
        for function in functions {
            let def = self.def(function);
            if *def.name == *self.request.name.trim_start_matches("r#") {
                found.push((function, path.clone()));
                if self.is_at_place(&def) {
                    continue;
                }
            }
            if let Some(body) = def
                .body
                .as_ref()
                .filter(|body| self.may_enclose(body, everywhere))
            {
                path.push(def.name.to_string());
                self.search_block(body, &def.site, path, found);
                path.pop();
            }
        }
        let modules = scope.modules.borrow().clone();
        for module in modules {
            path.push(
                self.scope(module)
                    .module
                    .as_deref()
                    .unwrap_or_default()
                    .to_owned(),
            );
            self.search(module, everywhere, path, found);
            path.pop();
        }
    }

    fn may_enclose(&self, block: &Group, everywhere: bool) -> bool {
        let Some((file, line)) = &self.request.place else {
            return everywhere && mentions(block.stream(), &self.request.name);
        };
        let (start, end) = (self.pos(block.span_open()), self.pos(block.span_close()));
        (start.line..=end.line).contains(line) && self.read(file) == Some(start.file)
    }

    fn search_block(
        &self,
        block: &Group,
        site: &Site,
        path: &mut Vec<String>,
        found: &mut Vec<Found>,
    ) {
        let mut site = site.clone();
        if block.delimiter() == Delimiter::Brace {
            let Ok(scope) = self.skimmed_scope(&site, block) else {
                return;
            };
            site.scope = scope;
            let before = found.len();
            let _ = self.nested(Pos::default(), || {
                self.search(scope, true, path, found);
                Ok(())
            });
            if found.len() > before {
                return;
            }
        }
        for token in block.stream() {
            if let TokenTree::Group(inner) = token
                && self.may_enclose(&inner, true)
            {
                let _ = self.nested(Pos::default(), || {
                    self.search_block(&inner, &site, path, found);
                    Ok(())
                });
            }
        }
    }

    /// The function as the macro received it, when no file has it. It sees no other items.
    fn standalone(&self) -> Res<Found> {
        let missing = || {
            let cause = format!(
                "the function `{}` is not found in the crate's source files",
                self.request.name
            );
            errors::refused(
                Pos::default(),
                cause,
                "make it a free function, written out in a module of the crate",
            )
        };
        let text = self.request.item.as_ref().ok_or_else(missing)?;
        let tokens = self.lex(self.add_file(&format!("{}.rs", self.request.name), text))?;
        let source = Source {
            text: Text::Tokens(tokens),
            directory: String::new(),
            macros: Default::default(),
            pos: Pos::default(),
        };
        let scope = super::Scope {
            module: Some("crate".into()),
            is_standalone: true,
            source: Some(source).into(),
            ..Default::default()
        };
        let scope = self.collected(self.add_scope(scope))?;
        let function = scope.functions.borrow().first().copied();
        Ok((function.ok_or_else(missing)?, Vec::new()))
    }

    /// A path to a struct or enum from the top function's scope, if all its fields are visible there.
    pub fn path_from_top(&self, ty: &Ty) -> Res<String> {
        let (TyKind::Adt(id, _), Some(top)) = (ty.kind(), self.items.borrow().top) else {
            return Ok(self.show(ty));
        };
        let def = self.def(*id);
        if def.site.in_prelude && !prelude::crosses_ports(&def.name) {
            let cause = format!(
                "`{}` can't cross a port, as its library keeps its fields private",
                self.show(ty)
            );
            let remedy = "pass its parts, or convert it to a type of your own";
            return Err(errors::refused(Pos::default(), cause, remedy));
        }
        let variants = self.variants(&def)?;
        let mut fields = variants.iter().flat_map(|variant| &variant.fields);
        if !def.site.in_prelude
            && let Some(field) = fields.find(|field| !self.is_visible(field.visibility, top))
        {
            let cause = format!(
                "the field `{}` of `{}` is not visible from the `#[hls]` function",
                field.name, def.name
            );
            return Err(errors::refused(
                def.pos,
                cause,
                "make the field `pub(crate)`: ports carry every field",
            ));
        }
        self.nameable(*id).ok_or_else(|| {
            let cause = format!("`{}` can't be named from the `#[hls]` function", def.name);
            errors::refused(def.pos, cause, "make it and its module `pub(crate)`")
        })
    }

    /// A path by which the top function can name an item.
    pub(crate) fn nameable(&self, id: DefId) -> Option<String> {
        let (def, top) = (self.def(id), self.items.borrow().top?);
        let modules = self.module_path(def.site.scope);
        let global = def.site.in_prelude;
        let aliases = self
            .items
            .borrow()
            .aliases
            .get(&def.name)
            .cloned()
            .unwrap_or_default();
        let near = aliases
            .into_iter()
            .chain([def.name.clone()])
            .filter(|_| !global)
            .map(|name| vec![name]);
        let far = (1..=modules.len())
            .map(|length| [&modules[..length], std::slice::from_ref(&def.name)].concat());
        let namespace = if matches!(def.kind, Kind::Const) {
            Namespace::Value
        } else {
            Namespace::Type
        };
        let mut paths = near.chain(far).map(|segments| Path { global, segments });
        let path = paths.find(|path| self.resolve_fully(top, path, namespace) == Ok(Some(id)))?;
        let escaped = path
            .segments
            .iter()
            .map(|word| match syn::parse_str::<syn::Ident>(word) {
                Err(_) if &**word != "crate" => format!("r#{word}"),
                _ => word.to_string(),
            });
        Some(format!(
            "{}{}",
            if global { "::" } else { "" },
            escaped.collect::<Vec<_>>().join("::")
        ))
    }

    /// The crate and the modules down to `scope`.
    pub(super) fn module_path(&self, scope: ScopeId) -> Vec<Name> {
        let mut path: Vec<Name> = self
            .enclosing(scope)
            .filter_map(|id| self.scope(id).module.clone())
            .collect();
        path.reverse();
        path
    }
}
