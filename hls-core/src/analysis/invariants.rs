//! Proposes facts beyond ranges, and keeps those that can be proved.

use super::{Loops, Ranges};
use crate::check::{Claim, Expr, Facts};
use crate::ir::{Block, Cfg, Def, Function, Op, Value, mask};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

/// How many values are followed in the search for what bears on a block.
const CONE: usize = 96;

/// How many of the nearest blocks that speak of a value are recalled.
const NEAREST: usize = 6;

/// The most orders that are proposed for one loop.
const MOST_PAIRS: usize = 24;

/// Drops the facts that speak of a value which their block does not have.
pub fn keep_in_scope(function: &Function, cfg: &Cfg, facts: &mut Facts) {
    for (&block, holds) in &mut facts.holds {
        let mut in_scope = |part: &Expr| match *part {
            Expr::Value(value) => cfg.available(function, value, block),
            _ => true,
        };
        holds.retain(|fact| fact.all(&mut in_scope));
    }
}

/// Drops claims until the rest are proved together. Without `ranges_too`, ranges are taken on trust.
pub fn weaken(function: &Function, cfg: &Cfg, facts: &mut Facts, ranges_too: bool) {
    loop {
        let failures = facts.unproved(function, cfg, ranges_too);
        if failures.is_empty() {
            return;
        }
        (facts.ranges).retain(|&param, _| !failures.contains(&Claim::Range(param)));
        for (&block, holds) in &mut facts.holds {
            let mut claims = (0..).map(|index| Claim::Holds(block, index));
            holds.retain(|_| claims.next().is_some_and(|it| !failures.contains(&it)));
        }
    }
}

/// Adds the proved orders, such as `k < j`, between loop counters and what bounds them.
pub fn add_orders(
    function: &Function,
    cfg: &Cfg,
    loops: &Loops,
    ranges: &Ranges,
    facts: &mut Facts,
) {
    let mut orders = Vec::new();
    for around in loops.all() {
        let header = around.header;
        let known = facts.holds.entry(header).or_default();
        for (a, b) in related_pairs(function, cfg, loops.blocks(around)) {
            let bounds = |value: Value| ranges.at(function, value, header).unsigned_bounds();
            let is_index = |value: Value| bounds(value).1 < mask(function.width(value).min(31));
            if !is_index(a)
                || !is_index(b)
                || bounds(a).1 < bounds(b).0
                || bounds(b).1 <= bounds(a).0
            {
                continue;
            }
            let width = function.width(a).max(function.width(b));
            let [a, b] = [a, b].map(|value| Expr::resized(function, value, width));
            let strict = a.clone().less_than(b.clone());
            let loose = !b.less_than(a);
            if !known.contains(&strict) && !known.contains(&loose) {
                known.extend([strict.clone(), loose.clone()]);
                orders.push((header, strict, loose));
            }
        }
    }
    add_recalls(function, cfg, facts, &|_| Vec::new());
    if orders.is_empty() {
        return;
    }
    weaken(function, cfg, facts, false);
    for (header, strict, loose) in orders {
        let known = facts.holds.entry(header).or_default();
        if known.contains(&strict) {
            known.retain(|fact| *fact != loose);
        }
    }
}

/// Pairs, in both orders, of a loop's parameter and a value that it starts from or is compared with.
fn related_pairs(function: &Function, cfg: &Cfg, blocks: &[Block]) -> Vec<(Value, Value)> {
    let header = blocks[0];
    let params = &function.blocks[header].params;
    let args_of = |&(from, exit): &(Block, usize)| &function.blocks[from].exits[exit].args[..];
    let ways: Vec<&[Value]> = cfg.entries[header].iter().map(args_of).collect();
    let mut pairs = Vec::new();
    for args in &ways {
        pairs.extend(handed_pairs(function, params, args));
    }
    if let [_, back] = ways[..] {
        pairs.extend(trailing_pairs(function, params, back));
    }
    let base = |value: Value| function.base_and_offset(value).0;
    // A rotated loop compares what its parameters are about to be.
    let becomes = |value: Value| {
        let is_it = |&arg: &Value| {
            base(arg) == base(value) || *function.def(arg) == Def::Op(Op::Slice(0), vec![value])
        };
        ways.iter()
            .find_map(|args| Some(params[args.iter().position(is_it)?]))
    };
    for value in function.instructions(blocks) {
        if let Def::Op(Op::LtU | Op::LtS | Op::Eq, operands) = function.def(value) {
            pairs.push((base(operands[0]), base(operands[1])));
            pairs.extend(becomes(operands[0]).zip(becomes(operands[1])));
        }
    }
    let usable = |value: Value| {
        function.as_const(value).is_none()
            && function.width(value) > 1
            && cfg.available(function, value, header)
    };
    let own = |value: Value| cfg.home[value] == Some(header);
    pairs.retain(|&(a, b)| a != b && usable(a) && usable(b) && (own(a) || own(b)));
    pairs.extend(pairs.clone().into_iter().map(|(a, b)| (b, a)));
    pairs.sort();
    pairs.dedup();
    pairs.truncate(MOST_PAIRS);
    pairs
}

