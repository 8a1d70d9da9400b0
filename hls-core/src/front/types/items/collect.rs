//! Fills a scope with its items, the first time that it is looked into.

use std::cell::Cell;
use std::rc::Rc;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::resolve::Path;
use super::{Def, Entry, Import, Kind, Scope, ScopeId, Site, Target, Visibility};
use crate::diagnostic::Pos;
use crate::front::prelude;
use crate::front::ty::DefId;
use crate::front::types::syntax::cfg::{Attributes, Condition, arguments};
use crate::front::types::syntax::macro_rules::{MacroRules, Macros};
use crate::front::types::syntax::skim::{Keyword, Public, RawItem, flattened, impl_words, skim};
use crate::front::types::syntax::source::{directory, join};
use crate::front::types::syntax::{Name, group, is_punct, is_word, name};
use crate::front::types::{Res, Types, errors, limits};

/// Where the items of a scope are.
#[derive(Clone)]
pub struct Source {
    pub text: Text,
    /// Where the files of its modules are.
    pub directory: String,
    pub macros: Macros,
    pub pos: Pos,
}

#[derive(Clone)]
pub enum Text {
    Tokens(TokenStream),
    /// The first of these files that exists.
    Files(Vec<String>),
}

/// The state of a walk over the items of one scope.
struct Collector<'a, 't> {
    types: &'a Types<'t>,
    scope: Rc<Scope>,
    site: Site,
    directory: String,
    /// What `#[path]` is relative to.
    path_base: String,
    /// Those of the macro calls being expanded.
    conditions: Vec<Condition>,
    depth: usize,
    /// The impl or trait whose members these are, and those found.
    owner: Option<(DefId, Vec<DefId>)>,
    /// Macro calls that must wait for the scope's imports.
    postponed: Option<Vec<RawItem>>,
}

