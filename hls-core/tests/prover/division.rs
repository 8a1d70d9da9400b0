//! The trusted templates for division and multiplication give what the operations mean, and so
//! does the hardware.

use crate::program::awkward;
use hls_core::check::lemmas::{Emit, divide};
use hls_core::ir::{Ending, Op, interpret, mask};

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

/// Compiles `body`, compares it with `expected`, and gives the number of divider loops.
fn loops(options: &str, ty: &str, body: &str, expected: impl Fn(u128, u128) -> u128) -> usize {
    let source = format!("#[hls({options})] fn f(a: {ty}, b: {ty}) -> {ty} {{ {body} }}");
    let design = hls_core::compile_str(&source, "f").unwrap();
    assert_eq!(design.log().dropped, [], "{source}");
    let (function, width) = (design.scheduled().function(), ty[1..].parse().unwrap());
    let rng = &mut fastrand::Rng::with_seed(2);
    for _ in 0..20 {
        let (a, b) = (awkward(rng, width), awkward(rng, width).max(1));
        let ending = interpret(function, &[a, b], &mut [], 10_000, |_, _| {});
        assert_eq!(
            ending,
            Ending::Return(vec![expected(a, b) & mask(width)]),
            "{source} {a} {b}"
        );
    }
    let headers = function.blocks.iter().filter_map(|block| block.header);
    headers.filter(|info| info.divider).count()
}

#[test]
fn a_quotient_and_its_remainder_share_one_loop() {
    for ty in ["u8", "u32", "u64", "u128"] {
        assert_eq!(loops("", ty, "a / b ^ a % b", |a, b| (a / b) ^ (a % b)), 1);
    }
    assert_eq!(
        loops("dividers = 1", "u32", "a / b / b", |a, b| a / b / b),
        2
    );
}

#[test]
fn constants_and_pipelines_need_no_loop() {
    assert_eq!(
        loops("", "u32", "a / 7 + b % 1000", |a, b| a / 7 + b % 1000),
        0
    );
    assert_eq!(loops("", "u64", "a % 10", |a, _| a % 10), 0);
    assert_eq!(loops("comb", "u8", "a % b", |a, b| a % b), 0);
    assert_eq!(loops("ii = 1", "u16", "a / b", |a, b| a / b), 0);
    let body = "let mut sum = 0; for i in 0..20 { sum ^= (a ^ i) / b } sum";
    assert_eq!(
        loops("", "u16", body, |a, b| (0..20)
            .fold(0, |sum, i| sum ^ ((a ^ i) / b))),
        0
    );
}

#[test]
fn a_limit_that_cannot_be_met_names_one_that_can() {
    let source = "#[hls(ii = 1, dividers = 1)] fn f(a: u8, b: u8) -> u8 { a / b + b / a }";
    let error = hls_core::compile_str(source, "f").unwrap_err().to_string();
    assert!(error.contains("dividers = 2"), "{error}");
}

#[test]
fn every_small_product() {
    use hls_core::check::lemmas::{Factor, product};
    for width in 1..=6 {
        let factors =
            (1..=width).flat_map(|bits| [false, true].map(|signed| Factor { bits, signed }));
        let operands: Vec<_> = factors
            .flat_map(|factor| {
                let op = if factor.signed { Op::Sext } else { Op::Zext };
                (0..=mask(factor.bits))
                    .map(move |x| ((op.eval(width, &[(x, factor.bits)]), width), factor))
            })
            .collect();
        for (&a, &b) in operands
            .iter()
            .flat_map(|a| operands.iter().map(move |b| (a, b)))
        {
            for limb_bits in [2, 3] {
                let result = product(&mut Calculator, width, [a, b], limb_bits);
                assert_eq!(
                    result,
                    (Op::Mul.eval(width, &[a.0, b.0]), width),
                    "{a:?} {b:?}"
                );
            }
        }
    }
}

/// Each branch rests on all the divisions before it, so that its condition is a very deep term.
#[test]
fn branches_on_a_chain_of_divisions_are_converted() {
    let source = "#[hls(comb)] fn f(mut a: u32, mut b: i32) -> i32 {
        let skips = a >> 2 != a;
        for _ in 0..2 {
            for k in 0..3 {
                if skips { a -= 9; continue; }
                b += (b >> (a & 7)) % (b & 15 | 2);
                if k - b < b { break; }
                a = 7;
                b -= b & i32::MAX;
            }
        }
        b ^ a as i32
    }";
    let design = hls_core::compile_str(source, "f").unwrap();
    assert_eq!(design.log().dropped, []);
}
