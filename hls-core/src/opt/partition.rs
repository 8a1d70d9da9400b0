//! `hint::partition`: deals the words of a local array out to several banks.
//!
//! Some adjacent bits of an address name its bank. They are the ones that spread the accesses of
//! the busiest block best: the lowest for a row, higher ones for a column.

use super::registers::pick;
use super::{Edit, Source, Step};
use crate::analysis::{Affine, Ranges};
use crate::check::Expr;
use crate::ir::{Block, Def, Mem, Memory, MemoryKind, Op, Value, mask};
use rustc_hash::FxHashMap;

struct Banks {
    /// The lowest bit of the bank's number, and how many bits that has.
    low: u32,
    bits: u32,
    first: Mem,
}

pub fn partition(source: &Source) -> Option<Step> {
    let function = &source.function;
    let used = |mem: Mem| {
        source
            .body(&source.cfg.order)
            .any(|v| function.def(v).access().is_some_and(|a| a.0 == mem))
    };
    let asked = function
        .memories
        .iter_enumerated()
        .filter(|(mem, m)| m.partition.is_some_and(|n| n > 1) && used(*mem));
    let asked: Vec<(Mem, &Memory)> = asked.collect();
    asked.first()?;
    let ranges = source.ranges();
    let mut edit = Edit::new(source, None);
    let (mut banks, mut notes) = (Vec::new(), Vec::new());
    for (mem, memory) in asked {
        let bits = memory.partition?.next_power_of_two().ilog2();
        let low = best_bits(source, ranges, mem, bits).filter(|_| memory.kind == MemoryKind::Local);
        let fate = match low {
            Some(_) => format!("is in {} banks", 1 << bits),
            None => {
                "is left whole: banks would not spread its accesses, or it is not a local array"
                    .into()
            }
        };
        notes.push((memory.pos, format!("`{}` {fate}", memory.name)));
        banks.extend(low.map(|low| (mem, Banks::new(&mut edit, memory, low, bits))));
    }
    edit.rewrite(|edit, value, def| {
        let (mem, address, _) = function.def(value).access()?;
        let (_, banks) = banks.iter().find(|(own, _)| *own == mem)?;
        let known = bank_of(source, ranges, edit.block, address, banks.low, banks.bits);
        Some(banks.access(edit, value, def, known))
    });
    let mut step = Step {
        needs_facts: true,
        notes,
        ..edit.finish()
    };
    for cut in &mut step.witness.cuts {
        cut.memories = banks
            .iter()
            .map(|(mem, banks)| (*mem, banks.relation(&function.memories[*mem])))
            .collect();
    }
    Some(step)
}

/// The bank of an address, if it is always the same.
fn bank_of(
    source: &Source,
    ranges: &Ranges,
    block: Block,
    address: Value,
    low: u32,
    bits: u32,
) -> Option<usize> {
    let range = |value: Value| ranges.at(&source.function, value, block);
    let sum = Affine::of(&source.function, address, &range);
    let mut most = sum.constant & mask(low);
    for &(value, factor) in &sum.terms {
        most = most.checked_add(
            (factor & mask(low + bits)).checked_mul(range(value).unsigned_bounds().1)?,
        )?;
    }
    (most <= mask(low)).then_some((sum.constant >> low & mask(bits)) as usize)
}

