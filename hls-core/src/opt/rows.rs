//! Gives the rows of a local array a RAM each, if a loop writes several of them in one trip, as it
//! does with line buffers.

use super::{Edit, Source, Step};
use crate::analysis::Access;
use crate::check::Expr;
use crate::ir::{Block, Def, Function, Mem, Memory, MemoryKind, Op, Value};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Shorter rows are better kept in registers.
const SHORTEST: u128 = 8;

/// Addresses from `start` up to `end`, and their new memory.
#[derive(Clone, Copy)]
struct Row {
    start: u128,
    end: u128,
    mem: Mem,
}

pub fn split_rows(source: &Source) -> Option<Step> {
    let function = &source.function;
    let arrays = function.accesses_by_memory(&source.cfg.order).into_iter();
    let wanted = arrays.filter_map(|(mem, all)| Some((mem, borders(source, &all)?, all)));
    let wanted: Vec<_> = wanted.collect();
    wanted.first()?;
    let mut edit = Edit::new(source, None);
    let (mut rows, mut reaches) = (BTreeMap::new(), FxHashMap::default());
    for (mem, borders, accesses) in wanted {
        rows.insert(mem, add_rows(&mut edit, &function.memories[mem], &borders));
        reaches.extend(
            accesses
                .iter()
                .map(|&it| (it.value, (mem, source.reach(it)))),
        );
    }
    edit.rewrite(|edit, value, def| {
        let &(mem, (least, greatest)) = reaches.get(&value)?;
        let mut last = None;
        for &row in rows[&mem]
            .iter()
            .filter(|row| row.start <= greatest && least < row.end)
        {
            last = Some(access(edit, value, def, row, (least, greatest)));
        }
        last.map(|new| if function.is_store(value) { value } else { new })
    });
    let mut step = edit.finish_on_facts();
    for (mem, rows) in rows {
        let relation = relation(&step.function, mem, &rows);
        for cut in &mut step.witness.cuts {
            cut.memories.push((mem, relation.clone()));
        }
        step.note(mem, &format!("is in {} RAMs, by rows", rows.len()));
    }
    Some(step)
}

/// Where each row starts, and where the last one ends. No load may span two.
fn borders(source: &Source, accesses: &[Access]) -> Option<Vec<u128>> {
    let memory = &source.function.memories[accesses[0].mem];
    let is_plain = memory.kind == MemoryKind::Local && memory.partition.is_none();
    (is_plain && accesses.iter().all(|&it| source.is_in_range(it))).then_some(())?;
    let (mut stores, mut loads) = (Vec::<(Block, (u128, u128))>::new(), Vec::new());
    for &access in accesses {
        match source.loops.around(access.block) {
            _ if !access.is_store => loads.push(source.reach(access)),
            Some(around) => stores.push((around.header, source.reach(access))),
            None => {}
        }
    }
    stores.sort_unstable();
    let apart = stores
        .windows(2)
        .filter(|pair| pair[0].0 == pair[1].0 && pair[0].1.1 < pair[1].1.0);
    let mut borders: Vec<u128> = apart.map(|pair| pair[1].1.0).collect();
    borders.retain(|&border| !loads.iter().any(|load| load.0 < border && border <= load.1));
    borders.extend([0, memory.words.into()]);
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

fn relation(function: &Function, whole: Mem, rows: &[Row]) -> Expr {
    let memory = &function.memories[whole];
    let width = memory.address_width();
    let wide = Expr::Op(Op::Zext, width + 1, vec![Expr::Address]);
    rows.iter().rev().fold(Expr::Unrelated, |beyond, row| {
        let offset = Expr::Address.minus(Expr::Const(row.start, width), width);
        let row_width = function.memories[row.mem].address_width();
        let word = Expr::word(row.mem, Expr::Op(Op::Slice(0), row_width, vec![offset]));
        let within = wide.clone().less_than(Expr::Const(row.end, width + 1));
        Expr::mux(memory.lanes[0], within, word, beyond)
    })
}
