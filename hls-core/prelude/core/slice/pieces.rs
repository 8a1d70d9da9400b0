//! Iterating over parts of a slice: windows, chunks and the runs between separators.

use crate::intrinsics::{
    as_array, is_known, len, panic, select, unchecked_div, unchecked_rem, wrapping_add,
    wrapping_mul, wrapping_sub,
};
use crate::iter::FusedIterator;
use crate::iter::access::ANY;
use crate::iter::trust::INDEXED;
use crate::slice::iter::View;

pub type Windows<'a, T> = Pieces<&'a [T]>;
pub type Chunks<'a, T> = Pieces<&'a [T]>;
pub type ChunksExact<'a, T> = Pieces<&'a [T]>;
pub type RChunks<'a, T> = Pieces<&'a [T]>;
pub type RChunksExact<'a, T> = Pieces<&'a [T]>;
pub type ChunksMut<'a, T> = Pieces<&'a mut [T]>;
pub type ChunksExactMut<'a, T> = Pieces<&'a mut [T]>;
pub type RChunksMut<'a, T> = Pieces<&'a mut [T]>;
pub type RChunksExactMut<'a, T> = Pieces<&'a mut [T]>;
pub type Split<'a, T, P> = Runs<&'a [T], P>;
pub type SplitMut<'a, T, P> = Runs<&'a mut [T], P>;
pub type RSplit<'a, T, P> = Runs<&'a [T], P>;
pub type RSplitMut<'a, T, P> = Runs<&'a mut [T], P>;
pub type SplitN<'a, T, P> = Runs<&'a [T], P>;
pub type SplitNMut<'a, T, P> = Runs<&'a mut [T], P>;
pub type RSplitN<'a, T, P> = Runs<&'a [T], P>;
pub type RSplitNMut<'a, T, P> = Runs<&'a mut [T], P>;
pub type SplitInclusive<'a, T, P> = Runs<&'a [T], P>;
pub type SplitInclusiveMut<'a, T, P> = Runs<&'a mut [T], P>;
pub type ChunkBy<'a, T, P> = Groups<&'a [T], P>;
pub type ChunkByMut<'a, T, P> = Groups<&'a mut [T], P>;

/// The pieces numbered `start..end`, each of `size` elements and `stride` after the one before.
#[derive(Clone)]
pub struct Pieces<S> {
    slice: S,
    size: usize,
    stride: usize,
    /// The last piece may be short.
    ragged: bool,
    from_end: bool,
    start: usize,
    end: usize,
}

const ZERO_CHUNK: &str = "chunk size must be non-zero";

fn chunks<S: View>(slice: S, size: usize, exact: bool, from_end: bool) -> Pieces<S> {
    if size == 0 {
        panic(ZERO_CHUNK);
    }
    let total = S::__count(&slice);
    let short = !exact && unchecked_rem(total, size) != 0;
    let end = wrapping_add(unchecked_div(total, size), short as usize);
    Pieces {
        slice,
        size,
        stride: size,
        ragged: !is_known(!short),
        from_end,
        start: 0,
        end,
    }
}

impl<S: View> Pieces<S> {
    fn __piece(&self, offset: usize, count: usize) -> S {
        let mirrored = wrapping_sub(wrapping_sub(S::__count(&self.slice), offset), count);
        S::__part(
            &self.slice,
            if self.from_end { mirrored } else { offset },
            count,
        )
    }
    pub fn remainder(&self) -> S {
        let total = S::__count(&self.slice);
        let count = unchecked_rem(total, self.size);
        self.__piece(wrapping_sub(total, count), count)
    }
    pub fn into_remainder(self) -> S {
        self.remainder()
    }
}

impl<S: View> Iterator for Pieces<S> {
    type Item = S;
    fn __access(&self) -> u8 {
        ANY
    }
    fn __len(&self) -> usize {
        wrapping_sub(self.end, self.start)
    }
    fn __is_empty(&self) -> bool {
        self.start >= self.end
    }
    fn __at(&mut self, index: usize) -> S {
        let offset = wrapping_mul(wrapping_add(self.start, index), self.stride);
        let left = wrapping_sub(S::__count(&self.slice), offset);
        self.__piece(
            offset,
            if self.ragged {
                select(left < self.size, left, self.size)
            } else {
                self.size
            },
        )
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        self.start = wrapping_add(self.start, front);
        self.end = wrapping_sub(self.end, back);
    }
    fn __trust() -> u8 {
        INDEXED
    }
}

impl<S: View> DoubleEndedIterator for Pieces<S> {}
impl<S: View> ExactSizeIterator for Pieces<S> {}

#[derive(Clone)]
pub struct ArrayWindows<'a, T, const N: usize>(Pieces<&'a [T]>);

