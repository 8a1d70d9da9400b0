//! The adaptors that give one item for each item.

use crate::intrinsics::{is_derived, overrides, read, refuse, wrapping_add, wrapping_sub};
use crate::iter::FusedIterator;
use crate::iter::access::{BACKWARD, FORWARD, PURE, SEQUENTIAL, has, nth, search_by_index};
use crate::iter::traits::{nth_back, search_back};
use crate::iter::trust::{ACTS, COUNTED, SPARING, SPARING_BACK, filtered, flag_if, trusts};
use crate::iter::unrest::{
    COUNTS_NTH, EXACTING, INSISTS, OVERRUNS, OWN_NTH, RESTLESS, TRIMS, adding, refuse_if, shows,
};

#[derive(Clone)]
pub struct Map<I, F> {
    pub iter: I,
    pub f: F,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> B> Iterator for Map<I, F> {
    type Item = B;
    fn next(&mut self) -> Option<B> {
        Iterator::next(&mut self.iter).map(|item| (self.f)(item))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        Iterator::size_hint(&self.iter)
    }
    fn __search<R, G: FnMut(B) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        I::__search(&mut self.iter, |item| g((self.f)(item)))
    }
    fn __access(&self) -> u8 {
        I::__access(&self.iter) & !PURE
    }
    fn __len(&self) -> usize {
        I::__len(&self.iter)
    }
    fn __at(&mut self, index: usize) -> B {
        (self.f)(I::__at(&mut self.iter, index))
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        I::__shrink(&mut self.iter, front, back);
    }
    fn __trust() -> u8 {
        I::__trust() | ACTS
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        Iterator::__consume(self.iter, |item| g((self.f)(item)));
    }
    fn __unrest() -> u8 {
        I::__unrest()
    }
}

impl<B, I: Iterator, F: FnMut(I::Item) -> B> DoubleEndedIterator for Map<I, F> {
    fn next_back(&mut self) -> Option<B> {
        DoubleEndedIterator::next_back(&mut self.iter).map(|item| (self.f)(item))
    }
    fn __search_back<R, G: FnMut(B) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        I::__search_back(&mut self.iter, |item| g((self.f)(item)))
    }
}

impl<B, I: Iterator, F: FnMut(I::Item) -> B> ExactSizeIterator for Map<I, F> {
    fn len(&self) -> usize {
        ExactSizeIterator::len(&self.iter)
    }
}

#[derive(Clone)]
pub struct Inspect<I, F> {
    pub iter: I,
    pub f: F,
}

impl<I: Iterator, F: FnMut(&I::Item)> Iterator for Inspect<I, F> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        Iterator::next(&mut self.iter).inspect(|item| (self.f)(item))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        Iterator::size_hint(&self.iter)
    }
    fn __search<R, G: FnMut(I::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        I::__search(&mut self.iter, |item| {
            (self.f)(&item);
            g(item)
        })
    }
    fn __trust() -> u8 {
        filtered::<I>()
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        Iterator::__consume(self.iter, |item| {
            (self.f)(&item);
            g(item);
        });
    }
    fn __unrest() -> u8 {
        I::__unrest()
    }
}

impl<I: Iterator, F: FnMut(&I::Item)> DoubleEndedIterator for Inspect<I, F> {
    fn next_back(&mut self) -> Option<I::Item> {
        DoubleEndedIterator::next_back(&mut self.iter).inspect(|item| (self.f)(item))
    }
    fn __search_back<R, G: FnMut(Self::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if !shows::<Self>(OVERRUNS) {
            return search_back(self, g);
        }
        I::__search_back(&mut self.iter, |item| {
            (self.f)(&item);
            g(item)
        })
    }
}

impl<I: Iterator, F: FnMut(&I::Item)> ExactSizeIterator for Inspect<I, F> {
    fn len(&self) -> usize {
        ExactSizeIterator::len(&self.iter)
    }
}

pub type Copied<I> = Cloned<I>;

#[derive(Clone)]
pub struct Cloned<I> {
    pub iter: I,
    pub bitwise: bool,
}

fn duplicate<T>(item: &T, bitwise: bool) -> T {
    if bitwise {
        read(item)
    } else {
        <T as Clone>::clone(item)
    }
}

