//! Finds a machine's *sums*: trees of *ors*, such as choose a RAM's address by the state.
//!
//! Few of a sum's terms matter in any one cycle, so a cycle should not look at all.

use super::machine::{Gate, Gates, Id};
use crate::ir::Op;
use index_vec::{IndexVec, index_vec};

/// A sum with no more terms is as quickly computed whole.
pub const SHORT: usize = 3;

pub struct Sums<'a> {
    gates: &'a Gates,
    /// The *ors* whose only use is another.
    pub inner: IndexVec<Id, bool>,
}

impl<'a> Sums<'a> {
    pub fn new(gates: &'a Gates, uses: &IndexVec<Id, u32>) -> Self {
        let mut sums = Self {
            gates,
            inner: index_vec![false; gates.all.len()],
        };
        for id in gates.all.indices() {
            if uses[id] > 0 && sums.is_or(id) {
                for &operand in gates.all[id].0.operands() {
                    sums.inner[operand] = sums.is_or(operand) && uses[operand] == 1;
                }
            }
        }
        sums
    }

    pub fn is_or(&self, id: Id) -> bool {
        matches!(self.gates.all[id].0, Gate::Op(Op::Or, _))
    }

    /// The terms of the sum at `root`, and the inner *ors* that join them.
    pub fn parts(&self, root: Id) -> (Vec<Id>, Vec<Id>) {
        let (mut terms, mut joints) = (Vec::new(), Vec::new());
        let mut open = self.gates.all[root].0.operands().to_vec();
        while let Some(id) = open.pop() {
            if self.inner[id] {
                joints.push(id);
                open.extend(self.gates.all[id].0.operands());
            } else {
                terms.push(id);
            }
        }
        (terms, joints)
    }
}
