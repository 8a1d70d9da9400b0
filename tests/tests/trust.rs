//! The trusted modules name no untrusted one.

use hls_tests::project::repository;
use regex_lite::Regex;
use std::fs;
use std::path::Path;

const UNTRUSTED: &str = "analysis|axi_lite|design|device|front|model|opt|report|rtl|schedule";

/// Each path out of the module at `depth` below the crate root that leads to untrusted code.
fn untrusted_paths(text: &str, depth: usize) -> Vec<String> {
    let root = format!(r"(crate::|\b(super::){{{depth},}})");
    let name = format!(r"(\*|({UNTRUSTED})\b|verilog::(print|\*))");
    let path = Regex::new(&format!(r"{root}(\{{([^;{{}}]*,)?\s*)?{name}")).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: Vec<&str> = code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    let code = code.join("\n");
    path.find_iter(&code)
        .map(|found| found.as_str().into())
        .collect()
}

/// Gives the number of files that it has seen.
fn visit(path: &Path, depth: usize) -> usize {
    if path.is_dir() {
        let entries = fs::read_dir(path)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        return entries
            .map(|entry| visit(&entry, depth + usize::from(!entry.ends_with("mod.rs"))))
            .sum();
    }
    let found = untrusted_paths(&fs::read_to_string(path).unwrap(), depth);
    assert!(found.is_empty(), "{} names {found:?}", path.display());
    1
}

#[test]
fn the_checker_imports_nothing_untrusted() {
    let source = repository().join("hls-core/src");
    for (module, depth) in [
        ("check", 1),
        ("ir", 1),
        ("verilog/read", 2),
        ("diagnostic.rs", 1),
        ("options.rs", 1),
    ] {
        assert!(visit(&source.join(module), depth) > 0);
    }
}

#[test]
fn an_untrusted_import_is_noticed() {
    for import in [
        "crate::opt::Log",
        "crate::{ir, rtl}",
        "super::super::device",
        "crate::verilog::print",
    ] {
        assert_eq!(
            untrusted_paths(&format!("use {import};"), 2).len(),
            1,
            "{import}"
        );
    }
    assert!(untrusted_paths("use crate::options::Calls; use super::schedule;", 2).is_empty());
}
