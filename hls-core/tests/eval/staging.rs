//! The arithmetic that is left of the FFTs after staging.

use crate::lower;

fn counts(source: &str, prefix: &str, sizes: &[usize]) -> Vec<(usize, usize)> {
    let count = |size: &usize| {
        let staged = lower(source, &format!("{prefix}{size}"), None).staged;
        (staged.multiplications, staged.additions)
    };
    sizes.iter().map(count).collect()
}

#[test]
fn textbook_fft() {
    let source = include_str!("../../../tests/cases/staging/fft.rs");
    let wanted = [(0, 16), (6, 52), (34, 148), (122, 388), (362, 964)];
    assert_eq!(counts(source, "fft", &[4, 8, 16, 32, 64]), wanted);
}

#[test]
fn fft_over_an_abstract_domain() {
    let source = include_str!("../../../tests/cases/staging/fft_staged.rs");
    let wanted = [(0, 16), (4, 52), (28, 148), (108, 388), (332, 964)];
    assert_eq!(counts(source, "staged", &[4, 8, 16, 32, 64]), wanted);
}

#[test]
fn split_radix_fft() {
    let source = include_str!("../../../examples/src/generators/fft.rs");
    let wanted = [(24, 144), (84, 372), (248, 912)];
    assert_eq!(counts(source, "fft", &[16, 32, 64]), wanted);
}

#[test]
fn a_transform_of_256_points_is_proved() {
    let source = format!(
        "{}#[hls(ii = 1)] pub fn fft256(x: [Complex; 256]) -> [Complex; 256] {{ transform(x) }}",
        include_str!("../../../examples/src/generators/fft.rs")
    );
    let design = hls_core::compile_str(&source, "fft256").unwrap_or_else(|e| panic!("{e}"));
    assert!(design.log().dropped.is_empty());
    let counts = "after staging: 1656 multiplications, 5008 additions";
    assert!(design.report().contains(counts));
}
