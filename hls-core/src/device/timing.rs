//! Times within a clock cycle.

/// Picoseconds.
pub type Picos = u32;

/// One LUT and the route to it.
pub const LUT: Picos = 850;

/// From the last gate into a register.
pub const SETUP: Picos = 200;

const CLOCK_TO_OUTPUT: Picos = 550;

/// One long route, as to a block RAM, weighs more in a short period. So below this one, a sixth of
/// the difference is kept in reserve, up to a limit.
const ROOMY_PERIOD: Picos = 10_000;
const MOST_RESERVE: Picos = 500;

/// The latest [`Arrival::time`] to which operations are chained before a register.
pub fn budget(clock_mhz: f64) -> Picos {
    let period = (1e6 / clock_mhz).min(1e9) as Picos;
    let reserve = MOST_RESERVE.min(ROOMY_PERIOD.saturating_sub(period) / 6);
    period.saturating_sub(SETUP + reserve)
}

/// The fastest clock for a value that settles at `time` and goes straight into a register.
pub fn clock_mhz(time: Picos) -> f64 {
    1e6 / f64::from(time + SETUP)
}

/// The delay of a choice among `ways` values.
pub fn mux_delay(ways: usize) -> Picos {
    match ways {
        0 | 1 => 0,
        2 => LUT,
        3 | 4 => LUT * 3 / 2,
        _ => LUT * (ways.next_power_of_two().ilog2() + 1) / 2,
    }
}

/// When a value settles, counted from the clock edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrival {
    /// Of its slowest bit.
    pub time: Picos,
    /// Of its lowest bit, from which a following carry chain can start.
    pub low: Picos,
    /// How many inputs of the LUT that drives it are in use; 0 if no gate can join that LUT.
    pub lut_inputs: u32,
}

impl Arrival {
    pub const REGISTER: Self = Self::at(CLOCK_TO_OUTPUT);

    /// Every bit at once.
    pub const fn at(time: Picos) -> Self {
        Self {
            time,
            low: time,
            lut_inputs: 0,
        }
    }

    /// The same value, `delay` further on.
    pub fn plus(self, delay: Picos) -> Self {
        match delay {
            0 => self,
            _ => Self {
                time: self.time + delay,
                low: self.low + delay,
                lut_inputs: 0,
            },
        }
    }

    /// The output of a gate on these inputs, which joins the latest one's LUT if that has room.
    pub fn gate(inputs: &[Self]) -> Self {
        let latest = inputs.iter().map(|input| input.time).max();
        let latest = latest.unwrap_or(CLOCK_TO_OUTPUT);
        let (mut used, mut low) = (0, 0);
        for input in inputs {
            let joins = input.time + LUT > latest;
            used += match input.lut_inputs {
                _ if !joins => 1,
                0 => 5,
                some => some,
            };
            low = low.max(input.low + if joins { 0 } else { LUT });
        }
        if used <= 4 {
            return Self {
                time: latest,
                low: low.min(latest),
                lut_inputs: used,
            };
        }
        Self {
            time: latest + LUT,
            low: inputs.iter().map(|input| input.low).max().unwrap_or(0) + LUT,
            lut_inputs: inputs.len() as u32,
        }
    }
}
