//! Searching a slice.

use crate::cmp::Ordering;
use crate::intrinsics::{element, is_static, len, select, shr, wrapping_add, wrapping_sub};
use crate::slice::compare::equal;

/// The last index at which `beyond` is false, or 0. The number of steps follows from the length.
fn bisect<T, F: FnMut(&T) -> bool>(slice: &[T], mut beyond: F) -> usize {
    let (mut base, mut left) = (0usize, len(slice));
    // No position exceeds the length, which the optimiser can't see by itself.
    let used = if is_static(left) {
        shr(usize::MAX, left.leading_zeros())
    } else {
        usize::MAX
    };
    for _ in 0..usize::BITS - wrapping_sub(len(slice), 1).leading_zeros() {
        let middle = wrapping_add(base, left / 2) & used;
        base = select(beyond(element(slice, middle)), base, middle);
        left = wrapping_sub(left, left / 2) & used;
    }
    base
}

impl<T> [T] {
    pub fn contains(&self, item: &T) -> bool {
        self.iter().any(|other| *other == *item)
    }
    pub fn starts_with(&self, prefix: &[T]) -> bool {
        len(prefix) <= len(self) && equal(prefix, self.__cut(len(prefix)).0)
    }
    pub fn ends_with(&self, suffix: &[T]) -> bool {
        len(suffix) <= len(self) && equal(suffix, self.__cut_back(len(suffix)).1)
    }
    pub fn strip_prefix<P: ?Sized + AsRef<[T]>>(&self, prefix: &P) -> Option<&[T]> {
        let prefix = <P as AsRef<[T]>>::as_ref(prefix);
        self.starts_with(prefix).then(|| self.__cut(len(prefix)).1)
    }
    pub fn strip_suffix<P: ?Sized + AsRef<[T]>>(&self, suffix: &P) -> Option<&[T]> {
        let suffix = <P as AsRef<[T]>>::as_ref(suffix);
        self.ends_with(suffix)
            .then(|| self.__cut_back(len(suffix)).0)
    }
    pub fn binary_search(&self, item: &T) -> Result<usize, usize> {
        self.binary_search_by(|other| <T as Ord>::cmp(other, item))
    }
    pub fn binary_search_by<F: FnMut(&T) -> Ordering>(
        &self,
        mut compare: F,
    ) -> Result<usize, usize> {
        if len(self) == 0 {
            return Err(0);
        }
        let index = bisect(self, |item| compare(item).is_gt());
        let order = compare(element(self, index));
        if order.is_eq() {
            Ok(index)
        } else {
            Err(wrapping_add(index, order.is_lt() as usize))
        }
    }
    pub fn binary_search_by_key<K, F: FnMut(&T) -> K>(
        &self,
        wanted: &K,
        mut key: F,
    ) -> Result<usize, usize> {
        self.binary_search_by(|item| <K as Ord>::cmp(&key(item), wanted))
    }
    pub fn partition_point<P: FnMut(&T) -> bool>(&self, mut before: P) -> usize {
        if len(self) == 0 {
            return 0;
        }
        let index = bisect(self, |item| !before(item));
        wrapping_add(index, before(element(self, index)) as usize)
    }
    pub fn is_sorted(&self) -> bool {
        self.is_sorted_by(|a, b| *a <= *b)
    }
    pub fn is_sorted_by<F: FnMut(&T, &T) -> bool>(&self, mut in_order: F) -> bool {
        (1..len(self)).all(|i| in_order(element(self, wrapping_sub(i, 1)), element(self, i)))
    }
    pub fn is_sorted_by_key<F: FnMut(&T) -> K, K>(&self, key: F) -> bool {
        self.iter().is_sorted_by_key(key)
    }
}
