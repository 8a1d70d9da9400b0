//! Runs a function's blocks on terms.
//!
//! A run starts at a block, in any state that the facts allow. Parameters and loads from before
//! that point are unknowns, though a ROM's load is no greater than its words. Any other earlier
//! value is its definition, applied to those unknowns: in SSA that equation holds wherever the
//! value is available. Memories are unknown arrays under a list of guarded writes.

use super::{Array, Claim, Expr, Facts, Term, Terms, lemmas};
use crate::ir::{Block, Cfg, Def, Exit, Function, Mem, MemoryKind, Op, Target, Value, mask};
use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

/// A store, or anything done to a stream.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Effect {
    pub value: Value,
    pub guard: Term,
    pub address: Term,
    pub data: Vec<Term>,
    /// For a store and all before it: the last word of each lane, and which addresses they wrote.
    summary: Vec<Array>,
}

/// The stores that may hit a load's address before the older ones are summed up as unknowns.
/// Spelling all of them out takes quadratic time.
const NEAR_STORES: usize = 12;

/// The contents of a memory where the run starts, if they are not an unknown array of its own.
pub(super) trait Origin {
    fn word(&mut self, terms: &mut Terms, mem: Mem, lane: u32, address: Term) -> Option<Term>;
}

/// The origin of a function that stands on its own.
pub(super) struct Plain;

impl Origin for Plain {
    fn word(&mut self, _: &mut Terms, _: Mem, _: u32, _: Term) -> Option<Term> {
        None
    }
}

/// The terms that some parameters had.
pub struct Saved(Vec<(Value, Option<Term>)>);

/// The state of a run. All its terms belong to one [`Terms`].
#[derive(Clone)]
pub struct Symbolic<'a> {
    pub function: &'a Function,
    pub facts: &'a Facts,
    pub cfg: Arc<Cfg>,
    /// Values from before the run, which all runs share.
    earlier: IndexVec<Value, Option<Term>>,
    pub(super) arguments: FxHashMap<u32, Term>,
    arrays: FxHashMap<(Mem, u32), Array>,
    /// Values of this run, and those that have had one.
    current: IndexVec<Value, Option<Term>>,
    bound: Vec<Value>,
    pub(super) writes: FxHashMap<Mem, Vec<Effect>>,
    /// What was done to streams, in order.
    pub(super) transfers: Vec<Effect>,
    /// How many of those may take a beat from each stream.
    takes: FxHashMap<Mem, u32>,
    /// Whether divisions are spelled out by their trusted templates.
    pub(super) expands_divisions: bool,
    /// How many stores a load spells out; see [`NEAR_STORES`].
    pub(super) near_stores: usize,
    /// Whether any load went beyond `near_stores`.
    pub(super) summed_up: Rc<Cell<bool>>,
    /// The multiplications that are spelled out, each with the width of its limbs.
    pub(super) products: FxHashMap<Value, u32>,
}

impl<'a> Symbolic<'a> {
    /// `facts` must have been proved for `function`, or what follows from them is not.
    pub fn new(function: &'a Function, facts: &'a Facts) -> Self {
        Self::with_cfg(function, facts, Arc::new(Cfg::new(function)))
    }

    pub(super) fn with_cfg(function: &'a Function, facts: &'a Facts, cfg: Arc<Cfg>) -> Self {
        Self {
            function,
            facts,
            cfg,
            earlier: index_vec![None; function.values.len()],
            arguments: FxHashMap::default(),
            arrays: FxHashMap::default(),
            current: index_vec![None; function.values.len()],
            bound: Vec::new(),
            writes: FxHashMap::default(),
            transfers: Vec::new(),
            takes: FxHashMap::default(),
            expands_divisions: false,
            near_stores: NEAR_STORES,
            summed_up: Rc::default(),
            products: FxHashMap::default(),
        }
    }

