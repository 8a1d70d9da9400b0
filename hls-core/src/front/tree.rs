//! The typed tree of one function or const, with all generic arguments filled in.
//!
//! Nothing is implicit: autoref, autoderef, coercions, binding modes, `?`, overloaded operators
//! and closure captures are spelled out. Operands are evaluated in the order in which they are
//! listed, unless a variant says otherwise.
//!
//! `Local`, `Field`, `Index` and `Deref` are *places*. Used as a value, a place is copied. Any
//! other expression where a place is needed is first stored in a temporary. An expression that
//! diverges may stand for any type, whatever its `ty` says.

use std::rc::Rc;

use index_vec::IndexVec;

pub use super::ty::{Args, DefId, IntTy, Ty, TyKind};
use crate::diagnostic::Pos;

index_vec::define_index_type! {
    /// A variable of one [`Body`].
    pub struct LocalId = u32;
}

/// A loop or labelled block of one [`Body`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// A function, closure, const or static with its generic arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub def: DefId,
    pub args: Args,
    /// A closure in the body of `def`. If it captures anything, its first parameter is a `&mut`
    /// to the tuple of its captures.
    pub closure: Option<u32>,
}

impl Instance {
    pub fn item(def: DefId, args: Args) -> Self {
        let closure = None;
        Self { def, args, closure }
    }

    /// The function or closure that every value of the type is.
    pub fn of(ty: &Ty) -> Option<Self> {
        match ty.kind() {
            TyKind::FnDef(def, args) => Some(Self::item(*def, args.clone())),
            TyKind::Closure(def, number, args) => Some(Self {
                closure: Some(*number),
                ..Self::item(*def, args.clone())
            }),
            _ => None,
        }
    }
}

/// What a call runs.
#[derive(Clone, Debug)]
pub enum Callee {
    Body(Rc<Body>),
    /// A function of the prelude's `intrinsics` module, with its generic arguments.
    Intrinsic(Rc<str>, Args),
}

