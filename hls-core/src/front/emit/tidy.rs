//! Rewrites an emitted function without dead code, needless parameters or empty blocks.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::ir::{
    Block, BlockData, Cfg, Def, ENTRY, Exit, Function, Mem, MemoryKind, Op, PANIC_WIDTH, Passing,
    Target, Value,
};

pub fn tidy(mut function: Function) -> Function {
    prune_dead_ends(&mut function);
    let cfg = Cfg::new(&function);
    replace_constant_params(&mut function, &cfg);
    turn_negated_differences(&mut function, &cfg);
    drop_unused(&mut function, &cfg);
    skip_empty_blocks(&mut function, &cfg);
    merge_chains(&mut function);
    Renumber::run(&function)
}

/// A block without exits is one that no run reaches, such as the one after the last match arm.
fn prune_dead_ends(function: &mut Function) {
    let always = function.constant(1, 1);
    for block in Cfg::new(function).order.into_iter().rev() {
        let mut exits = function.blocks[block].exits.clone();
        exits.retain(|exit| match exit.target {
            Target::Block(next) => !function.blocks[next].exits.is_empty(),
            _ => true,
        });
        if let Some(last) = exits.last_mut() {
            last.guard = always;
        }
        function.blocks[block].exits = exits;
    }
    if function.blocks[ENTRY].exits.is_empty() {
        let widths = function.interface.result_fields();
        let exit = Exit {
            guard: always,
            target: Target::Return,
            args: widths.iter().map(|&w| function.constant(0, w)).collect(),
            pos: function.pos,
        };
        function.blocks[ENTRY].exits.push(exit);
    }
}

/// Replaces each parameter that only ever gets one value, besides itself.
fn replace_constant_params(function: &mut Function, cfg: &Cfg) {
    let mut same: IndexVec<Value, Value> = function.values.indices().collect();
    let find = |same: &IndexVec<Value, Value>, mut value: Value| {
        while same[value] != value {
            value = same[value];
        }
        value
    };
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &cfg.order {
            for (index, &param) in function.blocks[block].params.iter().enumerate() {
                let mut args = (cfg.entries[block].iter())
                    .map(|&(from, exit)| function.blocks[from].exits[exit].args[index])
                    .map(|arg| find(&same, arg))
                    .filter(|&arg| arg != param);
                if same[param] == param
                    && let Some(first) = args.next()
                    && args.all(|arg| arg == first)
                {
                    same[param] = first;
                    changed = true;
                }
            }
        }
    }
    for &block in &cfg.order {
        let data = &mut function.blocks[block];
        for &value in &data.body {
            let def = &mut function.values[value].def;
            def.map_operands(|operand| find(&same, operand));
        }
        for exit in &mut data.exits {
            for value in exit.args.iter_mut().chain([&mut exit.guard]) {
                *value = find(&same, *value);
            }
        }
    }
}

/// `-(a - b)` becomes `b - a`. Any earlier, it might have lost the sharing of `a - b`.
fn turn_negated_differences(function: &mut Function, cfg: &Cfg) {
    for &block in &cfg.order {
        for &value in &function.blocks[block].body {
            if let Def::Op(Op::Sub, outer) = &function.values[value].def
                && function.values[outer[0]].def == Def::Const(0)
                && let Def::Op(Op::Sub, inner) = &function.values[outer[1]].def
            {
                function.values[value].def = Def::Op(Op::Sub, vec![inner[1], inner[0]]);
            }
        }
    }
}

fn needed_values(function: &Function, cfg: &Cfg) -> IndexVec<Value, bool> {
    let mut stack = Vec::new();
    let mut position = index_vec![0; function.values.len()];
    for &block in &cfg.order {
        let data = &function.blocks[block];
        stack.extend(data.body.iter().filter(|&&v| function.width(v) == 0));
        for exit in &data.exits {
            stack.push(exit.guard);
            if !matches!(exit.target, Target::Block(_)) {
                stack.extend(&exit.args);
            }
        }
        for (index, &param) in data.params.iter().enumerate() {
            position[param] = index;
        }
    }
    let mut needed = index_vec![false; function.values.len()];
    while let Some(value) = stack.pop() {
        if std::mem::replace(&mut needed[value], true) {
            continue;
        }
        function.def(value).for_operands(|v| stack.push(v));
        if let (Def::Param, Some(block)) = (function.def(value), cfg.home[value]) {
            for &(from, exit) in &cfg.entries[block] {
                let args: &[Value] = &function.blocks[from].exits[exit].args;
                let index: usize = position[value];
                stack.push(args[index]);
            }
        }
    }
    needed
}

