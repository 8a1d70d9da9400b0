//! Builds the state machine and the datapath of a scheduled function.
//!
//! Each [`State`] has a bit that says whether a token is in it. Logic is made on demand, from the
//! ports backwards, so a value gets a register only where a later cycle reads it.

mod control;
mod expr;
mod handshake;
mod inline;
mod memories;
mod module;
mod registers;
mod streams;
mod units;
mod values;

pub use expr::Expr;
pub use module::*;

use crate::diagnostic::Pos;
use crate::ir::{self, Block, Function, Machine, Mem, Names, Role, Schedule, State, Value};
use expr::{FALSE, TRUE};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

/// The hardware for a schedule that has passed its check.
pub fn build(function: &Function, schedule: &Schedule) -> Module {
    let machine = Machine::new(function, schedule);
    let mut builder = Builder::new(&machine);
    builder.declare_tokens();
    builder.declare_memories();
    builder.declare_streams();
    builder.declare_units();
    builder.decide_moves();
    builder.connect_tokens();
    builder.connect_memories();
    builder.connect_streams();
    builder.connect_handshake();
    while builder.feed_registers() | builder.feed_units() {}
    builder.connect_registers();
    builder.connect_units();
    builder.connect_arrivals();
    inline::inline(&mut builder.module, &builder.nameless);
    builder.module
}

/// One of the ways in which a signal gets its value.
#[derive(Clone)]
struct Arm {
    state: State,
    /// Tells it from other arms that may be active in the same cycle.
    only_if: Expr,
    value: Expr,
}

struct Builder<'a> {
    machine: &'a Machine<'a>,
    function: &'a Function,
    /// Its first sections are those of the states.
    module: Module,
    names: Names,
    /// How often each name has been asked for.
    repeats: FxHashMap<String, u32>,
    /// The wires of values that the user has not named.
    nameless: FxHashSet<Signal>,
    ports: FxHashMap<Role, Signal>,
    /// For each field of the arguments: its port, its lowest bit there and its width.
    arguments: Vec<(Role, u32, u32)>,
    /// Where each parameter is in its block's list.
    positions: IndexVec<Value, usize>,
    accesses: IndexVec<Mem, Vec<(State, Value)>>,
    values: FxHashMap<(State, Value), Expr>,
    control: control::Control,
    registers: registers::Registers,
    memories: memories::Memories,
    streams: FxHashMap<Mem, streams::Stream>,
    units: units::Units,
}

impl<'a> Builder<'a> {
    fn new(machine: &'a Machine<'a>) -> Self {
        let function = machine.function;
        let mut module = Module {
            name: ir::module_name(function),
            pos: function.pos,
            ports: ir::ports(function),
            ..Module::default()
        };
        module.witness.unmasked = crate::check::verilog::needless_masks(machine);
        let (mut names, mut ports) = (Names::default(), FxHashMap::default());
        for port in &module.ports {
            let signal = module.signals.push(SignalData {
                name: names.claim(&port.name),
                width: port.width,
                is_register: false,
            });
            ports.insert(port.role, signal);
        }
        names.claim(&module.name);
        Self {
            machine,
            function,
            module,
            names,
            repeats: FxHashMap::default(),
            nameless: FxHashSet::default(),
            ports,
            arguments: ir::field_places(function, true),
            positions: machine.param_positions(),
            accesses: machine.accesses(),
            values: FxHashMap::default(),
            control: control::Control::default(),
            registers: registers::Registers::new(machine),
            memories: memories::Memories::default(),
            streams: FxHashMap::default(),
            units: units::Units::default(),
        }
    }

    fn fresh_name(&mut self, wish: &str) -> String {
        let wish = ir::identifier(wish);
        loop {
            let count = self.repeats.entry(wish.clone()).or_default();
            *count += 1;
            let name = match *count {
                1 => wish.clone(),
                count => format!("{wish}_{count}"),
            };
            if self.names.is_free(&name) {
                return self.names.claim(&name);
            }
        }
    }

    fn signal(&mut self, wish: &str, width: u32, is_register: bool) -> Signal {
        let name = self.fresh_name(wish);
        self.module.signals.push(SignalData {
            name,
            width,
            is_register,
        })
    }

