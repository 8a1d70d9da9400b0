//! Forwards a loop's recent stores to the loads that may want them.
//!
//! The loop remembers its last few stores. A load takes its word from the latest one with its
//! address, and reads memory only if there is none, so it no longer has to wait for them.

use super::oracle::Oracle;
use super::{Edit, Source, Step};
use crate::check::Expr;
use crate::device::{self, Arrival, Picos};
use crate::ir::{Block, Def, Mem, MemoryKind, Op, Value};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The most stores that are remembered, and the most loads that look at them.
const DEEPEST: usize = 4;
const MOST_LOADS: usize = 4;

struct Plan {
    store: Value,
    loads: Vec<Value>,
    depth: usize,
}

/// A store as the loop remembers it.
#[derive(Clone, Copy)]
struct Recent {
    valid: Value,
    address: Value,
    data: Value,
}

pub fn forward(source: &Source, period: Picos) -> Option<Step> {
    let facts = source.recalled_facts();
    let mut oracle = Oracle::new(source, &facts);
    let mut edit = Edit::new(source, None);
    let mut history: FxHashMap<Value, Vec<Recent>> = FxHashMap::default();
    let mut planned: Vec<(Block, Plan)> = Vec::new();
    for around in source
        .loops
        .all()
        .filter(|around| source.is_one_block(around))
    {
        for plan in plans(source, &mut oracle, around.header, period) {
            let recent: Vec<Recent> = (0..plan.depth)
                .map(|_| remember(&mut edit, around.header, plan.store))
                .collect();
            history.extend(
                plan.loads
                    .iter()
                    .chain([&plan.store])
                    .map(|&v| (v, recent.clone())),
            );
            planned.push((around.header, plan));
        }
    }
    let forwarded = edit.rewrite(|edit, value, def| {
        let recent = history.get(&value).filter(|_| edit.width(value) > 0)?;
        Some(load(edit, def.clone(), edit.width(value), recent))
    });
    forwarded.then_some(())?;
    let mut witness = edit.witness();
    for (block, plan) in planned {
        let recent = &history[&plan.store];
        let mem = hand_on(&mut edit, block, plan.store, recent);
        let cut = witness.cuts.iter_mut().find(|cut| cut.before == block)?;
        cut.holds
            .extend((0..recent.len()).map(|age| claim(source, mem, &recent[..=age])));
    }
    Some(edit.finish_with(witness, true))
}

fn plans(source: &Source, oracle: &mut Oracle<'_>, block: Block, period: Picos) -> Vec<Plan> {
    let function = &source.function;
    let mut accesses: BTreeMap<Mem, Vec<Value>> = BTreeMap::new();
    for &value in &function.blocks[block].body {
        if let Some((mem, ..)) = function.def(value).access() {
            accesses.entry(mem).or_default().push(value);
        }
    }
    let plan = |(mem, mut loads): (Mem, Vec<Value>)| {
        let memory = &function.memories[mem];
        let store = loads.pop().filter(|&last| function.width(last) == 0)?;
        let ports = if memory.kind == MemoryKind::Argument {
            1
        } else {
            MOST_LOADS
        };
        let simple =
            !memory.is_stream() && memory.lanes.len() == 1 && (1..=ports).contains(&loads.len());
        (simple && loads.iter().all(|&load| function.width(load) > 0)).then_some(())?;
        let depth = loads
            .iter()
            .map(|&load| distance(source, block, load, store, period))
            .max()?;
        let loads = may_meet(oracle, block, store, &loads, depth.min(DEEPEST));
        (!loads.is_empty()).then_some(Plan {
            store,
            loads,
            depth: depth.min(DEEPEST),
        })
    };
    accesses.into_iter().filter_map(plan).collect()
}

/// The cycles from a load to a store, were the store as early as its data allows.
fn distance(source: &Source, block: Block, load: Value, store: Value, period: Picos) -> usize {
    let function = &source.function;
    let mut times: FxHashMap<Value, (usize, Arrival)> = FxHashMap::default();
    for &value in &function.blocks[block].body {
        let mut latest = None;
        function
            .def(value)
            .for_operands(|v| latest = latest.max(times.get(&v).map(|&(cycle, _)| cycle)));
        let Some(mut cycle) = latest.or((value == load).then_some(0)) else {
            continue;
        };
        let within = |v: Value| {
            times
                .get(&v)
                .filter(|t| t.0 == cycle)
                .map_or(Arrival::REGISTER, |t| t.1)
        };
        let mut arrival = device::arrival(function, value, within);
        match function.def(value) {
            Def::Load { .. } => {
                (cycle, arrival) = (cycle + 1, Arrival::at(arrival.time + device::LUT))
            }
            Def::Store { data, .. } => {
                let is_late = |&part: &Value| within(part).time + 3 * device::LUT > period;
                cycle += usize::from(data.iter().any(is_late))
            }
            _ if arrival.time > period => {
                cycle += (device::arrival(function, value, |_| Arrival::REGISTER).time / period)
                    as usize
                    + 1;
                arrival = device::arrival(function, value, |_| Arrival::REGISTER);
            }
            _ => {}
        }
        times.insert(value, (cycle, arrival));
    }
    times.get(&store).map_or(1, |&(cycle, _)| cycle.max(1))
}

