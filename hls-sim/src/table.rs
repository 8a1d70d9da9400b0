//! A machine as data, which costs rustc nothing, and whose cycles cost only what their states use.
//!
//! A gate is computed when it is first asked for in a cycle. What asks is the updates of the
//! *guards* that hold: sets of flags, one of which is 1. In reset and tracing, all guards hold.
//!
//! The text has one row a line, a letter and numbers. Gates and flags count in the order of theirs.
//!
//! | Row | Is |
//! |---|---|
//! | `c bits`, `p pin`, `f flag` | A gate: a constant, a pin, a flag |
//! | `r slot`, `R slot` | A register; one that goes on in the next slot |
//! | `w memory address lanes lane` | One lane of a memory's word |
//! | `o operation a b` | What the caller's function gives for these gates |
//! | `& a b`, `? condition a b` | *And*, and a choice; they ask for no more than they need |
//! | `+ gates..` | The *or* of these, and of its terms whose guards hold |
//! | `F slot value` | A flag, with its value after reset |
//! | `g flags..`, `a` | A guard; one that always holds. The next two rows belong to the last guard |
//! | `t sum gate` | A term that is 0 outside the guard |
//! | `u order enable value place` | An update of the gate `place`. Of two, the later in order wins |
//! | `e gate` | Is computed early in each cycle, which keeps the recursion shallow |
//! | `s gate` | Ends the step |

use crate::Words;
use crate::layout::pin;
use std::sync::LazyLock;

/// Generated code may be in a crate without `std`, so it uses this name.
pub type Lazy<T> = LazyLock<T>;

/// What the operation of this number gives for two operands.
pub type Operate<'a> = &'a dyn Fn(usize, u128, u128) -> u128;

/// Each row as its letter and its numbers, which come both whole and as indices.
pub(crate) fn rows(text: &str) -> impl Iterator<Item = (&str, Vec<u128>, Vec<usize>)> {
    text.lines().map(|row| {
        let (letter, numbers) = row.split_at(1);
        let numbers = numbers.split_ascii_whitespace().map(str::parse);
        let numbers: Vec<u128> = numbers
            .collect::<Result<_, _>>()
            .expect("a row has numbers");
        let indices = numbers.iter().map(|&n| n as usize).collect();
        (letter, numbers, indices)
    })
}

#[derive(Default)]
pub struct Table {
    gates: Vec<Gate>,
    flags: Vec<Flag>,
    guards: Vec<Guard>,
    always: Vec<usize>,
    updates: Vec<Update>,
    early: Vec<usize>,
    stop: usize,
}

enum Gate {
    Const(u128),
    Place(Place),
    Word {
        memory: usize,
        address: usize,
        lanes: usize,
        lane: usize,
    },
    Operation(usize, usize, usize),
    And(usize, usize),
    Choice(usize, usize, usize),
    Sum(Box<[usize]>),
}

#[derive(Clone, Copy)]
enum Place {
    Pin(usize),
    Flag(usize),
    Register(usize),
    Wide(usize),
    Word(usize, usize),
}

struct Flag {
    slot: usize,
    after_reset: bool,
    guards: Vec<usize>,
}

#[derive(Default)]
struct Guard {
    /// Each as its sum and its gate.
    terms: Vec<(usize, usize)>,
    updates: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Update {
    enable: usize,
    value: usize,
    place: usize,
}

impl Table {
    /// Panics if the compiler did not write `text`.
    pub fn new(text: &str) -> Self {
        let mut table = Self::default();
        for (letter, numbers, indices) in rows(text) {
            match letter {
                "c" => table.gates.push(Gate::Const(numbers[0])),
                _ => table.add(letter, &indices),
            }
        }
        table
    }

