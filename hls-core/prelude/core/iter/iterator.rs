//! `Iterator`.

use crate::cmp::Ordering;
use crate::intrinsics::{is_derived, is_fused, overrides, read, wrapping_add, wrapping_sub};
use crate::iter::access::{
    FORWARD, PURE, SEQUENTIAL, has, refuse_endless, search_by_index, search_by_next,
};
use crate::iter::collect::{self, Product, Sum};
use crate::iter::combine::{Chain, Cycle, Flatten, Zip};
use crate::iter::filter::{
    Filter, FilterMap, Fuse, MapWhile, Peekable, Scan, SkipWhile, TakeWhile,
};
use crate::iter::limit::{Skip, StepBy, Take};
use crate::iter::map::{Cloned, Copied, Enumerate, Inspect, Map, Rev};
use crate::iter::trust::{ACTS, COUNTED, SPARING, SPARING_BACK, flag_if, joint, trusts};
use crate::iter::unrest::{
    COUNTS_ADVANCE, EXACTING, OVERRUNS, OWN_NEXT, OWN_NTH, RESTLESS, TRIMS, adding,
    refuse_override, shows,
};
use crate::ops::{ControlFlow, FromResidual, Try};

pub trait Iterator {
    type Item;

    fn next(&mut self) -> Option<Self::Item> {
        if Self::__is_empty(self) {
            return None;
        }
        let item = Self::__at(self, 0);
        Self::__shrink(self, 1, 0);
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if has(self, FORWARD) {
            (Self::__len(self), Some(Self::__len(self)))
        } else {
            (0, None)
        }
    }

    fn __access(&self) -> u8 {
        SEQUENTIAL
    }
    fn __len(&self) -> usize {
        unreachable!()
    }
    /// As a comparison of two positions, this also tells the optimiser how far they can go.
    fn __is_empty(&self) -> bool {
        Self::__len(self) == 0
    }
    fn __at(&mut self, _index: usize) -> Self::Item {
        unreachable!()
    }
    /// Drops items at both ends, of which there are enough, without making them.
    fn __shrink(&mut self, _front: usize, _back: usize) {
        unreachable!()
    }

