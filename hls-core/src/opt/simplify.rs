//! Folds constants, shares equal values, and removes the checks and branches that can't be taken.

use super::oracle::Oracle;
use super::words::Words;
use super::{Edit, Source, Step};
use crate::analysis::add_orders;
use crate::check::{Expr, Facts, Witness};
use crate::ir::{Block, Def, ENTRY, Exit, Op, PANIC_WIDTH, Target, Value};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

/// Uses the facts that there are.
pub fn simplify(source: &Source) -> Option<Step> {
    run(source, false)
}

/// Also finds how counters are ordered, and asks the prover about the checks that remain.
pub fn simplify_deeply(source: &Source) -> Option<Step> {
    run(source, true)
}

/// Only folds and shares the wiring that a template has left.
pub fn tidy(source: &Source) -> Option<Step> {
    let mut edit = Edit::new(source, None);
    edit.rewrite(|edit, value, def| match def {
        Def::Op(..) => {
            edit.simplify(value, def.clone());
            Some(value)
        }
        _ => None,
    });
    Some(edit.finish())
}

fn run(source: &Source, deeply: bool) -> Option<Step> {
    let function = &source.function;
    let ranges = source.ranges();
    let mut facts = Facts {
        ranges: ranges.claims(function),
        ..source.facts.clone()
    };
    let mut feasible: IndexVec<Block, Vec<bool>> = (function.blocks.iter_enumerated())
        .map(|(block, data)| {
            (0..data.exits.len())
                .map(|exit| ranges.takes(block, exit))
                .collect()
        })
        .collect();
    let mut decided = FxHashMap::default();
    if deeply {
        add_orders(function, &source.cfg, &source.loops, ranges, &mut facts);
        decided = refute_checks(source, &facts, &mut feasible);
    }
    let mut simplifier = Simplifier {
        edit: Edit::new(source, Some(ranges)),
        feasible,
        decided,
        entered: index_vec![false; function.blocks.len()],
    };
    simplifier.entered[ENTRY] = true;
    simplifier.redundant_params();
    let mut paths = Vec::new();
    // With some exits gone, a block may be entered only from one that came later.
    let mut left = source.loops.order.clone();
    while left.iter().any(|&block| simplifier.entered[block]) {
        left.retain(|&block| {
            let entered = simplifier.entered[block];
            paths.extend(entered.then(|| simplifier.chain(block)));
            !entered
        });
    }
    Some(simplifier.finish(paths, facts))
}

/// Marks the checks that can't fail, and gives the comparisons that this decides.
fn refute_checks(
    source: &Source,
    facts: &Facts,
    feasible: &mut IndexVec<Block, Vec<bool>>,
) -> FxHashMap<Value, u128> {
    let mut decided = FxHashMap::default();
    let mut oracle = Oracle::with_facts(source, facts);
    let always = oracle.terms.truth(true);
    for &block in &source.cfg.order {
        let exits = source.function.blocks[block].exits.iter().enumerate();
        let checks =
            exits.filter(|&(index, exit)| exit.target == Target::Panic && feasible[block][index]);
        let checks: Vec<usize> = checks.map(|(index, _)| index).collect();
        if checks.is_empty() || feasible[block].iter().filter(|&&f| f).count() == checks.len() {
            continue;
        }
        for index in checks {
            if !oracle.at(block).excludes(always, index) {
                continue;
            }
            feasible[block][index] = false;
            // In a hyperblock the comparison is also part of later guards.
            if let Some((test, passing)) =
                tested(source, source.function.blocks[block].exits[index].guard)
            {
                let (term, bit) = (oracle.value(test), oracle.terms.constant(passing, 1));
                if source.cfg.home[test] == Some(block)
                    && oracle.compares(&[], Op::Eq, term, bit, true)
                {
                    decided.insert(test, passing);
                }
            }
        }
    }
    decided
}