    /// Starts a new run on entering `block`, and gives what is known to hold there.
    pub fn start(&mut self, terms: &mut Terms, block: Block) -> Vec<Term> {
        self.start_without(terms, block, &FxHashSet::default())
    }

    /// As [`Self::start`], but the `doubted` facts are not given.
    pub(super) fn start_without(
        &mut self,
        terms: &mut Terms,
        block: Block,
        doubted: &FxHashSet<Claim>,
    ) -> Vec<Term> {
        self.forget();
        let facts = self.facts;
        let mut known = Vec::new();
        let recalled = facts.recalls.get(&block).into_iter().flatten();
        for &above in recalled.chain([&block]) {
            for (index, fact) in facts.holding(above).iter().enumerate() {
                let lasts = above == block || !fact.reads_memory();
                if lasts && !doubted.contains(&Claim::Holds(above, index)) {
                    let term = self.eval(terms, fact);
                    known.extend(term.filter(|&term| terms.width(term) == 1));
                }
            }
            if let Some((from, index)) = self.cfg.sole_entry(above) {
                let exits = &self.function.blocks[from].exits;
                for earlier in &exits[..index] {
                    let guard = self.value(terms, earlier.guard);
                    known.push(terms.not(guard));
                }
                known.push(self.value(terms, exits[index].guard));
            }
        }
        known.retain(|&term| terms.as_const(term) != Some(1));
        known
    }

    pub(super) fn forget(&mut self) {
        for value in self.bound.drain(..) {
            self.current[value] = None;
        }
        self.writes.clear();
        self.transfers.clear();
        self.takes.clear();
    }

    /// Runs the body of `block`, and gives for each exit whether it is the one taken.
    pub fn run(&mut self, terms: &mut Terms, block: Block) -> Vec<Term> {
        let always = terms.truth(true);
        for &value in &self.function.blocks[block].body {
            self.execute(terms, value, always, &mut Plain);
        }
        self.exits(terms, block, always)
    }

    /// Takes an exit, so that its target can be run next.
    pub fn follow(&mut self, terms: &mut Terms, exit: &Exit) {
        if let Target::Block(next) = exit.target {
            let args = self.args(terms, exit);
            self.enter(next, &args);
        }
    }

    /// The latest term of `value`, which must be available.
    pub fn value(&mut self, terms: &mut Terms, value: Value) -> Term {
        match self.current[value] {
            Some(term) => term,
            None => self.earlier(terms, value),
        }
    }

    /// Lets `term` stand for `value` from here on.
    pub fn bind(&mut self, value: Value, term: Term) {
        self.current[value] = Some(term);
        self.bound.push(value);
    }

    /// `expr` in the present state; `None` if it is ill formed.
    pub fn eval(&mut self, terms: &mut Terms, expr: &Expr) -> Option<Term> {
        self.eval_with(terms, expr, false, &mut |_, _| None)
    }

