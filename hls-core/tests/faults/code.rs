//! Faults in three-address code.

use fastrand::Rng;
use hls_core::ir::{Cfg, Def, Function, Op, Value};

const KINDRED: [&[Op]; 4] = [
    &[Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor],
    &[Op::Shl, Op::ShrU, Op::ShrS],
    &[Op::Eq, Op::LtU, Op::LtS],
    &[Op::Zext, Op::Sext],
];

/// Another value of the same width: a neighbour, or a constant.
fn stand_in(function: &mut Function, near: &[Value], value: Value, rng: &mut Rng) -> Value {
    let width = function.width(value);
    let mut others = near.to_vec();
    others.retain(|&other| other != value && function.width(other) == width);
    match (function.as_const(value), rng.choice(others)) {
        (Some(bits), _) if rng.u8(..4) > 0 => {
            function.constant(bits ^ (1 << rng.u32(..width.min(3))), width)
        }
        (_, Some(other)) if rng.u8(..4) > 0 => other,
        _ => function.constant(rng.u128(..2), width),
    }
}

/// `function` with one small change, and a description of it. It may be ill formed.
pub fn with_fault(function: &Function, rng: &mut Rng) -> (Function, String) {
    let mut faulty = function.clone();
    let block = rng.choice(Cfg::new(function).order).unwrap();
    let data = &function.blocks[block];
    let position = rng.usize(..data.body.len() + data.exits.len());
    let near = [&data.params, &data.body[..position.min(data.body.len())]].concat();
    let Some(&value) = data.body.get(position) else {
        let index = position - data.body.len();
        let mut exit = data.exits[index].clone();
        let choice = rng.usize(..=exit.args.len());
        let operand = exit.args.get_mut(choice).unwrap_or(&mut exit.guard);
        *operand = stand_in(&mut faulty, &near, *operand, rng);
        let fault = format!("exit {index} of {block} becomes {exit:?}");
        faulty.blocks[block].exits[index] = exit;
        return (faulty, fault);
    };
    let mut def = function.def(value).clone();
    match (&mut def, rng.u8(..4)) {
        (Def::Op(op, _), 0) if KINDRED.iter().any(|kind| kind.contains(op)) => {
            let kind = KINDRED.iter().find(|kind| kind.contains(op)).unwrap();
            *op = *rng.choice(*kind).unwrap();
        }
        (Def::Op(op, operands), 1) if !op.commutes() && op.arity() > 1 => {
            operands.swap(op.arity() - 2, op.arity() - 1);
        }
        (Def::Load { .. } | Def::Store { .. }, 0) => {
            let body = &mut faulty.blocks[block].body;
            body.remove(position);
            body.insert(rng.usize(..=body.len()), value);
            return (faulty, format!("{value} moves within {block}"));
        }
        _ => {
            let mut operands = Vec::new();
            def.for_operands(|operand| operands.push(operand));
            let old = rng.choice(operands).unwrap();
            let new = stand_in(&mut faulty, &near, old, rng);
            def.map_operands(|operand| if operand == old { new } else { operand });
        }
    }
    let fault = format!("{value} becomes {def:?}");
    faulty.values[value].def = def;
    (faulty, fault)
}
