//! Runs a function on concrete values: the meaning of 3AC, as tests use it.

use super::*;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

/// How a call ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With these [`Interface::result_fields`].
    Return(Vec<u128>),
    Panic(u32),
    /// Or it waits for a beat that never comes.
    OutOfFuel,
}

/// Calls `function` and runs at most `fuel` blocks.
///
/// `rams` has one entry for each RAM or stream argument, in order: its words or beats, each as its
/// lanes. Beats are taken from the front and sent to the back. Words that nobody wrote hold
/// garbage. `taken` hears of every exit that is taken.
pub fn interpret(
    function: &Function,
    arguments: &[u128],
    rams: &mut [Vec<u128>],
    fuel: u64,
    mut taken: impl FnMut(Block, usize),
) -> Ending {
    let mut machine = Machine::new(function, arguments, rams);
    let mut block = ENTRY;
    for _ in 0..fuel {
        let data = &function.blocks[block];
        for &value in &data.body {
            if machine.execute(value).is_none() {
                return Ending::OutOfFuel;
            }
        }
        let mut exits = data.exits.iter().enumerate();
        let (index, exit) = exits
            .find(|(_, exit)| machine.values[exit.guard] == 1)
            .expect("the last exit has no guard");
        taken(block, index);
        let args: Vec<u128> = exit.args.iter().map(|&arg| machine.values[arg]).collect();
        match exit.target {
            Target::Block(next) => block = next,
            Target::Return => return Ending::Return(args),
            Target::Panic => return Ending::Panic(args[0] as u32),
        }
        for (&param, bits) in function.blocks[block].params.iter().zip(args) {
            machine.values[param] = bits;
        }
    }
    Ending::OutOfFuel
}

struct Machine<'a> {
    function: &'a Function,
    values: IndexVec<Value, u128>,
    rams: IndexVec<Mem, Option<&'a mut Vec<u128>>>,
    /// The words of locals and ROMs.
    elsewhere: FxHashMap<(Mem, usize), u128>,
}

impl<'a> Machine<'a> {
    fn new(function: &'a Function, arguments: &[u128], given: &'a mut [Vec<u128>]) -> Self {
        let mut values = index_vec![0; function.values.len()];
        for (value, data) in function.values.iter_enumerated() {
            match data.def {
                Def::Const(bits) => values[value] = bits,
                Def::Arg(field) => values[value] = arguments[field as usize] & mask(data.width),
                _ => {}
            }
        }
        let mut rams: IndexVec<Mem, _> = function.memories.iter().map(|_| None).collect();
        let mut given = given.iter_mut();
        for argument in &function.interface.arguments {
            if let Passing::Ram { mem, .. } | Passing::Stream { mem } = argument.passing {
                rams[mem] = given.next();
            }
        }
        Self {
            function,
            values,
            rams,
            elsewhere: FxHashMap::default(),
        }
    }

    fn cell(&mut self, mem: Mem, address: Value, lane: usize) -> &mut u128 {
        let memory = &self.function.memories[mem];
        let index = self.values[address] as usize * memory.lanes.len() + lane;
        if let Some(cell) = self.rams[mem].as_mut().and_then(|ram| ram.get_mut(index)) {
            return cell;
        }
        let first = match &memory.kind {
            MemoryKind::Rom(words) => words.get(index).copied().unwrap_or(0),
            _ => (index as u128 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835),
        };
        let first = first & mask(memory.lanes[lane]);
        self.elsewhere.entry((mem, index)).or_insert(first)
    }

    /// `None` if an input stream has run dry.
    fn execute(&mut self, value: Value) -> Option<()> {
        let function = self.function;
        let def = function.def(value);
        let idle = def.access().is_some_and(|(mem, address, guard)| {
            let memory = &function.memories[mem];
            let beyond = self.values[address] >= memory.words.into();
            self.values[guard] == 0 || beyond && memory.kind == MemoryKind::Argument
        });
        self.values[value] = match def {
            _ if idle => 0,
            Def::Op(op, operands) => {
                let mut inputs = [(0, 0); 3];
                for (index, &operand) in operands.iter().enumerate() {
                    inputs[index] = (self.values[operand], function.width(operand));
                }
                op.eval(function.width(value), &inputs[..operands.len()])
            }
            Def::Load { mem, lane, .. } if function.memories[*mem].is_stream() => {
                *self.rams[*mem].as_ref()?.get(*lane as usize)?
            }
            Def::Store { mem, data, .. } if function.memories[*mem].is_stream() => {
                let beats = self.rams[*mem].as_mut()?;
                if data.is_empty() {
                    beats.first()?;
                    beats.drain(..function.memories[*mem].lanes.len());
                }
                beats.extend(data.iter().map(|&part| self.values[part]));
                0
            }
            Def::Load {
                mem, lane, address, ..
            } => *self.cell(*mem, *address, *lane as usize),
            Def::Store {
                mem, address, data, ..
            } => {
                for (lane, &part) in data.iter().enumerate() {
                    *self.cell(*mem, *address, lane) = self.values[part];
                }
                0
            }
            Def::Const(_) | Def::Arg(_) | Def::Param => unreachable!("not in a body"),
        };
        Some(())
    }
}
