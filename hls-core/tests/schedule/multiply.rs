//! Multiplications are fitted to DSP blocks, and keep their value.

use crate::cases::chain;
use hls_core::check::Chain;
use hls_core::device;
use hls_core::ir::{Def, Op, interpret};
use hls_core::options::Options;

/// The DSP blocks of each multiplication that is left of `body`, which defines `p` from arguments
/// of these widths.
fn fitted(widths: [u32; 3], body: &str, options: &Options) -> Vec<u64> {
    let [a, b, result] = widths;
    let text = format!("function f\nvalue x {a} {b}\nresult {result}\nblock b0\n{body}\nreturn p");
    let (before, mut after) = (chain(&text), chain(&text));
    let log = hls_core::opt::optimise(&mut after, options).unwrap();
    assert_eq!(log.dropped, [], "{text}");
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let mut draw = || [rng.u128(..), u128::MAX, 1 << (a - 1), 1 << (b - 1)][rng.usize(..4)];
        let arguments = [draw(), draw()];
        let run = |chain: &Chain| interpret(chain.function(), &arguments, &mut [], 9, |_, _| {});
        assert_eq!(run(&before), run(&after), "{text}");
    }
    let function = after.function();
    let body = function.blocks[0].body.iter();
    let products = body.filter(|&&v| matches!(function.def(v), Def::Op(Op::Mul, _)));
    products.map(|&v| device::area(function, v).dsps).collect()
}

#[test]
fn wide_products_become_one_for_each_block() {
    for (widths, of_a, of_b, blocks) in [
        ([16, 16, 32], "sext", "sext", 1),
        ([32, 32, 32], "zext", "zext", 3),
        ([32, 32, 64], "zext", "zext", 4),
        ([32, 32, 64], "sext", "sext", 4),
        ([32, 16, 48], "sext", "zext", 2),
        ([24, 8, 64], "zext", "sext", 2),
        ([64, 64, 64], "zext", "zext", 10),
        ([64, 64, 128], "sext", "sext", 16),
    ] {
        let w = widths[2];
        let body = format!("a:{w} = {of_a} arg0\nb:{w} = {of_b} arg1\np:{w} = mul a b");
        assert_eq!(
            fitted(widths, &body, &Options::default()),
            vec![1; blocks],
            "{body}"
        );
    }
}

#[test]
fn simple_constants_need_no_multiplier() {
    for (constant, blocks) in [(3, 0), (7, 0), (25, 0), (-9i32 as u32, 0), (0x9e37_79b9, 3)] {
        let body = format!("p:32 = mul arg0 {constant}:32");
        assert_eq!(
            fitted([32; 3], &body, &Options::default()).len(),
            blocks,
            "{body}"
        );
    }
}

#[test]
fn under_a_limit_products_stay_whole_and_constants_give_way() {
    let options = Options {
        multipliers: Some(1),
        ..Options::default()
    };
    let body = "q:24 = mul arg0 arg1\np:24 = mul q 5921370:24";
    assert_eq!(fitted([24; 3], body, &options), [3]);
}

#[test]
fn a_constant_on_a_recurrence_becomes_adders() {
    let source = "#[hls_runtime::hls] fn fill(out: &mut [u32; 300], mut state: u32) {
        for word in out { state = state * 0x0041_4213 + 1; *word = state; }
    }";
    let design = hls_core::compile_str(source, "fill").unwrap();
    assert_eq!(design.plan().estimate.multipliers, 0);
    assert!(design.max_cycles() < Some(310), "{}", design.report());
}
