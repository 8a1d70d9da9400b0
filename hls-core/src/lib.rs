//! The compiler behind `#[hls]`. It does no I/O and keeps no global state.
//!
//! [`compile`] is the list of its steps; [`compile_str`] runs them on the text of one file.

#![forbid(unsafe_code)]

pub mod analysis;
pub mod axi_lite;
pub mod check;
mod design;
pub mod device;
pub mod diagnostic;
mod error;
pub mod front;
pub mod ir;
pub mod model;
pub mod opt;
pub mod options;
mod report;
pub mod rtl;
pub mod schedule;
mod threads;
pub mod verilog;

pub use design::Design;
pub use error::Error;
pub use threads::on_large_stack;

use check::{Chain, Scheduled};
use diagnostic::Diagnostic;
use error::{guarded, unproved};
use front::{Files, Program, Request};
use std::sync::{Arc, mpsc};
use threads::side_by_side;

/// Is told of each step, with the function that it left; of a pass, when its check begins.
pub type Observer<'a> = dyn FnMut(&str, &ir::Function) + Send + 'a;

/// Compiles the function called `name` in the text of one Rust file.
///
/// ```
/// let source = "#[hls_runtime::hls] fn twice(x: u8) -> u8 { x + x }";
/// let design = hls_core::compile_str(source, "twice").unwrap();
/// assert!(design.check_verilog(design.verilog()).is_ok());
/// ```
pub fn compile_str(source: &str, name: &str) -> Result<Design, Error> {
    let request = Request {
        root: "lib.rs".into(),
        name: name.into(),
        ..Request::default()
    };
    on_large_stack(|| compile(&[("lib.rs", source)], &request, &mut |_, _| {}))
}

/// Compiles one function of a crate. Call it [`on_large_stack`].
pub fn compile(
    files: &dyn Files,
    request: &Request,
    observe: &mut Observer,
) -> Result<Design, Error> {
    let program = guarded(|| front::lower(files, request))
        .map_err(|fault| Error::before_lowering(vec![fault], None, files, request))?
        .map_err(|it| Error::before_lowering(it.diagnostics, Some(it.sources), files, request))?;
    observe("lower", &program.function);
    guarded(|| hardware(&program, observe))
        .flatten()
        .map_err(|diagnostic| Error::after_lowering(diagnostic, &program))
}

/// The steps after the front end. None is trusted, so each is followed by its check.
fn hardware(program: &Program, observe: &mut Observer) -> Result<Design, Diagnostic> {
    let options = &program.options;
    let mut chain = Chain::start(program.function.clone()).map_err(unproved("the front end"))?;

    // The chain accepts a pass only with its proof.
    let mut each_pass = |name: &str, _: &Chain, step: &opt::Step| observe(name, &step.function);
    let log = opt::optimise_observed(&mut chain, options, &mut each_pass)?;

    // The search for a bound needs the schedule only at its end, and runs beside these steps.
    let (chain, (sender, receiver)) = (Arc::new(chain), mpsc::channel());
    let schedule_and_print = || -> Result<_, Diagnostic> {
        // Owned here, so that an error ends the search's wait.
        let sender = sender;
        let plan = schedule::schedule(chain.function(), chain.facts(), options)?;
        observe("schedule", chain.function());
        let scheduled = Scheduled::new(chain.clone(), plan.schedule.clone());
        let scheduled = scheduled.map_err(unproved("the schedule"))?;
        observe("check the schedule", scheduled.function());
        sender.send(scheduled.clone()).ok();

        let module = rtl::build(scheduled.function(), scheduled.schedule());
        let text = verilog::print(&module, &program.sources);
        observe("print", scheduled.function());
        let proved = scheduled.verilog(text, &module.witness);
        observe("check the Verilog", scheduled.function());
        Ok((plan, scheduled, module.witness, proved))
    };
    let find_bound = || analysis::timing::bound(&chain, options, move || receiver.recv().ok());
    let (printed, bound) = side_by_side(schedule_and_print, find_bound);
    let (plan, scheduled, witness, proved) = printed?;
    observe("bound", scheduled.function());
    analysis::timing::enforce(&scheduled, bound.as_ref(), options)?;
    let proved = proved.map_err(unproved("the Verilog"))?;

    let registers = options
        .axi_lite
        .then(|| axi_lite::RegisterMap::new(&program.function));
    let registers = registers.transpose()?;
    let wrapper = registers
        .as_ref()
        .map(|map| axi_lite::wrapper(&program.function, map));
    Ok(Design {
        verilog: proved.text().to_owned() + wrapper.as_deref().unwrap_or_default(),
        program: program.clone(),
        witness,
        log,
        plan,
        scheduled,
        bound,
        proved,
        registers,
    })
}
