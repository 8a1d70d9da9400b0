//! Proves that a loop of one block goes straight on for a stretch, as in one row of a flattened
//! nest. The walk can then cross the stretch in one step.

use super::Ranks;
use crate::check::Expr;
use crate::ir::{Block, Op, Target, Value};

/// While `length` is not 0, a pass panics or takes exit 0, which lowers `length` by 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Stride {
    pub length: Expr,
    /// What such a pass adds to some of the parameters.
    pub steps: Vec<(Value, u128)>,
}

impl Ranks<'_> {
    /// Makes `stride` that of `block`, if it is proved.
    pub fn prove_stride(&mut self, block: Block, stride: &Stride) -> bool {
        let proved = self.is_in_scope(block, &stride.length)
            && self.goes_straight(block, stride) == Some(true);
        if proved {
            self.strides.insert(block, stride.clone());
        }
        proved
    }

    pub fn stride(&self, block: Block) -> Option<&Stride> {
        self.strides.get(&block)
    }

    fn goes_straight(&mut self, block: Block, stride: &Stride) -> Option<bool> {
        let data = &self.chain.function().blocks[block];
        let back = data
            .exits
            .first()
            .filter(|exit| exit.target == Target::Block(block))?;
        let (state, terms) = (&mut self.state, &mut self.terms);
        let mut known = state.start(terms, block);
        let old = state.eval(terms, &stride.length)?;
        let width = terms.width(old);
        let (zero, one) = (terms.constant(0, width), terms.constant(1, width));
        known.push(terms.op(Op::LtU, 1, &[zero, old]));
        let taken = state.run(terms, block);
        let others = data.exits.iter().zip(&taken).skip(1);
        let others = others.filter(|(exit, _)| exit.target != Target::Panic);
        let mut goals: Vec<_> = others.map(|(_, &taken)| terms.not(taken)).collect();
        let (args, mut pairs) = (state.args(terms, back), Vec::new());
        for &(param, step) in &stride.steps {
            let arg = args[data.params.iter().position(|&other| other == param)?];
            let parts = [
                state.value(terms, param),
                terms.constant(step, terms.width(arg)),
            ];
            pairs.push((arg, terms.op(Op::Add, terms.width(arg), &parts)));
        }
        state.enter(block, &args);
        pairs.push((
            state.eval(terms, &stride.length)?,
            terms.op(Op::Sub, width, &[old, one]),
        ));
        for (actual, claimed) in pairs {
            let same = terms.eq(actual, claimed);
            goals.push(terms.implies(taken[0], same));
        }
        Some(
            goals
                .iter()
                .all(|&goal| terms.prove_quickly(&known, goal).is_proved()),
        )
    }
}