impl<'a, T, I: Iterator<Item = &'a T>> Iterator for Cloned<I> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        Iterator::next(&mut self.iter).map(|item| duplicate(item, self.bitwise))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        Iterator::size_hint(&self.iter)
    }
    fn __search<R, G: FnMut(T) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        I::__search(&mut self.iter, |item| g(duplicate(item, self.bitwise)))
    }
    fn __access(&self) -> u8 {
        I::__access(&self.iter) & !flag_if(!self.bitwise && !is_derived::<T>("Clone"), PURE)
    }
    fn __len(&self) -> usize {
        I::__len(&self.iter)
    }
    fn __at(&mut self, index: usize) -> T {
        duplicate(I::__at(&mut self.iter, index), self.bitwise)
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        I::__shrink(&mut self.iter, front, back);
    }
    fn __trust() -> u8 {
        I::__trust() | flag_if(!is_derived::<T>("Clone"), ACTS)
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        Iterator::__consume(self.iter, |item| g(duplicate(item, self.bitwise)));
    }
    fn __unrest() -> u8 {
        I::__unrest()
    }
    fn __is_eager() -> bool {
        I::__is_eager()
    }
    fn nth(&mut self, n: usize) -> Option<T> {
        if shows::<I>(OWN_NTH) && self.bitwise {
            return Iterator::nth(&mut self.iter, n).map(|item| read(item));
        }
        nth(self, n)
    }
}

impl<'a, T, I: Iterator<Item = &'a T>> DoubleEndedIterator for Cloned<I> {
    fn next_back(&mut self) -> Option<T> {
        DoubleEndedIterator::next_back(&mut self.iter).map(|item| duplicate(item, self.bitwise))
    }
    fn __search_back<R, G: FnMut(T) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        I::__search_back(&mut self.iter, |item| g(duplicate(item, self.bitwise)))
    }
    fn nth_back(&mut self, n: usize) -> Option<T> {
        if !has(&self.iter, PURE) {
            refuse_if::<I>(TRIMS);
        }
        nth_back(self, n)
    }
}

impl<'a, T, I: Iterator<Item = &'a T>> ExactSizeIterator for Cloned<I> {
    fn len(&self) -> usize {
        ExactSizeIterator::len(&self.iter)
    }
}

#[derive(Clone)]
pub struct Enumerate<I> {
    pub iter: I,
    pub count: usize,
}

impl<I: Iterator> Enumerate<I> {
    fn __number(&mut self, item: I::Item) -> (usize, I::Item) {
        let index = self.count;
        self.count = wrapping_add(index, 1);
        (index, item)
    }
}

impl<I: Iterator> Iterator for Enumerate<I> {
    type Item = (usize, I::Item);
    fn next(&mut self) -> Option<(usize, I::Item)> {
        Iterator::next(&mut self.iter).map(|item| self.__number(item))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        Iterator::size_hint(&self.iter)
    }
    fn __search<R, G: FnMut((usize, I::Item)) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if has(&self.iter, FORWARD) {
            return search_by_index(self, g);
        }
        I::__search(&mut self.iter, |item| g(self.__number(item)))
    }
    fn __access(&self) -> u8 {
        I::__access(&self.iter)
    }
    fn __len(&self) -> usize {
        I::__len(&self.iter)
    }
    fn __at(&mut self, index: usize) -> (usize, I::Item) {
        (
            wrapping_add(self.count, index),
            I::__at(&mut self.iter, index),
        )
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        self.count = wrapping_add(self.count, front);
        I::__shrink(&mut self.iter, front, back);
    }
    fn __trust() -> u8 {
        I::__trust()
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        Iterator::__consume(self.iter, |item| g(self.__number(item)));
    }
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        if has::<Self>(self, FORWARD) {
            return nth(self, n);
        }
        let item = Iterator::nth(&mut self.iter, n)?;
        self.count = wrapping_add(self.count, n);
        Some(self.__number(item))
    }
    fn __unrest() -> u8 {
        adding::<I>(COUNTS_NTH, RESTLESS)
    }
    fn __is_eager() -> bool {
        I::__is_eager()
    }
}

