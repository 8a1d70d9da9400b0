//! Compiles the examples for another clock, and sees whether they reach it.

use crate::hardware::heading;
use crate::place::place;
use hls_core::front::{Files, Request};
use hls_examples::catalogue::Example;
use std::error::Error;
use std::path::Path;

/// This package's source, as it is on disk.
struct Package;

impl Files for Package {
    fn read(&self, path: &str) -> Option<String> {
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).ok()
    }
}

pub fn print(examples: &[Example], mhz: f64) -> Result<(), Box<dyn Error>> {
    heading("design | MHz | the report's MHz");
    let (mut met, mut refused) = (0, 0);
    for example in examples {
        let request = request(example, mhz).ok_or("an example is not where its report says")?;
        let compiled = hls_core::on_large_stack(|| {
            let design = hls_core::compile(&Package, &request, &mut |_, _| {});
            design.map(|it| (it.verilog().to_owned(), it.plan().estimate.clock_mhz))
        });
        match compiled {
            Ok((verilog, estimate)) => {
                let reached = place(&verilog)?.mhz;
                met += usize::from(reached >= mhz);
                println!("| `{}` | {reached:.0} | {estimate:.0} |", example.name);
            }
            Err(error) => {
                refused += 1;
                println!(
                    "| `{}` | {} | |",
                    example.name, error.diagnostics[0].message
                );
            }
        }
    }
    let count = examples.len();
    println!("\nOf {count} designs, {met} reach {mhz} MHz and {refused} are refused.");
    Ok(())
}

/// A report opens with the function's file and line.
fn request(example: &Example, mhz: f64) -> Option<Request> {
    let place = example.report.split(['(', ')']).nth(1)?;
    let (file, line) = place.rsplit_once(':')?;
    Some(Request {
        root: "src/lib.rs".into(),
        name: example.name.into(),
        place: Some((file.into(), line.parse().ok()?)),
        arguments: Some(format!("clock_mhz = {mhz}")),
        ..Request::default()
    })
}
