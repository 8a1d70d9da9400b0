//! The parts of a crate's files that can affect one function, found without resolving names.
//!
//! An item is left out only if it is a function, constant, static or type whose name occurs in
//! no item that was kept, and which holds nothing that acts at a distance (an `impl`, a macro, or
//! a call of a macro that may write an `impl`). Whatever is not understood here is kept.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

const NAMED: [&str; 6] = ["fn", "const", "static", "struct", "enum", "type"];
const QUALIFIERS: [&str; 4] = ["pub", "unsafe", "async", "extern"];

/// A run of whole lines.
pub struct Item {
    pub lines: RangeInclusive<usize>,
    /// It is more than a `use`, or the frame of a `mod` or `impl`.
    pub has_code: bool,
    /// The name without which nothing can reach it.
    name: Option<String>,
    mentions: FxHashSet<String>,
    /// The name of the macro that it is, or the new names that a `use` gives.
    defines: Vec<String>,
    /// Of an `impl` or trait: the lines of its members' attributes.
    members: Vec<usize>,
    /// The lines of its block, if items can be declared there among statements.
    body: Option<RangeInclusive<usize>>,
}

impl Item {
    /// Lines that are always kept, and that bring in nothing else.
    fn frame(lines: RangeInclusive<usize>) -> Self {
        Self {
            lines,
            has_code: false,
            name: None,
            mentions: FxHashSet::default(),
            defines: Vec::new(),
            members: Vec::new(),
            body: None,
        }
    }

    fn mentions_any(&self, words: &FxHashSet<&str>) -> bool {
        match words.len() < self.mentions.len() {
            true => words.iter().any(|&word| self.mentions.contains(word)),
            false => self.mentions.iter().any(|it| words.contains(it.as_str())),
        }
    }
}

/// Where a function is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Module,
    /// In an `impl` or a trait, where no type can stand beside it.
    Associated,
    /// In another function, where no test can.
    Local,
}

/// The home of the function whose attribute is on `line`.
pub fn home(items: &[Item], line: usize) -> Home {
    let inside = |body: &RangeInclusive<usize>| *body.start() < line && line <= *body.end();
    if items.iter().any(|item| item.members.contains(&line)) {
        Home::Associated
    } else if items
        .iter()
        .any(|item| item.body.as_ref().is_some_and(inside))
    {
        Home::Local
    } else {
        Home::Module
    }
}

/// The words that may stand for an `impl`. `None` if that could be any, since such a macro is
/// defined within another item.
fn impl_words(files: &[Arc<[Item]>]) -> Option<FxHashSet<&str>> {
    let items = || files.iter().flat_map(|items| items.iter());
    let mut leading: FxHashMap<&str, Vec<&Item>> = FxHashMap::default();
    for item in items().filter(|item| !item.defines.is_empty()) {
        for word in &item.mentions {
            leading.entry(word).or_default().push(item);
        }
    }
    let (mut words, mut pending) = (FxHashSet::default(), vec!["impl", "include", "mod"]);
    while let Some(word) = pending.pop() {
        words.insert(word);
        let definers = leading.remove(word).into_iter().flatten();
        pending.extend(definers.flat_map(|item| item.defines.iter().map(String::as_str)));
    }
    let hides = |item: &Item| item.mentions.contains("macro_rules") && item.mentions_any(&words);
    (!items().any(hides)).then_some(words)
}

/// The items of each file that the function on `line` of the `home`th file may depend on.
pub fn select(files: &[Arc<[Item]>], home: usize, line: usize) -> Vec<Vec<&Item>> {
    let mut waiting: FxHashMap<&str, Vec<(usize, &Item)>> = FxHashMap::default();
    let (mut pending, words) = (Vec::new(), impl_words(files));
    for (file, items) in files.iter().enumerate() {
        for item in items.iter() {
            let is_top = file == home && item.lines.contains(&line);
            match (&item.name, &words) {
                (Some(name), Some(words)) if !is_top && !item.mentions_any(words) => {
                    waiting.entry(name).or_default().push((file, item));
                }
                _ => pending.push((file, item)),
            }
        }
    }
    let mut kept = vec![Vec::new(); files.len()];
    while let Some((file, item)) = pending.pop() {
        kept[file].push(item);
        let reached = item
            .mentions
            .iter()
            .filter_map(|name| waiting.remove(name.as_str()));
        pending.extend(reached.flatten());
    }
    for items in &mut kept {
        items.sort_by_key(|item| (*item.lines.start(), *item.lines.end()));
    }
    kept
}

