//! Parses the options of `#[hls(..)]`.

use proc_macro2::{TokenStream, TokenTree};

use super::cfg::arguments;
use super::{is_punct, name, without_marks};
use crate::diagnostic::{Diagnostic, Pos};
use crate::front::types::Res;
use crate::options::{Calls, Options};

/// Each option, with an example of its use.
const OPTIONS: [(&str, &str); 11] = [
    ("clock_mhz", "clock_mhz = 100"),
    ("comb", "comb"),
    ("ii", "ii = 1"),
    ("multipliers", "multipliers = 4"),
    ("dividers", "dividers = 1"),
    ("max_cycles", "max_cycles = 5000"),
    ("constant_time", "constant_time"),
    ("axi_lite", "axi_lite"),
    ("overflow", "overflow = \"panic\""),
    ("inputs", "inputs = my_generator"),
    ("name", "name = \"top\""),
];

const MAX_CLOCK_MHZ: f64 = 10_000.0;
const MAX_INTERVAL: u32 = 1 << 16;

/// The options in `tokens`. Every error is put at `pos`.
pub fn options(tokens: TokenStream, pos: Pos) -> Res<Options> {
    let mut options = Options::default();
    let mut seen = Vec::new();
    let mut errors = Vec::new();
    for argument in arguments(tokens) {
        let key = match &argument[0] {
            TokenTree::Ident(key) => name(key).to_string(),
            other => other.to_string(),
        };
        let Some(&(key, example)) = OPTIONS.iter().find(|(known, _)| *known == key) else {
            let known = OPTIONS.map(|(known, _)| format!("`{known}`")).join(", ");
            errors.push(Diagnostic::new(
                pos,
                format!("unknown option `{key}`"),
                format!("use one of {known}"),
            ));
            continue;
        };
        if seen.contains(&key) {
            errors.push(Diagnostic::new(
                pos,
                format!("the option `{key}` is given twice"),
                "remove one of them",
            ));
        } else if let Err(needed) = set(&mut options, key, &argument[1..]) {
            let message = format!("the option `{key}` takes {needed}");
            errors.push(Diagnostic::new(
                pos,
                message,
                format!("write it as in `#[hls({example})]`"),
            ));
        }
        seen.push(key);
    }
    for other in ["ii", "axi_lite"] {
        if seen.contains(&"comb") && seen.contains(&other) {
            let message = format!("`comb` makes a module without a clock, but `{other}` needs one");
            errors.push(Diagnostic::new(
                pos,
                message,
                "remove one of the two options",
            ));
        }
    }
    if errors.is_empty() {
        Ok(options)
    } else {
        Err(errors)
    }
}

/// On failure, says what kind of value is needed.
fn set(options: &mut Options, key: &str, rest: &[TokenTree]) -> Result<(), String> {
    let value: TokenStream = match rest {
        [equals, value @ ..] if is_punct(Some(equals), '=') => value.iter().cloned().collect(),
        _ => TokenStream::new(),
    };
    let flag = || {
        if rest.is_empty() {
            Ok(true)
        } else {
            Err("no value")
        }
    };
    let string = || {
        syn::parse2::<syn::LitStr>(value.clone())
            .ok()
            .map(|text| text.value())
    };
    match key {
        "comb" => options.calls = flag().map(|_| Calls::Combinational)?,
        "constant_time" => options.constant_time = flag()?,
        "axi_lite" => options.axi_lite = flag()?,
        "ii" => options.calls = Calls::Every(number(value, 1, MAX_INTERVAL.into())? as u32),
        "multipliers" => options.multipliers = Some(number(value, 0, u32::MAX.into())? as u32),
        "dividers" => options.dividers = Some(number(value, 0, u32::MAX.into())? as u32),
        "max_cycles" => options.max_cycles = Some(number(value, 0, u64::MAX)?),
        "clock_mhz" => {
            let clock = match syn::parse2(value) {
                Ok(syn::Lit::Int(clock)) => clock.base10_parse().ok(),
                Ok(syn::Lit::Float(clock)) => clock.base10_parse().ok(),
                _ => None,
            };
            let clock = clock.filter(|&clock| clock > 0.0 && clock <= MAX_CLOCK_MHZ);
            options.clock_mhz =
                clock.ok_or(format!("a number above 0 and up to {MAX_CLOCK_MHZ}"))?;
        }
        "overflow" => match string().as_deref() {
            Some("panic") => options.overflow_panics = true,
            Some("wrap") => {}
            _ => return Err("the string \"panic\" or \"wrap\"".into()),
        },
        "inputs" => {
            syn::parse2::<syn::ExprPath>(value.clone()).map_err(|_| "the path of a function")?;
            options.inputs = Some(without_marks(&value.to_string()));
        }
        _ => {
            let name = string().filter(|name| is_identifier(name));
            options.name = Some(
                name.ok_or("a string of ASCII letters, digits and `_` that starts with no digit")?,
            );
        }
    }
    Ok(())
}

fn number(value: TokenStream, least: u64, most: u64) -> Result<u64, String> {
    let number = syn::parse2::<syn::LitInt>(value).and_then(|number| number.base10_parse());
    let number = number.ok().filter(|number| (least..=most).contains(number));
    number.ok_or(format!("a whole number from {least} to {most}"))
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