    /// `find_map`. A `break` in a `for` jumps out of `f`, and then `self` is not used again.
    fn __search<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, f: F) -> Option<B> {
        if has::<Self>(self, FORWARD) {
            search_by_index(self, f)
        } else {
            search_by_next(self, f)
        }
    }

    /// What `for` calls.
    fn __each<F: FnMut(Self::Item)>(mut self, mut f: F) {
        let visit = |item| {
            f(item);
            None::<()>
        };
        if shows::<Self>(EXACTING) && !has(&self, FORWARD) {
            search_by_next(&mut self, visit);
        } else {
            Self::__search(&mut self, visit);
        }
    }

    fn __trust() -> u8 {
        flag_if(overrides::<Self>("fold"), SPARING)
            | flag_if(overrides::<Self>("rfold"), SPARING_BACK)
    }
    /// A user's iterator may run closures after its end, even if it gives no more items. Its own
    /// `nth` or `nth_back` is called just where Rust calls it.
    fn __unrest() -> u8 {
        flag_if(
            !(is_fused::<Self>() && is_derived::<Self>("Iterator")),
            RESTLESS,
        ) | flag_if(overrides::<Self>("nth"), EXACTING)
            | flag_if(overrides::<Self>("nth_back"), TRIMS | OVERRUNS)
    }
    /// Whether Rust's `advance_by(0)` may be seen to make items, as that of `skip` or `flatten` does.
    fn __is_eager() -> bool {
        false
    }
    /// `__consume`, for an iterator that is `SPARING`.
    fn __drain<F: FnMut(Self::Item)>(self, mut f: F) {
        <Self as Iterator>::fold(self, (), |(), item| f(item))
    }

    fn by_ref(&mut self) -> &mut Self {
        self
    }
    fn map<B, F: FnMut(Self::Item) -> B>(self, f: F) -> Map<Self, F> {
        Map { iter: self, f }
    }
    fn inspect<F: FnMut(&Self::Item)>(self, f: F) -> Inspect<Self, F> {
        Inspect { iter: self, f }
    }
    fn copied(self) -> Copied<Self> {
        Cloned {
            iter: self,
            bitwise: true,
        }
    }
    fn cloned(self) -> Cloned<Self> {
        Cloned {
            iter: self,
            bitwise: false,
        }
    }
    fn enumerate(self) -> Enumerate<Self> {
        Enumerate {
            iter: self,
            count: 0,
        }
    }
    fn rev(self) -> Rev<Self> {
        Rev { iter: self }
    }
    fn filter<P: FnMut(&Self::Item) -> bool>(self, keep: P) -> Filter<Self, P> {
        refuse_override::<Self>("find");
        refuse_override::<Self>("rfind");
        Filter { iter: self, keep }
    }
    fn filter_map<B, F: FnMut(Self::Item) -> Option<B>>(self, f: F) -> FilterMap<Self, F> {
        refuse_override::<Self>("find_map");
        FilterMap { iter: self, f }
    }
    fn take_while<P: FnMut(&Self::Item) -> bool>(self, keep: P) -> TakeWhile<Self, P> {
        TakeWhile {
            iter: self,
            keep,
            ended: false,
        }
    }
    fn skip_while<P: FnMut(&Self::Item) -> bool>(self, skip: P) -> SkipWhile<Self, P> {
        refuse_override::<Self>("find");
        SkipWhile {
            iter: self,
            skip,
            started: false,
        }
    }
    fn map_while<B, F: FnMut(Self::Item) -> Option<B>>(self, f: F) -> MapWhile<Self, F> {
        MapWhile { iter: self, f }
    }
    fn scan<S, B, F: FnMut(&mut S, Self::Item) -> Option<B>>(
        self,
        state: S,
        f: F,
    ) -> Scan<Self, S, F> {
        Scan {
            iter: self,
            state,
            f,
        }
    }
    fn fuse(self) -> Fuse<Self> {
        Fuse {
            iter: self,
            can_end: !is_fused::<Self>(),
            ended: false,
        }
    }
    fn peekable(self) -> Peekable<Self> {
        Peekable {
            iter: self,
            peeked: None,
        }
    }
    fn take(self, n: usize) -> Take<Self> {
        Take { iter: self, n }
    }
    fn skip(self, n: usize) -> Skip<Self> {
        Skip { iter: self, n }
    }
    fn step_by(self, step: usize) -> StepBy<Self> {
        if step == 0 {
            panic!("assertion failed: step != 0");
        }
        StepBy {
            iter: self,
            step,
            gap: 0,
            is_fresh: true,
        }
    }
    fn zip<U: IntoIterator>(self, other: U) -> Zip<Self, U::IntoIter> {
        Zip {
            a: self,
            b: <U as IntoIterator>::into_iter(other),
        }
    }
    fn chain<U: IntoIterator<Item = Self::Item>>(self, other: U) -> Chain<Self, U::IntoIter> {
        Chain {
            a: Fuse {
                iter: self,
                can_end: true,
                ended: false,
            },
            b: Fuse {
                iter: <U as IntoIterator>::into_iter(other),
                can_end: true,
                ended: false,
            },
        }
    }
    fn cycle(self) -> Cycle<Self> {
        Cycle {
            first: <Self as Clone>::clone(&self),
            index: 0,
            iter: self,
        }
    }
    fn flatten(self) -> Flatten<Self> {
        Flatten {
            iter: Iterator::fuse(self),
            front: None,
            back: None,
        }
    }
    fn flat_map<U: IntoIterator, F: FnMut(Self::Item) -> U>(self, f: F) -> Flatten<Map<Self, F>> {
        Iterator::flatten(Map { iter: self, f })
    }

    fn for_each<F: FnMut(Self::Item)>(self, f: F) {
        Self::__consume(self, f);
    }

    /// Takes the items as Rust's `fold` does.
    fn __consume<F: FnMut(Self::Item)>(mut self, mut f: F) {
        if trusts::<Self>(SPARING) && !has(&self, FORWARD) {
            Self::__drain(self, f);
        } else if shows::<Self>(EXACTING) {
            Self::__search(&mut self, |item| {
                f(item);
                None::<()>
            });
        } else {
            Self::__each(self, f);
        }
    }
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, init: B, mut f: F) -> B {
        let mut total = init;
        Iterator::__consume(self, |item| total = f(total, item));
        total
    }
    fn reduce<F: FnMut(Self::Item, Self::Item) -> Self::Item>(
        mut self,
        f: F,
    ) -> Option<Self::Item> {
        <Self as Iterator>::next(&mut self).map(|first| Iterator::fold(self, first, f))
    }
    fn try_fold<B, F: FnMut(B, Self::Item) -> R, R: Try<Output = B>>(
        &mut self,
        init: B,
        mut f: F,
    ) -> R {
        let mut total = init;
        let failure = Self::__search(self, |item| match <R as Try>::branch(f(total, item)) {
            ControlFlow::Continue(next) => {
                total = next;
                None
            }
            ControlFlow::Break(residual) => Some(residual),
        });
        match failure {
            Some(residual) => <R as FromResidual<R::Residual>>::from_residual(residual),
            None => <R as Try>::from_output(total),
        }
    }
    fn try_for_each<F: FnMut(Self::Item) -> R, R: Try<Output = ()>>(&mut self, mut f: F) -> R {
        <Self as Iterator>::try_fold(self, (), |_, item| f(item))
    }
    fn count(self) -> usize {
        refuse_override::<Self>("count");
        refuse_endless(&self);
        if has(&self, PURE) {
            return Self::__len(&self);
        }
        Iterator::fold(self, 0usize, |count, _| wrapping_add(count, 1))
    }
    fn last(mut self) -> Option<Self::Item> {
        refuse_override::<Self>("last");
        refuse_endless(&self);
        if !has(&self, PURE) {
            return Iterator::fold(self, None, |_, item| Some(item));
        }
        let len = Self::__len(&self);
        if len == 0 {
            None
        } else {
            Some(Self::__at(&mut self, wrapping_sub(len, 1)))
        }
    }
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        crate::iter::access::nth(self, n)
    }
    fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, f: F) -> Option<B> {
        Self::__search(self, f)
    }
    fn find<P: FnMut(&Self::Item) -> bool>(&mut self, mut wanted: P) -> Option<Self::Item> {
        refuse_override::<Self>("find");
        refuse_override::<Self>("rfind");
        Self::__search(self, |item| if wanted(&item) { Some(item) } else { None })
    }
    fn any<P: FnMut(Self::Item) -> bool>(&mut self, mut holds: P) -> bool {
        Self::__search(self, |item| holds(item).then_some(())).is_some()
    }
    fn all<P: FnMut(Self::Item) -> bool>(&mut self, mut holds: P) -> bool {
        Self::__search(self, |item| (!holds(item)).then_some(())).is_none()
    }
    fn position<P: FnMut(Self::Item) -> bool>(&mut self, wanted: P) -> Option<usize> {
        collect::position(self, wanted)
    }
    fn rposition<P: FnMut(Self::Item) -> bool>(&mut self, mut wanted: P) -> Option<usize> {
        let mut index = <Self as ExactSizeIterator>::len(self);
        <Self as DoubleEndedIterator>::__search_back(self, |item| {
            index = wrapping_sub(index, 1);
            wanted(item).then_some(index)
        })
    }
    fn sum<S: Sum<Self::Item>>(self) -> S {
        <S as Sum<Self::Item>>::sum(self)
    }
    fn product<P: Product<Self::Item>>(self) -> P {
        <P as Product<Self::Item>>::product(self)
    }
    fn max(self) -> Option<Self::Item> {
        if overrides::<Self>("max_by") || overrides::<Self>("reduce") {
            return Iterator::max_by(self, |a, b| Ord::cmp(a, b));
        }
        collect::extreme(self, |item| read(item), true)
    }
    fn min(self) -> Option<Self::Item> {
        if overrides::<Self>("min_by") || overrides::<Self>("reduce") {
            return Iterator::min_by(self, |a, b| Ord::cmp(a, b));
        }
        collect::extreme(self, |item| read(item), false)
    }
    fn max_by_key<K, F: FnMut(&Self::Item) -> K>(self, key: F) -> Option<Self::Item> {
        collect::extreme(self, key, true)
    }
    fn min_by_key<K, F: FnMut(&Self::Item) -> K>(self, key: F) -> Option<Self::Item> {
        collect::extreme(self, key, false)
    }
    fn max_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(
        self,
        mut compare: F,
    ) -> Option<Self::Item> {
        Iterator::reduce(self, |best, item| {
            if compare(&best, &item).is_gt() {
                best
            } else {
                item
            }
        })
    }
    fn min_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(
        self,
        mut compare: F,
    ) -> Option<Self::Item> {
        Iterator::reduce(self, |best, item| {
            if compare(&best, &item).is_gt() {
                item
            } else {
                best
            }
        })
    }
    fn collect<C: FromIterator<Self::Item>>(self) -> C {
        <C as FromIterator<Self::Item>>::from_iter(self)
    }
    fn partition<C: Default + Extend<Self::Item>, P: FnMut(&Self::Item) -> bool>(
        self,
        mut first: P,
    ) -> (C, C) {
        let mut parts = (<C as Default>::default(), <C as Default>::default());
        Iterator::__consume(self, |item| {
            if first(&item) {
                collect::push(&mut parts.0, item)
            } else {
                collect::push(&mut parts.1, item)
            }
        });
        parts
    }
    fn unzip<A, B, CA: Default + Extend<A>, CB: Default + Extend<B>>(self) -> (CA, CB)
    where
        Self: Iterator<Item = (A, B)>,
    {
        <(CA, CB) as FromIterator<(A, B)>>::from_iter(self)
    }
    fn cmp<U: IntoIterator<Item = Self::Item>>(self, other: U) -> Ordering {
        collect::compare(self, other, |a, b| Some(Ord::cmp(&a, &b))).unwrap_or(Ordering::Equal)
    }
    fn partial_cmp<U: IntoIterator>(self, other: U) -> Option<Ordering>
    where
        Self::Item: PartialOrd<U::Item>,
    {
        collect::compare(self, other, |a, b| PartialOrd::partial_cmp(&a, &b))
    }
    fn eq<U: IntoIterator>(self, other: U) -> bool
    where
        Self::Item: PartialEq<U::Item>,
    {
        let other = IntoIterator::into_iter(other);
        let both = joint::<Self, U::IntoIter>();
        if both & COUNTED != 0
            && both & ACTS != 0
            && Iterator::size_hint(&self).1 != Iterator::size_hint(&other).1
        {
            return false;
        }
        matches!(
            collect::compare(self, other, |a, b| (a == b).then_some(Ordering::Equal)),
            Some(Ordering::Equal)
        )
    }
    fn ne<U: IntoIterator>(self, other: U) -> bool
    where
        Self::Item: PartialEq<U::Item>,
    {
        !Iterator::eq(self, other)
    }
    fn lt<U: IntoIterator>(self, other: U) -> bool
    where
        Self::Item: PartialOrd<U::Item>,
    {
        Iterator::partial_cmp(self, other).is_some_and(|order| order.is_lt())
    }
    fn le<U: IntoIterator>(self, other: U) -> bool
    where
        Self::Item: PartialOrd<U::Item>,
    {
        Iterator::partial_cmp(self, other).is_some_and(|order| order.is_le())
    }
    fn gt<U: IntoIterator>(self, other: U) -> bool
    where
        Self::Item: PartialOrd<U::Item>,
    {
        Iterator::partial_cmp(self, other).is_some_and(|order| order.is_gt())
    }
    fn ge<U: IntoIterator>(self, other: U) -> bool
    where
        Self::Item: PartialOrd<U::Item>,
    {
        Iterator::partial_cmp(self, other).is_some_and(|order| order.is_ge())
    }
    fn is_sorted(self) -> bool {
        Iterator::is_sorted_by(self, |a, b| *a <= *b)
    }
    fn is_sorted_by_key<F: FnMut(Self::Item) -> K, K>(self, key: F) -> bool {
        Iterator::is_sorted(Iterator::map(self, key))
    }
    fn is_sorted_by<F: FnMut(&Self::Item, &Self::Item) -> bool>(mut self, mut in_order: F) -> bool {
        let Some(mut last) = <Self as Iterator>::next(&mut self) else {
            return true;
        };
        <Self as Iterator>::all(&mut self, |item| {
            let holds = in_order(&last, &item);
            last = item;
            holds
        })
    }
}