impl<'a, T, const N: usize> Iterator for ArrayWindows<'a, T, N> {
    type Item = &'a [T; N];
    fn __access(&self) -> u8 {
        ANY
    }
    fn __len(&self) -> usize {
        Iterator::__len(&self.0)
    }
    fn __at(&mut self, index: usize) -> &'a [T; N] {
        as_array::<T, N>(Iterator::__at(&mut self.0, index))
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        Iterator::__shrink(&mut self.0, front, back);
    }
    fn __trust() -> u8 {
        INDEXED
    }
}

impl<'a, T, const N: usize> DoubleEndedIterator for ArrayWindows<'a, T, N> {}
impl<'a, T, const N: usize> ExactSizeIterator for ArrayWindows<'a, T, N> {}

/// The runs between the elements that a predicate picks.
#[derive(Clone)]
pub struct Runs<S, P> {
    slice: S,
    is_separator: P,
    inclusive: bool,
    from_end: bool,
    /// How many more runs there may be; the last takes all that is left.
    limit: Option<usize>,
    taken: usize,
    finished: bool,
}

fn split<S: View, P>(
    slice: S,
    is_separator: P,
    inclusive: bool,
    from_end: bool,
    limit: Option<usize>,
) -> Runs<S, P> {
    let finished = (inclusive && S::__count(&slice) == 0) || matches!(limit, Some(0));
    Runs {
        slice,
        is_separator,
        inclusive,
        from_end,
        limit,
        taken: 0,
        finished,
    }
}

impl<S: View, P> Iterator for Runs<S, P> {
    type Item = S;

    fn next(&mut self) -> Option<S> {
        if self.finished {
            return None;
        }
        let (total, taken) = (S::__count(&self.slice), self.taken);
        let mirror = |index: usize| wrapping_sub(total, index);
        let searching = !matches!(self.limit, Some(1));
        self.limit = self.limit.map(|limit| wrapping_sub(limit, 1));
        let found = (select(searching, taken, total)..total).find(|&i| {
            let index = if self.from_end {
                mirror(wrapping_add(i, 1))
            } else {
                i
            };
            (self.is_separator)(&*S::__element(&self.slice, index))
        });
        self.taken = found.map_or(total, |i| wrapping_add(i, 1));
        self.finished = found.is_none() | (self.inclusive & (self.taken == total));
        let end = if self.inclusive {
            self.taken
        } else {
            found.unwrap_or(total)
        };
        Some(S::__part(
            &self.slice,
            if self.from_end { mirror(end) } else { taken },
            wrapping_sub(end, taken),
        ))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        crate::iter::access::no_hint()
    }
}

impl<S: View, P> DoubleEndedIterator for Runs<S, P> {
    fn next_back(&mut self) -> Option<S> {
        if self.finished {
            return None;
        }
        // Positions count from where `next` starts. An inclusive run ends with its separator.
        let (total, taken) = (S::__count(&self.slice), self.taken);
        let part = |start: usize, end: usize| {
            let first = if self.from_end {
                wrapping_sub(total, end)
            } else {
                start
            };
            S::__part(&self.slice, first, wrapping_sub(end, start))
        };
        let found = (taken..wrapping_sub(total, self.inclusive as usize))
            .rfind(|&i| (self.is_separator)(&*S::__element(&part(i, wrapping_add(i, 1)), 0)));
        let start = found.map_or(taken, |i| wrapping_add(i, 1));
        let run = part(start, total);
        self.finished = found.is_none();
        self.slice = part(
            0,
            if self.inclusive {
                start
            } else {
                found.unwrap_or(taken)
            },
        );
        Some(run)
    }
}

/// The runs whose neighbours a predicate joins.
#[derive(Clone)]
pub struct Groups<S, P> {
    slice: S,
    joins: P,
    taken: usize,
}

impl<S: View, P> Groups<S, P> {
    fn __parts_at(&mut self, index: usize) -> bool {
        !(self.joins)(
            &*S::__element(&self.slice, wrapping_sub(index, 1)),
            &*S::__element(&self.slice, index),
        )
    }
}

impl<S: View, P> Iterator for Groups<S, P> {
    type Item = S;

    fn next(&mut self) -> Option<S> {
        let (total, start) = (S::__count(&self.slice), self.taken);
        if start >= total {
            return None;
        }
        let gap = (wrapping_add(start, 1)..total).find(|&i| self.__parts_at(i));
        self.taken = gap.unwrap_or(total);
        Some(S::__part(
            &self.slice,
            start,
            wrapping_sub(self.taken, start),
        ))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        crate::iter::access::no_hint()
    }
}

