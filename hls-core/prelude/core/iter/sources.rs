//! Iterators made from values and closures.

use crate::intrinsics::{is_derived, read, wrapping_add, wrapping_sub};
use crate::iter::FusedIterator;
use crate::iter::access::{ANY, FORWARD};
use crate::iter::trust::{ACTS, COUNTED, flag_if};

pub type Empty<T> = Once<T>;

#[derive(Clone)]
pub struct Once<T>(pub Option<T>);

pub fn empty<T>() -> Once<T> {
    Once(None)
}

pub fn once<T>(value: T) -> Once<T> {
    Once(Some(value))
}

impl<T> Iterator for Once<T> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        self.0.take()
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.is_some() as usize, Some(self.0.is_some() as usize))
    }
    fn __search<R, G: FnMut(T) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        g(self.0.take()?)
    }
    fn __trust() -> u8 {
        COUNTED
    }
}

impl<T> DoubleEndedIterator for Once<T> {
    fn next_back(&mut self) -> Option<T> {
        self.0.take()
    }
    fn __search_back<R, G: FnMut(T) -> Option<R>>(&mut self, g: G) -> Option<R> {
        Self::__search(self, g)
    }
}

impl<T> ExactSizeIterator for Once<T> {}

impl<T> Default for Once<T> {
    fn default() -> Self {
        empty()
    }
}

#[derive(Clone)]
pub struct OnceWith<F>(Once<F>);

pub fn once_with<T, F: FnOnce() -> T>(f: F) -> OnceWith<F> {
    OnceWith(once(f))
}

impl<T, F: FnOnce() -> T> Iterator for OnceWith<F> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        self.0.next().map(|f| f())
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
    fn __trust() -> u8 {
        COUNTED | ACTS
    }
}

impl<T, F: FnOnce() -> T> DoubleEndedIterator for OnceWith<F> {
    fn next_back(&mut self) -> Option<T> {
        Iterator::next(self)
    }
}

impl<T, F: FnOnce() -> T> ExactSizeIterator for OnceWith<F> {}

pub type RepeatN<T> = Repeat<T>;

#[derive(Clone)]
pub struct Repeat<T> {
    value: T,
    /// `None` for ever.
    count: Option<usize>,
}

pub fn repeat<T: Clone>(value: T) -> Repeat<T> {
    Repeat { value, count: None }
}

pub fn repeat_n<T: Clone>(value: T, count: usize) -> Repeat<T> {
    Repeat {
        value,
        count: Some(count),
    }
}

impl<T> Iterator for Repeat<T> {
    type Item = T;
    fn size_hint(&self) -> (usize, Option<usize>) {
        (Self::__len(self), self.count)
    }
    fn __access(&self) -> u8 {
        if is_derived::<T>("Clone") {
            ANY
        } else {
            FORWARD
        }
    }
    fn __len(&self) -> usize {
        self.count.unwrap_or(usize::MAX)
    }
    fn __at(&mut self, index: usize) -> T {
        if is_derived::<T>("Clone") || self.count == Some(wrapping_add(index, 1)) {
            return read(&self.value);
        }
        <T as Clone>::clone(&self.value)
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        self.count = self
            .count
            .map(|count| wrapping_sub(count, wrapping_add(front, back)));
    }
    fn __trust() -> u8 {
        COUNTED | flag_if(!is_derived::<T>("Clone"), ACTS)
    }
}

impl<T> DoubleEndedIterator for Repeat<T> {
    fn next_back(&mut self) -> Option<T> {
        Iterator::next(self)
    }
}

impl<T> ExactSizeIterator for Repeat<T> {}

#[derive(Clone)]
pub struct RepeatWith<F>(F);

pub fn repeat_with<T, F: FnMut() -> T>(f: F) -> RepeatWith<F> {
    RepeatWith(f)
}

impl<T, F: FnMut() -> T> Iterator for RepeatWith<F> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        Some((self.0)())
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
    fn __trust() -> u8 {
        COUNTED | ACTS
    }
}

#[derive(Clone)]
pub struct FromFn<F>(F);

pub fn from_fn<T, F: FnMut() -> Option<T>>(f: F) -> FromFn<F> {
    FromFn(f)
}

impl<T, F: FnMut() -> Option<T>> Iterator for FromFn<F> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        (self.0)()
    }
}

#[derive(Clone)]
pub struct Successors<T, F> {
    next: Option<T>,
    after: F,
}

pub fn successors<T, F: FnMut(&T) -> Option<T>>(first: Option<T>, after: F) -> Successors<T, F> {
    Successors { next: first, after }
}

impl<T, F: FnMut(&T) -> Option<T>> Iterator for Successors<T, F> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        let item = self.next.take()?;
        self.next = (self.after)(&item);
        Some(item)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.next.is_some() {
            (1, None)
        } else {
            (0, Some(0))
        }
    }
}

impl<T> FusedIterator for Once<T> {}
impl<F> FusedIterator for OnceWith<F> {}
impl<T> FusedIterator for Repeat<T> {}
impl<F> FusedIterator for RepeatWith<F> {}
impl<T, F> FusedIterator for Successors<T, F> {}
