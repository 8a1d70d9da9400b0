//! The kinds of package, and the ways of building, that users have.

use hls_tests::project::{Project, repository};
use hls_tests::tools;
use std::fs;
use std::process::Command;

const STRICT: &str = r#"
//! A strict crate.
#![no_std]
#![forbid(unsafe_code, dead_code, unused_must_use, clippy::unwrap_used, clippy::panic)]
#![deny(warnings, missing_docs, missing_debug_implementations, missing_copy_implementations)]
#![deny(unused, unreachable_pub, rust_2018_idioms, trivial_casts, unused_results)]
#![deny(clippy::all, clippy::pedantic, clippy::nursery)]

use hls_runtime::hls;
use hls_runtime::stream::{Input, Output};

/// A command.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Adds.
    Add(i8),
    /// Clears.
    Clear,
}

/// Applies the steps.
#[hls(axi_lite)]
pub fn apply(steps: &[Step; 20], total: &mut i32) {
    for step in steps {
        *total = match *step {
            Step::Add(n) => total.wrapping_add(n.into()),
            Step::Clear => 0,
        };
    }
}

#[hls]
fn relay(rx: &mut Input<u8>, tx: &mut Output<u8>) {
    rx.for_each(|byte| tx.push(!byte));
}

/// The hardware.
pub const TEXTS: [&str; 2] = [apply_hw::VERILOG, relay_hw::REPORT];
/// An address.
pub const STEPS: u32 = apply_hw::REG_STEPS.offset;
"#;

const KERNEL: &str = "#[hls_runtime::hls]\npub fn top(x: u8) -> u8 { x ^ 0x5a }\n";

#[test]
fn strict_crates_without_std_build_in_both_editions() {
    let project = Project::new("strict");
    project.write("src/lib.rs", STRICT);
    for edition in ["2021", "2024"] {
        project.manifest(edition, &Project::dependency(""));
        assert!(project.run("test --lib").contains("2 passed"));
        project.manifest(edition, &Project::dependency(", default-features = false"));
        assert!(project.run("test --lib").contains("0 passed"));
    }
    // A second panic handler is an error if anything links `std`.
    let handler = "#[panic_handler] fn halt(_: &core::panic::PanicInfo<'_>) -> ! { loop {} }";
    project.write("src/lib.rs", &format!("{STRICT}{handler}"));
    project.run("build");
}

#[test]
#[ignore = "needs clippy"]
fn clippy_and_rustdoc_have_nothing_to_say() {
    let project = Project::new("linted");
    project.write("src/lib.rs", STRICT);
    project.run("clippy --all-targets");
    project.run("doc --no-deps");
    let page = project.target.join("doc/linted/enum.apply_hw.html");
    assert!(fs::read_to_string(page).unwrap().contains("try_simulate"));
}

#[test]
fn doctests_see_their_own_items() {
    let doctest = |fence: &str, factor: u8| {
        format!(
            "/// ```{fence}
            /// # use hls_runtime::hls;
            /// const FACTOR: u8 = {factor};
            /// fn scale(x: u8) -> u8 {{ x * FACTOR }}
            /// #[hls]
            /// fn top(x: u8) -> u8 {{ scale(x) }}
            /// assert_eq!(top_hw::simulate(1).result, {factor});
            /// ```
            "
        )
    };
    let tests = [
        doctest("", 3),
        doctest("standalone_crate", 5),
        doctest("edition2021", 7),
    ];
    let project = Project::new("doctests");
    project.write("src/lib.rs", &(tests.concat() + "pub struct Documented;"));
    let text = project.run("test --doc");
    assert_eq!(text.matches("... ok").count(), 3, "{text}");
}

#[test]
fn the_prelude_is_not_needed() {
    let project = Project::new("bare");
    let kernel = KERNEL.replace("[hls_runtime", "[::hls_runtime");
    project.write("src/lib.rs", &format!("#![no_implicit_prelude]\n{kernel}"));
    assert!(project.run("test --lib").contains("1 passed"));
}

#[test]
fn workspaces_and_renamed_dependencies_work() {
    let project = Project::new("outer");
    let renamed =
        Project::dependency(", package = \"hls-runtime\"").replacen("hls-runtime", "fpga", 1);
    project.manifest(
        "2024",
        &format!("{renamed}[workspace]\nmembers = [\"my member\"]"),
    );
    let member =
        format!("[package]\nname = \"member\"\nedition = \"2021\"\n[dependencies]\n{renamed}");
    project.write("my member/Cargo.toml", &member);
    let kernel = KERNEL.replace("hls_runtime", "fpga");
    project.write("src/lib.rs", &kernel);
    project.write(
        "my member/src/lib.rs",
        "#[path = \"../rtl/k.rs\"] pub mod kernels;",
    );
    project.write("my member/rtl/k.rs", &kernel);
    project.write("tests/same.rs", &kernel);
    project.write("my member/tests/same.rs", &kernel.replace("0x5a", "1"));
    let text = project.run("test --workspace --tests");
    assert_eq!(text.matches("top_hw_cosim ... ok").count(), 4, "{text}");
    let verilog = fs::read_to_string(project.output("../member/kernels/top.v")).unwrap();
    assert!(verilog.contains(" rtl/k.rs:"), "{verilog}");
    assert!(
        !project
            .run("build --workspace --tests")
            .contains("Compiling")
    );
}

#[test]
#[ignore = "slow: builds the compiler again"]
fn every_profile_and_target_gives_the_same_files() {
    let project = Project::new("profiles");
    project.write("src/lib.rs", STRICT);
    let outputs = ["build", "build --release --target host-tuple"].map(|build| {
        project.run(build);
        let files = ["apply.v", "apply.html"].map(|file| project.output(file));
        let texts = files
            .each_ref()
            .map(|file| fs::read_to_string(file).unwrap());
        files.iter().for_each(|file| fs::remove_file(file).unwrap());
        texts
    });
    assert_eq!(outputs[0], outputs[1]);
}

/// The packages are committed to a repository of their own, and a user depends on that.
#[test]
#[ignore = "slow: builds the compiler again; needs git"]
fn packaged_crates_work_from_a_git_url() {
    const CRATES: [&str; 4] = ["hls-sim", "hls-core", "hls-macro", "hls-runtime"];
    let project = Project::new("packaged");
    let mut package = project.cargo("package --no-verify --allow-dirty");
    tools::run(
        package
            .current_dir(repository())
            .args(CRATES.map(|name| format!("-p{name}"))),
    );
    let (unpacked, version) = (project.path("crates"), env!("CARGO_PKG_VERSION"));
    fs::create_dir(&unpacked).unwrap();
    let run = |program: &str, arguments: &[&str]| {
        tools::run(Command::new(program).current_dir(&unpacked).args(arguments))
    };
    let url = format!("file://{}", unpacked.display()).replace(' ', "%20");
    let mut manifest = format!("hls-runtime = {{ git = {url:?} }}\n[patch.crates-io]\n");
    for name in CRATES {
        let archive = project
            .target
            .join(format!("package/{name}-{version}.crate"));
        run("tar", &["xzf", archive.to_str().unwrap()]);
        manifest += &format!("{name} = {{ git = {url:?} }}\n");
    }
    run("git", &["init", "-q"]);
    run("git", &["add", "."]);
    run(
        "git",
        &[
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "commit",
            "-qm",
            "Add",
        ],
    );
    project.manifest("2024", &manifest);
    project.write("src/lib.rs", KERNEL);
    assert!(project.run("test --lib").contains("1 passed"));
    assert!(project.output("top.v").exists());
}
