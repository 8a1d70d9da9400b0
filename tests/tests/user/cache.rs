//! What an edit recompiles.

use hls_tests::project::Project;
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

const SOURCE: &str = "mod helpers;

#[hls_runtime::hls]
pub fn cached_sum(a: &[u8; 40], n: usize) -> u8 {
    let mut sum = 0;
    for i in 0..n {
        sum = helpers::mix(sum, a[i]);
    }
    sum
}

#[hls_runtime::hls]
pub fn cached_flip(x: u8) -> u8 {
    x ^ 1
}
";
const HELPERS: &str = "pub fn mix(a: u8, b: u8) -> u8 {\n    a.wrapping_add(b) / b\n}\n";

/// The cache's entries for this test's two functions.
fn entries(project: &Project) -> Vec<(PathBuf, SystemTime)> {
    let files = fs::read_dir(project.output("../.cache")).unwrap().flatten();
    let ours = files.filter(|file| file.file_name().to_string_lossy().starts_with("cached_"));
    let ours = ours.filter(|file| file.path().extension().is_none());
    let dated = ours.map(|file| (file.path(), file.metadata().unwrap().modified().unwrap()));
    let mut entries: Vec<_> = dated.collect();
    entries.sort();
    entries
}

/// Builds, and gives the number of functions that were compiled anew.
fn build(project: &Project, source: &str, helpers: &str) -> usize {
    let before = entries(project);
    project.write("src/lib.rs", source);
    project.write("src/helpers.rs", helpers);
    project.run("build");
    let after = entries(project);
    after.iter().filter(|entry| !before.contains(entry)).count()
}

fn outputs(project: &Project) -> [String; 2] {
    ["cached_sum.v", "cached_sum.html"]
        .map(|file| fs::read_to_string(project.output(file)).unwrap())
}

#[test]
fn only_what_an_edit_touches_is_compiled_again() {
    let project = Project::new("cached");
    fs::create_dir_all(project.output("../.cache")).unwrap();
    fs::create_dir_all(project.output("")).unwrap();
    assert_eq!(build(&project, SOURCE, HELPERS), 2);
    let first = outputs(&project);
    assert_eq!(
        build(
            &project,
            &format!("{SOURCE}\npub fn other() {{}}\n"),
            HELPERS
        ),
        0
    );
    assert_eq!(build(&project, &SOURCE.replace("^ 1", "^ 2"), HELPERS), 1);
    assert_eq!(outputs(&project), first);
    assert_eq!(
        build(
            &project,
            &SOURCE.replace("^ 1", "^ 2"),
            &HELPERS.replace("add", "sub")
        ),
        1
    );
    assert_ne!(outputs(&project), first);
    assert_eq!(build(&project, SOURCE, HELPERS), 2);

    // Moved code gets the files of a fresh build, without one.
    let moved = [SOURCE, HELPERS].map(|text| format!("pub fn new() {{\n}}\n\n\n\n\n\n{text}"));
    assert_eq!(build(&project, &moved[0], &moved[1]), 0);
    let renumbered = outputs(&project);
    assert_ne!(renumbered, first);
    for (path, _) in entries(&project) {
        let damaged = fs::read_to_string(&path)
            .unwrap()
            .replace("ap_done", "ap_dune");
        fs::write(path, damaged).unwrap();
    }
    assert_eq!(build(&project, &moved[0], &moved[1]), 2);
    assert_eq!(outputs(&project), renumbered);
}

#[test]
fn an_included_file_is_part_of_the_key() {
    let project = Project::new("included");
    let source = "#[hls_runtime::hls]
        pub fn top(x: u8) -> u8 { x ^ include_bytes!(\"key.bin\")[0] }";
    project.write("src/lib.rs", source);
    for byte in [0xfe, 0xfd] {
        fs::write(project.path("src/key.bin"), [byte]).unwrap();
        assert!(project.run("test --lib").contains("1 passed"));
    }
}
