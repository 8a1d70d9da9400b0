//! The adaptors that choose items by their position.

use crate::intrinsics::{
    is_known, is_static, select, unchecked_div, wrapping_add, wrapping_mul, wrapping_sub,
};
use crate::iter::FusedIterator;
use crate::iter::access::{
    ANY, FORWARD, PURE, SEQUENTIAL, go_on, has, nth, search_by_index, search_by_next,
};
use crate::iter::combine::trim;
use crate::iter::traits::{nth_back, search_back};
use crate::iter::trust::{
    ACTS, COUNTED, SPARING, SPARING_BACK, STEPS_BY_INDEX, TANGLED, flag_if, is_inert, trusts,
};
use crate::iter::unrest::{
    COUNTS_ADVANCE, COUNTS_NEXT, COUNTS_NTH, EXACTING, INSISTS, OVERRUNS, OWN_NTH, RESTLESS, TRIMS,
    adding, shows,
};
use crate::mem::replace;

/// The `size_hint` of `iter` with `f` applied to both bounds.
fn scaled<I: Iterator, F: Fn(usize) -> usize>(iter: &I, f: F) -> (usize, Option<usize>) {
    let (low, high) = <I as Iterator>::size_hint(iter);
    (f(low), high.map(|high| f(high)))
}

#[derive(Clone)]
pub struct Take<I> {
    pub iter: I,
    pub n: usize,
}

impl<I: Iterator> Iterator for Take<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        if self.n == 0 {
            return None;
        }
        self.n = wrapping_sub(self.n, 1);
        Iterator::next(&mut self.iter)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        let (low, high) = scaled(&self.iter, |count| count.min(self.n));
        (low, Some(high.unwrap_or(self.n)))
    }
    fn __search<R, G: FnMut(I::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if has(&self.iter, FORWARD) {
            return search_by_index(self, g);
        }
        if self.n == 0 {
            return None;
        }
        I::__search(&mut self.iter, |item| {
            self.n = wrapping_sub(self.n, 1);
            match g(item) {
                None if self.n == 0 => Some(None),
                found => go_on(found),
            }
        })?
    }
    fn __access(&self) -> u8 {
        if has(&self.iter, PURE) {
            ANY
        } else {
            I::__access(&self.iter) & FORWARD
        }
    }
    fn __len(&self) -> usize {
        I::__len(&self.iter).min(self.n)
    }
    fn __at(&mut self, index: usize) -> I::Item {
        I::__at(&mut self.iter, index)
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        self.n = wrapping_sub(wrapping_sub(Self::__len(self), front), back);
        I::__shrink(&mut self.iter, front, 0);
    }
    fn __trust() -> u8 {
        let is_sparing = trusts::<I>(STEPS_BY_INDEX) && trusts::<I>(TANGLED);
        (I::__trust() & (COUNTED | ACTS | SPARING_BACK)) | flag_if(is_sparing, SPARING)
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        self.n = self.n.min(Iterator::size_hint(&self.iter).0);
        Self::__each(self, g);
    }
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        if has::<Self>(self, FORWARD) {
            return nth(self, n);
        }
        let left = replace(&mut self.n, 0);
        if left == 0 {
            return None;
        }
        let passed = n.min(wrapping_sub(left, 1));
        self.n = wrapping_sub(wrapping_sub(left, 1), passed);
        Iterator::nth(&mut self.iter, passed).filter(|_| n < left)
    }
    /// What is left of `n` after a `None` decides whether an inner `take` is asked from the back.
    fn __unrest() -> u8 {
        adding::<I>(COUNTS_NEXT, RESTLESS | TRIMS)
            | flag_if(I::__is_eager(), COUNTS_ADVANCE)
            | flag_if(!is_inert::<I>(), TRIMS | OVERRUNS)
    }
    fn __is_eager() -> bool {
        I::__is_eager()
    }
}

