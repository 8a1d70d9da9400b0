//! `Clone`.

use crate::marker::PhantomData;
use crate::num::kinds::Scalar;

pub trait Clone {
    fn clone(&self) -> Self;
    fn clone_from(&mut self, source: &Self) {
        *self = Clone::clone(source);
    }
}

impl<T: Scalar> Clone for T {
    fn clone(&self) -> T {
        *self
    }
}

impl<T: ?Sized> Clone for &T {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Clone for PhantomData<T> {
    fn clone(&self) -> Self {
        PhantomData
    }
}

impl<T: Clone, const N: usize> Clone for [T; N] {
    fn clone(&self) -> Self {
        crate::array::from_fn(|i| <T as Clone>::clone(&self[i]))
    }

    fn clone_from(&mut self, source: &Self) {
        self.clone_from_slice(source);
    }
}
