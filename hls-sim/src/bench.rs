//! How a simulation is run, and the environment variables that say so.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

/// What runs the Verilog.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Simulator {
    /// The Verilog as the compiler read it back; it needs nothing installed.
    #[default]
    Builtin,
    Icarus,
    Verilator,
}

/// The settings of one simulation.
#[derive(Clone, Debug, PartialEq)]
pub struct Bench {
    /// Of the garbage and the stalls.
    pub seed: u64,
    /// The most cycles that one call may take.
    pub cycle_limit: u64,
    /// Leave random gaps between calls, and stall streams at random.
    pub stalls: bool,
    pub simulator: Simulator,
    /// Where to write a waveform.
    pub vcd: Option<PathBuf>,
}

impl Default for Bench {
    fn default() -> Self {
        Self {
            seed: 0,
            cycle_limit: 100_000_000,
            stalls: false,
            simulator: Simulator::Builtin,
            vcd: None,
        }
    }
}

impl Bench {
    /// The settings that `HLS_SIM`, `HLS_VCD` and `HLS_CYCLE_LIMIT` ask for, without stalls.
    pub fn from_env(seed: u64) -> Result<Self, String> {
        let mut bench = Self {
            seed,
            vcd: variable("HLS_VCD").map(PathBuf::from),
            ..Self::default()
        };
        if let Some(name) = variable("HLS_SIM") {
            bench.simulator = match name.to_str() {
                Some("builtin") => Simulator::Builtin,
                Some("icarus") => Simulator::Icarus,
                Some("verilator") => Simulator::Verilator,
                _ => {
                    return Err(format!(
                        "HLS_SIM is {name:?}; set it to `builtin`, `icarus` or `verilator`"
                    ));
                }
            };
        }
        bench.cycle_limit = setting("HLS_CYCLE_LIMIT", 1)?.unwrap_or(bench.cycle_limit);
        Ok(bench)
    }

    /// Whether a simulation writes no file and starts no tool.
    pub fn is_in_memory(&self) -> bool {
        self.simulator == Simulator::Builtin && self.vcd.is_none()
    }
}

/// The number in an environment variable, if that is set.
pub fn setting(name: &str, least: u64) -> Result<Option<u64>, String> {
    let Some(text) = variable(name) else {
        return Ok(None);
    };
    match text.to_string_lossy().trim().replace('_', "").parse() {
        Ok(number) if number >= least => Ok(Some(number)),
        _ => Err(format!(
            "{name} is {text:?}; set it to a whole number, at least {least}"
        )),
    }
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
