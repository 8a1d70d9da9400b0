//! What a bound on a node says of its operands, and so what the condition of a choice says of its
//! arms, as in a minimum or a clamp.

use super::graph::{Graph, Id, Kind, Node};
use super::range::{Range, ones};

/// How far under a condition, and under an arm, bounds are followed.
const DEPTH: u32 = 3;
const MAX_BOUNDS: usize = 12;

/// The ranges of nodes while one condition has one value.
struct Arm<'a> {
    graph: &'a Graph,
    outside: &'a dyn Fn(Id) -> Range,
    bounds: Vec<(Id, Range)>,
}

impl Graph {
    /// Bounds the operands of a node that is within `range`. Returns whether that says it all.
    pub fn pass_down(
        &self,
        node: &Node,
        range: Range,
        of: &dyn Fn(Id) -> Range,
        out: &mut Vec<(Id, Range)>,
    ) -> bool {
        let Some(&x) = node.operands.first() else {
            return false;
        };
        let (holds, fails) = (range.low == 1, range.high == 0);
        let inner = of(x);
        let (range, all) = match node.kind {
            Kind::Sum(constant) if node.exact && node.operands.len() == 1 => {
                let moved = Range::new(range.low - constant, range.high - constant);
                (moved.divided(node.weights[0]), true)
            }
            Kind::Negative if holds => (Range::at_most(-1), true),
            Kind::Negative if fails => (Range::at_least(0), true),
            Kind::Zero if holds => (Range::FALSE, true),
            Kind::Zero if fails && inner.low == 0 => (Range::at_least(1), true),
            Kind::Zero if fails && inner.high == 0 => (Range::at_most(-1), true),
            Kind::And if holds && node.operands.iter().all(|&x| self.at(x).is_bit()) => {
                out.extend(node.operands.iter().map(|&x| (x, Range::TRUE)));
                return true;
            }
            Kind::Or if range.low >= 0 => {
                out.extend(
                    node.operands
                        .iter()
                        .map(|&x| (x, Range::new(0, range.high))),
                );
                return range.high == 0;
            }
            Kind::Shr(amount) => (
                Range::new(range.low << amount, range.high << amount | ones(amount)),
                true,
            ),
            Kind::Low(width) => {
                let inner = inner.with_low_bits(width, range);
                if inner.span() >> width > 1 {
                    return false;
                }
                (inner, false)
            }
            _ => return false,
        };
        out.push((x, range));
        all
    }

    /// The values of `arm` while `condition` is `value`, if all nodes are within `of`.
    pub fn arm_range(
        &self,
        condition: Id,
        value: bool,
        arm: Id,
        of: &dyn Fn(Id) -> Range,
    ) -> Range {
        let (test, node) = (self.at(condition), self.at(arm));
        if test.operands.is_empty() || test.support & node.support == 0 {
            return of(arm);
        }
        let mut known = Arm {
            graph: self,
            outside: of,
            bounds: Vec::new(),
        };
        known.assume(condition, Range::only(value as i128), DEPTH + 2);
        known.range(arm, DEPTH)
    }
}

impl Arm<'_> {
    fn assume(&mut self, id: Id, range: Range, depth: u32) {
        let (node, range) = (self.graph.at(id), range.meet((self.outside)(id)));
        if range.is_empty() || self.bounds.len() >= MAX_BOUNDS {
            return;
        }
        if !node.is_bit() {
            self.bounds.push((id, range));
        }
        let mut below = Vec::new();
        if depth > 0 {
            self.graph.pass_down(node, range, self.outside, &mut below);
        }
        for (operand, range) in below {
            self.assume(operand, range, depth - 1);
        }
    }

    fn range(&self, id: Id, depth: u32) -> Range {
        let (node, mut range) = (self.graph.at(id), (self.outside)(id));
        let mut tighten = |to: Range| {
            // An arm that is never chosen may have any range.
            if !range.meet(to).is_empty() {
                range = range.meet(to);
            }
        };
        if depth > 0
            && matches!(node.kind, Kind::Sum(_) | Kind::Low(_) | Kind::Shr(_))
            && node.operands.len() <= 3
        {
            tighten(
                self.graph
                    .range_from(node, &|operand| self.range(operand, depth - 1)),
            );
        }
        for &(other, bound) in &self.bounds {
            if other == id {
                tighten(bound);
            } else if let Some(through) = self.through(id, other, bound) {
                tighten(through);
            }
        }
        range
    }

    /// The range of `id` as plus or minus `sum`, which is within `bound`, and what is left over.
    fn through(&self, id: Id, sum: Id, bound: Range) -> Option<Range> {
        let (node, other) = (self.graph.at(id), self.graph.at(sum));
        let (first, weight) = match node.kind {
            Kind::Sum(_) if node.exact => (node.operands[0], node.weights[0]),
            Kind::Sum(_) => return None,
            _ => (id, 1),
        };
        if !other.exact || other.operands.len() < 2 {
            return None;
        }
        let at = other
            .operands
            .iter()
            .position(|&operand| operand == first)?;
        let sign = weight.signum() * other.weights[at].signum();
        let mut rest = self.graph.linear(id);
        rest.add(self.graph, sum, -sign);
        let start = Range::only(rest.constant).add_scaled(sign, bound);
        rest.parts().try_fold(start?, |total, (part, weight)| {
            total.add_scaled(weight, (self.outside)(part))
        })
    }
}
