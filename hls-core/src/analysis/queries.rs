//! Questions about a function that need no analysis: its instructions, accesses and arguments.

use crate::ir::{Block, Cfg, Def, Function, Mem, Op, Value, signed};
use std::collections::BTreeMap;

/// A load or a store.
#[derive(Clone, Copy)]
pub struct Access {
    pub value: Value,
    pub block: Block,
    pub mem: Mem,
    pub address: Value,
    pub guard: Value,
    pub is_store: bool,
}

impl Function {
    pub(crate) fn is_load(&self, value: Value) -> bool {
        matches!(self.def(value), Def::Load { .. })
    }

    pub(crate) fn is_store(&self, value: Value) -> bool {
        matches!(self.def(value), Def::Store { .. })
    }

    /// The instructions of these blocks.
    pub(crate) fn instructions(&self, blocks: &[Block]) -> impl Iterator<Item = Value> {
        (blocks.iter()).flat_map(|&block| self.blocks[block].body.iter().copied())
    }

    /// The loads and stores of these blocks, in order.
    pub(crate) fn accesses(&self, blocks: &[Block]) -> impl Iterator<Item = Access> {
        blocks.iter().flat_map(move |&block| {
            self.blocks[block].body.iter().filter_map(move |&value| {
                let (mem, address, guard) = self.def(value).access()?;
                Some(Access {
                    value,
                    block,
                    mem,
                    address,
                    guard,
                    is_store: self.is_store(value),
                })
            })
        })
    }

    pub(crate) fn accesses_by_memory(&self, blocks: &[Block]) -> BTreeMap<Mem, Vec<Access>> {
        let mut all: BTreeMap<Mem, Vec<Access>> = BTreeMap::new();
        for access in self.accesses(blocks) {
            all.entry(access.mem).or_default().push(access);
        }
        all
    }

    /// What each exit to `block` passes for `param`, with the block that it leaves. Nothing, if
    /// that is not a parameter of `block`.
    pub(crate) fn incoming(
        &self,
        cfg: &Cfg,
        block: Block,
        param: Value,
    ) -> impl Iterator<Item = (Block, Value)> {
        let index = self.blocks[block].params.iter().position(|&it| it == param);
        let entries = cfg.entries[block].iter();
        entries.filter_map(move |&(from, exit)| {
            Some((from, self.blocks[from].exits[exit].args[index?]))
        })
    }

    /// `value` as another value, perhaps of another width, plus a constant.
    pub(crate) fn base_and_offset(&self, mut value: Value) -> (Value, u128) {
        let mut offset: u128 = 0;
        for _ in 0..4 {
            let Def::Op(op, operands) = self.def(value) else {
                break;
            };
            let constant = operands.get(1).and_then(|&v| self.as_const(v));
            let constant = constant.map(|bits| signed(bits, self.width(value)) as u128);
            match (op, constant) {
                (Op::Zext | Op::Sext | Op::Slice(0), _) => {}
                (Op::Add, Some(bits)) => offset = offset.wrapping_add(bits),
                (Op::Sub, Some(bits)) => offset = offset.wrapping_sub(bits),
                _ => break,
            }
            value = operands[0];
        }
        (value, offset)
    }
}
