//! A guess at how long a pipelined loop runs, for weighing choices.

use super::Setting;
use super::graph::{Graph, Kind};
use crate::ir::mask;

/// A wider variable that ends a loop is taken for data, and not for a counter.
const MAX_COUNT: u64 = 1 << 24;

/// The number of states of the counters that end the loop; `None` if data may end it.
pub fn trips(setting: &Setting, graph: &Graph) -> Option<u64> {
    let carried = graph.carried.as_ref()?;
    let mut seen = vec![false; graph.nodes.len()];
    let mut work = vec![graph.exits[0]];
    let mut states = 1u64;
    while let Some(index) = work.pop() {
        let node = &graph.nodes[index];
        match node.kind {
            _ if std::mem::replace(&mut seen[index], true) => {}
            Kind::Load(_) => return None,
            Kind::Param => {
                let param = node.values[0];
                let any = mask(setting.function.width(param));
                let span = setting
                    .facts
                    .ranges
                    .get(&param)
                    .map_or(any, |range| range.1);
                let span = u64::try_from(span).ok().filter(|&span| span < MAX_COUNT)?;
                states = MAX_COUNT.min(states * (span + 1));
                work.extend(carried[index]);
            }
            _ => work.extend(node.inputs.iter().filter_map(|input| input.node)),
        }
    }
    Some(states)
}
