//! The ways in which a module can break the rules of its ports. Every driver reports them so.

pub const ACTIVE_IN_RESET: &str = "ap_done, ap_ready or a RAM enable is high during reset";
pub const WRONG_IDLE: &str = "ap_idle is wrong";
pub const WRONG_READY: &str = "ap_ready is wrong";
pub const STRAY_DONE: &str = "ap_done is high, but no call has had its ap_ready";
pub const STRAY_WRITE: &str = "a RAM is written while no call is running";

// These follow the name of an argument.
pub const BEYOND_THE_END: &str = "is addressed beyond its end";
pub const WRITES_COLLIDE: &str = "has one address written by both ports";
pub const STRAY_BEAT: &str = "is active while no call is running";
pub const BEAT_CHANGED: &str = "has a beat changed or withdrawn before it was accepted";
pub const OVERREAD: &str = "is ready for a beat that the call does not use";

pub fn describe(module: &str, cycle: u64, fault: &str) -> String {
    format!("the Verilog of `{module}` breaks the rules of its ports in cycle {cycle}: {fault}")
}
