//! The arithmetic operators.

use crate::ops::operand::{Arithmetic, Operand};

pub trait Add<Rhs = Self> {
    type Output;
    fn add(self, other: Rhs) -> Self::Output;
}

pub trait AddAssign<Rhs = Self> {
    fn add_assign(&mut self, other: Rhs);
}

impl<T: Arithmetic, B: Operand<T>> Add<B> for T {
    type Output = T;
    fn add(self, other: B) -> T {
        T::__add(self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> Add<B> for &T {
    type Output = T;
    fn add(self, other: B) -> T {
        T::__add(*self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> AddAssign<B> for T {
    fn add_assign(&mut self, other: B) {
        *self = T::__add(*self, B::__value(other));
    }
}

pub trait Sub<Rhs = Self> {
    type Output;
    fn sub(self, other: Rhs) -> Self::Output;
}

pub trait SubAssign<Rhs = Self> {
    fn sub_assign(&mut self, other: Rhs);
}

impl<T: Arithmetic, B: Operand<T>> Sub<B> for T {
    type Output = T;
    fn sub(self, other: B) -> T {
        T::__sub(self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> Sub<B> for &T {
    type Output = T;
    fn sub(self, other: B) -> T {
        T::__sub(*self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> SubAssign<B> for T {
    fn sub_assign(&mut self, other: B) {
        *self = T::__sub(*self, B::__value(other));
    }
}

pub trait Mul<Rhs = Self> {
    type Output;
    fn mul(self, other: Rhs) -> Self::Output;
}

pub trait MulAssign<Rhs = Self> {
    fn mul_assign(&mut self, other: Rhs);
}

impl<T: Arithmetic, B: Operand<T>> Mul<B> for T {
    type Output = T;
    fn mul(self, other: B) -> T {
        T::__mul(self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> Mul<B> for &T {
    type Output = T;
    fn mul(self, other: B) -> T {
        T::__mul(*self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> MulAssign<B> for T {
    fn mul_assign(&mut self, other: B) {
        *self = T::__mul(*self, B::__value(other));
    }
}

pub trait Div<Rhs = Self> {
    type Output;
    fn div(self, other: Rhs) -> Self::Output;
}

pub trait DivAssign<Rhs = Self> {
    fn div_assign(&mut self, other: Rhs);
}

impl<T: Arithmetic, B: Operand<T>> Div<B> for T {
    type Output = T;
    fn div(self, other: B) -> T {
        T::__div(self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> Div<B> for &T {
    type Output = T;
    fn div(self, other: B) -> T {
        T::__div(*self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> DivAssign<B> for T {
    fn div_assign(&mut self, other: B) {
        *self = T::__div(*self, B::__value(other));
    }
}

pub trait Rem<Rhs = Self> {
    type Output;
    fn rem(self, other: Rhs) -> Self::Output;
}

pub trait RemAssign<Rhs = Self> {
    fn rem_assign(&mut self, other: Rhs);
}

impl<T: Arithmetic, B: Operand<T>> Rem<B> for T {
    type Output = T;
    fn rem(self, other: B) -> T {
        T::__rem(self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> Rem<B> for &T {
    type Output = T;
    fn rem(self, other: B) -> T {
        T::__rem(*self, B::__value(other))
    }
}

impl<T: Arithmetic, B: Operand<T>> RemAssign<B> for T {
    fn rem_assign(&mut self, other: B) {
        *self = T::__rem(*self, B::__value(other));
    }
}

pub trait Neg {
    type Output;
    fn neg(self) -> Self::Output;
}

impl<T: Arithmetic> Neg for T {
    type Output = T;
    fn neg(self) -> T {
        T::__neg(self)
    }
}

impl<T: Arithmetic> Neg for &T {
    type Output = T;
    fn neg(self) -> T {
        T::__neg(*self)
    }
}
