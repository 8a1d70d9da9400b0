//! The registers of the datapath: which one holds a value, and when it is written.

use super::{Arm, Builder, Expr, Signal, TRUE, merge};
use crate::check::verilog::Place;
use crate::ir::{Block, Def, Machine, START, State, Target, Value};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

/// What a register is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    /// Holds a value wherever no tokens of its own block overlap.
    Kept(Value),
    /// Carries a value through a pipeline for at most one interval, from this state on.
    Staged(Value, State),
    /// Holds a parameter of a pipeline for one interval.
    Mailbox(Value),
}

index_vec::define_index_type! {
    struct RegisterId = u32;
}

/// A write whose logic is still to be made.
struct Wanted {
    register: RegisterId,
    state: State,
    exit: Option<usize>,
    value: Value,
}

/// A token in `state` writes as it takes `exit`, or without one as it moves on.
struct Write {
    state: State,
    exit: Option<usize>,
    value: Expr,
}

struct Register {
    purpose: Purpose,
    signal: Signal,
    writes: Vec<Write>,
    /// The last state of each block that reads it.
    last_reads: FxHashMap<Block, State>,
    /// The blocks that it must reach from its value's own.
    live_in: FxHashSet<Block>,
}

#[derive(Default)]
pub(super) struct Registers {
    all: IndexVec<RegisterId, Register>,
    by_purpose: FxHashMap<Purpose, RegisterId>,
    wanted: Vec<Wanted>,
    /// The parameter that a value of a pipeline becomes, if it waits in a mailbox, and the cycle
    /// in which it is handed over.
    posted_as: FxHashMap<Value, (Value, u32)>,
}

impl Registers {
    pub fn new(machine: &Machine) -> Self {
        let mut registers = Self::default();
        for &block in &machine.cfg.order {
            let data = &machine.function.blocks[block];
            for (index, &param) in data.params.iter().enumerate() {
                if machine.interval(block).is_some() && !machine.is_bypass(block, index) {
                    let (value, handover) =
                        (data.exits[0].args[index], machine.handover(block, index));
                    if machine.home(value) == Some(block)
                        && *machine.function.def(value) != Def::Param
                    {
                        registers.posted_as.insert(value, (param, handover));
                    }
                }
            }
        }
        registers
    }

    fn want(&mut self, register: RegisterId, state: State, exit: Option<usize>, value: Value) {
        self.wanted.push(Wanted {
            register,
            state,
            exit,
            value,
        });
    }
}

