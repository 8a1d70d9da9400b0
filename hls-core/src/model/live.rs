//! What a model has to compute: the exits that are taken, and for the software model the results.

use crate::ir::*;
use index_vec::{IndexVec, index_vec};

pub struct Live {
    results: bool,
    pub values: IndexVec<Value, bool>,
    pub memories: IndexVec<Mem, bool>,
}

impl Live {
    pub fn new(function: &Function, cfg: &Cfg, results: bool) -> Self {
        let mut work = Vec::new();
        let mut stores: IndexVec<Mem, Vec<Value>> = index_vec![Vec::new(); function.memories.len()];
        let mut position: IndexVec<Value, usize> = index_vec![0; function.values.len()];
        for &block in &cfg.order {
            let data = &function.blocks[block];
            for (index, &param) in data.params.iter().enumerate() {
                position[param] = index;
            }
            for &value in &data.body {
                let Some((mem, ..)) = function.def(value).access() else {
                    continue;
                };
                let is_store = matches!(function.def(value), Def::Store { .. });
                match function.memories[mem].kind {
                    MemoryKind::Input => work.push(value),
                    MemoryKind::Argument | MemoryKind::Output if is_store && results => {
                        work.push(value)
                    }
                    _ if is_store => stores[mem].push(value),
                    _ => {}
                }
            }
            for exit in &data.exits {
                work.push(exit.guard);
                if exit.target == Target::Panic || (exit.target == Target::Return && results) {
                    work.extend(&exit.args);
                }
            }
        }
        let mut values = index_vec![false; function.values.len()];
        let mut memories = index_vec![false; function.memories.len()];
        while let Some(value) = work.pop() {
            if std::mem::replace(&mut values[value], true) {
                continue;
            }
            let def = function.def(value);
            def.for_operands(|operand| work.push(operand));
            if let Some((mem, ..)) = def.access() {
                memories[mem] = true;
                work.append(&mut stores[mem]);
            }
            if let (Def::Param, Some(block)) = (def, cfg.home[value]) {
                let exits = cfg.entries[block].iter();
                work.extend(
                    exits.map(|&(from, exit)| {
                        function.blocks[from].exits[exit].args[position[value]]
                    }),
                );
            }
        }
        Self {
            results,
            values,
            memories,
        }
    }

    /// The arguments of an exit that matter, each with its position.
    pub fn arguments(&self, function: &Function, exit: &Exit) -> Vec<(usize, Value)> {
        let needed = |&(index, _): &(usize, Value)| match exit.target {
            Target::Block(next) => self.values[function.blocks[next].params[index]],
            Target::Return => self.results,
            Target::Panic => true,
        };
        let all = exit.args.iter().copied().enumerate();
        all.filter(needed).collect()
    }
}
