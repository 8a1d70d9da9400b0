//! Keeps each function's last result, under a key that holds all the source it can depend on.

use crate::built::Built;
use crate::invocation::Invocation;
use crate::output::{lock, replace};
use crate::relevant::{self, Item};
use crate::renumber::Moves;
use crate::source::Paths;
use hls_core::front::request::{Files, Request};
use rustc_hash::FxBuildHasher;
use std::fs::{self, File};
use std::hash::BuildHasher;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::SystemTime;

/// One function's entry. While it is open, other builds of that function wait for the result.
pub struct Cache<'a> {
    path: PathBuf,
    compiler: String,
    files: &'a dyn Files,
    request: &'a Request,
    _lock: File,
}

/// What an entry was made from.
struct Key {
    text: String,
    /// `file:line` of each source line in `text`. Moving code does not change the hardware.
    places: Vec<String>,
}

impl<'a> Cache<'a> {
    pub fn open(
        invocation: &Invocation,
        files: &'a dyn Files,
        request: &'a Request,
    ) -> Option<Self> {
        let (file, line) = request.place.as_ref()?;
        let declaration = format!("fn {}", request.name);
        let text = files.read(file)?;
        let above = text.lines().take((*line as usize).saturating_sub(1));
        let namesakes = above.filter(|line| line.contains(&declaration)).count();
        let crate_ = (
            &invocation.package,
            &request.root,
            invocation.profile_folder()?,
        );
        let slot = FxBuildHasher.hash_one((crate_, file, namesakes, &request.cfg));
        let folder = invocation.target_folder()?.join("hls/.cache");
        let path = folder.join(format!("{}-{slot:016x}", request.name));
        fs::create_dir_all(&folder).ok()?;
        Some(Self {
            _lock: lock(&path.with_extension("lock")).ok()?,
            compiler: invocation.compiler_identity()?,
            path,
            files,
            request,
        })
    }

    pub fn load(&self) -> Option<Built> {
        let text = fs::read_to_string(&self.path).ok()?;
        let mut parts = decode(&text)?.into_iter();
        let mut list = || Some(parts.next()?.lines().map(Into::into).collect());
        let (texts, data) = (list()?, list()?);
        let key = self.key(&Paths { texts, data })?;
        if parts.next()? != key.text {
            return None;
        }
        let moves = Moves::new(parts.next()?.lines().zip(&key.places))?;
        let mut built = Built::default();
        for field in built.fields() {
            *field = moves.apply(parts.next()?);
        }
        built.html = moves.apply_to_anchors(built.html, &built.files);
        Some(built)
    }

    /// `paths` are the files that the compiler asked for. A failure only costs a later build time.
    pub fn store(&self, paths: &Paths, built: &mut Built) {
        if let Some(key) = self.key(paths) {
            let [texts, data, places] =
                [&paths.texts, &paths.data, &key.places].map(|it| it.join("\n"));
            let fields = built.fields().map(|field| &**field);
            let parts = [&[&*texts, &*data, &*key.text, &*places], &fields[..]].concat();
            replace(&self.path, encode(&parts).as_bytes(), SystemTime::now()).ok();
        }
    }

    fn key(&self, Paths { texts: paths, data }: &Paths) -> Option<Key> {
        let (file, line) = self.request.place.as_ref()?;
        let request = Request {
            place: None,
            ..self.request.clone()
        };
        let mut key = Key {
            text: format!("{}\n{request:?}\n", self.compiler),
            places: Vec::new(),
        };
        let texts: Vec<Option<String>> = paths.iter().map(|path| self.files.read(path)).collect();
        let items = |text: &Option<String>| relevant::items(text.as_deref().unwrap_or_default());
        let items: Vec<_> = texts.iter().map(items).collect();
        let home = paths.iter().position(|path| path == file)?;
        let kept = relevant::select(&items, home, *line as usize);
        for ((path, text), kept) in paths.iter().zip(&texts).zip(kept) {
            key.text += &format!("file {path} {}\n", text.is_some());
            let lines: Vec<&str> = text.as_deref().unwrap_or_default().lines().collect();
            for number in kept.iter().flat_map(|item| with_context(item, &lines)) {
                let mark = if path == file && number == *line as usize {
                    "*"
                } else {
                    "|"
                };
                key.text.extend([mark, lines.get(number - 1)?, "\n"]);
                key.places.push(format!("{path}:{number}"));
            }
        }
        // With `line!()`, the hardware depends on where the code stands.
        if key.text.replace(' ', "").contains("line!") {
            key.text += &key.places.join(" ");
        }
        for path in data {
            let content = self.files.bytes(path);
            let content = content.map(|bytes| bytes.escape_ascii().to_string());
            key.text += &format!("data {path} {content:?}\n");
        }
        Some(key)
    }
}

/// The report shows up to three lines that touch an item with code.
fn with_context(item: &Item, lines: &[&str]) -> RangeInclusive<usize> {
    let (reach, item) = (if item.has_code { 3 } else { 0 }, &item.lines);
    let touching = |lines: &mut dyn Iterator<Item = &&str>| {
        lines
            .take(reach)
            .take_while(|line| !line.trim().is_empty())
            .count()
    };
    let before = touching(&mut lines.iter().take(item.start() - 1).rev());
    item.start() - before..=item.end() + touching(&mut lines.iter().skip(*item.end()))
}

/// A checksum, then each part after its length.
fn encode(parts: &[&str]) -> String {
    let mut body = String::new();
    for part in parts {
        body.extend([&part.len().to_string(), "\n", part]);
    }
    format!("{:016x}\n{body}", FxBuildHasher.hash_one(&body))
}

fn decode(text: &str) -> Option<Vec<&str>> {
    let (checksum, mut body) = text.split_once('\n')?;
    if checksum != format!("{:016x}", FxBuildHasher.hash_one(body)) {
        return None;
    }
    let mut parts = Vec::new();
    while let Some((length, rest)) = body.split_once('\n') {
        let (part, rest) = rest.split_at_checked(length.parse().ok()?)?;
        parts.push(part);
        body = rest;
    }
    Some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_entry_is_never_read() {
        let parts = ["module a;\nendmodule\n", "", "12\n"];
        let text = encode(&parts);
        assert_eq!(decode(&text).unwrap(), parts);
        for index in 0..text.len() {
            assert_eq!(decode(&text[..index]), None);
            let mut bytes = text.clone().into_bytes();
            bytes[index] ^= 1;
            assert_eq!(decode(str::from_utf8(&bytes).unwrap()), None);
        }
    }
}
