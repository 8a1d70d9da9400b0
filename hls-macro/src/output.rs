//! The files under `target/hls`.

use crate::built::Built;
use crate::invocation::{Invocation, absolute};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, process};

/// The folder of one crate.
pub struct Output {
    root: PathBuf,
    folder: PathBuf,
    /// A moment before this build began.
    date: SystemTime,
}

impl Output {
    /// Doctests, and runs of rustc that name no folder, write nothing.
    pub fn open(invocation: &Invocation) -> Result<Option<Self>, String> {
        let chosen = env::var_os("HLS_OUT_DIR").filter(|folder| !folder.is_empty());
        let default = || Some(invocation.target_folder()?.join("hls"));
        let root = chosen.map(absolute).or_else(default);
        let Some(root) = root.filter(|_| !invocation.is_doctest()) else {
            return Ok(None);
        };
        let started = invocation.started().unwrap_or_else(SystemTime::now);
        Ok(Some(Self {
            folder: claim(&root, invocation).map_err(|error| explain(&root, &error))?,
            root,
            date: started - Duration::from_millis(1),
        }))
    }

    /// Brings the function's files up to date, and gives their folder.
    pub fn write(&self, name: &str, built: &Built) -> Result<PathBuf, String> {
        let folder = self.folder.join(&built.path);
        let write = || {
            fs::create_dir_all(&folder)?;
            let _lock = lock(&self.root.join(".lock"))?;
            if self.refresh(&folder.join(format!("{name}.v")), &built.verilog)? {
                remove(&folder.join(format!("{name}_tb.v")))?;
            }
            self.refresh(&folder.join(format!("{name}.html")), &built.html)
        };
        write().map_err(|error| explain(&folder, &error))?;
        Ok(folder)
    }

    /// Removes what an earlier build wrote for a function in the module `path`.
    pub fn withdraw(&self, name: &str, path: &[String]) -> Result<(), String> {
        let folder = self.folder.join(path.join("/"));
        let mut files = [".v", ".html", "_tb.v"].into_iter();
        let removed = files.try_for_each(|end| remove(&folder.join(format!("{name}{end}"))));
        removed.map_err(|error| explain(&folder, &error))
    }

    /// Whether the file changed. Either way it ends up older than this build, or cargo would
    /// take it for an edit.
    fn refresh(&self, path: &Path, text: &str) -> io::Result<bool> {
        let changed = !fs::read(path).is_ok_and(|old| old == text.as_bytes());
        if changed || fs::metadata(path)?.modified()? > self.date {
            replace(path, text.as_bytes(), self.date)?;
        }
        Ok(changed)
    }
}

/// The crate's folder. Each remembers whose it is, so that namesakes get different ones.
fn claim(root: &Path, invocation: &Invocation) -> io::Result<PathBuf> {
    let (mut name, kind) = (invocation.crate_name(), invocation.kind());
    if invocation.shares_library_name() {
        name = format!("{name}-{kind}");
    }
    let source = absolute(invocation.input.as_deref().unwrap_or(Path::new(".")));
    let source = source.to_string_lossy();
    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    fs::create_dir_all(root.join(".owners"))?;
    let _lock = lock(&root.join(".lock"))?;
    let mut candidate = name.clone();
    for attempt in 1.. {
        let record = root.join(".owners").join(&candidate);
        match fs::read_to_string(&record) {
            Ok(owner) if owner == source => break,
            Ok(owner) if Path::new(&owner).exists() => {}
            _ => return fs::write(record, &*source).map(|()| root.join(candidate)),
        }
        candidate = match attempt {
            1 => format!("{name}-{package}-{kind}"),
            _ => format!("{name}-{package}-{kind}-{attempt}"),
        };
    }
    Ok(root.join(candidate))
}

/// Waits for other builds, and keeps them waiting until the result is dropped.
pub fn lock(path: &Path) -> io::Result<File> {
    let file = File::options().create(true).append(true).open(path)?;
    // Some network file systems have no locks; files are still replaced whole.
    file.lock().ok();
    Ok(file)
}

/// No reader ever sees part of the file.
pub fn replace(path: &Path, bytes: &[u8], date: SystemTime) -> io::Result<()> {
    let partial = path.with_extension(format!("{}.tmp", process::id()));
    let write = || {
        let mut file = File::create(&partial)?;
        file.write_all(bytes)?;
        file.set_modified(date)?;
        drop(file);
        fs::rename(&partial, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&partial)))
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

fn explain(folder: &Path, error: &io::Error) -> String {
    format!(
        "cannot write the Verilog to {}: {error}\n\
         help: make that folder writable, or name another in HLS_OUT_DIR",
        folder.display()
    )
}
