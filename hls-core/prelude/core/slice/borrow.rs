//! Taking several parts of a slice at once, and splitting parts off a reference to one.

use crate::intrinsics::{as_mut, len, wrapping_add};
use crate::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use crate::slice::SliceIndex;
use crate::slice::index::Span;

#[derive(Clone, PartialEq, Eq)]
pub enum GetDisjointMutError {
    IndexOutOfBounds,
    OverlappingIndices,
}

pub trait Extent {
    /// Where it starts and ends, and whether it is a part of `len` elements.
    fn __extent(&self, len: usize) -> (usize, usize, bool);
}

impl Extent for usize {
    fn __extent(&self, len: usize) -> (usize, usize, bool) {
        (*self, wrapping_add(*self, 1), *self < len)
    }
}

impl Extent for Range<usize> {
    fn __extent(&self, len: usize) -> (usize, usize, bool) {
        (
            self.start,
            self.end,
            (self.start <= self.end) & (self.end <= len),
        )
    }
}

impl Extent for RangeInclusive<usize> {
    fn __extent(&self, len: usize) -> (usize, usize, bool) {
        (
            self.start,
            wrapping_add(self.end, 1),
            (self.start <= self.end) & (self.end < len),
        )
    }
}

pub trait OneSided: Span {
    const IS_TAIL: bool = false;
}

impl OneSided for RangeTo<usize> {}
impl OneSided for RangeToInclusive<usize> {}
impl OneSided for RangeFrom<usize> {
    const IS_TAIL: bool = true;
}

fn split_off<'a, T, R: OneSided>(slice: &'a [T], range: R) -> Option<(&'a [T], &'a [T])> {
    let (start, end, within) = <R as Span>::__span(range, len(slice));
    if !within || start > end {
        return None;
    }
    let (head, tail) = slice.__cut(if R::IS_TAIL { start } else { end });
    Some(if R::IS_TAIL {
        (tail, head)
    } else {
        (head, tail)
    })
}

impl<T> [T] {
    pub fn get_disjoint_mut<I: Extent + SliceIndex<[T]>, const N: usize>(
        &mut self,
        indices: [I; N],
    ) -> Result<[&mut I::Output; N], GetDisjointMutError> {
        for i in 0..N {
            crate::intrinsics::unroll_fully();
            let (start, end, within) = I::__extent(&indices[i], len::<T>(self));
            if !within {
                return Err(GetDisjointMutError::IndexOutOfBounds);
            }
            for j in 0..i {
                crate::intrinsics::unroll_fully();
                let earlier = I::__extent(&indices[j], 0);
                if (start < earlier.1) & (earlier.0 < end) {
                    return Err(GetDisjointMutError::OverlappingIndices);
                }
            }
        }
        Ok(indices.map(|index| as_mut(<I as SliceIndex<[T]>>::__index(index, &*self))))
    }
    pub fn split_off<'a, R: OneSided>(self: &mut &'a Self, range: R) -> Option<&'a Self> {
        let (taken, rest) = split_off::<T, R>(*self, range)?;
        *self = rest;
        Some(taken)
    }
    pub fn split_off_mut<'a, R: OneSided>(
        self: &mut &'a mut Self,
        range: R,
    ) -> Option<&'a mut Self> {
        let (taken, rest) = split_off::<T, R>(&**self, range)?;
        *self = as_mut(rest);
        Some(as_mut(taken))
    }
    pub fn split_off_first<'a>(self: &mut &'a Self) -> Option<&'a T> {
        let (taken, rest) = self.split_first()?;
        *self = rest;
        Some(taken)
    }
    pub fn split_off_last<'a>(self: &mut &'a Self) -> Option<&'a T> {
        let (taken, rest) = self.split_last()?;
        *self = rest;
        Some(taken)
    }
    pub fn split_off_first_mut<'a>(self: &mut &'a mut Self) -> Option<&'a mut T> {
        let (taken, rest) = self.split_first_mut()?;
        *self = rest;
        Some(taken)
    }
    pub fn split_off_last_mut<'a>(self: &mut &'a mut Self) -> Option<&'a mut T> {
        let (taken, rest) = self.split_last_mut()?;
        *self = rest;
        Some(taken)
    }
}
