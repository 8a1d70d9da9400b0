//! Copies blocks. Rotating, flattening and unrolling differ only in which copies they ask for.

use super::ssa::{self, Versions};
use super::{Source, Step};
use crate::check::{Cut, Expr, Facts, Witness};
use crate::ir::{Block, Cfg, Def, ENTRY, Function, LoopInfo, Target, Value};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::hash::Hash;

/// The most instructions that one pass adds; beyond that, it does nothing.
const MOST_COPIED: usize = 50_000;

/// Makes one copy of a block for each context in which it is reached, if that changes anything.
///
/// `next` is given a block, its context, the number of an exit and that exit's target, and says in
/// which context the target is reached. The entry has the default one.
pub fn copy<C: Clone + Default + Eq + Hash>(
    source: &Source,
    next: impl FnMut(Block, &C, usize, Block) -> C,
) -> Option<Step> {
    let plan = Plan::explore(&source.function, next)?;
    let mut copier = Copier {
        source,
        plan,
        function: source.function.clone(),
        assigned: Versions::default(),
        entering: Versions::default(),
    };
    copier.duplicate();
    copier.connect();
    Some(copier.finish())
}

/// The copies to make. A block's first copy is the block itself.
struct Plan {
    /// The block that each is a copy of.
    original: IndexVec<Block, Block>,
    /// How many copies each old block has.
    copies: IndexVec<Block, u32>,
    /// A copy, one of its exits, and the copy that this leads to.
    targets: Vec<(Block, usize, Block)>,
}

impl Plan {
    fn explore<C: Clone + Default + Eq + Hash>(
        old: &Function,
        mut next: impl FnMut(Block, &C, usize, Block) -> C,
    ) -> Option<Self> {
        let mut plan = Self {
            original: old.blocks.indices().collect(),
            copies: index_vec![0; old.blocks.len()],
            targets: Vec::new(),
        };
        let mut known: FxHashMap<(Block, C), Block> = FxHashMap::default();
        let mut queue = VecDeque::from([(ENTRY, C::default())]);
        let mut room = MOST_COPIED;
        while let Some((copy, context)) = queue.pop_front() {
            let block = plan.original[copy];
            if copy != block {
                room = room.checked_sub(1 + old.blocks[block].body.len())?;
            }
            for (index, exit) in old.blocks[block].exits.iter().enumerate() {
                let Target::Block(to) = exit.target else {
                    continue;
                };
                let context = next(block, &context, index, to);
                let target = *known.entry((to, context.clone())).or_insert_with(|| {
                    let fresh = plan.add_copy(to);
                    queue.push_back((fresh, context));
                    fresh
                });
                plan.targets.push((copy, index, target));
            }
        }
        (plan.original.len() > old.blocks.len()).then_some(plan)
    }

    fn add_copy(&mut self, block: Block) -> Block {
        self.copies[block] += 1;
        match self.copies[block] {
            1 => block,
            _ => self.original.push(block),
        }
    }
}

struct Copier<'a> {
    source: &'a Source,
    plan: Plan,
    function: Function,
    /// The version of an old value that a copy defines, and the one that reaches it from elsewhere.
    assigned: Versions<Value>,
    entering: Versions<Value>,
}

impl Copier<'_> {
    /// Adds the copies, with values of their own but the original's operands.
    fn duplicate(&mut self) {
        let (function, plan) = (&mut self.function, &self.plan);
        for (copy, &block) in plan.original.iter_enumerated() {
            if plan.copies[block] < 2 {
                continue;
            }
            let mut data = function.blocks[block].clone();
            for value in data.params.iter_mut().chain(&mut data.body) {
                let old = *value;
                if copy != block {
                    *value = function.values.push(function.values[old].clone());
                }
                self.assigned.insert((copy, old), *value);
            }
            if copy != block {
                function.blocks.push(data);
            }
        }
        for &(copy, index, target) in &plan.targets {
            function.blocks[copy].exits[index].target = Target::Block(target);
        }
    }

    /// Makes every use of a copied value a use of the version that reaches it.
    fn connect(&mut self) {
        let (source, plan, cfg) = (self.source, &self.plan, Cfg::new(&self.function));
        let live = |copy: Block| {
            let block = plan.original[copy];
            let is_copied = |home: Block| home != block && plan.copies[home] > 1;
            let mut live = source.live.entering(block).to_vec();
            live.retain(|&value| source.cfg.home[value].is_some_and(is_copied));
            live
        };
        self.entering = ssa::construct(&mut self.function, &cfg, &live, &self.assigned);
        let Function { blocks, values, .. } = &mut self.function;
        for &copy in &cfg.order {
            let version = |value| version(&self.assigned, &self.entering, copy, value);
            for &value in &blocks[copy].body {
                values[value].def.map_operands(version);
            }
            let old_exits = &source.function.blocks[plan.original[copy]].exits;
            for (exit, old) in blocks[copy].exits.iter_mut().zip(old_exits) {
                exit.guard = version(exit.guard);
                for arg in &mut exit.args[..old.args.len()] {
                    *arg = version(*arg);
                }
            }
        }
    }

    fn finish(mut self) -> Step {
        let cfg = Cfg::new(&self.function);
        for &copy in &cfg.order {
            self.function.blocks[copy].header = self.header(&cfg, copy);
        }
        let witness = Witness {
            cuts: cfg.order.iter().map(|&copy| self.cut(copy)).collect(),
            facts: self.facts(&cfg),
            ..Witness::default()
        };
        Step::new(self.function, witness, false)
    }

    /// A copy that is led back to heads the innermost old loop that such an exit was within.
    fn header(&self, cfg: &Cfg, copy: Block) -> Option<LoopInfo> {
        let (source, original) = (self.source, &self.plan.original);
        let entries = cfg.entries[copy].iter().map(|&(from, _)| from);
        let around = entries
            .filter(|&from| cfg.rank[from] >= cfg.rank[copy])
            .filter_map(|from| source.loops.around_both(original[from], original[copy]))
            .max_by_key(|around| around.depth)?;
        source.function.blocks[around.header].header
    }

    fn cut(&self, copy: Block) -> Cut {
        let now = |value| Expr::Value(version(&self.assigned, &self.entering, copy, value));
        self.source.cut(self.plan.original[copy], copy, now)
    }

    /// Each new parameter has the range that its old value had there.
    fn facts(&self, cfg: &Cfg) -> Facts {
        let (source, mut ranges) = (self.source, self.source.facts.ranges.clone());
        for (&(copy, value), &version) in self.assigned.iter().chain(&self.entering) {
            if cfg.home[version] == Some(copy) && *self.function.def(version) == Def::Param {
                let range = source
                    .ranges()
                    .at(&source.function, value, self.plan.original[copy]);
                ranges.extend(range.claim().map(|claim| (version, claim)));
            }
        }
        Facts {
            ranges,
            ..Facts::default()
        }
    }
}

fn version(own: &Versions<Value>, entering: &Versions<Value>, copy: Block, value: Value) -> Value {
    let known = own
        .get(&(copy, value))
        .or_else(|| entering.get(&(copy, value)));
    known.copied().unwrap_or(value)
}
