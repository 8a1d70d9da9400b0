//! `Option`.

use crate::intrinsics::panic;
use crate::iter::sources::Once;
use crate::mem::replace;
use crate::ops::{Deref, DerefMut};

pub type IntoIter<T> = Once<T>;
pub type Iter<'a, T> = Once<&'a T>;
pub type IterMut<'a, T> = Once<&'a mut T>;

#[derive(Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Option<T> {
    None,
    Some(T),
}

impl<T> Option<T> {
    pub fn is_some(&self) -> bool {
        matches!(*self, Some(_))
    }
    pub fn is_none(&self) -> bool {
        !self.is_some()
    }
    pub fn is_some_and<F: FnOnce(T) -> bool>(self, f: F) -> bool {
        self.map_or(false, f)
    }
    pub fn is_none_or<F: FnOnce(T) -> bool>(self, f: F) -> bool {
        self.map_or(true, f)
    }
    pub fn as_ref(&self) -> Option<&T> {
        match self {
            Some(value) => Some(value),
            None => None,
        }
    }
    pub fn as_mut(&mut self) -> Option<&mut T> {
        match self {
            Some(value) => Some(value),
            None => None,
        }
    }
    pub fn expect(self, message: &str) -> T {
        match self {
            Some(value) => value,
            None => panic(message),
        }
    }
    pub fn unwrap(self) -> T {
        self.expect("called `Option::unwrap()` on a `None` value")
    }
    pub fn unwrap_or(self, default: T) -> T {
        match self {
            Some(value) => value,
            None => default,
        }
    }
    pub fn unwrap_or_else<F: FnOnce() -> T>(self, f: F) -> T {
        match self {
            Some(value) => value,
            None => f(),
        }
    }
    pub fn unwrap_or_default(self) -> T {
        match self {
            Some(value) => value,
            None => <T as Default>::default(),
        }
    }
    pub fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Option<U> {
        match self {
            Some(value) => Some(f(value)),
            None => None,
        }
    }
    pub fn inspect<F: FnOnce(&T)>(self, f: F) -> Self {
        if let Some(value) = &self {
            f(value);
        }
        self
    }
    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, f: F) -> U {
        match self {
            Some(value) => f(value),
            None => default,
        }
    }
    pub fn map_or_else<U, D: FnOnce() -> U, F: FnOnce(T) -> U>(self, default: D, f: F) -> U {
        match self {
            Some(value) => f(value),
            None => default(),
        }
    }
    pub fn ok_or<E>(self, error: E) -> Result<T, E> {
        match self {
            Some(value) => Ok(value),
            None => Err(error),
        }
    }
    pub fn ok_or_else<E, F: FnOnce() -> E>(self, f: F) -> Result<T, E> {
        match self {
            Some(value) => Ok(value),
            None => Err(f()),
        }
    }
    pub fn as_slice(&self) -> &[T] {
        self.as_ref()
            .map_or(&[], |value| crate::slice::from_ref(value))
    }
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        crate::intrinsics::as_mut(self.as_slice())
    }
    pub fn iter(&self) -> Once<&T> {
        Once(self.as_ref())
    }
    pub fn iter_mut(&mut self) -> Once<&mut T> {
        Once(self.as_mut())
    }
    pub fn and<U>(self, other: Option<U>) -> Option<U> {
        if self.is_some() { other } else { None }
    }
    pub fn and_then<U, F: FnOnce(T) -> Option<U>>(self, f: F) -> Option<U> {
        match self {
            Some(value) => f(value),
            None => None,
        }
    }
    pub fn filter<F: FnOnce(&T) -> bool>(self, keep: F) -> Self {
        self.and_then(|value| if keep(&value) { Some(value) } else { None })
    }
    pub fn or(self, other: Self) -> Self {
        if self.is_some() { self } else { other }
    }
    pub fn or_else<F: FnOnce() -> Self>(self, f: F) -> Self {
        if self.is_some() { self } else { f() }
    }
    pub fn xor(self, other: Self) -> Self {
        if self.is_none() {
            other
        } else if other.is_none() {
            self
        } else {
            None
        }
    }
    pub fn insert(&mut self, value: T) -> &mut T {
        *self = Some(value);
        self.as_mut().unwrap()
    }
    pub fn get_or_insert(&mut self, value: T) -> &mut T {
        self.get_or_insert_with(|| value)
    }
    pub fn get_or_insert_default(&mut self) -> &mut T {
        self.get_or_insert_with(|| <T as Default>::default())
    }
    pub fn get_or_insert_with<F: FnOnce() -> T>(&mut self, f: F) -> &mut T {
        let value = self.take().unwrap_or_else(f);
        self.insert(value)
    }
    pub fn take(&mut self) -> Self {
        replace(self, None)
    }
    pub fn take_if<F: FnOnce(&mut T) -> bool>(&mut self, f: F) -> Self {
        if self.as_mut().is_some_and(f) {
            self.take()
        } else {
            None
        }
    }
    pub fn replace(&mut self, value: T) -> Self {
        replace(self, Some(value))
    }
    pub fn zip<U>(self, other: Option<U>) -> Option<(T, U)> {
        match (self, other) {
            (Some(a), Some(b)) => Some((a, b)),
            _ => None,
        }
    }
}

