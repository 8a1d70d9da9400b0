//! Calls, which are all inlined, and the variables of each.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::flow::{Join, reached};
use super::{Cause, Evaluator, Instance, Pos, Res, Stop, Val, limits};
use crate::front::tree::{Body, Callee, Expr, ExprKind, Label, Local, LocalId, Stmt};

const NO_SLOT: usize = usize::MAX;

pub struct Frame {
    pub body: Rc<Body>,
    /// Where `return` leads.
    pub out: Join,
    /// The caller's frame, and the user's call that led here.
    pub called_from: Option<(usize, Pos)>,
    slots: Vec<usize>,
    /// Where `break` and `continue` lead.
    labels: FxHashMap<Label, (Join, Join)>,
    /// The slots of temporaries that last as long as a `let`, by the address of their expression.
    lasting: FxHashMap<usize, usize>,
}

/// What tells `expr` from all others.
pub fn site(expr: &Expr) -> usize {
    std::ptr::from_ref(expr).addr()
}

pub fn mix(context: u64, number: u64) -> u64 {
    let mixed = (context ^ number).wrapping_add(1);
    let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ (mixed >> 29)).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl Evaluator<'_> {
    pub(super) fn local(&self, local: LocalId) -> &Local {
        &self.frames[self.frame].body.locals[local]
    }

    pub(super) fn slot(&self, local: LocalId) -> Res<usize> {
        let slot = self.frames[self.frame].slots[local.index()];
        match slot < self.slots.len() {
            true => Ok(slot),
            false => Err(self.invalid("uses a variable that is out of scope")),
        }
    }

    pub(super) fn push_slot(&mut self, value: Val) -> usize {
        if self.owners.len() > self.slots.len() {
            self.owners.truncate(self.slots.len());
        }
        self.slots.push(value)
    }

    pub(super) fn declare_local(&mut self, local: LocalId) {
        let slot = self.push_slot(Val::Undefined);
        let frame = &mut self.frames[self.frame];
        frame.slots[local.index()] = slot;
        if !self.in_prelude {
            let local = &frame.body.locals[local];
            self.owners.resize(slot, None);
            self.owners.push(Some((local.name.clone(), local.pos)));
        }
    }

    pub(super) fn set_local(&mut self, local: LocalId, value: Val) -> Res<()> {
        let slot = self.slot(local)?;
        if !self.in_prelude && !self.in_const {
            self.name_slot(slot, &value);
        }
        self.slots.set(slot, value);
        Ok(())
    }

    /// Names `value` after the user's variable in `slot`, if there is one.
    pub(super) fn name_slot(&mut self, slot: usize, value: &Val) {
        if let Some((name, pos)) = self.owners.get(slot).cloned().flatten() {
            self.name(value, &name, pos);
        }
    }

    pub(super) fn name(&mut self, value: &Val, name: &str, pos: Pos) {
        const MOST_NAMED: usize = 64;
        match value {
            _ if name.is_empty() => {}
            Val::Bits(wire) => self.build.name(*wire, name),
            Val::Stored(layout) => self.name_memories(layout, name, pos),
            Val::Record(fields) => fields.iter().for_each(|v| self.name(v, name, pos)),
            Val::Array(array) if array.items.len() <= MOST_NAMED && array.element.is_scalar() => {
                for (index, item) in array.items.iter().enumerate() {
                    if let Val::Bits(wire @ super::Wire::Run(..)) = item {
                        self.build.name(*wire, &format!("{name}_{index}"));
                    }
                }
            }
            _ => {}
        }
    }

    pub(super) fn label(&self, label: Label) -> Res<(Join, Join)> {
        let found = self.frames[self.frame].labels.get(&label).copied();
        found.ok_or_else(|| self.invalid("jumps to a label that is out of scope"))
    }

    pub(super) fn set_label(&mut self, label: Label, end: Join, next: Join) {
        self.frames[self.frame].labels.insert(label, (end, next));
    }

    /// A slot for the value of `expr`.
    pub(super) fn temporary(&mut self, expr: &Expr, value: Val) -> usize {
        let lasting = &self.frames[self.frame].lasting;
        match lasting.get(&site(expr)) {
            Some(&slot) => {
                self.slots.set(slot, value);
                slot
            }
            None => self.push_slot(value),
        }
    }

    /// Makes slots for those temporaries in the value of a `let` that last as long as its variables.
    pub(super) fn extend_temporaries(&mut self, expr: &Expr, borrowed: bool) {
        if borrowed && !expr.is_place() {
            let slot = self.push_slot(Val::Undefined);
            self.frames[self.frame].lasting.insert(site(expr), slot);
        }
        let mut extend = |part: &Expr| self.extend_temporaries(part, false);
        match &expr.kind {
            ExprKind::Ref(place) => self.extend_temporaries(place, true),
            ExprKind::Field(whole, _) | ExprKind::Index(whole, _) if borrowed => {
                self.extend_temporaries(whole, true);
            }
            ExprKind::Deref(part) | ExprKind::Unsize(part) | ExprKind::Cast(part) => extend(part),
            ExprKind::Tuple(parts) | ExprKind::Array(parts) => parts.iter().for_each(extend),
            // The calls behind `&make()[1..]` and `&*wrapper()` pass their operand on.
            ExprKind::Call(_, args) if super::pack::may_borrow(&expr.ty) => {
                args.iter().for_each(extend);
            }
            ExprKind::Adt { fields, .. } => fields.iter().for_each(|(_, field)| extend(field)),
            ExprKind::Block { value, stmts, .. } => {
                value.as_deref().into_iter().for_each(&mut extend);
                if let [.., Stmt::Expr(last)] = &stmts[..]
                    && let ExprKind::Break(_, Some(value)) = &last.kind
                {
                    extend(value);
                }
            }
            ExprKind::If(_, then, otherwise) => {
                extend(then);
                otherwise.as_deref().into_iter().for_each(extend);
            }
            ExprKind::Match(_, arms) => arms.iter().for_each(|arm| extend(&arm.value)),
            _ => {}
        }
    }

    pub(super) fn call(&mut self, expr: &Expr, instance: &Instance, args: &[Expr]) -> Res<Val> {
        let args = self.values(args)?;
        self.at(expr.pos);
        self.apply(expr, instance, args)
    }

    pub(super) fn apply(&mut self, expr: &Expr, instance: &Instance, args: Vec<Val>) -> Res<Val> {
        let out = self.join();
        self.invoke(expr, instance, args, out)?;
        self.land(out)
    }

    /// Calls a function, all of whose paths end with a jump to `out`.
    pub(super) fn invoke(
        &mut self,
        expr: &Expr,
        f: &Instance,
        args: Vec<Val>,
        out: Join,
    ) -> Res<()> {
        self.spend(4)?;
        let value = match self.types.callee(f) {
            Ok(Callee::Body(body)) => {
                let outer = self.context;
                self.context = mix(outer, site(expr) as u64);
                let result = self.enter(body, args, out);
                self.context = outer;
                return result;
            }
            Ok(Callee::Intrinsic(name, generics)) => self.intrinsic(&name, &generics, args),
            Err(errors) => match self.report(errors) {
                Stop::Diverged if !self.in_const => self.made_up(&expr.ty),
                stop => Err(stop),
            },
        };
        self.deliver(out, value)
    }

    pub(super) fn enter(&mut self, body: Rc<Body>, args: Vec<Val>, out: Join) -> Res<()> {
        if self.frames.len() >= limits::DEPTH {
            return Err(self.too_deep(&body));
        }
        let (out, pos) = (self.scoped(out), self.build.pos);
        self.frames.push(Frame {
            body: body.clone(),
            out,
            called_from: (!self.frames.is_empty()).then_some((self.frame, pos)),
            slots: vec![NO_SLOT; body.locals.len()],
            labels: FxHashMap::default(),
            lasting: FxHashMap::default(),
        });
        let seal = self.seal.clone();
        let result = self.in_frame(self.frames.len() - 1, |this| {
            for (pat, value) in body.params.iter().zip(args) {
                this.declare(pat);
                this.bind(pat, value)?;
            }
            this.tail(&body.value, out)
        });
        self.frames.pop();
        self.seal = seal;
        reached(result).map(drop)
    }

    pub(super) fn in_frame<T>(&mut self, frame: usize, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.frame, self.in_prelude, self.build.pos);
        self.frame = frame;
        self.in_prelude = self.frames[frame].body.in_prelude;
        let result = run(self);
        (self.frame, self.in_prelude, self.build.pos) = outer;
        result
    }

    /// Blames the latest call of the function that has the most calls in progress.
    fn too_deep(&mut self, callee: &Rc<Body>) -> Stop {
        let calls = |body: &Rc<Body>| {
            let frames = self.frames.iter();
            frames.filter(|f| Rc::ptr_eq(&f.body, body)).count()
        };
        let users = self.frames.iter().filter(|frame| !frame.body.in_prelude);
        let worst = users.max_by_key(|frame| calls(&frame.body));
        let body = worst.map_or(callee, |frame| &frame.body);
        let (name, limit) = (&body.name, limits::DEPTH);
        let message = match calls(body) {
            0 | 1 => format!("calls are nested too deeply: the limit is {limit}"),
            _ => format!(
                "the recursion of `{name}` does not end at compile time within the limit of \
                 {limit} nested calls, and hardware has no call stack"
            ),
        };
        if let Some((_, pos)) = worst.and_then(|frame| frame.called_from) {
            self.build.pos = pos;
        }
        self.stop(
            Cause::NotKnown,
            message,
            "rewrite it as a loop, or make its depth depend only on constants",
        )
    }

    pub(super) fn call_pointer(&mut self, expr: &Expr, callee: &Expr, args: &[Expr]) -> Res<Val> {
        let callee = self.value(callee)?;
        let mut args = self.values(args)?;
        self.at(expr.pos);
        match callee {
            Val::Handle(body) => self.run_for_body(expr, body, args.pop().unwrap_or(Val::Unit)),
            Val::Enum(pointer) => {
                let labels: Vec<usize> = pointer.variants.iter().map(|(f, _)| *f).collect();
                self.switch(pointer.tag, &labels, &mut |this, position| {
                    let instance = this.functions[labels[position]].clone();
                    let args = args.iter().map(|arg| this.duplicate(arg.clone()));
                    let args = args.collect::<Res<_>>()?;
                    let outer = this.context;
                    this.context = mix(outer, labels[position] as u64);
                    let result = this.apply(expr, &instance, args);
                    this.context = outer;
                    result
                })
            }
            _ => Err(self.invalid("calls something that is not a function")),
        }
    }

    /// The value of a const or static.
    pub(super) fn constant(&mut self, instance: &Instance) -> Res<Rc<Val>> {
        if let Some(known) = self.consts.get(instance) {
            return Ok(known.clone());
        }
        let body = match self.types.callee(instance) {
            Ok(Callee::Body(body)) => body,
            Ok(Callee::Intrinsic(..)) => return Err(self.invalid("uses a function as a const")),
            Err(errors) => return Err(self.report(errors)),
        };
        let value = self.run_const(&body)?;
        self.tables.name(&value, &body);
        let value = Rc::new(value);
        self.consts.insert(instance.clone(), value.clone());
        Ok(value)
    }

    pub(super) fn run_const(&mut self, body: &Rc<Body>) -> Res<Val> {
        let outer = std::mem::replace(&mut self.in_const, true);
        let out = self.join();
        let result = self.enter(body.clone(), Vec::new(), out);
        self.in_const = outer;
        result?;
        self.land(out)
    }
}
