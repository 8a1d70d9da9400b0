//! Intervals, and the values and bits that each kind of node can have.

use super::graph::{Graph, Id, Kind, Node};
use crate::ir::Op;

/// The integers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

/// The value with `width` ones; -1 from 128 on.
pub const fn ones(width: u32) -> i128 {
    crate::ir::mask(width) as i128
}

/// The number of bits below the sign's repeats.
pub const fn length(value: i128) -> u32 {
    128 - (value ^ (value >> 127)).leading_zeros()
}

pub const fn gcd(a: i128, b: i128) -> i128 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a as i128
}

impl Range {
    pub const ALL: Self = Self::new(i128::MIN, i128::MAX);
    pub const EMPTY: Self = Self::new(1, 0);
    pub const FALSE: Self = Self::only(0);
    pub const TRUE: Self = Self::only(1);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn only(value: i128) -> Self {
        Self {
            low: value,
            high: value,
        }
    }

    pub const fn at_least(low: i128) -> Self {
        Self {
            low,
            high: i128::MAX,
        }
    }

    pub const fn at_most(high: i128) -> Self {
        Self {
            low: i128::MIN,
            high,
        }
    }

    /// All values of `width` bits.
    pub const fn of_width(width: u32) -> Self {
        if width >= 128 {
            Self::ALL
        } else {
            Self::new(0, ones(width))
        }
    }

    pub const fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub const fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub const fn within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub const fn span(self) -> u128 {
        self.high.wrapping_sub(self.low) as u128
    }

    pub const fn meet(self, other: Self) -> Self {
        Self {
            low: if self.low > other.low {
                self.low
            } else {
                other.low
            },
            high: if self.high < other.high {
                self.high
            } else {
                other.high
            },
        }
    }

    pub const fn join(self, other: Self) -> Self {
        Self {
            low: if self.low < other.low {
                self.low
            } else {
                other.low
            },
            high: if self.high > other.high {
                self.high
            } else {
                other.high
            },
        }
    }

    /// Bounds, both included, of the same bits as unsigned numbers.
    pub const fn unsigned(self) -> (u128, u128) {
        let (low, high) = (self.low as u128, self.high as u128);
        if self.is_empty() || low > high {
            (0, u128::MAX)
        } else {
            (low, high)
        }
    }

    /// The bits needed beside a sign.
    pub const fn length(self) -> u32 {
        let (low, high) = (length(self.low), length(self.high));
        if low > high { low } else { high }
    }

    /// The multiple of `2^width` that cutting to `width` bits takes off, if all values agree on it.
    pub const fn window(self, width: u32) -> Option<i128> {
        if self.low >> width == self.high >> width {
            Some(self.low >> width << width)
        } else {
            None
        }
    }

    /// `self + weight * other`, unless it overflows.
    pub const fn add_scaled(self, weight: i128, other: Self) -> Option<Self> {
        let (least, most) = if weight < 0 {
            (other.high, other.low)
        } else {
            (other.low, other.high)
        };
        let ((least, a), (most, b)) = (least.overflowing_mul(weight), most.overflowing_mul(weight));
        let ((low, c), (high, d)) = (
            self.low.overflowing_add(least),
            self.high.overflowing_add(most),
        );
        if a | b | c | d {
            None
        } else {
            Some(Self { low, high })
        }
    }

    /// The integers whose product with `weight` is in this range, which is far from overflow.
    pub const fn divided(self, weight: i128) -> Self {
        let (low, high) = if weight < 0 {
            (-self.high, -self.low)
        } else {
            (self.low, self.high)
        };
        Self::new(
            -(-low).div_euclid(weight.abs()),
            high.div_euclid(weight.abs()),
        )
    }

    /// This range, less the values at its ends whose low `width` bits are outside `bits`.
    pub fn with_low_bits(self, width: u32, bits: Self) -> Self {
        if self.length() > 125 || width > 125 {
            return self;
        }
        let mask = ones(width);
        let (first, last) = (self.low & mask, self.high & mask);
        let up = if bits.contains(first) {
            0
        } else {
            (bits.low - first) & mask
        };
        let down = if bits.contains(last) {
            0
        } else {
            (last - bits.high) & mask
        };
        Self::new(self.low + up, self.high - down)
    }

    fn times(self, other: Self) -> Option<Self> {
        let by = |factor| Self::FALSE.add_scaled(factor, self);
        Some(by(other.low)?.join(by(other.high)?))
    }
}

