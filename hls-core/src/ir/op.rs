//! The operations on bit vectors, and the one definition of what they compute.

/// No value is wider; wider ports and RAM words are split into fields.
pub const MAX_WIDTH: u32 = 128;

/// A total operation on bit vectors of 1 to [`MAX_WIDTH`] bits.
///
/// Operands have the width of the result unless a variant says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Op {
    Add,
    Sub,
    Mul,
    /// Unsigned; all ones for a zero divisor.
    Div,
    /// Unsigned; the dividend for a zero divisor.
    Rem,
    And,
    Or,
    Xor,
    Not,
    /// The amount of a shift is unsigned, has any width and is not masked.
    Shl,
    ShrU,
    ShrS,
    /// A comparison takes two operands of one width and gives one bit.
    Eq,
    LtU,
    LtS,
    /// A one-bit condition, the value if it is 1, the value if it is 0.
    Mux,
    /// Of an operand that is no wider than the result.
    Zext,
    Sext,
    /// The operand's bits from this one up, all of which exist.
    Slice(u8),
    /// The high part, then the low part.
    Concat,
}

/// The value with `width` ones.
#[inline(always)]
pub const fn mask(width: u32) -> u128 {
    if width >= MAX_WIDTH {
        u128::MAX
    } else {
        (1 << width) - 1
    }
}

/// `bits`, of `width` bits, read as two's complement.
pub const fn signed(bits: u128, width: u32) -> i128 {
    ((bits << (MAX_WIDTH - width)) as i128) >> (MAX_WIDTH - width)
}

/// The fewest bits that hold `value`, and at least one.
pub const fn bits_for(value: u128) -> u32 {
    MAX_WIDTH - (value | 1).leading_zeros()
}

impl Op {
    pub const fn arity(self) -> usize {
        match self {
            Op::Not | Op::Zext | Op::Sext | Op::Slice(_) => 1,
            Op::Mux => 3,
            _ => 2,
        }
    }

    pub const fn commutes(self) -> bool {
        matches!(
            self,
            Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Eq
        )
    }

    /// Whether a result of `width` bits can come from operands of these widths.
    pub fn accepts(self, width: u32, operands: &[u32]) -> bool {
        let legal = |w: &u32| (1..=MAX_WIDTH).contains(w);
        if operands.len() != self.arity() || !legal(&width) || !operands.iter().all(legal) {
            return false;
        }
        match self {
            Op::Shl | Op::ShrU | Op::ShrS => operands[0] == width,
            Op::Eq | Op::LtU | Op::LtS => width == 1 && operands[0] == operands[1],
            Op::Mux => operands == [1, width, width],
            Op::Zext | Op::Sext => operands[0] <= width,
            Op::Slice(low) => u32::from(low) + width <= operands[0],
            Op::Concat => operands[0] + operands[1] == width,
            _ => operands.iter().all(|&w| w == width),
        }
    }

    /// The result, of `width` bits, for operands given as `(bits, width)`.
    pub fn eval(self, width: u32, operands: &[(u128, u32)]) -> u128 {
        let (a, a_width) = operands[0];
        let (b, b_width) = operands[operands.len().min(2) - 1];
        let result = match self {
            Op::Add => a.wrapping_add(b),
            Op::Sub => a.wrapping_sub(b),
            Op::Mul => a.wrapping_mul(b),
            Op::Div => a.checked_div(b).unwrap_or(u128::MAX),
            Op::Rem => a.checked_rem(b).unwrap_or(a),
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Not => !a,
            Op::Shl | Op::ShrU if b >= u128::from(width) => 0,
            Op::Shl => a << b,
            Op::ShrU => a >> b,
            Op::ShrS => (signed(a, width) >> b.min(127)) as u128,
            Op::Eq => u128::from(a == b),
            Op::LtU => u128::from(a < b),
            Op::LtS => u128::from(signed(a, a_width) < signed(b, b_width)),
            Op::Mux if a == 1 => b,
            Op::Mux => operands[2].0,
            Op::Zext => a,
            Op::Sext => signed(a, a_width) as u128,
            Op::Slice(low) => a >> low,
            Op::Concat => a << b_width | b,
        };
        result & mask(width)
    }
}
