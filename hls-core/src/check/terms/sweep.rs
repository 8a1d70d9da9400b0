//! Merging equal nodes from the leaves up, so that two deep terms that differ in many places take
//! many small proofs. Samples only suggest which pairs to try.

use super::context::Context;
use super::graph::{FALSE, Graph, Id, Kind, TRUE};
use super::prove::LOCAL;
use super::range::Range;
use super::sample::{Sample, scramble};
use super::table::Table;

const SAMPLES: u64 = 25;

/// Failures beyond the successes, after which no more pairs are tried for one goal.
const PATIENCE: i32 = 24;

/// What was found under one context.
#[derive(Default)]
pub struct Sweep {
    samples: Vec<Sample>,
    /// A node with the same value.
    images: Table<Id>,
    /// The first image that had these sampled values.
    classes: Table<Id>,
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
            if id != root
                && let Some(twin) = self.twin(graph, id, image)
            {
                image = self.try_pair(graph, context, twin, image);
            }
            self.images.insert(id, image);
        }
        self.image(root)
    }

    fn image(&self, id: Id) -> Id {
        self.images.get(id).expect("operands come first")
    }

    /// An earlier image that may equal `id`.
    fn twin(&mut self, graph: &Graph, id: Id, image: Id) -> Option<Id> {
        let values = || self.samples.iter().map(|sample| sample.value(id));
        let key = values().fold(0, scramble) as usize;
        let first = self.samples[0].value(id);
        let varied = values().filter(|&value| value != first).count();
        // Values that seldom change match by chance.
        if varied < 2 || varied + 2 > SAMPLES as usize && graph.at(id).is_bit() {
            return None;
        }
        let twin = self.classes.get(key);
        if twin.is_none() {
            self.classes.insert(key, image);
        }
        twin.filter(|&twin| twin != image && !matches!(graph.at(image).kind, Kind::Variable(_)))
    }

    fn try_pair(&mut self, graph: &mut Graph, context: &mut Context, twin: Id, image: Id) -> Id {
        let difference = graph.difference(twin, image);
        if self.patience <= 0 {
            return if graph.is_always_zero(difference) { twin } else { image };
        }
        let goal = graph.zero(difference);
        let goal = context.polish(graph, goal, 2);
        let equal = goal == TRUE
            || goal != FALSE
                && (context.search(graph, goal, LOCAL)
                    || context.is_locally_impossible(graph, (goal, Range::FALSE)));
        self.patience += if equal { 1 } else { -1 };
        if equal { twin } else { image }
    }
}
