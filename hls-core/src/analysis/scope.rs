//! Intervals of values, narrowed by conditions that are known to hold.

use super::Interval;
use crate::ir::{Block, Def, Function, MemoryKind, Op, Value, mask};

/// How far conditions and definitions are followed.
const DEPTH: u32 = 4;

/// How many of the exits before one are assumed not to be taken. All would take quadratic time.
const EARLIER_EXITS: usize = 8;

/// What is known of values under some assumptions.
#[derive(Clone)]
pub struct Scope<'a> {
    function: &'a Function,
    outer: &'a dyn Fn(Value) -> Interval,
    /// What the assumptions add; later entries are tighter.
    pub learnt: Vec<(Value, Interval)>,
}

impl<'a> Scope<'a> {
    pub fn new(function: &'a Function, outer: &'a dyn Fn(Value) -> Interval) -> Self {
        Self {
            function,
            outer,
            learnt: Vec::new(),
        }
    }

    /// This is called very often, so it avoids calls, which are slow unoptimised.
    pub fn get(&self, value: Value) -> Interval {
        let data = &self.function.values.raw.as_slice()[value.index()];
        if let Def::Const(bits) = data.def {
            return Interval::constant(bits, data.width);
        }
        let mut learnt = self.learnt.as_slice();
        while let [earlier @ .., last] = learnt {
            if last.0 == value {
                return last.1;
            }
            learnt = earlier;
        }
        (self.outer)(value)
    }

    /// As [`Self::get`], with what was learnt about the operands taken into account.
    pub fn revised(&self, value: Value) -> Interval {
        self.revised_to(value, if self.learnt.is_empty() { 0 } else { 2 })
    }

    fn revised_to(&self, value: Value, depth: u32) -> Interval {
        let known = self.get(value);
        if depth == 0 || known.span == 0 {
            return known;
        }
        match self.function.def(value) {
            Def::Op(op, operands) => {
                let again = self.apply(*op, known.width, operands, depth - 1);
                known.meet(again).unwrap_or(known)
            }
            _ => known,
        }
    }

    /// The results of an operation on operands that are revised to `depth`.
    fn apply(&self, op: Op, width: u32, operands: &[Value], depth: u32) -> Interval {
        let of = |value: Value| self.revised_to(value, depth);
        match *operands {
            [a] => Interval::apply(op, width, &[of(a)]),
            [a, b] => Interval::apply(op, width, &[of(a), of(b)]),
            [a, b, c] => Interval::apply(op, width, &[of(a), of(b), of(c)]),
            _ => unreachable!("no operation has more operands"),
        }
    }

    /// The results of an operation or load.
    pub fn evaluate(&self, def: &Def, width: u32) -> Interval {
        match def {
            Def::Op(Op::Mux, operands) => {
                let arm = |truth: bool, value: Value| {
                    let mut scope = self.clone();
                    scope.assume(operands[0], truth)?;
                    Some(scope.revised(value))
                };
                let either = match (arm(true, operands[1]), arm(false, operands[2])) {
                    (Some(a), Some(b)) => Some(a.union(b)),
                    (a, b) => a.or(b),
                };
                either
                    .filter(|it| !it.is_any_magnitude())
                    .unwrap_or(Interval::full(width))
            }
            Def::Op(op, operands) => self.apply(*op, width, operands, 0),
            Def::Load {
                mem,
                address,
                guard,
                ..
            } => {
                let MemoryKind::Rom(words) = &self.function.memories[*mem].kind else {
                    return Interval::full(width);
                };
                match (self.get(*address).as_const(), self.get(*guard).as_const()) {
                    (Some(at), Some(1)) => {
                        Interval::constant(words.get(at as usize).copied().unwrap_or(0), width)
                    }
                    _ => Interval::unsigned(0, words.iter().copied().max().unwrap_or(0), width),
                }
            }
            _ => Interval::full(width),
        }
    }

    /// Assumes that this exit is taken. `None` if it can't be.
    pub fn take(&mut self, block: Block, exit: usize) -> Option<()> {
        let exits = &self.function.blocks[block].exits;

        for earlier in &exits[exit.saturating_sub(EARLIER_EXITS)..exit] {
            self.assume(earlier.guard, false)?;
        }
        self.assume(exits[exit].guard, true)
    }

    /// `None` if that contradicts what is known.
    pub fn assume(&mut self, condition: Value, truth: bool) -> Option<()> {
        self.narrow(condition, Interval::constant(truth.into(), 1), DEPTH + 2)
    }

    fn narrow(&mut self, value: Value, to: Interval, depth: u32) -> Option<()> {
        let known = self.get(value);
        let now = known.meet(to)?;
        if now.span >= known.span {
            return Some(());
        }
        self.learnt.push((value, now));
        let function = self.function;
        let (Def::Op(op, operands), Some(depth)) = (function.def(value), depth.checked_sub(1))
        else {
            return Some(());
        };
        let (a, b) = (operands[0], operands[operands.len().min(2) - 1]);
        let bit = now
            .as_const()
            .filter(|_| now.width == 1)
            .map(|bit| bit == 1);
        match (op, bit) {
            (Op::Not, _) => self.narrow(a, Interval::apply(Op::Not, now.width, &[now]), depth),
            (Op::And, Some(true)) | (Op::Or, Some(false)) => {
                self.narrow(a, now, depth)?;
                self.narrow(b, now, depth)
            }
            (Op::Eq, Some(equal)) => {
                self.equate(a, b, equal, depth)?;
                self.equate(b, a, equal, depth)
            }
            (Op::LtU | Op::LtS, Some(true)) => self.order(*op, a, b, 1, depth),
            (Op::LtU | Op::LtS, Some(false)) => self.order(*op, b, a, 0, depth),
            (Op::Add | Op::Sub, _) => match function.as_const(b) {
                Some(bits) if *op == Op::Sub => self.narrow(a, now.shifted(bits), depth),
                Some(bits) => self.narrow(a, now.shifted(bits.wrapping_neg()), depth),
                None => Some(()),
            },
            (Op::Zext | Op::Sext, _) => self.narrow(
                a,
                Interval::new(now.first, now.span, function.width(a)),
                depth,
            ),
            _ => Some(()),
        }
    }

    fn equate(&mut self, value: Value, other: Value, equal: bool, depth: u32) -> Option<()> {
        let other = self.get(other);
        match other.as_const() {
            _ if equal => self.narrow(value, other, depth),
            Some(bits) => {
                let known = self.get(value);
                let rest = Interval::new(bits.wrapping_add(1), mask(other.width) - 1, other.width);
                let at_an_end = bits == known.first || bits == known.last();
                self.narrow(value, if at_an_end { rest } else { known }, depth)
            }
            None => Some(()),
        }
    }

    /// Assumes `low + gap <= high`.
    fn order(&mut self, op: Op, low: Value, high: Value, gap: u128, depth: u32) -> Option<()> {
        let width = self.function.width(low);
        let bias = if op == Op::LtS { 1 << (width - 1) } else { 0 };
        let bounds = |value: Value| self.get(value).shifted(bias).unsigned_bounds();
        let (least, most) = (bounds(low).0, bounds(high).1);
        let room = most.checked_sub(gap)?.checked_sub(least)?;
        self.narrow(low, Interval::new(least, room, width).shifted(bias), depth)?;
        self.narrow(
            high,
            Interval::new(least + gap, room, width).shifted(bias),
            depth,
        )
    }
}
