//! Shorthand for writing facts and witnesses. `!`, `&` and `|` are for single bits.

use crate::check::Expr;
use crate::ir::{Mem, Op};

impl Expr {
    /// The first lane of the word at `address`.
    pub(crate) fn word(mem: Mem, address: Self) -> Self {
        Self::Read(mem, 0, Box::new(address))
    }

    pub(crate) fn equals(self, other: Self) -> Self {
        Self::binary(Op::Eq, 1, self, other)
    }

    /// As unsigned numbers.
    pub(crate) fn less_than(self, other: Self) -> Self {
        Self::binary(Op::LtU, 1, self, other)
    }

    pub(crate) fn plus(self, other: Self, width: u32) -> Self {
        Self::binary(Op::Add, width, self, other)
    }

    pub(crate) fn minus(self, other: Self, width: u32) -> Self {
        Self::binary(Op::Sub, width, self, other)
    }

    pub(crate) fn times(self, factor: u128, width: u32) -> Self {
        Self::binary(Op::Mul, width, self, Self::constant(factor, width))
    }
}

impl std::ops::Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        Self::Op(Op::Not, 1, vec![self])
    }
}

impl std::ops::BitAnd for Expr {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::binary(Op::And, 1, self, other)
    }
}

impl std::ops::BitOr for Expr {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::binary(Op::Or, 1, self, other)
    }
}
