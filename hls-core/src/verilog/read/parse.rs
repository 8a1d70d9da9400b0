//! Parses a module's declarations and statements.

use super::lex::{Kind, Lexer, Token};
use super::syntax::*;
use super::{Result, refuse};
use crate::ir::{MAX_WIDTH, Names};
use rustc_hash::FxHashMap;

pub const CLOCK: &str = "ap_clk";

/// Of brackets and of blocks. Chains of operators, of `?:` and of `else if` do not nest.
const MAX_NESTING: u32 = 200;

pub struct Parser<'a> {
    lexer: Lexer<'a>,
    pub token: Token<'a>,
    pub module: Module<'a>,
    names: FxHashMap<&'a str, Name>,
    keywords: Names,
    depth: u32,
}

pub fn parse(text: &str) -> Result<Module<'_>> {
    let mut lexer = Lexer::new(text);
    let mut parser = Parser {
        token: lexer.token()?,
        lexer,
        module: Module::default(),
        names: FxHashMap::default(),
        keywords: Names::default(),
        depth: 0,
    };
    parser.directives()?;
    parser.header()?;
    while !parser.eat("endmodule")? {
        parser.item()?;
    }
    parser.directives()?;
    if parser.token.kind != Kind::End {
        return parser.unexpected("the end of the text");
    }
    Ok(parser.module)
}

