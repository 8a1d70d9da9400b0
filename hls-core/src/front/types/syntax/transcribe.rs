//! Writes out the body of a `macro_rules!` rule that has matched.
//!
//! Hygiene: each identifier that a macro's body contributes gets the number of the expansion
//! appended after [`MARK`]. Only variables and labels look at marks.

use std::cell::Cell;

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};

use super::macro_rules::{Binding, Bindings, Failure, Part, Repeat, alone, variables};
use super::{MARK, group, is_punct, marked_name};

/// Words that the parser must still recognise after an expansion.
#[rustfmt::skip]
const KEYWORDS: [&str; 42] = [
    "_", "as", "async", "await", "break", "const", "continue", "crate", "doc", "dyn", "else",
    "enum", "extern", "false", "fn", "for", "if", "impl", "in", "let", "loop", "macro_rules",
    "match", "mod", "move", "mut", "pub", "ref", "return", "self", "Self", "static", "struct",
    "super", "trait", "true", "type", "union", "unsafe", "use", "where", "while",
];

/// Takes the number of tokens written from `budget`.
pub(super) fn transcribe(
    body: &[Part],
    bindings: &Bindings,
    mark: usize,
    budget: &Cell<usize>,
) -> Result<TokenStream, Failure> {
    let mut transcriber = Transcriber {
        bindings,
        indices: Vec::new(),
        mark,
        budget,
    };
    let mut output = Vec::new();
    transcriber.write(body, &mut output)?;
    Ok(as_statements(output))
}

/// Opens each block and statement, and each expression such as `if a { b }` that is a statement
/// without a semicolon. In an invisible group, the parser would ask for one.
fn as_statements(tokens: Vec<TokenTree>) -> TokenStream {
    let mut output: Vec<TokenTree> = Vec::new();
    let is_block = |token: Option<&TokenTree>| group(token, Delimiter::Brace).is_some();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let Some(fragment) = group(Some(&token), Delimiter::None) else {
            output.push(token);
            continue;
        };
        let content: Vec<TokenTree> = fragment.stream().into_iter().collect();
        let last = output.last();
        let stands_alone = (last.is_none() || is_punct(last, ';') || is_block(last))
            && tokens.peek().is_some_and(starts_statement);
        match group(content.first(), Delimiter::None) {
            Some(statement) if content.len() == 1 => output.extend(statement.stream()),
            _ if stands_alone && is_block(content.last()) => output.extend(content),
            _ => output.push(token),
        }
    }
    output.into_iter().collect()
}

/// Whether the token can't go on with the expression before it.
fn starts_statement(token: &TokenTree) -> bool {
    match token {
        TokenTree::Ident(word) => word != "as",
        TokenTree::Group(it) => matches!(it.delimiter(), Delimiter::Brace | Delimiter::None),
        TokenTree::Literal(_) => true,
        TokenTree::Punct(_) => false,
    }
}

struct Transcriber<'a> {
    bindings: &'a Bindings,
    /// The round of each enclosing repetition.
    indices: Vec<usize>,
    mark: usize,
    budget: &'a Cell<usize>,
}

impl<'a> Transcriber<'a> {
    fn binding(&self, variable: &str) -> Option<&'a Binding> {
        self.indices.iter().try_fold(
            self.bindings.get(variable)?,
            |binding, &index| match binding {
                Binding::Many(rounds) => rounds.get(index),
                Binding::One(_) => Some(binding),
            },
        )
    }

    fn spend(&self, tokens: usize) -> Result<(), Failure> {
        let left = self.budget.get().checked_sub(tokens);
        self.budget.set(left.unwrap_or(0));
        left.map(drop).ok_or(Failure::TooLarge)
    }

    fn write(&mut self, parts: &[Part], output: &mut Vec<TokenTree>) -> Result<(), Failure> {
        self.spend(parts.len())?;
        for part in parts {
            match part {
                Part::Token(TokenTree::Ident(word)) => output.push(self.marked(word).into()),
                Part::Token(token) => output.push(token.clone()),
                Part::Symbol(_) => unreachable!("only a matcher has symbols"),
                Part::Group(original, parts) => {
                    let mut inner = Vec::new();
                    self.write(parts, &mut inner)?;
                    let inner = match original.delimiter() {
                        Delimiter::Brace => as_statements(inner),
                        _ => inner.into_iter().collect(),
                    };
                    let mut group = Group::new(original.delimiter(), inner);
                    group.set_span(original.span());
                    output.push(group.into());
                }
                Part::Variable(variable, _) => self.variable(variable, output)?,
                Part::Repeat(repeat) => self.repeat(repeat, output)?,
            }
        }
        Ok(())
    }

    fn variable(&self, variable: &Ident, output: &mut Vec<TokenTree>) -> Result<(), Failure> {
        if !is_punct(output.last(), '\'')
            && let Some(last) = output.last_mut()
        {
            *last = alone(last);
        }
        match self.binding(&marked_name(variable)) {
            Some(Binding::One(tokens)) => {
                self.spend(tokens.iter().map(size).sum())?;
                output.extend_from_slice(tokens);
            }
            Some(Binding::Many(_)) => return Err(Failure::NoMatch),
            None if variable == "crate" => output.push(variable.clone().into()),
            // It belongs to a macro that this one defines.
            None => output.extend([
                proc_macro2::Punct::new('$', Spacing::Alone).into(),
                TokenTree::from(variable.clone()),
            ]),
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &Repeat, output: &mut Vec<TokenTree>) -> Result<(), Failure> {
        let Repeat {
            parts, separator, ..
        } = repeat;
        let rounds = variables(parts)
            .iter()
            .find_map(|variable| match self.binding(variable) {
                Some(Binding::Many(rounds)) => Some(rounds.len()),
                _ => None,
            });
        for round in 0..rounds.ok_or(Failure::NoMatch)? {
            if round > 0 {
                output.extend_from_slice(separator);
            }
            self.indices.push(round);
            self.write(parts, output)?;
            self.indices.pop();
        }
        Ok(())
    }

    fn marked(&self, word: &Ident) -> Ident {
        let text = word.to_string();
        if KEYWORDS.contains(&text.as_str()) {
            return word.clone();
        }
        let marked = format!("{}{MARK}{}", marked_name(word), self.mark);
        match text.starts_with("r#") {
            true => Ident::new_raw(&marked, word.span()),
            false => Ident::new(&marked, word.span()),
        }
    }
}

fn size(token: &TokenTree) -> usize {
    match token {
        TokenTree::Group(group) => {
            1 + group
                .stream()
                .into_iter()
                .map(|token| size(&token))
                .sum::<usize>()
        }
        _ => 1,
    }
}
