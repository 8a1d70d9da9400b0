//! `Default`.

use crate::marker::PhantomData;
use crate::num::kinds::Int;

pub trait Default {
    fn default() -> Self;
}

impl<T: Int> Default for T {
    fn default() -> T {
        0
    }
}

impl Default for f32 {
    fn default() -> f32 {
        0.0
    }
}

impl Default for f64 {
    fn default() -> f64 {
        0.0
    }
}

impl Default for bool {
    fn default() -> bool {
        false
    }
}

impl Default for char {
    fn default() -> char {
        '\0'
    }
}

impl<T: ?Sized> Default for PhantomData<T> {
    fn default() -> Self {
        PhantomData
    }
}

impl<T: Default, const N: usize> Default for [T; N] {
    fn default() -> Self {
        crate::array::from_fn(|_| <T as Default>::default())
    }
}

impl<T> Default for &[T] {
    fn default() -> Self {
        &[]
    }
}

impl<T> Default for &mut [T] {
    fn default() -> Self {
        &mut []
    }
}

impl Default for &str {
    fn default() -> Self {
        ""
    }
}
