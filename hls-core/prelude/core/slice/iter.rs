//! Iterating over the elements of a slice.

use crate::intrinsics::{as_mut, element, len, subslice, wrapping_add, wrapping_sub};
use crate::iter::FusedIterator;
use crate::iter::access::ANY;
use crate::iter::trust::INDEXED;

/// `&[T]` or `&mut [T]`, so that one iterator serves both. Nothing is checked.
pub trait View {
    type Element;
    fn __element(&self, index: usize) -> Self::Element;
    fn __part(&self, start: usize, count: usize) -> Self;
    fn __count(&self) -> usize;
}

impl<'a, T> View for &'a [T] {
    type Element = &'a T;
    fn __element(&self, index: usize) -> &'a T {
        element(*self, index)
    }
    fn __part(&self, start: usize, count: usize) -> Self {
        subslice(*self, start, count)
    }
    fn __count(&self) -> usize {
        len(*self)
    }
}

impl<'a, T> View for &'a mut [T] {
    type Element = &'a mut T;
    fn __element(&self, index: usize) -> &'a mut T {
        as_mut(element(&**self, index))
    }
    fn __part(&self, start: usize, count: usize) -> Self {
        as_mut(subslice(&**self, start, count))
    }
    fn __count(&self) -> usize {
        len(&**self)
    }
}

pub type Iter<'a, T> = Elements<&'a [T]>;
pub type IterMut<'a, T> = Elements<&'a mut [T]>;

#[derive(Clone)]
pub struct Elements<S> {
    pub slice: S,
    pub start: usize,
    pub end: usize,
}

impl<'a, T> Elements<&'a [T]> {
    pub fn as_slice(&self) -> &'a [T] {
        subslice(self.slice, self.start, Self::__len(self))
    }
}

impl<'a, T> Elements<&'a mut [T]> {
    pub fn as_slice(&self) -> &[T] {
        subslice(&*self.slice, self.start, Self::__len(self))
    }
    pub fn into_slice(self) -> &'a mut [T] {
        as_mut(self.as_slice())
    }
}

impl<S: View> Iterator for Elements<S> {
    type Item = S::Element;
    fn __access(&self) -> u8 {
        ANY
    }
    fn __len(&self) -> usize {
        wrapping_sub(self.end, self.start)
    }
    fn __is_empty(&self) -> bool {
        self.start >= self.end
    }
    fn __at(&mut self, index: usize) -> S::Element {
        S::__element(&self.slice, wrapping_add(self.start, index))
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        self.start = wrapping_add(self.start, front);
        self.end = wrapping_sub(self.end, back);
    }
    fn __trust() -> u8 {
        INDEXED
    }
}

impl<S: View> DoubleEndedIterator for Elements<S> {}
impl<S: View> ExactSizeIterator for Elements<S> {}

impl<S> FusedIterator for Elements<S> {}

impl<S: View + Default> Default for Elements<S> {
    fn default() -> Self {
        Elements {
            slice: <S as Default>::default(),
            start: 0,
            end: 0,
        }
    }
}

impl<'a, T> AsRef<[T]> for Elements<&'a [T]> {
    fn as_ref(&self) -> &[T] {
        self.as_slice()
    }
}
