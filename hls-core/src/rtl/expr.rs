//! Expressions, in which every operand already has the width that its operator needs.

use super::Signal;
use crate::ir::{Op, mask};

/// Logic over signals. Only a whole right-hand side may be a signed or shifting operation, so that
/// Verilog's rules for context never change a meaning.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Const(u128, u32),
    /// A signal, its lowest bit and the number of bits.
    Bits(Signal, u32, u32),
    /// Never a `Slice`, and a `Sext` only of `Bits`. `And` and `Or` take any number of operands.
    Op(Op, u32, Vec<Expr>),
}

pub const TRUE: Expr = Expr::Const(1, 1);
pub const FALSE: Expr = Expr::Const(0, 1);

/// A longer `Or` is grouped, so that no operand is far from the root.
const FAN_IN: usize = 8;

impl Expr {
    pub fn width(&self) -> u32 {
        let (Expr::Const(_, width) | Expr::Bits(_, _, width) | Expr::Op(_, width, _)) = self;
        *width
    }

    pub fn all(bits: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::join(Op::And, 1, bits)
    }

    pub fn any(bits: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::join(Op::Or, 1, bits)
    }

    /// The `And` or the `Or` of any number of operands.
    pub fn join(op: Op, width: u32, operands: impl IntoIterator<Item = Expr>) -> Expr {
        let neutral = if op == Op::And { mask(width) } else { 0 };
        let mut kept = Vec::new();
        for operand in operands {
            match operand {
                Expr::Const(bits, _) if bits == neutral => {}
                Expr::Const(bits, _) if bits == neutral ^ mask(width) => return operand,
                Expr::Op(inner, _, more) if inner == op => kept.extend(more),
                _ => kept.push(operand),
            }
        }
        kept.dedup();
        let group = |operands: &[Expr]| match operands {
            [] => Expr::Const(neutral, width),
            [only] => only.clone(),
            _ => Expr::Op(op, width, operands.to_vec()),
        };
        while kept.len() > FAN_IN {
            kept = kept.chunks(FAN_IN).map(group).collect();
        }
        group(&kept)
    }

    pub fn mux(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        match condition {
            _ if then == otherwise => then,
            TRUE => then,
            FALSE => otherwise,
            _ if then == TRUE && otherwise == FALSE => condition,
            _ if otherwise == FALSE => condition & then,
            _ => Expr::Op(Op::Mux, then.width(), vec![condition, then, otherwise]),
        }
    }

    /// The value whose condition holds; no two do. If none does, any value.
    pub fn select(width: u32, mut arms: Vec<(Expr, Expr)>) -> Expr {
        let zero = Expr::Const(0, width);
        let has_zero = arms.iter().any(|arm| arm.1 == zero);
        if has_zero || arms.is_empty() || arms.len() > 3 {
            arms.retain(|arm| arm.1 != zero);
            let gated = |(condition, value)| Expr::mux(condition, value, zero.clone());
            return Expr::join(Op::Or, width, arms.into_iter().map(gated));
        }
        arms.sort_by_key(|arm| arm.0.size());
        let (_, last) = arms.pop().expect("there is an arm");
        let chain = |rest, (condition, value)| Expr::mux(condition, value, rest);
        arms.into_iter().rev().fold(last, chain)
    }

    /// Some of the bits, if that takes no wire.
    pub fn slice(&self, low: u32, width: u32) -> Option<Expr> {
        match self {
            _ if width == self.width() => Some(self.clone()),
            Expr::Const(bits, _) => Some(Expr::Const(bits >> low & mask(width), width)),
            Expr::Bits(signal, base, _) => Some(Expr::Bits(*signal, base + low, width)),
            Expr::Op(op @ (Op::Zext | Op::Sext), _, inner) => {
                if low + width <= inner[0].width() {
                    inner[0].slice(low, width)
                } else {
                    (low == 0).then(|| Expr::Op(*op, width, inner.clone()))
                }
            }
            Expr::Op(..) => None,
        }
    }

    /// Widened by a `Zext` or a `Sext`, if that takes no wire.
    pub fn extend(&self, op: Op, width: u32) -> Option<Expr> {
        match self {
            _ if width == self.width() => Some(self.clone()),
            Expr::Const(bits, from) => Some(Expr::Const(op.eval(width, &[(*bits, *from)]), width)),
            Expr::Op(inner, _, core) if *inner == Op::Zext || *inner == op => {
                Some(Expr::Op(*inner, width, core.clone()))
            }
            Expr::Op(..) if op == Op::Sext => None,
            _ => Some(Expr::Op(op, width, vec![self.clone()])),
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Expr::Op(_, _, operands) => 1 + operands.iter().map(Expr::size).sum::<usize>(),
            _ => 1,
        }
    }

    pub fn for_signals(&self, visit: &mut impl FnMut(Signal)) {
        match self {
            Expr::Const(..) => {}
            Expr::Bits(signal, ..) => visit(*signal),
            Expr::Op(_, _, operands) => operands.iter().for_each(|e| e.for_signals(visit)),
        }
    }
}

impl std::ops::Not for Expr {
    type Output = Expr;

    fn not(self) -> Expr {
        match self {
            Expr::Const(bits, width) => Expr::Const(!bits & mask(width), width),
            Expr::Op(Op::Not, _, mut inner) => inner.remove(0),
            _ => Expr::Op(Op::Not, self.width(), vec![self]),
        }
    }
}

impl std::ops::BitAnd for Expr {
    type Output = Expr;

    fn bitand(self, other: Expr) -> Expr {
        Expr::join(Op::And, self.width(), [self, other])
    }
}

impl std::ops::BitOr for Expr {
    type Output = Expr;

    fn bitor(self, other: Expr) -> Expr {
        Expr::join(Op::Or, self.width(), [self, other])
    }
}
