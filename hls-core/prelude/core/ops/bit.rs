//! The bitwise operators and shifts.

use crate::ops::operand::{Amount, Arithmetic, Operand, Shifts};

pub trait BitAnd<Rhs = Self> {
    type Output;
    fn bitand(self, other: Rhs) -> Self::Output;
}

pub trait BitAndAssign<Rhs = Self> {
    fn bitand_assign(&mut self, other: Rhs);
}

impl<T: Arithmetic, B: Operand<T>> BitAnd<B> for T {
    type Output = T;
    fn bitand(self, other: B) -> T {
        T::__bitand(self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> BitAnd<B> for &T {
    type Output = T;
    fn bitand(self, other: B) -> T {
        T::__bitand(*self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> BitAndAssign<B> for T {
    fn bitand_assign(&mut self, other: B) {
        *self = T::__bitand(*self, B::__value(other));
    }
}

pub trait BitOr<Rhs = Self> {
    type Output;
    fn bitor(self, other: Rhs) -> Self::Output;
}

pub trait BitOrAssign<Rhs = Self> {
    fn bitor_assign(&mut self, other: Rhs);
}

impl<T: Arithmetic, B: Operand<T>> BitOr<B> for T {
    type Output = T;
    fn bitor(self, other: B) -> T {
        T::__bitor(self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> BitOr<B> for &T {
    type Output = T;
    fn bitor(self, other: B) -> T {
        T::__bitor(*self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> BitOrAssign<B> for T {
    fn bitor_assign(&mut self, other: B) {
        *self = T::__bitor(*self, B::__value(other));
    }
}

pub trait BitXor<Rhs = Self> {
    type Output;
    fn bitxor(self, other: Rhs) -> Self::Output;
}

pub trait BitXorAssign<Rhs = Self> {
    fn bitxor_assign(&mut self, other: Rhs);
}

impl<T: Arithmetic, B: Operand<T>> BitXor<B> for T {
    type Output = T;
    fn bitxor(self, other: B) -> T {
        T::__bitxor(self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> BitXor<B> for &T {
    type Output = T;
    fn bitxor(self, other: B) -> T {
        T::__bitxor(*self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> BitXorAssign<B> for T {
    fn bitxor_assign(&mut self, other: B) {
        *self = T::__bitxor(*self, B::__value(other));
    }
}

pub trait Shl<Rhs = Self> {
    type Output;
    fn shl(self, other: Rhs) -> Self::Output;
}

pub trait ShlAssign<Rhs = Self> {
    fn shl_assign(&mut self, other: Rhs);
}

impl<T: Shifts<B::Plain>, B: Amount> Shl<B> for T {
    type Output = T;
    fn shl(self, other: B) -> T {
        T::__shl(self, B::__amount(other))
    }
}

impl<T: Shifts<B::Plain>, B: Amount> Shl<B> for &T {
    type Output = T;
    fn shl(self, other: B) -> T {
        T::__shl(*self, B::__amount(other))
    }
}

impl<T: Shifts<B::Plain>, B: Amount> ShlAssign<B> for T {
    fn shl_assign(&mut self, other: B) {
        *self = T::__shl(*self, B::__amount(other));
    }
}

pub trait Shr<Rhs = Self> {
    type Output;
    fn shr(self, other: Rhs) -> Self::Output;
}

pub trait ShrAssign<Rhs = Self> {
    fn shr_assign(&mut self, other: Rhs);
}

impl<T: Shifts<B::Plain>, B: Amount> Shr<B> for T {
    type Output = T;
    fn shr(self, other: B) -> T {
        T::__shr(self, B::__amount(other))
    }
}

impl<T: Shifts<B::Plain>, B: Amount> Shr<B> for &T {
    type Output = T;
    fn shr(self, other: B) -> T {
        T::__shr(*self, B::__amount(other))
    }
}

impl<T: Shifts<B::Plain>, B: Amount> ShrAssign<B> for T {
    fn shr_assign(&mut self, other: B) {
        *self = T::__shr(*self, B::__amount(other));
    }
}

pub trait Not {
    type Output;
    fn not(self) -> Self::Output;
}

impl<T: Arithmetic> Not for T {
    type Output = T;
    fn not(self) -> T {
        T::__not(self)
    }
}

impl<T: Arithmetic> Not for &T {
    type Output = T;
    fn not(self) -> T {
        T::__not(*self)
    }
}
