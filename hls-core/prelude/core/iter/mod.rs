//! Iterators.
//!
//! Every loop over an iterator is one call of `Iterator::__search`. An adaptor passes the search on
//! to the iterator inside it, so a chain is one loop. One that knows its length and can give any
//! item by its index searches with a single counter instead; see `access`.

mod access;
mod collect;
mod combine;
mod filter;
mod iterator;
mod limit;
mod map;
mod sources;
mod traits;
mod trust;
mod unrest;

pub use self::collect::{Extend, FromIterator, Product, Sum};
pub use self::combine::{Chain, Cycle, FlatMap, Flatten, Zip, chain, zip};
pub use self::filter::{Filter, FilterMap, Fuse, MapWhile, Peekable, Scan, SkipWhile, TakeWhile};
pub use self::iterator::Iterator;
pub use self::limit::{Skip, StepBy, Take};
pub use self::map::{Cloned, Copied, Enumerate, Inspect, Map, Rev};
pub use self::sources::{
    Empty, FromFn, Once, OnceWith, Repeat, RepeatN, RepeatWith, Successors, empty, from_fn, once,
    once_with, repeat, repeat_n, repeat_with, successors,
};
pub use self::traits::{DoubleEndedIterator, ExactSizeIterator, FusedIterator, IntoIterator};
