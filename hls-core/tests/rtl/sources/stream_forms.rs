//! Ways to write a loop over streams. This file is compiled by the tests, not by rustc.

use hls_runtime::hls;
use hls_runtime::stream::{Input, Output};

#[hls]
fn peeking(rx: &mut Input<u8>, tx: &mut Output<u8>) {
    let mut beats = rx.peekable();
    while let Some(x) = beats.next() {
        if beats.peek().is_some() {
            tx.push(x ^ 1);
        } else {
            tx.push_last(x ^ 1);
        }
    }
}

#[hls]
fn one_behind(rx: &mut Input<u8>, tx: &mut Output<u8>) {
    let mut held = None;
    for x in rx {
        if let Some(before) = held.replace(x) {
            tx.push(before);
        }
    }
    if let Some(last) = held {
        tx.push_last(last);
    }
}

#[hls]
fn zipped(a: &mut Input<i16>, b: &mut Input<i16>, tx: &mut Output<i32>) {
    for (x, y) in a.zip(b) {
        tx.push(i32::from(x) * i32::from(y));
    }
    tx.push_last(0);
}

#[hls]
fn summed(rx: &mut Input<u32>) -> u32 {
    rx.map(|x| x.wrapping_mul(x)).fold(0, u32::wrapping_add)
}

#[hls]
fn filtered(rx: &mut Input<u8>, tx: &mut Output<(u16, u8)>) {
    for (index, x) in rx.enumerate().filter(|(_, x)| x % 4 != 0) {
        tx.push((index as u16, x));
    }
}

#[hls]
fn either_way(rx: &mut Input<u8>, tx: &mut Output<u8>) {
    for x in rx {
        match x % 4 {
            0 => tx.push(x),
            1 => tx.push(!x),
            2 => tx.push_last(7),
            _ => {}
        }
    }
}

#[hls]
fn split(rx: &mut Input<u8>, small: &mut Output<u8>, large: &mut Output<u8>) {
    for x in rx {
        let tx = if x < 100 { &mut *small } else { &mut *large };
        tx.push(x);
    }
}

#[hls]
fn until_marker(rx: &mut Input<u32>, tx: &mut Output<u32>) -> bool {
    for x in rx {
        if x == 0xdead_beef {
            return true;
        }
        tx.push(x);
    }
    false
}

#[hls]
fn counted(rx: &mut Input<u8>, bins: &mut [u16; 256]) {
    for x in rx {
        bins[usize::from(x)] += 1;
    }
}

#[hls]
fn looked_up(rx: &mut Input<u8>, table: &[u16; 256], tx: &mut Output<u16>) {
    for x in rx {
        tx.push(table[usize::from(x)]);
    }
}

#[hls]
fn captured(rx: &mut Input<u8>, buffer: &mut [u8; 200]) -> usize {
    let mut count = 0;
    for x in rx {
        buffer[count] = x;
        count += 1;
    }
    count
}

#[hls]
fn filled(rx: &mut Input<u8>, buffer: &mut [u8; 200]) {
    for (slot, x) in buffer.iter_mut().zip(rx) {
        *slot = x;
    }
}

#[hls]
fn played(samples: &[u8; 200], tx: &mut Output<u8>) {
    for (index, &x) in samples.iter().enumerate() {
        if index == 199 {
            tx.push_last(x)
        } else {
            tx.push(x)
        }
    }
}

#[hls]
fn chosen_input(
    select: &mut Input<bool>,
    a: &mut Input<u8>,
    b: &mut Input<u8>,
    tx: &mut Output<u8>,
) {
    for first in select {
        let x = if first { a.next() } else { b.next() };
        tx.push(x.unwrap_or(0));
    }
}

#[hls]
fn decimated(rx: &mut Input<u8>, tx: &mut Output<u16>) {
    while let Some(x) = rx.next() {
        let y = rx.next().unwrap_or(0);
        tx.push(u16::from(x) + u16::from(y));
    }
}

#[hls]
fn smoothed(rx: &mut Input<i16>, tx: &mut Output<i16>) {
    let mut level = 0i32;
    for x in rx {
        level += (i32::from(x) - level) >> 3;
        tx.push(level as i16);
    }
}

#[hls]
fn delayed(rx: &mut Input<u8>, tx: &mut Output<u8>) {
    let (mut line, mut at) = ([0; 4], 0);
    for x in rx {
        tx.push(std::mem::replace(&mut line[at], x));
        at = (at + 1) % 4;
    }
}

