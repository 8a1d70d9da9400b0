//! Finds the words of memory that are worth carrying between a loop's iterations.

use super::Source;
use super::oracle::Oracle;
use crate::analysis::{Access, Affine, Loop};
use crate::ir::{Mem, MemoryKind, Op, Target, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// The most registers between a word's last access and its next load.
const WIDEST_GAP: i128 = 9;

/// The most accesses to one memory that are looked at.
const MOST_ACCESSES: usize = 128;

/// Accesses to one memory, at constant offsets from an address that moves by `stride`.
pub struct Window {
    pub mem: Mem,
    base: Affine,
    pub stride: i128,
    pub offsets: FxHashMap<Value, i128>,
    /// The words that an iteration is handed.
    pub carried: Vec<i128>,
    /// One of those that is not yet in memory.
    pub pending: Option<i128>,
    /// The stores that are made whenever another iteration follows.
    pub certain: FxHashSet<Value>,
    /// The exits that must make the store that was put off.
    pub flushing: Vec<usize>,
}

impl Window {
    pub fn address(&self, offset: i128) -> Affine {
        self.base.plus(offset as u128)
    }
}

pub fn windows(source: &Source, oracle: &mut Oracle<'_>, around: &Loop) -> Vec<Window> {
    let function = &source.function;
    let mut found = Vec::new();
    for (mem, accesses) in function.accesses_by_memory(&[around.header]) {
        let memory = &function.memories[mem];
        if memory.is_stream() || memory.lanes.len() > 1 || accesses.len() > MOST_ACCESSES {
            continue;
        }
        let mut finder = Finder {
            source,
            oracle: oracle.at(around.header),
            around,
            accesses: &accesses,
        };
        for mut window in group(source, around, &accesses) {
            if finder.choose(&mut window).is_some() {
                found.push(window);
            }
        }
    }
    found
}

/// With stride 0, each address is a window of its own.
fn group(source: &Source, around: &Loop, accesses: &[Access]) -> Vec<Window> {
    let function = &source.function;
    let mut windows: Vec<Window> = Vec::new();
    let range = |value| source.ranges().at(function, value, around.header);
    for access in accesses {
        let (value, base) = (access.value, Affine::of(function, access.address, &range));
        let Some(stride) = source.pace(around, &base) else {
            continue;
        };
        let near = |window: &Window| {
            base.distance_from(&window.base)
                .filter(|&d| stride != 0 || d == 0)
        };
        match windows
            .iter_mut()
            .find_map(|window| Some((near(window)?, window)))
        {
            Some((offset, window)) => drop(window.offsets.insert(value, offset)),
            None => windows.push(Window {
                mem: access.mem,
                base,
                stride,
                offsets: FxHashMap::from_iter([(value, 0)]),
                carried: Vec::new(),
                pending: None,
                certain: FxHashSet::default(),
                flushing: Vec::new(),
            }),
        }
    }
    windows
}

struct Finder<'a, 'o> {
    source: &'a Source,
    oracle: &'a mut Oracle<'o>,
    around: &'a Loop,
    /// All the loop's accesses to the memory, in order.
    accesses: &'a [Access],
}

impl Finder<'_, '_> {
    /// Fills in what the window carries. `None` if that is nothing, or can't be done safely.
    fn choose(&mut self, window: &mut Window) -> Option<()> {
        let function = &self.source.function;
        let members = (self.accesses.iter()).filter(|it| window.offsets.contains_key(&it.value));
        let (mut loaded, mut stores) = (BTreeSet::new(), Vec::new());
        for &access in members {
            let offset = window.offsets[&access.value];
            if !access.is_store {
                (function.as_const(access.guard) == Some(1)).then_some(())?;
                loaded.insert(offset);
                continue;
            }
            let (taken, made) = (self.oracle.taken[0], self.oracle.value(access.guard));
            if self.oracle.proves(&[taken], made) {
                window.certain.insert(access.value);
            } else {
                // What such a store leaves behind is known only if the old word is.
                loaded.get(&offset)?;
            }
            stores.push((access, offset));
        }
        window.carried = self.worth_carrying(window, &loaded, &stores);
        window.carried.first()?;
        self.put_off(window, &stores);
        (self.is_inside(window) && self.is_undisturbed(window)).then_some(())
    }

    /// The words between each load and the nearest access that has its word in an earlier iteration.
    fn worth_carrying(
        &self,
        window: &Window,
        loaded: &BTreeSet<i128>,
        stores: &[(Access, i128)],
    ) -> Vec<i128> {
        if window.stride == 0 && !stores.is_empty() && !loaded.is_empty() {
            return vec![0];
        }
        let is_stored = |offset: i128| stores.iter().any(|store| store.1 == offset);
        let far = self.source.function.memories[window.mem].kind == MemoryKind::Argument;
        let (crowded, mut carried) = (self.is_crowded(window), BTreeSet::new());
        for &offset in loaded {
            let ahead = |gap: i128| offset + gap * window.stride;
            let gap =
                (1..=WIDEST_GAP).find(|&gap| loaded.contains(&ahead(gap)) || is_stored(ahead(gap)));
            let gap = gap.filter(|&gap| (gap <= 2 || far) && (crowded || is_stored(ahead(gap))));
            carried.extend((0..gap.unwrap_or(0)).map(ahead));
        }
        Vec::from_iter(carried)
    }

    /// Whether saving ports, or the loop's only wait for memory, is worth the cycles that it takes
    /// to load the first iteration's words.
    fn is_crowded(&self, window: &Window) -> bool {
        let (source, around) = (self.source, self.around);
        let memory = &source.function.memories[window.mem];
        let writes = self.accesses.iter().any(|it| it.is_store);
        if window.stride == 0
            && source.accesses_in(around).count() == window.offsets.len()
            && source.trips(around).is_none()
        {
            return true;
        }
        // A local array can be given more read ports.
        self.accesses.len() > 2
            && (memory.kind == MemoryKind::Argument
                || writes && window.stride != 0
                || source.trips(around).is_some_and(|trips| trips >= 16))
    }

    /// Chooses a store that the next iteration overwrites.
    fn put_off(&mut self, window: &mut Window, stores: &[(Access, i128)]) {
        let only_at = |offset: i128| {
            let mut at = stores.iter().filter(|store| store.1 == offset);
            at.next_back()
                .filter(|_| window.stride == 0 || at.next().is_none())
        };
        let pair = |&offset: &i128| {
            only_at(offset)?;
            Some((offset, only_at(offset + window.stride)?.0))
        };
        let Some((offset, late)) = window.carried.iter().find_map(pair) else {
            return;
        };
        let always = window.stride == 0 || window.carried.contains(&(offset + window.stride));
        let made = if always {
            self.oracle.terms.truth(true)
        } else {
            self.oracle.value(late.guard)
        };
        let exits = self.source.function.blocks[late.block]
            .exits
            .iter()
            .enumerate()
            .skip(1);
        let exits = exits.filter(|(index, exit)| {
            exit.target != Target::Panic && !self.oracle.excludes(made, *index)
        });
        window.flushing = exits.map(|(index, _)| index).collect();
        window.pending = Some(offset);
    }

    /// Whether every carried word exists; beyond the caller's RAM, none can be held.
    fn is_inside(&mut self, window: &Window) -> bool {
        let function = &self.source.function;
        let memory = &function.memories[window.mem];
        if !memory.can_be_overrun() {
            return true;
        }

        window.carried.iter().all(|&offset| {
            let address = self.oracle.eval(&window.address(offset).expr(function));
            self.oracle.is_within(&[], memory, address)
        })
    }

    /// Whether no access outside the window meets a word that is held.
    fn is_undisturbed(&mut self, window: &Window) -> bool {
        let function = &self.source.function;
        let mut held: BTreeSet<i128> = window
            .carried
            .iter()
            .flat_map(|&o| [o, o + window.stride])
            .collect();
        held.extend(window.offsets.values());

        let mut others = self.accesses.iter().filter(|it| {
            !window.offsets.contains_key(&it.value) && (it.is_store || window.pending.is_some())
        });
        others.all(|other| {
            let (address, guard) = (
                self.oracle.value(other.address),
                self.oracle.value(other.guard),
            );
            held.iter().all(|&offset| {
                let own = self.oracle.eval(&window.address(offset).expr(function));
                self.oracle.compares(&[guard], Op::Eq, address, own, false)
            })
        })
    }
}
