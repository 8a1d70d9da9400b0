//! A large function's model as data, which costs rustc nothing.
//!
//! Values are kept in *slots*. The memories are those of the call, and then the local ones. The text
//! has rows like those of a [`crate::table::Table`].
//!
//! | Row | Is |
//! |---|---|
//! | `n count`, `m words` | The number of slots; a local memory |
//! | `c slot bits`, `a slot field` | What a slot holds at first: a constant; a field of the arguments |
//! | `b`, `j block` | The start of a block; a jump, which takes fuel if it leads back |
//! | `u slot count` | Skips so many rows, unless the slot holds 1 |
//! | `0 to`, `= to from` | Clears a slot; copies one |
//! | `o to operation a b` | What the caller's function gives for these slots |
//! | `l to memory address lanes lane`, `s from ..` | Loads one lane of a word; stores one |
//! | `h to memory lane`, `t memory lanes` | Looks at a stream's next beat; takes it |
//! | `p from memory` | Sends one lane of a beat |
//! | `+ cycles` | Adds to the call's cycles |
//! | `r slots..`, `! slot` | Returns these; panics with this number |

use crate::table::{Operate, rows};
use crate::{Call, Ending, Outcome, Words, zeros};

#[derive(Default)]
pub struct Program {
    slots: Vec<u128>,
    /// Each as its slot and its field.
    arguments: Vec<(usize, usize)>,
    locals: Vec<usize>,
    /// Where each starts among the instructions.
    blocks: Vec<usize>,
    instructions: Vec<Instruction>,
}

enum Instruction {
    Jump(usize),
    Unless(usize, usize),
    Clear(usize),
    Copy(usize, usize),
    Operation(usize, usize, usize, usize),
    Load(usize, Cell),
    Store(usize, Cell),
    Head(usize, usize, usize),
    Take(usize, usize),
    Push(usize, usize),
    Cost(u64),
    Return(Vec<usize>),
    Panic(usize),
}

struct Cell {
    memory: usize,
    address: usize,
    lanes: usize,
    lane: usize,
}

impl Instruction {
    fn new(letter: &str, numbers: &[usize]) -> Self {
        match (letter, numbers) {
            ("j", &[block]) => Self::Jump(block),
            ("u", &[slot, count]) => Self::Unless(slot, count),
            ("0", &[to]) => Self::Clear(to),
            ("=", &[to, from]) => Self::Copy(to, from),
            ("o", &[to, operation, a, b]) => Self::Operation(to, operation, a, b),
            ("l" | "s", &[slot, memory, address, lanes, lane]) => {
                let access = if letter == "l" {
                    Self::Load
                } else {
                    Self::Store
                };
                access(
                    slot,
                    Cell {
                        memory,
                        address,
                        lanes,
                        lane,
                    },
                )
            }
            ("h", &[to, memory, lane]) => Self::Head(to, memory, lane),
            ("t", &[memory, lanes]) => Self::Take(memory, lanes),
            ("p", &[from, memory]) => Self::Push(from, memory),
            ("+", &[cycles]) => Self::Cost(cycles as u64),
            ("r", slots) => Self::Return(slots.to_vec()),
            ("!", &[slot]) => Self::Panic(slot),
            _ => panic!("no row is `{letter}` with {numbers:?}"),
        }
    }
}

impl Cell {
    fn word<'a>(&self, memories: &'a mut [Words], slots: &[u128]) -> &'a mut u128 {
        &mut memories[self.memory][slots[self.address] as usize * self.lanes + self.lane]
    }
}

impl Program {
    /// Panics if the compiler did not write `text`.
    pub fn new(text: &str) -> Self {
        let mut program = Self::default();
        for (letter, numbers, indices) in rows(text) {
            match (letter, &indices[..]) {
                ("n", &[count]) => program.slots = zeros(count),
                ("m", &[words]) => program.locals.push(words),
                ("c", &[slot, _]) => program.slots[slot] = numbers[1],
                ("a", &[slot, field]) => program.arguments.push((slot, field)),
                ("b", []) => program.blocks.push(program.instructions.len()),
                _ => program
                    .instructions
                    .push(Instruction::new(letter, &indices)),
            }
        }
        program
    }

    /// A [`crate::Model`], once it is given what each operation computes.
    pub fn run(&self, operate: Operate, call: &Call, fuel: u64) -> Outcome {
        let mut slots = self.slots.clone();
        for &(slot, field) in &self.arguments {
            slots[slot] = call.values[field];
        }
        let mut memories = call.memories.clone();
        memories.extend(self.locals.iter().map(|&words| zeros(words)));
        let mut taken = vec![0; memories.len()];
        let (ending, cycles) = self.execute(operate, &mut slots, &mut memories, &mut taken, fuel);
        memories.truncate(call.memories.len());
        for (beats, taken) in memories.iter_mut().zip(taken) {
            beats.drain(..taken);
        }
        Outcome {
            ending,
            cycles,
            memories,
        }
    }

    /// Gives the ending and the cycles. `taken` counts the lanes that each input has given.
    fn execute(
        &self,
        operate: Operate,
        slots: &mut [u128],
        memories: &mut [Words],
        taken: &mut [usize],
        mut fuel: u64,
    ) -> (Ending, u64) {
        let (instructions, blocks) = (&self.instructions[..], &self.blocks[..]);
        let (mut next, mut cycles) = (0, 0);
        let ending = loop {
            next += 1;
            match instructions[next - 1] {
                Instruction::Jump(block) => {
                    if blocks[block] < next {
                        if fuel == 0 {
                            break Ending::Limit;
                        }
                        fuel -= 1;
                    }
                    next = blocks[block];
                }
                Instruction::Unless(slot, count) => next += count * (1 - slots[slot] as usize),
                Instruction::Clear(to) => slots[to] = 0,
                Instruction::Copy(to, from) => slots[to] = slots[from],
                Instruction::Operation(to, operation, a, b) => {
                    slots[to] = operate(operation, slots[a], slots[b]);
                }
                Instruction::Load(to, ref cell) => slots[to] = *cell.word(memories, slots),
                Instruction::Store(from, ref cell) => *cell.word(memories, slots) = slots[from],
                Instruction::Head(_, memory, _) | Instruction::Take(memory, _)
                    if taken[memory] == memories[memory].len() =>
                {
                    break Ending::Starved;
                }
                Instruction::Head(to, memory, lane) => {
                    slots[to] = memories[memory][taken[memory] + lane];
                }
                Instruction::Take(memory, lanes) => taken[memory] += lanes,
                Instruction::Push(from, memory) => memories[memory].push(slots[from]),
                Instruction::Cost(cost) => cycles += cost,
                Instruction::Return(ref results) => {
                    break Ending::Returned(results.iter().map(|&slot| slots[slot]).collect());
                }
                Instruction::Panic(slot) => break Ending::Panicked(slots[slot] as u16),
            }
        };
        (ending, cycles)
    }
}
