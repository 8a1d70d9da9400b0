//! Builds the blocks of a function anew, folding and sharing operations on the way.

use super::{Source, Step};
use crate::analysis::{Affine, Interval, Ranges};
use crate::check::lemmas::Emit;
use crate::check::{Expr, Witness};
use crate::diagnostic::Pos;
use crate::ir::{Block, BlockData, Def, ENTRY, Exit, Function, Op, Target, Value};
use rustc_hash::FxHashMap;

/// A copy of the source's function, in which a value keeps its number unless it is replaced.
pub struct Edit<'a> {
    pub source: &'a Source,
    pub function: Function,
    /// Valid only while instructions stay under the conditions of their blocks.
    pub ranges: Option<Ranges>,
    /// The source's block that new instructions count as part of.
    pub block: Block,
    /// The place that new instructions get.
    pub pos: Pos,
    /// The instructions of the block that is being built.
    pub body: Vec<Value>,
    replaced: FxHashMap<Value, Value>,
    shared: FxHashMap<(Def, u32), (Value, Block)>,
    /// The blocks that were put on the exits of each of the source's.
    added: FxHashMap<Block, Vec<Block>>,
}

impl<'a> Edit<'a> {
    pub fn new(source: &'a Source, ranges: Option<&Ranges>) -> Self {
        Self {
            source,
            function: source.function.clone(),
            ranges: ranges.cloned(),
            block: ENTRY,
            pos: source.function.pos,
            body: Vec::new(),
            replaced: FxHashMap::default(),
            shared: FxHashMap::default(),
            added: FxHashMap::default(),
        }
    }

    /// Goes through every instruction. `rewrite` gives its replacement, or `None` to keep it.
    ///
    /// It is handed the definition with the operands already replaced. Gives whether any was.
    pub fn rewrite(
        &mut self,
        mut rewrite: impl FnMut(&mut Self, Value, &Def) -> Option<Value>,
    ) -> bool {
        let mut changed = false;
        for &block in &self.source.cfg.order {
            self.block = block;
            for &value in &self.source.function.blocks[block].body {
                let def = self.open(value);
                match rewrite(self, value, &def) {
                    Some(new) => {
                        changed = true;
                        self.replace(value, new);
                    }
                    None => self.keep(value, def),
                }
            }
            self.close(block);
        }
        changed
    }

    /// Appends the present block's instructions, and closes it.
    pub fn copy_block(&mut self) {
        for &value in &self.source.function.blocks[self.block].body {
            let def = self.open(value);
            self.keep(value, def);
        }
        self.close(self.block);
    }

    /// A further parameter, for which every exit to `block` still needs an argument.
    pub fn param(&mut self, block: Block, width: u32, name: String) -> Value {
        let param = self.function.add(Def::Param, width, self.pos);
        self.function.values[param].name = Some(name.into());
        self.function.blocks[block].params.push(param);
        param
    }

    /// Gives `block` the instructions built so far, and replaces the values in its exits.
    pub fn close(&mut self, block: Block) {
        let exits = self.source.function.blocks[block].exits.iter();
        self.function.blocks[block].exits = exits.map(|exit| self.exit(exit)).collect();
        self.function.blocks[block].body = std::mem::take(&mut self.body);
    }

    /// The result of a pass that kept every block and parameter.
    pub fn finish(self) -> Step {
        let (witness, needs_facts) = (self.witness(), self.ranges.is_some());
        self.finish_with(witness, needs_facts)
    }

    pub fn witness(&self) -> Witness {
        let mut witness = self.source.witness(|value| Expr::Value(self.now(value)));
        for cut in &mut witness.cuts {
            cut.after_path
                .extend(self.added.get(&cut.after).into_iter().flatten());
        }
        Witness {
            hints: self.hints(),
            ..witness
        }
    }

    /// Puts the instructions built so far, if any, in a new block on an exit that leaves `origin`.
    pub fn put_on_exit(&mut self, origin: Block, (block, index): (Block, usize)) {
        if self.body.is_empty() {
            return;
        }
        let exits = vec![Exit {
            guard: self.truth(true),
            ..self.function.blocks[block].exits[index].clone()
        }];
        let body = std::mem::take(&mut self.body);
        let new = self.function.blocks.push(BlockData {
            body,
            exits,
            ..BlockData::default()
        });
        let exit = &mut self.function.blocks[block].exits[index];
        (exit.target, exit.args) = (Target::Block(new), Vec::new());
        self.added.entry(origin).or_default().push(new);
    }