    fn name(&self, signal: Signal) -> String {
        self.module.signals[signal].name.clone()
    }

    fn read(&self, signal: Signal) -> Expr {
        Expr::Bits(signal, 0, self.module.signals[signal].width)
    }

    fn port(&self, role: Role) -> Expr {
        self.read(self.ports[&role])
    }

    /// The block of a value that is neither a constant nor unused.
    fn home(&self, value: Value) -> Block {
        self.machine.home(value).expect("the value has a block")
    }

    fn section(&mut self, title: String, pos: Pos) -> usize {
        self.module.sections.push(Section {
            title,
            pos,
            ..Section::default()
        });
        self.module.sections.len() - 1
    }

    fn assign(&mut self, section: usize, target: Signal, low: u32, value: Expr, pos: Pos) {
        self.module.sections[section].assigns.push(Assign {
            target,
            low,
            value,
            pos,
        });
    }

    /// Drives the bits of an output from `low` up.
    fn output(&mut self, section: usize, role: Role, low: u32, value: Expr) {
        self.assign(section, self.ports[&role], low, value, Pos::default());
    }

    /// `value` under a name of its own, unless it is as short as one.
    fn wire(&mut self, section: usize, wish: &str, value: Expr, pos: Pos) -> Expr {
        if !matches!(value, Expr::Op(..)) {
            return value;
        }
        let signal = self.signal(wish, value.width(), false);
        self.assign(section, signal, 0, value, pos);
        self.read(signal)
    }

    fn update(&mut self, section: usize, target: Signal, mut arms: Vec<(Expr, Expr)>) {
        arms.retain(|arm| arm.0 != FALSE);
        if arms.is_empty() {
            // Synthesis may make anything of a register that nothing sets.
            let zero = Expr::Const(0, self.module.signals[target].width);
            arms.push((self.port(Role::Reset), zero));
        }
        (self.module.sections[section].updates).push(Update { target, arms });
    }

    /// A bit that reset sets to `initial`.
    fn flag(&mut self, section: usize, target: Signal, initial: Expr, next: Expr) {
        let arms = vec![(self.port(Role::Reset), initial), (TRUE, next)];
        self.update(section, target, arms);
    }

    /// For each arm, whether one with another value may be active in the same cycle.
    fn contested(&self, arms: &[Arm]) -> Vec<bool> {
        let mut rivals: FxHashMap<_, Vec<&Arm>> = FxHashMap::default();
        let key = |arm: &Arm| {
            let block = self.machine.states[arm.state].block;
            (
                block,
                self.machine.spacing(block).is_none().then_some(arm.state),
            )
        };
        for arm in arms {
            rivals.entry(key(arm)).or_default().push(arm);
        }
        let clash = |a: &Arm, b: &Arm| self.machine.concur(a.state, b.state) && a.value != b.value;
        let contested = |arm: &Arm| rivals[&key(arm)].iter().any(|other| clash(arm, other));
        arms.iter().map(contested).collect()
    }

    /// The value of the arm that applies. State bits alone choose it where they can, since they
    /// settle first.
    fn choose(&self, width: u32, arms: &[Arm]) -> Expr {
        let selected = arms
            .iter()
            .zip(self.contested(arms))
            .map(|(arm, contested)| {
                let only_if = if contested { arm.only_if.clone() } else { TRUE };
                (self.selects(arm.state) & only_if, arm.value.clone())
            });
        Expr::select(width, merge(selected))
    }
}

/// One condition for each distinct value, in the order of first appearance.
fn merge(arms: impl IntoIterator<Item = (Expr, Expr)>) -> Vec<(Expr, Expr)> {
    let mut merged: Vec<(Vec<Expr>, Expr)> = Vec::new();
    let mut seen = FxHashMap::default();
    for (condition, value) in arms {
        let index = *seen.entry(value.clone()).or_insert(merged.len());
        if index == merged.len() {
            merged.push((Vec::new(), value));
        }
        merged[index].0.push(condition);
    }
    let joined = |(conditions, value)| (Expr::any(conditions), value);
    merged.into_iter().map(joined).collect()
}
