//! What can't be hardware, or exceeds a limit.

use hls_core::ir::{Ending, interpret};

use crate::try_lower;

/// The one error must be on a line marked `// here`, and its message contain `cause`.
fn refused(source: &str, cause: &str) {
    let Err(failure) = try_lower(source, "top", None) else {
        panic!("accepted: {source}");
    };
    let [error] = &failure.diagnostics[..] else {
        panic!("{:#?}", failure.diagnostics);
    };
    let line = source.lines().nth(error.pos.line as usize - 1).unwrap();
    assert!(line.contains("// here"), "{error:#?}");
    assert!(error.message.contains(cause), "{error:#?}");
    assert!(!error.remedy.is_empty() && !error.invalid_rust);
}

macro_rules! cases {
    ($($name:ident: $cause:literal,)*) => {$(
        #[test]
        fn $name() {
            let source = include_str!(concat!("../../../tests/cases/refusals/", stringify!($name), ".rs"));
            refused(source, $cause);
        }
    )*};
}

cases! {
    billion_trips_unrolled: "too many trips",
    comb_with_data_dependent_loop: "`comb` needs this loop unrolled",
    doubling_call_tree: "exceeds the limit",
    huge_local_array: "4294967296 elements",
    run_time_recursion: "recursion of `paths`",
    slice_parameter: "is a slice",
}

fn refused_top(item: &str, cause: &str) {
    refused(&format!("use hls_runtime::{{hint, hls}};\n{item}"), cause);
}

#[test]
fn run_time_floats() {
    refused_top(
        "#[hls] fn top(x: u8) -> u8 {\n(x as f32 * 0.5) as u8 // here\n}",
        "float",
    );
    refused_top("#[hls] fn top(\nx: f32 // here\n) -> u8 { 0 }", "float");
    refused_top(
        "#[hls] fn top(n: u32) -> u8 {
            let mut gain = 1.0;
            for _ in 0..n {
                gain *= 0.5; // here
            }
            gain as u8
        }",
        "float",
    );
}

#[test]
fn arguments_that_the_options_rule_out() {
    refused_top("#[hls(comb)] fn top(\na: &[u8; 4] // here\n) {}", "`comb`");
    refused_top(
        "#[hls(ii = 2)] fn top(\na: &mut [u8; 4] // here\n) {}",
        "`ii`",
    );
    refused_top(
        "#[hls] fn top(\na: [u8; 1 << 30] // here\n) {}",
        "too large",
    );
}

#[test]
fn a_slice_that_is_reshaped_in_every_trip() {
    refused_top(
        "#[hls] fn top(m: &[u32; 20], n: u8) -> u32 {
            let mut s = &m[..];
            for _ in 0..n {
                s = s.as_chunks::<2>().0.as_flattened(); // here
            }
            s[0]
        }",
        "reshaped too often",
    );
}

#[test]
fn swapped_streams() {
    for [a, b] in [["a", "b"], ["from_mut(a)", "from_mut(b)"]] {
        refused_top(
            &format!(
                "use {{core::array::from_mut, hls_runtime::stream::Output}};
                #[hls] fn top(a: &mut Output<u8>, b: &mut Output<u8>) {{
                    core::mem::swap({a}, {b}); // here
                    a.push_last(1);
                }}"
            ),
            "a port can't be moved",
        );
    }
}

#[test]
fn hints_need_constants() {
    let looped = |n| format!("#[hls] fn top(n: u32) {{ loop {{\nhint::unroll({n}); // here\n}} }}");
    refused_top(&looped("n"), "run-time value");
    refused_top("#[hls] fn top() {\nhint::ii(2); // here\n}", "in no loop");
    refused_top(&looped("0"), "can't take 0");
}

#[test]
fn what_only_the_library_s_inner_workings_decide() {
    let top = |body| format!("#[hls] fn top(v: &mut [u8; 40], n: usize) {{\n{body} // here\n}}");
    for (body, cause) in [
        (
            "let mut k = 0; v.sort_by(|a, b| { k += 1; a.cmp(b) });",
            "changes a variable",
        ),
        (
            "v.map(|x| [x; 100]).sort_unstable_by_key(|x| x[0]);",
            "ties",
        ),
        ("v.select_nth_unstable(n);", "more than 32"),
        (
            "(0..n).map(|i| v[i]).zip((0..9).rev()).rev().rev().count();",
            "twice",
        ),
        (
            "(0..n).map(|i| v[i]).skip(1).zip(0..9).next_back();",
            "reverses a `zip`",
        ),
        (
            "(0..n).map(|i| v[i]).zip((0..9).rev()).take(n).rev().rfind(|it| it.0 > 1);",
            "after a `None`",
        ),
        (
            "core::iter::from_fn(|| Some(n)).step_by(2).skip(1).chain(0..n).nth(n);",
            "after a `None`",
        ),
        (
            "let c = core::cell::Cell::new(n); (0..n).filter(|&i| c.replace(i) > 1).cycle().take(n).count();",
            "one round",
        ),
        ("v[0] = size_of::<Option<bool>>() as u8;", "layout"),
        (
            "let mut k = 0; k = fixed::types::I128F0::ONE.into();",
            "only from the width",
        ),
        ("(n..).count();", "has none"),
        ("core::cell::RefCell::new(n);", "destructors"),
    ] {
        refused_top(&top(body), cause);
    }
}

#[test]
fn a_table_is_the_host_s_or_is_refused() {
    let source = "#[hls_runtime::hls] fn top(i: u8) -> u32 {
        core::array::from_fn::<_, 256, _>(|k| (k as f32).tanh().to_bits() ^ (k as f32).sin().to_bits())[i as usize] // here
    }";
    let Ok(program) = try_lower(source, "top", None) else {
        return refused(source, "last bit");
    };
    for i in 0..=255u8 {
        let wanted = f32::from(i).tanh().to_bits() ^ f32::from(i).sin().to_bits();
        let got = interpret(&program.function, &[i.into()], &mut [], 1 << 10, |_, _| {});
        assert_eq!(got, Ending::Return(vec![wanted.into()]));
    }
}
