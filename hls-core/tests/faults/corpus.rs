//! The Rust functions in the project's folders, lowered.

use hls_core::front::{self, Program, Request};
use std::path::Path;

/// The names of the functions that have the attribute.
pub fn tops(text: &str) -> impl Iterator<Item = &str> {
    text.split("\n#[hls").skip(1).filter_map(|rest| {
        let (_, signature) = rest.split_once("fn ")?;
        Some(signature.split_once('(')?.0.trim_start_matches("r#"))
    })
}

/// The files of a folder as the modules of a crate, of which one is also the root.
struct Folder<'a>(&'a Path, String);

impl front::Files for Folder<'_> {
    fn read(&self, path: &str) -> Option<String> {
        match path {
            "lib.rs" => Some(self.1.clone()),
            _ => std::fs::read_to_string(self.0.join(path)).ok(),
        }
    }
}

/// Those of the files whose stem is `wanted`.
pub fn programs(folders: &[&str], wanted: impl Fn(&str) -> bool) -> Vec<Program> {
    let mut all = Vec::new();
    for folder in folders {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("..")
            .join(folder);
        let entries = folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name());
        let mut stems: Vec<String> =
            (entries.filter_map(|name| Some(name.to_str()?.strip_suffix(".rs")?.into()))).collect();
        stems.retain(|stem| stem != "mod");
        stems.sort();
        let files = Folder(
            &folder,
            stems.iter().map(|stem| format!("mod {stem};")).collect(),
        );
        for stem in stems.iter().filter(|stem| wanted(stem)) {
            let file = format!("{stem}.rs");
            let text = front::Files::read(&files, &file).unwrap();
            let lines = (1..)
                .zip(text.lines())
                .filter(|line| line.1.starts_with("#[hls"));
            for (name, (line, _)) in tops(&text).zip(lines) {
                let request = Request {
                    root: "lib.rs".into(),
                    name: name.into(),
                    place: Some((file.clone(), line)),
                    ..Request::default()
                };
                let lowered = front::lower(&files, &request);
                all.push(
                    lowered.unwrap_or_else(|failure| panic!("{name}: {:?}", failure.diagnostics)),
                );
            }
        }
    }
    all
}
