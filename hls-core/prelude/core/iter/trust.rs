//! What Rust's library knows of an iterator by its type, which decides how many items it makes.
//!
//! A `zip` may make one item of its first side that it can't use. Whether it does depends on the
//! flags below, which `Iterator::__trust` gives, and on whether `fold` or `next` drives it.

/// Its `size_hint` is known to be exact.
pub const COUNTED: u8 = 1;
/// `fold` may take its items by index.
pub const FOLDS_BY_INDEX: u8 = 2;
/// So may `next`. Such a `zip` never makes an item too many.
pub const STEPS_BY_INDEX: u8 = 4;
pub const INDEXED: u8 = COUNTED | FOLDS_BY_INDEX | STEPS_BY_INDEX;
/// Making an item may be seen: a closure runs, or a borrowed iterator moves.
pub const ACTS: u8 = 8;
/// `fold` may make fewer items than a `for` loop does, or is the user's; see `Iterator::__drain`.
pub const SPARING: u8 = 16;
/// The same of `rfold`.
pub const SPARING_BACK: u8 = 32;
/// By index from the back, it makes other items than by `next_back`.
pub const TANGLED: u8 = 64;

pub fn trusts<I: Iterator>(flags: u8) -> bool {
    I::__trust() & flags != 0
}

/// Whether its items are known to be made unseen.
pub fn is_inert<I: Iterator>() -> bool {
    trusts::<I>(COUNTED) && !trusts::<I>(ACTS)
}

pub fn flag_if(condition: bool, flag: u8) -> u8 {
    if condition { flag } else { 0 }
}

/// The flags of an adaptor that passes `fold` on, and may drop any item.
pub fn filtered<I: Iterator>() -> u8 {
    I::__trust() & (SPARING | SPARING_BACK)
}

/// The flags that two iterators have together.
pub fn joint<A: Iterator, B: Iterator>() -> u8 {
    let (a, b) = (A::__trust(), B::__trust());
    (a & b & INDEXED) | ((a | b) & !INDEXED)
}
