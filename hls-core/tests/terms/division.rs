//! The trusted templates for division give what the operations mean.

use crate::program::awkward;
use hls_core::check::lemmas::{Emit, divide};
use hls_core::ir::{Op, mask};

struct Calculator;

impl Emit for Calculator {
    type Value = (u128, u32);

    fn constant(&mut self, bits: u128, width: u32) -> Self::Value {
        assert!(bits <= mask(width));
        (bits, width)
    }

    fn op(&mut self, op: Op, width: u32, operands: &[Self::Value]) -> Self::Value {
        assert!(op.accepts(
            width,
            &operands.iter().map(|value| value.1).collect::<Vec<_>>()
        ));
        (op.eval(width, operands), width)
    }
}

fn compare(x: u128, divisor: u128, width: u32, known: bool) {
    let operands = [(x, width), (divisor, width)];
    for op in [Op::Div, Op::Rem] {
        let result = divide(
            &mut Calculator,
            op,
            width,
            operands,
            known.then_some(divisor),
        );
        assert_eq!(
            result,
            (op.eval(width, &operands), width),
            "{op:?} {operands:?}"
        );
    }
}

#[test]
fn every_small_division() {
    for (known, widest) in [(false, 6), (true, 8)] {
        for width in 1..=widest {
            for pair in 0..=mask(2 * width) {
                compare(pair >> width, pair & mask(width), width, known);
            }
        }
    }
}

#[test]
fn wide_divisions_next_to_multiples() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for width in [16, 31, 32, 33, 63, 64, 65, 127, 128] {
        for round in 0..40 {
            let divisor = awkward(rng, width);
            let last = mask(width) - mask(width).checked_rem(divisor).unwrap_or(0);
            for x in [last, last - 1, awkward(rng, width)] {
                compare(x, divisor, width, round % 4 != 0);
            }
        }
    }
}
