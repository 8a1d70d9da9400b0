//! Equality and order.

use self::Ordering::{Equal, Greater, Less};
use crate::intrinsics::{is_known, select};
use crate::marker::PhantomData;
use crate::num::kinds::Scalar;
use crate::slice::compare::{equal, order, partial_order};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(i8)]
pub enum Ordering {
    Less = -1,
    Equal = 0,
    Greater = 1,
}

impl Ordering {
    pub fn is_eq(self) -> bool {
        matches!(self, Equal)
    }
    pub fn is_ne(self) -> bool {
        !self.is_eq()
    }
    pub fn is_lt(self) -> bool {
        matches!(self, Less)
    }
    pub fn is_gt(self) -> bool {
        matches!(self, Greater)
    }
    pub fn is_le(self) -> bool {
        !self.is_gt()
    }
    pub fn is_ge(self) -> bool {
        !self.is_lt()
    }
    pub fn reverse(self) -> Ordering {
        match self {
            Less => Greater,
            Equal => Equal,
            Greater => Less,
        }
    }
    pub fn then(self, other: Ordering) -> Ordering {
        if self.is_eq() { other } else { self }
    }
    pub fn then_with<F: FnOnce() -> Ordering>(self, f: F) -> Ordering {
        if self.is_eq() { f() } else { self }
    }
}

pub trait PartialEq<Rhs: ?Sized = Self> {
    fn eq(&self, other: &Rhs) -> bool;
    fn ne(&self, other: &Rhs) -> bool {
        !<Self as PartialEq<Rhs>>::eq(self, other)
    }
}

pub trait Eq: PartialEq {}

pub trait PartialOrd<Rhs: ?Sized = Self>: PartialEq<Rhs> {
    fn partial_cmp(&self, other: &Rhs) -> Option<Ordering>;
    fn lt(&self, other: &Rhs) -> bool {
        matches!(
            <Self as PartialOrd<Rhs>>::partial_cmp(self, other),
            Some(Less)
        )
    }
    fn le(&self, other: &Rhs) -> bool {
        matches!(
            <Self as PartialOrd<Rhs>>::partial_cmp(self, other),
            Some(Less | Equal)
        )
    }
    fn gt(&self, other: &Rhs) -> bool {
        matches!(
            <Self as PartialOrd<Rhs>>::partial_cmp(self, other),
            Some(Greater)
        )
    }
    fn ge(&self, other: &Rhs) -> bool {
        matches!(
            <Self as PartialOrd<Rhs>>::partial_cmp(self, other),
            Some(Greater | Equal)
        )
    }
}

pub trait Ord: Eq + PartialOrd {
    fn cmp(&self, other: &Self) -> Ordering;
    fn max(self, other: Self) -> Self {
        if other < self { self } else { other }
    }
    fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }
    fn clamp(self, min: Self, max: Self) -> Self {
        if !(min <= max) {
            panic!("assertion failed: min <= max");
        }
        if self < min {
            min
        } else if self > max {
            max
        } else {
            self
        }
    }
    /// Whether `cmp` gives `Less`; for a scalar, one comparator. `cmp` is asked as `max` and `min` of
    /// an iterator ask it, with the best so far first.
    fn __less(&self, other: &Self) -> bool {
        Ord::cmp(other, self).is_gt()
    }
}

impl<T: Scalar> PartialEq for T {
    fn eq(&self, other: &T) -> bool {
        *self == *other
    }
}

impl<T: Scalar> PartialOrd for T {
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        let (a, b) = (*self, *other);
        let is_nan = is_known(a != a) || is_known(b != b);
        if is_nan { None } else { Some(three_way(a, b)) }
    }
    fn lt(&self, other: &T) -> bool {
        *self < *other
    }
    fn le(&self, other: &T) -> bool {
        *self <= *other
    }
    fn gt(&self, other: &T) -> bool {
        *self > *other
    }
    fn ge(&self, other: &T) -> bool {
        *self >= *other
    }
}

fn three_way<T>(a: T, b: T) -> Ordering {
    if a < b {
        Less
    } else if a == b {
        Equal
    } else {
        Greater
    }
}

/// A scalar that is no float, so that `max` on a float is its own.
trait Ordered {}
impl<T: crate::num::kinds::Int> Ordered for T {}
impl Ordered for bool {}
impl Ordered for char {}

