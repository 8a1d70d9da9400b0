//! Matches and transcribes `macro_rules!` macros.
//!
//! Hygiene: each identifier that a macro's body contributes gets the number of the expansion
//! appended after [`MARK`]. Only variables and labels look at marks.

use std::cell::Cell;
use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use rustc_hash::FxHashMap;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

use super::cfg::Condition;
use super::{MARK, Name, group, is_punct, marked_name, name};

/// Words that the parser must still recognise after an expansion.
const KEYWORDS: [&str; 42] = [
    "_",
    "as",
    "async",
    "await",
    "break",
    "const",
    "continue",
    "crate",
    "dyn",
    "else",
    "enum",
    "extern",
    "false",
    "fn",
    "for",
    "if",
    "impl",
    "in",
    "let",
    "loop",
    "macro_rules",
    "match",
    "mod",
    "move",
    "mut",
    "pub",
    "ref",
    "return",
    "self",
    "Self",
    "static",
    "struct",
    "super",
    "trait",
    "true",
    "type",
    "union",
    "unsafe",
    "use",
    "where",
    "while",
    "doc",
];

/// Punctuation that counts as one token.
const COMPOUND: [&str; 24] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "+=", "-=", "*=", "/=", "%=",
    "^=", "&=", "|=", "<<=", ">>=", "..", "..=", "...",
];

pub struct MacroRules {
    pub name: Name,
    pub rules: TokenStream,
    pub conditions: Vec<Condition>,
    /// How many variables the enclosing function had declared before the macro.
    pub variables_before: Cell<usize>,
}

/// The macros in textual scope, latest first.
#[derive(Clone, Default)]
pub struct Macros(Option<Rc<(Rc<MacroRules>, Macros)>>);

impl Macros {
    pub fn with(&self, rules: Rc<MacroRules>) -> Self {
        Self(Some(Rc::new((rules, self.clone()))))
    }

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Rc<MacroRules>> {
        let links = std::iter::successors(self.0.as_ref(), |link| link.1.0.as_ref());
        links
            .map(|link| &link.0)
            .filter(move |rules| *rules.name == *name)
    }
}

enum Part {
    Token(TokenTree),
    Group(Group, Vec<Part>),
    /// With its fragment specifier, in a matcher.
    Variable(Ident, Name),
    Repeat {
        parts: Vec<Part>,
        separator: Vec<TokenTree>,
        operator: char,
    },
}

enum Binding {
    One(Vec<TokenTree>),
    Many(Vec<Binding>),
}

type Bindings = FxHashMap<Name, Binding>;

/// Why there is no expansion.
pub enum Failure {
    NoMatch,
    TooLarge,
}

impl MacroRules {
    /// Takes the number of tokens written from `budget`.
    pub fn expand(
        &self,
        input: &TokenStream,
        mark: usize,
        budget: &Cell<usize>,
    ) -> Result<TokenStream, Failure> {
        let groups: Vec<Group> = (self.rules.clone().into_iter())
            .filter_map(|token| {
                if let TokenTree::Group(group) = token {
                    Some(group)
                } else {
                    None
                }
            })
            .collect();
        for rule in groups.chunks_exact(2) {
            let mut bindings = Bindings::default();
            if match_all(&parts(rule[0].stream(), true), input.clone(), &mut bindings) {
                let mut transcriber = Transcriber {
                    bindings: &bindings,
                    indices: Vec::new(),
                    mark,
                    budget,
                };
                let mut output = Vec::new();
                transcriber.write(&parts(rule[1].stream(), false), &mut output)?;
                return Ok(output.into_iter().collect());
            }
        }
        Err(Failure::NoMatch)
    }
}

fn parts(tokens: TokenStream, is_matcher: bool) -> Vec<Part> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        at += 1;
        let dollar = is_punct(Some(token), '$');
        if dollar && let Some(TokenTree::Ident(variable)) = tokens.get(at) {
            let kind = match tokens.get(at + 2) {
                Some(TokenTree::Ident(kind)) if is_matcher => name(kind),
                _ => "".into(),
            };
            at += if is_matcher { 3 } else { 1 };
            found.push(Part::Variable(variable.clone(), kind));
        } else if dollar && let Some(inner) = group(tokens.get(at), Delimiter::Parenthesis) {
            let (separator, operator) = repetition(&tokens[at + 1..]);
            at += separator.len() + 2;
            found.push(Part::Repeat {
                parts: parts(inner.stream(), is_matcher),
                separator,
                operator,
            });
        } else if let TokenTree::Group(inner) = token {
            found.push(Part::Group(
                inner.clone(),
                parts(inner.stream(), is_matcher),
            ));
        } else {
            found.push(Part::Token(token.clone()));
        }
    }
    found
}

