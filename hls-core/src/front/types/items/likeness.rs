//! Where the prelude's types have other inherent members or traits than the real ones.
//!
//! That matters only where it decides between two members of one name, such as an inherent one and
//! that of a user's trait. Unsafe functions are left out: no kernel can call them.

use super::Kind;
use crate::front::ty::{DefId, Ty, TyKind};
use crate::front::types::Types;

/// How the real type differs from ours in one inherent member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mismatch {
    /// Only the real type has it.
    Lacking,
    /// The real type does not have it, though ours may: one struct stands for several.
    Surplus,
}

/// The families of `fixed`'s methods, none of which its wrappers have.
const MANNERS: &str = "checked const overflowing saturating strict unwrapped wrapping";

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn lacking(owner: &str) -> &'static str {
    match owner {
        "u8" => "escape_ascii",
        "f32" | "f64" => "abs_sub classify",
        "char" => "escape_debug escape_default escape_unicode UNICODE_VERSION",
        "slice" => {
            "as_mut_ptr as_mut_ptr_range as_ptr as_ptr_range concat connect element_offset \
            escape_ascii into_vec join repeat sort_by_cached_key to_ascii_lowercase \
            to_ascii_uppercase to_vec utf8_chunks"
        }
        "str" => {
            "as_mut_ptr as_ptr encode_utf16 escape_debug escape_default escape_unicode \
            into_boxed_bytes into_string lines_any match_indices repeat replace replacen \
            rmatch_indices split_at_mut split_at_mut_checked to_ascii_lowercase to_ascii_uppercase \
            to_lowercase to_uppercase trim_left trim_left_matches trim_right trim_right_matches"
        }
        "core::Cell" => "as_ptr",
        "core::Duration" => {
            "div_duration_f32 div_duration_f64 div_f32 div_f64 from_hours from_mins \
            from_nanos_u128 from_secs_f32 from_secs_f64 mul_f32 mul_f64 try_from_secs_f32 \
            try_from_secs_f64"
        }
        _ if owner.starts_with("fixed::") => {
            "from_ascii from_ascii_binary from_ascii_hex from_ascii_octal from_str from_str_binary \
            from_str_hex from_str_octal wide_div_unsigned wide_sdiv wide_sdiv_signed"
        }
        _ => "",
    }
}

/// What only the type of the other signedness has.
fn surplus(owner: &str, is_signed: bool) -> &'static str {
    match (owner, is_signed) {
        ("core::Saturating", true) => "is_power_of_two",
        ("core::Saturating", false) => "abs is_negative is_positive signum",
        ("core::NonZero", true) => {
            "cast_signed checked_add checked_next_power_of_two div_ceil ilog10 ilog2 \
            is_power_of_two isqrt midpoint saturating_add"
        }
        ("core::NonZero", false) => {
            "abs cast_unsigned checked_abs checked_neg is_negative is_positive overflowing_abs \
            overflowing_neg saturating_abs saturating_neg unsigned_abs wrapping_abs wrapping_neg"
        }
        ("arbitrary_int::Narrow", true) => "extract from_u8 from_u16 from_u32 from_u64 from_u128",
        ("arbitrary_int::Narrow", false) => {
            "checked_neg from_bits from_i8 from_i16 from_i32 from_i64 from_i128 is_negative \
            is_positive overflowing_neg saturating_neg to_bits try_from_bits wrapping_neg"
        }
        (_, true) if owner.starts_with("fixed::") => {
            "add_signed cast_signed highest_one is_power_of_two next_power_of_two significant_bits \
            sub_signed wide_mul_signed"
        }
        (_, false) if owner.starts_with("fixed::") => {
            "abs add_unsigned cast_unsigned is_negative is_positive signed_bits signum \
            sub_unsigned unsigned_abs unsigned_dist wide_mul_unsigned NEG_ONE"
        }
        _ => "",
    }
}

/// Whether a fixed-point number has this member, and its wrappers do not.
fn is_only_for_bare(word: &str) -> bool {
    match word.starts_with(char::is_uppercase) {
        true => !is_among(word, "DELTA FRAC_NBITS INT_NBITS IS_SIGNED MAX MIN ZERO"),
        false => {
            word.starts_with("wide_") || is_among(word, "abs_diff lit unsigned_abs unsigned_dist")
        }
    }
}

