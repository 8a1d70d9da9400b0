//! Chooses a form that fits, and writes it out with its names.

use super::{Kind, Variable, Writer};
use crate::forms::{Forms, bulky::CELLS};
use crate::program::Int;

/// What the names in one use of a form stand for.
#[derive(Clone)]
pub(super) struct Binding {
    pub t: Int,
    pub u: Int,
    array: Option<Variable>,
    grid: Option<Variable>,
    scalar: Option<Variable>,
    holders: [Option<Variable>; 2],
    new_length: usize,
    number: usize,
    pub start: usize,
}

impl Binding {
    pub fn length(&self) -> usize {
        match self.array.as_ref().map(|array| array.kind) {
            Some(Kind::Array(_, length)) => length,
            _ => 1,
        }
    }
}

impl Writer {
    pub(super) fn variable(&mut self, wanted: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let found: Vec<&Variable> = self
            .scope
            .iter()
            .filter(|variable| wanted(variable))
            .collect();
        // Recent variables are likelier, so that values flow on.
        let count = found.len().max(1);
        found
            .get(self.rng.usize(..count).max(self.rng.usize(..count)))
            .map(|&variable| variable.clone())
    }

    /// `None` if the form can't stand here.
    pub(super) fn bind(&mut self, form: &str, t: Int) -> Option<Binding> {
        let has = |word: &str| form.contains(word);
        let unfit = self.straight && (form.starts_with('~') || has("hint::"))
            || (has("@input") || has("@receive")) && self.input.is_none()
            || has("@send") && self.output.is_none()
            || form.starts_with("({ $V") && self.borrowing
            || has("(helper(") && self.items;
        if unfit {
            return None;
        }
        let mut need = |needed: bool, wanted: &dyn Fn(&Variable) -> bool| {
            if needed {
                self.variable(wanted).map(Some)
            } else {
                Some(None)
            }
        };
        let array = need(
            ["$A", "$M", "$N", "$D", "$B"].iter().any(|word| has(word)),
            &|v| match v.kind {
                Kind::Array(of, length) if has("$B") => of == t && length == CELLS && v.writable,
                Kind::Array(of, _) => of == t && (v.writable || !has("$M")),
                _ => false,
            },
        )?;
        let grid = need(has("$G"), &|v| {
            v.kind == Kind::Grid(t) && (v.writable || !has("@update") && !has("&mut $G"))
        })?;
        let scalar = need(has("$V"), &|v| v.kind == Kind::Int(t) && v.writable)?;
        let is_holder = |v: &Variable| v.kind == Kind::Holder && v.writable;
        let first = need(has("$H"), &is_holder)?;
        let second = need(has("$K"), &|v| {
            is_holder(v) && first.as_ref().is_some_and(|it| it.name != v.name)
        })?;
        self.names += 1;
        Some(Binding {
            t,
            u: self.any_type(),
            array,
            grid,
            scalar,
            holders: [first, second],
            new_length: self.any_length(),
            number: self.names,
            start: self.text.len(),
        })
    }

    pub(super) fn choose(&mut self, forms: Forms, t: Int, depth: usize) {
        let total: u32 = forms.iter().map(|form| form.0).sum();
        loop {
            let mut ticket = self.rng.u32(..total);
            let mut tickets = forms.iter().skip_while(|form| {
                ticket
                    .checked_sub(form.0)
                    .map(|left| ticket = left)
                    .is_some()
            });
            let form = tickets.next().expect("the ticket is below the total").1;
            if let Some(binding) = self.bind(form, t) {
                return self.fill(form, binding, depth);
            }
        }
    }

    pub(super) fn fill(&mut self, form: &str, binding: Binding, depth: usize) {
        let (outer, borrowing) = (self.scope.clone(), self.borrowing);
        self.borrowing |= [
            "|$",
            "|&",
            "|(",
            "(||",
            "&$",
            "&@",
            "@iter",
            "@slice",
            "@source",
            "swap(",
            ".get(",
            "@send",
            "from_fn(||",
        ]
        .iter()
        .any(|word| form.contains(word));
        let mut lasting = Vec::new();
        let mut rest = form.trim_start_matches('~');
        while let Some(at) = rest.find(['@', '$', '#', '^']) {
            self.put(&rest[..at]);
            let (sign, after) = rest[at..].split_at(1);
            let end = after
                .find(|c: char| !c.is_alphanumeric() && (c != ':' || "@$".contains(sign)))
                .unwrap_or(after.len());
            let word = &after[..end];
            rest = &after[end..];
            match (sign, word.split_once(':')) {
                ("#", _) if after.starts_with('-') => {
                    self.scope.pop();
                    rest = &after[1..];
                }
                _ if word.is_empty() => self.put(sign),
                ("#", Some((letter, kind))) => {
                    self.scope.push(self.declared(letter, kind, &binding))
                }
                ("^", Some((letter, kind))) => lasting.push(self.declared(letter, kind, &binding)),
                ("$", _) => self.put(&self.name(word, &binding)),
                _ => self.hole(word, &binding, depth),
            }
        }
        self.put(rest);
        (self.scope, self.borrowing) = (outer, borrowing);
        self.scope.extend(lasting);
    }

    pub(super) fn name(&self, letter: &str, binding: &Binding) -> String {
        let bound = |variable: &Option<Variable>| variable.clone().expect("`bind` found one");
        match letter {
            "T" => binding.t.0.into(),
            "U" => binding.u.0.into(),
            "P" => self.types[0].0.into(),
            "Q" => self.types[1].0.into(),
            "A" | "M" => bound(&binding.array).name,
            "D" | "B" => bound(&binding.array).place,
            "H" => bound(&binding.holders[0]).place,
            "K" => bound(&binding.holders[1]).place,
            "C" => CELLS.to_string(),
            "G" => bound(&binding.grid).name,
            "V" => bound(&binding.scalar).place,
            "N" => binding.length().to_string(),
            "L" => binding.new_length.to_string(),
            _ => format!("{letter}{}_", binding.number),
        }
    }

    fn declared(&self, letter: &str, word: &str, binding: &Binding) -> Variable {
        let (kind, writable) = match word {
            "T" => (Kind::Int(binding.t), false),
            "mut" | "item" => (Kind::Int(binding.t), true),
            "U" => (Kind::Int(binding.u), false),
            "P" => (Kind::Int(self.types[0]), false),
            "Q" => (Kind::Int(self.types[1]), false),
            "usize" => (Kind::Below(usize::MAX), false),
            "within" => (Kind::Below(binding.length()), false),
            "bool" => (Kind::Bool, false),
            "option" => (Kind::Option(binding.t), false),
            "point" => (Kind::Point, false),
            "command" => (Kind::Command, false),
            "array" => (Kind::Array(binding.t, binding.new_length), true),
            "copy" => (Kind::Array(binding.t, binding.length()), true),
            "grid" => (Kind::Grid(binding.t), true),
            "cells" | "lent" => (self.cells(), true),
            "holder" | "held" => (Kind::Holder, true),
            _ => unreachable!("no kind of variable is called `{word}`"),
        };
        let name = self.name(letter, binding);
        let place = if matches!(word, "item" | "lent" | "held") {
            format!("(*{name})")
        } else {
            name.clone()
        };
        Variable {
            name,
            place,
            kind,
            writable,
        }
    }
}
