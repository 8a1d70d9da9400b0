//! Types as bits: how a value is packed into the fields of a port or the lanes of a word.

use std::rc::Rc;

use super::value::{Enum, tag_width};
use super::{Evaluator, Res, Stop, Ty, Val, Wire, limits};
use crate::front::tree::{Adt, IntTy, TyKind};
use crate::ir::{MAX_WIDTH, Op};

/// A type, as far as its bits go.
pub enum Form {
    Bits(u32),
    /// A struct around an integer that always fits in fewer bits.
    Narrow(u32, IntTy),
    Record(Vec<Ty>),
    Enum(Vec<Vec<Ty>>),
    Array(Ty, u64),
    /// A float, a reference or a function pointer.
    Unpackable,
}

/// The innermost element of nested arrays, and how many there are.
pub fn innermost(mut ty: &Ty) -> (&Ty, u64) {
    let mut count = 1u64;
    while let Some((element, len)) = ty.as_array() {
        (ty, count) = (element, count.saturating_mul(len));
    }
    (ty, count)
}

/// Of an array, a slice or a string.
pub fn element_type(ty: &Ty) -> Ty {
    match ty.kind() {
        TyKind::Array(element, _) | TyKind::Slice(element) => element.clone(),
        _ => Ty::byte(),
    }
}

/// Whether a value of the type might hold a reference.
pub fn may_borrow(ty: &Ty) -> bool {
    !innermost(ty).0.is_scalar()
}

/// Widths that add up to `bits`.
fn chunks(bits: u32) -> impl Iterator<Item = u32> {
    let starts = (0..bits).step_by(MAX_WIDTH as usize);
    starts.map(move |start| (bits - start).min(MAX_WIDTH))
}

