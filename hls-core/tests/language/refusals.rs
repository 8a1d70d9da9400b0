//! What names, macros and inference refuse, and where.

use hls_core::front::Failure;

use crate::{lower, messages, request};

fn failure(source: &str) -> Failure {
    lower(&[("src/lib.rs", source)], &request("top")).expect_err(source)
}

/// One error for each pair of a line and a part of its message, and none blamed on the user's Rust.
#[track_caller]
fn assert_refused(source: &str, wanted: &[(u32, &str)]) {
    let failure = failure(source);
    let shown = messages(&failure);
    assert_eq!(shown.len(), wanted.len(), "{shown:#?}");
    for (error, (line, part)) in failure.diagnostics.iter().zip(wanted) {
        assert!(
            error.pos.line == *line && error.message.contains(part),
            "{shown:#?}"
        );
        assert!(
            !error.invalid_rust && !error.remedy.is_empty(),
            "{shown:#?}"
        );
    }
}

#[test]
fn each_unsupported_construct_is_named() {
    let bodies = [
        ("let v = vec![1]; v[0]", "heap"),
        ("*Box::new(x)", "`Box::new`"),
        ("[x].to_vec().len() as u8", "`to_vec`"),
        (
            "std::collections::HashSet::from([x]).len() as u8",
            "HashSet",
        ),
        ("println!(\"{x}\"); x", "`println`"),
        ("let p = &x as *const u8; x", "raw pointer"),
        ("let f: &dyn Fn() -> u8 = &|| x; f()", "`dyn`"),
        ("let _ = async { 1 }; x", "`async`"),
        ("cfg!(debug_assertions) as u8", "cfg(debug_assertions)"),
        ("cfg!(target_os = \"linux\") as u8", "target_os"),
        ("#[cfg(not(test))] let x = 1; x", "cfg(not(test))"),
        (
            "use core::assert_ne as assert_eq; assert_eq!(x, 1); x",
            "`assert_eq!`",
        ),
        ("#[macro_use] mod m {} x", "`macro_use`"),
        (
            "struct N(u8, &'static N); static A: N = N(1, &B); static B: N = N(2, &A); A.1.0",
            "recursion",
        ),
        ("other::hash!(x)", "`other::hash!`"),
        (
            "struct G; impl Drop for G { fn drop(&mut self) {} } let _g = G; x",
            "`Drop`",
        ),
        (
            "#[bitfield] #[derive(Clone)] struct S(u8); S(x).0",
            "#[bitfield]",
        ),
        ("#[memoize] fn f() -> u8 { 1 } f()", "#[memoize]"),
        ("use other::*; match x { LIMIT => 1, _ => 0 }", "`LIMIT`"),
        ("static mut N: u8 = 0; unsafe { N }", "unsafe"),
    ];
    for (body, part) in bodies {
        assert_refused(&format!("fn top(x: u8) -> u8 {{\n{body}\n}}"), &[(2, part)]);
    }
}

#[test]
fn what_would_differ_from_rustc_is_refused() {
    let bodies = [
        (
            "match core::cell::Cell::new(x) { c if c.replace(1) > 9 => 0, c => c.get() }",
            "moves a `Cell`",
        ),
        (
            "match (Some((x, 1)), (x, 1)) { (Some((a, _) | (_, a)), (b, _) | (_, b)) if a != b => a, _ => 0 }",
            "`|` alternatives",
        ),
        (
            "let mut n = 0; match [(x, 1); 2] { [.., (a, _) | (_, a), (0.., _) | _] if { n += 1; n == 2 } => a, _ => 0 }",
            "`|` alternatives",
        ),
        (
            "let w = core::mem::ManuallyDrop::new(|| x); (*w)()",
            "`deref_mut`",
        ),
        (
            "struct I; impl Iterator for I { type Item = u8; fn next(&mut self) -> Option<u8> { None } fn count(self) -> usize { 1 } } I.enumerate().count() as u8",
            "own `count`",
        ),
        (
            "Some(core::iter::from_fn(|| Some(x)).skip(1)).into_iter().flatten().nth(1).unwrap()",
            "after a `None`",
        ),
        (
            "add(if let Some(r) = [x, 1].first() { r } else { &0 }, 3)",
            "temporary",
        ),
        ("add('a: { same(&(x + 1)) }, 3)", "temporary"),
        (
            "trait A { fn f(&self) {} } impl<T: Eq> A for (T,) {} trait B { fn f(&self) {} } impl<T> B for &(T,) {} (&(1.0,)).f(); x",
            "which `f`",
        ),
        (
            "struct S; matches!(x, 1 if { impl S {} true }) as u8",
            "too late",
        ),
        ("stringify!(x + 1).len() as u8", "`stringify!`"),
        ("concat!(env!(\"HOME\")).len() as u8", "`env!`"),
    ];
    let items = "fn add(x: &u8, y: u8) -> u8 { *x + y } fn same(x: &u8) -> &u8 { x }";
    for (body, part) in bodies {
        assert_refused(
            &format!("fn top(x: u8) -> u8 {{\n{body} }} {items}"),
            &[(2, part)],
        );
    }
}

