//! Patterns.

use super::flow::Join;
use super::value::{Pointer, Root, Step};
use super::{Evaluator, Res, Ty, Val, Wire};
use crate::front::tree::{BinOp, Expr, ExprKind, Pat, PatKind, TyKind};

/// Whether the pattern takes the whole value into one variable.
pub fn is_name(pat: &Pat) -> bool {
    matches!(
        pat.kind,
        PatKind::Bind {
            by_ref: false,
            sub: None,
            ..
        }
    )
}

/// Whether the pattern always matches, and only takes a value apart.
pub fn only_moves(pat: &Pat) -> bool {
    match &pat.kind {
        PatKind::Wild => true,
        PatKind::Fields {
            variant: None,
            fields,
        } => fields.iter().all(|(_, field)| only_moves(field)),
        _ => is_name(pat),
    }
}

/// Whether the pattern has alternatives that bind variables.
fn binds_in_alternatives(pat: &Pat, inside: bool) -> bool {
    let inside = inside || matches!(pat.kind, PatKind::Or(_));
    (inside && matches!(pat.kind, PatKind::Bind { .. }))
        || pat.parts().iter().any(|p| binds_in_alternatives(p, inside))
}

/// Bounds on the bits of what a literal or a range of literals matches.
fn literal_bounds(pat: &Pat) -> Option<(u128, u128)> {
    let bits = |expr: &Expr| match expr.kind {
        ExprKind::Int(bits) => Some(bits),
        _ => None,
    };
    let (low, high) = match &pat.kind {
        PatKind::Const(value) => (bits(value)?, bits(value)?),
        PatKind::Range { low, high, .. } => (bits(low.as_ref()?)?, bits(high.as_ref()?)?),
        _ => return None,
    };
    // The bits of a range across zero are not in order.
    (low <= high).then_some((low, high))
}

/// Whether it is plain that no value matches both patterns.
fn are_disjoint(a: &Pat, b: &Pat) -> bool {
    use PatKind::*;
    match (&a.kind, &b.kind) {
        (Deref(a), Deref(b)) => are_disjoint(a, b),
        (Const(_) | Range { .. }, Const(_) | Range { .. }) => {
            let pair = literal_bounds(a).zip(literal_bounds(b));
            pair.is_some_and(|(a, b)| a.1 < b.0 || b.1 < a.0)
        }
        (
            Fields { variant, fields },
            Fields {
                variant: other,
                fields: others,
            },
        ) => {
            let differs = |(at, a): &(usize, Pat)| {
                others.iter().any(|(to, b)| at == to && are_disjoint(a, b))
            };
            variant != other || fields.iter().any(differs)
        }
        _ => false,
    }
}

/// Whether a value may match in several ways, for each of which a guard runs.
fn has_several_ways(pat: &Pat) -> bool {
    let parts = pat.parts();
    let overlaps = |at: usize| parts[..at].iter().any(|it| !are_disjoint(it, parts[at]));
    (matches!(pat.kind, PatKind::Or(_)) && (0..parts.len()).any(overlaps))
        || parts.into_iter().any(has_several_ways)
}

/// Whether such ways lie behind the test of a variant or of a slice's length.
fn has_ways_behind_a_test(pat: &Pat) -> bool {
    match pat.kind {
        PatKind::Or(_) => false,
        PatKind::Fields {
            variant: Some(_), ..
        } => has_several_ways(pat),
        PatKind::Slice { .. } if pat.ty.as_array().is_none() => has_several_ways(pat),
        _ => pat.parts().into_iter().any(has_ways_behind_a_test),
    }
}

/// Whether a guard may see that rustc does not combine alternatives from left to right. It puts off
/// those behind a test, for as long as other arms decide, and takes those after a `..` backwards.
fn is_reordered(pat: &Pat) -> bool {
    let parts = pat.parts();
    let forwards = match &pat.kind {
        PatKind::Or(_) => return parts.into_iter().any(is_reordered),
        PatKind::Slice { suffix, .. } => parts.len() - suffix.len(),
        _ => parts.len(),
    };
    let is_overtaken = |(at, part): (usize, &&Pat)| {
        let binds = |it: &Pat| binds_in_alternatives(it, false);
        let mut later = parts[at + 1..].iter();
        let is_put_off = match at < forwards {
            true => has_ways_behind_a_test,
            false => has_several_ways,
        };
        later.len() > 0
            && is_put_off(part)
            && later.any(|it| (binds(part) || binds(it)) && has_several_ways(it))
    };
    parts.iter().enumerate().any(is_overtaken) || parts.into_iter().any(is_reordered)
}

