//! Guards each access to the caller's RAM that is not proved to be within it.

use super::oracle::Oracle;
use super::{Edit, Source, Step};
use crate::ir::{Def, Op, Target, Value};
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
            let words = edit.function.memories[*mem].words;
            let inside = edit.with_constant(Op::LtU, *address, words.into());
            *guard = edit.and(*guard, inside);
        }
        edit.keep(value, def);
        Some(value)
    });
    Step {
        needs_facts: true,
        ..edit.finish()
    }
}

fn straying(source: &Source) -> FxHashSet<Value> {
    let function = &source.function;
    let facts = source.recalled_facts();
    let mut oracle = Oracle::new(source, &facts);
    let mut strays = |value: Value| {
        let (mem, address, guard) = function.def(value).access()?;
        let memory = &function.memories[mem];
        memory.can_be_overrun().then_some(())?;
        let oracle = oracle.at(source.cfg.home[value]?);
        let (address, guard) = (oracle.value(address), oracle.value(guard));
        let words = oracle
            .terms
            .constant(memory.words.into(), memory.address_width());
        Some(!oracle.compares(&[guard], Op::LtU, address, words, true))
    };
    source
        .body(&source.cfg.order)
        .filter(|&value| strays(value) == Some(true))
        .collect()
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
            loads.extend(
                data.body
                    .iter()
                    .filter(|&&value| match *function.def(value) {
                        Def::Load { mem, address, .. } => {
                            function.memories[mem].can_be_overrun()
                                && function.as_const(address).is_none()
                        }
                        _ => false,
                    }),
            );
        }
    }
    loads
}
