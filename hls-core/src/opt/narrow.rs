//! Gives each value only the bits that it can have and that something reads.

use super::{Edit, Source, Step};
use crate::analysis::{Interval, Ranges};
use crate::check::{Expr, Witness};
use crate::ir::{Block, Def, Function, Op, Target, Value, bits_for, mask};
use index_vec::{IndexVec, index_vec};

/// The bits that are kept of a value, and how the others follow from them, if they do.
#[derive(Clone, Copy)]
struct Kept {
    width: u32,
    extension: Option<Op>,
}

pub fn narrow(source: &Source) -> Option<Step> {
    let old = &source.function;
    let ranges = source.ranges();
    let demanded = demands(source, ranges);
    let keep = |(value, &demand): (Value, &u32)| match source.cfg.home[value] {
        Some(_) if old.def(value).access().is_none() => kept(ranges.of(old, value), demand),
        _ => Kept {
            width: old.width(value),
            extension: Some(Op::Zext),
        },
    };
    let mut narrower = Narrower {
        edit: Edit::new(source, None),
        kept: demanded.iter_enumerated().map(keep).collect(),
        new: old.values.indices().collect(),
        ranges,
    };
    for &block in &source.cfg.order {
        for &param in &old.blocks[block].params {
            narrower.edit.function.values[param].width = narrower.kept[param].width;
        }
    }
    for &block in &source.cfg.order {
        narrower.block(block);
    }
    Some(narrower.finish())
}

fn kept(range: Interval, demand: u32) -> Kept {
    let (unsigned, signed) = (range.unsigned_bits(), range.signed_bits());
    let (width, extension) = if unsigned <= signed {
        (unsigned, Op::Zext)
    } else {
        (signed, Op::Sext)
    };
    let width = if demand < range.width {
        width
    } else {
        worthwhile(width, range.width)
    };
    match demand.max(1) < width {
        true => Kept {
            width: demand.max(1),
            extension: None,
        },
        false => Kept {
            width,
            extension: Some(extension),
        },
    }
}

/// A bit or two of a wide value save little, and are costly to prove.
fn worthwhile(bits: u32, width: u32) -> u32 {
    if width > 16 && bits + 2 >= width {
        width
    } else {
        bits
    }
}

/// The values that are read whole, with their widths.
fn observed(source: &Source) -> Vec<(Value, u32)> {
    let (function, mut observed) = (&source.function, Vec::new());
    let mut whole = |value: Value| observed.push((value, function.width(value)));
    for &block in &source.cfg.order {
        for access in function.accesses(&[block]) {
            function.def(access.value).for_operands(&mut whole);
        }
        for exit in &function.blocks[block].exits {
            whole(exit.guard);
            if !matches!(exit.target, Target::Block(_)) {
                exit.args.iter().copied().for_each(&mut whole);
            }
        }
    }
    for fact in source.facts.holds.values().flatten() {
        fact.for_values(&mut whole);
    }
    observed
}

/// For each value, how many of its low bits are read.
fn demands(source: &Source, ranges: &Ranges) -> IndexVec<Value, u32> {
    let function = &source.function;
    let mut demanded: IndexVec<Value, u32> = index_vec![0; function.values.len()];
    let mut stack = observed(source);
    while let Some((value, bits)) = stack.pop() {
        if demanded[value] >= bits {
            continue;
        }
        demanded[value] = bits;
        let Kept {
            width: bits,
            extension,
        } = kept(ranges.of(function, value), bits);
        // A range that is relied on must still follow from the ranges that it came from.
        let relied_on = extension.is_some() && bits < function.width(value);
        let home = source.cfg.home[value];
        let is_bounded =
            |part: Value| home.is_some_and(|b| !ranges.at(function, part, b).is_full());
        let asks = |part: Value, bits: u32| match relied_on && is_bounded(part) {
            true => (part, function.width(part)),
            false => (part, bits),
        };
        match (function.def(value), home) {
            (Def::Op(op, operands), _) => {
                let each = operands.iter().enumerate();
                stack.extend(each.map(|(i, &v)| asks(v, demand(function, *op, operands, i, bits))));
            }
            (Def::Param, Some(home)) => {
                stack.extend(source.incoming(home, value).map(|(_, arg)| asks(arg, bits)));
            }
            _ => {}
        }
    }
    demanded
}

/// The low bits of operand `index` on which the low `bits` of the result depend.
fn demand(function: &Function, op: Op, operands: &[Value], index: usize, bits: u32) -> u32 {
    let width = function.width(operands[index]);
    let constant = operands
        .get(1)
        .and_then(|&second| function.as_const(second));
    let by = constant.map(|by| by.min(128) as u32);
    width.min(match (op, index) {
        (Op::And, 0) => bits.min(constant.map_or(bits, bits_for)),
        (Op::Shl, 0) => bits.saturating_sub(by.unwrap_or(0)).max(1),
        (Op::ShrU | Op::ShrS, 0) => bits + by.unwrap_or(width),
        (Op::Slice(low), _) => bits + u32::from(low),
        (Op::Concat, 0) => bits.saturating_sub(function.width(operands[1])).max(1),
        (Op::Shl | Op::ShrU | Op::ShrS | Op::Div | Op::Rem | Op::Eq | Op::LtU | Op::LtS, _) => {
            width
        }
        _ => bits,
    })
}