/// Splits a file. Every function of a crate asks, so the answers are kept.
pub fn items(text: &str) -> Arc<[Item]> {
    static KNOWN: Mutex<Vec<(String, Arc<[Item]>)>> = Mutex::new(Vec::new());
    let mut known = KNOWN
        .lock()
        .unwrap_or_else(|poisoned| poisoned.into_inner());
    if let Some((_, items)) = known.iter().find(|(other, _)| other == text) {
        return items.clone();
    }
    let mut items = Vec::new();
    match text.parse() {
        Ok(tokens) => split(tokens, &mut items),
        Err(_) => items.push(Item {
            has_code: true,
            mentions: text
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .map(Into::into)
                .collect(),
            ..Item::frame(1..=text.lines().count())
        }),
    }
    let items: Arc<[Item]> = items.into();
    known.push((text.into(), items.clone()));
    items
}

fn split(tokens: TokenStream, items: &mut Vec<Item>) {
    let (mut run, mut words) = (Vec::new(), Vec::new());
    let mut inner_attribute = false;
    for token in tokens {
        let ends = match &token {
            TokenTree::Ident(word) => {
                words.push(word.to_string());
                false
            }
            TokenTree::Punct(mark) => {
                inner_attribute = mark.as_char() == '!' && run.len() == 1 && words.is_empty();
                mark.as_char() == ';'
            }
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                !matches!(header(&words), [kind, ..] if matches!(&**kind, "const" | "static" | "use"))
            }
            _ => inner_attribute,
        };
        run.push(token);
        if ends {
            finish(&run, header(&words), items);
            (run, words, inner_attribute) = (Vec::new(), Vec::new(), false);
        }
    }
    finish(&run, &[], items);
}

/// An item's words from its keyword on.
fn header(mut words: &[String]) -> &[String] {
    while let [first, rest @ ..] = words {
        let is_qualifier = |word: &String| QUALIFIERS.contains(&&**word);
        let function = rest
            .first()
            .is_some_and(|next| next == "fn" || is_qualifier(next));
        if !(is_qualifier(first) || first == "const" && function) {
            break;
        }
        words = rest;
    }
    words
}

fn finish(run: &[TokenTree], header: &[String], items: &mut Vec<Item>) {
    let (Some(first), Some(last)) = (run.first(), run.last()) else {
        return;
    };
    let kind = header.first().map_or("", String::as_str);
    let (start, end) = (first.span().start().line, last.span().end().line);
    let mut item = Item::frame(start..=end);
    if let TokenTree::Group(body) = last {
        let open = body.span().start().line;
        if matches!(kind, "impl" | "trait") {
            item.members = attribute_lines(body.stream());
        }
        let inherent = kind == "impl" && !header.iter().any(|word| word == "for");
        if inherent {
            mention(run[..run.len() - 1].to_vec(), false, &mut item.mentions);
        }
        if inherent || kind == "mod" {
            item.lines = start..=open;
            items.extend([item, Item::frame(end..=end)]);
            return split(body.stream(), items);
        }
        item.body = matches!(kind, "fn" | "impl" | "trait").then_some(open..=end);
    }
    item.has_code = !matches!(kind, "" | "use" | "mod");
    match header {
        _ if kind == "mod" => {}
        _ if kind == "use" => {
            mention(run.iter().cloned(), true, &mut item.mentions);
            new_names(run.iter().cloned(), &mut item.defines);
        }
        [_, name] if kind == "macro_rules" => {
            let groups = run.iter().filter(|it| matches!(it, TokenTree::Group(_)));
            mention(groups.cloned(), false, &mut item.mentions);
            item.defines.push(plain(name));
        }
        _ => mention(run.iter().cloned(), false, &mut item.mentions),
    }
    if NAMED.contains(&kind) && !item.mentions.contains("macro_rules") {
        item.name = header[1..]
            .iter()
            .find(|word| *word != "mut")
            .map(|word| plain(word));
    }
    items.push(item);
}

