//! A Verilog module as it was read back: two-state logic, registers and memories on one clock.
//!
//! In a cycle every net has the value that follows from the inputs, registers and memories. At the
//! rising edge that ends it, every register takes its `next` and every enabled write happens.

use super::Op;
use index_vec::IndexVec;

index_vec::define_index_type! {
    /// A value of 1 to [`super::MAX_WIDTH`] bits. Its operands have lower numbers.
    pub struct Net = u32;
    DEBUG_FORMAT = "n{}";
    DISABLE_MAX_INDEX_CHECK = true;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Driver {
    Const(u128),
    /// The bits of this entry of [`Netlist::ports`] from `low` up. Such nets may overlap.
    Input {
        port: usize,
        low: u32,
    },
    /// What this entry of [`Netlist::registers`] holds. It is unknown at power-up.
    Register(usize),
    /// Never `Div` or `Rem`.
    Op(Op, Vec<Net>),
    /// What the register of `memories[memory].reads[read]` holds. It is unknown at power-up.
    Read {
        memory: usize,
        read: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub driver: Driver,
    pub width: u32,
}

/// A port or a wire, of any width.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    pub name: String,
    pub width: u32,
    /// Its bits, lowest first, cut wherever it is assigned in pieces or is too wide for one net.
    pub parts: Vec<Net>,
    /// Of its declaration in the Verilog.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Port {
    pub signal: Signal,
    pub is_output: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Register {
    pub name: String,
    /// The [`Driver::Register`] net.
    pub net: Net,
    /// Its value in the next cycle; `net` itself where nothing assigns to it.
    pub next: Net,
    pub line: u32,
}

/// `if (enable) memory[address] <= data;`
///
/// The whole memory becomes unknown if the address is not below `words`, and the word does if two
/// enabled writes have one address.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Write {
    pub enable: Net,
    pub address: Net,
    pub data: Net,
}

/// `if (enable) name <= memory[address];`, the only assignment to that register.
///
/// The word is unknown if the address is not below `words`, or if an enabled write of the same
/// cycle has the same address.
#[derive(Clone, Debug, PartialEq)]
pub struct Read {
    pub name: String,
    /// The [`Driver::Read`] net.
    pub net: Net,
    pub enable: Net,
    pub address: Net,
}

/// A RAM or a ROM. Its addresses have the fewest bits that hold `words - 1`, and at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub name: String,
    /// At most [`super::MAX_WIDTH`].
    pub width: u32,
    pub words: u64,
    /// Every word of a ROM, which has no writes. A RAM is unknown at power-up.
    pub contents: Option<Vec<u128>>,
    /// Both lists are in the order of the text.
    pub reads: Vec<Read>,
    pub writes: Vec<Write>,
    pub line: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Netlist {
    pub name: String,
    /// No two are equal.
    pub nodes: IndexVec<Net, Node>,
    /// In the order of the module's header. `ap_clk` is one of them, but no logic uses it.
    pub ports: Vec<Port>,
    /// Every `wire` that is not a port.
    pub wires: Vec<Signal>,
    /// Without those that memories are read into.
    pub registers: Vec<Register>,
    pub memories: Vec<Array>,
}

impl Driver {
    pub fn operands(&self) -> &[Net] {
        match self {
            Driver::Op(_, operands) => operands,
            _ => &[],
        }
    }
}

impl Netlist {
    pub fn width(&self, net: Net) -> u32 {
        self.nodes[net].width
    }

    /// The position of a port in [`Netlist::ports`].
    pub fn port(&self, name: &str) -> Option<usize> {
        self.ports.iter().position(|port| port.signal.name == name)
    }

    /// All register, RAM and ROM bits that the module declares.
    pub fn storage_bits(&self) -> u64 {
        let registers = self.registers.iter().map(|r| u64::from(self.width(r.net)));
        let memories = self.memories.iter();
        let memories = memories.map(|m| (m.words + m.reads.len() as u64) * u64::from(m.width));
        registers.chain(memories).sum()
    }
}
