//! Threads with the stack that the compiler's deepest recursion needs.

use std::{panic, thread};

const STACK_BYTES: usize = 1 << if usize::BITS < 64 { 28 } else { 30 };

/// Runs `work` with the stack that the compiler needs.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    side_by_side(|| (), work).1
}

/// Runs `here` on this thread, while `there` runs on a new one.
pub(crate) fn side_by_side<A, B: Send>(
    here: impl FnOnce() -> A,
    there: impl FnOnce() -> B + Send,
) -> (A, B) {
    thread::scope(|scope| {
        let worker = thread::Builder::new().name("hls".into());
        let worker = worker.stack_size(STACK_BYTES).spawn_scoped(scope, there);
        let worker = worker.expect("cannot start the compiler's thread");
        let (ours, theirs) = (here(), worker.join());
        (ours, theirs.unwrap_or_else(|it| panic::resume_unwind(it)))
    })
}
