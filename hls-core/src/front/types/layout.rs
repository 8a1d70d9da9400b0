//! What the prelude asks about a type: its size in Rust, and whose impls it has.

use super::items::lower::Lower;
use super::items::{Predicate, TraitRef};
use super::traits::{Solver, Source};
use super::{Res, Types, cached};
use crate::front::prelude;
use crate::front::tree::{DefId, Ty, TyKind};

/// The layout that rustc gives a type on a 64-bit host, as far as it is known.
#[derive(Clone, Copy)]
pub struct Layout {
    /// Bounds on the size, in bytes.
    pub least: u64,
    pub most: u64,
    pub align: Option<u64>,
    /// Some bit patterns are no values, so an enum around it may keep its tag there.
    has_niche: bool,
}

impl Layout {
    const UNKNOWN: Self = Self {
        least: 0,
        most: u64::MAX,
        align: None,
        has_niche: true,
    };

    fn scalar(bytes: u64, has_niche: bool) -> Self {
        Self {
            least: bytes,
            most: bytes,
            align: Some(bytes.max(1)),
            has_niche,
        }
    }

    fn times(self, count: u64) -> Self {
        Self {
            least: self.least.saturating_mul(count),
            most: self.most.saturating_mul(count),
            ..self
        }
    }

    fn padded(self, align: Option<u64>) -> Self {
        let Some(to) = align else {
            return Self::UNKNOWN;
        };
        let pad = |size: u64| size.checked_next_multiple_of(to).unwrap_or(u64::MAX);
        Self {
            least: pad(self.least),
            most: pad(self.most),
            align: self.align.map(|own| own.max(to)),
            ..self
        }
    }

    /// The fields one after another, each at its alignment.
    fn sequence(fields: impl IntoIterator<Item = Self>) -> Self {
        let whole = fields.into_iter().fold(Self::scalar(0, false), |all, it| {
            let all = all.padded(it.align);
            Self {
                least: all.least.saturating_add(it.least),
                most: all.most.saturating_add(it.most),
                has_niche: all.has_niche || it.has_niche,
                ..all
            }
        });
        whole.padded(whole.align)
    }

    /// The same after `tag`, in the order that wastes least.
    fn reordered(tag: u64, mut fields: Vec<Self>) -> Self {
        fields.sort_by_key(|field| field.align);
        Self::sequence([Self::scalar(tag, tag > 0)].into_iter().chain(fields))
    }

    fn overlaid(variants: impl Iterator<Item = Self>) -> Self {
        variants.fold(Self::scalar(0, true), |all, it| {
            let (least, most) = (all.least.max(it.least), all.most.max(it.most));
            let all = Self { least, most, ..all }.padded(it.align);
            all.padded(all.align)
        })
    }
}

/// The bytes of the smallest integer that holds every discriminant.
fn tag_size(discriminants: &[i128]) -> u64 {
    let values = || discriminants.iter().copied();
    let is_signed = values().any(|value| value < 0);
    let fits = |bytes: &u64| {
        let bits = bytes * 8 - u64::from(is_signed);
        values().all(|value| matches!(value >> bits, 0 | -1))
    };
    [1, 2, 4].into_iter().find(fits).unwrap_or(8)
}