impl<T: Deref> Option<T> {
    pub fn as_deref(&self) -> Option<&T::Target> {
        self.as_ref().map(|value| <T as Deref>::deref(value))
    }
    pub fn as_deref_mut(&mut self) -> Option<&mut T::Target> {
        self.as_mut().map(|value| <T as DerefMut>::deref_mut(value))
    }
}

impl<T> Option<&T> {
    pub fn copied(self) -> Option<T> {
        self.map(|value| *value)
    }
    pub fn cloned(self) -> Option<T> {
        self.map(|value| <T as Clone>::clone(value))
    }
}

impl<T> Option<&mut T> {
    pub fn copied(self) -> Option<T> {
        self.map(|value| *value)
    }
    pub fn cloned(self) -> Option<T> {
        self.map(|value| <T as Clone>::clone(value))
    }
}

impl<T> Option<Option<T>> {
    pub fn flatten(self) -> Option<T> {
        self.unwrap_or(None)
    }
}

impl<T, U> Option<(T, U)> {
    pub fn unzip(self) -> (Option<T>, Option<U>) {
        match self {
            Some((a, b)) => (Some(a), Some(b)),
            None => (None, None),
        }
    }
}

impl<T, E> Option<Result<T, E>> {
    pub fn transpose(self) -> Result<Option<T>, E> {
        match self {
            Some(Ok(value)) => Ok(Some(value)),
            Some(Err(error)) => Err(error),
            None => Ok(None),
        }
    }
}

impl<T: Clone> Clone for Option<T> {
    fn clone(&self) -> Self {
        match self {
            None => None,
            Some(value) => Some(<T as Clone>::clone(value)),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        if let Some(old) = self
            && let Some(new) = source
        {
            return <T as Clone>::clone_from(old, new);
        }
        *self = Clone::clone(source);
    }
}

impl<T> Default for Option<T> {
    fn default() -> Self {
        None
    }
}

impl<T> From<T> for Option<T> {
    fn from(value: T) -> Self {
        Some(value)
    }
}

impl<'a, T> From<&'a Option<T>> for Option<&'a T> {
    fn from(option: &'a Option<T>) -> Self {
        option.as_ref()
    }
}

impl<'a, T> From<&'a mut Option<T>> for Option<&'a mut T> {
    fn from(option: &'a mut Option<T>) -> Self {
        option.as_mut()
    }
}

impl<T> IntoIterator for Option<T> {
    type Item = T;
    type IntoIter = Once<T>;
    fn into_iter(self) -> Once<T> {
        Once(self)
    }
}

impl<'a, T> IntoIterator for &'a Option<T> {
    type Item = &'a T;
    type IntoIter = Once<&'a T>;
    fn into_iter(self) -> Once<&'a T> {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut Option<T> {
    type Item = &'a mut T;
    type IntoIter = Once<&'a mut T>;
    fn into_iter(self) -> Once<&'a mut T> {
        self.iter_mut()
    }
}
