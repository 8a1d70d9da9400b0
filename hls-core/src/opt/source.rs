//! What a pass starts from, and what it gives back.

use crate::analysis::{Affine, Liveness, Loop, Loops, Ranges, keep_in_scope};
use crate::check::{Cut, Expr, Facts, Witness};
use crate::ir::{Block, BlockData, Cfg, Def, Function, Op, Target, Value, signed};
use index_vec::{IndexVec, index_vec};
use std::cell::OnceCell;
use std::rc::Rc;

/// A function without its dead code, and its analyses.
///
/// A witness need not relate dead values, so removing them costs no check of its own.
pub struct Source {
    pub function: Function,
    /// Believed; they are proved again by each step that relies on them.
    pub facts: Facts,
    pub cfg: Rc<Cfg>,
    pub loops: Loops,
    pub live: Liveness,
    ranges: OnceCell<Ranges>,
}

/// The result of a pass.
pub struct Step {
    pub function: Function,
    pub witness: Witness,
    /// Whether the proof needs the witness's facts, or they are only handed on to later passes.
    pub needs_facts: bool,
    /// For the report.
    pub notes: Vec<(crate::diagnostic::Pos, String)>,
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
            cfg: Rc::new(cfg),
            ranges: OnceCell::new(),
        }
    }

    pub fn ranges(&self) -> &Ranges {
        let find = || Ranges::new(&self.function, &self.cfg, &self.loops, &self.facts);
        self.ranges.get_or_init(find)
    }

    /// The facts, ready for [`crate::check::Symbolic`].
    pub fn recalled_facts(&self) -> Facts {
        let mut facts = self.facts.clone();
        crate::analysis::add_recalls(&self.function, &self.cfg, &mut facts, &|_| Vec::new());
        facts
    }

    /// The same function without the facts that can't be proved, if it has any such.
    pub fn with_proved_facts(&self) -> Option<Self> {
        let mut facts = self.recalled_facts();
        crate::analysis::recall_all(&self.cfg, &mut facts);
        let believed = facts.clone();
        crate::analysis::weaken(&self.function, &self.cfg, &mut facts, true);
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

    /// Hints that each load gives what it gave, for a pass that changes the stores before them.
    pub fn same_loads(&self) -> impl Iterator<Item = (Value, Expr)> {
        let is_load = |value: &Value| matches!(self.function.def(*value), Def::Load { .. });
        let loads = self.body(&self.cfg.order).filter(is_load);
        loads.map(|load| (load, Expr::Value(load)))
    }

    /// What each exit to `block` gives its parameter `param`, with the block that it leaves.
    pub fn incoming(&self, block: Block, param: Value) -> impl Iterator<Item = (Block, Value)> {
        let blocks = &self.function.blocks;
        let index = blocks[block]
            .params
            .iter()
            .position(|&other| other == param);
        let entries = self.cfg.entries[block].iter();
        entries.filter_map(move |&(from, exit)| Some((from, blocks[from].exits[exit].args[index?])))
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
            .body(self.loops.blocks(around))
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
            let mut starts = self
                .incoming(around.header, counter)
                .filter(|&(from, _)| !self.loops.contains(around, from));
            function.as_const(starts.next()?.1)?;
            let &(_, span) = self.facts.ranges.get(&counter)?;
            Some(span.checked_div(step.unsigned_abs())? + 1)
        })
    }

    /// Whether the loop is one block whose first exit, and no other, leads back to it.
    pub fn is_one_block(&self, around: &Loop) -> bool {
        let mut back = self.cfg.entries[around.header]
            .iter()
            .filter(|(from, _)| self.loops.contains(around, *from));
        back.next() == Some(&(around.header, 0)) && back.next().is_none()
    }

    /// Whether `value` needs a divider.
    pub fn divides(&self, value: Value) -> bool {
        matches!(self.function.def(value), Def::Op(Op::Div | Op::Rem, parts) if self.function.as_const(parts[1]).is_none())
    }

    /// The instructions of these blocks.
    pub fn body<'a>(&'a self, blocks: &'a [Block]) -> impl Iterator<Item = Value> + 'a {
        blocks
            .iter()
            .flat_map(|&block| self.function.blocks[block].body.iter().copied())
    }
}

/// Removes the blocks that are not reached, and the values that no effect or exit needs.
fn prune(function: &mut Function) {
    let cfg = Cfg::new(function);
    let needed = needed_values(function, &cfg);
    let kept: IndexVec<Block, Vec<bool>> = (function.blocks.iter())
        .map(|data| data.params.iter().map(|&param| needed[param]).collect())
        .collect();
    for (block, data) in function.blocks.iter_mut_enumerated() {
        if !cfg.reaches(block) {
            *data = BlockData::default();
        }
        data.params.retain(|&param| needed[param]);
        data.body.retain(|&value| needed[value]);
        for exit in &mut data.exits {
            if let Target::Block(next) = exit.target {
                let mut keep = kept[next].iter();
                exit.args.retain(|_| keep.next() == Some(&true));
            }
        }
    }
}

fn needed_values(function: &Function, cfg: &Cfg) -> IndexVec<Value, bool> {
    let mut stack = Vec::new();
    let mut position: IndexVec<Value, usize> = index_vec![0; function.values.len()];
    for &block in &cfg.order {
        let data = &function.blocks[block];
        for (index, &param) in data.params.iter().enumerate() {
            position[param] = index;
        }
        stack.extend(
            data.body
                .iter()
                .filter(|&&value| match function.def(value) {
                    Def::Load { mem, .. } => function.memories[*mem].is_stream(),
                    _ => function.width(value) == 0,
                }),
        );
        for exit in &data.exits {
            stack.push(exit.guard);
            if !matches!(exit.target, Target::Block(_)) {
                stack.extend(&exit.args);
            }
        }
    }
    let mut needed: IndexVec<Value, bool> = index_vec![false; function.values.len()];
    while let Some(value) = stack.pop() {
        if std::mem::replace(&mut needed[value], true) {
            continue;
        }
        function
            .def(value)
            .for_operands(|operand| stack.push(operand));
        if let (Def::Param, Some(home)) = (function.def(value), cfg.home[value]) {
            for &(from, exit) in &cfg.entries[home] {
                stack.push(function.blocks[from].exits[exit].args[position[value]]);
            }
        }
    }
    needed
}
