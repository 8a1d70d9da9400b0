//! A module as the printer takes it: named signals, and logic in titled sections.

use super::Expr;
use crate::check::verilog::Witness;
use crate::diagnostic::Pos;
use crate::ir::{PanicCheck, Port};
use index_vec::IndexVec;
use std::sync::Arc;

index_vec::define_index_type! {
    /// A port, wire or register. The ports come first.
    pub struct Signal = u32;
}

#[derive(Clone, Debug)]
pub struct SignalData {
    pub name: String,
    pub width: u32,
    pub is_register: bool,
}

/// Drives a wire, or the bits of an output from `low` up.
#[derive(Clone, Debug)]
pub struct Assign {
    pub target: Signal,
    pub low: u32,
    pub value: Expr,
    pub pos: Pos,
}

/// At each clock edge the register takes the first value whose condition holds, if any does.
#[derive(Clone, Debug)]
pub struct Update {
    pub target: Signal,
    pub arms: Vec<(Expr, Expr)>,
}

#[derive(Clone, Debug)]
pub struct ArrayPort {
    pub address: Expr,
    /// The enable and the data.
    pub write: Option<(Expr, Expr)>,
    /// The register that takes the addressed word in every cycle.
    pub read: Option<Signal>,
}

/// A RAM or a ROM.
#[derive(Clone, Debug)]
pub struct Array {
    pub name: String,
    pub width: u32,
    pub words: u64,
    /// Of a ROM; any further words are 0.
    pub contents: Option<Arc<[u128]>>,
    pub ports: Vec<ArrayPort>,
}

/// Logic that a reader wants to see together: that of a state, a memory or an operator.
#[derive(Clone, Debug, Default)]
pub struct Section {
    pub title: String,
    pub pos: Pos,
    pub assigns: Vec<Assign>,
    pub updates: Vec<Update>,
    pub array: Option<Array>,
}

impl Section {
    /// Everything that its registers and its array read.
    pub fn clocked(&self) -> impl Iterator<Item = &Expr> {
        let arms = self.updates.iter().flat_map(|update| &update.arms);
        let ports = self.array.iter().flat_map(|array| &array.ports);
        let writes = ports.clone().flat_map(|port| &port.write);
        let pairs = arms.chain(writes).flat_map(|pair| [&pair.0, &pair.1]);
        pairs.chain(ports.map(|port| &port.address))
    }
}

/// A state machine with its datapath.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub name: String,
    pub pos: Pos,
    pub ports: Vec<Port>,
    pub signals: IndexVec<Signal, SignalData>,
    pub sections: Vec<Section>,
    /// The checks that can still fail, by their number on `ap_panic`.
    pub checks: Vec<(usize, PanicCheck)>,
    pub witness: Witness,
}
