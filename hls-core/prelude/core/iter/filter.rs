//! The adaptors that choose items by their values, and those that remember one.

use crate::intrinsics::{is_fused, wrapping_sub};
use crate::iter::FusedIterator;
use crate::iter::access::{PURE, at_most, go_on, has, search_by_next};
use crate::iter::traits::{nth_back, search_back};
use crate::iter::trust::{ACTS, COUNTED, filtered};
use crate::iter::unrest::{
    COUNTS_ADVANCE, EXACTING, INSISTS, OVERRUNS, OWN_NEXT, RESTLESS, TRIMS, adding, shows,
};

#[derive(Clone)]
pub struct Filter<I, P> {
    pub iter: I,
    pub keep: P,
}

impl<I: Iterator, P> Iterator for Filter<I, P> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        Self::__search(self, |item| Some(item))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        at_most(&self.iter)
    }
    fn __search<R, G: FnMut(I::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        I::__search(&mut self.iter, |item| {
            if (self.keep)(&item) { g(item) } else { None }
        })
    }
    fn __trust() -> u8 {
        filtered::<I>()
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        Iterator::__consume(self.iter, |item| {
            if (self.keep)(&item) {
                g(item);
            }
        });
    }
    fn __unrest() -> u8 {
        I::__unrest()
    }
}

impl<I: Iterator, P> DoubleEndedIterator for Filter<I, P> {
    fn next_back(&mut self) -> Option<I::Item> {
        Self::__search_back(self, |item| Some(item))
    }
    fn __search_back<R, G: FnMut(I::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        I::__search_back(&mut self.iter, |item| {
            if (self.keep)(&item) { g(item) } else { None }
        })
    }
}

#[derive(Clone)]
pub struct FilterMap<I, F> {
    pub iter: I,
    pub f: F,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> Option<B>> Iterator for FilterMap<I, F> {
    type Item = B;
    fn next(&mut self) -> Option<B> {
        Self::__search(self, |item| Some(item))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        at_most(&self.iter)
    }
    fn __search<R, G: FnMut(B) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        I::__search(&mut self.iter, |item| g((self.f)(item)?))
    }
    fn __trust() -> u8 {
        filtered::<I>()
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        Iterator::__consume(self.iter, |item| {
            if let Some(value) = (self.f)(item) {
                g(value);
            }
        });
    }
    fn __unrest() -> u8 {
        I::__unrest()
    }
}

impl<B, I: Iterator, F: FnMut(I::Item) -> Option<B>> DoubleEndedIterator for FilterMap<I, F> {
    fn next_back(&mut self) -> Option<B> {
        Self::__search_back(self, |item| Some(item))
    }
    fn __search_back<R, G: FnMut(B) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        I::__search_back(&mut self.iter, |item| g((self.f)(item)?))
    }
}

#[derive(Clone)]
pub struct TakeWhile<I, P> {
    pub iter: I,
    pub keep: P,
    pub ended: bool,
}

impl<I: Iterator, P> Iterator for TakeWhile<I, P> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        if self.ended {
            return None;
        }
        let item = Iterator::next(&mut self.iter)?;
        self.ended = !(self.keep)(&item);
        (!self.ended).then_some(item)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.ended {
            (0, Some(0))
        } else {
            at_most(&self.iter)
        }
    }
    fn __search<R, G: FnMut(I::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if self.ended {
            return None;
        }
        let found = I::__search(&mut self.iter, |item| {
            if (self.keep)(&item) {
                go_on(g(item))
            } else {
                Some(None)
            }
        })?;
        self.ended = found.is_none();
        found
    }
    fn __unrest() -> u8 {
        I::__unrest()
    }
}

#[derive(Clone)]
pub struct SkipWhile<I, P> {
    pub iter: I,
    pub skip: P,
    pub started: bool,
}

impl<I: Iterator, P> Iterator for SkipWhile<I, P> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        Self::__search(self, |item| Some(item))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        at_most(&self.iter)
    }
    fn __search<R, G: FnMut(I::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        I::__search(&mut self.iter, |item| {
            self.started = self.started || !(self.skip)(&item);
            if self.started { g(item) } else { None }
        })
    }
    fn __trust() -> u8 {
        filtered::<I>()
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        if !self.started {
            let Some(first) = Iterator::next(&mut self) else {
                return;
            };
            g(first);
        }
        Iterator::__consume(self.iter, g);
    }
    fn __unrest() -> u8 {
        I::__unrest()
    }
}

