//! Conversions.

use crate::array::TryFromSliceError;
use crate::char::{CharTryFromError, TryFromCharError};
use crate::intrinsics::{as_array, as_mut, len, read};
use crate::num::TryFromIntError;
use crate::num::kinds::Int;
use crate::num::lossless::Holds;
use crate::num::lossy::MayLack;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Infallible {}

pub fn identity<T>(value: T) -> T {
    value
}

pub trait From<T> {
    fn from(value: T) -> Self;
}

pub trait Into<T> {
    fn into(self) -> T;
}

pub trait TryFrom<T> {
    type Error;
    fn try_from(value: T) -> Result<Self, Self::Error>;
}

pub trait TryInto<T> {
    type Error;
    fn try_into(self) -> Result<T, Self::Error>;
}

impl<T, U: From<T>> Into<U> for T {
    fn into(self) -> U {
        <U as From<T>>::from(self)
    }
}

impl<T, U: TryFrom<T>> TryInto<U> for T {
    type Error = <U as TryFrom<T>>::Error;
    fn try_into(self) -> Result<U, <U as TryFrom<T>>::Error> {
        <U as TryFrom<T>>::try_from(self)
    }
}

impl From<Infallible> for TryFromIntError {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}

impl<T> From<T> for T {
    fn from(value: T) -> T {
        value
    }
}

impl<T, U: Holds<T>> From<T> for U {
    fn from(value: T) -> U {
        <U as Holds<T>>::__hold(value)
    }
}

impl<T, U: From<T>> TryFrom<T> for U {
    type Error = Infallible;
    fn try_from(value: T) -> Result<U, Infallible> {
        Ok(<U as From<T>>::from(value))
    }
}

impl<T: Int, U: MayLack<T>> TryFrom<T> for U {
    type Error = TryFromIntError;
    fn try_from(value: T) -> Result<U, TryFromIntError> {
        let too_low = (T::MIN as i128) < U::MIN as i128 && value < U::MIN as T;
        let too_high = T::MAX as u128 > U::MAX as u128 && value > U::MAX as T;
        if too_low | too_high {
            Err(TryFromIntError(()))
        } else {
            Ok(value as U)
        }
    }
}

impl<T: Int> TryFrom<T> for bool {
    type Error = TryFromIntError;
    fn try_from(value: T) -> Result<bool, TryFromIntError> {
        if value >> 1 == 0 {
            Ok(value == 1)
        } else {
            Err(TryFromIntError(()))
        }
    }
}

impl TryFrom<u32> for char {
    type Error = CharTryFromError;
    fn try_from(value: u32) -> Result<char, CharTryFromError> {
        char::from_u32(value).ok_or(CharTryFromError(()))
    }
}

impl<T: MayLack<char>> TryFrom<char> for T {
    type Error = TryFromCharError;
    fn try_from(value: char) -> Result<T, TryFromCharError> {
        if value as u128 <= T::MAX as u128 {
            Ok(value as T)
        } else {
            Err(TryFromCharError(()))
        }
    }
}

fn sized<T, const N: usize>(slice: &[T]) -> Result<&[T; N], TryFromSliceError> {
    if len(slice) == N {
        Ok(as_array::<T, N>(slice))
    } else {
        Err(TryFromSliceError(()))
    }
}

impl<T, const N: usize> TryFrom<&[T]> for [T; N] {
    type Error = TryFromSliceError;
    fn try_from(slice: &[T]) -> Result<Self, TryFromSliceError> {
        sized::<T, N>(slice).map(|array| read(array))
    }
}

impl<T, const N: usize> TryFrom<&mut [T]> for [T; N] {
    type Error = TryFromSliceError;
    fn try_from(slice: &mut [T]) -> Result<Self, TryFromSliceError> {
        sized::<T, N>(slice).map(|array| read(array))
    }
}

impl<T, const N: usize> TryFrom<&[T]> for &[T; N] {
    type Error = TryFromSliceError;
    fn try_from(slice: &[T]) -> Result<Self, TryFromSliceError> {
        sized::<T, N>(slice)
    }
}

impl<T, const N: usize> TryFrom<&mut [T]> for &mut [T; N] {
    type Error = TryFromSliceError;
    fn try_from(slice: &mut [T]) -> Result<Self, TryFromSliceError> {
        sized::<T, N>(slice).map(|array| as_mut(array))
    }
}

