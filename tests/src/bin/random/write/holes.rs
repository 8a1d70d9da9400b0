//! What goes into each kind of hole.

use super::fill::Binding;
use super::{Kind, Variable, Writer};
use crate::forms::{self, Forms, bulky};
use crate::program::Int;

impl Writer {
    pub(super) fn hole(&mut self, word: &str, binding: &Binding, depth: usize) {
        let (t, below) = (binding.t, depth.saturating_sub(1));
        match word {
            "T" => self.integer(t, depth),
            "t" if self.one_in(3) => self.literal(t, false),
            "t" => self.integer(t, depth),
            "U" => self.integer(binding.u, depth),
            "P" => self.integer(self.types[0], depth),
            "Q" => self.integer(self.types[1], depth),
            "u32" => self.unsigned("u32", below),
            "usize" => self.unsigned("usize", below),
            "small" => self.index(6, below, false),
            "index" => self.index(binding.length(), below, true),
            "row" => self.index(3, below, true),
            "column" => self.index(4, below, true),
            "literal" => self.text += &self.rng.u8(..100).to_string(),
            "amount" => self.form(["@digit", "@digit", "@U", "(@u32 & 7)"], t, below),
            "divisor" if self.one_in(5) => self.integer(t, below),
            "divisor" => self.form(["(@T | 1)", "(@T & 15 | 2)", "3", "4", "10"], t, below),
            "update" if self.checks_overflow => self.form(["^=", "|=", "&=", "^=", "+="], t, 0),
            "update" => self.form(["^=", "|=", "+=", "+=", "-=", "*="], t, 0),
            "bool" => self.value(Kind::Bool, forms::BOOL, "true", depth),
            "option" => self.value(
                Kind::Option(t),
                forms::OPTION,
                &format!("None::<{}>", t.0),
                depth,
            ),
            "point" => self.value(Kind::Point, forms::POINT, "Point::default()", depth),
            "command" => self.value(Kind::Command, forms::COMMAND, "Command::Stop", depth),
            "slice" => self.sequence(forms::SLICE, t, depth),
            "source" => self.sequence(forms::SOURCE, t, depth),
            "iter" => self.sequence(forms::ITERATOR, t, depth),
            "cells" => self.value(
                self.cells(),
                bulky::ARRAY,
                &self.spell("[1$T; $C]", [""; 3]),
                depth,
            ),
            "holder" => {
                let simplest = self.spell(self.shape[0], ["[1$T; $C]", "[1$T; $C]", "1$T"]);
                self.value(Kind::Holder, bulky::HOLDER, &format!("({simplest})"), depth)
            }
            "made" => {
                let variant = self.any_variant();
                self.form([&self.spell(variant, ["@cells", "@cells", "@T"])], t, depth)
            }
            "variant" => {
                let pattern = self.pattern();
                self.form([&pattern], t, 0)
            }
            "change" => self.part(" ", |writer| writer.choose(bulky::CHANGE, t, below)),
            "trips" => self.form(["3usize", "12usize", "@small", "(@usize % 5)"], t, below),
            "rows" => self.choose(bulky::ROWS, t, 0),
            "view" => {
                let view = bulky::VIEWS[self.rng.usize(..bulky::VIEWS.len())];
                self.fill(view, binding.clone(), 0)
            }
            "block" => self.block(),
            "body" => self.loop_body(binding),
            "leave" => self.leave(),
            "freeze" | "hide" => self.borrow_mentioned(binding.start, word == "hide"),
            "input" => self.text += self.input.as_ref().expect("`bind` found one"),
            "image" => self.text += &self.images[0],
            "canvas" => self.text += &self.images[1],
            "receive" => self.form(["@input.next().map_or(@T, |$x| $x as $T)"], t, below),
            "send" => self.send(depth),
            _ => {
                let (_, words) = forms::WORDS
                    .iter()
                    .find(|entry| entry.0 == word)
                    .expect("a known hole");
                self.text += words[self.rng.usize(..words.len())];
            }
        }
    }

    /// Fills one of `choices`, none of which names a variable.
    fn form<const N: usize>(&mut self, choices: [&str; N], t: Int, depth: usize) {
        let form = choices[self.rng.usize(..N)];
        let binding = self.bind(form, t).expect("the form fits anywhere");
        self.fill(form, binding, depth);
    }

    fn literal(&mut self, t: Int, typed: bool) {
        let value = match self.rng.u8(..12) {
            0 => return self.form(["$T::MAX", "$T::MIN"], t, 0),
            1 | 2 => self.rng.u128(..) >> (129 - t.bits()),
            3 => 1 << self.rng.u32(..t.bits() - 1),
            _ => self.rng.u128(..10),
        };
        let digits = format!("{value}{}", if typed { t.0 } else { "" });
        let negative = t.is_signed() && self.one_in(4);
        self.put(&if negative {
            format!("(-{digits})")
        } else {
            digits
        });
    }

