//! The Rust types of the top function, as far as packing them into bits needs.

/// A Rust type. Every `path` names it from the top function's scope, without generic arguments.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// `name` is the primitive's, such as `usize`.
    Int {
        name: &'static str,
        bits: u32,
        signed: bool,
    },
    Bool,
    /// 32 bits.
    Char,
    Tuple(Vec<Shape>),
    Array(Box<Shape>, u64),
    /// The fields of a tuple struct are named `0`, `1` and so on.
    Struct {
        path: String,
        fields: Vec<(String, Shape)>,
    },
    Enum {
        path: String,
        variants: Vec<Variant>,
    },
    /// A number of the crate `fixed`, such as `FixedI32<_>`.
    Fixed {
        bits: u32,
        signed: bool,
    },
    /// A number of the crate `arbitrary-int`, held in a primitive of `base` bits.
    Arbitrary {
        bits: u32,
        signed: bool,
        base: u32,
    },
    /// `stream::Input` of these beats.
    Input(Box<Shape>),
    /// `stream::Output` of these beats.
    Output(Box<Shape>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: String,
    pub fields: Vec<(String, Shape)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Borrow {
    Owned,
    Shared,
    Mutable,
}

/// One entry for each of [`crate::ir::Interface::arguments`], and the result.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub arguments: Vec<(Borrow, Shape)>,
    pub result: Shape,
}