#[hls]
fn scanned(rx: &mut Input<u8>, tx: &mut Output<u8>) {
    let step = |state: &mut u8, x| Some(x - std::mem::replace(state, x));
    rx.skip(2).scan(0, step).for_each(|x| tx.push(x));
}

#[hls]
fn in_rows(rx: &mut Input<u8>, tx: &mut Output<u8>) {
    for _ in 0..2 {
        for column in 0..100 {
            let x = rx.next().unwrap_or(0);
            if column == 99 {
                tx.push_last(x)
            } else {
                tx.push(x)
            }
        }
    }
}

#[hls]
fn divided(rx: &mut Input<u16>, tx: &mut Output<u16>) {
    for x in rx {
        tx.push(x / 10);
    }
}

#[hls]
fn wide(rx: &mut Input<[u64; 4]>, tx: &mut Output<Option<[u64; 3]>>) {
    for [a, b, c, d] in rx {
        tx.push((d & 1 == 1).then_some([a + b, b, c]));
    }
}

#[hls]
fn empty_beats(rx: &mut Input<()>, tx: &mut Output<()>) {
    for () in rx {
        tx.push(());
    }
}

#[hls]
fn peeking_first(rx: &mut Input<i16>, tx: &mut Output<i16>) {
    let (mut beats, mut window) = (rx.peekable(), [0; 4]);
    while let Some(x) = beats.next() {
        let last = beats.peek().is_none();
        window.rotate_right(1);
        window[0] = x;
        let y = window.iter().zip([3, 5, 5, 3]).map(|(x, h)| x * h).sum();
        if last { tx.push_last(y) } else { tx.push(y) }
    }
}

#[hls]
fn read_ahead(rx: &mut Input<u8>, tx: &mut Output<u8>) {
    let mut next = rx.next();
    while let Some(x) = next {
        next = rx.next();
        match next {
            Some(_) => tx.push(x + 1),
            None => tx.push_last(x + 1),
        }
    }
}

#[hls]
fn read_in_both_arms(rx: &mut Input<u8>, tx: &mut Output<u8>) {
    let mut escaped = false;
    loop {
        if escaped {
            let Some(x) = rx.next() else { break };
            tx.push(x ^ 0x20);
            escaped = false;
        } else {
            let Some(x) = rx.next() else { break };
            escaped = x & 3 == 0;
            if !escaped {
                tx.push(x);
            }
        }
    }
}

#[hls]
fn stuffed(rx: &mut Input<u8>, tx: &mut Output<u8>) {
    for x in rx {
        if x == 0x7e {
            tx.push(0x7d);
            tx.push(0x5e);
        } else {
            tx.push(x);
        }
    }
}

#[hls]
fn peek_zip(a: &mut Input<i16>, b: &mut Input<i16>, tx: &mut Output<i16>) {
    let mut it = a.zip(b).peekable();
    while let Some((x, y)) = it.next() {
        if it.peek().is_none() {
            tx.push_last(x + y)
        } else {
            tx.push(x + y)
        }
    }
}

#[hls]
fn rle_peek(rx: &mut Input<u8>, tx: &mut Output<(u8, u8)>) {
    let mut it = rx.peekable();
    let mut n = 0u8;
    while let Some(x) = it.next() {
        n += 1;
        match it.peek() {
            Some(&y) if y == x && n < 255 => {}
            Some(_) => {
                tx.push((x, n));
                n = 0;
            }
            None => tx.push_last((x, n)),
        }
    }
}

#[hls]
fn rle_opt(rx: &mut Input<u8>, tx: &mut Output<(u8, u8)>) {
    let mut run: Option<(u8, u8)> = None;
    for x in rx {
        run = match run {
            Some((v, n)) if v == x && n < 255 => Some((v, n + 1)),
            Some(r) => {
                tx.push(r);
                Some((x, 1))
            }
            None => Some((x, 1)),
        };
    }
    if let Some(r) = run {
        tx.push_last(r)
    }
}

#[hls]
fn both(a: &mut Input<u8>, b: &mut Input<u8>, tx: &mut Output<u8>) {
    while let (Some(x), Some(y)) = (a.next(), b.next()) {
        tx.push(x ^ y);
    }
}

#[hls]
fn with_lines(rx: &mut Input<u8>, tx: &mut Output<u8>) {
    let (mut lines, mut x) = ([[0; 10]; 3], 0);
    for pixel in rx {
        let column = [lines[0][x], lines[1][x], lines[2][x], pixel];
        for row in 0..3 {
            lines[row][x] = column[row + 1];
        }
        tx.push(column.into_iter().fold(0, u8::max));
        x = if x == 9 { 0 } else { x + 1 };
    }
}
