//! Flattens long chains that are linear over single bits, as in a CRC, a shift register with
//! feedback or a parity, into one shallow network of XORs.

use super::{Edit, Source, Step};
use crate::ir::{Block, Def, Function, MemoryKind, Op, Value, mask};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// The most input bits of one form.
const MAX_COLUMNS: usize = 288;

/// The most inputs, over all bits, of the networks in one block.
const BUDGET: u32 = 6_000;

/// The levels of two-input gates that a network must save.
const GAIN: u32 = 3;

/// The XORs into a single bit that a chain must have in a row. Chains of whole words, as in a
/// hash, gain little and are often too hard to prove.
const TAPS: u32 = 3;

/// What a choice and a look-up in a table count as, in those levels.
const MUX_DEPTH: u32 = 2;
const ROM_DEPTH: u32 = 10;

/// A constant, with some of its bits flipped by each input bit that is 1.
#[derive(Clone, Default)]
struct Form {
    constant: u128,
    /// A value and one of its bits, in order, and what that bit flips.
    columns: Vec<((Value, u32), u128)>,
    /// The levels of gates that compute it now.
    depth: u32,
}

impl Form {
    fn of(function: &Function, value: Value) -> Self {
        let bits = (0..function.width(value)).map(|bit| ((value, bit), 1 << bit));
        match function.as_const(value) {
            Some(constant) => Self {
                constant,
                ..Self::default()
            },
            None => Self {
                columns: bits.collect(),
                ..Self::default()
            },
        }
    }

    /// Applies a function for which `map(a ^ b)` is `map(a) ^ map(b)`.
    fn map(&self, map: impl Fn(u128) -> u128) -> Self {
        let columns = self
            .columns
            .iter()
            .map(|&(input, flips)| (input, map(flips)));
        Self {
            constant: map(self.constant),
            columns: columns.filter(|column| column.1 != 0).collect(),
            depth: self.depth,
        }
    }

    fn xor(&self, other: &Self) -> Self {
        let mut columns = [&self.columns[..], &other.columns].concat();
        columns.sort_by_key(|column| column.0);
        columns.dedup_by(|later, first| {
            let same = later.0 == first.0;
            first.1 ^= if same { later.1 } else { 0 };
            same
        });
        columns.retain(|column| column.1 != 0);
        let gate = self.varying() & other.varying() != 0;
        Self {
            constant: self.constant ^ other.constant,
            columns,
            depth: self.depth.max(other.depth) + u32::from(gate),
        }
    }

    fn flipped(mut self, bits: u128) -> Self {
        self.constant ^= bits;
        self
    }

    fn varying(&self) -> u128 {
        self.columns.iter().fold(0, |all, column| all | column.1)
    }

    /// `function` of this form, if that is affine on the bits that vary.
    fn through(&self, function: impl Fn(u128) -> u128) -> Option<Self> {
        let varying = self.varying();
        let (fixed, bits) = (
            self.constant & !varying,
            (0..128).filter(|bit| varying >> bit & 1 == 1),
        );
        let flips: Vec<_> = bits
            .map(|bit| (bit, function(fixed | 1 << bit) ^ function(fixed)))
            .collect();
        let linear = |x: u128| {
            flips
                .iter()
                .filter(|(bit, _)| x >> bit & 1 == 1)
                .fold(0, |all, flip| all ^ flip.1)
        };
        let mut subsets =
            std::iter::successors(Some(varying), |&x| Some(x.checked_sub(1)? & varying));
        let affine = flips.len() <= 10
            && subsets.all(|x| function(fixed | x) == function(fixed) ^ linear(x));
        affine.then(|| self.map(linear).flipped(function(fixed)))
    }

    /// The inputs of the busiest bit, and of all bits.
    fn inputs(&self, width: u32) -> (u32, u32) {
        let row = |bit: u32| {
            self.columns
                .iter()
                .filter(|column| column.1 >> bit & 1 == 1)
                .count() as u32
        };
        (0..width)
            .map(row)
            .fold((0, 0), |(most, all), row| (most.max(row), all + row))
    }
}

fn operation(
    function: &Function,
    op: Op,
    width: u32,
    values: &[Value],
    forms: &[Form],
) -> Option<Form> {
    let with = |at: usize, bits: u128| {
        let known = |(own, &value): (usize, &Value)| {
            (
                if own == at { bits } else { forms[own].constant },
                function.width(value),
            )
        };
        op.eval(
            width,
            &values.iter().enumerate().map(known).collect::<Vec<_>>(),
        )
    };
    let mut varying = (0..forms.len()).filter(|&at| !forms[at].columns.is_empty());
    let only = varying.next().filter(|_| varying.next().is_none());
    let (a, b) = (&forms[0], &forms[forms.len() - 1]);
    let apart = (a.varying() | a.constant) & (b.varying() | b.constant) == 0;
    Some(match (op, only) {
        (Op::Xor, _) => a.xor(b),
        (Op::Or | Op::Add, _) if apart => a.xor(b),
        (Op::Not, _) => a.clone().flipped(mask(width)),
        (Op::Concat, _) => a.map(|bits| bits << function.width(values[1])).xor(b),
        (Op::Zext, _) => a.clone(),
        (Op::Sext | Op::Slice(_) | Op::Shl | Op::ShrU | Op::ShrS, Some(0)) => {
            a.map(|bits| with(0, bits))
        }
        (Op::And, Some(at)) => forms[at].map(|bits| bits & forms[1 - at].constant),
        (Op::LtS, Some(0)) if b.constant == 0 => {
            a.map(|bits| bits >> (function.width(values[0]) - 1))
        }
        (Op::Mux, _) if forms[1].columns == b.columns => {
            let depth = a.depth.max(forms[1].depth).max(b.depth)
                + if b.columns.is_empty() { 0 } else { MUX_DEPTH };
            Form {
                depth,
                ..a.map(|bit| bit * (forms[1].constant ^ b.constant)).xor(b)
            }
        }
        (_, Some(at)) if forms[at].varying().is_power_of_two() => {
            forms[at].through(|bits| with(at, bits))?
        }
        _ => return None,
    })
}