    /// As [`Self::eval`], or as at the start of the run, with `other` for a witness's own leaves.
    pub(super) fn eval_with(
        &mut self,
        terms: &mut Terms,
        expr: &Expr,
        at_start: bool,
        other: &mut dyn FnMut(&mut Terms, &Expr) -> Option<Term>,
    ) -> Option<Term> {
        let legal = |width: u32| (1..=crate::ir::MAX_WIDTH).contains(&width);
        match expr {
            Expr::Value(value) => {
                let data = self.function.values.get(*value)?;
                let known = self.cfg.home[*value].is_some()
                    || self.cfg.available(self.function, *value, crate::ir::ENTRY);
                (known && legal(data.width)).then(|| match at_start {
                    true => self.earlier(terms, *value),
                    false => self.value(terms, *value),
                })
            }
            Expr::Const(bits, width) => legal(*width).then(|| terms.constant(*bits, *width)),
            Expr::Op(op, width, operands) => {
                let operands = operands.iter();
                let operands = operands.map(|part| self.eval_with(terms, part, at_start, other));
                let operands: Vec<Term> = operands.collect::<Option<_>>()?;
                let widths: Vec<u32> = operands.iter().map(|&term| terms.width(term)).collect();
                let fits = op.accepts(*width, &widths);
                fits.then(|| terms.op(*op, *width, &operands))
            }
            Expr::Read(mem, lane, address) => {
                let address = self.eval_with(terms, address, at_start, other)?;
                let memory = self.function.memories.get(*mem)?;
                let fits = terms.width(address) == memory.address_width()
                    && (*lane as usize) < memory.lanes.len()
                    && !memory.is_stream();
                fits.then(|| match at_start {
                    true => self.first_word(terms, *mem, *lane, address),
                    false => self.word(terms, *mem, *lane, address, &mut Plain),
                })
            }
            Expr::Words(words) => {
                let address = other(terms, &Expr::Address)?;
                let beyond = other(terms, &Expr::Unrelated)?;
                let width = terms.width(beyond);
                pick(terms, address, 0, terms.width(address), &mut |terms, at| {
                    let entry = usize::try_from(at).ok().and_then(|at| words.get(at));
                    let word = entry.map_or(Some(beyond), |entry| {
                        self.eval_with(terms, entry, at_start, other)
                    });
                    word.filter(|&word| terms.width(word) == width)
                })
            }
            _ => other(terms, expr),
        }
    }

    /// The terms of an exit's arguments.
    pub fn args(&mut self, terms: &mut Terms, exit: &Exit) -> Vec<Term> {
        exit.args
            .iter()
            .map(|&arg| self.value(terms, arg))
            .collect()
    }

    /// Binds the parameters of `block`, and gives what [`Self::restore`] needs to undo that.
    pub fn enter(&mut self, block: Block, args: &[Term]) -> Saved {
        let pairs = self.function.blocks[block].params.iter().zip(args);
        let swap = |(&param, &term): (&Value, &Term)| {
            let old = self.current[param];
            self.bind(param, term);
            (param, old)
        };
        Saved(pairs.map(swap).collect())
    }

    pub fn restore(&mut self, saved: Saved) {
        for (value, old) in saved.0 {
            match old {
                Some(term) => self.bind(value, term),
                None => self.current[value] = None,
            }
        }
    }

    /// For each exit of a block that is run when `reached`: whether it is taken.
    pub(super) fn exits(&mut self, terms: &mut Terms, block: Block, reached: Term) -> Vec<Term> {
        let mut staying = reached;
        let mut taken = Vec::new();
        for exit in &self.function.blocks[block].exits {
            let guard = self.value(terms, exit.guard);
            taken.push(terms.and(staying, guard));
            let passed = terms.not(guard);
            staying = terms.and(staying, passed);
        }
        taken
    }

    /// Runs one instruction. Its effect counts only when `reached`, and so does its result.
    pub(super) fn execute(
        &mut self,
        terms: &mut Terms,
        value: Value,
        reached: Term,
        origin: &mut dyn Origin,
    ) {
        let def = self.function.def(value);
        if let Def::Op(op, _) = def {
            let mut operands = Vec::with_capacity(3);
            def.for_operands(|operand| operands.push(self.value(terms, operand)));
            return self.bind(value, self.apply(terms, value, *op, &operands));
        }
        let Some((mem, address, guard)) = def.access() else {
            return;
        };
        let (address, guard) = self.request(terms, mem, address, guard);
        let mut effect = Effect {
            value,
            guard: terms.and(guard, reached),
            address,
            data: Vec::new(),
            summary: Vec::new(),
        };
        if let Def::Store { data, .. } = def {
            effect.data = data.iter().map(|&part| self.value(terms, part)).collect();
        } else if let Def::Load { lane, .. } = def {
            let word = self.word_within(terms, (mem, *lane), address, origin, self.near_stores);
            let zero = terms.constant(0, self.function.width(value));
            self.bind(value, terms.mux(guard, word, zero));
        }
        if terms.as_const(effect.guard) != Some(0) {
            self.record(terms, mem, effect);
        }
    }

