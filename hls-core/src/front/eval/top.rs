//! The top function: its arguments as ports, and its result.

use std::rc::Rc;

use super::float::Library;
use super::memory::Layout;
use super::pack::{Form, innermost};
use super::value::{Pointer, Root};
use super::{Body, Errors, Evaluator, Res, Stop, Ty, Types, Val, limits};
use crate::front::signature::{Borrow, Shape, Signature, Variant};
use crate::front::tree::{Callee, Pat, PatKind, TyKind};
use crate::front::types::Top;
use crate::ir::{Argument, Function, MemoryKind, Passing, Target};
use crate::options::Calls;

/// Evaluates the function with the attribute on unknown arguments.
pub fn function(types: &Types<'_>, top: &Top) -> Result<(Function, Signature), Errors> {
    let (function, signature, library) = evaluate(types, top, Library::Portable(None))?;
    if let Library::Portable(Some(error)) = library
        && !evaluate(types, top, Library::Host).is_ok_and(|(other, ..)| other == function)
    {
        return Err(vec![error]);
    }
    Ok((function, signature))
}

fn evaluate(
    types: &Types<'_>,
    top: &Top,
    library: Library,
) -> Result<(Function, Signature, Library), Errors> {
    let Callee::Body(body) = types.callee(&top.instance)? else {
        return Err(Vec::new());
    };
    let mut evaluator = Evaluator::new(types, top.options.clone(), top.pos);
    evaluator.library = library;
    let interface = &mut evaluator.build.function.interface;
    interface.name = (top.options.name.clone()).unwrap_or_else(|| body.name.to_string());
    interface.calls = top.options.calls;
    let mut ports = Ports::default();
    for (position, pat) in body.params.iter().enumerate() {
        let result = evaluator.argument(&body, position, pat, &mut ports);
        evaluator.note(result);
    }
    evaluator.build.pos = body.pos;
    let result = evaluator.result(&body.result);
    let result = evaluator.note(result);
    let outcome = match evaluator.errors.is_empty() {
        true => evaluator.run(body, ports.values, &ports.updated),
        false => Ok(()),
    };
    evaluator.conclude(outcome)?;
    let signature = Signature {
        arguments: ports.shapes,
        result: result.ok_or_else(Vec::new)?,
    };
    let function = evaluator.build.finish();
    limits::check_numbers(&function).map_err(|error| vec![error])?;
    Ok((function, signature, evaluator.library))
}

#[derive(Default)]
struct Ports {
    values: Vec<Val>,
    shapes: Vec<(Borrow, Shape)>,
    /// The slots and types behind `InOut` arguments.
    updated: Vec<(usize, Ty)>,
    fields: u32,
}

