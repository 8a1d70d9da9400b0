//! `hint::partition`: deals the words of a local array out to several banks.
//!
//! Some adjacent bits of an address name its bank. They are the ones that spread the accesses of
//! the busiest block best: the lowest for a row, higher ones for a column.

use super::{Edit, Source, Step};
use crate::analysis::{Access, Affine};
use crate::check::Expr;
use crate::ir::{Block, Def, Mem, Memory, MemoryKind, Op, Value, bits_for, mask};
use rustc_hash::FxHashMap;
use std::ops::Range;

const LEFT_WHOLE: &str =
    "is left whole: banks would not spread its accesses, or it is not a local array";

/// The bits of an address that name its bank: the lowest, and how many.
#[derive(Clone, Copy)]
struct Field {
    low: u32,
    bits: u32,
}

#[derive(Clone, Copy)]
struct Banks {
    field: Field,
    first: Mem,
}

pub fn partition(source: &Source) -> Option<Step> {
    let function = &source.function;
    let hint = |mem: Mem| function.memories[mem].partition.filter(|&banks| banks > 1);
    function.memories.indices().find_map(hint)?;
    let mut edit = Edit::new(source, None);
    let (mut fates, mut relations, mut banked) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (mem, accesses) in function.accesses_by_memory(&source.cfg.order) {
        let (memory, Some(count)) = (&function.memories[mem], hint(mem)) else {
            continue;
        };
        let Some(field) = best_field(source, &accesses, bits_for((count - 1).into())) else {
            fates.push((mem, LEFT_WHOLE.into()));
            continue;
        };
        let banks = Banks::new(&mut edit, memory, field);
        fates.push((mem, format!("is in {} banks", 1 << field.bits)));
        relations.push((mem, banks.relation(memory)));
        banked.extend(
            accesses
                .iter()
                .map(|&it| (it.value, (banks, field.banks(source, it)))),
        );
    }
    fates.first()?;
    edit.rewrite(|edit, value, def| {
        let (banks, reached) = banked.remove(&value)?;
        Some(banks.access(edit, value, def, reached))
    });
    let mut step = edit.finish_on_facts();
    for cut in &mut step.witness.cuts {
        cut.memories = relations.clone();
    }
    for (mem, fate) in fates {
        step.note(mem, &fate);
    }
    Some(step)
}

impl Field {
    /// The banks that an access may reach: one, or all.
    fn banks(self, source: &Source, access: Access) -> Range<usize> {
        let range = |value: Value| source.ranges().at(&source.function, value, access.block);
        let sum = Affine::of(&source.function, access.address, &range);
        let mut most = sum.constant & mask(self.low);
        for &(value, factor) in &sum.terms {
            let factor = factor & mask(self.low + self.bits);
            most = most.saturating_add(factor.saturating_mul(range(value).unsigned_bounds().1));
        }
        let bank = (sum.constant >> self.low & mask(self.bits)) as usize;
        match most <= mask(self.low) {
            true => bank..bank + 1,
            false => 0..1 << self.bits,
        }
    }

    /// The bits of an address that are left for a bank: their lowest, and how many.
    fn rest(self, width: u32) -> impl Iterator<Item = (u8, u32)> {
        let above = self.low + self.bits;
        [(above as u8, width - above), (0, self.low)]
            .into_iter()
            .filter(|&(_, bits)| bits > 0)
    }
}

/// The choice of bits that leaves the fewest accesses in any block to one bank, if it does harm to
/// none.
fn best_field(source: &Source, accesses: &[Access], bits: u32) -> Option<Field> {
    let memory = &source.function.memories[accesses[0].mem];
    (memory.kind == MemoryKind::Local && bits < memory.address_width()).then_some(())?;
    let crowding = |field: Field| {
        let mut counts: FxHashMap<(Block, usize), usize> = FxHashMap::default();
        let mut unknown: FxHashMap<Block, usize> = FxHashMap::default();
        for &access in accesses {
            let banks = field.banks(source, access);
            *unknown.entry(access.block).or_default() += usize::from(banks.len() > 1);
            for bank in banks {
                *counts.entry((access.block, bank)).or_default() += 1;
            }
        }
        // Each access to an unknown bank costs a port and a multiplexer on every bank.
        let harmless = unknown.values().all(|&count| count <= 2);
        harmless.then(|| (counts.into_values().max(), field))
    };
    let fields = (0..=memory.address_width() - bits).map(|low| Field { low, bits });
    Some(fields.filter_map(crowding).min_by_key(|it| it.0)?.1)
}

impl Banks {
    fn new(edit: &mut Edit<'_>, memory: &Memory, field: Field) -> Self {
        let Field { low, bits } = field;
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
        Self { field, first }
    }

    fn access(&self, edit: &mut Edit<'_>, value: Value, def: &Def, banks: Range<usize>) -> Value {
        let (_, whole, wanted) = def.access().expect("a load or store");
        let parts: Vec<Value> = self
            .field
            .rest(edit.width(whole))
            .map(|(low, bits)| edit.op(Op::Slice(low), bits, &[whole]))
            .collect();
        let inner = match parts[..] {
            [high, low] => edit.op(Op::Concat, edit.width(high) + edit.width(low), &parts),
            _ => parts[0],
        };
        let number = edit.op(Op::Slice(self.field.low as u8), self.field.bits, &[whole]);
        let (is_store, is_known) = (edit.function.is_store(value), banks.len() == 1);
        let in_bank = |bank: usize| {
            let mut def = def.clone();
            if let Some((mem, address, guard)) = def.access_mut() {
                (*mem, *address) = (self.first + bank, inner);
                if is_store && !is_known {
                    let here = edit.with_constant(Op::Eq, number, bank as u128);
                    *guard = edit.and(wanted, here);
                }
            }
            edit.append(def, edit.width(value))
        };
        let results: Vec<Value> = banks.map(in_bank).collect();
        if is_store {
            value
        } else {
            edit.pick(number, &results)
        }
    }

    fn relation(&self, memory: &Memory) -> Expr {
        let field =
            |(low, bits): (u8, u32)| (Expr::Op(Op::Slice(low), bits, vec![Expr::Address]), bits);
        let parts = self.field.rest(memory.address_width()).map(field);
        let joined =
            parts.reduce(|(high, a), (low, b)| (Expr::binary(Op::Concat, a + b, high, low), a + b));
        let (inner, _) = joined.expect("a bank has an address");
        let mut words: Vec<Expr> = (0..1 << self.field.bits)
            .map(|bank| Expr::word(self.first + bank, inner.clone()))
            .collect();
        for bit in self.field.low..self.field.low + self.field.bits {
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
