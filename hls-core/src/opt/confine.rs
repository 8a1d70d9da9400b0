//! Guards each access to the caller's RAM that is not proved to be within it.

use super::{Edit, Source, Step};
use crate::check::{Symbolic, Terms};
use crate::ir::{Def, MemoryKind, Op, Value};
use rustc_hash::FxHashSet;

/// Always gives a step, which leaves the chain without dead code and with its facts proved.
pub fn confine(source: &Source) -> Option<Step> {
    let straying = straying(source);
    let mut edit = Edit::new(source, None);
    edit.rewrite(|edit, value, def| {
        let mut def = def.clone();
        if let Def::Load {
            mem,
            address,
            guard,
            ..
        }
        | Def::Store {
            mem,
            address,
            guard,
            ..
        } = &mut def
            && straying.contains(&value)
        {
            let words = edit.function.memories[*mem].words;
            let inside = edit.with_constant(Op::LtU, *address, words.into());
            *guard = edit.and(*guard, inside);
        }
        edit.keep(value, def);
        Some(value)
    });
    Some(Step {
        needs_facts: true,
        ..edit.finish()
    })
}

fn straying(source: &Source) -> FxHashSet<Value> {
    let function = &source.function;
    let facts = source.recalled_facts();
    let (mut terms, mut state) = (Terms::new(), Symbolic::new(function, &facts));
    let mut straying = FxHashSet::default();
    for &block in &source.cfg.order {
        let mut known = None;
        for &value in &function.blocks[block].body {
            let Some((mem, address, guard)) = function.def(value).access() else {
                continue;
            };
            let memory = &function.memories[mem];
            if memory.kind != MemoryKind::Argument || memory.fills_its_addresses() {
                continue;
            }
            let known = known.get_or_insert_with(|| {
                let known = state.start(&mut terms, block);
                state.run(&mut terms, block);
                known
            });
            let (address, guard) = (
                state.value(&mut terms, address),
                state.value(&mut terms, guard),
            );
            let words = terms.constant(memory.words.into(), memory.address_width());
            let inside = terms.op(Op::LtU, 1, &[address, words]);
            let goal = terms.implies(guard, inside);
            if !terms.prove_quickly(known, goal).is_proved() {
                straying.insert(value);
            }
        }
    }
    straying
}
