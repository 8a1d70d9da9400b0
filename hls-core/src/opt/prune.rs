//! Removes dead code.

use crate::ir::{Block, BlockData, Cfg, Def, Function, Target, Value};
use index_vec::{IndexVec, index_vec};

/// Removes the blocks that are not reached, and the values that no effect or exit needs.
pub fn prune(function: &mut Function) {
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

/// A load from a stream waits for its beat.
fn has_effect(function: &Function, value: Value) -> bool {
    match function.def(value) {
        Def::Load { mem, .. } => function.memories[*mem].is_stream(),
        def => matches!(def, Def::Store { .. }),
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
        stack.extend(data.body.iter().filter(|&&it| has_effect(function, it)));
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
