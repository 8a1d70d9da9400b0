//! What a pass starts from, and what it gives back.

use super::prune::prune;
use crate::analysis::{
    Access, Affine, Liveness, Loop, Loops, Ranges, add_recalls, keep_in_scope, recall_all, weaken,
};
use crate::check::{Cut, Expr, Facts, Witness};
use crate::diagnostic::Pos;
use crate::ir::{Block, Cfg, Def, Function, Mem, Op, Value, signed};
use std::sync::{Arc, OnceLock};

/// A function without its dead code, and its analyses.
///
/// A witness need not relate dead values, so removing them costs no check of its own.
pub struct Source {
    pub function: Function,
    /// Believed; they are proved again by each step that relies on them.
    pub facts: Facts,
    pub cfg: Arc<Cfg>,
    pub loops: Loops,
    pub live: Liveness,
    ranges: OnceLock<Ranges>,
    recalled_facts: OnceLock<Facts>,
}

/// The result of a pass.
#[derive(Clone)]
pub struct Step {
    pub function: Function,
    pub witness: Witness,
    /// Whether the proof needs the witness's facts, or they are only handed on to later passes.
    pub needs_facts: bool,
    /// For the report.
    pub notes: Vec<(Pos, String)>,
}

impl Step {
    pub fn new(function: Function, witness: Witness, needs_facts: bool) -> Self {
        Self {
            function,
            witness,
            needs_facts,
            notes: Vec::new(),
        }
    }

    /// Tells the report what became of an array.
    pub fn note(&mut self, mem: Mem, fate: &str) {
        let memory = &self.function.memories[mem];
        self.notes
            .push((memory.pos, format!("`{}` {fate}", memory.name)));
    }
}

impl Source {
    pub fn new(mut function: Function, mut facts: Facts) -> Self {
        prune(&mut function);
        let cfg = Cfg::new(&function);
        facts
            .ranges
            .retain(|&param, _| cfg.home.get(param).is_some_and(Option::is_some));
        facts.recalls.clear();
        keep_in_scope(&function, &cfg, &mut facts);
        Self {
            loops: Loops::new(&function, &cfg),
            live: Liveness::new(&function, &cfg),
            function,
            facts,
            cfg: Arc::new(cfg),
            ranges: OnceLock::new(),
            recalled_facts: OnceLock::new(),
        }
    }

    pub fn ranges(&self) -> &Ranges {
        let find = || Ranges::new(&self.function, &self.cfg, &self.loops, &self.facts);
        self.ranges.get_or_init(find)
    }

    /// The facts, ready for [`crate::check::Symbolic`].
    pub fn recalled_facts(&self) -> &Facts {
        self.recalled_facts.get_or_init(|| {
            let mut facts = self.facts.clone();
            add_recalls(&self.function, &self.cfg, &mut facts, &|_| Vec::new());
            facts
        })
    }

    /// The same function without the facts that can't be proved, if it has any such.
    pub fn with_proved_facts(&self) -> Option<Self> {
        let mut facts = self.recalled_facts().clone();
        recall_all(&self.cfg, &mut facts);
        let believed = facts.clone();
        weaken(&self.function, &self.cfg, &mut facts, true);
        (facts != believed).then(|| Self::new(self.function.clone(), facts))
    }

    /// A cut at which each live value equals what `now` says.
    pub fn cut(&self, before: Block, after: Block, now: impl Fn(Value) -> Expr) -> Cut {
        let live = self.live.entering(before).iter();
        Cut {
            values: live.map(|&value| (value, now(value))).collect(),
            ..Cut::new(before, after)
        }
    }

    /// The witness of a pass that keeps every block.
    pub fn witness(&self, now: impl Fn(Value) -> Expr) -> Witness {
        let blocks = self.cfg.order.iter();
        Witness {
            cuts: blocks.map(|&block| self.cut(block, block, &now)).collect(),
            facts: self.facts.clone(),
            ..Witness::default()
        }
    }

