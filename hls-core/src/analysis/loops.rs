//! The loops of a function, and how they nest.

use crate::ir::{Block, Cfg, ENTRY, Exit, Function, Target};
use index_vec::{IndexVec, index_vec};
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Loop {
    pub header: Block,
    /// Loops are named by their headers.
    pub parent: Option<Block>,
    pub children: Vec<Block>,
    /// 1 for an outermost loop.
    pub depth: u32,
    span: Range<usize>,
}

/// The natural loops.
pub struct Loops {
    /// Every block after those that lead forward to it, with the blocks of a loop together.
    pub order: Vec<Block>,
    position: IndexVec<Block, usize>,
    innermost: IndexVec<Block, Option<Block>>,
    loops: IndexVec<Block, Option<Loop>>,
}

impl Loops {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let count = function.blocks.len();
        let mut innermost: IndexVec<Block, Option<Block>> = index_vec![None; count];
        let mut parent: IndexVec<Block, Option<Block>> = index_vec![None; count];
        for &header in cfg.order.iter().rev() {
            let sources = cfg.entries[header].iter().map(|&(from, _)| from);
            let mut stack: Vec<Block> = sources.filter(|&b| cfg.dominates(header, b)).collect();
            if !stack.is_empty() {
                innermost[header] = Some(header);
            }
            while let Some(mut block) = stack.pop() {
                if let Some(mut inner) = innermost[block] {
                    while let Some(outer) = parent[inner] {
                        inner = outer;
                    }
                    if inner == header {
                        continue;
                    }
                    (parent[inner], block) = (Some(header), inner);
                } else {
                    innermost[block] = Some(header);
                }
                stack.extend(cfg.entries[block].iter().map(|&(from, _)| from));
            }
        }
        let mut members: IndexVec<Block, Vec<Block>> = index_vec![Vec::new(); count];
        for &block in &cfg.order[1..] {
            let heads = innermost[block] == Some(block);
            let around = if heads {
                parent[block]
            } else {
                innermost[block]
            };
            members[around.unwrap_or(ENTRY)].push(block);
        }
        let mut loops = Self {
            order: Vec::new(),
            position: index_vec![usize::MAX; count],
            innermost,
            loops: index_vec![None; count],
        };
        loops.place(ENTRY, None, 0, &members);
        loops
    }

    fn place(
        &mut self,
        block: Block,
        parent: Option<Block>,
        depth: u32,
        members: &IndexVec<Block, Vec<Block>>,
    ) {
        let start = self.order.len();
        self.position[block] = start;
        self.order.push(block);
        let own = self.innermost[block].filter(|&header| header == block);
        for &member in &members[block] {
            self.place(member, own, depth + 1, members);
        }
        let children = members[block].iter().copied();
        self.loops[block] = own.map(|header| Loop {
            header,
            parent,
            children: children.filter(|&b| self.loops[b].is_some()).collect(),
            depth,
            span: start..self.order.len(),
        });
    }

    /// Outer loops come before inner ones.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Loop> {
        self.order.iter().filter_map(|&block| self.headed_by(block))
    }

    pub fn headed_by(&self, block: Block) -> Option<&Loop> {
        self.loops[block].as_ref()
    }

    /// The innermost loop that holds `block`.
    pub fn around(&self, block: Block) -> Option<&Loop> {
        self.headed_by(self.innermost[block]?)
    }

    /// The innermost loop that holds two blocks.
    pub fn around_both(&self, a: Block, b: Block) -> Option<&Loop> {
        self.outwards(a).find(|around| self.contains(around, b))
    }

    /// The loops that hold `block`, innermost first.
    pub fn outwards(&self, block: Block) -> impl Iterator<Item = &Loop> {
        std::iter::successors(self.around(block), |inner| self.parent(inner))
    }

    pub fn parent(&self, inner: &Loop) -> Option<&Loop> {
        self.headed_by(inner.parent?)
    }

    pub fn blocks(&self, of: &Loop) -> &[Block] {
        &self.order[of.span.clone()]
    }

    pub fn contains(&self, outer: &Loop, block: Block) -> bool {
        outer.span.contains(&self.position[block])
    }

    /// Whether `exit` leads to a block of `around`.
    pub fn stays(&self, around: &Loop, exit: &Exit) -> bool {
        matches!(exit.target, Target::Block(next) if self.contains(around, next))
    }

    /// Whether `exit` leaves `around` other than by a panic.
    pub fn ends(&self, around: &Loop, exit: &Exit) -> bool {
        exit.target != Target::Panic && !self.stays(around, exit)
    }

    /// Where `block` is in `order`.
    pub fn position(&self, block: Block) -> usize {
        self.position[block]
    }
}