impl<T> From<(T,)> for [T; 1] {
    fn from((a,): (T,)) -> Self {
        [a]
    }
}

impl<T> From<[T; 1]> for (T,) {
    fn from([a]: [T; 1]) -> Self {
        (a,)
    }
}

impl<T> From<(T, T)> for [T; 2] {
    fn from((a, b): (T, T)) -> Self {
        [a, b]
    }
}

impl<T> From<[T; 2]> for (T, T) {
    fn from([a, b]: [T; 2]) -> Self {
        (a, b)
    }
}

impl<T> From<(T, T, T)> for [T; 3] {
    fn from((a, b, c): (T, T, T)) -> Self {
        [a, b, c]
    }
}

impl<T> From<[T; 3]> for (T, T, T) {
    fn from([a, b, c]: [T; 3]) -> Self {
        (a, b, c)
    }
}

impl<T> From<(T, T, T, T)> for [T; 4] {
    fn from((a, b, c, d): (T, T, T, T)) -> Self {
        [a, b, c, d]
    }
}

impl<T> From<[T; 4]> for (T, T, T, T) {
    fn from([a, b, c, d]: [T; 4]) -> Self {
        (a, b, c, d)
    }
}

impl<T> From<(T, T, T, T, T)> for [T; 5] {
    fn from((a, b, c, d, e): (T, T, T, T, T)) -> Self {
        [a, b, c, d, e]
    }
}

impl<T> From<[T; 5]> for (T, T, T, T, T) {
    fn from([a, b, c, d, e]: [T; 5]) -> Self {
        (a, b, c, d, e)
    }
}

impl<T> From<(T, T, T, T, T, T)> for [T; 6] {
    fn from((a, b, c, d, e, f): (T, T, T, T, T, T)) -> Self {
        [a, b, c, d, e, f]
    }
}

impl<T> From<[T; 6]> for (T, T, T, T, T, T) {
    fn from([a, b, c, d, e, f]: [T; 6]) -> Self {
        (a, b, c, d, e, f)
    }
}

impl<T> From<(T, T, T, T, T, T, T)> for [T; 7] {
    fn from((a, b, c, d, e, f, g): (T, T, T, T, T, T, T)) -> Self {
        [a, b, c, d, e, f, g]
    }
}

impl<T> From<[T; 7]> for (T, T, T, T, T, T, T) {
    fn from([a, b, c, d, e, f, g]: [T; 7]) -> Self {
        (a, b, c, d, e, f, g)
    }
}

impl<T> From<(T, T, T, T, T, T, T, T)> for [T; 8] {
    fn from((a, b, c, d, e, f, g, h): (T, T, T, T, T, T, T, T)) -> Self {
        [a, b, c, d, e, f, g, h]
    }
}

impl<T> From<[T; 8]> for (T, T, T, T, T, T, T, T) {
    fn from([a, b, c, d, e, f, g, h]: [T; 8]) -> Self {
        (a, b, c, d, e, f, g, h)
    }
}

pub trait AsRef<T: ?Sized> {
    fn as_ref(&self) -> &T;
}

pub trait AsMut<T: ?Sized> {
    fn as_mut(&mut self) -> &mut T;
}

impl<T> AsRef<[T]> for [T] {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T, const N: usize> AsRef<[T]> for [T; N] {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl AsRef<str> for str {
    fn as_ref(&self) -> &str {
        self
    }
}

impl AsRef<[u8]> for str {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl<T: ?Sized + AsRef<U>, U: ?Sized> AsRef<U> for &T {
    fn as_ref(&self) -> &U {
        <T as AsRef<U>>::as_ref(*self)
    }
}

impl<T: ?Sized + AsRef<U>, U: ?Sized> AsRef<U> for &mut T {
    fn as_ref(&self) -> &U {
        <T as AsRef<U>>::as_ref(&**self)
    }
}

impl<T> AsMut<[T]> for [T] {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T, const N: usize> AsMut<[T]> for [T; N] {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T: ?Sized + AsMut<U>, U: ?Sized> AsMut<U> for &mut T {
    fn as_mut(&mut self) -> &mut U {
        <T as AsMut<U>>::as_mut(&mut **self)
    }
}
