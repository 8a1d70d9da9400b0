//! Why a step was not accepted.

use crate::diagnostic::Pos;
use crate::ir::Flaw;

/// A claim that the checker could not prove.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub pos: Pos,
    /// What is wrong, naming the block, value, register or memory.
    pub message: String,
    /// Named values for which the claim fails; empty if none were found.
    pub values: Vec<(String, u128)>,
}

impl Refusal {
    pub fn new(pos: Pos, message: impl Into<String>) -> Self {
        Self {
            pos,
            message: message.into(),
            values: Vec::new(),
        }
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "line {}: {}", self.pos.line, self.message)?;
        for (index, (name, bits)) in self.values.iter().enumerate() {
            write!(
                f,
                "{}{name} = {bits:#x}",
                if index == 0 { ", when " } else { ", " }
            )?;
        }
        Ok(())
    }
}

impl From<Flaw> for Refusal {
    fn from(flaw: Flaw) -> Self {
        Self::new(flaw.pos, flaw.message)
    }
}
