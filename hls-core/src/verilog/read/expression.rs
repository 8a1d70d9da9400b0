//! The value of an expression, by the rules of IEEE 1364-2005 on bit lengths and signedness.
//!
//! The type of the whole expression flows down to every context-determined operand. Where it
//! stops, the value is widened to that type: with its sign only if the type is signed.

use super::nodes::{Bits, Nodes};
use super::syntax::*;
use super::{Result, refuse};
use crate::ir::netlist::{Driver, Net};
use crate::ir::{MAX_WIDTH, Op};
use std::mem::take;

/// Turns expressions into nets.
pub struct Evaluator<'a> {
    pub module: &'a Module<'a>,
    pub nodes: Nodes,
    /// For each declaration, its runs of bits in order.
    pub signals: Vec<Vec<Run>>,
    contexts: Vec<Type>,
    values: Vec<Bits>,
}

/// Bits of a signal that have one source.
pub struct Run {
    pub low: u32,
    pub width: u32,
    /// An index into [`Module::assignments`].
    pub assignment: Option<usize>,
    /// Empty until that assignment is evaluated.
    pub bits: Bits,
}

/// Those of a signal's runs that hold some of the selected bits.
pub fn overlapping<'r>(runs: &'r [Run], select: &Select) -> &'r [Run] {
    if runs.len() == 1 {
        return runs;
    }
    let first = runs.partition_point(|run| run.low + run.width <= select.low);
    &runs[first..runs.partition_point(|run| run.low < select.low + select.width)]
}