impl<'a> Parser<'a> {
    pub fn advance(&mut self) -> Result<Token<'a>> {
        Ok(std::mem::replace(&mut self.token, self.lexer.token()?))
    }

    pub fn eat(&mut self, text: &str) -> Result<bool> {
        let found = self.token.text == text;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text)? {
            Ok(())
        } else {
            self.unexpected(&format!("`{text}`"))
        }
    }

    pub fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        let found = match self.token.kind {
            Kind::End => "the end of the text".into(),
            _ => format!("`{}`", self.token.text),
        };
        refuse(self.token.line, format!("expected {wanted}, found {found}"))
    }

    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return refuse(self.token.line, format!("nested over {MAX_NESTING} deep"));
        }
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// A literal in a range or a select.
    pub fn count(&mut self) -> Result<u32> {
        let count = match self.token.kind {
            Kind::Count(count) => count,
            Kind::Sized {
                bits,
                signed: false,
                ..
            } if bits < 1 << 31 => bits as u32,
            _ => return self.unexpected("a constant"),
        };
        self.advance()?;
        Ok(count)
    }

    /// The declaration that the next token names.
    pub fn name(&mut self) -> Result<(Name, Declaration<'a>)> {
        let Some(&name) = self.names.get(self.token.text) else {
            return self.unexpected("a declared name");
        };
        self.advance()?;
        Ok((name, self.module.declarations[name]))
    }

    fn identifier(&mut self) -> Result<&'a str> {
        if self.token.kind != Kind::Word || !self.keywords.is_free(self.token.text) {
            return self.unexpected("a name");
        }
        Ok(self.advance()?.text)
    }

    fn directives(&mut self) -> Result<()> {
        while self.eat("`default_nettype")? {
            if !self.eat("none")? {
                self.expect("wire")?;
            }
        }
        Ok(())
    }

    fn header(&mut self) -> Result<()> {
        self.expect("module")?;
        self.module.name = self.identifier()?;
        self.expect("(")?;
        loop {
            let class = match self.token.text {
                "input" => Class::Input,
                "output" => Class::Output,
                _ => return self.unexpected("`input` or `output`"),
            };
            self.advance()?;
            self.eat("wire")?;
            self.declare(class)?;
            if !self.eat(",")? {
                self.expect(")")?;
                return self.expect(";");
            }
        }
    }

    fn declare(&mut self, class: Class) -> Result<Name> {
        let signed = self.eat("signed")?;
        let vector = self.eat("[")?;
        let mut width = 1;
        if vector {
            width += self.count()?;
            self.expect(":")?;
            self.expect("0")?;
            self.expect("]")?;
        }
        let line = self.token.line;
        let name = self.identifier()?;
        let limit = if class == Class::Reg {
            MAX_WIDTH
        } else {
            MAX_SIGNAL_WIDTH
        };
        if width > limit {
            return refuse(line, format!("`{name}` has over {limit} bits"));
        }
        let index = self.module.declarations.len();
        if self.names.insert(name, index).is_some() {
            return refuse(line, format!("`{name}` is declared twice"));
        }
        let declaration = Declaration {
            name,
            class,
            width,
            signed,
            vector,
            line,
        };
        self.module.declarations.push(declaration);
        Ok(index)
    }

    fn item(&mut self) -> Result<()> {
        if self.eat("wire")? {
            let name = self.declare(Class::Wire)?;
            let width = self.module.declarations[name].width;
            if self.token.text == "=" {
                self.assignment(Select {
                    name,
                    low: 0,
                    width,
                })?;
            }
            self.expect(";")
        } else if self.eat("assign")? {
            let line = self.token.line;
            let (name, declaration) = self.name()?;
            if !matches!(declaration.class, Class::Wire | Class::Output) {
                return refuse(
                    line,
                    format!("`{}` is not a wire or an output", declaration.name),
                );
            }
            let target = self.select(name)?;
            self.assignment(target)?;
            self.expect(";")
        } else if self.eat("always")? {
            self.process()
        } else if self.eat("initial")? {
            self.expect("begin")?;
            while !self.eat("end")? {
                self.initial_word()?;
            }
            Ok(())
        } else if matches!(self.token.text, "reg" | "(*") {
            self.storage()
        } else {
            self.unexpected("`wire`, `reg`, `assign`, `always`, `initial` or `endmodule`")
        }
    }

    fn assignment(&mut self, target: Select) -> Result<()> {
        let line = self.token.line;
        self.expect("=")?;
        let value = self.expression()?;
        self.module.assignments.push(Assignment {
            target,
            value,
            line,
        });
        Ok(())
    }

    fn storage(&mut self) -> Result<()> {
        let attributed = self.token.text == "(*";
        while self.eat("(*")? {
            self.attribute()?;
            while self.eat(",")? {
                self.attribute()?;
            }
            self.expect("*)")?;
        }
        self.expect("reg")?;
        let name = self.declare(Class::Reg)?;
        if attributed || self.token.text == "[" {
            self.expect("[")?;
            self.expect("0")?;
            self.expect(":")?;
            let words = u64::from(self.count()?) + 1;
            self.module.declarations[name].class = Class::Memory { words };
            self.expect("]")?;
        }
        self.expect(";")
    }

    /// None of these changes what a memory does where the netlist calls it known.
    fn attribute(&mut self) -> Result<()> {
        if self.eat("no_rw_check")? {
            return Ok(());
        }
        if !self.eat("ram_style")? && !self.eat("rom_style")? {
            return self.unexpected("`no_rw_check`, `ram_style` or `rom_style`");
        }
        self.expect("=")?;
        if self.token.kind != Kind::Text {
            return self.unexpected("a string");
        }
        self.advance().map(drop)
    }

    fn initial_word(&mut self) -> Result<()> {
        let line = self.token.line;
        let (memory, declaration) = self.name()?;
        let Class::Memory { words } = declaration.class else {
            return refuse(line, "only a ROM may have initial values");
        };
        self.expect("[")?;
        let address = u64::from(self.count()?);
        self.expect("]")?;
        self.expect("=")?;
        match self.advance()?.kind {
            Kind::Sized { bits, width, .. } if width == declaration.width && address < words => {
                self.module.contents.push((memory, address, bits));
                self.expect(";")
            }
            _ => refuse(
                line,
                "a ROM's word needs an address in range and a literal of its width",
            ),
        }
    }

    fn process(&mut self) -> Result<()> {
        for text in ["@", "(", "posedge"] {
            self.expect(text)?;
        }
        let line = self.token.line;
        let (_, clock) = self.name()?;
        if (clock.name, clock.class, clock.width) != (CLOCK, Class::Input, 1) {
            return refuse(
                line,
                format!("the only clock is the one-bit input `{CLOCK}`"),
            );
        }
        self.expect(")")?;
        let body = self.body()?;
        self.module.processes.push(body);
        Ok(())
    }

    fn body(&mut self) -> Result<Vec<Statement>> {
        self.nested(|parser| {
            if parser.eat("if")? {
                return Ok(vec![parser.conditional()?]);
            }
            if !parser.eat("begin")? {
                return Ok(vec![parser.nonblocking()?]);
            }
            let mut statements = Vec::new();
            while !parser.eat("end")? {
                statements.append(&mut parser.body()?);
            }
            Ok(statements)
        })
    }

    fn conditional(&mut self) -> Result<Statement> {
        let mut arms = Vec::new();
        loop {
            self.expect("(")?;
            let condition = self.expression()?;
            self.expect(")")?;
            arms.push((condition, self.body()?));
            if !self.eat("else")? {
                return Ok(Statement::If(arms, Vec::new()));
            }
            if !self.eat("if")? {
                return Ok(Statement::If(arms, self.body()?));
            }
        }
    }

    fn nonblocking(&mut self) -> Result<Statement> {
        let line = self.token.line;
        let (target, declaration) = self.name()?;
        let statement = match declaration.class {
            Class::Memory { .. } => {
                let address = self.address()?;
                self.expect("<=")?;
                Statement::Write {
                    memory: target,
                    address,
                    data: self.expression()?,
                }
            }
            Class::Reg => {
                self.expect("<=")?;
                self.register_source(target, line)?
            }
            _ => return refuse(line, format!("`{}` is not a `reg`", declaration.name)),
        };
        self.expect(";")?;
        Ok(statement)
    }

    fn register_source(&mut self, register: Name, line: u32) -> Result<Statement> {
        let source = self.names.get(self.token.text);
        let class = source.map(|&name| self.module.declarations[name].class);
        if !matches!(class, Some(Class::Memory { .. })) {
            let value = self.expression()?;
            return Ok(Statement::Set {
                register,
                value,
                line,
            });
        }
        let (memory, _) = self.name()?;
        self.module.reads.push((register, memory, line));
        Ok(Statement::Read {
            register,
            memory,
            address: self.address()?,
        })
    }

    fn address(&mut self) -> Result<Expression> {
        self.expect("[")?;
        let address = self.expression()?;
        let root = &self.module.terms[address.end - 1];
        // Tools differ on the width in which they compute an index.
        let plain = matches!(
            root.form,
            Form::Literal(_) | Form::Select(_) | Form::Concat(..)
        );
        if !plain || root.own.signed {
            return refuse(
                root.line,
                "an address must be an unsigned name, literal or concatenation",
            );
        }
        self.expect("]")?;
        Ok(address)
    }
}