impl Types<'_> {
    /// The scope with its items.
    pub(super) fn collected(&self, id: ScopeId) -> Res<Rc<Scope>> {
        let scope = self.scope(id);
        let source = scope.source.take();
        if let Some(source) = source {
            let pos = source.pos;
            if let Err(found) = self.nested(pos, || self.collect(id, source)) {
                scope.failure.get_or_init(|| errors::at(pos, found));
            }
        }
        scope.failure.get().cloned().map_or(Ok(scope), Err)
    }

    fn collect(&self, id: ScopeId, source: Source) -> Res<()> {
        let scope = self.scope(id);
        let site = Site {
            scope: id,
            macros: source.macros,
            in_prelude: scope.in_prelude,
        };
        let (tokens, path_base) = match source.text {
            Text::Tokens(tokens) => (tokens, source.directory.clone()),
            Text::Files(paths) => {
                let (tokens, path) = self.module_file(&paths, scope.in_prelude)?;
                let mut outer = self.enclosing(id).skip(1);
                if outer.any(|outer| self.scope(outer).file.get() == Some(path)) {
                    return Err(errors::invalid(source.pos, "this module contains itself"));
                }
                scope.file.get_or_init(|| path.clone());
                (tokens, directory(path).to_owned())
            }
        };
        scope.path_base.get_or_init(|| path_base.clone());
        let skimmed = skim(tokens);
        let inner = self.attributes(skimmed.inner_attributes);
        let mut collector = Collector {
            directory: source.directory,
            path_base,
            ..Collector::new(self, site)
        };
        collector.conditions = inner.conditions;
        collector.postponed = Some(Vec::new());
        if !inner.removed {
            collector.items(skimmed.items)?;
        }
        let postponed = collector.postponed.take().unwrap_or_default();
        collector.items(postponed)?;
        scope.macros_at_end.replace(collector.site.macros);
        Ok(())
    }

    fn module_file<'p>(
        &self,
        paths: &'p [String],
        in_prelude: bool,
    ) -> Res<(TokenStream, &'p String)> {
        for path in paths {
            if !in_prelude && let Some(file) = self.read(path) {
                return Ok((self.lex(file)?, path));
            } else if in_prelude && let Some(text) = prelude::file(path) {
                return Ok((self.lex_prelude(text)?, path));
            }
        }
        let cause = format!("the file `{}` can't be read", paths.join("` or `"));
        Err(errors::refused(
            Pos::default(),
            cause,
            "check that it exists and is UTF-8 text",
        ))
    }

    /// The root module of the user's crate, or of a crate of the prelude.
    pub(super) fn crate_root(&self, name: Option<&str>) -> ScopeId {
        match self.def(self.crate_def(name)).kind {
            Kind::Mod(scope) => scope,
            _ => unreachable!("a crate is a module"),
        }
    }

    pub(super) fn crate_def(&self, name: Option<&str>) -> DefId {
        let key: Name = name.unwrap_or("crate").into();
        if let Some(&def) = self.items.borrow().builtin.get(&key) {
            return def;
        }
        let root = name.map_or_else(
            || self.request.root.clone(),
            |name| format!("{name}/lib.rs"),
        );
        let directory = directory(&root).to_owned();
        let source = Source {
            directory,
            text: Text::Files(vec![root]),
            macros: Macros::default(),
            pos: Pos::default(),
        };
        let in_prelude = name.is_some();
        let scope = Scope {
            module: Some(key.clone()),
            in_prelude,
            source: Some(source).into(),
            ..Scope::default()
        };
        let scope = self.add_scope(scope);
        let site = Site {
            scope,
            macros: Macros::default(),
            in_prelude,
        };
        let def = self.add_def(Def::new(key.clone(), Kind::Mod(scope), site));
        self.items.borrow_mut().builtin.insert(key, def);
        def
    }

    /// A scope for the items of a block, each with the macros that it sees.
    pub(crate) fn block_scope(
        &self,
        site: &Site,
        items: Vec<(TokenStream, Macros)>,
    ) -> Res<ScopeId> {
        let in_prelude = self.scope(site.scope).in_prelude;
        let scope = self.add_scope(Scope {
            parent: Some(site.scope),
            in_prelude,
            ..Scope::default()
        });
        let module = self.scope(self.module_of(scope));
        let path_base = module.path_base.get().cloned().unwrap_or_default();
        let site = Site {
            scope,
            ..site.clone()
        };
        let mut collector = Collector {
            directory: path_base.clone(),
            path_base,
            ..Collector::new(self, site)
        };
        for (tokens, macros) in items {
            collector.site.macros = macros;
            collector.items(skim(tokens).items)?;
        }
        let modules = collector.scope.modules.borrow().clone();
        modules.into_iter().for_each(|module| self.scan(module));
        Ok(scope)
    }

    /// Makes an impl from generated code. No scope or index holds it.
    pub(super) fn generated_impl(
        &self,
        tokens: TokenStream,
        site: Site,
        conditions: Vec<Condition>,
    ) -> Res<Option<DefId>> {
        let mut collector = Collector {
            conditions,
            ..Collector::new(self, site)
        };
        let Some(item) = skim(tokens).items.pop() else {
            return Ok(None);
        };
        let attributes = collector.attributes(&item);
        collector
            .define(
                item,
                Kind::Impl {
                    of_trait: true,
                    self_word: None,
                },
                attributes,
            )
            .map(Some)
    }

    pub(super) fn visibility(&self, public: &Public, scope: ScopeId) -> Visibility {
        let module = self.module_of(scope);
        let words = match public {
            Public::Yes => return None,
            Public::No => return Some(module),
            Public::In(words) => words,
        };
        let mut limit = module;
        for word in words {
            let mut outer = self
                .enclosing(module)
                .filter(|&id| self.scope(id).module.is_some());
            limit = match &**word {
                "self" => limit,
                "crate" => outer.last()?,
                "super" => self.module_of(self.scope(limit).parent?),
                _ => outer.find(|&id| self.scope(id).parent == Some(limit))?,
            };
        }
        Some(limit)
    }
}

impl<'a, 't> Collector<'a, 't> {
    fn new(types: &'a Types<'t>, site: Site) -> Self {
        Self {
            types,
            scope: types.scope(site.scope),
            site,
            directory: String::new(),
            path_base: String::new(),
            conditions: Vec::new(),
            depth: 0,
            owner: None,
            postponed: None,
        }
    }

    fn pos(&self, span: proc_macro2::Span) -> Pos {
        if self.site.in_prelude {
            Pos::default()
        } else {
            self.types.pos(span)
        }
    }

    fn attributes(&self, item: &RawItem) -> Attributes {
        let mut attributes = self.types.attributes(item.attributes.iter().cloned());
        attributes.conditions.extend_from_slice(&self.conditions);
        attributes
    }

    fn items(&mut self, items: Vec<RawItem>) -> Res<()> {
        for item in items {
            let attributes = self.attributes(&item);
            if !attributes.removed {
                self.item(item, attributes)?;
            }
        }
        Ok(())
    }

