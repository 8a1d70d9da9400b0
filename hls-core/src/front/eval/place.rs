//! Places: finding them, and reading and writing through pointers.

use std::rc::Rc;

use super::pack::innermost;
use super::value::{Array, Place, Pointer, Root, Step};
use super::{Evaluator, Res, Ty, Val, Wire};
use crate::front::tree::{Expr, ExprKind};

/// A longer array of run-time values goes to a RAM to be read at a run-time index.
const MOST_MULTIPLEXED: u64 = 256;

/// What a field or element is a part of, or the place that holds the reference to `expr`.
fn whole_of(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Field(whole, _) | ExprKind::Index(whole, _) => Some(whole),
        ExprKind::Deref(reference) if reference.is_place() => Some(reference),
        _ => None,
    }
}

fn is_behind_reference(place: &Expr) -> bool {
    let is_deref = matches!(place.kind, ExprKind::Deref(_));
    whole_of(place).is_some_and(|whole| is_deref || is_behind_reference(whole))
}

/// Whether it is plain that the expression changes nothing.
fn is_pure(expr: &Expr) -> bool {
    use ExprKind::*;
    match &expr.kind {
        Int(_) | Local(_) | Const(_) => true,
        Field(only, _) | Deref(only) | Cast(only) | Unary(_, only) => is_pure(only),
        Binary(_, first, second) | Index(first, second) => is_pure(first) && is_pure(second),
        _ => false,
    }
}

/// Whether the expression only combines constants. Rust lets a reference to such a value outlive
/// its statement, so it must be in no slot or RAM.
fn is_constant(expr: &Expr) -> bool {
    use ExprKind::*;
    match &expr.kind {
        Int(_) | Float(_) | Str(_) | Const(_) | FnPtr(_) => true,
        Repeat(only) | Field(only, _) | Cast(only) | Unary(_, only) => is_constant(only),
        Ref(only) | Deref(only) | Unsize(only) => is_constant(only),
        Binary(_, first, second) | Index(first, second) => {
            is_constant(first) && is_constant(second)
        }
        Tuple(parts) | Array(parts) => parts.iter().all(is_constant),
        Block { stmts, value, .. } => stmts.is_empty() && value.as_deref().is_none_or(is_constant),
        Adt { fields, base, .. } => {
            fields.iter().all(|(_, it)| is_constant(it)) && base.as_deref().is_none_or(is_constant)
        }
        _ => false,
    }
}

/// Whether all the innermost elements of an array are the same.
fn is_uniform(value: &Val) -> bool {
    let Val::Array(array) = value else {
        return true;
    };
    array.items.windows(2).all(|pair| pair[0] == pair[1]) && is_uniform(value.part(0))
}

/// The part of `value` that a step leads to, if that takes no hardware.
fn follow(value: &Val, step: Step) -> Option<&Val> {
    match (value, step) {
        (Val::Stored(_), _) => None,
        (_, Step::Field(index)) => Some(value.part(index)),
        (_, Step::Index(Wire::Const(index, _))) => Some(value.part(index as usize)),
        (Val::Enum(value), Step::Variant(index)) => value.fields(index).or(Some(&Val::Undefined)),
        (Val::Undefined, _) => Some(value),
        _ => None,
    }
}

fn follow_mut(value: &mut Val, step: Step) -> Option<&mut Val> {
    match (value, step) {
        (Val::Record(fields), Step::Field(index)) => Rc::make_mut(fields).get_mut(index),
        (Val::Array(array), Step::Index(Wire::Const(index, _))) => {
            Rc::make_mut(array).items.get_mut(index as usize)
        }
        (only @ Val::Enum(_), Step::Field(_)) => {
            follow_mut(follow_mut(only, Step::Variant(0))?, step)
        }
        (Val::Enum(value), Step::Variant(index)) => {
            let mut variants = Rc::make_mut(value).variants.iter_mut();
            variants.find(|(at, _)| *at == index).map(|(_, v)| v)
        }
        _ => None,
    }
}

