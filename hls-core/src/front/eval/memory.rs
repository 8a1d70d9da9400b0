//! Arrays in memories.
//!
//! A local array has a memory for each field of its elements; an argument has one for all.

use std::rc::Rc;

use super::pack::Form;
use super::value::Step;
use super::{Evaluator, Pos, Res, Ty, Val, Wire, limits};
use crate::ir::{Mem, Memory, MemoryKind};

/// An array of so many elements is moved one by one, with no loop.
const SMALL: u64 = 16;
/// A longer array of one value starts in a RAM.
const MOST_REPEATED: u64 = 1 << 16;

/// Where the parts of a value are, at one address.
#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    pub ty: Ty,
    pub kind: Kind,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Kind {
    /// Packed into the lanes of these memories.
    Word(Vec<Mem>),
    Record(Vec<Layout>),
    /// Item `i` is at `address * len + i`.
    Array(u64, Box<Layout>),
}

impl Layout {
    /// The rows of `ty`, down to elements that are each a word of `mem`.
    pub fn packed(ty: &Ty, mem: Mem) -> Self {
        let kind = match ty.as_array() {
            Some((element, len)) => Kind::Array(len, Box::new(Self::packed(element, mem))),
            None => Kind::Word(vec![mem]),
        };
        let ty = ty.clone();
        Self { ty, kind }
    }

    pub fn memories(&self) -> Vec<Mem> {
        match &self.kind {
            Kind::Word(memories) => memories.clone(),
            Kind::Record(fields) => fields.iter().flat_map(Self::memories).collect(),
            Kind::Array(_, element) => element.memories(),
        }
    }

    /// The number of innermost elements, and their layout.
    fn elements(&self) -> (u64, &Self) {
        let Kind::Array(len, element) = &self.kind else {
            return (1, self);
        };
        let (count, innermost) = element.elements();
        (len * count, innermost)
    }
}

/// Lists the innermost elements of an array, unless a row of it is in a memory.
fn flatten<'v>(layout: &Layout, value: &'v Val, elements: &mut Vec<&'v Val>) -> bool {
    match (&layout.kind, value) {
        (Kind::Array(..), Val::Stored(_)) => false,
        (Kind::Array(len, element), _) => {
            (0..*len as usize).all(|index| flatten(element, value.part(index), elements))
        }
        _ => {
            elements.push(value);
            true
        }
    }
}

/// The value that most of `values` are, if there is one.
fn majority<'v>(values: &[&'v Val]) -> Option<&'v Val> {
    let (mut best, mut lead) = (*values.first()?, 0);
    for &value in values {
        if lead == 0 {
            best = value;
        }
        lead += if value == best { 1 } else { -1 };
    }
    let count = values.iter().filter(|&&value| value == best).count();
    (2 * count > values.len()).then_some(best)
}

/// About how many separate stores it would take to move the arrays in `value` to RAMs.
pub fn stores(value: &Val) -> usize {
    let mut leaves = Vec::new();
    value.any(&mut |part| {
        leaves.extend(matches!(part, Val::Bits(_)).then(|| part.clone()));
        false
    });
    let leaves: Vec<&Val> = leaves.iter().collect();
    let common = majority(&leaves);
    let lone = |leaf: &&&Val| common.map_or(!leaf.is_static(), |common| **leaf != common);
    leaves.iter().filter(lone).count()
}

/// The first of `values` and their common difference, if they are known integers that have one.
fn progression(values: &[&Val]) -> Option<(Wire, Wire)> {
    let [Val::Bits(first), Val::Bits(second), ..] = values else {
        return None;
    };
    let (start, width) = (first.known()?, first.width());
    let step = second.known()?.wrapping_sub(start);
    let term = |n: usize| Wire::new(start.wrapping_add(step.wrapping_mul(n as u128)), width);
    let regular = (values.iter().enumerate()).all(|(n, value)| **value == Val::Bits(term(n)));
    regular.then_some((*first, Wire::new(step, width)))
}

type NewMemory<'m, 'a> = &'m mut dyn FnMut(&mut Evaluator<'a>, u64, u32) -> Mem;

impl<'a> Evaluator<'a> {
    pub(super) fn is_small(&self, elements: u64) -> bool {
        elements <= SMALL || self.is_flat()
    }

