//! Cuts a large machine's cycle into *parts*, a function each, and finds the variables they share.
//!
//! rustc's time grows faster than a function's size. Parts reach their state through
//! references, so they run more slowly than one function would.

use super::machine::{Id, Machine};
use super::needs::ALWAYS;
use super::plan::{Task, Work};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

/// In units of [`Task::size`].
const MAX_WHOLE: usize = 8000;
const PART: usize = 400;

pub struct Parts<'a> {
    pub all: Vec<&'a [Task]>,
    /// The variables that are read outside the guarded group or the part that computes them, each
    /// with its position among those.
    pub shared: FxHashMap<Id, usize>,
}

/// The part in which a variable is computed, and its group there if that has a guard.
type Home = (usize, Option<usize>);

impl<'a> Parts<'a> {
    pub fn new(machine: &Machine, tasks: &'a [Task]) -> Self {
        let mut parts = Self {
            all: cut(tasks),
            shared: FxHashMap::default(),
        };
        let mut homes: IndexVec<Id, Option<Home>> = index_vec![None; machine.gates.all.len()];
        for (part, tasks) in parts.all.clone().into_iter().enumerate() {
            for (group, tasks) in groups(tasks).enumerate() {
                let elsewhere = |home: Home| home != (part, None) && home != (part, Some(group));
                for task in tasks {
                    for &id in &task.reads {
                        if homes[id].is_some_and(elsewhere) {
                            parts.share(id);
                        }
                    }
                    match task.work {
                        Work::Gate(id) => {
                            homes[id] = Some((part, (task.guard != ALWAYS).then_some(group)))
                        }
                        Work::Clear(sum) => parts.share(sum),
                        _ => {}
                    }
                }
            }
        }
        if parts.are_several() {
            parts.share(machine.stop);
        }
        parts
    }

    pub fn are_several(&self) -> bool {
        self.all.len() > 1
    }

    fn share(&mut self, id: Id) {
        let next = self.shared.len();
        self.shared.entry(id).or_insert(next);
    }
}

/// The runs of tasks that have one guard.
pub fn groups(tasks: &[Task]) -> impl Iterator<Item = &[Task]> {
    tasks.chunk_by(|a, b| a.guard == b.guard)
}

fn cut(tasks: &[Task]) -> Vec<&[Task]> {
    if tasks.iter().map(|task| task.size).sum::<usize>() <= MAX_WHOLE {
        return vec![tasks];
    }
    let mut size = 0;
    let is_last = |task: &Task| {
        size = if size >= PART { 0 } else { size } + task.size;
        size >= PART
    };
    tasks.split_inclusive(is_last).collect()
}
