//! `char`, and the ASCII methods that it shares with `u8`.

use crate::intrinsics::{as_mut, as_str, element, select, transmute, unroll_fully, wrapping_add};
use crate::iter::FusedIterator;

pub use crate::str::parse::ParseCharError;

pub const MAX: char = '\u{10ffff}';
pub const REPLACEMENT_CHARACTER: char = '\u{fffd}';

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CharTryFromError(pub ());

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TryFromCharError(pub ());

pub fn from_u32(code: u32) -> Option<char> {
    ((code <= 0x10ffff) & (code >> 11 != 0xd800 >> 11)).then_some(transmute::<u32, char>(code))
}

pub fn from_digit(digit: u32, radix: u32) -> Option<char> {
    if radix > 36 {
        panic!("from_digit: radix is too high (maximum 36)");
    }
    (digit < radix)
        .then_some(wrapping_add(digit as u8, select(digit < 10, b'0', b'a' - 10)) as char)
}

#[derive(Clone, PartialEq, Eq)]
pub struct DecodeUtf16Error(u16);

impl DecodeUtf16Error {
    pub fn unpaired_surrogate(&self) -> u16 {
        self.0
    }
}

#[derive(Clone)]
pub struct DecodeUtf16<I> {
    units: I,
    /// A unit that was read as the second of a pair, and is none.
    held: Option<u16>,
}

pub fn decode_utf16<I: IntoIterator<Item = u16>>(units: I) -> DecodeUtf16<I::IntoIter> {
    DecodeUtf16 {
        units: IntoIterator::into_iter(units),
        held: None,
    }
}

impl<I: Iterator> Iterator for DecodeUtf16<I> {
    type Item = Result<char, DecodeUtf16Error>;
    fn next(&mut self) -> Option<Self::Item> {
        let first = self
            .held
            .take()
            .or_else(|| Iterator::next(&mut self.units))?;
        if first >> 10 == 0xd800 >> 10 {
            match Iterator::next(&mut self.units) {
                Some(second) if second >> 10 == 0xdc00 >> 10 => {
                    let beyond = (first as u32 & 0x3ff) << 10 | second as u32 & 0x3ff;
                    return Some(Ok(transmute::<u32, char>(wrapping_add(beyond, 0x1_0000))));
                }
                other => self.held = other,
            }
        }
        Some(from_u32(first as u32).ok_or(DecodeUtf16Error(first)))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        crate::iter::access::no_hint()
    }
    fn __unrest() -> u8 {
        I::__unrest() & crate::iter::unrest::RESTLESS
    }
}

impl char {
    pub const MIN: char = '\0';
    pub const MAX: char = MAX;
    pub const MAX_LEN_UTF8: usize = 4;
    pub const MAX_LEN_UTF16: usize = 2;
    pub const REPLACEMENT_CHARACTER: char = REPLACEMENT_CHARACTER;

    pub fn from_u32(code: u32) -> Option<char> {
        from_u32(code)
    }
    pub fn from_digit(digit: u32, radix: u32) -> Option<char> {
        from_digit(digit, radix)
    }
    pub fn to_digit(self, radix: u32) -> Option<u32> {
        if (radix < 2) | (radix > 36) {
            panic!("to_digit: invalid radix -- radix must be in the range 2 to 36 inclusive");
        }
        let digit = select(
            self.is_ascii_digit(),
            self as u32 & 15,
            wrapping_add(self as u32 & 31, 9),
        );
        let valid = if radix <= 10 {
            self.is_ascii_digit()
        } else {
            self.is_ascii_alphanumeric()
        };
        (valid & (digit < radix)).then_some(digit)
    }
    pub fn is_digit(self, radix: u32) -> bool {
        self.to_digit(radix).is_some()
    }
    pub fn len_utf8(self) -> usize {
        let code = self as u32;
        select(
            code < 0x800,
            select(code < 0x80, 1, 2),
            select(code < 0x1_0000, 3, 4),
        )
    }
    pub fn len_utf16(self) -> usize {
        select((self as u32) < 0x1_0000, 1, 2)
    }
    pub fn encode_utf8(self, buffer: &mut [u8]) -> &mut str {
        let (code, count) = (self as u32, self.len_utf8());
        if buffer.len() < count {
            panic!("encode_utf8: buffer does not have enough bytes to encode code point");
        }
        let tail = |shift: u32| 0x80 | (code >> shift) as u8 & 0x3f;
        let bytes = match count {
            1 => [code as u8, 0, 0, 0],
            2 => [0xc0 | (code >> 6) as u8, tail(0), 0, 0],
            3 => [0xe0 | (code >> 12) as u8, tail(6), tail(0), 0],
            _ => [0xf0 | (code >> 18) as u8, tail(12), tail(6), tail(0)],
        };
        let encoded = buffer.__cut(count).0;
        for i in 0..4 {
            unroll_fully();
            if i < count {
                *as_mut(element(encoded, i)) = bytes[i];
            }
        }
        as_mut(as_str(encoded))
    }
    pub fn encode_utf16(self, buffer: &mut [u16]) -> &mut [u16] {
        if buffer.len() < self.len_utf16() {
            panic!("encode_utf16: buffer does not have enough bytes to encode code point");
        }
        let encoded = buffer.__cut(self.len_utf16()).0;
        let unit = |index: usize| as_mut(element(encoded, index));
        match (self as u32).checked_sub(0x1_0000) {
            None => *unit(0) = self as u16,
            Some(beyond) => {
                *unit(0) = 0xd800 | (beyond >> 10) as u16;
                *unit(1) = 0xdc00 | beyond as u16 & 0x3ff;
            }
        }
        as_mut(encoded)
    }
    pub fn decode_utf16<I: IntoIterator<Item = u16>>(units: I) -> DecodeUtf16<I::IntoIter> {
        decode_utf16(units)
    }
    pub fn is_control(self) -> bool {
        matches!(self as u32, 0..=0x1f | 0x7f..=0x9f)
    }
    pub fn is_whitespace(self) -> bool {
        matches!(self as u32, 9..=13 | 0x20 | 0x85 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000)
    }
    pub fn is_alphabetic(self) -> bool {
        needs_tables()
    }
    pub fn is_alphanumeric(self) -> bool {
        needs_tables()
    }
    pub fn is_numeric(self) -> bool {
        needs_tables()
    }
    pub fn is_lowercase(self) -> bool {
        needs_tables()
    }
    pub fn is_uppercase(self) -> bool {
        needs_tables()
    }
    pub fn to_lowercase(self) -> crate::iter::Once<char> {
        needs_tables()
    }
    pub fn to_uppercase(self) -> crate::iter::Once<char> {
        needs_tables()
    }
}

