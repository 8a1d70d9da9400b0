//! Ranges, and the loops over them.

use crate::intrinsics::{
    is_known, overflow_checks, select, size_of, transmute, wrapping_add, wrapping_sub,
};
use crate::iter::FusedIterator;
use crate::iter::access::{ANY, SEQUENTIAL};
use crate::iter::trust::{ACTS, COUNTED, INDEXED, flag_if};
use crate::num::kinds::Int;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Range<T> {
    pub start: T,
    pub end: T,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RangeInclusive<T> {
    pub start: T,
    pub end: T,
    pub exhausted: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RangeFrom<T> {
    pub start: T,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RangeTo<T> {
    pub end: T,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RangeToInclusive<T> {
    pub end: T,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RangeFull;

impl<T> Range<T> {
    pub fn contains(&self, item: &T) -> bool {
        self.start <= *item && *item < self.end
    }
    pub fn is_empty(&self) -> bool {
        !(self.start < self.end)
    }
}

impl<T> RangeInclusive<T> {
    pub fn new(start: T, end: T) -> Self {
        RangeInclusive {
            start,
            end,
            exhausted: false,
        }
    }
    pub fn start(&self) -> &T {
        &self.start
    }
    pub fn end(&self) -> &T {
        &self.end
    }
    pub fn into_inner(self) -> (T, T) {
        (self.start, self.end)
    }
    pub fn contains(&self, item: &T) -> bool {
        !self.exhausted && self.start <= *item && *item <= self.end
    }
    pub fn is_empty(&self) -> bool {
        self.exhausted || !(self.start <= self.end)
    }
}

impl<T> RangeFrom<T> {
    pub fn contains(&self, item: &T) -> bool {
        self.start <= *item
    }
}

impl<T> RangeTo<T> {
    pub fn contains(&self, item: &T) -> bool {
        *item < self.end
    }
}

impl<T> RangeToInclusive<T> {
    pub fn contains(&self, item: &T) -> bool {
        *item <= self.end
    }
}

/// A type that a range can count in.
pub trait Step {
    fn __up(self, steps: usize) -> Self;
    fn __down(self, steps: usize) -> Self;
    /// The steps up to `end`, which is not below `self`.
    fn __until(self, end: Self) -> usize;
    /// The step of `start..`, which may overflow.
    fn __successor(self) -> Self;
}

impl<T: Int> Step for T {
    fn __up(self, steps: usize) -> T {
        wrapping_add(self, steps as T)
    }
    fn __down(self, steps: usize) -> T {
        wrapping_sub(self, steps as T)
    }
    fn __until(self, end: T) -> usize {
        wrapping_sub(end, self) as T::Unsigned as usize
    }
    fn __successor(self) -> T {
        self + 1
    }
}

const SURROGATES: u32 = 0x800;
const FIRST_SURROGATE: u32 = 0xd800;

/// The position of a character among all of them.
fn rank(c: char) -> u32 {
    wrapping_sub(c as u32, select(c as u32 > FIRST_SURROGATE, SURROGATES, 0))
}

fn ranked(rank: u32) -> char {
    transmute::<u32, char>(wrapping_add(
        rank,
        select(rank >= FIRST_SURROGATE, SURROGATES, 0),
    ))
}

impl Step for char {
    fn __up(self, steps: usize) -> char {
        ranked(wrapping_add(rank(self), steps as u32))
    }
    fn __down(self, steps: usize) -> char {
        ranked(wrapping_sub(rank(self), steps as u32))
    }
    fn __until(self, end: char) -> usize {
        wrapping_sub(rank(end), rank(self)) as usize
    }
    fn __successor(self) -> char {
        if self == '\u{10ffff}' {
            panic!("overflow in `Step::forward`");
        }
        Step::__up(self, 1)
    }
}

/// Whether the length of `start..end` fits a `usize`.
fn countable<T>(start: T, end: T) -> bool {
    size_of::<T>() <= 8 || is_known(wrapping_sub(end as u128, start as u128) < 1 << 63)
}

/// The `size_hint` of `start..end` with `extra` more items.
fn hint<T: Step>(start: T, end: T, extra: usize) -> (usize, Option<usize>) {
    let wide = size_of::<T>() > 8 && wrapping_sub(end as u128, start as u128) >> 64 != 0;
    match T::__until(start, end).checked_add(extra) {
        Some(len) if !wide => (len, Some(len)),
        _ => (usize::MAX, None),
    }
}

fn is_char<T>() -> bool {
    T::MAX as u128 == 0x10ffff
}

impl<T: Step> Iterator for Range<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        if self.start >= self.end {
            return None;
        }
        let item = self.start;
        self.start = T::__up(item, 1);
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.start < self.end {
            hint(self.start, self.end, 0)
        } else {
            (0, Some(0))
        }
    }

    fn __search<B, F: FnMut(T) -> Option<B>>(&mut self, mut f: F) -> Option<B> {
        let (mut item, end) = (self.start, self.end);
        while item < end {
            if let Some(found) = f(item) {
                self.start = T::__up(item, 1);
                return Some(found);
            }
            item = T::__up(item, 1);
        }
        self.start = item;
        None
    }

    fn __access(&self) -> u8 {
        if size_of::<T>() <= 8 || countable(self.start, self.end) {
            ANY
        } else {
            SEQUENTIAL
        }
    }
    fn __len(&self) -> usize {
        select(self.start < self.end, T::__until(self.start, self.end), 0)
    }
    fn __at(&mut self, index: usize) -> T {
        T::__up(self.start, index)
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        self.start = T::__up(self.start, front);
        self.end = T::__down(self.end, back);
    }
    fn __trust() -> u8 {
        if size_of::<T>() > 8 || is_char::<T>() {
            COUNTED
        } else {
            INDEXED
        }
    }
}

impl<T: Step> DoubleEndedIterator for Range<T> {
    fn next_back(&mut self) -> Option<T> {
        if self.start >= self.end {
            return None;
        }
        self.end = T::__down(self.end, 1);
        Some(self.end)
    }

    fn __search_back<B, F: FnMut(T) -> Option<B>>(&mut self, mut f: F) -> Option<B> {
        let (start, mut item) = (self.start, self.end);
        while start < item {
            item = T::__down(item, 1);
            if let Some(found) = f(item) {
                self.end = item;
                return Some(found);
            }
        }
        self.end = item;
        None
    }
}

/// An integer for which Rust gives `a..b` a `len`.
trait Countable {}
impl Countable for u8 {}
impl Countable for u16 {}
impl Countable for u32 {}
impl Countable for usize {}
impl Countable for i8 {}
impl Countable for i16 {}
impl Countable for i32 {}
impl Countable for isize {}

impl<T: Countable> ExactSizeIterator for Range<T> {}

impl<T: Step> RangeInclusive<T> {
    /// Takes the items up to and including `item`.
    fn __pass(&mut self, item: T) {
        self.exhausted = item == self.end;
        self.start = select(self.exhausted, item, T::__up(item, 1));
    }

    fn __pass_back(&mut self, item: T) {
        self.exhausted = item == self.start;
        self.end = select(self.exhausted, item, T::__down(item, 1));
    }

    fn __finish(&mut self, back: bool) {
        if self.start <= self.end {
            if back {
                self.end = self.start;
            } else {
                self.start = self.end;
            }
            self.exhausted = true;
        }
    }
}

impl<T: Step> Iterator for RangeInclusive<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        let item = self.start;
        self.__pass(item);
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.is_empty() {
            (0, Some(0))
        } else {
            hint(self.start, self.end, 1)
        }
    }

    fn __search<B, F: FnMut(T) -> Option<B>>(&mut self, mut f: F) -> Option<B> {
        if self.exhausted {
            return None;
        }
        let (mut item, end) = (self.start, self.end);
        let below_limit = is_known(end < T::MAX);
        while item <= end {
            if let Some(found) = f(item) {
                self.__pass(item);
                return Some(found);
            }
            if !below_limit && item == T::MAX {
                break;
            }
            item = T::__up(item, 1);
        }
        self.__finish(false);
        None
    }

    fn __access(&self) -> u8 {
        let partial =
            size_of::<T>() < 8 || is_known(self.end < T::MAX) || is_known(self.start > T::MIN);
        if partial && countable(self.start, self.end) {
            ANY
        } else {
            SEQUENTIAL
        }
    }
    fn __len(&self) -> usize {
        select(
            self.exhausted | (self.start > self.end),
            0,
            wrapping_add(T::__until(self.start, self.end), 1),
        )
    }
    fn __at(&mut self, index: usize) -> T {
        T::__up(self.start, index)
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        if front > 0 {
            self.__pass(T::__up(self.start, wrapping_sub(front, 1)));
        }
        if back > 0 {
            self.__pass_back(T::__down(self.end, wrapping_sub(back, 1)));
        }
    }
    fn __trust() -> u8 {
        COUNTED
    }
}

impl<T: Step> DoubleEndedIterator for RangeInclusive<T> {
    fn next_back(&mut self) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        let item = self.end;
        self.__pass_back(item);
        Some(item)
    }

    fn __search_back<B, F: FnMut(T) -> Option<B>>(&mut self, mut f: F) -> Option<B> {
        if self.exhausted {
            return None;
        }
        let (start, mut item) = (self.start, self.end);
        let above_limit = is_known(start > T::MIN);
        while start <= item {
            if let Some(found) = f(item) {
                self.__pass_back(item);
                return Some(found);
            }
            if !above_limit && item == T::MIN {
                break;
            }
            item = T::__down(item, 1);
        }
        self.__finish(true);
        None
    }
}

