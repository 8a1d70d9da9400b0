//! Finds the ports, and the witness's names, in a netlist.

use super::{Checked, Witness};
use crate::check::Refusal;
use crate::ir::netlist::{Array, Net, Netlist, Register, Signal};
use crate::ir::{self, Block, Machine, Role, START, State};
use crate::options::Calls;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Layout<'a> {
    pub netlist: &'a Netlist,
    machine: &'a Machine<'a>,
    /// What each of the netlist's ports is for.
    pub roles: Vec<Role>,
    ports: FxHashMap<Role, &'a Signal>,
    /// Without those of `tokens` and `phases`, each of which has that one meaning.
    registers: FxHashMap<&'a str, &'a Register>,
    pub tokens: IndexVec<State, Option<&'a Register>>,
    pub phases: FxHashMap<Block, Vec<&'a Register>>,
    /// The results of shared operators.
    pub operators: FxHashMap<&'a str, Net>,
    pub arrays: FxHashMap<&'a str, &'a Array>,
    /// Where each field of the arguments lies.
    pub arguments: Vec<(Role, u32, u32)>,
}

impl<'a> Layout<'a> {
    pub fn new(machine: &'a Machine<'a>, netlist: &'a Netlist, witness: &Witness) -> Checked<Self> {
        let shared: FxHashSet<&str> = witness.shared.values().map(String::as_str).collect();
        let wires = netlist.wires.iter();
        let operators = wires.filter(|wire| shared.contains(&*wire.name) && wire.parts.len() == 1);
        let mut layout = Self {
            netlist,
            machine,
            roles: Vec::new(),
            ports: FxHashMap::default(),
            registers: (netlist.registers.iter().map(|r| (&*r.name, r))).collect(),
            tokens: IndexVec::new(),
            arrays: (netlist.memories.iter().map(|m| (&*m.name, m))).collect(),
            arguments: ir::field_places(machine.function, true),
            phases: FxHashMap::default(),
            operators: operators.map(|wire| (&*wire.name, wire.parts[0])).collect(),
        };
        layout.find_ports()?;
        layout.find_tokens(witness)?;
        Ok(layout)
    }

    pub fn refuse<T>(&self, message: String) -> Checked<T> {
        Err(Refusal::new(self.machine.function.pos, message))
    }

    fn find_ports(&mut self) -> Checked {
        let (name, wanted) = (
            ir::module_name(self.machine.function),
            ir::ports(self.machine.function),
        );
        if self.netlist.name != name || self.netlist.ports.len() != wanted.len() {
            return self.refuse(format!(
                "the module should be `{name}`, with {} ports",
                wanted.len()
            ));
        }
        for (port, wanted) in self.netlist.ports.iter().zip(wanted) {
            let Signal { name, width, .. } = &port.signal;
            if (name, *width, port.is_output) != (&wanted.name, wanted.width, !wanted.input) {
                let direction = if wanted.input { "input" } else { "output" };
                let wanted = format!("the {direction} `{}` of {} bits", wanted.name, wanted.width);
                return self.refuse(format!("the port `{name}` should be {wanted}"));
            }
            self.roles.push(wanted.role);
            self.ports.insert(wanted.role, &port.signal);
        }
        Ok(())
    }

    fn find_tokens(&mut self, witness: &Witness) -> Checked {
        let machine = self.machine;
        let sequential = machine.function.interface.calls == Calls::Sequential;
        for state in machine.states.indices() {
            let bit = match witness.tokens.get(state) {
                Some(None) if state == START && !sequential => None,
                Some(Some(name)) if state != START || sequential => Some(self.register(name, 1)?),
                _ => return self.refuse(format!("no register stands for state {}", state.index())),
            };
            self.tokens.push(bit);
        }
        let mut all: Vec<&Register> = self.tokens.iter().flatten().copied().collect();
        for &block in &machine.cfg.order {
            if let Some(count) = machine.phases(block) {
                let names = witness.phases.get(&block);
                let Some(names) = names.filter(|names| names.len() == count as usize) else {
                    return self.refuse(format!("block {block} should count {count} phases"));
                };
                let bits = names.iter().map(|name| self.register(name, 1));
                let bits = bits.collect::<Checked<Vec<_>>>()?;
                all.extend(&bits);
                self.phases.insert(block, bits);
            }
        }
        for bit in all {
            if self.registers.remove(&*bit.name).is_none() {
                return self.refuse(format!("the register `{}` stands for two states", bit.name));
            }
        }
        Ok(())
    }

    pub fn register(&self, name: &str, width: u32) -> Checked<&'a Register> {
        match self.registers.get(name) {
            Some(register) if self.netlist.width(register.net) == width => Ok(register),
            _ => self.refuse(format!("there is no register `{name}` of {width} bits")),
        }
    }

    pub fn has_port(&self, role: Role) -> bool {
        self.ports.contains_key(&role)
    }

    pub fn port(&self, role: Role) -> &'a Signal {
        self.ports[&role]
    }

    /// The net of a port of one bit.
    pub fn bit(&self, role: Role) -> Net {
        self.port(role).parts[0]
    }

    pub fn port_title(&self, role: Role) -> String {
        format!("the port `{}`", self.port(role).name)
    }
}

/// How a refusal names what a register takes at the next edge.
pub(super) fn next_title(register: &Register) -> String {
    let Register { name, line, .. } = register;
    format!("the next value of the register `{name}` (line {line} of the Verilog)")
}

pub(super) fn array_title(array: &Array) -> String {
    let Array { name, line, .. } = array;
    format!("the memory `{name}` (line {line} of the Verilog)")
}
