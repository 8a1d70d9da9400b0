//! One trait for all the operators of a number, so that their forms on references and their
//! assigning forms are written once.

use crate::num::kinds::{Int, Scalar};

/// The defaults are the built-in operators; any other type overrides those that it has.
pub trait Arithmetic {
    /// Where a sum starts. For floats that is minus zero.
    fn __zero() -> Self {
        -0.0f64 as Self
    }
    fn __one() -> Self {
        1u8 as Self
    }
    fn __multiply_all<I: Iterator<Item = Self>>(factors: I) -> Self {
        Iterator::fold(factors, Self::__one(), |a, b| Self::__mul(a, b))
    }
    fn __add(self, other: Self) -> Self {
        self + other
    }
    fn __sub(self, other: Self) -> Self {
        self - other
    }
    fn __mul(self, other: Self) -> Self {
        self * other
    }
    fn __div(self, other: Self) -> Self {
        self / other
    }
    fn __rem(self, other: Self) -> Self {
        self % other
    }
    fn __neg(self) -> Self {
        -self
    }
    fn __bitand(self, other: Self) -> Self {
        self & other
    }
    fn __bitor(self, other: Self) -> Self {
        self | other
    }
    fn __bitxor(self, other: Self) -> Self {
        self ^ other
    }
    fn __not(self) -> Self {
        !self
    }
    fn __shl<A>(self, amount: A) -> Self {
        self << amount
    }
    fn __shr<A>(self, amount: A) -> Self {
        self >> amount
    }
}

impl<T: Scalar> Arithmetic for T {}

/// `T` or `&T`.
pub trait Operand<T> {
    fn __value(self) -> T;
}

impl<T: Arithmetic> Operand<T> for T {
    fn __value(self) -> T {
        self
    }
}

impl<T: Arithmetic> Operand<T> for &T {
    fn __value(self) -> T {
        *self
    }
}

/// A number that an `A` can shift. If only one type can, a literal amount gets that type.
pub trait Shifts<A>: Arithmetic {}

impl<T: Int, A> Shifts<A> for T {}

/// The right operand of a shift.
pub trait Amount {
    type Plain;
    fn __amount(self) -> Self::Plain;
}

impl<T: Int> Amount for T {
    type Plain = T;
    fn __amount(self) -> T {
        self
    }
}

impl<T: Int> Amount for &T {
    type Plain = T;
    fn __amount(self) -> T {
        *self
    }
}
