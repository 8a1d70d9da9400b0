//! Cuts Verilog into tokens.

use super::syntax::MAX_SIGNAL_WIDTH;
use super::{Result, refuse};
use crate::ir::mask;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// An identifier or a keyword.
    Word,
    /// An operator, a punctuation mark, a `$name` or a directive.
    Mark,
    Text,
    /// A plain decimal number.
    Count(u32),
    Sized {
        bits: u128,
        width: u32,
        signed: bool,
    },
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub line: u32,
}

/// A comment that starts with one of these is an order to some tool.
const PRAGMAS: [&str; 11] = [
    "altera",
    "ambit",
    "cadence",
    "exemplar",
    "pragma",
    "quartus",
    "rtl_synthesis",
    "synopsys",
    "synthesis",
    "verilator",
    "xilinx",
];

pub struct Lexer<'a> {
    text: &'a str,
    bytes: &'a [u8],
    at: usize,
    line: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        Self {
            text,
            bytes,
            at: 0,
            line: 1,
        }
    }

    pub fn token(&mut self) -> Result<Token<'a>> {
        self.skip_blanks()?;
        let (start, line) = (self.at, self.line);
        let kind = match self.bytes[start..] {
            [] => Kind::End,
            [b'0'..=b'9', ..] => self.number()?,
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                self.word();
                Kind::Word
            }
            [b'$' | b'`', ..] => {
                self.at += 1;
                self.word();
                Kind::Mark
            }
            [b'"', ..] => {
                self.at += 1;
                self.word();
                if self.bytes.get(self.at) != Some(&b'"') {
                    return refuse(line, "a string may only hold one word");
                }
                self.at += 1;
                Kind::Text
            }
            [b'!'..=b'~', ..] => {
                self.at += mark_length(&self.bytes[start..]);
                Kind::Mark
            }
            _ => return refuse(line, "this character has no meaning in Verilog"),
        };
        let text = &self.text[start..self.at];
        Ok(Token { kind, text, line })
    }

    fn word(&mut self) -> &'a str {
        let start = self.at;
        while self.at < self.bytes.len()
            && matches!(self.bytes[self.at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$')
        {
            self.at += 1;
        }
        &self.text[start..self.at]
    }

    fn skip_spaces(&mut self) {
        while self.at < self.bytes.len() {
            match self.bytes[self.at] {
                b'\n' => self.line += 1,
                b' ' | b'\t' | b'\r' | 0x0c => {}
                _ => return,
            }
            self.at += 1;
        }
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.skip_spaces();
            let rest = &self.bytes[self.at..];
            if rest.len() < 2 || rest[0] != b'/' || !matches!(rest[1], b'/' | b'*') {
                return Ok(());
            }
            self.comment(rest[1] == b'*')?;
        }
    }

    fn comment(&mut self, block: bool) -> Result<()> {
        let (start, line) = (self.at + 2, self.line);
        let mut at = start;
        self.at = loop {
            let next = if at + 1 < self.bytes.len() {
                self.bytes[at + 1]
            } else {
                b'\n'
            };
            if at == self.bytes.len() {
                if block {
                    return refuse(line, "this comment never ends");
                }
                break at;
            }
            match self.bytes[at] {
                b'\n' if !block => break at,
                b'*' if block && next == b'/' => break at + 2,
                b'\n' => self.line += 1,
                b'\r' if next == b'\n' => {}
                // Some tools end a line at a lone carriage return, or a file at a zero byte.
                0..=8 | 11..=31 => return refuse(line, "a comment holds a control character"),
                _ => {}
            }
            at += 1;
        };
        if is_pragma(&self.text[start..at]) {
            return refuse(line, "this comment is an order to a tool");
        }
        Ok(())
    }

    fn number(&mut self) -> Result<Kind> {
        let line = self.line;
        let size = match digits(self.word(), 10) {
            Some(size) if size < 1 << 31 => size as u32,
            _ => return refuse(line, "a plain number must be decimal and below 2^31"),
        };
        let after = (self.at, self.line);
        self.skip_spaces();
        if self.bytes.get(self.at) != Some(&b'\'') {
            (self.at, self.line) = after;
            return Ok(Kind::Count(size));
        }
        let signed = matches!(self.bytes.get(self.at + 1), Some(b's' | b'S'));
        self.at += 1 + usize::from(signed);
        let radix = match self.bytes.get(self.at) {
            Some(b'b' | b'B') => 2,
            Some(b'o' | b'O') => 8,
            Some(b'd' | b'D') => 10,
            Some(b'h' | b'H') => 16,
            _ => return refuse(line, "this literal has no base"),
        };
        self.at += 1;
        self.skip_spaces();
        // A question mark that touches the digits is one of them, and means `z`.
        let bits = digits(self.word(), radix).filter(|_| self.bytes.get(self.at) != Some(&b'?'));
        match bits {
            Some(bits) if (1..=MAX_SIGNAL_WIDTH).contains(&size) && bits <= mask(size) => {
                Ok(Kind::Sized {
                    bits,
                    width: size,
                    signed,
                })
            }
            _ => refuse(line, "a literal must have known bits that fit its size"),
        }
    }
}

/// Operators outside the subset are cut as other tools cut them, so that the parser refuses them.
fn mark_length(rest: &[u8]) -> usize {
    match rest {
        [b'<', b'<', b'<', ..] | [b'>', b'>', b'>', ..] | [b'&', b'&', b'&', ..] => 3,
        [b'=' | b'!', b'=', b'=', ..] => 3,
        [b'<' | b'>' | b'=' | b'!', b'=', ..] | [b'~', b'&' | b'|' | b'^', ..] => 2,
        [b'^', b'~', ..] | [b'(', b'*', ..] | [b'*', b')', ..] | [b'+' | b'-', b':', ..] => 2,
        [a @ (b'<' | b'>' | b'&' | b'|' | b'+' | b'-' | b'*'), b, ..] if a == b => 2,
        _ => 1,
    }
}

fn digits(text: &str, radix: u32) -> Option<u128> {
    if text.is_empty() || text.starts_with('_') {
        return None;
    }
    let mut value: u128 = 0;
    for &byte in text.as_bytes() {
        if byte != b'_' {
            let digit = char::from(byte).to_digit(radix)?;
            value = value.checked_mul(radix.into())?.checked_add(digit.into())?;
        }
    }
    Some(value)
}

fn is_pragma(comment: &str) -> bool {
    let text = comment.trim_start_matches([' ', '\t', '\r', '\n', '*', '/', '$']);
    let first = text.split_ascii_whitespace().next().unwrap_or("");
    let first = first.to_ascii_lowercase();
    // Yosys needs no space between a vendor's name and the order.
    let tool = first
        .split_once("translate_")
        .map_or(&*first, |(tool, _)| tool);
    if !PRAGMAS.contains(&tool) && first != "translate_off" {
        return false;
    }
    let words: Vec<&str> = text.split_ascii_whitespace().collect();
    !matches!(
        words[..],
        ["verilator", "lint_off" | "lint_on", _] | ["verilator", "lint_save" | "lint_restore"]
    )
}
