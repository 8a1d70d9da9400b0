//! Numbers of `fixed` and `arbitrary-int`, and `core`'s plain types, at ports and in RAMs.

use arbitrary_int::prelude::*;
use core::cmp::{Ordering, Reverse};
use core::num::Wrapping;
use core::ops::Range;
use fixed::types::{I1F15, I16F16, U0F8};
use hls_runtime::hls;

const TAPS: [I1F15; 4] = [
    I1F15::lit("0.125"),
    I1F15::lit("-0.4"),
    I1F15::lit("0.7"),
    I1F15::MAX,
];

#[hls]
fn filter(samples: &mut [I16F16; 8], gain: U0F8) -> fixed::Wrapping<I16F16> {
    let mut total = fixed::Wrapping(I16F16::ZERO);
    for (i, sample) in samples.iter_mut().enumerate() {
        *sample = sample.saturating_mul_add(I16F16::from(TAPS[i % 4]), gain.into());
        total += fixed::Wrapping(*sample);
    }
    total
}

#[hls]
fn histogram(levels: &[u3; 6], offset: i18) -> (u12, Option<i18>) {
    let mut bins = [u5::ZERO; 32];
    for level in levels {
        bins[level.as_usize() * 3] += u5::new(1);
    }
    let fullest = bins.into_iter().max().unwrap();
    (u12::from(fullest), offset.checked_sub(fullest.as_()))
}

#[hls(comb)]
fn plain(span: Range<u8>, x: Wrapping<u8>) -> (Ordering, Reverse<u8>) {
    (span.start.cmp(&x.0), Reverse(span.len() as u8))
}

/// The width of a port, from its declaration.
fn width(verilog: &str, port: &str) -> u32 {
    let declares =
        |line: &&str| line.contains("put ") && line.split([' ', ',']).any(|word| word == port);
    let line = verilog
        .lines()
        .find(declares)
        .expect("the port is declared");
    let top = line.split(['[', ':']).nth(1).expect("it has several bits");
    top.trim().parse::<u32>().expect("a number") + 1
}

#[test]
fn ports_have_the_declared_widths() {
    assert_eq!(width(filter_hw::VERILOG, "samples_q0"), 32);
    assert_eq!(width(filter_hw::VERILOG, "gain"), 8);
    assert_eq!(width(histogram_hw::VERILOG, "levels_q0"), 3);
    assert_eq!(width(histogram_hw::VERILOG, "offset"), 18);
    assert_eq!(width(histogram_hw::VERILOG, "ap_return"), 12 + 1 + 18);
}

#[test]
fn a_type_with_private_fields_is_refused_at_a_port() {
    let source = "#[hls_runtime::hls]\nfn f(x: &core::cell::Cell<u8>) { x.set(1) }";
    let error = hls_core::compile_str(source, "f").unwrap_err();
    assert!(error.to_string().contains("can't cross a port"), "{error}");
    assert_eq!(error.diagnostics[0].pos.line, 2);
}
