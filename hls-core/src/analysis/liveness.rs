//! Which values are still needed on entering each block.

use crate::ir::{Block, Cfg, Function, Value};
use index_vec::{IndexVec, index_vec};

/// A block's own parameters count as live; constants and arguments never do.
pub struct Liveness {
    entering: IndexVec<Block, Vec<Value>>,
}

impl Liveness {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut uses: Vec<(Value, Block)> = Vec::new();
        let mut entering: IndexVec<Block, Vec<Value>> = index_vec![vec![]; function.blocks.len()];
        for &block in &cfg.order {
            function.for_uses(block, |value| {
                if cfg.home[value].is_some_and(|home| home != block) {
                    uses.push((value, block));
                }
            });
        }
        uses.sort_unstable();
        let mut stack = Vec::new();
        for (value, user) in uses {
            stack.push(user);
            while let Some(block) = stack.pop() {
                if cfg.home[value] != Some(block) && entering[block].last() != Some(&value) {
                    entering[block].push(value);
                    stack.extend(cfg.entries[block].iter().map(|&(from, _)| from));
                }
            }
        }
        for &block in &cfg.order {
            entering[block].extend(&function.blocks[block].params);
        }
        Self { entering }
    }

    /// The block's parameters come last.
    pub fn entering(&self, block: Block) -> &[Value] {
        &self.entering[block]
    }
}