impl Evaluator<'_> {
    /// The value in a place that only variables, fields and plain references lead to.
    pub(super) fn plain(&self, expr: &Expr) -> Option<&Val> {
        match &expr.kind {
            ExprKind::Local(local) => Some(self.slots.get(self.slot(*local).ok()?)),
            ExprKind::Field(whole, index) => Some(self.plain(whole)?.part(*index)),
            ExprKind::Deref(reference) => {
                let Val::Ref(pointer) = self.plain(reference)? else {
                    return None;
                };
                let [place] = &pointer.places[..] else {
                    return None;
                };
                let mut value = self.root(&place.root).ok()?;
                for &step in &place.path {
                    value = follow(value, step)?;
                }
                Some(value)
            }
            _ => None,
        }
    }

    pub(super) fn root<'v>(&'v self, root: &'v Root) -> Res<&'v Val> {
        match root {
            Root::Slot(slot) if *slot < self.slots.len() => Ok(self.slots.get(*slot)),
            Root::Slot(_) => Err(self.invalid("uses a temporary after its end")),
            Root::Const(value) => Ok(value),
        }
    }

    pub(super) fn place(&mut self, expr: &Expr, mutable: bool) -> Res<Pointer> {
        self.steps += 2;
        Ok(match &expr.kind {
            ExprKind::Local(local) => Pointer::to(Root::Slot(self.slot(*local)?)),
            ExprKind::Field(whole, index) => self.place(whole, mutable)?.then(Step::Field(*index)),
            ExprKind::Deref(reference) => {
                let reference = self.value(reference)?;
                self.pointer(reference)?
            }
            ExprKind::Index(whole, index) if !is_pure(index) && is_behind_reference(whole) => {
                self.late_place(expr, mutable)?
            }
            ExprKind::Index(whole, index) => {
                let pointer = self.place(whole, mutable)?;
                let index = self.checked_index(expr, &pointer, &whole.ty, index)?;
                self.element(pointer, index)
            }
            ExprKind::Const(instance) => {
                self.at(expr.pos);
                let value = self.constant(instance)?;
                Pointer::to(match mutable || self.has_cell(&value, &expr.ty)? {
                    true => Root::Slot(self.temporary(expr, Val::clone(&value))),
                    false => Root::Const(value),
                })
            }
            _ => {
                let outer = std::mem::replace(&mut self.promoting, !mutable && is_constant(expr));
                let value = self.value(expr);
                self.promoting = outer;
                let value = value?;
                let is_empty = matches!(expr.ty.as_array(), Some((_, 0)));
                let is_fixed = is_empty || !(mutable || self.has_cell(&value, &expr.ty)?);
                if !(is_fixed && value.is_static()) {
                    return Ok(Pointer::to(Root::Slot(self.temporary(expr, value))));
                }
                // Later variables must get the same slots whether or not this value is known.
                self.temporary(expr, Val::Undefined);
                Pointer::to(Root::Const(Rc::new(value)))
            }
        })
    }

    /// The value of `index`, within the array or slice of type `ty` at `whole`.
    fn checked_index(&mut self, expr: &Expr, whole: &Pointer, ty: &Ty, index: &Expr) -> Res<Wire> {
        let index = self.value(index)?;
        self.at(expr.pos);
        let (index, len) = (self.bits(&index, 64)?, self.length(whole, ty)?);
        let within = self.build.less(index, len, false);
        self.check(within, "index out of bounds").map(|()| index)
    }

    /// Rust follows the references in a place only after its indices are known. So in
    /// `self.row[self.next()]`, the call may choose another row.
    fn late_place(&mut self, expr: &Expr, mutable: bool) -> Res<Pointer> {
        let (mut base, mut parts) = (expr, Vec::new());
        while let Some(whole) = whole_of(base) {
            parts.push((base, whole));
            base = whole;
        }
        parts.reverse();
        let (base, mut indices) = (self.place(base, mutable)?, Vec::new());
        for (done, (part, whole)) in parts.iter().enumerate() {
            if let ExprKind::Index(_, index) = &part.kind {
                let so_far = self.project(base.clone(), &parts[..done], &indices)?;
                indices.push(self.checked_index(part, &so_far, &whole.ty, index)?);
            }
        }
        self.project(base, &parts, &indices)
    }

    /// Goes from `at` to each part of a whole in turn, by indices that are checked.
    fn project(
        &mut self,
        mut at: Pointer,
        parts: &[(&Expr, &Expr)],
        indices: &[Wire],
    ) -> Res<Pointer> {
        let mut indices = indices.iter();
        for (part, whole) in parts {
            at = match part.kind {
                ExprKind::Field(_, index) => at.then(Step::Field(index)),
                ExprKind::Index(..) => self.element(at, *indices.next().expect("one for each")),
                _ => self.peek(&at, &whole.ty).and_then(|to| self.pointer(to))?,
            };
        }
        Ok(at)
    }

    /// Whether a value of the type can change behind a shared reference.
    pub(super) fn holds_cell(&self, ty: &Ty) -> bool {
        !ty.is_scalar() && self.types.is_shared_mutable(ty, false) == Ok(true)
    }

    /// Whether this very value can: a `None` can't, whatever its type.
    fn has_cell(&mut self, value: &Val, ty: &Ty) -> Res<bool> {
        if !self.holds_cell(ty) {
            return Ok(false);
        }
        let (fields, variant) = match value {
            Val::Record(_) if !self.types.is_cell(ty) => (value, 0),
            Val::Enum(it) if it.variants.len() == 1 => (&it.variants[0].1, it.variants[0].0),
            Val::Array(array) => {
                for item in &array.items {
                    if self.has_cell(item, &array.element)? {
                        return Ok(true);
                    }
                }
                return Ok(false);
            }
            _ => return Ok(true),
        };
        for (index, ty) in self.field_types(ty, variant)?.iter().enumerate() {
            if self.has_cell(fields.part(index), ty)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn pointer(&self, reference: Val) -> Res<Pointer> {
        match reference {
            Val::Ref(pointer) => Ok(Rc::unwrap_or_clone(pointer)),
Val::Varying => Err(self.refuse("this reference is to a temporary that, in hardware, ends with the `if let`, block or closure that made it", "put the temporary in a `let` of its own, or make the closure `move`")),
            _ => Err(self.invalid("follows a reference that is not initialised")),
        }
    }

    /// Of the array or slice at `pointer`.
    pub(super) fn length(&self, pointer: &Pointer, ty: &Ty) -> Res<Wire> {
        let len = ty.as_array().map(|(_, len)| Wire::usize(len));
        (len.or(pointer.len)).ok_or_else(|| self.invalid("indexes what has no length"))
    }

    pub(super) fn element(&mut self, mut pointer: Pointer, index: Wire) -> Pointer {
        pointer.len = None;
        for place in &mut pointer.places {
            self.index(&mut place.path, index);
        }
        self.fuse(pointer)
    }

    pub(super) fn subslice(&mut self, mut pointer: Pointer, start: Wire, len: Wire) -> Pointer {
        pointer.len = Some(len);
        for place in &mut pointer.places {
            self.skip(&mut place.path, start);
        }
        self.fuse(pointer)
    }

    fn skip(&mut self, path: &mut Vec<Step>, count: Wire) {
        match path.last_mut() {
            Some(Step::From(start)) => *start = self.build.add(*start, count),
            _ => path.push(Step::From(count)),
        }
    }

    fn index(&mut self, path: &mut Vec<Step>, index: Wire) {
        match path.pop() {
            Some(Step::From(start)) => {
                let index = self.build.add(start, index);
                self.index(path, index);
            }
            Some(Step::Flat(len)) => {
                for op in [crate::ir::Op::Div, crate::ir::Op::Rem] {
                    let index = self.build.binary(op, index, Wire::usize(len));
                    self.index(path, index);
                }
            }
            Some(Step::Rows(len)) => {
                let start = self.build.mul(index, Wire::usize(len));
                self.skip(path, start);
            }
            Some(Step::Alone) => {}
            last => {
                path.extend(last);
                path.push(Step::Index(index));
            }
        }
    }

    /// Runs `access` on the place that `pointer` has chosen.
    pub(super) fn through(
        &mut self,
        pointer: &Pointer,
        access: &mut dyn FnMut(&mut Self, &Place) -> Res<Val>,
    ) -> Res<Val> {
        if let [place] = &pointer.places[..] {
            return access(self, place);
        }
        let labels: Vec<usize> = (0..pointer.places.len()).collect();
        self.switch(pointer.which, &labels, &mut |this, position| {
            access(this, &pointer.places[position])
        })
    }

    /// A copy of what `pointer` points to.
    pub(super) fn read(&mut self, pointer: &Pointer, ty: &Ty) -> Res<Val> {
        self.through(pointer, &mut |this, place| {
            let value = this.look(place, ty)?;
            this.duplicate(value)
        })
    }

    /// What `pointer` points to, to be looked at and not kept.
    pub(super) fn peek(&mut self, pointer: &Pointer, ty: &Ty) -> Res<Val> {
        match &pointer.places[..] {
            [place] => self.look(place, ty),
            _ => self.read(pointer, ty),
        }
    }

    fn look(&mut self, place: &Place, ty: &Ty) -> Res<Val> {
        if place.is_view() {
            return self.read_view(place, ty);
        }
        self.prepare(place, false)?;
        let root = self.root(&place.root)?.clone();
        let made = self.build.function.memories.len();
        let value = self.get(&root, &place.path)?;
        if let Root::Slot(slot) = place.root {
            self.name_roms(made, slot);
        }
        Ok(value)
    }

    fn item(&mut self, view: &Place, index: Wire) -> Place {
        let mut item = view.clone();
        self.index(&mut item.path, index);
        item
    }

    /// Whether the array that a view shows is best moved by a loop.
    fn is_bulky(&mut self, view: &Place, len: u64) -> Res<bool> {
        let mut value = self.root(&view.root)?;
        let mut steps = view.path.iter();
        while let Some(part) = steps.next().and_then(|&step| follow(value, step)) {
            value = part;
        }
        Ok(matches!(value, Val::Stored(_)) && !self.is_small(len))
    }

    fn read_view(&mut self, view: &Place, ty: &Ty) -> Res<Val> {
        let (element, len) = self.array_type(ty)?;
        if self.is_bulky(view, len)? {
            let mut array = self.new_array(ty)?;
            let counted = self.build.begin_loop(len);
            let item = self.item(view, counted.index);
            let item = self.look(&item, element)?;
            self.put(&mut array, &[Step::Index(counted.index)], &item)?;
            self.build.end_loop(counted);
            return Ok(array);
        }
        self.spend(len)?;
        let mut items = Vec::new();
        for index in 0..len {
            let item = self.item(view, Wire::usize(index));
            items.push(self.look(&item, element)?);
        }
        Ok(Val::array(element, items))
    }

    /// Moves an array to a RAM if `place` is in it at a run-time index, and that is the better way.
    fn prepare(&mut self, place: &Place, writing: bool) -> Res<()> {
        let dynamic = |step: &Step| matches!(step, Step::Index(Wire::Run(..)));
        let Root::Slot(slot) = place.root else {
            return Ok(());
        };
        if !place.path.iter().any(dynamic) || self.is_flat() {
            return Ok(());
        }
        let mut value = self.root(&place.root)?.clone();
        let mut arrays = Vec::new();
        for (depth, &step) in place.path.iter().enumerate() {
            if let Val::Array(array) = &value {
                arrays.push((depth, array.clone()));
            }
            match follow(&value, step) {
                Some(part) => value = part.clone(),
                None => break,
            }
        }
        let Val::Array(array) = &value else {
            return Ok(());
        };
        let elements = innermost(&array.element)
            .1
            .saturating_mul(array.items.len() as u64);
        let bulky =
            elements > MOST_MULTIPLEXED && !self.tables.is_static(array) && !is_uniform(&value);
        if writing || bulky || value.holds_memory() {
            for (depth, array) in arrays {
                if self.is_storable(&array.element)? {
                    return self.spill(slot, &place.path[..depth]);
                }
            }
        }
        Ok(())
    }

    /// Moves the array at a path of known steps to a RAM.
    pub(super) fn spill(&mut self, slot: usize, path: &[Step]) -> Res<()> {
        let root = self.slots.get(slot).clone();
        let value = self.get(&root, path)?;
        if let Val::Array(array) = &value {
            let stored = self.new_array(&array.ty())?;
            self.name_slot(slot, &stored);
            self.conform(&stored, &value, &mut Vec::new())?;
            self.put_slot(slot, path, &stored)?;
        }
        Ok(())
    }

    pub(super) fn get(&mut self, mut value: &Val, mut path: &[Step]) -> Res<Val> {
        while let [step, rest @ ..] = path {
            value = match (follow(value, *step), value, *step) {
                (Some(part), ..) => part,
                (_, Val::Stored(layout), _) => return self.load(layout, Wire::usize(0), path),
                (_, Val::Array(array), Step::Index(index)) => return self.pick(array, index, rest),
                _ => return Err(self.invalid("reads a part that its value does not have")),
            };
            path = rest;
        }
        Ok(value.clone())
    }

    /// Reads an array of values at a run-time index.
    fn pick(&mut self, array: &Rc<Array>, index: Wire, rest: &[Step]) -> Res<Val> {
        self.loops.picks += u64::from(array.items.len() <= super::loops::FEW_ITEMS);
        if let Some(table) = self.table(array)? {
            let path = [&[Step::Index(index)], rest].concat();
            return self.load(&table, Wire::usize(0), &path);
        }
        self.spend(array.items.len() as u64)?;
        let mut level = Vec::new();
        for item in &array.items {
            level.push(self.get(item, rest)?);
        }
        let mut bit = 0;
        while level.len() > 1 {
            let odd = self.build.slice(index, bit, 1);
            let pairs = level.chunks(2).map(|pair| match pair {
                [even, other] => self.select(odd, other, even),
                _ => Ok(pair[0].clone()),
            });
            level = pairs.collect::<Res<_>>()?;
            bit += 1;
        }
        Ok(level.pop().unwrap_or(Val::Undefined))
    }

    pub(super) fn write(&mut self, pointer: &Pointer, value: &Val, ty: &Ty) -> Res<()> {
        let several = pointer.places.len() > 1;
        self.through(pointer, &mut |this, place| {
            let value = match several {
                true => this.duplicate(value.clone())?,
                false => value.clone(),
            };
            this.write_place(place, &value, ty).map(|()| Val::Unit)
        })
        .map(drop)
    }

    fn write_place(&mut self, place: &Place, value: &Val, ty: &Ty) -> Res<()> {
        if place.is_view() {
            return self.write_view(place, value, ty);
        }
        if matches!(value.part(0), Val::Handle(_)) && self.stream_type(ty)?.is_some() {
            return Err(self.refuse(
                "this puts one stream in the place of another, and a port can't be moved",
                "swap the references, as in `swap(&mut a, &mut b)`",
            ));
        }
        self.root(&place.root)?;
        let Root::Slot(slot) = place.root else {
            // `&mut []` is a constant, and no run gets to write an element of it.
            return match self.root(&place.root)? {
                Val::Array(array) if array.items.is_empty() => Ok(()),
                _ => Err(self.invalid("changes a constant")),
            };
        };
        self.check_unsealed(slot)?;
        self.prepare(place, true)?;
        if place.path.iter().any(|step| step.wire().is_some()) && !value.is_static() {
            self.loops.shuffles += 1;
        }
        self.put_slot(slot, &place.path, value)
    }

    fn write_view(&mut self, view: &Place, value: &Val, ty: &Ty) -> Res<()> {
        let (element, len) = self.array_type(ty)?;
        let copy = |this: &mut Self, index: Wire| {
            let (to, item) = (
                this.item(view, index),
                this.get(value, &[Step::Index(index)])?,
            );
            this.write_place(&to, &item, element)
        };
        if self.is_bulky(view, len)? {
            let counted = self.build.begin_loop(len);
            copy(self, counted.index)?;
            self.build.end_loop(counted);
            return Ok(());
        }
        self.spend(len)?;
        (0..len).try_for_each(|index| copy(self, Wire::usize(index)))
    }

    fn put_slot(&mut self, slot: usize, path: &[Step], value: &Val) -> Res<()> {
        let mut root = self.slots.set(slot, Val::Undefined);
        let result = self.put(&mut root, path, value);
        self.slots.set(slot, root);
        result
    }

    fn put(&mut self, target: &mut Val, path: &[Step], value: &Val) -> Res<()> {
        if let Val::Array(array) = target
            && Rc::strong_count(array) > 1
        {
            self.spend(array.items.len() as u64 / 8)?;
        }
        match (&mut *target, path) {
            (Val::Stored(layout), []) => self.initialise(layout, value),
            (Val::Stored(layout), _) => self.store(layout, Wire::usize(0), path, value),
            (_, []) => {
                *target = value.clone();
                Ok(())
            }
            (Val::Array(array), [Step::Index(index @ Wire::Run(..)), rest @ ..]) => {
                self.put_each(Rc::make_mut(array), *index, rest, value)
            }
            // A variant that the value can't be is not written.
            _ => match follow_mut(target, path[0]) {
                Some(part) => self.put(part, &path[1..], value),
                None => Ok(()),
            },
        }
    }

    /// Writes an array of values at a run-time index.
    fn put_each(&mut self, array: &mut Array, index: Wire, rest: &[Step], value: &Val) -> Res<()> {
        self.spend(array.items.len() as u64)?;
        let last = array.items.len().saturating_sub(1);
        let index = self
            .build
            .slice(index, 0, crate::ir::bits_for(last as u128));
        for (position, item) in array.items.iter_mut().enumerate() {
            if item.holds_memory() {
                return Err(self.unselectable());
            }
            let mut written = item.clone();
            self.put(&mut written, rest, value)?;
            let chosen = self.is(index, position);
            *item = self.select(chosen, &written, item)?;
        }
        Ok(())
    }

    /// `word`, with `value` at `path`.
    pub(super) fn update(&mut self, mut word: Val, path: &[Step], value: &Val) -> Res<Val> {
        let value = self.loosen(value)?;
        self.put(&mut word, path, &value)?;
        Ok(word)
    }
}
