//! A compiled function, and all that is derived from it.

use crate::axi_lite::RegisterMap;
use crate::check::verilog::Witness;
use crate::check::{Bound, Proved, Refusal, Scheduled};
use crate::front::Program;
use crate::opt::Log;
use crate::options::Calls;
use crate::schedule::Plan;
use crate::{model, on_large_stack, report};
use std::fmt;

/// Hardware that has passed every check.
pub struct Design {
    pub(crate) program: Program,
    pub(crate) log: Log,
    pub(crate) plan: Plan,
    pub(crate) scheduled: Scheduled,
    pub(crate) bound: Option<Bound>,
    pub(crate) witness: Witness,
    pub(crate) proved: Proved,
    pub(crate) registers: Option<RegisterMap>,
    /// The proved text, then any AXI4-Lite wrapper.
    pub(crate) verilog: String,
}

impl Design {
    /// One self-contained Verilog-2005 file.
    pub fn verilog(&self) -> &str {
        &self.verilog
    }

    /// The check that every build runs on its Verilog, applied to any text.
    ///
    /// The text may end in this design's AXI4-Lite wrapper, unchanged.
    pub fn check_verilog(&self, text: impl AsRef<str>) -> Result<(), Refusal> {
        let (text, wrapper) = (text.as_ref(), &self.verilog[self.proved.text().len()..]);
        let kernel = text.strip_suffix(wrapper).unwrap_or(text);
        on_large_stack(|| {
            self.scheduled
                .verilog(kernel.into(), &self.witness)
                .map(drop)
        })
    }

    /// What the front end made of the source.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// What the optimiser did, and any passes that it dropped.
    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn scheduled(&self) -> &Scheduled {
        &self.scheduled
    }

    /// The kernel's Verilog, and the netlist that it was read back as.
    pub fn proved(&self) -> &Proved {
        &self.proved
    }

    /// The addresses of the AXI4-Lite wrapper, if there is one.
    pub fn registers(&self) -> Option<&RegisterMap> {
        self.registers.as_ref()
    }

    /// What is proved of a call's cycles and of each loop's trips.
    pub fn bound(&self) -> Option<&Bound> {
        self.bound.as_ref()
    }

    /// No call takes more cycles.
    pub fn max_cycles(&self) -> Option<u64> {
        match self.program.options.calls {
            Calls::Combinational => Some(0),
            _ => self.bound()?.max_cycles(),
        }
    }

    /// All register, RAM and ROM bits of the kernel's module.
    pub fn storage_bits(&self) -> u64 {
        self.proved.netlist().storage_bits()
    }

    /// The report as short text.
    pub fn report(&self) -> String {
        report::text(self)
    }

    /// The report as a page.
    pub fn html(&self) -> String {
        report::html(self)
    }

    /// Rust source of the software model, which is made from the front end's output alone.
    pub fn model_source(&self) -> String {
        model::model(&self.program.function)
    }

    /// Rust source of the cycle model.
    pub fn cycles_source(&self) -> String {
        model::cycles(self.scheduled.function(), self.scheduled.schedule())
    }

    /// Rust source of the built-in simulator.
    pub fn hardware_source(&self) -> String {
        model::hardware(self.proved.netlist(), self.scheduled.function())
    }
}

impl fmt::Debug for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Design({})", self.program.function.interface.name)
    }
}
