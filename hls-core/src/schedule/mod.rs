//! Decides the cycle, port and operator of every instruction. Not trusted.

mod plan;

pub use plan::{Estimate, Limit, LoopPlan, Plan};
