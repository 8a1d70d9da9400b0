//! The optimiser: a list of passes, none of them trusted.

mod ahead;
mod balance;
mod build;
mod carry;
mod clears;
mod confine;
mod convert;
mod copy;
mod deferred;
mod divide;
mod edit;
mod flatten;
mod follow;
mod forward;
mod idle;
mod linear;
mod multiply;
mod narrow;
mod oracle;
mod partition;
mod pipeline;
mod price;
mod prune;
mod recurrence;
mod regions;
mod registers;
mod rotate;
mod rows;
mod rules;
mod simplify;
mod slide;
mod source;
mod ssa;
mod stencil;
mod steps;
mod streams;
mod thread;
mod unroll;
mod window;
mod words;

pub use ahead::Observer;
pub use source::Step;

use crate::check::{Chain, Refusal};
use crate::diagnostic::{Diagnostic, Pos};
use crate::options::Options;
use edit::Edit;
use pipeline::Pipeline;
use simplify::{simplify, simplify_deeply};
use source::Source;

/// How often a pass is repeated that opens the way for itself, one level of nesting at a time.
const ROUNDS: usize = 5;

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
pub fn optimise_observed(
    chain: &mut Chain,
    options: &Options,
    observer: &mut Observer,
) -> Result<Log, Diagnostic> {
    ahead::run(chain, observer, |passes| all_passes(passes, options))
}

fn all_passes(passes: &mut Pipeline, options: &Options) -> Result<(), Diagnostic> {
    let period = crate::device::budget(options.clock_mhz);
    passes.run("simplify", simplify_deeply);
    for _ in 0..ROUNDS {
        if !passes.run_then("thread jumps", thread::thread_jumps, simplify_deeply) {
            break;
        }
    }
    for _ in 0..ROUNDS {
        if !passes.run_then("unroll", unroll::unroll, simplify_deeply) {
            break;
        }
    }
    passes.run_then(
        "peel first reads",
        streams::peel_first_reads,
        simplify_deeply,
    );
    passes.run_then("registers", registers::for_constant_addresses, simplify);
    passes.run("remove clears", clears::remove_clears);
    let idle = passes.run("remove idle loops", idle::remove_idle_loops);
    if passes.run("rotate", rotate::rotate) | idle {
        passes.run("simplify", simplify_deeply);
    }
    passes.run_then("split rows", rows::split_rows, simplify_deeply);
    if passes.run_then("unroll", steps::unroll_as_hinted, simplify) {
        passes.run("count iterations", steps::count_iterations);
        passes.run("simplify", simplify_deeply);
    }
    passes.run_then("if-convert", convert::convert_inner_loops, simplify_deeply);
    let followed = passes.run("follow", follow::follow);
    if passes.run("carry", |source| carry::carry(source, true)) || followed {
        passes.run("simplify", simplify);
    }
    passes.run_then("flatten", flatten::flatten, simplify_deeply);
    passes.run("carry", |source| carry::carry(source, false));
    passes.run("partition", partition::partition);
    let several_steps = |source: &Source| steps::several_steps(source, period);
    passes.run_then("several steps", several_steps, simplify);
    passes.run("flatten XORs", linear::flatten_xors);
    passes.run("balance", balance::balance);
    passes.run("narrow", narrow::narrow);
    passes.run("pair divisions", |source| divide::pair(source, options));
    passes.require(|source| divide::within_limit(source, options))?;
    passes.run_then("divide", |source| divide::divide(source, options), simplify);
    passes.run("copy tails", regions::copy_tails);
    passes.run("if-convert", convert::convert);
    passes.run("simplify", simplify);
    passes.run("merge sends", streams::merge_sends);
    passes.run_then("registers", registers::for_crowded_arrays, simplify);
    passes.run("align edges", stencil::align);
    passes.run("line buffers", slide::slide);
    passes.run("forward", |source| forward::forward(source, period));
    if passes.run("multiply", |source| multiply::multiply(source, options)) {
        passes.run("tidy", simplify::tidy);
    }
    // Each further round starts from fewer facts, so this ends.
    while passes.finish("confine", confine::confine) {}
    Ok(())
}
