//! The scheduler, and the check of its schedules.

mod cases;
mod multiply;
mod plans;
mod wrong;
