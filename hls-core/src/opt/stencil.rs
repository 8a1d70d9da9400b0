//! Finds the loads of a loop that keep to a few distances from one moving place in the caller's RAM.
//!
//! At the edge of an image, an index that is clamped, mirrored or wrapped takes another distance.
//! [`align`] makes such a load a choice among loads that each have only one.

use super::oracle::Oracle;
use super::{Edit, Source, Step};
use crate::analysis::Affine;
use crate::check::Expr;
use crate::ir::{Block, Def, Function, Mem, MemoryKind, Op, Value, mask, signed};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// The most bits of registers in one buffer.
const MOST_BITS: u128 = 4400;
/// How many values at each end of a counter's range are tried.
const EDGE: u128 = 4;
/// The most counters and operations that the addresses may come from, if they are not plain sums.
const MOST_COUNTERS: usize = 3;
const MOST_OPERATIONS: usize = 400;
/// The most distances of one load.
const MOST_CHOICES: usize = 9;

/// All of a loop's accesses to one RAM. Addresses wrap around.
pub struct Stencil {
    pub mem: Mem,
    pub first: Affine,
    /// Each load, and the distances from the first word that it may have.
    pub offsets: BTreeMap<Value, Vec<u128>>,
    /// The distance of the last word.
    pub reach: u128,
    /// Whether the distances follow from the form of the addresses, and are not only guesses.
    pub is_plain: bool,
    /// Whether an iteration may move on by more than one word.
    pub skips: bool,
}

/// A place, and the distances of some addresses from it.
type Distances = (Affine, Vec<BTreeSet<i128>>);

impl Stencil {
    pub fn find(source: &Source, block: Block, mem: Mem) -> Option<Self> {
        let function = &source.function;
        let memory = &function.memories[mem];
        (memory.kind == MemoryKind::Argument && memory.lanes.len() == 1).then_some(())?;
        let (mut loads, mut addresses) = (Vec::new(), Vec::new());
        for &value in &function.blocks[block].body {
            let Some((own, address, guard)) = function.def(value).access() else {
                continue;
            };
            (!function.memories[own].is_stream()).then_some(())?;
            if own == mem {
                (function.width(value) > 0 && function.as_const(guard) == Some(1)).then_some(())?;
                loads.push(value);
                addresses.push(address);
            }
        }
        (loads.len() > 2).then_some(())?;
        let is_steady = |(place, _): &Distances| {
            let mut terms = place.terms.iter();
            terms.all(|&(value, _)| source.cfg.available(function, value, block))
        };
        let plain = by_form(source, block, &addresses).filter(is_steady);
        let is_plain = plain.is_some();
        let (mut first, distances) =
            plain.or_else(|| by_trial(source, block, &addresses).filter(is_steady))?;
        let least = *distances.iter().flatten().min()?;
        let reach = distances.iter().flatten().max()?.abs_diff(least);
        first.add_constant(least as u128);
        let from_first = |each: BTreeSet<i128>| each.iter().map(|d| d.abs_diff(least)).collect();
        let fits = reach * u128::from(memory.lanes[0]) <= MOST_BITS
            && (1..mask(first.width)).contains(&reach);
        fits.then(|| Self {
            mem,
            first,
            offsets: (loads.into_iter().zip(distances.into_iter().map(from_first))).collect(),
            reach,
            is_plain,
            skips: true,
        })
    }

    /// The stencil of each loop, if it has one that is worth a buffer.
    pub fn all(source: &Source, is_plain: bool) -> Vec<(Block, Self)> {
        let loops = source.loops.all().filter(|it| source.is_one_block(it));
        let of_loop = |block: Block| {
            let rams = source.function.memories.indices();
            let stencils = rams.filter_map(|mem| Self::find(source, block, mem));
            let mut wanted =
                stencils.filter(|it| it.is_plain == is_plain && it.pays(source, block));
            Some((block, wanted.find_map(|it| it.proved(source, block))?))
        };
        loops.filter_map(|around| of_loop(around.header)).collect()
    }

