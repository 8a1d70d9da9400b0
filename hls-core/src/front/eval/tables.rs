//! Arrays that are known at compile time and read at run time: ROMs.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::memory::{Kind, Layout};
use super::value::Array;
use super::{Body, Evaluator, Pos, Res, Ty, Val};
use crate::ir::{Mem, MemoryKind};
use crate::options::Calls;

/// What is known of an array of values that has been read at a run-time index.
struct Table {
    /// Keeps its address from being reused.
    _array: Rc<Array>,
    is_static: bool,
    rom: Option<Rc<Layout>>,
    name: Option<(Rc<str>, Pos)>,
}

#[derive(Default)]
pub struct Tables {
    by_address: FxHashMap<usize, Table>,
    by_contents: FxHashMap<(u32, Arc<[u128]>), Mem>,
}

impl Tables {
    fn entry(&mut self, array: &Rc<Array>) -> &mut Table {
        let entry = self.by_address.entry(Rc::as_ptr(array).addr());
        entry.or_insert_with(|| Table {
            _array: array.clone(),
            is_static: array.items.iter().all(Val::is_static),
            rom: None,
            name: None,
        })
    }

    pub fn is_static(&mut self, array: &Rc<Array>) -> bool {
        self.entry(array).is_static
    }

    /// Names a table after its const.
    pub fn name(&mut self, value: &Val, of: &Body) {
        if let Val::Array(array) = value
            && !of.in_prelude
        {
            self.entry(array).name = Some((of.name.clone(), of.pos));
        }
    }
}

impl Evaluator<'_> {
    /// The ROMs that hold `array`, if it is a table and they are the better way to read it.
    pub(super) fn table(&mut self, array: &Rc<Array>) -> Res<Option<Rc<Layout>>> {
        let worthwhile = match self.options.calls {
            Calls::Sequential => array.items.len() > 4,
            Calls::Every(_) => array.items.len() > 64,
            Calls::Combinational => false,
        };
        if !worthwhile || !self.tables.is_static(array) || !self.is_storable(&array.element)? {
            return Ok(None);
        }
        if let Some(rom) = &self.tables.entry(array).rom {
            return Ok(Some(rom.clone()));
        }
        if array.items.iter().all(|item| *item == array.items[0]) && array.element.is_scalar() {
            return Ok(None);
        }
        let rom = self.new_rom(&array.ty(), &Val::Array(array.clone()))?;
        if let Some((name, pos)) = self.tables.entry(array).name.clone() {
            self.name_memories(&rom, &name, pos);
        }
        // A pipeline has too many reads in flight to share a ROM's two ports.
        if !self.is_flat() {
            self.tables.entry(array).rom = Some(rom.clone());
        }
        Ok(Some(rom))
    }

    pub(super) fn new_rom(&mut self, ty: &Ty, value: &Val) -> Res<Rc<Layout>> {
        let scratch = self.new_layout(ty)?;
        let mut contents = FxHashMap::default();
        self.contents(&scratch, value, &mut contents)?;
        let mut memories = scratch.memories().into_iter();
        let rom = self.lay_out(ty, 1, &mut |this, words, bits| {
            let contents = memories.next().and_then(|mem| contents.remove(&mem));
            let key = (bits, Arc::from(contents.unwrap_or_default()));
            if let Some(&mem) = this
                .tables
                .by_contents
                .get(&key)
                .filter(|_| !this.is_flat())
            {
                return mem;
            }
            let mem = this.new_memory(MemoryKind::Rom(key.1.clone()), words, vec![bits]);
            this.tables.by_contents.insert(key, mem);
            mem
        });
        rom.map(Rc::new)
    }

    /// Appends the words of `value` to those of its memories; what is not known counts as zero.
    fn contents(
        &mut self,
        at: &Layout,
        value: &Val,
        all: &mut FxHashMap<Mem, Vec<u128>>,
    ) -> Res<()> {
        self.spend(1)?;
        match &at.kind {
            Kind::Word(memories) => {
                let value = if value.is_static() {
                    value
                } else {
                    &Val::Undefined
                };
                for (mem, wire) in memories.iter().zip(self.pack(value, &at.ty)?) {
                    all.entry(*mem).or_default().push(wire.known().unwrap_or(0));
                }
            }
            Kind::Record(fields) => {
                for (index, field) in fields.iter().enumerate() {
                    self.contents(field, value.part(index), all)?;
                }
            }
            Kind::Array(len, element) => {
                for index in 0..*len as usize {
                    self.contents(element, value.part(index), all)?;
                }
            }
        }
        Ok(())
    }

    /// Names the ROMs from `first` on after the variable that they were read from.
    pub(super) fn name_roms(&mut self, first: usize, slot: usize) {
        for memory in self.build.function.memories.iter_mut().skip(first) {
            if let (MemoryKind::Rom(_), Some(Some((name, pos)))) =
                (&memory.kind, self.owners.get(slot))
                && memory.name.is_empty()
            {
                (memory.name, memory.pos) = (Arc::from(&**name), *pos);
            }
        }
    }
}
