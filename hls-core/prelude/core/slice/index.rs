//! What can index a slice.

use crate::intrinsics::{element, len, subslice, wrapping_add, wrapping_sub};
use crate::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

pub trait SliceIndex<S: ?Sized> {
    type Output: ?Sized;
    fn __get(self, slice: &S) -> Option<&Self::Output>;
    fn __index(self, slice: &S) -> &Self::Output;
}

impl<T> SliceIndex<[T]> for usize {
    type Output = T;
    fn __get(self, slice: &[T]) -> Option<&T> {
        if self < len(slice) {
            Some(element(slice, self))
        } else {
            None
        }
    }
    fn __index(self, slice: &[T]) -> &T {
        &slice[self]
    }
}

/// A range of `usize`, against a slice of `len` elements.
pub trait Span {
    /// Where it starts and ends, and whether the end is within the slice.
    fn __span(self, len: usize) -> (usize, usize, bool);
}

impl Span for Range<usize> {
    fn __span(self, len: usize) -> (usize, usize, bool) {
        (self.start, self.end, self.end <= len)
    }
}

impl Span for RangeFrom<usize> {
    fn __span(self, len: usize) -> (usize, usize, bool) {
        (self.start, len, true)
    }
}

impl Span for RangeTo<usize> {
    fn __span(self, len: usize) -> (usize, usize, bool) {
        (0, self.end, self.end <= len)
    }
}

impl Span for RangeFull {
    fn __span(self, len: usize) -> (usize, usize, bool) {
        (0, len, true)
    }
}

impl Span for RangeInclusive<usize> {
    fn __span(self, len: usize) -> (usize, usize, bool) {
        let end = wrapping_add(self.end, 1);
        (
            if self.exhausted { end } else { self.start },
            end,
            self.end < len,
        )
    }
}

impl Span for RangeToInclusive<usize> {
    fn __span(self, len: usize) -> (usize, usize, bool) {
        (0, wrapping_add(self.end, 1), self.end < len)
    }
}

impl Span for (Bound<usize>, Bound<usize>) {
    fn __span(self, len: usize) -> (usize, usize, bool) {
        let (start, has_start) = match self.0 {
            Bound::Included(start) => (start, true),
            Bound::Excluded(start) => (wrapping_add(start, 1), start < len),
            Bound::Unbounded => (0, true),
        };
        let (end, within) = match self.1 {
            Bound::Included(end) => (wrapping_add(end, 1), end < len),
            Bound::Excluded(end) => (end, end <= len),
            Bound::Unbounded => (len, true),
        };
        (start, end, has_start & within)
    }
}

/// The start and length of `range`, or Rust's panic.
pub fn checked_span<R: Span>(range: R, len: usize) -> (usize, usize) {
    let (start, end, within) = R::__span(range, len);
    if !within || start > end {
        if start > len {
            panic!("range start index out of range for slice");
        }
        if !within {
            panic!("range end index out of range for slice");
        }
        panic!("slice index starts after its end");
    }
    (start, wrapping_sub(end, start))
}

impl<T, R: Span> SliceIndex<[T]> for R {
    type Output = [T];
    fn __get(self, slice: &[T]) -> Option<&[T]> {
        let (start, end, within) = R::__span(self, len(slice));
        if within & (start <= end) {
            Some(subslice(slice, start, wrapping_sub(end, start)))
        } else {
            None
        }
    }
    fn __index(self, slice: &[T]) -> &[T] {
        let (start, count) = checked_span(self, len(slice));
        subslice(slice, start, count)
    }
}