impl<T: Ordered> Ord for T {
    fn cmp(&self, other: &T) -> Ordering {
        three_way(*self, *other)
    }
    fn max(self, other: T) -> T {
        select(other < self, self, other)
    }
    fn min(self, other: T) -> T {
        select(other < self, other, self)
    }
    fn clamp(self, min: T, max: T) -> T {
        if min > max {
            panic!("min > max");
        }
        select(self < min, min, select(self > max, max, self))
    }
    fn __less(&self, other: &T) -> bool {
        *self < *other
    }
}

impl<A: ?Sized + PartialEq<B>, B: ?Sized> PartialEq<&B> for &A {
    fn eq(&self, other: &&B) -> bool {
        **self == **other
    }

    fn ne(&self, other: &&B) -> bool {
        **self != **other
    }
}

impl<A: ?Sized + PartialEq<B>, B: ?Sized> PartialEq<&mut B> for &A {
    fn eq(&self, other: &&mut B) -> bool {
        **self == **other
    }

    fn ne(&self, other: &&mut B) -> bool {
        **self != **other
    }
}

impl<A: ?Sized + PartialEq<B>, B: ?Sized> PartialEq<&B> for &mut A {
    fn eq(&self, other: &&B) -> bool {
        **self == **other
    }

    fn ne(&self, other: &&B) -> bool {
        **self != **other
    }
}

impl<A: ?Sized + PartialEq<B>, B: ?Sized> PartialEq<&mut B> for &mut A {
    fn eq(&self, other: &&mut B) -> bool {
        **self == **other
    }

    fn ne(&self, other: &&mut B) -> bool {
        **self != **other
    }
}

impl<A: ?Sized + PartialOrd<B>, B: ?Sized> PartialOrd<&B> for &A {
    fn partial_cmp(&self, other: &&B) -> Option<Ordering> {
        <A as PartialOrd<B>>::partial_cmp(*self, *other)
    }
    fn lt(&self, other: &&B) -> bool {
        **self < **other
    }
    fn le(&self, other: &&B) -> bool {
        **self <= **other
    }
    fn gt(&self, other: &&B) -> bool {
        **self > **other
    }
    fn ge(&self, other: &&B) -> bool {
        **self >= **other
    }
}

impl<A: ?Sized + PartialOrd<B>, B: ?Sized> PartialOrd<&mut B> for &mut A {
    fn partial_cmp(&self, other: &&mut B) -> Option<Ordering> {
        <A as PartialOrd<B>>::partial_cmp(&**self, &**other)
    }
    fn lt(&self, other: &&mut B) -> bool {
        **self < **other
    }
    fn le(&self, other: &&mut B) -> bool {
        **self <= **other
    }
    fn gt(&self, other: &&mut B) -> bool {
        **self > **other
    }
    fn ge(&self, other: &&mut B) -> bool {
        **self >= **other
    }
}

impl<A: ?Sized + Ord> Ord for &A {
    fn cmp(&self, other: &Self) -> Ordering {
        <A as Ord>::cmp(*self, *other)
    }
    fn __less(&self, other: &Self) -> bool {
        <A as Ord>::__less(*self, *other)
    }
}

impl<A: ?Sized + Ord> Ord for &mut A {
    fn cmp(&self, other: &Self) -> Ordering {
        <A as Ord>::cmp(&**self, &**other)
    }
}

impl<A: PartialEq<B>, B> PartialEq<[B]> for [A] {
    fn eq(&self, other: &[B]) -> bool {
        equal::<A, B>(self, other)
    }
}

impl<A: PartialEq<B>, B, const N: usize> PartialEq<[B; N]> for [A; N] {
    fn eq(&self, other: &[B; N]) -> bool {
        equal::<A, B>(self, other)
    }
}

impl<A: PartialEq<B>, B, const N: usize> PartialEq<[B]> for [A; N] {
    fn eq(&self, other: &[B]) -> bool {
        equal::<A, B>(self, other)
    }
}

impl<A: PartialEq<B>, B, const N: usize> PartialEq<[B; N]> for [A] {
    fn eq(&self, other: &[B; N]) -> bool {
        equal::<A, B>(self, other)
    }
}

impl<A: PartialEq<B>, B, const N: usize> PartialEq<&[B]> for [A; N] {
    fn eq(&self, other: &&[B]) -> bool {
        equal::<A, B>(self, *other)
    }
}