#[test]
fn several_mistakes_are_reported_together() {
    let source = "fn top(x: u8) -> u8 {
        let mut v = Vec::new();
        v.push(x);
        println!();
        helper(v[0]) + unsafe { x }
    }
    fn helper(x: u8) -> u8 { x.to_string().len() as u8 }";
    assert_refused(
        source,
        &[
            (2, "`Vec::new`"),
            (4, "`println`"),
            (5, "unsafe"),
            (7, "`to_string`"),
        ],
    );
}

#[test]
fn a_name_that_an_unknown_macro_may_define_is_not_guessed() {
    let source = "mod m { pub const K: u8 = 1; } use m::*;\nother::consts! { const K: u8 = 2; }\nfn top() -> u8 { K }";
    assert_refused(source, &[(2, "`consts!`")]);
    let source = "mod m { pub fn k() {} } use m::*;\nother::items! { fn k() {} }\nfn top() { k() }";
    assert_refused(source, &[(2, "`items!`")]);
}

#[test]
fn impls_that_differ_under_test_are_refused() {
    let source = "struct S;\n#[cfg(test)] impl S { fn k() -> u8 { 1 } }\n#[cfg(not(test))] impl S { fn k() -> u8 { 2 } }\nfn top() -> u8 { S::k() }";
    assert_refused(source, &[(2, "cfg(test)")]);
}

#[test]
fn bad_options_are_all_named() {
    let source = "#[hls(ii = 0, comb = 1, clock_mhz = \"x\", name = \"a b\")]\nfn top() {}";
    assert_refused(
        source,
        &[
            (1, "`ii`"),
            (1, "`comb`"),
            (1, "`clock_mhz`"),
            (1, "`name`"),
            (1, "without a clock"),
        ],
    );
}

#[test]
fn faulty_rust_is_left_to_rustc() {
    let sources = [
        "fn top(x: u8) -> u16 { x }",
        "fn top(x: u8) -> u8 { y }",
        "fn top() -> u8 { rnad::random() }",
        "fn top(x: u8) -> u8 { x.nothing() }",
        "fn top(x: u8) -> u8 { x + 1u16 }",
        "fn top(x: u8) -> u8 { let y = None; x }",
        "fn top(x: u8) -> u8 { x + }",
        "fn top(x: u8) -> u8 { let (a, b) = x; a }",
        "fn top(x: u8) -> u8 { x(1)[2].3 }",
        "struct S { a: u8 } fn top() -> S { S {} }",
        "use a::b; use b::a; fn top() -> u8 { a::X }",
    ];
    for source in sources {
        let failure = failure(source);
        assert!(
            matches!(&failure.diagnostics[..], [only] if only.invalid_rust),
            "{source}: {:?}",
            messages(&failure)
        );
    }
}

#[test]
fn circular_definitions_end_in_an_error() {
    let sources = [
        "enum E { A = E::B as isize, B } fn top() -> u8 { E::A as u8 }",
        "type A = (A, A); fn top(_: A) {}",
        "const N: usize = [0; N].len(); fn top() -> usize { N }",
        "trait A: B {} trait B: A {} fn f<T: A>(_: T::X) {} fn top() { f::<u8>(1) }",
        "trait A { fn f(); } impl<T> A for T where (T, T): A { fn f() {} } fn top() { u8::f() }",
        "#[path = \"lib.rs\"] mod a; #[path = \"lib.rs\"] mod b; fn top() -> u8 { 1u8.nothing() }",
        "fn f<T: Copy>(x: T) { f((x, x)) } fn top() { f(1) }",
    ];
    for source in sources {
        assert!(!failure(source).diagnostics.is_empty(), "{source}");
    }
}

