//! Fits multiplications to the device: by a simple constant they become shifts and additions, and
//! wide ones become one product for each DSP block, which the schedule can put registers after.

use super::{Edit, Source, Step};
use crate::device::{self, Arrival, DSP_WIDTH, Factor, Operator};
use crate::ir::{Def, Op, Value, mask};
use crate::options::{Calls, Options};
use std::collections::BTreeMap;

/// The LUTs that are worth spending to do without one DSP block.
const LUTS_PER_DSP: u64 = 36;

pub fn multiply(source: &Source, options: &Options) -> Option<Step> {
    let function = &source.function;
    let values = source
        .cfg
        .order
        .iter()
        .flat_map(|&b| &function.blocks[b].body);
    let count = values
        .filter(|&&v| matches!(function.def(v), Def::Op(Op::Mul, _)))
        .count();
    let scarce = options
        .multipliers
        .is_some_and(|limit| (limit as usize) < count);
    let budget = device::budget(options.clock_mhz);
    let mut edit = Edit::new(source, None);
    let changed = edit.rewrite(|edit, value, def| {
        let Def::Op(Op::Mul, operands) = def else {
            return None;
        };
        let operator = Operator::of(function, value);
        let choice = device::mux_delay(if scarce { 4 } else { 0 });
        let too_slow = Arrival::REGISTER.time + operator.delay() + choice > budget;
        let dsps = operator.area().dsps;
        for (x, constant) in [(operands[0], operands[1]), (operands[1], operands[0])] {
            let Some(bits) = edit.constant_of(constant) else {
                continue;
            };
            let digits = signed_digits(bits, edit.width(x));
            let adders = digits
                .iter()
                .skip(1)
                .map(|digit| edit.width(x) - digit.shift);
            let cheap = u64::from(adders.sum::<u32>()) <= dsps * LUTS_PER_DSP;
            if cheap || scarce || (too_slow && dsps == 1) {
                return Some(shifts_and_adds(edit, x, &digits));
            }
        }
        // A limit counts the user's multiplications, so they stay whole while the clock allows.
        let splits = too_slow || options.multipliers.is_none();
        (dsps > 1 && splits && options.calls != Calls::Combinational)
            .then(|| partial_products(edit, operands[0], operands[1]))
    });
    changed.then(|| edit.finish())
}

/// Plus or minus a power of two.
#[derive(Clone, Copy)]
struct Digit {
    shift: u32,
    negative: bool,
}

/// The fewest digits whose sum is `bits` modulo 2 to the `width`, lowest first.
fn signed_digits(mut bits: u128, width: u32) -> Vec<Digit> {
    let mut digits = Vec::new();
    while bits != 0 {
        let shift = bits.trailing_zeros();
        let negative = bits >> shift & 3 == 3;
        digits.push(Digit { shift, negative });
        bits = match negative {
            true => bits.wrapping_add(1 << shift) & mask(width),
            false => bits - (1 << shift),
        };
    }
    digits
}

fn shifts_and_adds(edit: &mut Edit, x: Value, digits: &[Digit]) -> Value {
    let zero = edit.constant(0, edit.width(x));
    match signed_sum(edit, x, digits) {
        None => zero,
        Some((total, false)) => total,
        Some((total, true)) => edit.binary(Op::Sub, zero, total),
    }
}

/// A balanced sum, and whether it has yet to be negated.
fn signed_sum(edit: &mut Edit, x: Value, digits: &[Digit]) -> Option<(Value, bool)> {
    if digits.len() < 2 {
        let digit = digits.first()?;
        let amount = edit.constant(digit.shift.into(), 7);
        return Some((
            edit.op(Op::Shl, edit.width(x), &[x, amount]),
            digit.negative,
        ));
    }
    let (low, high) = digits.split_at(digits.len() / 2);
    Some(
        match (signed_sum(edit, x, low)?, signed_sum(edit, x, high)?) {
            ((a, false), (b, true)) | ((b, true), (a, false)) => {
                (edit.binary(Op::Sub, a, b), false)
            }
            ((a, negative), (b, _)) => (edit.binary(Op::Add, a, b), negative),
        },
    )
}

/// Some bits of a factor. Only the highest limb has a sign.
#[derive(Clone, Copy)]
struct Limb {
    shift: u32,
    factor: Factor,
}

fn limbs(whole: Factor, width: u32) -> Vec<Limb> {
    let mut limbs = Vec::new();
    let mut shift = 0;
    while shift < whole.bits {
        let signed = whole.signed && whole.bits - shift <= DSP_WIDTH;
        let bits = (whole.bits - shift).min(if signed { DSP_WIDTH } else { width });
        let factor = Factor { bits, signed };
        limbs.push(Limb { shift, factor });
        shift += bits;
    }
    limbs
}

fn extension(signed: bool) -> Op {
    if signed { Op::Sext } else { Op::Zext }
}

fn partial_products(edit: &mut Edit, a: Value, b: Value) -> Value {
    let width = edit.width(a);
    let factors = [a, b].map(|value| Factor::of(&edit.function, value));
    // Beside a signed operand, an unsigned one needs a bit of the block for its sign.
    let limb_width = DSP_WIDTH - u32::from(factors.iter().any(|factor| factor.signed));
    let [of_a, of_b] = factors.map(|factor| limbs(factor, limb_width));
    let mut columns: BTreeMap<u32, Vec<Value>> = BTreeMap::new();
    for (&x, &y) in of_a.iter().flat_map(|x| of_b.iter().map(move |y| (x, y))) {
        let shift = x.shift + y.shift;
        if shift >= width {
            continue;
        }
        let needed = (width - shift).min(x.factor.bits + y.factor.bits);
        let operands = [(a, x), (b, y)].map(|(value, limb)| {
            let bits = limb.factor.bits.min(needed);
            let part = edit.op(Op::Slice(limb.shift as u8), bits, &[value]);
            edit.resize(part, needed, extension(limb.factor.signed))
        });
        let product = edit.op(Op::Mul, needed, &operands);
        let signed = x.factor.signed || y.factor.signed;
        let product = edit.resize(product, width - shift, extension(signed));
        columns.entry(shift).or_default().push(product);
    }
    let mut sums = Vec::new();
    for parts in columns.into_values().rev() {
        let sum = parts.into_iter().reduce(|x, y| edit.binary(Op::Add, x, y));
        sums.extend(sum);
    }
    let total = sums
        .into_iter()
        .reduce(|high, low| add_to_top(edit, low, high));
    total.expect("the lowest limbs have a product")
}

/// `low` with `high`, which is narrower, added to its highest bits.
fn add_to_top(edit: &mut Edit, low: Value, high: Value) -> Value {
    let (width, top) = (edit.width(low), edit.width(high));
    let upper = edit.op(Op::Slice((width - top) as u8), top, &[low]);
    let upper = edit.binary(Op::Add, upper, high);
    let lower = edit.op(Op::Slice(0), width - top, &[low]);
    edit.op(Op::Concat, width, &[upper, lower])
}
