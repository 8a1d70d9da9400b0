//! Parses expressions, and gives each its self-determined width and sign.

use super::lex::Kind;
use super::parse::{CLOCK, Parser};
use super::syntax::*;
use super::{Result, refuse};

/// A binary operator, and how tightly it binds.
fn binary(text: &str) -> Option<(Binary, u8)> {
    Some(match text.as_bytes() {
        b"*" => (Binary::Mul, 10),
        b"+" => (Binary::Add, 9),
        b"-" => (Binary::Sub, 9),
        b"<<" | b"<<<" => (Binary::Left, 8),
        b">>" => (Binary::Right, 8),
        b">>>" => (Binary::RightArithmetic, 8),
        b"<" => (Binary::Less, 7),
        b">" => (Binary::Greater, 7),
        b"<=" => (Binary::AtMost, 7),
        b">=" => (Binary::AtLeast, 7),
        b"==" => (Binary::Equal, 6),
        b"!=" => (Binary::Unequal, 6),
        b"&" => (Binary::And, 5),
        b"^" => (Binary::Xor, 4),
        b"~^" | b"^~" => (Binary::Xnor, 4),
        b"|" => (Binary::Or, 3),
        b"&&" => (Binary::Both, 2),
        b"||" => (Binary::Either, 1),
        _ => return None,
    })
}

