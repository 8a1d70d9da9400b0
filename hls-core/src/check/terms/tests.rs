//! Each step that a verdict rests on, on its own, against every value at small widths.

use super::blast::{Detail, Outcome, solve};
use super::context::{Context, REWRITING_BUDGET};
use super::eliminate::System;
use super::graph::{Graph, Id, TRUE};
use super::prove::{LOCAL, as_given};
use super::range::{Range, ones};
use super::sample::Sample;
use super::{Term, Terms, Verdict, lemmas};
use crate::ir::Op::{self, *};
use fastrand::Rng;

fn ranges(size: i128) -> impl Iterator<Item = Range> + Clone {
    (-size..=size).flat_map(move |low| (low..=size).map(move |high| Range::new(low, high)))
}

fn hull(values: impl Iterator<Item = i128>) -> Option<Range> {
    values.map(Range::only).reduce(Range::join)
}

#[test]
fn interval_steps_are_exact() {
    for range in ranges(9) {
        let nonempty = |range: Range| (!range.is_empty()).then_some(range);
        for weight in [-4, -3, -1, 1, 2, 5] {
            let fits = (-9..=9).filter(|x| range.contains(x * weight));
            assert_eq!(nonempty(range.divided(weight)), hull(fits));
            let sums = (range.low..=range.high).flat_map(|x| [x * weight - 1, x * weight + 2]);
            assert_eq!(Range::new(-1, 2).add_scaled(weight, range), hull(sums));
        }
        for bits in ranges(3).filter(|bits| bits.low >= 0) {
            let fits = (range.low..=range.high).filter(|x| bits.contains(x & 3));
            assert_eq!(nonempty(range.with_low_bits(2, bits)), hull(fits));
        }
    }
}

#[test]
fn elimination_keeps_every_whole_solution() {
    let (mut rng, mut closed) = (Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let mut system = System::default();
        system.ranges = vec![Range::new(-2, 3); 3];
        let mut points: Vec<_> = (0..216)
            .map(|at| [at % 6 - 2, at / 6 % 6 - 2, at / 36 - 2])
            .collect();
        for _ in 0..rng.usize(1..5) {
            let terms: Vec<_> = (0..3)
                .map(|at| (at, rng.i128(-4..=4)))
                .filter(|term| term.1 != 0)
                .collect();
            let low = rng.i128(-9..6);
            let range = Range::new(low, low + rng.i128(0..12));
            system.require(&terms, range);
            points.retain(|point| {
                range.contains(terms.iter().map(|&(at, weight)| point[at] * weight).sum())
            });
        }
        system.project(Some(0));
        assert!(
            points
                .iter()
                .all(|point| !system.impossible && system.ranges[0].contains(point[0]))
        );
        closed += usize::from(system.impossible);
    }
    assert!(closed > 100);
}

/// Random terms over three unknowns of `width` bits that have four values each.
fn random_graph(rng: &mut Rng, width: u32, ops: &[Op]) -> (Graph, [Id; 3], Vec<Id>) {
    let mut terms = Terms::new();
    let mut all = [
        0,
        rng.u128(0..5),
        rng.u128(0..=crate::ir::mask(width) - 3) & !3,
    ]
    .map(|low| terms.bounded("x", width, low, low + 3))
    .to_vec();
    let unknowns = [0, 1, 2].map(|at| all[at].id);
    for _ in 0..10 {
        let (op, [a, mut b, c]) = (
            ops[rng.usize(..ops.len())],
            [(); 3].map(|()| all[rng.usize(all.len() / 3..all.len())]),
        );
        if rng.u8(..3) == 0 || matches!(op, Shl | ShrU | ShrS) && rng.bool() {
            b = terms.constant(
                if matches!(op, Shl | ShrU | ShrS) {
                    rng.u32(..width).into()
                } else {
                    rng.u128(..)
                },
                width,
            );
        }
        all.push(match op {
            Eq | LtU | LtS => {
                let condition = terms.op(op, 1, &[a, b]);
                terms.mux(condition, b, c)
            }
            Not => terms.not(a),
            _ => terms.op(op, width, &[a, b]),
        });
    }
    // Both sides of a distributive law, which holds for some of the operations.
    let [a, b, c] = [(); 3].map(|()| all[rng.usize(..all.len())]);
    let (outer, inner) = (
        [Mul, And, Or][rng.usize(..3)],
        [Add, Xor, And][rng.usize(..3)],
    );
    let [joined, left, right] = [(inner, b, c), (outer, a, b), (outer, a, c)]
        .map(|(op, x, y)| terms.op(op, width, &[x, y]));
    all.push(terms.op(outer, width, &[a, joined]));
    all.push(terms.op(inner, width, &[left, right]));
    let roots: Vec<_> = all.iter().map(|term| term.id).collect();
    let nodes = terms.graph.cone(&roots, &|_| false);
    (terms.graph, unknowns, nodes)
}

