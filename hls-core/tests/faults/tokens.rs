//! Faults in the tokens of a Verilog text.

use fastrand::Rng;
use std::collections::BTreeMap;

const KINDRED: [&[&str]; 4] = [
    &["+", "-", "*", "&", "|", "^"],
    &["<<", ">>", ">>>"],
    &["==", "!=", "<", ">", ">="],
    &["$signed", "$unsigned"],
];

pub struct Text<'a> {
    text: &'a str,
    /// Those of the logic, with their offsets.
    tokens: Vec<(usize, &'a str)>,
    /// Of each port, wire and register.
    widths: BTreeMap<String, u32>,
}

fn tokens(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let class = |c: char| match c {
        '<' | '>' | '=' | '!' => 1,
        _ if c.is_alphanumeric() || "_$'".contains(c) => 2,
        _ => 0,
    };
    let mut start = 0;
    std::iter::from_fn(move || {
        start += line[start..].find(|c| c != ' ')?;
        let kind = class(line[start..].chars().next()?);
        let length = line[start..]
            .find(|c| class(c) != kind)
            .filter(|_| kind > 0)
            .unwrap_or(1);
        start += length;
        Some((start - length, &line[start - length..start]))
    })
}

impl<'a> Text<'a> {
    pub fn new(text: &'a str) -> Self {
        let netlist = hls_core::verilog::read(text).unwrap();
        let signals = netlist
            .ports
            .iter()
            .map(|port| &port.signal)
            .chain(&netlist.wires);
        let registers = netlist
            .registers
            .iter()
            .map(|r| (r.name.clone(), netlist.width(r.net)));
        let widths = signals
            .map(|s| (s.name.clone(), s.width))
            .chain(registers)
            .collect();
        let (mut all, mut offset) = (Vec::new(), 0);
        for line in text.split_inclusive('\n') {
            let code = line.split("//").next().unwrap();
            // Before a wire's `=` is its declaration, where a fault is seldom well formed.
            let skip = if code.contains("wire ") || code.contains("assign ") {
                code.find('=')
            } else {
                Some(0)
            };
            if let Some(skip) = skip.filter(|_| !code.contains("reg ") && !code.contains("always"))
            {
                all.extend(tokens(&code[skip..]).map(|(at, token)| (offset + skip + at, token)));
            }
            offset += line.len();
        }
        Self {
            text,
            tokens: all,
            widths,
        }
    }

    fn replacement(&self, token: &str, rng: &mut Rng) -> Option<String> {
        if let Some(kind) = KINDRED.iter().find(|kind| kind.contains(&token)) {
            return Some(rng.choice(*kind)?.to_string());
        }
        if let Some(&width) = self.widths.get(token) {
            let others = self.widths.iter().filter(|other| *other.1 == width);
            return Some(match rng.u8(..6) {
                0 => format!("(~{token})"),
                1 => format!("{width}'d{}", rng.u8(..2)),
                _ => rng.choice(others.collect::<Vec<_>>())?.0.clone(),
            });
        }
        let last = token.chars().last()?;
        match token {
            "~" | "else" => Some(String::new()),
            "?" => Some("== 1'b0 ?".into()),
            _ if token.starts_with(|c: char| c.is_ascii_digit()) => Some(format!(
                "{}{:x}",
                &token[..token.len() - 1],
                last.to_digit(16)? ^ 1
            )),
            _ => None,
        }
    }

    /// The text with one token changed, and a description of that.
    pub fn with_fault(&self, rng: &mut Rng) -> (String, String) {
        loop {
            let &(at, token) = rng.choice(&self.tokens).unwrap();
            if let Some(new) = self.replacement(token, rng).filter(|new| new != token) {
                let line = self.text[..at].lines().count();
                let faulty = [&self.text[..at], &new, &self.text[at + token.len()..]].concat();
                return (faulty, format!("`{token}` becomes `{new}` on line {line}"));
            }
        }
    }
}
