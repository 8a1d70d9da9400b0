//! What the optimiser finds out about a function. None of it is trusted.

mod affine;
mod claims;
mod interval;
mod invariants;
mod liveness;
mod loops;
mod queries;
mod ranges;
mod scope;
pub mod timing;

pub use affine::Affine;
pub use interval::Interval;
pub use invariants::{add_orders, add_recalls, keep_in_scope, recall_all, weaken};
pub use liveness::Liveness;
pub use loops::{Loop, Loops};
pub use queries::Access;
pub use ranges::Ranges;
pub use scope::Scope;
