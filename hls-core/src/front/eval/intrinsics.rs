//! The functions that the prelude leaves to the evaluator.

use std::rc::Rc;

use super::value::{Place, Pointer, Root, Step};
use super::{Cause, Errors, Evaluator, Res, Ty, Val, Wire, limits};
use crate::front::tree::TyKind;
use crate::ir::Op;

/// Forbids changes to the slots below `height`, and to streams.
pub struct Seal {
    height: usize,
    cause: String,
    remedy: String,
}

/// A string literal: a slice of bytes.
pub fn string(text: &str) -> Val {
    let bytes = text.bytes().map(|b| Val::Bits(Wire::Const(b.into(), 8)));
    let bytes = Val::array(&Ty::byte(), bytes.collect());
    let mut pointer = Pointer::to(Root::Const(Rc::new(bytes))).then(Step::From(Wire::usize(0)));
    pointer.len = Some(Wire::usize(text.len() as u64));
    Val::reference(pointer)
}

/// The text of a string, with `{}` for one that is chosen at run time.
fn text(value: &Val) -> String {
    let byte = |item: &Val| match item {
        Val::Bits(Wire::Const(byte, _)) => *byte as u8,
        _ => b'?',
    };
    if let Val::Ref(pointer) = value
        && let [place] = &pointer.places[..]
        && let Root::Const(bytes) = &place.root
        && let Val::Array(bytes) = &**bytes
    {
        let bytes: Vec<u8> = bytes.items.iter().map(byte).collect();
        return String::from_utf8_lossy(&bytes).into_owned();
    }
    "{}".to_owned()
}

