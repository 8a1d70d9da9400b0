//! The values that the evaluator computes with: Rust's, with wires at the leaves.

use std::rc::Rc;

use super::memory::Layout;
use super::{Ty, Wire};
use crate::ir::bits_for;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Val {
    /// Not initialised, so any value will do.
    Undefined,
    Unit,
    /// An integer, `bool` or `char`.
    Bits(Wire),
    /// The bits of an `f64`, which holds an `f32` exactly.
    Float(u64),
    /// A float that differs at run time, or a reference to a slot that is gone. To use it is an error.
    Varying,
    /// A tuple, struct or closure.
    Record(Rc<Vec<Val>>),
    /// An enum, or a pointer to one of several functions.
    Enum(Rc<Enum>),
    Array(Rc<Array>),
    /// An array in memories that no other value holds.
    Stored(Rc<Layout>),
    Ref(Rc<Pointer>),
    /// A stream or the body of a `for`, by its position in the evaluator's list.
    Handle(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enum {
    pub tag: Wire,
    /// The variants that it may be, in order, each with a record of its fields.
    pub variants: Vec<(usize, Val)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    pub element: Ty,
    pub items: Vec<Val>,
}

/// The width of [`Pointer::which`], and of the tag of a function pointer.
pub const SELECTOR_WIDTH: u32 = 16;

/// One of several places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pointer {
    /// No two are [alike](Place::is_like): templates tell them apart by that.
    pub places: Vec<Place>,
    /// A position in `places`.
    pub which: Wire,
    /// Of a slice.
    pub len: Option<Wire>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub root: Root,
    pub path: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Root {
    Slot(usize),
    /// Known at compile time, never written, and never out of scope.
    Const(Rc<Val>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Field(usize),
    Variant(usize),
    Index(Wire),
    /// The elements from this one on. This and the following are *views*, which only end a path.
    From(Wire),
    /// Rows of this length, seen end to end.
    Flat(u64),
    /// Elements, seen as rows of this length.
    Rows(u64),
    /// A value, seen as the only element of an array.
    Alone,
}

impl Step {
    pub fn wire(self) -> Option<Wire> {
        match self {
            Self::Index(wire) | Self::From(wire) => Some(wire),
            _ => None,
        }
    }

    pub fn reshapes(self) -> bool {
        matches!(self, Self::Flat(_) | Self::Rows(_) | Self::Alone)
    }

    pub fn map(self, map: impl FnOnce(Wire) -> Wire) -> Self {
        match self {
            Self::Index(wire) => Self::Index(map(wire)),
            Self::From(wire) => Self::From(map(wire)),
            other => other,
        }
    }
}

impl Place {
    pub fn is_view(&self) -> bool {
        let is_view = |&step: &Step| matches!(step, Step::From(_)) || step.reshapes();
        self.path.last().is_some_and(is_view)
    }

    /// Whether the two differ in no more than their indices.
    pub fn is_like(&self, other: &Self) -> bool {
        let shape = |step: &Step| step.map(|_| Wire::FALSE);
        let (mine, others) = (self.path.iter().map(shape), other.path.iter().map(shape));
        self.root == other.root && mine.eq(others)
    }
}

impl Pointer {
    pub fn to(root: Root) -> Self {
        let path = Vec::new();
        Self {
            places: vec![Place { root, path }],
            which: Wire::Const(0, SELECTOR_WIDTH),
            len: None,
        }
    }

    pub fn then(mut self, step: Step) -> Self {
        for place in &mut self.places {
            place.path.push(step);
        }
        self
    }
}

impl Array {
    pub fn ty(&self) -> Ty {
        Ty::array(self.element.clone(), self.items.len() as u64)
    }
}

impl Enum {
    pub fn fields(&self, variant: usize) -> Option<&Val> {
        let found = self.variants.iter().find(|(index, _)| *index == variant);
        found.map(|(_, fields)| fields)
    }
}

pub fn tag_width(variants: usize) -> u32 {
    bits_for(variants.saturating_sub(1) as u128)
}

impl Val {
    pub fn bool(value: bool) -> Self {
        Self::Bits(Wire::bool(value))
    }

    pub fn usize(value: u64) -> Self {
        Self::Bits(Wire::usize(value))
    }

    pub fn float(value: f64) -> Self {
        Self::Float(value.to_bits())
    }

    pub fn record(fields: Vec<Val>) -> Self {
        match fields.is_empty() {
            true => Self::Unit,
            false => Self::Record(Rc::new(fields)),
        }
    }

    pub fn variant(index: usize, width: u32, fields: Val) -> Self {
        Self::Enum(Rc::new(Enum {
            tag: Wire::Const(index as u128, width),
            variants: vec![(index, fields)],
        }))
    }

    pub fn array(element: &Ty, items: Vec<Val>) -> Self {
        let element = element.clone();
        Self::Array(Rc::new(Array { element, items }))
    }

    pub fn reference(pointer: Pointer) -> Self {
        Self::Ref(Rc::new(pointer))
    }

    /// A field of a record or of the only variant, or an item of an array.
    pub fn part(&self, index: usize) -> &Val {
        let part = match self {
            Self::Record(fields) => fields.get(index),
            Self::Array(array) => array.items.get(index),
            Self::Enum(only) => only.fields(0).map(|fields| fields.part(index)),
            _ => None,
        };
        part.unwrap_or(&Self::Undefined)
    }

    /// Whether `test` holds of this value or of any that it is made of.
    pub fn any(&self, test: &mut impl FnMut(&Val) -> bool) -> bool {
        test(self)
            || match self {
                Self::Record(fields) => fields.iter().any(|field| field.any(test)),
                Self::Array(array) => array.items.iter().any(|item| item.any(test)),
                Self::Enum(value) => value.variants.iter().any(|(_, fields)| fields.any(test)),
                _ => false,
            }
    }

    /// Whether all of it is known at compile time, and refers to no variable.
    pub fn is_static(&self) -> bool {
        let known = |wire: Wire| wire.known().is_some();
        let fixed = |place: &Place| {
            let mut wires = place.path.iter().filter_map(|step| step.wire());
            matches!(place.root, Root::Const(_)) && wires.all(known)
        };
        !self.any(&mut |part| match part {
            Self::Bits(wire) => !known(*wire),
            Self::Enum(value) => !known(value.tag),
            Self::Ref(to) => {
                !(known(to.which) && to.len.is_none_or(known) && to.places.iter().all(fixed))
            }
            Self::Varying | Self::Stored(_) | Self::Handle(_) => true,
            _ => false,
        })
    }

    /// Whether a reference in it may lead to the slot `first` or a later one.
    pub fn refers_from(&self, first: usize) -> bool {
        let is_late = |place: &Place| matches!(place.root, Root::Slot(slot) if slot >= first);
        self.any_but_scalars(&|part| matches!(part, Self::Ref(to) if to.places.iter().any(is_late)))
    }

    /// The value with each such reference made unusable.
    pub fn without_references_from(mut self, first: usize) -> Self {
        if matches!(self, Self::Ref(_)) && self.refers_from(first) {
            return Self::Varying;
        }
        for part in self.parts_mut() {
            *part = part.clone().without_references_from(first);
        }
        self
    }

    /// The values that it is directly made of.
    pub fn parts_mut(&mut self) -> Vec<&mut Val> {
        match self {
            Self::Record(fields) => Rc::make_mut(fields).iter_mut().collect(),
            Self::Array(array) => Rc::make_mut(array).items.iter_mut().collect(),
            Self::Enum(value) => {
                let variants = Rc::make_mut(value).variants.iter_mut();
                variants.map(|(_, fields)| fields).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn holds_memory(&self) -> bool {
        self.any_but_scalars(&|part| matches!(part, Self::Stored(_)))
    }

    /// Whether `test` holds of a part that has no parts. Arrays of scalars are passed over.
    fn any_but_scalars(&self, test: &impl Fn(&Val) -> bool) -> bool {
        let any = |parts: &[Val]| parts.iter().any(|part| part.any_but_scalars(test));
        match self {
            Self::Bits(_) => false,
            Self::Record(fields) => any(fields),
            Self::Array(array) => !array.element.is_scalar() && any(&array.items),
            Self::Enum(value) => value
                .variants
                .iter()
                .any(|(_, it)| it.any_but_scalars(test)),
            _ => test(self),
        }
    }
}
