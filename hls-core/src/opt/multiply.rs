//! Fits multiplications to the device: by a simple constant they become shifts and additions, and
//! wide ones become one product for each DSP block, which the schedule can put registers after.

use super::build::Verbatim;
use super::{Edit, Source, Step};
use crate::check::lemmas::product;
use crate::device::{self, Arrival, DSP_WIDTH, Factor, Operator, Picos};
use crate::ir::{Block, Def, Op, Target, Value, mask};
use crate::options::{Calls, Options};
use rustc_hash::FxHashMap;

/// The LUTs that are worth spending to do without one DSP block.
const LUTS_PER_DSP: u64 = 36;
/// A tree of adders for so many digits is faster than several DSP blocks and their sum.
const FAST_DIGITS: usize = 8;
/// A longer way round a loop has more to slow it than one multiplication.
const MAX_RECURRENCE: usize = 64;

pub fn multiply(source: &Source, options: &Options) -> Option<Step> {
    let function = &source.function;
    let is_product = |&value: &Value| matches!(function.def(value), Def::Op(Op::Mul, _));
    let all = source.instructions().filter(is_product);
    let all: Vec<Operator> = all.map(|value| Operator::of(function, value)).collect();
    all.first()?;
    let scarce = options
        .multipliers
        .is_some_and(|it| (it as usize) < all.len());
    let time = time_for_a_product(&all, options);
    let mut edit = Edit::new(source, None);
    let mut products = FxHashMap::default();
    let changed = edit.rewrite(|edit, value, def| {
        let Def::Op(Op::Mul, operands) = def else {
            return None;
        };
        let operator = Operator::of(function, value);
        let too_slow = operator.delay() > time;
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
            let faster = dsps > 1 && digits.len() <= FAST_DIGITS && recurs_shortly(source, value);
            if cheap || faster || scarce || (too_slow && dsps == 1) {
                return Some(shifts_and_adds(edit, x, &digits));
            }
        }
        // A limit counts the user's multiplications, so they stay whole while the clock allows.
        let splits = too_slow || options.multipliers.is_none();
        (dsps > 1 && splits && options.calls != Calls::Combinational).then_some(())?;
        let Def::Op(_, before) = function.def(value) else {
            return None;
        };
        products.insert(value, DSP_WIDTH);
        let (width, factors) = (
            edit.width(value),
            [0, 1].map(|i| (operands[i], Factor::of(function, before[i]))),
        );
        Some(product(&mut Verbatim(edit), width, factors, DSP_WIDTH))
    });
    let mut step = changed.then(|| edit.finish())?;
    step.witness.products = products;
    Some(step)
}

/// What a cycle leaves for one of these, after the choice among those that share its operator.
fn time_for_a_product(all: &[Operator], options: &Options) -> Picos {
    let among = |count: usize| {
        let limit = options.multipliers.map_or(count, |it| it as usize);
        let choice = device::mux_delay(count.div_ceil(limit.max(1)));
        device::budget(options.clock_mhz).saturating_sub(Arrival::REGISTER.time + choice)
    };
    // The parts of one that is split each want a turn too.
    match all.iter().all(|it| it.delay() <= among(all.len())) {
        true => among(all.len()),
        false => among(all.iter().map(|it| it.area().dsps.max(1) as usize).sum()),
    }
}

/// Whether a one-block loop computes `value` from its earlier result, by a few operations alone.
fn recurs_shortly(source: &Source, value: Value) -> bool {
    let (function, home) = (&source.function, source.cfg.home[value]);
    let looping = |&block: &Block| function.blocks[block].exits[0].target == Target::Block(block);
    let Some(data) = home.filter(looping).map(|block| &function.blocks[block]) else {
        return false;
    };
    let mut reached = vec![value];
    for index in 0..MAX_RECURRENCE {
        let sources = match reached.get(index).map(|&at| (at, function.def(at))) {
            None => break,
            Some((_, Def::Op(_, operands))) => &operands[..],
            Some((at, _)) => match data.params.iter().position(|&param| param == at) {
                Some(position) => &data.exits[0].args[position..=position],
                None => continue,
            },
        };
        for &from in sources {
            if from == value {
                return true;
            }
            if source.cfg.home[from] == home && !reached.contains(&from) {
                reached.push(from);
            }
        }
    }
    false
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
