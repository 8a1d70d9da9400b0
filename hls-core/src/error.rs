//! Why a function was not compiled, in words for its author.

use crate::check::Refusal;
use crate::diagnostic::{Diagnostic, Pos, Sources};
use crate::front::{self, Files, Program, Request};
use std::fmt;
use std::panic::{self, AssertUnwindSafe};

const OUR_FAULT: &str = "this is a fault or a limit of hls, not of your code: please report it. \
    Writing the code here in another way may avoid it";
/// How much of a long line a snippet shows on each side of its mark.
const CONTEXT: usize = 80;

/// Every reason found, with the text that their positions point into.
#[derive(Clone)]
pub struct Error {
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Sources,
    /// The modules from the crate root to the function, if it was found.
    pub path: Option<Vec<String>>,
}

impl Error {
    pub(crate) fn before_lowering(
        diagnostics: Vec<Diagnostic>,
        sources: Option<Sources>,
        files: &dyn Files,
        request: &Request,
    ) -> Self {
        Self {
            diagnostics,
            sources: sources.unwrap_or_default(),
            path: guarded(|| front::module_path(files, request))
                .ok()
                .flatten(),
        }
    }

    pub(crate) fn after_lowering(mut diagnostic: Diagnostic, program: &Program) -> Self {
        if diagnostic.pos.line == 0 {
            diagnostic.pos = program.function.pos;
        }
        Self {
            diagnostics: vec![diagnostic],
            sources: program.sources.clone(),
            path: Some(program.path.clone()),
        }
    }

    /// The cause and the remedy of one diagnostic, if wanted with its line between them.
    pub fn explain(&self, diagnostic: &Diagnostic, with_snippet: bool) -> String {
        let mut text = diagnostic.message.clone();
        if with_snippet && let Some(snippet) = self.snippet(diagnostic.pos) {
            text += &snippet;
        }
        if !diagnostic.remedy.is_empty() {
            text += &format!("\nhelp: {}", diagnostic.remedy);
        }
        text
    }

    fn snippet(&self, pos: Pos) -> Option<String> {
        let file = self.sources.files.get(pos.file)?;
        let line = file.text.lines().nth(pos.line.checked_sub(1)? as usize)?;
        let (column, place) = (pos.column as usize, self.sources.place(pos));
        let skipped = column.saturating_sub(CONTEXT);
        let shown = line.chars().skip(skipped).take(column - skipped + CONTEXT);
        let shown: String = shown
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        let margin = " ".repeat(pos.line.to_string().len());
        let indent = " ".repeat(column - skipped);
        Some(format!(
            "\n{margin}--> {place}:{}\n{} | {shown}\n{margin} | {indent}^",
            column + 1,
            pos.line
        ))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<String> = self
            .diagnostics
            .iter()
            .map(|it| self.explain(it, true))
            .collect();
        f.write_str(&texts.join("\n\n"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// The error for a step whose result its check refused.
pub(crate) fn unproved(step: &str) -> impl FnOnce(Refusal) -> Diagnostic {
    move |refusal| {
        let message = format!("no hardware was made, because {step} was not proved: {refusal}");
        Diagnostic::new(refusal.pos, message, OUR_FAULT)
    }
}

/// Turns a panic of the compiler into an error.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let cause = owned.or(payload.downcast_ref::<&str>().copied());
        let message = format!("internal error in hls: {}", cause.unwrap_or("a panic"));
        Diagnostic::new(Pos::default(), message, OUR_FAULT)
    })
}
