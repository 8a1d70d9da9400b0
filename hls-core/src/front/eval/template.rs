//! Templates: one value that stands for the values of several paths.
//!
//! A template is open wherever the paths differ. Each path gives an argument for every opening,
//! and the openings are then filled with block parameters or multiplexers.

use std::rc::Rc;

use super::value::{Array, Enum, Place, Pointer, SELECTOR_WIDTH, Step};
use super::{Cause, Evaluator, Res, Stop, Val, Wire};

/// `None` where any value will do.
pub type Arguments = Vec<Option<Wire>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Widen {
    Exactly,
    /// An array that differs anywhere is opened everywhere, so that a loop settles sooner.
    Eagerly,
    /// The other value is a template from an abandoned attempt; only its openings count.
    Like,
}

fn open(wire: Wire) -> Wire {
    Wire::Open(wire.width())
}

/// A path that lacks a value can't have computed its wires.
fn blur(wire: Wire) -> Wire {
    match wire {
        Wire::Const(..) => wire,
        _ => open(wire),
    }
}

fn widen_wire(mine: Wire, other: Wire, how: Widen) -> Wire {
    match (how, other) {
        (Widen::Like, Wire::Const(..) | Wire::Run(..)) => mine,
        _ if mine == other => mine,
        _ => open(mine),
    }
}

fn map_place(place: &Place, map: &mut dyn FnMut(Wire) -> Wire) -> Place {
    Place {
        root: place.root.clone(),
        path: place.path.iter().map(|step| step.map(&mut *map)).collect(),
    }
}

/// Replaces every wire, in the order in which [`Evaluator::conform`] meets them.
pub fn map_wires(value: &Val, map: &mut dyn FnMut(Wire) -> Wire) -> Val {
    match value {
        Val::Bits(wire) => Val::Bits(map(*wire)),
        Val::Record(fields) => Val::record(fields.iter().map(|v| map_wires(v, map)).collect()),
        Val::Array(array) => {
            let items = array.items.iter().map(|item| map_wires(item, map));
            Val::array(&array.element, items.collect())
        }
        Val::Enum(value) => {
            let tag = map(value.tag);
            let variants = value.variants.iter();
            let variants = variants.map(|(i, v)| (*i, map_wires(v, map))).collect();
            Val::Enum(Rc::new(Enum { tag, variants }))
        }
        Val::Ref(pointer) => Val::reference(Pointer {
            which: map(pointer.which),
            len: pointer.len.map(&mut *map),
            places: pointer.places.iter().map(|p| map_place(p, map)).collect(),
        }),
        other => other.clone(),
    }
}

/// Fills each opening with what `next` gives for its width.
pub fn fill(template: &Val, next: &mut dyn FnMut(u32) -> Wire) -> Val {
    map_wires(template, &mut |wire| match wire {
        Wire::Open(width) => next(width),
        other => other,
    })
}

fn widen_pointer(mine: &Pointer, other: &Pointer, how: Widen) -> Pointer {
    let mut places = Vec::new();
    for place in &mine.places {
        places.push(match other.places.iter().find(|p| p.is_like(place)) {
            Some(like) => {
                let mut wires = like.path.iter().filter_map(|step| step.wire());
                map_place(place, &mut |w| {
                    widen_wire(w, wires.next().unwrap_or(w), how)
                })
            }
            None if how == Widen::Like => place.clone(),
            None => map_place(place, &mut blur),
        });
    }
    for place in other.places.iter().filter(|_| how != Widen::Like) {
        if !mine.places.iter().any(|p| p.is_like(place)) {
            places.push(map_place(place, &mut blur));
        }
    }
    let len = mine.len.zip(other.len);
    Pointer {
        which: match places.len() {
            1 => Wire::Const(0, SELECTOR_WIDTH),
            _ => Wire::Open(SELECTOR_WIDTH),
        },
        places,
        len: len.map(|(a, b)| widen_wire(a, b, how)).or(mine.len),
    }
}