/// The choice of bits that leaves the fewest accesses in any block to one bank, if it does harm to
/// none.
fn best_bits(source: &Source, ranges: &Ranges, mem: Mem, bits: u32) -> Option<u32> {
    let function = &source.function;
    let crowding = |low: u32| {
        let mut counts: FxHashMap<(Block, usize), usize> = FxHashMap::default();
        let mut unknown: FxHashMap<Block, usize> = FxHashMap::default();
        for value in source.body(&source.cfg.order) {
            let Some((_, address, _)) = function.def(value).access().filter(|a| a.0 == mem) else {
                continue;
            };
            let block = source.cfg.home[value]?;
            let known = bank_of(source, ranges, block, address, low, bits);
            *unknown.entry(block).or_default() += usize::from(known.is_none());
            known
                .map_or(0..1 << bits, |bank| bank..bank + 1)
                .for_each(|bank| *counts.entry((block, bank)).or_default() += 1);
        }
        // Each access to an unknown bank costs a port and a multiplexer on every bank.
        unknown
            .values()
            .all(|&count| count <= 2)
            .then(|| (counts.values().max().copied(), low))
    };
    let width = function.memories[mem].address_width();
    (0..=width.checked_sub(bits).filter(|&rest| rest > 0)?)
        .filter_map(crowding)
        .min()
        .map(|(_, low)| low)
}

impl Banks {
    fn new(edit: &mut Edit<'_>, memory: &Memory, low: u32, bits: u32) -> Self {
        let first = edit.function.memories.next_idx();
        let words = (memory.words.div_ceil(1 << (low + bits)) << low).max(2);
        for bank in 0..1 << bits {
            let name = format!("{}_bank{bank}", memory.name).into();
            edit.function.memories.push(Memory {
                name,
                words,
                partition: None,
                ..memory.clone()
            });
        }
        Self { low, bits, first }
    }

    /// The bits of an address that are left for a bank: their lowest, and how many.
    fn rest(&self, width: u32) -> impl Iterator<Item = (u8, u32)> {
        let above = self.low + self.bits;
        [(above as u8, width - above), (0, self.low)]
            .into_iter()
            .filter(|&(_, bits)| bits > 0)
    }

    fn access(&self, edit: &mut Edit<'_>, value: Value, def: &Def, known: Option<usize>) -> Value {
        let (_, whole, wanted) = def.access().expect("a load or store");
        let parts: Vec<Value> = self
            .rest(edit.width(whole))
            .map(|(low, bits)| edit.op(Op::Slice(low), bits, &[whole]))
            .collect();
        let inner = match parts[..] {
            [high, low] => edit.op(Op::Concat, edit.width(high) + edit.width(low), &parts),
            _ => parts[0],
        };
        let number = edit.op(Op::Slice(self.low as u8), self.bits, &[whole]);
        let width = edit.width(value);
        let in_bank = |bank: usize| {
            let mut def = def.clone();
            if let Some((mem, address, guard)) = def.access_mut() {
                (*mem, *address) = (self.first + bank, inner);
                if width == 0 && known.is_none() {
                    let here = edit.with_constant(Op::Eq, number, bank as u128);
                    *guard = edit.and(wanted, here);
                }
            }
            edit.append(def, width)
        };
        let results: Vec<Value> = known
            .map_or(0..1 << self.bits, |bank| bank..bank + 1)
            .map(in_bank)
            .collect();
        if width == 0 {
            value
        } else {
            pick(edit, number, &results)
        }
    }

    fn relation(&self, memory: &Memory) -> Expr {
        let field =
            |(low, bits): (u8, u32)| (Expr::Op(Op::Slice(low), bits, vec![Expr::Address]), bits);
        let parts = self.rest(memory.address_width()).map(field);
        let joined =
            parts.reduce(|(high, a), (low, b)| (Expr::binary(Op::Concat, a + b, high, low), a + b));
        let (inner, _) = joined.expect("a bank has an address");
        let mut words: Vec<Expr> = (0..1 << self.bits)
            .map(|bank| Expr::Read(self.first + bank, 0, Box::new(inner.clone())))
            .collect();
        for bit in self.low..self.low + self.bits {
            let choose = |pair: &[Expr]| {
                Expr::mux(
                    memory.lanes[0],
                    field((bit as u8, 1)).0,
                    pair[1].clone(),
                    pair[0].clone(),
                )
            };
            words = words.chunks(2).map(choose).collect();
        }
        words.remove(0)
    }
}