    /// Carries out the replacements that were made after their values were used.
    pub fn resolve(&mut self) {
        for block in self.function.blocks.indices() {
            for value in self.function.blocks[block].body.clone() {
                let mut def = self.function.def(value).clone();
                def.map_operands(|operand| self.now(operand));
                self.function.values[value].def = def;
            }
            let exits = self.function.blocks[block].exits.iter();
            self.function.blocks[block].exits = exits.map(|exit| self.exit(exit)).collect();
        }
    }

    /// Keeps later operations from being shared with earlier ones, as when building out of order.
    pub fn forget_shared(&mut self) {
        self.shared.clear();
    }

    /// The witness's facts may still speak of values that were replaced.
    pub fn finish_with(self, mut witness: Witness, needs_facts: bool) -> Step {
        for fact in witness.facts.holds.values_mut().flatten() {
            fact.substitute(&|value| Expr::Value(self.now(value)));
        }
        Step::new(self.function, witness, needs_facts)
    }

    pub fn hints(&self) -> FxHashMap<Value, Expr> {
        let replaced = self.replaced.keys();
        replaced
            .map(|&old| (old, Expr::Value(self.now(old))))
            .collect()
    }

    /// What stands for a value of the source.
    pub fn now(&self, mut value: Value) -> Value {
        while let Some(&next) = self.replaced.get(&value) {
            value = next;
        }
        value
    }

    pub fn replace(&mut self, old: Value, new: Value) {
        if old != new {
            self.replaced.insert(old, new);
            if self.function.values[new].name.is_none() && self.constant_of(new).is_none() {
                self.function.values[new].name = self.function.values[old].name.clone();
            }
        }
    }

    /// Starts on a value of the source, and gives its definition with the operands replaced.
    pub fn open(&mut self, value: Value) -> Def {
        let data = &self.source.function.values[value];
        self.pos = data.pos;
        let mut def = data.def.clone();
        def.map_operands(|operand| self.now(operand));
        def
    }

    pub fn exit(&self, exit: &Exit) -> Exit {
        Exit {
            guard: self.now(exit.guard),
            args: exit.args.iter().map(|&arg| self.now(arg)).collect(),
            ..*exit
        }
    }

    /// Appends `value` with this definition, as it is.
    pub fn keep(&mut self, value: Value, def: Def) {
        if let Def::Op(..) = def {
            let key = (def.clone(), self.function.width(value));
            self.shared.insert(key, (value, self.block));
        }
        self.function.values[value].def = def;
        self.body.push(value);
    }

    /// Appends `value` with this definition, unless something simpler can replace it.
    pub fn simplify(&mut self, value: Value, def: Def) {
        match self.simpler(&def, self.function.width(value)) {
            Some(new) => self.replace(value, new),
            None => self.keep(value, def),
        }
    }

    fn simpler(&mut self, def: &Def, width: u32) -> Option<Value> {
        let Def::Op(op, operands) = def else {
            return None;
        };
        let simpler = self.by_rule(*op, width, operands);
        simpler.or_else(|| {
            let &(known, home) = self.shared.get(&(def.clone(), width))?;
            self.source.cfg.dominates(home, self.block).then_some(known)
        })
    }

    /// A new instruction, exactly as given.
    pub fn append(&mut self, def: Def, width: u32) -> Value {
        let value = self.function.add(Def::Param, width, self.pos);
        if let Some(ranges) = self.ranges.as_mut().filter(|_| width > 0) {
            ranges.set(
                value,
                ranges.evaluate(&self.function, &def, width, self.block),
            );
        }
        self.keep(value, def);
        value
    }

    pub fn op(&mut self, op: Op, width: u32, operands: &[Value]) -> Value {
        let def = Def::Op(op, operands.to_vec());
        let simpler = self.simpler(&def, width);
        simpler.unwrap_or_else(|| self.append(def, width))
    }

    /// An operation whose result is as wide as `a`.
    pub fn binary(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.op(op, self.width(a), &[a, b])
    }

    pub fn with_constant(&mut self, op: Op, a: Value, bits: u128) -> Value {
        let b = self.constant(bits, self.width(a));
        let compares = matches!(op, Op::Eq | Op::LtU | Op::LtS);
        self.op(op, if compares { 1 } else { self.width(a) }, &[a, b])
    }

    pub fn constant(&mut self, bits: u128, width: u32) -> Value {
        self.function.constant(bits, width)
    }

    pub fn truth(&mut self, value: bool) -> Value {
        self.constant(value.into(), 1)
    }

    pub fn not(&mut self, a: Value) -> Value {
        self.op(Op::Not, self.width(a), &[a])
    }

    pub fn and(&mut self, a: Value, b: Value) -> Value {
        self.binary(Op::And, a, b)
    }

