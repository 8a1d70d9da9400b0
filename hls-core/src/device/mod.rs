//! What operations and memories cost in time and area on a Lattice ECP5 of speed grade 8.
//!
//! The figures are fitted to place-and-route and include typical routing. Nothing here is
//! trusted: a wrong figure gives a slower or larger design, never a wrong one.

mod area;
mod memory;
mod operator;
mod timing;

pub use crate::check::lemmas::Factor;
pub use area::Area;
pub use memory::Storage;
pub use operator::{DSP_WIDTH, Operator};
pub use timing::{Arrival, LUT, Picos, SETUP, budget, clock_mhz, mux_delay};

use crate::ir::{Def, Function, Value};

/// When `value` settles within its cycle, given when its operands do.
///
/// A load is taken to be from block RAM, and its time counts from the cycle after its address.
pub fn arrival(function: &Function, value: Value, of: impl Fn(Value) -> Arrival) -> Arrival {
    match function.def(value) {
        Def::Op(_, operands) => {
            let varying = operands.iter().filter(|&&v| function.as_const(v).is_none());
            let inputs: Vec<Arrival> = varying.map(|&v| of(v)).collect();
            Operator::of(function, value).after(&inputs)
        }
        Def::Load { .. } => Storage::Block.read(),
        _ => Arrival::REGISTER,
    }
}

/// The logic that computes `value`, without registers.
pub fn area(function: &Function, value: Value) -> Area {
    Operator::of(function, value).area()
}
