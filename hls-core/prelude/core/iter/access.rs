//! Iterating by length and index.
//!
//! `Iterator::__access` gives a set of the flags below, known at compile time. With any of them the
//! iterator has `__len`, `__at` and `__shrink`. An endless one has the length `usize::MAX`.

use crate::intrinsics::{is_known, refuse, wrapping_add, wrapping_sub};
use crate::iter::unrest::{OWN_NEXT, shows};

pub const SEQUENTIAL: u8 = 0;
/// Items may be taken by index, each once, from the front.
pub const FORWARD: u8 = 1;
/// The same from the back.
pub const BACKWARD: u8 = 2;
/// No closure runs for an item, so items may be passed over.
pub const PURE: u8 = 4;
pub const ANY: u8 = 7;

pub fn has<I: Iterator>(iter: &I, flag: u8) -> bool {
    I::__access(iter) & flag != 0
}

pub fn search_by_index<I: Iterator, B, F: FnMut(I::Item) -> Option<B>>(
    iter: &mut I,
    mut f: F,
) -> Option<B> {
    let len = I::__len(iter);
    for index in 0..len {
        if let Some(found) = f(I::__at(iter, index)) {
            I::__shrink(iter, wrapping_add(index, 1), 0);
            return Some(found);
        }
    }
    I::__shrink(iter, len, 0);
    None
}

pub fn search_back_by_index<I: Iterator, B, F: FnMut(I::Item) -> Option<B>>(
    iter: &mut I,
    mut f: F,
) -> Option<B> {
    let len = I::__len(iter);
    for taken in 0..len {
        if let Some(found) = f(I::__at(iter, wrapping_sub(wrapping_sub(len, 1), taken))) {
            I::__shrink(iter, 0, wrapping_add(taken, 1));
            return Some(found);
        }
    }
    I::__shrink(iter, 0, len);
    None
}

pub fn search_by_next<I: Iterator, B, F: FnMut(I::Item) -> Option<B>>(
    iter: &mut I,
    mut f: F,
) -> Option<B> {
    while let Some(item) = <I as Iterator>::next(iter) {
        if let Some(found) = f(item) {
            return Some(found);
        }
    }
    None
}

pub fn nth<I: Iterator>(iter: &mut I, mut n: usize) -> Option<I::Item> {
    if has::<I>(iter, PURE) {
        I::__shrink(iter, n.min(I::__len(iter)), 0);
        return <I as Iterator>::next(iter);
    }
    if shows::<I>(OWN_NEXT) && !has::<I>(iter, FORWARD) {
        if n > 0 {
            count_down(iter, &mut wrapping_sub(n, 1))?;
        }
        return <I as Iterator>::next(iter);
    }
    count_down(iter, &mut n)
}

/// `nth` by a search. If that fails, `n` is left less the number of items.
pub fn count_down<I: Iterator>(iter: &mut I, n: &mut usize) -> Option<I::Item> {
    I::__search(iter, |item| {
        let wanted = *n == 0;
        *n = wrapping_sub(*n, 1);
        wanted.then_some(item)
    })
}

/// For a consumer that goes to the end by index, which an endless iterator seems to have.
pub fn refuse_endless<I: Iterator>(iter: &I) {
    if has(iter, PURE)
        && is_known(I::__len(iter) == usize::MAX)
        && Iterator::size_hint(iter).1.is_none()
    {
        refuse(
            "this needs the end of an iterator that has none",
            "bound it with `take`",
        );
    }
}

/// Makes a search that an adaptor may end with `Some(None)` go on unless `found` is something.
pub fn go_on<B>(found: Option<B>) -> Option<Option<B>> {
    match found {
        Some(found) => Some(Some(found)),
        None => None,
    }
}

/// The `size_hint` of an adaptor that may drop any item.
pub fn at_most<I: Iterator>(iter: &I) -> (usize, Option<usize>) {
    (0, <I as Iterator>::size_hint(iter).1)
}

pub fn no_hint() -> (usize, Option<usize>) {
    refuse(
        "`size_hint` of this iterator is not supported in hardware",
        "count the items, or keep the length in a variable",
    )
}
