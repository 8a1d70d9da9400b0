//! What the built-in simulator runs: gates, and the updates that end each cycle.

use crate::ir::{Op, mask};
use hls_sim::layout::Layout;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

index_vec::define_index_type! {
    /// A gate. Its operands have lower numbers.
    pub struct Id = u32;
    DISPLAY_FORMAT = "g{}";
    DISABLE_MAX_INDEX_CHECK = true;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    Const(u128),
    /// It does not change during a step.
    Pin(usize),
    /// This register, and for the bits beyond 64 the next one.
    Register(usize),
    /// This entry of [`Machine::flags`].
    Flag(usize),
    Op(Op, Vec<Id>),
    Word(Cell),
    /// A word of this entry of [`Machine::roms`].
    Rom(usize, Id),
}

/// One lane of a word of one of [`hls_sim::layout::State::memories`]. The word exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub memory: usize,
    pub address: Id,
    pub lanes: usize,
    pub lane: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Register(usize),
    /// The value is always 1.
    Flag(usize),
    Word(Cell),
    Pin(usize),
}

/// `if enable { place = value }`. Gates see the state from before all updates, and of two updates
/// to one place the later wins.
#[derive(Clone, Copy, Debug)]
pub struct Update {
    pub enable: Id,
    pub place: Place,
    pub value: Id,
}

/// A one-bit register that reset gives a value. After any other cycle it is 0, unless an update
/// raised it.
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub slot: usize,
    pub after_reset: bool,
}

pub struct Machine {
    pub layout: Layout,
    pub gates: Gates,
    pub flags: Vec<Flag>,
    pub updates: Vec<Update>,
    /// Each as its words and its width.
    pub roms: Vec<(Vec<u128>, u32)>,
    /// The step ends after this cycle.
    pub stop: Id,
}

impl Machine {
    pub fn memories(&self) -> usize {
        self.layout.memories.len() + self.layout.locals.len()
    }

    /// How often each gate is an operand of something that has an effect.
    pub fn uses(&self) -> IndexVec<Id, u32> {
        let mut uses = index_vec![0; self.gates.all.len()];
        for id in self
            .updates
            .iter()
            .flat_map(Update::operands)
            .chain([self.stop])
        {
            uses[id] += 1;
        }
        for (id, (gate, _)) in self.gates.all.iter_enumerated().rev() {
            if uses[id] > 0 {
                gate.operands()
                    .iter()
                    .for_each(|&operand| uses[operand] += 1);
            }
        }
        uses
    }
}

impl Gate {
    pub fn operands(&self) -> &[Id] {
        match self {
            Gate::Op(_, operands) => operands,
            Gate::Word(Cell { address, .. }) | Gate::Rom(_, address) => {
                std::slice::from_ref(address)
            }
            Gate::Const(_) | Gate::Pin(_) | Gate::Register(_) | Gate::Flag(_) => &[],
        }
    }
}

impl Update {
    pub fn operands(&self) -> impl Iterator<Item = Id> + use<> {
        let address = match self.place {
            Place::Word(cell) => Some(cell.address),
            _ => None,
        };
        [self.enable, self.value].into_iter().chain(address)
    }
}

/// Gates with their widths, each made once.
#[derive(Default)]
pub struct Gates {
    pub all: IndexVec<Id, (Gate, u32)>,
    known: FxHashMap<(Gate, u32), Id>,
}

impl Gates {
    pub fn add(&mut self, gate: Gate, width: u32) -> Id {
        let entry = self.known.entry((gate, width));
        *entry.or_insert_with_key(|key| self.all.push(key.clone()))
    }

    pub fn width(&self, id: Id) -> u32 {
        self.all[id].1
    }

    pub fn constant(&mut self, bits: u128, width: u32) -> Id {
        self.add(Gate::Const(bits & mask(width)), width)
    }

    pub fn as_const(&self, id: Id) -> Option<u128> {
        match self.all[id].0 {
            Gate::Const(bits) => Some(bits),
            _ => None,
        }
    }

    /// The condition and the value of a gate that is 0 unless the condition is 1.
    pub fn as_gated(&self, id: Id) -> Option<(Id, Id)> {
        match self.all[id].0 {
            Gate::Op(Op::Mux, ref arms) if self.as_const(arms[2]) == Some(0) => {
                Some((arms[0], arms[1]))
            }
            _ => None,
        }
    }

    pub fn op(&mut self, op: Op, width: u32, operands: &[Id]) -> Id {
        let (a, b) = (operands[0], operands[operands.len().min(2) - 1]);
        let (absorbing, neutral) = if op == Op::And {
            (0, mask(width))
        } else {
            (mask(width), 0)
        };
        match (op, self.as_const(a), self.as_const(b)) {
            (Op::And | Op::Or, x, y) if x == Some(absorbing) || y == Some(neutral) || a == b => a,
            (Op::And | Op::Or, x, y) if y == Some(absorbing) || x == Some(neutral) => b,
            (Op::Not, Some(bits), _) => self.constant(!bits, width),
            (Op::Slice(low), Some(bits), _) => self.constant(bits >> low, width),
            (Op::Slice(_), ..) if self.width(a) == width => a,
            (Op::Mux, Some(bit), _) => operands[2 - bit as usize],
            _ => self.add(Gate::Op(op, operands.to_vec()), width),
        }
    }

    pub fn not(&mut self, a: Id) -> Id {
        self.op(Op::Not, 1, &[a])
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        self.op(Op::And, 1, &[a, b])
    }

    pub fn or(&mut self, a: Id, b: Id) -> Id {
        self.op(Op::Or, 1, &[a, b])
    }

    pub fn mux(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        self.op(Op::Mux, self.width(then), &[condition, then, otherwise])
    }

    /// `width` bits from `low` up of the value whose parts, lowest first, are `parts`.
    pub fn cut(&mut self, parts: &[Id], mut low: u32, width: u32) -> Id {
        let (mut result, mut have) = (None, 0);
        for &part in parts {
            let size = self.width(part);
            if low < size && have < width {
                let taken = (width - have).min(size - low);
                let piece = self.op(Op::Slice(low as u8), taken, &[part]);
                have += taken;
                result =
                    Some(result.map_or(piece, |below| self.op(Op::Concat, have, &[piece, below])));
            }
            low = low.saturating_sub(size);
        }
        result.expect("the bits exist")
    }
}
