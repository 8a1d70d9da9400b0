//! The order in which the methods are tried, and their budgets.

use super::Verdict;
use super::blast::{Detail, Outcome, solve};
use super::context::{Context, REWRITING_BUDGET};
use super::graph::{Graph, Id, Kind, TRUE};
use super::range::Range;
use super::sample::Sample;
use super::search::Effort;
use super::sweep::Sweep;

const QUICK: Effort = Effort {
    work: 1_500,
    splits: 8,
    reach: 6,
    per_case: 0,
};
pub const LOCAL: Effort = Effort {
    work: 2_000,
    splits: 10,
    reach: 6,
    per_case: 0,
};
const FIRST: Effort = Effort {
    work: 2_500,
    splits: 64,
    reach: 8,
    per_case: 0,
};
const LONG: Effort = Effort {
    work: 150_000,
    splits: 400,
    reach: 16,
    per_case: 3_000,
};

/// Only the logic between comparisons.
const SKELETON: Detail = Detail {
    depth: u32::MAX,
    each: 40,
    total: 8_000,
};
const TOP_LOGIC: Detail = Detail {
    total: 1_000,
    ..SKELETON
};
/// For what the circuit settles as it is built: moved bits, and XORs in another order.
const WIRING: Detail = Detail {
    depth: u32::MAX,
    each: 10_000,
    total: 80_000,
};
const SHALLOW: Detail = Detail {
    depth: 5,
    each: 700,
    total: 2_500,
};
const SMALL: Detail = Detail {
    depth: u32::MAX,
    each: 700,
    total: 4_000,
};
const WHOLE: Detail = Detail {
    depth: u32::MAX,
    each: 8_000,
    total: 30_000,
};
/// For all the searches about one goal. Sweeping begins many, each with a budget of its own.
const SEARCHES_BUDGET: u64 = 2_000_000;
/// For the SAT solver.
const LAST_BUDGET: u64 = 400_000;
const AS_GIVEN_BUDGET: u64 = 100_000;

/// How many implications inside one another are taken apart.
const MAX_NESTING: u32 = 6;

/// A context, and how many assumptions it stands for.
#[derive(Default)]
struct Level {
    count: usize,
    context: Context,
    sweep: Sweep,
}

/// The contexts of the latest assumptions and of some of their prefixes.
pub struct Stack {
    assumptions: Vec<Id>,
    levels: Vec<Level>,
    /// The level of the question at hand.
    top: usize,
}

impl Default for Stack {
    fn default() -> Self {
        Self {
            assumptions: Vec::new(),
            levels: vec![Level::default()],
            top: 0,
        }
    }
}

impl Stack {
    /// Makes the top level stand for exactly these assumptions.
    pub fn assume(&mut self, graph: &mut Graph, assumptions: &[Id]) {
        let (old, mut shared) = (self.assumptions.as_slice(), 0);
        while shared < old.len() && shared < assumptions.len() && old[shared] == assumptions[shared]
        {
            shared += 1;
        }
        self.top = self.levels.partition_point(|level| level.count <= shared) - 1;
        if self.levels[self.top].count == assumptions.len() {
            return;
        }
        self.levels.truncate(self.top + 1);
        self.assumptions = assumptions.to_vec();
        for count in [shared, assumptions.len()] {
            let new = &assumptions[self.levels[self.top].count..count];
            if !new.is_empty() {
                let claims: Vec<_> = new
                    .iter()
                    .map(|&id| (self.rewrite(graph, id), Range::TRUE))
                    .collect();
                let context = self.context().with(graph, &claims, false);
                self.levels.push(Level {
                    count,
                    context,
                    sweep: Sweep::default(),
                });
                self.top += 1;
            }
        }
    }

    pub fn context(&mut self) -> &mut Context {
        &mut self.levels[self.top].context
    }

    pub fn rewrite(&mut self, graph: &mut Graph, id: Id) -> Id {
        let levels = self.levels[..=self.top].iter_mut();
        graph.within(REWRITING_BUDGET, |graph| {
            levels.fold(id, |id, level| level.context.rewrite(graph, id))
        })
    }

    /// Whether each part of `goal` was shown within `effort`.
    pub fn prove_quickly(&mut self, graph: &mut Graph, goal: Id) -> bool {
        let goal = self.rewrite(graph, goal);
        let context = self.context();
        context.impossible
            || conjuncts(graph, goal)
                .iter()
                .all(|&part| context.search(graph, part, QUICK))
    }

    pub fn prove(&mut self, graph: &mut Graph, goal: Id) -> Verdict {
        let simple = self.rewrite(graph, goal);
        for part in conjuncts(graph, simple) {
            if self.context().search(graph, part, FIRST) {
                continue;
            }
            let count = self.levels[self.top].count;
            let roots: Vec<_> = [goal]
                .iter()
                .chain(&self.assumptions[..count])
                .copied()
                .collect();
            let verdict = graph.within(SEARCHES_BUDGET, |graph| self.persist(graph, part, &roots));
            if !verdict.is_proved() {
                return verdict;
            }
        }
        Verdict::Proved
    }

