//! What one conjunction settles by logic alone. This is far cheaper than making a context of it.

use super::graph::{Graph, Id, Kind};
use super::table::Table;

const MAX_DEPTH: u32 = 200;

/// The values of bits while a premise is 1; `None` for those that were looked at and stay open.
pub struct Given(Table<Option<bool>>);

impl Given {
    pub fn new(graph: &Graph, premise: Id) -> Self {
        let (mut values, mut stack) = (Table::default(), vec![premise]);
        while let Some(id) = stack.pop() {
            let node = graph.at(id);
            // An `And` that is 1 has the lowest bit of each operand set.
            if !node.is_bit() || !values.insert(id, Some(true)) {
                continue;
            }
            if let Some((inner, 1)) = graph.complement_of(id) {
                values.insert(inner, Some(false));
            } else if let Kind::And = node.kind {
                stack.extend_from_slice(&node.operands);
            }
        }
        Self(values)
    }

    /// `id` without the choices at its top that are settled.
    pub fn choose(&mut self, graph: &Graph, mut id: Id) -> Id {
        while let (Kind::Mux, &[condition, then, otherwise]) =
            (graph.at(id).kind, &graph.at(id).operands[..])
            && let Some(holds) = self.value(graph, condition, MAX_DEPTH)
        {
            id = if holds { then } else { otherwise };
        }
        id
    }

    fn value(&mut self, graph: &Graph, id: Id, depth: u32) -> Option<bool> {
        if let Some(known) = self.0.get(id) {
            return known;
        }
        let node = graph.at(id);
        let value = match (node.kind, graph.complement_of(id)) {
            _ if depth == 0 || !node.is_bit() => None,
            (_, Some((inner, 1))) => self.value(graph, inner, depth - 1).map(|value| !value),
            (Kind::And, _) => {
                let mut all = Some(true);
                for &operand in &node.operands {
                    match self.value(graph, operand, depth - 1) {
                        Some(false) => {
                            all = Some(false);
                            break;
                        }
                        None => all = None,
                        Some(true) => {}
                    }
                }
                all
            }
            _ => None,
        };
        self.0.insert(id, value);
        value
    }
}
