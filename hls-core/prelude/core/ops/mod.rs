//! The traits behind calls, indexing and dereferencing, and the way to the other operators.

mod arith;
mod bit;
mod bounds;
mod control;
mod operand;
mod range;

pub use self::arith::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};
pub use self::bit::{
    BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, ShlAssign, Shr,
    ShrAssign,
};
pub use self::bounds::{Bound, RangeBounds};
pub use self::control::{ControlFlow, FromResidual, Try};
pub use self::range::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use crate::intrinsics::as_mut;
use crate::slice::SliceIndex;
use crate::slice::index::Span;

pub trait FnOnce<Args> {
    type Output;
}
pub trait FnMut<Args>: FnOnce<Args> {}
pub trait Fn<Args>: FnMut<Args> {}

pub trait Drop {
    fn drop(&mut self);
}

pub trait Deref {
    type Target: ?Sized;
    fn deref(&self) -> &Self::Target;
}

pub trait DerefMut: Deref {
    fn deref_mut(&mut self) -> &mut Self::Target;
}

impl<T: ?Sized> Deref for &T {
    type Target = T;
    fn deref(&self) -> &T {
        &**self
    }
}

impl<T: ?Sized> Deref for &mut T {
    type Target = T;
    fn deref(&self) -> &T {
        &**self
    }
}

impl<T: ?Sized> DerefMut for &mut T {
    fn deref_mut(&mut self) -> &mut T {
        &mut **self
    }
}

pub trait Index<I> {
    type Output: ?Sized;
    fn index(&self, index: I) -> &Self::Output;
}

pub trait IndexMut<I>: Index<I> {
    fn index_mut(&mut self, index: I) -> &mut Self::Output;
}

impl<T, I: SliceIndex<[T]>> Index<I> for [T] {
    type Output = I::Output;
    fn index(&self, index: I) -> &I::Output {
        I::__index(index, self)
    }
}

impl<T, I: SliceIndex<[T]>> IndexMut<I> for [T] {
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        as_mut(I::__index(index, &*self))
    }
}

impl<T, I: SliceIndex<[T]>, const N: usize> Index<I> for [T; N] {
    type Output = I::Output;
    fn index(&self, index: I) -> &I::Output {
        <[T] as Index<I>>::index(self, index)
    }
}

impl<T, I: SliceIndex<[T]>, const N: usize> IndexMut<I> for [T; N] {
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        <[T] as IndexMut<I>>::index_mut(self, index)
    }
}

impl<R: Span> Index<R> for str {
    type Output = str;
    fn index(&self, range: R) -> &str {
        self.get(range).expect(crate::str::NO_BOUNDARY)
    }
}

impl<R: Span> IndexMut<R> for str {
    fn index_mut(&mut self, range: R) -> &mut str {
        as_mut(<str as Index<R>>::index(self, range))
    }
}