/// Each parameter with what its argument is an offset from, and with others that share that.
fn handed_pairs(function: &Function, params: &[Value], args: &[Value]) -> Vec<(Value, Value)> {
    let base = |&arg: &Value| function.base_and_offset(arg).0;
    let mut pairs: Vec<_> = params.iter().copied().zip(args.iter().map(base)).collect();
    let mut sharers: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    for &(param, base) in &pairs {
        sharers.entry(base).or_default().push(param);
    }
    for (&param, arg) in params.iter().zip(args) {
        if function.as_const(*arg).is_none() {
            pairs.extend(
                sharers[&base(arg)]
                    .iter()
                    .take(3)
                    .map(|&other| (param, other)),
            );
        }
    }
    pairs
}

/// An index that only sometimes advances, such as the end of an output, may trail a counter.
fn trailing_pairs(function: &Function, params: &[Value], back: &[Value]) -> Vec<(Value, Value)> {
    let counts = |&(&param, &arg): &(&Value, &Value)| function.base_and_offset(arg).0 == param;
    let (counters, mut others): (Vec<_>, Vec<_>) = params.iter().zip(back).partition(counts);
    others.retain(|&(&param, _)| function.width(param) == 64);
    let pair = |&(&other, _): &(&Value, _)| Some((other, *counters.first()?.0));
    others.iter().take(2).filter_map(pair).collect()
}

/// Tells each block which of its dominators know something about the values that it uses.
///
/// `also` gives further values that a proof about a block will need.
pub fn add_recalls(
    function: &Function,
    cfg: &Cfg,
    facts: &mut Facts,
    also: &dyn Fn(Block) -> Vec<Value>,
) {
    let mut speakers: IndexVec<Value, Vec<Block>> = index_vec![Vec::new(); function.values.len()];
    let mut topics: IndexVec<Block, Vec<Value>> = index_vec![Vec::new(); function.blocks.len()];
    let mut seen_for: IndexVec<Value, Option<Block>> = index_vec![None; function.values.len()];
    facts.recalls.clear();
    for &block in &cfg.order {
        let own = subjects(function, cfg, facts, block);
        let mut queue = [own.clone(), also(block)].concat();
        for next in function.blocks[block].successors() {
            mentioned(facts.holding(next), &mut queue);
        }
        function.for_uses(block, |value| queue.push(value));
        queue.retain(|&value| cfg.home[value] != Some(block) || *function.def(value) == Def::Param);
        let mut recalled = Vec::new();
        let limit = queue.len() + CONE;
        let mut next = 0;
        while let Some(&value) = queue.get(next).filter(|_| next < limit) {
            next += 1;
            if function.as_const(value).is_some() || seen_for[value].replace(block) == Some(block) {
                continue;
            }
            if let Def::Op(_, operands) = function.def(value) {
                queue.extend(operands);
            }
            let all = &speakers[value];
            let dominates = |above: &&Block| cfg.dominates(**above, block);
            let nearest = all
                .iter()
                .rev()
                .take(4 * NEAREST)
                .filter(dominates)
                .take(NEAREST);
            // The first to speak of a value is usually the test that bounds it.
            for &above in nearest.chain(all.iter().take(2).filter(dominates)) {
                if !recalled.contains(&above) {
                    recalled.push(above);
                    queue.extend(&topics[above]);
                }
            }
        }
        if !recalled.is_empty() {
            recalled.sort_by_key(|&above| cfg.rank[above]);
            facts.recalls.insert(block, recalled);
        }
        own.iter().for_each(|&value| speakers[value].push(block));
        topics[block] = own;
    }
}

/// Adds each block's nearest dominators, whatever they speak of.
pub fn recall_all(cfg: &Cfg, facts: &mut Facts) {
    for &block in &cfg.order {
        let recalled = facts.recalls.entry(block).or_default();
        recalled.extend(
            std::iter::successors(cfg.parent[block], |&above| cfg.parent[above]).take(8 * NEAREST),
        );
        recalled.sort_by_key(|&above| cfg.rank[above]);
        recalled.dedup();
    }
}

/// The values that the facts of a block, and the conditions for entering it, are about.
fn subjects(function: &Function, cfg: &Cfg, facts: &Facts, block: Block) -> Vec<Value> {
    let mut values = Vec::new();
    if let Some((from, index)) = cfg.sole_entry(block) {
        values.extend(
            function.blocks[from].exits[..=index]
                .iter()
                .map(|exit| exit.guard),
        );
    }
    let (mut next, limit) = (0, 32 + 4 * values.len());
    while let Some(&value) = values.get(next) {
        next += 1;
        match function.def(value) {
            Def::Op(op, operands) if values.len() < limit => {
                let through = matches!(
                    op,
                    Op::Add | Op::Sub | Op::Not | Op::Zext | Op::Sext | Op::Slice(_)
                );
                if through || function.width(value) == 1 {
                    values.extend(operands);
                }
            }
            _ => {}
        }
    }
    mentioned(facts.holding(block), &mut values);
    values.retain(|&value| function.as_const(value).is_none());
    values.sort();
    values.dedup();
    values
}

fn mentioned(facts: &[Expr], values: &mut Vec<Value>) {
    for fact in facts {
        fact.for_values(&mut |value| values.push(value));
    }
}
