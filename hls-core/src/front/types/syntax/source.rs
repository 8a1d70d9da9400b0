//! Reads and lexes source files, and turns spans into positions.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use rustc_hash::FxHashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::is_punct;
use super::outline::outline;
use super::ranges::{parenthesised, wants_parentheses};
use crate::diagnostic::{FileId, Pos, SourceFile, Sources};
use crate::front::types::{Res, Types, errors, limits};

#[derive(Default)]
pub struct Loaded {
    pub sources: Sources,
    by_path: FxHashMap<String, FileId>,
    /// The lexer's own name for each text that it was given.
    by_label: FxHashMap<String, FileId>,
    /// The bodies of the prelude's functions.
    bodies: Vec<&'static str>,
}

impl Types<'_> {
    /// Reads one of the user's files, once.
    pub(crate) fn read(&self, path: &str) -> Option<FileId> {
        if let Some(&file) = self.loaded.borrow().by_path.get(path) {
            return Some(file);
        }
        Some(self.add_file(path, &self.files.read(path)?))
    }

    pub(crate) fn add_file(&self, path: &str, text: &str) -> FileId {
        let text = text
            .strip_prefix('\u{feff}')
            .unwrap_or(text)
            .replace("\r\n", "\n");
        let mut loaded = self.loaded.borrow_mut();
        let file = loaded.sources.files.push(SourceFile {
            name: path.to_owned(),
            text,
        });
        loaded.by_path.insert(path.to_owned(), file);
        file
    }

    pub(crate) fn lex(&self, file: FileId) -> Res<TokenStream> {
        let mut loaded = self.loaded.borrow_mut();
        let text = without_shebang(&loaded.sources.files[file].text);
        let mut tokens: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
            errors::invalid(
                place(file, error.span()),
                "this is not a Rust token, or its bracket is not closed",
            )
        })?;
        if !text.is_ascii() && !is_nfc(text) {
            tokens = composed(tokens, limits::EXPRESSION_DEPTH);
        }
        if let Some(first) = tokens.clone().into_iter().next() {
            loaded.by_label.insert(first.span().file(), file);
        }
        Ok(tokens)
    }

    pub(crate) fn lex_prelude(&self, text: &'static str) -> Res<TokenStream> {
        lexed_prelude(&outline(text, &mut self.loaded.borrow_mut().bodies))
    }

    /// The tokens of a function's body, which in the prelude are lexed only now.
    pub(crate) fn body_tokens(&self, body: &Group) -> Res<TokenStream> {
        let mut tokens = body.stream().into_iter();
        let number = is_punct(tokens.next().as_ref(), '@')
            .then(|| tokens.next()?.to_string().parse::<usize>().ok());
        let text = number
            .flatten()
            .and_then(|number| self.loaded.borrow().bodies.get(number).copied());
        text.map_or_else(|| Ok(body.stream()), lexed_prelude)
    }

    /// The default position, for a span that is not in one of the user's files.
    pub(crate) fn pos(&self, span: Span) -> Pos {
        match self.loaded.borrow().by_label.get(&span.file()) {
            Some(&file) => place(file, span),
            None => Pos::default(),
        }
    }

    /// Parses tokens, unless they would take the parser too deep. Those of the prelude, and those
    /// that are part of something parsed, need no check.
    pub(crate) fn parse<P: syn::parse::Parser + Clone>(
        &self,
        parser: P,
        tokens: TokenStream,
        is_checked: bool,
    ) -> Res<P::Output> {
        if !is_checked && let Some(span) = too_deep(tokens.clone(), 0, 0) {
            return Err(errors::too_deep(self.pos(span)));
        }
        let parsed = match parser.clone().parse2(tokens.clone()) {
            Err(error) if wants_parentheses(&error) => parser.parse2(parenthesised(tokens)),
            parsed => parsed,
        };
        parsed.map_err(|error| errors::invalid(self.pos(error.span()), error.to_string()))
    }
}

/// The tokens with each name in Unicode's form NFC, in which rustc compares names. What lies more
/// than `depth` brackets deep is refused if it is used.
fn composed(tokens: TokenStream, depth: usize) -> TokenStream {
    let compose = |token| match token {
        TokenTree::Ident(word) if !word.to_string().is_ascii() => {
            let text: String = word.to_string().nfc().collect();
            Ident::new(text.trim_start_matches("r#"), word.span()).into()
        }
        TokenTree::Group(old) if depth > 0 => {
            let mut group = Group::new(old.delimiter(), composed(old.stream(), depth - 1));
            group.set_span(old.span());
            group.into()
        }
        other => other,
    };
    tokens.into_iter().map(compose).collect()
}

fn lexed_prelude(text: &str) -> Res<TokenStream> {
    text.parse()
        .map_err(|error| errors::invalid(Pos::default(), format!("in the library: {error}")))
}

fn place(file: FileId, span: Span) -> Pos {
    let start = span.start();
    Pos {
        file,
        line: start.line as u32,
        column: start.column as u32,
    }
}

fn without_shebang(text: &str) -> &str {
    match text.strip_prefix("#!") {
        Some(rest) if !rest.trim_start().starts_with('[') => {
            &text[text.find('\n').unwrap_or(text.len())..]
        }
        _ => text,
    }
}

/// Where brackets nest too deeply, or a syntax tree might: each operator can add a level.
fn too_deep(tokens: TokenStream, brackets: usize, outer: usize) -> Option<Span> {
    let mut operators = outer;
    let mut after_block = false;
    let mut branches = 0;
    for token in tokens {
        match &token {
            TokenTree::Group(group) if brackets == limits::BRACKETS => {
                return Some(group.span_open());
            }
            TokenTree::Group(group) => {
                if let Some(span) = too_deep(group.stream(), brackets + 1, operators) {
                    return Some(span);
                }
                after_block = group.delimiter() == proc_macro2::Delimiter::Brace;
                operators += usize::from(!after_block);
            }
            TokenTree::Punct(punct) if matches!(punct.as_char(), ';' | ',') => {
                (operators, branches) = (outer, 0)
            }
            TokenTree::Punct(_) => operators += 1,
            TokenTree::Ident(word) if after_block && word == "else" => {
                branches += 1;
                operators = outer + branches;
                after_block = false;
            }
            _ if std::mem::take(&mut after_block) => (operators, branches) = (outer, 0),
            _ => {}
        }
        if operators > limits::OPERATORS {
            return Some(token.span());
        }
    }
    None
}

/// `relative` as seen from the directory `base`, with no `.` and with `..` only at the start.
pub fn join(base: &str, relative: &str) -> String {
    let relative = relative.replace('\\', "/");
    let base = if relative.starts_with('/') { "" } else { base };
    let mut parts: Vec<&str> = Vec::new();
    for part in base.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if base.starts_with('/') || relative.starts_with('/') {
        "/"
    } else {
        ""
    };
    format!("{root}{}", parts.join("/"))
}

pub fn directory(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(directory, _)| directory)
}