impl<S: View, P> DoubleEndedIterator for Groups<S, P> {
    fn next_back(&mut self) -> Option<S> {
        let total = S::__count(&self.slice);
        if self.taken >= total {
            return None;
        }
        let gap = (wrapping_add(self.taken, 1)..total).rfind(|&i| self.__parts_at(i));
        let start = gap.unwrap_or(self.taken);
        let run = S::__part(&self.slice, start, wrapping_sub(total, start));
        self.slice = S::__part(&self.slice, 0, start);
        Some(run)
    }
}

impl<T> [T] {
    pub fn windows(&self, size: usize) -> Pieces<&[T]> {
        if size == 0 {
            panic!("window size must be non-zero");
        }
        let end = select(
            size <= len(self),
            wrapping_sub(len(self), wrapping_sub(size, 1)),
            0,
        );
        Pieces {
            slice: self,
            size,
            stride: 1,
            ragged: false,
            from_end: false,
            start: 0,
            end,
        }
    }
    pub fn array_windows<const N: usize>(&self) -> ArrayWindows<'_, T, N> {
        ArrayWindows(self.windows(N))
    }
    pub fn chunks(&self, size: usize) -> Pieces<&[T]> {
        chunks(self, size, false, false)
    }
    pub fn chunks_exact(&self, size: usize) -> Pieces<&[T]> {
        chunks(self, size, true, false)
    }
    pub fn rchunks(&self, size: usize) -> Pieces<&[T]> {
        chunks(self, size, false, true)
    }
    pub fn rchunks_exact(&self, size: usize) -> Pieces<&[T]> {
        chunks(self, size, true, true)
    }
    pub fn chunks_mut(&mut self, size: usize) -> Pieces<&mut [T]> {
        chunks(self, size, false, false)
    }
    pub fn chunks_exact_mut(&mut self, size: usize) -> Pieces<&mut [T]> {
        chunks(self, size, true, false)
    }
    pub fn rchunks_mut(&mut self, size: usize) -> Pieces<&mut [T]> {
        chunks(self, size, false, true)
    }
    pub fn rchunks_exact_mut(&mut self, size: usize) -> Pieces<&mut [T]> {
        chunks(self, size, true, true)
    }
    pub fn split<P: FnMut(&T) -> bool>(&self, at: P) -> Runs<&[T], P> {
        split(self, at, false, false, None)
    }
    pub fn split_mut<P: FnMut(&T) -> bool>(&mut self, at: P) -> Runs<&mut [T], P> {
        split(self, at, false, false, None)
    }
    pub fn split_inclusive<P: FnMut(&T) -> bool>(&self, at: P) -> Runs<&[T], P> {
        split(self, at, true, false, None)
    }
    pub fn split_inclusive_mut<P: FnMut(&T) -> bool>(&mut self, at: P) -> Runs<&mut [T], P> {
        split(self, at, true, false, None)
    }
    pub fn rsplit<P: FnMut(&T) -> bool>(&self, at: P) -> Runs<&[T], P> {
        split(self, at, false, true, None)
    }
    pub fn rsplit_mut<P: FnMut(&T) -> bool>(&mut self, at: P) -> Runs<&mut [T], P> {
        split(self, at, false, true, None)
    }
    pub fn splitn<P: FnMut(&T) -> bool>(&self, n: usize, at: P) -> Runs<&[T], P> {
        split(self, at, false, false, Some(n))
    }
    pub fn splitn_mut<P: FnMut(&T) -> bool>(&mut self, n: usize, at: P) -> Runs<&mut [T], P> {
        split(self, at, false, false, Some(n))
    }
    pub fn rsplitn<P: FnMut(&T) -> bool>(&self, n: usize, at: P) -> Runs<&[T], P> {
        split(self, at, false, true, Some(n))
    }
    pub fn rsplitn_mut<P: FnMut(&T) -> bool>(&mut self, n: usize, at: P) -> Runs<&mut [T], P> {
        split(self, at, false, true, Some(n))
    }
    pub fn chunk_by<P: FnMut(&T, &T) -> bool>(&self, joins: P) -> Groups<&[T], P> {
        Groups {
            slice: self,
            joins,
            taken: 0,
        }
    }
    pub fn chunk_by_mut<P: FnMut(&T, &T) -> bool>(&mut self, joins: P) -> Groups<&mut [T], P> {
        Groups {
            slice: self,
            joins,
            taken: 0,
        }
    }
}

impl<S> FusedIterator for Pieces<S> {}
impl<'a, T, const N: usize> FusedIterator for ArrayWindows<'a, T, N> {}
impl<S, P> FusedIterator for Runs<S, P> {}
impl<S, P> FusedIterator for Groups<S, P> {}
