//! Source files, positions in them, and errors that point there.

use index_vec::IndexVec;

index_vec::define_index_type! {
    /// One of the user's source files.
    pub struct FileId = u32;
}

/// A place in the user's source. Code from the prelude has the place of the call that led there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pos {
    pub file: FileId,
    /// Counted from 1; 0 for code that has no source.
    pub line: u32,
    /// In characters, counted from 0.
    pub column: u32,
}

impl Pos {
    /// The same for all places on a line.
    pub fn line_start(self) -> Self {
        Self { column: 0, ..self }
    }
}

impl Default for Pos {
    fn default() -> Self {
        Self {
            file: FileId::from_raw(0),
            line: 0,
            column: 0,
        }
    }
}

/// A source file, without a byte-order mark and with `\n` for line ends.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// The same on every machine: relative to the package, with forward slashes.
    pub name: String,
    pub text: String,
}

/// The files that a design was compiled from.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: IndexVec<FileId, SourceFile>,
}

impl Sources {
    /// `file:line`.
    pub fn place(&self, pos: Pos) -> String {
        match self.files.get(pos.file) {
            Some(file) => format!("{}:{}", file.name, pos.line),
            None => format!("line {}", pos.line),
        }
    }
}

/// A reason why no hardware was made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub pos: Pos,
    /// The cause.
    pub message: String,
    /// What the user can do about it.
    pub remedy: String,
    /// The calls that led to `pos`, outermost first.
    pub calls: Vec<Pos>,
    /// The code is probably not valid Rust, so rustc's own message is the better one.
    pub invalid_rust: bool,
}

impl Diagnostic {
    pub fn new(pos: Pos, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            pos,
            message: message.into(),
            remedy: remedy.into(),
            calls: Vec::new(),
            invalid_rust: false,
        }
    }
}
