//! Builds a machine from a netlist, with garbage wherever a memory leaves a value open.

use super::machine::{Cell, Flag, Gate, Gates, Id, Machine, Place, Update};
use super::ports::layout;
use crate::ir::netlist::{Array, Driver, Net, Netlist, Register};
use crate::ir::{self, Function, Op, bits_for};
use hls_sim::layout::{Port, Role, pin};
use index_vec::IndexVec;
use rustc_hash::FxHashSet;

/// Fails if the netlist does not have the ports of the function.
pub fn build(netlist: &Netlist, function: &Function) -> Result<Machine, String> {
    let layout = layout(function);
    let mut positions = Vec::new();
    for port in &layout.ports {
        let found = netlist.port(&port.name).filter(|&index| {
            let theirs = &netlist.ports[index];
            theirs.signal.width == port.width() && theirs.is_output != port.input
        });
        positions
            .push(found.ok_or_else(|| format!("the port `{}` is missing or differs", port.name))?);
    }
    if positions.len() != netlist.ports.len() {
        return Err("the module has a port too many".into());
    }
    let is_reset = |port: &Port| port.role == Role::Control(pin::RESET);
    let reset = layout
        .ports
        .iter()
        .position(is_reset)
        .map(|index| positions[index]);
    let mut gates = Gates::default();
    let always = gates.constant(1, 1);
    let mut builder = Builder {
        netlist,
        machine: Machine {
            layout,
            gates,
            flags: Vec::new(),
            updates: Vec::new(),
            roms: Vec::new(),
            stop: always,
        },
        always,
        reset,
        ports: vec![Vec::new(); positions.len()],
        nets: IndexVec::new(),
        split: FxHashSet::default(),
    };
    builder.own_registers();
    builder.import(&positions);
    for register in &netlist.registers {
        let (now, next) = (builder.nets[register.net], builder.nets[register.next]);
        match (
            builder.machine.gates.all[now].0.clone(),
            builder.reset_arms(register),
        ) {
            (Gate::Flag(flag), Some((_, otherwise))) => {
                builder.raise(flag, builder.nets[otherwise])
            }
            _ => builder.assign(now, next, now, always),
        }
    }
    netlist
        .memories
        .iter()
        .for_each(|array| builder.array(array));
    builder.surroundings();
    Ok(builder.machine)
}

pub struct Builder<'a> {
    netlist: &'a Netlist,
    pub machine: Machine,
    pub always: Id,
    /// The position of `ap_rst` in the netlist.
    reset: Option<usize>,
    /// The lanes of each port of the layout.
    pub ports: Vec<Vec<Id>>,
    nets: IndexVec<Net, Id>,
    /// The gates that have become updates.
    split: FxHashSet<Id>,
}

