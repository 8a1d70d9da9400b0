//! A macro also sees code that is half written. That must give an error, never a panic.

use crate::{CASES, lower, request};

/// Enough of the text before a case to hold its helpers.
const REACH: usize = 1200;

/// The source with one word or sign near the function `name` replaced by another, or removed.
fn mutant(source: &str, name: &str, random: &mut fastrand::Rng) -> String {
    let function = source.find(&format!("pub fn {name}(")).unwrap();
    let end = function + source[function..].find("\n}").unwrap();
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = source[at..end].chars().next() {
        let word = source[at..].find(|c| !is_word(c)).unwrap();
        let next = at + word.max(first.len_utf8());
        if at + REACH > function && !" \n()[]{}".contains(first) {
            tokens.push(at..next);
        }
        at = next;
    }
    let old = random.choice(&tokens).unwrap().clone();
    tokens.retain(|new| {
        source[new.clone()].starts_with(is_word) == source[old.clone()].starts_with(is_word)
    });
    let new = if random.u8(..8) == 0 {
        ""
    } else {
        &source[random.choice(tokens).unwrap()]
    };
    [&source[..old.start], new, &source[old.end..]].concat()
}

/// `HLS_CASES` sets their number.
#[test]
fn damaged_programs_never_panic() {
    let count = std::env::var("HLS_CASES").map_or(300, |count| count.parse().unwrap());
    let mut refused = 0;
    let panics = (0..count).filter(|&seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let (source, name) = random.choice(CASES).unwrap();
        let source = mutant(source, name, &mut random);
        let outcome =
            std::panic::catch_unwind(|| lower(&[("src/lib.rs", &*source)], &request(name)));
        refused +=
            u64::from(matches!(&outcome, Ok(Err(failure)) if !failure.diagnostics.is_empty()));
        outcome.is_err()
    });
    assert_eq!(panics.collect::<Vec<u64>>(), [0; 0]);
    assert!(refused > count / 3, "only {refused} were refused");
}
