//! Proves that two runs do the same to streams, in the same order.

use super::Checker;
use crate::check::Refusal;
use crate::check::symbolic::Effect;
use crate::ir::{Def, Function, Mem, MemoryKind, Value};
use rustc_hash::FxHashSet;

/// The stream, and the lane if the transfer only looks.
fn kind(function: &Function, effect: &Effect) -> (Mem, Option<u32>) {
    match *function.def(effect.value) {
        Def::Load { mem, lane, .. } => (mem, Some(lane)),
        Def::Store { mem, .. } => (mem, None),
        _ => unreachable!("not a transfer"),
    }
}

impl Checker<'_, '_> {
    pub(super) fn same_transfers(&mut self) -> Result<(), Refusal> {
        let (old, new) = (self.before.function, self.after.function);
        let (mut before, after) = (self.before.transfers.clone(), self.after.transfers.clone());
        let kept: FxHashSet<Value> = after.iter().map(|effect| effect.value).collect();
        let mut index = 0;
        while before.len() > after.len() && index < before.len() {
            if kept.contains(&before[index].value) || !self.put_off(&mut before, index) {
                index += 1;
            }
        }
        if before.len() != after.len() {
            return Err(Refusal::new(
                old.pos,
                "the uses of streams differ in number",
            ));
        }
        for (a, b) in before.iter().zip(&after) {
            if kind(old, a) != kind(new, b) || !self.same_effect(a, b) {
                let message = format!("{} uses a stream differently", a.value);
                return Err(Refusal::new(old.values[a.value].pos, message));
            }
        }
        Ok(())
    }

    /// Makes a send part of the next one to its stream. That changes nothing if, whenever it
    /// happens, neither that one nor any transfer on the way does.
    fn put_off(&mut self, transfers: &mut Vec<Effect>, index: usize) -> bool {
        let (function, send) = (self.before.function, transfers[index].clone());
        let (mem, rest) = (kind(function, &send).0, &mut transfers[index + 1..]);
        let next = rest.iter().position(|other| kind(function, other).0 == mem);
        let Some(next) = next.filter(|_| function.memories[mem].kind == MemoryKind::Output) else {
            return false;
        };
        for other in &rest[..=next] {
            let both = self.terms.and(send.guard, other.guard);
            let never = self.terms.not(both);
            if !self.terms.prove(&self.known, never).is_proved() {
                return false;
            }
        }
        rest[next].guard = self.terms.or(send.guard, rest[next].guard);
        for (lane, first) in rest[next].data.iter_mut().zip(send.data) {
            *lane = self.terms.mux(send.guard, first, *lane);
        }
        transfers.remove(index);
        true
    }
}
