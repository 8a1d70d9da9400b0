//! Forwards a loop's recent stores to the loads that may want them.
//!
//! The loop remembers its last few stores. A load takes its word from the latest one with its
//! address, and reads memory only if there is none, so it no longer has to wait for them.

use super::oracle::Oracle;
use super::{Edit, Source, Step};
use crate::analysis::Access;
use crate::check::Expr;
use crate::device::{self, Arrival, Picos};
use crate::ir::{Def, Mem, MemoryKind, Op, Value};
use rustc_hash::FxHashMap;

/// The most stores that are remembered, and the most loads that look at them.
const DEEPEST: usize = 4;
const MOST_LOADS: usize = 4;

struct Plan {
    store: Access,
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
    let plans = plans(source, period);
    plans.first()?;
    let mut edit = Edit::new(source, None);
    let mut remember = |plan: &Plan| {
        (0..plan.depth)
            .map(|_| remember(&mut edit, plan.store))
            .collect()
    };
    let histories: Vec<(&Plan, Vec<Recent>)> = plans.iter().map(|it| (it, remember(it))).collect();
    let mut seen_by: FxHashMap<Value, &[Recent]> = FxHashMap::default();
    for (plan, recent) in &histories {
        seen_by.extend(plan.loads.iter().map(|&load| (load, &recent[..])));
    }
    edit.rewrite(|edit, value, def| {
        let recent = seen_by.get(&value)?;
        Some(load(edit, def.clone(), edit.width(value), recent))
    });
    let mut witness = edit.witness();
    for (Plan { store, .. }, recent) in &histories {
        hand_on(&mut edit, *store, recent);
        let claims = (0..recent.len()).map(|age| claim(source, store.mem, &recent[..=age]));
        source
            .cut_in(&mut witness, store.block)
            .holds
            .extend(claims);
    }
    Some(edit.finish_with(witness, true))
}

/// For the memories that a loop loads from, and then stores to once.
fn plans(source: &Source, period: Picos) -> Vec<Plan> {
    let mut oracle = None;
    let plan = |accesses: Vec<Access>| {
        let (&store, loads) = accesses.split_last().filter(|(last, _)| last.is_store)?;
        let memory = &source.function.memories[store.mem];
        let most = match memory.kind {
            MemoryKind::Argument => 1,
            _ => MOST_LOADS,
        };
        let simple = !memory.is_stream() && memory.lanes.len() == 1 && loads.len() <= most;
        (simple && !loads.iter().any(|it| it.is_store)).then_some(())?;
        let distances = loads
            .iter()
            .map(|load| distance(source, load.value, store, period));
        let depth = distances.max()?.min(DEEPEST);
        let oracle = oracle.get_or_insert_with(|| Oracle::new(source));
        let loads = may_meet(oracle, store, loads, depth);
        (!loads.is_empty()).then_some(Plan {
            store,
            loads,
            depth,
        })
    };
    let loops = source.one_block_loops();
    let accesses = loops.map(|it| source.function.accesses_by_memory(&[it.header]));
    accesses
        .flat_map(|it| it.into_values())
        .filter_map(plan)
        .collect()
}

/// The cycles from a load to a store, were the store as early as its data allows.
fn distance(source: &Source, load: Value, store: Access, period: Picos) -> usize {
    let function = &source.function;
    let mut times: FxHashMap<Value, (usize, Arrival)> = FxHashMap::default();
    for &value in &function.blocks[store.block].body {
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
                arrival = device::arrival(function, value, |_| Arrival::REGISTER);
                cycle += (arrival.time / period) as usize + 1;
            }
            _ => {}
        }
        times.insert(value, (cycle, arrival));
    }
    times
        .get(&store.value)
        .map_or(1, |&(cycle, _)| cycle.max(1))
}

/// The loads that may read what `store` wrote at most `depth` iterations before.
fn may_meet(oracle: &mut Oracle<'_>, store: Access, loads: &[Access], depth: usize) -> Vec<Value> {
    oracle.at(store.block);
    let (written, guard) = (oracle.value(store.address), oracle.value(store.guard));
    let mut meeting = Vec::new();
    for _ in 0..depth {
        oracle.again(store.block);
        for load in loads {
            let (read, wanted) = (oracle.value(load.address), oracle.value(load.guard));
            if !meeting.contains(&load.value)
                && !oracle.compares(&[guard, wanted], Op::Eq, written, read, false)
            {
                meeting.push(load.value);
            }
        }
    }
    meeting
}

fn remember(edit: &mut Edit<'_>, store: Access) -> Recent {
    let old = &edit.source.function;
    let (block, memory) = (store.block, &old.memories[store.mem]);
    edit.pos = old.values[store.value].pos;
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
fn hand_on(edit: &mut Edit<'_>, store: Access, recent: &[Recent]) {
    let Def::Store { data, .. } = edit.function.def(store.value) else {
        unreachable!("a store is kept");
    };
    let (mut valid, address, data) = (edit.now(store.guard), edit.now(store.address), data[0]);
    if edit.function.memories[store.mem].can_be_overrun() {
        edit.forget_shared();
        let inside = edit.is_within(store.mem, address);
        valid = edit.and(valid, inside);
    }
    let mut onward = vec![valid, address, data];
    for older in &recent[..recent.len() - 1] {
        onward.extend([older.valid, older.address, older.data]);
    }
    let zero = |&value: &Value| edit.constant(0, edit.width(value));
    let none: Vec<Value> = onward.iter().map(zero).collect();
    edit.pass(store.block, 0, onward);
    for &(from, exit) in &edit.source.cfg.entries[store.block] {
        if from != store.block {
            edit.pass(from, exit, none.clone());
        }
    }
}

/// The last of `recent` tells what memory holds, unless a later store had the same address.
fn claim(source: &Source, mem: Mem, recent: &[Recent]) -> Expr {
    let (oldest, later) = recent.split_last().expect("not empty");
    let address = || Expr::Value(oldest.address);
    let mut right = Expr::Value(oldest.data).equals(Expr::word(mem, address()));
    let memory = &source.function.memories[mem];
    if memory.can_be_overrun() {
        right =
            right & address().less_than(Expr::Const(memory.words.into(), memory.address_width()));
    }
    let mut moot = !Expr::Value(oldest.valid);
    for later in later {
        moot = moot | (Expr::Value(later.valid) & Expr::Value(later.address).equals(address()));
    }
    moot | right
}
