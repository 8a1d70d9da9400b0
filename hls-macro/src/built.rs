//! All that a compiled function leaves behind, as text, so that it can be cached.

use crate::convert::{layout, list, member, raw, to_value, update, with};
use hls_core::Design;
use hls_core::axi_lite::Region;
use hls_core::diagnostic::Sources;
use hls_core::front::signature::{Borrow, Shape};
use hls_core::ir::{Function, Names, Passing};

/// The files, and pieces of Rust for [`crate::expand`] to put in place.
///
/// The pieces call the arguments `__a0`, `__a1` and so on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Built {
    /// The modules from the crate root to the function, joined by `/`.
    pub path: String,
    /// The names of the source files, one a line, in the order in which the page numbers them.
    pub files: String,
    /// The names of the arguments, one a line.
    pub arguments: String,
    pub verilog: String,
    pub html: String,
    pub report: String,
    /// Associated constants besides the two texts.
    pub constants: String,
    /// See [`registers`].
    pub registers: String,
    /// Items that have rustc confirm the values of the user's constants.
    pub confirmations: String,
    /// The items of the module `__hls`, among them `DESIGN`.
    pub module: String,
    /// The value of the arguments, given references to them.
    pub pack: String,
    /// Updates the arguments from the outputs in `__v`, and gives the result.
    pub unpack: String,
    /// The fields of the runtime's `Test` that depend on the source.
    pub test: String,
}

impl Built {
    pub fn new(design: &Design, name: &str) -> Self {
        let program = design.program();
        let (files, arguments) = (
            &program.sources.files,
            &program.function.interface.arguments,
        );
        Self {
            path: program.path.join("/"),
            files: files.iter().map(|it| format!("{}\n", it.name)).collect(),
            arguments: arguments
                .iter()
                .map(|it| format!("{}\n", it.name))
                .collect(),
            verilog: design.verilog().into(),
            html: design.html(),
            report: design.report(),
            constants: constants(design),
            registers: registers(design),
            confirmations: confirmations(design),
            module: module(design, name),
            pack: pack(design),
            unpack: unpack(design),
            test: test(design, name),
        }
    }

    pub fn fields(&mut self) -> [&mut String; 13] {
        [
            &mut self.path,
            &mut self.files,
            &mut self.arguments,
            &mut self.verilog,
            &mut self.html,
            &mut self.report,
            &mut self.constants,
            &mut self.registers,
            &mut self.confirmations,
            &mut self.module,
            &mut self.pack,
            &mut self.unpack,
            &mut self.test,
        ]
    }
}

/// The position and shape of each `&mut` argument.
fn mutable(design: &Design) -> impl Iterator<Item = (usize, &Shape)> {
    let all = design.program().signature.arguments.iter().enumerate();
    all.filter_map(|(n, (borrow, shape))| (*borrow == Borrow::Mutable).then_some((n, shape)))
}

fn pack(design: &Design) -> String {
    let arguments = design.program().signature.arguments.iter().enumerate();
    let packed = list(arguments, |(n, (borrow, shape))| {
        let operand = if *borrow == Borrow::Owned { "" } else { "&**" };
        with(&format!("{operand}__a{n}"), &to_value(shape))
    });
    format!("__hls::Value::list([{packed}])")
}

fn unpack(design: &Design) -> String {
    let mut unpack = String::new();
    for (output, (n, shape)) in (1..).zip(mutable(design)) {
        let update = format!("let __place = __a{n}; {};", update(shape));
        unpack += &with(&format!("__v.at({output})"), &update);
    }
    unpack + &member(0, &design.program().signature.result)
}

fn confirmations(design: &Design) -> String {
    let confirm = |(path, value): &(String, String)| {
        let message = format!(
            "hls read `{path}` as {value}, and rustc did not; give the constant a name of its own, \
             or write it as a literal"
        );
        format!("const _: () = ::core::assert!({path} == {value}, \"{{}}\", {message:?});")
    };
    let constants = design.program().confirmable.iter().map(confirm);
    constants.chain(generator_use(design)).collect()
}

/// A use of the `inputs` generator, so that it is not dead code outside tests. It may also be
/// absent there, and then the glob finds nothing and the local function stands in.
fn generator_use(design: &Design) -> Option<String> {
    let inputs = design.program().options.inputs.as_ref();
    let name = inputs.filter(|path| !path.contains(':'))?;
    Some(format!(
        "{{ fn {name}() {{}} {{ use self::*; let _ = {name}; }} }}"
    ))
}

/// One line for each region of the AXI4-Lite wrapper: its constant's name and its fields.
fn registers(design: &Design) -> String {
    let mut names = Names::default();
    let line = |region: &Region| {
        let name = names.claim(&register_name(&region.name));
        let (offset, bits, words) = (region.offset, region.bits, region.words.unwrap_or(1));
        format!("{name} offset: {offset}, bits: {bits}, words: {words}\n")
    };
    let regions = design.registers().into_iter().flat_map(|map| &map.regions);
    regions.map(line).collect()
}