/// The latest comparison in the guard of a check, and its result when the check passes.
fn tested(source: &Source, guard: Value) -> Option<(Value, u128)> {
    match source.function.def(guard) {
        Def::Op(Op::Not, parts) => {
            tested(source, parts[0]).map(|(test, passing)| (test, passing ^ 1))
        }
        Def::Op(Op::And, parts) => tested(
            source,
            *parts.iter().max_by_key(|&&part| source.cfg.age[part])?,
        ),
        Def::Op(Op::Eq | Op::LtU | Op::LtS, _) => Some((guard, 0)),
        _ => None,
    }
}

struct Simplifier<'a> {
    edit: Edit<'a>,
    feasible: IndexVec<Block, Vec<bool>>,
    decided: FxHashMap<Value, u128>,
    /// The blocks that an exit which was kept leads to.
    entered: IndexVec<Block, bool>,
}

impl<'a> Simplifier<'a> {
    fn entries(&self, block: Block) -> Vec<&'a Exit> {
        let source = self.edit.source;
        let entries = source.cfg.entries[block].iter();
        let entries = entries.filter(|&&(from, exit)| self.feasible[from][exit]);
        entries
            .map(|&(from, exit)| &source.function.blocks[from].exits[exit])
            .collect()
    }

    fn redundant_params(&mut self) {
        let order = &self.edit.source.cfg.order;
        while order
            .iter()
            .fold(false, |any, &block| self.drop_params(block) | any)
        {}
    }

    /// Replaces the parameters that are constant, always one value, or always like another.
    fn drop_params(&mut self, block: Block) -> bool {
        let params = &self.edit.source.function.blocks[block].params;
        if params.is_empty() {
            return false;
        }
        let entries = self.entries(block);
        let edit = &mut self.edit;
        edit.block = block;
        let mut seen: FxHashMap<(Vec<_>, u32), Value> = FxHashMap::default();
        let mut changed = false;
        for (index, &param) in params.iter().enumerate() {
            if edit.now(param) != param || entries.is_empty() {
                continue;
            }
            let args = entries.iter().map(|exit| edit.now(exit.args[index]));
            let steps: Vec<(Option<Value>, u128)> =
                args.map(|arg| step(edit, param, arg)).collect();
            let mut others = steps.iter().filter(|&&step| step != (None, 0));
            let only = others
                .next()
                .filter(|first| others.all(|other| other == *first));
            let constant = edit.range(param).as_const();
            let constant = constant.map(|bits| edit.constant(bits, edit.width(param)));
            // What only the parameter's range says could not be proved without it.
            let says_as_much = |&value: &Value| {
                entries.len() == 1 || edit.range(param).contains(edit.range(value))
            };
            let same = constant.or(only.and_then(|&(value, _)| value).filter(says_as_much));
            let same =
                same.unwrap_or_else(|| *seen.entry((steps, edit.width(param))).or_insert(param));
            changed |= same != param;
            edit.replace(param, same);
        }
        changed
    }

    /// Builds one block from `head` and the blocks that always follow it, and gives them all.
    fn chain(&mut self, head: Block) -> Vec<Block> {
        let source = self.edit.source;
        let mut words = Words::default();
        let mut path = vec![head];
        let mut block = head;
        let exits = loop {
            if !source.cfg.is_header(block) {
                self.drop_params(block);
            }
            self.edit.block = block;
            for &value in &source.function.blocks[block].body {
                self.instruction(value, &mut words);
            }
            let exits = self.exits(block);
            match exits[..] {
                [
                    Exit {
                        target: Target::Block(next),
                        ..
                    },
                ] if self.entries(next).len() == 1 => block = next,
                _ => break exits,
            }
            self.drop_params(block);
            path.push(block);
        };
        words.finish(&mut self.edit);
        for exit in &exits {
            if let Target::Block(next) = exit.target {
                self.entered[next] = true;
            }
        }
        let data = &mut self.edit.function.blocks[head];
        (data.body, data.exits) = (std::mem::take(&mut self.edit.body), exits);
        path
    }

    fn instruction(&mut self, value: Value, words: &mut Words) {
        let edit = &mut self.edit;
        let def = edit.open(value);
        let width = edit.width(value);
        let on_stream = def
            .access()
            .is_some_and(|(mem, ..)| edit.function.memories[mem].is_stream());
        let is_pure = width > 0 && !on_stream;
        let by_range = is_pure.then(|| edit.range(value).as_const()).flatten();
        match by_range.or(self.decided.get(&value).copied()) {
            Some(bits) => {
                let constant = edit.constant(bits, width);
                edit.replace(value, constant);
            }
            None if def.access().is_some() => words.access(edit, value, def),
            None => edit.simplify(value, def),
        }
    }

    fn exits(&mut self, block: Block) -> Vec<Exit> {
        let all = &self.edit.source.function.blocks[block].exits;
        let mut exits: Vec<Exit> = Vec::new();
        let mut open = true;
        for (exit, feasible) in all.iter().zip(&mut self.feasible[block]) {
            let exit = self.edit.exit(exit);
            let guard = self.edit.constant_of(exit.guard);
            *feasible &= open && guard != Some(0);
            open &= guard != Some(1);
            exits.extend(feasible.then_some(exit));
        }
        if exits.is_empty() {
            // Nothing reaches this block, whose conditions contradict each other.
            let number = self.edit.constant(0, PANIC_WIDTH);
            exits.push(Exit {
                target: Target::Panic,
                args: vec![number],
                ..all[0]
            });
        }
        exits.last_mut().expect("not empty").guard = self.edit.truth(true);
        exits
    }

    fn finish(self, paths: Vec<Vec<Block>>, mut facts: Facts) -> Step {
        let mut edit = self.edit;
        let source = edit.source;
        let mut cuts = Vec::new();
        for path in paths {
            let head = path[0];
            let mut exits = std::mem::take(&mut edit.function.blocks[head].exits);
            for exit in &mut exits {
                if let Target::Block(next) = exit.target {
                    let mut params = source.function.blocks[next].params.iter();
                    exit.args
                        .retain(|_| params.next().is_some_and(|&p| edit.now(p) == p));
                }
            }
            let mut params = source.function.blocks[head].params.clone();
            params.retain(|&param| edit.now(param) == param);
            let data = &mut edit.function.blocks[head];
            (data.params, data.exits) = (params, exits);
            let mut cut = source.cut(head, head, |value| Expr::Value(edit.now(value)));
            cut.before_path = path;
            cuts.push(cut);
        }
        pool_ranges(&edit, &mut facts);
        let witness = Witness {
            cuts,
            hints: edit.hints(),
            facts,
            ..Witness::default()
        };
        edit.finish_with(witness, true)
    }
}

/// Of parameters that were found to be alike, the one that stays gets the tightest range.
fn pool_ranges(edit: &Edit<'_>, facts: &mut Facts) {
    let homes = &edit.source.cfg.home;
    let mut gone: Vec<_> = (facts
        .ranges
        .extract_if(|&param, _| edit.now(param) != param))
    .collect();
    gone.sort_unstable();
    for (param, range) in gone {
        let twin = edit.now(param);
        if *edit.function.def(twin) == Def::Param && homes[twin] == homes[param] {
            let own = facts.ranges.entry(twin).or_insert(range);
            *own = std::cmp::min_by_key(*own, range, |&(_, span)| span);
        }
    }
}

/// What an exit gives `param`: itself plus a constant, or some other value.
fn step(edit: &Edit<'_>, param: Value, arg: Value) -> (Option<Value>, u128) {
    match edit.function.def(arg) {
        _ if arg == param => (None, 0),
        Def::Op(Op::Add, operands) if edit.now(operands[0]) == param => edit
            .constant_of(operands[1])
            .map_or((Some(arg), 0), |bits| (None, bits)),
        _ => (Some(arg), 0),
    }
}
