//! One small function for each thing that the optimiser does.

use hls_runtime::{hint, hls};

#[hls]
pub fn running_maximum(a: &mut [i32; 100]) {
    for i in 1..100 {
        a[i] = a[i].max(a[i - 1]);
    }
}

#[hls]
pub fn running_sum(a: &mut [u32; 100]) {
    let mut sum = 0u32;
    for i in 0..100 {
        sum += a[i];
        a[i] = sum;
    }
}

#[hls]
pub fn recursive_filter(acc: &mut [i32; 100], x: &[i32; 100], y: &[i32; 100], c: i32) {
    for i in 1..100 {
        acc[i] = acc[i - 1] * c + x[i] * y[i];
    }
}

#[hls]
pub fn row_sums(a: &[[u8; 7]; 6], sums: &mut [u16; 6]) {
    for i in 0..6 {
        for j in 0..7 {
            sums[i] += u16::from(a[i][j]) * u16::from(a[i][6 - j]);
        }
    }
}

#[hls]
pub fn triangle(a: &[[u8; 12]; 12]) -> u32 {
    let mut sum = 0;
    for i in 0..12 {
        for j in 0..=i {
            sum += u32::from(a[i][j]);
        }
    }
    sum
}

#[hls]
pub fn tally(keys: &[u8; 40], counts: &mut [u8; 10]) {
    for &key in keys {
        counts[usize::from(key & 7)] += 1;
    }
}

#[hls]
pub fn reversed(a: &[u16; 70], at: u8) -> u16 {
    let mut copy = [0; 70];
    for i in 0..70 {
        copy[i] = a[69 - i];
    }
    copy[usize::from(at & 63)]
}

#[hls]
pub fn residues(a: &mut [u8; 20]) {
    for x in a {
        while *x >= 50 {
            *x -= 50;
        }
    }
}

#[hls]
pub fn multiples(limits: &[u16; 4], counts: &mut [u16; 4]) {
    for i in 0..4 {
        let (mut count, mut multiple) = (0, 300u32);
        while multiple <= u32::from(limits[i]) {
            count += 1;
            multiple += 300;
        }
        counts[i] = count;
    }
}

#[hls]
pub fn stir(state: &mut [u16; 6]) {
    for _ in 0..100 {
        for i in 0..6 {
            state[i] += state[(i + 1) % 6].rotate_left(3);
        }
    }
}

#[hls]
pub fn cross(image: &[[u8; 10]; 8], sums: &mut [[u8; 8]; 6]) {
    for y in 1..7 {
        for x in 1..9 {
            sums[y - 1][x - 1] =
                image[y - 1][x] + image[y][x - 1] + image[y][x + 1] + image[y + 1][x];
        }
    }
}

#[hls]
pub fn sink(a: &mut [u8; 16]) {
    let mut j = 15;
    while j > 0 && a[j - 1] > a[j] {
        a.swap(j - 1, j);
        j -= 1;
    }
}

#[hls]
pub fn either_end(a: &[i8; 16], out: &mut [i8; 32]) {
    for i in 0..16 {
        if a[i] < 0 {
            out[i] = -a[i];
        } else if a[i] < 50 {
            out[31 - i] = a[i];
        } else {
            out[0] = 50;
        }
    }
}

#[hls]
pub fn shuffle(moves: &[u8; 24]) -> u8 {
    let mut cards = [0u8; 12];
    cards[3] = 1;
    for &pair in moves {
        cards.swap(usize::from(pair & 7), usize::from(pair >> 5));
    }
    cards[0]
}

#[hls]
pub fn banked(a: &[u8; 96], rounds: u8) -> u16 {
    let mut local = [0; 96];
    hint::partition(&local, 4);
    for i in 0..96 {
        local[i] = a[i] ^ rounds;
    }
    let mut sum = 0;
    for i in 0..96 {
        hint::unroll(4);
        sum += u16::from(local[i]);
    }
    sum
}