#[derive(Clone)]
pub struct MapWhile<I, F> {
    pub iter: I,
    pub f: F,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> Option<B>> Iterator for MapWhile<I, F> {
    type Item = B;
    fn next(&mut self) -> Option<B> {
        (self.f)(Iterator::next(&mut self.iter)?)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        at_most(&self.iter)
    }
    fn __search<R, G: FnMut(B) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        I::__search(&mut self.iter, |item| match (self.f)(item) {
            Some(value) => go_on(g(value)),
            None => Some(None),
        })?
    }
    fn __unrest() -> u8 {
        I::__unrest() | RESTLESS
    }
}

#[derive(Clone)]
pub struct Scan<I, S, F> {
    pub iter: I,
    pub state: S,
    pub f: F,
}

impl<B, I: Iterator, S, F: FnMut(&mut S, I::Item) -> Option<B>> Iterator for Scan<I, S, F> {
    type Item = B;
    fn next(&mut self) -> Option<B> {
        (self.f)(&mut self.state, Iterator::next(&mut self.iter)?)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        at_most(&self.iter)
    }
    fn __search<R, G: FnMut(B) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        I::__search(&mut self.iter, |item| {
            match (self.f)(&mut self.state, item) {
                Some(value) => go_on(g(value)),
                None => Some(None),
            }
        })?
    }
    fn __unrest() -> u8 {
        I::__unrest() | RESTLESS
    }
}

#[derive(Clone)]
pub struct Fuse<I> {
    pub iter: I,
    /// Rust goes on asking a `FusedIterator` for items, and a `zip` in it goes on making them.
    pub can_end: bool,
    pub ended: bool,
}

impl<I> Fuse<I> {
    /// Runs `f` on the iterator unless it has ended, which it has once `f` gives nothing.
    fn __unless_ended<R, F: FnOnce(&mut I) -> Option<R>>(&mut self, f: F) -> Option<R> {
        if self.ended {
            return None;
        }
        let found = f(&mut self.iter);
        self.ended = self.can_end && found.is_none();
        found
    }
}

impl<I: Iterator> Iterator for Fuse<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        self.__unless_ended(|iter| <I as Iterator>::next(iter))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.ended {
            (0, Some(0))
        } else {
            Iterator::size_hint(&self.iter)
        }
    }
    fn __search<R, G: FnMut(I::Item) -> Option<R>>(&mut self, g: G) -> Option<R> {
        self.__unless_ended(|iter| I::__search(iter, g))
    }
    fn __trust() -> u8 {
        I::__trust()
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        if !self.ended {
            Iterator::__consume(self.iter, g);
        }
    }
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        self.__unless_ended(|iter| <I as Iterator>::nth(iter, n))
    }
    fn __unrest() -> u8 {
        if is_fused::<I>() {
            I::__unrest() & !COUNTS_ADVANCE
        } else {
            I::__unrest() & (INSISTS | EXACTING | TRIMS | OVERRUNS)
        }
    }
}

impl<I: Iterator> DoubleEndedIterator for Fuse<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.__unless_ended(|iter| <I as DoubleEndedIterator>::next_back(iter))
    }
    fn __search_back<R, G: FnMut(I::Item) -> Option<R>>(&mut self, g: G) -> Option<R> {
        self.__unless_ended(|iter| I::__search_back(iter, g))
    }
    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        if !shows::<Self>(TRIMS) || has::<Self>(self, PURE) {
            return nth_back(self, n);
        }
        self.__unless_ended(|iter| <I as DoubleEndedIterator>::nth_back(iter, n))
    }
}

impl<I: Iterator> ExactSizeIterator for Fuse<I> {
    fn len(&self) -> usize {
        if self.ended {
            0
        } else {
            ExactSizeIterator::len(&self.iter)
        }
    }
}

#[derive(Clone)]
pub struct Peekable<I: Iterator> {
    pub iter: I,
    pub peeked: Option<Option<I::Item>>,
}

