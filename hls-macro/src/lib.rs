//! The `#[hls]` attribute: all of the compiler that touches rustc, cargo and the disk.
//!
//! Depend on `hls-runtime`, which exports it.

#![forbid(unsafe_code)]

mod built;
mod cache;
mod compile;
mod convert;
mod doctest;
mod errors;
mod expand;
mod header;
mod invocation;
mod output;
mod public;
mod relevant;
mod renumber;
mod source;

use compile::Failure;
use header::Header;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use source::Site;
use syn::ext::IdentExt;

const NOT_FREE: &str = "`#[hls]` needs a free function, not one in an `impl` or a trait\n\
    help: move the attribute to a free function that calls this one";

/// Compiles a function to Verilog, and checks that the two compute the same thing.
///
/// The function stays as written. Beside a function `dot` come a type `dot_hw` and a test
/// `dot_hw_cosim`, and the build writes `dot.v` and `dot.html` under `target/hls`.
///
/// | Item of `dot_hw` | What it is |
/// |---|---|
/// | `VERILOG`, `REPORT` | The Verilog-2005 file, and a summary of the design |
/// | `MAX_CYCLES`, `STORAGE_BITS` | A proved bound on a call's cycles; the bits of state |
/// | `simulate(..)`, `try_simulate(..)` | Run the Verilog; give the result and the cycles |
/// | `model(..)`, `cycles(..)` | The same two, without simulating |
///
/// | Option | Meaning |
/// |---|---|
/// | `clock_mhz = 100` | The clock to schedule for |
/// | `comb` | A circuit without a clock |
/// | `ii = 1` | A pipeline that takes a call every so many cycles |
/// | `multipliers = 4`, `dividers = 1` | Upper limits on operators |
/// | `max_cycles = 5000` | The build fails unless this bound is proved |
/// | `constant_time` | The build fails unless all calls that return take equally long |
/// | `axi_lite` | Adds a wrapper with an AXI4-Lite register interface |
/// | `overflow = "panic"` | Overflow and `debug_assert!` panic, as in a debug build |
/// | `inputs = generator` | Makes the arguments for the generated test |
/// | `name = "top"` | The Verilog module's name |
#[proc_macro_attribute]
pub fn hls(
    arguments: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    let added = beside(arguments.into(), item.clone().into());
    [item, added.into()].into_iter().collect()
}

/// What the attribute adds after its function.
fn beside(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(header) = syn::parse2::<Header>(item.clone()) else {
        let message = "`#[hls]` belongs on a function\nhelp: move it to the top function";
        return errors::at(Span::call_site(), message);
    };
    let mut names = header
        .attributes
        .iter()
        .filter_map(|it| it.path().segments.last());
    if let Some(again) = names.find(|name| name.ident == "hls") {
        let message = "this function has `#[hls]` twice\nhelp: put all the options in one";
        return errors::at(again.ident.span(), message);
    }
    if let Some(receiver) = header.signature.receiver() {
        return errors::at(receiver.self_token.span, NOT_FREE);
    }
    let axi_lite = arguments.to_string().contains("axi_lite");
    if invocation::wants_signatures_only() {
        return header.stand_in(axi_lite);
    }
    let attribute = proc_macro::Span::call_site();
    let site = Site {
        name: header.signature.ident.unraw().to_string(),
        file: attribute.local_file(),
        line: attribute.line() as u32,
        arguments: arguments.to_string(),
        item: item.to_string(),
    };
    let messages = match compile::compile(&site) {
        Ok(compiled) => return header.configured(&compiled.built).hardware(&compiled),
        Err(Failure::Associated) => return errors::at(Span::call_site(), NOT_FREE),
        Err(Failure::Other(message)) => errors::at(Span::call_site(), &message),
        Err(Failure::Refused(error, file)) => {
            errors::report(&error, file.as_deref(), &quote!(#arguments #item))
        }
    };
    [messages, header.stand_in(axi_lite)].into_iter().collect()
}