impl Evaluator<'_> {
    /// Keeps a failure, so that those of all arguments are reported together.
    fn note<T>(&mut self, result: Res<T>) -> Option<T> {
        if let Err(Stop::Failed(failure)) = &result {
            self.errors.push(failure.error.clone());
        }
        result.ok()
    }

    fn result(&mut self, ty: &Ty) -> Res<Shape> {
        self.build.function.interface.result = self.widths(ty)?.to_vec();
        self.shape(ty)
    }

    fn run(&mut self, body: Rc<Body>, args: Vec<Val>, updated: &[(usize, Ty)]) -> Res<()> {
        let out = self.join();
        self.enter(body.clone(), args, out)?;
        let result = self.land(out)?;
        let mut wires = self.pack(&result, &body.result)?;
        for (slot, ty) in updated {
            wires.extend(self.pack(&self.slots.get(*slot).clone(), ty)?);
        }
        self.build.leave(self.build.block, Target::Return, &wires);
        Ok(())
    }

    fn argument(&mut self, body: &Body, position: usize, pat: &Pat, ports: &mut Ports) -> Res<()> {
        self.build.pos = pat.pos;
        let name = match &pat.kind {
            PatKind::Bind { local, .. } if !body.locals[*local].name.is_empty() => {
                body.locals[*local].name.to_string()
            }
            _ => format!("arg{position}"),
        };
        let (borrow, ty) = match pat.ty.kind() {
            TyKind::Ref(target, _) if target.is_unsized() => {
                return Err(self.unpackable(&pat.ty));
            }
            TyKind::Ref(target, true) => (Borrow::Mutable, target),
            TyKind::Ref(target, false) => (Borrow::Shared, target),
            _ => (Borrow::Owned, &pat.ty),
        };
        let (element, words) = innermost(ty);
        let stream = self.stream_type(ty)?;
        let is_array = element != ty;
        let (passing, mut value) = if let Some((kind, beat)) = &stream {
            self.stream(ty, kind.clone(), beat, borrow)?
        } else if borrow != Borrow::Owned
            && is_array
            && words > 0
            && !self.widths(element)?.is_empty()
        {
            self.ram(ty, borrow == Borrow::Mutable)?
        } else {
            self.wires(ty, borrow == Borrow::Mutable && !is_array, ports)?
        };
        if let Passing::Ram { mem, .. } | Passing::Stream { mem } = passing {
            self.build.function.memories[mem].name = name.as_str().into();
        }
        self.name(&value, &name, pat.pos);
        if borrow != Borrow::Owned {
            value = Val::reference(Pointer::to(Root::Slot(self.push_slot(value))));
        }
        let shape = match stream {
            Some((MemoryKind::Input, beat)) => Shape::Input(Box::new(self.shape(&beat)?)),
            Some((_, beat)) => Shape::Output(Box::new(self.shape(&beat)?)),
            None => self.shape(ty)?,
        };
        ports.values.push(value);
        ports.shapes.push((borrow, shape));
        let arguments = &mut self.build.function.interface.arguments;
        arguments.push(Argument { name, passing });
        Ok(())
    }

    /// An argument whose bits are all on ports at once.
    fn wires(&mut self, ty: &Ty, is_updated: bool, ports: &mut Ports) -> Res<(Passing, Val)> {
        let fields = self.widths(ty)?.to_vec();
        let numbered = fields.iter().zip(ports.fields..);
        let wires: Vec<_> = numbered.map(|(&w, n)| self.build.argument(n, w)).collect();
        ports.fields += fields.len() as u32;
        let value = self.unpack(ty, &mut wires.into_iter())?;
        if !is_updated {
            return Ok((Passing::Value { fields }, value));
        }
        ports.updated.push((self.slots.len(), ty.clone()));
        Ok((Passing::InOut { fields }, value))
    }

    fn ram(&mut self, ty: &Ty, writable: bool) -> Res<(Passing, Val)> {
        let (element, words) = innermost(ty);
        match self.options.calls {
            Calls::Combinational => Err(self.refuse(
                "a reference to an array is a RAM, which `comb` has no clock to read",
                "take the array by value, or remove `comb`",
            )),
            Calls::Every(_) if writable => Err(self.refuse(
                "with `ii`, calls overlap, so they can't write a RAM",
                "take the array by value and return the new one, or remove `ii`",
            )),
            _ if words > limits::ARGUMENT_WORDS => {
                Err(self.too_long(words, limits::ARGUMENT_WORDS))
            }
            _ => {
                let lanes = self.widths(element)?.to_vec();
                let mem = self.new_memory(MemoryKind::Argument, words, lanes);
                let value = Val::Stored(Rc::new(Layout::packed(ty, mem)));
                Ok((Passing::Ram { mem, writable }, value))
            }
        }
    }

    pub(super) fn stream_type(&mut self, ty: &Ty) -> Res<Option<(MemoryKind, Ty)>> {
        let TyKind::Adt(_, args) = ty.kind() else {
            return Ok(None);
        };
        let adt = self.adt(ty)?;
        Ok(match (adt.prelude_path.is_some(), &*adt.name, &args[..]) {
            (true, "Input", [beat]) => Some((MemoryKind::Input, beat.clone())),
            (true, "Output", [beat]) => Some((MemoryKind::Output, beat.clone())),
            _ => None,
        })
    }

    fn stream(&mut self, ty: &Ty, kind: MemoryKind, beat: &Ty, how: Borrow) -> Res<(Passing, Val)> {
        if how != Borrow::Mutable {
            let shown = self.types.show(ty);
            let remedy = format!("take it as `&mut {shown}`");
            return Err(self.refuse("a stream must be passed by `&mut` reference", remedy));
        }
        if self.is_flat() {
            return Err(self.refuse(
                "a stream may stall, so it does not go with `comb` or `ii`",
                "remove the option: a loop over a stream is pipelined without it",
            ));
        }
        let word = Ty::tuple([beat.clone(), Ty::bool()]);
        let lanes = self.widths(&word)?.to_vec();
        let mem = self.new_memory(kind, 1, lanes);
        let mut fields = vec![Val::Bits(super::Wire::FALSE); self.field_types(ty, 0)?.len()];
        fields[0] = Val::Handle(self.streams.len());
        self.streams.push((mem, word));
        Ok((Passing::Stream { mem }, Val::record(fields)))
    }

    fn named_shapes(&mut self, fields: &[(Rc<str>, Ty)]) -> Res<Vec<(String, Shape)>> {
        let shapes = (fields.iter()).map(|(name, ty)| Ok((name.to_string(), self.shape(ty)?)));
        shapes.collect()
    }

    fn shape(&mut self, ty: &Ty) -> Res<Shape> {
        self.spend(1)?;
        Ok(match (ty.kind(), self.form(ty)?) {
            (TyKind::Bool, _) => Shape::Bool,
            (TyKind::Char, _) => Shape::Char,
            (TyKind::Int(int), _) => Shape::Int {
                name: int.name(),
                bits: int.bits,
                signed: int.signed,
            },
            (TyKind::Tuple(members), _) => {
                Shape::Tuple(members.iter().map(|m| self.shape(m)).collect::<Res<_>>()?)
            }
            (_, Form::Array(element, len)) => Shape::Array(Box::new(self.shape(&element)?), len),
            (_, Form::Narrow(bits, base)) => Shape::Arbitrary {
                bits,
                signed: base.signed,
                base: base.bits,
            },
            (TyKind::Adt(..), Form::Record(_) | Form::Enum(_)) => self.adt_shape(ty)?,
            _ => return Err(self.unpackable(ty)),
        })
    }

    fn adt_shape(&mut self, ty: &Ty) -> Res<Shape> {
        let adt = self.adt(ty)?;
        if adt.prelude_path.is_some()
            && adt.name.starts_with("Fixed")
            && let Some(int) = self.field_types(ty, 0)?.first().and_then(Ty::as_int)
        {
            let (bits, signed) = (int.bits, int.signed);
            return Ok(Shape::Fixed { bits, signed });
        }
        let path = self.types.path_from_top(ty).map_err(|e| self.report(e))?;
        if !adt.is_enum {
            let fields = self.named_shapes(&adt.variants[0].fields)?;
            return Ok(Shape::Struct { path, fields });
        }
        let mut variants = Vec::new();
        for variant in &adt.variants {
            variants.push(Variant {
                name: variant.name.to_string(),
                fields: self.named_shapes(&variant.fields)?,
            });
        }
        Ok(Shape::Enum { path, variants })
    }
}