/// What is left to match.
type Goals<'p> = Vec<(&'p Pat, Pointer)>;

impl Evaluator<'_> {
    /// Makes slots for the pattern's variables.
    pub(super) fn declare(&mut self, pat: &Pat) {
        match &pat.kind {
            PatKind::Bind { local, sub, .. } => {
                self.declare_local(*local);
                if let Some(sub) = sub {
                    self.declare(sub);
                }
            }
            PatKind::Or(alternatives) => alternatives.iter().take(1).for_each(|p| self.declare(p)),
            _ => pat.parts().into_iter().for_each(|part| self.declare(part)),
        }
    }

    pub(super) fn binds_mutably(&self, pat: &Pat) -> bool {
        match &pat.kind {
            PatKind::Bind {
                local,
                by_ref: true,
                ..
            } if self.local(*local).ty.is_mutable_reference() => true,
            _ => pat.parts().iter().any(|part| self.binds_mutably(part)),
        }
    }

    /// Matches a declared pattern that always matches.
    pub(super) fn bind(&mut self, pat: &Pat, value: Val) -> Res<()> {
        match &pat.kind {
            PatKind::Wild => Ok(()),
            PatKind::Bind { local, .. } if is_name(pat) => self.set_local(*local, value),
            PatKind::Fields { fields, .. } if only_moves(pat) => {
                for (index, field) in fields {
                    self.bind(field, value.part(*index).clone())?;
                }
                Ok(())
            }
            _ => {
                let place = Pointer::to(Root::Slot(self.push_slot(value)));
                let never = self.join();
                let matched = self.pattern(pat, &place, never);
                self.take_edges(never);
                matched
            }
        }
    }

    /// Goes on where `place` matches, with the pattern's variables set.
    pub(super) fn pattern(&mut self, pat: &Pat, place: &Pointer, failed: Join) -> Res<()> {
        match &pat.kind {
            PatKind::Wild => Ok(()),
            PatKind::Or(alternatives) if binds_in_alternatives(pat, false) => {
                self.alternatives(alternatives, failed, &mut |this, pat, next| {
                    this.pattern(pat, place, next)
                })
            }
            PatKind::Or(alternatives) => match self.predicate(pat, place)? {
                Some(holds) => self.require(holds, failed),
                None => self.alternatives(alternatives, failed, &mut |this, pat, next| {
                    this.pattern(pat, place, next)
                }),
            },
            _ => {
                for (part, place) in self.match_outermost(pat, place, failed)? {
                    self.pattern(part, &place, failed)?;
                }
                Ok(())
            }
        }
    }

    pub(super) fn guarded_pattern(
        &mut self,
        pat: &Pat,
        guard: Option<&Expr>,
        place: &Pointer,
        failed: Join,
    ) -> Res<()> {
        match guard {
            Some(guard) if is_reordered(pat) => {
                self.at(guard.pos);
                Err(self.refuse("this guard may run for several combinations of the pattern's `|` alternatives, in an order that Rust leaves open", "write an arm for each alternative of one `|`"))
            }
            Some(guard) => self.solve(vec![(pat, place.clone())], guard, failed),
            None => self.pattern(pat, place, failed),
        }
    }

    /// Matches `goals`, last first. A guard that fails is tried again with each later alternative.
    fn solve(&mut self, mut goals: Goals<'_>, guard: &Expr, failed: Join) -> Res<()> {
        while let Some((pat, place)) = goals.pop() {
            if let PatKind::Or(alternatives) = &pat.kind {
                return self.alternatives(alternatives, failed, &mut |this, pat, next| {
                    let mut goals = goals.clone();
                    goals.push((pat, place.clone()));
                    this.solve(goals, guard, next)
                });
            }
            // Until the guard has passed, Rust's variable is the matched place itself, not a copy.
            if matches!(pat.kind, PatKind::Bind { by_ref: false, .. }) && self.holds_cell(&pat.ty) {
                self.at(guard.pos);
                return Err(self.refuse("this guard's pattern moves a `Cell`, which the guard may change in its old place", "bind it with `ref`, or match on a reference"));
            }
            let more = self.match_outermost(pat, &place, failed)?;
            goals.extend(more.into_iter().rev());
        }
        self.condition(guard, failed)
    }

    fn alternatives<'p>(
        &mut self,
        alternatives: &'p [Pat],
        failed: Join,
        attempt: &mut dyn FnMut(&mut Self, &'p Pat, Join) -> Res<()>,
    ) -> Res<()> {
        let matched = self.open_join();
        let mut rest = Ok(Val::Unit);
        for alternative in alternatives {
            self.spend(1)?;
            let next = self.join();
            let result = attempt(self, alternative, next);
            self.deliver(matched, result.map(|()| Val::Unit))?;
            rest = self.land(next);
            if rest.is_err() {
                break;
            }
        }
        self.deliver(failed, rest)?;
        self.land(matched).map(drop)
    }

    /// Whether `place` matches, for a pattern that only compares one value.
    fn predicate(&mut self, pat: &Pat, place: &Pointer) -> Res<Option<Wire>> {
        self.at(pat.pos);
        let mut holds = Wire::TRUE;
        match &pat.kind {
            PatKind::Const(expected) if pat.ty.is_scalar() => {
                holds = self.compare_with(BinOp::Eq, place, expected, &pat.ty)?;
            }
            PatKind::Range {
                low,
                high,
                inclusive,
            } => {
                let below = if *inclusive { BinOp::Le } else { BinOp::Lt };
                for (op, bound) in [(BinOp::Ge, low), (below, high)] {
                    if let Some(bound) = bound {
                        let within = self.compare_with(op, place, bound, &pat.ty)?;
                        holds = self.build.and(holds, within);
                    }
                }
            }
            PatKind::Fields {
                variant: Some(variant),
                fields,
            } if fields.is_empty() => holds = self.is_variant(place, &pat.ty, *variant)?,
            PatKind::Or(alternatives) => {
                holds = Wire::FALSE;
                for alternative in alternatives {
                    let Some(matches) = self.predicate(alternative, place)? else {
                        return Ok(None);
                    };
                    holds = self.build.or(holds, matches);
                }
            }
            _ => return Ok(None),
        }
        Ok(Some(holds))
    }

    fn compare_with(&mut self, op: BinOp, place: &Pointer, other: &Expr, ty: &Ty) -> Res<Wire> {
        let (value, other) = (self.peek(place, ty)?, self.value(other)?);
        let result = self.binary(op, &value, &other, ty, ty)?;
        self.bits(&result, 1)
    }

    fn is_variant(&mut self, place: &Pointer, ty: &Ty, variant: usize) -> Res<Wire> {
        let Val::Enum(value) = self.peek(place, ty)? else {
            return Err(self.invalid("matches a value that is not initialised"));
        };
        Ok(match value.fields(variant) {
            Some(_) if value.variants.len() > 1 => self.is(value.tag, variant),
            fields => Wire::bool(fields.is_some()),
        })
    }

    /// Tests and binds at the top of a pattern that has no alternatives there.
    fn match_outermost<'p>(&mut self, pat: &'p Pat, at: &Pointer, failed: Join) -> Res<Goals<'p>> {
        self.steps += 2;
        if let Some(holds) = self.predicate(pat, at)? {
            self.require(holds, failed)?;
            return Ok(Vec::new());
        }
        Ok(match &pat.kind {
            PatKind::Bind { local, by_ref, sub } => {
                let value = match by_ref {
                    true => Val::reference(at.clone()),
                    false => self.read(at, &pat.ty)?,
                };
                self.set_local(*local, value)?;
                sub.iter().map(|sub| (&**sub, at.clone())).collect()
            }
            PatKind::Deref(inner) => {
                let reference = self.peek(at, &pat.ty)?;
                vec![(&**inner, self.pointer(reference)?)]
            }
            PatKind::Fields { variant, fields } => {
                let mut at = at.clone();
                if let Some(variant) = *variant {
                    let holds = self.is_variant(&at, &pat.ty, variant)?;
                    self.require(holds, failed)?;
                    at = at.then(Step::Variant(variant));
                }
                let goal =
                    |(index, pat): &'p (usize, Pat)| (pat, at.clone().then(Step::Field(*index)));
                fields.iter().map(goal).collect()
            }
            PatKind::Const(expected) => {
                let expected = Pointer::to(Root::Const(self.value(expected)?.into()));
                self.match_equal(at, &expected, &pat.ty, failed)?;
                Vec::new()
            }
            PatKind::Slice { .. } => self.match_slice(pat, at, failed)?,
            PatKind::Wild | PatKind::Range { .. } | PatKind::Or(_) => Vec::new(),
        })
    }

    fn match_slice<'p>(&mut self, pat: &'p Pat, at: &Pointer, failed: Join) -> Res<Goals<'p>> {
        let mut goals = Vec::new();
        let PatKind::Slice {
            prefix,
            rest,
            suffix,
        } = &pat.kind
        else {
            return Ok(goals);
        };
        let len = self.length(at, &pat.ty)?;
        let fixed = Wire::usize((prefix.len() + suffix.len()) as u64);
        let fits = match rest {
            Some(_) => self.compare(BinOp::Ge, len, fixed, false),
            None => self.build.equal(len, fixed),
        };
        self.require(fits, failed)?;
        for (index, part) in prefix.iter().enumerate() {
            goals.push((part, self.element(at.clone(), Wire::usize(index as u64))));
        }
        if let Some(rest) = rest {
            let (start, left) = (Wire::usize(prefix.len() as u64), self.build.sub(len, fixed));
            let mut between = self.subslice(at.clone(), start, left);
            between.len = between.len.filter(|_| rest.ty.as_array().is_none());
            goals.push((&**rest, between));
        }
        for (index, part) in suffix.iter().enumerate() {
            let back = Wire::usize((suffix.len() - index) as u64);
            let index = self.build.sub(len, back);
            goals.push((part, self.element(at.clone(), index)));
        }
        Ok(goals)
    }

    /// Goes on where the value at `at` has the structure of the constant at `expected`.
    fn match_equal(&mut self, at: &Pointer, expected: &Pointer, ty: &Ty, failed: Join) -> Res<()> {
        self.spend(1)?;
        let (mut at, mut expected) = (at.clone(), expected.clone());
        let fields = match ty.kind() {
            TyKind::Ref(target, _) => {
                let (a, b) = (self.peek(&at, ty)?, self.peek(&expected, ty)?);
                return self.match_equal(&self.pointer(a)?, &self.pointer(b)?, target, failed);
            }
            TyKind::Array(..) | TyKind::Slice(_) | TyKind::Str => {
                let (len, wanted) = (self.length(&at, ty)?, self.length(&expected, ty)?);
                let same = self.build.equal(len, wanted);
                self.require(same, failed)?;
                let element = super::pack::element_type(ty);
                for index in (0..wanted.known().unwrap_or(0) as u64).map(Wire::usize) {
                    let a = self.element(at.clone(), index);
                    let b = self.element(expected.clone(), index);
                    self.match_equal(&a, &b, &element, failed)?;
                }
                return Ok(());
            }
            _ if ty.is_scalar() => {
                let (a, b) = (self.peek(&at, ty)?, self.peek(&expected, ty)?);
                let same = self.binary(BinOp::Eq, &a, &b, ty, ty)?;
                let same = self.bits(&same, 1)?;
                return self.require(same, failed);
            }
            _ => match self.peek(&expected, ty)? {
                Val::Enum(value) => {
                    let variant = value.variants[0].0;
                    let holds = self.is_variant(&at, ty, variant)?;
                    self.require(holds, failed)?;
                    at = at.then(Step::Variant(variant));
                    expected = expected.then(Step::Variant(variant));
                    self.field_types(ty, variant)?
                }
                _ => self.field_types(ty, 0)?,
            },
        };
        for (index, ty) in fields.iter().enumerate() {
            let field = |whole: &Pointer| whole.clone().then(Step::Field(index));
            self.match_equal(&field(&at), &field(&expected), ty, failed)?;
        }
        Ok(())
    }
}