    fn add(&mut self, letter: &str, numbers: &[usize]) {
        let guards = self.guards.len();
        match (letter, numbers) {
            ("F", &[slot, value]) => self.flags.push(Flag {
                slot,
                after_reset: value == 1,
                guards: Vec::new(),
            }),
            ("g" | "a", flags) => {
                self.guards.push(Guard::default());
                self.always.extend((letter == "a").then_some(guards));
                for &flag in flags {
                    self.flags[flag].guards.push(guards);
                }
            }
            ("t", &[sum, gate]) => self.guards[guards - 1].terms.push((sum, gate)),
            ("u", &[order, enable, value, place]) => {
                let length = self.updates.len().max(order + 1);
                self.updates.resize(length, Update::default());
                self.updates[order] = Update {
                    enable,
                    value,
                    place,
                };
                self.guards[guards - 1].updates.push(order);
            }
            ("e", &[gate]) => self.early.push(gate),
            ("s", &[gate]) => self.stop = gate,
            _ => self.gates.push(Gate::new(letter, numbers)),
        }
    }

    /// A [`crate::Step`], once it is given what each operation computes.
    pub fn step(
        &self,
        operate: Operate,
        pins: &mut [u128],
        registers: &mut [u64],
        memories: &mut [Words],
    ) {
        let is_raised = |&flag: &usize| registers[self.flags[flag].slot] == 1;
        let mut step = Step {
            raised: (0..self.flags.len()).filter(is_raised).collect(),
            table: self,
            gates: &self.gates,
            operate,
            pins,
            registers,
            memories,
            cycle: 0,
            computed: &mut vec![0; self.gates.len()],
            values: &mut vec![0; self.gates.len()],
            terms: Vec::new(),
            last_terms: &mut vec![0; self.gates.len()],
            due: &mut vec![0; self.updates.len().div_ceil(64)],
            writes: Vec::new(),
        };
        while !step.cycle() {}
    }
}

impl Gate {
    fn new(letter: &str, numbers: &[usize]) -> Self {
        match (letter, numbers) {
            ("p", &[pin]) => Self::Place(Place::Pin(pin)),
            ("f", &[flag]) => Self::Place(Place::Flag(flag)),
            ("r", &[slot]) => Self::Place(Place::Register(slot)),
            ("R", &[slot]) => Self::Place(Place::Wide(slot)),
            ("w", &[memory, address, lanes, lane]) => Self::Word {
                memory,
                address,
                lanes,
                lane,
            },
            ("o", &[operation, a, b]) => Self::Operation(operation, a, b),
            ("&", &[a, b]) => Self::And(a, b),
            ("?", &[condition, a, b]) => Self::Choice(condition, a, b),
            ("+", gates) => Self::Sum(gates.into()),
            _ => panic!("no row is `{letter}` with {numbers:?}"),
        }
    }
}

/// This runs unoptimised, where a slice is much quicker to index than a `Vec`.
struct Step<'a> {
    table: &'a Table,
    gates: &'a [Gate],
    operate: Operate<'a>,
    pins: &'a mut [u128],
    registers: &'a mut [u64],
    memories: &'a mut [Words],
    /// The flags that are 1.
    raised: Vec<usize>,
    /// Counts from 1.
    cycle: u64,
    /// For each gate, the cycle that its value is from.
    computed: &'a mut [u64],
    values: &'a mut [u128],
    /// The terms whose guards hold: each as its sum, its gate, and the term of that sum before it.
    terms: Vec<(usize, usize, usize)>,
    /// For each sum, its last term. Terms count from 1, and 0 is none.
    last_terms: &'a mut [usize],
    /// A bit for each update whose guard holds.
    due: &'a mut [u64],
    writes: Vec<(Place, u128)>,
}

