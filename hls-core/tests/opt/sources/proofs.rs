//! Functions whose proofs need something out of the ordinary. Most are shrunk random programs.

use hls_runtime::hls;
use hls_runtime::stream::{Input, Output};

/// A token that waits for a beat has chosen to panic, while an older one returns.
#[hls(overflow = "panic")]
fn two_exits_in_a_stall(less: u32, out: &mut [u8; 3], rx: &mut Input<u32>, _tx: &mut Output<u32>) {
    const TABLE: [i16; 8] = [3, -1, 400, 0, -32768, 77, 32767, 3];
    for i in 0..3 {
        while let Some(_beat) = rx.next() {
            if let Some(index) = 1u32.checked_add(1 - less) {
                out[i] = TABLE[index as usize % 8] as u8;
                break;
            }
        }
    }
}

/// Taking a beat is a store without data, and here lies between a load and its store.
#[hls]
fn beat_between_load_and_store(keys: &[u8; 2], rx: &mut Input<u8>) -> i8 {
    let (mut held, mut cells) = (1i8, [1i8; 33]);
    for (i, _) in keys.iter().enumerate() {
        if cells[i] == 1 {
            rx.next();
        }
        core::mem::swap(&mut cells[i], &mut held);
    }
    held
}

/// If-conversion gives the stores other guards, so the last load is another term.
#[hls(overflow = "panic")]
fn load_after_guarded_stores(flag: u8, counts: &mut [u8; 3], marks: &mut [u8; 5]) {
    for i in 1usize..3 {
        for mark in marks.iter_mut() {
            *mark = 1;
            if flag >= 1 {
                counts[2 - i] &= 1;
            } else {
                counts[i] = 1;
            }
            counts[0] += 1;
        }
    }
}

/// The range of the reversed counter is true after flattening, but no longer inductive.
#[hls]
fn range_lost_in_a_copy(mode: &[i8; 33], rx: &mut Input<i16>) {
    for _ in [1i16; 2] {
        if mode[0] & 3 == 0 {
            for _ in (0..2).rev() {
                while let Some(_beat) = rx.next() {}
            }
        }
    }
}

/// The counter's width follows from a minimum of a number that was extended by its sign.
#[hls]
fn counted_to_a_minimum(length: i16, salt: u16, words: &[i16; 5]) -> u64 {
    let mut hash = 0u64;
    for _ in &words[..(length as usize).min(4)] {
        let mut round = 0u8;
        while round < 6 {
            round += 1;
            hash = hash.rotate_left(7) ^ u64::from(salt);
        }
    }
    hash
}

/// The last arm is never taken, which only the table's words show.
#[hls]
fn branch_on_a_table(index: usize, marks: &mut [u8; 4]) {
    const KINDS: [u8; 20] = [0, 1, 2, 1, 0, 2, 2, 1, 0, 1, 2, 0, 0, 1, 2, 2, 1, 0, 2, 1];
    match KINDS[index % 20] {
        0 | 1 => marks[0] = 1,
        2 => marks[1] = 2,
        _ => marks[2] = 3,
    }
}

/// The dividend passes through a shift register of 64 steps.
#[hls(ii = 1)]
fn pipelined_quotient(a: u64, b: u64) -> u64 {
    a / b
}

/// The sign, the negation and the value of a product are three terms with unrelated ranges.
#[hls]
fn signed_quotient(a: i32, out: &mut [i32; 20]) {
    let quotient = (a + 77) * 1_335_342_609 / 10;
    for word in out {
        *word ^= quotient;
    }
}

/// No range keeps the remembered address within the five words; the claim about it must.
#[hls]
fn forwarded_within_the_ram(cells: &mut [u8; 5]) {
    for from in 1..6 {
        let mut round = 0u8;
        while round < 6 {
            round += 1;
            cells[(from + 2) % 5] = cells[from % 5];
        }
    }
}

/// The narrow product would be in time, but for the turns that the parts of the wide one take.
#[hls(multipliers = 1)]
fn wide_and_narrow(a: u128, b: u32) -> (u128, u32) {
    (a * a, b * b)
}

/// So many products take turns that a whole one would miss the clock.
#[hls(multipliers = 1)]
fn one_multiplier(a: [u32; 12], b: [u32; 12]) -> u32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// A range that keeps the read within `a` is true, but is not proved once the nest is flattened.
#[hls]
pub fn within_by_a_lost_fact(go: i16, mut x: i32, a: &mut [i32; 11]) {
    for _ in 0..x as u8 as usize % 6 {
        x *= x;
    }
    let mut sum = -6 | x;
    match sum & 3 {
        0 => {
            for i in (0..8).rev() {
                let mut trips = 0u8;
                while trips < 6 && 1 > go {
                    trips += 1;
                    sum = sum - 7 + a[(i + 2) % 11];
                    let _idle: [i32; 20] = core::array::from_fn(|_| x + 1);
                }
            }
            a[0] |= sum;
        }
        1 | 2 if true => {}
        _ => {}
    }
}