impl<A: PartialEq<B>, B, const N: usize> PartialEq<[B; N]> for &[A] {
    fn eq(&self, other: &[B; N]) -> bool {
        equal::<A, B>(*self, other)
    }
}

impl<A: PartialEq<B>, B, const N: usize> PartialEq<&mut [B]> for [A; N] {
    fn eq(&self, other: &&mut [B]) -> bool {
        equal::<A, B>(self, &**other)
    }
}

impl<A: PartialEq<B>, B, const N: usize> PartialEq<[B; N]> for &mut [A] {
    fn eq(&self, other: &[B; N]) -> bool {
        equal::<A, B>(&**self, other)
    }
}

impl<T: PartialOrd> PartialOrd for [T] {
    fn partial_cmp(&self, other: &[T]) -> Option<Ordering> {
        partial_order::<T>(self, other)
    }
}

impl<T: PartialOrd, const N: usize> PartialOrd for [T; N] {
    fn partial_cmp(&self, other: &[T; N]) -> Option<Ordering> {
        partial_order::<T>(self, other)
    }
}

impl<T: Ord> Ord for [T] {
    fn cmp(&self, other: &[T]) -> Ordering {
        order::<T>(self, other)
    }
}

impl<T: Ord, const N: usize> Ord for [T; N] {
    fn cmp(&self, other: &[T; N]) -> Ordering {
        order::<T>(self, other)
    }
}

impl PartialEq for str {
    fn eq(&self, other: &str) -> bool {
        equal(self.as_bytes(), other.as_bytes())
    }
}

impl PartialOrd for str {
    fn partial_cmp(&self, other: &str) -> Option<Ordering> {
        Some(Ord::cmp(self, other))
    }
}

impl Ord for str {
    fn cmp(&self, other: &str) -> Ordering {
        Ord::cmp(self.as_bytes(), other.as_bytes())
    }
}

impl<T: ?Sized> PartialEq for PhantomData<T> {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}

impl<T: ?Sized> PartialOrd for PhantomData<T> {
    fn partial_cmp(&self, _other: &Self) -> Option<Ordering> {
        Some(Equal)
    }
}

impl<T: ?Sized> Ord for PhantomData<T> {
    fn cmp(&self, _other: &Self) -> Ordering {
        Equal
    }
}

#[derive(Copy, Default, PartialEq, Eq, Hash)]
pub struct Reverse<T>(pub T);

impl<T: Clone> Clone for Reverse<T> {
    fn clone(&self) -> Self {
        Reverse(<T as Clone>::clone(&self.0))
    }

    fn clone_from(&mut self, source: &Self) {
        <T as Clone>::clone_from(&mut self.0, &source.0);
    }
}

impl<T: PartialOrd> PartialOrd for Reverse<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        <T as PartialOrd>::partial_cmp(&other.0, &self.0)
    }
    fn lt(&self, other: &Self) -> bool {
        other.0 < self.0
    }

    fn le(&self, other: &Self) -> bool {
        other.0 <= self.0
    }

    fn gt(&self, other: &Self) -> bool {
        other.0 > self.0
    }

    fn ge(&self, other: &Self) -> bool {
        other.0 >= self.0
    }
}

impl<T: Ord> Ord for Reverse<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        Ord::cmp(&other.0, &self.0)
    }
    fn __less(&self, other: &Self) -> bool {
        Ord::__less(&other.0, &self.0)
    }
}

pub fn max<T: Ord>(a: T, b: T) -> T {
    Ord::max(a, b)
}

pub fn min<T: Ord>(a: T, b: T) -> T {
    Ord::min(a, b)
}

pub fn max_by<T, F: FnOnce(&T, &T) -> Ordering>(a: T, b: T, compare: F) -> T {
    if compare(&a, &b).is_gt() { a } else { b }
}

pub fn min_by<T, F: FnOnce(&T, &T) -> Ordering>(a: T, b: T, compare: F) -> T {
    if compare(&a, &b).is_gt() { b } else { a }
}

pub fn max_by_key<T, F: FnMut(&T) -> K, K: Ord>(a: T, b: T, mut key: F) -> T {
    if key(&b) < key(&a) { a } else { b }
}

pub fn min_by_key<T, F: FnMut(&T) -> K, K: Ord>(a: T, b: T, mut key: F) -> T {
    if key(&b) < key(&a) { b } else { a }
}