impl Types<'_> {
    /// For a slice or a string, that of one element.
    pub fn layout(&self, ty: &Ty) -> Res<Layout> {
        Ok(match ty.kind() {
            TyKind::Bool => Layout::scalar(1, true),
            TyKind::Char => Layout::scalar(4, true),
            TyKind::Int(int) => Layout::scalar((int.bits / 8).into(), false),
            TyKind::Float(bits) => Layout::scalar((bits / 8).into(), false),
            TyKind::Ref(target, _) => {
                let is_wide = target.is_unsized();
                Layout::scalar(8, true).times(1 + u64::from(is_wide))
            }
            TyKind::Array(element, len) => {
                let len = len.as_const().unwrap_or(0);
                self.layout(element)?.times(len as u64)
            }
            TyKind::Slice(element) => self.layout(element)?,
            TyKind::Str => Layout::scalar(1, false),
            TyKind::Tuple(members) => Layout::reordered(0, self.layouts(members.iter())?),
            TyKind::Adt(id, _) => self.adt_layout(*id, ty)?,
            _ => Layout::UNKNOWN,
        })
    }

    fn layouts<'t>(&self, types: impl Iterator<Item = &'t Ty>) -> Res<Vec<Layout>> {
        types.map(|ty| self.layout(ty)).collect()
    }

    fn adt_layout(&self, id: DefId, ty: &Ty) -> Res<Layout> {
        let (def, adt) = (self.def(id), self.adt(ty)?);
        let words = &def.attributes.repr;
        let is_c = words.iter().any(|word| &**word == "C");
        let is_packed = words.iter().any(|it| ["packed", "align"].contains(&&**it));
        let is_like_ours = adt.prelude_path.as_ref().is_none_or(|path| {
            prelude::crosses_ports(&adt.name)
                || path.starts_with("fixed::")
                || path.starts_with("arbitrary_int::")
        });
        if is_packed || !is_like_ours || (adt.is_enum && is_c) {
            return Ok(Layout::UNKNOWN);
        }
        let fields = adt.variants.iter().map(|variant| &variant.fields);
        let fields = fields.map(|fields| self.layouts(fields.iter().map(|(_, ty)| ty)));
        let variants = fields.collect::<Res<Vec<_>>>()?;
        let each = || variants.iter().cloned();
        Ok(match (def.integer_repr(), &variants[..]) {
            (Some(int), _) => {
                let tag = Layout::scalar((int.bits / 8).into(), true);
                Layout::overlaid(each().map(|it| Layout::sequence([vec![tag], it].concat())))
            }
            (None, [fields]) if is_c => Layout::sequence(fields.clone()),
            (None, [fields]) => Layout::reordered(0, fields.clone()),
            (None, []) => Layout::scalar(0, true),
            (None, _) => {
                let numbers = (0..variants.len()).map(|variant| self.discriminant(ty, variant));
                let tag = tag_size(&numbers.collect::<Res<Vec<_>>>()?);
                let tagged = each().map(|it| Layout::reordered(tag, it));
                let mut layout = Layout::overlaid(tagged);
                if variants.iter().flatten().any(|field| field.has_niche) {
                    layout.least =
                        Layout::overlaid(each().map(|it| Layout::reordered(0, it))).least;
                }
                layout
            }
        })
    }

    /// Whether `test` holds of `ty`, or of a type within those that the search `enters`.
    fn holds(
        &self,
        ty: &Ty,
        enters: &dyn Fn(&Ty) -> bool,
        test: &dyn Fn(&Ty) -> bool,
    ) -> Res<bool> {
        let (mut waiting, mut seen) = (vec![ty.clone()], rustc_hash::FxHashSet::default());
        while let Some(ty) = waiting.pop() {
            match ty.kind() {
                _ if !seen.insert(ty.clone()) => {}
                _ if test(&ty) => return Ok(true),
                _ if !enters(&ty) => {}
                TyKind::Adt(..) => {
                    let adt = self.adt(&ty)?;
                    let fields = adt.variants.iter().flat_map(|variant| &variant.fields);
                    waiting.extend(fields.map(|(_, ty)| ty.clone()));
                }

                TyKind::FnDef(..) | TyKind::FnPtr(_) => {}
                TyKind::Closure(..) => waiting.extend(self.captures(&ty)?),
                kind => kind.each_part(&mut |part| waiting.push(part.clone())),
            }
        }
        Ok(false)
    }

    /// Whether the user wrote an impl of the trait of this name for a struct or enum.
    pub(crate) fn has_own_impl(&self, adt: DefId, name: &str) -> bool {
        self.impls_named(&name.into()).into_iter().any(|id| {
            let subject = || Lower::item(self, id)?.self_type();
            !self.def(id).site.in_prelude
                && subject().is_ok_and(|ty| matches!(ty.kind(), TyKind::Adt(of, _) if *of == adt))
        })
    }

    /// Whether no part of `ty` has the trait of this name by an impl that the user wrote.
    pub fn is_derived(&self, ty: &Ty, name: &str) -> Res<bool> {
        let is_own =
            |ty: &Ty| matches!(ty.kind(), TyKind::Adt(id, _) if self.has_own_impl(*id, name));
        Ok(!self.holds(ty, &|_| true, &is_own)?)
    }

    fn is_users(&self, ty: &Ty) -> bool {
        matches!(ty.kind(), TyKind::Adt(id, _) if !self.def(*id).site.in_prelude)
    }

    /// Whether `ty` is an iterator of the user's whose impl has this method.
    pub fn overrides(&self, ty: &Ty, method: &str) -> Res<bool> {
        if !self.is_users(ty) {
            return Ok(false);
        }
        for path in ["iter::Iterator", "iter::DoubleEndedIterator"] {
            let goal = TraitRef {
                def: self.lang(path)?,
                args: [ty.clone()].into(),
            };
            if let Some(Source::Impl(id, _)) = self.try_select(&goal)?
                && self.member(id, method, false)?.is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether such an iterator is in `ty`, with nothing but references and the library's types around it.
    pub fn wraps_override(&self, ty: &Ty, method: &str) -> Res<bool> {
        let enters = |ty: &Ty| !self.is_users(ty) && !matches!(ty.kind(), TyKind::Closure(..));
        self.holds(ty, &enters, &|ty| self.overrides(ty, method) != Ok(false))
    }

    pub fn is_cell(&self, ty: &Ty) -> bool {
        let TyKind::Adt(id, _) = ty.kind() else {
            return false;
        };
        let def = self.def(*id);
        def.site.in_prelude && def.name.ends_with("Cell")
    }

    /// Whether a value, or with `follows` one that it refers to, can change behind a shared reference.
    pub fn is_shared_mutable(&self, ty: &Ty, follows: bool) -> Res<bool> {
        cached(&self.cells, &(ty.clone(), follows), || {
            self.holds(ty, &|ty| follows || !ty.is_reference(), &|ty| {
                self.is_cell(ty)
            })
        })
    }

    /// Whether two equal values can be told apart by a change made through one of them.
    pub fn has_identity(&self, ty: &Ty) -> Res<bool> {
        self.holds(ty, &|_| true, &|ty| {
            ty.is_mutable_reference() || self.is_cell(ty)
        })
    }

    pub fn is_fused(&self, ty: &Ty) -> Res<bool> {
        let bound = Predicate::Trait(TraitRef {
            def: self.lang("iter::FusedIterator")?,
            args: [ty.clone()].into(),
        });
        Ok(Solver::revealing(self).may_hold(&[bound]))
    }

    pub fn is_copy(&self, ty: &Ty) -> bool {
        Solver::revealing(self).is_copy(ty)
    }
}
