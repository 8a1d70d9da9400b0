//! What rustc was asked to build, read from its command line and cargo's environment.

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

/// The options of rustc whose value may be the next argument.
const WITH_VALUE: &str = "--cfg --check-cfg -L -l --crate-type --crate-name --edition --emit \
    --print -o --out-dir --explain --target -A --allow -W --warn --force-warn -D --deny -F \
    --forbid --cap-lints -C --codegen -Z --extern --sysroot --error-format --json --color \
    --diagnostic-width --remap-path-prefix --remap-path-scope --env-set";

/// One run of rustc.
#[derive(Debug, Default)]
pub struct Invocation {
    options: Vec<(String, String)>,
    /// The crate's root file, or `-` for standard input.
    pub input: Option<PathBuf>,
    /// The folder of `Cargo.toml`, or the working directory without cargo.
    pub package: PathBuf,
}

/// Whether this process only wants signatures: an editor's macro server, or rustdoc.
pub fn wants_signatures_only() -> bool {
    let program = env::current_exe().unwrap_or_default();
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    let readers = ["rustdoc", "rust-analyzer", "proc-macro", "intellij"];
    readers.iter().any(|reader| name.contains(reader))
}

impl Invocation {
    pub fn current() -> &'static Self {
        static CURRENT: LazyLock<Invocation> = LazyLock::new(|| {
            let mut arguments = Vec::new();
            for argument in env::args_os().skip(1) {
                let argument = argument.to_string_lossy();
                match argument.strip_prefix('@').map(fs::read_to_string) {
                    Some(Ok(text)) => arguments.extend(text.lines().map(String::from)),
                    _ => arguments.push(argument.into_owned()),
                }
            }
            let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
            Invocation::parse(arguments, package.unwrap_or_else(|| absolute(".")))
        });
        &CURRENT
    }

    fn parse(arguments: Vec<String>, package: PathBuf) -> Self {
        let (mut options, mut input) = (Vec::new(), None);
        let mut arguments = arguments.into_iter();
        while let Some(argument) = arguments.next() {
            if WITH_VALUE.split(' ').any(|name| name == argument) {
                options.push((argument, arguments.next().unwrap_or_default()));
            } else if argument.starts_with("--") {
                let (name, value) = argument.split_once('=').unwrap_or((&argument, ""));
                options.push((name.into(), value.into()));
            } else if argument.starts_with('-') && argument != "-" {
                let (name, value) = argument.split_at_checked(2).unwrap_or_default();
                options.push((name.into(), value.into()));
            } else {
                // The last one counts: clippy's driver is given rustc's path first.
                input = Some(argument.into());
            }
        }
        Self {
            options,
            input,
            package,
        }
    }

    fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let named = self.options.iter().filter(move |option| option.0 == name);
        named.map(|option| option.1.as_str())
    }

    fn value<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.values(name).last()
    }

    /// The `--cfg` flags.
    pub fn cfg(&self) -> Vec<(String, Option<String>)> {
        let flag = |text: &str| match text.split_once('=') {
            Some((name, value)) => {
                let value = value.trim().trim_matches('"');
                (name.trim().to_owned(), Some(value.to_owned()))
            }
            None => (text.trim().to_owned(), None),
        };
        self.values("--cfg").map(flag).collect()
    }

    /// Whether no lint can fail this build, as for a dependency.
    pub fn caps_lints(&self) -> bool {
        self.value("--cap-lints").is_some()
    }

    /// The name under which this crate knows `hls-runtime`.
    pub fn runtime_name(&self) -> &str {
        let renamed = self.values("--extern").find_map(|library| {
            let (name, path) = library.split_once('=')?;
            let file = Path::new(path).file_name()?.to_str()?;
            let name = name.rsplit(':').next()?;
            file.starts_with("libhls_runtime-").then_some(name)
        });
        renamed.unwrap_or("hls_runtime")
    }

    /// rustdoc gives a doctest's crate no name, and sets cargo's variables for the real one.
    pub fn is_doctest(&self) -> bool {
        let bundle = self.input.as_deref().and_then(Path::file_name);
        env::var_os("UNSTABLE_RUSTDOC_TEST_PATH").is_some()
            || bundle.is_some_and(|name| name.to_string_lossy().starts_with("doctest_bundle"))
    }

    pub fn crate_name(&self) -> String {
        let stem = self.input.as_deref().and_then(Path::file_stem);
        let fallback = || stem.unwrap_or_default().to_string_lossy().replace('-', "_");
        self.value("--crate-name").map_or_else(fallback, Into::into)
    }

    /// `lib`, `bin`, `example`, `test` or `bench`. A target's unit tests have its own kind.
    pub fn kind(&self) -> &'static str {
        let folder = self.value("--out-dir").map(Path::new);
        let input = absolute(self.input.as_deref().unwrap_or(Path::new(".")));
        if folder.and_then(Path::file_name) == Some(OsStr::new("examples")) {
            "example"
        } else if env::var_os("CARGO_BIN_NAME").is_some() {
            "bin"
        } else if env::var_os("CARGO_TARGET_TMPDIR").is_none() {
            "lib"
        } else if input.starts_with(self.package.join("benches")) {
            "bench"
        } else {
            "test"
        }
    }

    /// Whether this target depends on a library of its own name.
    pub fn shares_library_name(&self) -> bool {
        let name = self.crate_name();
        let mut libraries = self.values("--extern");
        libraries.any(|library| library.split('=').next() == Some(&name))
    }

    /// Such as `target/debug`.
    pub fn profile_folder(&self) -> Option<PathBuf> {
        let out = absolute(self.value("--out-dir")?);
        let marks = [".cargo-lock", ".fingerprint"];
        let is_profile = |folder: &&Path| marks.iter().any(|mark| folder.join(mark).exists());
        out.ancestors().take(5).find(is_profile).map(Into::into)
    }

    /// Cargo's target folder, or without cargo the one that rustc writes to.
    pub fn target_folder(&self) -> Option<PathBuf> {
        let Some(profile) = self.profile_folder() else {
            return self.value("--out-dir").map(absolute);
        };
        let folder = profile.parent()?;
        let triple = self.value("--target").map(|target| {
            let name = Path::new(target).file_name().unwrap_or_default();
            name.to_string_lossy().replace(".json", "")
        });
        match triple {
            Some(triple) if folder.ends_with(&triple) => folder.parent().map(Into::into),
            _ => Some(folder.into()),
        }
    }

    /// When cargo started this run. It takes any later file for a reason to build again.
    pub fn started(&self) -> Option<SystemTime> {
        let mut options = self.values("-C");
        let suffix = options.find_map(|option| option.strip_prefix("extra-filename="))?;
        let unit = format!("{}{suffix}", env::var("CARGO_PKG_NAME").ok()?);
        let folder = self.profile_folder()?.join(".fingerprint").join(unit);
        let stamp = fs::metadata(folder.join("invoked.timestamp")).ok()?;
        stamp.modified().ok()
    }

    /// Changes whenever the compiler is built again, even under the same version number.
    pub fn compiler_identity(&self) -> Option<String> {
        let mut libraries = Vec::new();
        for folder in self
            .values("-L")
            .filter_map(|it| it.strip_prefix("dependency="))
        {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                if name.contains("hls_macro-") && name.ends_with(env::consts::DLL_SUFFIX) {
                    let data = entry.metadata().ok()?;
                    libraries.push((name, data.len(), data.modified().ok()?));
                }
            }
        }
        libraries.sort();
        let version = env!("CARGO_PKG_VERSION");
        (!libraries.is_empty()).then(|| format!("{version} {libraries:?}"))
    }
}

pub fn absolute(path: impl AsRef<Path>) -> PathBuf {
    std::path::absolute(&path).unwrap_or_else(|_| path.as_ref().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_spellings_of_options() {
        let line = "/bin/rustc --crate-name demo --edition=2021 src/lib.rs --test -Copt-level=1 \
            --cfg feature=\"hw\" --cfg=fast --extern hw=/deps/libhls_runtime-12.rmeta -L /deps";
        let arguments = line.split(' ').map(String::from).collect();
        let invocation = Invocation::parse(arguments, PathBuf::new());
        assert_eq!(invocation.input, Some("src/lib.rs".into()));
        assert_eq!(invocation.crate_name(), "demo");
        assert_eq!(invocation.runtime_name(), "hw");
        let cfg = [("feature".into(), Some("hw".into())), ("fast".into(), None)];
        assert_eq!(invocation.cfg(), cfg);
    }
}