/// The separator and operator at the start of `tokens`.
fn repetition(tokens: &[TokenTree]) -> (Vec<TokenTree>, char) {
    let operator = |at: usize| {
        ['*', '+', '?']
            .into_iter()
            .find(|&c| is_punct(tokens.get(at), c))
    };
    let length = (0..4).find(|&at| operator(at).is_some()).unwrap_or(0);
    let mut separator = tokens[..length].to_vec();
    if let Some(last) = separator.last_mut() {
        *last = alone(last);
    }
    (separator, operator(length).unwrap_or('*'))
}

/// The token, not joined to whatever follows it.
fn alone(token: &TokenTree) -> TokenTree {
    let TokenTree::Punct(punct) = token else {
        return token.clone();
    };
    let mut copy = proc_macro2::Punct::new(punct.as_char(), Spacing::Alone);
    copy.set_span(punct.span());
    copy.into()
}

fn match_all(parts: &[Part], tokens: TokenStream, bindings: &mut Bindings) -> bool {
    let parser = |input: ParseStream| {
        let matched = match_parts(parts, input, bindings) && input.is_empty();
        input.parse::<TokenStream>().map(|_| matched)
    };
    parser.parse2(tokens).unwrap_or(false)
}

fn match_parts(parts: &[Part], input: ParseStream, bindings: &mut Bindings) -> bool {
    parts.iter().all(|part| match part {
        Part::Token(token) => match_token(token, input),
        Part::Group(wanted, parts) => match input.parse() {
            Ok(TokenTree::Group(found)) if found.delimiter() == wanted.delimiter() => {
                match_all(parts, found.stream(), bindings)
            }
            _ => false,
        },
        Part::Variable(variable, kind) => fragment(kind, input)
            .map(|tokens| bindings.insert(marked_name(variable), Binding::One(tokens)))
            .is_some(),
        Part::Repeat {
            parts,
            separator,
            operator,
        } => match_repeat(parts, separator, *operator, input, bindings),
    })
}

fn match_token(wanted: &TokenTree, input: ParseStream) -> bool {
    match (wanted, input.parse()) {
        (TokenTree::Ident(wanted), Ok(TokenTree::Ident(found))) => name(wanted) == name(&found),
        (TokenTree::Punct(wanted), Ok(TokenTree::Punct(found))) => {
            let joined = |next: char| COMPOUND.contains(&&*format!("{}{next}", found.as_char()));
            let continues = found.spacing() == Spacing::Joint
                && input
                    .cursor()
                    .punct()
                    .is_some_and(|(next, _)| joined(next.as_char()));
            wanted.as_char() == found.as_char()
                && (wanted.spacing() == Spacing::Joint || !continues)
        }
        (TokenTree::Literal(wanted), Ok(TokenTree::Literal(found))) => {
            wanted.to_string() == found.to_string()
        }
        _ => false,
    }
}

fn match_repeat(
    parts: &[Part],
    separator: &[TokenTree],
    operator: char,
    input: ParseStream,
    bindings: &mut Bindings,
) -> bool {
    let mut rounds = Vec::new();
    while !input.is_empty() && (operator != '?' || rounds.is_empty()) {
        let ahead = input.fork();
        let mut round = Bindings::default();
        let separated =
            rounds.is_empty() || separator.iter().all(|token| match_token(token, &ahead));
        if !separated || !match_parts(parts, &ahead, &mut round) || ahead.cursor() == input.cursor()
        {
            break;
        }
        input.advance_to(&ahead);
        rounds.push(round);
    }
    for variable in variables(parts) {
        let values = rounds
            .iter_mut()
            .filter_map(|round| round.remove(&variable));
        bindings.insert(variable.clone(), Binding::Many(values.collect()));
    }
    operator != '+' || !rounds.is_empty()
}

