//! A dominator tree that grows leaf by leaf, with queries in logarithmic time.

use index_vec::{IndexVec, index_vec};

use crate::ir::{Block, ENTRY};

#[derive(Clone, Copy)]
struct Node {
    parent: Block,
    /// A further ancestor. The distances form a skew-binary number.
    leap: Block,
    depth: u32,
}

pub struct Dominance(IndexVec<Block, Node>);

impl Dominance {
    pub fn new() -> Self {
        Self(index_vec![Node {
            parent: ENTRY,
            leap: ENTRY,
            depth: 0,
        }])
    }

    /// Adds the next block.
    pub fn add(&mut self, parent: Block) {
        let near = self.0[parent];
        let far = self.0[near.leap];
        let even = near.depth - far.depth == far.depth - self.0[far.leap].depth;
        self.0.push(Node {
            parent,
            leap: if even { far.leap } else { parent },
            depth: near.depth + 1,
        });
    }

    pub fn parent(&self, block: Block) -> Block {
        self.0[block].parent
    }

    fn ancestor(&self, mut block: Block, depth: u32) -> Block {
        while self.0[block].depth > depth {
            let node = self.0[block];
            let fits = self.0[node.leap].depth >= depth;
            block = if fits { node.leap } else { node.parent };
        }
        block
    }

    pub fn dominates(&self, above: Block, below: Block) -> bool {
        above == ENTRY || self.ancestor(below, self.0[above].depth) == above
    }

    /// The dominators of `below` that come after `above`, in order, with `below` as the last.
    pub fn chain(&self, above: Block, mut below: Block) -> Vec<Block> {
        let mut chain = Vec::new();
        while self.0[below].depth > self.0[above].depth {
            chain.push(below);
            below = self.parent(below);
        }
        chain.reverse();
        chain
    }

    /// The nearest block that dominates both.
    pub fn common(&self, mut a: Block, b: Block) -> Block {
        while !self.dominates(a, b) {
            let node = self.0[a];
            let too_far = self.dominates(node.leap, b);
            a = if too_far { node.parent } else { node.leap };
        }
        a
    }
}
