//! String literals as bytes, and slices of ASCII.

use crate::intrinsics::str_bytes;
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
    pub fn bytes(&self) -> Copied<Iter<'_, u8>> {
        str_bytes(self).iter().copied()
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
