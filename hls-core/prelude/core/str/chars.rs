//! The characters of a string.

use crate::intrinsics::{element, select, transmute, wrapping_add, wrapping_sub};
use crate::iter::FusedIterator;

/// The character that starts at `start`, and where it ends.
pub fn decode(text: &str, start: usize) -> (char, usize) {
    let byte = |offset: usize| *element(text.as_bytes(), wrapping_add(start, offset));
    let first = byte(0);
    if first < 0x80 {
        return (first as char, wrapping_add(start, 1));
    }
    let mut code = (first as u32 & 0x1f) << 6 | byte(1) as u32 & 0x3f;
    if first >= 0xe0 {
        code = (code & 0x3ff) << 6 | byte(2) as u32 & 0x3f;
    }
    if first >= 0xf0 {
        code = (code & 0x7fff) << 6 | byte(3) as u32 & 0x3f;
    }
    let width = select(first < 0xe0, 2, select(first < 0xf0, 3, 4));
    (transmute::<u32, char>(code), wrapping_add(start, width))
}

/// The character that ends at `end`, and where it starts.
pub fn decode_back(text: &str, end: usize) -> (char, usize) {
    let start = text.floor_char_boundary(wrapping_sub(end, 1));
    (decode(text, start).0, start)
}

#[derive(Clone)]
pub struct Chars<'a>(pub &'a str);

impl<'a> Chars<'a> {
    pub fn as_str(&self) -> &'a str {
        self.0
    }
}

impl Iterator for Chars<'_> {
    type Item = char;
    fn next(&mut self) -> Option<char> {
        if self.0.is_empty() {
            return None;
        }
        let (found, end) = decode(self.0, 0);
        self.0 = self.0.__after(end);
        Some(found)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len().div_ceil(4), Some(self.0.len()))
    }
    /// Counts the trips, so that their bound is plain to see.
    fn __search<R, G: FnMut(char) -> Option<R>>(&mut self, mut g: G) -> Option<R> {
        for _ in 0..self.0.len() {
            if let Some(found) = g(Iterator::next(self)?) {
                return Some(found);
            }
        }
        None
    }
}

impl DoubleEndedIterator for Chars<'_> {
    fn next_back(&mut self) -> Option<char> {
        if self.0.is_empty() {
            return None;
        }
        let (found, start) = decode_back(self.0, self.0.len());
        self.0 = self.0.__part(0, start);
        Some(found)
    }
}

#[derive(Clone)]
pub struct CharIndices<'a> {
    pub chars: Chars<'a>,
    pub offset: usize,
}

impl<'a> CharIndices<'a> {
    pub fn as_str(&self) -> &'a str {
        self.chars.0
    }
    pub fn offset(&self) -> usize {
        self.offset
    }
}

impl Iterator for CharIndices<'_> {
    type Item = (usize, char);
    fn next(&mut self) -> Option<(usize, char)> {
        let (offset, found) = (self.offset, self.chars.next()?);
        self.offset = wrapping_add(offset, found.len_utf8());
        Some((offset, found))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.chars.size_hint()
    }
}

impl DoubleEndedIterator for CharIndices<'_> {
    fn next_back(&mut self) -> Option<(usize, char)> {
        let found = self.chars.next_back()?;
        Some((wrapping_add(self.offset, self.chars.0.len()), found))
    }
}

impl<'a> FusedIterator for Chars<'a> {}
impl<'a> FusedIterator for CharIndices<'a> {}
