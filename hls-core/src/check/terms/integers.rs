//! The linear inequalities that a context and the definitions of nodes give.

use super::context::Context;
use super::eliminate::System;
use super::graph::{Graph, Id, Kind};
use super::range::{Range, ones};
use super::sums::Linear;
use crate::ir::Op;

const MAX_UNKNOWNS: usize = 32;
const MAX_DEFINITIONS: u32 = 10;

/// A system that is being set up.
struct Builder<'a> {
    context: &'a Context,
    graph: &'a mut Graph,
    system: System,
    /// The node of each unknown.
    nodes: Vec<Id>,
}

impl Context {
    /// The values of `x`, going by the inequalities too.
    pub fn tight_range(&mut self, graph: &mut Graph, x: Id) -> Range {
        let (range, support) = (self.range(graph, x), graph.at(x).support);
        if range.is_empty() {
            self.impossible = true;
            return graph.at(x).range;
        }
        let rows = self.rows_near(graph, support);
        if rows.is_empty() || graph.work > graph.deadline {
            range
        } else {
            self.project(graph, x, &rows)
        }
    }

    /// As [`Context::tight_range`], but worth its time even if only definitions can help.
    pub fn tightest_range(&mut self, graph: &mut Graph, x: Id) -> Range {
        let rows = self.rows_near(graph, graph.at(x).support);
        self.project(graph, x, &rows)
    }

    fn project(&mut self, graph: &mut Graph, x: Id, rows: &[Id]) -> Range {
        let mut builder = Builder {
            context: self,
            graph,
            system: System::default(),
            nodes: Vec::new(),
        };
        let keep = builder.unknown(x);
        let range = builder
            .finish(rows, Some(keep))
            .map_or(Range::EMPTY, |ranges| ranges[keep]);
        self.learn(graph, x, range)
    }

    /// Whether the inequalities around the goal have no solution.
    pub fn is_infeasible(&self, graph: &mut Graph) -> bool {
        let rows = self.rows_near(graph, self.focus);
        let builder = Builder {
            context: self,
            graph,
            system: System::default(),
            nodes: Vec::new(),
        };
        !rows.is_empty() && builder.finish(&rows, None).is_none()
    }

    /// The rows that are tied to these unknowns: the nearest first, and of those the newest.
    fn rows_near(&self, graph: &Graph, mut support: u128) -> Vec<Id> {
        let (mut found, mut covered) = (Vec::new(), 0);
        while support != covered {
            let reach = support;
            let mut at = self.rows.len();
            while at > 0 {
                at -= 1;
                let row = self.rows.as_slice()[at];
                let own = graph.at(row).support;
                if own & reach != 0 && own & covered == 0 {
                    found.push(row);
                    support |= own;
                }
            }
            covered = reach;
        }
        found
    }
}

