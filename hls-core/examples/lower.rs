//! Prints the three-address code that the front end makes of a function.
//!
//! `cargo run -p hls-core --example lower -- FILE FUNCTION`
//!
//! The files beside `FILE` are the modules that its `crate::` paths may name.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use hls_core::front::{self, Files, Request};

const ROOT: &str = "lower_root.rs";

struct Folder {
    path: PathBuf,
    root: String,
}

impl Files for Folder {
    fn read(&self, path: &str) -> Option<String> {
        match path {
            ROOT => Some(self.root.clone()),
            _ => std::fs::read_to_string(self.path.join(path)).ok(),
        }
    }
}

/// The line of the attribute before the function `name`.
fn attribute_line(text: &str, name: &str) -> Option<u32> {
    let before = &text[..text.find(&format!("fn {name}("))?];
    Some(before[..before.rfind("#[hls")?].matches('\n').count() as u32 + 1)
}

fn lower(file: &Path, name: &str) -> Result<String, String> {
    let text = std::fs::read_to_string(file).map_err(|error| error.to_string())?;
    let line = attribute_line(&text, name).ok_or("there is no such `#[hls]` function")?;
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let path = file.with_file_name("");
    let used = text.split("crate::").skip(1);
    let used = used.filter_map(|rest| rest.split(':').next());
    let mut modules: Vec<&str> = used.chain([&*stem]).collect();
    modules.retain(|module| path.join(format!("{module}.rs")).exists());
    modules.sort_unstable();
    modules.dedup();
    let root = modules.iter().map(|m| format!("mod {m};\n")).collect();
    let request = Request {
        root: ROOT.into(),
        name: name.into(),
        place: Some((format!("{stem}.rs"), line)),
        ..Request::default()
    };
    let program = front::lower(&Folder { path, root }, &request).map_err(|failure| {
        let lines = failure.diagnostics.iter().map(|error| {
            let place = failure.sources.place(error.pos);
            format!("{place}: {}\n  help: {}", error.message, error.remedy)
        });
        lines.collect::<Vec<_>>().join("\n")
    })?;
    let function = &program.function;
    hls_core::ir::verify(function).map_err(|flaw| format!("{function}{}", flaw.message))?;
    eprintln!("{}", program.staged);
    Ok(function.to_string())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let thread = std::thread::Builder::new().stack_size(256 << 20);
    let run = thread.spawn(move || match &arguments[..] {
        [file, name] => lower(Path::new(file), name),
        _ => Err("usage: lower FILE FUNCTION".into()),
    });
    match run.expect("a thread").join() {
        Ok(Ok(text)) => {
            print!("{text}");
            return ExitCode::SUCCESS;
        }
        Ok(Err(message)) => eprintln!("{message}"),
        Err(_) => {}
    }
    ExitCode::FAILURE
}
