//! Guards each access to the caller's RAM that is not proved to be within it.

use super::oracle::Oracle;
use super::{Edit, Source, Step};
use crate::ir::{Def, Target, Value};
use rustc_hash::FxHashSet;

/// The step also leaves the chain without dead code, and with its facts proved.
pub fn confine(source: &Source) -> Step {
    let mut straying = straying(source);
    straying.extend(speculated(source));
    let mut edit = Edit::new(source, None);
    edit.rewrite(|edit, value, def| {
        let mut def = def.clone();
        if let Some((mem, address, guard)) = def.access_mut()
            && straying.contains(&value)
        {
            let inside = edit.is_within(*mem, *address);
            *guard = edit.and(*guard, inside);
        }
        edit.keep(value, def);
        Some(value)
    });
    edit.finish_on_facts()
}

fn straying(source: &Source) -> FxHashSet<Value> {
    let (mut oracle, mut straying) = (None, FxHashSet::default());
    for access in source.accesses() {
        let memory = &source.function.memories[access.mem];
        if memory.can_be_overrun() {
            let oracle = oracle
                .get_or_insert_with(|| Oracle::new(source))
                .at(access.block);
            let (address, guard) = (oracle.value(access.address), oracle.value(access.guard));
            if !oracle.is_within(&[guard], memory, address) {
                straying.insert(access.value);
            }
        }
    }
    straying
}

/// The loads of loops that learn late whether they go on. A pipeline starts the next iteration
/// before that, so what is proved about real iterations does not keep these in range.
fn speculated(source: &Source) -> Vec<Value> {
    let function = &source.function;
    let mut loads = Vec::new();
    for &block in &source.cfg.order {
        let data = &function.blocks[block];
        let mut late = FxHashSet::default();
        for &value in &data.body {
            let def = function.def(value);
            let mut waits = matches!(def, Def::Load { .. });
            def.for_operands(|operand| waits |= late.contains(&operand));
            late.extend(waits.then_some(value));
        }
        if data.exits[0].target == Target::Block(block) && late.contains(&data.exits[0].guard) {
            for access in function.accesses(&[block]).filter(|it| !it.is_store) {
                let varies = function.as_const(access.address).is_none();
                if varies && function.memories[access.mem].can_be_overrun() {
                    loads.push(access.value);
                }
            }
        }
    }
    loads
}
