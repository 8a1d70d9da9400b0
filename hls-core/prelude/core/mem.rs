//! Moving values about.

use crate::intrinsics::{read, variant_index};
use crate::marker::PhantomData;

pub use crate::intrinsics::size_of;

pub fn drop<T>(_value: T) {}

pub fn forget<T>(_value: T) {}

pub fn replace<T>(place: &mut T, value: T) -> T {
    let old = read::<T>(place);
    *place = value;
    old
}

pub fn take<T: Default>(place: &mut T) -> T {
    replace(place, <T as Default>::default())
}

pub fn swap<T>(a: &mut T, b: &mut T) {
    let (old_a, old_b) = (read::<T>(a), read::<T>(b));
    *a = old_b;
    *b = old_a;
}

pub struct Discriminant<T>(usize, PhantomData<T>);

impl<T> Clone for Discriminant<T> {
    fn clone(&self) -> Self {
        read(self)
    }
}

impl<T> PartialEq for Discriminant<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

pub fn discriminant<T>(value: &T) -> Discriminant<T> {
    Discriminant(variant_index(value), PhantomData)
}
