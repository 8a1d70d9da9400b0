//! What the front end is asked to compile, and where it gets source text.

/// The source files of the user's crate.
pub trait Files {
    /// The text at `path`, which is [`Request::root`] or was derived from it by `mod` items.
    /// It has forward slashes, and `..` only at its start. Line ends and a byte-order mark may be
    /// left as they are.
    fn read(&self, path: &str) -> Option<String>;

    /// The content of a file that `include_bytes!` or `include_str!` names, at such a path.
    fn bytes(&self, _path: &str) -> Option<Vec<u8>> {
        None
    }

    /// The one name of a path that `#[path]` or `include!` spells in some way, such as absolutely.
    fn name(&self, path: String) -> String {
        path
    }
}

/// Files held in memory, as pairs of path and text.
impl<const N: usize> Files for [(&str, &str); N] {
    fn read(&self, path: &str) -> Option<String> {
        let (_, text) = self.iter().find(|(name, _)| *name == path)?;
        Some((*text).to_owned())
    }
    fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        self.read(path).map(String::into_bytes)
    }
}

/// One function to compile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// The crate's root file, relative to the package.
    pub root: String,
    /// The `--cfg` flags, such as `("feature", Some("hw"))`.
    pub cfg: Vec<(String, Option<String>)>,
    /// The function's name.
    pub name: String,
    /// The file and line of the attribute. Without them, the function is sought in the root file.
    pub place: Option<(String, u32)>,
    /// The function as the macro received it. It must be what the file holds.
    pub item: Option<String>,
    /// The text between the attribute's parentheses. Without it, the file's is used.
    pub arguments: Option<String>,
}
