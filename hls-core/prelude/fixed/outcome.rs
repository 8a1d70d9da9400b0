//! The result of an operation, before it is decided what an overflow does.

use crate::number::Scaled;
use core::intrinsics::{panic, select, shl, shr};

#[derive(Clone, Copy)]
pub enum Rule {
    /// Wrap, but panic where overflow is checked.
    AsIntegers,
    Wrap,
    Saturate,
    Panic,
}

pub struct Outcome<T> {
    /// Wrapped.
    pub value: T,
    pub overflowed: bool,
    /// What it saturates to.
    pub limit: T,
    /// There is no result at all, for the reason in `message`.
    pub undefined: bool,
    pub message: &'static str,
    /// It saturates, though it has no wrapped value.
    pub infinite: bool,
}

impl<T> Outcome<T> {
    pub fn exact(value: T) -> Self {
        Outcome {
            value,
            overflowed: false,
            limit: value,
            undefined: false,
            message: "",
            infinite: false,
        }
    }
    pub fn unless(self, undefined: bool, message: &'static str) -> Self {
        Outcome {
            undefined,
            message,
            ..self
        }
    }
    pub fn or_overflowed(self, overflowed: bool) -> Self {
        Outcome {
            overflowed: self.overflowed | overflowed,
            ..self
        }
    }
    /// From bits to the number that has them.
    pub fn number<S: Scaled<Bits = T>>(self) -> Outcome<S> {
        let Outcome {
            value,
            overflowed,
            limit,
            undefined,
            message,
            infinite,
        } = self;
        Outcome {
            value: S::from_bits(value),
            overflowed,
            limit: S::from_bits(limit),
            undefined,
            message,
            infinite,
        }
    }

    pub fn checked(self) -> Option<T> {
        (!(self.undefined | self.overflowed)).then_some(self.value)
    }
    pub fn wrapping(self) -> T {
        if self.undefined {
            panic(self.message);
        }
        self.value
    }
    pub fn overflowing(self) -> (T, bool) {
        (self.wrapping(), self.overflowed)
    }
    pub fn saturating(self) -> T {
        if self.undefined && !self.infinite {
            panic(self.message);
        }
        if self.overflowed {
            self.limit
        } else {
            self.value
        }
    }
    pub fn strict(self) -> T {
        let value = self.wrapping();
        if self.overflowed {
            panic!("overflow");
        }
        value
    }
    pub fn resolved(self, rule: Rule) -> T {
        match rule {
            Rule::AsIntegers => {
                let value = self.wrapping();
                debug_assert!(!self.overflowed, "overflow");
                value
            }
            Rule::Wrap => self.wrapping(),
            Rule::Saturate => self.saturating(),
            Rule::Panic => self.strict(),
        }
    }
}

/// From an integer operation that reports its overflow.
pub fn flagged<B>((value, overflowed): (B, bool), downward: bool) -> Outcome<B> {
    Outcome {
        overflowed,
        limit: select(downward, B::MIN, B::MAX),
        ..Outcome::exact(value)
    }
}

/// `bits` times two to the power `shift`, rounded down.
pub fn rescaled<A, B>(bits: A, shift: i32) -> Outcome<B> {
    let (up, down) = (shift.max(0) as u32, (-shift).max(0) as u32);
    let floor = shr(bits, down);
    let value = shl(floor as B, up);
    let lost = up > 0 && shr(value, up) != floor as B;
    flagged(
        (value, <B as TryFrom<A>>::try_from(floor).is_err() | lost),
        bits < 0,
    )
}

/// From a magnitude, of any unsigned type that is at least as wide, and a sign.
pub fn with_sign<M, B>(magnitude: M, negative: bool) -> Outcome<B> {
    let largest = select(negative, B::MIN.__magnitude() as M, B::MAX as M);
    flagged(
        ((magnitude as B).__negated_if(negative), magnitude > largest),
        negative,
    )
}