    fn item(&mut self, item: RawItem, attributes: Attributes) -> Res<()> {
        let kind = match item.keyword {
            Keyword::Use | Keyword::ExternCrate => {
                self.imports(&item, &attributes);
                return Ok(());
            }
            Keyword::MacroRules => {
                self.macro_rules(&item, attributes);
                return Ok(());
            }
            Keyword::MacroCall => return self.macro_call(item, attributes),
            Keyword::Impl => return self.implementation(item, attributes),
            Keyword::Mod => Kind::Mod(self.module(&item, &attributes)?),
            Keyword::Fn => Kind::Fn,
            Keyword::Struct => Kind::Struct,
            Keyword::Enum => Kind::Enum,
            Keyword::Union => Kind::Union,
            Keyword::Trait => Kind::Trait,
            Keyword::Const => Kind::Const,
            Keyword::Static => Kind::Static,
            Keyword::Type => Kind::Type,
        };
        let id = self.define(item, kind, attributes)?;
        let def = self.types.def(id);
        if let Some((_, members)) = &mut self.owner {
            members.push(id);
            return Ok(());
        }
        if matches!(def.kind, Kind::Fn) {
            self.scope.functions.borrow_mut().push(id);
        }
        let entry = Entry {
            target: Target::Def(id),
            visibility: def.visibility,
            conditions: Vec::new(),
        };
        self.bind(def.name.clone(), entry);
        Ok(())
    }

    fn bind(&self, name: Name, entry: Entry) {
        self.scope
            .names
            .borrow_mut()
            .entry(name)
            .or_default()
            .push(Rc::new(entry));
    }

    fn define(&mut self, item: RawItem, kind: Kind, attributes: Attributes) -> Res<DefId> {
        let span = item.name.as_ref().map_or(item.start, |name| name.span());
        let name = item.name.as_ref().map_or_else(|| "".into(), name);
        let id = self.types.add_def(Def {
            parent: self.owner.as_ref().map(|(owner, _)| *owner),
            visibility: self.types.visibility(&item.public, self.site.scope),
            attributes,
            pos: self.pos(span),
            first_line: self.pos(item.start).line,
            head: item.head,
            body: item.body,
            ..Def::new(name, kind, self.site.clone())
        });
        let def = self.types.def(id);
        if let (Kind::Trait | Kind::Impl { .. }, Some(body)) = (&def.kind, &def.body) {
            let mut inner = Collector::new(self.types, self.site.clone());
            inner.depth = self.depth;
            inner.owner = Some((id, Vec::new()));
            inner.items(skim(body.stream()).items)?;
            let members = inner.owner.map(|(_, members)| members).unwrap_or_default();
            if !matches!(def.kind, Kind::Impl { of_trait: true, .. }) {
                for &member in &members {
                    let name = self.types.def(member).name.clone();
                    self.types
                        .items
                        .borrow_mut()
                        .members
                        .entry(name)
                        .or_default()
                        .push(member);
                }
            }
            def.members.get_or_init(|| members.into());
        }
        Ok(id)
    }

    fn implementation(&mut self, item: RawItem, mut attributes: Attributes) -> Res<()> {
        let (trait_word, self_word) = impl_words(&item.head);
        attributes
            .conditions
            .extend_from_slice(&self.scope.conditions);
        let id = self.define(
            item,
            Kind::Impl {
                of_trait: trait_word.is_some(),
                self_word,
            },
            attributes,
        )?;
        if let Some(word) = trait_word {
            self.types
                .items
                .borrow_mut()
                .impls
                .entry(word)
                .or_default()
                .push(id);
        }
        Ok(())
    }

    fn module(&mut self, item: &RawItem, attributes: &Attributes) -> Res<ScopeId> {
        let name = item.name.as_ref().map_or_else(|| "".into(), name);
        let chosen = attributes
            .path
            .as_ref()
            .map(|path| self.types.files.name(join(&self.path_base, path)));
        let nested = join(&self.directory, &name);
        let (text, directory) = match (&item.body, chosen) {
            (Some(body), chosen) => (Text::Tokens(body.stream()), chosen.unwrap_or(nested)),
            (None, Some(path)) => (Text::Files(vec![path.clone()]), directory(&path).to_owned()),
            (None, None) => (
                Text::Files(vec![format!("{nested}.rs"), format!("{nested}/mod.rs")]),
                nested,
            ),
        };
        let pos = self.pos(item.start);
        if self.types.enclosing(self.site.scope).count() >= limits::DEFINITION_DEPTH {
            return Err(errors::refused(
                pos,
                "modules nest too deeply here",
                "flatten them",
            ));
        }
        let id = self.types.add_scope(Scope {
            parent: Some(self.site.scope),
            module: Some(name),
            in_prelude: self.scope.in_prelude,
            conditions: [&self.scope.conditions[..], &attributes.conditions].concat(),
            source: Some(Source {
                text,
                directory,
                macros: self.site.macros.clone(),
                pos,
            })
            .into(),
            ..Scope::default()
        });
        self.scope.modules.borrow_mut().push(id);
        if (attributes.macro_use || self.types.lends_macros(id))
            && let Ok(module) = self.types.collected(id)
        {
            self.site.macros = module.macros_at_end.borrow().clone();
        }
        Ok(id)
    }

