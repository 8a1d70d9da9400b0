//! Writes the impls that the standard derives stand for, and the same for tuples.

use quote::ToTokens;

use super::resolve::primitive_type;
use super::{Kind, Site, Syntax};
use crate::front::ty::{DefId, Ty, TyKind};
use crate::front::types::syntax::name;
use crate::front::types::{Res, Types};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Adt(DefId),
    Tuple(usize),
}

/// What a derive needs to know of a type.
#[derive(Default)]
struct Subject {
    /// What follows `impl`, and what follows `for`.
    generics: String,
    ty: String,
    type_params: Vec<String>,
    bounds: Vec<String>,
    cases: Vec<Case>,
    /// Whether `Copy` is derived, and no later than `Clone`, which then copies.
    is_copy: bool,
    /// The expression that orders the variants, with `@` for the value.
    rank: Option<&'static str>,
    /// The integer type of the discriminant.
    repr: &'static str,
}

struct Case {
    /// `None` for a tuple.
    path: Option<String>,
    fields: Vec<String>,
    /// The fields that `==` compares before the others.
    scalars: Vec<usize>,
    is_default: bool,
}

impl Case {
    /// An expression or pattern with `member(n)` for field `n`.
    fn with(&self, member: impl Fn(usize) -> String) -> String {
        let fields = self.fields.iter().enumerate();
        match &self.path {
            Some(path) => format!(
                "{path} {{ {} }}",
                fields
                    .map(|(n, name)| format!("{name}: {},", member(n)))
                    .collect::<String>()
            ),
            None => format!(
                "({})",
                fields.map(|(n, _)| member(n) + ",").collect::<String>()
            ),
        }
    }
}

impl Types<'_> {
    /// The impl of a trait that a type has through a derive, or by being a tuple.
    pub(crate) fn derived_impl(&self, trait_id: DefId, ty: &Ty) -> Res<Option<DefId>> {
        let target = match ty.kind() {
            TyKind::Adt(def, _) => Target::Adt(*def),
            TyKind::Tuple(members) => Target::Tuple(members.len()),
            _ => return Ok(None),
        };
        if let Some(&known) = self.items.borrow().derived.get(&(trait_id, target)) {
            return Ok(known);
        }
        let derived = self.derive(trait_id, target)?;
        self.items
            .borrow_mut()
            .derived
            .insert((trait_id, target), derived);
        Ok(derived)
    }

    fn derive(&self, trait_id: DefId, target: Target) -> Res<Option<DefId>> {
        let wanted = self.def(trait_id);
        let (module, method): (_, fn(&Subject) -> String) = match &*wanted.name {
            _ if !wanted.site.in_prelude => return Ok(None),
            "Clone" => ("clone", clone),
            "Default" => ("default", default),
            "PartialEq" => ("cmp", partial_eq),
            "PartialOrd" => ("cmp", partial_ord),
            "Ord" => ("cmp", ord),
            "Hash" => ("hash", hash),
            _ => return Ok(None),
        };
        let (subject, site, conditions) = match target {
            Target::Tuple(length) => (tuple(length), self.prelude_site(), Vec::new()),
            Target::Adt(adt) => {
                let def = self.def(adt);
                let Some(derive) = self.derive_of(&def, &wanted.name) else {
                    return Ok(None);
                };
                (
                    self.subject(adt)?,
                    Site {
                        in_prelude: true,
                        ..def.site.clone()
                    },
                    derive.conditions.clone(),
                )
            }
        };
        let path = format!("::core::{module}::{}", wanted.name);
        let is_unbounded = &*wanted.name == "Default" && subject.rank.is_some();
        let bounds = subject
            .type_params
            .iter()
            .filter(|_| !is_unbounded)
            .map(|param| format!("{param}: {path}"));
        let bounds = bounds
            .chain(subject.bounds.iter().cloned())
            .collect::<Vec<_>>()
            .join(", ");
        let text = format!(
            "impl{} {path} for {} where {bounds} {{ {} }}",
            subject.generics,
            subject.ty,
            method(&subject)
        );
        self.generated_impl(text.parse().unwrap_or_default(), site, conditions)
    }

    fn subject(&self, adt: DefId) -> Res<Subject> {
        let def = self.def(adt);
        let Syntax::Data(data) = &*self.syntax(&def)? else {
            return Ok(Subject::default());
        };
        let variants = self.variants(&def)?;
        let is_enum = matches!(def.kind, Kind::Enum);
        let raw = |name: &str| {
            if name.starts_with(|c: char| c.is_ascii_digit()) {
                name.to_owned()
            } else {
                format!("r#{name}")
            }
        };
        let cases = variants.iter().map(|variant| Case {
            path: Some(if is_enum {
                format!("Self::{}", raw(&variant.name))
            } else {
                "Self".to_owned()
            }),
            fields: variant
                .fields
                .iter()
                .map(|field| raw(&field.name))
                .collect(),
            scalars: (0..variant.fields.len())
                .filter(|&n| is_written_as_scalar(&variant.fields[n].ty))
                .collect(),
            is_default: variant.is_default || !is_enum,
        });
        let (generics, arguments, bounds) = data.generics.split_for_impl();
        let bounds = bounds.iter().flat_map(|clause| &clause.predicates);
        let is_numbered = variants
            .iter()
            .any(|variant| variant.discriminant.is_some());
        let repr = def.discriminant_type().name();
        let [copy, clone] = ["Copy", "Clone"].map(|name| self.derive_of(&def, name));
        Ok(Subject {
            generics: generics.to_token_stream().to_string(),
            ty: format!("{} {}", data.ident, arguments.to_token_stream()),
            type_params: data
                .generics
                .type_params()
                .map(|param| param.ident.to_string())
                .collect(),
            bounds: bounds
                .map(|bound| bound.to_token_stream().to_string())
                .collect(),
            cases: cases.collect(),
            is_copy: copy
                .zip(clone)
                .is_some_and(|(copy, clone)| copy.after <= clone.after),
            repr,
            rank: is_enum.then_some(match repr {
                _ if !is_numbered => "::core::intrinsics::variant_index(@)",
                "u128" => "(*@ as u128)",
                _ => "(*@ as i128)",
            }),
        })
    }
}