    /// The address at this distance from the first word.
    pub fn at(&self, offset: u128) -> Affine {
        let mut address = self.first.clone();
        address.add_constant(offset);
        address
    }

    /// Whether a cycle for each word passed is less than the loads would take.
    fn pays(&self, source: &Source, block: Block) -> bool {
        let (mut trips, mut words): (u128, u128) = (1, self.reach + 1);
        let terms = self.first.terms.iter();
        for &(value, factor) in terms.filter(|term| source.cfg.home[term.0] == Some(block)) {
            let span = source.ranges().of(&source.function, value).span;
            trips = trips.saturating_mul(span.saturating_add(1));
            words = words.saturating_add(span.saturating_mul(factor));
        }
        words < trips.saturating_mul(self.offsets.len().div_ceil(2) as u128)
    }

    /// Itself, if each load has one of its distances, and each iteration moves up and leaves no gap.
    fn proved(mut self, source: &Source, block: Block) -> Option<Self> {
        let (function, width) = (&source.function, self.first.width);
        let facts = source.recalled_facts();
        let mut oracle = Oracle::new(source, &facts);
        oracle.at(block);
        for (&load, offsets) in self.offsets.iter().filter(|_| !self.is_plain) {
            let (_, address, _) = function.def(load).access().expect("a load");
            let is_at = |&offset: &u128| {
                let place = self.at(offset).expr(function);
                oracle.eval(&Expr::binary(Op::Eq, 1, Expr::Value(address), place))
            };
            let cases: Vec<_> = offsets.iter().map(is_at).collect();
            let any = oracle.terms.any(&cases);
            let verdict = oracle.terms.prove(&oracle.known, any);
            verdict.is_proved().then_some(())?;
        }
        let second = oracle.eval(&self.at(1).expr(function));
        oracle.again(block);
        let next = oracle.eval(&self.first.expr(function));
        let skipped = oracle.terms.op(Op::Sub, width, &[next, second]);
        let mut skips_at_most = |words: u128| {
            let words = oracle.terms.constant(words, width);
            let more = oracle.terms.op(Op::LtU, 1, &[words, skipped]);
            let goal = oracle.terms.not(more);
            oracle.terms.prove(&oracle.known, goal).is_proved()
        };
        self.skips = !skips_at_most(0);
        (!self.skips || skips_at_most(self.reach)).then_some(self)
    }
}

/// For addresses that are one sum, plus a constant each.
fn by_form(source: &Source, block: Block, addresses: &[Value]) -> Option<Distances> {
    let function = &source.function;
    let range = |value: Value| source.ranges().at(function, value, block);
    let sum = |address: Value| Affine::of(function, address, &range);
    let place = sum(addresses[0]);
    let distance = |&address: &Value| Some([sum(address).distance_from(&place)?].into());
    let distances = addresses.iter().map(distance).collect::<Option<_>>()?;
    Some((place, distances))
}

