//! Moving values about.

use crate::intrinsics::{read, variant_index};
use crate::marker::PhantomData;

pub use crate::intrinsics::{align_of, size_of, size_of_val};

pub fn align_of_val<T: ?Sized>(_value: &T) -> usize {
    align_of::<T>()
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ManuallyDrop<T>(T);

impl<T> ManuallyDrop<T> {
    pub fn new(value: T) -> Self {
        ManuallyDrop(value)
    }
    pub fn into_inner(slot: Self) -> T {
        slot.0
    }
}

impl<T> crate::ops::Deref for ManuallyDrop<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> crate::ops::DerefMut for ManuallyDrop<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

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

impl<T> Copy for Discriminant<T> {}

impl<T> PartialEq for Discriminant<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

pub fn discriminant<T>(value: &T) -> Discriminant<T> {
    Discriminant(variant_index(value), PhantomData)
}
