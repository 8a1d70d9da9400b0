//! Normal forms of wraps, right shifts and bit fields.

use super::graph::{FALSE, Graph, Id, Kind, MAX_OPERANDS};
use super::range::ones;
use super::sums::Linear;
use crate::ir::signed;

/// How many products and shifts a wrap is pushed through. Going all the way would copy a deep
/// term once for each width that it is cut to.
const DEPTH: u32 = 2;

impl Graph {
    /// The low `width` bits of `x`.
    pub fn low(&mut self, x: Id, width: u32) -> Id {
        if width >= 128 || self.at(x).bits >> width == 0 {
            return x;
        }
        if let Some(known) = self.cuts.get(x << 7 | width as usize) {
            return known;
        }
        let result = self.wrap_to(self.linear(x), width, DEPTH);
        self.cuts.insert(x << 7 | width as usize, result);
        result
    }

    pub fn wrap(&mut self, sum: Linear, width: u32) -> Id {
        self.wrap_to(sum, width, DEPTH)
    }

    fn wrap_to(&mut self, mut sum: Linear, width: u32, depth: u32) -> Id {
        if width == 0 {
            return FALSE;
        }
        if width >= 128 || self.fit(&mut sum, width) {
            return self.build(&sum);
        }
        if let (&[only], [1]) = (sum.operands.as_slice(), sum.weights.as_slice())
            && let Some(field) = self.wrap_shift(only, sum.constant, width, depth)
        {
            return field;
        }
        let mut sum = self.reduce(&sum, width, depth);
        if self.fit(&mut sum, width) || self.fit_by_flipping(&mut sum, width) {
            return self.build(&sum);
        }
        let inner = self.build(&sum);
        self.intern(Kind::Low(width), &[inner], &[])
    }

    /// Moves `sum` into `0..2^width` by a constant multiple of `2^width`, if there is one.
    fn fit(&self, sum: &mut Linear, width: u32) -> bool {
        let Some(start) = sum.range(self).and_then(|range| range.window(width)) else {
            return false;
        };
        sum.constant = sum.constant.wrapping_sub(start);
        true
    }

    /// An operand with two values may have had a weight too large for a signed number.
    fn fit_by_flipping(&self, sum: &mut Linear, width: u32) -> bool {
        let span = sum.range(self).map_or(u128::MAX, |range| range.span());
        if span >> width != 0 {
            return false;
        }
        for at in 0..sum.len() {
            if self.at(sum.operands[at]).range.span() == 1 {
                let weight = sum.weights[at];
                sum.weights[at] = weight.wrapping_sub(weight.signum() << width);
                if self.fit(sum, width) {
                    return true;
                }
                sum.weights[at] = weight;
            }
        }
        false
    }

    /// The low bits of `shift + constant` as a shift of low bits, if they are fewer than it has.
    fn wrap_shift(&mut self, shift: Id, constant: i128, width: u32, depth: u32) -> Option<Id> {
        let node = self.node(shift);
        let Kind::Shr(amount) = node.kind else {
            return None;
        };
        if depth == 0 || width + amount >= 128 || node.range.span() < ones(width) as u128 {
            return None;
        }
        let sum = self.combine(constant << amount, &[(node.operands[0], 1)]);
        let inner = self.wrap_to(sum, width + amount, depth - 1);
        let field = self.shr(inner, amount);
        // Taking a shift apart may hide its range, on which the callers rely.
        (self.at(field).bits >> width == 0).then_some(field)
    }

    /// A sum with the same low `width` bits, small weights and no needless wraps inside.
    pub fn reduce(&mut self, sum: &Linear, width: u32, depth: u32) -> Linear {
        let mut flat = Linear::new(sum.constant);
        let mut room = 4 * MAX_OPERANDS;
        self.reduce_into(
            &mut flat,
            (&sum.operands, &sum.weights),
            1,
            (width, depth),
            &mut room,
        );
        if flat.len() > MAX_OPERANDS {
            flat = sum.clone();
        }
        flat.constant = signed(flat.constant as u128, width);
        let mut at = flat.len();
        while at > 0 {
            at -= 1;
            let weight = &mut flat.weights.as_mut_slice()[at];
            *weight = signed(*weight as u128, width);
            if *weight == 0 {
                flat.weights.remove(at);
                flat.operands.remove(at);
            }
        }
        flat
    }

    fn reduce_into(
        &mut self,
        into: &mut Linear,
        (operands, weights): (&[Id], &[i128]),
        scale: i128,
        (width, depth): (u32, u32),
        room: &mut usize,
    ) {
        let mut at = 0;
        while at < operands.len() {
            let (id, weight) = (operands[at], weights[at].wrapping_mul(scale));
            at += 1;
            let needed = width.saturating_sub(weight.trailing_zeros());
            let node = self.at(id);
            // Cutting to `needed` would make different nodes of the multiples of one product.
            let too_wide = node.range.span() >> width != 0 && depth > 0;
            match node.kind {
                _ if node.bits & ones(needed) == 0 => {}
                Kind::Low(own) if own >= needed && *room > 0 => {
                    *room -= 1;
                    let inner = self.linear(node.operands[0]);
                    into.constant = into
                        .constant
                        .wrapping_add(inner.constant.wrapping_mul(weight));
                    let parts = (inner.operands.as_slice(), inner.weights.as_slice());
                    self.reduce_into(into, parts, weight, (width, depth), room);
                }
                Kind::Shr(_) if too_wide => {
                    let field = self.wrap_shift(id, 0, width, depth).unwrap_or(id);
                    into.add(self, field, weight);
                }
                Kind::Product if too_wide => {
                    let (a, b) = (node.operands[0], node.operands[1]);
                    let (a, b) = (
                        self.factor_to(a, width, depth - 1),
                        self.factor_to(b, width, depth - 1),
                    );
                    let product = self.product(a, b);
                    into.add(self, product, weight);
                }
                _ => into.push(id, weight),
            }
        }
    }

