//! Arrays.

use crate::intrinsics::{
    alone, as_array, as_mut, element, is_copy, is_derived, read, subslice, uninit, wrapping_add,
    wrapping_sub,
};
use crate::iter::FusedIterator;
use crate::iter::access::ANY;
use crate::iter::trust::{COUNTED, FOLDS_BY_INDEX, flag_if};

#[derive(Clone, Copy)]
pub struct TryFromSliceError(pub ());

pub fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(mut f: F) -> [T; N] {
    let mut array = uninit::<T, N>();
    for i in 0..N {
        array[i] = f(i);
    }
    array
}

pub fn from_ref<T>(value: &T) -> &[T; 1] {
    as_array::<T, 1>(alone(value))
}

pub fn from_mut<T>(value: &mut T) -> &mut [T; 1] {
    as_mut(from_ref::<T>(value))
}

pub fn repeat<T: Clone, const N: usize>(value: T) -> [T; N] {
    let mut items = crate::iter::repeat_n(value, N);
    from_fn(|i| Iterator::__at(&mut items, i))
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

pub struct IntoIter<T, const N: usize> {
    pub array: [T; N],
    pub start: usize,
    pub end: usize,
}

impl<T: Clone, const N: usize> Clone for IntoIter<T, N> {
    fn clone(&self) -> Self {
        let mut copy = read(self);
        if !is_derived::<T>("Clone") {
            for i in self.start..self.end {
                *as_mut(element::<T>(&copy.array, i)) = Clone::clone(element::<T>(&self.array, i));
            }
        }
        copy
    }
}

impl<T, const N: usize> IntoIter<T, N> {
    pub fn as_slice(&self) -> &[T] {
        subslice::<T>(&self.array, self.start, Self::__len(self))
    }
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        as_mut(self.as_slice())
    }
}

impl<T, const N: usize> Iterator for IntoIter<T, N> {
    type Item = T;
    fn __access(&self) -> u8 {
        ANY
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
    fn __trust() -> u8 {
        COUNTED | flag_if(is_copy::<T>(), FOLDS_BY_INDEX)
    }
}

impl<T, const N: usize> DoubleEndedIterator for IntoIter<T, N> {}
impl<T, const N: usize> ExactSizeIterator for IntoIter<T, N> {}

impl<T, const N: usize> FusedIterator for IntoIter<T, N> {}
