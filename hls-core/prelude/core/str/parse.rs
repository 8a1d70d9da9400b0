//! Values from their text.

use crate::intrinsics::select;
use crate::num::NonZero;
use crate::num::kinds::Int;

pub trait FromStr {
    type Err;
    fn from_str(text: &str) -> Result<Self, Self::Err>;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum IntErrorKind {
    Empty,
    InvalidDigit,
    PosOverflow,
    NegOverflow,
    Zero,
}

#[derive(Clone, PartialEq, Eq)]
pub struct ParseIntError(IntErrorKind);

impl ParseIntError {
    pub fn kind(&self) -> &IntErrorKind {
        &self.0
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct ParseBoolError(());

pub fn integer<T>(text: &[u8], radix: u32) -> Result<T, ParseIntError> {
    if (radix < 2) | (radix > 36) {
        panic!("from_ascii_radix: radix must lie in the range `[2, 36]`");
    }
    let Some(&first) = text.first() else {
        return Err(ParseIntError(IntErrorKind::Empty));
    };
    let is_negative = T::__SIGNED && first == b'-';
    let has_sign = (is_negative | (first == b'+')) & (text.len() > 1);
    let mut value: T = 0;
    for &byte in text.__cut(select(has_sign, 1, 0)).1 {
        let Some(digit) = (byte as char).to_digit(radix) else {
            return Err(ParseIntError(IntErrorKind::InvalidDigit));
        };
        let next = value.checked_mul(radix as T).and_then(|scaled| {
            if is_negative {
                scaled.checked_sub(digit as T)
            } else {
                scaled.checked_add(digit as T)
            }
        });
        let overflow = if is_negative {
            IntErrorKind::NegOverflow
        } else {
            IntErrorKind::PosOverflow
        };
        value = next.ok_or(ParseIntError(overflow))?;
    }
    Ok(value)
}

impl<T: Int> FromStr for T {
    type Err = ParseIntError;
    fn from_str(text: &str) -> Result<T, ParseIntError> {
        integer::<T>(text.as_bytes(), 10)
    }
}

impl FromStr for bool {
    type Err = ParseBoolError;
    fn from_str(text: &str) -> Result<bool, ParseBoolError> {
        match text {
            "true" => Ok(true),
            "false" => Ok(false),
            _ => Err(ParseBoolError(())),
        }
    }
}

impl<T: Int> FromStr for NonZero<T> {
    type Err = ParseIntError;
    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        NonZero::new(integer::<T>(text.as_bytes(), 10)?).ok_or(ParseIntError(IntErrorKind::Zero))
    }
}

/// Whether the text was empty, and not too long.
#[derive(Clone, PartialEq, Eq)]
pub struct ParseCharError(bool);

impl FromStr for char {
    type Err = ParseCharError;
    fn from_str(text: &str) -> Result<char, ParseCharError> {
        let only = text
            .chars()
            .next()
            .filter(|first| first.len_utf8() == text.len());
        only.ok_or(ParseCharError(text.is_empty()))
    }
}
