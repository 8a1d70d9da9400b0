//! Orders a machine's work into groups, most of which a cycle can skip.
//!
//! Registers are written in place, so each write comes after the reads of the old value. Where
//! that is impossible, as in a swap, the old value is copied at the start of the cycle.

use super::expression::MAX_NESTING;
use super::machine::{Gate, Id, Machine, Place};
use super::needs::{ALWAYS, Guard, Needs};
use super::sums::{self, Sums};
use crate::ir::Op;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub enum Work {
    /// Computes a gate that has a variable, or copies a register.
    Gate(Id),
    /// Makes a long sum 0.
    Clear(Id),
    /// Adds to a long sum one of its terms.
    Term(Id, Id),
    /// An index into [`Machine::updates`].
    Update(usize),
}

#[derive(Clone, Debug)]
pub struct Task {
    pub work: Work,
    pub guard: Guard,
    /// The gates with variables, and the registers, that it reads.
    pub reads: Vec<Id>,
    /// The memories that it reads.
    memories: Vec<usize>,
    /// The gates and variables that its code names, counting repeats.
    pub size: usize,
}

pub struct Plan {
    pub tasks: Vec<Task>,
    /// Whether a gate has a variable. Any other is written out where it is used. A register with
    /// one is copied.
    pub named: IndexVec<Id, bool>,
}

pub fn plan(machine: &Machine, needs: &Needs) -> Plan {
    let uses = machine.uses();
    let long = long_sums(machine, needs, &uses);
    let mut named = name_gates(machine, needs, &uses, &long);
    let task = |work, guard| task(machine, needs, &named, work, guard);
    let mut tasks = Vec::new();
    for id in named.indices().filter(|&id| named[id]) {
        let guard = needs.gates[id];
        let Some((terms, _)) = long.get(&id) else {
            tasks.push(task(Work::Gate(id), guard));
            continue;
        };
        for &term in terms {
            let nonzero = needs.nonzero(&machine.gates, term);
            tasks.push(task(
                Work::Term(id, term),
                needs.guards.tighter(guard, nonzero),
            ));
        }
    }
    // Listed last, so that every read of a memory is before its writes.
    let mut stores = Vec::new();
    for (index, update) in machine.updates.iter().enumerate() {
        let list = if matches!(update.place, Place::Word(_)) {
            &mut stores
        } else {
            &mut tasks
        };
        list.push(task(Work::Update(index), needs.updates[index]));
    }
    tasks.append(&mut stores);
    let order = Sorter::new(machine, needs, &tasks).run(&mut named);
    let is_copied = |&id: &Id| named[id] && matches!(machine.gates.all[id].0, Gate::Register(_));
    let copies = named.indices().filter(is_copied).map(Work::Gate);
    let first = copies
        .chain(long.into_keys().map(Work::Clear))
        .map(|work| Task {
            work,
            guard: ALWAYS,
            reads: Vec::new(),
            memories: Vec::new(),
            size: 1,
        });
    let sorted = order.into_iter().map(|index| tasks[index].clone());
    Plan {
        tasks: first.chain(sorted).collect(),
        named,
    }
}

/// For each, its [`Sums::parts`].
type LongSums = BTreeMap<Id, (Vec<Id>, Vec<Id>)>;

/// The sums of words that have many terms with a guard.
fn long_sums(machine: &Machine, needs: &Needs, uses: &IndexVec<Id, u32>) -> LongSums {
    let (gates, sums) = (&machine.gates, Sums::new(&machine.gates, uses));
    let is_root =
        |&id: &Id| uses[id] > 0 && sums.is_or(id) && !sums.inner[id] && gates.width(id) > 1;
    let has_guard = |&&term: &&Id| needs.nonzero(gates, term) != ALWAYS;
    let all = uses
        .indices()
        .filter(is_root)
        .map(|id| (id, sums.parts(id)));
    all.filter(|(_, (terms, _))| terms.iter().filter(has_guard).count() > sums::SHORT)
        .collect()
}