    /// The cut at `block` in a witness that [`Self::witness`] made.
    pub fn cut_in<'w>(&self, witness: &'w mut Witness, block: Block) -> &'w mut Cut {
        &mut witness.cuts[self.cfg.rank[block]]
    }

    /// Hints that each load gives what it gave, for a pass that changes the stores before them.
    pub fn same_loads(&self) -> impl Iterator<Item = (Value, Expr)> {
        let loads = self.instructions().filter(|&it| self.function.is_load(it));
        loads.map(|load| (load, Expr::Value(load)))
    }

    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.function.instructions(&self.cfg.order)
    }

    pub fn accesses(&self) -> impl Iterator<Item = Access> {
        self.function.accesses(&self.cfg.order)
    }

    /// The instructions of a loop, and of those within it.
    pub fn body(&self, around: &Loop) -> impl Iterator<Item = Value> {
        self.function.instructions(self.loops.blocks(around))
    }

    pub fn accesses_in(&self, around: &Loop) -> impl Iterator<Item = Access> {
        self.function.accesses(self.loops.blocks(around))
    }

    /// The least and the greatest address of an access.
    pub fn reach(&self, access: Access) -> (u128, u128) {
        let range = self
            .ranges()
            .at(&self.function, access.address, access.block);
        range.unsigned_bounds()
    }

    /// Whether ranges alone keep an access within its memory.
    pub fn is_in_range(&self, access: Access) -> bool {
        self.reach(access).1 < self.function.memories[access.mem].words.into()
    }

    pub fn is_inside(&self, around: &Loop, value: Value) -> bool {
        self.cfg.home[value].is_some_and(|home| self.loops.contains(around, home))
    }

    /// The exits that lead back to the header of a loop.
    pub fn latches(&self, around: &Loop) -> impl Iterator<Item = (Block, usize)> {
        let entries = self.cfg.entries[around.header].iter().copied();
        entries.filter(move |&(from, _)| self.loops.contains(around, from))
    }

    /// The exits that lead to it from outside.
    pub fn entrances(&self, around: &Loop) -> impl Iterator<Item = (Block, usize)> {
        let entries = self.cfg.entries[around.header].iter().copied();
        entries.filter(move |&(from, _)| !self.loops.contains(around, from))
    }

    /// What a parameter gets on each exit to its block, with the block that the exit leaves.
    pub fn incoming(&self, block: Block, param: Value) -> impl Iterator<Item = (Block, Value)> {
        self.function.incoming(&self.cfg, block, param)
    }

    /// The values that a loop's parameter may start with.
    pub fn starts(&self, around: &Loop, param: Value) -> impl Iterator<Item = Value> {
        let incoming = self.incoming(around.header, param);
        incoming.filter_map(move |(from, arg)| (!self.loops.contains(around, from)).then_some(arg))
    }

    /// The constant that each iteration of `around` adds to its parameter.
    pub fn step(&self, around: &Loop, param: Value) -> Option<i128> {
        let function = &self.function;
        let back = self
            .incoming(around.header, param)
            .filter(|&(from, _)| self.loops.contains(around, from));
        let mut steps = back.map(|(_, arg)| match function.def(arg) {
            Def::Op(Op::Add, parts) if parts[0] == param => function.as_const(parts[1]),
            _ => (arg == param).then_some(0),
        });
        let first = steps.next()??;
        steps
            .all(|step| step == Some(first))
            .then(|| signed(first, function.width(param)))
    }

    /// The constant that each iteration of `around` adds to `sum`, through its parameters.
    pub fn pace(&self, around: &Loop, sum: &Affine) -> Option<i128> {
        let mut total = 0i128;
        for &(term, factor) in &sum.terms {
            if self.cfg.home[term] == Some(around.header) {
                total = total.wrapping_add(self.step(around, term)?.wrapping_mul(factor as i128));
            }
        }
        Some(signed(total as u128, sum.width))
    }

    /// About how often a loop runs, if it counts from one constant to another.
    pub fn trips(&self, around: &Loop) -> Option<u128> {
        let function = &self.function;
        let mut comparisons = self
            .body(around)
            .filter_map(|v| match function.def(v) {
                Def::Op(Op::LtU | Op::LtS | Op::Eq, parts) => {
                    Some([(parts[0], parts[1]), (parts[1], parts[0])])
                }
                _ => None,
            })
            .flatten();
        comparisons.find_map(|(counted, bound)| {
            let (counter, _) = function.base_and_offset(counted);
            let (step, _) = self.step(around, counter).zip(function.as_const(bound))?;
            function.as_const(self.starts(around, counter).next()?)?;
            let &(_, span) = self.facts.ranges.get(&counter)?;
            Some(span.checked_div(step.unsigned_abs())? + 1)
        })
    }

    /// Whether the loop is one block whose first exit, and no other, leads back to it.
    pub fn is_one_block(&self, around: &Loop) -> bool {
        self.latches(around).eq([(around.header, 0)])
    }

    pub fn one_block_loops(&self) -> impl Iterator<Item = &Loop> {
        self.loops.all().filter(|it| self.is_one_block(it))
    }

    /// Whether `value` needs a divider.
    pub fn divides(&self, value: Value) -> bool {
        match self.function.def(value) {
            Def::Op(Op::Div | Op::Rem, parts) => self.function.as_const(parts[1]).is_none(),
            _ => false,
        }
    }
}
