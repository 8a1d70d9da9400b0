//! `macro_rules!` macros, and how a call is matched against their rules.

use std::cell::Cell;
use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use rustc_hash::FxHashMap;
use syn::Token;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

use super::cfg::Condition;
use super::seals::Seals;
use super::transcribe::transcribe;
use super::{Name, group, is_punct, marked_name, name};

/// Punctuation that counts as one token.
const COMPOUND: [&str; 25] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "+=", "-=", "*=", "/=", "%=",
    "^=", "&=", "|=", "<<=", ">>=", "..", "..=", "...", "<-",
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

    /// Those that were defined after `earlier`.
    pub fn since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a Rc<MacroRules>> {
        let links = std::iter::successors(self.0.as_ref(), |link| link.1.0.as_ref());
        links
            .take_while(|link| earlier.0.as_ref().is_none_or(|end| !Rc::ptr_eq(link, end)))
            .map(|link| &link.0)
    }

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Rc<MacroRules>> {
        self.since(&Self(None))
            .filter(move |rules| *rules.name == *name)
    }
}

pub(super) enum Part {
    Token(TokenTree),
    /// In a matcher, punctuation that is one token to rustc.
    Symbol(String),
    Group(Group, Vec<Part>),
    /// With its fragment specifier, in a matcher.
    Variable(Ident, Name),
    Repeat(Repeat),
}

pub(super) struct Repeat {
    pub parts: Vec<Part>,
    pub separator: Vec<TokenTree>,
    operator: char,
}

pub(super) enum Binding {
    One(Vec<TokenTree>),
    Many(Vec<Binding>),
}

pub(super) type Bindings = FxHashMap<Name, Binding>;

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
        seals: &Seals,
    ) -> Result<TokenStream, Failure> {
        let groups: Vec<Group> = (self.rules.clone().into_iter())
            .filter_map(|token| match token {
                TokenTree::Group(group) => Some(group),
                _ => None,
            })
            .collect();
        for rule in groups.chunks_exact(2) {
            let mut bindings = Bindings::default();
            let matcher = parts(rule[0].stream(), true);
            if match_all(&matcher, input.clone(), &mut bindings, seals) {
                seals.record(&matcher, &bindings);
                return transcribe(&parts(rule[1].stream(), false), &bindings, mark, budget);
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
            found.push(Part::Repeat(Repeat {
                parts: parts(inner.stream(), is_matcher),
                separator,
                operator,
            }));
        } else if let TokenTree::Group(inner) = token {
            found.push(Part::Group(
                inner.clone(),
                parts(inner.stream(), is_matcher),
            ));
        } else if is_matcher && matches!(token, TokenTree::Punct(_)) {
            let symbol = symbol(&tokens[at - 1..]);
            at += symbol.len() - 1;
            found.push(Part::Symbol(symbol));
        } else {
            found.push(Part::Token(token.clone()));
        }
    }
    found
}

/// The punctuation that makes up the first token.
fn symbol(tokens: &[TokenTree]) -> String {
    let mut text = String::new();
    for token in tokens {
        let TokenTree::Punct(punct) = token else {
            break;
        };
        let longer = format!("{text}{}", punct.as_char());
        if !text.is_empty() && !COMPOUND.contains(&&*longer) {
            break;
        }
        text = longer;
        if punct.spacing() == Spacing::Alone {
            break;
        }
    }
    text
}

/// The separator and operator at the start of `tokens`.
fn repetition(tokens: &[TokenTree]) -> (Vec<TokenTree>, char) {
    let operator = |at: usize| {
        ['*', '+', '?']
            .into_iter()
            .find(|&c| is_punct(tokens.get(at), c))
    };
    let length = match symbol(tokens).len() {
        0 | 1 => (0..4).find(|&at| operator(at).is_some()).unwrap_or(0),
        compound => compound,
    };
    let mut separator = tokens[..length].to_vec();
    if let Some(last) = separator.last_mut() {
        *last = alone(last);
    }
    (separator, operator(length).unwrap_or('*'))
}

