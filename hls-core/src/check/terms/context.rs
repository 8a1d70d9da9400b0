//! What is known under a set of assumptions.
//!
//! Everything recorded here holds wherever all the assumptions do. Forgetting any of it, or using
//! it late, can therefore lose a proof but not make a wrong one.

use super::graph::{Graph, Id, Kind, Node};
use super::range::Range;
use super::table::Table;

/// How often the facts are rewritten by one another before that is given up.
const ROUNDS: u32 = 48;

/// The work after which making one context, or rewriting one term, goes on without elimination.
/// It would otherwise be tried on every wrap in a deep term.
pub const REWRITING_BUDGET: u64 = 60_000;

/// A superset of the nodes that some new knowledge bears on.
#[derive(Clone, Copy)]
pub struct Scope {
    pub support: u128,
    oldest: Id,
}

impl Default for Scope {
    fn default() -> Self {
        Self {
            support: 0,
            oldest: Id::MAX,
        }
    }
}

impl Scope {
    pub fn covers(&self, graph: &Graph, id: Id) -> bool {
        id >= self.oldest && graph.at(id).support & self.support != 0
    }

    fn add(&mut self, graph: &Graph, id: Id) {
        let node = graph.at(id);
        self.support |= node.support;
        let first = if matches!(node.kind, Kind::Sum(_)) {
            node.operands[0]
        } else {
            id
        };
        self.oldest = self.oldest.min(first);
    }
}

/// A node that was bounded or replaced.
#[derive(Clone, Copy)]
pub struct Fact {
    pub id: Id,
    /// It comes from the goal or from a case split.
    pub near: bool,
}

#[derive(Default)]
pub struct Context {
    /// The assumptions contradict one another.
    pub impossible: bool,
    pub facts: Vec<Fact>,
    /// The facts that are linear inequalities.
    pub rows: Vec<Id>,
    /// What was assumed of each fact.
    pub bounds: Table<Range>,
    /// The same, and all that was worked out from it.
    pub ranges: Table<Range>,
    pub replacements: Table<Id>,
    pub rewritten: Table<Id>,
    /// What [`Context::rewrite`] looks at: whatever this context knows beyond its parent.
    pub scope: Scope,
    /// The unknowns of the goal and of the case splits.
    pub focus: u128,
    changed: Scope,
    listed: Table<bool>,
    near: bool,
}

impl Context {
    /// This context with each node within its range, which is the goal's doing if `near`.
    pub fn with(&self, graph: &mut Graph, claims: &[(Id, Range)], near: bool) -> Self {
        graph.work += 4 + self.facts.len() as u64 / 8;
        let mut child = Self {
            impossible: self.impossible,
            facts: self.facts.clone(),
            rows: self.rows.clone(),
            bounds: self.bounds.clone(),
            ranges: self.ranges.clone(),
            replacements: self.replacements.clone(),
            listed: self.listed.clone(),
            focus: self.focus,
            near,
            ..Self::default()
        };
        for &(id, range) in claims {
            child.restrict(graph, id, range);
        }
        graph.within(REWRITING_BUDGET, |graph| child.settle(graph));
        child
    }

    /// The values of `id`, from what is already known of it and, for a sum, of its operands.
    pub fn range(&self, graph: &Graph, id: Id) -> Range {
        let (node, own) = (graph.at(id), self.recorded(graph, id));
        match node.kind {
            Kind::Sum(_) => own.meet(graph.range_from(node, &|part| self.recorded(graph, part))),
            _ => own,
        }
    }

    pub fn recorded(&self, graph: &Graph, id: Id) -> Range {
        match self.ranges.get(id) {
            Some(range) => range,
            None => graph.at(id).range,
        }
    }

    /// Records that `id` is within `range`, and returns all that is now known of it.
    pub fn learn(&mut self, graph: &Graph, id: Id, range: Range) -> Range {
        let old = self.recorded(graph, id);
        let new = old.meet(range);
        if new.is_empty() {
            self.impossible = true;
            return old;
        }
        if !old.within(new) {
            self.ranges.insert(id, new);
        }
        new
    }

    pub fn bound(&self, graph: &Graph, id: Id) -> Range {
        self.bounds.get(id).unwrap_or(graph.at(id).range)
    }

    /// Assumes that `id` is within `range`, and what follows for its operands.
    fn restrict(&mut self, graph: &mut Graph, id: Id, range: Range) {
        let mut pending = vec![(id, range)];
        while let Some((id, range)) = pending.pop() {
            graph.work += 1;
            if self.bound(graph, id).within(range) {
                continue;
            }
            let known = self.learn(graph, id, range.meet(self.range(graph, id)));
            if self.impossible {
                return;
            }
            let range = self.bound(graph, id).meet(range);
            self.bounds.insert(id, range);
            let node = graph.node(id);
            if self.near {
                self.focus |= node.support;
            }
            self.changed.add(graph, id);
            if graph.pass_down(&node, known, &|x| self.range(graph, x), &mut pending) {
                continue;
            }
            self.list(graph, id);
            if let (Kind::Sum(_), true) = (node.kind, known.span() == 0) {
                self.isolate(graph, id, known.low);
            }
        }
    }

    fn list(&mut self, graph: &Graph, id: Id) {
        if self.listed.get(id) != Some(true) {
            self.listed.insert(id, true);
            self.facts.push(Fact {
                id,
                near: self.near,
            });
            if is_row(graph.at(id)) {
                self.rows.push(id);
            }
        } else if self.near
            && let Some(fact) = self.facts.iter_mut().find(|fact| fact.id == id)
        {
            fact.near = true;
        }
    }

