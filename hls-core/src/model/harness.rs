//! Builds a machine from a netlist and the RAMs of its caller, with garbage wherever the rules
//! leave a value open.

use super::machine::{Cell, Flag, Gate, Gates, Id, Machine, Place, Update};
use crate::ir::netlist::{Array, Driver, Net, Netlist, Register};
use crate::ir::{self, Function, Mem, MemoryKind, Op, Passing, bits_for};
use crate::options::Calls;
use hls_sim::layout::{COUNTDOWN, Handshake, Kind, Layout, Port, Role, pin};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

/// The register that garbage comes from.
const NOISE: usize = COUNTDOWN + 1;

fn narrow(widths: &[u32]) -> Vec<u8> {
    widths.iter().map(|&width| width as u8).collect()
}

/// The ports and arguments of a function's module, without its storage.
pub fn layout(function: &Function) -> Layout {
    let interface = &function.interface;
    let handshake = match interface.calls {
        Calls::Sequential => Handshake::AfterDone,
        Calls::Combinational => Handshake::Combinational,
        Calls::Every(n) => Handshake::Every(n),
    };
    let mut layout = Layout::new(&ir::module_name(function), handshake, &[64, 64], "- -");
    let mut position: IndexVec<Mem, usize> = index_vec![0; function.memories.len()];
    for argument in &interface.arguments {
        let (mem, kind) = match argument.passing {
            Passing::Ram { mem, writable } => (
                mem,
                Kind::Ram {
                    words: function.memories[mem].words as usize,
                    writable,
                },
            ),
            Passing::Stream { mem } if function.memories[mem].kind == MemoryKind::Input => {
                (mem, Kind::Input)
            }
            Passing::Stream { mem } => (mem, Kind::Output),
            Passing::Value { .. } | Passing::InOut { .. } => continue,
        };
        position[mem] = layout.memories.len();
        layout.add_memory(
            &ir::identifier(&argument.name),
            kind,
            &narrow(&function.memories[mem].lanes),
        );
    }
    for port in ir::ports(function) {
        let lanes = narrow(&lanes(function, &port));
        layout.add_port(&port.name, port.input, role(port.role, &position), &lanes);
    }
    layout
}

fn role(role: ir::Role, position: &IndexVec<Mem, usize>) -> Role {
    match role {
        ir::Role::Clock => Role::Control(pin::CLOCK),
        ir::Role::Reset => Role::Control(pin::RESET),
        ir::Role::Start => Role::Control(pin::START),
        ir::Role::Done => Role::Control(pin::DONE),
        ir::Role::Idle => Role::Control(pin::IDLE),
        ir::Role::Ready => Role::Control(pin::READY),
        ir::Role::Panic => Role::Control(pin::PANIC),
        ir::Role::In(_) => Role::Argument,
        ir::Role::Return | ir::Role::Out(_) => Role::Result,
        ir::Role::Address(mem, n) => Role::Address(position[mem], n),
        ir::Role::Enable(mem, n) => Role::Enable(position[mem], n),
        ir::Role::WriteEnable(mem, n) => Role::WriteEnable(position[mem], n),
        ir::Role::WriteData(mem, n) => Role::WriteData(position[mem], n),
        ir::Role::ReadData(mem, n) => Role::ReadData(position[mem], n),
        ir::Role::StreamData(mem) => Role::Data(position[mem]),
        ir::Role::StreamValid(mem) => Role::Valid(position[mem]),
        ir::Role::StreamReady(mem) => Role::Ready(position[mem]),
        ir::Role::StreamLast(mem) => Role::Last(position[mem]),
    }
}

fn lanes(function: &Function, port: &ir::Port) -> Vec<u32> {
    match port.role {
        ir::Role::Return => function.interface.result.clone(),
        ir::Role::In(index) | ir::Role::Out(index) => {
            match &function.interface.arguments[index].passing {
                Passing::Value { fields } | Passing::InOut { fields } => fields.clone(),
                _ => unreachable!("only values have such ports"),
            }
        }
        ir::Role::WriteData(mem, _) | ir::Role::ReadData(mem, _) => {
            function.memories[mem].lanes.clone()
        }
        ir::Role::StreamData(mem) => {
            let memory = &function.memories[mem];
            let padding = port.width - (memory.word_width() - 1);
            let data = memory.lanes[..memory.lanes.len() - 1].iter().copied();
            data.chain((padding > 0).then_some(padding)).collect()
        }
        _ => vec![port.width],
    }
}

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