/// Of the iterators that a `take` can reverse, only `repeat` has no end. Rust takes it from the front.
fn is_repeat<I: Iterator>(iter: &I) -> bool {
    !has(iter, PURE) && has(iter, FORWARD) && Iterator::size_hint(iter).1.is_none()
}

impl<I: Iterator> DoubleEndedIterator for Take<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if is_repeat(&self.iter) {
            return Iterator::next(self);
        }
        if self.n == 0 {
            return None;
        }
        if has(&self.iter, PURE) {
            return Self::__search_back(self, |item| Some(item));
        }
        let beyond = ExactSizeIterator::len(&self.iter).saturating_sub(self.n);
        self.n = wrapping_sub(self.n, 1);
        DoubleEndedIterator::nth_back(&mut self.iter, beyond)
    }
    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        if is_repeat(&self.iter) {
            return Iterator::nth(self, n);
        }
        if has(&self.iter, PURE) {
            Self::__shrink(self, 0, n.min(Self::__len(self)));
            return DoubleEndedIterator::next_back(self);
        }
        let len = ExactSizeIterator::len(&self.iter);
        if n >= self.n {
            trim(&mut self.iter, len);
            return None;
        }
        let beyond = len.saturating_sub(self.n);
        self.n = wrapping_sub(wrapping_sub(self.n, n), 1);
        DoubleEndedIterator::nth_back(&mut self.iter, wrapping_add(beyond, n))
    }
    fn __search_back<R, G: FnMut(Self::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if !shows::<Self>(OVERRUNS) || has(&self.iter, PURE) || is_repeat(&self.iter) {
            return search_back(self, g);
        }
        if self.n == 0 {
            return None;
        }
        let beyond = ExactSizeIterator::len(&self.iter).saturating_sub(self.n);
        trim(&mut self.iter, beyond);
        I::__search_back(&mut self.iter, g)
    }
}

impl<I: Iterator> ExactSizeIterator for Take<I> {}

#[derive(Clone)]
pub struct Skip<I> {
    pub iter: I,
    pub n: usize,
}

impl<I: Iterator> Iterator for Skip<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        let n = replace(&mut self.n, 0);
        if is_known(n == 0) || (shows::<I>(EXACTING) && !has(&self.iter, FORWARD) && n == 0) {
            Iterator::next(&mut self.iter)
        } else {
            Iterator::nth(&mut self.iter, n)
        }
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        scaled(&self.iter, |count| count.saturating_sub(self.n))
    }
    fn __search<R, G: FnMut(I::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if has(&self.iter, PURE) {
            return search_by_index(self, g);
        }
        let mut left = replace(&mut self.n, 0);
        if shows::<I>(OWN_NTH) && !has(&self.iter, FORWARD) {
            if left > 0 {
                Iterator::nth(&mut self.iter, wrapping_sub(left, 1))?;
            }
            return I::__search(&mut self.iter, g);
        }
        I::__search(&mut self.iter, |item| {
            if left == 0 {
                return g(item);
            }
            left = wrapping_sub(left, 1);
            None
        })
    }
    fn __access(&self) -> u8 {
        if has(&self.iter, PURE) {
            I::__access(&self.iter)
        } else {
            SEQUENTIAL
        }
    }
    fn __len(&self) -> usize {
        I::__len(&self.iter).saturating_sub(self.n)
    }
    fn __at(&mut self, index: usize) -> I::Item {
        I::__at(&mut self.iter, wrapping_add(self.n, index))
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        let skipped = I::__len(&self.iter).min(replace(&mut self.n, 0));
        I::__shrink(&mut self.iter, wrapping_add(skipped, front), back);
    }
    fn __trust() -> u8 {
        (I::__trust() & !flag_if(!trusts::<I>(STEPS_BY_INDEX), COUNTED))
            | flag_if(trusts::<I>(ACTS), TANGLED)
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        if self.n == 0 || Iterator::nth(&mut self.iter, wrapping_sub(self.n, 1)).is_some() {
            Iterator::__consume(self.iter, g);
        }
    }
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        if has::<Self>(self, FORWARD) {
            return nth(self, n);
        }
        let skipped = replace(&mut self.n, 0);
        Iterator::nth(&mut self.iter, skipped.saturating_add(n))
    }
    fn __unrest() -> u8 {
        adding::<I>(COUNTS_ADVANCE, RESTLESS)
            | adding::<I>(COUNTS_NEXT, COUNTS_NTH)
            | adding::<I>(EXACTING, INSISTS)
    }
    fn __is_eager() -> bool {
        !is_inert::<I>()
    }
}