    pub fn and_not(&mut self, a: Value, b: Value) -> Value {
        let b = self.not(b);
        self.and(a, b)
    }

    pub fn or(&mut self, a: Value, b: Value) -> Value {
        self.binary(Op::Or, a, b)
    }

    pub fn mux(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.op(Op::Mux, self.width(then), &[condition, then, otherwise])
    }

    /// The value of the first case whose condition holds, or of the last, as a balanced tree.
    pub fn select(&mut self, cases: &[(Value, Value)]) -> Value {
        if cases.iter().all(|case| case.1 == cases[0].1) {
            return cases[0].1;
        }
        let (first, rest) = cases.split_at(cases.len() / 2);
        let conditions: Vec<Value> = first.iter().map(|case| case.0).collect();
        let condition = self.any(&conditions);
        let (then, otherwise) = (self.select(first), self.select(rest));
        self.mux(condition, then, otherwise)
    }

    /// As [`Self::select`] where exactly one condition holds, so that equal values can be grouped.
    pub fn select_exclusive(&mut self, cases: &[(Value, Value)]) -> Value {
        let mut groups: Vec<(Vec<Value>, Value)> = Vec::new();
        let mut index: FxHashMap<Value, usize> = FxHashMap::default();
        for &(condition, value) in cases {
            let at = *index.entry(value).or_insert(groups.len());
            groups.resize(groups.len().max(at + 1), (Vec::new(), value));
            groups[at].0.push(condition);
        }
        groups.sort_by_key(|group| group.0.len());
        let cases: Vec<(Value, Value)> = groups.iter().map(|g| (self.any(&g.0), g.1)).collect();
        self.select(&cases)
    }

    pub fn any(&mut self, bits: &[Value]) -> Value {
        match bits {
            [] => self.truth(false),
            [bit] => *bit,
            _ => {
                let (first, rest) = bits.split_at(bits.len() / 2);
                let (first, rest) = (self.any(first), self.any(rest));
                self.or(first, rest)
            }
        }
    }

    /// `value`, cut or extended by `extension`.
    pub fn resize(&mut self, value: Value, width: u32, extension: Op) -> Value {
        let cuts = width < self.width(value);
        self.op(if cuts { Op::Slice(0) } else { extension }, width, &[value])
    }

    pub fn width(&self, value: Value) -> u32 {
        self.function.width(value)
    }

    pub fn constant_of(&self, value: Value) -> Option<u128> {
        self.function.as_const(value)
    }

    pub fn range(&self, value: Value) -> Interval {
        match (&self.ranges, self.constant_of(value)) {
            (Some(ranges), _) => ranges.at(&self.function, value, self.block),
            (None, Some(bits)) => Interval::constant(bits, self.width(value)),
            (None, None) => Interval::full(self.width(value)),
        }
    }

    pub fn affine(&self, value: Value) -> Affine {
        Affine::of(&self.function, value, &|part| self.range(part))
    }

    /// Computes, before an exit, what a sum will be once the exit is taken.
    pub fn sum_on_exit(&mut self, sum: &Affine, from: Block, exit: usize) -> Value {
        let exit = &self.source.function.blocks[from].exits[exit];
        let mut sum = sum.clone();
        if let Target::Block(next) = exit.target {
            let params = &self.source.function.blocks[next].params;
            for (value, _) in &mut sum.terms {
                *value = params
                    .iter()
                    .position(|p| p == value)
                    .map_or(*value, |at| exit.args[at]);
            }
        }
        // What was shared in blocks built since may not be available here.
        self.forget_shared();
        self.block = from;
        self.sum(&sum)
    }

    /// Computes a sum.
    pub fn sum(&mut self, sum: &Affine) -> Value {
        let mut total = self.constant(0, sum.width);
        for &(value, factor) in &sum.terms {
            let value = self.resize(self.now(value), sum.width, Op::Zext);
            let (op, factor) = match crate::ir::signed(factor, sum.width) {
                ..0 => (Op::Sub, factor.wrapping_neg()),
                _ => (Op::Add, factor),
            };
            let term = self.with_constant(Op::Mul, value, factor);
            total = self.binary(op, total, term);
        }
        self.with_constant(Op::Add, total, sum.constant)
    }
}

/// Writes a template exactly as it is, so that the checker meets the same terms.
pub struct Verbatim<'a, 'b>(pub &'a mut Edit<'b>);

impl Emit for Verbatim<'_, '_> {
    type Value = Value;

    fn constant(&mut self, bits: u128, width: u32) -> Value {
        self.0.constant(bits, width)
    }

    fn op(&mut self, op: Op, width: u32, operands: &[Value]) -> Value {
        self.0.append(Def::Op(op, operands.to_vec()), width)
    }
}
