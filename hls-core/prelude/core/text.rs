//! String literals as bytes, and slices of ASCII.

use crate::intrinsics::{str_bytes, transmute};
use crate::iter::Copied;
use crate::slice::Iter;

impl str {
    pub fn as_bytes(&self) -> &[u8] {
        str_bytes(self)
    }
    pub fn len(&self) -> usize {
        str_bytes(self).len()
    }
    pub fn is_empty(&self) -> bool {
        str_bytes(self).is_empty()
    }
    pub fn is_ascii(&self) -> bool {
        str_bytes(self).is_ascii()
    }
    pub fn chars(&self) -> Chars<'_> {
        Chars(str_bytes(self))
    }
    pub fn bytes(&self) -> Copied<Iter<'_, u8>> {
        str_bytes(self).iter().copied()
    }
}

#[derive(Clone)]
pub struct Chars<'a>(&'a [u8]);

impl Iterator for Chars<'_> {
    type Item = char;
    fn next(&mut self) -> Option<char> {
        let first = *self.0.first()?;
        let marks = first.leading_ones();
        let (encoded, rest) = self.0.__cut(marks.max(1) as usize);
        self.0 = rest;
        let mut code = first as u32 & 0x7f >> marks;
        for byte in encoded.__cut(1).1 {
            code = code << 6 | *byte as u32 & 0x3f;
        }
        Some(transmute::<u32, char>(code))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len().div_ceil(4), Some(self.0.len()))
    }
}

impl [u8] {
    pub fn is_ascii(&self) -> bool {
        self.iter().all(|byte| byte.is_ascii())
    }
    pub fn eq_ignore_ascii_case(&self, other: &[u8]) -> bool {
        self.len() == other.len()
            && self
                .iter()
                .zip(other)
                .all(|(a, b)| a.eq_ignore_ascii_case(b))
    }
    pub fn make_ascii_uppercase(&mut self) {
        for byte in self {
            byte.make_ascii_uppercase();
        }
    }
    pub fn make_ascii_lowercase(&mut self) {
        for byte in self {
            byte.make_ascii_lowercase();
        }
    }
    pub fn trim_ascii_start(&self) -> &[u8] {
        let start = self.iter().position(|byte| !byte.is_ascii_whitespace());
        self.__cut(start.unwrap_or(self.len())).1
    }
    pub fn trim_ascii_end(&self) -> &[u8] {
        let last = self.iter().rposition(|byte| !byte.is_ascii_whitespace());
        self.__cut(last.map_or(0, |last| last.wrapping_add(1))).0
    }
    pub fn trim_ascii(&self) -> &[u8] {
        self.trim_ascii_start().trim_ascii_end()
    }
}