impl<I: Iterator> DoubleEndedIterator for Skip<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if ExactSizeIterator::len(self) > 0 {
            DoubleEndedIterator::next_back(&mut self.iter)
        } else {
            None
        }
    }
    fn __search_back<R, G: FnMut(Self::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if !shows::<Self>(OVERRUNS) {
            return search_back(self, g);
        }
        let mut left = ExactSizeIterator::len(self);
        if left == 0 {
            return None;
        }
        I::__search_back(&mut self.iter, |item| {
            left = wrapping_sub(left, 1);
            match g(item) {
                None if left == 0 => Some(None),
                found => go_on(found),
            }
        })?
    }
    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        if !shows::<Self>(TRIMS) || has::<Self>(self, PURE) {
            return nth_back(self, n);
        }
        let len = ExactSizeIterator::len(self);
        if n < len {
            return DoubleEndedIterator::nth_back(&mut self.iter, n);
        }
        trim(&mut self.iter, len);
        None
    }
}

impl<I: Iterator> ExactSizeIterator for Skip<I> {}

#[derive(Clone)]
pub struct StepBy<I> {
    pub iter: I,
    pub step: usize,
    /// How many items come before the next one that is given.
    pub gap: usize,
    /// No item has been asked for. Not kept up where items are passed over by index.
    pub is_fresh: bool,
}

impl<I: Iterator> StepBy<I> {
    /// How many of `count` items are given.
    fn __given(&self, count: usize) -> usize {
        let after_first = wrapping_sub(wrapping_sub(count, self.gap), 1);
        select(
            count > self.gap,
            wrapping_add(unchecked_div(after_first, self.step), 1),
            0,
        )
    }
    /// How many items it takes to give `count`.
    fn __used(&self, count: usize) -> usize {
        let last = wrapping_add(self.gap, wrapping_mul(wrapping_sub(count, 1), self.step));
        select(count == 0, 0, wrapping_add(last, 1))
    }
    /// How many items come after the last one that is given.
    fn __beyond(&self) -> usize {
        let count = ExactSizeIterator::len(&self.iter);
        if shows::<I>(TRIMS) && !has(&self.iter, PURE) && self.is_fresh && count == 0 {
            return wrapping_sub(self.step, 1);
        }
        wrapping_sub(count, self.__used(self.__given(count)))
    }
    /// Only `next` takes the first item by `nth`.
    fn __first(&mut self) -> Option<I::Item> {
        (self.is_fresh, self.gap) = (false, wrapping_sub(self.step, 1));
        Iterator::next(&mut self.iter)
    }
    /// `nth`, by one `nth` of the inner iterator after its first item.
    fn __leap(&mut self, mut n: usize) -> Option<I::Item> {
        if self.is_fresh {
            let first = self.__first();
            if n == 0 {
                return first;
            }
            n = wrapping_sub(n, 1);
        }
        let passed = n.saturating_mul(self.step).saturating_add(self.gap);
        Iterator::nth(&mut self.iter, passed)
    }
    /// Adds the step to an index, where counting the items would need a divider.
    fn __stride<R, G: FnMut(I::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        let (len, step) = (I::__len(&self.iter), self.step);
        let mut index = replace(&mut self.gap, wrapping_sub(step, 1));
        while index < len {
            if let Some(found) = g(I::__at(&mut self.iter, index)) {
                I::__shrink(&mut self.iter, wrapping_add(index, 1), 0);
                return Some(found);
            }
            index = index.saturating_add(step);
        }
        I::__shrink(&mut self.iter, len, 0);
        None
    }
}

