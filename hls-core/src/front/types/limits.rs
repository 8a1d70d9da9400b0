//! Limits on the size of source code, each far above what people write.

/// Levels of brackets.
pub const BRACKETS: usize = 256;
/// Operators and calls in one expression, not counting those in its other arguments.
pub const OPERATORS: usize = 8192;
/// Levels of one expression, where each `else if` counts as one.
pub const EXPRESSION_DEPTH: usize = 4096;
/// Levels of macros within macros. This is rustc's default.
pub const MACRO_DEPTH: usize = 128;
/// Tokens written by all macros together.
pub const MACRO_TOKENS: usize = 1 << 20;
/// Levels of modules, of definitions that need other definitions, and of trait bounds.
pub const DEFINITION_DEPTH: usize = 256;
/// Parts of one type, when written out.
pub const TYPE_SIZE: u32 = 1 << 14;
/// The size of a file that is included as data.
pub const INCLUDED_BYTES: usize = 1 << 18;
