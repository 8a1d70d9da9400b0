//! What a design costs and why: as short text, and as one self-contained page.

mod chart;
mod html;
mod limits;
mod listing;
mod loops;
mod tables;
mod text;

use crate::Design;
use crate::check::{Bound, Scheduled};
use crate::diagnostic::{FileId, Pos};
use crate::front::Program;
use crate::ir::{Block, Cfg, Function, Schedule};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

pub use html::html;
pub use text::text;

/// A design, indexed for the questions that a report asks of each loop.
struct Subject<'a> {
    design: &'a Design,
    program: &'a Program,
    scheduled: &'a Scheduled,
    lines: IndexVec<FileId, Vec<&'a str>>,
    /// What the passes did on each line.
    notes: FxHashMap<Pos, Vec<&'a str>>,
}

impl<'a> Subject<'a> {
    fn new(design: &'a Design) -> Self {
        let files = design.program().sources.files.iter();
        let mut notes: FxHashMap<Pos, Vec<&str>> = FxHashMap::default();
        for (pos, note) in &design.log().notes {
            notes.entry(pos.line_start()).or_default().push(note);
        }
        Self {
            design,
            program: design.program(),
            scheduled: design.scheduled(),
            lines: files.map(|file| file.text.lines().collect()).collect(),
            notes,
        }
    }

    fn cfg(&self) -> &'a Cfg {
        self.scheduled.chain().cfg()
    }

    fn function(&self) -> &'a Function {
        self.scheduled.function()
    }

    fn schedule(&self) -> &'a Schedule {
        self.scheduled.schedule()
    }

    fn is_constant(&self) -> bool {
        self.design.bound().is_some_and(Bound::is_constant)
    }

    fn trips(&self, header: Block) -> Option<u64> {
        self.design.bound()?.trips(header)
    }

    fn passes(&self, header: Block) -> Option<u64> {
        self.design.bound()?.passes(header)
    }

    /// The line of source at `pos`, without its indentation.
    fn quote(&self, pos: Pos) -> &'a str {
        let place = self.lines.get(pos.file).zip(pos.line.checked_sub(1));
        let line = place.and_then(|(lines, index)| lines.get(index as usize));
        line.map_or("", |line| line.trim())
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