/// rustc's derive goes by the spelling, and leaves out `usize` and `isize`.
fn is_written_as_scalar(ty: &syn::Type) -> bool {
    match ty {
        syn::Type::Reference(it) => is_written_as_scalar(&it.elem),
        syn::Type::Group(it) => is_written_as_scalar(&it.elem),
        syn::Type::Path(it) => it.path.get_ident().map(name).is_some_and(|word| {
            !word.ends_with("size") && primitive_type(&word).is_some_and(|ty| !ty.is_unsized())
        }),
        _ => false,
    }
}

fn tuple(length: usize) -> Subject {
    let case = Case {
        path: None,
        fields: vec![String::new(); length],
        scalars: Vec::new(),
        is_default: true,
    };
    let type_params: Vec<String> = (0..length).map(|n| format!("T{n}")).collect();
    let ty = case.with(|n| type_params[n].clone());
    Subject {
        generics: format!("<{}>", type_params.join(",")),
        ty,
        type_params,
        cases: vec![case],
        ..Subject::default()
    }
}

fn clone(subject: &Subject) -> String {
    if subject.is_copy && subject.type_params.is_empty() {
        return "fn clone(&self) -> Self { *self }".to_owned();
    }
    let arms = subject.cases.iter().map(|case| {
        let copy = case.with(|n| format!("::core::clone::Clone::clone(__a{n})"));
        format!("{} => {copy},", case.with(|n| format!("__a{n}")))
    });
    format!(
        "fn clone(&self) -> Self {{ match self {{ {} }} }}",
        arms.collect::<String>()
    )
}

fn hash(subject: &Subject) -> String {
    let feed = |value: &str| format!("::core::hash::Hash::hash({value}, __state);");
    let arms = subject.cases.iter().map(|case| {
        let fields = (0..case.fields.len()).map(|n| feed(&format!("__a{n}")));
        let pattern = case.with(|n| format!("__a{n}"));
        format!("{pattern} => {{ {} }}", fields.collect::<String>())
    });
    let tag = (subject.cases.len() > 1).then(|| feed(&format!("&(*self as {})", subject.repr)));
    format!(
        "fn hash<__H: ::core::hash::Hasher>(&self, __state: &mut __H) {{ {} match self {{ {} }} }}",
        tag.unwrap_or_default(),
        arms.collect::<String>()
    )
}

fn default(subject: &Subject) -> String {
    let case = subject.cases.iter().find(|case| case.is_default);
    let value = case.map(|case| case.with(|_| "::core::default::Default::default()".to_owned()));
    format!("fn default() -> Self {{ {} }}", value.unwrap_or_default())
}