/// The token, not joined to whatever follows it.
pub(super) fn alone(token: &TokenTree) -> TokenTree {
    let TokenTree::Punct(punct) = token else {
        return token.clone();
    };
    let mut copy = proc_macro2::Punct::new(punct.as_char(), Spacing::Alone);
    copy.set_span(punct.span());
    copy.into()
}

fn match_all(parts: &[Part], tokens: TokenStream, bindings: &mut Bindings, seals: &Seals) -> bool {
    let parser = |input: ParseStream| {
        let matched = match_parts(parts, input, bindings, seals) && input.is_empty();
        input.parse::<TokenStream>().map(|_| matched)
    };
    parser.parse2(tokens).unwrap_or(false)
}

fn match_parts(parts: &[Part], input: ParseStream, bindings: &mut Bindings, seals: &Seals) -> bool {
    for (at, part) in parts.iter().enumerate() {
        let matches = match part {
            Part::Token(token) => match_token(token, input),
            Part::Symbol(symbol) => match_symbol(symbol, input),
            Part::Group(wanted, parts) => match input.parse() {
                Ok(TokenTree::Group(found)) if found.delimiter() == wanted.delimiter() => {
                    match_all(parts, found.stream(), bindings, seals)
                }
                _ => false,
            },
            Part::Variable(variable, kind) => fragment(kind, input, seals)
                .map(|tokens| bindings.insert(marked_name(variable), Binding::One(tokens)))
                .is_some(),
            Part::Repeat(repeat) => {
                return match_repeat(repeat, &parts[at + 1..], input, bindings, seals);
            }
        };
        if !matches {
            return false;
        }
    }
    true
}

fn match_symbol(wanted: &str, input: ParseStream) -> bool {
    // A lifetime is two parts of a matcher.
    let found = match wanted {
        "'" => input.parse().ok().map(|quote| vec![quote]),
        _ => token_tree(input),
    };
    found.is_some_and(|found| symbol(&found) == wanted)
}

fn match_token(wanted: &TokenTree, input: ParseStream) -> bool {
    let is_raw = |word: &Ident| word.to_string().starts_with("r#");
    match (wanted, input.parse()) {
        (TokenTree::Ident(wanted), Ok(TokenTree::Ident(found))) => {
            name(wanted) == name(&found) && is_raw(wanted) == is_raw(&found)
        }
        (TokenTree::Literal(wanted), Ok(TokenTree::Literal(found))) => {
            wanted.to_string() == found.to_string()
        }
        _ => false,
    }
}

/// Matches a repetition and the parts after it.
fn match_repeat(
    repeat: &Repeat,
    rest: &[Part],
    input: ParseStream,
    bindings: &mut Bindings,
    seals: &Seals,
) -> bool {
    let (mut rounds, mut starts) = (Vec::new(), Vec::new());
    let separator = parts(repeat.separator.iter().cloned().collect(), true);
    let mut end = input.fork();
    while !end.is_empty() && (repeat.operator != '?' || rounds.is_empty()) {
        let (ahead, mut round) = (end.fork(), Bindings::default());
        let separated = rounds.is_empty() || match_parts(&separator, &ahead, &mut round, seals);
        if !separated
            || !match_parts(&repeat.parts, &ahead, &mut round, seals)
            || ahead.cursor() == end.cursor()
        {
            break;
        }
        starts.push(std::mem::replace(&mut end, ahead));
        rounds.push(round);
    }
    // The last rounds may have taken tokens that the rest needs. rustc allows that of no fragment.
    while !match_parts(rest, &end, bindings, seals) {
        match (starts.pop(), rest.first()) {
            (Some(start), Some(Part::Token(_) | Part::Symbol(_) | Part::Group(..))) => end = start,
            _ => return false,
        }
        rounds.pop();
    }
    input.advance_to(&end);
    for variable in variables(&repeat.parts) {
        let values = rounds
            .iter_mut()
            .filter_map(|round| round.remove(&variable));
        bindings.insert(variable.clone(), Binding::Many(values.collect()));
    }
    repeat.operator != '+' || !rounds.is_empty()
}

pub(super) fn variables(parts: &[Part]) -> Vec<Name> {
    let lists = parts.iter().map(|part| match part {
        Part::Token(_) | Part::Symbol(_) => Vec::new(),
        Part::Variable(variable, _) => vec![marked_name(variable)],
        Part::Group(_, parts) | Part::Repeat(Repeat { parts, .. }) => variables(parts),
    });
    lists.flatten().collect()
}

