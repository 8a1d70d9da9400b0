//! The methods of slices that look at them and cut them.

mod ascii;
mod borrow;
mod compare;
mod edit;
mod index;
mod iter;
mod pieces;
mod search;
mod sort;

pub use self::borrow::GetDisjointMutError;
pub use self::index::SliceIndex;
pub use self::iter::{Iter, IterMut};
pub use self::pieces::{
    ArrayWindows, ChunkBy, ChunkByMut, Chunks, ChunksExact, ChunksExactMut, ChunksMut, RChunks,
    RChunksExact, RChunksExactMut, RChunksMut, RSplit, RSplitMut, RSplitN, RSplitNMut, Split,
    SplitInclusive, SplitInclusiveMut, SplitMut, SplitN, SplitNMut, Windows,
};

use self::iter::Elements;
use crate::intrinsics::{
    alone, as_array, as_mut, element, flatten, len, subslice, unflatten, wrapping_sub,
};

pub fn from_ref<T>(value: &T) -> &[T] {
    alone(value)
}

pub fn from_mut<T>(value: &mut T) -> &mut [T] {
    as_mut(alone::<T>(value))
}

fn both_mut<A: ?Sized, B: ?Sized>(pair: (&A, &B)) -> (&mut A, &mut B) {
    (as_mut(pair.0), as_mut(pair.1))
}

impl<T> [T] {
    /// `split_at` with no check.
    pub fn __cut(&self, mid: usize) -> (&[T], &[T]) {
        (
            subslice(self, 0, mid),
            subslice(self, mid, wrapping_sub(len(self), mid)),
        )
    }
    /// The same, `count` elements from the end.
    pub fn __cut_back(&self, count: usize) -> (&[T], &[T]) {
        let mid = wrapping_sub(len(self), count);
        (subslice(self, 0, mid), subslice(self, mid, count))
    }

    pub fn len(&self) -> usize {
        len(self)
    }
    pub fn is_empty(&self) -> bool {
        len(self) == 0
    }
    pub fn iter(&self) -> Elements<&[T]> {
        Elements {
            slice: self,
            start: 0,
            end: len(self),
        }
    }
    pub fn iter_mut(&mut self) -> Elements<&mut [T]> {
        Elements {
            end: len::<T>(self),
            slice: self,
            start: 0,
        }
    }
    pub fn get<I: SliceIndex<[T]>>(&self, index: I) -> Option<&I::Output> {
        I::__get(index, self)
    }
    pub fn get_mut<I: SliceIndex<[T]>>(&mut self, index: I) -> Option<&mut I::Output> {
        I::__get(index, &*self).map(|part| as_mut(part))
    }
    pub fn first(&self) -> Option<&T> {
        if len(self) == 0 {
            None
        } else {
            Some(element(self, 0))
        }
    }
    pub fn last(&self) -> Option<&T> {
        if len(self) == 0 {
            None
        } else {
            Some(element(self, wrapping_sub(len(self), 1)))
        }
    }
    pub fn first_mut(&mut self) -> Option<&mut T> {
        self.first().map(|item| as_mut(item))
    }
    pub fn last_mut(&mut self) -> Option<&mut T> {
        <[T]>::last(self).map(|item| as_mut(item))
    }
    pub fn split_first(&self) -> Option<(&T, &[T])> {
        self.first().map(|first| (first, self.__cut(1).1))
    }
    pub fn split_last(&self) -> Option<(&T, &[T])> {
        <[T]>::last(self).map(|last| (last, self.__cut_back(1).0))
    }
    pub fn split_first_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        self.split_first().map(|pair| both_mut(pair))
    }
    pub fn split_last_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        self.split_last().map(|pair| both_mut(pair))
    }
    pub fn split_at(&self, mid: usize) -> (&[T], &[T]) {
        if mid > len(self) {
            panic!("mid > len");
        }
        self.__cut(mid)
    }
    pub fn split_at_mut(&mut self, mid: usize) -> (&mut [T], &mut [T]) {
        both_mut(self.split_at(mid))
    }
    pub fn split_at_checked(&self, mid: usize) -> Option<(&[T], &[T])> {
        if mid > len(self) {
            None
        } else {
            Some(self.__cut(mid))
        }
    }
    pub fn split_at_mut_checked(&mut self, mid: usize) -> Option<(&mut [T], &mut [T])> {
        self.split_at_checked(mid).map(|pair| both_mut(pair))
    }
    pub fn split_first_chunk<const N: usize>(&self) -> Option<(&[T; N], &[T])> {
        self.split_at_checked(N)
            .map(|(head, tail)| (as_array::<T, N>(head), tail))
    }
    pub fn split_last_chunk<const N: usize>(&self) -> Option<(&[T], &[T; N])> {
        if N > len(self) {
            return None;
        }
        let (head, tail) = self.__cut_back(N);
        Some((head, as_array::<T, N>(tail)))
    }
    pub fn split_first_chunk_mut<const N: usize>(&mut self) -> Option<(&mut [T; N], &mut [T])> {
        self.split_first_chunk::<N>().map(|pair| both_mut(pair))
    }
    pub fn split_last_chunk_mut<const N: usize>(&mut self) -> Option<(&mut [T], &mut [T; N])> {
        self.split_last_chunk::<N>().map(|pair| both_mut(pair))
    }
    pub fn first_chunk<const N: usize>(&self) -> Option<&[T; N]> {
        self.split_first_chunk::<N>().map(|pair| pair.0)
    }
    pub fn last_chunk<const N: usize>(&self) -> Option<&[T; N]> {
        self.split_last_chunk::<N>().map(|pair| pair.1)
    }
    pub fn first_chunk_mut<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        self.first_chunk::<N>().map(|chunk| as_mut(chunk))
    }
    pub fn last_chunk_mut<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        self.last_chunk::<N>().map(|chunk| as_mut(chunk))
    }
    pub fn as_array<const N: usize>(&self) -> Option<&[T; N]> {
        if len(self) == N {
            Some(as_array::<T, N>(self))
        } else {
            None
        }
    }
    pub fn as_mut_array<const N: usize>(&mut self) -> Option<&mut [T; N]> {
        self.as_array::<N>().map(|array| as_mut(array))
    }
    pub fn as_chunks<const N: usize>(&self) -> (&[[T; N]], &[T]) {
        if N == 0 {
            panic!("chunk size must be non-zero");
        }
        (
            unflatten::<T, N>(self, len(self) / N),
            self.__cut_back(len(self) % N).1,
        )
    }
    pub fn as_rchunks<const N: usize>(&self) -> (&[T], &[[T; N]]) {
        if N == 0 {
            panic!("chunk size must be non-zero");
        }
        let (rest, whole) = self.__cut(len(self) % N);
        (rest, unflatten::<T, N>(whole, len(self) / N))
    }
    pub fn as_chunks_mut<const N: usize>(&mut self) -> (&mut [[T; N]], &mut [T]) {
        both_mut(self.as_chunks::<N>())
    }
    pub fn as_rchunks_mut<const N: usize>(&mut self) -> (&mut [T], &mut [[T; N]]) {
        both_mut(self.as_rchunks::<N>())
    }
}

impl<T, const N: usize> [[T; N]] {
    pub fn as_flattened(&self) -> &[T] {
        flatten(self)
    }
    pub fn as_flattened_mut(&mut self) -> &mut [T] {
        as_mut(flatten::<T, N>(self))
    }
}
