//! The circuit that an operation becomes, with its delay and area.

use super::{Area, Arrival, Factor, LUT, Picos};
use crate::ir::{Def, Function, Op, Value, bits_for, mask};

/// The route into a carry chain and its first and last cells.
const CARRY_ENDS: Picos = 1350;
const CARRY_BIT: Picos = 28;
/// What each bit of a sum adds to the longest route from it.
const SPREAD: Picos = 8;
/// A multiplier block with the routes to and from it.
const DSP: Picos = 4900;
/// One level of the tree that sums the products of several blocks.
const PRODUCT_LEVEL: Picos = 1250;
/// Of each operand of a multiplier block.
pub const DSP_WIDTH: u32 = 18;
/// The route from one bit to every bit of a word.
const FAN_OUT: Picos = 500;

/// The bits of `value` that its last few operations do not show to be 0.
fn varying_bits(function: &Function, value: Value) -> u128 {
    bits_within(function, value, 4)
}

fn bits_within(function: &Function, value: Value, depth: u32) -> u128 {
    let width = function.width(value);
    let (op, operands) = match function.def(value) {
        Def::Const(bits) => return *bits,
        Def::Op(op, operands) if depth > 0 => (*op, operands),
        _ => return mask(width),
    };
    let of = |index: usize| {
        (
            bits_within(function, operands[index], depth - 1),
            function.width(operands[index]),
        )
    };
    match op {
        Op::Zext | Op::Sext | Op::Slice(_) => op.eval(width, &[of(0)]),
        Op::Concat | Op::And | Op::Or => op.eval(width, &[of(0), of(1)]),
        Op::Shl | Op::ShrU => match function.as_const(operands[1]) {
            Some(by) => op.eval(width, &[of(0), (by, 1)]),
            None => mask(width),
        },
        Op::Mux => of(1).0 | of(2).0,
        _ => mask(width),
    }
}

/// A circuit, by its shape and size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// Wiring, or an inverter that the next gate absorbs.
    Wire,
    /// Wiring that moves high bits down.
    Reorder,
    Gate {
        width: u32,
    },
    Select {
        width: u32,
    },
    Add {
        width: u32,
    },
    Compare {
        width: u32,
    },
    /// Of this many varying bits in all.
    Equal {
        bits: u32,
    },
    Shift {
        width: u32,
        stages: u32,
    },
    /// The operands' significant bits, and the result's.
    Multiply {
        a: u32,
        b: u32,
        width: u32,
    },
    Divide {
        width: u32,
    },
}

impl Operator {
    /// `Wire` for what is not an operation.
    pub fn of(function: &Function, value: Value) -> Self {
        let Def::Op(op, operands) = function.def(value) else {
            return Self::Wire;
        };
        let width = function.width(value);
        let fixed = |index: usize| function.as_const(operands[index]).is_some();
        let factor = |index: usize| Factor::of(function, operands[index]);
        let widest = || factor(0).bits.max(factor(1).bits);
        let varying = |index: usize| varying_bits(function, operands[index]);
        match op {
            Op::Or | Op::Xor | Op::Add if varying(0) & varying(1) == 0 => Self::Reorder,
            Op::Not | Op::Zext | Op::Slice(0) => Self::Wire,
            Op::Sext | Op::Slice(_) | Op::Concat => Self::Reorder,
            Op::And | Op::Or | Op::Xor if fixed(0) || fixed(1) => Self::Wire,
            Op::And | Op::Or | Op::Xor => Self::Gate {
                width: (varying(0) & varying(1)).count_ones(),
            },
            Op::Mux if fixed(1) && fixed(2) => Self::Wire,
            Op::Mux => Self::Select {
                width: (varying(1) | varying(2)).count_ones(),
            },
            Op::Add | Op::Sub => {
                let first = if *op == Op::Add { varying(0) } else { 1 };
                let passed = first.trailing_zeros().max(varying(1).trailing_zeros());
                Self::Add {
                    width: width.min(widest() + 1).saturating_sub(passed),
                }
            }
            Op::Eq if fixed(0) || fixed(1) => Self::Equal { bits: widest() },
            Op::Eq => Self::Equal { bits: 2 * widest() },
            Op::LtS if function.as_const(operands[1]) == Some(0) => Self::Reorder,
            Op::LtU | Op::LtS => Self::Compare { width: widest() },
            Op::Shl if fixed(1) => Self::Wire,
            Op::ShrU | Op::ShrS if fixed(1) => Self::Reorder,
            Op::Shl | Op::ShrU | Op::ShrS => Self::Shift {
                width,
                stages: factor(1).bits.min(bits_for(u128::from(width))),
            },
            Op::Mul => {
                let (a, b) = (factor(0), factor(1));
                Self::Multiply {
                    a: width.min(a.bits + u32::from(b.signed && !a.signed)),
                    b: width.min(b.bits + u32::from(a.signed && !b.signed)),
                    width,
                }
            }
            Op::Div | Op::Rem => Self::Divide { width },
        }
    }

