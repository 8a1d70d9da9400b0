//! What a pass says about its own work.

use crate::check::{Expr, Facts};
use crate::ir::{Block, Mem, Value};
use rustc_hash::FxHashMap;

/// A pair of places, before and after a pass, and how the states there are related.
///
/// Expressions speak of the function after the pass, as its block is entered.
#[derive(Clone, Debug, PartialEq)]
pub struct Cut {
    pub before: Block,
    pub after: Block,
    /// The blocks to run from `before`, itself first. Each is entered by all the exits to it that
    /// are pending by then, and the exits that are left must lead to cuts.
    pub before_path: Vec<Block>,
    /// Likewise, from `after`.
    pub after_path: Vec<Block>,
    /// Values before the pass, and what they equal. Those left out are unknown.
    pub values: Vec<(Value, Expr)>,
    /// Memories before the pass, and their word at [`Expr::Address`]. Those left out equal the
    /// memory of the same number.
    pub memories: Vec<(Mem, Expr)>,
    /// Further one-bit claims.
    pub holds: Vec<Expr>,
    pub wait: Option<Wait>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

/// While `when` holds, one side stands still. The other comes back to the cut with a lower `rank`.
#[derive(Clone, Debug, PartialEq)]
pub struct Wait {
    pub side: Side,
    pub when: Expr,
    pub rank: Expr,
}

impl Cut {
    /// A cut from which each side runs one block, and which relates no values yet.
    pub fn new(before: Block, after: Block) -> Self {
        Self {
            before,
            after,
            before_path: vec![before],
            after_path: vec![after],
            values: Vec::new(),
            memories: Vec::new(),
            holds: Vec::new(),
            wait: None,
        }
    }

    /// What `memories` says of `mem`.
    pub(super) fn relation(&self, mem: Mem) -> Option<&Expr> {
        let found = self.memories.iter().find(|(own, _)| *own == mem);
        found.map(|(_, expr)| expr)
    }
}

/// The claim that two functions do the same. One of its cuts pairs their entries.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Witness {
    pub cuts: Vec<Cut>,
    /// Values before the pass, and what each, or its low bits, may equal where it is computed.
    /// Once that is proved, both sides go on with one term, which keeps proofs small.
    pub hints: FxHashMap<Value, Expr>,
    /// Whether to spell out divisions by their trusted templates, as the pass did.
    pub expands_divisions: bool,
    /// The multiplications to spell out likewise, each with the width of its limbs.
    pub products: FxHashMap<Value, u32>,
    /// About the function after the pass.
    pub facts: Facts,
}
