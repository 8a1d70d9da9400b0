//! What a memory is built from, with its delay and area.

use super::{Area, Arrival, LUT, Picos};
use crate::ir::{Memory, MemoryKind, MemoryPort, bits_for};

/// Synthesis builds a memory from LUTs if that costs less than this for each block RAM. Its own
/// figure is 128; a close call is taken for block RAM, which is slower.
const BLOCK_COST: u64 = 112;

/// The bits and words that a block RAM can have. The last is only for one writer and one reader.
const SHAPES: [(u64, u64); 6] = [
    (1, 16384),
    (2, 8192),
    (4, 4096),
    (9, 2048),
    (18, 1024),
    (36, 512),
];

/// The cells that hold a memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// LUTs, with a register after them.
    Distributed {
        words: u64,
    },
    Block,
}

impl Storage {
    /// What synthesis picks for `memory` if `writers` of its ports write.
    pub fn of(memory: &Memory, writers: usize) -> Self {
        let rows = memory.words.next_power_of_two().div_ceil(16);
        let width = u64::from(memory.word_width());
        let choice = if writers == 0 {
            0
        } else {
            (rows - 1) * (width + 1) / 2
        };
        let small = rows * width + choice < BLOCK_COST * width.div_ceil(36);
        match memory.kind {
            MemoryKind::Input | MemoryKind::Output => Self::Distributed { words: 1 },
            MemoryKind::Local | MemoryKind::Rom(_) if small && writers < 2 => Self::Distributed {
                words: memory.words,
            },
            _ => Self::Block,
        }
    }

    /// When a word settles, in the cycle after its address.
    pub fn read(self) -> Arrival {
        match self {
            Self::Distributed { .. } => Arrival::REGISTER,
            Self::Block => Arrival::at(5300),
        }
    }

    /// How much earlier than a register's input an address or a word to write must settle.
    pub fn setup(self) -> Picos {
        match self {
            Self::Distributed { words } => LUT * bits_for((words - 1).into()).div_ceil(2),
            Self::Block => 1450,
        }
    }

    /// The cells of a local memory or ROM with these ports. Ports beyond two need copies.
    pub fn area(memory: &Memory, ports: &[MemoryPort]) -> Area {
        if ports.is_empty() || !matches!(memory.kind, MemoryKind::Local | MemoryKind::Rom(_)) {
            return Area::default();
        }
        let width = u64::from(memory.word_width());
        let writers = ports.iter().filter(|port| port.writes).count();
        let readers = ports.iter().filter(|port| port.reads).count() as u64;
        if Self::of(memory, writers) != Self::Block {
            let rows = memory.words.div_ceil(16);
            let cells = if writers == 0 { 2 } else { 3 } * rows * width / 2;
            return Area {
                registers: readers * width,
                ..Area::luts(readers * (cells + (rows - 1) * width / 2))
            };
        }
        let copies = match (writers, ports.len() as u64) {
            (0, count) => count.div_ceil(2),
            (_, count) => count.max(2) - 1,
        };
        let simple = writers < 2 && ports.iter().all(|port| port.reads != port.writes);
        let shapes = if simple {
            &SHAPES[..]
        } else {
            &SHAPES[..SHAPES.len() - 1]
        };
        let blocks = shapes
            .iter()
            .map(|&(wide, deep)| width.div_ceil(wide) * memory.words.div_ceil(deep));
        Area {
            block_rams: copies * blocks.min().unwrap_or(0),
            ..Area::default()
        }
    }
}