impl Builder<'_> {
    fn unknown(&mut self, id: Id) -> usize {
        let (nodes, mut at) = (self.nodes.as_slice(), 0);
        while at < nodes.len() && nodes[at] != id {
            at += 1;
        }
        if at == nodes.len() {
            self.nodes.push(id);
            self.system.ranges.push(self.context.range(self.graph, id));
        }
        at
    }

    /// Requires a sum of integers, which does not wrap, to be within `range`.
    fn require(&mut self, sum: &Linear, range: Range) {
        let mut terms = Vec::with_capacity(sum.len());
        for (id, weight) in sum.parts() {
            terms.push((self.unknown(id), weight));
        }
        terms.sort_unstable();
        let moved = |end: i128, open: i128| {
            if end == open {
                open
            } else {
                end.checked_sub(sum.constant).unwrap_or(open)
            }
        };
        let range = Range::new(moved(range.low, i128::MIN), moved(range.high, i128::MAX));
        self.system.require(&terms, range);
    }

    /// The same for multiples of nodes, if those are far from overflow.
    fn relate(&mut self, parts: &[(Id, i128)], range: Range) {
        let mut sum = Linear::default();
        for &(id, weight) in parts {
            let node = self.graph.at(id);
            let small = |value: i128| {
                value
                    .checked_mul(weight)
                    .is_some_and(|x| x.unsigned_abs() < 1 << 125)
            };
            match node.kind {
                Kind::Const(constant) | Kind::Sum(constant) => {
                    let whole = node.exact || node.operands.is_empty();
                    if !(whole && small(constant) && node.weights.iter().all(|&own| small(own))) {
                        return;
                    }
                }
                _ if small(1) => {}
                _ => return,
            }
            sum.add(self.graph, id, weight);
        }
        self.require(&sum, range);
    }

    /// Adds what the meaning of `id` says of it and its operands, and returns whether it says any.
    fn define(&mut self, id: Id) -> bool {
        let node = self.graph.node(id);
        let Some(&x) = node.operands.first() else {
            return false;
        };
        let natural = |&x: &Id| self.context.range(self.graph, x).low >= 0;
        match node.kind {
            Kind::Sum(_) if node.exact => {
                let mut sum = self.graph.linear(id);
                sum.push(id, -1);
                self.require(&sum, Range::FALSE);
            }
            Kind::Low(width @ ..120) => {
                let above = self.graph.shr(x, width);
                self.relate(&[(x, 1), (above, -1 << width), (id, -1)], Range::FALSE);
            }
            Kind::Shr(amount @ ..120) => {
                self.relate(&[(x, 1), (id, -1 << amount)], Range::new(0, ones(amount)))
            }
            Kind::And | Kind::Or
                if node.operands.len() == 2 && node.operands.iter().all(natural) =>
            {
                let sign = if node.kind == Kind::And { 1 } else { -1 };
                for &operand in &node.operands {
                    self.relate(&[(operand, sign), (id, -sign)], Range::at_least(0));
                }
            }
            Kind::Word(op) if node.operands.iter().all(natural) => {
                self.define_word(id, op, x, node.operands[1])
            }
            _ => return false,
        }
        true
    }

    fn define_word(&mut self, id: Id, op: Op, x: Id, y: Id) {
        let positive = self.context.range(self.graph, y).low > 0;
        match (op, self.graph.as_const(y)) {
            (Op::Shl, _) => {}
            (Op::Div, Some(by @ 1..)) => self.relate(&[(x, 1), (id, -by)], Range::new(0, by - 1)),
            (Op::Rem, Some(by @ 1..)) => {
                let quotient = self.graph.word(Op::Div, x, y);
                self.relate(&[(x, 1), (quotient, -by), (id, -1)], Range::FALSE);
            }
            _ => {
                self.relate(&[(x, 1), (id, -1)], Range::at_least(0));
                if op == Op::Rem && positive {
                    self.relate(&[(y, 1), (id, -1)], Range::at_least(1));
                }
            }
        }
    }

    /// The ranges that are left once `rows` are added and all but `keep` is eliminated, if any are.
    fn finish(mut self, rows: &[Id], keep: Option<usize>) -> Option<Vec<Range>> {
        let (mut defined, mut room) = (0, MAX_DEFINITIONS);
        let mut rows = rows.iter();
        while self.nodes.len() < MAX_UNKNOWNS {
            // One level of definitions, then all the rows, then the deeper definitions.
            if (defined > 0 || self.nodes.is_empty())
                && let Some(&row) = rows.next()
            {
                if self.graph.at(row).exact {
                    self.require(
                        &self.graph.linear(row),
                        self.context.recorded(self.graph, row),
                    );
                } else {
                    self.unknown(row);
                }
            } else if defined < self.nodes.len() && room > 0 {
                room -= self.define(self.nodes[defined]) as u32;
                defined += 1;
            } else {
                break;
            }
        }
        self.system.impossible |= self.system.ranges.iter().any(|range| range.is_empty());
        self.system.project(keep);
        self.graph.work += self.system.steps;
        (!self.system.impossible).then_some(self.system.ranges)
    }
}
