//! Code that must be refused.
//!
//! A case's first line is `// expect: PATTERN`. It must get one error, whose message matches and
//! gives a remedy, and whose span or snippet is on a line that ends in `// here`.

use hls_tests::project::{Project, repository};
use regex_lite::Regex;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;

/// The errors of each example of `project`.
fn errors(project: &Project) -> BTreeMap<String, Vec<Value>> {
    let output = project.fail("check --examples --keep-going --message-format json");
    let mut errors = BTreeMap::<_, Vec<_>>::new();
    for line in output.lines().filter_map(|line| line.parse::<Value>().ok()) {
        let message = &line["message"];
        if message["level"] == "error" && message["spans"][0].is_object() {
            let name = line["target"]["name"].as_str().unwrap().to_owned();
            errors.entry(name).or_default().push(message.clone());
        }
    }
    assert!(!errors.is_empty(), "{output}");
    errors
}

fn fault(name: &str, source: &str, errors: &[Value]) -> Option<&'static str> {
    let [error] = errors else {
        return Some("there is not exactly one error");
    };
    let pattern = source.lines().next()?.strip_prefix("// expect: ").unwrap();
    let (message, rendered) = (error["message"].as_str()?, error["rendered"].as_str()?);
    let mut marked = (1..)
        .zip(source.lines())
        .filter(|line| line.1.ends_with("// here"));
    let points_at = |(number, _)| {
        error["spans"][0]["line_start"] == number
            || message.contains(&format!("{name}.rs:{number}:"))
    };
    if !Regex::new(&format!("(?i){pattern}"))
        .unwrap()
        .is_match(message)
    {
        Some("the message does not match")
    } else if !rendered.contains("help: ") {
        Some("there is no remedy")
    } else {
        (!marked.any(points_at)).then_some("the error is not at a marked line")
    }
}

fn refused(package: &str, folder: &str) {
    let (project, mut cases) = (Project::new(package), BTreeMap::new());
    for entry in fs::read_dir(repository().join(folder)).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let source = fs::read_to_string(&path).unwrap();
        project.write(
            &format!("examples/{name}.rs"),
            &format!("{source}fn main() {{}}\n"),
        );
        cases.insert(name, source);
    }
    let (errors, mut report) = (errors(&project), String::new());
    for (name, source) in &cases {
        let errors = errors.get(name).map_or(&[][..], Vec::as_slice);
        if let Some(fault) = fault(name, source, errors) {
            report += &format!("\n{name}: {fault}\n");
            report.extend(errors.iter().filter_map(|error| error["rendered"].as_str()));
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn valid_rust_outside_the_language_is_refused() {
    refused("refusals", "tests/cases/refusals");
}

#[test]
fn misuse_of_the_attribute_is_refused() {
    refused("misuse", "tests/errors");
}

#[test]
fn mistakes_are_reported_together_and_type_errors_are_left_to_rustc() {
    let project = Project::new("mistakes");
    let several = "#[hls_runtime::hls]
        fn top(x: u8) -> usize {
            let a = Box::new(x);
            let b = x.to_string();
            usize::from(*a) + b.len()
        }
        fn main() { top_hw::simulate(1).result.count_ones(); println!(\"{}\", top_hw::VERILOG); }";
    project.write("examples/several.rs", several);
    let invalid = [
        ("mismatch", "x + true", "E0277"),
        ("unknown_name", "x + y", "E0425"),
        ("unknown_method", "x.double()", "E0599"),
        ("wrong_result", "u16::from(x)", "E0308"),
    ];
    for (name, body, _) in invalid {
        let source =
            format!("#[hls_runtime::hls]\nfn top(x: u8) -> u8 {{ {body} }}\nfn main() {{}}");
        project.write(&format!("examples/{name}.rs"), &source);
    }
    let errors = errors(&project);
    let line = |error: &Value| error["spans"][0]["line_start"].clone();
    let lines: Vec<Value> = errors["several"].iter().map(line).collect();
    assert_eq!(lines, [3, 4], "{:#?}", errors["several"]);
    for (name, _, code) in invalid {
        let codes: Vec<&Value> = errors[name].iter().map(|it| &it["code"]["code"]).collect();
        assert_eq!(codes, [code], "{:#?}", errors[name]);
    }
}