impl ExactSizeIterator for RangeInclusive<u8> {}
impl ExactSizeIterator for RangeInclusive<u16> {}
impl ExactSizeIterator for RangeInclusive<i8> {}
impl ExactSizeIterator for RangeInclusive<i16> {}

impl<T: Step> Iterator for RangeFrom<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let item = self.start;
        self.start = T::__successor(item);
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }

    fn __search<B, F: FnMut(T) -> Option<B>>(&mut self, f: F) -> Option<B> {
        crate::iter::access::search_by_next(self, f)
    }

    fn __access(&self) -> u8 {
        if overflow_checks() || is_char::<T>() {
            SEQUENTIAL
        } else {
            ANY
        }
    }
    fn __len(&self) -> usize {
        usize::MAX
    }
    fn __at(&mut self, index: usize) -> T {
        T::__up(self.start, index)
    }
    fn __shrink(&mut self, front: usize, _back: usize) {
        self.start = T::__up(self.start, front);
    }
    fn __trust() -> u8 {
        COUNTED | flag_if(overflow_checks() || is_char::<T>(), ACTS)
    }
}

impl<T> FusedIterator for Range<T> {}
impl<T> FusedIterator for RangeInclusive<T> {}
impl<T> FusedIterator for RangeFrom<T> {}