impl<I: Iterator> Iterator for &mut I {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        <I as Iterator>::next(&mut **self)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        <I as Iterator>::size_hint(&**self)
    }
    fn nth(&mut self, n: usize) -> Option<I::Item> {
        <I as Iterator>::nth(&mut **self, n)
    }

    /// The iterator outlives a `break`, so it is up to date whenever `f` runs.
    fn __search<B, F: FnMut(I::Item) -> Option<B>>(&mut self, mut f: F) -> Option<B> {
        let iter = &mut **self;
        if !has::<I>(iter, FORWARD) {
            // No `for` loop gets to the first of these, since it is `EXACTING`.
            return if shows::<I>(OWN_NEXT) {
                I::__search(iter, f)
            } else {
                search_by_next(iter, f)
            };
        }
        for _ in 0..I::__len(iter) {
            let item = I::__at(iter, 0);
            I::__shrink(iter, 1, 0);
            if let Some(found) = f(item) {
                return Some(found);
            }
        }
        None
    }
    fn __trust() -> u8 {
        (I::__trust() & COUNTED) | ACTS
    }
    fn __unrest() -> u8 {
        adding::<I>(EXACTING, OWN_NTH | COUNTS_ADVANCE)
    }
    fn __is_eager() -> bool {
        I::__is_eager()
    }
}