impl<I: Iterator> Iterator for StepBy<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        self.is_fresh &= has(&self.iter, PURE);
        let gap = replace(&mut self.gap, wrapping_sub(self.step, 1));
        Iterator::nth(&mut self.iter, gap)
    }
    fn nth(&mut self, n: usize) -> Option<I::Item> {
        if shows::<I>(OWN_NTH) && !has(&self.iter, FORWARD) {
            return self.__leap(n);
        }
        if has(&self.iter, PURE) || !self.is_fresh || n == 0 {
            return nth(self, n);
        }
        // Rust goes on even if there is no first item.
        Iterator::next(self);
        nth(self, wrapping_sub(n, 1))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        scaled(&self.iter, |count| self.__given(count))
    }
    fn __search<R, G: FnMut(I::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if has::<Self>(self, FORWARD) {
            return search_by_index(self, g);
        }
        if has(&self.iter, PURE) {
            return self.__stride(g);
        }
        if shows::<I>(OWN_NTH) && !has(&self.iter, FORWARD) {
            if shows::<I>(EXACTING)
                && self.is_fresh
                && let Some(found) = g(self.__first()?)
            {
                return Some(found);
            }
            return search_by_next(self, g);
        }
        self.is_fresh = false;
        let mut gap = replace(&mut self.gap, wrapping_sub(self.step, 1));
        I::__search(&mut self.iter, |item| {
            let wanted = gap == 0;
            gap = wrapping_sub(select(wanted, self.step, gap), 1);
            if wanted { g(item) } else { None }
        })
    }
    fn __access(&self) -> u8 {
        if !has(&self.iter, PURE) || !is_static(self.step) {
            return SEQUENTIAL;
        }
        let len = I::__len(&self.iter);
        let cheap = self.step & (self.step - 1) == 0 || is_static(len);
        if cheap && !is_known(len == usize::MAX) {
            ANY
        } else {
            SEQUENTIAL
        }
    }
    fn __len(&self) -> usize {
        self.__given(I::__len(&self.iter))
    }
    fn __at(&mut self, index: usize) -> I::Item {
        I::__at(
            &mut self.iter,
            wrapping_add(self.gap, wrapping_mul(index, self.step)),
        )
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        let kept = self.__used(wrapping_sub(Self::__len(self), back));
        let tail = if back == 0 {
            0
        } else {
            wrapping_sub(I::__len(&self.iter), kept)
        };
        let head = self.__used(front);
        I::__shrink(&mut self.iter, head, tail);
        self.gap = select(front == 0, self.gap, wrapping_sub(self.step, 1));
    }
    fn __trust() -> u8 {
        (I::__trust() & (ACTS | SPARING_BACK)) | flag_if(trusts::<I>(STEPS_BY_INDEX), COUNTED)
    }
    fn __unrest() -> u8 {
        adding::<I>(INSISTS, RESTLESS)
    }
}

impl<I: Iterator> DoubleEndedIterator for StepBy<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        let beyond = self.__beyond();
        DoubleEndedIterator::nth_back(&mut self.iter, beyond)
    }
    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        if !shows::<Self>(TRIMS) || has::<Self>(self, PURE) {
            return nth_back(self, n);
        }
        let passed = n.saturating_mul(self.step).saturating_add(self.__beyond());
        DoubleEndedIterator::nth_back(&mut self.iter, passed)
    }
}

impl<I: Iterator> ExactSizeIterator for StepBy<I> {}

impl<I: FusedIterator> FusedIterator for Take<I> {}
impl<I: FusedIterator> FusedIterator for Skip<I> {}