    /// Uses `sum = value` to replace one operand: the widest unknown, or else the newest node.
    fn isolate(&mut self, graph: &mut Graph, sum: Id, value: i128) {
        let node = graph.node(sum);
        let (mut once, mut twice) = (0, 0);
        for &operand in &node.operands {
            if self.replacements.get(operand).is_some() {
                return;
            }
            twice |= once & graph.at(operand).support;
            once |= graph.at(operand).support;
        }
        let last = node.operands.len() - 1;
        let choices = (0..=last).filter_map(|at| {
            let operand = graph.at(node.operands[at]);
            let alone = at == last || operand.support & !twice != 0;
            let unknown = matches!(operand.kind, Kind::Variable(_));
            let usable =
                alone && node.weights[at].unsigned_abs() == 1 && (last <= 1 || !operand.is_bit());
            usable.then_some((unknown, if unknown { operand.range.span() } else { 0 }, at))
        });
        let Some((_, _, at)) = choices.max() else {
            return;
        };
        let (id, sign) = (node.operands[at], node.weights[at]);
        let rest = graph.sum(value.wrapping_mul(sign), &[(sum, -sign), (id, 1)]);
        self.replacements.insert(id, rest);
        self.changed.add(graph, id);
        self.list(graph, id);
    }

    /// Rewrites the facts by one another until nothing new follows.
    fn settle(&mut self, graph: &mut Graph) {
        let (near, mut whole) = (self.near, Scope::default());
        for round in 0..ROUNDS {
            if self.impossible || self.changed.support == 0 {
                break;
            }
            // Bounds can creep round a cycle of inequalities for ever.
            if round < 3 {
                self.tighten_by_rows(graph);
            }
            self.scope = self.take_changes(graph);
            whole.support |= self.scope.support;
            whole.oldest = whole.oldest.min(self.scope.oldest);
            self.rewritten = Table::default();
            let (mut kept, count) = (0, self.facts.len());
            for at in 0..count {
                let fact = self.facts[at];
                self.near = fact.near;
                if self.impossible
                    || !self.scope.covers(graph, fact.id)
                    || self.revisit(graph, fact.id)
                {
                    self.facts[kept] = self.facts[at];
                    kept += 1;
                } else {
                    self.listed.insert(fact.id, false);
                    self.rows.retain(|&row| row != fact.id);
                }
            }
            self.facts.drain(kept..count);
            self.near = near;
        }
        (self.scope, self.rewritten) = (whole, Table::default());
    }

    /// What changed, with all that inequalities tie to it.
    fn take_changes(&mut self, graph: &Graph) -> Scope {
        let mut scope = std::mem::take(&mut self.changed);
        for _ in 0..2 {
            for &row in &self.rows {
                if graph.at(row).support & scope.support != 0 {
                    scope.add(graph, row);
                }
            }
        }
        scope
    }

    /// Bounds each operand of a changed inequality by the bounds of the others.
    fn tighten_by_rows(&mut self, graph: &mut Graph) {
        for row in self.rows.clone() {
            let node = graph.node(row);
            let (Kind::Sum(_), true) = (node.kind, node.support & self.changed.support != 0) else {
                continue;
            };
            let ranges: Vec<_> = node
                .operands
                .iter()
                .map(|&x| self.recorded(graph, x))
                .collect();
            let (all, bound) = (
                graph.range_from(&node, &|x| self.recorded(graph, x)),
                self.bound(graph, row),
            );
            for (at, &range) in ranges.iter().enumerate() {
                let weight = node.weights[at];
                let own = Range::FALSE
                    .add_scaled(weight, range)
                    .expect("the sum is exact");
                let part = Range::new(
                    bound.low - (all.high - own.high),
                    bound.high - (all.low - own.low),
                );
                let part = part.divided(weight);
                if !range.within(part) {
                    self.restrict(graph, node.operands[at], part);
                }
            }
        }
    }

    /// States a fact anew with its operands rewritten. Returns whether to keep the old form.
    fn revisit(&mut self, graph: &mut Graph, id: Id) -> bool {
        let (node, bound) = (graph.node(id), self.bound(graph, id));
        let operands: Vec<_> = node
            .operands
            .iter()
            .map(|&x| self.rewrite(graph, x))
            .collect();
        let mut new = graph.rebuild(id, &operands);
        if let Kind::Low(width) = graph.at(new).kind {
            new = self.unwrap(graph, new, width).unwrap_or(new);
        }
        if let Some(replacement) = self.replacements.get(id) {
            let replacement = self.rewrite(graph, replacement);
            self.restrict(graph, replacement, bound);
            if new != id {
                let difference = graph.difference(new, replacement);
                self.restrict(graph, difference, Range::FALSE);
            }
        }
        if new != id {
            self.restrict(graph, new, bound);
            return false;
        }
        let possible = graph.range_from(&node, &|x| self.range(graph, x));
        self.learn(graph, id, possible);
        match node.kind {
            Kind::Sum(_) if bound.span() == 0 => self.isolate(graph, id, bound.low),
            Kind::Zero if bound.high == 0 => return self.revisit_inequation(graph, operands[0]),
            _ => {}
        }
        true
    }

    /// Sharpens `x ≠ 0` if the sign of `x` is known. Returns whether it is still of use.
    fn revisit_inequation(&mut self, graph: &mut Graph, x: Id) -> bool {
        match self.tight_range(graph, x) {
            Range { low: 0.., .. } => self.restrict(graph, x, Range::at_least(1)),
            Range { high: ..=0, .. } => self.restrict(graph, x, Range::at_most(-1)),
            _ => return true,
        }
        false
    }
}

/// Whether a bound on `node` ties several values together linearly.
fn is_row(node: &Node) -> bool {
    matches!(node.kind, Kind::Low(_) | Kind::Word(_)) || node.exact
}
