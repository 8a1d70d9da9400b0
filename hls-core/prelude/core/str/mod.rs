//! Strings: literals, and bytes that are checked to be UTF-8.

mod chars;
mod parse;
mod pattern;
mod split;

pub use self::chars::{CharIndices, Chars};
pub use self::parse::{FromStr, ParseBoolError};
pub use self::split::{Lines, Split, SplitAsciiWhitespace, SplitN, SplitWhitespace};

use crate::intrinsics::{as_mut, as_str, element, select, str_bytes, subslice};
use crate::intrinsics::{wrapping_add, wrapping_sub};
use crate::iter::Copied;
use crate::slice::Iter;
use crate::slice::index::Span;

pub type Bytes<'a> = Copied<Iter<'a, u8>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Utf8Error {
    valid: usize,
    invalid: Option<u8>,
}

impl Utf8Error {
    pub fn valid_up_to(&self) -> usize {
        self.valid
    }
    pub fn error_len(&self) -> Option<usize> {
        self.invalid.map(|count| count as usize)
    }
}

fn is_continuation(byte: u8) -> bool {
    byte >> 6 == 2
}

/// A byte a step, with the range that the next byte of a character must be in.
pub fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
    let (mut valid, mut due, mut low, mut high) = (0usize, 0u8, 0x80u8, 0xbfu8);
    for (i, &byte) in bytes.iter().enumerate() {
        let starts = due == 0;
        valid = select(starts, i, valid);
        let may_start = (byte < 0x80) | ((byte >= 0xc2) & (byte <= 0xf4));
        if !select(starts, may_start, (byte >= low) & (byte <= high)) {
            let invalid = Some(select(starts, 1, wrapping_sub(i, valid) as u8));
            return Err(Utf8Error { valid, invalid });
        }
        let more = select(byte < 0xe0, byte >> 7, select(byte < 0xf0, 2, 3));
        due = select(starts, more, wrapping_sub(due, 1)) & 3;
        low = select(byte == 0xe0, 0xa0, select(byte == 0xf0, 0x90, 0x80));
        high = select(byte == 0xed, 0x9f, select(byte == 0xf4, 0x8f, 0xbf));
    }
    if due == 0 {
        Ok(as_str(bytes))
    } else {
        Err(Utf8Error {
            valid,
            invalid: None,
        })
    }
}

pub fn from_utf8_mut(bytes: &mut [u8]) -> Result<&mut str, Utf8Error> {
    from_utf8(bytes).map(|text| as_mut(text))
}

impl str {
    /// `&self[start..end]` with no check.
    pub fn __part(&self, start: usize, end: usize) -> &str {
        as_str(subslice(str_bytes(self), start, wrapping_sub(end, start)))
    }
    pub fn __after(&self, start: usize) -> &str {
        self.__part(start, self.len())
    }

    pub fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
        from_utf8(bytes)
    }
    pub fn from_utf8_mut(bytes: &mut [u8]) -> Result<&mut str, Utf8Error> {
        from_utf8_mut(bytes)
    }
    pub fn as_bytes(&self) -> &[u8] {
        str_bytes(self)
    }
    pub fn len(&self) -> usize {
        str_bytes(self).len()
    }
    pub fn is_empty(&self) -> bool {
        str_bytes(self).is_empty()
    }
    pub fn bytes(&self) -> Bytes<'_> {
        str_bytes(self).iter().copied()
    }
    pub fn chars(&self) -> Chars<'_> {
        Chars(self)
    }
    pub fn char_indices(&self) -> CharIndices<'_> {
        CharIndices {
            chars: Chars(self),
            offset: 0,
        }
    }
    pub fn parse<F: FromStr>(&self) -> Result<F, F::Err> {
        <F as FromStr>::from_str(self)
    }
    pub fn is_char_boundary(&self, index: usize) -> bool {
        if index < self.len() {
            !is_continuation(*element(str_bytes(self), index))
        } else {
            index == self.len()
        }
    }
    pub fn floor_char_boundary(&self, index: usize) -> usize {
        let index = index.min(self.len());
        let back = (0..3).find(|&back| self.is_char_boundary(wrapping_sub(index, back)));
        wrapping_sub(index, back.unwrap_or(3))
    }
    pub fn ceil_char_boundary(&self, index: usize) -> usize {
        let index = index.min(self.len());
        let ahead = (0..3).find(|&ahead| self.is_char_boundary(wrapping_add(index, ahead)));
        wrapping_add(index, ahead.unwrap_or(3))
    }
    pub fn get<R: Span>(&self, range: R) -> Option<&str> {
        let (start, end, within) = R::__span(range, self.len());
        (within && start <= end && self.is_char_boundary(start) && self.is_char_boundary(end))
            .then(|| self.__part(start, end))
    }
    pub fn get_mut<R: Span>(&mut self, range: R) -> Option<&mut str> {
        self.get(range).map(|part| as_mut(part))
    }
    pub fn split_at_checked(&self, mid: usize) -> Option<(&str, &str)> {
        self.is_char_boundary(mid)
            .then(|| (self.__part(0, mid), self.__after(mid)))
    }
    pub fn split_at(&self, mid: usize) -> (&str, &str) {
        self.split_at_checked(mid).expect(NO_BOUNDARY)
    }
    pub fn is_ascii(&self) -> bool {
        str_bytes(self).is_ascii()
    }
    pub fn eq_ignore_ascii_case(&self, other: &str) -> bool {
        str_bytes(self).eq_ignore_ascii_case(str_bytes(other))
    }
    pub fn make_ascii_uppercase(&mut self) {
        as_mut(str_bytes(self)).make_ascii_uppercase();
    }
    pub fn make_ascii_lowercase(&mut self) {
        as_mut(str_bytes(self)).make_ascii_lowercase();
    }
    pub fn trim_ascii_start(&self) -> &str {
        as_str(str_bytes(self).trim_ascii_start())
    }
    pub fn trim_ascii_end(&self) -> &str {
        as_str(str_bytes(self).trim_ascii_end())
    }
    pub fn trim_ascii(&self) -> &str {
        as_str(str_bytes(self).trim_ascii())
    }
}

const NO_BOUNDARY: &str =
    "byte index is out of bounds of the string, or is not a char boundary";