impl Evaluator<'_> {
    pub(super) fn adt(&mut self, ty: &Ty) -> Res<Rc<Adt>> {
        self.types.adt(ty).map_err(|errors| self.report(errors))
    }

    pub(super) fn array_type<'t>(&self, ty: &'t Ty) -> Res<(&'t Ty, u64)> {
        (ty.as_array()).ok_or_else(|| self.invalid("uses as an array what is none"))
    }

    pub(super) fn referent<'t>(&self, ty: &'t Ty) -> Res<&'t Ty> {
        match ty.kind() {
            TyKind::Ref(target, _) => Ok(target),
            _ => Err(self.invalid("uses as a reference what is none")),
        }
    }

    pub(super) fn field_types(&mut self, ty: &Ty, variant: usize) -> Res<Vec<Ty>> {
        Ok(match ty.kind() {
            TyKind::Tuple(members) => members.to_vec(),
            TyKind::Closure(..) => self.types.captures(ty).map_err(|e| self.report(e))?,
            TyKind::Adt(..) => {
                let adt = self.adt(ty)?;
                let fields = adt.variants[variant].fields.iter();
                fields.map(|(_, ty)| ty.clone()).collect()
            }
            _ => Vec::new(),
        })
    }

    pub(super) fn form(&mut self, ty: &Ty) -> Res<Form> {
        Ok(match ty.kind() {
            TyKind::Bool | TyKind::Char | TyKind::Int(_) => Form::Bits(self.scalar(ty)?.0),
            TyKind::Array(element, _) => Form::Array(element.clone(), self.array_type(ty)?.1),
            TyKind::Adt(_, args) => {
                let adt = self.adt(ty)?;
                let name = adt.prelude_path.as_ref().map(|_| &*adt.name);
                match (name, &args[..]) {
                    (Some("Narrow"), [base, bits]) => match (bits.as_const(), base.as_int()) {
                        (Some(bits @ 1..=128), Some(base)) => Form::Narrow(bits as u32, base),
                        _ => Form::Unpackable,
                    },
                    (Some("Port"), _) => Form::Unpackable,
                    _ if adt.is_enum => {
                        let variants = (0..adt.variants.len()).map(|v| self.field_types(ty, v));
                        Form::Enum(variants.collect::<Res<_>>()?)
                    }
                    _ => Form::Record(self.field_types(ty, 0)?),
                }
            }
            TyKind::Tuple(_) | TyKind::Closure(..) | TyKind::FnDef(..) | TyKind::Never => {
                Form::Record(self.field_types(ty, 0)?)
            }
            _ => Form::Unpackable,
        })
    }

    /// Whether a RAM can hold values of the type.
    pub(super) fn is_storable(&mut self, ty: &Ty) -> Res<bool> {
        self.spend(1)?;
        let parts = match self.form(ty)? {
            Form::Bits(_) | Form::Narrow(..) => Vec::new(),
            Form::Record(fields) => fields,
            Form::Enum(variants) => variants.concat(),
            Form::Array(element, _) => vec![element],
            Form::Unpackable => return Ok(false),
        };
        for part in &parts {
            if !self.is_storable(part)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The widths of the fields that a value of the type is packed into, lowest first.
    pub(super) fn widths(&mut self, ty: &Ty) -> Res<Rc<[u32]>> {
        if let Some(known) = self.widths.get(ty) {
            return Ok(known.clone());
        }
        let widths = match self.form(ty)? {
            Form::Bits(width) | Form::Narrow(width, _) => vec![width],
            Form::Record(fields) => self.all_widths(&fields)?,
            Form::Array(element, len) => {
                let element = self.widths(&element)?;
                if len.max(len.saturating_mul(element.len() as u64)) > limits::FIELDS as u64 {
                    return Err(self.too_wide(ty));
                }
                element.repeat(len as usize)
            }
            Form::Enum(variants) => {
                let mut payload = 0;
                for fields in &variants {
                    payload = payload.max(self.all_widths(fields)?.iter().sum());
                }
                let tag = (variants.len() > 1).then(|| tag_width(variants.len()));
                tag.into_iter().chain(chunks(payload)).collect()
            }
            Form::Unpackable => return Err(self.unpackable(ty)),
        };
        if widths.len() > limits::FIELDS {
            return Err(self.too_wide(ty));
        }
        let widths = Rc::from(widths);
        self.widths.insert(ty.clone(), Rc::clone(&widths));
        Ok(widths)
    }

    fn all_widths(&mut self, types: &[Ty]) -> Res<Vec<u32>> {
        let mut widths = Vec::new();
        for ty in types {
            widths.extend(self.widths(ty)?.iter());
        }
        Ok(widths)
    }

    fn too_wide(&self, ty: &Ty) -> Stop {
        let (ty, limit) = (self.types.show(ty), limits::FIELDS);
        self.refuse(
            format!("`{ty}` is too large for a port or a RAM word: the limit is {limit} scalars"),
            "pass a reference to the array, which makes it a RAM",
        )
    }

    pub(super) fn unpackable(&self, ty: &Ty) -> Stop {
        let shown = self.types.show(ty);
        let target = match ty.kind() {
            TyKind::Ref(target, _) => target,
            _ => ty,
        };
        match target.kind() {
            TyKind::Float(_) => self.refuse(
                format!("`{shown}` can't cross a port: floats exist only at compile time"),
                "use fixed point: a scaled integer, or a type of the `fixed` crate such as `I16F16`",
            ),
            TyKind::Slice(_) | TyKind::Str => self.refuse(
                format!("`{shown}` is a slice, whose length is unknown, so it can't be a RAM"),
                "take a reference to an array of fixed size, such as `&[u8; 64]`, and the length \
                 as another argument",
            ),
            _ => self.refuse(
                format!("`{shown}` can't cross a port, as it has no fixed bits in hardware"),
                "pass data by value, or make the reference an argument of its own; to choose \
                 among functions or places, pass an enum or an index",
            ),
        }
    }

    /// The same bits in other pieces, with zeros past the end.
    fn regroup(&mut self, wires: &[Wire], widths: &[u32]) -> Vec<Wire> {
        let (mut wires, mut used) = (wires, 0);
        let mut pieces = Vec::new();
        for &width in widths {
            let mut piece: Option<Wire> = None;
            while let Some((&wire, rest)) = wires.split_first()
                && let wanted @ 1.. = width - piece.map_or(0, Wire::width)
            {
                let taken = wanted.min(wire.width() - used);
                let high = self.build.slice(wire, used, taken);
                piece = Some(piece.map_or(high, |low| {
                    self.build.op(Op::Concat, low.width() + taken, &[high, low])
                }));
                used += taken;
                if used == wire.width() {
                    (wires, used) = (rest, 0);
                }
            }
            pieces.push(
                self.build
                    .resize(piece.unwrap_or(Wire::FALSE), width, false),
            );
        }
        pieces
    }

    pub(super) fn pack(&mut self, value: &Val, ty: &Ty) -> Res<Vec<Wire>> {
        let (value, mut wires) = (self.loosen(value)?, Vec::new());
        self.pack_into(&value, ty, &mut wires)?;
        Ok(wires)
    }

    fn pack_fields(&mut self, value: &Val, types: &[Ty], wires: &mut Vec<Wire>) -> Res<()> {
        let mut types = types.iter().enumerate();
        types.try_for_each(|(index, ty)| self.pack_into(value.part(index), ty, wires))
    }

    fn pack_into(&mut self, value: &Val, ty: &Ty, wires: &mut Vec<Wire>) -> Res<()> {
        self.spend(1)?;
        match (self.form(ty)?, value) {
            (Form::Bits(width), _) => wires.push(self.bits(value, width)?),
            (Form::Narrow(width, base), _) => {
                let whole = self.bits(value.part(0), base.bits)?;
                wires.push(self.build.resize(whole, width, false));
            }
            (Form::Record(fields), _) => self.pack_fields(value, &fields, wires)?,
            (Form::Array(element, len), _) => {
                for index in 0..len as usize {
                    self.pack_into(value.part(index), &element, wires)?;
                }
            }
            (Form::Enum(variants), Val::Enum(value)) => {
                let tagged = usize::from(variants.len() > 1);
                let widths = self.widths(ty)?;
                let mut payload: Vec<Wire> = Vec::new();
                for (index, fields) in &value.variants {
                    let mut own = Vec::new();
                    self.pack_fields(fields, &variants[*index], &mut own)?;
                    let mut own = self.regroup(&own, &widths[tagged..]);
                    let chosen = self.is(value.tag, *index);
                    for (own, other) in own.iter_mut().zip(payload) {
                        *own = self.build.mux(chosen, *own, other);
                    }
                    payload = own;
                }
                wires.extend([value.tag].into_iter().take(tagged).chain(payload));
            }
            _ => wires.extend(self.widths(ty)?.iter().map(|&width| Wire::Const(0, width))),
        }
        Ok(())
    }

    fn unpack_all(&mut self, types: &[Ty], wires: &mut dyn Iterator<Item = Wire>) -> Res<Val> {
        let fields = types.iter().map(|ty| self.unpack(ty, wires));
        Ok(Val::record(fields.collect::<Res<_>>()?))
    }

    /// Takes from `wires` one for each of the type's [`Self::widths`].
    pub(super) fn unpack(&mut self, ty: &Ty, wires: &mut dyn Iterator<Item = Wire>) -> Res<Val> {
        self.spend(1)?;
        let mut next = || wires.next().expect("a field for each width");
        Ok(match self.form(ty)? {
            Form::Bits(_) => Val::Bits(next()),
            Form::Narrow(_, base) => {
                let whole = self.build.resize(next(), base.bits, base.signed);
                Val::record(vec![Val::Bits(whole)])
            }
            Form::Record(fields) => self.unpack_all(&fields, wires)?,
            Form::Array(element, len) => {
                let items = (0..len).map(|_| self.unpack(&element, wires));
                Val::array(&element, items.collect::<Res<_>>()?)
            }
            Form::Enum(types) => {
                let mut payload: Vec<Wire> = self.widths(ty)?.iter().map(|_| next()).collect();
                let tag = match types.len() {
                    0 | 1 => Wire::FALSE,
                    _ => payload.remove(0),
                };
                let mut variants = Vec::new();
                for (index, types) in types.iter().enumerate() {
                    let widths = self.all_widths(types)?;
                    let own = self.regroup(&payload, &widths);
                    variants.push((index, self.unpack_all(types, &mut own.into_iter())?));
                }
                Val::Enum(Rc::new(Enum { tag, variants }))
            }
            Form::Unpackable => return Err(self.unpackable(ty)),
        })
    }

    /// An unknown value, with which to go on past a mistake and find others.
    pub(super) fn made_up(&mut self, ty: &Ty) -> Res<Val> {
        let widths = self.widths(ty).map_err(|_| Stop::Diverged)?;
        let wires: Vec<Wire> = widths.iter().map(|&w| self.build.argument(0, w)).collect();
        self.unpack(ty, &mut wires.into_iter())
    }
}
