//! From source files to typed trees: loading, macros, names and inference, all on demand.
//!
//! The user's generic functions are inferred once, under their bounds, as rustc does, so that each
//! name means what it means to rustc. The prelude's are templates, inferred for each instance.

mod errors;
mod infer;
mod instance;
mod items;
mod layout;
pub mod limits;
mod show;
mod syntax;
mod traits;
mod walk;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::request::{Files, Request};
use super::tree::{Adt, Args, Body, Callee, DefId, Instance, Ty};
use crate::diagnostic::{Diagnostic, Pos, Sources};
use crate::options::Options;

pub type Errors = Vec<Diagnostic>;
type Res<T> = Result<T, Errors>;
type Cache<K, V> = RefCell<FxHashMap<K, V>>;

/// Runs a body without parameters whose result is an integer, `bool` or `char`, and gives its bits.
pub type Evaluate<'a> = &'a dyn Fn(&Types<'_>, &Rc<Body>) -> Result<u128, Errors>;

/// The function with the attribute.
#[derive(Clone, Debug)]
pub struct Top {
    pub instance: Instance,
    pub options: Options,
    /// The modules from the crate root down to it, and any functions that enclose it.
    pub path: Vec<String>,
    /// Of the attribute.
    pub pos: Pos,
}

/// Answers questions about one crate. Every answer is computed once.
pub struct Types<'a> {
    files: &'a dyn Files,
    request: &'a Request,
    evaluate: Evaluate<'a>,
    loaded: RefCell<syntax::source::Loaded>,
    items: RefCell<items::Items>,
    /// `cfg` predicates that have a known value wherever the top function exists.
    assumed: RefCell<Vec<(String, bool)>>,
    macro_budget: Cell<usize>,
    seals: syntax::seals::Seals,
    depth: Cell<usize>,
    /// The scopes of blocks with items, made ahead of inference.
    blocks: Cache<infer::nested::BlockKey, VecDeque<items::ScopeId>>,
    adts: Cache<Ty, Rc<Adt>>,
    concrete: Cache<Ty, Ty>,
    selections: Cache<items::TraitRef, Res<Option<traits::Source>>>,
    typed: Cache<(DefId, Args), Res<Rc<infer::Typed>>>,
    /// The user's items that each body names.
    named: Cache<DefId, Vec<DefId>>,
    callees: Cache<Instance, Res<Callee>>,
    const_bits: Cache<Instance, Res<u128>>,
    cells: Cache<(Ty, bool), Res<bool>>,
}

impl<'a> Types<'a> {
    pub fn new(files: &'a dyn Files, request: &'a Request, evaluate: Evaluate<'a>) -> Self {
        Self {
            files,
            request,
            evaluate,
            loaded: RefCell::default(),
            items: RefCell::default(),
            assumed: RefCell::default(),
            macro_budget: Cell::new(limits::MACRO_TOKENS),
            seals: Default::default(),
            depth: Cell::new(0),
            blocks: Cache::default(),
            adts: Cache::default(),
            concrete: Cache::default(),
            selections: Cache::default(),
            typed: Cache::default(),
            named: Cache::default(),
            callees: Cache::default(),
            const_bits: Cache::default(),
            cells: Cache::default(),
        }
    }

    /// The user's files that have been read so far.
    pub fn sources(&self) -> Sources {
        self.loaded.borrow().sources.clone()
    }
}

/// The cache is not borrowed while `compute` runs, which may need it too.
fn cached<K: Clone + Eq + std::hash::Hash, V: Clone>(
    cache: &Cache<K, V>,
    key: &K,
    compute: impl FnOnce() -> V,
) -> V {
    if let Some(known) = cache.borrow().get(key) {
        return known.clone();
    }
    let value = compute();
    cache.borrow_mut().insert(key.clone(), value.clone());
    value
}