    fn macro_rules(&mut self, item: &RawItem, attributes: Attributes) {
        let (Some(word), Some(body)) = (&item.name, &item.body) else {
            return;
        };
        let conditions = [&self.scope.conditions[..], &attributes.conditions].concat();
        let rules = Rc::new(MacroRules {
            name: name(word),
            rules: body.stream(),
            conditions,
            variables_before: Cell::new(0),
        });
        self.site.macros = self.site.macros.with(rules.clone());
        let text = body.span().source_text().unwrap_or_default();
        self.types.note_macro(rules.clone());
        if self.types.may_write_impl(&text) {
            let mut items = self.types.items.borrow_mut();
            items.impl_macros.push(format!("{}!", rules.name));
        }
        if attributes.macro_export {
            let mut items = self.types.items.borrow_mut();
            items.exported_macros = items.exported_macros.with(rules);
        }
    }

    fn macro_call(&mut self, item: RawItem, attributes: Attributes) -> Res<()> {
        let [.., TokenTree::Ident(called), _] = &item.head[..] else {
            return Ok(());
        };
        let (path, last) = (Path::default().extended(&item.head), name(called));
        let is_textual = path.segments.len() == 1 && self.site.macros.named(&last).next().is_some();
        if !is_textual && let Some(postponed) = &mut self.postponed {
            postponed.push(item);
            return Ok(());
        }
        let input = item.body.map(|body| body.stream()).unwrap_or_default();
        let pos = self.pos(item.start);
        let rules = self.types.find_macro(&self.site, &path);
        let expansion = rules.map(|rules| self.types.expand(&rules, called, &input, self.depth));
        let included =
            || (&*last == "include").then(|| self.types.include(called, &input, self.depth));
        let Some(Ok(tokens)) = expansion.or_else(included) else {
            self.scope.unexpanded.borrow_mut().push((pos, last, input));
            return Ok(());
        };
        let outer = std::mem::replace(&mut self.conditions, attributes.conditions);
        self.depth += 1;
        self.items(skim(tokens).items)?;
        self.depth -= 1;
        self.conditions = outer;
        Ok(())
    }

    fn imports(&mut self, item: &RawItem, attributes: &Attributes) {
        let is_crate = item.keyword == Keyword::ExternCrate;
        let tree = flattened(item.head[1 + usize::from(is_crate)..].iter().cloned());
        if is_crate && tree.len() == 1 {
            return;
        }
        let prefix = match is_word(tree.first(), "self") && is_crate {
            true => Path {
                global: false,
                segments: vec!["crate".into()],
            },
            false => Path {
                global: is_crate,
                segments: Vec::new(),
            },
        };
        let visibility = self.types.visibility(&item.public, self.site.scope);
        self.use_tree(&tree, &prefix, visibility, &attributes.conditions);
    }

    fn use_tree(
        &mut self,
        tree: &[TokenTree],
        prefix: &Path,
        visibility: Visibility,
        conditions: &[Condition],
    ) {
        let split = tree
            .iter()
            .position(|token| is_word(Some(token), "as"))
            .unwrap_or(tree.len());
        let mut path = prefix.extended(&tree[..split]);
        if let Some(list) = group(tree.last(), Delimiter::Brace) {
            for branch in arguments(list.stream()) {
                self.use_tree(&branch, &path, visibility, conditions);
            }
            return;
        }
        let is_type_only =
            path.segments.len() > 1 && path.segments.pop_if(|last| &**last == "self").is_some();
        let Some(last) = path.segments.last().cloned() else {
            return;
        };
        let import = Import {
            path,
            macros: self.site.macros.clone(),
            is_type_only,
            resolving: Cell::new(false),
            source: Default::default(),
            sought: Cell::new(false),
        };
        let entry = Entry {
            target: Target::Import(import),
            visibility,
            conditions: conditions.to_vec(),
        };
        match tree.get(split + 1) {
            _ if is_punct(tree.last(), '*') => self.scope.globs.borrow_mut().push(Rc::new(entry)),
            Some(TokenTree::Ident(alias)) => {
                self.types
                    .items
                    .borrow_mut()
                    .aliases
                    .entry(last)
                    .or_default()
                    .push(name(alias));
                self.bind(name(alias), entry);
            }
            _ => self.bind(last, entry),
        }
    }
}
