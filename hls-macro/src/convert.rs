//! Rust source that converts the signature's types to and from the runtime's values.
//!
//! Each expression finds its operand in `__v`, and the runtime's items under `__hls`.

use hls_core::front::signature::Shape;

/// The value of `__v`, which is a reference to this shape.
pub fn to_value(shape: &Shape) -> String {
    let each =
        |function: &str, item| format!("__hls::Value::{function}(__v, |__v| {})", to_value(item));
    match shape {
        Shape::Int { .. } | Shape::Bool | Shape::Char => "__hls::Value::Int(*__v as _)".into(),
        Shape::Fixed { .. } => "__hls::Value::Int(__v.to_bits() as _)".into(),
        Shape::Arbitrary { .. } => "__hls::Value::Int(__v.value() as _)".into(),
        Shape::Array(item, _) => each("array", item),
        Shape::Input(item) => each("input", item),
        Shape::Output(item) => each("output", item),
        Shape::Tuple(members) => {
            let members = members.iter().enumerate();
            let values = list(members, |(n, it)| with(&format!("&__v.{n}"), &to_value(it)));
            format!("__hls::Value::list([{values}])")
        }
        Shape::Struct { fields, .. } => {
            let values = list(fields, |(name, shape)| {
                // A field of a packed struct can be copied but not borrowed.
                let place = if is_copy(shape) {
                    format!("&{{ __v.{} }}", raw(name))
                } else {
                    format!("&__v.{}", raw(name))
                };
                with(&place, &to_value(shape))
            });
            format!("__hls::Value::list([{values}])")
        }
        Shape::Enum { path, variants } => {
            let arms = list(variants.iter().enumerate(), |(tag, variant)| {
                let fields = || variant.fields.iter().enumerate();
                let bound = list(fields(), |(n, it)| format!("{}: ref __f{n}", raw(&it.0)));
                let values = list(fields(), |(n, it)| {
                    with(&format!("__f{n}"), &to_value(&it.1))
                });
                let name = raw(&variant.name);
                format!("{path}::{name} {{ {bound} }} => __hls::Value::variant({tag}, [{values}])")
            });
            format!("match *__v {{ {arms} }}")
        }
    }
}

/// The user's own types may not be.
fn is_copy(shape: &Shape) -> bool {
    match shape {
        Shape::Array(item, _) => is_copy(item),
        Shape::Tuple(members) => members.iter().all(is_copy),
        Shape::Struct { .. } | Shape::Enum { .. } | Shape::Input(_) | Shape::Output(_) => false,
        _ => true,
    }
}

/// The typed form of `__v`, which is a `&Value`.
fn from_value(shape: &Shape) -> String {
    let record = |fields: &[(String, Shape)]| {
        list(fields.iter().enumerate(), |(n, (name, shape))| {
            format!("{}: {}", raw(name), member(n, shape))
        })
    };
    match shape {
        Shape::Int { name, .. } => format!("__v.int() as ::core::primitive::{name}"),
        Shape::Bool => "__v.int() == 1".into(),
        Shape::Char => "__v.char()".into(),
        Shape::Fixed { bits, signed } => {
            let sign = if *signed { 'I' } else { 'U' };
            format!("::fixed::Fixed{sign}{bits}::from_bits(__v.int() as _)")
        }
        Shape::Arbitrary { bits, signed, base } => {
            let (name, sign) = if *signed { ("Int", 'i') } else { ("UInt", 'u') };
            let base = format!("::core::primitive::{sign}{base}");
            format!("::arbitrary_int::{name}::<{base}, {bits}>::new(__v.int() as _)")
        }
        Shape::Array(item, length) => {
            format!("__v.to_array::<_, {length}>(|__v| {})", from_value(item))
        }
        Shape::Input(item) => format!("__v.to_input(|__v| {})", from_value(item)),
        Shape::Output(_) => "__hls::rt::stream::Output::default()".into(),
        Shape::Tuple(members) => {
            format!(
                "({})",
                list(members.iter().enumerate(), |(n, it)| member(n, it))
            )
        }
        Shape::Struct { path, fields } => format!("{path} {{ {} }}", record(fields)),
        Shape::Enum { path, variants } => {
            let arms = list(variants.iter().enumerate(), |(tag, it)| {
                format!(
                    "{tag} => {path}::{} {{ {} }}",
                    raw(&it.name),
                    record(&it.fields)
                )
            });
            format!("match __v.int() {{ {arms} _ => __v.invalid_tag() }}")
        }
    }
}

/// The typed form of a member of `__v`.
pub fn member(n: usize, shape: &Shape) -> String {
    with(&format!("__v.at({n})"), &from_value(shape))
}

/// Brings `__place`, a `&mut` of this shape, up to date with `__v`.
pub fn update(shape: &Shape) -> String {
    match shape {
        Shape::Array(item, _) => {
            format!("__v.update_array(__place, |__v, __place| {})", update(item))
        }
        Shape::Output(item) => format!("__v.update_output(__place, |__v| {})", from_value(item)),
        _ => format!("*__place = {}", from_value(shape)),
    }
}

/// The runtime's description of a shape; for a stream, of its beats.
pub fn layout(shape: &Shape) -> String {
    let record = |name: &str, fields: &[(String, Shape)]| {
        let fields = list(fields, |(name, shape)| {
            let name = name.trim_start_matches(|c: char| c.is_ascii_digit());
            format!("({name:?}, {})", layout(shape))
        });
        format!("Record({name:?}, &[{fields}])")
    };
    match shape {
        Shape::Int { bits, signed, .. }
        | Shape::Fixed { bits, signed }
        | Shape::Arbitrary { bits, signed, .. } => {
            format!("Layout::Int {{ bits: {bits}, signed: {signed} }}")
        }
        Shape::Bool => "Layout::Bool".into(),
        Shape::Char => "Layout::Char".into(),
        Shape::Array(item, length) => format!("Layout::Array(&{}, {length})", layout(item)),
        Shape::Input(item) | Shape::Output(item) => layout(item),
        Shape::Tuple(members) => {
            let fields = list(members, |it| format!("(\"\", {})", layout(it)));
            format!("Layout::Record(Record(\"\", &[{fields}]))")
        }
        Shape::Struct { path, fields } => {
            let name = path.rsplit("::").next().unwrap_or(path);
            format!("Layout::Record({})", record(name, fields))
        }
        Shape::Enum { variants, .. } => {
            let variants = list(variants, |it| record(&it.name, &it.fields));
            format!("Layout::Enum(&[{variants}])")
        }
    }
}

/// `expression`, with `operand` as its `__v`.
pub fn with(operand: &str, expression: &str) -> String {
    format!("{{ let __v = {operand}; {expression} }}")
}

/// The items, each followed by a comma.
pub fn list<T>(items: impl IntoIterator<Item = T>, mut show: impl FnMut(T) -> String) -> String {
    items.into_iter().map(|item| show(item) + ", ").collect()
}

/// A name in the form that is valid even if it is a keyword.
pub fn raw(name: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_digit()) || name.starts_with("r#") {
        name.into()
    } else {
        format!("r#{name}")
    }
}