    /// The slow methods. `roots` are the whole goal and the assumptions, as they were given.
    fn persist(&mut self, graph: &mut Graph, goal: Id, roots: &[Id]) -> Verdict {
        let denied = self.context().with(graph, &[(goal, Range::FALSE)], true);
        if denied.is_illogical(graph) {
            return Verdict::Proved;
        }
        let mut goals = vec![goal];
        let narrow = graph.narrow(goal);
        if narrow != goal {
            let narrow = self.rewrite(graph, narrow);
            if self.context().search(graph, narrow, FIRST) {
                return Verdict::Proved;
            }
            goals.push(narrow);
        }
        let Level { context, sweep, .. } = &mut self.levels[self.top];
        let order = graph.cone(roots, &|_| false);
        let refutes =
            |graph: &Graph, sample: Sample| refutation(graph, &denied, sample, roots, &order);
        if let Some(verdict) = (0..4).find_map(|seed| refutes(graph, Sample::new(seed))) {
            return verdict;
        }
        if has_many_xors(graph, &order)
            && denied.rules_out(graph, &[(goal, Range::FALSE)], WIRING, 0)
        {
            return Verdict::Proved;
        }
        if goals
            .iter()
            .any(|&goal| by_sweeping(graph, context, sweep, goal, MAX_NESTING))
        {
            return Verdict::Proved;
        }
        let merged = sweep.merge(graph, context, goal);
        let merged_denied = context.with(graph, &[(merged, Range::FALSE)], true);
        for (detail, budget) in [(SMALL, 15_000), (WHOLE, LAST_BUDGET)] {
            let last = budget == LAST_BUDGET;
            if last && context.search(graph, merged, LONG) {
                return Verdict::Proved;
            }
            let facts = merged_denied.claims(graph, last);
            match merged_denied.solve(graph, &facts, detail, budget) {
                Outcome::Impossible => return Verdict::Proved,
                Outcome::Candidate(sample) => {
                    if let Some(verdict) = refutes(graph, sample) {
                        return verdict;
                    }
                }
                Outcome::Unknown if last => return Verdict::Unknown,
                Outcome::Unknown => {}
            }
        }
        // That solution was none, so the context may have forgotten what rules it out.
        as_given(graph, roots)
    }
}

fn has_many_xors(graph: &Graph, nodes: &[Id]) -> bool {
    let xors = nodes.iter().filter(|&&id| graph.at(id).kind == Kind::Xor);
    xors.map(|&id| graph.at(id).operands.len()).sum::<usize>() >= 8
}

/// Asks the SAT solver alone whether the first root is 1 wherever the others are.
pub fn as_given(graph: &mut Graph, roots: &[Id]) -> Verdict {
    let mut claims: Vec<_> = roots.iter().map(|&id| (id, Range::TRUE)).collect();
    claims[0].1 = Range::FALSE;
    let nothing = Context::default();
    match nothing.solve(graph, &claims, WHOLE, AS_GIVEN_BUDGET) {
        Outcome::Impossible => Verdict::Proved,
        Outcome::Candidate(sample) => {
            let order = graph.cone(roots, &|_| false);
            refutation(graph, &nothing, sample, roots, &order).unwrap_or(Verdict::Unknown)
        }
        Outcome::Unknown => Verdict::Unknown,
    }
}

/// The bits whose conjunction `goal` is.
pub fn conjuncts(graph: &Graph, goal: Id) -> Vec<Id> {
    let is_conjunction = |id: Id| {
        let node = graph.at(id);
        matches!(node.kind, Kind::And) && node.operands.iter().all(|&x| graph.at(x).is_bit())
    };
    if !is_conjunction(goal) {
        return if goal == TRUE { Vec::new() } else { vec![goal] };
    }
    let nest = graph.cone(&[goal], &|id| !is_conjunction(id));
    let parts = nest
        .iter()
        .flat_map(|&id| graph.at(id).operands.iter().copied());
    let mut parts: Vec<_> = parts.filter(|&id| !is_conjunction(id)).collect();
    parts.sort_unstable();
    parts.dedup();
    parts
}

/// Proves `goal` after merging equal nodes, under its own premises if it is an implication.
fn by_sweeping(
    graph: &mut Graph,
    context: &mut Context,
    sweep: &mut Sweep,
    goal: Id,
    nesting: u32,
) -> bool {
    let merged = sweep.merge(graph, context, goal);
    if merged != goal && context.search(graph, merged, FIRST) {
        return true;
    }
    let (Some((denied, 1)), 1..) = (graph.complement_of(merged), nesting) else {
        return false;
    };
    let mut premises = conjuncts(graph, denied);
    let concludes = |&id: &Id| match graph.complement_of(id) {
        Some((inner, 1)) => matches!(graph.at(inner).kind, Kind::Zero | Kind::And),
        _ => false,
    };
    let Some(at) = premises
        .iter()
        .rposition(concludes)
        .filter(|_| premises.len() > 1)
    else {
        return false;
    };
    let conclusion = graph.not(premises.remove(at));
    let claims: Vec<_> = premises.iter().map(|&id| (id, Range::TRUE)).collect();
    let (mut inner, mut sweep) = (context.with(graph, &claims, false), Sweep::default());
    let conclusion = inner.rewrite(graph, conclusion);
    conjuncts(graph, conclusion).iter().all(|&part| {
        inner.search(graph, part, FIRST)
            || by_sweeping(graph, &mut inner, &mut sweep, part, nesting - 1)
    })
}