    pub(super) fn new_memory(&mut self, kind: MemoryKind, words: u64, lanes: Vec<u32>) -> Mem {
        self.build.function.memories.push(Memory {
            name: "".into(),
            kind,
            words,
            lanes,
            partition: None,
            pos: self.build.pos,
        })
    }

    pub(super) fn name_memories(&mut self, layout: &Layout, name: &str, pos: Pos) {
        let memories = layout.memories();
        for (index, &mem) in memories.iter().enumerate() {
            let memory = &mut self.build.function.memories[mem];
            if memory.name.is_empty() {
                memory.pos = pos;
                memory.name = match memories.len() {
                    1 => name.into(),
                    _ => format!("{name}_{index}").into(),
                };
            }
        }
    }

    /// Lays out `words` values of type `ty`. `new` makes a memory of so many words and bits.
    pub(super) fn lay_out(&mut self, ty: &Ty, words: u64, new: NewMemory<'_, 'a>) -> Res<Layout> {
        let kind = match self.form(ty)? {
            Form::Array(_, 0) => Kind::Word(Vec::new()),
            Form::Array(element, len) => {
                let words = words.saturating_mul(len);
                if words > limits::LOCAL_WORDS {
                    return Err(self.too_long(words, limits::LOCAL_WORDS));
                }
                Kind::Array(len, Box::new(self.lay_out(&element, words, new)?))
            }
            Form::Record(fields) => {
                let fields = fields.iter().map(|field| self.lay_out(field, words, new));
                Kind::Record(fields.collect::<Res<_>>()?)
            }
            _ => {
                let widths = self.widths(ty)?;
                Kind::Word(widths.iter().map(|&bits| new(self, words, bits)).collect())
            }
        };
        let ty = ty.clone();
        Ok(Layout { ty, kind })
    }

    pub(super) fn new_layout(&mut self, ty: &Ty) -> Res<Rc<Layout>> {
        let layout = self.lay_out(ty, 1, &mut |this, words, bits| {
            this.new_memory(MemoryKind::Local, words, vec![bits])
        });
        layout.map(Rc::new)
    }

    /// An array in new memories, whose contents are garbage.
    pub(super) fn new_array(&mut self, ty: &Ty) -> Res<Val> {
        let layout = self.new_layout(ty)?;
        self.forget(&layout);
        Ok(Val::Stored(layout))
    }

    pub(super) fn new_array_like(&mut self, model: &Layout) -> Res<Val> {
        let layout = self.new_layout(&model.ty)?;
        for (new, old) in layout.memories().into_iter().zip(model.memories()) {
            let memories = &mut self.build.function.memories;
            let old = memories[old].clone();
            let new = &mut memories[new];
            (new.name, new.pos, new.partition) = (old.name, old.pos, old.partition);
        }
        Ok(Val::Stored(layout))
    }

    fn forget(&mut self, layout: &Layout) {
        for mem in layout.memories() {
            self.build.overwrite(mem, None);
        }
    }

    /// `[item; N]`, which is of type `ty`.
    pub(super) fn repeat(&mut self, item: Val, ty: &Ty) -> Res<Val> {
        let (element, len) = self.array_type(ty)?;
        let count = super::pack::innermost(ty).1;
        let bulky = count > MOST_REPEATED || item.holds_memory();
        let has_rams = !(self.in_const || self.promoting || self.is_flat());
        if bulky && len > 0 && has_rams && self.is_storable(element)? {
            let layout = self.new_layout(ty)?;
            self.forget(&layout);
            if let Kind::Array(_, row) = &layout.kind {
                let counted = self.build.begin_loop(len);
                self.store(row, counted.index, &[], &item)?;
                self.build.end_loop(counted);
            }
            return Ok(Val::Stored(layout));
        }
        if count > limits::ELEMENTS {
            return Err(self.too_long(count, limits::ELEMENTS));
        }
        self.spend(len / 16)?;
        let mut items = vec![item; len as usize];
        for item in items.iter_mut().filter(|_| bulky) {
            *item = self.duplicate(item.clone())?;
        }
        Ok(Val::array(element, items))
    }