/// Takes one fragment.
fn fragment(kind: &str, input: ParseStream, seals: &Seals) -> Option<Vec<TokenTree>> {
    if let Some((TokenTree::Group(first), _)) = input.cursor().token_tree()
        && first.delimiter() == Delimiter::None
        && !seals.may_start(kind, &first)
    {
        return None;
    }
    let ahead = input.fork();
    let parsed = match kind {
        "tt" => return token_tree(input),
        "ident" => matches!(ahead.parse(), Ok(TokenTree::Ident(word)) if word != "_"),
        "expr_2021" if starts_new_expression(input) => false,
        "expr" | "expr_2021" => !ahead.peek(Token![let]) && ahead.parse::<syn::Expr>().is_ok(),
        "ty" => ahead.parse::<syn::Type>().is_ok(),
        "pat" => syn::Pat::parse_multi_with_leading_vert(&ahead).is_ok(),
        "pat_param" => syn::Pat::parse_single(&ahead).is_ok(),
        "literal" => ahead.parse::<syn::Lit>().is_ok(),
        "path" => ahead.parse::<syn::Path>().is_ok(),
        "block" => ahead.parse::<syn::Block>().is_ok(),
        "item" => ahead.parse::<syn::Item>().is_ok(),
        "meta" => ahead.parse::<syn::Meta>().is_ok(),
        "lifetime" => ahead.parse::<syn::Lifetime>().is_ok(),
        "vis" => !ahead.is_empty() && ahead.parse::<syn::Visibility>().is_ok(),
        "stmt" => statement(&ahead).is_ok(),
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
    Some(sealed(kind, tokens))
}

/// Whether the input starts as only edition 2024 lets an `expr` start.
fn starts_new_expression(input: ParseStream) -> bool {
    let first = input.cursor().token_tree();
    matches!(first, Some((TokenTree::Ident(word), _)) if word == "_" || word == "const")
}

/// Puts a fragment in an invisible group, so that it stays one operand, and so that a macro that it
/// is passed to sees one token that equals no other.
///
/// A block or a statement gets two, by which the transcriber knows to open it where it is used.
fn sealed(kind: &str, tokens: Vec<TokenTree>) -> Vec<TokenTree> {
    if let [only] = &tokens[..]
        && let Some(earlier) = group(Some(only), Delimiter::None)
    {
        return sealed(kind, earlier.stream().into_iter().collect());
    }
    // An empty visibility is a token too.
    let Some(span) = tokens.first().map(TokenTree::span) else {
        return vec![Group::new(Delimiter::None, TokenStream::new()).into()];
    };
    let within = |delimiter, tokens: Vec<TokenTree>| {
        let mut whole = Group::new(delimiter, tokens.into_iter().collect());
        whole.set_span(span);
        vec![whole.into()]
    };
    let has_alternatives = || tokens.iter().any(|token| is_punct(Some(token), '|'));
    let content = match kind {
        "ident" | "lifetime" => return tokens,
        "block" | "stmt" => within(Delimiter::None, tokens),
        // The parser of patterns looks through invisible groups.
        "pat" if has_alternatives() => within(Delimiter::Parenthesis, tokens),
        _ => tokens,
    };
    within(Delimiter::None, content)
}

/// A statement without its semicolon.
fn statement(input: ParseStream) -> syn::Result<()> {
    if input.fork().parse::<syn::Item>().is_ok() {
        return input.parse::<syn::Item>().map(drop);
    }
    if input.parse::<Option<Token![let]>>()?.is_none() {
        return input.parse::<syn::Expr>().map(drop);
    }
    syn::Pat::parse_single(input)?;
    if input.parse::<Option<Token![:]>>()?.is_some() {
        input.parse::<syn::Type>()?;
    }
    if input.parse::<Option<Token![=]>>()?.is_some() {
        input.parse::<syn::Expr>()?;
    }
    if input.parse::<Option<Token![else]>>()?.is_some() {
        input.parse::<syn::Block>()?;
    }
    Ok(())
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