fn name_gates(
    machine: &Machine,
    needs: &Needs,
    uses: &IndexVec<Id, u32>,
    long: &LongSums,
) -> IndexVec<Id, bool> {
    let gates = &machine.gates.all;
    let mut named = index_vec![false; gates.len()];
    let mut depths: IndexVec<Id, u32> = index_vec![0; gates.len()];
    for (id, (gate, width)) in gates.iter_enumerated() {
        let deepest = gate
            .operands()
            .iter()
            .map(|&operand| depths[operand] + 1)
            .max();
        let Some(depth) = deepest.filter(|_| uses[id] > 0 && needs.exact[id].is_none()) else {
            continue;
        };
        // A small condition is cheaper to test again than to compute in every cycle.
        let plain = |&id: &Id| {
            depths[id] == 0 || (depths[id] == 1 && matches!(gates[id], (Gate::Op(Op::Not, _), 1)))
        };
        let cheap = *width == 1
            && matches!(gate, Gate::Op(Op::And | Op::Not, _))
            && gate.operands().iter().all(plain);
        // So are some bits of a variable, which states far apart often share.
        let is_part = matches!(gate, Gate::Op(Op::Slice(_) | Op::Zext, _)) && depth == 1;
        let is_shared = uses[id] > 1 && !cheap && !is_part;
        named[id] =
            is_shared || depth >= MAX_NESTING || id == machine.stop || long.contains_key(&id);
        depths[id] = if named[id] { 0 } else { depth };
    }
    for &joint in long.values().flat_map(|(_, joints)| joints) {
        named[joint] = false;
    }
    named
}

fn task(
    machine: &Machine,
    needs: &Needs,
    named: &IndexVec<Id, bool>,
    work: Work,
    guard: Guard,
) -> Task {
    let gates = &machine.gates.all;
    let (mut open, own): (Vec<Id>, _) = match work {
        Work::Gate(id) => (vec![id], Some(id)),
        Work::Clear(_) => (Vec::new(), None),
        Work::Term(_, term) => (vec![term], None),
        Work::Update(index) => (machine.updates[index].operands().collect(), None),
    };
    let (mut reads, mut memories, mut size) = (Vec::new(), Vec::new(), 0);
    while let Some(id) = open.pop() {
        size += 1;
        let gate = &gates[id].0;
        if (named[id] && own != Some(id)) || matches!(gate, Gate::Register(_)) {
            reads.push(id);
            continue;
        }
        if needs.exact[id].is_none() {
            open.extend(gate.operands());
        }
        if let Gate::Word(cell) = gate {
            memories.push(cell.memory);
        }
    }
    reads.sort_unstable();
    reads.dedup();
    Task {
        work,
        guard,
        reads,
        memories,
        size,
    }
}

/// A register's first update, which waits for the tasks that read the old value.
struct Overwrite {
    task: usize,
    readers: usize,
}

struct Sorter<'a> {
    tasks: &'a [Task],
    /// For each task, those that need it done, and the number of things that it still waits for.
    after: Vec<Vec<usize>>,
    waiting: Vec<usize>,
    overwrites: FxHashMap<Id, Overwrite>,
    /// The registers whose first update still waits for readers.
    held: BTreeSet<Id>,
    /// Each guard's place in the order of the states.
    ranks: Vec<usize>,
    /// Each task after its guard's rank, or after [`ALWAYS`].
    ready: BTreeSet<(usize, usize)>,
}

impl<'a> Sorter<'a> {
    fn new(machine: &Machine, needs: &Needs, tasks: &'a [Task]) -> Self {
        let mut sorter = Self {
            tasks,
            after: vec![Vec::new(); tasks.len()],
            waiting: vec![0; tasks.len()],
            overwrites: FxHashMap::default(),
            held: BTreeSet::new(),
            ranks: needs.guards.ranks(),
            ready: BTreeSet::new(),
        };
        sorter.follow_values(machine);
        sorter.follow_writes(machine);
        for (index, task) in tasks.iter().enumerate() {
            for &register in &task.reads {
                if let Some(overwrite) = sorter.overwrites.get_mut(&register)
                    && overwrite.task != index
                {
                    overwrite.readers += 1;
                    sorter.waiting[overwrite.task] += usize::from(sorter.held.insert(register));
                }
            }
        }
        for index in 0..tasks.len() {
            sorter.waiting[index] += 1;
            sorter.release(index);
        }
        sorter
    }

