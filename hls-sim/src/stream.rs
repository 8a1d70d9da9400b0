//! Fills and empties the far end of a stream, in the built-in simulator.

use crate::layout::{Kind, Layout, Memory, State, stream};

/// The beats that an output has room for at first.
const ROOM: usize = 64;

pub struct Stream {
    pub memory: usize,
    incoming: bool,
    lanes: usize,
    registers: usize,
}

impl Stream {
    pub fn all(layout: &Layout) -> Vec<Self> {
        let memories = layout.memories.iter().enumerate();
        let streams = memories.filter(|(_, memory)| !matches!(memory.kind, Kind::Ram { .. }));
        let new = |(index, memory): (usize, &Memory)| Self {
            memory: index,
            incoming: memory.kind == Kind::Input,
            lanes: memory.lanes.len(),
            registers: layout.stream_registers(index),
        };
        streams.map(new).collect()
    }

    /// Starts on a memory that holds the beats of a [`crate::Call`].
    pub fn begin(&self, state: &mut State, reluctance: u64) {
        let beats = state.memories[self.memory].len() / self.lanes;
        let (moved, length) = if self.incoming {
            (0, beats)
        } else {
            (beats, beats + ROOM)
        };
        state.memories[self.memory].resize((length + 1) * self.lanes, 0);
        let registers = &mut state.registers[self.registers..][..stream::COUNT];
        registers.fill(0);
        registers[stream::MOVED] = moved as u64;
        registers[stream::LENGTH] = length as u64;
        registers[stream::RELUCTANCE] = reluctance;
    }

    pub fn make_room(&self, state: &mut State) {
        let registers = &mut state.registers[self.registers..];
        if !self.incoming && registers[stream::MOVED] + 1 >= registers[stream::LENGTH] {
            registers[stream::LENGTH] *= 2;
            state.memories[self.memory].resize(registers[stream::LENGTH] as usize * self.lanes, 0);
        }
    }

    pub fn hungry(&self, state: &State) -> u64 {
        state.registers[self.registers + stream::HUNGRY]
    }

    /// The beats of an [`crate::Outcome`]. Leaves the stream empty.
    pub fn end(&self, state: &mut State) -> Vec<u128> {
        let moved = state.registers[self.registers + stream::MOVED] as usize * self.lanes;
        let lanes = &mut state.memories[self.memory];
        let beats = match self.incoming {
            true => lanes[moved..lanes.len() - self.lanes].to_vec(),
            false => {
                lanes.truncate(moved);
                std::mem::take(lanes)
            }
        };
        lanes.clear();
        self.begin(state, 0);
        beats
    }
}
