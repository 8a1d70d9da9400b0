//! What an iterator does after a `None`, and whether it matters which method gave that.
//!
//! Rust's `next`, `nth` and `try_fold` leave an adaptor in different states when they run dry. One
//! `__search` stands for all three, unless the flags below, from `Iterator::__unrest`, forbid it.

use crate::intrinsics::{refuse, wraps_override};
use crate::iter::trust::flag_if;

/// Asking again after a `None` may give an item, or run a closure.
pub const RESTLESS: u8 = 1;
/// A `next` that fails leaves another state than a search: `take` counts it.
pub const COUNTS_NEXT: u8 = 2;
/// The same of `nth`: `enumerate` forgets the items that it passed.
pub const COUNTS_NTH: u8 = 4;
/// The same of Rust's `advance_by`: `skip` remembers what it has yet to pass, and an empty `take`
/// passes the call on.
pub const COUNTS_ADVANCE: u8 = 8;
/// `nth` may go on after a `None`, as that of `step_by` does.
pub const INSISTS: u8 = 16;
/// The method matters even if this iterator is dropped at its first `None`.
pub const EXACTING: u8 = 32;
/// From the back, `nth` of an empty `take` makes the items beyond it, and `next` does not.
pub const TRIMS: u8 = 64;
/// From the back, a search of a `take` may ask for other items than `next` does.
pub const OVERRUNS: u8 = 128;

/// A search can't stand for `next`.
pub const OWN_NEXT: u8 = COUNTS_NEXT | EXACTING;
/// A search can't stand for `nth`.
pub const OWN_NTH: u8 = OWN_NEXT | COUNTS_NTH | INSISTS;

pub fn shows<I: Iterator>(flags: u8) -> bool {
    I::__unrest() & flags != 0
}

/// The flags of `I`, and `flag` if it has any of `causes`.
pub fn adding<I: Iterator>(flag: u8, causes: u8) -> u8 {
    I::__unrest() | flag_if(shows::<I>(causes), flag)
}

/// The flags of `I` in an adaptor whose `nth` calls Rust's `advance_by` on it.
pub fn advanced<I: Iterator>() -> u8 {
    adding::<I>(EXACTING, COUNTS_ADVANCE)
}

/// For the ways through a chain that are not modelled.
pub fn refuse_if<I: Iterator>(flags: u8) {
    if shows::<I>(flags) {
        refuse(
            "which items Rust makes in this chain is not known: an iterator in it may go on after a `None` or has its own `nth` or `nth_back`, or a `take` or a reversed `peekable` may run closures for items that it does not give",
            "call `.fuse()` on the source before any other adaptor and after each `take`, remove your `nth` or `nth_back`, and apply closures after `zip` and `take`",
        );
    }
}

/// For the methods that some of Rust's adaptors pass on to the iterator inside them, and ours do not.
pub fn refuse_override<I: Iterator>(method: &str) {
    if wraps_override::<I>(method) {
        refuse(
            "here Rust may call your iterator's own `count`, `last`, `find`, `find_map` or `rfind`, and the hardware would not",
            "remove that method from the impl, or call it on the iterator itself",
        );
    }
}
