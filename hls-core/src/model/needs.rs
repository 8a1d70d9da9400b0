//! Finds the cycles in which each gate and update of a machine can matter.
//!
//! Most of a module belongs to states that no call is in. A *guard* is a set of flags, and stands
//! for the cycles in which one of them is 1, and for all cycles of reset or tracing. Outside its
//! guard a gate or a register may keep an old value, because nothing that is observed depends on it.

use super::machine::{Gate, Gates, Id, Machine, Place};
use crate::ir::Op;
use hls_sim::layout::pin;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// A guard with more flags counts as always true.
const MAX_FLAGS: usize = 63;

/// The search's visits for each gate, and to spare. Round a shared operator, guards grow by one
/// flag at a time; when the visits are spent, those that still grow count as always true.
const VISITS: (usize, usize) = (3, 10_000);

/// An index into [`Guards::sets`], or [`ALWAYS`].
pub type Guard = usize;
pub const ALWAYS: Guard = usize::MAX;
/// The empty set.
const SELDOM: Guard = 0;

#[derive(Default)]
pub struct Guards {
    /// Each is sorted.
    pub sets: Vec<Vec<usize>>,
    known: FxHashMap<Vec<usize>, Guard>,
    unions: FxHashMap<(Guard, Guard), Guard>,
}

impl Guards {
    /// Each guard's place when they are sorted by their last flags.
    pub fn ranks(&self) -> Vec<usize> {
        let mut sorted = Vec::from_iter(0..self.sets.len());
        sorted.sort_by_key(|&guard| (self.sets[guard].last(), self.sets[guard].len()));
        let mut ranks = vec![0; sorted.len()];
        for (rank, guard) in sorted.into_iter().enumerate() {
            ranks[guard] = rank;
        }
        ranks
    }

    fn of(&mut self, flags: Vec<usize>) -> Guard {
        if flags.len() > MAX_FLAGS {
            return ALWAYS;
        }
        *self.known.entry(flags).or_insert_with_key(|flags| {
            self.sets.push(flags.clone());
            self.sets.len() - 1
        })
    }

    fn union(&mut self, a: Guard, b: Guard) -> Guard {
        if a == b || a == SELDOM || b == SELDOM || a == ALWAYS || b == ALWAYS {
            return a.max(b);
        }
        if let Some(&known) = self.unions.get(&(a, b)) {
            return known;
        }
        let mut flags = [&self.sets[a][..], &self.sets[b]].concat();
        flags.sort_unstable();
        flags.dedup();
        let union = self.of(flags);
        self.unions.insert((a, b), union);
        union
    }

    fn without(&mut self, a: Guard, b: Guard) -> Guard {
        if a == ALWAYS {
            return a;
        }
        let left = self.sets[a]
            .iter()
            .filter(|flag| !self.sets[b].contains(flag));
        self.of(left.copied().collect())
    }

    /// Of two guards that both hold, the one that says more.
    pub fn tighter(&self, a: Guard, b: Guard) -> Guard {
        let size = |guard: Guard| {
            if guard == ALWAYS {
                usize::MAX
            } else {
                self.sets[guard].len()
            }
        };
        if size(b) < size(a) { b } else { a }
    }
}

pub struct Needs {
    pub guards: Guards,
    /// For a bit that is the *or* of some flags and nothing else, those flags.
    pub exact: IndexVec<Id, Option<Guard>>,
    /// For each bit, a guard that holds whenever it is 1.
    implied: IndexVec<Id, Guard>,
    pub gates: IndexVec<Id, Guard>,
    pub updates: Vec<Guard>,
}

impl Needs {
    pub fn new(machine: &Machine) -> Self {
        let mut needs = Self {
            guards: Guards::default(),
            exact: IndexVec::new(),
            implied: IndexVec::new(),
            gates: index_vec![SELDOM; machine.gates.all.len()],
            updates: vec![SELDOM; machine.updates.len()],
        };
        needs.guards.of(Vec::new());
        machine
            .gates
            .all
            .iter()
            .for_each(|(gate, width)| needs.imply(gate, *width));
        Search::new(machine, &mut needs).run();
        needs
    }

    /// The operands of a one-bit *and*: the one to look at first, then the other.
    pub fn leader_first(&self, a: Id, b: Id) -> [Id; 2] {
        match self.guards.tighter(self.implied[a], self.implied[b]) == self.implied[a] {
            true => [a, b],
            false => [b, a],
        }
    }

    /// A guard that holds whenever a gate is not 0.
    pub fn nonzero(&self, gates: &Gates, id: Id) -> Guard {
        self.implied[gates.as_gated(id).map_or(id, |(condition, _)| condition)]
    }

