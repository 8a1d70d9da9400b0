//! Proves that a number falls each time that a loop goes round.
//!
//! A *back edge* is an exit to a block that dominates its own. The values in a rank are the
//! header's parameters or come from before the loop, so they stay the same until a back edge.

use super::Stride;
use crate::check::{Chain, Expr, Refusal, Symbolic, Term, Terms};
use crate::ir::{Block, Cfg, Op, Target};
use rustc_hash::{FxHashMap, FxHashSet};

/// What each back edge does to a rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fall {
    /// It falls by 1, and only a panic leaves the loop before it is 0.
    ByOne,
    /// It is not 0, and falls to half or less.
    ByHalf,
    ByAny,
}

/// An unsigned number, as a loop's header is entered.
#[derive(Clone, Debug, PartialEq)]
pub struct Rank {
    pub value: Expr,
    pub fall: Fall,
}

impl Fall {
    /// The most back edges that can follow a rank of `value`.
    pub fn rounds(self, value: u128) -> u64 {
        match self {
            Fall::ByHalf => (u128::BITS - value.leading_zeros()).into(),
            _ => value.try_into().unwrap_or(u64::MAX),
        }
    }
}

/// An exit that is a back edge, with its arguments, or that leaves the loop without a panic.
struct Edge {
    known: Vec<Term>,
    back: Option<Vec<Term>>,
}

/// The ranks that are proved so far.
pub struct Ranks<'a> {
    pub(super) chain: &'a Chain,
    /// Each with its greatest value.
    pub(super) proved: FxHashMap<Block, (Rank, u128)>,
    pub(super) strides: FxHashMap<Block, Stride>,
    pub(super) terms: Terms,
    pub(super) state: Symbolic<'a>,
    /// Of the loop that was last asked about.
    edges: Option<(Block, Vec<Edge>)>,
}

impl<'a> Ranks<'a> {
    pub fn new(chain: &'a Chain) -> Self {
        Self {
            chain,
            proved: FxHashMap::default(),
            strides: FxHashMap::default(),
            terms: Terms::new(),
            state: Symbolic::new(chain.function(), chain.facts()),
            edges: None,
        }
    }

    pub fn get(&self, header: Block) -> Option<&(Rank, u128)> {
        self.proved.get(&header)
    }

    /// Makes `rank` that of the loop at `header`, if it is proved. Gives its greatest value.
    pub fn prove(&mut self, header: Block, rank: &Rank) -> Result<u128, Refusal> {
        let function = self.chain.function();
        let info = function.blocks.get(header).and_then(|data| data.header);
        let refusal = || {
            Refusal::new(
                info.map_or(function.pos, |info| info.pos),
                format!("the loop at {header} may go round more often than its rank says"),
            )
        };
        if !self.is_in_scope(header, &rank.value) {
            return Err(refusal());
        }
        let edges = match self.edges.take() {
            Some((known, edges)) if known == header => edges,
            _ => self.edges_of(header),
        };
        let falls = edges
            .iter()
            .all(|edge| self.falls(header, rank, edge) == Some(true));
        self.edges = Some((header, edges));
        let most = falls
            .then(|| self.greatest(header, &rank.value))
            .flatten()
            .ok_or_else(refusal)?;
        self.proved.insert(header, (rank.clone(), most));
        Ok(most)
    }

    pub(super) fn is_in_scope(&self, header: Block, expr: &Expr) -> bool {
        let (function, cfg) = (self.chain.function(), self.chain.cfg());
        let mut in_scope = |part: &Expr| match *part {
            Expr::Value(value) => cfg.available(function, value, header),
            _ => matches!(part, Expr::Const(..) | Expr::Op(..)),
        };
        header.index() < function.blocks.len() && cfg.reaches(header) && expr.all(&mut in_scope)
    }

