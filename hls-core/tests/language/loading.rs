//! Finding files, modules and the function itself.

use hls_core::front::{Program, Request};
use hls_core::ir::Ending;

use crate::{lower, messages, request, run};

fn lower_at<const N: usize>(files: [(&str, &str); N], file: &str, line: u32) -> Program {
    let cfg = vec![("feature".into(), Some("wide".into()))];
    let request = Request {
        place: Some((file.into(), line)),
        cfg,
        ..request("top")
    };
    lower(&files, &request).unwrap_or_else(|failure| panic!("{:#?}", messages(&failure)))
}

#[track_caller]
fn assert_returns(program: &Program, value: u128) {
    assert_eq!(run(program, &[]), Ending::Return(vec![value]));
}

#[test]
fn follows_module_files_and_path_attributes() {
    let top = "#[hls] fn top() -> u32 { super::B + crate::c::C + crate::d::e::E + crate::f::g::G }";
    let files = [
        (
            "src/lib.rs",
            "mod a; mod c; #[path = \"../x/y.rs\"] mod d; mod f { pub mod g; } mod absent;",
        ),
        ("src/a.rs", "mod b; const B: u32 = 1;"),
        ("src/a/b.rs", top),
        ("src/c/mod.rs", "pub const C: u32 = 20;"),
        ("x/y.rs", "pub mod e;"),
        ("x/e.rs", "pub const E: u32 = 300;"),
        ("src/f/g.rs", "pub const G: u32 = 4000;"),
    ];
    let program = lower_at(files, "src/a/b.rs", 1);
    assert_returns(&program, 4321);
    assert_eq!(program.path, ["a", "b"]);
}

#[test]
fn finds_impls_and_macros_in_modules_that_nothing_names() {
    let root = "#[macro_use] mod m; mod far; mod exports; struct S;\n#[hls] fn top() -> u32 { S.get() + one!() + crate::ten!() }";
    let files = [
        ("src/lib.rs", root),
        ("src/m.rs", "macro_rules! one { () => { 1 } }"),
        (
            "src/far.rs",
            "const _: () = { impl crate::S { pub fn get(self) -> u32 { 100 } } };",
        ),
        (
            "src/exports.rs",
            "#[macro_export]\nmacro_rules! ten { () => { $crate::one() * 10 } }",
        ),
    ];
    let root = format!("{root} fn one() -> u32 {{ 1 }}");
    let files = files.map(|(name, text)| (name, if name == "src/lib.rs" { &root } else { text }));
    assert_returns(&lower_at(files, "src/lib.rs", 2), 111);
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let plain = "const S: &[u8] = b\"a\nb\";\n#[hls]\nfn top() -> usize { S.len() }\n";
    let windows = format!("\u{feff}{}", plain.replace('\n', "\r\n"));
    assert_returns(&lower_at([("src/lib.rs", &windows)], "src/lib.rs", 3), 3);
}

