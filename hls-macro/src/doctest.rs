//! Recovers a doctest's text. rustdoc pipes some doctests to rustc, so no file holds them.

use crate::source::Site;
use std::env;
use std::fs;
use std::path::Path;

/// The text of the doctest that `site` is in, and the attribute's line there.
pub fn source(input: &Path, site: &Site) -> (String, u32) {
    if let Ok(bundle) = fs::read_to_string(input) {
        return (bundle, site.line);
    }
    let alone = || format!("#[hls({})] {}", site.arguments, site.item);
    let code = find(site).unwrap_or_else(alone);
    let start = code.lines().position(|line| declares(line, &site.name));
    let above: Vec<&str> = code.lines().take(start.unwrap_or(0) + 1).collect();
    let attribute = above
        .iter()
        .rposition(|line| line.contains("#[") && line.contains("hls"));
    let line = attribute.unwrap_or(0) as u32 + 1;
    if code.lines().any(|line| declares(line, "main")) {
        (code, line)
    } else {
        (format!("fn main() {{ {code}\n}}"), line)
    }
}

/// The block that rustdoc names, or else the only one with this function in an included page.
fn find(site: &Site) -> Option<String> {
    let path = env::var_os("UNSTABLE_RUSTDOC_TEST_PATH")?;
    let text = fs::read_to_string(&path).ok()?;
    let line: i64 = env::var("UNSTABLE_RUSTDOC_TEST_LINE").ok()?.parse().ok()?;
    let has_function =
        |(_, code): &(usize, String)| code.lines().any(|it| declares(it, &site.name));
    let mut found: Vec<_> = blocks(&text).into_iter().filter(has_function).collect();
    if found.is_empty() {
        for after in text.split("include_str!(\"").skip(1) {
            let page = Path::new(&path).with_file_name(after.split('"').next()?);
            let text = fs::read_to_string(page).unwrap_or_default();
            found.extend(blocks(&text).into_iter().filter(has_function));
        }
        found.dedup_by(|a, b| a.1 == b.1);
        return (found.len() == 1).then(|| found.remove(0).1);
    }
    // rustdoc's line is the fence's, less the lines of its own prologue.
    let after = found.into_iter().find(|(fence, _)| *fence as i64 >= line);
    after.map(|(_, code)| code)
}

fn declares(line: &str, name: &str) -> bool {
    let words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.windows(2).any(|pair| pair == ["fn", name])
}

/// Each fenced block with the line of its fence, without comment marks and the `#` of hidden lines.
fn blocks(text: &str) -> Vec<(usize, String)> {
    let (mut all, mut open) = (Vec::new(), None::<(usize, String)>);
    for (index, line) in text.lines().enumerate() {
        let line = line.trim_start();
        let marked = line.strip_prefix("///").or(line.strip_prefix("//!"));
        let line = marked.unwrap_or(line).trim_start();
        if line.starts_with("```") || line.starts_with("~~~") {
            match open.take() {
                Some(block) => all.push(block),
                None => open = Some((index + 1, String::new())),
            }
        } else if let Some((_, code)) = &mut open {
            let hidden = line.strip_prefix("# ").or((line == "#").then_some(""));
            code.extend([hidden.unwrap_or(line), "\n"]);
        }
    }
    all
}