fn drop_unused(function: &mut Function, cfg: &Cfg) {
    let needed = needed_values(function, cfg);
    for &block in &cfg.order {
        let params = std::mem::take(&mut function.blocks[block].params);
        for &(from, exit) in &cfg.entries[block] {
            let mut params = params.iter();
            let args = &mut function.blocks[from].exits[exit].args;
            args.retain(|_| params.next().is_some_and(|&param| needed[param]));
        }
        let data = &mut function.blocks[block];
        data.params = params.into_iter().filter(|&p| needed[p]).collect();
        data.body.retain(|&value| needed[value]);
    }
}

fn skip_empty_blocks(function: &mut Function, cfg: &Cfg) {
    for &block in cfg.order.iter().rev() {
        for index in 0..function.blocks[block].exits.len() {
            let Target::Block(next) = function.blocks[block].exits[index].target else {
                continue;
            };
            let data = &function.blocks[next];
            if let [only] = &data.exits[..]
                && data.params.is_empty()
                && data.body.is_empty()
                && data.header.is_none()
            {
                let (target, args, pos) = (only.target, only.args.clone(), only.pos);
                let exit = &mut function.blocks[block].exits[index];
                (exit.target, exit.args) = (target, args);
                if target == Target::Panic {
                    exit.pos = pos;
                }
            }
        }
    }
}

fn merge_chains(function: &mut Function) {
    let cfg = Cfg::new(function);
    for &block in &cfg.order {
        while let [only] = &function.blocks[block].exits[..]
            && let Target::Block(next) = only.target
            && cfg.entries[next].len() == 1
            && only.args.is_empty()
        {
            let next = std::mem::take(&mut function.blocks[next]);
            function.blocks[block].body.extend(next.body);
            function.blocks[block].exits = next.exits;
        }
    }
}

/// Copies what the entry reaches into a new function, in order.
struct Renumber<'a> {
    old: &'a Function,
    new: Function,
    values: IndexVec<Value, Option<Value>>,
    memories: IndexVec<Mem, Option<Mem>>,
    checks: FxHashMap<u128, u128>,
}

impl Renumber<'_> {
    fn run(old: &Function) -> Function {
        let mut this = Renumber {
            old,
            new: Function::new(old.interface.clone(), old.pos),
            values: index_vec![None; old.values.len()],
            memories: index_vec![None; old.memories.len()],
            checks: FxHashMap::default(),
        };
        // The arguments' memories were made first, so they keep their numbers.
        for argument in &old.interface.arguments {
            if let Passing::Ram { mem, .. } | Passing::Stream { mem } = argument.passing {
                this.memory(mem);
            }
        }
        let cfg = Cfg::new(old);
        this.new.blocks.clear();
        for &block in &cfg.order {
            let data = &old.blocks[block];
            let data = BlockData {
                params: data.params.iter().map(|&v| this.value(v)).collect(),
                body: data.body.iter().map(|&v| this.value(v)).collect(),
                exits: data.exits.iter().map(|e| this.exit(e, &cfg)).collect(),
                header: data.header.filter(|_| cfg.is_header(block)),
            };
            this.new.blocks.push(data);
        }
        this.new
    }

    fn memory(&mut self, mem: Mem) -> Mem {
        *self.memories[mem].get_or_insert_with(|| {
            let mut memory = self.old.memories[mem].clone();
            if memory.name.is_empty() {
                let rom = matches!(memory.kind, MemoryKind::Rom(_));
                memory.name = if rom { "table" } else { "array" }.into();
            }
            self.new.memories.push(memory)
        })
    }

    fn value(&mut self, value: Value) -> Value {
        if let Some(known) = self.values[value] {
            return known;
        }
        let mut data = self.old.values[value].clone();
        if let Def::Const(bits) = data.def {
            return self.new.constant(bits, data.width);
        }
        data.def.map_operands(|operand| self.value(operand));
        if let Some((mem, ..)) = data.def.access_mut() {
            *mem = self.memory(*mem);
        }
        let new = self.new.values.push(data);
        self.values[value] = Some(new);
        new
    }

    fn exit(&mut self, exit: &Exit, cfg: &Cfg) -> Exit {
        let args = match exit.target {
            Target::Panic => vec![self.check(exit.args[0])],
            _ => exit.args.iter().map(|&arg| self.value(arg)).collect(),
        };
        let target = match exit.target {
            Target::Block(next) => Target::Block(Block::from_usize(cfg.rank[next])),
            other => other,
        };
        Exit {
            guard: self.value(exit.guard),
            target,
            args,
            pos: exit.pos,
        }
    }

    fn check(&mut self, number: Value) -> Value {
        let old = self.old.as_const(number).expect("a check has a number");
        let new = *self.checks.entry(old).or_insert_with(|| {
            let check = self.old.checks[old as usize - 1].clone();
            self.new.checks.push(check);
            self.new.checks.len() as u128
        });
        self.new.constant(new, PANIC_WIDTH)
    }
}
