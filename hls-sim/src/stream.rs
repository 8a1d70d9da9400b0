//! The far end of an AXI4-Stream port, in the built-in simulator.

use crate::layout::{Kind, Layout, Role};
use crate::{fault, garbage};
use fastrand::Rng;

pub struct Stream<'a> {
    pub name: &'a str,
    pub memory: usize,
    /// The lanes that the module has taken in this call.
    pub taken: usize,
    /// The cycles in which the module has asked for a beat beyond the last.
    pub hungry: u64,
    incoming: bool,
    valid: usize,
    ready: usize,
    /// The pin and width of each lane of a beat, then of any padding.
    pins: Box<[(usize, u8)]>,
    lanes: usize,
    /// A beat was offered in the last cycle and not accepted.
    waiting: bool,
    /// That beat, if it is the module's.
    offered: Box<[u128]>,
    /// In how many of 256 cycles this end stalls.
    reluctance: u8,
    rng: Rng,
}

impl<'a> Stream<'a> {
    pub fn all(layout: &'a Layout) -> Vec<Self> {
        let memories = layout.memories.iter().enumerate();
        let streams = memories.filter(|(_, memory)| !matches!(memory.kind, Kind::Ram { .. }));
        streams.map(|(index, _)| Self::new(layout, index)).collect()
    }

    fn new(layout: &'a Layout, index: usize) -> Self {
        let memory = &layout.memories[index];
        let lanes = memory.lanes.len();
        let mut pins = layout.lanes(Role::Data(index));
        pins.insert(lanes - 1, layout.lanes(Role::Last(index))[0]);
        Self {
            name: &memory.name,
            memory: index,
            taken: 0,
            hungry: 0,
            incoming: memory.kind == Kind::Input,
            valid: layout.lanes(Role::Valid(index))[0].0,
            ready: layout.lanes(Role::Ready(index))[0].0,
            pins: pins.into(),
            lanes,
            waiting: false,
            offered: vec![0; lanes].into(),
            reluctance: 0,
            rng: Rng::with_seed(0),
        }
    }

    pub fn begin(&mut self, stalls: bool, rng: &mut Rng) {
        (self.taken, self.hungry) = (0, 0);
        self.waiting &= !self.incoming;
        self.reluctance = if stalls {
            [0, 32, 128, 200][rng.usize(..4)]
        } else {
            0
        };
        self.rng = rng.fork();
    }

    /// Sets this end's pins for the coming cycle.
    pub fn drive(&mut self, pins: &mut [u128], memories: &[Vec<u128>], running: bool) {
        let willing = self.reluctance == 0 || self.rng.u8(..) >= self.reluctance;
        if !self.incoming {
            pins[self.ready] = willing as u128;
            return;
        }
        let beats = memories[self.memory].as_slice();
        let valid = running && self.taken < beats.len() && (willing || self.waiting);
        pins[self.valid] = valid as u128;
        let mut lane = 0;
        while lane < self.pins.len() {
            let (pin, width) = self.pins[lane];
            if valid && lane < self.lanes {
                pins[pin] = beats[self.taken + lane];
            } else if !(valid && self.waiting) {
                pins[pin] = garbage(&mut self.rng, width);
            }
            lane += 1;
        }
    }

    /// Takes in what happened in the last cycle, and gives the rule that it broke.
    pub fn observe(
        &mut self,
        pins: &[u128],
        memories: &mut [Vec<u128>],
        running: bool,
    ) -> Option<&'static str> {
        let (valid, ready, waited) = (pins[self.valid] == 1, pins[self.ready] == 1, self.waiting);
        self.waiting = valid && !ready;
        if !running && if self.incoming { ready } else { valid } {
            return Some(fault::STRAY_BEAT);
        }
        if self.incoming {
            if valid && ready {
                self.taken += self.lanes;
            } else if ready && self.taken == memories[self.memory].len() {
                self.hungry += 1;
            }
            return None;
        }
        let mut lane = 0;
        while lane < self.lanes && (valid || waited) {
            let bits = pins[self.pins[lane].0];
            if waited && (!valid || bits != self.offered[lane]) {
                return Some(fault::BEAT_CHANGED);
            }
            self.offered[lane] = bits;
            if ready {
                memories[self.memory].push(bits);
            }
            lane += 1;
        }
        None
    }
}
