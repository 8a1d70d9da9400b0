//! The adaptors that draw on several iterators.

use crate::intrinsics::{
    is_derived, is_known, reaches_cell, refuse, wrapping_add, wrapping_sub, wraps_override,
};
use crate::iter::FusedIterator;
use crate::iter::access::{
    BACKWARD, FORWARD, PURE, SEQUENTIAL, count_down, go_on, has, no_hint, nth, search_by_index,
    search_by_next,
};
use crate::iter::filter::Fuse;
use crate::iter::map::Map;
use crate::iter::traits::nth_back;
use crate::iter::trust::{
    ACTS, COUNTED, FOLDS_BY_INDEX, SPARING, SPARING_BACK, STEPS_BY_INDEX, TANGLED, filtered,
    flag_if, is_inert, joint, trusts,
};
use crate::iter::unrest::{
    COUNTS_ADVANCE, EXACTING, OVERRUNS, OWN_NEXT, OWN_NTH, RESTLESS, TRIMS, advanced, refuse_if,
    shows,
};

#[derive(Clone)]
pub struct Zip<A, B> {
    pub a: A,
    pub b: B,
}

pub fn zip<A: IntoIterator, B: IntoIterator>(a: A, b: B) -> Zip<A::IntoIter, B::IntoIter> {
    Iterator::zip(IntoIterator::into_iter(a), b)
}

impl<A: Iterator, B: Iterator> Zip<A, B> {
    /// Whether it shows that Rust looks at the lengths before it makes an item.
    fn __looks_ahead() -> bool {
        trusts::<Self>(STEPS_BY_INDEX) && trusts::<Self>(ACTS)
    }
}

impl<A: Iterator, B: Iterator> Iterator for Zip<A, B> {
    type Item = (A::Item, B::Item);

    fn next(&mut self) -> Option<(A::Item, B::Item)> {
        let is_spent = if has::<Self>(self, FORWARD) {
            Self::__len(self) == 0
        } else {
            Self::__looks_ahead() && Iterator::size_hint(self).0 == 0
        };
        if is_spent {
            return None;
        }
        Some((Iterator::next(&mut self.a)?, Iterator::next(&mut self.b)?))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        let (a, b) = (Iterator::size_hint(&self.a), Iterator::size_hint(&self.b));
        let high = match (a.1, b.1) {
            (Some(a), Some(b)) => Some(a.min(b)),
            (a, b) => a.or(b),
        };
        (a.0.min(b.0), high)
    }
    fn __search<R, G: FnMut((A::Item, B::Item)) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if has::<Self>(self, FORWARD) {
            return search_by_index(self, g);
        }
        if Self::__looks_ahead() || shows::<A>(OWN_NEXT) {
            return search_by_next(self, g);
        }
        A::__search(&mut self.a, |a| match Iterator::next(&mut self.b) {
            Some(b) => go_on(g((a, b))),
            None => Some(None),
        })?
    }
    /// Rust makes one item too many of a longer first side, and from the back makes those that it
    /// trims. Indexing makes neither, so it is used where that can't be seen.
    fn __access(&self) -> u8 {
        let both = A::__access(&self.a) & B::__access(&self.b);
        if both & FORWARD == 0 || both & PURE != 0 {
            return both;
        }
        let (a, b) = (A::__len(&self.a), B::__len(&self.b));
        if is_known(a == b) {
            return both;
        }
        if has(&self.a, PURE) || trusts::<Self>(STEPS_BY_INDEX) || is_known(a <= b) {
            both & !BACKWARD
        } else {
            SEQUENTIAL
        }
    }
    fn __len(&self) -> usize {
        A::__len(&self.a).min(B::__len(&self.b))
    }
    fn __at(&mut self, index: usize) -> (A::Item, B::Item) {
        (A::__at(&mut self.a, index), B::__at(&mut self.b, index))
    }
    fn __shrink(&mut self, front: usize, back: usize) {
        let kept = wrapping_sub(Self::__len(self), back);
        let tail = |len: usize| {
            if back == 0 {
                0
            } else {
                wrapping_sub(len, kept)
            }
        };
        let tails = (tail(A::__len(&self.a)), tail(B::__len(&self.b)));
        A::__shrink(&mut self.a, front, tails.0);
        B::__shrink(&mut self.b, front, tails.1);
    }
    fn __trust() -> u8 {
        let both = joint::<A, B>() & !(SPARING | SPARING_BACK);
        let acts = both & ACTS != 0;
        let counts = both & (COUNTED | FOLDS_BY_INDEX) != 0 && both & STEPS_BY_INDEX == 0;
        both | flag_if(acts, TANGLED) | flag_if(acts && counts, SPARING)
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        let count = Iterator::size_hint(&self).1.unwrap_or(usize::MAX);
        Iterator::__each(Iterator::take(self, count), g);
    }
    fn __unrest() -> u8 {
        let wastes = !is_inert::<A>() && !trusts::<Self>(STEPS_BY_INDEX);
        flag_if(
            wastes || shows::<A>(RESTLESS) || shows::<B>(RESTLESS),
            RESTLESS,
        )
    }
}

