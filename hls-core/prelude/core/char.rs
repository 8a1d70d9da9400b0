//! `char`, and the ASCII methods that it shares with `u8`.

use crate::intrinsics::{select, transmute, wrapping_add};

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

impl char {
    pub const MIN: char = '\0';
    pub const MAX: char = MAX;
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
}

fn needs_tables() -> bool {
    crate::intrinsics::refuse(
        "this method needs Unicode's tables, which are not built into hardware",
        "use its ASCII form, such as `is_ascii_alphabetic`",
    )
}

/// `u8` or `char`.
pub trait Character {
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
