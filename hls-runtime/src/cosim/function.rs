//! Calls the user's function, and catches its panic without printing it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// A panic of the function.
#[derive(Clone, Debug, Default)]
pub(super) struct Panic {
    pub message: String,
    /// `file:line`, with forward slashes.
    pub place: String,
}

thread_local! {
    /// `Some` while this thread's panics are being caught.
    static CAUGHT: Cell<Option<Panic>> = const { Cell::new(None) };
}

pub(super) fn catch<T>(function: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if CAUGHT.take().is_none() {
                return usual(info);
            }
            let payload = info.payload();
            let owned = payload.downcast_ref::<String>().map(String::as_str);
            let message = owned.or(payload.downcast_ref::<&str>().copied());
            let place = info
                .location()
                .map(|at| format!("{}:{}", at.file(), at.line()));
            CAUGHT.set(Some(Panic {
                message: message.unwrap_or_default().to_owned(),
                place: place.unwrap_or_default().replace('\\', "/"),
            }));
        }));
    });
    CAUGHT.set(Some(Panic::default()));
    let result = panic::catch_unwind(AssertUnwindSafe(function));
    let caught = CAUGHT.take();
    result.map_err(|_| caught.unwrap_or_default())
}

impl Panic {
    pub fn is_at(&self, place: &str) -> bool {
        self.place.ends_with(place.trim_start_matches("../"))
    }

    /// Whether a release build would have wrapped instead.
    pub fn is_overflow(&self) -> bool {
        let in_fixed = self.place.contains("/fixed-1.") || self.place.contains("/fixed/src/");
        let always = self.message.contains("divide") || self.message.contains("remainder");
        let builtin = self.message.starts_with("attempt to") && !always;
        self.message.contains("overflow") && (builtin || in_fixed)
    }
}
