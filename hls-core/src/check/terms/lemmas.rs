//! The facts about division that are trusted, and not proved in each build.
//!
//! Each is a template that spells a division out in other operations. The optimiser writes it as
//! instructions and the checker as terms, so the two meet without any search. The tests compare
//! every template with [`Op::eval`], on all inputs at small widths.

pub use super::products::{Factor, product};

use crate::ir::{MAX_WIDTH, Op, bits_for, mask};

/// Something that operations can be written to.
pub trait Emit {
    type Value: Copy;
    fn constant(&mut self, bits: u128, width: u32) -> Self::Value;
    fn op(&mut self, op: Op, width: u32, operands: &[Self::Value]) -> Self::Value;
}

/// A restoring divider between two steps.
#[derive(Clone, Copy)]
pub struct Divider<V> {
    /// The remainder so far; it starts as 0.
    pub rest: V,
    /// The dividend's unused bits, above the quotient's bits so far.
    pub bits: V,
}

impl<V: Copy> Divider<V> {
    /// The state after all the steps.
    pub fn run(out: &mut impl Emit<Value = V>, [x, divisor]: [V; 2], width: u32) -> Self {
        let start = Self {
            rest: out.constant(0, width),
            bits: x,
        };
        (0..width).fold(start, |state, _| state.step(out, divisor, width))
    }

    /// The result of [`Op::Div`] or [`Op::Rem`], after all the steps.
    pub fn result(self, op: Op) -> V {
        if op == Op::Div { self.bits } else { self.rest }
    }

    /// Makes one bit of the quotient. After `width` steps, `bits` is the result of [`Op::Div`] and
    /// `rest` that of [`Op::Rem`], even for a zero divisor.
    pub fn step(self, out: &mut impl Emit<Value = V>, divisor: V, width: u32) -> Self {
        let shift_in = |out: &mut _, value: V, bit: V| match width {
            1 => bit,
            _ => {
                let kept = Emit::op(out, Op::Slice(0), width - 1, &[value]);
                Emit::op(out, Op::Concat, width, &[kept, bit])
            }
        };
        // The remainder has no more bits than steps were taken, so its top bit is still 0.
        let top = out.op(Op::Slice(width as u8 - 1), 1, &[self.bits]);
        let trial = shift_in(out, self.rest, top);
        let (less, short) = subtract(out, trial, divisor, width);
        let fits = out.op(Op::Not, 1, &[short]);
        Self {
            rest: out.op(Op::Mux, width, &[short, trial, less]),
            bits: shift_in(out, self.bits, fits),
        }
    }
}

/// `a - b` and its borrow, from one subtractor where there is room.
fn subtract<E: Emit>(out: &mut E, a: E::Value, b: E::Value, width: u32) -> (E::Value, E::Value) {
    if width == MAX_WIDTH {
        return (out.op(Op::Sub, width, &[a, b]), out.op(Op::LtU, 1, &[a, b]));
    }
    let wide = [a, b].map(|value| out.op(Op::Zext, width + 1, &[value]));
    let less = out.op(Op::Sub, width + 1, &wide);
    (
        out.op(Op::Slice(0), width, &[less]),
        out.op(Op::Slice(width as u8), 1, &[less]),
    )
}

/// A multiplier `m` and shift `s` with `x / divisor == x * m >> s` for all `x` of `width` bits.
///
/// Let `m * divisor = 2^s + e`. Then `x * m / 2^s` exceeds `x / divisor` by `x * e / 2^s` steps of
/// `1 / divisor`, which is less than one step if `x * e < 2^s`.
fn reciprocal(divisor: u128, width: u32) -> Option<(u128, u32)> {
    (0..MAX_WIDTH).find_map(|shift| {
        let multiplier = mask(shift).checked_div(divisor)? + 1;
        let excess = multiplier.checked_mul(divisor)? - (1 << shift);
        let fits = mask(width).checked_mul(multiplier).is_some();
        (fits && mask(width).checked_mul(excess)? >> shift == 0).then_some((multiplier, shift))
    })
}

/// Whether [`divide`] takes the steps of a [`Divider`].
pub fn takes_steps(known: Option<u128>, width: u32) -> bool {
    known.is_none_or(|divisor| !divisor.is_power_of_two() && reciprocal(divisor, width).is_none())
}

/// The result of [`Op::Div`] or [`Op::Rem`]. `known` is the divisor's value, if it is a constant.
pub fn divide<E: Emit>(
    out: &mut E,
    op: Op,
    width: u32,
    [x, divisor]: [E::Value; 2],
    known: Option<u128>,
) -> E::Value {
    let Some(by) = known.filter(|_| !takes_steps(known, width)) else {
        return Divider::run(out, [x, divisor], width).result(op);
    };
    let Some((multiplier, shift)) = reciprocal(by, width).filter(|_| !by.is_power_of_two()) else {
        let (op, with) = if op == Op::Div {
            (Op::ShrU, by.ilog2().into())
        } else {
            (Op::And, by - 1)
        };
        let with = out.constant(with, width);
        return out.op(op, width, &[x, with]);
    };
    let wide = bits_for(mask(width) * multiplier).max(shift + 1);
    let factors = [out.op(Op::Zext, wide, &[x]), out.constant(multiplier, wide)];
    let product = out.op(Op::Mul, wide, &factors);
    let quotient = out.op(Op::Slice(shift as u8), wide - shift, &[product]);
    let quotient = out.op(Op::Zext, width, &[quotient]);
    if op == Op::Div {
        return quotient;
    }
    let whole = out.op(Op::Mul, width, &[quotient, divisor]);
    out.op(Op::Sub, width, &[x, whole])
}