impl<I: Iterator> DoubleEndedIterator for Enumerate<I> {
    fn next_back(&mut self) -> Option<(usize, I::Item)> {
        let item = DoubleEndedIterator::next_back(&mut self.iter)?;
        Some((
            wrapping_add(self.count, ExactSizeIterator::len(&self.iter)),
            item,
        ))
    }
    fn __search_back<R, G: FnMut(Self::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if !shows::<Self>(OVERRUNS) {
            return search_back(self, g);
        }
        let mut index = wrapping_add(self.count, ExactSizeIterator::len(&self.iter));
        I::__search_back(&mut self.iter, |item| {
            index = wrapping_sub(index, 1);
            g((index, item))
        })
    }
    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        if !shows::<Self>(TRIMS) || has::<Self>(self, PURE) {
            return nth_back(self, n);
        }
        let item = DoubleEndedIterator::nth_back(&mut self.iter, n)?;
        Some((
            wrapping_add(self.count, ExactSizeIterator::len(&self.iter)),
            item,
        ))
    }
}

impl<I: Iterator> ExactSizeIterator for Enumerate<I> {
    fn len(&self) -> usize {
        ExactSizeIterator::len(&self.iter)
    }
}

#[derive(Clone)]
pub struct Rev<I> {
    pub iter: I,
}

impl<I: Iterator> Rev<I> {
    /// From the back, a search stands for every method.
    fn __refuse_restless(&self) {
        if !has(&self.iter, FORWARD) {
            refuse_if::<I>(OWN_NTH);
        }
    }
}

impl<I: Iterator> Iterator for Rev<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        DoubleEndedIterator::next_back(&mut self.iter)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        Iterator::size_hint(&self.iter)
    }
    fn __search<R, G: FnMut(I::Item) -> Option<R>>(&mut self, g: G) -> Option<R> {
        I::__search_back(&mut self.iter, g)
    }
    fn __access(&self) -> u8 {
        if has(&self.iter, BACKWARD) {
            I::__access(&self.iter)
        } else {
            SEQUENTIAL
        }
    }
    fn __len(&self) -> usize {
        I::__len(&self.iter)
    }
    fn __at(&mut self, index: usize) -> I::Item {
        let last = wrapping_sub(I::__len(&self.iter), 1);
        I::__at(&mut self.iter, wrapping_sub(last, index))
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        I::__shrink(&mut self.iter, back, front);
    }
    fn __trust() -> u8 {
        (I::__trust() & (COUNTED | ACTS))
            | flag_if(trusts::<I>(SPARING), SPARING_BACK)
            | flag_if(trusts::<I>(SPARING_BACK), SPARING)
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        if !overrides::<I>("rfold") {
            refuse(
                "this reverses a `zip` twice, or an adaptor around your own `fold` or `rfold`, and which items Rust then makes is not known",
                "leave out the reversals, or use a `for` loop",
            );
        }
        DoubleEndedIterator::rfold(self.iter, (), |(), item| g(item));
    }
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        if has::<Self>(self, FORWARD) {
            return nth(self, n);
        }
        DoubleEndedIterator::nth_back(&mut self.iter, n)
    }
    fn __unrest() -> u8 {
        adding::<I>(INSISTS | EXACTING, TRIMS)
    }
    fn __is_eager() -> bool {
        I::__is_eager()
    }
}

impl<I: Iterator> DoubleEndedIterator for Rev<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.__refuse_restless();
        Iterator::next(&mut self.iter)
    }
    fn __search_back<R, G: FnMut(I::Item) -> Option<R>>(&mut self, g: G) -> Option<R> {
        self.__refuse_restless();
        I::__search(&mut self.iter, g)
    }
}

impl<I: Iterator> ExactSizeIterator for Rev<I> {
    fn len(&self) -> usize {
        ExactSizeIterator::len(&self.iter)
    }
}

impl<I: FusedIterator, F> FusedIterator for Map<I, F> {}
impl<I: FusedIterator, F> FusedIterator for Inspect<I, F> {}
impl<I: FusedIterator> FusedIterator for Cloned<I> {}
impl<I: FusedIterator> FusedIterator for Enumerate<I> {}
impl<I: FusedIterator> FusedIterator for Rev<I> {}