impl<I: Iterator> Peekable<I> {
    pub fn peek_mut(&mut self) -> Option<&mut I::Item> {
        self.peeked
            .get_or_insert_with(|| Iterator::next(&mut self.iter))
            .as_mut()
    }
    pub fn peek(&mut self) -> Option<&I::Item> {
        self.peek_mut().map(|item| &*item)
    }
    pub fn next_if<P: FnOnce(&I::Item) -> bool>(&mut self, wanted: P) -> Option<I::Item> {
        if self.peek().is_some_and(wanted) {
            self.peeked.take().flatten()
        } else {
            None
        }
    }
    pub fn next_if_map<R, F: FnOnce(I::Item) -> Result<R, I::Item>>(&mut self, f: F) -> Option<R> {
        let kept = match Iterator::next(self).map(f) {
            Some(Ok(mapped)) => return Some(mapped),
            Some(Err(item)) => Some(item),
            None => None,
        };
        self.peeked = Some(kept);
        None
    }
    pub fn next_if_map_mut<R, F: FnOnce(&mut I::Item) -> Option<R>>(&mut self, f: F) -> Option<R> {
        self.next_if_map(|mut item| f(&mut item).ok_or(item))
    }
    pub fn next_if_eq<T: ?Sized>(&mut self, wanted: &T) -> Option<I::Item>
    where
        I::Item: PartialEq<T>,
    {
        self.next_if(|item| *item == *wanted)
    }
}

impl<I: Iterator> Iterator for Peekable<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        match self.peeked.take() {
            Some(item) => item,
            None => Iterator::next(&mut self.iter),
        }
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        if matches!(self.peeked, Some(None)) {
            return (0, Some(0));
        }
        let (low, high) = Iterator::size_hint(&self.iter);
        let held = self.peeked.is_some() as usize;
        (
            low.saturating_add(held),
            high.and_then(|high| high.checked_add(held)),
        )
    }
    fn __trust() -> u8 {
        filtered::<I>() | (I::__trust() & (COUNTED | ACTS))
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        match self.peeked {
            Some(None) => return,
            Some(Some(item)) => g(item),
            None => {}
        }
        Iterator::__consume(self.iter, g);
    }
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        let held = self.peeked.take();
        match held {
            Some(item) if n == 0 || item.is_none() => item,
            _ => Iterator::nth(&mut self.iter, wrapping_sub(n, held.is_some() as usize)),
        }
    }
    /// A search from the back forgets a `None` that was peeked, and `next_back` does not.
    fn __unrest() -> u8 {
        adding::<I>(TRIMS | OVERRUNS, RESTLESS)
    }
    fn __search<R, G: FnMut(I::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if !shows::<I>(OWN_NEXT) {
            return search_by_next(self, g);
        }
        if let Some(held) = self.peeked.take()
            && let Some(found) = g(held?)
        {
            return Some(found);
        }
        I::__search(&mut self.iter, g)
    }
}

impl<I: Iterator> DoubleEndedIterator for Peekable<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if matches!(self.peeked, Some(None)) {
            return None;
        }
        DoubleEndedIterator::next_back(&mut self.iter).or_else(|| self.peeked.as_mut()?.take())
    }
    fn __search_back<R, G: FnMut(Self::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if !shows::<Self>(OVERRUNS) {
            return search_back(self, g);
        }
        if matches!(self.peeked, Some(None)) {
            self.peeked = None;
            return None;
        }
        I::__search_back(&mut self.iter, |item| g(item)).or_else(|| g(self.peeked.take()??))
    }
}

impl<I: Iterator> ExactSizeIterator for Peekable<I> {}

impl<I: FusedIterator, P> FusedIterator for Filter<I, P> {}
impl<I: FusedIterator, F> FusedIterator for FilterMap<I, F> {}
impl<I: FusedIterator, P> FusedIterator for TakeWhile<I, P> {}
impl<I: FusedIterator, P> FusedIterator for SkipWhile<I, P> {}
impl<I: FusedIterator> FusedIterator for Peekable<I> {}
impl<T> FusedIterator for Fuse<T> {}