pub fn register_name(port: &str) -> String {
    format!("REG_{}", port.trim_end_matches('_').to_uppercase())
}

fn constants(design: &Design) -> String {
    format!(
        "const __MAX_CYCLES: ::core::option::Option<::core::primitive::u64> = \
         ::core::option::Option::{:?}; const __STORAGE_BITS: ::core::primitive::u64 = {};",
        design.max_cycles(),
        design.storage_bits()
    )
}

fn module(design: &Design, name: &str) -> String {
    let program = design.program();
    let (function, signature) = (&program.function, &program.signature);
    let pairs = function
        .interface
        .arguments
        .iter()
        .zip(&signature.arguments);
    let arguments = list(pairs, |(argument, (borrow, shape))| {
        let (passing, fields) = passing(function, &argument.passing, shape);
        describe(&argument.name, passing, *borrow, shape, fields)
    });
    let fields = &function.interface.result;
    let result = describe(
        "result",
        "InOut",
        Borrow::Mutable,
        &signature.result,
        fields,
    );
    let checks = list(&function.checks, |check| {
        let (message, debug_only) = (&check.message, check.debug_only);
        let place = program.sources.place(check.pos);
        format!("Check {{ message: {message:?}, place: {place:?}, debug_only: {debug_only} }}")
    });
    format!(
        "pub const DESIGN: Design = Design {{ name: {name:?}, arguments: &[{arguments}], \
         result: {result}, checks: &[{checks}], model: {}, cycles: {}, hardware: || {} }};",
        design.model_source(),
        design.cycles_source(),
        design.hardware_source(),
    )
}

fn passing<'a>(function: &'a Function, how: &'a Passing, shape: &Shape) -> (&'a str, &'a [u32]) {
    match (how, shape) {
        (Passing::Value { fields }, _) => ("Value", fields),
        (Passing::InOut { fields }, _) => ("InOut", fields),
        (Passing::Ram { mem, .. }, _) => ("Ram", &function.memories[*mem].lanes),
        (Passing::Stream { mem }, Shape::Input(_)) => ("Input", &function.memories[*mem].lanes),
        (Passing::Stream { mem }, _) => ("Output", &function.memories[*mem].lanes),
    }
}

fn describe(name: &str, passing: &str, borrow: Borrow, shape: &Shape, fields: &[u32]) -> String {
    format!(
        "Argument {{ name: {name:?}, passing: Passing::{passing}, mutable: {}, layout: {}, \
         fields: &{fields:?} }}",
        borrow == Borrow::Mutable,
        layout(shape)
    )
}

fn test(design: &Design, name: &str) -> String {
    let program = design.program();
    let arguments = || program.signature.arguments.iter().enumerate();
    let passed = |(n, (borrow, _)): (usize, &(Borrow, Shape))| match borrow {
        Borrow::Owned => format!("__a{n}"),
        Borrow::Shared => format!("&__a{n}"),
        Borrow::Mutable => format!("&mut __a{n}"),
    };
    let made: String = arguments()
        .map(|(n, (_, shape))| format!("let mut __a{n} = {};", member(n, shape)))
        .collect();
    let changed = list(mutable(design), |(n, it)| {
        with(&format!("&__a{n}"), &to_value(it))
    });
    let function = format!(
        "|__v| {{ {made} let __result = {}({}); __hls::Value::list([{}, {changed}]) }}",
        raw(name),
        list(arguments(), passed),
        with("&__result", &to_value(&program.signature.result)),
    );
    let inputs = match &program.options.inputs {
        Some(generator) => format!(
            "Some(|__rng| {{ let ({}) = {generator}(__rng); Self::__pack({}) }})",
            list(arguments(), |(n, _)| format!("mut __a{n}")),
            list(arguments(), |argument| format!("& {}", passed(argument))),
        ),
        None => "None".into(),
    };
    format!(
        "function: {function}, inputs: ::core::option::Option::{inputs}, overflow_panics: {}, \
         debug_asserts: &[{}],",
        program.options.overflow_panics,
        debug_asserts(&program.sources),
    )
}

/// `file:line` for every line of every `debug_assert!` that the function may reach.
fn debug_asserts(sources: &Sources) -> String {
    let mut places = String::new();
    for file in &sources.files {
        let mut depth = 0;
        for (index, line) in file.text.lines().enumerate() {
            let start = line.find("debug_assert");
            if let Some(start) = (depth > 0).then_some(0).or(start) {
                let count = |bracket| line[start..].matches(bracket).count() as isize;
                depth = (depth + count('(') - count(')')).max(0);
                places += &format!("{:?},", format!("{}:{}", file.name, index + 1));
            }
        }
    }
    places
}
