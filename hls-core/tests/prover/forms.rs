//! Normal forms keep the value of every term.

use crate::program::{BINARY, Program, awkward};
use crate::seeds;
use fastrand::Rng;
use hls_core::ir::{Op, mask};

/// Every operation of `a` with each of `others`, and every cut and extension of it.
fn apply_all(program: &mut Program, a: usize, others: &[usize]) -> Vec<usize> {
    let width = program.lines[a].width;
    let mut made = vec![program.op(Op::Not, width, &[a])];
    for &b in others {
        for op in BINARY {
            made.push(program.binary(op, a, b));
            if !op.commutes() {
                made.push(program.binary(op, b, a));
            }
        }
        made.push(program.op(Op::Concat, 2 * width, &[a, b]));
    }
    for start in 0..width {
        made.extend((1..=width - start).map(|kept| program.op(Op::Slice(start as u8), kept, &[a])));
    }
    made.extend([Op::Zext, Op::Sext].map(|op| program.op(op, width + 2, &[a])));
    made
}

#[test]
fn every_pair_of_operations_on_every_input() {
    for width in 1..=3 {
        let mut program = Program::exhaustive(&[(width, 0, mask(width)); 2]);
        let leaves = |program: &mut Program, width: u32| {
            let resize = if width < program.lines[0].width {
                Op::Slice(0)
            } else {
                Op::Zext
            };
            let constants =
                (0..=mask(width)).filter(|&bits| bits < 3 || bits + 1 >= mask(width) || bits == 4);
            let mut leaves: Vec<_> = constants
                .map(|bits| program.constant(bits, width))
                .collect();
            leaves.push(program.op(resize, width, &[1]));
            leaves
        };
        let others = leaves(&mut program, width);
        let mut seen = std::collections::BTreeSet::new();
        for first in apply_all(&mut program, 0, &others) {
            if seen.insert(program.lines[first].term) {
                let (count, width) = (program.lines.len(), program.lines[first].width);
                let others = leaves(&mut program, width);
                apply_all(&mut program, first, &others);
                let new = program.lines.split_off(count);
                let old = program.lines.split_off(2);
                program.lines.extend(new);
                program.compare();
                program.lines.splice(2.., old);
            }
        }
    }
}

#[test]
fn random_narrow_terms_on_every_input() {
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let low = rng.u128(0..12);
        let mut program =
            Program::exhaustive(&[(1, 0, 1), (3, 0, 7), (4, low, low + rng.u128(1..4))]);
        let widths = [[1, 1, 2], [3, 4, 4], [4, 5, 8]][seed as usize % 3];
        for _ in 0..20 {
            program.grow(rng, &widths);
        }
        program.compare();
    }
}

#[test]
fn random_wide_terms_on_awkward_inputs() {
    const WIDTHS: [u32; 12] = [1, 5, 8, 16, 31, 32, 63, 64, 65, 126, 127, 128];
    for seed in seeds(600) {
        let rng = &mut Rng::with_seed(seed);
        let widths = [(); 3].map(|()| rng.choice(WIDTHS).unwrap());
        let inputs = [0, 0, 1, 1, 2].map(|at| {
            let ends = [0, 1].map(|_| awkward(rng, widths[at]));
            if rng.bool() {
                (widths[at], 0, mask(widths[at]))
            } else {
                (widths[at], ends[0].min(ends[1]), ends[0].max(ends[1]))
            }
        });
        let column = |&(width, low, high)| {
            (0..16)
                .map(|_| awkward(rng, width).clamp(low, high))
                .collect()
        };
        let mut program = Program::new(&inputs, inputs.iter().map(column).collect());
        for _ in 0..30 {
            program.grow(rng, &widths);
        }
        program.compare();
    }
}

#[test]
fn long_sums_and_gates_that_stay_nested() {
    for seed in seeds(30) {
        let rng = &mut Rng::with_seed(seed);
        let width = rng.choice([1, 8, 32, 128]).unwrap();
        let inputs = [(width, 0, mask(width.min(rng.u32(1..40)))); 60];
        let column = |&(_, _, high)| (0..8).map(|_| awkward(rng, width).min(high)).collect();
        let mut program = Program::new(&inputs, inputs.iter().map(column).collect());
        let ops = [[Op::Add, Op::Sub], [Op::Xor; 2], [Op::Or; 2], [Op::And; 2]][seed as usize % 4];
        (1..120).fold(0, |total, _| {
            program.binary(rng.choice(ops).unwrap(), total, rng.usize(..60))
        });
        for _ in 0..30 {
            program.grow(rng, &[width, 7]);
        }
        program.compare();
    }
}

/// `(x << 2) + fill`, cut to six bits and shifted right, for fills that do and do not carry.
#[test]
fn a_shift_register_forgets_just_what_came_in_below() {
    for (low, high) in [(0, 3), (4, 7), (0, 4), (3, 6), (61, 63)] {
        let mut program = Program::exhaustive(&[(9, 0, 63), (9, low, high)]);
        let [two, base] = [2, low & !3].map(|bits| program.constant(bits, 9));
        let moved = program.binary(Op::Shl, 0, two);
        let sums = [1, base].map(|fill| program.binary(Op::Add, moved, fill));
        let sums = sums.map(|sum| program.op(Op::Slice(0), 6, &[sum]));
        for amount in 0..6 {
            let by = program.constant(amount, 6);
            let [filled, plain] = sums.map(|sum| program.binary(Op::ShrU, sum, by));
            let forgets = program.lines[filled].term == program.lines[plain].term;
            assert_eq!(
                forgets,
                amount >= 2 && low / 4 == high / 4,
                "{low}..={high} >> {amount}"
            );
        }
        program.compare();
    }
}

#[test]
fn divisions_of_128_bits_stay_within_their_ranges() {
    const TOP: u128 = 1 << 127;
    let ends = [0, 1, 2, 7, TOP - 1, TOP, TOP + 9, u128::MAX];
    let pairs = ends
        .iter()
        .flat_map(|&low| ends.map(|high| (128, low, high)));
    let inputs: Vec<_> = pairs.filter(|(_, low, high)| low <= high).collect();
    for pair in inputs
        .iter()
        .flat_map(|&a| inputs.iter().map(move |&b| [a, b]))
    {
        let [(_, a_low, a_high), (_, b_low, b_high)] = pair;
        let columns = vec![
            vec![a_low, a_low, a_high, a_high],
            vec![b_low, b_high, b_low, b_high],
        ];
        let mut program = Program::new(&pair, columns);
        for op in [Op::Div, Op::Rem] {
            program.binary(op, 0, 1);
        }
        program.compare();
    }
}
