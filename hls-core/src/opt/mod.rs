//! The optimiser: a list of passes, none of them trusted.

use crate::check::{Chain, Refusal};
use crate::diagnostic::Diagnostic;
use crate::options::Options;

/// What the optimiser has to tell the report.
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// The passes whose result was not proved, and so not used.
    pub dropped: Vec<(&'static str, Refusal)>,
    /// What became of arrays and loops, each with its place.
    pub notes: Vec<(crate::diagnostic::Pos, String)>,
}

/// Takes `chain` to hyperblocks that are ready to be scheduled.
pub fn optimise(_chain: &mut Chain, _options: &Options) -> Result<Log, Diagnostic> {
    Ok(Log::default())
}