pub fn trim<I: Iterator>(iter: &mut I, excess: usize) {
    if excess > 0 {
        <I as DoubleEndedIterator>::nth_back(iter, wrapping_sub(excess, 1));
    }
}

/// The same by `next_back`, where that can be told apart.
fn trim_singly<I: Iterator>(iter: &mut I, excess: usize) {
    if !wraps_override::<I>("nth_back") {
        return trim(iter, excess);
    }
    for _ in 0..excess {
        <I as DoubleEndedIterator>::next_back(iter);
    }
}

impl<A: Iterator, B: Iterator> DoubleEndedIterator for Zip<A, B> {
    fn next_back(&mut self) -> Option<(A::Item, B::Item)> {
        let (a, b) = (
            ExactSizeIterator::len(&self.a),
            ExactSizeIterator::len(&self.b),
        );
        if trusts::<Self>(STEPS_BY_INDEX) {
            if joint::<A, B>() & TANGLED != 0 && !has::<Self>(self, BACKWARD) {
                refuse(
                    "this reverses a `zip` of a `map` behind a `skip` or another `zip`, and which items Rust then makes is not known",
                    "apply the `map` after the `zip`",
                );
            }
            if a.min(b) == 0 {
                return None;
            }
        }
        trim_singly(&mut self.a, a.saturating_sub(b));
        trim_singly(&mut self.b, b.saturating_sub(a));
        let Some(last) = DoubleEndedIterator::next_back(&mut self.a) else {
            // Rust asks both sides, and a `zip` in the second trims itself then.
            if !has(&self.b, BACKWARD) {
                DoubleEndedIterator::next_back(&mut self.b);
            }
            return None;
        };
        Some((last, DoubleEndedIterator::next_back(&mut self.b)?))
    }
}

impl<A: Iterator, B: Iterator> ExactSizeIterator for Zip<A, B> {}

#[derive(Clone)]
pub struct Chain<A, B> {
    pub a: Fuse<A>,
    pub b: Fuse<B>,
}

pub fn chain<A: IntoIterator, B: IntoIterator<Item = A::Item>>(
    a: A,
    b: B,
) -> Chain<A::IntoIter, B::IntoIter> {
    Iterator::chain(IntoIterator::into_iter(a), b)
}

impl<A: Iterator, B> Chain<A, B> {
    fn __first_from_back<R, F: FnOnce(&mut Fuse<A>) -> Option<R>>(&mut self, f: F) -> Option<R> {
        // Rust keeps this side, and a `skip` that is spent from the back has yet to make its items.
        self.a.can_end = is_inert::<A>();
        let found = f(&mut self.a);
        self.a.can_end = true;
        found
    }
}

/// Only the side that is left behind is fused, so the other is reached through its `iter`.
impl<A: Iterator, B: Iterator> Iterator for Chain<A, B> {
    type Item = A::Item;
    fn next(&mut self) -> Option<A::Item> {
        Iterator::next(&mut self.a).or_else(|| {
            if self.b.ended {
                None
            } else {
                Iterator::next(&mut self.b.iter)
            }
        })
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        let (a, b) = (Iterator::size_hint(&self.a), Iterator::size_hint(&self.b));
        (
            a.0.saturating_add(b.0),
            a.1.zip(b.1).and_then(|(a, b)| a.checked_add(b)),
        )
    }
    fn __search<R, G: FnMut(A::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        Iterator::__search(&mut self.a, |item| g(item)).or_else(|| {
            if self.b.ended {
                None
            } else {
                B::__search(&mut self.b.iter, g)
            }
        })
    }
    fn __trust() -> u8 {
        joint::<A, B>() & (COUNTED | ACTS | SPARING | SPARING_BACK)
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        Iterator::__consume(self.a, |item| g(item));
        Iterator::__consume(self.b, g);
    }
    fn __unrest() -> u8 {
        (advanced::<A>() & (RESTLESS | EXACTING | TRIMS | OVERRUNS)) | B::__unrest()
    }
    fn __is_eager() -> bool {
        A::__is_eager() || B::__is_eager()
    }
    fn nth(&mut self, mut n: usize) -> Option<A::Item> {
        refuse_if::<A>(EXACTING | COUNTS_ADVANCE);
        if !shows::<B>(OWN_NTH) {
            return nth(self, n);
        }
        count_down(&mut self.a, &mut n).or_else(|| {
            if self.b.ended {
                None
            } else {
                Iterator::nth(&mut self.b.iter, n)
            }
        })
    }
}

