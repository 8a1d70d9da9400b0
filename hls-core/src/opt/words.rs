//! Within one block: loads of words that are already known, and stores that nobody sees.

use super::Edit;
use crate::analysis::Affine;
use crate::ir::{Def, Mem, MemoryKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// The addresses of one memory, grouped by all but their constant part.
type ByAddress<T> = FxHashMap<Vec<(Value, u128)>, FxHashMap<u128, T>>;

/// What the block has done to its memories so far.
#[derive(Default)]
pub struct Words {
    /// The known lanes of words.
    known: FxHashMap<Mem, ByAddress<FxHashMap<u32, Value>>>,
    /// Stores that no load can have seen.
    unseen: FxHashMap<Mem, ByAddress<Value>>,
    overwritten: FxHashSet<Value>,
}

fn entry<'a, T: Default>(map: &'a mut ByAddress<T>, at: &Affine) -> &'a mut T {
    let group = map.entry(at.terms.clone()).or_default();
    group.entry(at.constant).or_default()
}

/// Forgets every address that may be `at`, and gives the entry of the one that is.
fn disturb<T>(map: &mut ByAddress<T>, at: &Affine) -> Option<T> {
    map.retain(|terms, _| *terms == at.terms);
    map.get_mut(&at.terms)?.remove(&at.constant)
}

impl Words {
    /// Appends a load or store, or replaces it.
    pub fn access(&mut self, edit: &mut Edit<'_>, value: Value, mut def: Def) {
        let (mem, address, guard) = def.access().expect("a load or store");
        let width = edit.width(value);
        let memory = &edit.source.function.memories[mem];
        let always = edit.constant_of(guard) == Some(1);
        if edit.constant_of(guard) == Some(0) {
            if width > 0 {
                let zero = edit.constant(0, width);
                edit.replace(value, zero);
            }
            return;
        }
        if memory.is_stream() {
            return edit.keep(value, def);
        }
        // Beyond an argument's end, a store does nothing and a load gives 0.
        let inside = memory.kind != MemoryKind::Argument
            || edit.range(address).unsigned_bounds().1 < memory.words.into();
        let at = edit.affine(address);
        let (known, unseen) = (
            self.known.entry(mem).or_default(),
            self.unseen.entry(mem).or_default(),
        );
        match &mut def {
            Def::Load { lane, .. } if always => {
                if let Some(&word) = entry(known, &at).get(lane) {
                    return edit.replace(value, word);
                }
                entry(known, &at).insert(*lane, value);
                disturb(unseen, &at);
            }
            Def::Store { data, .. } => {
                let data = data.clone();
                let old = disturb(known, &at).unwrap_or_default();
                for (lane, &part) in (0..).zip(&data).filter(|_| inside) {
                    let old = old.get(&lane).copied().or(always.then_some(part));
                    entry(known, &at).extend(old.map(|old| (lane, edit.mux(guard, part, old))));
                }
                // An earlier store can move down to this one only past those to other addresses.
                unseen.retain(|terms, _| *terms == at.terms);
                let earlier = unseen
                    .entry(at.terms)
                    .or_default()
                    .insert(at.constant, value);
                if let Some(earlier) = earlier {
                    def = merged(edit, edit.function.def(earlier).clone(), def);
                    self.overwritten.insert(earlier);
                }
            }
            _ => drop(disturb(unseen, &at)),
        }
        edit.keep(value, def);
    }

    /// Ends the block.
    pub fn finish(self, edit: &mut Edit<'_>) {
        if !self.overwritten.is_empty() {
            edit.body.retain(|value| !self.overwritten.contains(value));
        }
    }
}

/// One store for two to the same address.
fn merged(edit: &mut Edit<'_>, earlier: Def, mut later: Def) -> Def {
    if let (
        Def::Store {
            data: old,
            guard: old_guard,
            ..
        },
        Def::Store { data, guard, .. },
    ) = (earlier, &mut later)
        && old_guard != *guard
    {
        data.iter_mut()
            .zip(old)
            .for_each(|(part, old)| *part = edit.mux(*guard, *part, old));
        *guard = edit.or(*guard, old_guard);
    }
    later
}
