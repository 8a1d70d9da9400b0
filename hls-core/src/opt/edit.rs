//! Builds the blocks of a function anew, folding and sharing operations on the way.

use super::{Source, Step};
use crate::analysis::Ranges;

use crate::check::{Expr, Witness};
use crate::diagnostic::Pos;
use crate::ir::{Block, BlockData, Def, ENTRY, Exit, Function, Target, Value};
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

    /// Adds arguments to an exit of a closed block, and to its body the instructions built since.
    pub fn pass(&mut self, block: Block, exit: usize, args: impl IntoIterator<Item = Value>) {
        let data = &mut self.function.blocks[block];
        data.body.append(&mut self.body);
        data.exits[exit].args.extend(args);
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

    /// The same, for a pass whose proof rests on the facts.
    pub fn finish_on_facts(self) -> Step {
        let witness = self.witness();
        self.finish_with(witness, true)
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

    pub(super) fn simpler(&mut self, def: &Def, width: u32) -> Option<Value> {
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
}