impl<'a> Evaluator<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Self {
            module,
            nodes: Nodes::default(),
            signals: module.declarations.iter().map(|_| Vec::new()).collect(),
            contexts: module.terms.iter().map(|term| term.own).collect(),
            values: vec![Vec::new(); module.terms.len()],
        }
    }

    /// What a target of `width` bits gets: one net, if that can hold it.
    pub fn assigned(&mut self, expression: &Expression, width: u32) -> Result<Bits> {
        let context = &mut self.contexts[expression.end - 1];
        context.width = context.width.max(width);
        let exact = context.width == width;
        let mut bits = self.evaluate(expression)?;
        if !exact {
            bits = self.nodes.cut(&bits, 0, width);
        }
        if width <= MAX_WIDTH && bits.len() > 1 {
            bits = vec![self.nodes.join(&bits)];
        }
        Ok(bits)
    }

    pub fn condition(&mut self, expression: &Expression) -> Result<Net> {
        let bits = self.evaluate(expression)?;
        Ok(self.nodes.any(&bits))
    }

    fn evaluate(&mut self, expression: &Expression) -> Result<Bits> {
        for index in expression.clone().rev() {
            self.propagate(index);
        }
        for index in expression.clone() {
            let (bits, width) = self.term(index)?;
            let context = self.contexts[index];
            self.values[index] = self
                .nodes
                .extend(bits, width, context.width, context.signed);
        }
        Ok(take(&mut self.values[expression.end - 1]))
    }

    /// Operands that are not named here are self-determined, and keep their own type.
    fn propagate(&mut self, index: usize) {
        let contexts = &mut self.contexts[..];
        let context = contexts[index];
        let (a, b, shared) = match self.module.terms[index].form {
            Form::Unary(Unary::Plus | Unary::Negate | Unary::Invert, a) => (a, a, context),
            Form::Choice(_, a, b) => (a, b, context),
            Form::Binary(operator, a, b) => match operator.sizing() {
                Sizing::Together => (a, b, context),
                Sizing::Shift => (a, a, context),
                Sizing::Comparison => (a, b, contexts[a].with(contexts[b])),
                Sizing::Logic => return,
            },
            _ => return,
        };
        (contexts[a], contexts[b]) = (shared, shared);
    }

    /// A term's value and width, before it is widened to its context.
    fn term(&mut self, index: usize) -> Result<(Bits, u32)> {
        let term = &self.module.terms[index];
        let width = term.own.width;
        let net = match term.form {
            Form::Literal(bits) => {
                let piece = |low| Driver::Const(if low == 0 { bits } else { 0 });
                return Ok((self.nodes.pieces(width, piece), width));
            }
            Form::Select(ref select) => return Ok((self.select(select), width)),
            Form::Concat(ref parts, copies) => {
                return Ok((self.concat(parts, copies, width), width));
            }
            Form::Unary(Unary::Cast, a) => return Ok((take(&mut self.values[a]), width)),
            Form::Unary(operator, a) => self.unary(operator, a)?,
            Form::Binary(operator, a, b) => self.binary(operator, a, b)?,
            Form::Choice(condition, a, b) => {
                let condition = self.truth(condition);
                let (a, b) = (self.net(a)?, self.net(b)?);
                self.nodes.mux(condition, a, b)
            }
        };
        Ok((vec![net], self.nodes.width(net)))
    }

    fn select(&mut self, select: &Select) -> Bits {
        let end = select.low + select.width;
        let mut bits = Vec::new();
        for run in overlapping(&self.signals[select.name], select) {
            if (run.low, run.width) == (select.low, select.width) {
                return run.bits.clone();
            }
            let low = select.low.max(run.low);
            let width = end.min(run.low + run.width) - low;
            bits.extend(self.nodes.cut(&run.bits, low - run.low, width));
        }
        bits
    }

    fn concat(&mut self, parts: &[usize], copies: u32, width: u32) -> Bits {
        let mut once = Vec::new();
        for &part in parts.iter().rev() {
            once.append(&mut self.values[part]);
        }
        if width == copies {
            return self.nodes.copies(once[0], copies);
        }
        let bits = once.repeat(copies as usize);
        // Joining here keeps the nesting of the text, in which a sign extension can be recognised.
        match width {
            ..=MAX_WIDTH => vec![self.nodes.join(&bits)],
            _ => bits,
        }
    }

    fn net(&mut self, term: usize) -> Result<Net> {
        if self.contexts[term].width > MAX_WIDTH {
            let line = self.module.terms[term].line;
            return refuse(line, format!("an operator works on over {MAX_WIDTH} bits"));
        }
        Ok(self.nodes.join(&self.values[term]))
    }

    fn truth(&mut self, term: usize) -> Net {
        self.nodes.any(&self.values[term])
    }

    fn unary(&mut self, operator: Unary, a: usize) -> Result<Net> {
        Ok(match operator {
            Unary::Plus | Unary::Cast => self.net(a)?,
            Unary::Negate => {
                let (net, width) = (self.net(a)?, self.contexts[a].width);
                let zero = self.nodes.constant(0, width);
                self.nodes.op(Op::Sub, width, &[zero, net])
            }
            Unary::Invert => {
                let net = self.net(a)?;
                self.nodes.not(net)
            }
            Unary::All => self.nodes.every(&self.values[a]),
            Unary::Any => self.truth(a),
            Unary::Parity => self.nodes.parity(&self.values[a]),
            Unary::Zero => {
                let any = self.truth(a);
                self.nodes.not(any)
            }
        })
    }

    fn binary(&mut self, operator: Binary, left: usize, right: usize) -> Result<Net> {
        let Type { width, signed } = self.contexts[left];
        let (a, b, width) = match operator.sizing() {
            Sizing::Logic => (self.truth(left), self.truth(right), 1),
            Sizing::Comparison => (self.net(left)?, self.net(right)?, 1),
            Sizing::Together | Sizing::Shift => (self.net(left)?, self.net(right)?, width),
        };
        let less = if signed { Op::LtS } else { Op::LtU };
        let (op, operands, inverted) = match operator {
            Binary::Add => (Op::Add, [a, b], false),
            Binary::Sub => (Op::Sub, [a, b], false),
            Binary::Mul => (Op::Mul, [a, b], false),
            Binary::And | Binary::Both => (Op::And, [a, b], false),
            Binary::Or | Binary::Either => (Op::Or, [a, b], false),
            Binary::Xor => (Op::Xor, [a, b], false),
            Binary::Xnor => (Op::Xor, [a, b], true),
            Binary::Left => (Op::Shl, [a, b], false),
            Binary::RightArithmetic if signed => (Op::ShrS, [a, b], false),
            Binary::Right | Binary::RightArithmetic => (Op::ShrU, [a, b], false),
            Binary::Equal => (Op::Eq, [a, b], false),
            Binary::Unequal => (Op::Eq, [a, b], true),
            Binary::Less => (less, [a, b], false),
            Binary::Greater => (less, [b, a], false),
            Binary::AtMost => (less, [b, a], true),
            Binary::AtLeast => (less, [a, b], true),
        };
        let net = self.nodes.op(op, width, &operands);
        Ok(if inverted { self.nodes.not(net) } else { net })
    }
}
