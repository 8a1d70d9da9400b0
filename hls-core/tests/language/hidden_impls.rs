//! An impl that is hard to find, or that only some builds have, is found or makes its use an error.

use hls_core::front::Request;
use hls_core::ir::Ending;

use crate::{lower, messages, request, run};

const TOP: &str = "fn top() -> u32 { S.k() }
    struct S; trait T { fn k(&self) -> u32 { 1 } } impl T for S {}";
const IMPL: &str = "impl crate::S { pub fn k(&self) -> u32 { 2 } }";

/// The result of `top` beside this code, in which `@` is an impl that changes it from 1 to 2.
fn outcome(code: &str) -> Result<Ending, Vec<String>> {
    let source = format!("{TOP} macro_rules! m {{ () => {{ @ }} }} {code}").replace('@', IMPL);
    let files = [
        ("src/lib.rs", &*source),
        ("src/a.rs", IMPL),
        ("src/calls.rs", "fn f() {\n    crate::renamed!();\n}"),
    ];
    let request = Request {
        place: Some(("src/lib.rs".into(), 1)),
        ..request("top")
    };
    let program = lower(&files, &request).map_err(|failure| messages(&failure))?;
    Ok(run(&program, &[]))
}

#[track_caller]
fn assert_gives(value: u128, cases: &[&str]) {
    for code in cases {
        assert_eq!(outcome(code), Ok(Ending::Return(vec![value])), "{code}");
    }
}

#[track_caller]
fn assert_refused(part: &str, cases: &[&str]) {
    for code in cases {
        let errors = outcome(code).expect_err(code);
        assert!(errors[0].contains(part), "{code}: {errors:?}");
    }
}

#[test]
fn it_is_found() {
    let cases = [
        "fn f() { #[path = \"a.rs\"] mod a; }",
        "mod n { pub(crate) use m as w; } fn f() { use n::w as v; v!(); }",
        "mod n { pub(crate) use m as w; } const _: () = { use n::w as v; v!(); };",
        "mod calls; use m as renamed;",
        "static mut X: u8 = { @ 1 };",
        "union U { a: [u8; { @ 1 }] }",
        "fn f() { #![allow(unused)] @ }",
        "fn f(#[cfg(unix)] a: u8) { @ }",
        "macro_rules! n { () => { #[cfg(unix)] f(); @ } } fn f() { n!(); }",
    ];
    assert_gives(2, &cases);
}

#[test]
fn one_that_builds_differ_on_is_refused() {
    let cases = [
        "#[cfg(unix)] const _: () = { @ };",
        "#[cfg(unix)] fn f() { @ }",
        "#[cfg(unix)] fn f() { fn g() { mod n { @ } } }",
        "#[cfg(unix)] impl S { fn f() { @ } }",
        "#[cfg(unix)] mod a;",
        "#[cfg(unix)] mod n { const _: () = { @ }; }",
        "fn f() { #[cfg(unix)] { @ } }",
        "fn f() { #[cfg(unix)] let x = { @ }; }",
        "fn f() { #[cfg(unix)] m!(); }",
        "fn f() { match 1 { #[cfg(unix)] 0 => { @ } _ => {} } }",
    ];
    assert_refused("unix", &cases);
    let cases = [
        "#[test] fn f() { @ }",
        "#[cfg(test)] mod tests { fn f() { @ } }",
        "fn f() { #[cfg(not(test))] { @ } }",
    ];
    assert_refused("test", &cases);
    assert_refused("other::main", &["#[other::main] fn f() { @ }"]);
}

#[test]
fn one_that_may_be_in_code_that_is_not_read_is_refused() {
    let cases = [
        "fn f() { crate::e!(); } fn g() { #[macro_export] macro_rules! e { () => { @ } } }",
        "#[cfg(unix)] macro_rules! n { () => { m!(); } } fn f() { n!(); }",
        "#[cfg(unix)] macro_rules! n { () => { m!(); } } n!();",
        "#[cfg(unix)] use m as n; fn f() { n!(); }",
        "fn f() { #[macro_use] mod n { @ } }",
        "fn f() { matches!(1, ref x if { m!(); true }); }",
    ];
    assert_refused("the code at src/lib.rs:2 implements for `S`", &cases);
}

#[test]
fn other_code_is_no_obstacle() {
    let cases = [
        "fn f() { #[cfg(feature = \"no\")] async { @ }; }",
        "fn f() { #[cfg(feature = \"no\")] g({ @ }).await; }",
        "#[cfg(unix)] fn f() { #[cfg(any())] { @ } }",
        "#[test] fn f() { struct S; impl S { fn k(&self) {} } impl T for u8 {} }",
        "#[other::main] fn f(_: impl T) { other::log!(S.k()); assert_fits!(S: T); }",
        "#[cfg(test)] mod tests {
            macro_rules! check { ($t:ty) => { impl Check for $t { fn go(&self) { self.k(); } } } }
            check!(S);
            #[test] fn f() { check!(S); }
        }",
        "macro_rules! endless { () => { fn f(_: impl T) { endless!(); } } } endless!();",
    ];
    assert_gives(1, &cases);
}

#[test]
fn each_item_has_its_own_budget_for_macros() {
    let large = "(_: impl Copy) { doubled!([x x x x x x x x x x x x x x x x x x x x] 1,); }";
    let code = format!(
        "macro_rules! doubled {{ ([x $($n:tt)*] $($t:tt)*) => {{ doubled!([$($n)*] ($($t)* $($t)*)) }} }}
        fn large{large} fn f() {{ m!(); }}"
    );
    assert_gives(2, &[&code]);
}

#[test]
fn a_top_function_in_a_test_uses_the_impls_beside_it() {
    let source = "#[test] fn around() { struct S; impl S { fn k(&self) -> u32 { 2 } }
        #[hls] fn top() -> u32 { struct L; impl L { const K: u32 = 10; } S.k() + L::K } }";
    let program = lower(&[("src/lib.rs", source)], &request("top")).unwrap();
    assert_eq!(run(&program, &[]), Ending::Return(vec![12]));
}

/// This was slow when each word of each item was compared with every macro and `use`.
#[test]
fn thousands_of_macros_and_names_are_no_obstacle() {
    let item = |n| {
        format!(
            "macro_rules! m{n} {{ () => {{ 1 }} }} use f{n} as g{n}; fn f{n}(a: u8) {{ a.min(m{n}!()); }}"
        )
    };
    assert_gives(1, &[&(0..4000).map(item).collect::<String>()]);
}

#[test]
fn a_variable_may_have_the_name_of_a_test() {
    let source = "#[test] fn sum() {} #[test] fn a() {} #[test] fn assert() {} #[test] fn u8() {}
        fn id(a: u8) -> u8 { a } fn top() -> u8 { let sum = id(2); assert!(sum > 0); match sum { a => a } }";
    let program = lower(&[("src/lib.rs", source)], &request("top")).unwrap();
    assert_eq!(run(&program, &[]), Ending::Return(vec![2]));
}
