//! Gives the rows of a local array a RAM each, if a loop writes several of them in one trip, as it
//! does with line buffers.

use super::{Edit, Source, Step};
use crate::check::Expr;
use crate::ir::{Block, Def, Mem, Memory, MemoryKind, Op, Value};
use std::collections::BTreeMap;

/// Shorter rows are better kept in registers.
const SHORTEST: u128 = 8;

struct Access {
    /// The header of the loop around it.
    within: Option<Block>,
    writes: bool,
    /// The least and the greatest address.
    bounds: (u128, u128),
}

/// Addresses from `start` up to `end`, and their new memory.
#[derive(Clone, Copy)]
struct Row {
    start: u128,
    end: u128,
    mem: Mem,
}

pub fn split_rows(source: &Source) -> Option<Step> {
    let function = &source.function;
    let local = |mem: Mem| function.memories[mem].kind == MemoryKind::Local;
    function.memories.indices().find(|&mem| local(mem))?;
    let ranges = source.ranges();
    let bounds = |address, block| ranges.at(function, address, block).unsigned_bounds();
    let mut accesses: BTreeMap<Mem, Vec<Access>> = BTreeMap::new();
    for value in source.body(&source.cfg.order) {
        if let Some((mem, address, _)) = function.def(value).access().filter(|it| local(it.0)) {
            let block = source.cfg.home[value]?;
            accesses.entry(mem).or_default().push(Access {
                within: source.loops.around(block).map(|around| around.header),
                writes: function.width(value) == 0,
                bounds: bounds(address, block),
            });
        }
    }
    let split = |(mem, accesses): (Mem, Vec<Access>)| {
        Some((mem, borders(&function.memories[mem], accesses)?))
    };
    let wanted: Vec<(Mem, Vec<u128>)> = accesses.into_iter().filter_map(split).collect();
    wanted.first()?;
    let mut edit = Edit::new(source, None);
    let (mut rows, mut notes) = (BTreeMap::new(), Vec::new());
    for (mem, borders) in wanted {
        let memory = &function.memories[mem];
        notes.push((
            memory.pos,
            format!(
                "`{}` is in {} RAMs, by rows",
                memory.name,
                borders.len() - 1
            ),
        ));
        rows.insert(mem, add_rows(&mut edit, memory, &borders));
    }
    edit.rewrite(|edit, value, def| {
        let (mem, address, _) = function.def(value).access()?;
        let (least, greatest) = bounds(address, edit.block);
        let touched = rows
            .get(&mem)?
            .iter()
            .filter(|row| row.start <= greatest && least < row.end);
        let made = touched.map(|&row| access(edit, value, def, row, (least, greatest)));
        made.collect::<Vec<_>>()
            .pop()
            .map(|new| if edit.width(value) == 0 { value } else { new })
    });
    let mut step = Step {
        needs_facts: true,
        notes,
        ..edit.finish()
    };
    let relations: Vec<_> = (rows.iter())
        .map(|(&mem, rows)| (mem, relation(&step.function.memories.raw, mem, rows)))
        .collect();
    for cut in &mut step.witness.cuts {
        cut.memories = relations.clone();
    }
    Some(step)
}

/// Where each row starts, and where the last one ends. No load may span two.
fn borders(memory: &Memory, mut accesses: Vec<Access>) -> Option<Vec<u128>> {
    let words = u128::from(memory.words);
    if memory.partition.is_some() || accesses.iter().any(|access| access.bounds.1 >= words) {
        return None;
    }
    let spans = |access: &Access, border| access.bounds.0 < border && border <= access.bounds.1;
    let mut stores: Vec<(Block, (u128, u128))> = (accesses.iter().filter(|access| access.writes))
        .filter_map(|access| Some((access.within?, access.bounds)))
        .collect();
    stores.sort_unstable();
    let apart = stores
        .windows(2)
        .filter(|pair| pair[0].0 == pair[1].0 && pair[0].1.1 < pair[1].1.0);
    let mut borders: Vec<u128> = apart.map(|pair| pair[1].1.0).collect();
    accesses.retain(|access| !access.writes);
    borders.retain(|&border| !accesses.iter().any(|load| spans(load, border)));
    borders.extend([0, words]);
    borders.sort_unstable();
    borders.dedup();
    let long = borders.windows(2).all(|row| row[1] - row[0] >= SHORTEST);
    (long && borders.len() > 2).then_some(borders)
}

fn add_rows(edit: &mut Edit<'_>, memory: &Memory, borders: &[u128]) -> Vec<Row> {
    let add = |(index, row): (usize, &[u128])| Row {
        start: row[0],
        end: row[1],
        mem: edit.function.memories.push(Memory {
            name: format!("{}_row{index}", memory.name).into(),
            words: (row[1] - row[0]) as u64,
            ..memory.clone()
        }),
    };
    borders.windows(2).enumerate().map(add).collect()
}

/// The part of an access, with addresses within `bounds`, that falls in one row.
fn access(edit: &mut Edit<'_>, value: Value, def: &Def, row: Row, bounds: (u128, u128)) -> Value {
    let mut def = def.clone();
    if let Some((mem, address, guard)) = def.access_mut() {
        if bounds.0 < row.start {
            let before = edit.with_constant(Op::LtU, *address, row.start);
            *guard = edit.and_not(*guard, before);
        }
        if bounds.1 >= row.end {
            let within = edit.with_constant(Op::LtU, *address, row.end);
            *guard = edit.and(*guard, within);
        }
        let offset = edit.with_constant(Op::Sub, *address, row.start);
        let width = edit.function.memories[row.mem].address_width();
        (*mem, *address) = (row.mem, edit.resize(offset, width, Op::Zext));
    }
    edit.append(def, edit.width(value))
}

fn relation(memories: &[Memory], whole: Mem, rows: &[Row]) -> Expr {
    let memory = &memories[whole.index()];
    let width = memory.address_width();
    let wide = Expr::Op(Op::Zext, width + 1, vec![Expr::Address]);
    rows.iter().rev().fold(Expr::Unrelated, |beyond, row| {
        let offset = Expr::binary(Op::Sub, width, Expr::Address, Expr::Const(row.start, width));
        let inner = Expr::Op(
            Op::Slice(0),
            memories[row.mem.index()].address_width(),
            vec![offset],
        );
        let within = Expr::binary(Op::LtU, 1, wide.clone(), Expr::Const(row.end, width + 1));
        Expr::mux(
            memory.lanes[0],
            within,
            Expr::Read(row.mem, 0, Box::new(inner)),
            beyond,
        )
    })
}
