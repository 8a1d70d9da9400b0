//! A module as it is written, with names resolved and each expression's own width and sign.

use std::ops::Range;

/// No port, wire or expression is wider.
pub const MAX_SIGNAL_WIDTH: u32 = 1 << 20;

/// An index into [`Module::declarations`].
pub type Name = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Input,
    Output,
    Wire,
    Reg,
    Memory { words: u64 },
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    pub name: &'a str,
    pub class: Class,
    pub width: u32,
    pub signed: bool,
    /// It has a range, so its bits can be selected.
    pub vector: bool,
    pub line: u32,
}

/// `width` bits of a signal, from `low` up.
#[derive(Clone, Copy, Debug)]
pub struct Select {
    pub name: Name,
    pub low: u32,
    pub width: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unary {
    Plus,
    Negate,
    Invert,
    /// `&x`.
    All,
    /// `|x`.
    Any,
    /// `^x`.
    Parity,
    /// `!x`.
    Zero,
    /// `$signed` or `$unsigned`.
    Cast,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Xnor,
    Left,
    Right,
    /// `>>>`.
    RightArithmetic,
    Equal,
    Unequal,
    Less,
    Greater,
    AtMost,
    AtLeast,
    /// `&&`.
    Both,
    /// `||`.
    Either,
}

/// How the widths of a binary operator's operands and result relate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sizing {
    /// All three are as wide as the context.
    Together,
    /// The amount stands alone.
    Shift,
    /// The operands size each other, and the result has one bit.
    Comparison,
    /// Each operand stands alone, and the result has one bit.
    Logic,
}

impl Binary {
    pub fn sizing(self) -> Sizing {
        use Binary::*;
        match self {
            Add | Sub | Mul | And | Or | Xor | Xnor => Sizing::Together,
            Left | Right | RightArithmetic => Sizing::Shift,
            Equal | Unequal | Less | Greater | AtMost | AtLeast => Sizing::Comparison,
            Both | Either => Sizing::Logic,
        }
    }
}

/// Operands are indices into [`Module::terms`].
#[derive(Clone, Debug)]
pub enum Form {
    Literal(u128),
    Select(Select),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
    Choice(usize, usize, usize),
    /// The parts, highest first, and how often they are repeated.
    Concat(Vec<usize>, u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Type {
    pub width: u32,
    pub signed: bool,
}

impl Type {
    pub const BIT: Type = Type::unsigned(1);

    pub const fn unsigned(width: u32) -> Type {
        Type {
            width,
            signed: false,
        }
    }

    /// The type in which two operands meet.
    pub fn with(self, other: Type) -> Type {
        Type {
            width: self.width.max(other.width),
            signed: self.signed && other.signed,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Term {
    pub form: Form,
    /// Its self-determined type.
    pub own: Type,
    pub line: u32,
}

/// A run of [`Module::terms`], operands before their operators and the root last.
pub type Expression = Range<usize>;

#[derive(Clone, Debug)]
pub enum Statement {
    /// `if … else if …`: the conditions with their arms, and the last `else`.
    If(Vec<(Expression, Vec<Statement>)>, Vec<Statement>),
    Set {
        register: Name,
        value: Expression,
        line: u32,
    },
    Read {
        register: Name,
        memory: Name,
        address: Expression,
    },
    Write {
        memory: Name,
        address: Expression,
        data: Expression,
    },
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub target: Select,
    pub value: Expression,
    pub line: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Module<'a> {
    pub name: &'a str,
    pub declarations: Vec<Declaration<'a>>,
    pub terms: Vec<Term>,
    pub assignments: Vec<Assignment>,
    /// The body of each `always`.
    pub processes: Vec<Vec<Statement>>,
    /// Each `q <= m[a]`, as the register, the memory and the line.
    pub reads: Vec<(Name, Name, u32)>,
    /// Each initial word, as the memory, the address and the bits.
    pub contents: Vec<(Name, u64, u128)>,
}
