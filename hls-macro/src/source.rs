//! The user's source files, as the front end reads them.

use crate::doctest;
use crate::invocation::{Invocation, absolute};
use hls_core::front::request::{Files, Request};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const DOCTEST: &str = "doctest.rs";

/// The attribute and its function, as rustc handed them over.
pub struct Site {
    pub name: String,
    pub file: Option<PathBuf>,
    pub line: u32,
    pub arguments: String,
    pub item: String,
}

/// The files of one package.
pub struct Disk {
    package: PathBuf,
    /// A doctest's text, which is its crate's root.
    doctest: Option<String>,
    /// Each file is read once, so that an edit during the build cannot split key from result.
    texts: Mutex<BTreeMap<String, Option<String>>>,
    /// The same for files that are included as data.
    data: Mutex<BTreeMap<String, Option<Vec<u8>>>>,
}

/// The files that were read, or looked for.
pub struct Paths {
    pub texts: Vec<String>,
    pub data: Vec<String>,
}

impl Disk {
    /// The crate that `site` is in, and the request for its function.
    pub fn open(invocation: &Invocation, site: &Site) -> Option<(Self, Request)> {
        let input = invocation.input.as_deref()?;
        let mut disk = Self {
            package: invocation.package.clone(),
            doctest: None,
            texts: Mutex::default(),
            data: Mutex::default(),
        };
        let (root, place);
        if invocation.is_doctest() {
            let (text, line) = doctest::source(input, site);
            disk.doctest = Some(text);
            (root, place) = (DOCTEST.to_owned(), Some((DOCTEST.to_owned(), line)));
        } else {
            root = disk.name_of(input);
            place = site
                .file
                .as_ref()
                .map(|file| (disk.name_of(file), site.line));
        }
        let request = Request {
            root,
            cfg: invocation.cfg(),
            name: site.name.clone(),
            place,
            item: Some(site.item.clone()),
            arguments: Some(site.arguments.clone()),
        };
        Some((disk, request))
    }

    pub fn paths(&self) -> Paths {
        Paths {
            texts: unlock(&self.texts).keys().cloned().collect(),
            data: unlock(&self.data).keys().cloned().collect(),
        }
    }

    pub fn forget_paths(&self) {
        unlock(&self.texts).clear();
        unlock(&self.data).clear();
    }

    /// `path` from the package, with forward slashes and `..` only at its start.
    fn name_of(&self, path: &Path) -> String {
        let (path, base) = (parts(path), parts(&self.package));
        let common = path.iter().zip(&base).take_while(|(a, b)| a == b).count();
        let mut name = vec!["..".to_owned(); base.len() - common];
        name.extend_from_slice(&path[common..]);
        name.join("/")
    }
}

impl Files for Disk {
    fn name(&self, path: String) -> String {
        self.name_of(&self.package.join(path))
    }

    fn read(&self, path: &str) -> Option<String> {
        if path == DOCTEST && self.doctest.is_some() {
            return self.doctest.clone();
        }
        let read = || fs::read_to_string(self.package.join(path)).ok();
        let mut texts = unlock(&self.texts);
        texts.entry(path.into()).or_insert_with(read).clone()
    }

    fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        let read = || fs::read(self.package.join(path)).ok();
        let mut data = unlock(&self.data);
        data.entry(path.into()).or_insert_with(read).clone()
    }
}

fn unlock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn parts(path: &Path) -> Vec<String> {
    let mut parts = Vec::new();
    for component in absolute(path).components() {
        match component {
            Component::ParentDir => drop(parts.pop()),
            Component::Normal(part) => parts.push(part.to_string_lossy().into_owned()),
            _ => {}
        }
    }
    parts
}
