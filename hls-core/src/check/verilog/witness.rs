//! What the builder of a module claims about its registers. Nothing here is believed.

use crate::ir::{Block, Mem, State, Value};
use index_vec::IndexVec;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A register that holds a value for the token in any of some states.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub states: Range<State>,
    pub register: String,
}

/// Registers that keep a word until its token can move on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Buffer {
    /// One bit. For a stream, that the lanes hold a beat; for a load, that its token has only just
    /// arrived, so that the RAM still shows the word.
    pub flag: String,
    pub lanes: Vec<String>,
}

/// One of an array's reads and one of its writes, counted in the order of the text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PortUse {
    pub read: Option<usize>,
    pub write: Option<usize>,
}

/// Where a module keeps the state of its [`crate::ir::Machine`], by the names in its text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Witness {
    /// The bit that is 1 while a token is in each state. The first state has none with `comb` or
    /// `ii = n`.
    pub tokens: IndexVec<State, Option<String>>,
    /// One bit for each phase.
    pub phases: BTreeMap<Block, Vec<String>>,
    pub places: BTreeMap<Value, Vec<Place>>,
    /// Where a parameter of a pipeline waits for the token that will read it.
    pub mailboxes: BTreeMap<Value, String>,
    /// The wire whose low bits are the result of a shared operation, in that operation's state.
    pub shared: BTreeMap<Value, String>,
    /// The array of each local memory and ROM, and what serves each of its ports.
    pub arrays: BTreeMap<Mem, (String, Vec<PortUse>)>,
    pub streams: BTreeMap<Mem, Buffer>,
    /// For each load whose word arrives in a state that may stall.
    pub words: BTreeMap<Value, Buffer>,
    /// Loads that give garbage, and not 0, under a false guard.
    pub unmasked: BTreeSet<Value>,
}