fn attribute_lines(tokens: TokenStream) -> Vec<usize> {
    let marks = tokens.into_iter();
    let marks = marks.filter(|it| matches!(it, TokenTree::Punct(mark) if mark.as_char() == '#'));
    marks.map(|mark| mark.span().start().line).collect()
}

/// Collects names. Those that a `use` imports as they are don't count: whoever uses them says so.
fn mention(
    tokens: impl IntoIterator<Item = TokenTree>,
    in_use: bool,
    names: &mut FxHashSet<String>,
) {
    let mut previous = String::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) => mention(group.stream(), in_use, names),
            TokenTree::Ident(word) if !in_use => _ = names.insert(plain(&word.to_string())),
            TokenTree::Ident(word) if word == "as" => _ = names.insert(previous.clone()),
            TokenTree::Ident(word) => previous = plain(&word.to_string()),
            TokenTree::Punct(mark) if mark.as_char() == ':' => _ = names.insert(previous.clone()),
            _ => {}
        }
    }
}

/// Collects the words that follow `as`.
fn new_names(tokens: impl IntoIterator<Item = TokenTree>, names: &mut Vec<String>) {
    let mut tokens = tokens.into_iter();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => new_names(group.stream(), names),
            TokenTree::Ident(word) if word == "as" => {
                names.extend(tokens.next().map(|name| plain(&name.to_string())));
            }
            _ => {}
        }
    }
}

/// Names beyond ASCII have several spellings, so they all count as one.
fn plain(word: &str) -> String {
    let name = word.trim_start_matches("r#");
    if name.is_ascii() { name } else { "?" }.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lines that are marked, and no others, matter to the function on `line`.
    fn check(text: &str, line: usize) {
        let files = [items(text)];
        let kept = select(&files, 0, line).remove(0);
        for (index, line) in text.lines().enumerate() {
            let is_kept = kept.iter().any(|item| item.lines.contains(&(index + 1)));
            assert_eq!(is_kept, line.ends_with("// keep"), "{line}");
        }
    }

    #[test]
    fn keeps_what_the_function_can_reach() {
        let text = "\
#![no_std] // keep
use other::{unused, twice as double}; // keep
const N: S = S { n: M }; // keep
pub(crate) const M: u8 = 1; // keep
static UNUSED: u8 = 2;
struct S { n: u8 } // keep
impl S { // keep
    pub const fn get(&self) -> u8 { self.n } // keep
    fn set(&mut self) { unused() }
} // keep
impl Default for S { fn default() -> S { made() } } // keep
fn made() -> S { N } // keep
fn hidden() { impl S { fn far() {} } } // keep
mod other { // keep
    fn twice() {} // keep
    fn unused() {}
} // keep
#[hls] // keep
fn top() -> u8 { double(N.get()) } // keep
#[hls]
fn second() { top() }
use Level::*; // keep
enum Level { High } // keep";
        check(text, 18);
    }

    #[test]
    fn keeps_a_call_of_a_macro_that_may_write_an_impl() {
        let text = "\
fn top() {} // keep
macro_rules! outer { () => { inner!(); } } // keep
macro_rules! inner (() => { impl S {} }); // keep
macro_rules! harmless { () => {} } // keep
use {outer as renamed}; // keep
fn a() { renamed!(); } // keep
const B: u8 = include!(\"b.rs\"); // keep
fn c() { #[path = \"c.rs\"] mod c; } // keep
fn d() { harmless!(); }";
        check(text, 1);
        let text = "\
fn top() {} // keep
macro_rules! define { ($m:ident) => { macro_rules! $m { () => { impl S {} } } } } // keep
define!(made); // keep
fn a() { made!(); } // keep";
        check(text, 1);
    }
}
