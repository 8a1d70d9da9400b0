//! One trip of each kind of loop: `loop`, `while` and `for`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::call::{mix, site};
use super::flow::Join;
use super::{Evaluator, Res, Val, Wire};
use crate::front::tree::{Expr, ExprKind, Label, Pat, TyKind};

/// The `for` loops that the prelude is running.
#[derive(Default)]
pub struct ForLoops {
    bodies: Vec<ForBody>,
    /// Copies of `for` loops' patterns and bodies, which outlive a borrow of the tree.
    copies: FxHashMap<usize, Rc<(Pat, Expr)>>,
}

#[derive(Clone)]
struct ForBody {
    frame: usize,
    label: Label,
    end: Join,
    code: Rc<(Pat, Expr)>,
}

impl Evaluator<'_> {
    pub(super) fn plain_loop(
        &mut self,
        expr: &Expr,
        label: Label,
        condition: Option<&Expr>,
        body: &Expr,
    ) -> Res<Val> {
        let end = self.join();
        self.run_loop(expr, false, &mut |this, next| {
            this.set_label(label, end, next);
            if let Some(condition) = condition {
                this.condition(condition, end)?;
            }
            this.tail(body, next)
        })?;
        self.land(end)
    }

    pub(super) fn for_loop(&mut self, expr: &Expr) -> Res<Val> {
        let ExprKind::For {
            label,
            pat,
            iterator,
            each,
            body,
        } = &expr.kind
        else {
            return Ok(Val::Unit);
        };
        let items = self.value(iterator)?;
        self.at(expr.pos);
        let end = self.join();
        if let TyKind::Adt(_, args) = iterator.ty.kind()
            && let Some(int) = args.first().and_then(|ty| ty.as_int())
            && let adt = self.adt(&iterator.ty)?
            && adt.prelude_path.is_some()
            && &*adt.name == "Range"
        {
            let limit = self.bits(items.part(1), int.bits)?;
            let counter = self.push_slot(items.part(0).clone());
            self.run_loop(expr, items.is_static(), &mut |this, next| {
                let index = this.bits(this.slots.get(counter), int.bits)?;
                let more = this.build.less(index, limit, int.signed);
                this.require(more, end)?;
                this.for_trip(*label, pat, body, Val::Bits(index), end)?;
                this.at(expr.pos);
                let index = this.build.add(index, Wire::Const(1, int.bits));
                this.slots.set(counter, Val::Bits(index));
                Err(this.jump(next, Val::Unit))
            })?;
            return self.land(end);
        }
        let copy = self.for_loops.copies.entry(site(expr));
        let code = copy.or_insert_with(|| Rc::new((Pat::clone(pat), Expr::clone(body))));
        self.for_loops.bodies.push(ForBody {
            frame: self.frame,
            label: *label,
            end,
            code: code.clone(),
        });
        let handle = Val::Handle(self.for_loops.bodies.len() - 1);
        let result = self.invoke(expr, each, vec![items, handle], end);
        self.for_loops.bodies.pop();
        result.and_then(|()| self.land(end))
    }

    /// Runs the body of a `for`, on behalf of the prelude.
    pub(super) fn run_for_body(&mut self, call: &Expr, body: usize, item: Val) -> Res<Val> {
        let body = self.for_loops.bodies[body].clone();
        let outer = self.context;
        self.context = mix(outer, site(call) as u64);
        let result = self.in_frame(body.frame, |this| {
            this.for_trip(body.label, &body.code.0, &body.code.1, item, body.end)
        });
        self.context = outer;
        result
    }

    fn for_trip(&mut self, label: Label, pat: &Pat, body: &Expr, item: Val, end: Join) -> Res<Val> {
        let next = self.join();
        self.set_label(label, end, next);
        self.declare(pat);
        self.bind(pat, item)?;
        self.tail(body, next)?;
        self.land(next)
    }
}