    /// The word that an access is to, and whether it is made.
    fn request(
        &mut self,
        terms: &mut Terms,
        mem: Mem,
        address: Value,
        guard: Value,
    ) -> (Term, Term) {
        let memory = &self.function.memories[mem];
        let (mut address, mut guard) = (self.value(terms, address), self.value(terms, guard));
        if memory.can_be_overrun() {
            let words = terms.constant(memory.words.into(), memory.address_width());
            let inside = terms.op(Op::LtU, 1, &[address, words]);
            guard = terms.and(guard, inside);
        }
        if memory.is_stream() {
            // Runs that are compared take beats at the same places, so this count names a beat.
            address = terms.constant(self.takes.get(&mem).map_or(0, |&count| count.into()), 32);
        }
        (address, guard)
    }

    /// Adds a transfer or a store to its list.
    fn record(&mut self, terms: &mut Terms, mem: Mem, mut effect: Effect) {
        let memory = &self.function.memories[mem];
        let stores = matches!(self.function.def(effect.value), Def::Store { .. });
        if memory.is_stream() {
            let takes = stores && memory.kind == MemoryKind::Input;
            *self.takes.entry(mem).or_default() += u32::from(takes);
            self.transfers.push(effect);
        } else if stores {
            let writes = self.writes.entry(mem).or_default();
            for lane in 0..=effect.data.len() {
                let data = effect.data.get(lane).copied();
                let key = [effect.guard, effect.address]
                    .into_iter()
                    .chain(data)
                    .collect();
                let earlier = writes.last().map(|write| write.summary[lane]);
                let width = data.map_or(1, |data| terms.width(data));
                effect.summary.push(terms.array_for((earlier, key), width));
            }
            writes.push(effect);
        }
    }

    /// The result of `value`, whose operation is `op`.
    fn apply(&self, terms: &mut Terms, value: Value, op: Op, operands: &[Term]) -> Term {
        let width = self.function.width(value);
        match (op, self.function.def(value)) {
            (Op::Div | Op::Rem, Def::Op(_, values)) if self.expands_divisions => {
                let known = self.function.as_const(values[1]);
                lemmas::divide(terms, op, width, [operands[0], operands[1]], known)
            }
            (Op::Mul, Def::Op(_, values)) if self.products.get(&value) >= Some(&2) => {
                let factors =
                    [0, 1].map(|i| (operands[i], lemmas::Factor::of(self.function, values[i])));
                lemmas::product(terms, width, factors, self.products[&value])
            }
            _ => terms.op(op, width, operands),
        }
    }

    /// The word at `address` now.
    pub(super) fn word(
        &mut self,
        terms: &mut Terms,
        mem: Mem,
        lane: u32,
        address: Term,
        origin: &mut dyn Origin,
    ) -> Term {
        self.word_within(terms, (mem, lane), address, origin, usize::MAX)
    }

    /// The same, spelling out at most `near` stores that may hit.
    fn word_within(
        &mut self,
        terms: &mut Terms,
        (mem, lane): (Mem, u32),
        address: Term,
        origin: &mut dyn Origin,
        near: usize,
    ) -> Term {
        let first = origin.word(terms, mem, lane, address);
        let first = first.unwrap_or_else(|| self.first_word(terms, mem, lane, address));
        let mut hits = Vec::new();
        for write in self.writes.get(&mem).into_iter().flatten().rev() {
            if hits.len() == near {
                let (data, written) = (
                    write.summary[lane as usize],
                    write.summary[write.data.len()],
                );
                hits.push((terms.read(written, address), terms.read(data, address)));
                self.summed_up.set(true);
                break;
            }
            let same = terms.eq(write.address, address);
            let hit = terms.and(write.guard, same);
            let known = terms.as_const(hit);
            if known != Some(0) {
                hits.push((hit, write.data[lane as usize]));
            }
            if known == Some(1) {
                break;
            }
        }
        hits.iter()
            .rfold(first, |older, &(hit, data)| terms.mux(hit, data, older))
    }

