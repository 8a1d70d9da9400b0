//! Folds wires that have no name in the source into the one expression that reads them.

use super::{Assign, Expr, Module, Signal};
use crate::diagnostic::Pos;
use crate::ir::Op;
use index_vec::index_vec;
use rustc_hash::{FxHashMap, FxHashSet};

/// No expression grows beyond this many operators and operands.
const LARGEST: usize = 12;

pub fn inline(module: &mut Module, nameless: &FxHashSet<Signal>) {
    let mut reads = index_vec![0_u32; module.signals.len()];
    for section in &module.sections {
        let wires = section.assigns.iter().map(|assign| &assign.value);
        for expr in wires.chain(section.clocked()) {
            expr.for_signals(&mut |signal| reads[signal] += 1);
        }
    }
    for section in &mut module.sections {
        let mut kept: Vec<Option<Assign>> = Vec::new();
        let mut candidates = FxHashMap::default();
        for mut assign in section.assigns.drain(..) {
            let mut room = LARGEST.saturating_sub(assign.value.size());
            let line = |pos: Pos| (pos.file, pos.line);
            substitute(&mut assign.value, &mut |signal, width| {
                let fits = |inner: &mut Assign| {
                    line(inner.pos) == line(assign.pos)
                        && inner.value.width() == width
                        && inner.value.size() <= room
                };
                let slot: &mut Option<Assign> = &mut kept[*candidates.get(&signal)?];
                let inner: Expr = slot.take_if(fits)?.value;
                room -= inner.size();
                Some(inner)
            });
            // Within another expression, these would lose their sign.
            let signed = matches!(assign.value, Expr::Op(Op::Mul | Op::ShrS, ..));
            if !signed && reads[assign.target] == 1 && nameless.contains(&assign.target) {
                candidates.insert(assign.target, kept.len());
            }
            kept.push(Some(assign));
        }
        section.assigns = kept.into_iter().flatten().collect();
    }
}

fn substitute(expr: &mut Expr, with: &mut impl FnMut(Signal, u32) -> Option<Expr>) {
    match expr {
        Expr::Const(..) | Expr::Op(Op::Sext, ..) => {}
        Expr::Bits(signal, _, width) => {
            if let Some(inner) = with(*signal, *width) {
                *expr = inner;
            }
        }
        Expr::Op(_, _, operands) => (operands.iter_mut()).for_each(|part| substitute(part, with)),
    }
}
