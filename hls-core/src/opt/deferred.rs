//! The stores of a region, held back so that those on exclusive paths can share a port.

use super::Edit;
use crate::ir::{Def, Mem, Value};
use std::collections::BTreeMap;

/// A store that is not yet emitted, and its node: its block's position in the region.
type Held = (usize, Value, Def);

#[derive(Default)]
pub struct Deferred {
    /// For each node, the nodes on the paths to it and itself, as bits.
    above: Vec<Vec<u64>>,
    /// For each memory, groups of exclusive stores, in the order in which they must be made.
    groups: BTreeMap<Mem, Vec<Vec<Held>>>,
}

impl Deferred {
    /// Adds the next node, to which these lead.
    pub fn enter(&mut self, from: impl Iterator<Item = usize>) {
        let node = self.above.len();
        let mut bits = vec![0; node / 64 + 1];
        bits[node / 64] = 1 << (node % 64);
        for earlier in from {
            bits.iter_mut()
                .zip(&self.above[earlier])
                .for_each(|(own, other)| *own |= other);
        }
        self.above.push(bits);
    }

    /// How many groups of `mem` must come before an access in the latest node.
    fn due(&self, mem: Mem) -> usize {
        let bits = self.above.last().expect("a node was entered");
        let precedes = |&(node, ..): &Held| bits[node / 64] >> (node % 64) & 1 == 1;
        let groups = self.groups.get(&mem).map_or(&[][..], Vec::as_slice);
        groups
            .iter()
            .rposition(|group| group.iter().any(precedes))
            .map_or(0, |last| last + 1)
    }

    pub fn store(&mut self, mem: Mem, value: Value, def: Def) {
        let (due, node) = (self.due(mem), self.above.len() - 1);
        let groups = self.groups.entry(mem).or_default();
        groups.resize(groups.len().max(due + 1), Vec::new());
        groups[due].push((node, value, def));
    }

    /// Emits the stores that a load of `mem` in the latest node may see.
    pub fn before_load(&mut self, edit: &mut Edit<'_>, mem: Mem) {
        let due = self.due(mem);
        self.groups
            .entry(mem)
            .or_default()
            .drain(..due)
            .for_each(|group| emit(edit, mem, group));
    }

    pub fn finish(&mut self, edit: &mut Edit<'_>) {
        for (mem, groups) in std::mem::take(&mut self.groups) {
            groups.into_iter().for_each(|group| emit(edit, mem, group));
        }
    }
}

fn emit(edit: &mut Edit<'_>, mem: Mem, group: Vec<Held>) {
    let first = group[0].1;
    edit.pos = edit.function.values[first].pos;
    let parts = group.into_iter().filter_map(|(.., def)| match def {
        Def::Store {
            address,
            data,
            guard,
            ..
        } => Some((guard, [vec![address], data].concat())),
        _ => None,
    });
    let (guards, fields): (Vec<Value>, Vec<Vec<Value>>) = parts.unzip();
    let merge = |field: usize| {
        let cases: Vec<(Value, Value)> = guards
            .iter()
            .zip(&fields)
            .map(|(&g, own)| (g, own[field]))
            .collect();
        edit.select_exclusive(&cases)
    };
    let mut data: Vec<Value> = (0..fields[0].len()).map(merge).collect();
    let (address, guard) = (data.remove(0), edit.any(&guards));
    edit.keep(
        first,
        Def::Store {
            mem,
            address,
            data,
            guard,
        },
    );
}
