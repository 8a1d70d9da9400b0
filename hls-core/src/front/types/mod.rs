//! From source files to typed trees: loading, macros, names and inference, all on demand.
#![allow(unused_variables, dead_code)]

use std::rc::Rc;

use super::request::{Files, Request};
use super::tree::{Adt, Body, Callee, Instance, Ty};
use crate::diagnostic::{Diagnostic, Pos, Sources};
use crate::options::Options;

pub type Errors = Vec<Diagnostic>;

/// Runs a body without parameters whose result is an integer, `bool` or `char`, and gives its bits.
pub type Evaluate<'a> = &'a dyn Fn(&Types<'_>, &Rc<Body>) -> Result<u128, Errors>;

/// The function with the attribute.
#[derive(Clone, Debug)]
pub struct Top {
    pub instance: Instance,
    pub options: Options,
    /// The modules from the crate root down to it, and any functions that enclose it.
    pub path: Vec<String>,
    /// Of the attribute.
    pub pos: Pos,
}

/// Answers questions about one crate. Every answer is computed once.
pub struct Types<'a> {
    files: &'a dyn Files,
    request: &'a Request,
    evaluate: Evaluate<'a>,
}

impl<'a> Types<'a> {
    pub fn new(files: &'a dyn Files, request: &'a Request, evaluate: Evaluate<'a>) -> Self {
        Self {
            files,
            request,
            evaluate,
        }
    }

    /// Finds the function that the request names.
    pub fn top(&self) -> Result<Top, Errors> {
        Err(Vec::new())
    }

    /// The body of a function, closure, const or static.
    pub fn callee(&self, instance: &Instance) -> Result<Callee, Errors> {
        Err(Vec::new())
    }

    /// The variants and fields of a struct or enum type.
    pub fn adt(&self, ty: &Ty) -> Result<Rc<Adt>, Errors> {
        Err(Vec::new())
    }

    /// The types of a closure's captures.
    pub fn captures(&self, closure: &Ty) -> Result<Vec<Ty>, Errors> {
        Err(Vec::new())
    }

    /// A path to a struct or enum from the top function's scope, if all its fields are visible there.
    pub fn path_from_top(&self, ty: &Ty) -> Result<String, Errors> {
        Err(Vec::new())
    }

    /// The type as Rust writes it.
    pub fn show(&self, ty: &Ty) -> String {
        format!("{ty:?}")
    }

    /// The user's files that have been read so far.
    pub fn sources(&self) -> Sources {
        Sources::default()
    }
}