#[test]
fn limits_hold_before_memory_or_stack_runs_out() {
    let doubling = "let x = (x, x);".repeat(60);
    let bodies = [
        (
            format!("{}x{}", "(".repeat(5000), ")".repeat(5000)),
            "limit",
        ),
        (format!("{}x", "!".repeat(100_000)), "limit"),
        (format!("{}x", "x + ".repeat(100_000)), "limit"),
        (
            format!("{} {{ 0 }}", "if x == 1 { 1 } else ".repeat(6000)),
            "limit",
        ),
        (format!("let x = Some(1); {doubling} 0"), "parts"),
        (
            "macro_rules! m { () => { m!() + m!() } } m!()".into(),
            "`m!`",
        ),
        (
            "macro_rules! m { ($($t:tt)*) => { m!($($t)* $($t)*) } } m!(x)".into(),
            "`m!`",
        ),
    ];
    for (body, part) in bodies {
        assert_refused(&format!("fn top(x: u8) -> u8 {{\n{body}\n}}"), &[(2, part)]);
    }
}

#[test]
fn a_trait_does_not_replace_a_method_that_the_library_has() {
    let source = "trait Twice { fn repeat(&self, _: usize) -> [u8; 1] { [0] } }
        impl Twice for [u8] {}
        fn top(x: u8) -> u8 { [x][..].repeat(2)[0] }";
    assert_refused(source, &[(3, "the library's own `repeat`")]);
}

#[test]
fn an_unchecked_bound_does_not_choose_an_inherent_method() {
    let source = "struct Holder<T>(T);
        impl<T: Eq> Holder<T> { fn kind(&self) -> u8 { 1 } }
        trait Kind { fn kind(&self) -> u8 { 2 } }
        impl<T> Kind for Holder<T> {}
        fn top() -> u8 { Holder(0.5).kind() }";
    assert_refused(source, &[(5, "may depend on a bound")]);
    let source = source.replace("Eq", "DoubleEndedIterator");
    let source = source.replace("0.5", "(0u8..).map(|x| x)");
    assert_refused(&source, &[(5, "may depend on a bound")]);
}

/// The ways in which another crate may give `S` impls, each with how an error names it.
const UNSEEN: [(&str, &str); 4] = [
    (
        "#[derive(Clone, other::Plain)] struct S(u8);",
        "other::Plain",
    ),
    ("#[derive(Clone, other::Copy)] struct S(u8);", "other::Copy"),
    (
        "use other::Clone; #[derive(Clone)] struct S(u8);",
        "(Clone)",
    ),
    ("#[derive(Clone)] struct S(u8); other::plain!(S);", "plain!"),
];

#[test]
fn an_unseen_impl_decides_no_capture_and_no_method() {
    let traits = "trait Kind { fn kind(&self) -> u8; }
        impl<T: Copy> Kind for (T,) { fn kind(&self) -> u8 { 1 } }
        trait Any { fn kind(&mut self) -> u8 { 2 } } impl<T> Any for T {}
        impl core::ops::Deref for S { type Target = u8; fn deref(&self) -> &u8 { &self.0 } }";
    let bodies = [
        "(|| { s.0 = 1; s })(); 0",
        "let mut f = move || { x += 1; drop(s); x }; (|| f())()",
        "(s,).kind()",
        "s.reverse_bits()",
    ];
    for body in bodies {
        let source = |item| {
            format!("{item} {traits}\nfn top(mut x: u8) -> u8 {{ let mut s = S(x); {body} }}")
        };
        for (item, named) in UNSEEN {
            assert_refused(&source(item), &[(5, named)]);
        }
        let harmless = source("#[derive(Debug, serde::Serialize)] struct S(u8);");
        assert!(lower(&[("src/lib.rs", &*harmless)], &request("top")).is_ok());
    }
}

#[test]
fn another_crates_derive_is_not_taken_for_the_standard_one() {
    let source = "use other::Default; #[derive(Default, other::Clone)] struct S(u8);
        fn top() -> u8 { BODY }";
    let cloned = source.replace("BODY", "(&S(1)).clone().0");
    assert_refused(&cloned, &[(2, "which `clone`")]);
    let made = failure(&source.replace("BODY", "S::default().0"));
    assert!(messages(&made)[0].contains("`default`"));
    let set = failure(
        "#[macro_use] extern crate other; #[derive(Default)] struct S(#[default(7)] u8);
        fn top() -> u8 { S::default().0 }",
    );
    assert!(messages(&set)[0].contains("`default`"));
}

#[test]
fn a_layout_that_depends_on_the_build_is_refused() {
    let source = "#[cfg_attr(test, repr(u32))] enum E { A, B }
        fn top() -> usize { size_of::<E>() }";
    assert!(messages(&failure(source))[0].contains("cfg(test)"));
}

#[test]
fn an_unseen_impl_decides_no_order_of_ties() {
    let source = "#[derive(other::Plain)] struct S(u8, u8);
        fn top(a: &mut [S; 24]) { a.sort_unstable_by_key(|it| it.0) }";
    assert_refused(source, &[(2, "leaves ties")]);
}
