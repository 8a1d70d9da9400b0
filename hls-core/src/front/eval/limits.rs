//! The limits on size and effort.

use std::rc::Rc;

use super::{Cause, Diagnostic, Evaluator, Res, Stop};
use crate::ir::{Function, PANIC_WIDTH, mask};

/// Expressions evaluated and elements handled.
pub const STEPS: u64 = 20_000_000;
/// Instructions and branches emitted.
pub const SIZE: u64 = 200_000;
/// Calls in progress.
pub const DEPTH: usize = 600;
/// The elements of a local array.
pub const LOCAL_WORDS: u64 = 1 << 24;
/// The elements of an array that an argument refers to.
pub const ARGUMENT_WORDS: u64 = 1 << 32;
/// The elements of an array that is held as separate values.
pub const ELEMENTS: u64 = 1 << 20;
/// The scalars in a port, or in one word of a memory.
pub const FIELDS: usize = 1 << 16;
/// The changes of shape, such as `as_chunks`, between an array and a slice of it.
pub const VIEWS: usize = 8;
/// The trips of an unrolled loop that may each be the last.
pub const UNCERTAIN_TRIPS: u64 = 1024;

impl Evaluator<'_> {
    /// Accounts for `steps` of work that is about to be done.
    pub(super) fn spend(&mut self, steps: u64) -> Res<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps <= STEPS && self.build.work.size <= SIZE {
            return Ok(());
        }
        Err(self.exhausted())
    }

    fn exhausted(&self) -> Stop {
        let body = self.frames.last().map(|frame| &frame.body);
        let frames = self.frames.iter();
        let again = frames.filter(|frame| body.is_some_and(|b| Rc::ptr_eq(b, &frame.body)));
        let (message, remedy) = if self.build.work.size > SIZE {
            (
                format!(
                    "the hardware is too large: with every call inlined, it exceeds the limit of \
                     {SIZE} operations"
                ),
                "make repeated calls from a loop, so that they share their hardware",
            )
        } else if again.count() > 16 {
            (
                format!("this recursion exceeds the limit of {STEPS} steps at compile time"),
                "rewrite it as a loop",
            )
        } else {
            (
                format!(
                    "evaluation at compile time, with every call inlined, exceeds the limit of \
                     {STEPS} steps"
                ),
                "make repeated calls from a loop, and compute a large table ahead of time",
            )
        };
        self.stop(Cause::TooMuch, message, remedy)
    }

    pub(super) fn too_long(&self, elements: u64, limit: u64) -> Stop {
        self.refuse(
            format!(
                "this array is too large: it has {elements} elements, and the limit is {limit}"
            ),
            "make it smaller, or keep it in the caller's RAM by taking a reference to it",
        )
    }
}

/// Whether `ap_panic` has a number for every check.
pub fn check_numbers(function: &Function) -> Result<(), Diagnostic> {
    let limit = mask(PANIC_WIDTH) as usize;
    let Some(first_beyond) = function.checks.get(limit) else {
        return Ok(());
    };
    Err(Diagnostic::new(
        first_beyond.pos,
        format!("the function can panic in too many places: the limit is {limit}"),
        "split it into several `#[hls]` functions",
    ))
}
