//! What a design costs and why: as short text, and as one self-contained page.

mod chart;
mod html;
mod limits;
mod listing;
mod loops;
mod tables;
mod text;

use crate::check::{Bound, Proved, Scheduled};
use crate::diagnostic::Pos;
use crate::front::Program;
use crate::ir::{Block, Function, Schedule};
use crate::opt::Log;
use crate::schedule::Plan;

pub use html::html;
pub use text::text;

/// The results of every step of a compilation.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Program,
    pub log: &'a Log,
    /// Its schedule is not read.
    pub plan: &'a Plan,
    pub scheduled: &'a Scheduled,
    pub bound: Option<&'a Bound>,
    pub max_cycles: Option<u64>,
    pub proved: &'a Proved,
    /// The registers of the AXI4-Lite wrapper, as text.
    pub register_map: Option<&'a str>,
}

impl<'a> Subject<'a> {
    fn function(&self) -> &'a Function {
        self.scheduled.function()
    }

    fn schedule(&self) -> &'a Schedule {
        self.scheduled.schedule()
    }

    fn max_cycles(&self) -> Option<u64> {
        self.max_cycles
    }

    fn is_constant(&self) -> bool {
        self.bound.is_some_and(Bound::is_constant)
    }

    fn trips(&self, header: Block) -> Option<u64> {
        self.bound?.trips(header)
    }

    fn passes(&self, header: Block) -> Option<u64> {
        self.bound?.passes(header)
    }

    /// The line of source at `pos`, without its indentation.
    fn quote(&self, pos: Pos) -> &'a str {
        let file = self.program.sources.files.get(pos.file);
        let line = file
            .zip(pos.line.checked_sub(1))
            .and_then(|(file, line)| file.text.lines().nth(line as usize));
        line.unwrap_or("").trim()
    }
}

/// `12345` as `12,345`.
fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// `1 cycle` or `2 cycles`.
fn counted(number: impl Into<u64>, noun: &str) -> String {
    match number.into() {
        1 => format!("1 {noun}"),
        number if noun.ends_with('s') => format!("{} {noun}es", grouped(number)),
        number => format!("{} {noun}s", grouped(number)),
    }
}
