//! The optimiser: a list of passes, none of them trusted.

mod confine;
mod convert;
mod copy;
mod edit;
mod multiply;
mod narrow;
mod pipeline;
mod regions;
mod rotate;
mod rules;
mod simplify;
mod source;
mod ssa;
mod words;

pub use pipeline::Observer;
pub use source::Step;

use crate::check::{Chain, Refusal};
use crate::diagnostic::{Diagnostic, Pos};
use crate::options::Options;
use edit::Edit;
use pipeline::Pipeline;
use simplify::{simplify, simplify_deeply};
use source::Source;

/// What the optimiser has to tell the report.
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// The passes whose result was not proved, and so not used.
    pub dropped: Vec<(&'static str, Refusal)>,
    /// What became of arrays and loops, each with its place.
    pub notes: Vec<(Pos, String)>,
}

/// Takes `chain` to hyperblocks that are ready to be scheduled.
pub fn optimise(chain: &mut Chain, options: &Options) -> Result<Log, Diagnostic> {
    optimise_observed(chain, options, &mut |_, _, _| {})
}

/// As [`optimise`], showing each step to `observer`.
pub fn optimise_observed<'a>(
    chain: &'a mut Chain,
    options: &Options,
    observer: &'a mut Observer<'a>,
) -> Result<Log, Diagnostic> {
    let mut passes = Pipeline::new(chain, observer);
    passes.run("simplify", simplify_deeply);
    if passes.run("rotate", rotate::rotate) {
        passes.run("simplify", simplify_deeply);
    }
    passes.run("narrow", narrow::narrow);
    passes.run("copy tails", regions::copy_tails);
    passes.run("if-convert", convert::convert);
    passes.run("simplify", simplify);
    passes.run("multiply", |source| multiply::multiply(source, options));
    passes.run("confine", confine::confine);
    Ok(passes.log)
}