impl Evaluator<'_> {
    pub(super) fn intrinsic(&mut self, name: &str, types: &[Ty], args: Vec<Val>) -> Res<Val> {
        let op = match name {
            "wrapping_add" => Op::Add,
            "wrapping_sub" => Op::Sub,
            "wrapping_mul" => Op::Mul,
            "unchecked_div" => Op::Div,
            "unchecked_rem" => Op::Rem,
            "shl" => Op::Shl,
            "shr" if self.scalar(&types[0])?.1 => Op::ShrS,
            "shr" => Op::ShrU,
            _ => return self.other_intrinsic(name, types, &args),
        };
        let width = self.scalar(&types[0])?.0;
        let right = if name.starts_with("sh") { 32 } else { width };
        let (a, b) = (self.bits(&args[0], width)?, self.bits(&args[1], right)?);
        Ok(Val::Bits(self.build.binary(op, a, b)))
    }

    fn other_intrinsic(&mut self, name: &str, types: &[Ty], args: &[Val]) -> Res<Val> {
        Ok(match (name, args) {
            ("select", [condition, a, b]) => match self.bits(condition, 1)? {
                Wire::Const(bit, _) => if bit == 1 { a } else { b }.clone(),
                condition => self.select(condition, a, b)?,
            },
            ("is_known", [holds]) => {
                Val::bool(self.build.settled(self.bits(holds, 1)?) == Wire::TRUE)
            }
            ("is_static", [value]) => Val::bool(value.is_static()),
            ("overflow_checks", []) => Val::bool(self.checks_overflow()),
            ("transmute", [value]) => self.transmute(value, &types[0], &types[1])?,
            ("panic", [message]) => return Err(self.panic(&text(message))),
            ("overflow", [message]) => return Err(self.in_debug(|this| this.panic(&text(message)))),
            ("refuse", [cause, remedy]) => {
                return Err(self.stop(Cause::NotKnown, text(cause), text(remedy)));
            }
            ("as_mut" | "as_str" | "str_bytes", [reference]) => reference.clone(),
            ("uninit", []) => {
                let len = types[1].as_const().unwrap_or(0) as u64;
                self.repeat(Val::Undefined, &Ty::array(types[0].clone(), len))?
            }
            ("size_of" | "align_of" | "size_bounds", []) => self.measure(name, &types[0])?,
            ("is_copy", []) => Val::bool(self.types.is_copy(&types[0])),
            ("has_unseen_impls", []) => Val::bool(self.types.unseen_impls(&types[0]).is_some()),
            ("is_derived", [of]) => self.answer(self.types.is_derived(&types[0], &text(of)))?,
            ("overrides", [of]) => self.answer(self.types.overrides(&types[0], &text(of)))?,
            ("wraps_override", [of]) => {
                self.answer(self.types.wraps_override(&types[0], &text(of)))?
            }
            ("is_fused", []) => self.answer(self.types.is_fused(&types[0]))?,
            ("has_identity", []) => self.answer(self.types.has_identity(&types[0]))?,
            ("is_shared_mutable" | "reaches_cell", []) => self.answer(
                self.types
                    .is_shared_mutable(&types[0], name == "reaches_cell"),
            )?,
            ("implies_equality", [f]) => Val::bool(self.implies_equality(&types[0], &types[1], f)?),
            ("seal", [cause, remedy]) => {
                let (cause, remedy) = (text(cause), text(remedy));
                let height = self.slots.len();
                self.seal = Some(Rc::new(Seal {
                    height,
                    cause,
                    remedy,
                }));
                Val::Unit
            }
            ("libm1" | "libm2" | "fma", _) => self.float_function(&types[0], args)?,
            ("unroll" | "ii", [n]) => self.hint(name, self.hint_number(name, n)?)?,
            ("unroll_fully", []) => self.hint(name, 0)?,
            (_, [reference, rest @ ..]) => {
                let pointer = self.pointer(reference.clone())?;
                self.pointer_intrinsic(name, types, pointer, rest)?
            }
            _ => return Err(self.invalid(&format!("needs the unknown intrinsic `{name}`"))),
        })
    }

    fn pointer_intrinsic(
        &mut self,
        name: &str,
        types: &[Ty],
        at: Pointer,
        args: &[Val],
    ) -> Res<Val> {
        let len = at.len.unwrap_or(Wire::usize(0));
        let row = types.get(1).and_then(Ty::as_const).unwrap_or(0) as u64;
        let pointer = match (name, args) {
            ("len", []) => return Ok(Val::Bits(len)),
            ("capacity", []) => return Ok(Val::usize(self.capacity(&at, len)?)),
            ("size_of_val", []) => {
                let each = self.measure("size_of", &types[0])?;
                let (each, count) = (self.bits(&each, 64)?, at.len.unwrap_or(Wire::usize(1)));
                return Ok(Val::Bits(self.build.mul(count, each)));
            }
            ("element", [index]) => self.element(at, self.bits(index, 64)?),
            ("subslice", [start, len]) => {
                self.subslice(at, self.bits(start, 64)?, self.bits(len, 64)?)
            }
            ("as_array", []) => Pointer { len: None, ..at },
            ("alone", []) => self.view(at, Step::Alone, Wire::usize(1))?,
            ("flatten", []) => {
                let len = self.build.mul(len, Wire::usize(row));
                self.view(at, Step::Flat(row), len)?
            }
            ("unflatten", [rows]) => self.view(at, Step::Rows(row), self.bits(rows, 64)?)?,
            ("read", []) => return self.read(&at, &types[0]),
            ("variant_index", []) => {
                return Ok(Val::Bits(match self.peek(&at, &types[0])? {
                    Val::Enum(value) => self.build.resize(value.tag, 64, false),
                    _ => Wire::usize(0),
                }));
            }
            ("partition", [banks]) => return self.partition(&at, banks).map(|()| Val::Unit),
            ("stream_read" | "stream_write", _) => return self.transfer(&at, args),
            _ => return Err(self.invalid(&format!("needs the unknown intrinsic `{name}`"))),
        };
        Ok(Val::reference(pointer))
    }

    /// The same values in another shape. Without a limit, a loop that reshapes would never settle.
    fn view(&mut self, at: Pointer, shape: Step, len: Wire) -> Res<Pointer> {
        let views = |place: &Place| place.path.iter().filter(|it| it.reshapes()).count();
        if at.places.iter().any(|it| views(it) >= limits::VIEWS) {
            return Err(self.refuse(
                format!(
                    "this slice is reshaped too often: the limit is {}",
                    limits::VIEWS
                ),
                "keep a position in the array, and take each view from the array itself",
            ));
        }
        Ok(self.subslice(at.then(shape), Wire::usize(0), len))
    }

    fn answer(&mut self, answer: Result<bool, Errors>) -> Res<Val> {
        answer.map(Val::bool).map_err(|errors| self.report(errors))
    }

    /// Answers a question about the layout of a type.
    fn measure(&mut self, name: &str, ty: &Ty) -> Res<Val> {
        let layout = self
            .types
            .layout(ty)
            .map_err(|errors| self.report(errors))?;
        let number = match name {
            "size_of" => (layout.least == layout.most).then_some(layout.most),
            "align_of" => layout.align,
            _ => {
                return Ok(Val::record(
                    [layout.least, layout.most].map(Val::usize).into(),
                ));
            }
        };
        number.map(Val::usize).ok_or_else(|| {
            self.refuse(
                format!("Rust does not fix the layout of `{}`", self.types.show(ty)),
                "write the number as a const",
            )
        })
    }

    fn float_function(&mut self, ty: &Ty, args: &[Val]) -> Res<Val> {
        let TyKind::Float(bits) = *ty.kind() else {
            return Err(self.invalid("uses as a float what is none"));
        };
        let named = usize::from(matches!(args[0], Val::Ref(_)));
        let numbers = args[named..].iter().map(|arg| self.float(arg));
        let result = match numbers.collect::<Res<Vec<_>>>()?[..] {
            [x, y, z] if bits == 32 => {
                Some(Val::float(libm::fmaf(x as f32, y as f32, z as f32).into()))
            }
            [x, y, z] => Some(Val::float(libm::fma(x, y, z))),
            ref numbers => self.library_function(&text(&args[0]), numbers, bits),
        };
        result.ok_or_else(|| self.invalid("needs an unknown function of floats"))
    }

    fn hint_number(&self, name: &str, value: &Val) -> Res<u32> {
        match self.bits(value, 32)? {
            Wire::Const(n @ 1..=4096, _) => Ok(n as u32),
            Wire::Const(n, _) => Err(self.refuse(
                format!("`hint::{name}` can't take {n}"),
                "give it a number from 1 to 4096",
            )),
            _ => Err(self.stop(
                Cause::NotKnown,
                format!("the number in `hint::{name}` depends on a run-time value"),
                "give it a constant",
            )),
        }
    }

    fn partition(&mut self, array: &Pointer, banks: &Val) -> Res<()> {
        let banks = self.hint_number("partition", banks)?;
        if self.is_flat() {
            return Ok(());
        }
        for place in &array.places {
            let whole = place.path.iter().take_while(|step| step.wire().is_none());
            let path: Vec<Step> = whole.copied().collect();
            let root = self.root(&place.root)?.clone();
            let mut value = self.get(&root, &path)?;
            if let Val::Array(array) = value.clone() {
                if let Root::Slot(slot) = place.root
                    && self.is_storable(&array.element)?
                {
                    self.spill(slot, &path)?;
                    value = self.get(&self.slots.get(slot).clone(), &path)?;
                } else if let Some(rom) = self.table(&array)? {
                    value = Val::Stored(rom);
                }
            }
            if let Val::Stored(layout) = value {
                for mem in layout.memories() {
                    self.build.function.memories[mem].partition = Some(banks);
                }
            }
        }
        Ok(())
    }

    pub(super) fn check_unsealed(&self, slot: usize) -> Res<()> {
        match &self.seal {
            Some(seal) if slot < seal.height => Err(self.refuse(&seal.cause, &seal.remedy)),
            _ => Ok(()),
        }
    }

    /// Takes a beat from the stream at `port`, or sends the one in `beat`.
    fn transfer(&mut self, port: &Pointer, beat: &[Val]) -> Res<Val> {
        self.check_unsealed(0)?;
        self.through(port, &mut |this, place| {
            let root = this.root(&place.root)?.clone();
            let Val::Handle(stream) = this.get(&root, &place.path)? else {
                return Err(this.refuse(
                    "this stream is not an argument of the top function, or has been moved",
                    "pass streams on by `&mut` reference",
                ));
            };
            let ((mem, ty), here) = (this.streams[stream].clone(), Wire::usize(0));
            if !beat.is_empty() {
                let data = this.pack(&Val::record(beat.to_vec()), &ty)?;
                this.build.store(mem, here, &data);
                return Ok(Val::Unit);
            }
            let lanes = 0..this.widths(&ty)?.len() as u32;
            let data: Vec<Wire> = lanes.map(|lane| this.build.load(mem, lane, here)).collect();
            this.build.store(mem, here, &[]);
            this.unpack(&ty, &mut data.into_iter())
        })
    }
}
