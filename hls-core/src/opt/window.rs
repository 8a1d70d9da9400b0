//! Finds the words of memory that are worth carrying between a loop's iterations.

use super::Source;
use super::oracle::Oracle;
use crate::analysis::{Affine, Loop, Ranges};
use crate::ir::{Block, Def, Mem, MemoryKind, Op, Target, Value};
use rustc_hash::{FxHashMap, FxHashSet};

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
        let mut address = self.base.clone();
        address.add_constant(offset as u128);
        address
    }
}

pub fn windows(
    source: &Source,
    ranges: &Ranges,
    oracle: &mut Oracle<'_>,
    around: &Loop,
) -> Vec<Window> {
    let function = &source.function;
    let block = around.header;
    let mut accesses: std::collections::BTreeMap<Mem, Vec<Value>> = Default::default();
    for &value in &function.blocks[block].body {
        if let Some((mem, ..)) = function.def(value).access() {
            accesses.entry(mem).or_default().push(value);
        }
    }
    let mut found = Vec::new();
    for (mem, accesses) in accesses {
        let memory = &function.memories[mem];
        if memory.is_stream() || memory.lanes.len() > 1 || accesses.len() > MOST_ACCESSES {
            continue;
        }
        let mut finder = Finder {
            source,
            oracle: oracle.at(block),
            block,
            accesses: &accesses,
        };
        for mut window in group(source, ranges, around, mem, &accesses) {
            if finder.choose(&mut window).is_some() {
                found.push(window);
            }
        }
    }
    found
}

/// With stride 0, each address is a window of its own.
fn group(
    source: &Source,
    ranges: &Ranges,
    around: &Loop,
    mem: Mem,
    accesses: &[Value],
) -> Vec<Window> {
    let function = &source.function;
    let mut windows: Vec<Window> = Vec::new();
    for &value in accesses {
        let (_, address, _) = function.def(value).access().expect("an access");
        let base = Affine::of(function, address, &|v| {
            ranges.at(function, v, around.header)
        });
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
                mem,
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
    block: Block,
    /// All the loop's accesses to the memory, in order.
    accesses: &'a [Value],
}

impl Finder<'_, '_> {
    fn choose(&mut self, window: &mut Window) -> Option<()> {
        let function = &self.source.function;
        let members = self
            .accesses
            .iter()
            .copied()
            .filter(|value| window.offsets.contains_key(value));
        let (stores, loads): (Vec<Value>, Vec<Value>) =
            members.partition(|&v| function.width(v) == 0);
        let guard = |value: Value| function.def(value).access().map(|(.., guard)| guard);
        loads
            .iter()
            .all(|&v| guard(v).and_then(|g| function.as_const(g)) == Some(1))
            .then_some(())?;
        let mut loaded: Vec<i128> = loads.iter().map(|load| window.offsets[load]).collect();
        loaded.sort();
        loaded.dedup();
        let mut ends: FxHashSet<i128> = loaded.iter().copied().collect();
        let mut stored: Vec<i128> = Vec::new();
        for &store in &stores {
            let (taken, goal) = (self.oracle.taken[0], self.oracle.value(guard(store)?));
            let offset = window.offsets[&store];
            if self.oracle.proves(&[taken], goal) {
                window.certain.insert(store);
                ends.insert(offset);
            } else {
                // What such a store leaves behind is known only if the old word is.
                let before = &self.accesses[..self.accesses.iter().position(|&v| v == store)?];
                before
                    .iter()
                    .any(|v| loads.contains(v) && window.offsets[v] == offset)
                    .then_some(())?;
            }
            stored.push(offset);
        }
        let crowded = self.is_crowded(window);
        for &offset in &loaded {
            let ahead = |gap: i128| offset + gap * window.stride;
            let gap = (1..=WIDEST_GAP).find(|&gap| ends.contains(&ahead(gap)));
            let far = function.memories[window.mem].kind == MemoryKind::Argument;
            let gap =
                gap.filter(|&gap| (gap <= 2 || far) && (crowded || stored.contains(&ahead(gap))));
            window.carried.extend((0..gap.unwrap_or(0)).map(ahead));
        }
        if window.stride == 0 && !stores.is_empty() && !loads.is_empty() {
            window.carried = vec![0];
        }
        window.carried.sort();
        window.carried.dedup();
        window.carried.first()?;
        self.put_off(window, &stores);
        (self.is_inside(window) && self.is_undisturbed(window, !stores.is_empty())).then_some(())
    }

    /// Whether saving ports, or the loop's only wait for memory, is worth the cycles that priming takes.
    fn is_crowded(&self, window: &Window) -> bool {
        let source = self.source;
        let memory = &source.function.memories[window.mem];
        let around = source.loops.headed_by(self.block).expect("a loop");
        let writes = self.accesses.iter().any(|&v| source.function.width(v) == 0);
        let accesses = source.function.blocks[self.block]
            .body
            .iter()
            .filter(|&&v| source.function.def(v).access().is_some());
        if window.stride == 0
            && accesses.count() == window.offsets.len()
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
    fn put_off(&mut self, window: &mut Window, stores: &[Value]) {
        let function = &self.source.function;
        let only_at = |offset: i128| {
            let mut at = stores
                .iter()
                .filter(|store| window.offsets[store] == offset);
            at.next_back()
                .filter(|_| window.stride == 0 || at.next().is_none())
                .copied()
        };
        let pairs = window.carried.iter().filter_map(|&offset| {
            Some((offset, only_at(offset)?, only_at(offset + window.stride)?))
        });
        let Some((offset, _, late)) = pairs.clone().next() else {
            return;
        };
        let Def::Store { guard, .. } = *function.def(late) else {
            return;
        };
        let always = window.stride == 0 || window.carried.contains(&(offset + window.stride));
        let made = if always {
            self.oracle.terms.truth(true)
        } else {
            self.oracle.value(guard)
        };
        let exits = function.blocks[self.block].exits.iter().enumerate().skip(1);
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
        let words = self
            .oracle
            .terms
            .constant(memory.words.into(), memory.address_width());
        window.carried.iter().all(|&offset| {
            let address = self.oracle.eval(&window.address(offset).expr(function));
            self.oracle.compares(&[], Op::LtU, address, words, true)
        })
    }

    /// Whether no access outside the window meets a word that is held.
    fn is_undisturbed(&mut self, window: &Window, writes: bool) -> bool {
        let function = &self.source.function;
        let mut held: Vec<i128> = window
            .carried
            .iter()
            .flat_map(|&o| [o, o + window.stride])
            .collect();
        held.extend(window.offsets.values());
        held.sort();
        held.dedup();
        let others = self
            .accesses
            .iter()
            .filter(|value| !window.offsets.contains_key(value));
        let mut others =
            others.filter(|&&v| function.width(v) == 0 || writes && window.pending.is_some());
        others.all(|&other| {
            let (_, address, guard) = function.def(other).access().expect("an access");
            let (address, guard) = (self.oracle.value(address), self.oracle.value(guard));
            held.iter().all(|&offset| {
                let own = self.oracle.eval(&window.address(offset).expr(function));
                self.oracle.compares(&[guard], Op::Eq, address, own, false)
            })
        })
    }
}
