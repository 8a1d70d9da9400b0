//! The chains of iterators that the compiler's own `core` refuses, since it does not model them.

use hls_core::front::{self, Request};

#[track_caller]
fn assert_refused(chain: &str) {
    let source = format!(
        "fn top(mut n: usize) {{
            let gappy = core::iter::from_fn(move || {{ n += 1; (n != 2).then_some(n) }});
            {chain};
        }}"
    );
    let request = Request {
        root: "lib.rs".into(),
        name: "top".into(),
        ..Request::default()
    };
    let message = hls_core::on_large_stack(|| {
        let failure = front::lower(&[("lib.rs", source.as_str())], &request).err()?;
        Some(failure.diagnostics[0].message.clone())
    });
    let message = message.expect(chain);
    assert!(message.contains("which items Rust makes"), "{message}");
}

#[test]
fn passing_over_a_skip_that_may_resume() {
    assert_refused("gappy.skip(2).chain(8..10).nth(0)");
    assert_refused("gappy.skip(1).chain(8..10).skip(1).sum::<usize>()");
    assert_refused("gappy.take(2).skip(1).chain(8..10).step_by(2).count()");
}

#[test]
fn passing_over_a_take_that_may_make_items_when_empty() {
    assert_refused("(0..5).flat_map(|x| 0..9 / x).take(n).chain(8..10).nth(0)");
    assert_refused("(0..5).map(|x| 9 / x).skip(1).enumerate().take(n).cycle().nth(1)");
    assert_refused("(0..5).flat_map(|x| (0..x).map(|y| 9 / y).skip(1).take(n)).nth(1)");
}
