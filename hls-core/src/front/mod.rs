//! Rust source to three-address code: first types are inferred, then the typed tree is evaluated.

mod emit;
mod eval;
mod prelude;
pub mod request;
pub mod signature;
mod tree;
mod ty;
mod types;

pub use request::{Files, Request};

use crate::diagnostic::{Diagnostic, Sources};
use crate::ir::{Def, Function, Op};
use crate::options::Options;
use signature::Signature;
use types::Types;

/// A function with the attribute, lowered.
#[derive(Clone, Debug)]
pub struct Program {
    pub function: Function,
    pub options: Options,
    pub sources: Sources,
    pub signature: Signature,
    /// The modules from the crate root down to the function, and any functions that enclose it.
    pub path: Vec<String>,
    /// Consts that rustc can confirm, each as a path and the literal that it should equal.
    pub confirmable: Vec<(String, String)>,
    pub staged: Staged,
}

/// Why a function was not lowered.
#[derive(Clone, Debug)]
pub struct Failure {
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Sources,
}

/// The arithmetic that is left once all that is known at compile time has been computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Staged {
    pub multiplications: usize,
    /// With subtractions and negations.
    pub additions: usize,
}

impl Staged {
    /// Counts the operations of a function as [`lower`] gives it.
    pub fn of(function: &Function) -> Self {
        let mut counts = Self::default();
        for &value in function.blocks.iter().flat_map(|block| &block.body) {
            match function.def(value) {
                Def::Op(Op::Mul, _) => counts.multiplications += 1,
                Def::Op(Op::Add | Op::Sub, _) => counts.additions += 1,
                _ => {}
            }
        }
        counts
    }
}

impl std::fmt::Display for Staged {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "after staging: {} multiplications, {} additions",
            self.multiplications, self.additions
        )
    }
}

/// Lowers the function that `request` names. It recurses deeply: see [`crate::on_large_stack`].
pub fn lower(files: &dyn Files, request: &Request) -> Result<Program, Failure> {
    let types = Types::new(files, request, &eval::constant);
    let lowered = types.top().and_then(|top| {
        types.collect_nested_impls();
        let (function, signature) = eval::function(&types, &top)?;
        Ok(Program {
            staged: Staged::of(&function),
            function,
            options: top.options,
            sources: types.sources(),
            signature,
            path: top.path,
            confirmable: types.confirmable(),
        })
    });
    lowered.map_err(|diagnostics| Failure {
        diagnostics,
        sources: types.sources(),
    })
}

/// [`Program::path`] for a function that may not compile.
pub fn module_path(files: &dyn Files, request: &Request) -> Option<Vec<String>> {
    let found = Types::new(files, request, &eval::constant).find_top();
    found.ok().map(|(_, path)| path)
}
