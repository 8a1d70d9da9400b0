//! The scheduler, and the check of its schedules.

mod cases;
mod plans;
mod wrong;
