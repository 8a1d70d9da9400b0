//! Types and bounds as Rust writes them, for messages.

use super::Types;
use super::items::Predicate;
use crate::front::ty::{Open, Ty, TyKind};

/// Larger types are cut short.
const MAX_PARTS: u32 = 64;

impl Types<'_> {
    /// The type as Rust writes it.
    pub fn show(&self, ty: &Ty) -> String {
        let applied = |name: &str, args: &[Ty]| match args {
            [] => name.to_owned(),
            _ => format!("{name}<{}>", self.show_all(args)),
        };
        match ty.kind() {
            _ if ty.size() > MAX_PARTS => "..".to_owned(),
            TyKind::Bool => "bool".to_owned(),
            TyKind::Char => "char".to_owned(),
            TyKind::Int(int) => int.name().to_owned(),
            TyKind::Float(bits) => format!("f{bits}"),
            TyKind::Str => "str".to_owned(),
            TyKind::Never => "!".to_owned(),
            TyKind::Tuple(members) => format!(
                "({}{})",
                self.show_all(members),
                if members.len() == 1 { "," } else { "" }
            ),
            TyKind::Array(element, length) => {
                format!("[{}; {}]", self.show(element), self.show(length))
            }
            TyKind::Slice(element) => format!("[{}]", self.show(element)),
            TyKind::Ref(target, mutable) => format!(
                "&{}{}",
                if *mutable { "mut " } else { "" },
                self.show(target)
            ),
            TyKind::Adt(def, args) => applied(&self.def(*def).name, args),
            TyKind::FnDef(def, _) => format!("fn {}", self.def(*def).name),
            TyKind::FnPtr(_) => match ty.as_signature() {
                Some((params, result)) => {
                    format!("fn({}) -> {}", self.show_all(params), self.show(result))
                }
                None => "fn()".to_owned(),
            },
            TyKind::Closure(..) | TyKind::LoopBody(_) => "{closure}".to_owned(),
            TyKind::Const(value) => value.to_string(),
            TyKind::Open(Open::Projection(def, args)) => {
                format!("{}::{}", self.show(&args[0]), self.def(*def).name)
            }
            TyKind::Open(Open::Opaque(..)) => "impl ..".to_owned(),
            TyKind::Open(_) => "_".to_owned(),
        }
    }

    fn show_all(&self, types: &[Ty]) -> String {
        types
            .iter()
            .map(|ty| self.show(ty))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Says that a predicate does not hold.
    pub(super) fn show_failure(&self, predicate: &Predicate) -> String {
        match predicate {
            Predicate::Trait(bound) => {
                let name = self.show(&Ty::new(TyKind::Adt(bound.def, bound.args[1..].into())));
                format!(
                    "no impl of `{name}` for `{}` is known",
                    self.show(&bound.args[0])
                )
            }
            Predicate::Equals(projection, value) => {
                format!(
                    "`{}` is not known to be `{}`",
                    self.show(projection),
                    self.show(value)
                )
            }
            Predicate::Call {
                callee, signature, ..
            } => {
                format!(
                    "`{}` can't be called as `{}`",
                    self.show(callee),
                    self.show(signature)
                )
            }
        }
    }
}
