//! The evaluator: what it computes, the shape of the code it makes, and what it refuses.

mod bounded;
mod meaning;
mod programs;
mod refusals;
mod shapes;
mod staging;

use hls_core::front::{self, Failure, Program, Request};
use hls_core::ir;

fn try_lower(source: &str, name: &str, options: Option<&str>) -> Result<Program, Failure> {
    let request = Request {
        root: "lib.rs".into(),
        name: name.into(),
        arguments: options.map(String::from),
        ..Request::default()
    };
    let result = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 << 20);
        let run = || front::lower(&[("lib.rs", source)], &request);
        thread.spawn_scoped(scope, run).unwrap().join().unwrap()
    });
    if let Ok(program) = &result
        && let Err(flaw) = ir::verify(&program.function)
    {
        panic!("{}{name}: {}", program.function, flaw.message);
    }
    result
}

fn lower(source: &str, name: &str, options: Option<&str>) -> Program {
    try_lower(source, name, options).unwrap_or_else(|f| panic!("{name}: {:#?}", f.diagnostics))
}
