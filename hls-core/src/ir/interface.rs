//! What a function takes and gives, as bits. The ports follow from this alone.

use super::Mem;
use crate::options::Calls;

/// How an argument reaches the module.
///
/// A packed value is a list of fields, lowest first, each of 1 to [`super::MAX_WIDTH`] bits.
#[derive(Clone, Debug, PartialEq)]
pub enum Passing {
    /// Port `x`.
    Value { fields: Vec<u32> },
    /// Ports `x_i` and `x_o`.
    InOut { fields: Vec<u32> },
    /// The two ports of the caller's RAM. An array with no bits is a `Value` with no fields.
    Ram { mem: Mem, writable: bool },
    /// AXI4-Stream; the memory's kind gives the direction.
    Stream { mem: Mem },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    /// The Rust name, without `r#`.
    pub name: String,
    pub passing: Passing,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    /// The Rust name of the function, or the option `name`.
    pub name: String,
    pub calls: Calls,
    pub arguments: Vec<Argument>,
    /// The fields of `ap_return`.
    pub result: Vec<u32>,
}

impl Interface {
    /// The widths of all incoming fields, in the order of the arguments.
    pub fn argument_fields(&self) -> Vec<u32> {
        let mut all = Vec::new();
        for argument in &self.arguments {
            if let Passing::Value { fields } | Passing::InOut { fields } = &argument.passing {
                all.extend(fields);
            }
        }
        all
    }

    /// The widths of all outgoing fields: those of the result, then those of each `InOut`.
    pub fn result_fields(&self) -> Vec<u32> {
        let mut all = self.result.clone();
        for argument in &self.arguments {
            if let Passing::InOut { fields } = &argument.passing {
                all.extend(fields);
            }
        }
        all
    }
}
