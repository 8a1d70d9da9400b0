//! Rust types. They are cheap to clone, compare and hash.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHasher;

index_vec::define_index_type! {
    /// An item of the user's crate or of the prelude.
    pub struct DefId = u32;
}

/// A primitive integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntTy {
    pub bits: u32,
    pub signed: bool,
    /// `usize` or `isize`, which have 64 bits.
    pub pointer_sized: bool,
}

impl IntTy {
    pub const ALL: [(&'static str, Self); 12] = [
        ("u8", Self::new(8, false)),
        ("u16", Self::new(16, false)),
        ("u32", Self::new(32, false)),
        ("u64", Self::new(64, false)),
        ("u128", Self::new(128, false)),
        ("usize", Self::size(false)),
        ("i8", Self::new(8, true)),
        ("i16", Self::new(16, true)),
        ("i32", Self::new(32, true)),
        ("i64", Self::new(64, true)),
        ("i128", Self::new(128, true)),
        ("isize", Self::size(true)),
    ];

    pub const fn new(bits: u32, signed: bool) -> Self {
        Self {
            bits,
            signed,
            pointer_sized: false,
        }
    }

    pub const fn size(signed: bool) -> Self {
        Self {
            bits: 64,
            signed,
            pointer_sized: true,
        }
    }

    pub fn name(self) -> &'static str {
        let found = Self::ALL.iter().find(|(_, int)| *int == self);
        found.map_or("{integer}", |(name, _)| name)
    }

    /// The low bits of `value` that the type holds.
    pub fn truncate(self, value: u128) -> u128 {
        value & (u128::MAX >> (128 - self.bits))
    }

    /// The number that the bits of `value` stand for.
    pub fn extend(self, value: u128) -> i128 {
        let spare = if self.signed { 128 - self.bits } else { 0 };
        (value << spare) as i128 >> spare
    }
}

/// Generic arguments, without lifetimes: those of the enclosing impl or trait (`Self` first),
/// then the item's own.
pub type Args = Rc<[Ty]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TyKind {
    Bool,
    Char,
    Int(IntTy),
    /// Of 32 or 64 bits.
    Float(u32),
    Str,
    Never,
    Tuple(Args),
    /// The element, and the length as a [`TyKind::Const`].
    Array(Ty, Ty),
    Slice(Ty),
    /// `true` for `&mut`.
    Ref(Ty, bool),
    /// A struct or an enum.
    Adt(DefId, Args),
    /// A function or constructor as a value, which has no bits.
    FnDef(DefId, Args),
    /// The parameters, then the result.
    FnPtr(Args),
    /// The closure with this number in a body. Its value is the tuple of its captures.
    Closure(DefId, u32, Args),
    /// The body of some `for` loop over items of this type, as the prelude's `__each` gets it.
    LoopBody(Ty),
    /// A const generic argument, as the bits of its type.
    Const(u128),
    /// Not in the trees that the evaluator gets.
    Open(Open),
}

/// A type that is not known until inference ends or generic arguments are given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Open {
    /// The generic parameter at this position.
    Param(u32),
    /// An inference variable.
    Var(u32),
    /// An associated type of a trait, with the trait's arguments.
    Projection(DefId, Args),
    /// The `impl Trait` with this number in a function's result.
    Opaque(DefId, u32, Args),
    /// A mistake that has been reported.
    Error,
}

#[derive(Clone)]
pub struct Ty(Rc<Node>);

struct Node {
    kind: TyKind,
    hash: u64,
    holds: u8,
    size: u32,
}

/// Bits for [`Ty::holds`], one for each kind of [`Open`] type.
pub mod holds {
    pub const PARAM: u8 = 1;
    pub const VAR: u8 = 2;
    pub const PROJECTION: u8 = 4;
    pub const OPAQUE: u8 = 8;
    pub const ERROR: u8 = 16;
}

impl Ty {
    pub fn new(kind: TyKind) -> Self {
        let mut hasher = FxHasher::default();
        kind.hash(&mut hasher);
        let mut holds = match kind {
            TyKind::Open(Open::Param(_)) => holds::PARAM,
            TyKind::Open(Open::Var(_)) => holds::VAR,
            TyKind::Open(Open::Projection(..)) => holds::PROJECTION,
            TyKind::Open(Open::Opaque(..)) => holds::OPAQUE,
            TyKind::Open(Open::Error) => holds::ERROR,
            _ => 0,
        };
        let mut size = 1u32;
        kind.each_part(&mut |part| {
            holds |= part.0.holds;
            size = size.saturating_add(part.0.size);
        });
        let hash = hasher.finish();
        Self(Rc::new(Node {
            kind,
            hash,
            holds,
            size,
        }))
    }

    pub fn kind(&self) -> &TyKind {
        &self.0.kind
    }

    pub fn unit() -> Self {
        Self::tuple([])
    }

    pub fn bool() -> Self {
        Self::new(TyKind::Bool)
    }

    pub fn never() -> Self {
        Self::new(TyKind::Never)
    }

    pub fn int(int: IntTy) -> Self {
        Self::new(TyKind::Int(int))
    }

    pub fn usize() -> Self {
        Self::int(IntTy::size(false))
    }

    pub fn byte() -> Self {
        Self::int(IntTy::new(8, false))
    }

