//! The shape of a function's control flow: order, predecessors and dominance.

use super::{Block, Def, ENTRY, Function, Target, Value};
use index_vec::{IndexVec, index_vec};

/// Facts about the blocks that can be reached from the entry.
#[derive(Clone, Debug)]
pub struct Cfg {
    /// Reverse postorder.
    pub order: Vec<Block>,
    /// Each block's position in `order`, or `usize::MAX`.
    pub rank: IndexVec<Block, usize>,
    /// The exits that lead to each block, as a block and an index into its exits, by `order`.
    pub entries: IndexVec<Block, Vec<(Block, usize)>>,
    /// The immediate dominator.
    pub parent: IndexVec<Block, Option<Block>>,
    /// The block that defines each value; `None` for constants, arguments and unused values.
    pub home: IndexVec<Value, Option<Block>>,
    /// Greater for a value that is defined later in `order`; 0 for one without a home.
    pub age: IndexVec<Value, usize>,
    /// A block dominates those whose span lies within its own.
    spans: IndexVec<Block, (usize, usize)>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let count = function.blocks.len();
        let order = reverse_postorder(function);
        let mut rank = index_vec![usize::MAX; count];
        let mut entries = index_vec![Vec::new(); count];
        let mut home = index_vec![None; function.values.len()];
        let (mut age, mut defined) = (index_vec![0; function.values.len()], 0);
        for (position, &block) in order.iter().enumerate() {
            rank[block] = position;
        }
        for &block in &order {
            let data = &function.blocks[block];
            for &value in data.params.iter().chain(&data.body) {
                defined += 1;
                (home[value], age[value]) = (Some(block), defined);
            }
            for (index, exit) in data.exits.iter().enumerate() {
                if let Target::Block(next) = exit.target {
                    entries[next].push((block, index));
                }
            }
        }
        let tree = dominators(&order, &rank, &entries);
        let mut parent = index_vec![None; count];
        let mut spans: IndexVec<Block, (usize, usize)> = index_vec![(usize::MAX, 1); count];
        for &block in order[1..].iter().rev() {
            let above = order[tree[rank[block]]];
            parent[block] = Some(above);
            spans[above].1 += spans[block].1;
        }
        let mut next_free: IndexVec<Block, usize> = index_vec![1; count];
        spans[ENTRY].0 = 0;
        for &block in &order {
            if let Some(above) = parent[block] {
                spans[block].0 = next_free[above];
                next_free[above] += spans[block].1;
                next_free[block] = spans[block].0 + 1;
            }
        }
        Self {
            order,
            rank,
            entries,
            parent,
            home,
            age,
            spans,
        }
    }

    pub fn reaches(&self, block: Block) -> bool {
        self.rank[block] != usize::MAX
    }

    /// Whether every path to `below` passes `above`, or they are the same block.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (start, size) = self.spans[above];
        self.reaches(below)
            && self.spans[below]
                .0
                .checked_sub(start)
                .is_some_and(|offset| offset < size)
    }

    /// Whether an exit leads back to `block` from itself or a block later in `order`. Every cycle
    /// has such a block.
    pub fn is_header(&self, block: Block) -> bool {
        let last = self.entries[block].last();
        last.is_some_and(|&(from, _)| self.rank[from] >= self.rank[block])
    }

    /// The exit that leads to `block`, if all others that do come back from blocks it dominates.
    /// Whatever held when that exit was taken holds wherever `block` dominates.
    pub fn sole_entry(&self, block: Block) -> Option<(Block, usize)> {
        let mut forward = self.entries[block]
            .iter()
            .filter(|(from, _)| !self.dominates(block, *from));
        forward.next().copied().filter(|_| forward.next().is_none())
    }

    /// Whether `value` is defined on entering `block`, that block's parameters included.
    pub fn available(&self, function: &Function, value: Value, block: Block) -> bool {
        match (
            self.home.get(value),
            function.values.get(value).map(|data| &data.def),
        ) {
            (_, Some(Def::Const(_) | Def::Arg(_))) => true,
            (Some(&Some(home)), Some(def)) => {
                self.dominates(home, block) && (home != block || *def == Def::Param)
            }
            _ => false,
        }
    }
}

/// The rank of each block's immediate dominator, by its own rank, as Cooper, Harvey and Kennedy
/// find it. `petgraph` does the same with hash maps, which are slow unoptimised.
fn dominators(
    order: &[Block],
    rank: &IndexVec<Block, usize>,
    entries: &IndexVec<Block, Vec<(Block, usize)>>,
) -> Vec<usize> {
    let mut above = vec![0];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (own, &block) in order.iter().enumerate().skip(1) {
            // In the first round, only earlier blocks have been seen. There is always one.
            let from = entries[block].iter().rev().map(|&(from, _)| rank[from]);
            let common = from.filter(|&it| it < above.len()).reduce(|mut a, mut b| {
                while a != b {
                    let later = if a > b { &mut a } else { &mut b };
                    *later = above[*later];
                }
                a
            });
            let common = common.expect("the block is reached");
            above.resize(above.len().max(own + 1), usize::MAX);
            changed |= std::mem::replace(&mut above[own], common) != common;
        }
    }
    above
}

/// Of a block's successors, those of earlier exits come earlier.
fn reverse_postorder(function: &Function) -> Vec<Block> {
    let mut seen: IndexVec<Block, bool> = index_vec![false; function.blocks.len()];
    let mut order = Vec::new();
    let mut stack = vec![(ENTRY, function.blocks[ENTRY].exits.len())];
    seen[ENTRY] = true;
    while let Some((block, left)) = stack.pop() {
        let Some(index) = left.checked_sub(1) else {
            order.push(block);
            continue;
        };
        stack.push((block, index));
        if let Target::Block(next) = function.blocks[block].exits[index].target
            && !std::mem::replace(&mut seen[next], true)
        {
            stack.push((next, function.blocks[next].exits.len()));
        }
    }
    order.reverse();
    order
}
