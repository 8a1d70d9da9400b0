//! Orders a machine's work into groups, most of which a cycle can skip.
//!
//! A gate's *guard* is a bit that is 1 whenever the gate's value matters: each path from the gate
//! to an update passes an arm, a second operand of `&&` or an enable that implies the guard. While
//! the guard is 0 the gate keeps an old value, which nothing then looks at.

use super::expression::MAX_NESTING;
use super::machine::{Gate, Id, Machine, Place};
use crate::ir::Op;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

pub type Guard = Option<Id>;

#[derive(Clone, Copy, Debug)]
pub enum Task {
    /// Computes a gate that has a variable.
    Gate(Id),
    /// An index into [`Machine::updates`].
    Update(usize),
}

pub struct Plan {
    pub groups: Vec<(Guard, Vec<Task>)>,
    /// Whether a gate has a variable. Any other is written out where it is used.
    pub named: IndexVec<Id, bool>,
    /// For each task of the groups in turn, the variables and registers that it reads.
    pub reads: Vec<Vec<Id>>,
}

pub fn live_gates(machine: &Machine) -> IndexVec<Id, bool> {
    let mut live = index_vec![false; machine.gates.all.len()];
    for id in machine
        .updates
        .iter()
        .flat_map(|update| update.operands())
        .chain([machine.stop])
    {
        live[id] = true;
    }
    for (id, (gate, _)) in machine.gates.all.iter_enumerated().rev() {
        if live[id] {
            gate.operands()
                .iter()
                .for_each(|&operand| live[operand] = true);
        }
    }
    live
}

/// For each bit, a guard that it implies. An inverted bit is seldom 0, so it makes no guard.
fn implied_guards(machine: &Machine) -> IndexVec<Id, Guard> {
    let mut implied: IndexVec<Id, Guard> = IndexVec::new();
    for (id, (gate, width)) in machine.gates.all.iter_enumerated() {
        implied.push(match gate {
            Gate::Const(_) | Gate::Op(Op::Not, _) => None,
            Gate::Op(Op::And, both) if *width == 1 => implied[both[0]].or(implied[both[1]]),
            _ => Some(id),
        });
    }
    implied
}

/// The uses of each gate, and the guard that they share.
struct Needs {
    uses: IndexVec<Id, u32>,
    guards: IndexVec<Id, Guard>,
}

impl Needs {
    fn new(machine: &Machine, implied: &IndexVec<Id, Guard>) -> Self {
        let count = machine.gates.all.len();
        let mut needs = Self {
            uses: index_vec![0; count],
            guards: index_vec![None; count],
        };
        needs.add(machine.stop, None);
        for update in &machine.updates {
            needs.add(update.enable, None);
            update
                .operands()
                .skip(1)
                .for_each(|id| needs.add(id, implied[update.enable]));
        }
        for (id, (gate, width)) in machine.gates.all.iter_enumerated().rev() {
            let guard = needs.guards[id];
            let lazy = matches!(gate, Gate::Op(Op::Mux, _))
                || (matches!(gate, Gate::Op(Op::And, _)) && *width == 1);
            for (position, &operand) in gate.operands().iter().enumerate() {
                match position {
                    _ if needs.uses[id] == 0 => {}
                    1 if lazy => needs.add(operand, guard.or(implied[gate.operands()[0]])),
                    _ => needs.add(operand, guard),
                }
            }
        }
        needs
    }

    fn add(&mut self, id: Id, guard: Guard) {
        let agreed = self.uses[id] == 0 || self.guards[id] == guard;
        self.guards[id] = guard.filter(|&guard| agreed && guard != id);
        self.uses[id] += 1;
    }
}

pub fn plan(machine: &Machine) -> Plan {
    let gates = &machine.gates.all;
    let implied = implied_guards(machine);
    let needs = Needs::new(machine, &implied);
    let mut named = name_gates(machine, &needs, &implied);
    named[machine.stop] = !gates[machine.stop].0.operands().is_empty();
    let mut tasks: Vec<(Guard, Task)> = Vec::new();
    for id in gates.indices().filter(|&id| named[id]) {
        tasks.push((needs.guards[id], Task::Gate(id)));
    }
    let updates = machine.updates.iter().enumerate();
    let (stores, others): (Vec<_>, Vec<_>) =
        updates.partition(|(_, update)| matches!(update.place, Place::Word(_)));
    // Every read of a memory comes before the writes, which keep their order.
    let unordered = tasks.len() + others.len();
    for (index, update) in others.into_iter().chain(stores) {
        tasks.push((implied[update.enable], Task::Update(index)));
    }
    let reads: Vec<Vec<Id>> = tasks
        .iter()
        .map(|&(guard, task)| reads(machine, &named, guard, task))
        .collect();
    let mut plan = Plan {
        groups: Vec::new(),
        named,
        reads: Vec::new(),
    };
    let before = dependences(machine, &tasks[..unordered], &reads);
    for index in order(&tasks[..unordered], &before)
        .into_iter()
        .chain(unordered..tasks.len())
    {
        let (guard, task) = tasks[index];
        match plan.groups.last_mut() {
            Some(group) if group.0 == guard => group.1.push(task),
            _ => plan.groups.push((guard, vec![task])),
        }
        plan.reads.push(reads[index].clone());
    }
    plan
}

