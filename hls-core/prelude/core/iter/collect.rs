//! Making one value from all the items.

use crate::cmp::Ordering;
use crate::intrinsics::wrapping_add;
use crate::iter::access::{FORWARD, at_most, go_on, has};
use crate::iter::unrest::RESTLESS;
use crate::ops::operand::{Arithmetic, Operand};

pub trait FromIterator<A> {
    fn from_iter<I: IntoIterator<Item = A>>(iter: I) -> Self;
}

pub trait Extend<A> {
    fn extend<I: IntoIterator<Item = A>>(&mut self, iter: I);
}

pub trait Sum<A = Self> {
    fn sum<I: Iterator<Item = A>>(iter: I) -> Self;
}

pub trait Product<A = Self> {
    fn product<I: Iterator<Item = A>>(iter: I) -> Self;
}

impl<T: Arithmetic, A: Operand<T>> Sum<A> for T {
    fn sum<I: Iterator<Item = A>>(iter: I) -> T {
        Iterator::fold(iter, T::__zero(), |sum, item| {
            T::__add(sum, <A as Operand<T>>::__value(item))
        })
    }
}

impl<T: Arithmetic, A: Operand<T>> Product<A> for T {
    fn product<I: Iterator<Item = A>>(iter: I) -> T {
        T::__multiply_all(Iterator::map(iter, |item| <A as Operand<T>>::__value(item)))
    }
}

impl FromIterator<()> for () {
    fn from_iter<I: IntoIterator<Item = ()>>(iter: I) {
        Iterator::for_each(IntoIterator::into_iter(iter), |()| {});
    }
}

impl<A, B, CA: Extend<A>, CB: Extend<B>> Extend<(A, B)> for (CA, CB) {
    fn extend<I: IntoIterator<Item = (A, B)>>(&mut self, iter: I) {
        Iterator::for_each(IntoIterator::into_iter(iter), |(a, b)| {
            push(&mut self.0, a);
            push(&mut self.1, b);
        });
    }
}

impl<A, B, CA: Default + Extend<A>, CB: Default + Extend<B>> FromIterator<(A, B)> for (CA, CB) {
    fn from_iter<I: IntoIterator<Item = (A, B)>>(iter: I) -> Self {
        let mut parts = (<CA as Default>::default(), <CB as Default>::default());
        <Self as Extend<(A, B)>>::extend(&mut parts, iter);
        parts
    }
}

/// Passes on successes, and notes a failure. Unlike `map_while`, even its `next` is a search.
struct Successes<'a, I, E> {
    iter: I,
    failure: &'a mut Option<E>,
}

fn successes<I, E>(iter: I, failure: &mut Option<E>) -> Successes<'_, I, E> {
    Successes { iter, failure }
}

impl<'a, T, E, I: Iterator<Item = Result<T, E>>> Iterator for Successes<'a, I, E> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        Self::__search(self, |item| Some(item))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        match self.failure {
            Some(_) => (0, Some(0)),
            None => at_most(&self.iter),
        }
    }
    fn __search<R, G: FnMut(T) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        I::__search(&mut self.iter, |item| match item {
            Ok(value) => go_on(g(value)),
            Err(error) => {
                *self.failure = Some(error);
                Some(None)
            }
        })?
    }
    fn __unrest() -> u8 {
        I::__unrest() | RESTLESS
    }
}

fn outcome<T, E>(value: T, failure: Option<E>) -> Result<T, E> {
    match failure {
        Some(error) => Err(error),
        None => Ok(value),
    }
}

impl<T: Sum<A>, A, E> Sum<Result<A, E>> for Result<T, E> {
    fn sum<I: Iterator<Item = Result<A, E>>>(iter: I) -> Self {
        let mut failure = None::<E>;
        let sum = <T as Sum<A>>::sum(successes(iter, &mut failure));
        outcome(sum, failure)
    }
}

