//! The exact text of errors, as rustc shows them. `TRYBUILD=overwrite` rewrites the expectations.

#[test]
fn one_mistake_gives_one_message() {
    trybuild::TestCases::new().compile_fail("tests/messages/*.rs");
}