/// The values of `roots`, for every choice of the unknowns.
fn samples(graph: &Graph, unknowns: [Id; 3], roots: &[Id]) -> Vec<Sample> {
    let order = graph.cone(roots, &|_| false);
    let sample = |row: i128| {
        let mut sample = Sample::new(0);
        for (id, shift) in unknowns.into_iter().zip([0, 2, 4]) {
            sample
                .variables
                .insert(id, graph.at(id).range.low + (row >> shift & 3));
        }
        sample.run(graph, &Context::default(), &order);
        sample
    };
    (0..64).map(sample).collect()
}

const ALL: [Op; 15] = [
    Add, Sub, Mul, Div, Rem, And, Or, Xor, Not, Shl, ShrU, ShrS, Eq, LtU, LtS,
];
const WIDTHS: [u32; 6] = [3, 4, 5, 7, 64, 128];

#[test]
fn each_law_of_the_ring_keeps_the_value() {
    let rng = &mut Rng::with_seed(2);
    for round in 0..120 {
        let (mut graph, unknowns, nodes) = random_graph(
            rng,
            WIDTHS[round % 6],
            &[Add, Sub, Mul, Mul, Shl, ShrU, ShrU, ShrS, And],
        );
        let (mut laws, mut roots) = (Vec::new(), nodes.clone());
        for &id in &nodes {
            let (weight, width) = (
                rng.i128(-3..4) << rng.u32(0..5),
                [3, 6, 128][rng.usize(..3)],
            );
            let Some(parts) = graph.open(id, weight, width) else {
                continue;
            };
            roots.extend(parts.iter().flat_map(|part| &part.0));
            laws.push((id, weight, width, parts));
        }
        for sample in samples(&graph, unknowns, &roots) {
            for (id, weight, width, parts) in &laws {
                let product = |(factors, weight): &(Vec<Id>, i128)| {
                    factors
                        .iter()
                        .fold(*weight, |all, &x| all.wrapping_mul(sample.value(x)))
                };
                let total = parts.iter().map(product).fold(0, i128::wrapping_add);
                assert_eq!(
                    total.wrapping_sub(sample.value(*id).wrapping_mul(*weight)) & ones(*width),
                    0,
                    "{}",
                    graph.show(*id, 5)
                );
            }
        }
    }
}

#[test]
fn rewritten_equations_keep_their_truth() {
    let (rng, mut identities) = (&mut Rng::with_seed(3), 0);
    for round in 0..150 {
        let ops = [&ALL[..], &[And, Or, Xor, Not], &[Add, Sub, Mul, Shl]][round % 3];
        let (mut graph, unknowns, nodes) = random_graph(rng, WIDTHS[round / 3 % 6], ops);
        let mut pairs = Vec::new();
        for (at, &a) in nodes.iter().enumerate() {
            for &b in &nodes[..at] {
                let difference = graph.difference(a, b);
                if graph.is_always_zero(difference) {
                    pairs.push([a, b]);
                    identities += 1;
                }
            }
            let difference = graph.difference(a, nodes[rng.usize(..nodes.len())]);
            pairs.extend([
                [graph.zero(difference), graph.lift(difference)],
                [a, graph.narrow(a)],
            ]);
        }
        for sample in samples(&graph, unknowns, pairs.as_flattened()) {
            for &[a, b] in &pairs {
                assert_eq!(
                    sample.value(a),
                    sample.value(b),
                    "{} {}",
                    graph.show(a, 5),
                    graph.show(b, 5)
                );
            }
        }
    }
    assert!(identities > 10, "{identities}");
}

#[test]
fn a_circuit_has_just_the_values_of_its_node() {
    let rng = &mut Rng::with_seed(4);
    for round in 0..60 {
        let (mut graph, unknowns, nodes) = random_graph(rng, WIDTHS[round % 4], &ALL);
        let samples = samples(&graph, unknowns, &nodes);
        for &id in nodes.iter().rev().take(6) {
            let value = samples[rng.usize(..64)].value(id) + rng.i128(0..2);
            let occurs = samples.iter().any(|sample| sample.value(id) == value);
            for depth in [2, u32::MAX] {
                let detail = Detail {
                    depth,
                    each: u32::MAX.into(),
                    total: u32::MAX.into(),
                };
                let outcome = solve(
                    &mut graph,
                    &[(id, Range::only(value))],
                    &|graph, id| graph.at(id).range,
                    (detail, 1 << 20),
                );
                let impossible = matches!(outcome, Outcome::Impossible);
                assert!(
                    impossible != occurs || depth == 2 && !occurs,
                    "{} = {value}",
                    graph.show(id, 6)
                );
            }
        }
    }
}