/// A `match` on two values: `same(fields)` where their variants agree, else `by_rank` on their ranks.
fn pairwise(
    subject: &Subject,
    same: impl Fn(&Case) -> String,
    by_rank: impl Fn(String, String) -> String,
) -> String {
    let cases = subject
        .cases
        .iter()
        .filter(|case| subject.rank.is_none() || !case.fields.is_empty());
    let arms = cases.map(|case| {
        let (left, right) = (
            case.with(|n| format!("__a{n}")),
            case.with(|n| format!("__b{n}")),
        );
        format!("({left}, {right}) => {{ {} }}", same(case))
    });
    let rest = subject.rank.map(|rank| {
        format!(
            "_ => {}",
            by_rank(rank.replace('@', "self"), rank.replace('@', "__other"))
        )
    });
    format!(
        "match (self, __other) {{ {} {} }}",
        arms.collect::<String>(),
        rest.unwrap_or_default()
    )
}

fn partial_eq(subject: &Subject) -> String {
    let same = |case: &Case| {
        let others = (0..case.fields.len()).filter(|n| !case.scalars.contains(n));
        case.scalars
            .iter()
            .copied()
            .chain(others)
            .map(|n| format!("*__a{n} == *__b{n} && "))
            .collect::<String>()
            + "true"
    };
    let eq = pairwise(subject, same, |a, b| format!("{a} == {b}"));
    let ne = tuple_relation(subject, "!=", |n, rest| {
        format!("self.{n} != __other.{n} || {rest}")
    });
    let ne = ne.map(|body| format!("fn ne(&self, __other: &Self) -> bool {{ {body} }}"));
    format!(
        "fn eq(&self, __other: &Self) -> bool {{ {eq} }} {}",
        ne.unwrap_or_default()
    )
}

fn partial_ord(subject: &Subject) -> String {
    let (option, ordering) = ("::core::option::Option", "::core::cmp::Ordering");
    let body = lexicographic(
        subject,
        "PartialOrd::partial_cmp",
        &format!("{option}::Some({ordering}::Equal)"),
    );
    let relation = |(name, op, orders): (&str, &str, &str)| {
        let holds = format!("{{ use {ordering}::*; matches!(__order, Some({orders})) }}");
        let step = |n, rest| {
            format!(
                "match PartialOrd::partial_cmp(&self.{n}, &__other.{n}) {{ Some({ordering}::Equal) => {rest}, __order => {holds} }}"
            )
        };
        let members = tuple_relation(subject, op, step)?;
        Some(format!(
            "fn {name}(&self, __other: &Self) -> bool {{ {members} }}"
        ))
    };
    let relations: String = RELATIONS.into_iter().filter_map(relation).collect();
    format!(
        "fn partial_cmp(&self, __other: &Self) -> {option}<{ordering}> {{ {body} }} {relations}"
    )
}

/// Each method of `PartialOrd`, its operator, and the orders for which it holds.
const RELATIONS: [(&str, &str, &str); 4] = [
    ("lt", "<", "Less"),
    ("le", "<=", "Less | Equal"),
    ("gt", ">", "Greater"),
    ("ge", ">=", "Greater | Equal"),
];

/// Tuples, unlike derives, pass an operator on to their members: the last are compared by `op`, and
/// `step` puts each earlier one before the rest.
fn tuple_relation(
    subject: &Subject,
    op: &str,
    step: impl Fn(usize, String) -> String,
) -> Option<String> {
    let tuple = subject.cases.first().filter(|case| case.path.is_none())?;
    let last = tuple.fields.len().checked_sub(1)?;
    let innermost = format!("self.{last} {op} __other.{last}");
    Some((0..last).rfold(innermost, |rest, n| step(n, rest)))
}

fn ord(subject: &Subject) -> String {
    let body = lexicographic(subject, "Ord::cmp", "::core::cmp::Ordering::Equal");
    format!("fn cmp(&self, __other: &Self) -> ::core::cmp::Ordering {{ {body} }}")
}

fn lexicographic(subject: &Subject, compare: &str, equal: &str) -> String {
    let step = |n| format!("::core::cmp::{compare}(__a{n}, __b{n})");
    let same = |case: &Case| match case.fields.len().checked_sub(1) {
        None => equal.to_owned(),
        Some(last) => (0..last).rfold(step(last), |rest, n| {
            format!(
                "match {} {{ {equal} => {rest}, __order => __order }}",
                step(n)
            )
        }),
    };
    pairwise(subject, same, |a, b| {
        format!("::core::cmp::{compare}(&{a}, &{b})")
    })
}
