//! Chooses the loops to step through, and the values that this needs.

use super::control::Control;
use crate::analysis::Loop;
use crate::check::{Fall, Ranks, Route};
use crate::ir::{Block, Def, Op, Target, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most passes that are stepped through, by the ranks: of one block, and of a larger loop.
const MAX_PASSES: [u64; 2] = [2_000_000, 70_000];

/// The same, where another loop has no bound, and so the counts are only for the report.
const MAX_PASSES_TO_REPORT: [u64; 2] = [100_000, 4_000];

/// What a stride is taken to cross, at best.
const ROW: u64 = 10_000;

/// A rank that can be this high is taken to say nothing of the real trips.
const LOOSE: u128 = 1 << 30;

/// The most bits of one block that are tried both ways.
const MAX_GUESSES: usize = 5;

pub fn rank_values(ranks: &Ranks, header: Block) -> Vec<Value> {
    let mut values = Vec::new();
    if let Some((rank, _)) = ranks.get(header) {
        rank.value.for_values(&mut |value| values.push(value));
    }
    values
}

/// What changes in the loop, can be worked out, and bears on its end.
fn knowable_ends(control: &Control, around: &Loop) -> Vec<Value> {
    let is_logic = |value: Value| {
        !control.knowable[value] && control.is_telling(value) && control.is_inside(around, value)
    };
    let slice = control.slice(control.guards(around).ending, is_logic);
    let is_knowable = |&value: &Value| control.knowable[value] && control.is_inside(around, value);
    slice.into_iter().filter(is_knowable).collect()
}

fn ends_knowably(control: &Control, around: &Loop) -> bool {
    !knowable_ends(control, around).is_empty()
}

/// Whether a test of the loop's own parameters, with no data in it, bears on its end.
fn tests_itself(control: &Control, around: &Loop) -> bool {
    let mut tests = knowable_ends(control, around);
    tests.retain(|&value| control.function.width(value) == 1);
    let slice = control.slice(tests, |value| control.is_inside(around, value));
    let mut params = control.function.blocks[around.header].params.iter();
    params.any(|param| slice.contains(param))
}

/// Whether some loop is beyond both ranks and stepping.
pub fn is_endless(control: &Control, ranks: &Ranks) -> bool {
    control
        .loops
        .all()
        .any(|around| ranks.get(around.header).is_none() && !ends_knowably(control, around))
}

/// The loops for which multiplying one pass by a rank might be less than exact.
pub fn worth_stepping(control: &Control, ranks: &Ranks) -> FxHashSet<Block> {
    let [one_block, larger] = match is_endless(control, ranks) {
        true => MAX_PASSES_TO_REPORT,
        false => MAX_PASSES,
    };
    let mut results = deciding_results(control, ranks);
    let mut passes: FxHashMap<Block, u64> = FxHashMap::default();
    let mut stepped = FxHashSet::default();
    for around in control.loops.all() {
        let (header, proved) = (around.header, ranks.get(around.header));
        let outer = around.parent.map_or(1, |parent| passes[&parent]);
        let rounds = proved.map_or(0, |(rank, most)| rank.fall.rounds(*most));
        let count = outer.saturating_mul(rounds.saturating_add(1));
        let knowable = rank_values(ranks, header)
            .iter()
            .all(|&it| control.knowable[it]);
        let worth = match proved {
            Some((rank, _)) if knowable => {
                let results = results.remove(&header).unwrap_or_default();
                rank.fall != Fall::ByOne || steers(control, ranks, around, results)
            }
            _ => ends_knowably(control, around),
        };
        let is_one_block = control.loops.blocks(around).len() == 1;
        let small = count <= if is_one_block { one_block } else { larger };
        // A range may say far more than a loop with a knowable end really takes.
        let loose = proved.is_some_and(|(rank, most)| rank.fall != Fall::ByOne && *most >= LOOSE)
            && tests_itself(control, around);
        let strides = ranks.stride(header).is_some() && count / ROW <= one_block;
        let steps = worth && (small || loose || strides);
        passes.insert(header, if steps && small { count } else { outer });
        stepped.extend(steps.then_some(header));
    }
    stepped
}

/// For each loop, its values that bear on a guard or a rank after it.
fn deciding_results(control: &Control, ranks: &Ranks) -> FxHashMap<Block, Vec<Value>> {
    let mut deciding = Vec::new();
    for &block in &control.cfg.order {
        let exits = &control.function.blocks[block].exits;
        deciding.extend(exits.iter().map(|exit| exit.guard));
        deciding.extend(rank_values(ranks, block));
    }
    let deciding = control.slice(deciding, |value| control.is_telling(value));
    let mut results: FxHashMap<Block, Vec<Value>> = FxHashMap::default();
    for &value in deciding.iter().filter(|&&value| control.knowable[value]) {
        control.sources(value, &mut |source| {
            let home = control.cfg.home[source].and_then(|home| control.loops.around(home));
            if let Some(around) = home.filter(|around| !control.is_inside(around, value)) {
                results.entry(around.header).or_default().push(source);
            }
        });
    }
    results
}

/// Whether a knowable parameter of the loop bears on a way within it, on the trips of an inner
/// loop, or on one of `results`.
fn steers(control: &Control, ranks: &Ranks, around: &Loop, results: Vec<Value>) -> bool {
    let mut roots = [results, control.guards(around).within].concat();
    for &block in &control.loops.blocks(around)[1..] {
        roots.extend(rank_values(ranks, block));
    }
    let follow = |value| control.is_telling(value) && control.is_inside(around, value);
    let slice = control.slice(roots, follow);
    let mut params = control.function.blocks[around.header].params.iter();
    params.any(|param| slice.contains(param) && control.knowable[*param])
}

/// The values that a walk must work out to step through these loops, and to sum the others.
pub fn plan(control: &Control, ranks: &Ranks, stepped: FxHashSet<Block>) -> Route {
    let (function, cfg) = (control.function, control.cfg);
    let is_summed = |block: Block| cfg.is_header(block) && !stepped.contains(&block);
    let is_lost =
        |value: Value| *function.def(value) == Def::Param && cfg.home[value].is_some_and(is_summed);
    let mut needs = first_needs(control, ranks, &is_summed);
    let (mut route, mut seen) = (Route::default(), FxHashSet::default());
    let mut chosen: Vec<Value> = Vec::new();
    while let Some((block, value)) = needs.pop() {
        let Some(home) = cfg.home[value] else {
            continue;
        };
        if !control.is_telling(value) || is_lost(value) || !seen.insert((block, value)) {
            continue;
        }
        let def = function.def(value);
        if home == block && *def != Def::Param {
            route.followed.insert(value);
            def.for_operands(|operand| needs.push((block, operand)));
            if let (Def::Op(Op::Mux | Op::Zext | Op::Sext, operands), true) =
                (def, control.knowable[value])
            {
                chosen.push(operands[0]);
            }
            continue;
        }
        route.remembered.entry(block).or_default().push(value);
        match home == block {
            true => needs.extend(control.arguments(block, value)),
            false => needs.extend(cfg.entries[block].iter().map(|&(from, _)| (from, value))),
        }
    }
    add_guesses(control, &mut route, chosen);
    for &block in &cfg.order {
        guess_ends(control, &mut route, block);
    }
    Route { stepped, ..route }
}

/// What each block needs at its exits: their guards, and the values of the ranks that they lead to.
fn first_needs(
    control: &Control,
    ranks: &Ranks,
    is_summed: &dyn Fn(Block) -> bool,
) -> Vec<(Block, Value)> {
    let cfg = control.cfg;
    let mut needs = Vec::new();
    for &block in &cfg.order {
        let exits = &control.function.blocks[block].exits;
        needs.extend(exits.iter().map(|exit| (block, exit.guard)));
        let is_back = |from: Block| cfg.dominates(block, from);
        let is_walked = |from: Block| !is_back(from) || !is_summed(block);
        for value in rank_values(ranks, block) {
            needs.extend(
                control
                    .arguments(block, value)
                    .filter(|&(from, _)| is_walked(from)),
            );
            let has_it = |from: Block| is_back(from) || cfg.home[value] != Some(block);
            let entries = cfg.entries[block].iter().map(|&(from, _)| (from, value));
            needs.extend(entries.filter(|&(from, _)| is_walked(from) && has_it(from)));
        }
    }
    needs
}

/// Guesses the unknown bits from which `conditions`, which choose among knowable values, are made.
fn add_guesses(control: &Control, route: &mut Route, conditions: Vec<Value>) {
    let is_logic = |value: Value| route.followed.contains(&value) && !control.knowable[value];
    let slice = control.slice(conditions, is_logic);
    let mut bits: Vec<_> = slice
        .into_iter()
        .filter(|&value| !control.is_telling(value) && control.function.width(value) == 1)
        .collect();
    bits.sort();
    let mut counts: FxHashMap<Block, usize> = FxHashMap::default();
    for bit in bits {
        let Some(home) = control.cfg.home[bit] else {
            continue;
        };
        let count = counts.entry(home).or_default();
        if *count < MAX_GUESSES {
            *count += 1;
            route.followed.insert(bit);
            route.guessed.insert(bit);
        }
    }
}

/// Where a block ends several loops, tries the end of the innermost both ways if it is unknown, so
/// that the guards of the others keep their meaning.
fn guess_ends(control: &Control, route: &mut Route, block: Block) {
    let function = control.function;
    let mut onward = function.blocks[block]
        .exits
        .iter()
        .filter(|exit| exit.target != Target::Panic);
    let (Some(first), Some(_)) = (onward.next(), onward.nth(1)) else {
        return;
    };
    let is_logic = |value| {
        function.width(value) == 1
            && matches!(function.def(value), Def::Op(Op::And | Op::Or | Op::Not, _))
    };
    let slice = control.slice(vec![first.guard], is_logic);
    let mut bits: Vec<_> = slice
        .into_iter()
        .filter(|&bit| !is_logic(bit) && control.cfg.home[bit] == Some(block))
        .collect();
    bits.sort();
    for bit in bits
        .into_iter()
        .filter(|&bit| control.knowable[bit])
        .take(MAX_GUESSES / 2)
    {
        route.followed.insert(bit);
        route.guessed.insert(bit);
    }
}
