//! The items of the user's crate and of the prelude, the scopes that hold them, and their types.

mod adt;
mod bounds;
mod collect;
mod derive;
mod expand;
mod generics;
pub mod likeness;
pub mod lower;
mod methods;
pub mod resolve;
mod scan;
pub mod search;
mod top;
mod unseen;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use index_vec::IndexVec;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use rustc_hash::FxHashMap;
use syn::parse::Parse;

pub use self::adt::VariantDef;
pub use self::generics::{Calling, Generics, Header, Predicate, TraitRef};
use super::syntax::Name;
use super::syntax::cfg::{Attributes, Condition};
use super::syntax::macro_rules::{MacroRules, Macros};
use super::{Res, Types, errors, limits};
use crate::diagnostic::Pos;
use crate::front::ty::{DefId, Ty};

index_vec::define_index_type! {
    /// A module, or a block with items.
    pub struct ScopeId = u32;
}

/// The module in which something is visible; `None` for everywhere.
pub type Visibility = Option<ScopeId>;

const STANDARD_DERIVES: [&str; 9] = [
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Eq",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
];

type Memo<T> = OnceCell<Res<T>>;

#[derive(Default)]
pub struct Items {
    defs: IndexVec<DefId, Rc<Def>>,
    scopes: IndexVec<ScopeId, Rc<Scope>>,
    /// Crate roots and primitive types.
    builtin: FxHashMap<Name, DefId>,
    /// Trait impls, by the last word of the trait's path.
    impls: FxHashMap<Name, Vec<DefId>>,
    /// The members of traits and inherent impls.
    members: FxHashMap<Name, Vec<DefId>>,
    /// For a name, those that `use .. as ..` gives it.
    aliases: FxHashMap<Name, Vec<Name>>,
    exported_macros: Macros,
    /// Those of all modules, and of the blocks that were searched.
    macros: Macros,
    /// How a call starts, such as `m!`, of each macro that may write an impl.
    impl_macros: Vec<String>,
    /// By their hygiene marks.
    expansions: Vec<expand::Expansion>,
    lang: FxHashMap<&'static str, DefId>,
    /// For a module of `core`, the names of its functions and consts.
    declared_in: FxHashMap<&'static str, rustc_hash::FxHashSet<&'static str>>,
    derived: FxHashMap<(DefId, derive::Target), Option<DefId>>,
    scanned: bool,
    /// Code that may hold an impl but could not be searched, with every word that it leads to.
    unsearched: Vec<(Pos, search::Words)>,
    /// The scopes of blocks that were skimmed, by the scope around them and their opening brace.
    skimmed: FxHashMap<(ScopeId, Pos), VecDeque<ScopeId>>,
    /// The scope of the top function.
    top: Option<ScopeId>,
}

#[derive(Clone)]
pub enum Kind {
    Mod(ScopeId),
    Struct,
    Enum,
    Union,
    Variant(usize),
    Trait,
    /// With the self type, if that is one word.
    Impl {
        of_trait: bool,
        self_word: Option<Name>,
    },
    Fn,
    Const,
    Static,
    /// An alias or an associated type.
    Type,
    Primitive(Ty),
    Macro(Rc<MacroRules>),
}

pub struct Def {
    pub name: Name,
    pub kind: Kind,
    pub site: Site,
    /// The impl, trait or enum of a member; the item around a const expression in a type.
    pub parent: Option<DefId>,
    pub visibility: Visibility,
    pub attributes: Attributes,
    pub pos: Pos,
    first_line: u32,
    head: Vec<TokenTree>,
    pub body: Option<Group>,
    members: OnceCell<Rc<[DefId]>>,
    syntax: Memo<Rc<Syntax>>,
    generics: Memo<Rc<Generics>>,
    predicates: Memo<Rc<[Predicate]>>,
    implied: Memo<Rc<[Predicate]>>,
    header: Memo<Rc<Header>>,
    /// Of a const or static; of a function, as a function pointer; what an alias stands for.
    declared: Memo<Ty>,
    variants: Memo<Rc<[VariantDef]>>,
}

/// Where code is written, which decides what its names mean.
#[derive(Clone)]
pub struct Site {
    pub scope: ScopeId,
    pub macros: Macros,
    /// Code of the prelude or of a derive is a template, typed anew for each set of arguments.
    pub in_prelude: bool,
}

/// An item without its body.
pub enum Syntax {
    Fn(syn::Signature),
    Data(syn::DeriveInput),
    Trait(syn::ItemTrait),
    Impl(syn::ItemImpl),
    Const(Option<syn::Type>, Option<syn::Expr>),
    Type(syn::TraitItemType),
    Other,
}