    pub fn tuple(members: impl Into<Args>) -> Self {
        Self::new(TyKind::Tuple(members.into()))
    }

    pub fn array(element: Ty, length: u64) -> Self {
        Self::new(TyKind::Array(
            element,
            Self::new(TyKind::Const(length.into())),
        ))
    }

    pub fn reference(target: Ty, mutable: bool) -> Self {
        Self::new(TyKind::Ref(target, mutable))
    }

    pub fn open(open: Open) -> Self {
        Self::new(TyKind::Open(open))
    }

    pub fn error() -> Self {
        Self::open(Open::Error)
    }

    pub fn as_int(&self) -> Option<IntTy> {
        match self.kind() {
            TyKind::Int(int) => Some(*int),
            _ => None,
        }
    }

    pub fn as_const(&self) -> Option<u128> {
        match self.kind() {
            TyKind::Const(value) => Some(*value),
            _ => None,
        }
    }

    /// The element and length of an array.
    pub fn as_array(&self) -> Option<(&Ty, u64)> {
        match self.kind() {
            TyKind::Array(element, length) => Some((element, length.as_const()? as u64)),
            _ => None,
        }
    }

    /// The parameters and result of a function pointer.
    pub fn as_signature(&self) -> Option<(&[Ty], &Ty)> {
        match self.kind() {
            TyKind::FnPtr(parts) => parts.split_last().map(|(result, params)| (params, result)),
            _ => None,
        }
    }

    pub fn is_reference(&self) -> bool {
        matches!(self.kind(), TyKind::Ref(..))
    }

    pub fn is_mutable_reference(&self) -> bool {
        matches!(self.kind(), TyKind::Ref(_, true))
    }

    /// Whether this is a slice or `str`.
    pub fn is_unsized(&self) -> bool {
        matches!(self.kind(), TyKind::Slice(_) | TyKind::Str)
    }

    /// Whether only its bounds say what the type can do.
    pub fn is_abstract(&self) -> bool {
        matches!(
            self.kind(),
            TyKind::Open(Open::Param(_) | Open::Projection(..) | Open::Opaque(..))
        )
    }

    /// Whether this is an integer, a float, `bool` or `char`.
    pub fn is_scalar(&self) -> bool {
        matches!(
            self.kind(),
            TyKind::Int(_) | TyKind::Float(_) | TyKind::Bool | TyKind::Char
        )
    }

    /// Whether any part is one of the open types in `mask`.
    pub fn holds(&self, mask: u8) -> bool {
        self.0.holds & mask != 0
    }

    /// The number of parts, at any depth, when written out.
    pub fn size(&self) -> u32 {
        self.0.size
    }

    /// The same type with each direct part replaced.
    pub fn map(&self, f: &mut dyn FnMut(&Ty) -> Ty) -> Ty {
        let mut all = |args: &Args| args.iter().map(&mut *f).collect::<Args>();
        Self::new(match self.kind() {
            TyKind::Tuple(args) => TyKind::Tuple(all(args)),
            TyKind::Adt(def, args) => TyKind::Adt(*def, all(args)),
            TyKind::FnDef(def, args) => TyKind::FnDef(*def, all(args)),
            TyKind::FnPtr(args) => TyKind::FnPtr(all(args)),
            TyKind::Closure(def, n, args) => TyKind::Closure(*def, *n, all(args)),
            TyKind::Open(Open::Projection(def, args)) => {
                TyKind::Open(Open::Projection(*def, all(args)))
            }
            TyKind::Open(Open::Opaque(def, n, args)) => {
                TyKind::Open(Open::Opaque(*def, *n, all(args)))
            }
            TyKind::Array(element, length) => TyKind::Array(f(element), f(length)),
            TyKind::LoopBody(item) => TyKind::LoopBody(f(item)),
            TyKind::Slice(element) => TyKind::Slice(f(element)),
            TyKind::Ref(target, mutable) => TyKind::Ref(f(target), *mutable),
            _ => return self.clone(),
        })
    }

    /// The type with `args` in place of its generic parameters.
    pub fn substitute(&self, args: &[Ty]) -> Ty {
        match self.kind() {
            _ if !self.holds(holds::PARAM) => self.clone(),
            TyKind::Open(Open::Param(n)) => {
                args.get(*n as usize).cloned().unwrap_or_else(Ty::error)
            }
            _ => self.map(&mut |part| part.substitute(args)),
        }
    }
}

impl TyKind {
    /// Visits the direct parts.
    pub fn each_part<'a>(&'a self, f: &mut dyn FnMut(&'a Ty)) {
        match self {
            Self::Tuple(args)
            | Self::Adt(_, args)
            | Self::FnDef(_, args)
            | Self::FnPtr(args)
            | Self::Closure(_, _, args)
            | Self::Open(Open::Projection(_, args) | Open::Opaque(_, _, args)) => {
                args.iter().for_each(f)
            }
            Self::Array(element, length) => {
                f(element);
                f(length);
            }
            Self::Slice(part) | Self::LoopBody(part) | Self::Ref(part, _) => f(part),
            _ => {}
        }
    }
}

impl PartialEq for Ty {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
            || (self.0.hash == other.0.hash && self.0.kind == other.0.kind)
    }
}

impl Eq for Ty {}

impl Hash for Ty {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl std::fmt::Debug for Ty {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.kind.fmt(f)
    }
}
