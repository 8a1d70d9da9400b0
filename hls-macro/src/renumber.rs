//! Updates the line numbers in cached text, for source that has only moved.
//!
//! The compiler writes a line only as `file:line` or, in the page, as an anchor and its label.

use std::collections::BTreeMap;

/// For each file in which something moved, the new number of each old line.
pub struct Moves<'a>(BTreeMap<&'a str, BTreeMap<&'a str, &'a str>>);

impl<'a> Moves<'a> {
    /// From pairs of old and new `file:line`. There are none if the text could not be renumbered.
    pub fn new(places: impl Iterator<Item = (&'a str, &'a String)>) -> Option<Self> {
        let mut files = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (old, new) in places {
            let ((file, old), (_, new)) = (old.rsplit_once(':')?, new.rsplit_once(':')?);
            if *files.entry(file).or_default().entry(old).or_insert(new) != new {
                return None;
            }
        }
        files.retain(|_, lines| lines.iter().any(|(old, new)| old != new));
        // Other characters are escaped, and differently in each kind of text.
        let plain = files.keys().all(|file| file.chars().all(is_in_path));
        plain.then_some(Self(files))
    }

    pub fn apply(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text, (file, lines)| {
            after_each(&text, &format!("{file}:"), |done, rest| {
                let whole = !done[..done.len() - file.len() - 1].ends_with(is_in_path);
                let (old, rest) = number(rest);
                done.extend([lines.get(old).filter(|_| whole).unwrap_or(&old), rest]);
            })
        })
    }

    /// `files` has the name of each file of the page on a line.
    pub fn apply_to_anchors(&self, html: String, files: &str) -> String {
        let moved = files.lines().enumerate();
        let moved = moved.filter_map(|(index, file)| Some((index, self.0.get(file)?)));
        let starts = moved.flat_map(|(index, lines)| {
            ["<div id=", "<a class=place href=#"].map(|tag| (format!("{tag}f{index}-"), lines))
        });
        starts.fold(html, |html, (start, lines)| {
            after_each(&html, &start, |done, rest| {
                let (old, rest) = number(rest);
                let new = lines.get(old).unwrap_or(&old);
                let label = |line| format!("<b>{line}</b>");
                done.extend([new, &*rest.replacen(&label(old), &label(new), 1)]);
            })
        })
    }
}

/// Has `change` append what follows each `mark`, up to the next one.
fn after_each(text: &str, mark: &str, change: impl Fn(&mut String, &str)) -> String {
    let mut pieces = text.split(mark);
    let mut done = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        done += mark;
        change(&mut done, piece);
    }
    done
}

fn number(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

fn is_in_path(c: char) -> bool {
    c.is_ascii_alphanumeric() || "/._-".contains(c)
}