impl Builder<'_> {
    /// The register that holds `value` in `state`.
    pub(super) fn stored(&mut self, state: State, value: Value) -> Expr {
        let (block, cycle) = self.place_of(state);
        let home = self.home(value);
        let Some(spacing) = self.machine.spacing(block).filter(|_| home == block) else {
            let index = self.register(Purpose::Kept(value), state);
            self.keep_until(index, value, block);
            return self.read(self.registers.all[index].signal);
        };
        let birth = self.machine.birth(value);
        // A mailbox serves for the interval in which it holds this very value.
        let lodging = match self.function.def(value) {
            Def::Param if self.machine.is_bypass(block, self.positions[value]) => None,
            Def::Param => Some((value, birth)),
            _ => (self.registers.posted_as.get(&value)).map(|&(param, at)| (param, at + 1)),
        };
        let lodging = lodging.filter(|&(_, from)| cycle >= from);
        let base = lodging.map_or(birth + 1, |(_, from)| from);
        let first = self.machine.state(block, cycle - (cycle - base) % spacing);
        let purpose = match lodging {
            Some((param, from)) if cycle < from + spacing => Purpose::Mailbox(param),
            _ => Purpose::Staged(value, first),
        };
        let index = self.register(purpose, state);
        let signal = self.registers.all[index].signal;
        self.claim(value, first..state + 1, signal);
        self.read(signal)
    }

    pub(super) fn mailbox(&mut self, param: Value, reader: State) -> Expr {
        let index = self.register(Purpose::Mailbox(param), reader);
        self.read(self.registers.all[index].signal)
    }

    fn claim(&mut self, value: Value, states: std::ops::Range<State>, signal: Signal) {
        let register = self.name(signal);
        let places = self.module.witness.places.entry(value).or_default();
        match places
            .iter_mut()
            .rfind(|place| place.states.start == states.start)
        {
            Some(place) => place.states.end = place.states.end.max(states.end),
            None if states.is_empty() => {}
            None => places.push(Place { states, register }),
        }
    }

    fn register(&mut self, purpose: Purpose, reader: State) -> RegisterId {
        let index = match self.registers.by_purpose.get(&purpose) {
            Some(&index) => index,
            None => self.new_register(purpose),
        };
        let block = self.place_of(reader).0;
        let last = self.registers.all[index]
            .last_reads
            .entry(block)
            .or_insert(reader);
        *last = reader.max(*last);
        index
    }

    fn new_register(&mut self, purpose: Purpose) -> RegisterId {
        let (Purpose::Kept(value) | Purpose::Staged(value, _) | Purpose::Mailbox(value)) = purpose;
        let is_param = *self.function.def(value) == Def::Param;
        let overlaps = self.machine.spacing(self.home(value)).is_some();
        let suffix = match purpose {
            Purpose::Staged(_, first) => format!("_s{}", self.place_of(first).1),
            Purpose::Kept(_) if overlaps || !is_param => "_r".into(),
            _ => String::new(),
        };
        let name = self.value_name(value) + &suffix;
        let signal = self.signal(&name, self.function.width(value), true);
        let index = self.registers.all.push(Register {
            purpose,
            signal,
            writes: Vec::new(),
            last_reads: FxHashMap::default(),
            live_in: FxHashSet::default(),
        });
        self.registers.by_purpose.insert(purpose, index);
        self.plan_writes(index, value);
        index
    }

    /// Asks for the writes of a new register, and tells the checker where it holds `value`.
    fn plan_writes(&mut self, index: RegisterId, value: Value) {
        let (machine, home, position) = (self.machine, self.home(value), self.positions[value]);
        let Register {
            purpose, signal, ..
        } = self.registers.all[index];
        let end = machine.states.len_idx();
        match purpose {
            Purpose::Staged(_, first) => self.registers.want(index, first - 1, None, value),
            Purpose::Kept(_) if machine.spacing(home).is_some() => {
                self.claim(value, START..machine.span(home).start, signal);
                self.claim(value, machine.span(home).end..end, signal);
            }
            Purpose::Kept(_) if *self.function.def(value) == Def::Param => {
                self.want_entries(index, home, position);
                self.claim(value, START..end, signal);
            }
            Purpose::Kept(_) => {
                let birth = machine.state(home, machine.birth(value));
                self.registers.want(index, birth, None, value);
                self.claim(value, START..machine.span(home).start, signal);
                self.claim(value, birth + 1..end, signal);
            }
            Purpose::Mailbox(_) => {
                self.want_entries(index, home, position);
                if machine.is_posted(home, position) {
                    let older = machine.state(home, machine.handover(home, position));
                    let handed = machine.exit(older, 0).args[position];
                    self.registers.want(index, older, None, handed);
                }
                let name = self.name(signal);
                self.module.witness.mailboxes.insert(value, name);
            }
        }
    }

    fn want_entries(&mut self, index: RegisterId, block: Block, position: usize) {
        for (state, exit) in self.machine.entries(block) {
            let argument = self.machine.exit(state, exit).args[position];
            self.registers.want(index, state, Some(exit), argument);
        }
    }

    /// Notes that `block` reads a kept value. A pipeline writes it at the exits that lead there.
    fn keep_until(&mut self, index: RegisterId, value: Value, block: Block) {
        let home = self.home(value);
        let overlaps = self.machine.spacing(home).is_some();
        if !overlaps && *self.function.def(value) != Def::Param {
            return;
        }
        let mut work = vec![block];
        while let Some(block) = work.pop() {
            if block == home || !self.registers.all[index].live_in.insert(block) {
                continue;
            }
            for (state, exit) in self.machine.entries(block) {
                let from = self.place_of(state).0;
                if from == home && overlaps {
                    self.registers.want(index, state, Some(exit), value);
                }
                work.push(from);
            }
        }
    }

    /// Makes the logic that the registers take in, and says whether there was any to make.
    pub(super) fn feed_registers(&mut self) -> bool {
        let any = !self.registers.wanted.is_empty();
        while let Some(wanted) = self.registers.wanted.pop() {
            let (state, exit) = (wanted.state, wanted.exit);
            let value = self.value(state, wanted.value);
            self.registers.all[wanted.register]
                .writes
                .push(Write { state, exit, value });
        }
        any
    }

    pub(super) fn connect_registers(&mut self) {
        for mut register in std::mem::take(&mut self.registers.all) {
            register
                .writes
                .sort_by_key(|write| (write.state, write.exit));
            let section = match register.purpose {
                Purpose::Kept(value) | Purpose::Mailbox(value)
                    if *self.function.def(value) == Def::Param =>
                {
                    self.machine.state(self.home(value), 0)
                }
                _ => register.writes[0].state,
            };
            let arms = if self.is_fleeting(&register) {
                vec![(TRUE, register.writes[0].value.clone())]
            } else {
                self.update_arms(&register)
            };
            self.update(section.index(), register.signal, arms);
        }
    }

    /// Whether the register is only read in the cycle after its one write, and so needs no enable.
    fn is_fleeting(&self, register: &Register) -> bool {
        let [
            Write {
                state, exit: None, ..
            },
        ] = register.writes[..]
        else {
            return false;
        };
        let block = self.place_of(state).0;
        let next = |(&reader, &last): (&Block, &State)| {
            reader == block && last == state + 1 && !self.machine.states[last].stalls
        };
        register.last_reads.iter().all(next)
    }

    /// Whether a token in `state` that does not take `exit` may still need what the register holds.
    fn is_needed_otherwise(&self, register: &Register, state: State, exit: usize) -> bool {
        let (block, cycle) = self.place_of(state);
        let overlaps = self.machine.spacing(block).is_some();
        let read_later = |&last: &State| overlaps || last > state;
        let timing = &self.machine.schedule.blocks[block];
        let exits = &self.function.blocks[block].exits;
        let leads_to_a_read = |other: usize| match exits[other].target {
            Target::Block(next) if overlaps || timing.exits[other] >= cycle => {
                register.live_in.contains(&next)
            }
            _ => false,
        };
        register.last_reads.get(&block).is_some_and(read_later)
            || (0..exits.len()).any(|other| other != exit && leads_to_a_read(other))
    }

    /// Each write, with what tells it from the others. One on an exit wins over one without.
    fn write_arms(&mut self, register: &Register) -> Vec<Arm> {
        let mut arms = Vec::new();
        for write in &register.writes {
            let only_if = match write.exit {
                Some(exit) => self.singled_out(write.state, exit),
                None => {
                    let rival = |w: &&Write| self.machine.concur(w.state, write.state);
                    let rivals = register.writes.iter().filter(rival);
                    let exits: Vec<_> = rivals.filter_map(|w| Some((w.state, w.exit?))).collect();
                    !self.any_taken(&exits)
                }
            };
            arms.push(Arm {
                state: write.state,
                only_if,
                value: write.value.clone(),
            });
        }
        arms
    }

    /// The conditions and values of the register's [`super::Update`].
    fn update_arms(&mut self, register: &Register) -> Vec<(Expr, Expr)> {
        let arms = self.write_arms(register);
        let (own, contested) = (self.read(register.signal), self.contested(&arms));
        let mut enabled = Vec::new();
        for ((write, arm), contested) in register.writes.iter().zip(arms).zip(contested) {
            let moves = self.control.moves[write.state].clone();
            let enable = match write.exit {
                _ if arm.value == own => continue,
                Some(exit)
                    if contested || self.is_needed_otherwise(register, write.state, exit) =>
                {
                    self.taken(write.state, exit)
                }
                None if contested => moves & arm.only_if.clone(),
                _ => moves,
            };
            enabled.push((enable, arm));
        }
        // A constant that comes first costs no logic: it becomes the flip-flops' set or reset.
        let mut values = enabled.iter().map(|(_, arm)| &arm.value);
        let constant = values
            .find(|value| matches!(value, Expr::Const(..)))
            .cloned();
        let (resets, rest): (Vec<_>, Vec<_>) =
            (enabled.into_iter()).partition(|(_, arm)| Some(&arm.value) == constant.as_ref());
        let mut chain = merge(resets.into_iter().map(|(enable, arm)| (enable, arm.value)));
        let (enables, rest): (Vec<_>, Vec<_>) = rest.into_iter().unzip();
        chain.push((Expr::any(enables), self.choose(own.width(), &rest)));
        chain
    }
}
