//! AXI4-Stream arguments. In software, both ends are buffers.
//!
//! Without the feature `std` the types exist, so that kernels compile, but none can be made.

#[cfg(feature = "std")]
use std::collections::VecDeque;

/// An incoming packet. It iterates up to and including the beat marked `TLAST`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input<T> {
    #[cfg(feature = "std")]
    pub(crate) beats: VecDeque<T>,
    #[cfg(not(feature = "std"))]
    beats: core::marker::PhantomData<T>,
}

impl<T> Input<T> {
    /// Whether the beat marked `TLAST` has been taken. This never waits for a beat.
    pub fn has_ended(&self) -> bool {
        #[cfg(feature = "std")]
        return self.beats.is_empty();
        #[cfg(not(feature = "std"))]
        true
    }
}

impl<T> Iterator for Input<T> {
    type Item = T;

    #[cfg(feature = "std")]
    fn next(&mut self) -> Option<T> {
        self.beats.pop_front()
    }

    #[cfg(not(feature = "std"))]
    fn next(&mut self) -> Option<T> {
        None
    }
}

impl<T> core::iter::FusedIterator for Input<T> {}

/// The last item is the beat marked `TLAST`. Hardware has no empty packet: it would wait.
#[cfg(feature = "std")]
impl<T> FromIterator<T> for Input<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self {
            beats: items.into_iter().collect(),
        }
    }
}

/// An outgoing stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output<T> {
    #[cfg(feature = "std")]
    beats: Vec<(T, bool)>,
    #[cfg(not(feature = "std"))]
    beats: core::marker::PhantomData<T>,
}

impl<T> Output<T> {
    /// Sends a beat with `TLAST` low.
    pub fn push(&mut self, value: T) {
        self.send(value, false);
    }

    /// Sends a beat with `TLAST` high, which ends a packet.
    pub fn push_last(&mut self, value: T) {
        self.send(value, true);
    }

    /// The beats sent so far, each with its `TLAST`.
    #[cfg(feature = "std")]
    pub fn beats(&self) -> &[(T, bool)] {
        &self.beats
    }

    /// Sends a beat with this `TLAST`.
    #[cfg(feature = "std")]
    pub fn send(&mut self, value: T, last: bool) {
        self.beats.push((value, last));
    }

    /// Sends a beat with this `TLAST`.
    #[cfg(not(feature = "std"))]
    pub fn send(&mut self, _: T, _: bool) {}
}

#[cfg(feature = "std")]
impl<T> Default for Output<T> {
    fn default() -> Self {
        Self { beats: Vec::new() }
    }
}