    /// The value, with its arrays that are in memories replaced.
    fn map_stored(
        &mut self,
        value: &Val,
        map: &mut dyn FnMut(&mut Self, &Rc<Layout>) -> Res<Val>,
    ) -> Res<Val> {
        if !value.holds_memory() {
            return Ok(value.clone());
        }
        if let Val::Stored(layout) = value {
            return map(self, layout);
        }
        let mut value = value.clone();
        for part in value.parts_mut() {
            *part = self.map_stored(part, map)?;
        }
        Ok(value)
    }

    /// The same value in memories of its own.
    pub(super) fn duplicate(&mut self, value: Val) -> Res<Val> {
        if self.in_const || !value.holds_memory() {
            return Ok(value);
        }
        self.map_stored(&value, &mut |this, layout| {
            let memories = &this.build.function.memories;
            let local = |mem: &Mem| memories[*mem].kind == MemoryKind::Local;
            if !layout.memories().iter().all(local) && this.is_small(layout.elements().0) {
                return this.load_all(layout, Wire::usize(0));
            }
            let copy = Val::Stored(this.new_layout(&layout.ty)?);
            this.conform(&copy, &Val::Stored(layout.clone()), &mut Vec::new())?;
            Ok(copy)
        })
    }

    /// The same value in no memory.
    pub(super) fn loosen(&mut self, value: &Val) -> Res<Val> {
        self.map_stored(value, &mut |this, at| this.load_all(at, Wire::usize(0)))
    }

    fn address(&mut self, outer: Wire, len: u64, index: Wire) -> Wire {
        let start = self.build.mul(outer, Wire::usize(len));
        self.build.add(start, index)
    }

    /// Follows `path` for as long as it leads to other words.
    fn descend<'l, 'p>(
        &mut self,
        mut at: &'l Layout,
        mut address: Wire,
        mut path: &'p [Step],
    ) -> (&'l Layout, Wire, &'p [Step]) {
        loop {
            at = match (&at.kind, path.first()) {
                (Kind::Record(fields), Some(Step::Field(index))) => &fields[*index],
                (Kind::Array(len, element), Some(Step::Index(index))) => {
                    address = self.address(address, *len, *index);
                    element
                }
                _ => return (at, address, path),
            };
            path = &path[1..];
        }
    }

    pub(super) fn load(&mut self, layout: &Layout, address: Wire, path: &[Step]) -> Res<Val> {
        let (at, address, path) = self.descend(layout, address, path);
        match &at.kind {
            Kind::Array(..) if !self.is_small(at.elements().0) => {
                let copy = self.new_layout(&at.ty)?;
                self.forget(&copy);
                self.copy(&copy, Wire::usize(0), at, address)?;
                Ok(Val::Stored(copy))
            }
            Kind::Record(fields) => {
                let fields = fields.iter().map(|field| self.load(field, address, &[]));
                Ok(Val::record(fields.collect::<Res<_>>()?))
            }
            _ => {
                let whole = self.load_all(at, address)?;
                self.get(&whole, path)
            }
        }
    }

    fn load_all(&mut self, at: &Layout, address: Wire) -> Res<Val> {
        self.spend(1)?;
        match &at.kind {
            Kind::Word(memories) => {
                let mut wires = Vec::new();
                for &mem in memories {
                    for lane in 0..self.build.function.memories[mem].lanes.len() {
                        wires.push(self.build.load(mem, lane as u32, address));
                    }
                }
                self.unpack(&at.ty, &mut wires.into_iter())
            }
            Kind::Record(fields) => {
                let fields = fields.iter().map(|field| self.load_all(field, address));
                Ok(Val::record(fields.collect::<Res<_>>()?))
            }
            Kind::Array(len, element) => {
                let items = (0..*len).map(|index| {
                    let address = self.address(address, *len, Wire::usize(index));
                    self.load_all(element, address)
                });
                Ok(Val::array(&element.ty, items.collect::<Res<_>>()?))
            }
        }
    }

    /// Copies an array in one flat loop.
    fn copy(&mut self, to: &Layout, to_address: Wire, from: &Layout, address: Wire) -> Res<()> {
        let ((count, to), (_, from)) = (to.elements(), from.elements());
        let counted = self.build.begin_loop(count);
        let address = self.address(address, count, counted.index);
        let element = self.load(from, address, &[])?;
        let address = self.address(to_address, count, counted.index);
        self.store(to, address, &[], &element)?;
        self.build.end_loop(counted);
        Ok(())
    }

