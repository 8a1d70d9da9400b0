//! What an unrolled loop would cost, judged from the intervals of its values.

use super::{Source, registers};
use crate::analysis::{Affine, Interval};
use crate::device::Operator;
use crate::ir::{Block, Def, Mem, MemoryKind, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// A multiplier block is as scarce as this many LUTs.
const DSP_LUTS: u64 = 160;

/// Beyond these, the ports of one memory would undo the gain.
const MOST_LOADS: usize = 25;
const MOST_STORES: usize = 4;

/// A budget stretches this far, by so much for each trip saved, for a whole nest or a few trips.
const STRETCH: u64 = 4;
const LUTS_PER_TRIP: u64 = 56;
const FEW_TRIPS: u64 = 9;

pub struct Price<'a> {
    /// The trips that a hint allows, at any price.
    pub trips: Option<u32>,
    /// The trips that were dissolved.
    pub saved: u64,
    /// Whether data decide how many of the trips are made.
    pub uncertain: bool,
    budget: u64,
    spent: u64,
    /// The words that became registers.
    words: FxHashSet<(Mem, u128)>,
    /// The arrays that count as registers; `None` for all that are small enough.
    registers: Option<&'a FxHashSet<Mem>>,
    accesses: FxHashMap<(Mem, bool), usize>,
    /// Instructions that all copies share.
    shared: FxHashSet<Value>,
}

impl<'a> Price<'a> {
    pub fn new(luts: u64, registers: Option<&'a FxHashSet<Mem>>) -> Self {
        Self {
            trips: None,
            saved: 0,
            uncertain: false,
            budget: luts,
            spent: 0,
            words: FxHashSet::default(),
            registers,
            accesses: FxHashMap::default(),
            shared: FxHashSet::default(),
        }
    }

    pub fn hinted(trips: u32) -> Self {
        Self {
            trips: Some(trips),
            ..Self::new(0, None)
        }
    }

    fn spend(&mut self, luts: u64) -> Option<()> {
        self.spent += luts;
        (self.trips.is_some() || self.spent <= self.budget * STRETCH).then_some(())
    }

    /// Whether all that was paid for is within the budget, or saves enough cycles to stretch it.
    pub fn is_worthwhile(&self) -> bool {
        let stretches = self.registers.is_none() || self.saved <= FEW_TRIPS;
        let affordable =
            self.spent <= self.budget || stretches && self.spent <= self.saved * LUTS_PER_TRIP;
        // Every access would take its turn on a port, and every word would need a choice, also for
        // the trips that are not made.
        let wasteful = self.uncertain
            && (self.accesses.values().any(|&count| count > MOST_STORES)
                || self.words.len() > FEW_TRIPS as usize);
        self.trips.is_some() || affordable && !wasteful
    }

    /// Pays for one more copy of an instruction. `None` if that is too much.
    pub fn add(
        &mut self,
        source: &Source,
        value: Value,
        range: &dyn Fn(Value) -> Interval,
    ) -> Option<()> {
        let function = &source.function;
        let around = source.cfg.home[value].and_then(|home| source.loops.around(home));
        let is_store = function.is_store(value);
        let mut invariant = !is_store;
        function.def(value).for_operands(|operand| {
            let inside = around.is_some_and(|around| source.is_inside(around, operand));
            invariant &= !inside || self.shared.contains(&operand);
        });
        if invariant && !self.shared.insert(value) || !is_store && range(value).span == 0 {
            return Some(());
        }
        match function.def(value) {
            Def::Op(op, operands) => {
                let inputs: Vec<Interval> =
                    operands.iter().map(|&operand| range(operand)).collect();
                self.spend(operation(*op, range(value), &inputs))
            }
            def => {
                let (mem, address, _) = def.access()?;
                if self.registers.is_none() && slides(source, value) {
                    return self.spend(function.width(value).into());
                }
                self.access(source, mem, range(address).as_const(), is_store)
            }
        }
    }