fn name_gates(
    machine: &Machine,
    needs: &Needs,
    implied: &IndexVec<Id, Guard>,
) -> IndexVec<Id, bool> {
    let gates = &machine.gates.all;
    let mut named: IndexVec<Id, bool> = needs.uses.iter().map(|&uses| uses > 1).collect();
    let mut depths: IndexVec<Id, u32> = index_vec![0; gates.len()];
    let mut guards: Vec<Guard> = machine
        .updates
        .iter()
        .map(|update| implied[update.enable])
        .collect();
    for (id, (gate, _)) in gates
        .iter_enumerated()
        .filter(|&(id, _)| needs.uses[id] > 0)
    {
        // A condition is cheaper to test again, in its group, than to compute in every cycle.
        let cheap = is_condition(machine, id, &named, &depths);
        let depth = gate
            .operands()
            .iter()
            .map(|&operand| depths[operand] + 1)
            .max()
            .unwrap_or(0);
        named[id] = depth > 0 && ((named[id] && !cheap) || depth >= MAX_NESTING);
        depths[id] = if named[id] { 0 } else { depth };
        guards.push(needs.guards[id].filter(|_| named[id]));
    }
    let mut work: Vec<Id> = guards.into_iter().flatten().collect();
    while let Some(guard) = work.pop() {
        if !gates[guard].0.operands().is_empty() && !std::mem::replace(&mut named[guard], true) {
            work.extend(needs.guards[guard]);
        }
    }
    named
}

/// Whether a gate is a small `&&` or `!` of variables and registers.
fn is_condition(
    machine: &Machine,
    id: Id,
    named: &IndexVec<Id, bool>,
    depths: &IndexVec<Id, u32>,
) -> bool {
    let plain = |&operand: &Id| {
        depths[operand] == 0
            || matches!(&machine.gates.all[operand].0, Gate::Op(Op::Not, inner) if named[inner[0]] || depths[inner[0]] == 0)
    };
    match &machine.gates.all[id] {
        (Gate::Op(Op::Not, operands), 1) => depths[operands[0]] == 0,
        (Gate::Op(Op::And, operands), 1) => operands.iter().all(plain),
        _ => false,
    }
}

fn reads(machine: &Machine, named: &IndexVec<Id, bool>, guard: Guard, task: Task) -> Vec<Id> {
    let gates = &machine.gates.all;
    let mut work: Vec<Id> = match task {
        Task::Gate(id) => gates[id].0.operands().to_vec(),
        Task::Update(index) => machine.updates[index].operands().collect(),
    };
    work.extend(guard);
    let mut found = Vec::new();
    while let Some(id) = work.pop() {
        if named[id] || matches!(gates[id].0, Gate::Register(_)) {
            found.push(id);
        } else {
            work.extend(gates[id].0.operands());
        }
    }
    found
}

/// For each task, those that must come before it.
fn dependences(machine: &Machine, tasks: &[(Guard, Task)], reads: &[Vec<Id>]) -> Vec<Vec<usize>> {
    let mut computes: FxHashMap<Id, usize> = FxHashMap::default();
    for (index, &(_, task)) in tasks.iter().enumerate() {
        if let Task::Gate(id) = task {
            computes.insert(id, index);
        }
    }
    let mut latest: FxHashMap<usize, usize> = FxHashMap::default();
    let mut before: Vec<Vec<usize>> = Vec::new();
    for (index, &(_, task)) in tasks.iter().enumerate() {
        let mut earlier: Vec<usize> = reads[index]
            .iter()
            .filter_map(|id| computes.get(id).copied())
            .collect();
        if let Task::Update(update) = task
            && let Place::Register(slot) = machine.updates[update].place
        {
            earlier.extend(latest.insert(slot, index));
        }
        before.push(earlier);
    }
    before
}

/// Keeps to one guard for as long as it has a task that is ready.
fn order(tasks: &[(Guard, Task)], before: &[Vec<usize>]) -> Vec<usize> {
    let mut waiting: Vec<usize> = before.iter().map(Vec::len).collect();
    let mut after = vec![Vec::new(); tasks.len()];
    let mut ready = BTreeSet::new();
    let mut by_guard: BTreeMap<Guard, BTreeSet<usize>> = BTreeMap::new();
    for (index, earlier) in before.iter().enumerate() {
        earlier.iter().for_each(|&first| after[first].push(index));
        if earlier.is_empty() {
            ready.insert(index);
            by_guard.entry(tasks[index].0).or_default().insert(index);
        }
    }
    let (mut order, mut guard) = (Vec::new(), None);
    while let Some(&first) = ready.first() {
        let mut take = |guard| by_guard.get_mut(&guard).and_then(BTreeSet::pop_first);
        let next = take(guard)
            .or_else(|| take(None))
            .or_else(|| take(tasks[first].0));
        let next = next.expect("the first ready task is among those of its guard");
        ready.remove(&next);
        order.push(next);
        guard = tasks[next].0;
        for &later in &after[next] {
            waiting[later] -= 1;
            if waiting[later] == 0 {
                ready.insert(later);
                by_guard.entry(tasks[later].0).or_default().insert(later);
            }
        }
    }
    assert_eq!(
        order.len(),
        tasks.len(),
        "no guard depends on what it guards"
    );
    order
}
