//! A map from numbers to small values.
//!
//! The prover spends much of its time in look-ups, and runs unoptimised, where the standard map
//! is several times slower than this loop.

#[derive(Clone)]
pub struct Table<V> {
    /// Empty, or a power of two long and at most half full.
    slots: Vec<Option<(usize, V)>>,
    capacity: usize,
    len: usize,
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            capacity: 0,
            len: 0,
        }
    }
}

impl<V: Copy> Table<V> {
    /// The slot that holds `key`, or the free one where it belongs.
    fn slot(&self, key: usize) -> (usize, Option<V>) {
        let slots = self.slots.as_slice();
        let mut at = ((key as u128 * 0x9e37_79b9_7f4a_7c15) >> 40) as usize;
        loop {
            at &= self.capacity - 1;
            match slots[at] {
                Some((other, _)) if other != key => at += 1,
                Some((_, value)) => return (at, Some(value)),
                None => return (at, None),
            }
        }
    }

    pub fn get(&self, key: usize) -> Option<V> {
        if self.len == 0 {
            None
        } else {
            self.slot(key).1
        }
    }

    /// Returns whether the key is new.
    pub fn insert(&mut self, key: usize, value: V) -> bool {
        if self.len * 2 >= self.capacity {
            self.grow();
        }
        let (at, old) = self.slot(key);
        self.slots.as_mut_slice()[at] = Some((key, value));
        let new = old.is_none();
        self.len += new as usize;
        new
    }

    fn grow(&mut self) {
        self.capacity = (self.capacity * 4).max(16);
        let old = std::mem::replace(&mut self.slots, [None].repeat(self.capacity));
        for entry in &old {
            if let Some((key, _)) = *entry {
                let at = self.slot(key).0;
                self.slots.as_mut_slice()[at] = *entry;
            }
        }
    }
}
