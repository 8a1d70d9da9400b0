//! The partial evaluator. It runs the typed tree on values that are known in part, and emits code
//! for whatever is not known.

mod arithmetic;
mod call;
mod expr;
mod float;
mod flow;
mod intrinsics;
mod limits;
mod loops;
mod memory;
mod pack;
mod pattern;
mod place;
mod probe;
mod slots;
mod tables;
mod template;
mod top;
mod trips;
mod value;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::emit::{Builder, Wire};
use super::tree::{Body, Instance, Ty};
use super::types::{Errors, Types};
use crate::diagnostic::{Diagnostic, Pos};
use crate::ir::Mem;
use crate::options::{Calls, Options};
use value::Val;

pub use top::function;

/// Why an expression has no value.
enum Stop {
    /// Control has gone elsewhere.
    Diverged,
    Failed(Box<Failure>),
}

struct Failure {
    error: Diagnostic,
    cause: Cause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    /// Something has to be known at compile time. Unrolling a loop around it may help.
    NotKnown,
    TooMuch,
    Other,
}

type Res<T> = Result<T, Stop>;

struct Evaluator<'a> {
    types: &'a Types<'a>,
    options: Options,
    build: Builder,
    /// The variables and temporaries on the current path.
    slots: slots::Slots,
    /// The user's variable in each slot, and where it is declared.
    owners: Vec<Option<(Rc<str>, Pos)>>,
    /// Jumps whose target is yet to be evaluated.
    pending: Vec<flow::Edge>,
    joins: u32,
    frames: Vec<call::Frame>,
    /// The frame whose code is running: the last, except in the body of a `for`.
    frame: usize,
    in_prelude: bool,
    /// A hash of the calls and unrolled trips that led here.
    context: u64,
    loops: loops::Loops,
    for_loops: trips::ForLoops,
    /// Set while a const is computed.
    in_const: bool,
    /// Set while a borrowed constant expression is computed, whose arrays must stay out of RAMs.
    promoting: bool,
    /// Set inside a `debug_assert!`.
    debug_only: bool,
    /// Holds until the function that set it returns.
    seal: Option<Rc<intrinsics::Seal>>,
    consts: FxHashMap<Instance, Rc<Val>>,
    /// The functions that pointers point to.
    functions: Vec<Instance>,
    library: float::Library,
    tables: tables::Tables,
    widths: FxHashMap<Ty, Rc<[u32]>>,
    /// The stream behind each `Port`.
    streams: Vec<(Mem, Ty)>,
    steps: u64,
    /// Mistakes in callees, past which evaluation went on.
    errors: Errors,
}

impl<'a> Evaluator<'a> {
    fn new(types: &'a Types<'a>, options: Options, pos: Pos) -> Self {
        Self {
            types,
            options,
            build: Builder::new(pos),
            slots: slots::Slots::default(),
            owners: Vec::new(),
            pending: Vec::new(),
            joins: 0,
            frames: Vec::new(),
            frame: 0,
            in_prelude: false,
            context: 0,
            loops: loops::Loops::default(),
            for_loops: trips::ForLoops::default(),
            in_const: false,
            promoting: false,
            debug_only: false,
            seal: None,
            consts: FxHashMap::default(),
            functions: Vec::new(),
            library: float::Library::Portable(None),
            tables: tables::Tables::default(),
            widths: FxHashMap::default(),
            streams: Vec::new(),
            steps: 0,
            errors: Vec::new(),
        }
    }

    /// Whether the hardware has no loops and no memories of its own.
    fn is_flat(&self) -> bool {
        self.options.calls != Calls::Sequential
    }

    /// Makes `pos` the position of what follows, if it is the user's.
    fn at(&mut self, pos: Pos) {
        if !self.in_prelude {
            self.build.pos = pos;
        }
    }

    fn calls(&self) -> Vec<Pos> {
        let mut calls = Vec::new();
        let mut frame = self.frames.get(self.frame);
        while let Some((caller, pos)) = frame.and_then(|frame| frame.called_from) {
            if pos != self.build.pos && !calls.contains(&pos) {
                calls.push(pos);
            }
            frame = self.frames.get(caller);
        }
        calls.reverse();
        calls
    }

    fn stop(&self, cause: Cause, message: impl Into<String>, remedy: impl Into<String>) -> Stop {
        let mut error = Diagnostic::new(self.build.pos, message, remedy);
        error.calls = self.calls();
        Stop::Failed(Box::new(Failure { error, cause }))
    }

    fn refuse(&self, message: impl Into<String>, remedy: impl Into<String>) -> Stop {
        self.stop(Cause::Other, message, remedy)
    }

    /// For what rustc does not let a program do.
    fn invalid(&self, what: &str) -> Stop {
        let mut stop = self.refuse(
            format!("this code {what}"),
            "if rustc accepts it, put the value in a `let` of its own, and please report this",
        );
        if let Stop::Failed(failure) = &mut stop {
            failure.error.invalid_rust = true;
        }
        stop
    }

    /// Keeps the errors from a query about types, and gives up on the current path.
    fn report(&mut self, errors: Errors) -> Stop {
        for mut error in errors {
            if error.pos.line == 0 {
                error.pos = self.build.pos;
            }
            if error.calls.is_empty() {
                error.calls = self.calls();
                if error.pos != self.build.pos && !self.frames.is_empty() {
                    error.calls.push(self.build.pos);
                }
            }
            let same = |old: &Diagnostic| old.pos == error.pos && old.message == error.message;
            if !self.errors.iter().any(same) {
                self.errors.push(error);
            }
        }
        match self.errors.is_empty() {
            true => self.invalid("has a type that could not be worked out"),
            false => Stop::Diverged,
        }
    }

    /// The outcome of a whole evaluation. After a mistake in a callee, values were made up, so a
    /// later failure means nothing.
    fn conclude<T>(&mut self, result: Res<T>) -> Result<Option<T>, Errors> {
        match result {
            _ if !self.errors.is_empty() => Err(std::mem::take(&mut self.errors)),
            Ok(value) => Ok(Some(value)),
            Err(Stop::Diverged) => Ok(None),
            Err(Stop::Failed(failure)) => Err(vec![failure.error]),
        }
    }
}

/// Runs a body without parameters whose result is an integer, `bool` or `char`.
pub fn constant(types: &Types<'_>, body: &Rc<Body>) -> Result<u128, Errors> {
    let mut evaluator = Evaluator::new(types, Options::default(), body.pos);
    let result = evaluator.run_const(body).and_then(|value| match value {
        Val::Bits(Wire::Const(bits, _)) => Ok(bits),
        _ => Err(evaluator.invalid("is not a constant integer")),
    });
    evaluator.conclude(result)?.ok_or_else(Vec::new)
}