#[test]
fn the_solver_alone_decides_a_goal_as_given() {
    let (rng, mut proved, mut refuted) = (&mut Rng::with_seed(5), 0, 0);
    for round in 0..80 {
        let (mut graph, unknowns, nodes) = random_graph(rng, WIDTHS[round % 4], &ALL);
        let roots = [(); 3].map(|()| random_bit(rng, &mut graph, &nodes));
        let fails = |it: &Sample| roots.map(|id| it.value(id)) == [0, 1, 1];
        let holds = !samples(&graph, unknowns, &roots).iter().any(fails);
        match as_given(&mut graph, &roots) {
            Verdict::Proved if holds => proved += 1,
            Verdict::Refuted(_) if !holds => refuted += 1,
            verdict => panic!("{verdict:?} for {:?}", roots.map(|id| graph.show(id, 6))),
        }
    }
    assert!(proved > 10 && refuted > 5, "{proved} {refuted}");
}

/// A comparison of two of `nodes` that constants do not decide, if one is soon found.
fn random_bit(rng: &mut Rng, graph: &mut Graph, nodes: &[Id]) -> Id {
    let mut draw = |_| {
        let [a, b] = [(); 2].map(|()| nodes[rng.usize(..nodes.len())]);
        let difference = graph.difference(a, b);
        graph.negative(difference)
    };
    (0..9).map(&mut draw).find(|&id| id > TRUE).unwrap_or(TRUE)
}

#[test]
fn choices_are_alike_only_where_their_values_are() {
    let (rng, mut alike, mut unlike) = (&mut Rng::with_seed(6), 0, 0);
    for round in 0..150 {
        let (mut graph, unknowns, nodes) = random_graph(rng, WIDTHS[round % 6], &ALL);
        let [p, q, r] = [(); 3].map(|()| random_bit(rng, &mut graph, &nodes));
        let [x, y] = [(); 2].map(|()| nodes[rng.usize(..nodes.len())]);
        let both = graph.and(p, q);
        let not_both = graph.not(both);
        let premise = graph.and([p, r][round % 2], not_both);
        let choice = graph.mux(q, x, y);
        let differs = |it: &Sample| it.value(premise) == 1 && it.value(choice) != it.value(y);
        let holds = !samples(&graph, unknowns, &[premise, choice, y])
            .iter()
            .any(differs);
        let shown = graph.chooses_alike(premise, choice, y);
        assert!(holds || !shown, "{}", graph.show(choice, 6));
        alike += usize::from(shown);
        unlike += usize::from(!holds);
    }
    assert!(alike > 50 && unlike > 5, "{alike} {unlike}");
}

#[test]
fn no_search_begins_once_the_joint_budget_is_spent() {
    let mut terms = Terms::new();
    let [a, b] = ["a", "b"].map(|name| terms.variable(name, 8));
    let [below, above] = [[a, b], [b, a]].map(|pair| terms.op(LtU, 1, &pair));
    let both = terms.and(below, above);
    let (goal, graph) = (terms.not(both).id, &mut terms.graph);
    let search = |graph: &mut Graph| Context::default().search(graph, goal, LOCAL);
    let outcomes = graph.within(1, |graph| {
        [search(graph), graph.within(u32::MAX.into(), search)]
    });
    assert_eq!(outcomes, [true, false]);
    assert!(search(graph));
}

#[test]
fn elimination_is_not_tried_on_every_wrap_of_a_deep_term() {
    let mut terms = Terms::new();
    let [a, b] = ["a", "b"].map(|name| terms.variable(name, 32));
    let mut step = |x: Term, _| {
        let rest = lemmas::divide(&mut terms, Rem, 32, [x, b], None);
        terms.op(Add, 32, &[x, rest])
    };
    let deep = (0..8).fold(a, &mut step);
    let known = [[deep, a], [b, a]].map(|pair| terms.op(LtU, 1, &pair));
    let (goal, before) = (terms.op(LtU, 1, &[deep, b]), terms.graph.work);
    assert_eq!(terms.prove_quickly(&known, goal), Verdict::Unknown);
    let work = terms.graph.work - before;
    assert!(
        (REWRITING_BUDGET..5 * REWRITING_BUDGET).contains(&work),
        "{work}"
    );
}
