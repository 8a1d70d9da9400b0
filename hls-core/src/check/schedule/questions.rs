//! The questions about addresses and guards on which a schedule rests.
//!
//! The scheduler asks them to learn what it may do, and the check asks them again.

use crate::check::symbolic::Plain;
use crate::check::{Facts, Symbolic, Term, Terms, Verdict};
use crate::ir::{Block, Def, Function, Mem, Op, Value};
use rustc_hash::FxHashMap;

/// How hard the prover tries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effort {
    Quick,
    Full,
}

/// The address and guard of each access of one pass through a block.
type Accesses = FxHashMap<Value, (Term, Term)>;

struct Pass {
    /// What holds if this pass is run.
    known: Vec<Term>,
    accesses: Accesses,
    /// For each exit, whether it is the one taken.
    taken: Vec<Term>,
}

pub struct Questions<'a> {
    function: &'a Function,
    effort: Effort,
    terms: Terms,
    state: Symbolic<'a>,
    /// The block that `state` is running.
    block: Option<Block>,
    /// Its passes so far, each after exit 0 of the one before.
    passes: Vec<Pass>,
    apart: FxHashMap<(Value, Value, u32), Verdict>,
    always_in_range: FxHashMap<Value, bool>,
}

impl<'a> Questions<'a> {
    pub fn new(function: &'a Function, facts: &'a Facts, effort: Effort) -> Self {
        Self {
            function,
            effort,
            terms: Terms::new(),
            state: Symbolic::new(function, facts),
            block: None,
            passes: Vec::new(),
            apart: FxHashMap::default(),
            always_in_range: FxHashMap::default(),
        }
    }

    /// Whether `first`, and `second` of the pass `distance` iterations later, never touch one word.
    pub fn apart(&mut self, first: Value, second: Value, distance: u32) -> Verdict {
        let fixed = |value: Value| self.function.as_const(self.access(value).1);
        if fixed(first).zip(fixed(second)).is_some_and(|(a, b)| a != b) {
            return Verdict::Proved;
        }
        if let Some(verdict) = self.apart.get(&(first, second, distance)) {
            return verdict.clone();
        }
        let (a, a_guard) = self.pass(first, 0).accesses[&first];
        let (b, b_guard) = self.pass(second, distance).accesses[&second];
        let same = self.terms.eq(a, b);
        let meet = self.terms.all(&[a_guard, b_guard, same]);
        let goal = self.terms.not(meet);
        let verdict = self.prove(distance, goal);
        self.apart
            .insert((first, second, distance), verdict.clone());
        verdict
    }

    /// Whether [`Self::apart`] has been asked this before.
    pub fn knows(&self, first: Value, second: Value, distance: u32) -> bool {
        self.apart.contains_key(&(first, second, distance))
    }

    /// Whether the guard of `access` is 0 in every pass that takes this exit.
    pub fn idle(&mut self, access: Value, exit: usize) -> Verdict {
        if self.function.as_const(self.access(access).2) == Some(1) {
            return Verdict::Unknown;
        }
        let pass = self.pass(access, 0);
        let (guard, taken) = (pass.accesses[&access].1, pass.taken[exit]);
        let both = self.terms.and(guard, taken);
        let goal = self.terms.not(both);
        self.prove(0, goal)
    }

    /// Whether `access` stays below its memory's own number of words.
    pub fn in_range(&mut self, access: Value) -> Verdict {
        if self.plainly_in_range(access) {
            return Verdict::Proved;
        }
        let (address, guard) = self.pass(access, 0).accesses[&access];
        let goal = self.inside(access, address, guard);
        self.prove(0, goal)
    }

    /// As [`Self::in_range`], whatever the block's parameters hold and its loads give.
    pub fn always_in_range(&mut self, access: Value) -> bool {
        if !self.plainly_in_range(access) && !self.always_in_range.contains_key(&access) {
            self.run_blindly(self.home(access));
        }
        self.plainly_in_range(access) || self.always_in_range[&access]
    }

    fn run_blindly(&mut self, block: Block) {
        self.block = None;
        let (function, terms) = (self.function, &mut self.terms);
        let known = self.state.start(terms, block);
        let (data, always) = (&function.blocks[block], terms.truth(true));
        for &value in data.params.iter().chain(&data.body) {
            match function.def(value) {
                Def::Op(..) => self.state.execute(terms, value, always, &mut Plain),
                Def::Store { .. } => {}
                _ => (self.state).bind(
                    value,
                    terms.variable(&value.to_string(), function.width(value)),
                ),
            }
        }
        let accesses = self.accesses(block);
        for value in data
            .body
            .iter()
            .filter(|value| accesses.contains_key(value))
        {
            let (address, guard) = accesses[value];
            let inside = self.plainly_in_range(*value) || {
                let goal = self.inside(*value, address, guard);
                self.terms.prove_quickly(&known, goal).is_proved()
            };
            self.always_in_range.insert(*value, inside);
        }
    }

    fn plainly_in_range(&self, access: Value) -> bool {
        let (mem, address, _) = self.access(access);
        let memory = &self.function.memories[mem];
        let fixed = self.function.as_const(address);
        memory.fills_its_addresses() || fixed.is_some_and(|word| word < memory.words.into())
    }

    /// For a memory that does not fill its addresses.
    fn inside(&mut self, access: Value, address: Term, guard: Term) -> Term {
        let memory = &self.function.memories[self.access(access).0];
        let words = self
            .terms
            .constant(memory.words.into(), memory.address_width());
        let below = self.terms.op(Op::LtU, 1, &[address, words]);
        self.terms.implies(guard, below)
    }

    fn prove(&mut self, pass: u32, goal: Term) -> Verdict {
        let known = &self.passes[pass as usize].known;
        match self.effort {
            Effort::Quick => self.terms.prove_quickly(known, goal),
            Effort::Full => self.terms.prove(known, goal),
        }
    }

    fn access(&self, value: Value) -> (Mem, Value, Value) {
        self.function.def(value).access().expect("a load or store")
    }

    fn home(&self, value: Value) -> Block {
        self.state.cfg.home[value].expect("an instruction of a block that is reached")
    }

    /// The pass of this number through the block of `value`.
    fn pass(&mut self, value: Value, number: u32) -> &Pass {
        let block = self.home(value);
        if self.block.replace(block) != Some(block) {
            self.passes.clear();
        }
        while self.passes.len() <= number as usize {
            let known = match self.passes.last() {
                None => self.state.start(&mut self.terms, block),
                Some(last) => {
                    self.state
                        .follow(&mut self.terms, &self.function.blocks[block].exits[0]);
                    [&last.known[..], &[last.taken[0]]].concat()
                }
            };
            let taken = self.state.run(&mut self.terms, block);
            let accesses = self.accesses(block);
            self.passes.push(Pass {
                known,
                accesses,
                taken,
            });
        }
        &self.passes[number as usize]
    }

    fn accesses(&mut self, block: Block) -> Accesses {
        let mut accesses = Accesses::default();
        for &value in &self.function.blocks[block].body {
            if let Some((_, address, guard)) = self.function.def(value).access() {
                let mut term = |value: Value| self.state.value(&mut self.terms, value);
                accesses.insert(value, (term(address), term(guard)));
            }
        }
        accesses
    }
}
