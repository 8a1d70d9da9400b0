//! Every kind of signature gets through packing; the generated tests compare the values.

#![deny(warnings)]
#![allow(clippy::needless_lifetimes)]

use core::cmp::Ordering;
use core::convert::Infallible;
use core::marker::PhantomData;
use core::num::Wrapping;
use core::ops::Range;
use hls_runtime::hls;
use hls_runtime::stream::{Input, Output};

/// None of these types has a derive, and some have the names of the runtime's.
struct Value<T, const N: usize> {
    items: [T; N],
    r#type: char,
    marker: PhantomData<T>,
}

enum Design {
    Empty,
    Pair(Option<i8>, bool),
    Wide { low: i128, high: Result<u64, ()> },
}

struct Unit;

#[repr(C, packed)]
struct Packed {
    tag: u8,
    word: u32,
    halves: [u16; 2],
}

#[hls]
fn records(value: Value<i16, 3>, _: Unit, packed: &Packed) -> (Value<u8, 1>, Packed) {
    let narrow = Value {
        items: [value.items[2] as u8],
        r#type: value.r#type,
        marker: PhantomData,
    };
    let (tag, word, halves) = (!packed.tag, !packed.word, packed.halves);
    (narrow, Packed { tag, word, halves })
}

#[hls]
fn variants(all: &mut [Design; 5], one: &mut Design, index: u8) -> Design {
    core::mem::swap(&mut all[usize::from(index % 4)], one);
    match core::mem::replace(&mut all[4], Design::Empty) {
        Design::Wide { low, high } => Design::Pair(Some(low as i8), high.is_ok()),
        Design::Pair(Some(n), true) => Design::Wide {
            low: n.into(),
            high: Err(()),
        },
        other => other,
    }
}

#[hls]
fn from_core(
    span: Range<u8>,
    by: Wrapping<u8>,
    sure: Result<u8, Infallible>,
) -> (Ordering, Range<u8>) {
    let Ok(n) = sure;
    (n.cmp(&span.start), (Wrapping(span.start) + by).0..span.end)
}

#[hls]
fn patterns<'a>((a, [b, _]): (u8, [u8; 2]), &c: &'a u8, mut d: u8, e: &'a mut (u8, ())) {
    d ^= a;
    e.0 ^= b ^ c ^ d;
}

#[hls]
fn conditional(#[cfg(any())] absent: u16, a: u8, #[cfg(not(any()))] present: u8) -> u8 {
    a ^ present
}

#[hls]
fn nothing(_: &mut [u8; 0], _: &mut [(); 3], _: &mut (), _: &[[u8; 0]; 2]) {}

#[hls]
const fn r#match(r#in: u8) -> u8 {
    !r#in
}

#[hls]
fn beats(rx: &mut Input<Option<(u8, bool)>>, ticks: &mut Output<()>, tx: &mut Output<Design>) {
    for beat in rx.take(5) {
        match beat {
            Some((n, flag)) => tx.push(Design::Pair(Some(n as i8), flag)),
            None => ticks.push_last(()),
        }
    }
}

/// Generated code means the real ones, whatever the user's names are.
#[allow(dead_code, nonstandard_style)]
mod shadowed {
    struct Option;
    struct Result;
    struct Some;
    struct None;
    struct Ok;
    struct u64;
    struct str;
    const v1: u8 = 1;
    const call: u8 = 2;
    const fuel: u8 = 3;
    mod core {}
    mod std {}

    #[hls_runtime::hls]
    fn shadowed(x: u8) -> u8 {
        x ^ v1 ^ call ^ fuel
    }
}

macro_rules! adder {
    ($name:ident, $ty:ty, $amount:expr) => {
        #[hls]
        fn $name(x: $ty) -> $ty {
            x.wrapping_add($amount)
        }
    };
}
adder!(add_one, u8, 1);
adder!(add_two, i64, 1 + 1);

#[test]
fn a_macro_can_write_the_function() {
    assert_eq!(add_one_hw::simulate(255).result, 0);
    assert_eq!(add_two_hw::simulate(-1).result, 1);
}

#[test]
fn the_function_can_be_inside_another() {
    const MASK: u8 = 0x0f;
    struct Local(u8);

    #[hls]
    fn inner(x: Local) -> Local {
        Local(x.0 & MASK)
    }
    assert_eq!(inner_hw::simulate(Local(0x5a)).result.0, 0x0a);
}

#[test]
fn a_call_takes_only_the_beats_that_it_reads() {
    let mut rx: Input<_> = (0..7).map(|n| (n != 1).then_some((n, true))).collect();
    let (mut ticks, mut tx) = (Output::default(), Output::default());
    beats_hw::simulate(&mut rx, &mut ticks, &mut tx);
    assert_eq!((ticks.beats(), tx.beats().len()), (&[((), true)][..], 4));
    beats_hw::model(&mut rx, &mut ticks, &mut tx);
    assert_eq!(tx.beats().len(), 6);
    let starved = beats_hw::try_simulate(&mut rx, &mut ticks, &mut tx);
    assert_eq!(starved, Err(hls_runtime::Error::Starved));
}

/// The payload is one field that crosses bit 128, and its last bytes start beyond that bit.
#[hls]
fn late_payload(word: u64, bytes: Option<[u8; 16]>) -> (u64, Option<[u8; 16]>) {
    (word, bytes)
}
