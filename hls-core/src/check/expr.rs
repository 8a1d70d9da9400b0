//! Expressions in which facts and witnesses are stated.

use crate::ir::{Function, Mem, Op, Value, mask};

/// A claim's view of a function's state. Nothing here is trusted to be well formed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Value(Value),
    /// Bits and width.
    Const(u128, u32),
    /// With the width of the result.
    Op(Op, u32, Vec<Expr>),
    /// One lane of the word at an address.
    Read(Mem, u32, Box<Expr>),
    /// In a witness: a value of the function before the pass.
    Before(Value),
    /// In a relation of memories: the address that is spoken of.
    Address,
    /// In a relation of memories: the word before the pass, of which nothing is then claimed.
    Unrelated,
    /// In a relation of memories: the entry at `Address`, or `Unrelated` beyond the last.
    Words(Vec<Expr>),
}

impl Expr {
    pub fn constant(bits: u128, width: u32) -> Self {
        Expr::Const(bits & mask(width), width)
    }

    pub fn binary(op: Op, width: u32, left: Expr, right: Expr) -> Self {
        Expr::Op(op, width, vec![left, right])
    }

    pub fn mux(width: u32, condition: Expr, then: Expr, otherwise: Expr) -> Self {
        Expr::Op(Op::Mux, width, vec![condition, then, otherwise])
    }

    /// `value`, cut or extended with zeros.
    pub fn resized(function: &Function, value: Value, width: u32) -> Self {
        match function.width(value).cmp(&width) {
            std::cmp::Ordering::Equal => Expr::Value(value),
            std::cmp::Ordering::Less => Expr::Op(Op::Zext, width, vec![Expr::Value(value)]),
            std::cmp::Ordering::Greater => Expr::Op(Op::Slice(0), width, vec![Expr::Value(value)]),
        }
    }

    /// Whether `test` holds for this expression and all its parts.
    pub fn all(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self)
            && match self {
                Expr::Op(_, _, operands) | Expr::Words(operands) => {
                    operands.iter().all(|operand| operand.all(test))
                }
                Expr::Read(_, _, address) => address.all(test),
                _ => true,
            }
    }

    pub fn for_values(&self, visit: &mut impl FnMut(Value)) {
        self.all(&mut |part| {
            if let Expr::Value(value) = part {
                visit(*value);
            }
            true
        });
    }

    /// Replaces each value of the function by an expression.
    pub fn substitute(&mut self, with: &impl Fn(Value) -> Expr) {
        match self {
            Expr::Value(value) => *self = with(*value),
            Expr::Op(_, _, operands) => operands.iter_mut().for_each(|part| part.substitute(with)),
            Expr::Read(_, _, address) => address.substitute(with),
            _ => {}
        }
    }

    pub fn reads_memory(&self) -> bool {
        !self.all(&mut |part| !matches!(part, Expr::Read(..)))
    }
}