impl Graph {
    /// The values that `node` can have if its operands are within `of`.
    pub fn range_from(&self, node: &Node, of: &dyn Fn(Id) -> Range) -> Range {
        let operands = node.operands.as_slice();
        let truth =
            |can_fail: bool, can_hold: bool| Range::new(!can_fail as i128, can_hold as i128);
        match node.kind {
            Kind::Const(value) => Range::only(value),
            Kind::Variable(index) => self.variables[index].1,
            Kind::Read(array) => self.arrays[array].range(of(operands[0])),
            Kind::Sum(constant) => {
                let (mut total, weights) = (Range::only(constant), node.weights.as_slice());
                let mut at = 0;
                while at < operands.len() {
                    let Some(next) = total.add_scaled(weights[at], of(operands[at])) else {
                        return Range::ALL;
                    };
                    total = next;
                    at += 1;
                }
                total
            }
            Kind::Product => of(operands[0]).times(of(operands[1])).unwrap_or(Range::ALL),
            Kind::And | Kind::Or | Kind::Xor => gate_range(node, of),
            Kind::Low(width) => {
                let x = of(operands[0]);
                match x.window(width) {
                    Some(_) => Range::new(x.low & ones(width), x.high & ones(width)),
                    None => Range::of_width(width),
                }
            }
            Kind::Shr(amount) => {
                let x = of(operands[0]);
                Range::new(x.low >> amount, x.high >> amount)
            }
            Kind::Word(op) => {
                word_range(op, of(operands[0]), of(operands[1])).unwrap_or(Range::ALL)
            }
            Kind::Mux => {
                let then = self.arm_range(operands[0], true, operands[1], of);
                then.join(self.arm_range(operands[0], false, operands[2], of))
            }
            Kind::Negative => {
                let x = of(operands[0]);
                truth(x.high >= 0, x.low < 0)
            }
            Kind::Zero => {
                let x = of(operands[0]);
                truth(x.low != 0 || x.high != 0, x.contains(0))
            }
        }
    }

    /// The bits of `node` that can be 1, going by those of its operands.
    pub fn bits_from(&self, node: &Node) -> i128 {
        let bits = |at: usize| self.at(node.operands[at]).bits;
        let all = 0..node.operands.len();
        match node.kind {
            Kind::Const(value) => value,
            Kind::And => all.fold(-1, |known, at| known & bits(at)),
            Kind::Or | Kind::Xor => all.fold(0, |known, at| known | bits(at)),
            Kind::Mux => bits(1) | bits(2),
            Kind::Low(width) => bits(0) & ones(width),
            Kind::Shr(amount) => bits(0) >> amount,
            Kind::Product => !ones(bits(0).trailing_zeros() + bits(1).trailing_zeros()),
            Kind::Sum(constant) => self.sum_bits(node, constant),
            _ => -1,
        }
    }

    fn sum_bits(&self, node: &Node, constant: i128) -> i128 {
        let (operands, weights) = (node.operands.as_slice(), node.weights.as_slice());
        let (mut union, mut overlap, mut at) = (constant, 0, 0);
        while at < operands.len() {
            let (bits, weight) = (self.at(operands[at]).bits, weights[at]);
            let part = if bits == 1 || weight & weight.wrapping_sub(1) == 0 {
                bits.wrapping_mul(weight)
            } else {
                !ones(bits.trailing_zeros() + weight.trailing_zeros())
            };
            overlap |= union & part;
            union |= part;
            at += 1;
        }
        // Carries start at the lowest bit that two parts share.
        union | !ones(overlap.trailing_zeros())
    }
}

fn gate_range(node: &Node, of: &dyn Fn(Id) -> Range) -> Range {
    let (mut hull, mut least_high, mut most_low) = (Range::FALSE, None, 0);
    for &operand in &node.operands {
        let range = of(operand);
        hull = hull.join(range);
        most_low = range.low.max(most_low);
        if range.low >= 0 {
            least_high = Some(range.high.min(least_high.unwrap_or(i128::MAX)));
        }
    }
    let top = ones(hull.length());
    match (node.kind, least_high) {
        (Kind::And, Some(high)) => Range::new(0, high),
        _ if hull.low < 0 => Range::new(!top, top),
        (Kind::Or, _) => Range::new(most_low, top),
        _ => Range::new(0, top),
    }
}

fn word_range(op: Op, a: Range, b: Range) -> Option<Range> {
    let shifted = |by: i128| Range::new(a.low >> by.min(127), a.high >> by.min(127));
    match op {
        Op::Div | Op::Rem => division_range(op, a, b),
        Op::ShrS if b.low < 0 => Some(a.join(Range::FALSE)),
        Op::ShrS => Some(shifted(b.low).join(shifted(b.high))),
        Op::Shl if b.low >= 0 && b.high < 127 => a.times(Range::new(1 << b.low, 1 << b.high)),
        _ => None,
    }
}

/// Division is unsigned, so a negative operand stands for a number from `2^127` up.
fn division_range(op: Op, a: Range, b: Range) -> Option<Range> {
    let [(a_low, a_high), (b_low, b_high)] = [a.unsigned(), b.unsigned()];
    let (low, high) = match op {
        Op::Div if b_low == 0 => return (a.low >= 0).then_some(Range::new(-1, a.high)),
        Op::Div => (a_low / b_high, a_high / b_low),
        _ if b_low == 0 => (0, a_high),
        _ => (0, a_high.min(b_high - 1)),
    };
    Some(Range::new(low as i128, high.try_into().ok()?))
}
