//! Loops whose trips depend on the arguments, unrolled for `comb` as far as any run goes.

use hls_core::ir::{Ending, interpret};

use crate::lower;

macro_rules! bounded {
    ($($name:ident($x:ident, $y:ident) $body:block)*) => {$(
        #[test]
        #[allow(unused_mut, reason = "not every loop changes both")]
        fn $name() {
            fn native(mut $x: u8, mut $y: u8) -> u8 $body
            let source = stringify!(#[hls_runtime::hls(comb)] fn top(mut $x: u8, mut $y: u8) -> u8 $body);
            compare(source, native);
        }
    )*};
}

fn compare(source: &str, native: fn(u8, u8) -> u8) {
    let function = lower(source, "top", None).function;
    assert!(function.values.len() < 600, "too many trips:\n{function}");
    for (x, y) in (0..=255).flat_map(|x| [0, 1, 7, 100, 133, 255].map(|y| (x, y))) {
        let got = interpret(
            &function,
            &[x.into(), y.into()],
            &mut [],
            1 << 20,
            |_, _| {},
        );
        assert_eq!(got, Ending::Return(vec![native(x, y).into()]), "{x}, {y}");
    }
}

bounded! {
    clearing_bits(x, y) { while x != 0 { x &= x - 1; y = y.rotate_left(1) ^ x; } y }
    clearing_many_bits(x, y) { let mut z = u64::MAX << (x & 63); while z != 0 { z &= z - 1; y = y.wrapping_add(1); } y }
    normalising(x, y) { if x == 0 { return 0; } while x < 128 { x <<= 1; y ^= x; } y }
    counting_down(x, y) { x &= 7; while x > 0 { y = y.rotate_left(3) ^ x; x -= 1; } y }
    between_two_arguments(x, y) { for i in (x & 7..y & 7).rev() { y = y.rotate_left(1) ^ i; } y }
    subtracting(x, y) { while x >= 60 { x -= 60; y ^= x; } y }
    following_a_table(x, y) { x &= 3; while x != 2 { y ^= x; x = [3, 0, 2, 2][x as usize]; } y }
    bisecting(x, y) {
        let (mut low, mut high) = (0, 8);
        while low < high {
            let middle = (low + high) / 2;
            if middle * 30 < x { low = middle + 1 } else if middle == y { return 99 } else { high = middle }
        }
        low
    }
    nested(x, y) { x &= 7; while x != 0 { let mut z = x; while z != 0 { z >>= 1; y = y.rotate_left(1) ^ z; } x >>= 1; } y }
}
