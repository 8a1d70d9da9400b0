//! Functions that lead through passes which the examples seldom need. This file is compiled by the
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

#[hls]
fn doubled_past(limits: &mut [u16; 4], start: u8) {
    for limit in limits {
        let mut scaled = u32::from(start | 1);
        while scaled <= u32::from(*limit) {
            scaled <<= 1;
        }
        *limit = (scaled >> 1) as u16;
    }
}

#[hls]
fn counted_up(values: &[u8; 4], step: u8) -> u32 {
    let (step, mut total) = (u32::from(step | 1), 0);
    for &value in values {
        let (mut multiple, mut count) = (step, 0);
        while multiple <= u32::from(value) {
            multiple += step;
            count += 1;
        }
        total = total * 3 + count;
    }
    total
}
