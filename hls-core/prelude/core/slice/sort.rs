//! Sorting and selecting.
//!
//! Every sort ends as an insertion sort. Rust's unstable sort is a quicksort that finishes short
//! parts with a sorting network and stable steps. So where ties can be told apart, its partitions
//! and networks run first, and the insertion sort then leaves each tie where Rust leaves it.

use crate::cmp::Ordering;
use crate::intrinsics::{
    as_mut, capacity, element, has_identity, has_unseen_impls, implies_equality, is_copy, is_derived,
    is_shared_mutable, len, refuse, seal, select, size_bounds, subslice, uninit, wrapping_add,
    wrapping_mul, wrapping_sub,
};
use crate::mem::swap;
use crate::slice::edit::{get, slot};

/// Up to this length, all of Rust's sorts are insertion sorts.
const SHORT: usize = 20;
/// Quicksort does not split a part of this length.
const PART: usize = 32;
/// Nor does selection split one of this length.
const SELECTION_PART: usize = 16;

/// The comparators of the networks for 9 and 13 elements, as a pair of hexadecimal digits each.
const NETWORKS: [u8; 70] = [
    0x03, 0x17, 0x25, 0x48, 0x07, 0x24, 0x38, 0x56, 0x02, 0x13, 0x45, 0x78, 0x14, 0x36, 0x57, 0x01,
    0x24, 0x35, 0x68, 0x23, 0x45, 0x67, 0x12, 0x34, 0x56, 0x0c, 0x1a, 0x29, 0x37, 0x5b, 0x68, 0x16,
    0x23, 0x4b, 0x79, 0x8a, 0x04, 0x12, 0x36, 0x78, 0x9a, 0xbc, 0x46, 0x59, 0x8b, 0xac, 0x05, 0x38,
    0x47, 0x6b, 0x9a, 0x01, 0x25, 0x69, 0x78, 0xab, 0x13, 0x24, 0x56, 0x9a, 0x12, 0x34, 0x57, 0x68,
    0x23, 0x45, 0x67, 0x89, 0x34, 0x56,
];
const NETWORK_OF_9: usize = 25;

/// Stable, in place, and a move a cycle.
fn insertion_sort<T, F: FnMut(&T, &T) -> bool>(slice: &[T], mut less: F) {
    for i in 1..len(slice) {
        let item = get(slice, i);
        let mut hole = i;
        for j in (0..i).rev() {
            let before = get(slice, j);
            if !less(&item, &before) {
                break;
            }
            *slot(slice, wrapping_add(j, 1)) = before;
            hole = j;
        }
        *slot(slice, hole) = item;
    }
}

fn exchange<T>(slice: &[T], a: usize, b: usize) {
    swap(slot(slice, a), slot(slice, b));
}

fn after<T>(slice: &[T], start: usize) -> &[T] {
    subslice(slice, start, wrapping_sub(len(slice), start))
}

fn run_networks<T, F: FnMut(&T, &T) -> bool>(part: &[T], mut less: F) {
    let count = len(part);
    let split = select(count < 18, count, count / 2);
    for half in 0..2 {
        let start = select(half == 0, 0, split);
        let size = select(half == 0, split, wrapping_sub(count, split));
        let first = select(size < 13, 0, NETWORK_OF_9);
        let end = select(size < 13, select(size < 9, 0, NETWORK_OF_9), NETWORKS.len());
        for i in first..end {
            let pair = get(&NETWORKS, i) as usize;
            let (a, b) = (
                wrapping_add(start, pair >> 4),
                wrapping_add(start, pair & 15),
            );
            if less(element(part, b), element(part, a)) {
                exchange(part, a, b);
            }
        }
    }
}

fn heapsort<T, F: FnMut(&T, &T) -> bool>(part: &[T], levels: u32, mut less: F) {
    let count = len(part);
    for step in (0..wrapping_add(count, count / 2)).rev() {
        let mut node = step.saturating_sub(count);
        if step < count {
            exchange(part, 0, step);
        }
        let heap = step.min(count);
        for _ in 0..levels {
            let left = wrapping_add(wrapping_mul(node, 2), 1);
            if left >= heap {
                break;
            }
            let right = wrapping_add(left, 1);
            let is_right = right < heap && less(element(part, left), element(part, right));
            let child = select(is_right, right, left);
            if !less(element(part, node), element(part, child)) {
                break;
            }
            exchange(part, node, child);
            node = child;
        }
    }
}