impl<A: Iterator, B: Iterator> DoubleEndedIterator for Chain<A, B> {
    fn next_back(&mut self) -> Option<A::Item> {
        DoubleEndedIterator::next_back(&mut self.b)
            .or_else(|| self.__first_from_back(|a| DoubleEndedIterator::next_back(a)))
    }
    fn __search_back<R, G: FnMut(A::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        DoubleEndedIterator::__search_back(&mut self.b, |item| g(item))
            .or_else(|| self.__first_from_back(|a| DoubleEndedIterator::__search_back(a, g)))
    }
    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        refuse_if::<Self>(TRIMS);
        nth_back(self, n)
    }
}

#[derive(Clone)]
pub struct Cycle<I> {
    pub first: I,
    /// The place in `first`, where that can be indexed; otherwise `iter` runs.
    pub index: usize,
    pub iter: I,
}

impl<I: Iterator> Iterator for Cycle<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        // With that trust, `PURE` follows from the type alone, so every call takes the same way.
        if trusts::<I>(FOLDS_BY_INDEX) && is_derived::<I>("Clone") && has(&self.first, PURE) {
            let (index, len) = (self.index, I::__len(&self.first));
            let next = wrapping_add(index, 1);
            self.index = if next < len { next } else { 0 };
            return (len > 0).then(|| I::__at(&mut self.first, index));
        }
        Iterator::next(&mut self.iter).or_else(|| {
            self.iter = Clone::clone(&self.first);
            Iterator::next(&mut self.iter)
        })
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        match Iterator::size_hint(&self.first) {
            (0, Some(0)) => (0, Some(0)),
            (0, _) => (0, None),
            _ => (usize::MAX, None),
        }
    }
    /// An empty one starts another round whenever it is asked, and may still hint at items.
    fn __unrest() -> u8 {
        advanced::<I>() | flag_if(!is_inert::<I>(), RESTLESS)
    }
    fn __is_eager() -> bool {
        I::__is_eager()
    }
    fn __search<R, G: FnMut(I::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        if !trusts::<I>(COUNTED) && reaches_cell::<I>() {
            refuse(
                "a `Cell` may leave one round of this `cycle` empty and not the next, and which items Rust then gives is not known",
                "apply the closure that uses the `Cell` after the `cycle`, or call `next` in a loop",
            );
        }
        if !shows::<I>(OWN_NEXT) {
            return search_by_next(self, g);
        }
        let mut is_barren = false;
        loop {
            let found = I::__search(&mut self.iter, |item| {
                is_barren = false;
                g(item)
            });
            if found.is_some() || is_barren {
                return found;
            }
            (self.iter, is_barren) = (Clone::clone(&self.first), true);
        }
    }
    fn nth(&mut self, n: usize) -> Option<I::Item> {
        refuse_if::<Self>(EXACTING);
        nth(self, n)
    }
}

pub type FlatMap<I, U, F> = Flatten<Map<I, F>>;

type Inner<I> = <<I as Iterator>::Item as IntoIterator>::IntoIter;

#[derive(Clone)]
pub struct Flatten<I: Iterator> {
    pub iter: Fuse<I>,
    pub front: Option<Inner<I>>,
    pub back: Option<Inner<I>>,
}

/// Searches an iterator that was begun, and forgets it at its end.
fn resume<J, R, F: FnOnce(&mut J) -> Option<R>>(begun: &mut Option<J>, search: F) -> Option<R> {
    let found = search(begun.as_mut()?);
    if found.is_none() {
        *begun = None;
    }
    found
}

/// Searches a new iterator, and keeps it only if the search ends in it.
fn begin<J, R, F: FnOnce(&mut J) -> Option<R>>(
    mut fresh: J,
    begun: &mut Option<J>,
    search: F,
) -> Option<R> {
    let found = search(&mut fresh)?;
    *begun = Some(fresh);
    Some(found)
}

/// One item from the `near` end of a `flatten`, without a search.
fn flat_step<
    U: IntoIterator,
    N: FnMut() -> Option<U>,
    F: Fn(&mut U::IntoIter) -> Option<U::Item>,
