//! Compiles one function without rustc, and prints what the steps made of it.
//!
//! `cargo run -p hls-core --example compile -- FILE FUNCTION [WHAT..]`
//!
//! `WHAT` is any of `lowered`, `passes`, `ir`, `schedule`, `verilog`, `report`, `html`, `rust` and
//! `time`; the default is `report time`. The files beside `FILE` are the modules that its
//! `crate::` paths may name.

use hls_core::front::{Files, Request};
use hls_core::{Design, ir};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

const ROOT: &str = "compile_root.rs";

type Render = fn(&Design) -> String;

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

/// A crate whose modules are `file` and those of its neighbours that it names.
fn open(file: &Path, name: &str) -> Result<(Folder, Request), String> {
    let text = std::fs::read_to_string(file).map_err(|error| error.to_string())?;
    let function = text
        .find(&format!("fn {name}("))
        .or(text.find(&format!("fn {name}<")));
    let attribute = function.and_then(|end| text[..end].rfind("#[hls"));
    let attribute = attribute.ok_or("there is no such `#[hls]` function")?;
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let path = file.with_file_name("");
    let used = text.split("crate::").skip(1);
    let used = used.filter_map(|rest| rest.split(':').next());
    let mut modules: Vec<&str> = used.chain([&*stem]).collect();
    modules.retain(|module| path.join(format!("{module}.rs")).exists());
    modules.sort_unstable();
    modules.dedup();
    let root = modules.iter().map(|it| format!("mod r#{it};\n")).collect();
    let line = text[..attribute].matches('\n').count() as u32 + 1;
    let request = Request {
        root: ROOT.into(),
        name: name.into(),
        place: Some((format!("{stem}.rs"), line)),
        ..Request::default()
    };
    Ok((Folder { path, root }, request))
}

fn print_schedule(function: &ir::Function, schedule: &ir::Schedule) {
    for block in ir::Cfg::new(function).order {
        println!("{block}: {:?}", schedule.blocks[block]);
        let mut body = function.blocks[block].body.clone();
        body.sort_by_key(|&value| schedule.slots[value].cycle);
        for value in body {
            let cycle = schedule.slots[value].cycle;
            println!("  {cycle:3}  {value} = {:?}", function.def(value));
        }
    }
}

fn run(file: &str, name: &str, wanted: &[&str]) -> Result<(), String> {
    let (files, request) = open(Path::new(file), name)?;
    let (start, mut last) = (Instant::now(), Instant::now());
    let mut lap = |step: &str| {
        if wanted.contains(&"time") {
            eprintln!("{:8.1} ms  {step}", last.elapsed().as_secs_f64() * 1e3);
        }
        last = Instant::now();
    };
    let design = hls_core::compile(&files, &request, &mut |step, function| {
        lap(step);
        let shown = match step {
            "lower" => wanted.contains(&"lowered") || wanted.contains(&"passes"),
            "schedule" => wanted.contains(&"ir") || wanted.contains(&"passes"),
            "check the schedule" | "bound" | "print" | "check the Verilog" => false,
            _ => wanted.contains(&"passes"),
        };
        if shown {
            println!("// {step}\n{function}");
        }
    });
    let design = design.map_err(|error| format!("error: {error}"))?;
    if wanted.contains(&"schedule") {
        print_schedule(design.scheduled().function(), design.scheduled().schedule());
    }
    let rust =
        |it: &Design| [it.model_source(), it.cycles_source(), it.hardware_source()].join("\n");
    let outputs: [(_, Render); 4] = [
        ("verilog", |design| design.verilog().into()),
        ("report", Design::report),
        ("html", Design::html),
        ("rust", rust),
    ];
    for (what, make) in outputs {
        let text = make(&design);
        lap(&format!("{what}: {} bytes", text.len()));
        if wanted.contains(&what) {
            println!("{text}");
        }
    }
    for (pass, refusal) in &design.log().dropped {
        eprintln!("dropped `{pass}`: {refusal}");
    }
    eprintln!("{:8.1} ms  in all", start.elapsed().as_secs_f64() * 1e3);
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = hls_core::on_large_stack(|| {
        match arguments[..] {
        [file, name] => run(file, name, &["report", "time"]),
        [file, name, ref wanted @ ..] => run(file, name, wanted),
        _ => Err("usage: compile FILE FUNCTION [lowered|passes|ir|schedule|verilog|report|html|rust|time]..".into()),
    }
    });
    let outcome = outcome.inspect_err(|message| eprintln!("{message}"));
    outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
