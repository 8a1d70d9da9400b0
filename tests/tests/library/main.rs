//! The compiler's own `core`, `fixed` and `arbitrary-int` against the real ones.
//!
//! Each file of probes is compiled twice, by rustc and by the front end. With `HLS_THOROUGH=1`,
//! every type is tried, and every pair of 8-bit operands; use `--release` for that.

#![allow(
    unused,
    deprecated,
    clippy::all,
    reason = "probes use each method as it is"
)]

#[macro_use]
mod probe;
mod control;
mod fixed_point;
mod integers;
mod iterators;
mod narrow;
mod refusals;
mod slices;
mod text;
mod unspecified;

use fastrand::Rng;
use hls_core::front::{self, Request};
use hls_core::ir::{self, Ending, mask};
use probe::{DATA, Family};
use std::cell::Cell;
use std::panic;

const SOURCES: [(&str, &str); 9] = [
    ("probe.rs", include_str!("probe.rs")),
    ("control.rs", include_str!("control.rs")),
    ("fixed_point.rs", include_str!("fixed_point.rs")),
    ("integers.rs", include_str!("integers.rs")),
    ("iterators.rs", include_str!("iterators.rs")),
    ("narrow.rs", include_str!("narrow.rs")),
    ("slices.rs", include_str!("slices.rs")),
    ("text.rs", include_str!("text.rs")),
    ("unspecified.rs", include_str!("unspecified.rs")),
];

thread_local!(static IS_PROBING: Cell<bool> = const { Cell::new(false) });

fn is_thorough() -> bool {
    std::env::var_os("HLS_THOROUGH").is_some()
}

/// An operand of `bits` bits, most often a small or an extreme one.
fn operand(rng: &mut Rng, bits: u32) -> u128 {
    let near = [0u128, 0, 1 << (bits - 1), 1 << rng.u32(..bits)][rng.usize(..4)];
    mask(bits)
        & match rng.u8(..5) {
            0 => rng.u128(..),
            1 => rng.u128(..) >> (128 - rng.u32(1..=bits)),
            2 => rng.u128(..12),
            _ => rng.i128(-2..=2).wrapping_add(near as i128) as u128,
        }
}

fn operands(family: &Family, rng: &mut Rng) -> Vec<[u128; 3]> {
    let mut draw = || {
        family.bits.map(|bits| {
            if bits == 0 {
                rng.u128(..DATA as u128 + 3)
            } else {
                operand(rng, bits)
            }
        })
    };
    match (is_thorough(), family.bits) {
        (true, [1..=8, second @ 1..=8, _]) => (0..256 << second)
            .map(|i| [i & 255, i >> 8, draw()[2]])
            .collect(),
        (true, _) => (0..2000).map(|_| draw()).collect(),
        (false, _) => (0..40).map(|_| draw()).collect(),
    }
}

