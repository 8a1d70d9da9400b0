//! The source that stands for `core` and the other crates that a kernel may use.

macro_rules! embed {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../prelude/", $path)))),*]
    };
}

/// Each file's path below `prelude/`, and its text.
pub const FILES: &[(&str, &str)] = embed![
    "arbitrary_int/aliases.rs",
    "arbitrary_int/bytes.rs",
    "arbitrary_int/lib.rs",
    "arbitrary_int/narrow.rs",
    "arbitrary_int/traits.rs",
    "core/array.rs",
    "core/borrow.rs",
    "core/cell.rs",
    "core/char.rs",
    "core/clone.rs",
    "core/cmp.rs",
    "core/convert.rs",
    "core/default.rs",
    "core/f32.rs",
    "core/f64.rs",
    "core/hash.rs",
    "core/intrinsics.rs",
    "core/iter/access.rs",
    "core/iter/collect.rs",
    "core/iter/combine.rs",
    "core/iter/filter.rs",
    "core/iter/iterator.rs",
    "core/iter/limit.rs",
    "core/iter/map.rs",
    "core/iter/mod.rs",
    "core/iter/sources.rs",
    "core/iter/traits.rs",
    "core/iter/trust.rs",
    "core/iter/unrest.rs",
    "core/lib.rs",
    "core/mem.rs",
    "core/num/bits.rs",
    "core/num/bool.rs",
    "core/num/divide.rs",
    "core/num/float.rs",
    "core/num/int.rs",
    "core/num/kinds.rs",
    "core/num/lossless.rs",
    "core/num/lossy.rs",
    "core/num/mod.rs",
    "core/num/modules.rs",
    "core/num/nonzero.rs",
    "core/num/overflow.rs",
    "core/num/powers.rs",
    "core/num/wrappers.rs",
    "core/ops/arith.rs",
    "core/ops/bit.rs",
    "core/ops/bounds.rs",
    "core/ops/control.rs",
    "core/ops/mod.rs",
    "core/ops/operand.rs",
    "core/ops/range.rs",
    "core/option.rs",
    "core/result.rs",
    "core/slice/ascii.rs",
    "core/slice/borrow.rs",
    "core/slice/compare.rs",
    "core/slice/edit.rs",
    "core/slice/index.rs",
    "core/slice/iter.rs",
    "core/slice/mod.rs",
    "core/slice/pieces.rs",
    "core/slice/search.rs",
    "core/slice/sort.rs",
    "core/str/chars.rs",
    "core/str/mod.rs",
    "core/str/parse.rs",
    "core/str/pattern.rs",
    "core/str/split.rs",
    "core/time.rs",
    "fixed/basic.rs",
    "fixed/checked.rs",
    "fixed/consts.rs",
    "fixed/exact.rs",
    "fixed/lib.rs",
    "fixed/literal.rs",
    "fixed/number.rs",
    "fixed/operators.rs",
    "fixed/outcome.rs",
    "fixed/overflowing.rs",
    "fixed/plain.rs",
    "fixed/saturating.rs",
    "fixed/source.rs",
    "fixed/strict.rs",
    "fixed/traits.rs",
    "fixed/types/extra.rs",
    "fixed/types/mod.rs",
    "fixed/unwrapped.rs",
    "fixed/wrapping.rs",
    "hls_runtime/lib.rs",
    "hls_runtime/stream.rs",
];

/// The text of a file such as `core/ops/mod.rs`. A crate's root is `<crate>/lib.rs`.
pub fn file(path: &str) -> Option<&'static str> {
    let found = FILES.iter().find(|(name, _)| *name == path);
    found.map(|(_, text)| *text)
}

/// Whether the real struct or enum of this name has the same fields as ours, all of them public.
pub fn crosses_ports(name: &str) -> bool {
    const TYPES: &str = "Option Result Ordering Reverse Wrapping Saturating Strict Range RangeFrom \
        RangeTo RangeToInclusive RangeFull Bound ControlFlow PhantomData Infallible TryNewError";
    TYPES.split(' ').any(|known| known == name)
}

/// A family of built-in types that have inherent methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Int,
    Float,
    Bool,
    Char,
    Str,
    Array,
    Slice,
}

/// The modules of `core` that hold the inherent impls of these types.
pub fn primitive_modules(primitive: Primitive) -> &'static [&'static str] {
    match primitive {
        Primitive::Int => &[
            "num::int",
            "num::bits",
            "num::overflow",
            "num::divide",
            "num::powers",
            "char",
        ],
        Primitive::Float => &["num::float"],
        Primitive::Bool => &["num::bool"],
        Primitive::Char => &["char"],
        Primitive::Str => &["str", "str::pattern", "str::split"],
        Primitive::Array => &["array"],
        Primitive::Slice => &[
            "slice",
            "slice::edit",
            "slice::pieces",
            "slice::search",
            "slice::sort",
            "slice::ascii",
            "slice::borrow",
        ],
    }
}
