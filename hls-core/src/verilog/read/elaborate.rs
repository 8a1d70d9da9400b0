//! Gives every wire its value and every register its next one.

use super::expression::{Evaluator, Run, overlapping};
use super::syntax::*;
use super::{Result, refuse};
use crate::ir::bits_for;
use crate::ir::netlist::{Array, Driver, Net, Netlist, Port, Read, Register, Signal, Write};
use std::collections::BTreeMap;

pub fn elaborate(module: &Module) -> Result<Netlist> {
    let mut elaborator = Elaborator {
        module,
        logic: Evaluator::new(module),
        netlist: Netlist {
            name: module.name.into(),
            ..Netlist::default()
        },
        places: vec![Place::Wire; module.declarations.len()],
        owners: Vec::new(),
        process: 0,
    };
    elaborator.memories()?;
    elaborator.sources();
    elaborator.runs()?;
    elaborator.wires()?;
    let always = elaborator.logic.nodes.constant(1, 1);
    for (index, body) in module.processes.iter().enumerate() {
        elaborator.process = index;
        elaborator.statements(body, always, &mut Vec::new())?;
    }
    Ok(elaborator.finish())
}

/// Where in the netlist a declaration is.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Wire,
    Register(usize),
    Memory(usize),
    Read { memory: usize, read: usize },
}

/// Registers that were assigned, each with the `next` that it had before.
type Undo = Vec<(usize, Net)>;

struct Elaborator<'a> {
    module: &'a Module<'a>,
    logic: Evaluator<'a>,
    netlist: Netlist,
    places: Vec<Place>,
    /// The process that assigns each register.
    owners: Vec<Option<usize>>,
    process: usize,
}

