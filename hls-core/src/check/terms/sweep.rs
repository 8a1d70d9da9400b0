//! Merging equal nodes from the leaves up, so that two deep terms that differ in many places take
//! many small proofs. Samples only suggest which pairs to try.

use super::context::Context;
use super::graph::{FALSE, Graph, Id, TRUE};
use super::prove::LOCAL;
use super::range::Range;
use super::sample::{Sample, scramble};
use super::table::Table;

const SAMPLES: u64 = 25;

/// The members of a class that are remembered.
const CLASS: usize = 3;

/// Failures beyond the successes, after which no more pairs are tried for one goal.
const PATIENCE: i32 = 12;

/// What was found under one context.
#[derive(Default)]
pub struct Sweep {
    samples: Vec<Sample>,
    /// A node with the same value.
    images: Table<Id>,
    /// The latest images that had these sampled values.
    classes: Table<[Id; CLASS]>,
    patience: i32,
}

impl Sweep {
    /// A node that equals `root` under `context`.
    pub fn merge(&mut self, graph: &mut Graph, context: &mut Context, root: Id) -> Id {
        let order = graph.cone(&[root], &|id| self.images.get(id).is_some());
        if self.samples.is_empty() {
            self.samples = (0..SAMPLES).map(Sample::new).collect();
        }
        for sample in &mut self.samples {
            sample.run(graph, context, &order);
        }
        self.patience = PATIENCE;
        for id in order {
            let node = graph.node(id);
            let operands: Vec<_> = node.operands.iter().map(|&x| self.image(x)).collect();
            let mut image = graph.rebuild(id, &operands);
            if image != id {
                image = context.polish(graph, image, 2);
            }
            if let Some(key) = self.signature(graph, id).filter(|_| id != root) {
                image = self.join_class(graph, context, key, image);
            }
            self.images.insert(id, image);
        }
        self.image(root)
    }

    fn image(&self, id: Id) -> Id {
        self.images.get(id).expect("operands come first")
    }

    /// A hash of the sampled values of `id`, unless they change so seldom as to match by chance.
    fn signature(&self, graph: &Graph, id: Id) -> Option<usize> {
        let (mut hash, mut ones, mut varied) = (0, 0, false);
        let first = self.samples[0].value(id);
        for sample in &self.samples {
            let value = sample.value(id);
            hash = scramble(hash, value);
            ones += (value == 1) as u64;
            varied |= value != first;
        }
        let lopsided = graph.at(id).is_bit() && !(2..SAMPLES - 1).contains(&ones);
        (varied && !lopsided).then_some(hash as usize)
    }

    /// An earlier member of the class that is proved to equal `image`, or else `image`.
    fn join_class(
        &mut self,
        graph: &mut Graph,
        context: &mut Context,
        key: usize,
        image: Id,
    ) -> Id {
        let class = self.classes.get(key).unwrap_or([image; CLASS]);
        if !class.contains(&image) && !graph.at(image).operands.is_empty() {
            for at in (0..CLASS).filter(|&at| !class[..at].contains(&class[at])) {
                if self.are_equal(graph, context, class[at], image) {
                    return class[at];
                }
            }
        }
        self.classes.insert(
            key,
            std::array::from_fn(|at| if at == 0 { image } else { class[at - 1] }),
        );
        image
    }

    fn are_equal(&mut self, graph: &mut Graph, context: &mut Context, a: Id, b: Id) -> bool {
        let difference = graph.difference(a, b);
        if graph.is_always_zero(difference) {
            return true;
        }
        if self.patience <= 0 || graph.work > graph.deadline {
            return false;
        }
        let goal = graph.zero(difference);
        let goal = context.polish(graph, goal, 2);
        let equal = goal == TRUE
            || goal != FALSE
                && (context.search(graph, goal, LOCAL)
                    || context.is_locally_impossible(graph, (goal, Range::FALSE)));
        self.patience += if equal { 1 } else { -1 };
        equal
    }
}