fn needs_tables() -> ! {
    crate::intrinsics::refuse(
        "this method needs Unicode's tables, which are not built into hardware",
        "use its ASCII form, such as `is_ascii_alphabetic`",
    )
}

/// `u8` or `char`.
trait Character {
    type Code;
}

impl Character for u8 {
    type Code = u8;
}

impl Character for char {
    type Code = u32;
}

fn within<T: Character>(c: T, first: u8, last: u8) -> bool {
    (c as T::Code >= first as T::Code) & (c as T::Code <= last as T::Code)
}

fn flip_case<T: Character>(c: T, flip: bool) -> T {
    transmute::<T::Code, T>(c as T::Code ^ (flip as T::Code) << 5)
}

impl<T: Character> T {
    pub fn is_ascii(&self) -> bool {
        within(*self, 0, 127)
    }
    pub fn is_ascii_uppercase(&self) -> bool {
        within(*self, b'A', b'Z')
    }
    pub fn is_ascii_lowercase(&self) -> bool {
        within(*self, b'a', b'z')
    }
    pub fn is_ascii_alphabetic(&self) -> bool {
        within(*self, b'A', b'Z') | within(*self, b'a', b'z')
    }
    pub fn is_ascii_digit(&self) -> bool {
        within(*self, b'0', b'9')
    }
    pub fn is_ascii_alphanumeric(&self) -> bool {
        self.is_ascii_alphabetic() | self.is_ascii_digit()
    }
    pub fn is_ascii_hexdigit(&self) -> bool {
        self.is_ascii_digit() | within(*self, b'A', b'F') | within(*self, b'a', b'f')
    }
    pub fn is_ascii_graphic(&self) -> bool {
        within(*self, b'!', b'~')
    }
    pub fn is_ascii_punctuation(&self) -> bool {
        self.is_ascii_graphic() & !self.is_ascii_alphanumeric()
    }
    pub fn is_ascii_control(&self) -> bool {
        within(*self, 0, 31) | (*self as T::Code == 127)
    }
    pub fn is_ascii_whitespace(&self) -> bool {
        matches!(*self as T::Code, 9 | 10 | 12 | 13 | 32)
    }
    pub fn to_ascii_uppercase(&self) -> T {
        flip_case(*self, self.is_ascii_lowercase())
    }
    pub fn to_ascii_lowercase(&self) -> T {
        flip_case(*self, self.is_ascii_uppercase())
    }
    pub fn make_ascii_uppercase(&mut self) {
        *self = self.to_ascii_uppercase();
    }
    pub fn make_ascii_lowercase(&mut self) {
        *self = self.to_ascii_lowercase();
    }
    pub fn eq_ignore_ascii_case(&self, other: &T) -> bool {
        self.to_ascii_lowercase() == other.to_ascii_lowercase()
    }
}

impl<I: FusedIterator> FusedIterator for DecodeUtf16<I> {}
