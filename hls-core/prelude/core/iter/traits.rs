//! The traits around `Iterator`.

use crate::array;
use crate::intrinsics::{is_derived, wrapping_sub};
use crate::iter::access::{BACKWARD, PURE, has, search_back_by_index};
use crate::iter::unrest::{OVERRUNS, TRIMS, refuse_override, shows};
use crate::ops::Try;
use crate::slice::iter::Elements;

pub trait IntoIterator {
    type Item;
    type IntoIter: Iterator<Item = Self::Item>;
    fn into_iter(self) -> Self::IntoIter;
    /// The number of items, where the type says it.
    fn __fixed_len() -> Option<usize> {
        None
    }
}

impl<I: Iterator> IntoIterator for I {
    type Item = <I as Iterator>::Item;
    type IntoIter = I;
    fn into_iter(self) -> I {
        self
    }
}

impl<'a, T> IntoIterator for &'a [T] {
    type Item = &'a T;
    type IntoIter = Elements<&'a [T]>;
    fn into_iter(self) -> Elements<&'a [T]> {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut [T] {
    type Item = &'a mut T;
    type IntoIter = Elements<&'a mut [T]>;
    fn into_iter(self) -> Elements<&'a mut [T]> {
        self.iter_mut()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a [T; N] {
    type Item = &'a T;
    type IntoIter = Elements<&'a [T]>;
    fn into_iter(self) -> Elements<&'a [T]> {
        self.iter()
    }
    fn __fixed_len() -> Option<usize> {
        Some(N)
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a mut [T; N] {
    type Item = &'a mut T;
    type IntoIter = Elements<&'a mut [T]>;
    fn into_iter(self) -> Elements<&'a mut [T]> {
        self.iter_mut()
    }
    fn __fixed_len() -> Option<usize> {
        Some(N)
    }
}

impl<T, const N: usize> IntoIterator for [T; N] {
    type Item = T;
    type IntoIter = array::IntoIter<T, N>;
    fn into_iter(self) -> array::IntoIter<T, N> {
        array::IntoIter {
            array: self,
            start: 0,
            end: N,
        }
    }
    fn __fixed_len() -> Option<usize> {
        Some(N)
    }
}

pub trait FusedIterator: Iterator {}

impl<I: FusedIterator> FusedIterator for &mut I {}

pub trait ExactSizeIterator: Iterator {
    fn len(&self) -> usize {
        let (low, high) = <Self as Iterator>::size_hint(self);
        if !is_derived::<Self>("ExactSizeIterator") && high != Some(low) {
            panic!("`len` of an iterator whose `size_hint` is not exact");
        }
        low
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for &mut I {
    fn len(&self) -> usize {
        <I as ExactSizeIterator>::len(&**self)
    }
}

pub trait DoubleEndedIterator: Iterator {
    fn next_back(&mut self) -> Option<Self::Item> {
        let len = Self::__len(self);
        if len == 0 {
            return None;
        }
        let item = Self::__at(self, wrapping_sub(len, 1));
        Self::__shrink(self, 0, 1);
        Some(item)
    }

    /// `Iterator::__search` from the back.
    fn __search_back<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, f: F) -> Option<B> {
        search_back(self, f)
    }

    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        nth_back(self, n)
    }

    fn rfind<P: FnMut(&Self::Item) -> bool>(&mut self, mut wanted: P) -> Option<Self::Item> {
        refuse_override::<Self>("find");
        refuse_override::<Self>("rfind");
        Self::__search_back(self, |item| if wanted(&item) { Some(item) } else { None })
    }

    fn rfold<B, F: FnMut(B, Self::Item) -> B>(self, init: B, f: F) -> B {
        Iterator::fold(Iterator::rev(self), init, f)
    }

    fn try_rfold<B, F: FnMut(B, Self::Item) -> R, R: Try<Output = B>>(
        &mut self,
        init: B,
        f: F,
    ) -> R {
        Iterator::try_fold(&mut Iterator::rev(self), init, f)
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for &mut I {
    fn next_back(&mut self) -> Option<I::Item> {
        <I as DoubleEndedIterator>::next_back(&mut **self)
    }
    fn __search_back<R, G: FnMut(Self::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if !shows::<Self>(OVERRUNS) {
            return search_back(self, g);
        }
        <I as DoubleEndedIterator>::__search_back(&mut **self, g)
    }
    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        if !shows::<Self>(TRIMS) || has::<Self>(self, PURE) {
            return nth_back(self, n);
        }
        <I as DoubleEndedIterator>::nth_back(&mut **self, n)
    }
}

pub fn search_back<I: Iterator, B, F: FnMut(I::Item) -> Option<B>>(
    iter: &mut I,
    mut f: F,
) -> Option<B> {
    if has::<I>(iter, BACKWARD) {
        return search_back_by_index(iter, f);
    }
    while let Some(item) = <I as DoubleEndedIterator>::next_back(iter) {
        if let Some(found) = f(item) {
            return Some(found);
        }
    }
    None
}

pub fn nth_back<I: Iterator>(iter: &mut I, mut n: usize) -> Option<I::Item> {
    if has::<I>(iter, PURE) {
        I::__shrink(iter, 0, n.min(I::__len(iter)));
        return <I as DoubleEndedIterator>::next_back(iter);
    }
    if shows::<I>(OVERRUNS) {
        for _ in 0..n {
            <I as DoubleEndedIterator>::next_back(iter)?;
        }
        return <I as DoubleEndedIterator>::next_back(iter);
    }
    <I as DoubleEndedIterator>::__search_back(iter, |item| {
        let wanted = n == 0;
        n = wrapping_sub(n, 1);
        wanted.then_some(item)
    })
}
