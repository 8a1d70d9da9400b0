//! Comparing two slices.

use crate::cmp::Ordering;
use crate::intrinsics::{element, is_static, len};

pub fn equal<A, B>(a: &[A], b: &[B]) -> bool {
    if len(a) != len(b) {
        return false;
    }
    let count = if is_static(len(a)) { len(a) } else { len(b) };
    for i in 0..count {
        if *element(a, i) != *element(b, i) {
            return false;
        }
    }
    true
}

pub fn partial_order<T>(a: &[T], b: &[T]) -> Option<Ordering> {
    for i in 0..len(a).min(len(b)) {
        let order = <T as PartialOrd>::partial_cmp(element(a, i), element(b, i));
        if !matches!(order, Some(Ordering::Equal)) {
            return order;
        }
    }
    Some(Ord::cmp(&len(a), &len(b)))
}

pub fn order<T>(a: &[T], b: &[T]) -> Ordering {
    for i in 0..len(a).min(len(b)) {
        let order = <T as Ord>::cmp(element(a, i), element(b, i));
        if order.is_ne() {
            return order;
        }
    }
    Ord::cmp(&len(a), &len(b))
}
