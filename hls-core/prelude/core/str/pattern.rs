//! Searching a string.

use crate::intrinsics::{wrapping_add, wrapping_sub};
use crate::str::chars::{decode, decode_back};

/// Positions are at the boundaries of characters.
pub trait Pattern {
    fn __accepts(&mut self, _character: char) -> bool {
        unreachable!()
    }
    /// Where a match that starts at `start` ends.
    fn __ahead(&mut self, text: &str, start: usize) -> Option<usize> {
        let (found, end) = (start < text.len()).then(|| decode(text, start))?;
        Self::__accepts(self, found).then_some(end)
    }
    /// Where a match that ends at `end` starts.
    fn __behind(&mut self, text: &str, end: usize) -> Option<usize> {
        let (found, start) = (end > 0).then(|| decode_back(text, end))?;
        Self::__accepts(self, found).then_some(start)
    }
    fn __is_empty(&self) -> bool {
        false
    }
}

impl Pattern for char {
    fn __accepts(&mut self, character: char) -> bool {
        character == *self
    }
}

impl<const N: usize> Pattern for [char; N] {
    fn __accepts(&mut self, character: char) -> bool {
        self.contains(&character)
    }
}

impl<const N: usize> Pattern for &[char; N] {
    fn __accepts(&mut self, character: char) -> bool {
        self.contains(&character)
    }
}

impl Pattern for &[char] {
    fn __accepts(&mut self, character: char) -> bool {
        self.contains(&character)
    }
}

impl<F: FnMut(char) -> bool> Pattern for F {
    fn __accepts(&mut self, character: char) -> bool {
        self(character)
    }
}

/// `&str` or `&&str`.
pub trait Needle {}
impl Needle for &str {}
impl Needle for &&str {}

impl<N: Needle> Pattern for N {
    fn __ahead(&mut self, text: &str, start: usize) -> Option<usize> {
        let rest = text.__after(start).as_bytes();
        rest.starts_with(self.as_bytes())
            .then_some(wrapping_add(start, self.len()))
    }
    fn __behind(&mut self, text: &str, end: usize) -> Option<usize> {
        let rest = text.__part(0, end).as_bytes();
        rest.ends_with(self.as_bytes())
            .then_some(wrapping_sub(end, self.len()))
    }
    fn __is_empty(&self) -> bool {
        self.is_empty()
    }
}

/// The start and end of the first match, or of the last.
pub fn search<P: Pattern>(text: &str, pattern: &mut P, from_end: bool) -> Option<(usize, usize)> {
    for step in 0..wrapping_add(text.len(), 1) {
        let at = if from_end {
            wrapping_sub(text.len(), step)
        } else {
            step
        };
        if !text.is_char_boundary(at) {
            continue;
        }
        if from_end {
            if let Some(start) = P::__behind(pattern, text, at) {
                return Some((start, at));
            }
        } else if let Some(end) = P::__ahead(pattern, text, at) {
            return Some((at, end));
        }
    }
    None
}

fn trim<'a, P: Pattern>(mut text: &'a str, pattern: &mut P, from_end: bool) -> &'a str {
    for _ in 0..text.len() {
        let rest = if from_end {
            P::__behind(pattern, text, text.len()).map(|start| text.__part(0, start))
        } else {
            P::__ahead(pattern, text, 0).map(|end| text.__after(end))
        };
        let Some(rest) = rest else { break };
        text = rest;
    }
    text
}

impl str {
    pub fn find<P: Pattern>(&self, mut pattern: P) -> Option<usize> {
        search(self, &mut pattern, false).map(|found| found.0)
    }
    pub fn rfind<P: Pattern>(&self, mut pattern: P) -> Option<usize> {
        search(self, &mut pattern, true).map(|found| found.0)
    }
    pub fn contains<P: Pattern>(&self, pattern: P) -> bool {
        self.find(pattern).is_some()
    }
    pub fn strip_prefix<P: Pattern>(&self, mut pattern: P) -> Option<&str> {
        P::__ahead(&mut pattern, self, 0).map(|end| self.__after(end))
    }
    pub fn strip_suffix<P: Pattern>(&self, mut pattern: P) -> Option<&str> {
        P::__behind(&mut pattern, self, self.len()).map(|start| self.__part(0, start))
    }
    pub fn starts_with<P: Pattern>(&self, pattern: P) -> bool {
        self.strip_prefix(pattern).is_some()
    }
    pub fn ends_with<P: Pattern>(&self, pattern: P) -> bool {
        self.strip_suffix(pattern).is_some()
    }
    pub fn split_once<P: Pattern>(&self, mut pattern: P) -> Option<(&str, &str)> {
        let (start, end) = search(self, &mut pattern, false)?;
        Some((self.__part(0, start), self.__after(end)))
    }
    pub fn rsplit_once<P: Pattern>(&self, mut pattern: P) -> Option<(&str, &str)> {
        let (start, end) = search(self, &mut pattern, true)?;
        Some((self.__part(0, start), self.__after(end)))
    }
    pub fn trim_start_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        trim(self, &mut pattern, false)
    }
    pub fn trim_end_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        trim(self, &mut pattern, true)
    }
    pub fn trim_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        // The first character that stays is tested only once.
        let rest = trim(self, &mut pattern, false);
        let kept = rest.ceil_char_boundary(1);
        let tail = trim(rest.__after(kept), &mut pattern, true);
        rest.__part(0, wrapping_add(kept, tail.len()))
    }
    pub fn trim_start(&self) -> &str {
        self.trim_start_matches(char::is_whitespace)
    }
    pub fn trim_end(&self) -> &str {
        self.trim_end_matches(char::is_whitespace)
    }
    pub fn trim(&self) -> &str {
        self.trim_start().trim_end()
    }
}
