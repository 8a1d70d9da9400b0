//! Reads Verilog-2005 into a netlist, and refuses all that tools might read differently. Trusted.
//!
//! The subset is one module with ANSI ports, and in it:
//! - `wire`s, each bit of which has exactly one continuous assignment, without loops;
//! - `reg`s without initial values, each assigned whole, with `<=`, in one
//!   `always @(posedge ap_clk)` of `if`s and blocks;
//! - memories, read only by `q <= m[a]`; a ROM has an `initial` value for every word;
//! - sized literals without `x` or `z`, constant selects within range, concatenation,
//!   replication, `$signed`, `$unsigned`, and every operator but `/`, `%`, `**`, `===` and `!==`.
//!
//! Names are declared before use. Values of over 128 bits can only be cut, joined and reduced.

mod elaborate;
mod expression;
mod lex;
mod nodes;
mod parse;
mod parse_expression;
mod syntax;

use crate::ir::netlist::Netlist;

/// Why a text is outside the subset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// In the Verilog, counted from 1.
    pub line: u32,
    pub message: String,
}

impl std::fmt::Display for ReadError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "line {} of the Verilog: {}", self.line, self.message)
    }
}

type Result<T> = std::result::Result<T, ReadError>;

fn refuse<T>(line: u32, message: impl Into<String>) -> Result<T> {
    let message = message.into();
    Err(ReadError { line, message })
}

/// The meaning of the one module in `text`.
pub fn read(text: &str) -> Result<Netlist> {
    elaborate::elaborate(&parse::parse(text)?)
}