#[derive(Default)]
pub struct Scope {
    parent: Option<ScopeId>,
    /// `None` for a block.
    module: Option<Name>,
    in_prelude: bool,
    conditions: Vec<Condition>,
    source: RefCell<Option<collect::Source>>,
    /// It holds only the top function, which no source file has.
    is_standalone: bool,
    /// Why it is not sure that a block is there, which is an error if one of its impls is used.
    doubt: OnceCell<super::Errors>,
    file: OnceCell<String>,
    /// Of a module: what `#[path]` is relative to.
    path_base: OnceCell<String>,
    failure: OnceCell<super::Errors>,
    names: RefCell<FxHashMap<Name, Vec<Rc<Entry>>>>,
    globs: RefCell<Vec<Rc<Entry>>>,
    modules: RefCell<Vec<ScopeId>>,
    functions: RefCell<Vec<DefId>>,
    /// Calls of macros that are not known.
    unexpanded: RefCell<Vec<(Pos, Name, TokenStream)>>,
    macros_at_end: RefCell<Macros>,
    traits: OnceCell<Rc<[DefId]>>,
}

/// One meaning of a name in a scope.
struct Entry {
    target: Target,
    visibility: Visibility,
    conditions: Vec<Condition>,
}

enum Target {
    Def(DefId),
    Import(Import),
}

struct Import {
    path: resolve::Path,
    macros: Macros,
    /// It is written `{self}`, and so brings in no function or macro of the same name.
    is_type_only: bool,
    /// Imports may refer to each other in a circle.
    resolving: Cell<bool>,
    /// The module or enum of a glob.
    source: OnceCell<DefId>,
    sought: Cell<bool>,
}

impl Entry {
    fn import(&self) -> Option<&Import> {
        match &self.target {
            Target::Import(import) => Some(import),
            Target::Def(_) => None,
        }
    }
}

impl Def {
    fn new(name: Name, kind: Kind, site: Site) -> Self {
        Self {
            name,
            kind,
            site,
            parent: None,
            visibility: None,
            attributes: Attributes::default(),
            pos: Pos::default(),
            first_line: 0,
            head: Vec::new(),
            body: None,
            members: OnceCell::new(),
            syntax: OnceCell::new(),
            generics: OnceCell::new(),
            predicates: OnceCell::new(),
            implied: OnceCell::new(),
            header: OnceCell::new(),
            declared: OnceCell::new(),
            variants: OnceCell::new(),
        }
    }

    pub fn members(&self) -> &[DefId] {
        self.members.get().map_or(&[], |members| members)
    }
}

impl Syntax {
    fn generics(&self) -> Option<&syn::Generics> {
        match self {
            Self::Fn(item) => Some(&item.generics),
            Self::Data(item) => Some(&item.generics),
            Self::Trait(item) => Some(&item.generics),
            Self::Impl(item) => Some(&item.generics),
            Self::Type(item) => Some(&item.generics),
            Self::Const(..) | Self::Other => None,
        }
    }
}