    /// Gives a whole array a new value.
    pub(super) fn initialise(&mut self, layout: &Layout, value: &Val) -> Res<()> {
        let shapes = |layout: &Layout| {
            let memories = layout.memories().into_iter();
            let memories = memories.map(|mem| &self.build.function.memories[mem]);
            let shapes = memories.map(|m| (m.lanes.len() == 1).then(|| (m.words, m.lanes[0])));
            shapes.collect::<Option<Vec<_>>>()
        };
        if let Val::Stored(from) = value
            && shapes(layout).is_some_and(|shape| Some(shape) == shapes(from))
        {
            for (to, from) in layout.memories().into_iter().zip(from.memories()) {
                self.build.overwrite(to, Some(from));
            }
            return Ok(());
        }
        if *value == Val::Undefined {
            return Ok(());
        }
        let memories = &self.build.function.memories;
        if (layout.memories().iter()).all(|&mem| memories[mem].kind == MemoryKind::Local) {
            self.loops.spills += u64::from(layout.elements().0 <= SMALL);
            self.forget(layout);
        }
        self.store(layout, Wire::usize(0), &[], value)
    }

    pub(super) fn store(
        &mut self,
        at: &Layout,
        address: Wire,
        path: &[Step],
        value: &Val,
    ) -> Res<()> {
        self.spend(1)?;
        let (at, address, path) = self.descend(at, address, path);
        match (&at.kind, value) {
            (_, Val::Undefined) => Ok(()),
            (Kind::Word(memories), _) => {
                let mut word = value.clone();
                if !path.is_empty() {
                    let old = self.load_all(at, address)?;
                    word = self.update(old, path, value)?;
                }
                let mut wires = &self.pack(&word, &at.ty)?[..];
                for &mem in memories {
                    let data;
                    (data, wires) = wires.split_at(self.build.function.memories[mem].lanes.len());
                    self.build.store(mem, address, data);
                }
                Ok(())
            }
            (Kind::Record(fields), _) => (fields.iter().enumerate())
                .try_for_each(|(index, field)| self.store(field, address, &[], value.part(index))),
            (Kind::Array(..), Val::Stored(from)) => self.copy(at, address, from, Wire::usize(0)),
            (Kind::Array(len, element), _) => {
                let mut elements = Vec::new();
                if flatten(at, value, &mut elements) {
                    return self.fill(at, address, value, &elements);
                }
                (0..*len).try_for_each(|index| {
                    let address = self.address(address, *len, Wire::usize(index));
                    self.store(element, address, &[], value.part(index as usize))
                })
            }
        }
    }

    /// Stores an array of values: most with one loop if they allow it, and the rest one by one.
    fn fill(&mut self, at: &Layout, address: Wire, whole: &Val, values: &[&Val]) -> Res<()> {
        let (count, element) = at.elements();
        self.spend(count / 4)?;
        let (common, regular) = (majority(values), progression(values));
        let known = || values.iter().filter(|value| value.is_static()).count() as u64;
        let tabled = common.is_none() && regular.is_none() && known() > count.max(2 * SMALL) / 2;
        let mut done: &dyn Fn(&Val) -> bool = &|_| false;
        let is_common = |value: &Val| Some(value) == common;
        if count > 4 && !self.is_flat() && (common.is_some() || regular.is_some() || tabled) {
            let counted = self.build.begin_loop(count);
            let value;
            (value, done) = match (common, regular) {
                (Some(common), _) => (common.clone(), &is_common as &dyn Fn(&Val) -> bool),
                (_, Some((first, step))) => {
                    let index = self.build.resize(counted.index, first.width(), false);
                    let offset = self.build.mul(index, step);
                    (
                        Val::Bits(self.build.add(offset, first)),
                        &Val::is_static as _,
                    )
                }
                _ => {
                    let rom = self.new_rom(&at.ty, whole)?;
                    let word = self.load(rom.elements().1, counted.index, &[])?;
                    (word, &Val::is_static as _)
                }
            };
            let address = self.address(address, count, counted.index);
            self.store(element, address, &[], &value)?;
            self.build.end_loop(counted);
        }
        for (index, value) in values.iter().enumerate().filter(|(_, value)| !done(value)) {
            let address = self.address(address, count, Wire::usize(index as u64));
            self.store(element, address, &[], value)?;
        }
        Ok(())
    }
}
