//! A user's package, outside the checkout and with cargo's default profiles.

use crate::tools;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

/// The checkout's root.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A package in a temporary folder. Its path, and its target folder's, have spaces in them.
pub struct Project {
    name: String,
    folder: TempDir,
    /// All projects share one, so that the compiler is built once.
    pub target: PathBuf,
}

impl Project {
    /// A package of edition 2024 that depends on `hls-runtime` alone.
    pub fn new(name: &str) -> Self {
        let program = env::current_exe().unwrap();
        let mut folders = program.ancestors();
        let profile = folders.find(|folder| folder.join(".fingerprint").exists());
        let project = Self {
            name: name.into(),
            folder: TempDir::with_prefix("hls user ").unwrap(),
            target: profile.unwrap().with_file_name("user builds"),
        };
        // The same versions as the checkout's, which are downloaded already.
        fs::copy(repository().join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
        fs::remove_dir_all(project.output("")).ok();
        project.manifest("2024", &Self::dependency(""));
        project
    }

    /// The line that names this checkout's `hls-runtime`, with further `keys`.
    pub fn dependency(keys: &str) -> String {
        let path = repository().join("hls-runtime");
        format!("hls-runtime = {{ path = {path:?}{keys} }}\n")
    }

    /// Writes `Cargo.toml`; `rest` starts inside `[dependencies]`.
    pub fn manifest(&self, edition: &str, rest: &str) {
        let name = &self.name;
        let package = format!("[package]\nname = {name:?}\nedition = {edition:?}\n");
        self.write("Cargo.toml", &format!("{package}[dependencies]\n{rest}"));
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    /// A file in the library's folder under `target/hls`.
    pub fn output(&self, file: &str) -> PathBuf {
        self.target.join("hls").join(&self.name).join(file)
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Cargo with `arguments`, which are split at spaces.
    pub fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo
            .current_dir(self.folder.path())
            .args(arguments.split(' '));
        cargo.env("CARGO_TARGET_DIR", &self.target);
        cargo.env("CARGO_TERM_COLOR", "never");
        let names = env::vars_os().map(|variable| variable.0);
        for name in names.filter(|name| name.to_string_lossy().starts_with("HLS_")) {
            cargo.env_remove(name);
        }
        cargo
    }

    /// What cargo printed; it must succeed.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        tools::run(&mut self.cargo(arguments))
    }

    /// What cargo printed; it must fail.
    #[track_caller]
    pub fn fail(&self, arguments: &str) -> String {
        let (succeeded, text) = tools::outcome(&mut self.cargo(arguments));
        assert!(!succeeded, "`cargo {arguments}` succeeded:\n{text}");
        text
    }
}