impl Builder<'_> {
    pub fn register(&mut self, name: &str, width: u32) -> Id {
        let layout = &mut self.machine.layout;
        let slot = layout.registers.len();
        layout.registers.push(width.min(64) as u8);
        layout.register_names += &format!("{name} ");
        if width > 64 {
            layout.registers.push((width - 64) as u8);
            layout.register_names += if name == "-" { "- " } else { "+ " };
        }
        self.machine.gates.add(Gate::Register(slot), width)
    }

    /// For a bit that `ap_rst` sets or clears: what it then becomes, and what it does otherwise.
    fn reset_arms(&self, register: &Register) -> Option<(bool, Net)> {
        let driver = |net: Net| &self.netlist.nodes[net].driver;
        let Driver::Op(Op::Mux, arms) = driver(register.next) else {
            return None;
        };
        match (
            driver(arms[0]),
            driver(arms[1]),
            self.netlist.width(register.net),
        ) {
            (&Driver::Input { port, .. }, &Driver::Const(bit), 1) if Some(port) == self.reset => {
                Some((bit == 1, arms[2]))
            }
            _ => None,
        }
    }

    fn register_or_flag(&mut self, register: &Register) -> Id {
        let slot = self.machine.layout.registers.len();
        let plain = self.register(&register.name, self.netlist.width(register.net));
        let Some((after_reset, _)) = self.reset_arms(register) else {
            return plain;
        };
        self.machine.flags.push(Flag { slot, after_reset });
        self.machine
            .gates
            .add(Gate::Flag(self.machine.flags.len() - 1), 1)
    }

    /// Makes an update of each way in which `next` can be 1, since each belongs to another state.
    fn raise(&mut self, flag: usize, next: Id) {
        let mut terms = vec![next];
        while let Some(term) = terms.pop() {
            match &self.machine.gates.all[term].0 {
                Gate::Op(Op::Or, both) if self.split.insert(term) => terms.extend(both),
                _ => self.update(term, Place::Flag(flag), self.always),
            }
        }
    }

    pub fn update(&mut self, enable: Id, place: Place, value: Id) {
        if self.machine.gates.as_const(enable) != Some(0) {
            self.machine.updates.push(Update {
                enable,
                place,
                value,
            });
        }
    }

    pub fn set(&mut self, enable: Id, register: Id, value: Id) {
        if let Gate::Register(slot) = self.machine.gates.all[register].0 {
            self.update(enable, Place::Register(slot), value);
        }
    }

    /// Gives every net and every port its gates. `positions` are those of the ports in the netlist.
    fn import(&mut self, positions: &[usize]) {
        let netlist = self.netlist;
        let mut inputs = vec![Vec::new(); positions.len()];
        for (port, &position) in self.machine.layout.ports.clone().iter().zip(positions) {
            if port.input {
                inputs[position] = self.input(port);
            }
        }
        for node in &netlist.nodes {
            let (gates, width) = (&mut self.machine.gates, node.width);
            let id = match node.driver {
                Driver::Const(bits) => gates.constant(bits, width),
                Driver::Input { port, low } => gates.cut(&inputs[port], low, width),
                Driver::Register(index) => self.register_or_flag(&netlist.registers[index]),
                Driver::Read { memory, read } => {
                    self.register(&netlist.memories[memory].reads[read].name, width)
                }
                Driver::Op(op, ref operands) => {
                    let operands: Vec<Id> = operands.iter().map(|&net| self.nets[net]).collect();
                    gates.op(op, width, &operands)
                }
            };
            self.nets.push(id);
        }
        for (index, &position) in positions.iter().enumerate() {
            let parts = netlist.ports[position].signal.parts.iter();
            let parts: Vec<Id> = parts.map(|&net| self.nets[net]).collect();
            let (port, mut low) = (&self.machine.layout.ports[index], 0);
            for &width in port.lanes.iter().filter(|_| !port.input) {
                self.ports[index].push(self.machine.gates.cut(&parts, low, width.into()));
                low += u32::from(width);
            }
            self.ports[index].append(&mut inputs[position]);
        }
    }

    /// Makes `register` take `value` under `enable`, where the updates so far give it `held`.
    /// Multiplexers that may pass `held` on become conditions, so that most cycles store nothing.
    fn assign(&mut self, register: Id, mut value: Id, held: Id, enable: Id) {
        let mut chain = Vec::new();
        let mut useful = 0;
        while let Gate::Op(Op::Mux, arms) = &self.machine.gates.all[value].0
            && value != held
            && !self.split.contains(&value)
        {
            chain.push((value, arms[0], arms[1], arms[2]));
            if self.may_pass(arms[1], held, 4) || arms[2] == held {
                useful = chain.len();
            }
            value = arms[2];
        }
        value = chain.get(useful).map_or(value, |link| link.0);
        let mut arms = Vec::new();
        let mut enable = enable;
        for &(mux, condition, then, otherwise) in &chain[..useful] {
            self.split.insert(mux);
            if then == held {
                let unless = self.machine.gates.not(condition);
                enable = self.machine.gates.and(enable, unless);
            } else {
                arms.push((self.machine.gates.and(enable, condition), then, otherwise));
            }
        }
        if value != held {
            self.set(enable, register, value);
        }
        for (enable, then, otherwise) in arms.into_iter().rev() {
            self.assign(register, then, otherwise, enable);
        }
    }

    fn may_pass(&self, value: Id, held: Id, depth: u32) -> bool {
        match &self.machine.gates.all[value].0 {
            _ if value == held => true,
            Gate::Op(Op::Mux, arms) if depth > 0 => arms[1..]
                .iter()
                .any(|&arm| self.may_pass(arm, held, depth - 1)),
            _ => false,
        }
    }

    /// Whether `writes` is 1 and the two addresses are the same.
    pub fn clash(&mut self, writes: Id, a: Id, b: Id) -> Id {
        let gates = &mut self.machine.gates;
        let same = if a == b {
            self.always
        } else {
            gates.op(Op::Eq, 1, &[a, b])
        };
        gates.and(writes, same)
    }

    /// `value`, or garbage if one of `writes` is enabled and has this address.
    fn spoil(&mut self, mut value: Id, address: Id, writes: &[ir::netlist::Write]) -> Id {
        for write in writes {
            let clash = self.clash(self.nets[write.enable], self.nets[write.address], address);
            let garbage = self.garbage(self.machine.gates.width(value));
            value = self.machine.gates.mux(clash, garbage, value);
        }
        value
    }

    fn array(&mut self, array: &Array) {
        let layout = &mut self.machine.layout;
        let memory = layout.memories.len() + layout.locals.len();
        let words = 1 << bits_for(u128::from(array.words - 1));
        match &array.contents {
            None => layout.add_local(&array.name, words, array.width as u8),
            Some(contents) => {
                let mut contents = contents.clone();
                contents.resize(words, (u128::MAX / 3) & ir::mask(array.width));
                self.machine.roms.push((contents, array.width));
            }
        }
        let cell = |address| Cell {
            memory,
            address,
            lanes: 1,
            lane: 0,
        };
        for read in &array.reads {
            let address = self.nets[read.address];
            let gate = match array.contents {
                None => Gate::Word(cell(address)),
                Some(_) => Gate::Rom(self.machine.roms.len() - 1, address),
            };
            let word = self.machine.gates.add(gate, array.width);
            let word = self.spoil(word, address, &array.writes);
            self.set(self.nets[read.enable], self.nets[read.net], word);
        }
        for (index, write) in array.writes.iter().enumerate() {
            let address = self.nets[write.address];
            let data = self.spoil(self.nets[write.data], address, &array.writes[..index]);
            self.update(self.nets[write.enable], Place::Word(cell(address)), data);
        }
    }
}