#[test]
fn the_line_tells_functions_of_one_name_apart() {
    let source = "#[hls] fn top() -> u8 { 1 }
        mod m { #[hls] fn top() -> u8 { 2 } }
        fn main() { const K: u8 = 3; let x = 1; if x > 0 {
            #[hls] fn top() -> u8 { K } } }";
    for (line, value) in [(1, 1), (2, 2), (4, 3)] {
        assert_returns(
            &lower_at([("src/lib.rs", source)], "src/lib.rs", line),
            value,
        );
    }
}

#[test]
fn features_are_followed() {
    let source = "#[cfg(feature = \"wide\")] const K: u8 = 1; #[cfg(not(feature = \"wide\"))] const K: u8 = 2;
        #[cfg_attr(feature = \"wide\", hls(comb))] fn top() -> u8 { K + 4 * cfg!(feature = \"other\") as u8 }";
    let program = lower_at([("src/lib.rs", source)], "src/lib.rs", 2);
    assert_returns(&program, 1);
    assert_eq!(
        program.options.calls,
        hls_core::options::Calls::Combinational
    );
}

#[test]
fn a_function_that_exists_only_in_tests_may_use_their_items() {
    let source = "#[cfg(test)] const K: u8 = 1; #[cfg(not(test))] const K: u8 = 2;
        #[cfg(test)] macro_rules! k { () => { K } } #[cfg(not(test))] macro_rules! k { () => { 3 } }
        #[cfg(test)] mod tests { use super::*; #[hls] fn top() -> u8 { k!() } }";
    assert_returns(&lower_at([("src/lib.rs", source)], "src/lib.rs", 3), 1);
}

#[test]
fn a_macro_may_write_the_function() {
    let source = "macro_rules! make { ($name:ident, $k:expr) => {
            #[hls] fn $name() -> u8 { let x = $k; x * 2 } } }
        make!(other, 1);
        make!(top, 2 + 1);";
    assert_returns(&lower_at([("src/lib.rs", source)], "src/lib.rs", 2), 6);
}

#[test]
fn lists_the_consts_that_rustc_can_confirm() {
    let source =
        "mod m { pub const N: usize = 1 + 2; const HIDDEN: i8 = 1; pub const LOW: i8 = -HIDDEN; }
        const UNUSED: u8 = 0; const ON: bool = true;
        #[hls] fn top() -> usize { [m::LOW; m::N].len() + ON as usize }";
    let program = lower_at([("src/lib.rs", source)], "src/lib.rs", 3);
    let found: Vec<String> = program
        .confirmable
        .iter()
        .map(|(path, value)| format!("{path} == {value}"))
        .collect();
    assert_eq!(
        found,
        ["ON == true", "crate::m::LOW == -1", "crate::m::N == 3"]
    );
}

#[test]
fn globs_from_other_crates_hide_nothing_that_is_known() {
    let globs: String = (0..20).map(|n| format!("use other::m{n}::*;")).collect();
    let source = format!(
        "{globs} use b::*; use a::*; mod a {{ pub mod b {{ pub const K: u8 = 5; }} }}
        #[hls] fn top() -> u8 {{ let x = Some(K); x.unwrap().min(9) }}"
    );
    assert_returns(&lower_at([("src/lib.rs", &source)], "src/lib.rs", 2), 5);
}

#[test]
fn functions_that_share_a_place_are_told_apart_or_refused() {
    let source = "macro_rules! make { ($k:expr) => { #[hls] fn top() -> u8 { $k } } }
        mod a { make!(1); } mod b { make!(2); } mod c { make!(2); } mod d { make!(3); }";
    let lower_item = |item: &str| {
        let request = Request {
            place: Some(("src/lib.rs".into(), 1)),
            item: Some(item.into()),
            ..request("top")
        };
        lower(&[("src/lib.rs", source)], &request)
    };
    assert_returns(&lower_item("fn top() -> u8 { 3 }").unwrap(), 3);
    let failure = lower_item("fn top() -> u8 { 2 }").unwrap_err();
    assert!(messages(&failure)[0].contains("told apart"));
}

#[test]
fn included_files_give_items_and_expressions() {
    let files = [
        (
            "src/lib.rs",
            "const K: u8 = 10; include!(\"parts/top.rs\");",
        ),
        (
            "src/parts/top.rs",
            "const T: [u8; 2] = include!(\"table.in\");\n#[hls] fn top() -> u8 { T[1] + K }",
        ),
        ("src/parts/table.in", "[1, 2]"),
    ];
    assert_returns(&lower_at(files, "src/parts/top.rs", 2), 12);
}

#[test]
fn a_macro_includes_from_where_it_is_called() {
    let files = [
        (
            "src/lib.rs",
            "macro_rules! k { () => { include!(\"k.in\") } } mod a;",
        ),
        ("src/k.in", "1"),
        ("src/a/mod.rs", "#[hls] fn top() -> u8 { k!() }"),
        ("src/a/k.in", "2"),
    ];
    assert_returns(&lower_at(files, "src/a/mod.rs", 1), 2);
}

#[test]
fn includes_data_as_it_is() {
    let top = r#"const DATA: &[u8; 3] = include_bytes!("../data.bin");
        #[hls] fn top() -> usize { DATA[1] as usize + include_str!("../data.bin").len() }"#;
    let files = [("src/lib.rs", top), ("data.bin", "a\r\n")];
    assert_returns(&lower_at(files, "src/lib.rs", 2), 16);
}

#[test]
fn an_impl_in_another_function_hides_a_trait_s_method() {
    let top = "struct S; trait T { fn get(&self) -> u32 { 1 } } impl T for S {}
        #[hls] fn top() -> u32 { S.get() }
        fn unrelated() { println!(); impl S { fn get(&self) -> u32 { 2 } } }";
    assert_returns(&lower_at([("src/lib.rs", top)], "src/lib.rs", 2), 2);
}

#[test]
fn names_are_compared_as_composed_and_literals_are_not() {
    let top = "#[hls] fn top() -> usize {
        let caf\u{e9} = 10; { let cafe\u{301} = caf\u{e9} + \"e\u{301}\".len(); caf\u{e9} } }";
    assert_returns(&lower_at([("src/lib.rs", top)], "src/lib.rs", 1), 13);
}
