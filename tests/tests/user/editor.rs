//! The attribute under rust-analyzer's macro server, spoken to as rust-analyzer does.

use hls_tests::project::Project;
use hls_tests::tools;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

/// `fn top(x: u8) -> u8 { x. }`, half written, in the server's flat form. An entry of
/// `token_tree` is four times an index, plus 0 for a group, 2 for a mark or 3 for a word.
fn half_written() -> Value {
    let (group, mark, word) = (|n: u32| 4 * n, |n: u32| 4 * n + 2, |n: u32| 4 * n + 3);
    json!({
        "subtree": ([[0, 0, 0, 0, 7], [0, 0, 1, 7, 10], [0, 0, 2, 10, 12]].concat()),
        "literal": [],
        "punct": ([[0, '-' as u32, 1], [0, '>' as u32, 0], [0, ':' as u32, 0], [0, '.' as u32, 0]].concat()),
        "ident": ([[0, 0, 0], [0, 1, 0], [0, 2, 0], [0, 3, 0]].concat()),
        "token_tree": [
            word(0), word(1), group(1), mark(0), mark(1), word(3), group(2),
            word(2), mark(2), word(3),
            word(2), mark(3),
        ],
        "text": ["fn", "top", "x", "u8"],
    })
}

fn macro_library(project: &Project) -> Value {
    project.write("src/lib.rs", "");
    let output = project.run("build --message-format json");
    let mut lines = output.lines().filter_map(|line| line.parse::<Value>().ok());
    let artifact = lines.find(|line| line["target"]["name"] == "hls_macro");
    artifact.unwrap()["filenames"][0].clone()
}

#[test]
#[ignore = "needs the toolchain's rust-analyzer-proc-macro-srv"]
fn an_editor_gets_signatures_and_nothing_is_written() {
    let project = Project::new("edited");
    let request = json!({"ExpandMacro": {
        "lib": macro_library(&project),
        "macro_name": "hls",
        "macro_body": half_written(),
        "attributes": {
            "subtree": [0, 0, 0, 0, 0],
            "literal": [], "punct": [], "ident": [], "token_tree": [], "text": [],
        },
        "env": [["HLS_OUT_DIR", project.path("rtl")], ["CARGO_MANIFEST_DIR", project.path("")]],
        "current_dir": project.path(""),
        "has_global_spans": {"def_site": 0, "call_site": 0, "mixed_site": 0},
    }});
    let sysroot = tools::run(Command::new("rustc").args(["--print", "sysroot"]));
    let mut server =
        Command::new(Path::new(sysroot.trim()).join("libexec/rust-analyzer-proc-macro-srv"));
    server.env("RUST_ANALYZER_INTERNALS_DO_NOT_USE", "this is unstable");
    let mut server = server
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    writeln!(server.stdin.take().unwrap(), "{request}").unwrap();
    let mut answer = String::new();
    BufReader::new(server.stdout.take().unwrap())
        .read_line(&mut answer)
        .unwrap();
    server.wait().unwrap();

    for name in [
        "top_hw",
        "VERILOG",
        "MAX_CYCLES",
        "simulate",
        "try_simulate",
        "model",
        "cycles",
    ] {
        assert!(
            answer.contains(&format!("{name:?}")),
            "no `{name}` in {answer}"
        );
    }
    assert!(!answer.contains("compile_error") && !answer.contains("endmodule"));
    assert!(!project.path("rtl").exists() && !project.output("").exists());
}