/// The loads that may read what `store` wrote at most `depth` iterations before.
fn may_meet(
    oracle: &mut Oracle<'_>,
    block: Block,
    store: Value,
    loads: &[Value],
    depth: usize,
) -> Vec<Value> {
    let function = oracle.state.function;
    let terms = |oracle: &mut Oracle<'_>, value: Value| {
        let (_, address, guard) = function.def(value).access().expect("an access");
        (oracle.value(address), oracle.value(guard))
    };
    let (written, guard) = terms(oracle.at(block), store);
    let mut meeting = Vec::new();
    for _ in 0..depth {
        oracle.again(block);
        for &load in loads {
            let (read, wanted) = terms(oracle, load);
            if !meeting.contains(&load)
                && !oracle.compares(&[guard, wanted], Op::Eq, written, read, false)
            {
                meeting.push(load);
            }
        }
    }
    meeting
}

fn remember(edit: &mut Edit<'_>, block: Block, store: Value) -> Recent {
    let old = &edit.source.function;
    let (mem, ..) = old.def(store).access().expect("a store");
    let memory = &old.memories[mem];
    edit.pos = old.values[store].pos;
    let parts = [
        ("valid", 1),
        ("address", memory.address_width()),
        ("data", memory.lanes[0]),
    ];
    let [valid, address, data] =
        parts.map(|(part, width)| edit.param(block, width, format!("{}_last_{part}", memory.name)));
    Recent {
        valid,
        address,
        data,
    }
}

fn load(edit: &mut Edit<'_>, mut def: Def, width: u32, recent: &[Recent]) -> Value {
    let (_, address, wanted) = def.access().expect("a load");
    let hit = |recent: &Recent| {
        let same = edit.op(Op::Eq, 1, &[recent.address, address]);
        let valid = edit.and(recent.valid, wanted);
        edit.and(valid, same)
    };
    let hits: Vec<Value> = recent.iter().map(hit).collect();
    if let Def::Load { guard, .. } = &mut def {
        let any = edit.any(&hits);
        *guard = edit.and_not(wanted, any);
    }
    let mut word = edit.append(def, width);
    for (recent, hit) in recent.iter().zip(hits).rev() {
        word = edit.mux(hit, recent.data, word);
    }
    word
}

/// Gives the remembered stores their values on every way into the loop.
fn hand_on(edit: &mut Edit<'_>, block: Block, store: Value, recent: &[Recent]) -> Mem {
    let Def::Store {
        mem,
        address,
        ref data,
        guard,
    } = *edit.function.def(store)
    else {
        unreachable!("a store is kept");
    };
    let mut latest = Recent {
        valid: guard,
        address,
        data: data[0],
    };
    let memory = &edit.source.function.memories[mem];
    if memory.can_be_overrun() {
        edit.forget_shared();
        let inside = edit.with_constant(Op::LtU, address, memory.words.into());
        latest.valid = edit.and(guard, inside);
        edit.function.blocks[block].body.append(&mut edit.body);
    }
    let onward = [latest]
        .into_iter()
        .chain(recent.iter().copied())
        .take(recent.len());
    let onward: Vec<Value> = onward.flat_map(|r| [r.valid, r.address, r.data]).collect();
    let none: Vec<Value> = onward
        .iter()
        .map(|&v| edit.constant(0, edit.width(v)))
        .collect();
    for &(from, exit) in &edit.source.cfg.entries[block] {
        let args = if (from, exit) == (block, 0) {
            &onward
        } else {
            &none
        };
        edit.function.blocks[from].exits[exit].args.extend(args);
    }
    mem
}

/// The last of `recent` tells what memory holds, unless a later store had the same address.
fn claim(source: &Source, mem: Mem, recent: &[Recent]) -> Expr {
    let (oldest, later) = recent.split_last().expect("not empty");
    let bit = |op: Op, a: Expr, b: Expr| Expr::binary(op, 1, a, b);
    let address = Expr::Value(oldest.address);
    let mut word = bit(
        Op::Eq,
        Expr::Value(oldest.data),
        Expr::Read(mem, 0, Box::new(address.clone())),
    );
    let memory = &source.function.memories[mem];
    if memory.can_be_overrun() {
        let words = Expr::Const(memory.words.into(), memory.address_width());
        word = bit(Op::And, word, bit(Op::LtU, address.clone(), words));
    }
    let moot = later.iter().fold(
        Expr::Op(Op::Not, 1, vec![Expr::Value(oldest.valid)]),
        |moot, later| {
            let same = bit(Op::Eq, Expr::Value(later.address), address.clone());
            bit(Op::Or, moot, bit(Op::And, Expr::Value(later.valid), same))
        },
    );
    bit(Op::Or, moot, word)
}
