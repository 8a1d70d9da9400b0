//! What the prelude's sorts find out at compile time: how long a slice can be, and what can tie.

use super::flow::reached;
use super::memory::{Kind, Layout};
use super::value::{Pointer, Root, Step};
use super::{Evaluator, Instance, Res, Ty, Val, Wire};
use crate::front::tree::Callee;

/// The length of the array that `path` leads to, or is a part of.
fn room(value: &Val, path: &[Step]) -> Option<u64> {
    match (value, path) {
        (Val::Stored(layout), _) => stored_room(layout, path),
        (Val::Array(array), [] | [Step::From(_)]) => Some(array.items.len() as u64),
        (_, [Step::Field(index), rest @ ..]) => room(value.part(*index), rest),
        (_, [Step::Index(_), rest @ ..]) => room(value.part(0), rest),
        _ => None,
    }
}

fn stored_room(layout: &Layout, path: &[Step]) -> Option<u64> {
    match (&layout.kind, path) {
        (Kind::Array(len, _), [] | [Step::From(_)]) => Some(*len),
        (Kind::Array(_, element), [Step::Index(_), rest @ ..]) => stored_room(element, rest),
        (Kind::Record(fields), [Step::Field(at), rest @ ..]) => stored_room(fields.get(*at)?, rest),
        _ => None,
    }
}

impl Evaluator<'_> {
    /// A number that the length of a slice does not exceed.
    pub(super) fn capacity(&mut self, slice: &Pointer, len: Wire) -> Res<u64> {
        let mut most = 0;
        for place in &slice.places {
            most = most.max(room(self.root(&place.root)?, &place.path).unwrap_or(u64::MAX));
        }
        Ok(most.min(self.build.greatest_here(len) as u64))
    }

    /// Whether a closure is proved to hold only of two equal values. Leaves no code behind.
    pub(super) fn implies_equality(&mut self, ty: &Ty, closure: &Ty, state: &Val) -> Res<bool> {
        let Some(instance) = Instance::of(closure) else {
            return Ok(false);
        };
        let (Ok(Callee::Body(body)), Ok(widths)) = (self.types.callee(&instance), self.widths(ty))
        else {
            return Ok(false);
        };
        let start = self.checkpoint();
        let header = self.build.open_trial();
        let (mut args, mut bits) = (vec![state.clone()], Vec::new());
        for _ in 0..2 {
            let wires = widths.iter().map(|&width| self.build.param(header, width));
            let wires: Vec<Wire> = wires.collect();
            let value = self.unpack(ty, &mut wires.into_iter())?;
            bits.push(self.pack(&value, ty)?);
            let slot = self.push_slot(value);
            args.push(Val::reference(Pointer::to(Root::Slot(slot))));
        }
        let out = self.join();
        self.enter(body, args, out)?;
        let mut is_proved = false;
        if let Some(holds) = reached(self.land(out))? {
            let mut equal = Wire::TRUE;
            for (&a, &b) in bits[0].iter().zip(&bits[1]) {
                let same = self.build.equal(a, b);
                equal = self.build.and(equal, same);
            }
            is_proved = self.build.proves(header, self.bits(&holds, 1)?, equal);
        }
        self.restart(&start);
        Ok(is_proved)
    }
}