#[hls]
pub fn only_the_hinted_loop(a: &[[u8; 40]; 40]) -> u32 {
    let mut sum = 0;
    for row in a {
        for &x in row {
            hint::unroll(2);
            sum += u32::from(x);
        }
    }
    sum
}

#[hls]
pub fn position_of_least(a: &[u16; 50]) -> usize {
    let mut best = 0;
    for j in 1..50 {
        if a[j] < a[best] {
            best = j;
        }
    }
    best
}

#[hls]
pub fn hinted_without_end(a: &[u8; 16], step: u32) -> u32 {
    let (mut at, limit) = (0u32, 1 << 20);
    while at < limit + (step & 1) {
        hint::unroll(2);
        at += 50_000 + u32::from(a[at as usize % 16]);
    }
    at
}

#[hls]
pub fn bubble(a: &mut [u32; 32]) {
    for i in 0..32 {
        for j in 0..31 - i {
            if a[j] > a[j + 1] {
                a.swap(j, j + 1);
            }
        }
    }
}

fn digit(byte: u8) -> Option<u8> {
    match byte {
        b'0'..=b'9' => Some(byte - b'0'),
        b'a'..=b'f' => Some(byte - b'a' + 10),
        _ => None,
    }
}

#[hls]
pub fn hexadecimal(text: &[u8; 8]) -> u32 {
    let mut number = 0;
    for &byte in text {
        if let Some(digit) = digit(byte) {
            number = number << 4 | u32::from(digit);
        }
    }
    number
}

#[hls]
fn clamped(image: &[[u8; 12]; 10], out: &mut [[u8; 12]; 10]) {
    for y in 0..10usize {
        for x in 0..12usize {
            let (up, down) = (y.saturating_sub(1), (y + 1).min(9));
            let (left, right) = (x.saturating_sub(1), (x + 1).min(11));
            out[y][x] = image[up][x] ^ image[down][x] ^ image[y][left] ^ image[y][right] ^ image[up][left];
        }
    }
}

#[hls]
fn padded(image: &[[i8; 12]; 12], weights: &[[i8; 3]; 3], out: &mut [[i32; 12]; 12]) {
    for y in 0..12usize {
        for x in 0..12usize {
            let mut sum = 0;
            for dy in 0..3 {
                for dx in 0..3 {
                    let (row, column) = ((y + dy).wrapping_sub(1), (x + dx).wrapping_sub(1));
                    if row < 12 && column < 12 {
                        sum += i32::from(image[row][column]) * i32::from(weights[dy][dx]);
                    }
                }
            }
            out[y][x] = sum;
        }
    }
}

#[hls]
fn on_a_torus(cells: &[[bool; 16]; 16], next: &mut [[bool; 16]; 16]) {
    for y in 0..16 {
        for x in 0..16 {
            let at = |dy: usize, dx: usize| cells[(y + dy) % 16][(x + dx) % 16];
            next[y][x] = at(15, 0) ^ at(1, 0) ^ at(0, 15) ^ at(0, 1) ^ at(0, 0);
        }
    }
}

#[hls]
fn first_match(text: &[u8; 64], pattern: &[u8; 6]) -> Option<usize> {
    text.windows(6).position(|window| window == pattern)
}

#[hls]
fn modular_sums(bytes: &[u8; 50]) -> (u32, u32) {
    bytes.iter().fold((1, 0), |(a, b), &byte| {
        let a = (a + u32::from(byte)) % 65521;
        (a, (b + a) % 65521)
    })
}

/// The laps look alike but for `tries`, which ends them only by way of a branch.
#[hls]
pub fn few_tries(a: &mut [u8; 32]) {
    for x in a {
        let (mut tries, mut left) = (0u8, *x);
        while left != 7 {
            left = left.rotate_left(3) ^ 5;
            *x ^= left;
            tries += 1;
            if tries == 3 {
                (left, *x) = (7, !*x);
            }
        }
    }
}