impl Evaluator<'_> {
    /// A template for all that `mine` stands for, and for `other`.
    pub(super) fn widen(&mut self, mine: &Val, other: &Val, how: Widen) -> Res<Val> {
        self.steps += 1;
        Ok(match (mine, other) {
            (Val::Bits(a), Val::Bits(b)) => Val::Bits(widen_wire(*a, *b, how)),
            _ if mine == other => mine.clone(),
            (Val::Record(a), Val::Record(b)) => Val::record(self.widen_all(a, b, how)?),
            (Val::Array(a), Val::Array(b)) => self.widen_array(a, b, how)?,
            (Val::Enum(a), Val::Enum(b)) => self.widen_enum(a, b, how)?,
            (Val::Ref(a), Val::Ref(b)) => Val::reference(widen_pointer(a, b, how)),
            (Val::Stored(_), _) => mine.clone(),
            (Val::Array(array), Val::Stored(like))
                if how == Widen::Like && like.ty == array.ty() =>
            {
                self.new_array_like(like)?
            }
            _ if how == Widen::Like => mine.clone(),
            (Val::Array(_), Val::Stored(_)) => other.clone(),
            (Val::Undefined, one) | (one, Val::Undefined) => map_wires(one, &mut blur),
            _ => Val::Varying,
        })
    }

    fn widen_all(&mut self, mine: &[Val], other: &[Val], how: Widen) -> Res<Vec<Val>> {
        let others = other.iter().chain(std::iter::repeat(&Val::Undefined));
        let pairs = mine.iter().zip(others);
        pairs.map(|(a, b)| self.widen(a, b, how)).collect()
    }

    fn widen_array(&mut self, mine: &Array, other: &Array, how: Widen) -> Res<Val> {
        let items = self.widen_all(&mine.items, &other.items, how)?;
        let eager = how == Widen::Eagerly && items != mine.items;
        let array = Val::array(&mine.element, items);
        Ok(if eager {
            map_wires(&array, &mut open)
        } else {
            array
        })
    }

    fn widen_enum(&mut self, mine: &Enum, other: &Enum, how: Widen) -> Res<Val> {
        let mut variants = Vec::new();
        for (index, fields) in &mine.variants {
            let others = other.fields(*index).unwrap_or(&Val::Undefined);
            variants.push((*index, self.widen(fields, others, how)?));
        }
        for (index, fields) in &other.variants {
            if how != Widen::Like && mine.fields(*index).is_none() {
                variants.push((*index, map_wires(fields, &mut blur)));
            }
        }
        variants.sort_by_key(|(index, _)| *index);
        let tag = widen_wire(mine.tag, other.tag, how);
        Ok(Val::Enum(Rc::new(Enum { tag, variants })))
    }

    /// Adds what `value` has for each opening, and moves its arrays to the template's memories.
    pub(super) fn conform(&mut self, template: &Val, value: &Val, args: &mut Arguments) -> Res<()> {
        match (template, value) {
            (Val::Bits(Wire::Open(_)), Val::Bits(wire)) => args.push(Some(*wire)),
            (Val::Bits(wire), _) => give(*wire, None, args),
            (Val::Record(fields), _) => self.conform_all(fields, value, args)?,
            (Val::Array(array), _) => self.conform_all(&array.items, value, args)?,
            (Val::Enum(template), _) => {
                let value = match value {
                    Val::Enum(value) => Some(value),
                    _ => None,
                };
                give(template.tag, value.map(|value| value.tag), args);
                for (index, fields) in &template.variants {
                    let given = value.and_then(|value| value.fields(*index));
                    self.conform(fields, given.unwrap_or(&Val::Undefined), args)?;
                }
            }
            (Val::Ref(template), Val::Ref(value)) => self.conform_pointer(template, value, args),
            (Val::Ref(_), _) => {
                fill(template, &mut |width| {
                    args.push(None);
                    Wire::Open(width)
                });
            }
            (Val::Stored(layout), _) if template != value => {
                // The move is owed to the array, not to the code that showed the need for it.
                let first = layout.memories().first().copied();
                let own = first.map(|mem| self.build.function.memories[mem].pos);
                let outer = self.build.pos;
                self.build.pos = own.unwrap_or(outer);
                self.initialise(layout, value)?;
                self.build.pos = outer;
            }
            _ => {}
        }
        Ok(())
    }

    fn conform_all(&mut self, parts: &[Val], value: &Val, args: &mut Arguments) -> Res<()> {
        for (index, part) in parts.iter().enumerate() {
            self.conform(part, value.part(index), args)?;
        }
        Ok(())
    }

    fn conform_pointer(&mut self, template: &Pointer, value: &Pointer, args: &mut Arguments) {
        let mut which = None;
        for (own, place) in value.places.iter().enumerate() {
            let position = template.places.iter().position(|p| p.is_like(place));
            let position = Wire::new(position.unwrap_or(0) as u128, SELECTOR_WIDTH);
            let chosen = self.is(value.which, own);
            which = Some(which.map_or(position, |rest| self.build.mux(chosen, position, rest)));
        }
        give(template.which, which, args);
        if let Some(len) = template.len {
            give(len, value.len, args);
        }
        for place in &template.places {
            let like = value.places.iter().find(|p| p.is_like(place));
            for (index, step) in place.path.iter().enumerate() {
                if let Step::Index(wire) | Step::From(wire) = step {
                    give(*wire, like.and_then(|like| like.path[index].wire()), args);
                }
            }
        }
    }

    /// Makes one place of those that have become alike, as an element of a row and one of the
    /// flattened whole do.
    pub(super) fn fuse(&mut self, mut pointer: Pointer) -> Pointer {
        let mut places = pointer.places.iter().enumerate();
        if !places.any(|(at, it)| pointer.places[..at].iter().any(|p| p.is_like(it))) {
            return pointer;
        }
        let mut fused = Pointer {
            places: Vec::new(),
            which: Wire::Const(0, SELECTOR_WIDTH),
            len: pointer.len,
        };
        for (own, place) in pointer.places.drain(..).enumerate() {
            let chosen = self.is(pointer.which, own);
            let like = fused.places.iter().position(|it| it.is_like(&place));
            let position = Wire::new(like.unwrap_or(fused.places.len()) as u128, SELECTOR_WIDTH);
            fused.which = self.build.mux(chosen, position, fused.which);
            let Some(like) = like else {
                fused.places.push(place);
                continue;
            };
            for (step, own) in fused.places[like].path.iter_mut().zip(place.path) {
                *step = step.map(|wire| self.build.mux(chosen, own.wire().unwrap_or(wire), wire));
            }
        }
        fused
    }

    /// `if condition { a } else { b }`, with no branch.
    pub(super) fn select(&mut self, condition: Wire, a: &Val, b: &Val) -> Res<Val> {
        if let (Val::Bits(a), Val::Bits(b)) = (a, b) {
            return Ok(Val::Bits(self.build.mux(condition, *a, *b)));
        }
        if a == b {
            return Ok(a.clone());
        }
        if a.holds_memory() || b.holds_memory() {
            return Err(self.unselectable());
        }
        let template = self.widen(a, b, Widen::Exactly)?;
        let (mut first, mut second) = (Vec::new(), Vec::new());
        self.conform(&template, a, &mut first)?;
        self.conform(&template, b, &mut second)?;
        let mut pairs = first.into_iter().zip(second);
        Ok(fill(&template, &mut |width| {
            self.either(condition, pairs.next().unwrap_or_default(), width)
        }))
    }

    pub(super) fn unselectable(&self) -> Stop {
        self.stop(
            Cause::NotKnown,
            "this array holds references or floats, so it can't be in a RAM, and its large \
             elements can't be chosen at run time",
            "keep the large arrays apart from the references and floats",
        )
    }

    pub(super) fn either(
        &mut self,
        condition: Wire,
        pair: (Option<Wire>, Option<Wire>),
        width: u32,
    ) -> Wire {
        match pair {
            (Some(a), Some(b)) => self.build.mux(condition, a, b),
            (a, b) => a.or(b).unwrap_or(Wire::Const(0, width)),
        }
    }
}

fn give(template: Wire, wire: Option<Wire>, args: &mut Arguments) {
    if let Wire::Open(_) = template {
        args.push(wire);
    }
}