    /// When the result settles, given when the operands that are not constants do, in order.
    pub fn after(self, inputs: &[Arrival]) -> Arrival {
        let (mut time, mut low) = (Arrival::REGISTER.time, Arrival::REGISTER.low);
        for input in inputs {
            (time, low) = (time.max(input.time), low.max(input.low));
        }
        let carried = |width: u32| time.max(low + CARRY_BIT * width) + CARRY_ENDS;
        match self {
            Self::Wire | Self::Reorder => {
                let latest = inputs.iter().max_by_key(|input| input.time);
                Arrival {
                    low: if self == Self::Wire { low } else { time },
                    ..*latest.unwrap_or(&Arrival::REGISTER)
                }
            }
            Self::Select { width } if width > 4 && !inputs.is_empty() => {
                let mut inputs = inputs.to_vec();
                inputs[0] = inputs[0].plus(FAN_OUT);
                Arrival::gate(&inputs)
            }
            Self::Gate { .. } | Self::Select { .. } => Arrival::gate(inputs),
            Self::Add { width: ..=2 } | Self::Compare { width: ..=2 } => Arrival::at(time + LUT),
            Self::Add { width } => Arrival {
                time: carried(width) + SPREAD * width.min(32),
                low: low + CARRY_ENDS + SPREAD * width.min(32),
                lut_inputs: 0,
            },
            Self::Compare { width } => Arrival::at(carried(width)),
            Self::Equal { bits: ..=1 } => Self::Reorder.after(inputs),
            Self::Equal { bits } => {
                Arrival::at(time + LUT * bits_for((bits - 1).into()).div_ceil(2))
            }
            Self::Shift { stages, .. } => Arrival::at(time + FAN_OUT + stages * LUT * 3 / 4),
            Self::Multiply { width, .. } => Arrival::at(match self.area().dsps {
                0 => time + LUT,
                1 => time + DSP,
                parts => {
                    time + DSP + parts.ilog2() * PRODUCT_LEVEL + CARRY_ENDS + CARRY_BIT * width / 2
                }
            }),
            Self::Divide { width } => Arrival::at(time + width * (carried(width) - time + LUT)),
        }
    }

    /// The delay from registers to the slowest bit.
    pub fn delay(self) -> Picos {
        self.after(&[Arrival::REGISTER; 2]).time - Arrival::REGISTER.time
    }

    pub fn area(self) -> Area {
        match self {
            Self::Wire | Self::Reorder => Area::default(),
            Self::Gate { width } => Area::luts(width.div_ceil(2)),
            Self::Select { width } => Area::luts(width),
            Self::Add { width } | Self::Compare { width } => Area::luts(width + 4),
            Self::Equal { bits } => Area::luts(bits.div_ceil(3)),
            Self::Shift { width, stages } => Area::luts(width * stages),
            Self::Multiply { a, b, width } if a.min(b) < 2 => Area::luts(width),
            Self::Multiply { a, b, width } => {
                let starts = |bits: u32| (0..bits).step_by(DSP_WIDTH as usize);
                let parts = starts(a).flat_map(|low| starts(b).map(move |other| low + other));
                let dsps = parts.filter(|&low| low < width).count() as u64;
                Area {
                    dsps,
                    ..Area::luts((dsps - 1) * u64::from(width) / 2)
                }
            }
            Self::Divide { width } => Area::luts(2 * width * width),
        }
    }
}
