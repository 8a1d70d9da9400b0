//! Streams as ports.

use core::intrinsics::{Port, refuse, stream_read, stream_write};

pub struct Input<T> {
    port: Port<T>,
    /// The beat marked `TLAST` was taken.
    ended: bool,
}

impl<T> Input<T> {
    pub fn has_ended(&self) -> bool {
        self.ended
    }
}

impl<T> Iterator for Input<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        if self.ended {
            return None;
        }
        let (value, last) = stream_read(&self.port);
        self.ended = last;
        Some(value)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        refuse(
            "hardware can't see how long a packet is before it ends",
            "count the beats as they arrive",
        )
    }

    fn __unrest() -> u8 {
        0
    }
}

pub struct Output<T> {
    port: Port<T>,
}

impl<T> Output<T> {
    pub fn push(&mut self, value: T) {
        stream_write(&self.port, value, false);
    }

    pub fn push_last(&mut self, value: T) {
        stream_write(&self.port, value, true);
    }

    pub fn send(&mut self, value: T, last: bool) {
        stream_write(&self.port, value, last);
    }

    pub fn beats(&self) -> &[(T, bool)] {
        refuse(
            "hardware can't read back the beats that it has sent",
            "keep what you need in a local variable",
        )
    }
}
