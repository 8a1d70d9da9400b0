//! The pieces of a string between the matches of a pattern.

use crate::intrinsics::{is_known, refuse, wrapping_sub};
use crate::iter::FusedIterator;
use crate::iter::access::no_hint;
use crate::str::pattern::{Pattern, search};

pub type SplitN<'a, P> = Split<'a, P>;
pub type Lines<'a> = Split<'a, char>;
pub type SplitWhitespace<'a> = Split<'a, Blank>;
pub type SplitAsciiWhitespace<'a> = Split<'a, Blank>;

#[derive(Clone)]
pub struct Blank {
    is_ascii: bool,
}

impl Pattern for Blank {
    fn __accepts(&mut self, character: char) -> bool {
        if self.is_ascii {
            character.is_ascii_whitespace()
        } else {
            character.is_whitespace()
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    /// An empty last piece is dropped.
    Terminated,
    /// So it is here, and each piece keeps the match that ends it.
    Inclusive,
    /// The same, less the line ending.
    Lines,
    /// Every empty piece is dropped.
    Words,
    /// The matches, not what is between them.
    Matches,
}

#[derive(Clone)]
pub struct Split<'a, P> {
    rest: &'a str,
    pattern: P,
    style: Style,
    from_end: bool,
    /// How many more pieces there may be; the last takes all that is left.
    limit: Option<usize>,
    /// The end of `rest` is the end of the string, and has not been looked at.
    has_tail: bool,
    finished: bool,
}

fn split<P: Pattern>(
    rest: &str,
    pattern: P,
    style: Style,
    from_end: bool,
    limit: Option<usize>,
) -> Split<'_, P> {
    if !is_known(!P::__is_empty(&pattern)) {
        refuse(
            "splitting at a pattern that may be the empty string is not supported in hardware",
            "split at a `char` or at a literal, or use `chars`",
        );
    }
    let finished = matches!(limit, Some(0));
    Split {
        rest,
        pattern,
        style,
        from_end,
        limit,
        has_tail: true,
        finished,
    }
}

impl<'a, P: Pattern> Split<'a, P> {
    fn __keeps_ends(&self) -> bool {
        matches!(self.style, Style::Inclusive | Style::Lines)
    }

    /// Takes a piece, with whether it is one to give.
    fn __cut(&mut self, from_end: bool) -> (&'a str, bool) {
        let (rest, had_tail) = (self.rest, self.has_tail);
        let is_last = matches!(self.limit, Some(1));
        self.limit = self.limit.map(|limit| wrapping_sub(limit, 1));
        self.has_tail &= !from_end;
        // From the back, a piece that keeps its end begins after the match before that one.
        let skips_end = from_end && self.__keeps_ends() && !had_tail;
        let searched = if is_last {
            0
        } else if skips_end {
            rest.floor_char_boundary(rest.len().saturating_sub(1))
        } else {
            rest.len()
        };
        let found = search(rest.__part(0, searched), &mut self.pattern, from_end);
        self.finished = found.is_none();
        let (start, end) = found.unwrap_or(if from_end {
            (0, 0)
        } else {
            (rest.len(), rest.len())
        });
        let before = rest.__part(0, if self.__keeps_ends() { end } else { start });
        let piece = if from_end { rest.__after(end) } else { before };
        self.rest = if from_end { before } else { rest.__after(end) };
        match self.style {
            Style::Plain => (piece, true),
            Style::Terminated => (
                piece,
                !piece.is_empty() || !had_tail || !(from_end || self.finished),
            ),
            Style::Matches => (rest.__part(start, end), !self.finished),
            Style::Lines => {
                let line = piece.strip_suffix('\n');
                (
                    line.map_or(piece, |line| line.strip_suffix('\r').unwrap_or(line)),
                    !piece.is_empty(),
                )
            }
            _ => (piece, !piece.is_empty()),
        }
    }

    fn __take(&mut self, from_end: bool) -> Option<&'a str> {
        while !self.finished {
            if let (piece, true) = self.__cut(from_end) {
                return Some(piece);
            }
        }
        None
    }
}

impl<'a, P: Pattern> Iterator for Split<'a, P> {
    type Item = &'a str;
    fn next(&mut self) -> Option<&'a str> {
        self.__take(self.from_end)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        no_hint()
    }
}

impl<'a, P: Pattern> DoubleEndedIterator for Split<'a, P> {
    fn next_back(&mut self) -> Option<&'a str> {
        self.__take(!self.from_end)
    }
}

impl str {
    pub fn split<P: Pattern>(&self, at: P) -> Split<'_, P> {
        split(self, at, Style::Plain, false, None)
    }
    pub fn rsplit<P: Pattern>(&self, at: P) -> Split<'_, P> {
        split(self, at, Style::Plain, true, None)
    }
    pub fn splitn<P: Pattern>(&self, n: usize, at: P) -> Split<'_, P> {
        split(self, at, Style::Plain, false, Some(n))
    }
    pub fn rsplitn<P: Pattern>(&self, n: usize, at: P) -> Split<'_, P> {
        split(self, at, Style::Plain, true, Some(n))
    }
    pub fn split_terminator<P: Pattern>(&self, at: P) -> Split<'_, P> {
        split(self, at, Style::Terminated, false, None)
    }
    pub fn rsplit_terminator<P: Pattern>(&self, at: P) -> Split<'_, P> {
        split(self, at, Style::Terminated, true, None)
    }
    pub fn split_inclusive<P: Pattern>(&self, at: P) -> Split<'_, P> {
        split(self, at, Style::Inclusive, false, None)
    }
    pub fn matches<P: Pattern>(&self, pattern: P) -> Split<'_, P> {
        split(self, pattern, Style::Matches, false, None)
    }
    pub fn rmatches<P: Pattern>(&self, pattern: P) -> Split<'_, P> {
        split(self, pattern, Style::Matches, true, None)
    }
    pub fn lines(&self) -> Lines<'_> {
        split(self, '\n', Style::Lines, false, None)
    }
    pub fn split_whitespace(&self) -> Split<'_, Blank> {
        split(self, Blank { is_ascii: false }, Style::Words, false, None)
    }
    pub fn split_ascii_whitespace(&self) -> Split<'_, Blank> {
        split(self, Blank { is_ascii: true }, Style::Words, false, None)
    }
}

impl<'a, P> FusedIterator for Split<'a, P> {}