#[derive(Clone, Debug)]
pub struct Body {
    pub name: Rc<str>,
    pub pos: Pos,
    /// In the prelude every position is `Pos::default()`.
    pub in_prelude: bool,
    pub locals: IndexVec<LocalId, Local>,
    pub params: Vec<Pat>,
    pub result: Ty,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Local {
    /// Empty for a variable that the user did not write.
    pub name: Rc<str>,
    pub ty: Ty,
    pub mutable: bool,
    pub pos: Pos,
}

impl Local {
    pub fn unnamed(ty: Ty, pos: Pos) -> Self {
        Self {
            name: "".into(),
            ty,
            mutable: false,
            pos,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub pos: Pos,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// An integer, `bool` or `char`, as the bits of its type.
    Int(u128),
    /// Already rounded, if the type is `f32`.
    Float(f64),
    /// A `&str`.
    Str(Rc<str>),
    /// The value of a const or an immutable static.
    Const(Instance),
    /// A function pointer. The instance has no captures.
    FnPtr(Instance),
    /// A tuple, the captures of a closure, or (with no members) a function as a value.
    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    /// `[value; N]`.
    Repeat(Box<Expr>),
    /// A struct (variant 0) or enum value. Fields that are not listed come from `base`.
    Adt {
        variant: usize,
        fields: Vec<(usize, Expr)>,
        base: Option<Box<Expr>>,
    },

    Local(LocalId),
    /// Of a tuple, struct or closure, or of an enum with one variant.
    Field(Box<Expr>, usize),
    /// Of an array or slice, by a `usize`, with a bounds check.
    Index(Box<Expr>, Box<Expr>),
    /// Of a reference.
    Deref(Box<Expr>),
    /// `&place` or `&mut place`, as the type says.
    Ref(Box<Expr>),
    /// From a reference to an array to a reference to a slice.
    Unsize(Box<Expr>),

    /// On a scalar.
    Unary(UnOp, Box<Expr>),
    /// On scalars, of one type unless it is a shift.
    Binary(BinOp, Box<Expr>, Box<Expr>),
    /// `&&`.
    And(Box<Expr>, Box<Expr>),
    /// `||`.
    Or(Box<Expr>, Box<Expr>),
    /// From a scalar to a scalar, or from an enum to an integer: its variant's discriminant.
    Cast(Box<Expr>),
    /// `place = value`, or `place op= value` on scalars. The value is evaluated first.
    Assign {
        op: Option<BinOp>,
        place: Box<Expr>,
        value: Box<Expr>,
    },
    Call(Instance, Vec<Expr>),
    /// A call of a function pointer or of a [`TyKind::LoopBody`].
    CallPtr(Box<Expr>, Vec<Expr>),

    /// Statements, then the value (`()` if there is none).
    Block {
        label: Option<Label>,
        stmts: Vec<Stmt>,
        value: Option<Box<Expr>>,
    },
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    /// Whether the place matches. Only in the `&&` chain of an `If`, a `While` or a guard.
    Let(Box<Pat>, Box<Expr>),
    /// On a place. Some arm always matches.
    Match(Box<Expr>, Vec<Arm>),
    Loop(Label, Box<Expr>),
    While {
        label: Label,
        condition: Box<Expr>,
        body: Box<Expr>,
    },
    /// `iterator` is the result of `into_iter`; `each` is its `__each`, which takes it and a
    /// [`TyKind::LoopBody`] that stands for `pat` and `body`.
    For {
        label: Label,
        pat: Box<Pat>,
        iterator: Box<Expr>,
        each: Instance,
        body: Box<Expr>,
    },
    Break(Label, Option<Box<Expr>>),
    Continue(Label),
    Return(Box<Expr>),
    /// With Rust's message; `{}` stands for a run-time value.
    Panic(Rc<str>),
    /// A `debug_assert!`, which runs only with `overflow = "panic"`.
    DebugOnly(Box<Expr>),

    /// Not in the trees that the evaluator gets: stands for what inference has yet to settle.
    Pending(u32, Vec<Expr>),
}

impl ExprKind {
    /// A block without a label.
    pub fn block(stmts: Vec<Stmt>, value: Option<Expr>) -> Self {
        Self::Block {
            label: None,
            stmts,
            value: value.map(Box::new),
        }
    }
}

impl Expr {
    pub fn is_place(&self) -> bool {
        use ExprKind::{Deref, Field, Index, Local};
        matches!(self.kind, Local(_) | Field(..) | Index(..) | Deref(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnOp {
    Neg,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(Clone, Debug)]
pub enum Stmt {
    /// `value` is a place that `pat` is matched against; `otherwise` diverges.
    Let {
        pat: Pat,
        value: Option<Expr>,
        otherwise: Option<Expr>,
    },
    Expr(Expr),
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pat: Pat,
    pub guard: Option<Expr>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Pat {
    pub kind: PatKind,
    /// The type of the place that is matched.
    pub ty: Ty,
    pub pos: Pos,
}

#[derive(Clone, Debug)]
pub enum PatKind {
    Wild,
    /// Copies the place into the local, or with `by_ref` a reference to it.
    Bind {
        local: LocalId,
        by_ref: bool,
        sub: Option<Box<Pat>>,
    },
    Deref(Box<Pat>),
    /// A tuple or struct, or with `variant` an enum.
    Fields {
        variant: Option<usize>,
        fields: Vec<(usize, Pat)>,
    },
    /// Structurally equal to a literal or const.
    Const(Box<Expr>),
    Range {
        low: Option<Box<Expr>>,
        high: Option<Box<Expr>>,
        inclusive: bool,
    },
    /// An array or slice. `rest` matches what lies between, as an array or slice.
    Slice {
        prefix: Vec<Pat>,
        rest: Option<Box<Pat>>,
        suffix: Vec<Pat>,
    },
    /// Every alternative binds the same locals.
    Or(Vec<Pat>),
}

impl Pat {
    /// The pattern that takes the whole value into `local`.
    pub fn variable(local: LocalId, ty: Ty, pos: Pos) -> Self {
        let kind = PatKind::Bind {
            local,
            by_ref: false,
            sub: None,
        };
        Self { kind, ty, pos }
    }

    /// The patterns directly inside this one.
    pub fn parts(&self) -> Vec<&Pat> {
        match &self.kind {
            PatKind::Bind { sub, .. } => sub.as_deref().into_iter().collect(),
            PatKind::Deref(inner) => vec![inner],
            PatKind::Fields { fields, .. } => fields.iter().map(|(_, field)| field).collect(),
            PatKind::Slice {
                prefix,
                rest,
                suffix,
            } => prefix.iter().chain(rest.as_deref()).chain(suffix).collect(),
            PatKind::Or(alternatives) => alternatives.iter().collect(),
            PatKind::Wild | PatKind::Const(_) | PatKind::Range { .. } => Vec::new(),
        }
    }
}

/// A struct or enum with its generic arguments filled in.
#[derive(Clone, Debug)]
pub struct Adt {
    pub name: Rc<str>,
    /// For a type of the prelude, its path there, such as `option::Option`.
    pub prelude_path: Option<String>,
    pub is_enum: bool,
    /// A struct has one.
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub name: Rc<str>,
    /// The fields of a tuple struct are named `0`, `1` and so on.
    pub fields: Vec<(Rc<str>, Ty)>,
}
