//! The stack of variables and temporaries. It is cheap to copy at a branch and compare at a join.
//!
//! Code that is evaluated again gives each variable the slot that it had before. The plans of loops
//! rely on that, and so does a guard that is tried after each alternative of its pattern.

use std::rc::Rc;

use super::Val;

const CHUNK: usize = 32;

#[derive(Clone, Default)]
pub struct Slots {
    /// What lies beyond `len` is stale.
    chunks: Vec<Rc<Vec<Val>>>,
    len: usize,
}

impl Slots {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, slot: usize) -> &Val {
        match slot < self.len {
            true => &self.chunks[slot / CHUNK][slot % CHUNK],
            false => &Val::Undefined,
        }
    }

    /// Gives what the slot held.
    pub fn set(&mut self, slot: usize, value: Val) -> Val {
        let chunk = Rc::make_mut(&mut self.chunks[slot / CHUNK]);
        std::mem::replace(&mut chunk[slot % CHUNK], value)
    }

    pub fn push(&mut self, value: Val) -> usize {
        let slot = self.len;
        if slot / CHUNK == self.chunks.len() {
            self.chunks.push(Rc::new(Vec::with_capacity(CHUNK)));
        }
        let chunk = Rc::make_mut(&mut self.chunks[slot / CHUNK]);
        if chunk.len() > slot % CHUNK {
            chunk.truncate(slot % CHUNK);
        }
        chunk.push(value);
        self.len += 1;
        slot
    }

    pub fn truncate(&mut self, len: usize) {
        if len < self.len {
            self.len = len;
        }
    }

    /// Adds to `found` the slots that both have and in which they differ.
    pub fn differences(&self, other: &Self, found: &mut Vec<usize>) {
        let len = self.len.min(other.len);
        for chunk in 0..len.div_ceil(CHUNK) {
            if !Rc::ptr_eq(&self.chunks[chunk], &other.chunks[chunk]) {
                let slots = chunk * CHUNK..len.min((chunk + 1) * CHUNK);
                found.extend(slots.filter(|&slot| self.get(slot) != other.get(slot)));
            }
        }
    }
}
