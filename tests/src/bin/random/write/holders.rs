//! Makes, opens and observes the holders of a program's shape.

use super::{Kind, Variable, Writer};
use crate::forms::bulky::CELLS;

impl Writer {
    pub(super) fn cells(&self) -> Kind {
        Kind::Array(self.types[0], CELLS)
    }

    /// The variant as text, with these for `$a`, `$b` and `$t`.
    pub(super) fn spell(&self, variant: &str, [a, b, t]: [&str; 3]) -> String {
        let filled = variant.replace("$a", a).replace("$b", b).replace("$t", t);
        filled
            .replace("$T", self.types[0].0)
            .replace("$C", &CELLS.to_string())
    }

    pub(super) fn any_variant(&mut self) -> &'static str {
        self.shape[self.rng.usize(..self.shape.len())]
    }

    /// A form for the pattern of a variant, which brings its arrays and its integer into scope.
    pub(super) fn pattern(&mut self) -> String {
        let variant = self.any_variant();
        let fields = [("$a", "^a:lent"), ("$b", "^b:lent"), ("$t", "^t:item")];
        let present = fields.iter().filter(|field| variant.contains(field.0));
        present.fold(variant.into(), |form, field| form + field.1)
    }

    /// Statements that mix a holder's variant and fields into the result.
    pub(super) fn holder_mixing(&self, place: &str, whole: bool) -> String {
        let mut text = String::new();
        let kinds = [self.cells(), self.cells(), Kind::Int(self.types[0])];
        for (number, variant) in self.shape.iter().enumerate() {
            let names = ["a", "b", "t"];
            let pattern = self.spell(variant, names);
            text += &format!("if let {pattern} = {place} {{\nhash ^= {number};\n");
            for (name, kind) in names.into_iter().zip(kinds) {
                let field = Variable {
                    name: name.into(),
                    place: name.into(),
                    kind,
                    writable: false,
                };
                if variant.contains(&format!("${name}")) {
                    text += &self.mixing(field, whole).unwrap_or_default();
                }
            }
            text += "}\n";
        }
        text
    }
}