    fn integer(&mut self, t: Int, depth: usize) {
        self.part(&format!("1{}", t.0), |writer| {
            if depth > 0 && !writer.one_in(5) {
                let odds = if writer.checks_overflow { 16 } else { 4 };
                let forms = if writer.one_in(odds) {
                    forms::ARITHMETIC
                } else {
                    forms::INTEGER
                };
                return writer.choose(forms, t, depth - 1);
            }
            let counter = writer
                .one_in(6)
                .then(|| writer.variable(|v| matches!(v.kind, Kind::Below(_))))
                .flatten();
            match (counter, writer.variable(|v| v.kind == Kind::Int(t))) {
                (Some(counter), _) => writer.put(&format!("({} as {})", counter.name, t.0)),
                (_, Some(variable)) if !writer.one_in(10) => writer.put(&variable.place),
                _ => writer.literal(t, true),
            }
        });
    }

    fn unsigned(&mut self, name: &'static str, depth: usize) {
        self.form(["(@U as $T)"], Int(name), depth);
    }

    /// A `usize` below `length`, or now and then, if `risky`, perhaps not.
    fn index(&mut self, length: usize, depth: usize, risky: bool) {
        self.part("0usize", |writer| {
            let counter = writer.variable(|v| matches!(v.kind, Kind::Below(_)));
            let text = match (counter, writer.rng.u8(..10)) {
                (
                    Some(Variable {
                        name,
                        kind: Kind::Below(end),
                        ..
                    }),
                    0..=3,
                ) if end <= length => name,
                (
                    Some(Variable {
                        name,
                        kind: Kind::Below(end),
                        ..
                    }),
                    4,
                ) if end <= length => format!("({} - {name})", length - 1),
                (Some(counter), 0..=5) => {
                    format!("(({} + {}) % {length})", counter.name, writer.rng.u8(..3))
                }
                (_, 0 | 6) => format!("{}usize", writer.rng.usize(..length)),
                _ if risky && writer.one_in(8) => format!("(@usize % {})", length + 1),
                (_, 1 | 7) => format!("@usize.min({})", length - 1),
                (_, 2 | 3 | 8) => format!("(@U as u8 as usize % {length})"),
                _ => format!("(@usize & {})", (1 << length.ilog2()) - 1),
            };
            writer.form([&text], writer.types[0], depth);
        });
    }

    fn value(&mut self, kind: Kind, forms: Forms, simplest: &str, depth: usize) {
        let t = match kind {
            Kind::Option(t) | Kind::Array(t, _) => t,
            Kind::Holder => self.types[0],
            _ => self.any_type(),
        };
        self.part(simplest, |writer| {
            match writer.variable(|v| v.kind == kind) {
                Some(variable) if writer.one_in(if depth == 0 { 2 } else { 4 }) => {
                    writer.put(&variable.place)
                }
                _ if depth > 0 => writer.choose(forms, t, depth - 1),
                _ => writer.choose(
                    &forms[..if kind == Kind::Point {
                        1
                    } else {
                        2 + usize::from(kind == Kind::Command)
                    }],
                    t,
                    0,
                ),
            }
        });
    }

    /// A slice or an iterator. Deep down, only the forms that hold no other.
    fn sequence(&mut self, forms: Forms, t: Int, depth: usize) {
        let is_slice = forms == forms::SLICE;
        let simplest = format!("[1{}; 2]", t.0)
            + if is_slice {
                ".as_slice()"
            } else {
                ".into_iter()"
            };
        let has_array = self
            .scope
            .iter()
            .any(|v| matches!(v.kind, Kind::Array(of, _) if of == t));
        self.part(&simplest, |writer| match (depth, has_array) {
            (0, false) => writer.put(&simplest),
            (0, true) => writer.choose(&forms[..if is_slice { 4 } else { 1 }], t, 0),
            _ => writer.choose(forms, t, depth - 1),
        });
    }

    fn loop_body(&mut self, binding: &Binding) {
        let has_first_statement = !self.text.ends_with("{\n");
        if !has_first_statement && !self.straight && self.one_in(12) {
            self.part(" ", |writer| {
                writer.form(["hint::unroll(2);\n", "hint::unroll(3);\n"], binding.t, 0)
            });
        }
        self.loops.push(self.name("l", binding));
        self.block();
        self.loops.pop();
    }

    fn leave(&mut self) {
        let jump = match self.loops.get(self.rng.usize(..=self.loops.len())) {
            Some(label) => format!(
                "if @bool {{ {} '{label}; }}",
                if self.rng.bool() { "break" } else { "continue" }
            ),
            None => "if @T == 3 { return hash ^ @U as u64; }".into(),
        };
        let t = self.any_type();
        self.form([&jump], t, 1);
    }

    fn send(&mut self, depth: usize) {
        let (name, of) = self.output.clone().expect("`bind` found one");
        let method = if self.one_in(4) { "push_last" } else { "push" };
        self.form([&format!("{name}.{method}(@t);")], of, depth);
    }

    /// The variables named since `start` are borrowed until the form ends.
    fn borrow_mentioned(&mut self, start: usize, mutably: bool) {
        let text = &self.text[start..];
        let is_borrowed = |v: &Variable| {
            text.contains(&v.name)
                && (!mutably || matches!(v.kind, Kind::Array(..) | Kind::Grid(_) | Kind::Holder))
        };
        self.scope
            .retain(|variable| !(mutably && is_borrowed(variable)));
        for variable in &mut self.scope {
            variable.writable &= !is_borrowed(variable);
        }
    }
}