impl Step<'_> {
    /// Runs one cycle, and gives whether it was the last.
    fn cycle(&mut self) -> bool {
        let table = self.table;
        let reset = self.pins[pin::RESET] == 1;
        self.cycle += 1;
        if reset || self.pins[pin::TRACE] == 1 {
            self.hold(&Vec::from_iter(0..table.guards.len()));
        }
        self.hold(&table.always);
        for index in 0..self.raised.len() {
            self.hold(&table.flags[self.raised[index]].guards);
        }
        for &gate in &table.early {
            self.value(gate);
        }
        self.plan_writes();
        let stop = self.value(table.stop) == 1;
        while let Some((sum, ..)) = self.terms.pop() {
            self.last_terms[sum] = 0;
        }
        while let Some(flag) = self.raised.pop() {
            self.registers[table.flags[flag].slot] = 0;
        }
        for index in 0..self.writes.len() {
            match self.writes[index] {
                (Place::Flag(_), _) if reset => {}
                (place, bits) => self.write(place, bits),
            }
        }
        if reset {
            let raised = (0..table.flags.len()).filter(|&flag| table.flags[flag].after_reset);
            raised.for_each(|flag| self.write(Place::Flag(flag), 1));
        }
        stop
    }

    fn hold(&mut self, guards: &[usize]) {
        for &guard in guards {
            let Guard { terms, updates } = &self.table.guards[guard];
            for &(sum, gate) in terms {
                self.terms.push((sum, gate, self.last_terms[sum]));
                self.last_terms[sum] = self.terms.len();
            }
            for &update in updates {
                self.due[update / 64] |= 1 << (update % 64);
            }
        }
    }

    fn plan_writes(&mut self) {
        self.writes.clear();
        let mut word = 0;
        while word < self.due.len() {
            let bits = self.due[word];
            if bits == 0 {
                word += 1;
                continue;
            }
            self.due[word] = bits & (bits - 1);
            let update = self.table.updates[64 * word + bits.trailing_zeros() as usize];
            if self.value(update.enable) == 1 {
                let write = (self.place(update.place), self.value(update.value));
                self.writes.push(write);
            }
        }
    }

    fn place(&mut self, gate: usize) -> Place {
        match self.gates[gate] {
            Gate::Place(place) => place,
            Gate::Word {
                memory,
                address,
                lanes,
                lane,
            } => Place::Word(memory, self.value(address) as usize * lanes + lane),
            _ => unreachable!("it has no place"),
        }
    }

    fn value(&mut self, gate: usize) -> u128 {
        if self.computed[gate] == self.cycle {
            return self.values[gate];
        }
        let bits = match self.gates[gate] {
            Gate::Const(bits) => bits,
            Gate::Operation(operation, a, b) => {
                (self.operate)(operation, self.value(a), self.value(b))
            }
            Gate::And(a, b) => match self.value(a) {
                0 => 0,
                bits => bits & self.value(b),
            },
            Gate::Choice(condition, a, b) => match self.value(condition) {
                0 => self.value(b),
                _ => self.value(a),
            },
            Gate::Sum(ref gates) => self.sum(gates, self.last_terms[gate]),
            Gate::Place(_) | Gate::Word { .. } => {
                let place = self.place(gate);
                self.read(place)
            }
        };
        (self.computed[gate], self.values[gate]) = (self.cycle, bits);
        bits
    }

    fn sum(&mut self, mut gates: &[usize], mut term: usize) -> u128 {
        let mut bits = 0;
        while let [gate, rest @ ..] = gates {
            (bits, gates) = (bits | self.value(*gate), rest);
        }
        while term != 0 {
            let (_, gate, before) = self.terms[term - 1];
            (bits, term) = (bits | self.value(gate), before);
        }
        bits
    }

    fn read(&self, place: Place) -> u128 {
        let registers = &*self.registers;
        match place {
            Place::Pin(pin) => self.pins[pin],
            Place::Flag(flag) => registers[self.table.flags[flag].slot] as u128,
            Place::Register(slot) => registers[slot] as u128,
            Place::Wide(slot) => registers[slot] as u128 | (registers[slot + 1] as u128) << 64,
            Place::Word(memory, index) => self.memories[memory][index],
        }
    }

    fn write(&mut self, place: Place, bits: u128) {
        match place {
            Place::Pin(pin) => self.pins[pin] = bits,
            Place::Flag(flag) => {
                if std::mem::replace(&mut self.registers[self.table.flags[flag].slot], 1) == 0 {
                    self.raised.push(flag);
                }
            }
            Place::Register(slot) => self.registers[slot] = bits as u64,
            Place::Wide(slot) => {
                self.registers[slot] = bits as u64;
                self.registers[slot + 1] = (bits >> 64) as u64;
            }
            Place::Word(memory, index) => self.memories[memory][index] = bits,
        }
    }
}
