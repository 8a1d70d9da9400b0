//! The option `axi_lite`: a register map, and a wrapper module that serves it.
//!
//! The wrapper is tested, not proved. It follows from the port list alone.

mod wrapper;

pub use wrapper::wrapper;

use crate::diagnostic::Diagnostic;
use crate::ir::{Function, Passing, Role, ports};
use std::fmt;

/// The first address after the control and interrupt registers.
const FIRST_ARGUMENT: u64 = 0x10;

/// A port or RAM of the kernel, as a processor sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// That of the port, or of the RAM argument.
    pub name: String,
    pub offset: u64,
    /// Of the port, or of one word.
    pub bits: u32,
    /// The length of a RAM.
    pub words: Option<u64>,
    /// That of the port, or of the RAM's first address port.
    pub role: Role,
}

/// Where everything is, in the order of addresses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegisterMap {
    pub regions: Vec<Region>,
    pub address_width: u32,
}

impl Region {
    /// The bytes from one word of a RAM to the next.
    pub fn stride(&self) -> u64 {
        u64::from(self.bits.div_ceil(8)).next_power_of_two()
    }

    /// A register is followed by a reserved word, and a RAM fills a power of two.
    fn bytes(&self) -> u64 {
        match self.words {
            Some(words) => (words.max(2) * self.stride()).next_power_of_two().max(4),
            None => u64::from(self.bits.div_ceil(32) + 1) * 4,
        }
    }
}

impl RegisterMap {
    /// Arguments, then the result, then `ap_panic`, then RAMs.
    pub fn new(function: &Function) -> Result<Self, Diagnostic> {
        let mut regions = Vec::new();
        for port in ports(function) {
            let (name, bits, words) = match port.role {
                Role::In(_) | Role::Out(_) | Role::Return | Role::Panic => {
                    (port.name, port.width, None)
                }
                Role::Address(mem, 0) => {
                    let mut arguments = function.interface.arguments.iter();
                    let owner = arguments
                        .find(|it| matches!(it.passing, Passing::Ram { mem: m, .. } if m == mem));
                    let name = owner.map_or(port.name, |argument| argument.name.clone());
                    let memory = &function.memories[mem];
                    (name, memory.word_width(), Some(memory.words))
                }
                _ => continue,
            };
            regions.push(Region {
                name,
                offset: 0,
                bits,
                words,
                role: port.role,
            });
        }
        regions.sort_by_key(|it| {
            (
                it.words.is_some(),
                matches!(it.role, Role::Return | Role::Panic),
            )
        });
        let mut end = FIRST_ARGUMENT;
        for region in &mut regions {
            region.offset = region
                .words
                .map_or(end, |_| end.next_multiple_of(region.bytes()));
            end = region.offset + region.bytes();
        }
        if end > 1 << 32 {
            return Err(Diagnostic::new(
                function.pos,
                format!("the arguments need {end} bytes of addresses, and `axi_lite` has 32 bits"),
                "make the arrays smaller, or remove `axi_lite`",
            ));
        }
        Ok(Self {
            regions,
            address_width: end.next_power_of_two().ilog2(),
        })
    }
}

/// One line for each address.
impl fmt::Display for RegisterMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fixed = [
            "control: 0 start, 1 done, 2 idle, 3 ready, 7 auto-restart, 9 interrupt",
            "global interrupt enable: bit 0",
            "interrupt enable: 0 done, 1 ready",
            "interrupt status: 0 done, 1 ready; writing 1 toggles",
        ];
        for (index, text) in fixed.iter().enumerate() {
            writeln!(f, "{:#06x}  {text}", 4 * index)?;
        }
        for region in &self.regions {
            let Region {
                offset, name, bits, ..
            } = region;
            write!(f, "{offset:#06x}  {name}: ")?;
            match (region.words, region.role) {
                (Some(words), _) => {
                    let stride = region.stride();
                    writeln!(f, "{words} words of {bits} bits, {stride} bytes apart")?;
                }
                (None, Role::In(_)) => writeln!(f, "{bits} bits")?,
                (None, _) => writeln!(f, "{bits} bits, read only")?,
            }
        }
        Ok(())
    }
}
