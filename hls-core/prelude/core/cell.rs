//! `Cell`.

use crate::intrinsics::{as_mut, read};
use crate::mem::{replace, swap};

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell<T>(T);

impl<T> Cell<T> {
    pub fn new(value: T) -> Self {
        Cell(value)
    }
    pub fn get(&self) -> T {
        read(&self.0)
    }
    pub fn get_mut(&mut self) -> &mut T {
        &mut self.0
    }
    pub fn set(&self, value: T) {
        *as_mut(&self.0) = value;
    }
    pub fn replace(&self, value: T) -> T {
        replace(as_mut(&self.0), value)
    }
    pub fn take(&self) -> T {
        self.replace(<T as Default>::default())
    }
    pub fn swap(&self, other: &Self) {
        swap(as_mut(&self.0), as_mut(&other.0));
    }
    pub fn update<F: FnOnce(T) -> T>(&self, f: F) {
        self.set(f(self.get()));
    }
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> From<T> for Cell<T> {
    fn from(value: T) -> Self {
        Cell(value)
    }
}
