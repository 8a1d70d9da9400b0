//! Finds the loads of a loop that keep to a few distances from one moving place in the caller's RAM.
//!
//! At the edge of an image, an index that is clamped, mirrored or wrapped takes another distance.
//! [`align`] makes such a load a choice among loads that each have only one.

use super::oracle::Oracle;
use super::{Edit, Source, Step};
use crate::analysis::{Access, Affine, Interval};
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
    pub block: Block,
    pub mem: Mem,
    pub first: Affine,
    /// Each load, and the distances from the first word that it may have.
    pub offsets: BTreeMap<Value, Vec<u128>>,
    /// The distance of the last word.
    pub reach: u128,

    /// Whether an iteration may move on by more than one word.
    pub skips: bool,
}

/// How the distances of a stencil are found.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// They follow from the form of the addresses.
    Plain,
    /// They don't, and are guessed by trying the ends of the counters' ranges.
    Edged,
}

/// A place, and the distances of some addresses from it.
type Distances = (Affine, Vec<BTreeSet<i128>>);

impl Stencil {
    /// `loads` are all the accesses of a one-block loop to one memory.
    pub fn find(source: &Source, loads: &[Access], kind: Kind) -> Option<Self> {
        let (function, &Access { block, mem, .. }) = (&source.function, loads.first()?);
        let memory = &function.memories[mem];
        let is_plain_load = |it: &Access| !it.is_store && function.as_const(it.guard) == Some(1);
        let is_stream = |it: Access| function.memories[it.mem].is_stream();
        (memory.kind == MemoryKind::Argument && memory.lanes.len() == 1).then_some(())?;
        (loads.len() > 2 && loads.iter().all(is_plain_load)).then_some(())?;
        (!function.accesses(&[block]).any(is_stream)).then_some(())?;
        let addresses: Vec<Value> = loads.iter().map(|load| load.address).collect();
        let (mut first, distances) = distances(source, block, &addresses, kind)?;
        let least = *distances.iter().flatten().min()?;
        let reach = distances.iter().flatten().max()?.abs_diff(least);
        first.add_constant(least as u128);
        let from_first = |(load, each): (&Access, BTreeSet<i128>)| {
            (
                load.value,
                each.iter().map(|it| it.abs_diff(least)).collect(),
            )
        };
        let fits = reach * u128::from(memory.lanes[0]) <= MOST_BITS
            && (1..mask(first.width)).contains(&reach);
        fits.then(|| Self {
            block,
            mem,
            first,
            offsets: loads.iter().zip(distances).map(from_first).collect(),
            reach,
            skips: true,
        })
    }

    /// The stencil of each loop, if it has one that is worth a buffer.
    pub fn all(source: &Source, kind: Kind) -> BTreeMap<Block, Self> {
        let mut oracle = None;
        let of_loop = |block: Block| {
            let accesses = source.function.accesses_by_memory(&[block]);
            let stencils = accesses
                .values()
                .filter_map(|it| Self::find(source, it, kind));
            let proved =
                |it: Self| it.proved(oracle.get_or_insert_with(|| Oracle::new(source)), kind);
            Some((
                block,
                stencils.filter(|it| it.pays(source)).find_map(proved)?,
            ))
        };
        source
            .one_block_loops()
            .map(|it| it.header)
            .filter_map(of_loop)
            .collect()
    }

    /// The address at this distance from the first word.
    pub fn at(&self, offset: u128) -> Affine {
        self.first.plus(offset)
    }

    /// Whether a cycle for each word passed is less than the loads would take.
    fn pays(&self, source: &Source) -> bool {
        let (mut trips, mut words): (u128, u128) = (1, self.reach + 1);
        let terms = self.first.terms.iter();
        for &(value, factor) in terms.filter(|term| source.cfg.home[term.0] == Some(self.block)) {
            let span = source.ranges().of(&source.function, value).span;
            trips = trips.saturating_mul(span.saturating_add(1));
            words = words.saturating_add(span.saturating_mul(factor));
        }
        words < trips.saturating_mul(self.offsets.len().div_ceil(2) as u128)
    }

    /// Itself, if each load has one of its distances, and each iteration moves up and leaves no gap.
    fn proved(mut self, oracle: &mut Oracle, kind: Kind) -> Option<Self> {
        let (function, width) = (oracle.state.function, self.first.width);
        oracle.at(self.block);
        for (&load, offsets) in self.offsets.iter().filter(|_| kind == Kind::Edged) {
            let (_, address, _) = function.def(load).access().expect("a load");
            let is_at = |&offset: &u128| {
                let place = self.at(offset).expr(function);
                oracle.eval(&Expr::Value(address).equals(place))
            };
            let cases: Vec<_> = offsets.iter().map(is_at).collect();
            let any = oracle.terms.any(&cases);
            let verdict = oracle.terms.prove(&oracle.known, any);
            verdict.is_proved().then_some(())?;
        }
        let second = oracle.eval(&self.at(1).expr(function));
        oracle.again(self.block);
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

fn distances(source: &Source, block: Block, addresses: &[Value], kind: Kind) -> Option<Distances> {
    let is_steady = |(place, _): &Distances| {
        let mut terms = place.terms.iter();
        terms.all(|&(value, _)| source.cfg.available(&source.function, value, block))
    };
    match (kind, by_form(source, block, addresses).filter(is_steady)) {
        (Kind::Plain, plain) => plain,
        (Kind::Edged, Some(_)) => None,
        (Kind::Edged, None) => by_trial(source, block, addresses).filter(is_steady),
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
    let middle: Vec<u128> = ranges.iter().map(|range| range.span / 2).collect();
    let width = function.width(addresses[0]);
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
    for positions in trial_points(&ranges) {
        let known = compute(&positions);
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

/// Every choice of a position in each range: near either end, or in the middle.
fn trial_points(ranges: &[Interval]) -> Vec<Vec<u128>> {
    let mut points = vec![Vec::new()];
    for &Interval { span, .. } in ranges {
        let positions = (0..EDGE).chain([span / 2]).chain(span - (EDGE - 1)..=span);
        let with = |at: u128| points.iter().map(move |it| [&it[..], &[at]].concat());
        points = positions.flat_map(with).collect();
    }
    points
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
    let found = Stencil::all(source, Kind::Edged);
    found.keys().next()?;
    let mut edit = Edit::new(source, None);
    let mut words: FxHashMap<(Block, u128), (Value, Value)> = FxHashMap::default();
    edit.rewrite(|edit, value, def| {
        let stencil = found.get(&edit.block)?;
        let (offsets, (_, address, _)) = (stencil.offsets.get(&value)?, def.access()?);
        let mut cases = Vec::new();
        for &offset in offsets {
            let (place, word) = *words.entry((edit.block, offset)).or_insert_with(|| {
                let place = edit.sum(&stencil.at(offset));
                (place, edit.load(stencil.mem, place))
            });
            cases.push((edit.op(Op::Eq, 1, &[address, place]), word));
        }
        Some(edit.select(&cases))
    });
    Some(edit.finish_on_facts())
}