fn variables(parts: &[Part]) -> Vec<Name> {
    let lists = parts.iter().map(|part| match part {
        Part::Token(_) => Vec::new(),
        Part::Variable(variable, _) => vec![marked_name(variable)],
        Part::Group(_, parts) | Part::Repeat { parts, .. } => variables(parts),
    });
    lists.flatten().collect()
}

/// Takes one fragment. Those that must stay one operand are put in an invisible group.
fn fragment(kind: &str, input: ParseStream) -> Option<Vec<TokenTree>> {
    let ahead = input.fork();
    let parsed = match kind {
        "tt" => return token_tree(input),
        "ident" => matches!(ahead.parse(), Ok(TokenTree::Ident(word)) if word != "_"),
        "expr" | "expr_2021" => !ahead.peek(syn::Token![let]) && ahead.parse::<syn::Expr>().is_ok(),
        "ty" => ahead.parse::<syn::Type>().is_ok(),
        "pat" => syn::Pat::parse_multi_with_leading_vert(&ahead).is_ok(),
        "pat_param" => syn::Pat::parse_single(&ahead).is_ok(),
        "literal" => ahead.parse::<syn::Lit>().is_ok(),
        "path" => ahead.parse::<syn::Path>().is_ok(),
        "block" => ahead.parse::<syn::Block>().is_ok(),
        "item" => ahead.parse::<syn::Item>().is_ok(),
        "meta" => ahead.parse::<syn::Meta>().is_ok(),
        "lifetime" => ahead.parse::<syn::Lifetime>().is_ok(),
        "vis" => ahead.parse::<syn::Visibility>().is_ok(),
        "stmt" => statement(&ahead),
        _ => false,
    };
    if !parsed {
        return None;
    }
    let mut tokens = Vec::new();
    while input.cursor() < ahead.cursor() {
        tokens.push(input.parse::<TokenTree>().ok()?);
    }
    if input.cursor() != ahead.cursor() {
        return None;
    }
    if let Some(last) = tokens.last_mut() {
        *last = alone(last);
    }
    if tokens.len() > 1 && matches!(kind, "expr" | "expr_2021" | "ty" | "literal") {
        let span = tokens[0].span();
        let mut whole = Group::new(Delimiter::None, tokens.into_iter().collect());
        whole.set_span(span);
        return Some(vec![whole.into()]);
    }
    Some(tokens)
}

/// A statement without its semicolon.
fn statement(input: ParseStream) -> bool {
    if !input.peek(syn::Token![let]) {
        return input.fork().parse::<syn::Item>().is_ok() && input.parse::<syn::Item>().is_ok()
            || input.parse::<syn::Expr>().is_ok();
    }
    while !input.is_empty() && !input.peek(syn::Token![;]) && input.parse::<TokenTree>().is_ok() {}
    true
}

fn token_tree(input: ParseStream) -> Option<Vec<TokenTree>> {
    let mut tokens = vec![input.parse::<TokenTree>().ok()?];
    let mut text = String::new();
    while let Some(TokenTree::Punct(last)) = tokens.last() {
        text.push(last.as_char());
        let next = input
            .cursor()
            .punct()
            .map(|(next, _)| format!("{text}{}", next.as_char()));
        let compound =
            last.spacing() == Spacing::Joint && next.is_some_and(|next| COMPOUND.contains(&&*next));
        if !compound && text != "'" {
            break;
        }
        tokens.push(input.parse().ok()?);
    }
    let last = tokens.last_mut()?;
    *last = alone(last);
    Some(tokens)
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
                Part::Group(original, parts) => {
                    let mut inner = Vec::new();
                    self.write(parts, &mut inner)?;
                    let mut group = Group::new(original.delimiter(), inner.into_iter().collect());
                    group.set_span(original.span());
                    output.push(group.into());
                }
                Part::Variable(variable, _) => self.variable(variable, output)?,
                Part::Repeat {
                    parts, separator, ..
                } => self.repeat(parts, separator, output)?,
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

    fn repeat(
        &mut self,
        parts: &[Part],
        separator: &[TokenTree],
        output: &mut Vec<TokenTree>,
    ) -> Result<(), Failure> {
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
        if KEYWORDS.iter().any(|keyword| word == keyword) {
            return word.clone();
        }
        Ident::new(
            &format!("{}{MARK}{}", marked_name(word), self.mark),
            word.span(),
        )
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