    /// The word at `address` where the run starts.
    pub(super) fn first_word(
        &mut self,
        terms: &mut Terms,
        mem: Mem,
        lane: u32,
        address: Term,
    ) -> Term {
        let memory = &self.function.memories[mem];
        let width = memory.lanes[lane as usize];
        let array = self.arrays.entry((mem, lane));
        let array = *array.or_insert_with(|| match &memory.kind {
            MemoryKind::Rom(words) => terms.rom(words.clone(), width),
            _ => terms.array(&memory.name, width),
        });
        terms.read(array, address)
    }

    fn earlier(&mut self, terms: &mut Terms, value: Value) -> Term {
        if let Some(term) = self.earlier[value] {
            return term;
        }
        let function = self.function;
        let mut stack = vec![value];
        while let Some(&top) = stack.last() {
            let depth = stack.len();
            if let Def::Op(_, operands) = function.def(top) {
                stack.extend(operands.iter().filter(|&&v| self.earlier[v].is_none()));
            }
            if stack.len() == depth {
                stack.pop();
                if self.earlier[top].is_none() {
                    self.earlier[top] = Some(self.define_earlier(terms, top));
                }
            }
        }
        self.earlier[value].expect("just defined")
    }

    fn define_earlier(&mut self, terms: &mut Terms, value: Value) -> Term {
        let data = &self.function.values[value];
        let width = data.width;
        let name = || match &data.name {
            Some(name) => format!("{name} ({value})"),
            None => value.to_string(),
        };
        match &data.def {
            Def::Const(bits) => terms.constant(*bits, width),
            Def::Arg(field) => {
                let argument = self.arguments.entry(*field);
                *argument.or_insert_with(|| terms.variable(&name(), width))
            }
            Def::Op(op, operands) => {
                let operands: Vec<Term> =
                    operands.iter().filter_map(|&v| self.earlier[v]).collect();
                self.apply(terms, value, *op, &operands)
            }
            Def::Param if self.facts.ranges.contains_key(&value) => {
                let (first, span) = self.facts.ranges[&value];
                let (first, span) = (first & mask(width), span.min(mask(width)));
                if span <= mask(width) - first {
                    return terms.bounded(&name(), width, first, first + span);
                }
                let offset = terms.bounded(&format!("{} - {first}", name()), width, 0, span);
                let first = terms.constant(first, width);
                terms.op(Op::Add, width, &[first, offset])
            }
            Def::Load { mem, .. } => match &self.function.memories[*mem].kind {
                MemoryKind::Rom(words) => {
                    let most = words.iter().map(|word| word & mask(width)).max();
                    terms.bounded(&name(), width, 0, most.unwrap_or(0))
                }
                _ => terms.variable(&name(), width),
            },
            _ => terms.variable(&name(), width),
        }
    }
}

/// `entry(address)`, as a choice by each of the low `bits` of an address that starts with `prefix`.
fn pick(
    terms: &mut Terms,
    address: Term,
    prefix: u128,
    bits: u32,
    entry: &mut dyn FnMut(&mut Terms, u128) -> Option<Term>,
) -> Option<Term> {
    let Some(bits) = bits.checked_sub(1) else {
        return entry(terms, prefix);
    };
    let bit = terms.op(Op::Slice(bits as u8), 1, &[address]);
    if let Some(known) = terms.as_const(bit) {
        return pick(terms, address, prefix * 2 + known, bits, entry);
    }
    let low = pick(terms, address, prefix * 2, bits, entry)?;
    let high = pick(terms, address, prefix * 2 + 1, bits, entry)?;
    Some(terms.mux(bit, high, low))
}
