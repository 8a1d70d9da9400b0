//! Random arguments for the generated test.

use crate::design::{Argument, Passing};
use crate::layout::{Layout, Record, extend};
use crate::value::Value;
use fastrand::Rng;

/// The largest magnitudes that count as small; a call takes one of them.
const SMALL: [u128; 8] = [1, 3, 3, 7, 7, 15, 40, 100];

#[derive(Clone, Copy)]
enum Kind {
    Zero,
    Small,
    Extreme,
    Repeat,
    Full,
    /// Of a random bit length.
    Scaled,
}

const KINDS: [Kind; 6] = [
    Kind::Zero,
    Kind::Small,
    Kind::Extreme,
    Kind::Repeat,
    Kind::Full,
    Kind::Scaled,
];

struct Source<'a> {
    rng: &'a mut Rng,
    kinds: &'static [Kind],
    small: u128,
    negatives: bool,
    /// The first numbers of this call, for later ones to repeat.
    earlier: Vec<u128>,
}

/// The arguments of the `index`th call. Every fourth, from the first, has small values only.
///
/// Some calls keep the RAMs of the `previous` one, since only such calls can overlap.
pub(super) fn draw(
    arguments: &[Argument],
    index: usize,
    previous: Option<&Value>,
    rng: &mut Rng,
) -> Value {
    let previous = previous.filter(|_| index % 4 == 2);
    let mut source = Source {
        small: SMALL[rng.usize(..SMALL.len())],
        negatives: rng.bool(),
        kinds: &[Kind::Small],
        earlier: Vec::new(),
        rng,
    };
    let values = arguments.iter().enumerate().map(|(position, argument)| {
        if let (Some(previous), Passing::Ram) = (previous, argument.passing) {
            return previous.at(position).clone();
        }
        if !index.is_multiple_of(4) {
            source.kinds = match source.rng.u8(..8) {
                0 => &[Kind::Small],
                1 | 2 => &[Kind::Full],
                3 => &[Kind::Repeat],
                _ => &KINDS,
            };
        }
        source.argument(argument)
    });
    Value::List(values.collect())
}

impl Source<'_> {
    fn argument(&mut self, argument: &Argument) -> Value {
        let beats = match argument.passing {
            Passing::Output => 0,
            Passing::Input => {
                let longest = [2, 8, 40, 300][self.rng.usize(..4)];
                self.rng.usize(1..=longest)
            }
            _ => return self.value(&argument.layout),
        };
        self.list(&argument.layout, beats)
    }

    fn list(&mut self, item: &Layout, length: usize) -> Value {
        Value::List((0..length).map(|_| self.value(item)).collect())
    }

    fn record(&mut self, record: &Record) -> Vec<Value> {
        record.layouts().map(|field| self.value(field)).collect()
    }

    fn value(&mut self, layout: &Layout) -> Value {
        match *layout {
            Layout::Int { bits, signed } => Value::Int(self.number(bits, signed)),
            Layout::Bool => Value::Int(self.rng.bool().into()),
            Layout::Char => {
                let bits = if self.rng.bool() { 7 } else { 21 };
                let c = char::from_u32(self.number(bits, false) as u32);
                Value::Int(c.unwrap_or(char::MAX).into())
            }
            Layout::Array(item, length) => self.list(item, length),
            Layout::Record(ref record) => Value::List(self.record(record)),
            Layout::Enum(variants) => {
                let possible = (0..variants.len()).filter(|&tag| is_inhabited(&variants[tag]));
                let tag = self.rng.choice(possible.collect::<Vec<_>>());
                let tag = tag.expect("no call can be made: an argument's type has no values");
                Value::Variant(tag, self.record(&variants[tag]))
            }
        }
    }

    fn number(&mut self, bits: u32, signed: bool) -> u128 {
        let rng = &mut *self.rng;
        let top = 1u128 << bits.saturating_sub(1);
        let number = match self.kinds[rng.usize(..self.kinds.len())] {
            Kind::Zero => 0,
            Kind::Repeat if !self.earlier.is_empty() && rng.u8(..8) > 0 => {
                self.earlier[rng.usize(..self.earlier.len())]
            }
            Kind::Small | Kind::Repeat => {
                let magnitude = rng.u128(..=self.small);
                let negative = signed && self.negatives && rng.bool();
                if negative { !magnitude } else { magnitude }
            }
            Kind::Extreme => {
                let power = 1 << rng.u32(..bits.max(1));
                [!0, !1, top, top - 1, top + 1, power, power - 1][rng.usize(..7)]
            }
            Kind::Full => rng.u128(..),
            Kind::Scaled => extend(rng.u128(..), rng.u32(..=bits), signed),
        };
        if self.earlier.len() < 4 {
            self.earlier.push(number);
        }
        extend(number, bits, signed)
    }
}

/// Whether any value has these fields; `Err(Infallible)` has none.
fn is_inhabited(record: &Record) -> bool {
    fn has_values(layout: &Layout) -> bool {
        match layout {
            Layout::Array(item, length) => *length == 0 || has_values(item),
            Layout::Record(record) => is_inhabited(record),
            Layout::Enum(variants) => variants.iter().any(is_inhabited),
            _ => true,
        }
    }
    record.layouts().all(has_values)
}
