//! Asks the prover about the code so far: above all whether any run gets to the current block, which
//! ends an unrolled loop whose bound takes more than a glance to see.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::{Builder, Wire};
use crate::check::{Term, Terms, Verdict};
use crate::ir::{Block, Cfg, Def, MemoryKind, Target, Value};

pub enum Reach {
    /// No run gets to this block, which dominates the current one.
    Never(Block),
    Sometimes,
    Unknown,
}

/// The code so far, as terms. A RAM's word and a loop's variable may be anything.
struct Paths<'b> {
    build: &'b Builder,
    terms: Terms,
    /// For each block, the exits that lead to it.
    entries: IndexVec<Block, Vec<(Block, usize)>>,
    values: FxHashMap<Value, Term>,
    arrivals: FxHashMap<Block, Term>,
}

impl<'b> Paths<'b> {
    fn new(build: &'b Builder) -> Self {
        let blocks = &build.function.blocks;
        let mut entries = index_vec![Vec::new(); blocks.len()];
        for block in Cfg::new(&build.function).order {
            for (index, exit) in blocks[block].exits.iter().enumerate() {
                if let Target::Block(next) = exit.target {
                    entries[next].push((block, index));
                }
            }
        }
        Self {
            build,
            terms: Terms::new(),
            entries,
            values: FxHashMap::default(),
            arrivals: FxHashMap::default(),
        }
    }

    /// Whether a run goes from the dominator of `to` along this exit to it.
    fn taken(&mut self, (from, index): (Block, usize), to: Block) -> Term {
        let build = self.build;
        let mut conditions = Vec::new();
        for (at, exit) in build.function.blocks[from].exits[..=index]
            .iter()
            .enumerate()
        {
            let guard = self.value(exit.guard);
            conditions.push(if at == index {
                guard
            } else {
                self.terms.not(guard)
            });
        }
        for block in build.dominance.chain(build.dominance.parent(to), from) {
            conditions.push(self.arrival(block));
        }
        self.terms.all(&conditions)
    }

    /// What holds if a run goes on from the dominator of `block` to it.
    fn arrival(&mut self, block: Block) -> Term {
        if self.build.headers.contains(&block) {
            return self.terms.truth(true);
        }
        if let Some(&known) = self.arrivals.get(&block) {
            return known;
        }
        let entries = self.entries[block].clone();
        let ways: Vec<Term> = entries.iter().map(|&it| self.taken(it, block)).collect();
        let term = self.terms.any(&ways);
        self.arrivals.insert(block, term);
        term
    }

    fn value(&mut self, value: Value) -> Term {
        if let Some(&known) = self.values.get(&value) {
            return known;
        }
        let function = &self.build.function;
        let width = function.values[value].width;
        let term = match function.def(value) {
            Def::Const(bits) => Some(self.terms.constant(*bits, width)),
            Def::Op(op, operands) => {
                let operands: Vec<Term> = operands.iter().map(|&it| self.value(it)).collect();
                Some(self.terms.op(*op, width, &operands))
            }
            Def::Load { mem, address, .. } => match &function.memories[*mem].kind {
                MemoryKind::Rom(words) => {
                    let (rom, address) =
                        (self.terms.rom(words.clone(), width), self.value(*address));
                    Some(self.terms.read(rom, address))
                }
                _ => None,
            },
            Def::Param => self.merged(value),
            _ => None,
        };
        let term = term.unwrap_or_else(|| self.terms.variable("unknown", width));
        self.values.insert(value, term);
        term
    }

    /// A parameter of a join, as the choice among its arguments.
    fn merged(&mut self, param: Value) -> Option<Term> {
        let (build, block) = (self.build, self.build.facts[param].block);
        let blocks = &build.function.blocks;
        let column = blocks[block].params.iter().position(|&it| it == param);
        let column = column.filter(|_| !build.headers.contains(&block))?;
        let mut rest = None;
        for (from, index) in self.entries[block].clone() {
            let argument = self.value(blocks[from].exits[index].args[column]);
            let taken = self.taken((from, index), block);
            rest = Some(rest.map_or(argument, |rest| self.terms.mux(taken, argument, rest)));
        }
        rest
    }
}

impl Builder {
    /// Whether a run gets here, and if none does, the first block after `start` that none gets to.
    pub fn reach(&self, start: Block) -> Reach {
        let mut paths = Paths::new(self);
        let chain = self.dominance.chain(crate::ir::ENTRY, self.block);
        let arrivals: Vec<Term> = chain.iter().map(|&block| paths.arrival(block)).collect();
        let never = paths.terms.truth(false);
        let mut ask = |blocks: usize| paths.terms.prove(&arrivals[..blocks], never);
        match ask(chain.len()) {
            Verdict::Proved => {}
            Verdict::Refuted(_) => return Reach::Sometimes,
            Verdict::Unknown => return Reach::Unknown,
        }
        let mut alive = chain.len() - self.dominance.chain(start, self.block).len();
        let mut dead = chain.len();
        while dead > alive + 1 {
            let middle = alive.midpoint(dead);
            match ask(middle).is_proved() {
                true => dead = middle,
                false => alive = middle,
            }
        }
        Reach::Never(chain[dead - 1])
    }

    /// Goes on in a block that is to be abandoned, and whose parameters may be anything.
    pub fn open_trial(&mut self) -> Block {
        self.resume(self.block);
        self.headers.insert(self.block);
        self.block
    }

    /// Whether `goal` is proved to hold here if `premise` does, whatever came before `start`.
    pub fn proves(&mut self, start: Block, premise: Wire, goal: Wire) -> bool {
        let (premise, goal) = (self.value(premise), self.value(goal));
        let mut paths = Paths::new(self);
        let chain = self.dominance.chain(start, self.block);
        let mut given: Vec<Term> = chain.iter().map(|&block| paths.arrival(block)).collect();
        given.push(paths.value(premise));
        let goal = paths.value(goal);
        paths.terms.prove(&given, goal).is_proved()
    }

    pub fn dominates(&self, above: Block, below: Block) -> bool {
        self.dominance.dominates(above, below)
    }
}