    fn access(&mut self, source: &Source, mem: Mem, at: Option<u128>, stores: bool) -> Option<()> {
        let memory = &source.function.memories[mem];
        let width = u64::from(memory.word_width());
        let fixed = at.is_some();
        match self.registers {
            Some(wanted) if fixed && wanted.contains(&mem) => return Some(()),
            None if fixed && registers::may_hold(memory) && source.function.writable(mem) => {
                let new = stores && self.words.insert((mem, at?));
                return self.spend(width / 2 * u64::from(new));
            }
            None if fixed
                && memory.kind == MemoryKind::Argument
                && !source.function.writable(mem) =>
            {
                return self.spend(8);
            }
            _ => {}
        }
        let count = self.accesses.entry((mem, stores)).or_default();
        *count += 1;
        let most = if stores || memory.is_stream() {
            MOST_STORES
        } else {
            MOST_LOADS
        };
        (*count <= most || self.trips.is_some()).then_some(())?;
        self.spend(24 + width * u64::from(stores))
    }

    /// Pays for the choices among the ways into one more copy of `block`.
    pub fn add_choices(
        &mut self,
        source: &Source,
        block: Block,
        entering: &[Interval],
    ) -> Option<()> {
        let count = source.function.blocks[block].params.len();
        let params = entering.iter().copied().rev().take(count);
        let bits: u32 = params
            .filter(|range| range.span > 0)
            .map(Interval::bits)
            .sum();
        let is_header = source.cfg.is_header(block);
        self.spend(if is_header { 0 } else { bits.into() })
    }
}

/// Whether a load reads a window of the caller's RAM that the loop outside moves on by one word.
/// Once unrolled, all its copies share one read.
fn slides(source: &Source, load: Value) -> bool {
    let function = &source.function;
    let window = || {
        let (mem, address, _) = function.def(load).access()?;
        let memory = &function.memories[mem];
        (memory.kind == MemoryKind::Argument && !function.writable(mem)).then_some(())?;
        let inner = source.loops.around(source.cfg.home[load]?)?;
        let sum = Affine::of(function, address, &|it| source.ranges().of(function, it));
        let moves = [inner, source.loops.parent(inner)?].map(|around| source.pace(around, &sum));
        Some(memory.lanes.len() == 1 && moves.iter().all(|pace| matches!(pace, Some(1 | -1))))
    };
    window() == Some(true)
}

fn operation(op: Op, result: Interval, inputs: &[Interval]) -> u64 {
    let width = result.bits();
    let (a, b) = (inputs[0], inputs[inputs.len().min(2) - 1]);
    let (constant, widest) = (b.as_const().or(a.as_const()), a.bits().max(b.bits()));
    let add = Operator::Add { width };
    let (operator, count) = match (op, constant) {
        (Op::Mux, _) if a.span == 0 => (Operator::Wire, 0),
        (Op::Add | Op::Sub, _) => (add, 1),
        (Op::Mul, Some(bits)) => (
            add,
            (bits ^ bits << 1)
                .count_ones()
                .saturating_sub(1)
                .div_ceil(2)
                .min(4),
        ),
        (Op::Mul, None) => (
            Operator::Multiply {
                a: a.bits(),
                b: b.bits(),
                width,
            },
            1,
        ),
        (Op::Div | Op::Rem, _) => (add, if b.span == 0 { 8 } else { 100 }),
        (Op::And | Op::Or | Op::Xor, None) | (Op::Mux, _) => (Operator::Gate { width }, 1),
        (Op::Eq, _) => (Operator::Equal { bits: widest }, 1),
        (Op::LtU | Op::LtS, _) => (Operator::Compare { width: widest }, 1),
        (Op::Shl | Op::ShrU | Op::ShrS, _) if b.span > 0 => (
            Operator::Shift {
                width,
                stages: b.bits(),
            },
            1,
        ),
        _ => (Operator::Wire, 0),
    };
    let area = operator.area();
    // One LUT holds two or three gates.
    let packed = if matches!(op, Op::And | Op::Or | Op::Xor) {
        2
    } else {
        1
    };
    (area.luts / packed + area.dsps * DSP_LUTS) * u64::from(count)
}