impl Types<'_> {
    pub(crate) fn def(&self, id: DefId) -> Rc<Def> {
        self.items.borrow().defs[id].clone()
    }

    fn add_def(&self, def: Def) -> DefId {
        self.items.borrow_mut().defs.push(Rc::new(def))
    }

    fn scope(&self, id: ScopeId) -> Rc<Scope> {
        self.items.borrow().scopes[id].clone()
    }

    fn add_scope(&self, scope: Scope) -> ScopeId {
        self.items.borrow_mut().scopes.push(Rc::new(scope))
    }

    /// Runs a step that may need others in turn, which in faulty code may never end.
    pub(crate) fn nested<T>(&self, pos: Pos, step: impl FnOnce() -> Res<T>) -> Res<T> {
        let depth = self.depth.get();
        if depth == limits::DEFINITION_DEPTH {
            let cause = format!(
                "this definition depends on itself, or on a chain of more than {depth} others"
            );
            return Err(errors::refused(
                pos,
                cause,
                "break the circle or shorten the chain",
            ));
        }
        self.depth.set(depth + 1);
        let result = step();
        self.depth.set(depth);
        result
    }

    fn memo<T: Clone>(
        &self,
        def: &Def,
        cell: &Memo<T>,
        compute: impl FnOnce() -> Res<T>,
    ) -> Res<T> {
        if let Some(known) = cell.get() {
            return known.clone();
        }
        let result = self
            .nested(def.pos, compute)
            .map_err(|found| errors::at(def.pos, found));
        cell.get_or_init(|| result).clone()
    }

    pub(crate) fn syntax(&self, def: &Def) -> Res<Rc<Syntax>> {
        self.memo(def, &def.syntax, || {
            let semicolon =
                || TokenTree::from(proc_macro2::Punct::new(';', proc_macro2::Spacing::Alone));
            let end = match def.kind {
                Kind::Struct | Kind::Enum => {
                    Some(def.body.clone().map_or_else(semicolon, Into::into))
                }
                Kind::Trait | Kind::Impl { .. } => {
                    Some(Group::new(Delimiter::Brace, TokenStream::new()).into())
                }
                Kind::Const | Kind::Static | Kind::Type => Some(semicolon()),
                _ => None,
            };
            let tokens = def.head.iter().cloned().chain(end).collect();
            let in_prelude = def.site.in_prelude;
            let mut syntax = match def.kind {
                Kind::Fn => Syntax::Fn(self.parse(Parse::parse, tokens, in_prelude)?),
                Kind::Struct | Kind::Enum => {
                    Syntax::Data(self.parse(Parse::parse, tokens, in_prelude)?)
                }
                Kind::Trait => Syntax::Trait(self.parse(Parse::parse, tokens, in_prelude)?),
                Kind::Impl { .. } => Syntax::Impl(self.parse(Parse::parse, tokens, in_prelude)?),
                Kind::Type => Syntax::Type(self.parse(Parse::parse, tokens, in_prelude)?),
                Kind::Const => {
                    let item = self.parse(syn::TraitItemConst::parse, tokens, in_prelude)?;
                    Syntax::Const(Some(item.ty), item.default.map(|(_, value)| value))
                }
                Kind::Static => {
                    let item = self.parse(syn::ItemStatic::parse, tokens, in_prelude)?;
                    if matches!(item.mutability, syn::StaticMutability::Mut(_)) {
                        let cause = format!(
                            "`{}` is a `static mut`, but no state survives a call",
                            def.name
                        );
                        return Err(errors::refused(
                            def.pos,
                            cause,
                            "pass the state as a `&mut` argument",
                        ));
                    }
                    Syntax::Const(Some(*item.ty), Some(*item.expr))
                }
                Kind::Union => return Err(errors::unsafe_code(def.pos, "reading a union")),
                _ => Syntax::Other,
            };
            self.configure_generics(&mut syntax)?;
            Ok(Rc::new(syntax))
        })
    }

    /// A const for an expression in a type, or for a discriminant.
    fn inline_const(
        &self,
        value: &syn::Expr,
        ty: Ty,
        parent: DefId,
        site: &Site,
        pos: Pos,
    ) -> DefId {
        self.add_def(Def {
            parent: Some(parent),
            pos,
            syntax: Ok(Rc::new(Syntax::Const(None, Some(value.clone())))).into(),
            declared: Ok(ty).into(),
            ..Def::new("".into(), Kind::Const, site.clone())
        })
    }

    /// The member of a trait, impl or enum with this name that is a type, or that is not.
    pub(crate) fn member(&self, owner: DefId, name: &str, is_type: bool) -> Res<Option<DefId>> {
        let owner = self.def(owner);
        if matches!(owner.kind, Kind::Enum) {
            self.variants(&owner)?;
        }
        for &id in owner.members() {
            let def = self.def(id);
            if *def.name == *name
                && matches!(def.kind, Kind::Type) == is_type
                && self.is_usable(&def)?
            {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// The members of traits and inherent impls that have this name.
    pub(crate) fn members_named(&self, name: &str) -> Vec<DefId> {
        self.scan_crate();
        self.items
            .borrow()
            .members
            .get(name)
            .cloned()
            .unwrap_or_default()
    }

    /// The impls that may be of a trait with this name.
    pub(crate) fn impls_named(&self, name: &Name) -> Vec<DefId> {
        self.scan_crate();
        let items = self.items.borrow();
        let mut names = vec![name];
        let mut next = 0;
        while let Some(&name) = names.get(next) {
            for alias in items.aliases.get(name).into_iter().flatten() {
                if !names.contains(&alias) {
                    names.push(alias);
                }
            }
            next += 1;
        }
        names
            .iter()
            .filter_map(|name| items.impls.get(*name))
            .flatten()
            .copied()
            .collect()
    }

    /// Whether an item is there. It is an error if builds differ, or if a macro may have changed it.
    pub(crate) fn is_usable(&self, def: &Def) -> Res<bool> {
        if !self.conditions_hold(&def.attributes.conditions)? {
            return Ok(false);
        }
        if matches!(def.kind, Kind::Impl { .. }) {
            self.is_sure(def.site.scope)?;
        }
        // These may be the helper attributes of another crate's derive.
        let derived = def
            .attributes
            .derives
            .iter()
            .any(|derive| !STANDARD_DERIVES.contains(&&**derive.name()));
        let mut foreign = def.attributes.foreign.iter();
        match foreign.find(|attribute| !derived && !self.is_hls(def.site.scope, &attribute.path)) {
            None => Ok(true),
            Some(attribute) => {
                let path = attribute.path.join("::");
                let cause = format!(
                    "the attribute `#[{path}]` may change this item in ways that can't be seen"
                );
                Err(errors::refused(
                    attribute.pos,
                    cause,
                    "remove the attribute from code that becomes hardware",
                ))
            }
        }
    }

    pub(crate) fn is_intrinsic(&self, def: &Def) -> bool {
        let scope = self.scope(def.site.scope);
        scope.in_prelude && def.parent.is_none() && scope.module.as_deref() == Some("intrinsics")
    }
}
