//! The trusted template for a wide multiplication, as a sum of the products of limbs.
//!
//! Like those for division, the optimiser writes it as instructions and the checker as terms.

use super::lemmas::Emit;
use crate::ir::{Def, Function, Op, Value, bits_for, signed};
use std::collections::BTreeMap;

/// The bits of a multiplier's operand that are not copies of its sign or zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Factor {
    pub bits: u32,
    pub signed: bool,
}

impl Factor {
    pub fn of(function: &Function, value: Value) -> Self {
        let width = function.width(value);
        let (bits, signed) = match function.def(value) {
            Def::Const(bits) if signed(*bits, width) < 0 => {
                (bits_for(!signed(*bits, width) as u128) + 1, true)
            }
            Def::Const(bits) => (bits_for(*bits), false),
            Def::Op(Op::Zext, from) => match Self::of(function, from[0]) {
                inner if inner.signed => (function.width(from[0]), false),
                inner => return inner,
            },
            Def::Op(Op::Sext, from) => match Self::of(function, from[0]) {
                inner if inner.bits < function.width(from[0]) => return inner,
                inner => (inner.bits, true),
            },
            _ => (width, false),
        };
        Self {
            bits: bits.min(width),
            signed: signed && bits < width,
        }
    }
}

/// The limbs of a factor, each with its shift. Only the highest has a sign.
fn limbs(whole: Factor, unsigned_bits: u32, signed_bits: u32) -> Vec<(u32, Factor)> {
    let mut limbs = Vec::new();
    let mut shift = 0;
    while shift < whole.bits {
        let signed = whole.signed && whole.bits - shift <= signed_bits;
        let bits = (whole.bits - shift).min(if signed { signed_bits } else { unsigned_bits });
        limbs.push((shift, Factor { bits, signed }));
        shift += bits;
    }
    limbs
}

/// The result of [`Op::Mul`], from multipliers of `limb_bits` bits, which are at least 2.
pub fn product<E: Emit>(
    out: &mut E,
    width: u32,
    operands: [(E::Value, Factor); 2],
    limb_bits: u32,
) -> E::Value {
    let extension = |signed: bool| if signed { Op::Sext } else { Op::Zext };
    // Beside a signed operand, an unsigned one needs a bit of the multiplier for its sign.
    let unsigned_bits = limb_bits - u32::from(operands.iter().any(|(_, factor)| factor.signed));
    let [of_a, of_b] = operands.map(|(_, factor)| limbs(factor, unsigned_bits, limb_bits));
    let mut columns: BTreeMap<u32, E::Value> = BTreeMap::new();
    for (&x, &y) in of_a.iter().flat_map(|x| of_b.iter().map(move |y| (x, y))) {
        let shift = x.0 + y.0;
        let Some(room) = width.checked_sub(shift).filter(|&room| room > 0) else {
            continue;
        };
        let needed = room.min(x.1.bits + y.1.bits);
        let parts = [(operands[0].0, x), (operands[1].0, y)].map(|(value, (low, limb))| {
            let part = out.op(Op::Slice(low as u8), limb.bits.min(needed), &[value]);
            out.op(extension(limb.signed), needed, &[part])
        });
        let product = out.op(Op::Mul, needed, &parts);
        let product = out.op(extension(x.1.signed || y.1.signed), room, &[product]);
        let sum = columns
            .get(&shift)
            .map(|&other| out.op(Op::Add, room, &[other, product]));
        columns.insert(shift, sum.unwrap_or(product));
    }
    let total = columns
        .into_iter()
        .rev()
        .reduce(|(above, high), (shift, low)| {
            let (top, bottom) = (width - above, above - shift);
            let upper = out.op(Op::Slice(bottom as u8), top, &[low]);
            let parts = [
                out.op(Op::Add, top, &[upper, high]),
                out.op(Op::Slice(0), bottom, &[low]),
            ];
            (shift, out.op(Op::Concat, width - shift, &parts))
        });
    total.expect("the lowest limbs have a product").1
}