>(
    near: &mut Option<U::IntoIter>,
    far: &mut Option<U::IntoIter>,
    mut outer: N,
    step: F,
) -> Option<U::Item> {
    loop {
        if let Some(item) = resume(near, |inner| step(inner)) {
            return Some(item);
        }
        let Some(next) = outer() else {
            return resume(far, step);
        };
        *near = Some(IntoIterator::into_iter(next));
    }
}

impl<I: Iterator> Iterator for Flatten<I> {
    type Item = <<I as Iterator>::Item as IntoIterator>::Item;
    fn next(&mut self) -> Option<Self::Item> {
        if !shows::<Self>(OWN_NEXT) {
            return Self::__search(self, |item| Some(item));
        }
        flat_step(
            &mut self.front,
            &mut self.back,
            || Iterator::next(&mut self.iter),
            |inner| <Inner<I> as Iterator>::next(inner),
        )
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        let Some(size) = <I::Item as IntoIterator>::__fixed_len() else {
            return no_hint();
        };
        let left =
            |begun: &Option<Inner<I>>| begun.as_ref().map_or(0, |it| Iterator::size_hint(it).0);
        let begun = wrapping_add(left(&self.front), left(&self.back));
        let (low, high) = Iterator::size_hint(&self.iter);
        (
            low.saturating_mul(size).saturating_add(begun),
            high.and_then(|high| high.checked_mul(size)?.checked_add(begun)),
        )
    }
    fn __search<R, G: FnMut(Self::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        let mut search =
            |inner: &mut Inner<I>| <Inner<I> as Iterator>::__search(inner, |item| g(item));
        resume(&mut self.front, |inner| search(inner))
            .or_else(|| {
                Iterator::__search(&mut self.iter, |next| {
                    begin(IntoIterator::into_iter(next), &mut self.front, |inner| {
                        search(inner)
                    })
                })
            })
            .or_else(|| resume(&mut self.back, |inner| search(inner)))
    }
    fn __trust() -> u8 {
        let is_regular = <I::Item as IntoIterator>::__fixed_len().is_some();
        filtered::<I>()
            | filtered::<Inner<I>>()
            | (I::__trust() & (ACTS | flag_if(is_regular, COUNTED)))
    }
    fn __drain<G: FnMut(Self::Item)>(mut self, mut g: G) {
        let mut drain = |inner: Inner<I>| Iterator::__consume(inner, |item| g(item));
        self.front.map(|inner| drain(inner));
        Iterator::__consume(self.iter, |next| drain(IntoIterator::into_iter(next)));
        self.back.map(|inner| drain(inner));
    }
    fn __unrest() -> u8 {
        <Fuse<I> as Iterator>::__unrest() | (advanced::<Inner<I>>() & (EXACTING | TRIMS | OVERRUNS))
    }
    fn __is_eager() -> bool {
        !is_inert::<I>()
            || !is_derived::<I::Item>("IntoIterator")
            || <Inner<I> as Iterator>::__is_eager()
    }
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        refuse_if::<Self>(EXACTING);
        nth(self, n)
    }
}

impl<I: Iterator> DoubleEndedIterator for Flatten<I> {
    fn next_back(&mut self) -> Option<Self::Item> {
        if !shows::<Self>(OVERRUNS) {
            return Self::__search_back(self, |item| Some(item));
        }
        flat_step(
            &mut self.back,
            &mut self.front,
            || DoubleEndedIterator::next_back(&mut self.iter),
            |inner| <Inner<I> as DoubleEndedIterator>::next_back(inner),
        )
    }
    fn __search_back<R, G: FnMut(Self::Item) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        let mut search = |inner: &mut Inner<I>| {
            <Inner<I> as DoubleEndedIterator>::__search_back(inner, |item| g(item))
        };
        resume(&mut self.back, |inner| search(inner))
            .or_else(|| {
                DoubleEndedIterator::__search_back(&mut self.iter, |next| {
                    begin(IntoIterator::into_iter(next), &mut self.back, |inner| {
                        search(inner)
                    })
                })
            })
            .or_else(|| resume(&mut self.front, |inner| search(inner)))
    }
    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        refuse_if::<Self>(TRIMS);
        nth_back(self, n)
    }
}

impl<A: FusedIterator, B: FusedIterator> FusedIterator for Zip<A, B> {}
impl<A: FusedIterator, B: FusedIterator> FusedIterator for Chain<A, B> {}
impl<I: FusedIterator> FusedIterator for Flatten<I> {}
impl<T> FusedIterator for Cycle<T> {}
