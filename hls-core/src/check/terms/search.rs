//! Showing that a context is impossible, case by case.

use super::context::Context;
use super::graph::{Graph, Id, Kind, TRUE};
use super::range::Range;
use super::table::Table;

/// How hard to look.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The budget, in [`Graph::work`].
    pub work: u64,
    /// The most splits on one path.
    pub splits: u32,
    /// How far under a fact a split may be.
    pub reach: u32,
    /// The work that the SAT solver may spend on each case that stays open; 0 for none.
    pub per_case: u64,
}

/// Two ranges that together hold all values of a node.
type Split = (Id, [Range; 2]);

const BIT: [Range; 2] = [Range::TRUE, Range::FALSE];

/// The nodes that one choice of a split looks at.
const MAX_VISITS: usize = 400;

/// The case at hand is finished after the budget ends, but from this many budgets on without
/// elimination.
const OVERRUN: u64 = 4;

struct Search<'a> {
    graph: &'a mut Graph,
    effort: Effort,
    deadline: u64,
}

impl Context {
    /// Whether the bit `goal` was shown to be 1.
    pub fn search(&self, graph: &mut Graph, goal: Id, effort: Effort) -> bool {
        if graph.work > graph.deadline {
            return false;
        }
        let deadline = graph.work + effort.work;
        graph.within(OVERRUN * effort.work, |graph| {
            let denied = self.with(graph, &[(goal, Range::FALSE)], true);
            let mut search = Search {
                graph,
                effort,
                deadline,
            };
            search.closes(denied, 0)
        })
    }
}

impl Search<'_> {
    fn closes(&mut self, mut case: Context, splits: u32) -> bool {
        if case.impossible || case.is_infeasible(self.graph) || self.denies_identity(&case) {
            return true;
        }
        if self.graph.work > self.deadline || splits >= self.effort.splits {
            return false;
        }
        let (split, reads) = self.choose(&case);
        let closes = |this: &mut Self, claim| {
            let next = case.with(this.graph, &[claim], true);
            this.closes(next, splits + 1)
        };
        if let Some((id, ranges)) = split {
            return closes(self, (id, ranges[0])) && closes(self, (id, ranges[1]));
        }
        match self.compare_reads(&mut case, &reads) {
            Some(claims) => claims.iter().all(|claims| {
                let next = case.with(self.graph, claims, true);
                self.closes(next, splits + 1)
            }),
            None => {
                self.effort.per_case > 0 && case.is_unsatisfiable(self.graph, self.effort.per_case)
            }
        }
    }

    /// Whether the goal's facts say that two ways to write one value differ.
    fn denies_identity(&mut self, case: &Context) -> bool {
        case.facts.iter().filter(|fact| fact.near).any(|fact| {
            let (node, range) = (self.graph.node(fact.id), case.bound(self.graph, fact.id));
            matches!(node.kind, Kind::Zero)
                && range.high == 0
                && self.graph.is_always_zero(node.operands[0])
        })
    }

    /// The split that is nearest to the goal, and the reads that were passed on the way.
    fn choose(&mut self, case: &Context) -> (Option<Split>, Vec<Id>) {
        const FAR: u32 = 3;
        let graph = &*self.graph;
        let facts = |near: bool| {
            let facts = case
                .facts
                .iter()
                .rev()
                .filter(move |fact| fact.near == near);
            facts
                .map(|fact| fact.id)
                .filter(|&id| graph.at(id).support & case.focus != 0)
        };
        let (mut level, mut reads): (Vec<_>, _) = (facts(true).collect(), Vec::new());
        let (mut seen, mut visits) = (Table::default(), 0);
        let mut best: Option<(u32, Split)> = None;
        for depth in 0..self.effort.reach {
            if depth == FAR {
                level.extend(facts(false));
            }
            for id in std::mem::take(&mut level) {
                if visits > MAX_VISITS || best.is_some_and(|(score, _)| score <= depth) {
                    break;
                }
                if !seen.insert(id, ()) {
                    continue;
                }
                visits += 1;
                if let Some((penalty, split)) = split_at(graph, case, id)
                    && best.is_none_or(|(score, _)| depth + penalty < score)
                {
                    best = Some((depth + penalty, split));
                }
                if matches!(graph.at(id).kind, Kind::Read(_)) {
                    reads.push(id);
                }
                level.extend(graph.at(id).operands.iter().rev());
            }
        }
        self.graph.work += visits as u64 / 2;
        (best.map(|(_, split)| split), reads)
    }

    /// The cases for two reads of one array: the same address and word, or different addresses.
    fn compare_reads(&mut self, case: &mut Context, reads: &[Id]) -> Option<Vec<Vec<(Id, Range)>>> {
        let graph = &mut *self.graph;
        let mut open = None;
        for (at, &a) in reads.iter().enumerate().take(12) {
            for &b in &reads[..at] {
                if graph.at(a).kind != graph.at(b).kind {
                    continue;
                }
                let apart = graph.difference(graph.at(a).operands[0], graph.at(b).operands[0]);
                let (same, words) = (graph.zero(apart), graph.difference(a, b));
                let equal = vec![(same, Range::TRUE), (words, Range::FALSE)];
                match case.polish(graph, same, 2) {
                    _ if case.range(graph, words) == Range::FALSE => {}
                    TRUE => return Some(vec![equal]),
                    bit if graph.as_const(bit).is_none() && self.effort.per_case > 0 => {
                        open.get_or_insert(vec![equal, vec![(same, Range::FALSE)]]);
                    }
                    _ => {}
                }
            }
        }
        open
    }
}

/// A split that would take `id` apart, and how much further away it should count.
fn split_at(graph: &Graph, case: &Context, id: Id) -> Option<(u32, Split)> {
    let (node, range) = (graph.at(id), case.range(graph, id));
    let undecided = |id: Id| case.range(graph, id).span() > 0;
    let &x = node.operands.first().unwrap_or(&id);
    match node.kind {
        Kind::Sum(_) => None,
        Kind::Mux => undecided(x).then_some((0, (x, BIT))),
        _ if node.is_bit() && undecided(id) => Some((0, (id, BIT))),
        Kind::And | Kind::Xor if node.is_bit() => {
            let open = node
                .operands
                .iter()
                .rfind(|&&x| graph.at(x).is_bit() && undecided(x))?;
            Some((0, (*open, [Range::FALSE, Range::TRUE])))
        }
        Kind::Zero if range.high == 0 && graph.at(x).exact && case.range(graph, x).contains(0) => {
            Some((5, (x, [Range::at_most(-1), Range::at_least(0)])))
        }
        Kind::Low(width @ 2..120) => {
            let inner = case.range(graph, x);
            let edge = inner.high >> width << width;
            (inner.span() >> width <= 2 && inner.low < edge)
                .then(|| (3, (x, [Range::at_most(edge - 1), Range::at_least(edge)])))
        }
        _ => None,
    }
}
