//! Arrays.

use crate::intrinsics::{element, read, subslice, uninit, wrapping_add, wrapping_sub};
use crate::iter::access::{ANY, LOCKSTEP};

#[derive(Clone, Copy)]
pub struct TryFromSliceError(pub ());

pub fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(mut f: F) -> [T; N] {
    let mut array = uninit::<T, N>();
    for i in 0..N {
        array[i] = f(i);
    }
    array
}

pub fn repeat<T: Clone, const N: usize>(value: T) -> [T; N] {
    from_fn(|_| <T as Clone>::clone(&value))
}

impl<T, const N: usize> [T; N] {
    pub fn map<F: FnMut(T) -> U, U>(self, mut f: F) -> [U; N] {
        from_fn(|i| f(read(&self[i])))
    }
    pub fn as_slice(&self) -> &[T] {
        self
    }
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }
    pub fn each_ref(&self) -> [&T; N] {
        from_fn(|i| &self[i])
    }
    pub fn each_mut(&mut self) -> [&mut T; N] {
        from_fn(|i| &mut self[i])
    }
}

#[derive(Clone)]
pub struct IntoIter<T, const N: usize> {
    pub array: [T; N],
    pub start: usize,
    pub end: usize,
}

impl<T, const N: usize> IntoIter<T, N> {
    pub fn as_slice(&self) -> &[T] {
        subslice::<T>(&self.array, self.start, Self::__len(self))
    }
}

impl<T, const N: usize> Iterator for IntoIter<T, N> {
    type Item = T;
    fn __access(&self) -> u8 {
        ANY | LOCKSTEP
    }
    fn __len(&self) -> usize {
        wrapping_sub(self.end, self.start)
    }
    fn __is_empty(&self) -> bool {
        self.start >= self.end
    }
    fn __at(&mut self, index: usize) -> T {
        read(element::<T>(&self.array, wrapping_add(self.start, index)))
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        self.start = wrapping_add(self.start, front);
        self.end = wrapping_sub(self.end, back);
    }
}

impl<T, const N: usize> DoubleEndedIterator for IntoIter<T, N> {}
impl<T, const N: usize> ExactSizeIterator for IntoIter<T, N> {}