/// Takes the slope of an address in the middle of the counters' ranges, and tries their ends.
fn by_trial(source: &Source, block: Block, addresses: &[Value]) -> Option<Distances> {
    let function = &source.function;
    let (counters, operations) = ingredients(source, addresses)?;
    let ranges: Vec<_> = (counters.iter())
        .map(|&counter| source.ranges().at(function, counter, block))
        .collect();
    ranges.iter().all(|it| it.span >= 2 * EDGE).then_some(())?;
    let compute = |positions: &[u128]| {
        let start = ranges.iter().zip(positions);
        let start = start.map(|(range, &at)| range.first.wrapping_add(at) & mask(range.width));
        let mut known = counters.iter().copied().zip(start).collect();
        operations
            .iter()
            .for_each(|&it| evaluate(function, it, &mut known));
        known
    };
    let (middle, width): (Vec<u128>, u32) = (
        ranges.iter().map(|range| range.span / 2).collect(),
        function.width(addresses[0]),
    );
    let mut place = Affine::constant(0, width);
    let address_at = |positions: &[u128]| bits(function, addresses[0], &compute(positions));
    for (index, &counter) in counters.iter().enumerate() {
        let mut beside = middle.clone();
        beside[index] += 1;
        place.add_term(
            counter,
            address_at(&beside).wrapping_sub(address_at(&middle)),
        );
    }
    let mut distances = vec![BTreeSet::new(); addresses.len()];
    let points = 2 * EDGE + 1;
    for mut number in 0..points.pow(counters.len() as u32) {
        let positions = ranges.iter().map(|range| {
            let digit = number % points;
            number /= points;
            match digit.cmp(&EDGE) {
                std::cmp::Ordering::Less => digit,
                std::cmp::Ordering::Equal => range.span / 2,
                std::cmp::Ordering::Greater => range.span - (2 * EDGE - digit),
            }
        });
        let known = compute(&positions.collect::<Vec<_>>());
        let terms = place.terms.iter();
        let here = terms.fold(0, |sum: u128, (counter, factor)| {
            sum.wrapping_add(known[counter].wrapping_mul(*factor))
        });
        for (&address, seen) in addresses.iter().zip(&mut distances) {
            let distance = bits(function, address, &known).wrapping_sub(here);
            seen.insert(signed(distance & mask(width), width));
            (seen.len() <= MOST_CHOICES).then_some(())?;
        }
    }
    Some((place, distances))
}

/// The values that `addresses` are computed from, and the operations that do so, in order.
fn ingredients(source: &Source, addresses: &[Value]) -> Option<(Vec<Value>, Vec<Value>)> {
    let (mut counters, mut operations) = (BTreeSet::new(), BTreeSet::new());
    let mut work = addresses.to_vec();
    while let Some(value) = work.pop() {
        match source.function.def(value) {
            Def::Const(_) => {}
            Def::Op(_, parts) if operations.insert((source.cfg.age[value], value)) => {
                work.extend(parts)
            }
            Def::Op(..) => {}
            _ => _ = counters.insert(value),
        }
        (counters.len() <= MOST_COUNTERS && operations.len() <= MOST_OPERATIONS).then_some(())?;
    }
    let operations = operations.into_iter().map(|(_, value)| value);
    Some((Vec::from_iter(counters), operations.collect()))
}

fn bits(function: &Function, value: Value, known: &FxHashMap<Value, u128>) -> u128 {
    function.as_const(value).unwrap_or_else(|| known[&value])
}

fn evaluate(function: &Function, value: Value, known: &mut FxHashMap<Value, u128>) {
    if let Def::Op(op, parts) = function.def(value) {
        let input = |&part: &Value| (bits(function, part, known), function.width(part));
        let inputs: Vec<_> = parts.iter().map(input).collect();
        known.insert(value, op.eval(function.width(value), &inputs));
    }
}

/// Gives every load of a stencil one distance, so that a line buffer can serve it.
pub fn align(source: &Source) -> Option<Step> {
    let found = Stencil::all(source, false);
    let mut edit = Edit::new(source, None);
    let mut words: FxHashMap<(Block, u128), (Value, Value)> = FxHashMap::default();
    let changed = edit.rewrite(|edit, value, def| {
        let (_, stencil) = found.iter().find(|(block, _)| *block == edit.block)?;
        let (offsets, (_, address, _)) = (stencil.offsets.get(&value)?, def.access()?);
        let mut cases = Vec::new();
        for &offset in offsets {
            let (place, word) = *words.entry((edit.block, offset)).or_insert_with(|| {
                let (place, mut load) = (edit.sum(&stencil.at(offset)), def.clone());
                *load.access_mut().expect("a load").1 = place;
                (place, edit.append(load, edit.width(value)))
            });
            cases.push((edit.op(Op::Eq, 1, &[address, place]), word));
        }
        Some(edit.select(&cases))
    });
    changed.then(|| Step {
        needs_facts: true,
        ..edit.finish()
    })
}
