//! Functions that only hints and options lead through some passes. This file is compiled by the
//! tests, not by rustc.

use hls_runtime::{hint, hls};

#[hls]
fn banked(a: &[u8; 32], scale: u8) -> u32 {
    let mut copy = [0u8; 32];
    hint::partition(&copy, 4);
    for i in 0..32 {
        copy[i] = a[i] ^ scale;
    }
    let mut sum = 0u32;
    for i in 0..32 {
        hint::unroll(4);
        sum = sum.rotate_left(1) + u32::from(copy[i]);
    }
    sum
}

#[hls(multipliers = 1, dividers = 1)]
fn shared(a: u16, b: u16, c: u16) -> (u16, u16) {
    let divisor = b | 1;
    (a / divisor * c, a % divisor * b + a * c)
}

#[hls]
fn three_point(a: &[u8; 40], out: &mut [u16; 40]) {
    for i in 2..38 {
        out[i] = a[i - 2..=i + 2].iter().map(|&x| u16::from(x)).sum();
    }
}
