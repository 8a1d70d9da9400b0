//! `Cell` and `OnceCell`.

use crate::cmp::Ordering;
use crate::intrinsics::{as_mut, read, refuse};
use crate::mem::{replace, swap};

#[derive(Default, PartialEq, Eq, Ord)]
pub struct Cell<T>(T);

impl<T: Copy> Clone for Cell<T> {
    fn clone(&self) -> Self {
        read(self)
    }
}

impl<T: PartialOrd> PartialOrd for Cell<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        <T as PartialOrd>::partial_cmp(&self.0, &other.0)
    }

    fn lt(&self, other: &Self) -> bool {
        self.0 < other.0
    }

    fn le(&self, other: &Self) -> bool {
        self.0 <= other.0
    }

    fn gt(&self, other: &Self) -> bool {
        self.0 > other.0
    }

    fn ge(&self, other: &Self) -> bool {
        self.0 >= other.0
    }
}

impl<T: ?Sized> Cell<T> {
    pub fn from_mut(_place: &mut T) -> &Self {
        no_view()
    }
}

impl<T> Cell<[T]> {
    pub fn as_slice_of_cells(&self) -> &[Cell<T>] {
        no_view()
    }
}

impl<T, const N: usize> Cell<[T; N]> {
    pub fn as_array_of_cells(&self) -> &[Cell<T>; N] {
        no_view()
    }
}

fn no_view() -> ! {
    refuse(
        "seeing a value as a `Cell`, or one `Cell` as many, is not supported in hardware",
        "index the slice, or declare it as an array of cells",
    )
}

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

#[derive(Clone, PartialEq, Eq)]
pub struct OnceCell<T>(Option<T>);

impl<T> Default for OnceCell<T> {
    fn default() -> Self {
        OnceCell(None)
    }
}

impl<T> OnceCell<T> {
    pub fn new() -> Self {
        OnceCell(None)
    }
    pub fn get(&self) -> Option<&T> {
        self.0.as_ref()
    }
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.as_mut()
    }
    pub fn set(&self, value: T) -> Result<(), T> {
        if self.0.is_some() {
            return Err(value);
        }
        *as_mut(&self.0) = Some(value);
        Ok(())
    }
    pub fn get_or_init<F: FnOnce() -> T>(&self, f: F) -> &T {
        if self.0.is_none() && self.set(f()).is_err() {
            panic!("reentrant init");
        }
        self.0.as_ref().unwrap()
    }
    pub fn take(&mut self) -> Option<T> {
        self.0.take()
    }
    pub fn into_inner(self) -> Option<T> {
        self.0
    }
}