/// The form of an instruction, given those of the ones before it.
fn form_of(function: &Function, value: Value, forms: &FxHashMap<Value, Form>) -> Option<Form> {
    let of = |value: &Value| {
        forms
            .get(value)
            .cloned()
            .unwrap_or_else(|| Form::of(function, *value))
    };
    let def = function.def(value);
    if let Def::Op(op, values) = def {
        let inputs: Vec<Form> = values.iter().map(of).collect();
        return operation(function, *op, function.width(value), values, &inputs);
    }
    let (mem, address, guard) = def.access()?;
    let (MemoryKind::Rom(words), Some(1)) =
        (&function.memories[mem].kind, function.as_const(guard))
    else {
        return None;
    };
    let mut form = of(&address).through(|at| words.get(at as usize).copied().unwrap_or(0))?;
    form.depth += ROM_DEPTH;
    Some(form)
}

/// The form of each value of `block` that has one over other values.
fn forms(function: &Function, block: Block) -> FxHashMap<Value, Form> {
    let mut forms: FxHashMap<Value, Form> = FxHashMap::default();
    let mut taps: FxHashMap<Value, u32> = FxHashMap::default();
    for &value in &function.blocks[block].body {
        let Some(form) =
            form_of(function, value, &forms).filter(|form| form.columns.len() <= MAX_COLUMNS)
        else {
            continue;
        };
        let (mut before, mut wide) = (0, false);
        function.def(value).for_operands(|operand| {
            before = before.max(taps.get(&operand).copied().unwrap_or(0));
            wide |= forms
                .get(&operand)
                .is_some_and(|form| form.varying().count_ones() > 1);
        });
        let is_tap = form.depth > 0 && form.varying().is_power_of_two();
        let own = match function.def(value) {
            Def::Load { .. } => TAPS,
            Def::Op(op, _) => u32::from(is_tap && (wide || *op == Op::Xor)),
            _ => 0,
        };
        taps.insert(value, before + own);
        forms.insert(value, form);
    }
    for (value, form) in &mut forms {
        form.depth *= u32::from(taps[value] >= TAPS);
    }
    forms
}

pub fn flatten_xors(source: &Source) -> Option<Step> {
    let function = &source.function;
    let is_xor = |value| matches!(function.def(value), Def::Op(Op::Xor, _));
    let mut chosen = FxHashMap::default();
    for &block in &source.cfg.order {
        if function.instructions(&[block]).any(is_xor) {
            chosen.extend(worth_flattening(source, block));
        }
    }
    chosen.keys().next()?;
    let mut edit = Edit::new(source, None);
    edit.rewrite(|edit, value, _| Some(network(edit, chosen.get(&value)?, function.width(value))));
    Some(edit.finish())
}

/// The ends of chains in `block` that a network makes much shallower, within the budget.
fn worth_flattening(source: &Source, block: Block) -> Vec<(Value, Form)> {
    let function = &source.function;
    let (mut forms, data) = (forms(function, block), &function.blocks[block]);
    let mut used = FxHashSet::default();
    for exit in &data.exits {
        used.extend(exit.args.iter().chain([&exit.guard]));
    }
    for next in data.successors() {
        used.extend(source.live.entering(next));
    }
    for &value in data.body.iter().filter(|value| !forms.contains_key(value)) {
        function
            .def(value)
            .for_operands(|operand| _ = used.insert(operand));
    }
    let (mut chosen, mut left) = (Vec::new(), BUDGET);
    for value in data.body.iter().rev().filter(|value| used.contains(value)) {
        let Some(form) = forms.remove(value).filter(|form| form.depth >= GAIN) else {
            continue;
        };
        let (most, all) = form.inputs(function.width(*value));
        if form.depth >= most.next_power_of_two().ilog2() + GAIN && all <= left {
            left -= all;
            chosen.push((*value, form));
        }
    }
    chosen
}

fn network(edit: &mut Edit, form: &Form, width: u32) -> Value {
    // Bits that only move are taken a word at a time, and the others by what they flip.
    let mut moved: BTreeMap<(Value, i32), u128> = BTreeMap::new();
    let mut flipping: BTreeMap<u128, Vec<Value>> = BTreeMap::new();
    for &((value, bit), flips) in &form.columns {
        if flips.is_power_of_two() && width > 1 {
            *moved
                .entry((value, flips.ilog2() as i32 - bit as i32))
                .or_default() |= flips;
        } else {
            let bit = edit.op(Op::Slice(bit as u8), 1, &[edit.now(value)]);
            flipping.entry(flips).or_default().push(bit);
        }
    }
    let mut parts = Vec::new();
    for (flips, bits) in flipping {
        let bit = edit.tree(Op::Xor, &bits, 1);
        let (then, otherwise) = (edit.constant(flips, width), edit.constant(0, width));
        parts.push(edit.mux(bit, then, otherwise));
    }
    for ((value, by), kept) in moved {
        let lowered = edit.with_constant(Op::ShrU, edit.now(value), (-by).max(0) as u128);
        let resized = edit.resize(lowered, width, Op::Zext);
        let raised = edit.with_constant(Op::Shl, resized, by.max(0) as u128);
        parts.push(edit.with_constant(Op::And, raised, kept));
    }
    if parts.is_empty() {
        return edit.constant(form.constant, width);
    }
    let all = edit.tree(Op::Xor, &parts, width);
    edit.with_constant(Op::Xor, all, form.constant)
}
