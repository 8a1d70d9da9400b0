//! Simplifying a node by what a context knows. The result has the same value wherever the
//! context's assumptions hold.

use super::context::Context;
use super::graph::{FALSE, Graph, Id, Kind, TRUE};
use super::range::Range;

impl Context {
    pub fn rewrite(&mut self, graph: &mut Graph, root: Id) -> Id {
        if let Some(done) = self.finished(graph, root) {
            return done;
        }
        let (mut stack, mut operands) = (vec![root], Vec::new());
        while let Some(&id) = stack.last() {
            graph.work += 1;
            if self.rewritten.get(id).is_some() {
                stack.pop();
                continue;
            }
            let known = self.recorded(graph, id);
            let result = if known.low == known.high {
                graph.constant(known.low)
            } else if self.replacements.get(id).is_some() {
                self.replace(graph, id)
            } else if self.gather(graph, id, &mut operands, &mut stack) {
                self.remake(graph, id, &operands)
            } else {
                continue;
            };
            self.rewritten.insert(id, result);
            stack.pop();
        }
        self.finished(graph, root).expect("it was on the stack")
    }

    fn finished(&self, graph: &Graph, id: Id) -> Option<Id> {
        if self.scope.covers(graph, id) {
            self.rewritten.get(id)
        } else {
            Some(id)
        }
    }

    /// Collects the rewritten operands of `id`, or else pushes those that it still needs.
    fn gather(&self, graph: &Graph, id: Id, operands: &mut Vec<Id>, stack: &mut Vec<Id>) -> bool {
        let node = graph.at(id);
        let mut needed = node.operands.as_slice();
        if let (Kind::Mux, &[condition, ..]) = (node.kind, needed) {
            needed = match self.finished(graph, condition) {
                None => &needed[..1],
                Some(TRUE) => &needed[1..2],
                Some(FALSE) => &needed[2..],
                Some(_) => needed,
            };
        }
        operands.clear();
        for &operand in needed {
            match self.finished(graph, operand) {
                Some(done) => operands.push(done),
                None => stack.push(operand),
            }
        }
        operands.len() == needed.len()
    }

    fn remake(&mut self, graph: &mut Graph, id: Id, operands: &[Id]) -> Id {
        if operands.len() != graph.at(id).operands.len() {
            return operands[0];
        }
        match graph.rebuild(id, operands) {
            same if same == id => self.decide(graph, id),
            new => self.polish(graph, new, 2),
        }
    }

    /// Applies what is known to a new node, and to those that a normal form put just under it.
    pub fn polish(&mut self, graph: &mut Graph, id: Id, depth: u32) -> Id {
        if let Some(done) = self.rewritten.get(id) {
            return done;
        }
        let node = graph.node(id);
        let mut new = id;
        if depth > 0 && matches!(node.kind, Kind::Sum(_) | Kind::Shr(_) | Kind::Product) {
            let operands: Vec<_> = node
                .operands
                .iter()
                .map(|&x| self.polish(graph, x, depth - 1))
                .collect();
            new = graph.rebuild(id, &operands);
        }
        let result = self.decide(graph, new);
        self.rewritten.insert(id, result);
        result
    }

    fn replace(&mut self, graph: &mut Graph, id: Id) -> Id {
        // This ends a cycle of replacements.
        self.rewritten.insert(id, id);
        let replacement = self.replacements.get(id).unwrap_or(id);
        self.rewrite(graph, replacement)
    }

    /// Applies what is known to a node whose operands are done.
    fn decide(&mut self, graph: &mut Graph, id: Id) -> Id {
        if self.replacements.get(id).is_some() && self.rewritten.get(id).is_none() {
            let result = self.replace(graph, id);
            self.rewritten.insert(id, result);
            return result;
        }
        let node = graph.node(id);
        let range = match node.kind {
            Kind::Const(_) => return id,
            Kind::Sum(_) | Kind::Variable(_) => self.range(graph, id),
            _ => self.learn(
                graph,
                id,
                graph.range_from(&node, &|x| self.range(graph, x)),
            ),
        };
        if range.low == range.high {
            return graph.constant(range.low);
        }
        match node.kind {
            Kind::Low(width) => self.unwrap(graph, id, width).unwrap_or(id),
            Kind::Negative | Kind::Zero => {
                let operand = self.tight_range(graph, node.operands[0]);
                let range = graph.range_from(&node, &|_| operand);
                if range.low == range.high {
                    graph.constant(range.low)
                } else {
                    id
                }
            }
            _ => id,
        }
    }

    /// The `Low` node `id` without its wrap, if the amount that it takes off is known.
    pub fn unwrap(&mut self, graph: &mut Graph, id: Id, width: u32) -> Option<Id> {
        let x = graph.at(id).operands[0];
        let start = self.range(graph, x).window(width).or_else(|| {
            let hopeless = self.loose_span(graph, x) >> width != 0;
            if hopeless {
                None
            } else {
                self.tight_range(graph, x).window(width)
            }
        })?;
        if width == 1 {
            // The gates above it must still see a bit.
            return None;
        }
        let plain = graph.offset(x, start.wrapping_neg());
        self.learn(graph, plain, Range::of_width(width));
        Some(plain)
    }

    /// The widest part of the sum `x` that no inequality mentions.
    fn loose_span(&self, graph: &Graph, x: Id) -> u128 {
        let tied = self
            .rows
            .iter()
            .fold(0, |all, &row| all | graph.at(row).support);
        let loose = graph.linear(x);
        let loose = loose
            .parts()
            .filter(|&(id, _)| graph.at(id).support & !tied != 0);
        let spans = loose.map(|(id, weight)| {
            self.recorded(graph, id)
                .span()
                .saturating_mul(weight.unsigned_abs())
        });
        spans.max().unwrap_or(0)
    }
}
