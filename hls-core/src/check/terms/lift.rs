//! Turns an equation between trees of choices into logic over equations between their leaves.

use super::graph::{FALSE, Graph, Id, Kind, TRUE};
use super::table::Table;

/// The most pairs of subtrees.
const MAX_CASES: u32 = 1200;

impl Graph {
    /// A bit with the value of `Zero(x)`.
    pub fn lift(&mut self, x: Id) -> Id {
        self.lift_within(x, &mut Table::default(), &mut { MAX_CASES }, 64)
    }

    fn lift_within(&mut self, x: Id, done: &mut Table<Id>, room: &mut u32, depth: u32) -> Id {
        if let Some(known) = done.get(x) {
            return known;
        }
        let sum = self.linear(x);
        let is_choice =
            |&(id, _): &(Id, i128)| self.at(id).kind == Kind::Mux || self.at(id).is_bit();
        let choice = sum.parts().filter(is_choice).last();
        let result = match choice.filter(|_| *room > 0 && depth > 0 && sum.len() <= 8) {
            None => self.zero(x),
            Some((id, weight)) => {
                *room -= 1;
                let node = self.node(id);
                let parts = if node.kind == Kind::Mux {
                    &node.operands[..]
                } else {
                    &[id, TRUE, FALSE]
                };
                let [then, otherwise] = [parts[1], parts[2]].map(|arm| {
                    let mut case = sum.clone();
                    case.push(id, weight.wrapping_neg());
                    case.add(self, arm, weight);
                    let case = self.build(&case);
                    self.lift_within(case, done, room, depth - 1)
                });
                self.mux(parts[0], then, otherwise)
            }
        };
        done.insert(x, result);
        result
    }
}