/// A unary operator, and whether its one-bit result is then inverted.
fn unary(text: &str) -> Option<(Unary, bool)> {
    Some(match text.as_bytes() {
        b"+" => (Unary::Plus, false),
        b"-" => (Unary::Negate, false),
        b"~" => (Unary::Invert, false),
        b"!" => (Unary::Zero, false),
        b"&" => (Unary::All, false),
        b"|" => (Unary::Any, false),
        b"^" => (Unary::Parity, false),
        b"~&" => (Unary::All, true),
        b"~|" => (Unary::Any, true),
        b"~^" | b"^~" => (Unary::Parity, true),
        _ => return None,
    })
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Result<Expression> {
        let start = self.module.terms.len();
        Ok(start..self.choice()? + 1)
    }

    /// The bits that follow a signal's name in brackets, or else all of them.
    pub fn select(&mut self, name: Name) -> Result<Select> {
        let (declaration, line) = (self.module.declarations[name], self.token.line);
        if !self.eat("[")? {
            return Ok(Select {
                name,
                low: 0,
                width: declaration.width,
            });
        }
        let high = self.count()?;
        let low = if self.eat(":")? { self.count()? } else { high };
        self.expect("]")?;
        if !declaration.vector || low > high || high >= declaration.width {
            return refuse(
                line,
                format!("`{}` has no bits [{high}:{low}]", declaration.name),
            );
        }
        Ok(Select {
            name,
            low,
            width: high - low + 1,
        })
    }

    fn term(&mut self, form: Form, own: Type) -> usize {
        let line = self.token.line;
        self.module.terms.push(Term { form, own, line });
        self.module.terms.len() - 1
    }

    fn own(&self, term: usize) -> Type {
        self.module.terms[term].own
    }

    fn choice(&mut self) -> Result<usize> {
        self.nested(|parser| {
            let mut arms = Vec::new();
            let mut last = parser.operators(0)?;
            while parser.eat("?")? {
                arms.push((last, parser.choice()?));
                parser.expect(":")?;
                last = parser.operators(0)?;
            }
            while let Some((condition, then)) = arms.pop() {
                let own = parser.own(then).with(parser.own(last));
                last = parser.term(Form::Choice(condition, then, last), own);
            }
            Ok(last)
        })
    }

    /// Operands joined by operators that bind more tightly than `floor`.
    fn operators(&mut self, floor: u8) -> Result<usize> {
        let mut left = self.operand()?;
        while let Some((operator, strength)) = binary(self.token.text)
            && strength > floor
        {
            self.advance()?;
            let right = match (operator.sizing(), self.token.kind) {
                (Sizing::Shift, Kind::Count(amount)) => self.plain_amount(amount, strength)?,
                _ => self.operators(strength)?,
            };
            let own = match operator.sizing() {
                Sizing::Together => self.own(left).with(self.own(right)),
                Sizing::Shift => self.own(left),
                Sizing::Comparison | Sizing::Logic => Type::BIT,
            };
            left = self.term(Form::Binary(operator, left, right), own);
        }
        Ok(left)
    }

    /// Tools differ on the width of a number without a size, so it may only be a whole amount.
    fn plain_amount(&mut self, amount: u32, strength: u8) -> Result<usize> {
        self.advance()?;
        if binary(self.token.text).is_some_and(|(_, next)| next > strength) {
            return refuse(self.token.line, "a number in a sum or product needs a size");
        }
        Ok(self.term(Form::Literal(amount.into()), Type::unsigned(32)))
    }

    fn operand(&mut self) -> Result<usize> {
        let Some((operator, inverted)) = unary(self.token.text) else {
            return self.primary();
        };
        self.advance()?;
        let operand = self.primary()?;
        let own = match operator {
            Unary::Plus | Unary::Negate | Unary::Invert => self.own(operand),
            _ => Type::BIT,
        };
        let term = self.term(Form::Unary(operator, operand), own);
        Ok(if inverted {
            self.term(Form::Unary(Unary::Zero, term), own)
        } else {
            term
        })
    }

    fn primary(&mut self) -> Result<usize> {
        match (self.token.kind, self.token.text) {
            (Kind::Word, _) => self.signal(),
            (
                Kind::Sized {
                    bits,
                    width,
                    signed,
                },
                _,
            ) => {
                self.advance()?;
                Ok(self.term(Form::Literal(bits), Type { width, signed }))
            }
            (_, "(") => self.bracketed(),
            (_, "{") => self.nested(Self::concatenation),
            (_, "$signed" | "$unsigned") => {
                let signed = self.advance()?.text == "$signed";
                let operand = self.bracketed()?;
                let width = self.own(operand).width;
                Ok(self.term(Form::Unary(Unary::Cast, operand), Type { width, signed }))
            }
            _ => self.unexpected("a name, a sized literal or a bracket"),
        }
    }

    fn bracketed(&mut self) -> Result<usize> {
        self.expect("(")?;
        let inner = self.choice()?;
        self.expect(")")?;
        Ok(inner)
    }

    fn signal(&mut self) -> Result<usize> {
        let line = self.token.line;
        let (name, declaration) = self.name()?;
        if matches!(declaration.class, Class::Memory { .. }) || declaration.name == CLOCK {
            return refuse(line, format!("`{}` cannot be an operand", declaration.name));
        }
        let signed = declaration.signed && self.token.text != "[";
        let select = self.select(name)?;
        Ok(self.term(
            Form::Select(select),
            Type {
                width: select.width,
                signed,
            },
        ))
    }

    fn concatenation(&mut self) -> Result<usize> {
        let line = self.token.line;
        self.expect("{")?;
        let (mut parts, mut copies) = (Vec::new(), 1);
        if let Kind::Count(count) = self.token.kind {
            self.advance()?;
            copies = count;
            self.expect("{")?;
            self.parts(&mut parts)?;
            self.expect("}")?;
        } else {
            self.parts(&mut parts)?;
        }
        let once: u128 = parts
            .iter()
            .map(|&part| u128::from(self.own(part).width))
            .sum();
        let width = once * u128::from(copies);
        if width == 0 || width > MAX_SIGNAL_WIDTH.into() {
            return refuse(
                line,
                format!("a concatenation must have 1 to {MAX_SIGNAL_WIDTH} bits"),
            );
        }
        Ok(self.term(Form::Concat(parts, copies), Type::unsigned(width as u32)))
    }

    fn parts(&mut self, parts: &mut Vec<usize>) -> Result<()> {
        loop {
            parts.push(self.choice()?);
            if !self.eat(",")? {
                return self.expect("}");
            }
        }
    }
}