/// Whether the integer that a type is built on is signed.
fn is_signed(ty: &Ty) -> Option<bool> {
    match ty.kind() {
        TyKind::Adt(_, args) => is_signed(args.first()?),
        _ => ty.as_int().map(|int| int.signed),
    }
}

/// Whether this is an integer of `arbitrary-int` that has no whole number of bytes.
fn has_odd_bits(owner: &str, ty: &Ty) -> bool {
    matches!(ty.kind(), TyKind::Adt(_, args) if owner == "arbitrary_int::Narrow"
        && args[1].as_const().is_some_and(|bits| bits % 8 != 0))
}

impl Types<'_> {
    /// The crate of the prelude that an item belongs to.
    pub(crate) fn prelude_crate(&self, id: DefId) -> Option<std::rc::Rc<str>> {
        let site = &self.def(id).site;
        let path = site.in_prelude.then(|| self.module_path(site.scope))?;
        path.into_iter().next()
    }

    /// Whether a member is the prelude's, and stands for one that is inherent in the real type.
    pub(crate) fn stands_for_inherent(&self, member: DefId) -> bool {
        let def = self.def(member);
        let is_inherent = |owner| {
            !matches!(self.def(owner).kind, Kind::Trait) || self.inherent_traits().contains(&owner)
        };
        def.site.in_prelude && def.parent.is_some_and(is_inherent)
    }

    /// Whether the real type is without a trait of `core` that the prelude gives its whole family.
    pub(crate) fn is_without(&self, ty: &Ty, wanted: &str) -> bool {
        let operator = wanted.strip_suffix("Assign").unwrap_or(wanted);
        let is_arithmetic = || is_among(operator, "Add Sub Mul Div Rem Neg Shl Shr");
        let is_bitwise = || is_among(operator, "BitAnd BitOr BitXor Not Shl Shr");
        match ty.kind() {
            TyKind::Ref(target, _) => wanted != "Default" && self.is_without(target, wanted),
            TyKind::Bool => is_arithmetic(),
            TyKind::Char => is_arithmetic() || is_bitwise(),
            TyKind::Float(_) => is_bitwise(),
            TyKind::Array(_, len) => wanted == "Default" && len.as_const().is_some_and(|n| n > 32),
            _ if wanted != "Neg" || is_signed(ty) != Some(false) => false,
            TyKind::Adt(id, _) => {
                let def = self.def(*id);
                def.site.in_prelude && is_among(&def.name, "FixedPoint Narrow NonZero")
            }
            _ => true,
        }
    }

    /// How the real type differs from `ty` in the member `word`, if it does.
    pub(crate) fn mismatch(&self, ty: &Ty, word: &str) -> Option<Mismatch> {
        let owner = match ty.kind() {
            TyKind::Adt(id, _) => format!("{}::{}", self.prelude_crate(*id)?, self.def(*id).name),
            TyKind::Slice(_) => "slice".to_owned(),
            TyKind::Int(_) | TyKind::Float(_) | TyKind::Char | TyKind::Str => self.show(ty),
            _ => return None,
        };
        let is_fixed = owner.starts_with("fixed::");
        let plain = match word.split_once('_') {
            Some((manner, plain)) if is_fixed && is_among(manner, MANNERS) => plain,
            _ => word,
        };
        let is_wrapper = is_fixed && owner != "fixed::FixedPoint";
        let bytes = "from_be from_be_bytes from_le from_le_bytes from_ne_bytes swap_bytes to_be \
            to_be_bytes to_le to_le_bytes to_ne_bytes";
        let is_surplus = is_signed(ty).is_some_and(|sign| is_among(plain, surplus(&owner, sign)))
            || is_wrapper && (plain != word || is_only_for_bare(word))
            || is_fixed && word == "overflowing_next_power_of_two"
            || owner == "fixed::Saturating" && word == "next_power_of_two"
            || has_odd_bits(&owner, ty) && is_among(word, bytes);
        match is_surplus {
            true => Some(Mismatch::Surplus),
            false => is_among(plain, lacking(&owner)).then_some(Mismatch::Lacking),
        }
    }
}
