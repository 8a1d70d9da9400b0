//! `Result`.

use crate::intrinsics::panic;
use crate::iter::sources::Once;
use crate::ops::Deref;

#[derive(Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Result<T, E> {
    Ok(T),
    Err(E),
}

impl<T, E> Result<T, E> {
    pub fn is_ok(&self) -> bool {
        matches!(*self, Ok(_))
    }
    pub fn is_err(&self) -> bool {
        !self.is_ok()
    }
    pub fn is_ok_and<F: FnOnce(T) -> bool>(self, f: F) -> bool {
        self.map_or(false, f)
    }
    pub fn is_err_and<F: FnOnce(E) -> bool>(self, f: F) -> bool {
        self.err().is_some_and(f)
    }
    pub fn ok(self) -> Option<T> {
        match self {
            Ok(value) => Some(value),
            Err(_) => None,
        }
    }
    pub fn err(self) -> Option<E> {
        match self {
            Ok(_) => None,
            Err(error) => Some(error),
        }
    }
    pub fn as_ref(&self) -> Result<&T, &E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }
    pub fn as_mut(&mut self) -> Result<&mut T, &mut E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }
    pub fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Result<U, E> {
        match self {
            Ok(value) => Ok(f(value)),
            Err(error) => Err(error),
        }
    }
    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, f: F) -> U {
        match self {
            Ok(value) => f(value),
            Err(_) => default,
        }
    }
    pub fn map_or_else<U, D: FnOnce(E) -> U, F: FnOnce(T) -> U>(self, default: D, f: F) -> U {
        match self {
            Ok(value) => f(value),
            Err(error) => default(error),
        }
    }
    pub fn map_err<U, F: FnOnce(E) -> U>(self, f: F) -> Result<T, U> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(f(error)),
        }
    }
    pub fn inspect<F: FnOnce(&T)>(self, f: F) -> Self {
        if let Ok(value) = &self {
            f(value);
        }
        self
    }
    pub fn inspect_err<F: FnOnce(&E)>(self, f: F) -> Self {
        if let Err(error) = &self {
            f(error);
        }
        self
    }
    pub fn iter(&self) -> Once<&T> {
        Once(self.as_ref().ok())
    }
    pub fn iter_mut(&mut self) -> Once<&mut T> {
        Once(self.as_mut().ok())
    }
    pub fn expect(self, message: &str) -> T {
        match self {
            Ok(value) => value,
            Err(_) => panic(message),
        }
    }
    pub fn unwrap(self) -> T {
        self.expect("called `Result::unwrap()` on an `Err` value")
    }
    pub fn expect_err(self, message: &str) -> E {
        match self {
            Ok(_) => panic(message),
            Err(error) => error,
        }
    }
    pub fn unwrap_err(self) -> E {
        self.expect_err("called `Result::unwrap_err()` on an `Ok` value")
    }
    pub fn unwrap_or(self, default: T) -> T {
        match self {
            Ok(value) => value,
            Err(_) => default,
        }
    }
    pub fn unwrap_or_else<F: FnOnce(E) -> T>(self, f: F) -> T {
        match self {
            Ok(value) => value,
            Err(error) => f(error),
        }
    }
    pub fn unwrap_or_default(self) -> T {
        self.ok().unwrap_or_default()
    }
    pub fn and<U>(self, other: Result<U, E>) -> Result<U, E> {
        match self {
            Ok(_) => other,
            Err(error) => Err(error),
        }
    }
    pub fn and_then<U, F: FnOnce(T) -> Result<U, E>>(self, f: F) -> Result<U, E> {
        match self {
            Ok(value) => f(value),
            Err(error) => Err(error),
        }
    }
    pub fn or<U>(self, other: Result<T, U>) -> Result<T, U> {
        match self {
            Ok(value) => Ok(value),
            Err(_) => other,
        }
    }
    pub fn or_else<U, F: FnOnce(E) -> Result<T, U>>(self, f: F) -> Result<T, U> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => f(error),
        }
    }
}

impl<T: Deref, E> Result<T, E> {
    pub fn as_deref(&self) -> Result<&T::Target, &E> {
        self.as_ref().map(|value| <T as Deref>::deref(value))
    }
    pub fn as_deref_mut(&mut self) -> Result<&mut T::Target, &mut E> {
        self.as_mut()
            .map(|value| <T as crate::ops::DerefMut>::deref_mut(value))
    }
}

impl<T, E> Result<&T, E> {
    pub fn copied(self) -> Result<T, E> {
        self.map(|value| *value)
    }
    pub fn cloned(self) -> Result<T, E> {
        self.map(|value| <T as Clone>::clone(value))
    }
}

impl<T, E> Result<&mut T, E> {
    pub fn copied(self) -> Result<T, E> {
        self.map(|value| *value)
    }
    pub fn cloned(self) -> Result<T, E> {
        self.map(|value| <T as Clone>::clone(value))
    }
}

impl<T, E> Result<Option<T>, E> {
    pub fn transpose(self) -> Option<Result<T, E>> {
        match self {
            Ok(Some(value)) => Some(Ok(value)),
            Ok(None) => None,
            Err(error) => Some(Err(error)),
        }
    }
}

impl<T, E> Result<Result<T, E>, E> {
    pub fn flatten(self) -> Result<T, E> {
        self.and_then(|inner| inner)
    }
}

impl<T: Clone, E: Clone> Clone for Result<T, E> {
    fn clone(&self) -> Self {
        match self {
            Ok(value) => Ok(<T as Clone>::clone(value)),
            Err(error) => Err(<E as Clone>::clone(error)),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        match (self.as_mut(), source) {
            (Ok(old), Ok(new)) => <T as Clone>::clone_from(old, new),
            (Err(old), Err(new)) => <E as Clone>::clone_from(old, new),
            _ => *self = Clone::clone(source),
        }
    }
}

impl<T, E> IntoIterator for Result<T, E> {
    type Item = T;
    type IntoIter = Once<T>;
    fn into_iter(self) -> Once<T> {
        Once(self.ok())
    }
}

impl<'a, T, E> IntoIterator for &'a Result<T, E> {
    type Item = &'a T;
    type IntoIter = Once<&'a T>;
    fn into_iter(self) -> Once<&'a T> {
        self.iter()
    }
}