impl Elaborator<'_> {
    fn memories(&mut self) -> Result<()> {
        let mut contents: BTreeMap<Name, Vec<(u64, u128)>> = BTreeMap::new();
        for &(name, address, bits) in &self.module.contents {
            contents.entry(name).or_default().push((address, bits));
        }
        for (name, declaration) in self.module.declarations.iter().enumerate() {
            let Class::Memory { words } = declaration.class else {
                continue;
            };
            let contents = contents
                .remove(&name)
                .map(|given| rom(declaration, words, given));
            self.places[name] = Place::Memory(self.netlist.memories.len());
            self.netlist.memories.push(Array {
                name: declaration.name.into(),
                width: declaration.width,
                words,
                contents: contents.transpose()?,
                reads: Vec::new(),
                writes: Vec::new(),
                line: declaration.line,
            });
        }
        for &(register, memory, line) in &self.module.reads {
            let Declaration { name, width, .. } = self.module.declarations[register];
            let memory = self.memory(memory);
            let array = &mut self.netlist.memories[memory];
            if self.places[register] != Place::Wire || width != array.width {
                return refuse(
                    line,
                    format!("`{name}` must take one read, of its own width"),
                );
            }
            let read = array.reads.len();
            let net = self.logic.nodes.add(Driver::Read { memory, read }, width);
            self.places[register] = Place::Read { memory, read };
            // The statement fills in the enable and the address.
            array.reads.push(Read {
                name: name.into(),
                net,
                enable: net,
                address: net,
            });
        }
        Ok(())
    }

    fn memory(&self, name: Name) -> usize {
        match self.places[name] {
            Place::Memory(memory) => memory,
            _ => unreachable!("the parser saw that it is a memory"),
        }
    }

    /// Gives inputs and registers their nets.
    fn sources(&mut self) {
        for (name, declaration) in self.module.declarations.iter().enumerate() {
            let (nodes, width) = (&mut self.logic.nodes, declaration.width);
            let bits = match (declaration.class, self.places[name]) {
                // Ports are declared first, so a port's name is its position.
                (Class::Input, _) => nodes.pieces(width, |low| Driver::Input { port: name, low }),
                (_, Place::Read { memory, read }) => {
                    vec![self.netlist.memories[memory].reads[read].net]
                }
                (Class::Reg, _) => {
                    let index = self.netlist.registers.len();
                    let net = nodes.add(Driver::Register(index), width);
                    self.places[name] = Place::Register(index);
                    self.owners.push(None);
                    let (name, line) = (declaration.name.into(), declaration.line);
                    self.netlist.registers.push(Register {
                        name,
                        net,
                        next: net,
                        line,
                    });
                    vec![net]
                }
                _ => continue,
            };
            self.logic.signals[name].push(Run {
                low: 0,
                width,
                assignment: None,
                bits,
            });
        }
    }

    /// Finds the one assignment of each bit of each wire.
    fn runs(&mut self) -> Result<()> {
        for (index, assignment) in self.module.assignments.iter().enumerate() {
            let Select { name, low, width } = assignment.target;
            self.logic.signals[name].push(Run {
                low,
                width,
                assignment: Some(index),
                bits: Vec::new(),
            });
        }
        for (runs, declaration) in self.logic.signals.iter_mut().zip(&self.module.declarations) {
            let Declaration { name, line, .. } = *declaration;
            runs.sort_by_key(|run| run.low);
            let mut end = 0;
            for run in runs {
                if run.low < end {
                    return refuse(line, format!("bit {} of `{name}` has two drivers", run.low));
                }
                if run.low == end {
                    end += run.width;
                }
            }
            if end < declaration.width && matches!(declaration.class, Class::Wire | Class::Output) {
                return refuse(line, format!("bit {end} of `{name}` has no driver"));
            }
        }
        Ok(())
    }

    /// Evaluates each continuous assignment after those that it reads.
    fn wires(&mut self) -> Result<()> {
        let assignments = &self.module.assignments;
        let mut started = vec![false; assignments.len()];
        let mut done = started.clone();
        let mut stack: Vec<usize> = (0..assignments.len()).rev().collect();
        while let Some(&index) = stack.last() {
            let Assignment {
                target,
                ref value,
                line,
            } = assignments[index];
            if !started[index] {
                started[index] = true;
                for term in &self.module.terms[value.clone()] {
                    let Form::Select(select) = &term.form else {
                        continue;
                    };
                    for run in overlapping(&self.logic.signals[select.name], select) {
                        match run.assignment {
                            Some(source) if !started[source] => stack.push(source),
                            Some(source) if !done[source] => {
                                let name = self.module.declarations[select.name].name;
                                return refuse(
                                    line,
                                    format!("`{name}` is in a combinational loop"),
                                );
                            }
                            _ => {}
                        }
                    }
                }
                continue;
            }
            stack.pop();
            if !std::mem::replace(&mut done[index], true) {
                let bits = self.logic.assigned(value, target.width)?;
                let runs = &mut self.logic.signals[target.name];
                let position = runs.partition_point(|run| run.low < target.low);
                runs[position].bits = bits;
            }
        }
        Ok(())
    }

    /// Runs statements that are reached when `path` is 1.
    fn statements(&mut self, body: &[Statement], path: Net, undo: &mut Undo) -> Result<()> {
        for statement in body {
            match *statement {
                Statement::If(ref arms, ref otherwise) => {
                    self.conditional(arms, otherwise, path, undo)?
                }
                Statement::Set {
                    register,
                    ref value,
                    line,
                } => {
                    let Declaration { name, width, .. } = self.module.declarations[register];
                    match self.places[register] {
                        Place::Register(index)
                            if *self.owners[index].get_or_insert(self.process) == self.process =>
                        {
                            let next = self.logic.assigned(value, width)?[0];
                            self.set(index, next, undo);
                        }
                        _ => return refuse(line, format!("`{name}` has two drivers")),
                    }
                }
                Statement::Read {
                    register,
                    memory,
                    ref address,
                } => {
                    let address = self.address(self.memory(memory), address)?;
                    if let Place::Read { memory, read } = self.places[register] {
                        let read = &mut self.netlist.memories[memory].reads[read];
                        (read.enable, read.address) = (path, address);
                    }
                }
                Statement::Write {
                    memory,
                    ref address,
                    ref data,
                } => {
                    self.write(self.memory(memory), address, data, path)?;
                }
            }
        }
        Ok(())
    }

    fn set(&mut self, register: usize, next: Net, undo: &mut Undo) {
        let old = std::mem::replace(&mut self.netlist.registers[register].next, next);
        undo.push((register, old));
    }

    fn write(
        &mut self,
        memory: usize,
        address: &Expression,
        data: &Expression,
        enable: Net,
    ) -> Result<()> {
        let address = self.address(memory, address)?;
        let array = &mut self.netlist.memories[memory];
        if array.contents.is_some() {
            return refuse(
                array.line,
                format!("`{}` has both initial values and a write", array.name),
            );
        }
        let data = self.logic.assigned(data, array.width)?[0];
        array.writes.push(Write {
            enable,
            address,
            data,
        });
        Ok(())
    }

    fn address(&mut self, memory: usize, address: &Expression) -> Result<Net> {
        let array = &self.netlist.memories[memory];
        let width = bits_for(u128::from(array.words - 1));
        let root = &self.module.terms[address.end - 1];
        if root.own.width > width {
            return refuse(
                root.line,
                format!("an address of `{}` has over {width} bits", array.name),
            );
        }
        Ok(self.logic.assigned(address, width)?[0])
    }

    /// The `next` that one arm gives to each register that it assigns. Leaves none of them set.
    fn arm(&mut self, body: &[Statement], path: Net) -> Result<BTreeMap<usize, Net>> {
        let mut undo = Vec::new();
        self.statements(body, path, &mut undo)?;
        let mut changes = BTreeMap::new();
        for (register, old) in undo.into_iter().rev() {
            let new = std::mem::replace(&mut self.netlist.registers[register].next, old);
            changes.entry(register).or_insert(new);
        }
        Ok(changes)
    }

    fn conditional(
        &mut self,
        arms: &[(Expression, Vec<Statement>)],
        otherwise: &[Statement],
        mut path: Net,
        undo: &mut Undo,
    ) -> Result<()> {
        let mut taken = Vec::new();
        for (condition, body) in arms {
            let condition = self.logic.condition(condition)?;
            let inside = self.logic.nodes.and(path, condition);
            taken.push((condition, self.arm(body, inside)?));
            let failed = self.logic.nodes.not(condition);
            path = self.logic.nodes.and(path, failed);
        }
        let mut merged = self.arm(otherwise, path)?;
        for (condition, changes) in taken.into_iter().rev() {
            let registers = &self.netlist.registers;
            for &register in changes.keys() {
                merged.entry(register).or_insert(registers[register].next);
            }
            for (register, next) in &mut merged {
                let then = changes.get(register).unwrap_or(&registers[*register].next);
                *next = self.logic.nodes.mux(condition, *then, *next);
            }
        }
        for (register, next) in merged {
            self.set(register, next, undo);
        }
        Ok(())
    }

    fn finish(mut self) -> Netlist {
        for (runs, declaration) in self
            .logic
            .signals
            .into_iter()
            .zip(&self.module.declarations)
        {
            let signal = Signal {
                name: declaration.name.into(),
                width: declaration.width,
                parts: runs.into_iter().flat_map(|run| run.bits).collect(),
                line: declaration.line,
            };
            let is_output = declaration.class == Class::Output;
            match declaration.class {
                Class::Input | Class::Output => self.netlist.ports.push(Port { signal, is_output }),
                Class::Wire => self.netlist.wires.push(signal),
                Class::Reg | Class::Memory { .. } => {}
            }
        }
        self.netlist.nodes = self.logic.nodes.all;
        self.netlist
    }
}

fn rom(declaration: &Declaration, words: u64, mut given: Vec<(u64, u128)>) -> Result<Vec<u128>> {
    given.sort_unstable();
    if !given.iter().map(|word| word.0).eq(0..words) {
        let message = format!(
            "`{}` needs exactly one initial value for each word",
            declaration.name
        );
        return refuse(declaration.line, message);
    }
    Ok(given.into_iter().map(|word| word.1).collect())
}