    /// What `expr` never exceeds on entering `header`.
    pub fn ceiling(&mut self, header: Block, expr: &Expr) -> Option<u128> {
        let known = self.state.start(&mut self.terms, header);
        let term = self.state.eval(&mut self.terms, expr)?;
        Some(self.terms.range_under(&known, term).1)
    }

    fn edges_of(&mut self, header: Block) -> Vec<Edge> {
        let (function, cfg) = (self.chain.function(), self.chain.cfg());
        let body = body(cfg, header);
        let mut blocks: Vec<_> = body.iter().copied().collect();
        blocks.sort();
        let mut edges = Vec::new();
        for block in blocks {
            let exits = &function.blocks[block].exits;
            let matters = |target: Target| match target {
                Target::Block(next) => next == header || !body.contains(&next),
                _ => target == Target::Return,
            };
            if !exits.iter().any(|exit| matters(exit.target)) {
                continue;
            }
            let known = self.state.start(&mut self.terms, block);
            for (exit, taken) in exits.iter().zip(self.state.run(&mut self.terms, block)) {
                if matters(exit.target) {
                    let back = (exit.target == Target::Block(header))
                        .then(|| self.state.args(&mut self.terms, exit));
                    edges.push(Edge {
                        known: [&known[..], &[self.terms.abridge(taken)]].concat(),
                        back,
                    });
                }
            }
        }
        edges
    }

    fn falls(&mut self, header: Block, rank: &Rank, edge: &Edge) -> Option<bool> {
        let (state, terms) = (&mut self.state, &mut self.terms);
        state.forget();
        let old = state.eval(terms, &rank.value)?;
        let width = terms.width(old);
        let (zero, one) = (terms.constant(0, width), terms.constant(1, width));
        let Some(args) = &edge.back else {
            let spent = terms.eq(old, zero);
            return Some(
                rank.fall != Fall::ByOne || terms.prove_quickly(&edge.known, spent).is_proved(),
            );
        };
        state.enter(header, args);
        let new = state.eval(terms, &rank.value)?;
        let mut goals = vec![terms.op(Op::LtU, 1, &[new, old])];
        match rank.fall {
            Fall::ByOne => {
                let less = terms.op(Op::Sub, width, &[old, one]);
                goals = vec![terms.eq(new, less), terms.op(Op::LtU, 1, &[zero, old])];
            }
            Fall::ByHalf => {
                let half = terms.op(Op::ShrU, width, &[old, one]);
                let above = terms.op(Op::LtU, 1, &[half, new]);
                goals.push(terms.not(above));
            }
            Fall::ByAny => {}
        }
        Some(
            goals
                .iter()
                .all(|&goal| terms.prove_quickly(&edge.known, goal).is_proved()),
        )
    }

    /// A number that a rank which falls never exceeds, by the header's facts or by its entries.
    fn greatest(&mut self, header: Block, rank: &Expr) -> Option<u128> {
        let (function, cfg) = (self.chain.function(), self.chain.cfg());
        let (state, terms) = (&mut self.state, &mut self.terms);
        let mut on_entry = 0;
        for &(from, index) in &cfg.entries[header] {
            if !cfg.dominates(header, from) {
                let mut known = state.start(terms, from);
                known.push(state.run(terms, from)[index]);
                state.follow(terms, &function.blocks[from].exits[index]);
                let first = state.eval(terms, rank)?;
                on_entry = on_entry.max(terms.range_under(&known, first).1);
            }
        }
        Some(on_entry.min(self.ceiling(header, rank)?))
    }
}

/// `header`, and the blocks from which a back edge to it can be reached without passing it.
fn body(cfg: &Cfg, header: Block) -> FxHashSet<Block> {
    let (mut body, mut stack) = (FxHashSet::from_iter([header]), vec![header]);
    while let Some(block) = stack.pop() {
        let sources = cfg.entries[block].iter().map(|&(from, _)| from);
        stack.extend(sources.filter(|&from| cfg.dominates(header, from) && body.insert(from)));
    }
    body
}