/// The width at which an operation gives the low `width` bits of its result, on these ranges.
fn working_width(
    old: &Function,
    op: Op,
    operands: &[Value],
    [x, y]: [Interval; 2],
    width: u32,
) -> u32 {
    let unsigned = x.unsigned_bits().max(y.unsigned_bits());
    let signed = x.signed_bits().max(y.signed_bits());
    let shifted = |bits: u32| bits.min(demand(old, op, operands, 0, width)).max(width);
    let wide = match op {
        Op::Eq => unsigned.min(signed),
        Op::LtU => unsigned,
        Op::LtS => signed,
        Op::Div | Op::Rem => unsigned.max(width),
        Op::ShrU => shifted(x.unsigned_bits()),
        Op::ShrS => shifted(x.signed_bits()),
        _ => width,
    };
    match wide > width {
        true => worthwhile(wide, x.width).max(wide),
        false => wide,
    }
}

struct Narrower<'a> {
    edit: Edit<'a>,
    ranges: &'a Ranges,
    kept: IndexVec<Value, Kept>,
    new: IndexVec<Value, Value>,
}

impl Narrower<'_> {
    /// An old value at another width. Bits that were dropped unread come back as zeros.
    fn at(&mut self, value: Value, width: u32) -> Value {
        let extension = self.kept[value].extension.unwrap_or(Op::Zext);
        self.edit.resize(self.new[value], width, extension)
    }

    fn range(&self, value: Value) -> Interval {
        self.ranges
            .at(&self.edit.source.function, value, self.edit.block)
    }

    fn block(&mut self, block: Block) {
        let old = &self.edit.source.function;
        self.edit.block = block;
        for &value in &old.blocks[block].body {
            self.edit.pos = old.values[value].pos;
            let mut def = old.def(value).clone();
            if let Def::Op(op, operands) = &def {
                let new = self.operation(*op, operands, self.kept[value].width);
                let name = &mut self.edit.function.values[new].name;
                *name = name.take().or_else(|| old.values[value].name.clone());
                self.new[value] = new;
            } else {
                def.map_operands(|operand| self.at(operand, old.width(operand)));
                self.edit.keep(value, def);
            }
        }
        let mut exits = old.blocks[block].exits.clone();
        for exit in &mut exits {
            exit.guard = self.new[exit.guard];
            for (index, arg) in exit.args.iter_mut().enumerate() {
                *arg = match exit.target {
                    Target::Block(next) => {
                        self.at(*arg, self.kept[old.blocks[next].params[index]].width)
                    }
                    _ => self.at(*arg, old.width(*arg)),
                };
            }
        }
        let data = &mut self.edit.function.blocks[block];
        (data.body, data.exits) = (std::mem::take(&mut self.edit.body), exits);
    }

    /// The low `width` bits of an operation on old values.
    fn operation(&mut self, op: Op, operands: &[Value], width: u32) -> Value {
        let old = &self.edit.source.function;
        let (a, b) = (operands[0], operands[operands.len().min(2) - 1]);
        let (x, y) = (self.range(a), self.range(b));
        match op {
            Op::Zext | Op::Sext => {
                let inner = self.at(a, width.min(old.width(a)));
                return self.edit.op(op, width, &[inner]);
            }
            Op::Slice(low) => {
                let inner = self.at(a, u32::from(low) + width);
                return self.edit.op(op, width, &[inner]);
            }
            Op::Concat if width <= y.width => return self.at(b, width),
            Op::Concat => {
                let parts = [self.at(a, width - y.width), self.at(b, y.width)];
                return self.edit.op(op, width, &parts);
            }
            _ => {}
        }
        let wide = working_width(old, op, operands, [x, y], width);
        let shifts = matches!(op, Op::Shl | Op::ShrU | Op::ShrS);
        let inputs = operands
            .iter()
            .enumerate()
            .map(|(index, &operand)| match index {
                0 if op == Op::Mux => self.new[operand],
                1 if shifts => self.at(operand, y.unsigned_bits()),
                _ => self.at(operand, wide),
            });
        let inputs: Vec<Value> = inputs.collect();
        let compares = matches!(op, Op::Eq | Op::LtU | Op::LtS);
        let result = self.edit.op(op, if compares { 1 } else { wide }, &inputs);
        self.edit.resize(result, width, Op::Zext)
    }

    /// An old value, or as many of its low bits as were kept.
    fn restored(&self, value: Value) -> Expr {
        let width = self.edit.source.function.width(value);
        match self.kept[value] {
            Kept {
                extension: Some(op),
                width: kept,
            } if kept < width => Expr::Op(op, width, vec![Expr::Value(self.new[value])]),
            _ => Expr::Value(self.new[value]),
        }
    }

    fn finish(self) -> Step {
        let source = self.edit.source;
        let old = &source.function;
        let whole = |value: Value| match self.kept[value] {
            Kept {
                extension: None,
                width,
            } => {
                let rest = old.width(value) - width;
                let high = Expr::Op(Op::Slice(width as u8), rest, vec![Expr::Before(value)]);
                Expr::binary(Op::Concat, old.width(value), high, self.restored(value))
            }
            _ => self.restored(value),
        };
        let mut witness: Witness = source.witness(whole);
        let computed = source
            .instructions()
            .filter(|&v| matches!(old.def(v), Def::Op(..)));
        witness.hints = computed
            .map(|value| (value, self.restored(value)))
            .collect();
        let params = old.blocks.iter().flat_map(|data| &data.params);
        witness
            .hints
            .extend(params.map(|&param| (param, self.restored(param))));
        witness.facts.ranges = self.ranges.claims(old);
        witness.facts.ranges.retain(|&param, (first, span)| {
            let Kept { width, extension } = self.kept[param];
            *first &= mask(width);
            extension.is_some() && *span < mask(width)
        });
        for fact in witness.facts.holds.values_mut().flatten() {
            fact.substitute(&|value| self.restored(value));
        }
        Step::new(self.edit.function, witness, true)
    }
}
