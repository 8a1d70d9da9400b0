//! How values are packed into ports and RAM words, and how they are shown.

use crate::value::Value;
use std::fmt;

/// A type, as far as its bits and its looks go.
#[derive(Debug)]
pub enum Layout {
    Int {
        bits: u32,
        signed: bool,
    },
    Bool,
    Char,
    Array(&'static Layout, usize),
    /// A tuple or struct.
    Record(Record),
    Enum(&'static [Record]),
}

/// A tuple, struct or variant. Tuples have no name, and numbered fields have none either.
#[derive(Debug)]
pub struct Record(pub &'static str, pub &'static [(&'static str, Layout)]);

impl Record {
    pub(crate) fn layouts(&self) -> impl Iterator<Item = &'static Layout> + use<> {
        self.1.iter().map(|(_, layout)| layout)
    }

    fn width(&self) -> usize {
        self.layouts().map(Layout::width).sum()
    }

    fn pack(&self, fields: &[Value], bits: &mut Bits, padding: &mut dyn FnMut() -> u128) {
        for (layout, field) in self.layouts().zip(fields) {
            layout.pack(field, bits, padding);
        }
    }

    fn unpack(&self, bits: &mut Bits) -> Vec<Value> {
        self.layouts().map(|layout| layout.unpack(bits)).collect()
    }

    fn show(&self, fields: &[Value], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.1.iter().zip(fields);
        if self.1.first().is_some_and(|(name, _)| !name.is_empty()) {
            let mut out = f.debug_struct(self.0);
            for ((name, layout), field) in pairs {
                out.field(name, &Shown(layout, field));
            }
            return out.finish();
        }
        if self.0.is_empty() && fields.is_empty() {
            return f.write_str("()");
        }
        let mut out = f.debug_tuple(self.0);
        for ((_, layout), field) in pairs {
            out.field(&Shown(layout, field));
        }
        out.finish()
    }
}

impl Layout {
    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Int { bits, .. } => *bits as usize,
            Self::Bool => 1,
            Self::Char => 32,
            Self::Array(item, length) => item.width() * length,
            Self::Record(record) => record.width(),
            Self::Enum(variants) => tag_width(variants) as usize + payload_width(variants),
        }
    }

    /// Appends `value`. The unused payload bits of enums come from `padding`.
    pub(crate) fn pack(&self, value: &Value, bits: &mut Bits, padding: &mut dyn FnMut() -> u128) {
        match self {
            Self::Int { .. } | Self::Bool | Self::Char => {
                bits.put(value.int(), self.width() as u32)
            }
            Self::Array(item, _) => {
                for member in value.members() {
                    item.pack(member, bits, padding);
                }
            }
            Self::Record(record) => record.pack(value.members(), bits, padding),
            Self::Enum(variants) => {
                bits.put(value.int(), tag_width(variants));
                let end = bits.length + payload_width(variants);
                variants[value.int() as usize].pack(value.members(), bits, padding);
                while bits.length < end {
                    bits.put(padding(), (end - bits.length).min(128) as u32);
                }
            }
        }
    }

    pub(crate) fn unpack(&self, bits: &mut Bits) -> Value {
        match self {
            &Self::Int { bits: n, signed } => Value::Int(extend(bits.take(n), n, signed)),
            Self::Bool | Self::Char => Value::Int(bits.take(self.width() as u32)),
            Self::Array(item, length) => {
                Value::List((0..*length).map(|_| item.unpack(bits)).collect())
            }
            Self::Record(record) => Value::List(record.unpack(bits)),
            Self::Enum(variants) => {
                let tag = bits.take(tag_width(variants)) as usize;
                let end = bits.taken + payload_width(variants);
                let fields = variants.get(tag).map(|variant| variant.unpack(bits));
                bits.taken = end;
                Value::Variant(tag, fields.unwrap_or_default())
            }
        }
    }
}

fn tag_width(variants: &[Record]) -> u32 {
    variants.len().next_power_of_two().ilog2()
}

fn payload_width(variants: &[Record]) -> usize {
    variants.iter().map(Record::width).max().unwrap_or(0)
}

/// The low `width` bits of `bits`, extended with their sign or with zeros.
pub(crate) fn extend(bits: u128, width: u32, signed: bool) -> u128 {
    match (width, signed) {
        (0, _) => 0,
        (_, true) => ((bits << (128 - width)) as i128 >> (128 - width)) as u128,
        (_, false) => bits << (128 - width) >> (128 - width),
    }
}

/// A queue of bits, lowest first.
#[derive(Default)]
pub(crate) struct Bits {
    words: Vec<u128>,
    length: usize,
    taken: usize,
}

impl Bits {
    pub(crate) fn put(&mut self, bits: u128, width: u32) {
        let bits = extend(bits, width, false);
        let (word, used) = (self.length / 128, self.length as u32 % 128);
        self.words.resize(word + 2, 0);
        self.words[word] |= bits << used;
        self.words[word + 1] = bits.unbounded_shr(128 - used);
        self.length += width as usize;
    }

    pub(crate) fn take(&mut self, width: u32) -> u128 {
        if width == 0 {
            return 0;
        }
        let (word, used) = (self.taken / 128, self.taken as u32 % 128);
        self.taken += width as usize;
        let above = self.words.get(word + 1).unwrap_or(&0);
        let bits = self.words[word] >> used | above.unbounded_shl(128 - used);
        extend(bits, width, false)
    }

    /// Appends `fields`, whose widths repeat `widths`.
    pub(crate) fn from_fields(fields: &[u128], widths: &[u32]) -> Self {
        let mut bits = Self::default();
        for (&field, &width) in fields.iter().zip(widths.iter().cycle()) {
            bits.put(field, width);
        }
        bits
    }

    /// Cuts all the bits into fields whose widths repeat `widths`.
    pub(crate) fn into_fields(mut self, widths: &[u32]) -> Vec<u128> {
        let mut fields = Vec::new();
        for &width in widths.iter().cycle() {
            if self.taken == self.length {
                break;
            }
            fields.push(self.take(width));
        }
        fields
    }
}

/// A value, shown as Rust's `Debug` would.
pub(crate) struct Shown<'a>(pub &'a Layout, pub &'a Value);

impl fmt::Debug for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(layout, value) = *self;
        match layout {
            Layout::Int { signed: true, .. } => write!(f, "{}", value.int() as i128),
            Layout::Int { .. } => write!(f, "{}", value.int()),
            Layout::Bool => write!(f, "{}", value.int() == 1),
            Layout::Char => match char::from_u32(value.int() as u32) {
                Some(c) => write!(f, "{c:?}"),
                None => write!(f, "<invalid char {:#x}>", value.int()),
            },
            Layout::Array(item, length) => match value.members() {
                [first, rest @ ..] if *length > 4 && rest.iter().all(|other| other == first) => {
                    write!(f, "[{:?}; {length}]", Shown(item, first))
                }
                members => {
                    let shown = members.iter().map(|member| Shown(item, member));
                    f.debug_list().entries(shown).finish()
                }
            },
            Layout::Record(record) => record.show(value.members(), f),
            Layout::Enum(variants) => match variants.get(value.int() as usize) {
                Some(variant) => variant.show(value.members(), f),
                None => write!(f, "<invalid tag {}>", value.int()),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const I8: Layout = Layout::Int {
        bits: 8,
        signed: true,
    };
    const OPTION: Layout = Layout::Enum(&[Record("None", &[]), Record("Some", &[("", I8)])]);
    const PAIRS: Layout = Layout::Array(
        &Layout::Record(Record("", &[("", OPTION), ("", Layout::Bool)])),
        2,
    );

    #[test]
    fn first_members_and_tags_are_lowest() {
        let some = Value::variant(1, [Value::Int(-2i8 as u128)]);
        let value = Value::list([
            Value::list([some, Value::Int(0)]),
            Value::list([Value::variant(0, []), Value::Int(1)]),
        ]);
        let mut bits = Bits::default();
        PAIRS.pack(&value, &mut bits, &mut || 0x55);
        let fields = bits.into_fields(&[1, 8, 1]);
        assert_eq!(fields, [1, 0xFE, 0, 0, 0x55, 1]);
        let mut bits = Bits::from_fields(&fields, &[1, 8, 1]);
        assert_eq!(PAIRS.unpack(&mut bits), value);
        let shown = format!("{:?}", Shown(&PAIRS, &value));
        assert_eq!(shown, "[(Some(-2), false), (None, true)]");
    }

    #[test]
    fn fields_survive_any_alignment() {
        let mut rng = fastrand::Rng::with_seed(1);
        let widths: Vec<u32> = (0..500).map(|_| rng.u32(1..=128)).collect();
        let field = |&width| extend(rng.u128(..), width, false);
        let fields: Vec<u128> = widths.iter().map(field).collect();
        let bits = Bits::from_fields(&fields, &widths);
        assert_eq!(bits.into_fields(&widths), fields);
    }
}