impl<T: Product<A>, A, E> Product<Result<A, E>> for Result<T, E> {
    fn product<I: Iterator<Item = Result<A, E>>>(iter: I) -> Self {
        let mut failure = None::<E>;
        let product = <T as Product<A>>::product(successes(iter, &mut failure));
        outcome(product, failure)
    }
}

impl<T: FromIterator<A>, A, E> FromIterator<Result<A, E>> for Result<T, E> {
    fn from_iter<I: IntoIterator<Item = Result<A, E>>>(iter: I) -> Self {
        let mut failure = None::<E>;
        let items = successes(IntoIterator::into_iter(iter), &mut failure);
        let all = <T as FromIterator<A>>::from_iter(items);
        outcome(all, failure)
    }
}

impl<T: Sum<A>, A> Sum<Option<A>> for Option<T> {
    fn sum<I: Iterator<Item = Option<A>>>(iter: I) -> Self {
        Iterator::map(iter, |item| item.ok_or(()))
            .sum::<Result<T, ()>>()
            .ok()
    }
}

impl<T: Product<A>, A> Product<Option<A>> for Option<T> {
    fn product<I: Iterator<Item = Option<A>>>(iter: I) -> Self {
        Iterator::map(iter, |item| item.ok_or(()))
            .product::<Result<T, ()>>()
            .ok()
    }
}

impl<T: FromIterator<A>, A> FromIterator<Option<A>> for Option<T> {
    fn from_iter<I: IntoIterator<Item = Option<A>>>(iter: I) -> Self {
        Iterator::map(IntoIterator::into_iter(iter), |item| item.ok_or(()))
            .collect::<Result<T, ()>>()
            .ok()
    }
}

pub fn push<C: Extend<A>, A>(collection: &mut C, item: A) {
    <C as Extend<A>>::extend(collection, Some(item));
}

pub fn position<I: Iterator, P: FnMut(I::Item) -> bool>(
    iter: &mut I,
    mut wanted: P,
) -> Option<usize> {
    if has::<I>(iter, FORWARD) {
        let len = I::__len(iter);
        for index in 0..len {
            if wanted(I::__at(iter, index)) {
                I::__shrink(iter, wrapping_add(index, 1), 0);
                return Some(index);
            }
        }
        I::__shrink(iter, len, 0);
        return None;
    }
    let mut count = 0usize;
    I::__search(iter, |item| {
        let index = count;
        count = wrapping_add(count, 1);
        wanted(item).then_some(index)
    })
}

/// A value that compares as `self` does. Method lookup finds the one on integers for a reference to
/// one, so that the best so far stays in a register and is not read from its RAM again.
trait Snapshot {
    fn __snapshot(self) -> Self {
        self
    }
}

impl<T> Snapshot for T {}

/// The last of the greatest items, or the first of the least.
pub fn extreme<I: Iterator, K, F: FnMut(&I::Item) -> K>(
    mut iter: I,
    mut key: F,
    greatest: bool,
) -> Option<I::Item> {
    let mut best = <I as Iterator>::next(&mut iter)?;
    let mut best_key = key(&best).__snapshot();
    Iterator::__consume(iter, |item| {
        let item_key = key(&item).__snapshot();
        if Ord::__less(&item_key, &best_key) != greatest {
            best = item;
            best_key = item_key;
        }
    });
    Some(best)
}

/// The first order between two items that is not `Equal`, or else that of the lengths.
pub fn compare<I: Iterator, U: IntoIterator, F: FnMut(I::Item, U::Item) -> Option<Ordering>>(
    mut iter: I,
    other: U,
    mut order: F,
) -> Option<Ordering> {
    let mut other = <U as IntoIterator>::into_iter(other);
    let difference = I::__search(&mut iter, |a| {
        let Some(b) = Iterator::next(&mut other) else {
            return Some(Some(Ordering::Greater));
        };
        let found = order(a, b);
        if matches!(found, Some(Ordering::Equal)) {
            None
        } else {
            Some(found)
        }
    });
    if let Some(found) = difference {
        return found;
    }
    Some(if Iterator::next(&mut other).is_some() {
        Ordering::Less
    } else {
        Ordering::Equal
    })
}