    fn imply(&mut self, gate: &Gate, width: u32) {
        let of = |position: usize| self.implied[gate.operands()[position]];
        let implied = match *gate {
            _ if width > 1 => ALWAYS,
            Gate::Flag(flag) => self.guards.of(vec![flag]),
            Gate::Const(0) | Gate::Pin(pin::RESET | pin::TRACE) => SELDOM,
            Gate::Op(Op::And, _) => self.guards.tighter(of(0), of(1)),
            Gate::Op(Op::Or | Op::Xor, _) => self.guards.union(of(0), of(1)),
            Gate::Op(Op::Mux, _) => self.guards.union(self.guards.tighter(of(0), of(1)), of(2)),
            _ => ALWAYS,
        };
        let exact = match gate {
            Gate::Flag(_) => true,
            Gate::Op(Op::Or, both) => {
                implied != ALWAYS && both.iter().all(|&id| self.exact[id].is_some())
            }
            _ => false,
        };
        self.implied.push(implied);
        self.exact.push(exact.then_some(implied));
    }
}

/// Widens guards, from what is observed backwards, until each covers its users.
struct Search<'a> {
    machine: &'a Machine,
    needs: &'a mut Needs,
    /// For each flag, a guard that holds in the cycle before any in which it is 1.
    before: Vec<Guard>,
    /// The updates of each register that is written in every cycle. What such a register holds
    /// matters for one cycle only.
    fleeting: FxHashMap<usize, Vec<usize>>,
    work: BTreeSet<Id>,
    visits_left: usize,
}

impl<'a> Search<'a> {
    fn new(machine: &'a Machine, needs: &'a mut Needs) -> Self {
        let mut before = vec![SELDOM; machine.flags.len()];
        let mut fleeting: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for update in &machine.updates {
            match update.place {
                Place::Flag(flag) => {
                    before[flag] = needs
                        .guards
                        .union(before[flag], needs.implied[update.enable])
                }
                Place::Register(slot) if machine.gates.as_const(update.enable) == Some(1) => {
                    fleeting.insert(slot, Vec::new());
                }
                _ => {}
            }
        }
        Self {
            machine,
            needs,
            before,
            fleeting,
            work: BTreeSet::new(),
            visits_left: VISITS.0 * machine.gates.all.len() + VISITS.1,
        }
    }

    fn run(&mut self) {
        self.gate(self.machine.stop, ALWAYS);
        for (index, update) in self.machine.updates.iter().enumerate() {
            match update.place {
                Place::Register(slot) if self.fleeting.contains_key(&slot) => {
                    self.fleeting.entry(slot).or_default().push(index);
                }
                _ => self.update(index, ALWAYS),
            }
        }
        while let Some(id) = self.work.pop_last() {
            self.visits_left = self.visits_left.saturating_sub(1);
            if self.visits_left == 0 {
                self.needs.gates[id] = ALWAYS;
            }
            self.visit(id);
        }
    }

    fn gate(&mut self, id: Id, guard: Guard) {
        let wider = self.needs.guards.union(self.needs.gates[id], guard);
        if std::mem::replace(&mut self.needs.gates[id], wider) != wider {
            self.work.insert(id);
        }
    }

    /// `guard`, given that `bit` is 1 too.
    fn given(&self, guard: Guard, bit: Id) -> Guard {
        self.needs.guards.tighter(guard, self.needs.implied[bit])
    }

    fn update(&mut self, index: usize, guard: Guard) {
        let update = &self.machine.updates[index];
        let guard = self.given(guard, update.enable);
        let wider = self.needs.guards.union(self.needs.updates[index], guard);
        self.needs.updates[index] = wider;
        update.operands().for_each(|id| self.gate(id, wider));
    }

    fn visit(&mut self, id: Id) {
        let guard = self.needs.gates[id];
        match self.machine.gates.all[id] {
            (Gate::Register(slot), _) => {
                let updates = self.fleeting.get(&slot).cloned().unwrap_or_default();
                let earlier = if updates.is_empty() {
                    SELDOM
                } else {
                    self.earlier(guard)
                };
                updates
                    .into_iter()
                    .for_each(|index| self.update(index, earlier));
            }
            (Gate::Op(Op::And, ref both), 1) => {
                let [leader, other] = self.needs.leader_first(both[0], both[1]);
                self.gate(leader, guard);
                self.gate(other, self.given(guard, leader));
            }
            (Gate::Op(Op::Mux, ref operands), _) => {
                let excluded = self.needs.exact[operands[0]];
                let otherwise =
                    excluded.map_or(guard, |flags| self.needs.guards.without(guard, flags));
                self.gate(operands[0], guard);
                self.gate(operands[1], self.given(guard, operands[0]));
                self.gate(operands[2], otherwise);
            }
            (ref gate, _) => gate
                .operands()
                .iter()
                .for_each(|&operand| self.gate(operand, guard)),
        }
    }

    /// A guard that holds in the cycle before any in which `guard` does.
    fn earlier(&mut self, guard: Guard) -> Guard {
        let guards = &mut self.needs.guards;
        let Some(flags) = guards.sets.get(guard).cloned() else {
            return ALWAYS;
        };
        flags
            .into_iter()
            .fold(SELDOM, |all, flag| guards.union(all, self.before[flag]))
    }
}