/// The median of three samples from `start` on, each itself such a median while `eighth` is 8 or
/// more. `most` is a compile-time bound on `eighth`.
fn pivot<T, F: FnMut(&T, &T) -> bool>(
    part: &[T],
    start: usize,
    eighth: usize,
    most: usize,
    less: &mut F,
) -> usize {
    let sample = |eighths: usize| wrapping_add(start, wrapping_mul(eighth, eighths));
    let (mut a, mut b, mut c) = (start, sample(4), sample(7));
    if most >= 8 && eighth >= 8 {
        for _ in 0..3 {
            (a, b, c) = (b, c, pivot::<T, F>(part, a, eighth / 8, most / 8, less));
        }
    }
    let (x, y, z) = (get(part, a), get(part, b), get(part, c));
    let rises = less(&x, &y);
    if rises != less(&x, &z) {
        a
    } else {
        select(less(&y, &z) == rises, b, c)
    }
}

/// Splits `count` elements from `start` on about a pivot, and gives how many come before it. If
/// `is_bounded`, the element before `start` is an earlier pivot. Where the new one ties with that,
/// all its ties come before it and are in their places, and the second result is true.
fn partition<T, F: FnMut(&T, &T) -> bool>(
    slice: &[T],
    (start, count): (usize, usize),
    is_bounded: bool,
    less: &mut F,
) -> (usize, bool) {
    let part = subslice(slice, start, count);
    let most = capacity(slice).min(1 << 32) / 8;
    exchange(part, 0, pivot::<T, F>(part, 0, count / 8, most, less));
    let middle = get(part, 0);
    let is_tied = is_bounded && !less(element(slice, wrapping_sub(start, 1)), &middle);
    // The first of the rest is held back until the end, and leaves a hole that moves along.
    let rest = after(part, 1);
    let (held, mut low) = (get(rest, 0), 0usize);
    for hole in 0..len(rest) {
        let next = wrapping_add(hole, 1);
        let item = if next < len(rest) {
            get(rest, next)
        } else {
            held
        };
        let (a, b) = if is_tied {
            (middle, item)
        } else {
            (item, middle)
        };
        let is_low = less(&a, &b) != is_tied;
        *slot(rest, hole) = get(rest, low);
        *slot(rest, low) = item;
        low = wrapping_add(low, is_low as usize);
    }
    exchange(part, 0, low);
    (low, is_tied)
}

/// Whether `T` has at most `bytes` bytes in Rust.
fn fits<T>(bytes: usize) -> bool {
    let (least, most) = size_bounds::<T>();
    if least <= bytes && most > bytes {
        too_odd();
    }
    most <= bytes
}

fn too_odd() -> ! {
    refuse(
        "the order in which Rust leaves ties among elements of this type is not known",
        "sort an array of indices or of `(key, index)` pairs instead",
    )
}

/// Moves the elements as Rust's quicksort does, up to its last stable steps.
fn presort<T, F: FnMut(&T, &T) -> bool>(slice: &[T], mut less: F) {
    let may_be_copy = !is_copy::<T>() && has_unseen_impls::<T>();
    if !fits::<T>(85) || is_shared_mutable::<T>() || (may_be_copy && fits::<T>(8)) {
        too_odd();
    }
    let (total, most) = (len(slice), capacity(slice));
    let has_networks = is_copy::<T>() && fits::<T>(8);
    let is_one_part = most <= PART;
    if total <= SHORT || (is_one_part && !has_networks) || slice.is_sorted_by(|a, b| !less(b, a)) {
        return;
    }
    if is_one_part {
        return run_networks(slice, less);
    }
    let levels = most.min(1 << 32).ilog2();
    // The parts yet to do, each as its end, its depth, and whether a pivot bounds it.
    let mut waiting = uninit::<(usize, u8, bool), 64>();
    let (mut waits, mut start, mut part) = (0usize, 0usize, (total, 0u8, false));
    for _ in 0..=wrapping_mul(total, 2) {
        let (end, depth, is_bounded) = part;
        let count = wrapping_sub(end, start).min(most);
        if count > PART && (depth as u32) < wrapping_mul((total | 1).ilog2(), 2) {
            let (low, is_tied) = partition::<T, F>(slice, (start, count), is_bounded, &mut less);
            let (middle, deeper) = (wrapping_add(start, low), wrapping_add(depth, 1));
            if is_tied {
                (start, part) = (wrapping_add(middle, 1), (end, deeper, false));
            } else {
                waiting[waits % 64] = (end, deeper, true);
                (waits, part) = (wrapping_add(waits, 1), (middle, deeper, is_bounded));
            }
            continue;
        }
        if most > PART + 2 * levels as usize && count > PART {
            heapsort(subslice(slice, start, count), levels + 1, |a, b| less(a, b));
        } else if has_networks {
            run_networks(subslice(slice, start, count), |a, b| less(a, b));
        }
        if waits == 0 {
            break;
        }
        waits = wrapping_sub(waits, 1);
        (start, part) = (wrapping_add(end, 1), waiting[waits % 64]);
    }
}