    /// A number with the low `width` bits of `x`, negative if that keeps it small.
    pub fn factor(&mut self, x: Id, width: u32) -> Id {
        self.factor_to(x, width, DEPTH)
    }

    fn factor_to(&mut self, x: Id, width: u32, depth: u32) -> Id {
        if width >= 128 {
            return x;
        }
        let fits = self.at(x).bits >> width == 0;
        let x = if fits {
            x
        } else {
            self.wrap_to(self.linear(x), width, depth)
        };
        let node = self.at(x);
        match node.kind {
            Kind::Low(own) if own == width => {
                let inner = node.operands[0];
                if self.at(inner).range.span() < ones(width) as u128 {
                    inner
                } else {
                    x
                }
            }
            _ => x,
        }
    }

    /// `x`, of `width` bits, read as two's complement.
    pub fn signed(&mut self, x: Id, width: u32) -> Id {
        if width >= 128 || self.at(x).bits >> (width - 1) == 0 {
            return x;
        }
        let half = 1 << (width - 1);
        let biased = self.wrap(self.combine(half, &[(x, 1)]), width);
        self.offset(biased, -half)
    }

    /// `x` divided by `2^amount`, rounding down.
    pub fn shr(&mut self, x: Id, amount: u32) -> Id {
        self.shift(x, amount, true)
    }

    /// The `width` bits of `x` from bit `start` up, all of them below bit 128.
    pub fn field(&mut self, x: Id, start: u32, width: u32) -> Id {
        let x = self.low(x, start + width);
        let shifted = self.shift(x, start, false);
        self.low(shifted, width)
    }

    /// Shifts right. Unless `whole`, only the low `128 - amount` bits need be right, and those are
    /// even if a sum overflows.
    pub fn shift(&mut self, x: Id, amount: u32, whole: bool) -> Id {
        let node = self.node(x);
        match node.kind {
            _ if amount == 0 => x,
            Kind::Shr(first) => self.shr(node.operands[0], (first + amount).min(127)),
            Kind::Sum(_) if !whole || (node.exact && amount < 125) => {
                self.shift_sum(x, amount, whole)
            }
            Kind::Low(width) if amount < width => self.shift_wrap(x, width, amount, whole),
            _ => self.intern(Kind::Shr(amount), &[x], &[]),
        }
    }

    /// Leaves out what came in below `amount`, as it does in a shift register.
    fn shift_wrap(&mut self, x: Id, width: u32, amount: u32, whole: bool) -> Id {
        let mut inner = x;
        while matches!(self.at(inner).kind, Kind::Low(own) if own >= width) {
            inner = self.at(inner).operands[0];
        }
        let Some((upper, dropped)) = self.drop_low_parts(&self.linear(inner), amount + 1) else {
            return self.intern(Kind::Shr(amount), &[x], &[]);
        };
        let kept = self.low(upper, width - dropped);
        self.shift(kept, amount - dropped, whole)
    }

    fn shift_sum(&mut self, x: Id, amount: u32, whole: bool) -> Id {
        let (mut above, below) = split(&self.linear(x), amount);
        let rest = self.build(&below);
        let shifted = match self.drop_low_parts(&below, amount) {
            Some((upper, dropped)) => self.shift(upper, amount - dropped, whole),
            None if below.len() == 1 && rest == below.operands[0] => {
                self.shift(rest, amount, whole)
            }
            None => self.intern(Kind::Shr(amount), &[rest], &[]),
        };
        above.add(self, shifted, 1);
        self.build(&above)
    }

    /// `sum` shifted by some count below `amount`, where its lower parts carry a constant.
    fn drop_low_parts(&mut self, sum: &Linear, amount: u32) -> Option<(Id, u32)> {
        let mut counts = 0u128;
        for weight in &sum.weights {
            counts |= 1 << weight.trailing_zeros();
        }
        counts &= ones(amount) as u128 & !1;
        while counts != 0 {
            let count = counts.ilog2();
            counts ^= 1 << count;
            let (mut above, below) = split(sum, count);
            if let Some(start) = below.range(self).and_then(|range| range.window(count)) {
                above.constant = above.constant.wrapping_add(start >> count);
                return Some((self.build(&above), count));
            }
        }
        None
    }
}

/// `sum` as `above * 2^count + below`.
fn split(sum: &Linear, count: u32) -> (Linear, Linear) {
    let mut above = Linear::new(sum.constant >> count);
    let mut below = Linear::new(sum.constant & ones(count));
    for (id, weight) in sum.parts() {
        match weight & ones(count) {
            0 => above.push(id, weight >> count),
            _ => below.push(id, weight),
        }
    }
    (above, below)
}
