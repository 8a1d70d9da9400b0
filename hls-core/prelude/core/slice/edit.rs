//! Changing a slice in place.

use crate::intrinsics::{
    as_mut, element, is_derived, is_known, len, panic, read, subslice, wrapping_add, wrapping_sub,
};
use crate::mem::swap;
use crate::slice::index::{Span, checked_span};

pub fn get<T>(slice: &[T], index: usize) -> T {
    read(element(slice, index))
}

pub fn slot<T>(slice: &[T], index: usize) -> &mut T {
    as_mut(element(slice, index))
}

fn same_length<T>(a: &[T], b: &[T], message: &str) -> usize {
    if len(a) != len(b) {
        panic(message);
    }
    if crate::intrinsics::is_static(len(a)) {
        len(a)
    } else {
        len(b)
    }
}

/// Moves `count` elements, in the order that suits an overlap.
fn shift<T>(slice: &[T], from: usize, to: usize, count: usize) {
    let step = |i: usize| *slot(slice, wrapping_add(to, i)) = get(slice, wrapping_add(from, i));
    if to <= from {
        for i in 0..count {
            step(i);
        }
    } else {
        for i in (0..count).rev() {
            step(i);
        }
    }
}

fn reverse<T>(slice: &[T]) {
    let last = wrapping_sub(len(slice), 1);
    for i in 0..len(slice) / 2 {
        swap(slot(slice, i), slot(slice, wrapping_sub(last, i)));
    }
}

/// Brings the element at `mid` to the front. By one place, that is a shift register.
fn rotate<T>(slice: &[T], mid: usize, rest: usize) {
    if is_known(mid == 1) {
        let first = get(slice, 0);
        shift(slice, 1, 0, rest);
        *slot(slice, rest) = first;
    } else if is_known(rest == 1) {
        let last = get(slice, mid);
        shift(slice, 0, 1, mid);
        *slot(slice, 0) = last;
    } else {
        reverse(subslice(slice, 0, mid));
        reverse(subslice(slice, mid, rest));
        reverse(slice);
    }
}

impl<T> [T] {
    pub fn swap(&mut self, a: usize, b: usize) {
        swap(&mut self[a], &mut self[b]);
    }
    pub fn reverse(&mut self) {
        reverse::<T>(self);
    }
    pub fn fill(&mut self, value: T) {
        if is_derived::<T>("Clone") {
            self.fill_with(|| read(&value));
        } else if let Some((last, rest)) = self.split_last_mut() {
            for item in rest {
                <T as Clone>::clone_from(item, &value);
            }
            *last = value;
        }
    }
    pub fn fill_with<F: FnMut() -> T>(&mut self, mut f: F) {
        for i in 0..len::<T>(self) {
            *slot::<T>(self, i) = f();
        }
    }
    pub fn copy_from_slice(&mut self, source: &[T]) {
        let message =
            "copy_from_slice: source slice length does not match destination slice length";
        for i in 0..same_length::<T>(self, source, message) {
            *slot::<T>(self, i) = get(source, i);
        }
    }
    pub fn clone_from_slice(&mut self, source: &[T]) {
        for i in 0..same_length::<T>(
            self,
            source,
            "destination and source slices have different lengths",
        ) {
            <T as Clone>::clone_from(slot::<T>(self, i), element(source, i));
        }
    }
    pub fn swap_with_slice(&mut self, other: &mut [T]) {
        for i in 0..same_length::<T>(
            self,
            other,
            "destination and source slices have different lengths",
        ) {
            swap(slot::<T>(self, i), slot::<T>(other, i));
        }
    }
    pub fn copy_within<R: Span>(&mut self, source: R, destination: usize) {
        let (start, count) = checked_span(source, len::<T>(self));
        if destination > wrapping_sub(len::<T>(self), count) {
            panic!("dest is out of bounds");
        }
        shift::<T>(self, start, destination, count);
    }
    pub fn rotate_left(&mut self, mid: usize) {
        if mid > len::<T>(self) {
            panic!("assertion failed: mid <= self.len()");
        }
        rotate::<T>(self, mid, wrapping_sub(len::<T>(self), mid));
    }
    pub fn rotate_right(&mut self, k: usize) {
        if k > len::<T>(self) {
            panic!("assertion failed: k <= self.len()");
        }
        rotate::<T>(self, wrapping_sub(len::<T>(self), k), k);
    }
}