/// Compares where our comparisons are not Rust's, so that none may be seen.
fn unseen<T, F: FnMut(&T, &T) -> bool>(less: &mut F, a: &T, b: &T) -> bool {
    seal(
        "this changes a variable while more than 20 elements are sorted, and the hardware does \
         not make the comparisons that Rust makes",
        "compute the keys before the sort, and only read them in it",
    );
    less(a, b)
}

fn sort<T, F: FnMut(&T, &T) -> bool>(slice: &[T], is_stable: bool, mut less: F) {
    if capacity(slice) <= SHORT {
        return insertion_sort(slice, less);
    }
    let mut less = |a: &T, b: &T| unseen::<T, F>(&mut less, a, b);
    if !is_stable && !implies_equality::<T, _>(&mut |a: &T, b: &T| !less(a, b) && !less(b, a)) {
        presort(slice, |a, b| less(a, b));
    }
    insertion_sort(slice, less);
}

fn select_nth<T, F: FnMut(&T, &T) -> bool>(
    slice: &[T],
    index: usize,
    mut less: F,
) -> (&mut [T], &mut T, &mut [T]) {
    if index >= len(slice) {
        panic!("partition_at_index index greater than length of slice");
    }
    let is_last = index == wrapping_sub(len(slice), 1);
    if is_last || index == 0 {
        let best = (1..len(slice)).fold(0, |best, i| {
            let (a, b) = (select(is_last, best, i), select(is_last, i, best));
            select(less(element(slice, a), element(slice, b)), i, best)
        });
        exchange(slice, best, index);
    } else if let Some(part) = narrow_down::<T, F>(slice, index, &mut less) {
        insertion_sort(part, less);
    }
    (
        as_mut(subslice(slice, 0, index)),
        slot(slice, index),
        as_mut(after(slice, wrapping_add(index, 1))),
    )
}

/// Partitions until `index` is in a short part, which is given, or has its element.
fn narrow_down<'a, T, F: FnMut(&T, &T) -> bool>(
    slice: &'a [T],
    index: usize,
    less: &mut F,
) -> Option<&'a [T]> {
    let most = capacity(slice);
    // After 16 rounds Rust changes its method.
    if most > SELECTION_PART + 16 {
        refuse(
            "`select_nth_unstable` is not supported for what may be more than 32 elements",
            "use `sort_unstable`, and index the result",
        );
    }
    let (mut start, mut end, mut is_bounded) = (0usize, len(slice), false);
    if most > SELECTION_PART && (!fits::<T>(96) || is_shared_mutable::<T>()) {
        too_odd();
    }
    for _ in SELECTION_PART..most {
        let count = wrapping_sub(end, start).min(most);
        if count <= SELECTION_PART {
            break;
        }
        let (low, is_tied) = partition(slice, (start, count), is_bounded, &mut |a: &T, b: &T| {
            unseen::<T, F>(less, a, b)
        });
        let middle = wrapping_add(start, low);
        if middle < index {
            (start, is_bounded) = (wrapping_add(middle, 1), !is_tied);
        } else if is_tied || middle == index {
            return None;
        } else {
            end = middle;
        }
    }
    Some(subslice(slice, start, wrapping_sub(end, start).min(most)))
}

impl<T> [T] {
    pub fn sort(&mut self) {
        sort::<T, _>(self, true, |a, b| *a < *b);
    }
    pub fn sort_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut compare: F) {
        sort::<T, _>(self, true, |a, b| compare(a, b).is_lt());
    }
    pub fn sort_by_key<K, F: FnMut(&T) -> K>(&mut self, mut key: F) {
        sort::<T, _>(self, true, |a, b| key(a) < key(b));
    }
    pub fn sort_unstable(&mut self) {
        let ties_are_alike = is_derived::<T>("PartialOrd") && !has_identity::<T>();
        sort::<T, _>(self, ties_are_alike, |a, b| *a < *b);
    }
    pub fn sort_unstable_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut compare: F) {
        sort::<T, _>(self, false, |a, b| compare(a, b).is_lt());
    }
    pub fn sort_unstable_by_key<K, F: FnMut(&T) -> K>(&mut self, mut key: F) {
        sort::<T, _>(self, false, |a, b| key(a) < key(b));
    }
    pub fn select_nth_unstable(&mut self, index: usize) -> (&mut [T], &mut T, &mut [T]) {
        select_nth::<T, _>(self, index, |a, b| *a < *b)
    }
    pub fn select_nth_unstable_by<F: FnMut(&T, &T) -> Ordering>(
        &mut self,
        index: usize,
        mut compare: F,
    ) -> (&mut [T], &mut T, &mut [T]) {
        select_nth::<T, _>(self, index, |a, b| compare(a, b).is_lt())
    }
    pub fn select_nth_unstable_by_key<K, F: FnMut(&T) -> K>(
        &mut self,
        index: usize,
        mut key: F,
    ) -> (&mut [T], &mut T, &mut [T]) {
        select_nth::<T, _>(self, index, |a, b| key(a) < key(b))
    }
}