struct Builder<'a> {
    netlist: &'a Netlist,
    machine: Machine,
    always: Id,
    /// The position of `ap_rst` in the netlist.
    reset: Option<usize>,
    /// The lanes of each port of the layout.
    ports: Vec<Vec<Id>>,
    nets: IndexVec<Net, Id>,
    /// The gates that have become updates.
    split: FxHashSet<Id>,
}

/// One port of one of the caller's RAMs.
#[derive(Clone, Copy)]
struct RamPort {
    enabled: Id,
    writes: Id,
    address: Id,
}

impl Builder<'_> {
    fn register(&mut self, name: &str, width: u32) -> Id {
        let layout = &mut self.machine.layout;
        let slot = layout.registers.len();
        layout.registers.push(width.min(64) as u8);
        layout.register_names += &format!(" {name}");
        if width > 64 {
            layout.registers.push((width - 64) as u8);
            layout.register_names += if name == "-" { " -" } else { " +" };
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

    fn update(&mut self, enable: Id, place: Place, value: Id) {
        if self.machine.gates.as_const(enable) != Some(0) {
            self.machine.updates.push(Update {
                enable,
                place,
                value,
            });
        }
    }

    fn set(&mut self, enable: Id, register: Id, value: Id) {
        if let Gate::Register(slot) = self.machine.gates.all[register].0 {
            self.update(enable, Place::Register(slot), value);
        }
    }

    fn garbage(&mut self, width: u32) -> Id {
        let gates = &mut self.machine.gates;
        let noise = gates.add(Gate::Register(NOISE), 64);
        gates.cut(&[noise, noise], 64u32.saturating_sub(width), width)
    }

    /// Gives every net and every port its gates. `positions` are those of the ports in the netlist.
    fn import(&mut self, positions: &[usize]) {
        let netlist = self.netlist;
        let mut inputs = vec![Vec::new(); positions.len()];
        for (port, &position) in self.machine.layout.ports.clone().iter().zip(positions) {
            for (pin, &width) in (port.pin..).zip(&port.lanes).filter(|_| port.input) {
                inputs[position].push(match port.role {
                    Role::ReadData(..) => self.register("-", width.into()),
                    _ => self.machine.gates.add(Gate::Pin(pin), width.into()),
                });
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
    fn clash(&mut self, writes: Id, a: Id, b: Id) -> Id {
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
            None => layout.locals.push((words, array.width as u8)),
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

    fn lanes(&self, role: Role) -> Vec<Id> {
        let position = self
            .machine
            .layout
            .ports
            .iter()
            .position(|port| port.role == role);
        position.map_or(Vec::new(), |index| self.ports[index].clone())
    }

    fn ram_port(&mut self, memory: usize, n: u32) -> RamPort {
        let enabled = self.lanes(Role::Enable(memory, n))[0];
        let writes = match self.lanes(Role::WriteEnable(memory, n))[..] {
            [writes] => self.machine.gates.and(enabled, writes),
            _ => self.machine.gates.constant(0, 1),
        };
        let address = self.lanes(Role::Address(memory, n))[0];
        RamPort {
            enabled,
            writes,
            address,
        }
    }

    /// Serves both ports of a RAM argument, and gives the conditions of its two faults.
    fn ram(&mut self, memory: usize, words: usize, ports: [RamPort; 2]) -> [Id; 2] {
        let mut beyond = self.machine.gates.constant(0, 1);
        for (n, (port, other)) in (0..).zip([(ports[0], ports[1]), (ports[1], ports[0])]) {
            let gates = &mut self.machine.gates;
            let (mut address, width) = (port.address, gates.width(port.address));
            if gates.as_const(port.enabled) == Some(0) {
                continue;
            }
            if words < 1 << width {
                let (end, zero) = (
                    gates.constant(words as u128, width),
                    gates.constant(0, width),
                );
                let within = gates.op(Op::LtU, 1, &[address, end]);
                address = gates.mux(within, address, zero);
                let outside = gates.not(within);
                let fault = gates.and(port.enabled, outside);
                beyond = gates.or(beyond, fault);
            }
            let clash = self.clash(other.writes, other.address, port.address);
            let gates = &mut self.machine.gates;
            let spoilt = gates.or(port.writes, clash);
            let sound = gates.not(spoilt);
            let reads = gates.and(port.enabled, sound);
            let (results, data) = (
                self.lanes(Role::ReadData(memory, n)),
                self.lanes(Role::WriteData(memory, n)),
            );
            for (lane, &q) in results.iter().enumerate() {
                let cell = Cell {
                    memory,
                    address,
                    lanes: results.len(),
                    lane,
                };
                let width = self.machine.gates.width(q);
                let (word, garbage) = (
                    self.machine.gates.add(Gate::Word(cell), width),
                    self.garbage(width),
                );
                let next = self.machine.gates.mux(reads, word, garbage);
                self.set(self.always, q, next);
                if let Some(&data) = data.get(lane) {
                    self.update(port.writes, Place::Word(cell), data);
                }
            }
        }
        let both = self.machine.gates.and(ports[0].writes, ports[1].writes);
        [beyond, self.clash(both, ports[0].address, ports[1].address)]
    }

    /// Serves the RAM arguments, and gives the value of the pins `ACCESS`, `WRITE` and `FAULT`, and
    /// whether there is a fault.
    fn rams(&mut self) -> [Id; 4] {
        let never = self.machine.gates.constant(0, 1);
        let [mut access, mut write, mut faulty] = [never; 3];
        let mut code = self.machine.gates.constant(0, 32);
        for memory in 0..self.machine.layout.memories.len() {
            let Kind::Ram { words, .. } = self.machine.layout.memories[memory].kind else {
                continue;
            };
            let ports = [0, 1].map(|n| self.ram_port(memory, n));
            let faults = self.ram(memory, words, ports);
            let gates = &mut self.machine.gates;
            for (n, (port, fault)) in ports.into_iter().zip(faults).enumerate() {
                let number = gates.constant((2 * memory + n + 1) as u128, 32);
                code = gates.mux(fault, number, code);
                faulty = gates.or(faulty, fault);
                access = gates.or(access, port.enabled);
                write = gates.or(write, port.writes);
            }
        }
        [access, write, code, faulty]
    }

    /// Adds the caller's RAMs, the reasons to stop, and the pins that show the ports then.
    fn surroundings(&mut self) {
        let [access, write, code, faulty] = self.rams();
        let start = self.machine.gates.add(Gate::Pin(pin::START), 1);
        let unstarted = self.machine.gates.not(start);
        let handshake = [
            (pin::DONE, start),
            (pin::READY, start),
            (pin::IDLE, unstarted),
        ];
        let [done, ready, idle] = handshake
            .map(|(pin, clockless)| *self.lanes(Role::Control(pin)).first().unwrap_or(&clockless));
        let gates = &mut self.machine.gates;
        let [countdown, noise] = [COUNTDOWN, NOISE].map(|slot| gates.add(Gate::Register(slot), 64));
        let (one, stride) = (
            gates.constant(1, 64),
            gates.constant(0x9e37_79b9_7f4a_7c15, 64),
        );
        let last = gates.op(Op::Eq, 1, &[countdown, one]);
        let stop = [ready, idle, faulty, last]
            .into_iter()
            .fold(done, |a, b| gates.or(a, b));
        let (fewer, other) = (
            gates.op(Op::Sub, 64, &[countdown, one]),
            gates.op(Op::Add, 64, &[noise, stride]),
        );
        self.set(self.always, countdown, fewer);
        self.set(self.always, noise, other);
        self.machine.stop = stop;
        let shown = [(pin::DONE, done), (pin::READY, ready), (pin::IDLE, idle)];
        for (pin, value) in shown.into_iter().chain([
            (pin::ACCESS, access),
            (pin::WRITE, write),
            (pin::FAULT, code),
        ]) {
            self.update(stop, Place::Pin(pin), value);
        }
        self.show_ports(done);
    }

    /// A port is shown only when the driver looks at it, so that its logic can rest otherwise.
    fn show_ports(&mut self, done: Id) {
        let tracing = self.machine.gates.add(Gate::Pin(pin::TRACE), 1);
        let finished = self.machine.gates.or(done, tracing);
        for (port, lanes) in self
            .machine
            .layout
            .ports
            .clone()
            .iter()
            .zip(self.ports.clone())
        {
            let enable = match port.role {
                Role::Result | Role::Control(pin::PANIC) => finished,
                Role::ReadData(..) => tracing,
                _ if port.input => continue,
                Role::Control(_) => continue,
                Role::Data(_) | Role::Valid(_) | Role::Ready(_) | Role::Last(_) => {
                    self.machine.stop
                }
                _ => tracing,
            };
            for (pin, lane) in (port.pin..).zip(lanes) {
                self.update(enable, Place::Pin(pin), lane);
            }
        }
    }
}