    fn edge(&mut self, first: usize, then: usize) {
        self.after[first].push(then);
        self.waiting[then] += 1;
    }

    fn follow_values(&mut self, machine: &Machine) {
        let mut computes: IndexVec<Id, Range<usize>> = index_vec![0..0; machine.gates.all.len()];
        for (index, task) in self.tasks.iter().enumerate() {
            for first in task.reads.iter().flat_map(|&id| computes[id].clone()) {
                self.edge(first, index);
            }
            // The terms of a sum are listed together.
            if let Work::Gate(id) | Work::Term(id, _) = task.work {
                computes[id] = index - computes[id].len()..index + 1;
            }
        }
    }

    /// Keeps the updates of each register and of each memory in order, and after its reads.
    fn follow_writes(&mut self, machine: &Machine) {
        let mut registers: FxHashMap<usize, Id> = FxHashMap::default();
        for (id, (gate, _)) in machine.gates.all.iter_enumerated() {
            if let Gate::Register(slot) = *gate {
                registers.insert(slot, id);
            }
        }
        let mut latest: FxHashMap<usize, usize> = FxHashMap::default();
        let mut accesses: Vec<Vec<usize>> = vec![Vec::new(); machine.memories()];
        for (index, task) in self.tasks.iter().enumerate() {
            let place = match task.work {
                Work::Update(update) => Some(machine.updates[update].place),
                _ => None,
            };
            match place {
                Some(Place::Register(slot)) => match latest.insert(slot, index) {
                    Some(first) => self.edge(first, index),
                    None => drop(self.overwrites.insert(
                        registers[&slot],
                        Overwrite {
                            task: index,
                            readers: 0,
                        },
                    )),
                },
                Some(Place::Word(cell)) => {
                    for first in std::mem::replace(&mut accesses[cell.memory], vec![index]) {
                        self.edge(first, index);
                    }
                }
                _ => {}
            }
            task.memories
                .iter()
                .for_each(|&memory| accesses[memory].push(index));
        }
    }

    fn release(&mut self, task: usize) {
        self.waiting[task] -= 1;
        if self.waiting[task] == 0 {
            let rank = self.ranks.get(self.tasks[task].guard);
            self.ready.insert((*rank.unwrap_or(&ALWAYS), task));
        }
    }

    /// Sweeps backwards through the states, as the stages of a pipeline read what earlier ones
    /// overwrite. A task without a guard comes as soon as the present guard has none ready.
    fn run(mut self, copied: &mut IndexVec<Id, bool>) -> Vec<usize> {
        let (mut order, mut rank) = (Vec::new(), ALWAYS);
        while order.len() < self.tasks.len() {
            let Some(&last) = self.ready.last() else {
                let register = self
                    .held
                    .pop_first()
                    .expect("only reads of old values make cycles");
                copied[register] = true;
                self.release(self.overwrites[&register].task);
                continue;
            };
            let (its_rank, next) = match self.ready.range(..=(rank, usize::MAX)).next_back() {
                Some(&earlier) if earlier.0 == rank || last.0 != ALWAYS => earlier,
                _ => last,
            };
            self.ready.remove(&(its_rank, next));
            if its_rank != ALWAYS {
                rank = its_rank;
            }
            order.push(next);
            self.finish(next);
        }
        order
    }

    fn finish(&mut self, task: usize) {
        for then in std::mem::take(&mut self.after[task]) {
            self.release(then);
        }
        for register in &self.tasks[task].reads {
            let Some(overwrite) = self
                .overwrites
                .get_mut(register)
                .filter(|found| found.task != task)
            else {
                continue;
            };
            overwrite.readers -= 1;
            let writer = overwrite.task;
            if overwrite.readers == 0 && self.held.remove(register) {
                self.release(writer);
            }
        }
    }
}
