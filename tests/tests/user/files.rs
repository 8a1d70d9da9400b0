//! The files under `target/hls`.

use hls_tests::project::Project;
use hls_tests::tools;
use std::fs;

const KERNEL: &str = "#[hls_runtime::hls]\npub fn top(x: u8) -> u8 { x ^ 0x5a }\n";

fn is_fresh(project: &Project, arguments: &str) -> bool {
    !project.run(arguments).contains("Compiling")
}

#[test]
fn a_lost_file_comes_back_and_a_second_build_does_nothing() {
    let project = Project::new("restored");
    project.write("src/lib.rs", &format!("pub mod inner {{ {KERNEL} }}"));
    project.run("build --all-targets");
    assert!(is_fresh(&project, "build --all-targets"));
    for file in ["inner/top.v", "inner/top.html"].map(|file| project.output(file)) {
        let text = fs::read_to_string(&file).unwrap();
        fs::remove_file(&file).unwrap();
        project.run("build");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
        fs::write(&file, "overwritten").unwrap();
        project.run("build");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
        assert!(is_fresh(&project, "build"));
    }
}

#[test]
fn the_file_follows_the_features() {
    let project = Project::new("features");
    project.manifest("2024", &(Project::dependency("") + "[features]\nwide = []"));
    let source = "#[cfg(feature = \"wide\")] type Word = u16;
        #[cfg(not(feature = \"wide\"))] type Word = u8;
        #[hls_runtime::hls]
        pub fn top(x: Word) -> Word { !x }";
    project.write("src/lib.rs", source);
    for (build, port) in [("build", "[7:0] x"), ("build --features wide", "[15:0] x")].repeat(2) {
        project.run(build);
        let verilog = fs::read_to_string(project.output("top.v")).unwrap();
        assert!(verilog.contains(port), "{build}: {verilog}");
        assert!(is_fresh(&project, build));
    }
}

#[test]
fn a_refused_function_leaves_no_verilog() {
    let project = Project::new("withdrawn");
    let refused = [
        KERNEL.replace("x ^", "*Box::new(x) ^"),
        KERNEL.replace("::hls]", "::hls(voltage = 3)]"),
        KERNEL.replace("top(", "top<T>("),
        KERNEL.replace("0x5a", "true"),
    ];
    for source in refused {
        project.write("src/lib.rs", &format!("pub mod inner {{ {KERNEL} }}"));
        project.run("build");
        assert!(project.output("inner/top.v").exists());
        project.write("src/lib.rs", &format!("pub mod inner {{ {source} }}"));
        project.fail("build");
        let left = fs::read_dir(project.output("inner")).unwrap().count();
        assert_eq!(left, 0, "{source}");
    }
}

#[test]
fn namesakes_do_not_overwrite_each_other() {
    let project = Project::new("namesakes");
    let kernel = |bits: u32| KERNEL.replace("u8", &format!("u{bits}"));
    let modules = format!(
        "{}pub mod a {{\n{}}}\npub fn f() {{\n{}}}",
        kernel(8),
        kernel(16),
        kernel(32)
    );
    project.write("src/lib.rs", &modules);
    project.write("src/main.rs", &(kernel(64) + "fn main() {}"));
    project.write("tests/namesakes.rs", &kernel(128));
    project.run("build --all-targets");
    let files = [
        ("top.v", 8),
        ("a/top.v", 16),
        ("f/top.v", 32),
        ("../namesakes-bin/top.v", 64),
        ("../namesakes-test/top.v", 128),
    ];
    for (file, bits) in files {
        let verilog = fs::read_to_string(project.output(file)).unwrap();
        assert!(verilog.contains(&format!("[{}:0] x", bits - 1)), "{file}");
    }
    assert!(is_fresh(&project, "build --all-targets"));
}

#[test]
fn the_folder_can_be_chosen_and_must_be_writable() {
    let project = Project::new("chosen");
    project.write("src/lib.rs", KERNEL);
    project.run("build");
    tools::run(
        project
            .cargo("build")
            .env("HLS_OUT_DIR", project.path("my rtl")),
    );
    let chosen = fs::read(project.path("my rtl/chosen/top.v")).unwrap();
    assert_eq!(chosen, fs::read(project.output("top.v")).unwrap());
    let inside_a_file = project.path("Cargo.toml/rtl");
    let (built, text) = tools::outcome(project.cargo("build").env("HLS_OUT_DIR", inside_a_file));
    assert!(
        !built && text.contains("cannot write") && text.contains("HLS_OUT_DIR"),
        "{text}"
    );
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let project = Project::new("saved");
    let source = "const GRÖSSE: u8 = 3;\n#[hls_runtime::hls]\n/// Größer.\n\
        pub fn top(größe: u8) -> u8 {\n    assert!(größe > 1, \"zu\n klein\");\n    größe / GRÖSSE\n}\n";
    let outputs = [
        source.to_owned(),
        format!("\u{feff}{}", source.replace('\n', "\r\n")),
    ]
    .map(|text| {
        project.write("src/lib.rs", &text);
        project.run("build");
        ["top.v", "top.html"].map(|file| fs::read_to_string(project.output(file)).unwrap())
    });
    assert_eq!(outputs[0], outputs[1]);
}
