//! Values of any signature type, as trees. Generated code converts the user's types to and from
//! them, which is why those types need no derives.

use crate::stream::{Input, Output};

/// A value without its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// Sign-extended if its type is signed.
    Int(u128),
    /// The members of a tuple, struct or array, or the beats of a stream. A beat that was sent is
    /// a list of its data and its `TLAST`.
    List(Vec<Value>),
    /// The position of an enum's variant, and its fields.
    Variant(usize, Vec<Value>),
}

impl Value {
    pub fn list<const N: usize>(members: [Value; N]) -> Self {
        Self::List(members.into())
    }

    pub fn variant<const N: usize>(tag: usize, fields: [Value; N]) -> Self {
        Self::Variant(tag, fields.into())
    }

    pub fn array<T>(items: &[T], convert: fn(&T) -> Value) -> Self {
        Self::List(items.iter().map(convert).collect())
    }

    pub fn input<T>(input: &Input<T>, convert: fn(&T) -> Value) -> Self {
        Self::List(input.beats.iter().map(convert).collect())
    }

    pub fn output<T>(output: &Output<T>, convert: fn(&T) -> Value) -> Self {
        let beat =
            |(data, last): &(T, bool)| Self::list([convert(data), Self::Int((*last).into())]);
        Self::List(output.beats().iter().map(beat).collect())
    }

    pub fn int(&self) -> u128 {
        match self {
            Self::Int(bits) => *bits,
            Self::Variant(tag, _) => *tag as u128,
            Self::List(_) => unreachable!("a list is not a number"),
        }
    }

    pub fn char(&self) -> char {
        char::from_u32(self.int() as u32).expect("the hardware gave an invalid `char`")
    }

    pub fn invalid_tag(&self) -> ! {
        panic!("the hardware gave {} for an enum's tag", self.int())
    }

    pub fn members(&self) -> &[Value] {
        match self {
            Self::Int(_) => &[],
            Self::List(members) | Self::Variant(_, members) => members,
        }
    }

    pub fn at(&self, index: usize) -> &Value {
        &self.members()[index]
    }

    pub fn to_array<T, const N: usize>(&self, convert: fn(&Value) -> T) -> [T; N] {
        let members = self.members();
        core::array::from_fn(|index| convert(&members[index]))
    }

    /// Like [`Self::to_array`], with no copy on the stack.
    pub fn update_array<T>(&self, items: &mut [T], update: fn(&Value, &mut T)) {
        for (member, item) in self.members().iter().zip(items) {
            update(member, item);
        }
    }

    pub fn to_input<T>(&self, convert: fn(&Value) -> T) -> Input<T> {
        self.members().iter().map(convert).collect()
    }

    /// Sends these beats.
    pub fn update_output<T>(&self, output: &mut Output<T>, convert: fn(&Value) -> T) {
        for beat in self.members() {
            output.send(convert(beat.at(0)), beat.at(1).int() == 1);
        }
    }
}
