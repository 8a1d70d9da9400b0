//! Values for the unknowns, and what the nodes then come to.

use super::context::Context;
use super::graph::{Graph, Id, Kind};
use super::range::{Range, ones};
use super::table::Table;
use rustc_hash::FxHashMap;

/// The most values that a refutation lists.
const MAX_SHOWN: usize = 12;

/// A value for every unknown: the one given, or else one that follows from the seed.
#[derive(Default)]
pub struct Sample {
    pub seed: u64,
    pub variables: Table<i128>,
    pub words: FxHashMap<(usize, i128), i128>,
    values: Table<i128>,
}

pub const fn scramble(seed: u64, value: i128) -> u64 {
    let wide = (seed ^ value as u64 ^ 0x2545_f491_4f6c_dd1d) as u128 * 0x9e37_79b9_7f4a_7c15;
    let wide =
        (wide as u64 ^ (wide >> 64) as u64 ^ (value >> 64) as u64) as u128 * 0xd6e8_feb8_6659_fd93;
    wide as u64 ^ (wide >> 64) as u64
}

impl Sample {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            ..Self::default()
        }
    }

    /// A value within `range`: by the seed, anywhere, small, or at or near an end.
    fn pick(&self, key: u64, range: Range) -> i128 {
        let [kind, low, high] =
            [0, 1, 2].map(|part| scramble(scramble(self.seed, key.into()), part));
        let random = u128::from(high) << 64 | u128::from(low);
        let inside = |offset: u128| {
            range
                .span()
                .checked_add(1)
                .map_or(offset, |count| offset % count) as i128
        };
        match (self.seed % 4, kind % 4) {
            // Long chains of gates show nothing unless nearly all their inputs are alike.
            (0, _) if self.seed > 4 && kind % 64 != 0 => {
                if self.seed.is_multiple_of(8) {
                    range.low
                } else {
                    range.high
                }
            }
            (1, _) | (3, 0) => range.low.wrapping_add(inside(random % 4)),
            (3, 1) => range.high.wrapping_sub(inside(random % 4)),
            (3, 2) => range.low.wrapping_add(inside(random >> (kind >> 57))),
            _ => range.low.wrapping_add(inside(random)),
        }
    }

    /// Works out `order`, whose nodes' operands come first or were done before.
    pub fn run(&mut self, graph: &Graph, context: &Context, order: &[Id]) {
        for &id in order {
            let node = graph.at(id);
            let value = match node.kind {
                Kind::Variable(index) => match self.variables.get(id) {
                    Some(value) if node.range.contains(value) => value,
                    _ => self.pick(index as u64, context.recorded(graph, id)),
                },
                Kind::Read(array) => self.word(graph, array, self.value(node.operands[0])),
                _ => node.evaluate(&|operand| self.value(operand)),
            };
            self.values.insert(id, value);
        }
    }

    fn word(&self, graph: &Graph, array: usize, address: i128) -> i128 {
        let contents = &graph.arrays[array];
        contents
            .word(address)
            .unwrap_or_else(|| match self.words.get(&(array, address)) {
                Some(word) => word & ones(contents.width),
                None => self.pick(
                    scramble(array as u64, address),
                    Range::of_width(contents.width),
                ),
            })
    }

    pub fn value(&self, id: Id) -> i128 {
        self.values.get(id).expect("it was worked out")
    }

    /// The unknowns under `roots`, those of the first root first, with their values.
    pub fn describe(&self, graph: &Graph, roots: &[Id]) -> Vec<(String, u128)> {
        let first = graph.cone(&roots[..1], &|_| false);
        let rest = graph.cone(&roots[1..], &|id| first.binary_search(&id).is_ok());
        let named = first.iter().chain(&rest).filter_map(|&id| {
            let name = match graph.at(id).kind {
                Kind::Variable(index) => graph.variables[index].0.clone(),
                Kind::Read(array) if graph.arrays[array].rom.is_none() => {
                    format!(
                        "{}[{}]",
                        graph.arrays[array].name,
                        self.value(graph.at(id).operands[0])
                    )
                }
                _ => return None,
            };
            Some((name, self.value(id) as u128))
        });
        named.take(MAX_SHOWN).collect()
    }
}