/// The sample's values, if the first root is 0 for them and the others are 1.
fn refutation(
    graph: &Graph,
    context: &Context,
    mut sample: Sample,
    roots: &[Id],
    order: &[Id],
) -> Option<Verdict> {
    let replaced = context
        .facts
        .iter()
        .filter_map(|fact| Some((fact.id, context.replacements.get(fact.id)?)));
    let (variables, values): (Vec<_>, Vec<_>) = replaced
        .filter(|&(id, _)| graph.at(id).operands.is_empty())
        .unzip();
    let needed = graph.cone(&values, &|_| false);
    for _ in 0..3 {
        sample.run(graph, context, &needed);
        for (&variable, &value) in variables.iter().zip(&values) {
            sample.variables.insert(variable, sample.value(value));
        }
    }
    sample.run(graph, context, order);
    let fails = sample.value(roots[0]) == 0 && roots[1..].iter().all(|&id| sample.value(id) == 1);
    fails.then(|| Verdict::Refuted(sample.describe(graph, roots)))
}

impl Graph {
    /// Whether the logic at the top of `premise` and of two choices shows that they are equal
    /// wherever it is 1. Unlike making a context, this costs no more for deep terms.
    pub fn chooses_alike(&mut self, premise: Id, a: Id, b: Id) -> bool {
        let difference = self.difference(a, b);
        let equal = self.lift(difference);
        self.follows_by_logic(premise, equal)
    }

    /// Whether the logic at the top of two bits shows that `goal` is 1 wherever `premise` is.
    pub fn follows_by_logic(&mut self, premise: Id, goal: Id) -> bool {
        let claims = [(goal, Range::FALSE), (premise, Range::TRUE)];
        Context::default().rules_out(self, &claims, TOP_LOGIC, 1_000)
    }
}

impl Context {
    /// The facts as bounds on nodes: all of them, or those tied to the goal.
    fn claims(&self, graph: &mut Graph, all: bool) -> Vec<(Id, Range)> {
        let mut focus = if all { u128::MAX } else { self.focus };
        for _ in 0..4 {
            for fact in &self.facts {
                let support = graph.at(fact.id).support;
                focus |= if support & focus != 0 { support } else { 0 };
            }
        }
        let mut facts: Vec<_> = self
            .facts
            .iter()
            .filter(|fact| graph.at(fact.id).support & focus != 0)
            .collect();
        facts.sort_by_key(|fact| !fact.near);
        let mut claims = Vec::new();
        for fact in facts {
            claims.push((fact.id, self.bound(graph, fact.id)));
            if let Some(replacement) = self
                .replacements
                .get(fact.id)
                .filter(|_| !graph.at(fact.id).operands.is_empty())
            {
                claims.push((graph.difference(fact.id, replacement), Range::FALSE));
            }
        }
        claims
    }

    fn solve(
        &self,
        graph: &mut Graph,
        claims: &[(Id, Range)],
        detail: Detail,
        budget: u64,
    ) -> Outcome {
        if self.impossible {
            return Outcome::Impossible;
        }
        solve(
            graph,
            claims,
            &|graph, id| self.recorded(graph, id),
            (detail, budget),
        )
    }

    fn rules_out(
        &self,
        graph: &mut Graph,
        claims: &[(Id, Range)],
        detail: Detail,
        budget: u64,
    ) -> bool {
        matches!(
            self.solve(graph, claims, detail, budget),
            Outcome::Impossible
        )
    }

    /// Whether the logic between the comparisons, and that of the choices in them, has no solution.
    fn is_illogical(&self, graph: &mut Graph) -> bool {
        let mut claims = self.claims(graph, false);
        for (id, range) in claims.iter_mut().take(2) {
            if let (Kind::Zero, 0) = (graph.at(*id).kind, range.high) {
                *id = graph.lift(graph.at(*id).operands[0]);
            }
        }
        self.rules_out(graph, &claims, SKELETON, 40_000)
    }

    pub fn is_unsatisfiable(&self, graph: &mut Graph, budget: u64) -> bool {
        let claims = self.claims(graph, false);
        self.rules_out(graph, &claims, SMALL, budget)
    }

    /// Whether the gates just under one node rule out its bound.
    pub fn is_locally_impossible(&self, graph: &mut Graph, claim: (Id, Range)) -> bool {
        (3..=SHALLOW.depth)
            .any(|depth| self.rules_out(graph, &[claim], Detail { depth, ..SHALLOW }, 2_000))
    }
}