/// What differs, for each probe of a family.
fn differences(family: &Family) -> Vec<String> {
    let path = family
        .path
        .strip_prefix("library::")
        .expect("a module of this crate");
    let module = path.split("::").next().expect("a path has a first name");
    // Only numbers overflow, and those do as in this build.
    let options = if cfg!(debug_assertions) && family.bits[0] > 0 {
        "overflow = \"panic\""
    } else {
        ""
    };
    let root = format!(
        "#[macro_use] mod probe; mod {module};
        #[hls_runtime::hls({options})]
        fn top(probe: usize, a: u128, b: u128, c: u128, data: &mut [u8; {DATA}]) -> u128 {{
            {path}::run(probe, a, b, c, data)
        }}"
    );
    let files: [_; 10] = std::array::from_fn(|i| *SOURCES.get(i).unwrap_or(&("lib.rs", &root)));
    let request = Request {
        root: "lib.rs".into(),
        name: "top".into(),
        ..Request::default()
    };
    let function = match front::lower(&files, &request) {
        Ok(program) => program.function,
        Err(failure) => {
            let describe = |it: &hls_core::diagnostic::Diagnostic| {
                format!("{path}: {}: {}", failure.sources.place(it.pos), it.message)
            };
            return failure.diagnostics.iter().map(describe).collect();
        }
    };
    ir::verify(&function).expect("the front end's output is well formed");
    let mut rng = Rng::with_seed(0);
    let mut first_difference = |(probe, text): (usize, &&str)| {
        operands(family, &mut rng)
            .into_iter()
            .find_map(|[a, b, c]| {
                let spread = [2, 5, 255][rng.usize(..3)];
                let before: [u8; DATA] = std::array::from_fn(|_| rng.u8(..=spread));
                IS_PROBING.set(true);
                let expected = panic::catch_unwind(|| {
                    let mut data = before;
                    (
                        (family.run)(probe, a, b, c, &mut data),
                        data.map(u128::from).to_vec(),
                    )
                });
                IS_PROBING.set(false);
                let mut rams = [before.map(u128::from).to_vec()];
                let got = match ir::interpret(
                    &function,
                    &[probe as u128, a, b, c],
                    &mut rams,
                    1_000_000,
                    |_, _| {},
                ) {
                    Ending::Return(results) => Some((results[0], std::mem::take(&mut rams[0]))),
                    Ending::Panic(_) => None,
                    Ending::OutOfFuel => Some((0, Vec::new())),
                };
                let expected = expected.ok();
                (got != expected).then(|| {
                    format!(
                        "{path}: `{text}` of {a}, {b}, {c}, {before:?} is {got:?}, not {expected:?}"
                    )
                })
            })
    };
    family
        .probes
        .iter()
        .enumerate()
        .filter_map(&mut first_difference)
        .collect()
}

/// Compares the `usual` groups of families, and if thorough the `more` too.
fn compare(usual: &[&[Family]], more: &[&[Family]]) {
    static QUIET: std::sync::Once = std::sync::Once::new();
    QUIET.call_once(|| {
        let loud = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_PROBING.get() {
                loud(info)
            }
        }));
    });
    let more = if is_thorough() { more } else { &[] };
    let families = usual.iter().chain(more).copied().flatten();
    let found: Vec<String> = hls_core::on_large_stack(|| families.flat_map(differences).collect());
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn integers_agree() {
    use integers::*;
    compare(
        &[of_u8::ALL, of_i8::ALL, of_u128::ALL, of_i64::ALL],
        &[
            of_u16::ALL,
            of_u32::ALL,
            of_u64::ALL,
            of_usize::ALL,
            of_i16::ALL,
            of_i32::ALL,
            of_i128::ALL,
            of_isize::ALL,
        ],
    );
}

#[test]
fn options_results_characters_and_floats_agree() {
    compare(&[control::ALL], &[]);
}

#[test]
fn slices_and_arrays_agree() {
    compare(&[slices::ALL], &[]);
}

#[test]
fn iterators_agree() {
    compare(&[iterators::ALL], &[]);
}

#[test]
fn strings_and_hashes_agree() {
    compare(&[text::ALL], &[]);
}

#[test]
fn what_rust_leaves_open_agrees() {
    compare(&[unspecified::ALL], &[]);
}

#[test]
fn fixed_point_numbers_agree() {
    use fixed_point::*;
    compare(
        &[of_i4f4::ALL, of_u0f8::ALL, OTHERS],
        &[
            of_i8f0::ALL,
            of_i1f7::ALL,
            of_i0f8::ALL,
            of_u8f0::ALL,
            of_u3f5::ALL,
            of_i16f16::ALL,
            of_u4f12::ALL,
        ],
    );
}

#[test]
fn narrow_integers_agree() {
    use narrow::*;
    compare(
        &[of_u5::ALL, of_i7::ALL, OTHERS],
        &[
            of_u1::ALL,
            of_u7::ALL,
            of_i2::ALL,
            of_u12::ALL,
            of_i18::ALL,
            of_i100::ALL,
            of_whole_u8::ALL,
            of_whole_i8::ALL,
        ],
    );
}
