//! The refusals of this half of the front end, each with its remedy.

use super::{Errors, limits};
use crate::diagnostic::{Diagnostic, Pos};

pub fn refused(pos: Pos, cause: impl Into<String>, remedy: impl Into<String>) -> Errors {
    vec![Diagnostic::new(pos, cause, remedy)]
}

/// A mistake that rustc probably reports too, and better.
pub fn invalid(pos: Pos, cause: impl Into<String>) -> Errors {
    let remedy = "if rustc accepts this code, add type annotations, or see docs/language.md for what is supported";
    vec![Diagnostic {
        invalid_rust: true,
        ..Diagnostic::new(pos, cause, remedy)
    }]
}

/// Puts the errors that have no position at `pos`.
pub fn at(pos: Pos, mut errors: Errors) -> Errors {
    for error in errors.iter_mut().filter(|error| error.pos.line == 0) {
        error.pos = pos;
    }
    errors
}

pub const HEAP_METHODS: [&str; 12] = [
    "to_lowercase",
    "to_uppercase",
    "to_ascii_lowercase",
    "to_ascii_uppercase",
    "sort_by_cached_key",
    "replacen",
    "to_string",
    "to_vec",
    "to_owned",
    "concat",
    "join",
    "repeat",
];

pub fn heap(pos: Pos, what: &str) -> Errors {
    let remedy = "use an array of the greatest size needed, with a count of the elements in use";
    refused(
        pos,
        format!("`{what}` allocates on the heap, which hardware does not have"),
        remedy,
    )
}

pub fn input_output(pos: Pos, what: &str) -> Errors {
    let remedy =
        "move it out of the `#[hls]` function; pass data in as arguments and out as the result";
    refused(
        pos,
        format!("`{what}` needs an operating system or a formatter, which hardware does not have"),
        remedy,
    )
}

pub fn unsafe_code(pos: Pos, what: &str) -> Errors {
    let remedy = "use safe Rust: a check that is proved never to fail costs no hardware";
    refused(
        pos,
        format!("{what} is unsafe Rust, which can't become hardware"),
        remedy,
    )
}

pub fn trait_object(pos: Pos) -> Errors {
    let remedy = "use an enum and `match`, or a generic parameter or `impl Trait`";
    refused(
        pos,
        "a `dyn` trait object needs dynamic dispatch, which can't become hardware",
        remedy,
    )
}

pub fn asynchronous(pos: Pos) -> Errors {
    refused(
        pos,
        "`async` code can't become hardware",
        "use a plain function; streams wait by themselves",
    )
}

pub fn varies(pos: Pos, predicate: &str) -> Errors {
    let cause = format!(
        "this depends on `cfg({predicate})`, so the hardware that is tested might not be the hardware that ships"
    );
    refused(
        pos,
        cause,
        "use the same definition in every build, or choose with a Cargo feature",
    )
}

pub fn too_deep(pos: Pos) -> Errors {
    let cause = format!(
        "this expression is too large: the limits are {} levels of brackets, {} levels in all and {} operators",
        limits::BRACKETS,
        limits::EXPRESSION_DEPTH,
        limits::OPERATORS
    );
    refused(pos, cause, "split it up with `let`")
}

/// `source` is what `Types::unseen_impls` gives.
pub fn unseen_impl(pos: Pos, question: &str, source: &str, remedy: &str) -> Errors {
    let cause = format!("{question} depends on what {source}, which can't be seen");
    refused(pos, cause, remedy)
}

pub fn unknown_macro(pos: Pos, name: &str) -> Errors {
    let cause = format!(
        "the macro `{name}!` is not a `macro_rules!` macro of this crate, so its expansion is unknown"
    );
    refused(pos, cause, "write out the code that it stands for")
}

/// What is known about a name of the standard library that hardware can't have.
pub fn standard_name(pos: Pos, name: &str, shown: &str) -> Option<Errors> {
    const HEAP: [&str; 12] = [
        "Vec",
        "String",
        "Box",
        "ToString",
        "ToOwned",
        "alloc",
        "vec",
        "string",
        "boxed",
        "collections",
        "rc",
        "format",
    ];
    const SYSTEM: [&str; 14] = [
        "io", "fs", "env", "os", "process", "thread", "fmt", "print", "println", "eprint",
        "eprintln", "dbg", "write", "writeln",
    ];
    match name {
        "sync" => Some(refused(
            pos,
            "`sync` shares state, but no state survives a call",
            "pass the state as a `&mut` argument",
        )),
        "RefCell" | "Ref" | "RefMut" => Some(refused(
            pos,
            "a `RefCell` ends its borrows in destructors, which are not run in hardware",
            "use a `Cell`, or a `&mut` reference",
        )),
        "MaybeUninit" => Some(unsafe_code(pos, "reading a `MaybeUninit`")),
        "ptr" => Some(unsafe_code(pos, "a raw pointer")),
        _ if HEAP.contains(&name) => Some(heap(pos, shown)),
        _ if SYSTEM.contains(&name) => Some(input_output(pos, shown)),
        _ => None,
    }
}

/// All the values, or all the errors.
pub fn all<T>(results: Vec<Result<T, Errors>>) -> Result<Vec<T>, Errors> {
    let found: Errors = results
        .iter()
        .filter_map(|result| result.as_ref().err())
        .flatten()
        .cloned()
        .collect();
    if found.is_empty() {
        results.into_iter().collect()
    } else {
        Err(found)
    }
}

pub fn huge_type(pos: Pos) -> Errors {
    let cause = format!(
        "a type here has more than the limit of {} parts",
        limits::TYPE_SIZE
    );
    refused(
        pos,
        cause,
        "use arrays in place of nested tuples, or end the recursion that makes it grow",
    )
}

/// One error a line. What only looks like a type error may follow from any other error.
pub fn tidied(mut found: Errors) -> Errors {
    if found.iter().any(|error| !error.invalid_rust) {
        found.retain(|error| !error.invalid_rust);
    } else {
        found.truncate(1);
    }
    found.sort_by_key(|error| (error.pos.file, error.pos.line));
    found.dedup_by_key(|error| (error.pos.file, error.pos.line));
    found
}
